//! `[[layout]]`: where a repository keeps its solutions and their cases.

use serde::Deserialize;
use toml::Spanned;

use super::Fault;
use super::path_pattern::{Names, PathPattern};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[layout]] table with `solutions` and `cases`")]
pub struct LayoutTable {
    solutions: Spanned<String>,
    cases: Spanned<String>,
    #[serde(default)]
    exclude: Vec<Spanned<String>>,
}

#[derive(Clone)]
pub struct Layout {
    pub solutions: PathPattern,
    pub cases: PathPattern,
    exclude: Vec<PathPattern>,
}

impl Layout {
    pub(super) fn new(table: &LayoutTable) -> Result<Self, Fault> {
        let parse =
            |text: &Spanned<String>| PathPattern::parse(text.get_ref()).map_err(|cause| Fault::new(text.span(), cause));
        let (solutions, cases) = (parse(&table.solutions)?, parse(&table.cases)?);
        if !solutions.has_puzzle() {
            let fault = Fault::new(table.solutions.span(), "it needs {puzzle}, to say which puzzle a file solves");
            return Err(fault.help("such as \"{contest}/{puzzle}/*.cpp\""));
        } else if !cases.is_definite() {
            return Err(Fault::new(
                table.cases.span(),
                "it names one folder, zip or cargo-compete file, so it takes no `*`, `?` or `[`",
            ));
        } else if cases.text.contains("{contest}") && !solutions.has_contest() {
            return Err(Fault::new(table.cases.span(), "it has {contest}, and `solutions` does not"));
        }
        Ok(Self { solutions, cases, exclude: table.exclude.iter().map(parse).collect::<Result<_, _>>()? })
    }

    /// Whether `exclude` names the path, or a folder that it is in.
    pub fn excludes(&self, path: &str) -> bool {
        let mut paths = path.match_indices('/').map(|(slash, _)| &path[..slash]).chain([path]);
        !self.exclude.is_empty()
            && paths.any(|path| self.exclude.iter().any(|pattern| pattern.captures(path).is_some()))
    }

    pub fn case_places(&self, names: Names) -> Vec<String> {
        self.cases.filled(names, None)
    }
}
