//! The two fingerprints of a solution.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Fingerprint, Scope};

/// Everything except the cases that a solution's verdicts depend on, including the files that the runs have read so far.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Fingerprints {
    pub program: Fingerprint,
    /// The puzzle's settings and helpers.
    pub rules: Fingerprint,
}

impl Fingerprints {
    pub fn key(&self) -> String {
        self.program.key() + &self.rules.key()
    }

    pub fn is_complete(&self) -> bool {
        self.program.is_complete() && self.rules.is_complete()
    }

    pub fn checked_in(self, scope: &Scope) -> Result<Self, String> {
        Ok(Self { program: self.program.checked_in(scope)?, rules: self.rules.checked_in(scope)? })
    }

    pub fn add_to(&self, whole: &mut Fingerprint) {
        whole.include(&self.program);
        whole.include(&self.rules);
    }

    /// The user's files, without the lists of modules, which change with each new solution.
    pub fn own_files(&self, root: &Path) -> BTreeMap<String, String> {
        let both = self.program.own_files(root).into_iter().chain(self.rules.own_files(root));
        both.filter(|(name, _)| !name.contains('*')).collect()
    }
}
