//! Keeps launchers small, because a launcher cannot report a program's peak memory as less than its own.
//!
//! Most of that size is code. When one page of it is touched the kernel maps its neighbours too,
//! megabytes of them on recent versions, but never past the end of the mapping.

use std::ffi::{c_int, c_void};
use std::fs;
use std::ops::Range;

/// Smaller pieces mean a smaller launcher but a slower start. A dev build's code is more scattered.
const PIECE: usize = if cfg!(debug_assertions) { 16 << 10 } else { 64 << 10 };

/// A launcher unmaps its code when it grows past this size.
const LARGEST_KIB: libc::c_long = if cfg!(debug_assertions) { 3584 } else { 2560 };

const MOST_UNMAPS_IN_A_ROW: u32 = 8;
const MARGIN_KIB: libc::c_long = 1024;

/// Where the code and constants of the judge and its libraries are mapped. These pages are never written.
pub struct MappedCode {
    ranges: Vec<Range<usize>>,
    largest_kib: libc::c_long,
    /// How many programs in a row have needed an unmap before they started.
    unmaps: u32,
}

impl MappedCode {
    pub fn find() -> Self {
        unsafe extern "C" fn add(object: *mut libc::dl_phdr_info, _: usize, ranges: *mut c_void) -> c_int {
            // SAFETY: the loader passes a valid record, and `find` passes its list.
            let (base, segments, ranges) = unsafe {
                let segments = std::slice::from_raw_parts((*object).dlpi_phdr, (*object).dlpi_phnum.into());
                ((*object).dlpi_addr as usize, segments, &mut *ranges.cast::<Vec<Range<usize>>>())
            };
            for segment in
                segments.iter().filter(|segment| segment.p_type == libc::PT_LOAD && segment.p_flags & libc::PF_W == 0)
            {
                let (start, page) = (base + segment.p_vaddr as usize, rustix::param::page_size());
                // Whole pages only: a partial one may be shared with data.
                ranges.push(start.next_multiple_of(page)..(start + segment.p_filesz as usize) / page * page);
            }
            0
        }
        let mut ranges: Vec<Range<usize>> = Vec::new();
        // SAFETY: `add` is called only before this returns.
        unsafe { libc::dl_iterate_phdr(Some(add), (&raw mut ranges).cast()) };
        ranges.retain(|range| range.len() > 2 * PIECE);
        Self { ranges, largest_kib: LARGEST_KIB, unmaps: 0 }
    }

    /// Splits the code into small mappings, by giving every second piece a flag that has no other effect.
    pub fn split_mappings(&self) {
        for range in &self.ranges {
            for piece in range.clone().step_by(2 * PIECE) {
                // SAFETY: the flag only leaves the piece out of core dumps, which are turned off.
                unsafe { libc::madvise(piece as *mut _, PIECE.min(range.end - piece), libc::MADV_DONTDUMP) };
            }
        }
    }

    pub fn keep_small(&mut self) {
        // SAFETY: all zeros is a valid `rusage`, which the call only fills in.
        let peak_kib = unsafe {
            let mut usage: libc::rusage = std::mem::zeroed();
            libc::getrusage(libc::RUSAGE_SELF, &mut usage);
            usage.ru_maxrss
        };
        self.unmaps = if peak_kib > self.largest_kib { self.unmaps + 1 } else { 0 };
        if self.unmaps > 0 {
            self.unmap();
        }
        // Unmapping is slow. If every run exceeds the bound, raise the bound a little.
        if self.unmaps >= MOST_UNMAPS_IN_A_ROW && peak_kib < LARGEST_KIB + MARGIN_KIB {
            self.largest_kib = peak_kib;
        }
    }

    /// Unmaps the code, and resets the kernel's record of our peak. Only pages that are used again come back.
    fn unmap(&self) {
        let Ok(peak) = fs::File::options().write(true).open("/proc/self/clear_refs") else { return };
        for range in &self.ranges {
            // SAFETY: the pages are unchanged copies of the file, and are read from it again.
            unsafe { libc::madvise(range.start as *mut _, range.len(), libc::MADV_DONTNEED) };
        }
        _ = rustix::io::write(peak, b"5");
    }
}
