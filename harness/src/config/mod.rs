//! judge.toml.

mod expect;
mod file_glob;
mod generate;
mod groups;
mod helper;
pub mod language;
mod languages;
mod layout;
mod packages;
mod path_pattern;
mod settings;
pub mod yaml;

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::Spanned;

use crate::error::{Error, Located, Result};
use crate::files;
use crate::puzzle::PuzzleDraft;
use crate::text::{MIB, escape, nearest};
use settings::Settings;

pub use file_glob::Step;
pub use language::{Compiler, Language, is_header};
pub use languages::{Languages, no_language};
pub use layout::Layout;
pub use path_pattern::{Names, PathPattern};

pub const FILE_NAME: &str = "judge.toml";
pub const SIZE_LIMIT: u64 = 4 * MIB;

/// The TOML parser's message, or the judge's own where the parser has reached its limit of depth.
pub fn toml_message(error: &toml::de::Error) -> &str {
    if ["recursion limit", "cannot recurse"].iter().any(|start| error.message().starts_with(start)) {
        "its lists and tables are nested deeper than the limit of 80 levels"
    } else {
        error.message()
    }
}

/// The items of a list, or else the one value.
fn as_list(value: &toml::Value) -> &[toml::Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

/// The contests that a puzzle is in, outermost first.
fn contests_of(puzzle: &str) -> impl Iterator<Item = &str> + Clone {
    puzzle.match_indices('/').map(|(slash, _)| &puzzle[..slash])
}

/// The name as a TOML key, in quotes if it needs them.
pub fn key(name: &str) -> String {
    let is_bare = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    if is_bare { name.to_owned() } else { toml::Value::from(name).to_string() }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Tables {
    #[serde(default)]
    defaults: Settings,
    #[serde(default)]
    puzzle: BTreeMap<Spanned<String>, Settings>,
    #[serde(default)]
    language: BTreeMap<Spanned<String>, language::LanguageTable>,
    #[serde(default)]
    layout: Vec<layout::LayoutTable>,
    #[serde(default)]
    cache: CacheTable,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table such as [cache]")]
struct CacheTable {
    max_size: Option<settings::Size>,
}

#[derive(Default)]
pub struct Config {
    path: PathBuf,
    text: String,
    pub layouts: Vec<Layout>,
    pub cache_size: Option<u64>,
    defaults: Settings,
    puzzles: BTreeMap<Spanned<String>, Settings>,
}

/// A mistake in judge.toml, with its position.
#[derive(Debug)]
struct ConfigError {
    span: Range<usize>,
    message: String,
    help: Option<String>,
}

impl ConfigError {
    fn new(span: Range<usize>, message: impl Into<String>) -> Self {
        Self { span, message: message.into(), help: None }
    }

    fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    fn suggest<'a>(self, name: &str, valid: impl IntoIterator<Item = &'a str>) -> Self {
        let valid: Vec<_> = valid.into_iter().collect();
        match nearest(name, valid.iter().copied()) {
            Some(meant) => self.help(format!("did you mean `{meant}`?")),
            None if valid.is_empty() => self,
            None => self.help(format!("the choices here are {}", valid.join(", "))),
        }
    }

    fn in_file(self, path: &Path, text: &str) -> Error {
        let Self { span, message, help } = self;
        // Text pasted from a web page can have characters that only look like ASCII.
        let is_lookalike =
            |c: &char| "“”‘’＝，：".contains(*c) || !c.is_ascii() && (c.is_whitespace() || escape::is_invisible(*c));
        let at_fault = text.get(span.start..).unwrap_or_default().lines().next().unwrap_or_default();
        let lookalike = at_fault.chars().find(is_lookalike).map(|c| {
            format!("this line has U+{:04X}, which only looks like plain punctuation or a space", u32::from(c))
        });
        let help = lookalike.or(help);
        Error::Located(Box::new(Located { path: path.to_owned(), text: text.to_owned(), span, message, help }))
    }
}

impl From<toml::de::Error> for ConfigError {
    fn from(error: toml::de::Error) -> Self {
        let span = error.span().unwrap_or_default();
        // serde tells the valid names only in its message: "unknown field `a`, expected `b` or `c`".
        let Some((complaint, valid)) =
            error.message().rsplit_once(", expected").filter(|(start, _)| start.starts_with("unknown "))
        else {
            return Self::new(span, toml_message(&error));
        };
        let name = complaint.split('`').nth(1).unwrap_or_default();
        let valid: Vec<_> = valid.split('`').skip(1).step_by(2).collect();
        let fault = Self::new(span, complaint.replacen("field", "key", 1).replacen("variant", "value", 1));
        if valid.contains(&"defaults") && settings::is_key(name) {
            return fault.help("it belongs under [defaults] or [puzzle.NAME]");
        }
        fault.suggest(name, valid)
    }
}

impl Config {
    /// A folder with no judge.toml has the defaults.
    pub fn load(root: &Path) -> Result<(Self, Languages)> {
        let path = root.join(FILE_NAME);
        let exists = path.symlink_metadata().is_ok();
        log::debug!("{} {}", path.display(), if exists { "has the settings" } else { "does not exist" });
        let misnamed = path.with_extension("toml.txt");
        if !exists && misnamed.is_file() {
            return Err(Error::invalid(
                &misnamed,
                format!("an editor has added .txt to its name; rename it to {FILE_NAME}"),
            ));
        }
        let text = if exists { files::read_string(&path, SIZE_LIMIT)? } else { String::new() };
        Self::parse(path, text)
    }

    pub fn parse(path: PathBuf, text: String) -> Result<(Self, Languages)> {
        let read = || {
            let Tables { defaults, puzzle: puzzles, language, layout, cache } = toml::from_str(&text)?;
            defaults.check_as_defaults()?;
            generate::check_total(puzzles.values().flat_map(Settings::generate_tables))?;
            let layouts = layout::read(&layout)?;
            let cache_size = cache.max_size.map(|size| size.0);
            let config = Self { path: path.clone(), text: text.clone(), layouts, cache_size, defaults, puzzles };
            Ok((config, Languages::built_in().changed(language)?))
        };
        read().map_err(|fault: ConfigError| fault.in_file(&path, &text))
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The folder that paths in judge.toml are relative to.
    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    pub fn keep_only_defaults(&mut self) {
        self.puzzles.clear();
    }

    pub fn only_layouts(&self) -> Self {
        let (path, layouts, cache_size) = (self.path.clone(), self.layouts.clone(), self.cache_size);
        Self { path, layouts, cache_size, ..Self::default() }
    }

    /// A puzzle that has only the plain values of `[defaults]`.
    pub fn with_defaults(&self) -> PuzzleDraft {
        let mut puzzle = PuzzleDraft::default();
        self.defaults.apply_values(&mut puzzle);
        puzzle
    }

    pub fn has_any_puzzle(&self) -> bool {
        !self.puzzles.is_empty()
    }

    pub fn has_puzzle(&self, name: &str) -> bool {
        self.puzzles.contains_key(name)
    }

    /// Whether the puzzle's own table has `case_names`. A default may be meant for other puzzles.
    pub fn has_own_case_names(&self, puzzle: &str) -> bool {
        self.puzzles.get(puzzle).is_some_and(|settings| settings.case_names.is_some())
    }

    /// Applies the settings to a puzzle. Its solutions must have been found already.
    pub fn configure(&self, puzzle: &mut PuzzleDraft) -> Result<()> {
        let root = self.folder();
        let (name, own) = (puzzle.name.clone(), self.puzzles.get(puzzle.name.as_str()));
        self.log_tables(&name, contests_of(&name).chain([name.as_str()]));
        let mut contests = self.tables(contests_of(&name));
        let mut layers = [&self.defaults].into_iter().chain(contests.clone()).chain(own);
        contests
            .try_for_each(Settings::check_as_defaults)
            .and_then(|()| layers.clone().try_for_each(|settings| settings.apply(puzzle, root)))
            .and_then(|()| layers.try_for_each(|settings| settings.check_against(puzzle)))
            .and_then(|()| own.map_or(Ok(()), |settings| settings.check_comparison_is_used(puzzle)))
            .map_err(|fault| fault.in_file(&self.path, &self.text))
    }

    /// Applies a puzzle's and its contests' tables again, so that they override a cargo-compete file's settings.
    pub fn apply_overrides(&self, puzzle: &mut PuzzleDraft) {
        let name = puzzle.name.clone();
        self.tables(contests_of(&name).chain([name.as_str()])).for_each(|settings| settings.apply_values(puzzle));
    }

    fn tables<'a>(&self, names: impl Iterator<Item = &'a str> + Clone) -> impl Iterator<Item = &Settings> + Clone {
        names.filter_map(|name| self.puzzles.get(name))
    }

    fn log_tables<'a>(&self, puzzle: &str, names: impl Iterator<Item = &'a str>) {
        if log::log_enabled!(log::Level::Debug) {
            let defaults = (self.defaults != Settings::default()).then(|| "[defaults]".to_owned());
            let own = names.filter(|name| self.has_puzzle(name)).map(|name| format!("[puzzle.{}]", key(name)));
            let tables = defaults.into_iter().chain(own).reduce(|all, table| all + ", then " + &table);
            log::debug!("{puzzle} uses {} of {}", tables.as_deref().unwrap_or("no table"), self.path.display());
        }
    }

    /// A table for an unknown puzzle is an error, since the intended puzzle would get the wrong settings. A table with
    /// only a title is allowed, since it changes no verdict.
    pub fn check_puzzle_names(&self, found: &[&str]) -> Result<()> {
        let known: HashSet<_> = found.iter().flat_map(|&name| contests_of(name).chain([name])).collect();
        let mut tables = self.puzzles.iter().filter(|(_, settings)| !settings.has_only_a_title());
        let Some((name, _)) = tables.find(|(name, _)| !known.contains(name.get_ref().as_str())) else {
            return Ok(());
        };
        let help = match nearest(name.get_ref(), found.iter().copied().filter(|found| !self.has_puzzle(found))) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => "correct the name, or remove this table".to_owned(),
        };
        Err(ConfigError::new(name.span(), format!("there is no puzzle `{name}`"))
            .help(help)
            .in_file(&self.path, &self.text))
    }

    /// The error for a layout whose `solutions` match nothing.
    pub fn unused_layout(&self, layout: &Layout) -> Error {
        ConfigError::new(layout.span.clone(), format!("no source matches the layout `{}`", layout.solutions.text))
            .help("correct the pattern, or remove this layout")
            .in_file(&self.path, &self.text)
    }
}
