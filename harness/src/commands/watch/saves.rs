//! Noticing that something may have changed.
//!
//! The system tells of saves in the project's folders. Files that it cannot tell of, because they are
//! hidden, behind a link or elsewhere, are looked at now and then.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use notify::event::{AccessKind, AccessMode};
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};

use crate::cache::Cache;
use crate::cache::fingerprint::Fingerprint;
use crate::error::{Error, Result};
use crate::files::{self, Stamp};
use crate::places::Places;
use crate::process::Host;

/// Editors save in several steps; judging waits for a pause this long.
const SETTLING: Duration = Duration::from_millis(50);

const BETWEEN_LOOKS: Duration = Duration::from_millis(250);

/// Looking slows down rather than take more than one part in this many of a core.
const LOOKING_SHARE: u32 = 50;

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
    /// With when each was made: a folder that was replaced is a new thing to watch.
    watched: Vec<(PathBuf, Option<SystemTime>)>,
}

impl<'a> Saves<'a> {
    /// From now on, a save outdates the work that is going on.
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

    /// Takes up the folders that are new since the last call.
    pub fn cover(&mut self, places: &Places, selectors: &[String]) -> Result<()> {
        for (path, mode) in targets(places, selectors)? {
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
        let mut pause = BETWEEN_LOOKS;
        while !cancel.wait(pause) {
            let started = Instant::now();
            if dependencies.have_changed() {
                break;
            }
            pause = BETWEEN_LOOKS.max(started.elapsed() * LOOKING_SHARE);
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

/// The root and the folders in it, but not cargo's, which is huge and always changing.
fn targets(places: &Places, selectors: &[String]) -> Result<Vec<(PathBuf, RecursiveMode)>> {
    let folders = files::entries(&places.root)?.into_iter().filter(|path| path.is_dir() && !files::is_generated(path));
    let guests = selectors
        .iter()
        .filter_map(|selector| Some(files::real(places.current.join(selector)).ok()?.parent()?.to_owned()));
    let shallow = guests.filter(|folder| !folder.starts_with(&places.root)).chain([places.root.clone()]);
    Ok(shallow
        .map(|path| (path, RecursiveMode::NonRecursive))
        .chain(folders.map(|path| (path, RecursiveMode::Recursive)))
        .collect())
}

/// Reading is no change, and what the judge itself writes must not set it off again.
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
