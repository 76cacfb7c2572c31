//! judge.toml beside problem packages, which bring their own limits, checkers and cases.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::Spanned;

use super::{Config, ConfigError, contests_of};
use crate::error::Result;
use crate::puzzle::PuzzleDraft;

const KEYS: [&str; 3] = ["generator", "reference", "sandbox"];

type Keys = BTreeMap<Spanned<String>, IgnoredAny>;

#[derive(Default, Deserialize)]
#[serde(default)]
struct WrittenKeys {
    defaults: Keys,
    puzzle: BTreeMap<String, Keys>,
    language: toml::Table,
}

impl Config {
    fn written(&self) -> WrittenKeys {
        toml::from_str(&self.text).expect("the text has been read as settings before")
    }

    /// A setting that cannot apply to a package is an error.
    pub fn check_for_packages(&self) -> Result<()> {
        let WrittenKeys { defaults, puzzle, .. } = self.written();
        let mut keys = defaults.keys().chain(puzzle.values().flat_map(Keys::keys));
        let (span, what) = match (keys.find(|key| !KEYS.contains(&key.get_ref().as_str())), self.layouts.first()) {
            (Some(key), _) => (key.span(), format!("`{key}`")),
            (None, Some(layout)) => (layout.span.clone(), "a layout".to_owned()),
            (None, None) => return Ok(()),
        };
        Err(ConfigError::new(span, format!("{what} does not apply to a problem package, which has its own settings"))
            .help(format!("remove it; a package takes only [language.NAME], [cache], {}", KEYS.join(", ")))
            .in_file(&self.path, &self.text))
    }

    /// Whether `other` has each of this file's `[language.NAME]` tables too.
    pub fn has_only_languages_of(&self, other: &Self) -> bool {
        let theirs = other.written().language;
        self.written().language.iter().all(|(name, table)| theirs.get(name) == Some(table))
    }

    /// `name` is the package's path from judge.toml. Its table may also be named after its folder alone.
    pub fn configure_package(&self, puzzle: &mut PuzzleDraft, name: &str) -> Result<()> {
        let folder = name.rsplit_once('/').map(|(_, folder)| folder);
        let names = contests_of(name).chain(folder).chain([name]);
        self.log_tables(name, names.clone());
        [&self.defaults]
            .into_iter()
            .chain(self.tables(names))
            .try_for_each(|settings| settings.apply_to_package(puzzle, self.folder()))
            .map_err(|fault| fault.in_file(&self.path, &self.text))
    }
}
