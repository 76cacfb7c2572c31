//! Writes judge.toml for an existing repository, whatever its layout.
//!
//! The survey says which cases each source belongs with, and `patterns` describes that with layouts. A layout may
//! match more than it was made for. So the repository is then read with the new judge.toml, and every source that would
//! get other cases than its own is excluded.

mod draft;
mod exclusions;
mod patterns;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::cases;
use crate::config::{self, Config, Languages};
use crate::error::Result;
use crate::files;
use crate::places::Places;
use crate::project::Project;
use crate::project::survey::names::{self, home_of, is_case_folder, split};
use crate::project::survey::roles::Role;
use crate::project::survey::{Claim, Doubt, Survey};
use crate::puzzle::{Case, FilesInSource, PuzzleDraft};
use crate::text::{escape, natural_order};
use draft::ConfigDraft;

pub use patterns::LayoutPatterns;

pub struct Adoption {
    /// Each layout with the puzzles that it finds.
    pub layouts: Vec<(LayoutPatterns, Vec<PuzzleDraft>)>,
    /// How many solutions name files that they read or write.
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
    SharedCode,
    Unsupported,
    OtherLanguage,
    CasesWithoutSource,
}

struct Adopter<'a> {
    places: &'a Places,
    survey: &'a Survey,
    claims: BTreeMap<&'a String, Claim>,
    /// Why each of the other sources is left out.
    omissions: HashMap<String, Omission>,
    warnings: Vec<String>,
}

pub fn adopt(places: &Places) -> Result<Adoption> {
    let mut warnings = Vec::new();
    let paths = files::walk_without(&places.root, files::is_generated);
    let paths = paths.filter_map(|path| path.map_err(|error| warnings.push(error.to_string())).ok());
    let survey = Survey::of(&places.root, paths, &Languages::built_in());
    let mut adopter = Adopter { places, survey: &survey, claims: BTreeMap::new(), omissions: HashMap::new(), warnings };
    adopter.gather_claims();
    adopter.write()
}

impl Adoption {
    pub fn is_empty(&self) -> bool {
        self.layouts.iter().all(|(_, puzzles)| puzzles.is_empty())
    }
}

impl Adopter<'_> {
    fn gather_claims(&mut self) {
        for (source, claim) in self.survey.sources.keys().flat_map(|folder| self.survey.claims_in(folder)) {
            let omission = match claim {
                Ok(_) if source.split('/').any(|name| name.starts_with('_')) => Omission::SharedCode,
                Ok(claim) => {
                    self.claims.insert(source, claim);
                    continue;
                }
                Err(Doubt::NoCases) => Omission::SourceWithoutCases,
                Err(Doubt::NotASolution(Role::Tool)) => Omission::Tool,
                Err(Doubt::NotASolution(Role::Module)) => Omission::Module,
                Err(Doubt::SeveralProblems) => Omission::AmongSeveralProblems,
            };
            self.omissions.insert(source.clone(), omission);
        }
        for source in &self.survey.in_other_languages {
            let omission = if source.ends_with(".sh") { Omission::Tool } else { Omission::OtherLanguage };
            self.omissions.insert(source.clone(), omission);
        }
        // The top folder is a puzzle only if there is no other. Otherwise its sources are templates and scripts.
        let is_top = |source: &String, claim: &Claim| claim.name.is_none() && home_of(split(source).0).is_empty();
        if self.claims.iter().any(|(source, claim)| !is_top(source, claim)) {
            let top = self.claims.iter().filter(|(source, claim)| is_top(source, claim));
            self.omissions.extend(top.map(|(source, _)| (source.to_string(), Omission::AmongSeveralProblems)));
            self.claims.retain(|source, claim| !is_top(source, claim));
        }
    }

    fn write(mut self) -> Result<Adoption> {
        let root = &self.places.root;
        let mut draft = ConfigDraft::new(
            self.claims.iter().map(|(source, claim)| (*source, patterns::describe(source, claim, root))),
        )?;
        let names_files = |source: &&&String| FilesInSource::of(&[root.join(source)]) != FilesInSource::default();
        let with_named_files = self.claims.keys().filter(names_files).count();
        draft.has_named_files = with_named_files > 0;

        let sources = Vec::from_iter(self.survey.sources.values().flatten());
        let (text, mut puzzles) = loop {
            let text = draft.text(&sources);
            let puzzles = self.try_out(&text)?;
            if !self.exclude_mistakes(&mut draft, &puzzles) {
                break (text, puzzles);
            }
        };
        puzzles.retain(has_cases);
        let faults = puzzles.iter().flat_map(|puzzle| {
            let causes = puzzle.unsupported.iter().chain(puzzle.faults.iter().filter_map(Case::fault));
            causes.take(1).map(|cause| format!("{} cannot be judged yet: {}", puzzle.name, self.places.shorten(cause)))
        });
        self.warnings.extend(Vec::from_iter(faults));

        let found = draft.layouts.iter().map(|layout| {
            let uses_it =
                |puzzle: &&PuzzleDraft| self.sources_of(puzzle).any(|source| layout.sources.contains(&source));
            (layout.patterns.clone(), Vec::from_iter(puzzles.iter().filter(uses_it).cloned()))
        });
        Ok(Adoption {
            layouts: found.collect(),
            with_named_files,
            left_out: self.left_out(&puzzles),
            text,
            warnings: self.warnings,
        })
    }

    /// Reads the repository with this judge.toml, and returns the puzzles that have solutions.
    fn try_out(&self, text: &str) -> Result<Vec<PuzzleDraft>> {
        let (config, languages) = Config::parse(self.places.root.join(config::FILE_NAME), text.to_owned())?;
        let mut project = Project::with_config(self.places.clone(), config, languages)?;
        project.read_cases(|_| true);
        project.drafts.retain(|puzzle| !puzzle.solutions.is_empty());
        Ok(project.drafts)
    }

    fn sources_of(&self, puzzle: &PuzzleDraft) -> impl Iterator<Item = String> {
        puzzle.solutions.iter().map(|solution| self.relative(&solution.source.path))
    }

    fn relative(&self, path: &Path) -> String {
        escape::path(files::below(&self.places.original_path(path), &self.places.root))
    }

    /// Excludes each source from a puzzle that it is not meant for. Returns whether there were any.
    fn exclude_mistakes(&mut self, draft: &mut ConfigDraft, puzzles: &[PuzzleDraft]) -> bool {
        // If nothing else can be judged, a puzzle that is not supported stays, so that a run says what it lacks.
        let has_usable = puzzles.iter().any(|puzzle| has_cases(puzzle) && puzzle.unsupported.is_none());
        let mut has_changed = false;
        for puzzle in puzzles {
            let helpers = Vec::from_iter(puzzle.files().helper_paths().map(|path| self.relative(path)));
            for source in Vec::from_iter(self.sources_of(puzzle)) {
                let omission = match self.claims.get(&source) {
                    None if !has_cases(puzzle) => continue,
                    Some(_) if helpers.contains(&source) => Some(Omission::Tool),
                    Some(claim) if draft.puzzle_of.get(&source) == Some(&puzzle.name) => {
                        if !puzzle.cases.iter().all(|case| self.covers(&source, claim, &case.input)) {
                            Some(Omission::AmongSeveralProblems)
                        } else if let Some(cause) = puzzle.unsupported.as_ref().filter(|_| has_usable) {
                            self.warnings.push(format!("{} is left out: {}", puzzle.name, self.places.shorten(cause)));
                            Some(Omission::Unsupported)
                        } else {
                            continue;
                        }
                    }
                    _ => None,
                };
                has_changed |= draft.exclude(&source, &puzzle.name);
                if let Some(omission) = omission {
                    self.claims.remove(&source);
                    self.omissions.insert(source, omission);
                }
            }
        }
        self.warnings.dedup();
        has_changed
    }

    /// Whether a case's file is one that the source has a claim to.
    fn covers(&self, source: &str, claim: &Claim, input: &PathBuf) -> bool {
        let (file, home) = (self.relative(input), home_of(split(source).0));
        let is_in =
            |place: &String| Path::new(&file).starts_with(cases::folder_of(place.as_ref())) || file.starts_with(place);
        let is_in_home = || {
            let Some(rest) = file.strip_prefix(&names::join(home, "")) else { return false };
            let may_be_a_puzzle =
                |name: &str| !is_case_folder(name) && (home.is_empty() || names::label(name).is_some());
            !rest.split_once('/').is_some_and(|(first, _)| may_be_a_puzzle(first) && !first.ends_with(".zip"))
                && !self.survey.is_in_other_puzzle(&file, home)
        };
        claim.editor_files.contains(input)
            || claim.files.iter().chain(&claim.elsewhere).any(is_in)
            || claim.name.is_none() && is_in_home()
    }

    fn left_out(&self, puzzles: &[PuzzleDraft]) -> BTreeMap<Omission, Vec<String>> {
        let judged: HashSet<_> = puzzles.iter().flat_map(|puzzle| self.sources_of(puzzle)).collect();
        let mut left_out = BTreeMap::from([(Omission::CasesWithoutSource, self.unused_cases(puzzles))]);
        let sources = self.survey.sources.values().flatten().chain(&self.survey.in_other_languages);
        for source in sources.filter(|source| !judged.contains(*source)) {
            let omission = self.omissions.get(source).copied().unwrap_or(Omission::SourceWithoutCases);
            left_out.entry(omission).or_default().push(source.clone());
        }
        left_out.retain(|_, paths| !paths.is_empty());
        left_out.values_mut().for_each(|paths| paths.sort_unstable_by(|a, b| natural_order(a, b)));
        left_out
    }

    /// The folders and files of cases that no puzzle reads.
    fn unused_cases(&self, puzzles: &[PuzzleDraft]) -> Vec<String> {
        let of_cases = puzzles.iter().flat_map(|puzzle| puzzle.cases.iter().flat_map(Case::paths));
        let used: HashSet<_> = of_cases.chain(puzzles.iter().flat_map(|puzzle| &puzzle.case_folder.places)).collect();
        let (mut unused, mut by_folder) = (Vec::new(), HashMap::<_, Vec<_>>::new());
        for file in self.survey.data.iter().filter(|file| !used.contains(&self.places.root.join(file))) {
            if cases::is_suite(Path::new(file)) && cases::seems_to_be_suite(&self.places.root.join(file)) {
                unused.push(file.clone());
            } else {
                // `in/` and `out/` hold one set of cases.
                let folder = split(file).0;
                let folder = if cases::is_half(split(folder).1) { split(folder).0 } else { folder };
                by_folder.entry(folder).or_default().push(file.clone());
            }
        }
        by_folder.retain(|_, files| cases::pairs_in(files).iter().any(|(_, answer)| answer.is_some()));
        unused.extend(by_folder.keys().map(|folder| format!("{}/", if folder.is_empty() { "." } else { folder })));
        unused
    }
}

fn has_cases(puzzle: &PuzzleDraft) -> bool {
    !puzzle.cases.is_empty() || !puzzle.faults.is_empty() || puzzle.unsupported.is_some()
}
