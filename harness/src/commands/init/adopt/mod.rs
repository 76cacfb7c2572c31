//! Writes judge.toml for an existing repository, whatever its layout.

mod source_text;
mod survey;

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::config::{self, Config, Languages, Names, PathPattern};
use crate::error::{Error, Result};
use crate::places::Places;
use crate::project::{Project, tree};
use crate::puzzle::{Case, NamedFiles, ONLINE_JUDGE, PuzzleDraft};
use crate::text::{escape, natural_order};
use crate::{cases, files};
use survey::{Survey, split};

pub use survey::LayoutPatterns;

pub struct Adoption {
    /// Each layout with the puzzles that it finds.
    pub layouts: Vec<(LayoutPatterns, Vec<PuzzleDraft>)>,
    pub with_named_files: usize,
    /// What is not judged, as paths relative to the repository.
    pub left_out: BTreeMap<Omission, Vec<String>>,
    pub warnings: Vec<String>,
    /// The text of judge.toml.
    pub text: String,
}

/// Why something is not judged.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Omission {
    SourceWithoutCases,
    Tool,
    Module,
    AmongSeveralProblems,
    Unsupported,
    OtherLanguage,
    CasesWithoutSource,
}

/// The judge.toml that is being worked out.
#[derive(Default)]
struct ConfigDraft<'a> {
    /// Each layout with the sources that it was made for.
    layouts: BTreeMap<LayoutPatterns, HashSet<&'a str>>,
    /// The sources that a layout must not match.
    excluded: BTreeMap<String, Omission>,
    /// The input and output files of each puzzle.
    file_names: BTreeMap<String, NamedFiles>,
    usual_file_names: NamedFiles,
}

pub fn adopt(places: &Places) -> Result<Adoption> {
    let (mut unreadable, languages) = (Vec::new(), Languages::built_in());
    let files = tree::files(&places.root, &mut unreadable)?;
    let warnings = unreadable.iter().map(Error::to_string).collect();
    let survey = Survey::of(&files, &languages);
    let mut draft = ConfigDraft::of(&survey, &places.root);
    let in_other_languages = files.iter().filter(|(_, path)| languages.missing_for(path).is_some());
    let (scripts, in_other_languages): (Vec<_>, Vec<_>) =
        in_other_languages.map(|(name, _)| name.clone()).partition(|name| name.ends_with(".sh"));
    draft.excluded.extend(scripts.into_iter().map(|name| (name, Omission::Tool)));
    draft.excluded.extend(in_other_languages.iter().map(|name| (name.clone(), Omission::OtherLanguage)));

    let mut puzzles = draft.try_out(places)?;
    if draft.exclude_accidental(&puzzles, &places.root) {
        puzzles = draft.try_out(places)?;
    }
    let unused_cases = unused_cases(&survey, &puzzles, places);
    let (unsupported, mut puzzles): (Vec<_>, Vec<_>) =
        puzzles.into_iter().partition(|puzzle| puzzle.unsupported.is_some());
    puzzles.retain(|puzzle| !puzzle.cases.is_empty());
    draft.find_file_names(&puzzles);

    let [judged, unsupported] = [&puzzles, &unsupported].map(|puzzles| sources_of(puzzles, &places.root));
    draft.excluded.extend(unsupported.into_iter().map(|source| (source, Omission::Unsupported)));
    let mut left_out =
        BTreeMap::from([(Omission::OtherLanguage, in_other_languages), (Omission::CasesWithoutSource, unused_cases)]);
    for &source in survey.sources.values().flatten().filter(|source| !judged.contains(**source)) {
        let omission = draft.excluded.get(source).copied().unwrap_or(Omission::SourceWithoutCases);
        left_out.entry(omission).or_default().push(source.to_owned());
    }
    left_out.retain(|_, paths| !paths.is_empty());
    left_out.values_mut().for_each(|paths| paths.sort_unstable_by(|a, b| natural_order(a, b)));

    let mut found = Vec::new();
    let layouts = draft.ordered_layouts();
    let layout_of = |source: &str| {
        let meant = layouts.iter().find(|(_, sources)| sources.contains(source));
        meant.or(layouts.first()).map(|(layout, _)| *layout)
    };
    for &(layout, _) in &layouts {
        let uses_layout = |puzzle: &&PuzzleDraft| {
            sources_of([*puzzle], &places.root).iter().any(|source| layout_of(source) == Some(layout))
        };
        found.push((layout.clone(), Vec::from_iter(puzzles.iter().filter(uses_layout).cloned())));
    }
    let with_named_files = draft.file_names.values().filter(|names| !names.are_streams()).count();
    Ok(Adoption { layouts: found, with_named_files, left_out, warnings, text: draft.text()? })
}

fn sources_of<'a>(puzzles: impl IntoIterator<Item = &'a PuzzleDraft>, root: &Path) -> HashSet<String> {
    let solutions = puzzles.into_iter().flat_map(|puzzle| &puzzle.solutions);
    solutions.map(|solution| escape::path(files::below(&solution.source.path, root))).collect()
}

/// The folders and files of cases that no puzzle reads.
fn unused_cases(survey: &Survey, puzzles: &[PuzzleDraft], places: &Places) -> Vec<String> {
    let used =
        puzzles.iter().flat_map(|puzzle| puzzle.cases.iter().flat_map(Case::paths).chain(&puzzle.case_folder.places));
    let used: HashSet<_> = used.collect();
    let (mut unused, mut by_folder) = (Vec::new(), HashMap::<_, Vec<_>>::new());
    for file in survey.data.iter().filter(|file| !used.contains(&places.root.join(file))) {
        if cases::is_suite(Path::new(file)) {
            unused.push((*file).to_owned());
        } else {
            by_folder.entry(split(file).0).or_default().push(split(file).1.to_owned());
        }
    }
    for (folder, _) in by_folder.into_iter().filter(|(_, files)| cases::has_pairs(files)) {
        unused.push(format!("{}/", if folder.is_empty() { "." } else { folder }));
    }
    unused
}

impl<'a> ConfigDraft<'a> {
    fn of(survey: &Survey<'a>, root: &Path) -> Self {
        let mut draft = Self::default();
        // The top folder is a puzzle only if there are no other puzzles, so it comes last.
        for (folder, sources) in survey.sources.iter().rev() {
            let mut rest = Vec::new();
            for &source in sources {
                match survey.layout_of_file(source) {
                    Some(layout) => _ = draft.layouts.entry(layout).or_default().insert(source),
                    None => rest.push(source),
                }
            }
            if rest.len() == sources.len() && (!folder.is_empty() || draft.layouts.is_empty()) {
                draft.add_folder(survey, folder, rest, root);
            }
        }
        draft
    }

    fn add_folder(&mut self, survey: &Survey, folder: &str, sources: Vec<&'a str>, root: &Path) {
        let layouts = survey.layouts_of_folder(folder);
        if layouts.is_empty() {
            return;
        }
        let paths = Vec::from_iter(sources.iter().map(|source| root.join(source)));
        let mut solutions = Vec::new();
        for (&source, path) in sources.iter().zip(&paths) {
            let others = Vec::from_iter(paths.iter().filter(|other| *other != path).map(PathBuf::as_path));
            if source_text::is_tool(source) {
                self.excluded.insert(source.to_owned(), Omission::Tool);
            } else if !others.is_empty() && others.len() < 20 && source_text::is_module(path, &others) {
                self.excluded.insert(source.to_owned(), Omission::Module);
            } else {
                solutions.push(source);
            }
        }
        if survey.holds_several_problems(folder, &solutions) {
            self.excluded
                .extend(solutions.into_iter().map(|source| (source.to_owned(), Omission::AmongSeveralProblems)));
        } else if !solutions.is_empty() {
            layouts.into_iter().for_each(|layout| self.layouts.entry(layout).or_default().extend(&solutions));
        }
    }

    /// The most common layout comes first, since a new puzzle goes into the first layout.
    fn ordered_layouts(&self) -> Vec<(&LayoutPatterns, &HashSet<&'a str>)> {
        let mut layouts = Vec::from_iter(&self.layouts);
        layouts.sort_unstable_by_key(|&(layout, sources)| (Reverse(sources.len()), layout));
        layouts
    }

    /// Reads the repository with this judge.toml, and returns the puzzles that have solutions.
    fn try_out(&self, places: &Places) -> Result<Vec<PuzzleDraft>> {
        let (config, languages) = Config::parse(places.root.join(config::FILE_NAME), self.text()?)?;
        let mut project = Project::with_config(places.clone(), config, languages)?;
        project.read_cases(|_| true);
        project.drafts.retain(|puzzle| !puzzle.solutions.is_empty());
        Ok(project.drafts)
    }

    /// Excludes sources that a pattern matches by accident, such as a template above other folders' cases. Returns
    /// whether there were any. A source whose cases have no answers stays, since those may be added later.
    fn exclude_accidental(&mut self, puzzles: &[PuzzleDraft], root: &Path) -> bool {
        let has_answers = |puzzle: &&PuzzleDraft| puzzle.cases.iter().any(|case| case.answer.is_some());
        let mut accidental = sources_of(puzzles.iter().filter(has_answers), root);
        accidental.retain(|source| self.layouts.values().all(|meant| !meant.contains(source.as_str())));
        self.excluded.extend(accidental.iter().map(|source| (source.clone(), Omission::SourceWithoutCases)));
        !accidental.is_empty()
    }

    /// A puzzle has named files if all its solutions agree on them. Names that most puzzles have become the default.
    fn find_file_names(&mut self, puzzles: &[PuzzleDraft]) {
        for puzzle in puzzles {
            let mut all =
                Vec::from_iter(puzzle.solutions.iter().map(|solution| source_text::named_files(&solution.source.path)));
            all.dedup();
            let NamedFiles { input, output } = if all.len() == 1 { all.remove(0) } else { NamedFiles::default() };
            let own = format!("{}.", Names::of(&puzzle.name).puzzle);
            let general =
                |name: String| name.strip_prefix(&own).map(|ending| format!("{{puzzle}}.{ending}")).unwrap_or(name);
            self.file_names.insert(puzzle.name.clone(), NamedFiles { input: general(input), output: general(output) });
        }
        let mut uses = HashMap::<_, usize>::new();
        self.file_names.values().for_each(|names| *uses.entry(names).or_default() += 1);
        let most_common = uses.into_iter().find(|(_, uses)| 2 * uses > puzzles.len());
        self.usual_file_names = most_common.map(|(names, _)| names.clone()).unwrap_or_default();
    }

    fn text(&self) -> Result<String> {
        let quoted = |text: &str| toml::Value::from(text).to_string();
        let mut text =
            "# {puzzle} is one name, and {contest} one or more folders. `judge list` shows what these find.\n"
                .to_owned();
        for (LayoutPatterns { solutions, cases }, _) in self.ordered_layouts() {
            text += &format!("\n[[layout]]\nsolutions = {}\ncases = {}\n", quoted(solutions), quoted(cases));
            let pattern = PathPattern::parse(solutions).map_err(Error::Message)?;
            let excluded = self.excluded.keys().filter(|source| pattern.captures(source).is_some());
            let lines =
                String::from_iter(excluded.map(|source| format!("    {},\n", quoted(&PathPattern::escape(source)))));
            if !lines.is_empty() {
                text += &format!("exclude = [\n{lines}]\n");
            }
        }
        let keys = |names: &NamedFiles| {
            format!("input_file = {}\noutput_file = {}\n", quoted(&names.input), quoted(&names.output))
        };
        text += &format!("\n[defaults]\ndefine = [\"{ONLINE_JUDGE}\"]\n");
        if !self.usual_file_names.are_streams() {
            text += &keys(&self.usual_file_names);
        }
        for (puzzle, names) in self.file_names.iter().filter(|(_, names)| **names != self.usual_file_names) {
            text += &format!("\n[puzzle.{}]\n{}", config::key(puzzle), keys(names));
        }
        Ok(text)
    }
}
