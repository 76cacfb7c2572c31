//! A launcher's descendants, as `/proc` shows them.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::time::Duration;

use rustix::param::{clock_ticks_per_second, page_size};
use rustix::process::{Pid, getpid};

use crate::sys::message::Activity;

/// The fields of `/proc/PID/stat` that matter here.
pub struct ProcessStatus {
    pub id: Pid,
    /// The main thread's state: `R` is running or waiting for a core, and `Z` has ended.
    pub state: u8,
    parent: i32,
    pub group: i32,
    pub own_cpu: Duration,
    pub reaped_cpu: Duration,
    pub own_faults: u64,
    pub reaped_faults: u64,
    pub threads: usize,
    pub resident: u64,
    pub ignores_sigchld: bool,
}

impl ProcessStatus {
    pub fn is_of_descendant(&self) -> bool {
        let mut parents = std::iter::successors(Pid::from_raw(self.parent), |&id| Pid::from_raw(status(id)?.parent));
        parents.any(|parent| parent == getpid())
    }
}

fn read_status(id: Pid, path: &str) -> Option<ProcessStatus> {
    let bytes = fs::read(path).ok()?;
    // The program's name comes before the fields, and can hold anything.
    let fields = &bytes[bytes.iter().rposition(|&byte| byte == b')')? + 1..];
    let fields: Vec<_> = str::from_utf8(fields).ok()?.split_ascii_whitespace().take(31).collect();
    let number = |index: usize| fields.get(index)?.parse::<u64>().ok();
    let time = |ticks: u64| Duration::from_millis(ticks * 1000 / clock_ticks_per_second());
    Some(ProcessStatus {
        id,
        state: *fields.first()?.as_bytes().first()?,
        parent: number(1)? as i32,
        group: number(2).unwrap_or(0) as i32,
        own_faults: number(7)?,
        reaped_faults: number(8)?,
        own_cpu: time(number(11)? + number(12)?),
        reaped_cpu: time(number(13)? + number(14)?),
        threads: number(17)? as usize,
        resident: number(21)? * page_size() as u64,
        ignores_sigchld: number(30)? & 1 << (libc::SIGCHLD - 1) != 0,
    })
}

pub fn status(process: Pid) -> Option<ProcessStatus> {
    read_status(process, &format!("/proc/{process}/stat"))
}

pub fn thread_statuses(process: Pid) -> impl Iterator<Item = ProcessStatus> {
    threads(process).filter_map(move |thread| read_status(thread, &format!("/proc/{process}/task/{thread}/stat")))
}

fn numbered_entries(folder: &str) -> impl Iterator<Item = Pid> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten();
    entries.filter_map(|entry| Pid::from_raw(entry.ok()?.file_name().to_str()?.parse().ok()?))
}

fn threads(process: Pid) -> impl Iterator<Item = Pid> {
    numbered_entries(&format!("/proc/{process}/task"))
}

pub fn children(process: Pid) -> Vec<Pid> {
    let mut lists = threads(process)
        .filter_map(|thread| fs::read_to_string(format!("/proc/{process}/task/{thread}/children")).ok())
        .peekable();
    if lists.peek().is_none() && !fs::exists("/proc/thread-self/children").unwrap_or(false) {
        // This kernel keeps no lists of children.
        let is_child = |other: &Pid| status(*other).is_some_and(|status| status.parent == process.as_raw_pid());
        return numbered_entries("/proc").filter(is_child).collect();
    }
    let lists = lists.collect::<Vec<_>>().join(" ");
    lists.split_ascii_whitespace().filter_map(|child| Pid::from_raw(child.parse().ok()?)).collect()
}

/// Parents come before their children, so a child that is reaped meanwhile is never counted twice.
pub fn descendants() -> Vec<ProcessStatus> {
    let mut found = Vec::new();
    let mut pending = children(getpid());
    while let Some(process) = pending.pop() {
        if let Some(status) = status(process) {
            found.push(status);
            pending.extend(children(process));
        }
    }
    found
}

/// Resident memory, with each shared page divided among those who share it.
pub fn proportional_memory(thread: Pid) -> Option<u64> {
    let rollup = fs::read_to_string(format!("/proc/{thread}/smaps_rollup")).ok()?;
    let kib = rollup.lines().find_map(|line| line.strip_prefix("Pss:"))?;
    Some(kib.split_ascii_whitespace().next()?.parse::<u64>().ok()? * 1024)
}

/// Why the descendants are asleep, judging by their threads' current system calls. `input` is the stdin pipe's inode.
pub fn reason_for_sleep(input: u64) -> Activity {
    let mut reason = Activity::Pausing;
    let living = descendants().into_iter().flat_map(|process| thread_statuses(process.id));
    for thread in living.filter(|thread| thread.state != b'Z') {
        match reason_of_thread(thread.id, input) {
            Some(Activity::Pausing) => {}
            Some(Activity::Asleep) | None => reason = Activity::Asleep,
            Some(certain) => return certain,
        }
    }
    reason
}

fn reason_of_thread(thread: Pid, input: u64) -> Option<Activity> {
    let text = fs::read_to_string(format!("/proc/{thread}/syscall")).ok()?;
    let mut words = text.split_ascii_whitespace();
    let call: libc::c_long = match words.next()? {
        "running" => return Some(Activity::Computing),
        number => number.parse().ok()?,
    };
    let arguments: Vec<_> = words.filter_map(|word| u64::from_str_radix(word.strip_prefix("0x")?, 16).ok()).collect();
    let [first, second, third, fourth, fifth, ..] = arguments[..] else { return Some(Activity::Pausing) };
    // A wait on several streams is surely for input only if no timeout or other thread can end it.
    let polling = |streams: u64, is_endless: bool| match (streams as u32, is_endless) {
        (0, _) => Activity::Pausing,
        (_, true) if threads(thread).nth(1).is_none() => Activity::AwaitingInput,
        _ => Activity::Asleep,
    };
    // An event loop always watches stdin, so a timeout there means that it waits for a timer.
    let in_event_loop = || {
        let streams = fs::read_to_string(format!("/proc/{thread}/fdinfo/{first}")).unwrap_or_default();
        let is_for_input = (fourth as i32) < 0 && streams.contains(&format!(" ino:{input:x} "));
        polling(is_for_input.into(), true)
    };
    Some(match call {
        libc::SYS_read | libc::SYS_readv | libc::SYS_splice => {
            let stream = fs::metadata(format!("/proc/{thread}/fd/{first}")).ok()?;
            if stream.ino() == input { Activity::AwaitingInput } else { Activity::Pausing }
        }
        libc::SYS_ppoll => polling(second, third == 0),
        libc::SYS_pselect6 => polling(first, fifth == 0),
        libc::SYS_epoll_pwait => in_event_loop(),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_poll => polling(second, (third as i32) < 0),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_select => polling(first, fifth == 0),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_epoll_wait => in_event_loop(),
        _ => Activity::Pausing,
    })
}
