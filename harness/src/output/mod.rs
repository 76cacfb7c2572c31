//! One file a format. Each sees only the report.

pub mod github;
pub mod html;
pub mod junit;
pub mod markdown;
pub mod terminal;
mod wording;
