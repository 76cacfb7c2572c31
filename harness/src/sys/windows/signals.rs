//! Exceptions, which end a program on Windows where signals would on a Unix. Their codes become its exit code.

use std::io;

use crate::sys::message::Ending;

const CONTROL_C: u32 = 0xC000_013A;

/// Each exception's code, its meaning, and the number of the signal that Linux would send.
const EXCEPTIONS: &[(u32, &str, u8)] = &[
    (0xC000_0005, "an access violation (invalid memory access)", 11),
    (0xC000_0006, "a page that could not be read (invalid memory access)", 7),
    (0x8000_0001, "an access to a guard page (invalid memory access)", 11),
    (0x8000_0002, "a misaligned address (invalid memory access)", 7),
    (0xC000_00FD, "a stack overflow (too deep a recursion, or too large a local array)", 11),
    (0xC000_0094, "an integer division by zero", 8),
    (0xC000_0095, "an integer overflow in a division", 8),
    (0xC000_008E, "a floating-point division by zero", 8),
    (0xC000_0090, "an invalid floating-point operation", 8),
    (0xC000_0091, "a floating-point overflow", 8),
    (0xC000_001D, "an illegal instruction (often undefined behaviour)", 4),
    (0xC000_0096, "a privileged instruction (often undefined behaviour)", 4),
    (0x8000_0003, "a breakpoint (often a failed check)", 5),
    (0xC000_0374, "a corrupted heap (a write outside an allocation, or a bad free)", 6),
    (0xC000_0409, "an abort (a failed check, or an overrun buffer)", 6),
    (0xC000_0417, "an invalid argument to the C library", 6),
    (0x4000_0015, "an abort", 6),
    (0xC000_0017, "a lack of memory", 6),
    (0xE06D_7363, "an uncaught C++ exception", 6),
    (0x2047_4343, "an uncaught C++ exception", 6),
    (CONTROL_C, "Ctrl-C or Ctrl-Break", 2),
];

/// These codes mean that the program never started, so they are not its fault.
const FAILURES_TO_START: &[(u32, &str)] = &[
    (0xC000_0135, "a DLL that it needs is not on PATH"),
    (0xC000_0139, "a DLL on PATH is not the version that it was built for"),
    (0xC000_0138, "a DLL on PATH is not the version that it was built for"),
    (0xC000_007B, "it or one of its DLLs is damaged, or is for another processor"),
    (0xC000_0142, "one of its DLLs failed to start"),
];

/// What an exit code stands for. The system's errors have a range of their own, which `exit(-1)` is not in.
pub(super) fn ending(code: u32) -> io::Result<Ending> {
    if let Some((_, cause)) = FAILURES_TO_START.iter().find(|(known, _)| *known == code) {
        return Err(io::Error::other(format!("{cause} (status {code:#010X})")));
    }
    let is_exception = code >> 16 == 0xC000 || EXCEPTIONS.iter().any(|(known, ..)| *known == code);
    Ok(if is_exception { Ending::Signalled(code as i32) } else { Ending::Exited(code as i32) })
}

pub(super) fn is_from_console(code: u32) -> bool {
    code == CONTROL_C
}

fn described(code: i32) -> Option<&'static (u32, &'static str, u8)> {
    EXCEPTIONS.iter().find(|(known, ..)| *known == code as u32)
}

/// An exception's description, such as `an integer division by zero, exception 0xC0000094`.
pub fn signal_name(code: i32) -> String {
    let meaning = described(code).map(|(_, meaning, _)| format!("{meaning}, "));
    format!("{}exception {code:#010X}", meaning.unwrap_or_default())
}

/// The exit code that a Unix shell would give for the matching signal.
pub fn shell_code_for(code: i32) -> u8 {
    128 + described(code).map_or(6, |&(.., signal)| signal)
}

/// Windows has no such limit.
pub fn survive_file_size_limit() {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exit_codes_exceptions_and_failures_to_start_are_told_apart() {
        assert_eq!(ending(-1i32 as u32).unwrap(), Ending::Exited(-1));
        assert_eq!(ending(3).unwrap(), Ending::Exited(3));
        assert_eq!(ending(0xC000_0602).unwrap(), Ending::Signalled(0xC000_0602_u32 as i32));
        assert!(ending(0xC000_0135).unwrap_err().to_string().contains("DLL"));
        assert_eq!(signal_name(0xC000_0094_u32 as i32), "an integer division by zero, exception 0xC0000094");
        assert_eq!(signal_name(0xC000_0602_u32 as i32), "exception 0xC0000602");
    }
}
