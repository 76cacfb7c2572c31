//! The choice between the tuned path and the plain one.

use std::io;

#[cfg(target_os = "macos")]
use crate::sys::macos::SAMPLER;
use crate::sys::unix::plain::Plain;
use crate::sys::unix::platform::Platform;
#[cfg(not(target_os = "macos"))]
use crate::sys::unix::ps::SAMPLER;

/// `JUDGE_PLATFORM=plain` makes Linux take the path of other Unixes, so that it can be tested.
pub fn is_tuned() -> bool {
    cfg!(target_os = "linux") && std::env::var_os("JUDGE_PLATFORM").is_none_or(|choice| choice != "plain")
}

/// With `filtered`, the sandbox's rules for system calls apply to the calling process and all its programs.
pub fn platform(filtered: bool) -> io::Result<Box<dyn Platform>> {
    #[cfg(target_os = "linux")]
    if is_tuned() {
        return Ok(Box::new(crate::sys::linux::Linux::new(filtered)?));
    }
    if filtered { Err(io::ErrorKind::Unsupported.into()) } else { Ok(Box::new(Plain::new(SAMPLER)?)) }
}

pub fn check_sandbox() -> Result<(), String> {
    #[cfg(target_os = "linux")]
    if is_tuned() {
        return crate::sys::linux::check_sandbox();
    }
    Err(if cfg!(target_os = "linux") { "JUDGE_PLATFORM=plain turns it off" } else { "it needs Linux" }.to_owned())
}
