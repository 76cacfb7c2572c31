//! judge.toml.

mod expect;
mod generate;
mod groups;
mod helper;
pub mod language;
mod layout;
mod packages;
pub mod path_pattern;
mod settings;
pub mod yaml;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::Spanned;

use crate::error::{Error, Located, Result};
use crate::files;
use crate::puzzle::PuzzleDraft;
use crate::text::escape;
use crate::text::names::nearest;
use crate::text::units::MIB;
use language::Languages;
use settings::Settings;

pub use layout::Layout;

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

fn contests_of(puzzle: &str) -> impl Iterator<Item = &str> + Clone {
    puzzle.match_indices('/').map(|(slash, _)| &puzzle[..slash])
}

/// A name as a table's header has it.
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
    language: BTreeMap<Spanned<String>, language::Changes>,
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

pub struct Config {
    path: PathBuf,
    text: String,
    pub layouts: Vec<Layout>,
    pub cache_size: Option<u64>,
    defaults: Settings,
    puzzles: BTreeMap<Spanned<String>, Settings>,
}

/// A mistake at some place in the file.
#[derive(Debug)]
struct Fault {
    span: Range<usize>,
    message: String,
    help: Option<String>,
}

impl Fault {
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
        // Text pasted from a page or a word processor can look right and not be.
        let is_impostor =
            |c: &char| "“”‘’＝，：".contains(*c) || !c.is_ascii() && (c.is_whitespace() || escape::is_invisible(*c));
        let at_fault = text.get(span.start..).unwrap_or_default().lines().next().unwrap_or_default();
        let impostor = at_fault.chars().find(is_impostor).map(|c| {
            format!("this line has U+{:04X}, which only looks like plain punctuation or a space", u32::from(c))
        });
        let help = impostor.or(help);
        Error::Located(Box::new(Located { path: path.to_owned(), text: text.to_owned(), span, message, help }))
    }
}

impl From<toml::de::Error> for Fault {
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
        let text = if path.symlink_metadata().is_ok() { files::read_string(&path, SIZE_LIMIT)? } else { String::new() };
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
        read().map_err(|fault: Fault| fault.in_file(&path, &text))
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Where its paths start.
    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    pub fn keep_only_defaults(&mut self) {
        self.puzzles.clear();
    }

    pub fn only_layouts(&self) -> Self {
        let (path, layouts) = (self.path.clone(), self.layouts.clone());
        Self {
            path,
            layouts,
            cache_size: self.cache_size,
            text: String::new(),
            defaults: Settings::default(),
            puzzles: BTreeMap::new(),
        }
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

    /// Whether the puzzle's own table has `case_names`. A default may well be meant for other puzzles.
    pub fn has_own_case_names(&self, puzzle: &str) -> bool {
        self.puzzles.get(puzzle).is_some_and(Settings::has_case_names)
    }

    /// Gives a puzzle, whose solutions have been found, its settings.
    pub fn configure(&self, puzzle: &mut PuzzleDraft) -> Result<()> {
        let root = self.folder();
        let (name, own) = (puzzle.name.clone(), self.puzzles.get(puzzle.name.as_str()));
        let mut layers = [&self.defaults].into_iter().chain(self.of_contests(&name)).chain(own);
        self.of_contests(&name)
            .try_for_each(Settings::check_as_defaults)
            .and_then(|()| layers.clone().try_for_each(|settings| settings.apply(puzzle, root)))
            .and_then(|()| layers.try_for_each(|settings| settings.check_against(puzzle)))
            .and_then(|()| own.map_or(Ok(()), |settings| settings.check_comparison_is_used(puzzle)))
            .map_err(|fault| fault.in_file(&self.path, &self.text))
    }

    /// A puzzle's own table also wins over the settings that came with its cases.
    pub fn reassert(&self, puzzle: &mut PuzzleDraft) {
        let name = puzzle.name.clone();
        self.of_contests(&name)
            .chain(self.puzzles.get(name.as_str()))
            .for_each(|settings| settings.apply_values(puzzle));
    }

    /// The tables of the contests that a puzzle is in, outermost first.
    fn of_contests(&self, name: &str) -> impl Iterator<Item = &Settings> + Clone {
        contests_of(name).filter_map(|contest| self.puzzles.get(contest))
    }

    /// A table that names no puzzle is an error, since the puzzle that was meant would get the wrong settings. A title
    /// changes no verdict.
    pub fn check_puzzle_names(&self, found: &[&str]) -> Result<()> {
        let known = BTreeSet::from_iter(found.iter().flat_map(|&name| contests_of(name).chain([name])));
        let mut tables = self.puzzles.iter().filter(|(_, settings)| !settings.has_only_a_title());
        let Some((name, _)) = tables.find(|(name, _)| !known.contains(name.get_ref().as_str())) else {
            return Ok(());
        };
        let help = match nearest(name.get_ref(), found.iter().copied().filter(|found| !self.has_puzzle(found))) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => "correct the name, or remove this table".to_owned(),
        };
        Err(Fault::new(name.span(), format!("there is no puzzle `{name}`")).help(help).in_file(&self.path, &self.text))
    }

    /// The error for a layout whose `solutions` match nothing.
    pub fn unused_layout(&self, layout: &Layout) -> Error {
        Fault::new(layout.span.clone(), format!("no source matches the layout `{}`", layout.solutions.text))
            .help("correct the pattern, or remove this layout")
            .in_file(&self.path, &self.text)
    }
}
