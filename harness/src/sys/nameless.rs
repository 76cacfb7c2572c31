//! A file that gets its name only when it is complete. The system removes it if the judge dies before that.

use std::fs::File;
use std::io;
use std::path::Path;

pub struct NamelessFile(pub File);

#[cfg(target_os = "linux")]
impl NamelessFile {
    const OPEN_FILES: &str = "/proc/self/fd";

    /// `None` if the folder's file system cannot make one.
    pub fn create_in(folder: &Path) -> Option<Self> {
        use rustix::fs::{Mode, OFlags};
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let file = rustix::fs::open(folder, flags, Mode::from_raw_mode(0o666)).ok()?;
        Path::new(Self::OPEN_FILES).is_dir().then(|| Self(file.into()))
    }

    pub fn name(&self, path: &Path) -> io::Result<()> {
        use rustix::fs::{AtFlags, CWD};
        use std::os::fd::AsRawFd;
        let open_file = format!("{}/{}", Self::OPEN_FILES, self.0.as_raw_fd());
        Ok(rustix::fs::linkat(CWD, open_file, CWD, path, AtFlags::SYMLINK_FOLLOW)?)
    }
}

/// Only Linux has such files.
#[cfg(not(target_os = "linux"))]
impl NamelessFile {
    pub fn create_in(_: &Path) -> Option<Self> {
        None
    }

    pub fn name(&self, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
