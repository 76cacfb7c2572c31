//! Parses a problem from Competitive Companion, and saves it as a puzzle.

use std::path::Path;

use serde::Deserialize;

use crate::cases::{new_case, usual_answer_path};
use crate::config::{self, Config};
use crate::error::{Error, Result};
use crate::files::{self, Decoding, Existing};
use crate::project::{FileChoice, Home, Project, templates};
use crate::puzzle::{CaseFolder, Define, ONLINE_JUDGE, Puzzle, PuzzleDraft, Rules, parse_file_name};
use crate::text::{count, escape, fault_on_windows, parse_size, parse_time, show_size};

const LONGEST_NAME: usize = 50;
const MOST_SAMPLES: usize = 1000;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Problem {
    name: String,
    #[serde(default)]
    url: String,
    /// The site and the contest, as `Site - Contest`.
    group: Option<String>,
    input: Option<Stream>,
    output: Option<Stream>,
    interactive: Option<bool>,
    time_limit: Option<f64>,
    memory_limit: Option<f64>,
    tests: Vec<Sample>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stream {
    #[serde(rename = "type", default)]
    kind: String,
    file_name: Option<String>,
}

#[derive(Clone, Copy)]
pub struct SaveOptions<'a> {
    pub file: FileChoice<'a>,
    pub by_contest: bool,
    pub existing: Existing,
}

#[derive(Deserialize)]
struct Sample {
    input: String,
    output: String,
}

impl Problem {
    pub fn parse(body: &[u8]) -> Result<Self, String> {
        let problem: Self = serde_json::from_slice(body)
            .map_err(|error| format!("it is not a problem from Competitive Companion: {error}"))?;
        if problem.tests.len() > MOST_SAMPLES {
            return Err(format!("it has over {}", count(MOST_SAMPLES, "sample")));
        }
        problem.file_names().map(|_| problem)
    }

    /// The names of the input file and the output file. An empty name means stdin or stdout.
    fn file_names(&self) -> Result<[String; 2], String> {
        // Hacker Cup gives a pattern for the input that is downloaded, and a name for the output that is uploaded.
        // The contestant runs the program, which need not open either file.
        if self.input.as_ref().is_some_and(|stream| stream.kind == "regex") {
            return Ok(Default::default());
        }
        let name = |stream: &Option<Stream>| match stream {
            Some(Stream { kind, file_name: Some(name) }) if kind == "file" => parse_file_name(name),
            _ => Ok(String::new()),
        };
        Ok([name(&self.input)?, name(&self.output)?])
    }

    /// The puzzle's name, which ends in `number` if that is over 1.
    fn puzzle_name(&self, project: &Project, by_contest: bool, number: u32) -> String {
        let own = slug(&self.name, "problem") + &if number > 1 { format!("-{number}") } else { String::new() };
        if !by_contest {
            return own;
        }
        let group = self.group.as_deref().unwrap_or_default();
        let contest = slug(group.split_once(" - ").map_or(group, |(_, contest)| contest), "other");
        // A puzzle cannot contain another, so the contest must not have a puzzle's name.
        let is_taken = project.puzzle(&contest).is_some();
        format!("{contest}{}/{own}", if is_taken { "-contest" } else { "" })
    }

    /// Marks the problem's table in judge.toml, so that a second click finds it.
    fn source_comment(&self) -> String {
        let source = escape::line(if self.url.is_empty() { &self.name } else { &self.url });
        format!("# {}\n", String::from_iter(source.chars().take(500)))
    }

    fn header(name: &str) -> String {
        format!("[puzzle.{}]\n", config::key(name))
    }

    fn table(&self, name: &str, config: &Config) -> String {
        let title: String =
            self.name.chars().take(200).map(|c| if escape::is_invisible(c) { ' ' } else { c }).collect();
        // Some sites give no limit, which arrives as zero.
        let time = self.time_limit.map(|ms| format!("{ms}ms")).filter(|time| parse_time(time).is_ok());
        let memory = self.memory_limit.map(|mib| format!("{mib}MiB")).filter(|size| parse_size(size).is_ok());
        let Rules { file_names: usual, defines, .. } = config.with_defaults().rules;
        let [input, output] = self.file_names().unwrap_or_default();
        let [input, output] =
            [(input, usual.input), (output, usual.output)].map(|(own, usual)| (own != usual).then_some(own));
        let keys = [
            ("title", Some(title)),
            ("time_limit", time),
            ("memory_limit", memory),
            ("input_file", input),
            ("output_file", output),
        ];
        let line = |(key, value): (&str, Option<String>)| Some(format!("{key} = {}\n", toml::Value::from(value?)));
        let mut keys = String::from_iter(keys.into_iter().filter_map(line));
        if defines.iter().all(|define| define.name != ONLINE_JUDGE) {
            let all = Vec::from_iter(defines.iter().map(Define::to_string).chain([ONLINE_JUDGE.to_owned()]));
            keys += &format!("define = {}\n", toml::Value::from(all));
        }
        Self::header(name) + &self.source_comment() + &keys
    }

    /// Returns the lines to show. If another problem has the same name, this one gets a number.
    pub fn save(&self, project: &Project, options: SaveOptions) -> Result<Vec<String>> {
        let SaveOptions { file, by_contest, existing } = options;
        let Project { places, config, .. } = project;
        let is_this = |name: &str| config.text().contains(&(Self::header(name) + &self.source_comment()));
        let is_free = |name: &str| {
            let is_in_use = |other: &PuzzleDraft| Path::new(&other.name).starts_with(name);
            !config.has_puzzle(name) && !project.drafts.iter().any(is_in_use)
        };
        let mut names = (1..).map(|number| self.puzzle_name(project, by_contest, number));
        let name = names.find(|name| is_this(name) || is_free(name)).expect("some number is free");

        let Home { solution, cases, new_cases } = project.paths_for_new_solution(&name, file)?;
        let template = templates::template(project, &solution)?;
        if !is_this(&name) {
            append(&places.root.join(config::FILE_NAME), config.text(), &self.table(&name, config))?;
        }
        let case_folder =
            CaseFolder { places: vec![cases.clone()], path: cases, new_cases, ..config.with_defaults().case_folder };
        let puzzle = Puzzle { case_folder, ..Puzzle::default() };
        let is_interactive = self.interactive == Some(true);
        let mut kept = Vec::new();
        // The samples of an interactive problem are a dialogue, not an input and an answer.
        for (number, sample) in (1..).zip(self.tests.iter().filter(|_| !is_interactive)) {
            let input = new_case(&puzzle, &format!("sample-{number}"))?.input;
            let pair = [(usual_answer_path(&puzzle, &input), &sample.output), (input, &sample.input)];
            // Both files are written or neither is: the user's input must not get the site's answer.
            let in_the_way = Vec::from_iter(pair.iter().filter(|(path, _)| existing.check(path).is_err()));
            kept.extend(in_the_way.iter().map(|(path, _)| places.show(path)));
            if in_the_way.is_empty() {
                pair.iter().try_for_each(|(path, content)| files::write(path, content, existing))?;
            }
        }
        // A solution is the user's work, so it is never replaced.
        if Existing::Keep.check(&solution).is_ok() {
            files::write(&solution, &template, Existing::Keep)?;
        }

        let samples = if is_interactive {
            "interactive, so it needs an interactor and cases".to_owned()
        } else {
            count(self.tests.len(), "sample")
        };
        let mut lines = vec![format!("{name}: {samples}; solve it in {}", places.show(&solution))];
        if !kept.is_empty() {
            lines.push(format!("{name}: kept {}; --overwrite would replace them", kept.join(", ")));
        }
        Ok(lines)
    }
}

/// Keeps only letters, digits and hyphens, so that the name cannot lead out of the project.
fn slug(name: &str, if_empty: &str) -> String {
    let lower = name.to_lowercase();
    let words: Vec<_> = lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let slug: String = words.join("-").chars().take(LONGEST_NAME).collect();
    let slug = if slug.is_empty() { if_empty } else { slug.trim_end_matches('-') };
    if fault_on_windows(slug).is_some() { format!("{slug}-{if_empty}") } else { slug.to_owned() }
}

/// Adds a table at the end, leaving every byte before it as it is.
fn append(path: &Path, old_text: &str, table: &str) -> Result<()> {
    let gap = match old_text.chars().next_back() {
        None => "",
        Some('\n') => "\n",
        Some(_) => "\n\n",
    };
    let addition = format!("{gap}{table}");
    Config::parse(path.to_owned(), old_text.to_owned() + &addition)
        .map_err(|error| Error::message(format!("a table cannot be added to {error}")))?;
    let old_bytes =
        if old_text.is_empty() { Vec::new() } else { files::read_bytes(path, Decoding::Raw, config::SIZE_LIMIT)? };
    let content = match String::from_utf8(old_bytes).ok().filter(|raw| !raw.contains('\0')) {
        Some(raw) if raw.contains("\r\n") => raw + &addition.replace('\n', "\r\n"),
        Some(raw) if !raw.contains('\r') => raw + &addition,
        // Other forms, such as UTF-16, become plain UTF-8.
        _ => old_text.to_owned() + &addition,
    };
    if content.len() as u64 > config::SIZE_LIMIT {
        let limit = show_size(config::SIZE_LIMIT);
        return Err(Error::invalid(path, format!("another table would take it over the limit of {limit}")));
    }
    files::write(path, content, Existing::Replace)
}
