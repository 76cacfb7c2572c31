//! Starts one program, enforces its budget, and kills all that it leaves behind.

use std::collections::HashMap;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::path::{Path, PathBuf};
use std::process::Child;
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use windows_sys::Win32::Foundation::HANDLE;
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{OpenProcess, PROCESS_QUERY_LIMITED_INFORMATION, PROCESS_VM_READ};

use super::exec::{resume, start_suspended};
use super::handle::{Flag, first_signalled, owned};
use super::job::JobObject;
use super::overlapped::PipeProbe;
use super::process_table::ProcessTable;
use super::signals;
use crate::sys::message::{Activity, Ending, Pulse, Request, Usage};
use crate::sys::meter::{self, Meter, Sample};

/// The system counts CPU time, and ends waits, in steps of about 16 ms.
const TICK: Duration = Duration::from_millis(15);

/// Listing the working folder costs more than the rest of a sample.
const FILES_TICK: Duration = Duration::from_millis(250);

/// A killed process can remain for a while, if a driver blocks it.
const LONGEST_DEATH: Duration = Duration::from_secs(10);

/// Ctrl-Break reaches a program and the judge together. The judge gets this long to report it.
const CONSOLE_DELAY: Duration = Duration::from_millis(500);

pub struct Order {
    pub request: Request,
    pub stdio: [OwnedHandle; 3],
    /// One gauge for each output that the judge reads.
    pub probes: Vec<PipeProbe>,
}

/// Returns once the program and its descendants are gone. Signalling `stop` kills the program.
pub fn run(order: Order, stop: &Flag, process_table: &mut ProcessTable, send: &dyn Fn(Pulse)) -> io::Result<Usage> {
    let Order { request, stdio, probes } = order;
    let given_files = files_over(request.budget.file_size, &request.writable);
    let job = JobObject::new()?;
    let program = start_suspended(&request, stdio, &job)?;
    let started = Instant::now();
    resume(&program)?;
    let (members, seen) = (HashMap::new(), Meter::default());
    let mut supervisor =
        Supervisor { request: &request, probes, given_files, job, program, members, process_table, seen };
    let ending = supervisor.watch(stop, send);
    let wall = started.elapsed();

    supervisor.kill_all()?;
    let ending = match ending? {
        Ending::Exited(_) | Ending::Signalled(_) if supervisor.has_written_too_much() => Ending::OutOfFileSize,
        ending => ending,
    };
    let Supervisor { job, program, members, seen, .. } = supervisor;
    let handles = members.values().map(AsRawHandle::as_raw_handle).chain([program.as_raw_handle()]);
    let memory = handles.map(|process| memory_of(process).PeakWorkingSetSize as u64).fold(seen.memory, u64::max);
    Ok(Usage { ending, cpu: job.cpu()?.max(seen.cpu), wall, idle: seen.asleep, memory })
}

struct Supervisor<'a> {
    request: &'a Request,
    probes: Vec<PipeProbe>,
    /// Files that were over the size limit before the program started, as an input may be.
    given_files: Vec<(PathBuf, u64)>,
    job: JobObject,
    program: Child,
    /// The processes that were alive at the last sample. An open handle keeps a process's peak memory readable.
    members: HashMap<u32, OwnedHandle>,
    process_table: &'a mut ProcessTable,
    seen: Meter,
}

impl Supervisor<'_> {
    /// Waits until the program ends, or must be killed.
    fn watch(&mut self, stop: &Flag, send: &dyn Fn(Pulse)) -> io::Result<Ending> {
        let (mut last_sample, mut last_listing) = (Instant::now(), Instant::now());
        loop {
            match first_signalled(&[self.program.as_raw_handle(), stop.handle()], Some(TICK))? {
                Some(0) => return self.own_ending(stop),
                Some(_) => return Ok(Ending::Stopped),
                None => {}
            }
            let interval = meter::counted(std::mem::replace(&mut last_sample, Instant::now()).elapsed());
            let sample = self.sample(interval)?;
            // Output is unread only while the judge is slow, which is not the program's fault.
            self.seen.add(&sample, interval, || self.probes.iter().any(PipeProbe::has_unread_bytes));
            if let Some(ending) = self.seen.overrun(self.request.budget) {
                return Ok(ending);
            }
            if last_listing.elapsed() >= FILES_TICK {
                if self.has_written_too_much() {
                    return Ok(Ending::OutOfFileSize);
                }
                last_listing = Instant::now();
            }
            if self.request.budget.wall.is_none() {
                // Windows does not say why a thread is asleep.
                let activity = if sample.runnable { Activity::Computing } else { Activity::Asleep };
                send(Pulse { cpu: self.seen.cpu, activity });
            }
        }
    }

    fn own_ending(&mut self, stop: &Flag) -> io::Result<Ending> {
        let code = self.program.wait()?.code().unwrap_or(1) as u32;
        if signals::is_from_console(code) && first_signalled(&[stop.handle()], Some(CONSOLE_DELAY))?.is_some() {
            return Ok(Ending::Stopped);
        }
        signals::ending(code)
    }

    fn sample(&mut self, interval: Duration) -> io::Result<Sample> {
        let alive = self.job.processes()?;
        for &id in &alive {
            if !self.members.contains_key(&id) {
                // SAFETY: the handle is new. A process that has just ended gives none.
                let opened = unsafe { owned(OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION | PROCESS_VM_READ, 0, id)) };
                self.members.extend(opened.map(|process| (id, process)));
            }
        }
        let (mut together, mut largest_peak) = (0, 0);
        self.members.retain(|id, process| {
            let counters = memory_of(process.as_raw_handle());
            largest_peak = largest_peak.max(counters.PeakWorkingSetSize);
            together += if alive.contains(id) { counters.WorkingSetSize } else { 0 };
            alive.contains(id)
        });
        let (cpu, memory) = (self.job.cpu()?, together.max(largest_peak) as u64);
        // Listing all processes is slow, and not needed for a program that is clearly computing.
        if cpu.saturating_sub(self.seen.cpu) > interval / 2 {
            return Ok(Sample { cpu, memory, runnable: true });
        }
        let count = self.process_table.count(&alive)?;
        Ok(Sample { cpu: cpu.max(count.cpu), memory, runnable: count.runnable })
    }

    /// Windows cannot limit the size of a file, so this checks the files in the working folder.
    fn has_written_too_much(&self) -> bool {
        let large = files_over(self.request.budget.file_size, &self.request.writable);
        large.iter().any(|file| !self.given_files.contains(file))
    }

    fn kill_all(&self) -> io::Result<()> {
        let started = Instant::now();
        while !self.job.processes()?.is_empty() {
            if started.elapsed() > LONGEST_DEATH {
                return Err(io::Error::other("one of its processes could not be killed"));
            }
            self.job.kill()?;
            thread::sleep(Duration::from_millis(1));
        }
        Ok(())
    }
}

/// All zeros if it cannot be read.
fn memory_of(process: HANDLE) -> PROCESS_MEMORY_COUNTERS {
    let mut counters = PROCESS_MEMORY_COUNTERS::default();
    // SAFETY: the call is given the record's size.
    unsafe { K32GetProcessMemoryInfo(process, &mut counters, size_of::<PROCESS_MEMORY_COUNTERS>() as u32) };
    counters
}

/// The files over `limit`, with their sizes. A folder's listing has an old size for an open file, so each is queried.
fn files_over(limit: u64, folder: &Path) -> Vec<(PathBuf, u64)> {
    let entries = walkdir::WalkDir::new(folder).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    let sized =
        entries.filter_map(|entry| Some((entry.path().to_owned(), fs::symlink_metadata(entry.path()).ok()?.len())));
    sized.filter(|(_, size)| *size > limit).collect()
}
