//! The report in the terminal, and in each file format. Nothing here prints, or opens a file.

mod changes;
mod extension;
pub mod github;
pub mod html;
pub mod json;
mod junit;
pub mod markdown;
pub mod page;
mod scores;
mod terminal;
pub mod wording;

use std::io::{self, Write};

use super::Report;

pub use extension::{Extension, NoExtension};
pub use html::chart::{colour, rules, y};
pub use markdown::text;
pub use page::{BAD, BOLD, Column, DIM, Detail, GOOD, NOTABLE, PLAIN, Page, Table, clip_end, paint};
pub use terminal::CaseTimes;
pub use wording::{again, headline, puzzle_summary_with_time};

/// A format that the report can be saved in.
pub struct Format {
    /// The option's name, without `--`.
    pub option: &'static str,
    pub help: &'static str,
    pub write: fn(&Report, &dyn Extension, &mut dyn Write) -> io::Result<()>,
    /// Escapes a character in this format, for text that GitHub's runner would read as a command.
    pub escape: fn(char) -> String,
}

/// The option of the one format that can be read back, as a baseline or a shard.
pub const JSON: &str = "json";

pub const FORMATS: &[Format] = &[
    Format {
        option: JSON,
        help: "Write the JSON report",
        write: |report, extension, out| extension.write_json(report, out),
        escape: |c| format!("\\u{:04x}", u32::from(c)),
    },
    Format { option: "junit", help: "Write JUnit XML", write: junit::write, escape: xml_escape },
    Format {
        option: "markdown",
        help: "Write Markdown, for a job summary or a pull request",
        write: markdown::write,
        escape: |c| format!("\\{c}"),
    },
    Format { option: "html", help: "Write a self-contained web page", write: html::write, escape: xml_escape },
];

fn xml_escape(c: char) -> String {
    format!("&#{};", u32::from(c))
}
