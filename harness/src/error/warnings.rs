//! The one way to collect warnings.

use std::collections::HashSet;
use std::ops::Deref;

use serde::{Deserialize, Serialize};

/// Warnings in the order in which they were added. A repeated one is dropped.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Vec<String>", into = "Vec<String>")]
pub struct Warnings {
    list: Vec<String>,
    seen: HashSet<String>,
}

impl Warnings {
    pub fn push(&mut self, warning: String) {
        if self.seen.insert(warning.clone()) {
            self.list.push(warning);
        }
    }

    /// The warnings since the last call. They still count as seen, so each is returned only once.
    pub fn take(&mut self) -> Vec<String> {
        std::mem::take(&mut self.list)
    }
}

impl Deref for Warnings {
    type Target = [String];

    fn deref(&self) -> &[String] {
        &self.list
    }
}

impl Extend<String> for Warnings {
    fn extend<I: IntoIterator<Item = String>>(&mut self, warnings: I) {
        warnings.into_iter().for_each(|warning| self.push(warning));
    }
}

impl From<Vec<String>> for Warnings {
    fn from(list: Vec<String>) -> Self {
        let mut warnings = Self::default();
        warnings.extend(list);
        warnings
    }
}

impl From<Warnings> for Vec<String> {
    fn from(warnings: Warnings) -> Self {
        warnings.list
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_warning_is_given_once_even_after_it_was_taken() {
        let mut warnings = Warnings::from(["b", "a", "b"].map(str::to_owned).to_vec());
        assert_eq!(warnings.take(), ["b", "a"]);
        warnings.extend(["a", "c"].map(str::to_owned));
        assert_eq!(*warnings, ["c"]);
    }
}
