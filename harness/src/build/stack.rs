//! A large stack on systems where the judge cannot set it when a program starts. Windows takes the size from the program's
//! file, and macOS allows no more than 64 MiB unless the file asks for it.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use crate::config::Compiler;
use crate::files;
use crate::text::MIB;

/// The most that Apple's linker takes. Only what a program touches counts as memory.
const SIZE: u64 = 512 * MIB;

/// A 32-bit program has 2 GiB of addresses, for its heap and the stacks of all its threads.
const SIZE_IN_32_BITS: u64 = 256 * MIB;

/// The flag for Apple's linker. `None` if the command sets a size itself, or does not link a program.
pub fn flags_for_macos(command: &[String]) -> Option<String> {
    let option = format!("-Wl,-stack_size,{SIZE:#x}");
    let needs_no_flag =
        |word: &String| word.contains("-stack_size") || ["-c", "-shared", "-dynamiclib"].contains(&&**word);
    match Compiler::of(command) {
        _ if command.iter().any(needs_no_flag) => None,
        Compiler::Gcc => Some(option),
        Compiler::Rustc => Some(format!("-Clink-arg={option}")),
        Compiler::Other => None,
    }
}

/// Raises the size in the header of a Windows program. Each linker has its own option for that, but all write
/// the same field. Any other kind of file is left as it is.
pub fn deepen(program: &Path) -> io::Result<()> {
    let mut start = Vec::new();
    files::retry_while_busy(|| File::open(program))?.take(4096).read_to_end(&mut start)?;
    let Some((at, bytes)) = larger_field(&start) else { return Ok(()) };
    let mut file = files::retry_while_busy(|| File::options().write(true).open(program))?;
    file.seek(SeekFrom::Start(at as u64))?;
    file.write_all(&bytes)
}

/// Where `SizeOfStackReserve` is and what to put there, if it is too small.
fn larger_field(start: &[u8]) -> Option<(usize, Vec<u8>)> {
    let number = |at: usize, width: usize| {
        Some(start.get(at..at.checked_add(width)?)?.iter().rev().fold(0, |sum, &byte| sum << 8 | u64::from(byte)))
    };
    let header = number(0x3c, 4)? as usize;
    if !start.starts_with(b"MZ") || !start.get(header..)?.starts_with(b"PE\0\0") {
        return None;
    }
    let optional_header = header + 24;
    let (width, size) = match number(optional_header, 2)? {
        0x10b => (4, SIZE_IN_32_BITS),
        0x20b => (8, SIZE),
        _ => return None,
    };
    let at = optional_header + 72;
    (number(at, width)? < size).then(|| (at, size.to_le_bytes()[..width].to_vec()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn header(kind: u16, stack: u32) -> Vec<u8> {
        let mut bytes = vec![0; 512];
        let fields: [(usize, &[u8]); 5] =
            [(0, b"MZ"), (0x3c, &[128]), (128, b"PE"), (152, &kind.to_le_bytes()), (224, &stack.to_le_bytes())];
        for (at, field) in fields {
            bytes[at..at + field.len()].copy_from_slice(field);
        }
        bytes
    }

    #[test]
    fn only_too_small_a_stack_in_a_windows_program_is_changed() {
        assert_eq!(larger_field(&header(0x20b, 1 << 20)), Some((224, vec![0, 0, 0, 0x20, 0, 0, 0, 0])));
        assert_eq!(larger_field(&header(0x10b, 1 << 20)), Some((224, vec![0, 0, 0, 0x10])));
        for other in [&header(0x20b, 1 << 30), &header(0x107, 1), &header(0x20b, 1)[..226], b"MZ", b"#!/bin/sh"] {
            assert_eq!(larger_field(other), None);
        }
    }

    #[test]
    fn apples_linker_is_told_the_size_only_when_it_links_a_program_that_has_none() {
        let flags = |command: &str| flags_for_macos(&Vec::from_iter(command.split(' ').map(str::to_owned)));
        assert_eq!(flags("clang++ a.cpp").unwrap(), "-Wl,-stack_size,0x20000000");
        assert_eq!(flags("rustc a.rs").unwrap(), "-Clink-arg=-Wl,-stack_size,0x20000000");
        assert_eq!(["g++ -Wl,-stack_size,0x1000", "g++ -c a.h", "go build"].map(flags), [None, None, None]);
    }
}
