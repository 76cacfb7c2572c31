//! Text for people, and files for programs. Nothing here prints, or writes a file.

pub mod findings;
pub mod github;
pub mod html;
pub mod json;
pub mod junit;
pub mod markdown;
mod scores;
pub mod terminal;
mod wording;
