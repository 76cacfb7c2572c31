//! Writes JSON and Markdown for the commands that have their own result type, such as `verify`.

use std::io::{self, Write};

use serde::Serialize;

use super::console::Console;
use super::{Destination, SummaryFiles};
use crate::engine::Plan;
use crate::error::{Error, Result};
use crate::places::Places;
use crate::report::formats::json;

pub struct Summaries<'a> {
    json: Option<Destination<'a>>,
    markdown: Option<Destination<'a>>,
}

impl<'a> Summaries<'a> {
    /// Fails if a summary would replace a file of any puzzle.
    pub fn new(files: &'a SummaryFiles, plan: &Plan, places: &Places) -> Result<Self> {
        let [json, markdown] = [&files.json, &files.markdown].map(|path| path.as_deref().map(Destination::of));
        if json.zip(markdown).is_some_and(|(json, markdown)| json.is_same(markdown)) {
            return Err(Error::message("--json and --markdown cannot both go to one place"));
        }
        for destination in json.into_iter().chain(markdown) {
            destination.refuse_to_overwrite_puzzles(Some((plan, places)))?;
        }
        Ok(Self { json, markdown })
    }

    /// Shows text for the terminal, on stderr if a summary takes stdout.
    pub fn show(&self, console: &Console, page: &str) {
        match [self.json, self.markdown].contains(&Some(Destination::Stdout)) {
            true => console.show_on_stderr(page),
            false => console.show(page),
        }
    }

    /// `page` is for the terminal.
    pub fn publish<T: Serialize>(
        &self,
        console: &Console,
        page: &str,
        summary: &T,
        write_markdown: fn(&T, &mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        self.show(console, page);
        let json = self.json.map_or(Ok(()), |json| json.write(console, |out| json::write_value(summary, out)));
        json.and(self.markdown.map_or(Ok(()), |markdown| markdown.write(console, |out| write_markdown(summary, out))))
    }
}
