//! Whether a file is part of a puzzle, judged by where it is. A report must not replace such a file.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::Project;
use super::locate::{self, is_project_or_package};
use crate::cases::folder_of;
use crate::config::{self, Languages, language};
use crate::files;
use crate::packages::is_package;
use crate::places::SOLUTIONS;
use crate::puzzle::{Case, PuzzleFiles};
use crate::text::folder_name;

/// The folders of the package formats, by the first word of their names.
#[rustfmt::skip]
const PACKAGE_FOLDERS: &[&str] = &[
    "answer", "att", "attachments", "check", "cor", "data", "documents", "files", "gen", "generators", "grader",
    "graders", "include", "input", "output", "problem", "scripts", "sol", "solution", "solutions", "statement",
    "statements", "static", "stresses", "submissions", "testo", "tests",
];
/// The files at the top of a package that a report could be mistaken for, by the first word of their names.
const PACKAGE_FILES: &[&str] = &["editorial", "hash", "problem", "solution", "statement", "task", "tutorial"];
const REPORT_ENDINGS: &[&str] = &["json", "xml", "md", "html", "htm"];

/// Whether the file is a source, a setting, or in a folder of any puzzle's solutions or cases. `current` is the
/// project that the command works on, which may link to folders elsewhere.
pub fn is_part_of_a_puzzle(file: &Path, current: Option<&Path>) -> bool {
    // A link in a puzzle's folder counts, and so does the file that a link leads to.
    let as_given = files::normalized(&std::path::absolute(file).unwrap_or_default());
    let paths = [files::resolved(file), as_given];
    let is_code = |path: &PathBuf| Languages::built_in().for_file(path).is_some() || language::is_header(path);
    if paths.iter().any(|path| path.ends_with(config::FILE_NAME) || is_code(path)) {
        return true;
    }
    let enclosing =
        paths.iter().filter_map(|path| path.ancestors().skip(1).find(|folder| is_project_or_package(folder)));
    let roots: HashSet<_> = enclosing.chain(current.filter(|root| is_project_or_package(root))).collect();
    roots.into_iter().any(|root| match is_package(root) {
        true => paths.iter().any(|path| is_in_package(path, root)),
        false => is_in_project(&paths, root),
    })
}

fn is_in_package(path: &Path, root: &Path) -> bool {
    let Some(top) = path.strip_prefix(root).ok().and_then(|inside| inside.iter().next()) else { return false };
    let name = top.to_string_lossy().to_lowercase();
    let first_word = name.split(['.', '_', '-']).next().unwrap_or_default();
    if path.parent() == Some(root) {
        PACKAGE_FILES.contains(&first_word) || !is_named_like_a_report(path)
    } else {
        PACKAGE_FOLDERS.contains(&first_word)
    }
}

fn is_in_project(paths: &[PathBuf], root: &Path) -> bool {
    match locate::nearest(Some(root)).and_then(Project::read) {
        Ok(project) => {
            paths.iter().any(|path| {
                path.starts_with(root.join(SOLUTIONS))
                    || project.drafts.iter().any(|puzzle| is_in_folder_of(puzzle.files(), path, &project.places.root))
            }) || !is_named_like_a_report(&paths[0]) && is_linked_case(&paths[0], project)
        }
        // The project cannot be read, so any folder in it could be a puzzle's.
        Err(_) => paths.iter().any(|path| path.starts_with(root) && path.parent() != Some(root)),
    }
}

/// Whether a link among some puzzle's cases leads to the file.
fn is_linked_case(file: &Path, mut project: Project) -> bool {
    project.read_cases(|_| true);
    let cases = project.drafts.iter().flat_map(|puzzle| &puzzle.cases);
    cases.flat_map(Case::paths).any(|path| files::is_same(path, file))
}

/// A puzzle may keep its files in the `root` itself. Reports go there too, so there the file's name decides.
pub fn is_in_folder_of(puzzle: PuzzleFiles, path: &Path, root: &Path) -> bool {
    let of_cases = puzzle.case_folder.places.iter().map(|place| folder_of(place));
    let own_solutions = puzzle.solutions.iter().filter(|solution| !solution.is_external);
    let of_solutions = own_solutions.filter_map(|solution| solution.source.path.parent().map(Path::to_owned));
    let programs = puzzle.helper_paths().cloned();
    let mut places = of_cases.chain(of_solutions).chain(programs).chain(puzzle.case_folder.places.iter().cloned());
    places.any(|place| {
        (path.starts_with(&place) || path.starts_with(files::resolved(&place)))
            && (!root.starts_with(&place) || !is_named_like_a_report(path))
    })
}

fn is_named_like_a_report(path: &Path) -> bool {
    let name = folder_name(path).to_lowercase();
    REPORT_ENDINGS.contains(&files::ending(path).as_str()) && !name.starts_with("readme") && !name.starts_with("notes")
}
