//! A launcher's descendants, as `/proc` shows them.

use std::collections::BTreeMap;
use std::fs;
use std::time::Duration;

use rustix::param::{clock_ticks_per_second, page_size};
use rustix::process::{Pid, getpid};

use crate::sys::platform::Sample;

/// The fields of `/proc/PID/stat` that matter here.
pub struct Status {
    running: bool,
    parent: i32,
    own_ticks: u64,
    reaped_ticks: u64,
    pub threads: usize,
    resident_pages: u64,
}

fn read_status(path: &str) -> Option<Status> {
    let bytes = fs::read(path).ok()?;
    // The program's name comes before the fields, and can hold anything.
    let fields = &bytes[bytes.iter().rposition(|&byte| byte == b')')? + 1..];
    let fields: Vec<_> = str::from_utf8(fields).ok()?.split_ascii_whitespace().take(22).collect();
    let number = |index: usize| fields.get(index)?.parse::<u64>().ok();
    Some(Status {
        running: *fields.first()? == "R",
        parent: number(1)? as i32,
        own_ticks: number(11)? + number(12)?,
        reaped_ticks: number(13)? + number(14)?,
        threads: number(17)? as usize,
        resident_pages: number(21)?,
    })
}

fn status(process: Pid) -> Option<Status> {
    read_status(&format!("/proc/{process}/stat"))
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
pub fn descendants() -> Vec<(Pid, Status)> {
    let mut found = Vec::new();
    let mut pending = children(getpid());
    while let Some(process) = pending.pop() {
        if let Some(status) = status(process) {
            found.push((process, status));
            pending.extend(children(process));
        }
    }
    found
}

/// Resident memory, with each shared page divided among those who share it.
fn proportional_memory(process: Pid) -> Option<u64> {
    let rollup = fs::read_to_string(format!("/proc/{process}/smaps_rollup")).ok()?;
    let kib = rollup.lines().find_map(|line| line.strip_prefix("Pss:"))?;
    Some(kib.split_ascii_whitespace().next()?.parse::<u64>().ok()? * 1024)
}

#[derive(Default)]
pub struct Sampler {
    last_shares: Vec<(Pid, u64)>,
    ticks_seen: BTreeMap<i32, u64>,
}

impl Sampler {
    pub fn sample(&mut self) -> Sample {
        let family = descendants();
        let ticks: u64 = family.iter().map(|(_, status)| status.own_ticks + status.reaped_ticks).sum();
        self.ticks_seen.extend(family.iter().map(|(process, status)| (process.as_raw_pid(), status.own_ticks)));
        let time = |ticks: u64| Duration::from_millis(ticks * 1000 / clock_ticks_per_second());
        let largest = family.iter().map(|(_, status)| status.resident_pages).max().unwrap_or(0) * page_size() as u64;
        let has_running_thread = |process: Pid| {
            threads(process).any(|thread| {
                read_status(&format!("/proc/{process}/task/{thread}/stat")).is_some_and(|status| status.running)
            })
        };
        Sample {
            cpu: time(ticks),
            cpu_ever_seen: time(self.ticks_seen.values().sum()),
            memory: if family.len() > 1 { largest.max(self.shared_memory(&family)) } else { largest },
            runnable: family
                .iter()
                .any(|(process, status)| status.running || status.threads > 1 && has_running_thread(*process)),
        }
    }

    /// A process that is being started or is ending makes shared pages count twice for a moment, so
    /// each is charged the lesser of two samples in a row.
    fn shared_memory(&mut self, family: &[(Pid, Status)]) -> u64 {
        let shares: Vec<_> =
            family.iter().filter_map(|(process, _)| Some((*process, proportional_memory(*process)?))).collect();
        let before = std::mem::replace(&mut self.last_shares, shares);
        let earlier = |process: Pid| before.iter().find(|(other, _)| *other == process).map_or(0, |(_, share)| *share);
        self.last_shares.iter().map(|&(process, share)| share.min(earlier(process))).sum()
    }
}
