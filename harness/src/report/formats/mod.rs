//! Text for people, and files for programs. Nothing here prints, or writes a file.

pub mod github;
pub mod html;
pub mod json;
pub mod junit;
pub mod markdown;
pub mod page;
mod scores;
pub mod terminal;
pub mod wording;
