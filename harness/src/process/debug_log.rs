//! What the debug log says about each run. It never shows environment variables, which may hold secrets.

use std::ffi::OsStr;
use std::sync::atomic::{AtomicU64, Ordering};

use super::job::Job;
use crate::sys::{self, Ending, Request, Usage};
use crate::text::{shell, show_size, show_time};

/// Returns a number for [`ended`], which tells parallel runs apart in the log.
pub fn started(job: &Job, request: &Request) -> u64 {
    static RUNS: AtomicU64 = AtomicU64::new(1);
    let number = RUNS.fetch_add(1, Ordering::Relaxed);
    log::debug!(
        "run {number} starts in {}: {} (limits: CPU {}, wall {}, memory {}, output {}; {}, {})",
        request.folder.display(),
        command_line(&request.argv),
        show_time(job.limits.time),
        request.budget.wall.map_or("not fixed".to_owned(), show_time),
        show_size(job.limits.memory),
        show_size(job.output_limit),
        if request.readable.is_some() { "sandboxed" } else { "not sandboxed" },
        if request.traced { "traced" } else { "not traced" },
    );
    number
}

pub fn ended(number: u64, usage: &Usage) {
    let Usage { ending, cpu, wall, memory, .. } = *usage;
    log::debug!("run {number} {} (CPU {cpu:.1?}, wall {wall:.1?}, memory {})", describe(ending), show_size(memory));
}

fn describe(ending: Ending) -> String {
    match ending {
        Ending::Exited(code) => format!("exited with code {code}"),
        Ending::Signalled(signal) => format!("was killed by {}", sys::signal_name(signal)),
        Ending::OutOfCpu => "was stopped at the CPU limit".to_owned(),
        Ending::OutOfWall => "was stopped at the wall deadline".to_owned(),
        Ending::OutOfMemory => "was stopped at the memory limit".to_owned(),
        Ending::OutOfFileSize => "was stopped at the file size limit".to_owned(),
        Ending::Stopped => "was stopped by the judge".to_owned(),
    }
}

pub fn command_line(words: impl IntoIterator<Item = impl AsRef<OsStr>>) -> String {
    Vec::from_iter(words.into_iter().map(|word| shell::for_unix(&word.as_ref().to_string_lossy()))).join(" ")
}
