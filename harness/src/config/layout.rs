//! `[[layout]]`: where a repository keeps its solutions and their cases.

use std::collections::HashSet;
use std::ops::Range;

use serde::Deserialize;
use toml::Spanned;

use super::{ConfigError, Names, PathPattern, SIZE_LIMIT};
use crate::text::show_size;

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
    is_glob: bool,
    exclude: Vec<PathPattern>,
    /// The items of `exclude` that are plain paths. There may be thousands.
    excluded_paths: HashSet<String>,
    /// Where `solutions` is in judge.toml.
    pub(super) span: Range<usize>,
}

pub(super) fn read(tables: &[LayoutTable]) -> Result<Vec<Layout>, ConfigError> {
    let mut total = 0;
    let mut parse = |text: &Spanned<String>| {
        let pattern = PathPattern::parse(text.get_ref()).map_err(|cause| ConfigError::new(text.span(), cause))?;
        total += pattern.full_length() as u64;
        if total > SIZE_LIMIT {
            let limit = show_size(SIZE_LIMIT);
            let message = format!("with their alternatives written out, the layouts are over the limit of {limit}");
            return Err(ConfigError::new(text.span(), message));
        }
        Ok(pattern)
    };
    tables.iter().map(|table| Layout::new(table, &mut parse)).collect()
}

impl Layout {
    fn new(
        table: &LayoutTable,
        mut parse: impl FnMut(&Spanned<String>) -> Result<PathPattern, ConfigError>,
    ) -> Result<Self, ConfigError> {
        let (solutions, cases) = (parse(&table.solutions)?, parse(&table.cases)?);
        if !solutions.has_puzzle() {
            let fault =
                ConfigError::new(table.solutions.span(), "it needs {puzzle}, to say which puzzle a file solves");
            return Err(fault.help("such as \"{contest}/{puzzle}/*.cpp\""));
        } else if cases.text.contains("{contest}") && !solutions.has_contest() {
            return Err(ConfigError::new(table.cases.span(), "it has {contest}, and `solutions` does not"));
        }
        let mut exclude = table.exclude.iter().map(parse).collect::<Result<Vec<_>, _>>()?;
        let excluded_paths = exclude.iter().filter_map(PathPattern::plain_path).collect();
        exclude.retain(|pattern| pattern.plain_path().is_none());
        let (is_glob, span) = (!cases.is_definite(), table.solutions.span());
        Ok(Self { solutions, cases, is_glob, exclude, excluded_paths, span })
    }

    /// Whether `cases` is a glob of files. Otherwise it names whole folders, zips or files of cases.
    pub fn is_glob(&self) -> bool {
        self.is_glob
    }

    /// Whether `exclude` names the path, or a folder that it is in.
    pub fn excludes(&self, path: &str) -> bool {
        let mut paths = path.match_indices('/').map(|(slash, _)| &path[..slash]).chain([path]);
        paths.any(|path| {
            self.excluded_paths.contains(path) || self.exclude.iter().any(|pattern| pattern.captures(path).is_some())
        })
    }

    pub fn case_places(&self, names: Names) -> Vec<String> {
        self.cases.filled(names, None)
    }
}
