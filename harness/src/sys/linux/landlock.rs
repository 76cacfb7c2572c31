//! The sandbox's Landlock half: which files a program may touch, and whom it may signal.

use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use ::landlock::{
    ABI, Access, AccessFs, AccessNet, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreated,
    RulesetCreatedAttr, RulesetError, Scope, path_beneath_rules,
};

use crate::sys::unix::io::checked;

/// The first version that needs no fallback rules.
const NEWEST: i32 = 6;

/// This variable makes the sandbox act as on an older kernel, for tests.
const CAP: &str = "JUDGE_LANDLOCK_VERSION";

const RULESETS_KEPT: usize = 16;

#[derive(Clone, Copy)]
pub struct Version(ABI);

impl Version {
    pub fn in_use() -> Self {
        const ASK_FOR_VERSION: u32 = 1;
        static IN_USE: OnceLock<Version> = OnceLock::new();
        *IN_USE.get_or_init(|| {
            // SAFETY: with this flag, the call reads nothing and makes nothing.
            let of_kernel =
                unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0usize, 0usize, ASK_FOR_VERSION) };
            Self(ABI::from((of_kernel as i32).min(NEWEST).min(cap().unwrap_or(0))))
        })
    }

    /// Linux 5.19, which also lets a held call wait without being interrupted.
    pub fn can_hold_through_signals(self) -> bool {
        self.0 >= ABI::V2
    }

    /// Linux 6.2.
    pub fn guards_truncation(self) -> bool {
        self.0 >= ABI::V3
    }

    /// Linux 6.12.
    pub fn guards_signals(self) -> bool {
        self.0 >= ABI::V6
    }

    fn deny_everything(self) -> Result<RulesetCreated, RulesetError> {
        let mut ruleset = Ruleset::default()
            .set_compatibility(CompatLevel::HardRequirement)
            .handle_access(AccessFs::from_all(self.0))?;
        if self.0 >= ABI::V4 {
            ruleset = ruleset.handle_access(AccessNet::from_all(self.0))?;
        }
        if self.guards_signals() {
            ruleset = ruleset.scope(Scope::from_all(self.0))?;
        }
        ruleset.create()
    }
}

fn cap() -> Result<i32, String> {
    let Some(value) = std::env::var_os(CAP).filter(|value| !value.is_empty()) else { return Ok(NEWEST) };
    value.to_str().and_then(|value| value.parse::<u8>().ok()).map(i32::from).ok_or(format!("{CAP} is not a number"))
}

pub fn check() -> Result<(), String> {
    cap()?;
    Version::in_use().deny_everything().map(drop).map_err(|_| {
        "it cannot keep a program from your files without Landlock, which needs Linux 5.15 or later, with `landlock` \
         among its security modules"
            .to_owned()
    })
}

fn build(readable: &[PathBuf], writable: &Path) -> Result<Option<OwnedFd>, RulesetError> {
    let version = Version::in_use();
    let (all, to_read) = (AccessFs::from_all(version.0), AccessFs::from_read(version.0));
    let devices = AccessFs::MakeChar | AccessFs::MakeBlock | AccessFs::IoctlDev;
    let (listable, readable): (Vec<_>, Vec<_>) =
        readable.iter().partition(|path| path.as_os_str().as_encoded_bytes().ends_with(b"/"));
    let ruleset = version
        .deny_everything()?
        .add_rules(path_beneath_rules(listable, AccessFs::ReadDir))?
        .add_rules(path_beneath_rules(readable, to_read))?
        .add_rules(path_beneath_rules([writable], all & !devices))?
        .add_rules(path_beneath_rules(
            ["/dev/null"],
            all & (AccessFs::ReadFile | AccessFs::WriteFile | AccessFs::Truncate),
        ))?;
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

/// Confines the calling process permanently. Does not allocate.
pub fn enter(ruleset: BorrowedFd) -> io::Result<()> {
    rustix::thread::set_no_new_privs(true)?;
    // SAFETY: a plain system call on an open descriptor.
    checked(unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0) }).map(drop)
}
