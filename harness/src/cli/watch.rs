//! `judge watch`.
//!
//! A save only says that something may have changed. What is judged again is decided by content,
//! so it makes no difference how an editor saves.

use std::collections::HashMap;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use notify::event::{AccessKind, AccessMode};
use notify::{Event, EventKind, RecursiveMode, Watcher};

use super::Status;
use super::args::Watch;
use super::context::Context;
use crate::cache::Cache;
use crate::discover::{Places, Project};
use crate::files;
use crate::model::error::{Context as _, Error, Result};
use crate::model::report::{Report, SolutionReport};
use crate::output::terminal::layout::{BAD, DIM, PLAIN};
use crate::sys::{self, Cancel, Interest, wait_for};
use crate::work::recall::Recall;
use crate::work::run::{Ready, Rules};

/// Editors save in several steps; judging waits for a pause this long.
const SETTLING: Duration = Duration::from_millis(50);

const CLEAR_SCREEN: &[u8] = b"\x1b[2J\x1b[H";

pub fn watch(context: &Context, args: &Watch) -> Result<Status> {
    let host = context.host()?;
    let places = context.places()?;
    // The watcher's thread may outlive us, and must not keep the host from cleaning up.
    let (notified, root, cache) = (Arc::downgrade(host), places.root.clone(), Cache::locate().ok());
    let on_event = move |event: notify::Result<Event>| {
        if event.map_or(true, |event| matters(&event, &root, cache.as_ref()))
            && let Some(host) = notified.upgrade()
        {
            host.cancel.outdate();
        }
    };
    let failed = |error: notify::Error| Error::message(format!("cannot watch for saves: {error}"));
    let mut watcher = notify::recommended_watcher(on_event).map_err(failed)?;
    let mut session = Session { context, args, recall: Recall::in_memory(), shown: HashMap::new(), has_shown: false };
    let mut watched = Vec::new();
    while host.cancel.exit_code().is_none() {
        for (path, mode) in targets(&places, &args.selection.selectors)? {
            // A folder that was replaced is a new thing to watch.
            let identity = (path.metadata().and_then(|status| status.created()).ok(), path.clone());
            if !watched.contains(&identity) {
                watcher.watch(&path, mode).or_else(|error| if path.exists() { Err(failed(error)) } else { Ok(()) })?;
                watched.push(identity);
            }
        }
        session.round()?;
        wait_for_save(&host.cancel)?;
    }
    Ok(Status::AsExpected)
}

/// The root and the folders in it, but not cargo's, which is huge and always changing.
fn targets(places: &Places, selectors: &[String]) -> Result<Vec<(PathBuf, RecursiveMode)>> {
    let folders = files::entries(&places.root)?.into_iter().filter(|path| path.is_dir() && !is_generated(path));
    let guests = selectors
        .iter()
        .filter_map(|selector| Some(places.current.join(selector).canonicalize().ok()?.parent()?.to_owned()));
    let shallow = guests.filter(|folder| !folder.starts_with(&places.root)).chain([places.root.clone()]);
    Ok(shallow
        .map(|path| (path, RecursiveMode::NonRecursive))
        .chain(folders.map(|path| (path, RecursiveMode::Recursive)))
        .collect())
}

fn is_generated(path: &Path) -> bool {
    path.ends_with("node_modules") || path.join("CACHEDIR.TAG").exists()
}

/// Reading is no change, and what the judge itself writes must not set it off again.
fn matters(event: &Event, root: &Path, cache: Option<&Cache>) -> bool {
    let is_change = !matches!(event.kind, EventKind::Access(kind) if kind != AccessKind::Close(AccessMode::Write));
    let is_ours = |path: &Path| cache.is_some_and(|cache| cache.holds(path)) || sys::is_our_output(path);
    let is_hidden = |path: &Path| match path.strip_prefix(root) {
        Ok(inside) => inside.iter().any(files::is_ignored),
        Err(_) => path.file_name().is_some_and(files::is_ignored),
    };
    is_change && (event.need_rescan() || event.paths.iter().any(|path| !is_hidden(path) && !is_ours(path)))
}

fn wait_for_save(cancel: &Cancel) -> Result<()> {
    let mut timeout = None;
    while cancel.exit_code().is_none() {
        let [rang] = wait_for([Interest::reading(Some(cancel))], timeout).system("wait for a save")?;
        if rang {
            cancel.resume();
            timeout = Some(SETTLING);
        } else if timeout.is_some() {
            break;
        }
    }
    Ok(())
}

struct Session<'a> {
    context: &'a Context,
    args: &'a Watch,
    recall: Recall,
    /// The outcome that was last shown for each solution.
    shown: HashMap<String, String>,
    has_shown: bool,
}

impl Session<'_> {
    fn round(&mut self) -> Result<()> {
        let console = &self.context.console;
        match self.judge() {
            Ok(report) if !report.interrupted || self.context.signal_exit_code().is_some() => self.show(report),
            Ok(_) | Err(Error::Cancelled) => {}
            // Once under way, a mistake in a file is there to be mended by the next save.
            Err(error) if self.has_shown || matches!(error, Error::Located(_)) => {
                self.begin_screen();
                self.shown.clear();
                console.error(&error);
                self.end_screen();
            }
            Err(error) => return Err(error),
        }
        Ok(())
    }

    fn judge(&self) -> Result<Report> {
        let (context, Watch { selection, judging, stopping }) = (self.context, self.args);
        let started = context.elapsed_ms();
        let (workshop, mut plan) =
            context.plan(judging, &selection.selectors, &selection.cases.globs, || Project::read(context.places()?))?;
        let rules = Rules { fail_fast: stopping.fail_fast, run_all: stopping.run_all, recall: Some(&self.recall) };
        let report = Ready::new(&workshop, &mut plan)?.judge(rules, &context.advice(judging));
        Ok(Report { elapsed_ms: context.elapsed_ms() - started, ..report })
    }

    /// Shows the solutions that the save affected, and names the others that still fail.
    fn show(&mut self, mut report: Report) {
        let outcome = |solution: &SolutionReport| {
            let cases: Vec<_> =
                solution.cases.iter().map(|result| (&result.case, result.verdict, result.wall_ms)).collect();
            files::Fingerprint::default().add_value((solution.ok, &solution.message, cases)).finish()
        };
        let before = std::mem::replace(
            &mut self.shown,
            report.solutions.iter().map(|solution| (solution.label(), outcome(solution))).collect(),
        );
        let console = &self.context.console;
        if before == self.shown {
            return console.end_progress();
        }
        let (unaffected, affected): (Vec<_>, _) = report
            .solutions
            .into_iter()
            .partition(|solution| before.get(&solution.label()) == self.shown.get(&solution.label()));
        report.solutions = affected;
        report.settle();

        self.begin_screen();
        console.warn(&report.warnings);
        let mut page = console.page();
        if !report.solutions.is_empty() {
            page.report(&report, console.detail);
        }
        let failing: Vec<_> = unaffected
            .iter()
            .filter(|solution| !solution.ok)
            .map(|solution| format!("{} ({})", solution.label(), solution.verdict))
            .collect();
        if !failing.is_empty() {
            page.labelled("still failing: ", BAD, &failing.join(", "), PLAIN);
        }
        console.show(&page.text);
        self.end_screen();
    }

    fn begin_screen(&mut self) {
        let separator = if io::stdout().is_terminal() { CLEAR_SCREEN } else { b"\n" };
        if std::mem::replace(&mut self.has_shown, true) {
            self.context.console.write_raw(|out| out.write_all(separator));
        }
    }

    fn end_screen(&self) {
        let mut page = self.context.console.page();
        page.labelled("", PLAIN, "watching for saves; Ctrl-C stops", DIM);
        self.context.console.show_on_stderr(&page.text);
    }
}
