//! A problem from Competitive Companion, and the puzzle that it becomes.

use std::path::Path;

use serde::Deserialize;

use super::scaffold;
use crate::config::{self, Config};
use crate::discover::{CASES, Places, SOLUTIONS};
use crate::files::{self, Existing};
use crate::model::comparison::Decoding;
use crate::model::error::{Error, Result};
use crate::model::escape;
use crate::model::units::{count, parse_size, parse_time};
use crate::text;

const LONGEST_NAME: usize = 50;
const MOST_SAMPLES: usize = 1000;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Problem {
    name: String,
    #[serde(default)]
    url: String,
    #[serde(default)]
    interactive: Option<bool>,
    time_limit: Option<f64>,
    memory_limit: Option<f64>,
    tests: Vec<Sample>,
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
            Err(format!("it has over {}", count(MOST_SAMPLES, "sample")))
        } else {
            Ok(problem)
        }
    }

    /// Letters, digits and hyphens only, so no name can lead out of the project.
    fn slug(&self) -> String {
        let lower = self.name.to_lowercase();
        let words: Vec<_> = lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let slug: String = words.join("-").chars().take(LONGEST_NAME).collect();
        if slug.is_empty() { "problem".to_owned() } else { slug.trim_end_matches('-').to_owned() }
    }

    /// Marks the problem's table in judge.toml, so that a second click finds it.
    fn source_comment(&self) -> String {
        format!(
            "# {}\n",
            escape::line(if self.url.is_empty() { &self.name } else { &self.url })
                .chars()
                .take(500)
                .collect::<String>()
        )
    }

    fn header(name: &str) -> String {
        if name.is_ascii() { format!("[puzzle.{name}]\n") } else { format!("[puzzle.\"{name}\"]\n") }
    }

    fn table(&self, name: &str) -> String {
        let title: String =
            self.name.chars().take(200).map(|c| if escape::is_invisible(c) { ' ' } else { c }).collect();
        // Some sites give no limit, which arrives as zero.
        let time = self.time_limit.map(|ms| format!("{ms}ms")).filter(|time| parse_time(time).is_ok());
        let memory = self.memory_limit.map(|mib| format!("{mib}MiB")).filter(|size| parse_size(size).is_ok());
        let keys = [("title", Some(title)), ("time_limit", time), ("memory_limit", memory)];
        let keys: String = keys
            .into_iter()
            .filter_map(|(key, value)| Some(format!("{key} = {}\n", toml::Value::from(value?))))
            .collect();
        Self::header(name) + &self.source_comment() + &keys
    }

    /// Returns what to tell the user. Another problem of the same name gets a number.
    pub fn save(&self, places: &Places, solution_file: &str, existing: Existing) -> Result<Vec<String>> {
        let config_path = places.root.join(config::FILE_NAME);
        let (config, _) = Config::load(&places.root)?;
        let folders = |name: &str| [SOLUTIONS, CASES].map(|top| places.root.join(top).join(name));
        let is_this = |name: &str| config.text().contains(&(Self::header(name) + &self.source_comment()));
        let is_free = |name: &str| {
            !config.has_puzzle(name) && folders(name).iter().all(|folder| folder.symlink_metadata().is_err())
        };
        let mut names = [self.slug()].into_iter().chain((2..).map(|number| format!("{}-{number}", self.slug())));
        let name = names.find(|name| is_this(name) || is_free(name)).expect("some number is free");

        let [solutions, cases] = folders(&name);
        let solution = solutions.join(solution_file);
        let template = scaffold::template(places, &solution)?;
        if !is_this(&name) {
            append(&config_path, config.text(), &self.table(&name))?;
        }
        let is_interactive = self.interactive == Some(true);
        let mut kept = 0;
        let mut put = |path: &Path, content: &[u8], existing| match Existing::check(existing, path) {
            Ok(()) => files::write(path, content, existing),
            Err(_) => {
                kept += 1;
                Ok(())
            }
        };
        // The samples of an interactive problem are a dialogue, not an input and an answer.
        for (number, sample) in (1..).zip(self.tests.iter().filter(|_| !is_interactive)) {
            put(&cases.join(format!("sample-{number}.out")), sample.output.as_bytes(), existing)?;
            put(&cases.join(format!("sample-{number}.in")), sample.input.as_bytes(), existing)?;
        }
        // A solution is the user's work, and no click replaces it.
        put(&solution, &template, Existing::Keep)?;

        let samples = if is_interactive {
            "interactive, so it needs an interactor and cases".to_owned()
        } else {
            count(self.tests.len(), "sample")
        };
        let mut lines = vec![format!("{name}: {samples}; solve it in {}", places.show(&solution))];
        lines.extend((kept > 0).then(|| format!("{name}: kept {}", count(kept, "existing file"))));
        Ok(lines)
    }
}

/// Adds a table at the end, leaving every byte before it as it is.
fn append(path: &Path, old_text: &str, table: &str) -> Result<()> {
    let gap = if old_text.is_empty() {
        ""
    } else if old_text.ends_with('\n') {
        "\n"
    } else {
        "\n\n"
    };
    let addition = format!("{gap}{table}");
    Config::parse(path.to_owned(), old_text.to_owned() + &addition)
        .map_err(|error| Error::message(format!("a table cannot be added to {error}")))?;
    let old_bytes =
        if old_text.is_empty() { Vec::new() } else { text::read_bytes(path, Decoding::Raw, config::SIZE_LIMIT)? };
    let content = match String::from_utf8(old_bytes).ok().filter(|raw| !raw.contains('\0')) {
        Some(raw) if raw.contains("\r\n") => raw + &addition.replace('\n', "\r\n"),
        Some(raw) if !raw.contains('\r') => raw + &addition,
        // Other forms, such as UTF-16, become plain UTF-8.
        _ => old_text.to_owned() + &addition,
    };
    files::write(path, content, Existing::Replace)
}
