//! Notices that a file may have changed.
//!
//! The system reports saves in the project's folders. Files that are hidden, behind a link or outside the project
//! are polled.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use notify::event::{AccessKind, AccessMode};
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};

use crate::cache::{Cache, Fingerprint};
use crate::error::{Error, Result};
use crate::files::{self, Stamp};
use crate::places::{Kind, Places};
use crate::process::Host;
use crate::project::survey::names::is_case_folder;
use crate::text::folder_name;

/// Editors save in several steps; judging waits for a pause this long.
const SETTLING: Duration = Duration::from_millis(50);

const POLL_INTERVAL: Duration = Duration::from_millis(250);

/// Polling slows down so that it uses at most 1/50 of a core.
const POLL_COST_FACTOR: u32 = 50;

/// What the last round depended on.
#[derive(Default)]
pub struct Dependencies {
    pub programs: Fingerprint,
    /// Archives, and judge.toml, sources and cases that are links.
    unwatched: Vec<(PathBuf, Option<Stamp>)>,
}

impl Dependencies {
    pub fn note_if_link(&mut self, path: &Path) {
        if path.is_symlink() {
            self.note(path);
        }
    }

    pub fn note(&mut self, path: &Path) {
        self.unwatched.push((path.to_owned(), files::stamp(path)));
    }

    fn have_changed(&self) -> bool {
        self.programs.has_changed_files() || self.unwatched.iter().any(|(path, then)| files::stamp(path) != *then)
    }
}

pub struct Saves<'a> {
    host: &'a Host,
    watcher: RecommendedWatcher,
    /// Each folder with its creation time, since a folder that was replaced must be watched again.
    watched: Vec<(PathBuf, Option<SystemTime>)>,
}

impl<'a> Saves<'a> {
    /// From now on, a save cancels the work in progress.
    pub fn new(host: &'a Arc<Host>, root: &Path) -> Result<Self> {
        // The watcher's thread may outlive us, and must not keep the host from cleaning up.
        let (notified, root) = (Arc::downgrade(host), root.to_owned());
        let mut ours = Vec::from_iter(Cache::locate().iter().flat_map(Cache::sections));
        ours.push(host.scratch().to_owned());
        let on_event = move |event: notify::Result<Event>| {
            if event.map_or(true, |event| matters(&event, &root, &ours))
                && let Some(host) = notified.upgrade()
            {
                host.cancel.outdate();
            }
        };
        Ok(Self { host, watcher: notify::recommended_watcher(on_event).map_err(cannot_watch)?, watched: Vec::new() })
    }

    /// Starts to watch the folders that are new since the last call.
    pub fn watch_new_folders(&mut self, places: &Places, selectors: &[String], cases: Option<&Path>) -> Result<()> {
        let given = cases.map(|cases| places.root.join(cases)).filter(|cases| cases.is_dir());
        for (path, mode) in
            targets(places, selectors)?.into_iter().chain(given.map(|path| (path, RecursiveMode::Recursive)))
        {
            let identity = (path.clone(), path.metadata().and_then(|status| status.created()).ok());
            if self.watched.contains(&identity) {
                continue;
            }
            match self.watcher.watch(&path, mode) {
                Err(error) if path.exists() => return Err(cannot_watch(error)),
                _ => self.watched.push(identity),
            }
        }
        Ok(())
    }

    /// Returns after a save, or a signal.
    pub fn wait(&self, dependencies: &Dependencies) {
        let cancel = &self.host.cancel;
        let mut pause = POLL_INTERVAL;
        while !cancel.wait(pause) {
            let started = Instant::now();
            if dependencies.have_changed() {
                break;
            }
            pause = POLL_INTERVAL.max(started.elapsed() * POLL_COST_FACTOR);
        }
        cancel.resume();
        while cancel.exit_code().is_none() && cancel.wait(SETTLING) {
            cancel.resume();
        }
    }
}

fn cannot_watch(error: notify::Error) -> Error {
    Error::message(format!("cannot watch for saves: {error}"))
}

/// The folders to watch. Cargo's `target` is left out, since it is huge and always changing.
fn targets(places: &Places, selectors: &[String]) -> Result<Vec<(PathBuf, RecursiveMode)>> {
    let folder_of = |selector| Some(files::real(places.current.join(selector)).ok()?.parent()?.to_owned());
    // With no project, the working folder may be huge. So only the sources' own folders and those of cases count.
    let is_loose = places.kind == Kind::Loose;
    let outside = Vec::from_iter(
        selectors.iter().filter_map(folder_of).filter(|folder| is_loose || !folder.starts_with(&places.root)),
    );
    let mut folders = files::entries(&places.root)?;
    folders.extend(outside.iter().filter(|_| is_loose).flat_map(|folder| files::entries(folder).unwrap_or_default()));
    let is_wanted = |path: &PathBuf| {
        path.is_dir() && !files::is_generated(path) && (!is_loose || is_case_folder(&folder_name(path)))
    };
    let folders = folders.into_iter().filter(is_wanted);
    let shallow = outside.into_iter().chain([places.root.clone()]).map(|path| (path, RecursiveMode::NonRecursive));
    Ok(shallow.chain(folders.map(|path| (path, RecursiveMode::Recursive))).collect())
}

/// Ignores reads, and files that the judge writes itself, which would start another round.
fn matters(event: &Event, root: &Path, ours: &[PathBuf]) -> bool {
    let is_change = !matches!(event.kind, EventKind::Access(kind) if kind != AccessKind::Close(AccessMode::Write));
    let is_ours = |path: &Path| {
        ours.iter().any(|folder| path.starts_with(folder))
            || files::leads_to(io::stdout(), path)
            || files::leads_to(io::stderr(), path)
    };
    let is_hidden = |path: &Path| match path.strip_prefix(root) {
        Ok(inside) => inside.iter().any(files::is_ignored),
        Err(_) => path.file_name().is_some_and(files::is_ignored),
    };
    is_change && (event.need_rescan() || event.paths.iter().any(|path| !is_hidden(path) && !is_ours(path)))
}
