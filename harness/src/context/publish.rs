//! Sends a report to the terminal and to the files that were asked for.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::console::Console;
use super::destination::Destination;
use super::options::Reports;
use crate::cli::Status;
use crate::engine::plan::Plan;
use crate::error::{Error, Result};
use crate::places::Places;
use crate::report::formats::page::{DIM, PLAIN};
use crate::report::formats::{github, html, json, junit, markdown};
use crate::report::{Report, saved};
use crate::text::escape;

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Json,
    Junit,
    Markdown,
    Html,
}

impl Format {
    fn write(self, report: &Report, out: &mut dyn Write) -> io::Result<()> {
        match self {
            Self::Json => json::write(report, out),
            Self::Junit => junit::write(report, out),
            Self::Markdown => markdown::write(report, out),
            Self::Html => html::write(report, out),
        }
    }

    /// Another way to write a character.
    fn spelling(self) -> fn(char) -> String {
        match self {
            Self::Json => |c| format!("\\u{:04x}", u32::from(c)),
            Self::Junit | Self::Html => |c| format!("&#{};", u32::from(c)),
            Self::Markdown => |c| format!("\\{c}"),
        }
    }
}

pub struct Publisher<'a>(Vec<(Destination<'a>, Format)>);

impl<'a> Publisher<'a> {
    pub fn new(Reports { json, junit, markdown, html }: &'a Reports) -> Result<Self> {
        let mut wanted: Vec<(Destination, Format)> = Vec::new();
        for (path, format) in
            [(json, Format::Json), (junit, Format::Junit), (markdown, Format::Markdown), (html, Format::Html)]
        {
            let Some(path) = path else { continue };
            let destination = Destination::of(path);
            if wanted.iter().any(|(other, _)| other.is_same(destination)) {
                return Err(Error::message(format!("two reports cannot both go to `{}`", path.display())));
            }
            wanted.push((destination, format));
        }
        Ok(Self(wanted))
    }

    /// Fails if a report would replace a file of any puzzle.
    pub fn spare_puzzles(&self, plan: &Plan, places: &Places) -> Result<()> {
        self.0.iter().try_for_each(|(destination, _)| destination.spare_puzzles(Some((plan, places))))
    }

    /// Fails if a report would replace one of the shards, or a file of any puzzle.
    pub fn spare_shards(&self, shards: &[PathBuf]) -> Result<()> {
        self.0.iter().try_for_each(|(destination, _)| destination.spare(shards).and(destination.spare_puzzles(None)))
    }

    /// Only a newer baseline may replace it.
    pub fn spare_baseline(&self, baseline: &Path) -> Result<()> {
        let mut others = self.0.iter().filter(|(_, format)| *format != Format::Json);
        others.try_for_each(|(destination, _)| destination.spare([baseline]))
    }

    fn takes_stdout(&self) -> bool {
        self.0.iter().any(|(destination, _)| *destination == Destination::Stdout)
    }

    /// A line below the summary.
    pub fn remark(&self, console: &Console, text: &str) {
        let mut page = console.page();
        page.labelled("", PLAIN, text, DIM);
        if self.takes_stdout() { console.show_on_stderr(&page.text) } else { console.show(&page.text) }
    }

    pub fn publish(&self, console: &Console, report: &Report) -> Result<Status> {
        console.warn(&report.warnings);
        let mut page = console.page();
        page.report(report, console.detail);
        let annotations = if console.on_github { github::annotations(report, in_checkout) } else { String::new() };
        if self.takes_stdout() {
            console.show_on_stderr(&page.text);
            _ = io::stderr().write_all(annotations.as_bytes());
        } else {
            console.show(&page.text);
            console.write_raw(|out| out.write_all(annotations.as_bytes()));
        }

        // One file that cannot be written must not cost the others.
        let outcomes: Vec<_> =
            self.0.iter().map(|&(destination, format)| deliver(console, report, destination, format)).collect();
        outcomes.into_iter().collect::<Result<()>>()?;
        Ok(match report.ok {
            true => Status::AsExpected,
            false if report.could_not_judge() => Status::CouldNotJudge,
            false => Status::Unexpected,
        })
    }
}

fn deliver(console: &Console, report: &Report, destination: Destination, format: Format) -> Result<()> {
    match destination {
        Destination::Replaced(path) if report.interrupted && saved::load(path).is_ok_and(|old| !old.interrupted) => {
            console.warn(&[format!(
                "{} is left as it was: it is of a whole run, and this one was interrupted",
                escape::path(path)
            )]);
            Ok(())
        }
        Destination::Stdout | Destination::Stderr if console.on_github => destination.write(console, |out| {
            let mut text = Vec::new();
            format.write(report, &mut text)?;
            out.write_all(github::defuse(&String::from_utf8_lossy(&text), format.spelling()).as_bytes())
        }),
        _ => destination.write(console, |out| format.write(report, out)),
    }
}

/// A report's path, which starts here or at a project above, as from the top of GitHub's checkout.
fn in_checkout(path: &str) -> Option<String> {
    let checkout = crate::files::real(std::env::var_os("GITHUB_WORKSPACE")?).ok()?;
    let file = crate::files::real(".").ok()?.ancestors().map(|folder| folder.join(path)).find(|file| file.exists())?;
    Some(escape::display(file.strip_prefix(checkout).ok()?))
}
