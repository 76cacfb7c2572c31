//! Everything that can stop the judge, or turn a case into JE.

mod warnings;

use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::text::escape::display;

pub use warnings::Warnings;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot {action} {}: {source}", display(path))]
    File { action: &'static str, path: PathBuf, source: io::Error },
    #[error("{}: {cause}", display(path))]
    Invalid { path: PathBuf, cause: String },
    #[error("{}:{}: {}", display(&.0.path), .0.line(), .0.message)]
    Located(Box<Located>),
    #[error("cannot {action}: {source}")]
    System { action: &'static str, source: io::Error },
    #[error("{0}")]
    Message(String),
    #[error("interrupted")]
    Cancelled,
}

/// An error at a known position in a file's text.
#[derive(Debug)]
pub struct Located {
    pub path: PathBuf,
    pub text: String,
    pub span: Range<usize>,
    pub message: String,
    pub help: Option<String>,
}

impl Located {
    fn line(&self) -> usize {
        self.text.bytes().take(self.span.start).filter(|&byte| byte == b'\n').count() + 1
    }
}

impl Error {
    pub fn invalid(path: &Path, cause: impl ToString) -> Self {
        Self::Invalid { path: path.to_owned(), cause: cause.to_string() }
    }

    pub fn message(text: impl Into<String>) -> Self {
        Self::Message(text.into())
    }
}

/// Says what was being done when an operating-system call failed.
pub trait IoContext<T> {
    fn file(self, action: &'static str, path: &Path) -> Result<T>;
    fn system(self, action: &'static str) -> Result<T>;
}

impl<T, E: Into<io::Error>> IoContext<T> for Result<T, E> {
    fn file(self, action: &'static str, path: &Path) -> Result<T> {
        self.map_err(|source| Error::File { action, path: path.to_owned(), source: source.into() })
    }

    fn system(self, action: &'static str) -> Result<T> {
        self.map_err(|source| Error::System { action, source: source.into() })
    }
}
