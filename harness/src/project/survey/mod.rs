//! Finds which cases a source belongs with, where no judge.toml says so.
//!
//! There are two kinds of evidence. Cases are named after the source (`named`), or they are the own cases of its folder
//! (`folders`). Without either, a source gets no cases.

mod folders;
mod named;
pub mod names;
pub mod roles;
mod unnamed;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use crate::cache::is_zip;
use crate::cases::{self, editors, kinds};
use crate::config::Languages;
use crate::files;
use crate::puzzle::FilesInSource;
use crate::text::{escape, without_ending};
use names::{essence, is_case_folder, split};

pub use folders::{BlankAnswers, Doubt};

/// The files below a folder. Their paths are relative to that folder, whose own path is empty.
#[derive(Default)]
pub struct Survey {
    pub root: PathBuf,
    /// The sources in each folder.
    pub sources: BTreeMap<String, Vec<String>>,
    /// The sources in languages that are not set up.
    pub in_other_languages: Vec<String>,
    /// The files that could hold cases, without editors' files.
    pub data: BTreeSet<String>,
    /// The editors' files that are not hidden, by their folders.
    editor_files: HashMap<String, Vec<PathBuf>>,
    /// The folders, zips and cargo-compete files that may hold one puzzle's cases, by the [`essence`] of their paths.
    places: HashMap<String, BTreeSet<String>>,
    /// For each name of a source or of a folder of sources, the essence of each path that ends in it.
    namesakes: HashMap<String, BTreeSet<String>>,
}

/// The cases that a source belongs with.
#[derive(Clone, Default, PartialEq)]
pub struct Claim {
    /// The name that the cases' files or folder have. `None` if they are the folder's own.
    pub name: Option<String>,
    /// The subfolders of cases, such as `test`.
    pub subfolders: Vec<String>,
    /// Single files.
    pub files: Vec<String>,
    /// Folders, zips and cargo-compete files that are named after the source or its folder.
    pub elsewhere: Vec<String>,
    pub editor_files: Vec<PathBuf>,
}

impl Claim {
    fn is_empty(&self) -> bool {
        *self == Self { name: self.name.clone(), ..Self::default() }
    }
}

impl Survey {
    pub fn of(root: &Path, paths: impl IntoIterator<Item = PathBuf>, languages: &Languages) -> Self {
        let mut survey = Self { root: root.to_owned(), ..Self::default() };
        for path in paths {
            let name = escape::path(files::below(&path, root));
            if languages.for_file(&path).is_some() {
                survey.add_source(name);
            } else if languages.missing_for(&path).is_some() {
                survey.in_other_languages.push(name);
            } else if editors::source_of(&path).is_some() {
                survey.editor_files.entry(split(&name).0.to_owned()).or_default().push(path);
            } else if kinds::could_hold_a_case(&path, languages) {
                survey.add_data(name);
            }
        }
        survey.sources.values_mut().for_each(|sources| sources.sort_unstable());
        survey.in_other_languages.sort_unstable();
        survey
    }

    pub fn add_source(&mut self, source: String) {
        let folder = split(&source).0;
        for key in [without_ending(&source), folder].map(essence) {
            self.namesakes.entry(split(&key).1.to_owned()).or_default().insert(key);
        }
        let sources = self.sources.entry(folder.to_owned()).or_default();
        sources.push(source);
    }

    fn add_data(&mut self, file: String) {
        let is_first_in_folder = self.below(split(&file).0).next().is_none();
        let folders = file.match_indices('/').map(|(slash, _)| &file[..slash]).filter(|_| is_first_in_folder);
        let packed = self.is_packed(&file).then(|| (without_ending(&file), file.as_str()));
        for (name, place) in folders.map(|folder| (folder, folder)).chain(packed) {
            if !is_case_folder(split(name).1) {
                self.places.entry(essence(name)).or_default().insert(place.to_owned());
            }
        }
        self.data.insert(file);
    }

    /// Whether the file is a zip or a cargo-compete file.
    fn is_packed(&self, file: &str) -> bool {
        let path = Path::new(file);
        is_zip(path) || cases::is_suite(path) && cases::seems_to_be_suite(&self.root.join(path))
    }

    /// The data in a folder and below it.
    fn below(&self, folder: &str) -> impl Iterator<Item = &String> {
        let start = names::join(folder, "");
        self.data.range(start.clone()..).take_while(move |file| file.starts_with(&start))
    }

    /// The data in a folder, and in those of its subfolders that are named as folders of cases and hold no solutions.
    fn data_of(&self, folder: &str) -> Vec<String> {
        let start = names::join(folder, "");
        let is_own = |file: &&String| {
            let subfolder = file[start.len()..].split_once('/').map(|(first, _)| first);
            subfolder.is_none_or(is_case_folder) && !self.is_in_other_puzzle(file, folder)
        };
        self.below(folder).filter(is_own).cloned().collect()
    }

    /// Whether there are solutions in a folder between `home` and the file.
    pub fn is_in_other_puzzle(&self, file: &str, home: &str) -> bool {
        let mut between =
            file.match_indices('/').map(|(slash, _)| &file[..slash]).filter(|folder| folder.len() > home.len());
        between.any(|folder| names::home_of(folder) != home && self.has_solutions(folder))
    }

    fn has_solutions(&self, folder: &str) -> bool {
        let is_tool = |source: &String| roles::is_named_as_tool(source) || is_case_folder(names::stem(source));
        self.sources.get(folder).is_some_and(|sources| !sources.iter().all(is_tool))
    }

    /// The files without those that the sources in `folder` only use when they are run by hand.
    fn without_scratch(&self, mut files: Vec<String>, folder: &str, sources: &[&String]) -> Vec<String> {
        if files.iter().any(|file| split(file).0 == folder) {
            let used = FilesInSource::of(&Vec::from_iter(sources.iter().map(|source| self.root.join(source))));
            let scratch = cases::scratch_files(&files, &used, |file| split(&files[file]).0 == folder);
            let mut indexes = 0..;
            files.retain(|_| indexes.next().is_some_and(|index| !scratch.contains(&index)));
        }
        files
    }

    /// The inputs among the files, each with its answer. A zip or a cargo-compete file counts as both.
    fn cases_in<'a>(&self, files: &'a [String]) -> Vec<(&'a String, Option<&'a String>)> {
        let pairs =
            cases::pairs_in(files).into_iter().map(|(input, answer)| (&files[input], answer.map(|at| &files[at])));
        pairs.chain(files.iter().filter(|file| self.is_packed(file)).map(|file| (file, Some(file)))).collect()
    }

    /// The places with cases that are named like `path`, which is a folder of sources or a source without its ending.
    fn places_named_like(&self, path: &str) -> Vec<String> {
        let (key, name) = (essence(path), split(path).1);
        let with_key = |key: &str| {
            let has_cases = |place: &&String| {
                self.is_packed(place)
                    || !self.has_solutions(place)
                        && self.cases_in(&self.data_of(place)).iter().any(|case| case.1.is_some())
            };
            let places = self.places.get(key).into_iter().flatten();
            Vec::from_iter(places.filter(has_cases).cloned())
        };
        if is_case_folder(name) || names::is_source_folder(name) || name.is_empty() {
            return Vec::new();
        }
        let mut found = with_key(&key);
        // Sources are often sorted into folders that their cases lack. The name must then be the only one of its kind.
        let (mut above, last) = split(&key);
        let is_unique = last.len() > 1 && self.namesakes.get(last).is_none_or(|keys| keys.len() == 1);
        while found.is_empty() && is_unique && !above.is_empty() {
            above = split(above).0;
            found = with_key(&names::join(above, last));
            found.retain(|place| names::parts(split(place).0).into_iter().any(is_case_folder));
        }
        found
    }
}
