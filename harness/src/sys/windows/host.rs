//! Runs programs. A launcher is a thread here, because a job object does the work that needs a process on Unix.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, mpsc};
use std::thread::{self, JoinHandle};
use std::{fs, io};

use windows_sys::Win32::Foundation::HANDLE;
use windows_sys::Win32::System::Diagnostics::Debug::{
    SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SEM_NOOPENFILEERRORBOX, SetErrorMode,
};
use windows_sys::Win32::System::Threading::{
    GetCurrentProcess, GetCurrentThread, SetThreadPriority, THREAD_PRIORITY_HIGHEST,
};

use super::cancel::Cancel;
use super::files::empty_folder;
use super::handle::{Flag, Source, first_signalled};
use super::io::Stream;
use super::job::JobObject;
use super::process_table::ProcessTable;
use super::scratch::Scratch;
use super::supervisor::{self, Order};
use crate::error::{IoContext, Result};
use crate::sys::message::{Event, Request};

pub fn check_sandbox() -> Result<(), String> {
    Err("it needs Linux".to_owned())
}

/// Dropping it removes the files of its programs.
pub struct Host {
    pub cancel: Cancel,
    scratch: Scratch,
    folders_made: AtomicUsize,
}

impl Host {
    pub fn start() -> Result<Self> {
        // SAFETY: it only sets flags. Programs inherit them, so a crash or a missing DLL opens no dialog.
        unsafe { SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX) };
        // A program starts in the judge's job, so it dies with the judge even before it has joined its own job.
        // SAFETY: the call only names this process.
        if let Ok(job) = JobObject::new()
            && job.add(unsafe { GetCurrentProcess() }).is_ok()
        {
            std::mem::forget(job);
        }
        let temporary = std::env::temp_dir();
        Ok(Self {
            cancel: Cancel::on_signals().system("listen for Ctrl-C")?,
            scratch: Scratch::new(&temporary).file("make a temporary folder in", &temporary)?,
            folders_made: AtomicUsize::new(0),
        })
    }

    /// A new private folder that does not outlive the judge.
    pub fn new_folder(&self) -> Result<PathBuf> {
        let folder = self.scratch().join(self.folders_made.fetch_add(1, Ordering::Relaxed).to_string());
        fs::create_dir(&folder).file("make", &folder)?;
        Ok(folder)
    }

    pub fn scratch(&self) -> &Path {
        self.scratch.path()
    }

    /// A `filtered` launcher is for the sandbox, which Windows lacks.
    pub fn launcher(&self, filtered: bool) -> Result<Launcher> {
        let folder = self.new_folder()?;
        if filtered { Err(io::ErrorKind::Unsupported.into()) } else { Launcher::new(folder) }.system("start a launcher")
    }
}

/// What a worker and its launcher's thread share.
struct Mailbox {
    events: Mutex<VecDeque<Event>>,
    /// Signalled while there are events.
    news: Flag,
    stop: Flag,
}

impl Mailbox {
    fn events(&self) -> MutexGuard<'_, VecDeque<Event>> {
        self.events.lock().expect("queueing does not panic")
    }

    fn send(&self, event: Event) {
        let mut events = self.events();
        // Only the latest pulse is of use.
        events.retain(|event| !matches!(event, Event::Pulse(_)));
        events.push_back(event);
        self.news.set();
    }
}

fn serve(orders: mpsc::Receiver<Order>, mailbox: &Mailbox) {
    // SAFETY: it concerns only this thread, which must have its turn however busy the programs keep the cores.
    unsafe { SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_HIGHEST) };
    let mut process_table = ProcessTable::default();
    for order in orders {
        let usage =
            supervisor::run(order, &mailbox.stop, &mut process_table, &|pulse| mailbox.send(Event::Pulse(pulse)));
        mailbox.send(usage.map_or_else(|error| Event::Failed(error.to_string()), Event::Ended));
    }
}

/// Runs one program at a time, in a folder of its own.
pub struct Launcher {
    /// The thread ends when the sender is dropped.
    thread: Option<(mpsc::Sender<Order>, JoinHandle<()>)>,
    mailbox: Arc<Mailbox>,
    folder: PathBuf,
    is_running: bool,
}

impl Launcher {
    fn new(folder: PathBuf) -> io::Result<Self> {
        let mailbox = Arc::new(Mailbox { events: Mutex::default(), news: Flag::new()?, stop: Flag::new()? });
        let ((sender, orders), theirs) = (mpsc::channel(), Arc::clone(&mailbox));
        let thread = thread::Builder::new().spawn(move || serve(orders, &theirs))?;
        Ok(Self { thread: Some((sender, thread)), mailbox, folder, is_running: false })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn clear_folder(&self) -> Result<()> {
        // A program may have put a link in its place, which must not be followed.
        let is_folder = fs::symlink_metadata(&self.folder).is_ok_and(|status| status.is_dir());
        let emptied = if is_folder { empty_folder(&self.folder) } else { Err(io::ErrorKind::NotADirectory.into()) };
        // An open file may remain until it is closed, and must not be mistaken for the next program's file.
        let is_empty = emptied.and_then(|()| fs::read_dir(&self.folder)).map(|mut entries| entries.next().is_none());
        is_empty
            .and_then(|is_empty| if is_empty { Ok(()) } else { Err(io::ErrorKind::DirectoryNotEmpty.into()) })
            .file("empty", &self.folder)
    }

    pub fn is_idle(&self) -> bool {
        !self.is_running
    }

    pub fn is_running(&self) -> bool {
        self.is_running
    }

    pub fn start(&mut self, request: Request, stdio: [Stream; 3]) -> io::Result<()> {
        let probes = stdio.iter().filter_map(|stream| stream.probe.cloned()).collect();
        let [input, output, errors] = stdio.map(|stream| stream.handle.try_clone_to_owned());
        let order = Order { request, stdio: [input?, output?, errors?], probes };
        self.mailbox.stop.reset();
        let sent = self.thread.as_ref().and_then(|(orders, _)| orders.send(order).ok());
        self.is_running = sent.is_some();
        sent.ok_or_else(|| io::Error::other("its launcher has ended"))
    }

    pub fn stop(&self) {
        self.mailbox.stop.set();
    }

    /// Receives events. It blocks unless the launcher is ready.
    pub fn receive(&mut self) -> io::Result<()> {
        first_signalled(&[self.mailbox.news.handle()], None).map(drop)
    }

    pub fn next_event(&mut self) -> Option<Event> {
        let mut events = self.mailbox.events();
        let event = events.pop_front();
        if events.is_empty() {
            self.mailbox.news.reset();
        }
        self.is_running &= !matches!(event, Some(Event::Ended(_) | Event::Failed(_)));
        event
    }
}

impl Drop for Launcher {
    fn drop(&mut self) {
        self.stop();
        if let Some((orders, thread)) = self.thread.take() {
            drop(orders);
            _ = thread.join();
        }
        // The host removes whatever this leaves.
        _ = self.clear_folder().map(|()| fs::remove_dir(&self.folder));
    }
}

impl Source for Launcher {
    fn is_ready(&self) -> io::Result<bool> {
        Ok(!self.mailbox.events().is_empty())
    }

    fn handle(&self) -> HANDLE {
        self.mailbox.news.handle()
    }
}
