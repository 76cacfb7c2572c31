//! Text for people, and files for programs. Nothing here prints, or writes a file.

pub mod findings;
pub mod github;
mod growth;
pub mod html;
pub mod json;
pub mod junit;
pub mod markdown;
pub mod mutants;
mod scores;
pub mod terminal;
mod wording;
