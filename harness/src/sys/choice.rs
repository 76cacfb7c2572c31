//! The choice between the tuned path and the plain one.

use std::io;

use super::plain::Plain;
use super::platform::Platform;

/// `JUDGE_PLATFORM=plain` makes Linux take the path of other Unixes, so that it can be tested.
#[cfg(target_os = "linux")]
fn is_tuned() -> bool {
    std::env::var_os("JUDGE_PLATFORM").is_none_or(|choice| choice != "plain")
}

/// With `filtered`, the calling process and all its programs are held to the sandbox's rules for system calls.
pub fn platform(filtered: bool) -> io::Result<Box<dyn Platform>> {
    #[cfg(target_os = "linux")]
    if is_tuned() {
        return Ok(Box::new(super::linux::Linux::new(filtered)?));
    }
    if filtered { Err(io::ErrorKind::Unsupported.into()) } else { Ok(Box::new(Plain::new()?)) }
}

pub fn check_sandbox() -> Result<(), String> {
    #[cfg(target_os = "linux")]
    if is_tuned() {
        return super::linux::check_sandbox();
    }
    Err("it needs Linux and its tuned path".to_owned())
}
