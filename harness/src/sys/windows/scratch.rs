//! The judge's temporary folder. Nothing outlives a judge that is killed, so the next one removes its folder.

use std::ffi::OsString;
use std::fs::{self, File};
use std::os::windows::ffi::OsStringExt;
use std::os::windows::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::thread::JoinHandle;
use std::{io, thread};

use windows_sys::Win32::Storage::FileSystem::GetShortPathNameW;

use super::files::{empty_folder, real_path, retry_while_busy};
use super::handle::wide;

const PREFIX: &str = "judge-";

/// A file that marks a folder as a judge's, and that nobody else can open while that judge lives.
const MARK: &str = "in-use-by-judge";

/// The subfolder for everything else, so that the mark can be removed last.
const CONTENTS: &str = "0";

pub struct Scratch {
    top: PathBuf,
    contents: PathBuf,
    mark: Option<File>,
    sweeper: Option<JoinHandle<()>>,
}

impl Scratch {
    pub fn new(temporary: &Path) -> io::Result<Self> {
        let temporary = in_ascii_if_possible(real_path(temporary)?);
        let top = tempfile::Builder::new().prefix(PREFIX).tempdir_in(&temporary)?;
        let mark = File::options().write(true).create_new(true).share_mode(0).open(top.path().join(MARK))?;
        let contents = top.path().join(CONTENTS);
        fs::create_dir(&contents)?;
        let sweeper = thread::Builder::new().spawn(move || sweep(&temporary)).ok();
        Ok(Self { top: top.keep(), contents, mark: Some(mark), sweeper })
    }

    pub fn path(&self) -> &Path {
        &self.contents
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        _ = self.sweeper.take().map(JoinHandle::join);
        _ = self.mark.take().map(|mark| remove(&self.top, mark));
    }
}

fn sweep(temporary: &Path) {
    let entries = fs::read_dir(temporary).into_iter().flatten().flatten();
    for entry in entries.filter(|entry| entry.file_name().as_encoded_bytes().starts_with(PREFIX.as_bytes())) {
        if entry.file_type().is_ok_and(|kind| kind.is_dir())
            && let Ok(mark) = File::options().write(true).share_mode(0).open(entry.path().join(MARK))
        {
            _ = remove(&entry.path(), mark);
        }
    }
}

/// A folder that cannot be removed now keeps its mark, so that a later judge tries again.
fn remove(top: &Path, mark: File) -> io::Result<()> {
    let contents = top.join(CONTENTS);
    if contents.exists() {
        empty_folder(&contents)?;
        retry_while_busy(|| fs::remove_dir(&contents))?;
    }
    drop(mark);
    retry_while_busy(|| fs::remove_file(top.join(MARK)))?;
    retry_while_busy(|| fs::remove_dir(top))
}

/// Many compilers cannot write below a name that is not in the system's code page, as a user's own often is not.
/// Most drives keep a second, short name for each file.
fn in_ascii_if_possible(folder: PathBuf) -> PathBuf {
    if folder.as_os_str().is_ascii() {
        return folder;
    }
    let (long, mut short) = (wide(&folder), [0; 1024]);
    // SAFETY: the call writes at most the length that it is given. If that is too little, it returns more.
    let length = unsafe { GetShortPathNameW(long.as_ptr(), short.as_mut_ptr(), short.len() as u32) } as usize;
    let short = short.get(..length).map(OsString::from_wide).filter(|short| !short.is_empty() && short.is_ascii());
    short.map_or(folder, PathBuf::from)
}
