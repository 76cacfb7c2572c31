//! Finds the cases near a loose file, or says why it has none.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crate::cases;
use crate::config::Languages;
use crate::error::{Error, Result};
use crate::files;
use crate::places::Places;
use crate::project::survey::names::{self, is_case_folder, problem_name, split, stem};
use crate::project::survey::{BlankAnswers, Claim, Survey};
use crate::puzzle::{CaseFolder, FilesInSource, NewCases, PuzzleDraft};
use crate::text::{escape, folder_name, shell_word, some_of, without_ending};

/// The folder of cases that download tools make in the working folder.
pub const USUAL_FOLDER: &str = "test";

/// Only this many subfolders are searched for cases to suggest.
const MOST_FOLDERS_SEARCHED: usize = 200;

/// What a command needs of the cases of loose files.
#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    /// Each file must have cases.
    Cases,
    /// All the files solve one puzzle, which need not have cases.
    OnePuzzle,
    /// The command also works without cases.
    Nothing,
}

/// The cases around the sources of one folder.
pub struct Surroundings {
    survey: Survey,
    /// The sources' folder, as the survey names it.
    folder: String,
    named: BTreeMap<String, Claim>,
    /// The folder's own cases, without those that are named after a source.
    own: Claim,
    /// The inputs that may be meant for a source, and that none gets.
    unused: Vec<String>,
}

impl Surroundings {
    /// Only the folders that could hold these sources' cases are listed, since the working folder may be huge.
    pub fn of(folder: &Path, sources: &[PathBuf], places: &Places, languages: &Languages) -> Self {
        let root = if folder.starts_with(&places.root) { &places.root } else { folder };
        let sources = Vec::from_iter(sources.iter().filter(|source| source.parent() == Some(folder)));
        let stems = Vec::from_iter(sources.iter().map(|source| without_ending(&folder_name(source)).to_owned()));
        let is_wanted = |name: &str| {
            is_case_folder(name)
                || stems.iter().any(|stem| [stem, problem_name(stem)].iter().any(|own| own.eq_ignore_ascii_case(name)))
        };
        let unwanted = |inner: &Path| {
            let turning = inner.ancestors().take_while(|above| !folder.starts_with(above)).last();
            turning.is_some_and(|turning| !is_wanted(&folder_name(turning)) || files::is_generated(inner))
        };
        let mut survey = Survey::of(root, files::walk_without(root, unwanted).flatten(), languages);
        let name = escape::path(files::below(folder, root));
        for source in sources.iter().map(|source| escape::path(files::below(source, root))) {
            if survey.sources.get(&name).is_none_or(|known| !known.contains(&source)) {
                survey.add_source(source);
            }
        }
        let mut named: BTreeMap<_, _> =
            survey.named_claims(&name).into_iter().map(|(source, claim)| (source.clone(), claim)).collect();
        // `test.cpp` is not the owner of `test1.in`.
        named.retain(|source, claim| !is_case_folder(stem(source)) || !claim.editor_files.is_empty());
        let mut own = survey.own_claim(&name, BlankAnswers::Count);
        // Nor does `main.in` hide the other cases of main.cpp's folder.
        let is_the_folders = |owner: &str| names::is_entry_name(owner) || owner == folder_name(folder);
        if named.values().all(|claim| claim.elsewhere.is_empty() && claim.name.as_deref().is_some_and(is_the_folders))
            && own != Claim::default()
            && !survey.may_be_for_others(
                &name,
                &own,
                &Vec::from_iter(sources.iter().map(|source| source.to_path_buf())),
            )
        {
            own.editor_files = std::mem::take(&mut named).into_values().flat_map(|claim| claim.editor_files).collect();
        }
        let unused = survey.add_unnamed_cases(&name, &own, &mut named);
        let is_named = |file: &String| named.values().any(|claim| claim.files.contains(file));
        own.files.retain(|file| !is_named(file));
        let usual = places.root.join(USUAL_FOLDER);
        if own == Claim::default() && usual.is_dir() && root == places.root {
            own.subfolders.push(USUAL_FOLDER.to_owned());
        }
        Self { survey, folder: name, named, own, unused }
    }

    pub fn puzzle_of(&self, source: &Path, all_named: &[PathBuf]) -> Option<PuzzleDraft> {
        let name = escape::path(files::below(source, &self.survey.root));
        let owners = BTreeSet::from_iter(self.named.values().map(|claim| &claim.name));
        let has_own = self.own != Claim::default();
        let claim = match self.named.get(&name) {
            Some(claim) => claim,
            None if owners.is_empty() => {
                Some(&self.own).filter(|own| has_own && !self.survey.may_be_for_others(&self.folder, own, all_named))?
            }
            None => self.named.values().next().filter(|_| owners.len() == 1 && problem_name(stem(&name)).is_empty())?,
        };
        let mut draft = self.draft(claim);
        if !self.unused.is_empty() {
            let (name, unused) = (&draft.name, some_of(self.unused.iter().cloned()));
            let advice = format!("start a case's name with `{name}_` to use it, or choose the cases with --cases");
            draft.warnings.push(format!("{name} is not judged on {unused}; {advice}"));
        }
        Some(draft)
    }

    fn draft(&self, claim: &Claim) -> PuzzleDraft {
        let root = &self.survey.root;
        let (folder, full) = (files::normalized(&root.join(&self.folder)), |path: &String| root.join(path));
        let folders = Vec::from_iter(claim.subfolders.iter().chain(&claim.elsewhere).map(full));
        // `in/` and `out/` are read together, as parts of the folder above them.
        let (halves, folders): (Vec<_>, Vec<_>) =
            folders.into_iter().partition(|path| cases::is_half(&folder_name(path)));
        let in_halves = halves.iter().flat_map(|half| files::walk_sorted(half).unwrap_or_default());
        let mut files = Vec::from_iter(claim.files.iter().map(full).chain(in_halves));
        if claim.name.is_none() && claim.files.iter().any(|file| split(file).0 == self.folder) {
            files.extend(self.survey.unpaired_files(&self.folder).iter().map(full));
        }
        let (path, new_cases) = match (folders.first(), &claim.name) {
            (Some(first), _) => (cases::folder_of(first), NewCases::default()),
            (None, Some(name)) => (folder.clone(), NewCases::StartingWith(format!("{name}_"))),
            (None, None) => (folder.clone(), NewCases::default()),
        };
        let config = cases::HYDRO_CONFIG_NAMES.map(|name| folder.join(name)).into_iter();
        let config = config.filter(|path| claim.name.is_none() && cases::is_hydro_config(path)).collect();
        let places = [folders, files, claim.editor_files.clone(), config].concat();
        let case_folder = CaseFolder { path, places, new_cases, ..CaseFolder::default() };
        PuzzleDraft {
            name: claim.name.clone().unwrap_or_else(|| folder_name(&folder)),
            case_folder,
            ..PuzzleDraft::default()
        }
    }

    /// Fails if the command needs cases, or if some cases may be the source's.
    pub fn puzzle_without_cases(&self, source: &Path, need: Need, places: &Places) -> Result<PuzzleDraft> {
        let (name, candidates) = (without_ending(&folder_name(source)).to_owned(), self.candidates(places));
        let beside = |ending| places.show(&source.with_file_name(format!("{name}_1.{ending}")));
        let how_to_add = format!("save an input as {} and its answer as {}", beside("in"), beside("ans"));
        if need != Need::Nothing && !candidates.is_empty() {
            let options = some_of(
                Vec::from_iter(candidates.iter().map(|name| format!("--cases {}", shell_word(name)))).into_iter(),
            );
            let cause = format!(
                "it is not clear which cases are for this file. Either {how_to_add}, or add one of these options: {options}"
            );
            return Err(Error::invalid(Path::new(&places.show(source)), cause));
        } else if need == Need::Cases {
            let written = FilesInSource::of(&[source.to_owned()]).outputs;
            let written = written.iter().find(|name| source.with_file_name(name).exists());
            let remark = written.map(|name| format!(" ({name} is not an answer, since the program writes it)"));
            let cause = format!("it has no cases{}; {how_to_add}, or give --cases DIR", remark.unwrap_or_default());
            return Err(Error::invalid(Path::new(&places.show(source)), cause));
        }
        Ok(self.draft(&Claim { name: (!candidates.is_empty()).then_some(name), ..Claim::default() }))
    }

    /// The values for `--cases` that would give some cases.
    fn candidates(&self, places: &Places) -> BTreeSet<String> {
        let folder = self.survey.root.join(&self.folder);
        let of_file = |file: &String| {
            names::subject(file).map_or(split(file).0.to_owned(), |name| names::join(split(file).0, name))
        };
        let of_claim = |claim: &Claim| {
            let of_files = claim.files.iter().map(|file| {
                // A named claim may also have cases such as `2.in`.
                let (above, own) = split(file);
                let start = claim
                    .name
                    .as_ref()
                    .and_then(|name| own.get(..name.len()).filter(|start| start.eq_ignore_ascii_case(name)));
                start.map_or_else(|| of_file(file), |start| names::join(above, start))
            });
            let paths = of_files.chain(claim.subfolders.clone()).chain(claim.elsewhere.clone());
            Vec::from_iter(paths.map(|path| self.survey.root.join(path)).chain(claim.editor_files.clone()))
        };
        let has_pairs = |folder: &PathBuf| {
            let names = files::entries(folder).unwrap_or_default().into_iter().map(|path| folder_name(&path));
            cases::pairs_in(&Vec::from_iter(names)).iter().any(|(_, answer)| answer.is_some())
        };
        let subfolders = files::entries(&folder).unwrap_or_default().into_iter().filter(|path| path.is_dir());
        let subfolders = subfolders.take(MOST_FOLDERS_SEARCHED).filter(has_pairs);
        let paths = self.named.values().chain([&self.own]).flat_map(of_claim).chain(subfolders);
        let shown = paths.map(|path| escape::path(files::below(&files::normalized(&path), &places.root)));
        shown.map(|path| if path.is_empty() { ".".to_owned() } else { path }).collect()
    }
}
