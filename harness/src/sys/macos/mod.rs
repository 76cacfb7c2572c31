//! What macOS adds to the plain path: samples through its own calls, which cost far less than running `ps`.

use std::ffi::{CStr, c_int};
use std::sync::LazyLock;
use std::time::Duration;
use std::{io, mem, ptr};

use rustix::process::Pid;

use super::message::Activity;
use super::meter::Sample;
use super::unix::io::checked;
use super::unix::plain::Sampler;

/// More processes than a user may have by default.
const MOST_PROCESSES: usize = 16 << 10;

#[repr(C)]
struct Timebase {
    numerator: u32,
    denominator: u32,
}

// The `libc` crate has deprecated its own declaration.
unsafe extern "C" {
    fn mach_timebase_info(timebase: *mut Timebase) -> c_int;
}

pub const SAMPLER: Sampler = Sampler { sample_group, tick: Duration::from_millis(10) };

/// macOS does not say why a process is asleep.
fn sample_group(group: Pid) -> io::Result<(Sample, Activity)> {
    let mut sample = Sample::default();
    for process in members_of(group)? {
        // Both calls fail for a process that has just ended.
        if let Some(usage) = usage_of(process) {
            let own = usage.ri_user_time + usage.ri_system_time;
            sample.cpu += from_ticks(own + usage.ri_child_user_time + usage.ri_child_system_time);
            // Pages that the system has compressed are no longer resident, but stay in the footprint.
            sample.memory += usage.ri_resident_size.max(usage.ri_phys_footprint);
        }
        sample.runnable |= task_of(process).is_some_and(|task| task.pti_numrunning > 0);
    }
    Ok((sample, Activity::Asleep))
}

fn members_of(group: Pid) -> io::Result<Vec<libc::pid_t>> {
    let mut members = Vec::<libc::pid_t>::with_capacity(MOST_PROCESSES);
    let room = size_of_val(members.spare_capacity_mut()) as c_int;
    // SAFETY: the call writes at most `room` bytes, and returns how many ids it wrote.
    unsafe {
        let count = checked(libc::proc_listpgrppids(group.as_raw_pid(), members.as_mut_ptr().cast(), room))?;
        members.set_len((count as usize).min(MOST_PROCESSES));
    }
    Ok(members)
}

fn usage_of(process: libc::pid_t) -> Option<libc::rusage_info_v2> {
    // SAFETY: all zeros is a valid record, and the flavour is that of its type.
    unsafe {
        let mut usage: libc::rusage_info_v2 = mem::zeroed();
        (libc::proc_pid_rusage(process, libc::RUSAGE_INFO_V2, (&raw mut usage).cast()) == 0).then_some(usage)
    }
}

fn task_of(process: libc::pid_t) -> Option<libc::proc_taskinfo> {
    let size = size_of::<libc::proc_taskinfo>() as c_int;
    // SAFETY: all zeros is a valid record, and the call is given its size.
    unsafe {
        let mut task: libc::proc_taskinfo = mem::zeroed();
        (libc::proc_pidinfo(process, libc::PROC_PIDTASKINFO, 0, (&raw mut task).cast(), size) == size).then_some(task)
    }
}

/// A tick is a nanosecond on Intel processors, but not on Apple's own.
fn from_ticks(ticks: u64) -> Duration {
    static TIMEBASE: LazyLock<Timebase> = LazyLock::new(|| {
        let mut timebase = Timebase { numerator: 1, denominator: 1 };
        // SAFETY: the record outlives the call.
        unsafe { mach_timebase_info(&mut timebase) };
        timebase
    });
    Duration::from_nanos(ticks) * TIMEBASE.numerator / TIMEBASE.denominator
}

pub fn cpu_model() -> Option<String> {
    let mut name = [0u8; 256];
    let mut room = name.len();
    // SAFETY: the call writes at most `room` bytes, and sets nothing.
    let result = unsafe {
        libc::sysctlbyname(
            c"machdep.cpu.brand_string".as_ptr(),
            name.as_mut_ptr().cast(),
            &mut room,
            ptr::null_mut(),
            0,
        )
    };
    checked(result).ok()?;
    Some(CStr::from_bytes_until_nul(&name).ok()?.to_string_lossy().into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn this_process_is_seen_to_run_and_to_have_used_what_the_system_says() {
        while clock() < Duration::from_millis(100) {}
        let before = clock();
        let (sample, _) = sample_group(rustix::process::getpgrp()).unwrap();
        assert!(sample.runnable && sample.memory > 0 && sample.cpu >= before / 2, "{:?}", sample.cpu);
    }

    fn clock() -> Duration {
        // SAFETY: all zeros is a valid time, which outlives the call.
        let time = unsafe {
            let mut time = mem::zeroed();
            libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &mut time);
            time
        };
        Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
    }
}
