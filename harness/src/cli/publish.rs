//! Sends a report to the terminal and to the files that were asked for.

use std::io::{self, Write};
use std::path::Path;

use super::Status;
use super::args::Reports;
use super::console::Console;
use crate::files::{self, Existing};
use crate::model::error::{Context, Error, Result};
use crate::model::report::Report;
use crate::output::{github, html, junit, markdown};

#[derive(Clone, Copy)]
struct Format {
    write: fn(&Report, &mut dyn Write) -> io::Result<()>,
    /// Another way to write a character.
    spell: fn(char) -> String,
}

pub fn write_json(value: &impl serde::Serialize, out: &mut dyn Write) -> io::Result<()> {
    let mut out = io::BufWriter::new(out);
    serde_json::to_writer_pretty(&mut out, value)?;
    writeln!(out).and_then(|()| out.flush())
}

fn entity(c: char) -> String {
    format!("&#{};", u32::from(c))
}

/// A report's path, which starts here or at a project above, as from the top of GitHub's checkout.
fn in_checkout(path: &str) -> Option<String> {
    let checkout = std::fs::canonicalize(std::env::var_os("GITHUB_WORKSPACE")?).ok()?;
    let file = std::env::current_dir().ok()?.ancestors().map(|folder| folder.join(path)).find(|file| file.exists())?;
    Some(file.strip_prefix(checkout).ok()?.to_str()?.to_owned())
}

pub fn is_stdout(path: &Path) -> bool {
    path == Path::new("-") || path == Path::new("/dev/stdout")
}

/// Replaces a file in one step, so that a baseline is never left half written.
pub fn deliver(console: &Console, path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    if is_stdout(path) {
        console.write_raw(write);
        Ok(())
    } else if path.exists() && !path.is_file() {
        let file = std::fs::File::create(path).file("write", path)?;
        let mut file = io::BufWriter::new(file);
        write(&mut file).and_then(|()| file.flush()).file("write", path)
    } else {
        files::write_with(path, Existing::Replace, write)
    }
}

pub struct Destinations<'a>(Vec<(&'a Path, Format)>);

impl<'a> Destinations<'a> {
    pub fn new(reports: &'a Reports) -> Result<Self> {
        let formats = [
            (
                &reports.json,
                Format { write: |report, out| write_json(report, out), spell: |c| format!("\\u{:04x}", u32::from(c)) },
            ),
            (&reports.junit, Format { write: junit::write, spell: entity }),
            (&reports.markdown, Format { write: markdown::write, spell: |c| format!("\\{c}") }),
            (&reports.html, Format { write: html::write, spell: entity }),
        ];
        let wanted: Vec<_> =
            formats.into_iter().filter_map(|(path, format)| Some((path.as_deref()?, format))).collect();
        let is_taken = |at: usize, path: &Path| {
            path != Path::new("/dev/null")
                && wanted[..at].iter().any(|(other, _)| *other == path || is_stdout(other) && is_stdout(path))
        };
        match wanted.iter().enumerate().find(|(at, (path, _))| is_taken(*at, path)) {
            Some((_, (path, _))) => Err(Error::message(format!("two reports cannot both go to `{}`", path.display()))),
            None => Ok(Self(wanted)),
        }
    }

    pub fn publish(&self, console: &Console, report: &Report) -> Result<Status> {
        console.warn(&report.warnings);
        let mut page = console.page();
        page.report(report, console.detail);
        let annotations = if console.on_github { github::annotations(report, in_checkout) } else { String::new() };
        if self.0.iter().any(|(path, _)| is_stdout(path)) {
            console.show_on_stderr(&page.text);
            _ = io::stderr().write_all(annotations.as_bytes());
        } else {
            console.show(&page.text);
            console.write_raw(|out| out.write_all(annotations.as_bytes()));
        }

        // One file that cannot be written must not cost the others.
        let delivered: Vec<_> = self
            .0
            .iter()
            .map(|&(path, format)| {
                deliver(console, path, |out| {
                    if !(console.on_github && is_stdout(path)) {
                        return (format.write)(report, out);
                    }
                    let mut text = Vec::new();
                    (format.write)(report, &mut text)?;
                    out.write_all(github::defuse(&String::from_utf8_lossy(&text), format.spell).as_bytes())
                })
            })
            .collect();
        delivered.into_iter().collect::<Result<()>>()?;
        Ok(match report.ok {
            true => Status::AsExpected,
            false if report.could_not_judge() => Status::CouldNotJudge,
            false => Status::Unexpected,
        })
    }
}
