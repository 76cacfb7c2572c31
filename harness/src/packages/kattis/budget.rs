//! A limit on the memory that a package's settings may take. With constants, aliases or links, a few small files can
//! expand to a huge size.

use std::cell::Cell;
use std::path::Path;

use crate::error::{Error, Result};
use crate::text::{KIB, MIB, show_size};

const LIMIT: u64 = 128 * MIB;

// The approximate cost of each item, in bytes.
pub const WORD: u64 = 64;
pub const VALUE: u64 = 128;
pub const FILE: u64 = 256;
pub const GROUP: u64 = 8 * KIB;
pub const PATTERN: u64 = 32 * KIB;

#[derive(Default)]
pub struct MemoryBudget {
    spent: Cell<u64>,
}

impl MemoryBudget {
    /// `origin` is the file or folder to name in the error.
    pub fn spend(&self, bytes: u64, origin: &Path) -> Result<()> {
        self.spent.set(self.spent.get().saturating_add(bytes));
        if self.spent.get() <= LIMIT {
            return Ok(());
        }
        let cause = format!("the package's names and settings expand past the limit of {}", show_size(LIMIT));
        Err(Error::invalid(origin, cause))
    }

    pub fn spend_on_words(&self, words: &[String], origin: &Path) -> Result<()> {
        self.spend(words.iter().map(|word| WORD + word.len() as u64).sum(), origin)
    }
}
