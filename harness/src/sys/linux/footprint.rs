//! Keeps launchers small, since a launcher's peak size is the least that it can report of a program.
//!
//! Most of that size is code. When one page of it is touched the kernel maps its neighbours too,
//! megabytes of them on recent versions, but never past the end of the mapping.

use std::fs;
use std::ops::Range;

/// Smaller pieces mean a smaller launcher but a slower start.
const PIECE: usize = 16 << 10;

/// A launcher is made to shed its code once it has passed this size.
const LARGEST_KIB: libc::c_long = 2560;

/// Where the code and constants of the judge and its libraries are mapped. These pages are never written.
pub struct Code {
    ranges: Vec<Range<usize>>,
    is_cut: bool,
}

impl Code {
    pub fn find() -> Self {
        let maps = fs::read_to_string("/proc/self/maps").unwrap_or_default();
        let is_code =
            |line: &&str| line.contains(" /") && (line.contains(" r-xp ") || line.contains(" r--p 00000000 "));
        let range = |line: &str| {
            let mut addresses = line.split([' ', '-']).map(|address| usize::from_str_radix(address, 16).ok());
            Some(addresses.next()??..addresses.next()??)
        };
        Self { ranges: maps.lines().filter(is_code).filter_map(range).collect(), is_cut: false }
    }

    /// Cuts it into small mappings, by giving every other piece a flag that changes nothing else.
    fn cut_up(&self) {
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
        if peak_kib > LARGEST_KIB {
            self.shed();
        }
    }

    /// Unmaps it, and has the kernel forget our peak. Only what is used again comes back.
    fn shed(&mut self) {
        if !std::mem::replace(&mut self.is_cut, true) {
            self.cut_up();
        }
        let Ok(peak) = fs::File::options().write(true).open("/proc/self/clear_refs") else { return };
        for range in &self.ranges {
            // SAFETY: the pages are unchanged copies of the file, and are read from it again.
            unsafe { libc::madvise(range.start as *mut _, range.len(), libc::MADV_DONTNEED) };
        }
        _ = rustix::io::write(peak, b"5");
    }
}
