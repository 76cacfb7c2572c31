//! Sends a report to the terminal and to the files that were asked for.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::console::Console;
use super::{Destination, Reports, Status};
use crate::engine::Plan;
use crate::error::{Error, Result};
use crate::files;
use crate::places::Places;
use crate::report::formats::{DIM, Extension, Format, JSON, NoExtension, github};
use crate::report::{Report, saved};
use crate::text::escape;

pub struct Publisher<'a>(Vec<(Destination<'a>, &'static Format)>);

impl<'a> Publisher<'a> {
    pub fn new(Reports(files): &'a Reports) -> Result<Self> {
        let mut wanted: Vec<(Destination, &Format)> = Vec::new();
        for &(format, ref path) in files {
            let destination = Destination::of(path);
            if wanted.iter().any(|(other, _)| other.is_same(destination)) {
                return Err(Error::message(format!("two reports cannot both go to `{}`", path.display())));
            }
            wanted.push((destination, format));
        }
        Ok(Self(wanted))
    }

    pub fn refuse_to_overwrite_puzzles(&self, plan: &Plan, places: &Places) -> Result<()> {
        self.0.iter().try_for_each(|(destination, _)| destination.refuse_to_overwrite_puzzles(Some((plan, places))))
    }

    /// Fails if a report would replace one of the shards, or a file of any puzzle.
    pub fn refuse_to_overwrite_shards(&self, shards: &[PathBuf]) -> Result<()> {
        self.0.iter().try_for_each(|(destination, _)| {
            destination.refuse_to_overwrite_inputs(shards).and(destination.refuse_to_overwrite_puzzles(None))
        })
    }

    /// Only the JSON report, which is the next baseline, may replace the baseline.
    pub fn refuse_to_overwrite_baseline(&self, baseline: &Path) -> Result<()> {
        let mut others = self.0.iter().filter(|(_, format)| format.option != JSON);
        others.try_for_each(|(destination, _)| destination.refuse_to_overwrite_inputs([baseline]))
    }

    pub fn writes_json(&self) -> bool {
        self.0.iter().any(|(_, format)| format.option == JSON)
    }

    /// Leaves out the report that would replace this file. Returns whether there was one.
    pub fn keep(&mut self, file: &Path) -> bool {
        self.0.extract_if(.., |(destination, _)| destination.is_same(Destination::Replaced(file))).count() > 0
    }

    fn takes_stdout(&self) -> bool {
        self.0.iter().any(|(destination, _)| *destination == Destination::Stdout)
    }

    /// Shows a line below the summary.
    pub fn remark(&self, console: &Console, text: &str) {
        if self.takes_stdout() { console.remark(text) } else { console.show_page(|page| page.paragraph(text, DIM)) }
    }

    pub fn publish(&self, console: &Console, report: &Report) -> Result<Status> {
        self.publish_with(console, report, &NoExtension)
    }

    pub fn publish_with(&self, console: &Console, report: &Report, extension: &dyn Extension) -> Result<Status> {
        console.warn(&report.warnings);
        let mut page = console.page();
        page.report(report, extension, console.detail);
        let annotations = if console.on_github { github::annotations(report, in_checkout) } else { String::new() };
        if self.takes_stdout() {
            console.show_on_stderr(&page.text);
            _ = io::stderr().write_all(annotations.as_bytes());
        } else {
            console.show(&page.text);
            console.write_raw(|out| out.write_all(annotations.as_bytes()));
        }

        // If one file cannot be written, the others are still written.
        let outcomes = self.0.iter().map(|&(to, format)| deliver(console, report, extension, to, format));
        Vec::from_iter(outcomes).into_iter().collect::<Result<()>>()?;
        Ok(Status::of(report.ok, report.could_not_judge()))
    }
}

fn deliver(
    console: &Console,
    report: &Report,
    extension: &dyn Extension,
    destination: Destination,
    format: &Format,
) -> Result<()> {
    match destination {
        Destination::Replaced(path) if report.interrupted && saved::load(path).is_ok_and(|old| !old.interrupted) => {
            let cause = "it has the results of a complete run, and this run was interrupted";
            console.warn(&[format!("{} is not replaced: {cause}", escape::path(path))]);
            Ok(())
        }
        Destination::Stdout | Destination::Stderr if console.on_github => destination.write(console, |out| {
            let mut text = Vec::new();
            (format.write)(report, extension, &mut text)?;
            out.write_all(github::defuse(&String::from_utf8_lossy(&text), format.escape).as_bytes())
        }),
        _ => destination.write(console, |out| (format.write)(report, extension, out)),
    }
}

/// Makes a path from the report relative to GitHub's checkout. The path starts here or in a folder above.
fn in_checkout(path: &str) -> Option<String> {
    let checkout = files::real(std::env::var_os("GITHUB_WORKSPACE")?).ok()?;
    let file = files::real(".").ok()?.ancestors().map(|folder| folder.join(path)).find(|file| file.exists())?;
    Some(escape::display(file.strip_prefix(checkout).ok()?))
}
