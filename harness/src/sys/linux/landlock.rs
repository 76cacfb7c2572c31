//! The sandbox's Landlock half: which files a program may touch, and whom it may signal.

use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::path::{Path, PathBuf};

use ::landlock::{
    ABI, Access, AccessFs, AccessNet, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreated,
    RulesetCreatedAttr, RulesetError, Scope, path_beneath_rules,
};

use crate::sys::unix::io::checked;

/// The first version that keeps signals inside the sandbox.
const VERSION: ABI = ABI::V6;

const RULESETS_KEPT: usize = 16;

fn deny_everything() -> Result<RulesetCreated, RulesetError> {
    Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(AccessFs::from_all(VERSION))?
        .handle_access(AccessNet::from_all(VERSION))?
        .scope(Scope::from_all(VERSION))?
        .create()
}

pub fn check() -> Result<(), String> {
    deny_everything().map(drop).map_err(|_| "it needs Linux 6.12 or later, with Landlock turned on".to_owned())
}

fn build(readable: &[PathBuf], writable: &Path) -> Result<Option<OwnedFd>, RulesetError> {
    let devices = AccessFs::MakeChar | AccessFs::MakeBlock | AccessFs::IoctlDev;
    let (listable, readable): (Vec<_>, Vec<_>) =
        readable.iter().partition(|path| path.as_os_str().as_encoded_bytes().ends_with(b"/"));
    let ruleset = deny_everything()?
        .add_rules(path_beneath_rules(listable, AccessFs::ReadDir))?
        .add_rules(path_beneath_rules(readable, AccessFs::from_read(VERSION)))?
        .add_rules(path_beneath_rules([writable], AccessFs::from_all(VERSION) & !devices))?
        .add_rules(path_beneath_rules(["/dev/null"], AccessFs::ReadFile | AccessFs::WriteFile | AccessFs::Truncate))?;
    Ok(ruleset.into())
}

/// A launcher's recent rulesets: building one is slow, and entering one is nearly free.
#[derive(Default)]
pub struct Rulesets(Vec<(Vec<PathBuf>, OwnedFd)>);

impl Rulesets {
    /// `writable` is the same for all of a launcher's programs.
    pub fn get(&mut self, readable: &[PathBuf], writable: &Path) -> io::Result<BorrowedFd<'_>> {
        let same = |known: &[PathBuf]| {
            known.iter().map(|path| path.as_os_str()).eq(readable.iter().map(|path| path.as_os_str()))
        };
        let index = match self.0.iter().position(|(known, _)| same(known)) {
            Some(index) => index,
            None => {
                let ruleset = build(readable, writable).map_err(io::Error::other)?.ok_or(io::ErrorKind::Unsupported)?;
                self.0.truncate(RULESETS_KEPT - 1);
                self.0.insert(0, (readable.to_vec(), ruleset));
                0
            }
        };
        Ok(self.0[index].1.as_fd())
    }
}

/// Confines the calling process for good. Does not allocate.
pub fn enter(ruleset: BorrowedFd) -> io::Result<()> {
    rustix::thread::set_no_new_privs(true)?;
    // SAFETY: a plain system call on an open descriptor.
    checked(unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0) }).map(drop)
}
