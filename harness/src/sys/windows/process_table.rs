//! The system's list of all processes. Only this list tells a sleeping thread from one that waits for a core.

use std::io;
use std::time::Duration;

use windows_sys::Wdk::System::SystemInformation::{NtQuerySystemInformation, SystemProcessInformation};
use windows_sys::Win32::Foundation::{RtlNtStatusToDosError, STATUS_INFO_LENGTH_MISMATCH};
use windows_sys::Win32::System::WindowsProgramming::{SYSTEM_PROCESS_INFORMATION, SYSTEM_THREAD_INFORMATION};

/// Ready, running, about to run, having its stack paged in, and about to be ready.
const RUNNABLE_STATES: [u32; 5] = [1, 2, 3, 6, 7];

/// Where the user's and the kernel's time are, within the bytes that the headers call `Reserved1`.
const TIMES_AT: [usize; 2] = [32, 40];

#[derive(Default)]
pub struct ProcessTable {
    /// Reused between samples. It holds `u64`, because the records must be aligned.
    buffer: Vec<u64>,
}

/// The totals for a set of living processes.
#[derive(Default)]
pub struct Count {
    pub cpu: Duration,
    pub runnable: bool,
}

pub fn from_ticks(ticks: u64) -> Duration {
    Duration::from_nanos(ticks.saturating_mul(100))
}

impl ProcessTable {
    pub fn count(&mut self, processes: &[u32]) -> io::Result<Count> {
        self.refresh()?;
        let (mut count, mut at) = (Count::default(), 0);
        // SAFETY: both kinds of record are plain data.
        while let Some(process) = unsafe { self.record::<SYSTEM_PROCESS_INFORMATION>(at) } {
            if processes.contains(&(process.UniqueProcessId as usize as u32)) {
                let time_at = |at: usize| process.Reserved1[at..].first_chunk().copied().map_or(0, u64::from_ne_bytes);
                count.cpu += from_ticks(TIMES_AT.map(time_at).iter().sum());
                // A process's threads follow it.
                let place = |index| at + size_of_val(&process) + index * size_of::<SYSTEM_THREAD_INFORMATION>();
                // SAFETY: as above.
                count.runnable |= (0..process.NumberOfThreads as usize)
                    .filter_map(|index| unsafe { self.record::<SYSTEM_THREAD_INFORMATION>(place(index)) })
                    .any(|thread| RUNNABLE_STATES.contains(&thread.ThreadState));
            }
            match process.NextEntryOffset {
                0 => break,
                step => at += step as usize,
            }
        }
        Ok(count)
    }

    fn refresh(&mut self) -> io::Result<()> {
        loop {
            let (room, mut needed) = (size_of_val(&self.buffer[..]) as u32, 0);
            // SAFETY: the call writes at most `room` bytes.
            match unsafe {
                NtQuerySystemInformation(SystemProcessInformation, self.buffer.as_mut_ptr().cast(), room, &mut needed)
            } {
                // Allocate extra room, because the list may grow before the next call.
                STATUS_INFO_LENGTH_MISMATCH => self.buffer.resize(needed.max(room).max(4096) as usize / 4, 0),
                0.. => return Ok(()),
                // SAFETY: it only looks the number up.
                failure => return Err(io::Error::from_raw_os_error(unsafe { RtlNtStatusToDosError(failure) } as i32)),
            }
        }
    }

    /// # Safety
    ///
    /// Any bytes must be a valid `T`.
    unsafe fn record<T>(&self, at: usize) -> Option<T> {
        let fits = at + size_of::<T>() <= size_of_val(&self.buffer[..]);
        // SAFETY: it lies within the buffer.
        fits.then(|| unsafe { self.buffer.as_ptr().byte_add(at).cast::<T>().read_unaligned() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn this_process_is_seen_to_use_time_and_no_other_is_counted() {
        let (mut process_table, started) = (ProcessTable::default(), std::time::Instant::now());
        while process_table.count(&[std::process::id()]).unwrap().cpu.is_zero() {
            assert!(started.elapsed() < Duration::from_secs(60));
        }
        assert!(process_table.count(&[]).unwrap().cpu.is_zero());
    }
}
