//! The judge's side of the keeper and the launchers.

use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{fs, io};

use rustix::process::{Pid, Resource, Rlimit, WaitOptions, getrlimit, setrlimit, waitpid};

use super::{choice, keeper};
use crate::error::{IoContext, Result};
use crate::sys::message::{Event, Request};
use crate::sys::unix::cancel::Cancel;
use crate::sys::unix::channel::Channel;
use crate::sys::unix::exec::fork;
use crate::sys::unix::files::empty_folder;
use crate::sys::unix::wire;

const PRIVATE: u32 = 0o700;

/// On macOS the hard limit is "unlimited", which may be refused as a soft limit.
const MOST_DESCRIPTORS_ON_MACOS: u64 = 10_240;

/// Owns the keeper and the temporary folder. Dropping it waits until all programs and their files are gone.
pub struct Host {
    pub cancel: Cancel,
    scratch: PathBuf,
    folders_made: AtomicUsize,
    // Fields drop in order: the keeper leaves only once the launchers' sockets and its own have closed.
    /// A launcher that is requested at once, so that it starts while the judge reads the project.
    first_launcher: Mutex<Option<Launcher>>,
    control: Mutex<Channel>,
    _keeper: Keeper,
}

struct Keeper(Pid);

impl Drop for Keeper {
    fn drop(&mut self) {
        _ = rustix::io::retry_on_intr(|| waitpid(Some(self.0), WaitOptions::empty()));
    }
}

impl Host {
    /// Must be called before the judge starts a thread or grows.
    pub fn start() -> Result<Self> {
        let temporary = std::env::temp_dir();
        let mut builder = tempfile::Builder::new();
        builder.prefix("judge-").permissions(fs::Permissions::from_mode(PRIVATE));
        let scratch = temporary.canonicalize().and_then(|folder| builder.tempdir_in(folder));
        let scratch = scratch.file("make a temporary folder in", &temporary)?;
        let (ours, theirs) = UnixStream::pair().system("make a socket")?;
        // SAFETY: the workers, the watcher and the progress bar, which are all the threads, start after their host.
        let Some(keeper) = unsafe { fork() }.system("start the judge's helper process")? else {
            std::mem::forget(ours);
            keeper::run(theirs, scratch.path())
        };
        drop(theirs);
        move_to_another_core(keeper);

        // Many jobs need many descriptors. Programs keep the caller's limit, as the keeper has it.
        let descriptors = getrlimit(Resource::Nofile);
        _ = setrlimit(Resource::Nofile, Rlimit { current: descriptors.maximum, ..descriptors }).or_else(|_| {
            setrlimit(Resource::Nofile, Rlimit { current: Some(MOST_DESCRIPTORS_ON_MACOS), ..descriptors })
        });
        let mut host = Self {
            cancel: Cancel::on_signals().system("listen for signals")?,
            scratch: scratch.keep(),
            folders_made: AtomicUsize::new(0),
            first_launcher: Mutex::default(),
            control: Mutex::new(Channel::new(ours)),
            _keeper: Keeper(keeper),
        };
        host.first_launcher = Mutex::new(Some(host.launcher(false)?));
        Ok(host)
    }

    /// A new private folder that does not outlive the judge.
    pub fn new_folder(&self) -> Result<PathBuf> {
        let folder = self.scratch.join(self.folders_made.fetch_add(1, Ordering::Relaxed).to_string());
        fs::DirBuilder::new().mode(PRIVATE).create(&folder).file("make", &folder)?;
        Ok(folder)
    }

    pub fn scratch(&self) -> &Path {
        &self.scratch
    }

    /// A `filtered` launcher applies the sandbox's rules for system calls once, for all its programs. That is faster
    /// than applying them to each.
    pub fn launcher(&self, filtered: bool) -> Result<Launcher> {
        if !filtered && let Some(first) = self.first_launcher.lock().expect("taking does not panic").take() {
            return Ok(first);
        }
        let folder = self.new_folder()?;
        let (ours, theirs) = UnixStream::pair().system("make a socket")?;
        let mut control = self.control.lock().expect("sending does not panic");
        control.send(&[filtered.into()], &[theirs.as_fd()]).system("start a launcher")?;
        // Wait for the keeper's reply: macOS can break a socket that the sender closes before it has been received.
        if !choice::is_tuned() {
            control.wait_for_frame().system("start a launcher")?;
        }
        Ok(Launcher { channel: Channel::new(ours), folder, state: LauncherState::Idle })
    }
}

/// Otherwise a new process may wait for its parent's core while another core is idle. The process is not pinned.
fn move_to_another_core(process: Pid) {
    #[cfg(target_os = "linux")]
    if let Ok(allowed) = rustix::thread::sched_getaffinity(None) {
        let mut others = allowed;
        others.unset(rustix::thread::sched_getcpu());
        for cores in [others, allowed] {
            _ = rustix::thread::sched_setaffinity(Some(process), &cores);
        }
    }
    _ = process;
}

/// Runs one program at a time, in a folder of its own.
pub struct Launcher {
    channel: Channel,
    folder: PathBuf,
    state: LauncherState,
}

#[derive(PartialEq)]
enum LauncherState {
    Idle,
    Running,
    Broken,
}

impl Launcher {
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Empties the working folder, which is much cheaper than making a new one.
    pub fn clear_folder(&self) -> Result<()> {
        let folder = &self.folder;
        let cleared = match fs::symlink_metadata(folder) {
            Ok(status) if status.is_dir() && status.mode() & 0o7777 == PRIVATE => empty_folder(folder),
            Ok(status) if status.is_dir() => {
                fs::set_permissions(folder, fs::Permissions::from_mode(PRIVATE)).and_then(|()| empty_folder(folder))
            }
            _ => {
                _ = fs::remove_file(folder);
                fs::DirBuilder::new().mode(PRIVATE).create(folder)
            }
        };
        cleared.file("empty", folder)
    }

    pub fn is_idle(&self) -> bool {
        self.state == LauncherState::Idle
    }

    pub fn is_running(&self) -> bool {
        self.state == LauncherState::Running
    }

    pub fn start(&mut self, request: Request, stdio: [BorrowedFd; 3]) -> io::Result<()> {
        let sent = self.channel.send(&wire::encode(&request), &stdio);
        self.state = if sent.is_ok() { LauncherState::Running } else { LauncherState::Broken };
        sent
    }

    // A launcher that cannot be reached shows as an error in `receive`.
    pub fn stop(&self) {
        _ = self.channel.send(wire::STOP, &[]);
    }

    /// Receives events. It blocks unless the launcher is readable.
    pub fn receive(&mut self) -> io::Result<()> {
        self.channel.receive().inspect_err(|_| self.state = LauncherState::Broken)
    }

    pub fn next_event(&mut self) -> Option<Event> {
        let event = wire::decode(&self.channel.next_frame()?);
        self.state = match event {
            Event::Pulse(_) | Event::Lookups { .. } => LauncherState::Running,
            Event::Ended(_) => LauncherState::Idle,
            Event::Failed(_) => LauncherState::Broken,
        };
        Some(event)
    }
}

impl Drop for Launcher {
    fn drop(&mut self) {
        // The keeper removes whatever this leaves.
        _ = empty_folder(&self.folder).and_then(|()| fs::remove_dir(&self.folder));
    }
}

impl AsFd for Launcher {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.channel.as_fd()
    }
}
