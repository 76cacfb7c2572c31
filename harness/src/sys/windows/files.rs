//! The file operations that the standard library lacks.

use std::ffi::OsString;
use std::fs::{self, File, Metadata};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Seek};
use std::ops::Range;
use std::os::windows::fs::{MetadataExt, OpenOptionsExt};
use std::os::windows::io::{AsHandle, AsRawHandle};
use std::path::{Component, Path, PathBuf, Prefix};
use std::ptr;
use std::time::{Duration, SystemTime};

use windows_sys::Win32::Foundation::{
    ERROR_ACCESS_DENIED, ERROR_DELETE_PENDING, ERROR_DIR_NOT_EMPTY, ERROR_LOCK_VIOLATION, ERROR_SHARING_VIOLATION,
    ERROR_USER_MAPPED_FILE,
};
use windows_sys::Win32::Storage::FileSystem::{
    BY_HANDLE_FILE_INFORMATION, FILE_BASIC_INFO, FILE_FLAG_BACKUP_SEMANTICS, FILE_READ_ATTRIBUTES, FILE_TYPE_DISK,
    FILE_WRITE_ATTRIBUTES, FileBasicInfo, GetDiskFreeSpaceExW, GetFileInformationByHandle,
    GetFileInformationByHandleEx, GetFileType, LOCKFILE_EXCLUSIVE_LOCK, LOCKFILE_FAIL_IMMEDIATELY, LockFileEx,
    UnlockFile,
};
use windows_sys::Win32::System::IO::OVERLAPPED;

use super::handle::{checked, is_error, wide};
use crate::sys::stamp::Stamp;
use crate::text::units::MIB;

/// The extensions of files that run without a special shell, in the order that `cmd` tries them.
const PROGRAM_ENDINGS: [&str; 4] = ["com", "exe", "bat", "cmd"];

/// The errors from reading, and from moving or removing, a file that another program has open.
const HELD: [u32; 2] = [ERROR_SHARING_VIOLATION, ERROR_LOCK_VIOLATION];
const HELD_IN_PLACE: [u32; 4] =
    [ERROR_ACCESS_DENIED, ERROR_DELETE_PENDING, ERROR_DIR_NOT_EMPTY, ERROR_USER_MAPPED_FILE];

/// About two seconds in all.
const PAUSES_MS: [u64; 10] = [1, 4, 15, 30, 50, 100, 200, 400, 600, 600];

/// File times are in tenths of a microsecond, from 1601.
const UNIX_EPOCH_AS_FILE_TIME: u64 = 116_444_736_000_000_000;

/// Opens a file or a folder without blocking other programs' access to it.
fn open_for(access: u32, path: &Path) -> io::Result<File> {
    File::options().access_mode(access).custom_flags(FILE_FLAG_BACKUP_SEMANTICS).open(path)
}

/// The volume, and the file's number on it. Pipes and consoles have none, and nor do some network drives.
fn identity(file: &impl AsHandle) -> Option<(u32, u64)> {
    let (handle, mut facts) = (file.as_handle().as_raw_handle(), BY_HANDLE_FILE_INFORMATION::default());
    // SAFETY: the handle is borrowed, and the record outlives the call.
    let is_known =
        unsafe { GetFileType(handle) == FILE_TYPE_DISK && GetFileInformationByHandle(handle, &mut facts) != 0 };
    let number = u64::from(facts.nFileIndexHigh) << 32 | u64::from(facts.nFileIndexLow);
    (is_known && number != 0).then_some((facts.dwVolumeSerialNumber, number))
}

fn identity_at(path: &Path) -> Option<(u32, u64)> {
    identity(&open_for(FILE_READ_ATTRIBUTES, path).ok()?)
}

/// The time of the last change. FAT does not store it, and gives 0.
fn change_time(file: &File) -> Option<u64> {
    let (mut facts, size) = (FILE_BASIC_INFO::default(), size_of::<FILE_BASIC_INFO>() as u32);
    // SAFETY: the record is of the class that is asked for, and the call is given its size.
    checked(unsafe {
        GetFileInformationByHandleEx(file.as_raw_handle(), FileBasicInfo, (&raw mut facts).cast(), size)
    })
    .ok()?;
    Some(facts.ChangeTime as u64).filter(|&time| time != 0)
}

impl Stamp {
    pub fn of(path: &Path, status: &Metadata) -> Self {
        let file = open_for(FILE_READ_ATTRIBUTES, path).ok();
        let number = file.as_ref().and_then(identity).map_or(0, |(_, number)| number);
        Self::from_parts([
            number,
            status.len(),
            status.last_write_time(),
            file.as_ref().and_then(change_time).unwrap_or(0),
        ])
    }
}

/// When a file last changed. Copying or unpacking sets the modification time back, but not this.
pub fn changed_at(path: &Path, status: &Metadata) -> SystemTime {
    let time = open_for(FILE_READ_ATTRIBUTES, path).ok().as_ref().and_then(change_time);
    let ticks = time.unwrap_or(status.last_write_time()).saturating_sub(UNIX_EPOCH_AS_FILE_TIME);
    SystemTime::UNIX_EPOCH + Duration::from_nanos(ticks.saturating_mul(100))
}

/// The absolute path, without links, and without the `\\?\` that compilers and `cmd` do not accept.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    // The drivers of some RAM disks and shared folders cannot tell a file's final name.
    let real =
        path.canonicalize().or_else(|error| if path.exists() { std::path::absolute(path) } else { Err(error) })?;
    Ok(without_verbatim_start(&real).unwrap_or(real))
}

fn without_verbatim_start(path: &Path) -> Option<PathBuf> {
    let mut parts = path.components();
    let Component::Prefix(start) = parts.next()? else { return None };
    let start = match start.kind() {
        Prefix::VerbatimDisk(letter) => OsString::from(format!(r"{}:\", char::from(letter))),
        Prefix::VerbatimUNC(server, share) => {
            OsString::from_iter([r"\\".as_ref(), server, r"\".as_ref(), share, r"\".as_ref()])
        }
        _ => return None,
    };
    Some(Path::new(&start).join(PathBuf::from_iter(parts.filter(|part| *part != Component::RootDir))))
}

fn again_while<T>(is_passing: impl Fn(&io::Error) -> bool, mut call: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    for pause in PAUSES_MS {
        match call() {
            Err(error) if is_passing(&error) => std::thread::sleep(Duration::from_millis(pause)),
            result => return result,
        }
    }
    call()
}

/// Retries a change. Virus scanners, indexers, editors and programs that have just ended keep a file open briefly.
pub fn retry_while_busy<T>(change: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    again_while(|error| is_error(error, &HELD) || is_error(error, &HELD_IN_PLACE), change)
}

/// Like [`retry_while_busy`], for an operation that only reads a file.
pub(super) fn once_readable<T>(read: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    again_while(|error| is_error(error, &HELD), read)
}

/// Sets the modification time of a file or a folder to now.
pub fn touch(path: &Path) -> io::Result<()> {
    open_for(FILE_WRITE_ATTRIBUTES, path)?.set_modified(SystemTime::now())
}

/// The files that could be run by the name `path`, in the order to try them.
pub fn program_files(path: PathBuf) -> impl Iterator<Item = PathBuf> {
    let ending = path.extension().unwrap_or_default();
    let candidates = if PROGRAM_ENDINGS.iter().any(|known| ending.eq_ignore_ascii_case(known)) {
        vec![path]
    } else {
        let with = |ending: &str| PathBuf::from(OsString::from_iter([path.as_os_str(), ".".as_ref(), ending.as_ref()]));
        PROGRAM_ENDINGS.map(with).into()
    };
    candidates.into_iter().filter(|path| path.is_file())
}

/// On Windows the extension makes a file executable, not the permissions.
pub fn is_executable(_: &Metadata) -> bool {
    false
}

pub fn make_executable(_: &Path) -> io::Result<()> {
    Ok(())
}

pub fn make_link(target: &Path, link: &Path) -> io::Result<()> {
    std::os::windows::fs::symlink_file(target, link)
}

/// A folder inherits its parent's permissions, and those of `%LOCALAPPDATA%` admit only its owner.
pub fn make_private_folder(path: &Path) -> io::Result<()> {
    std::fs::create_dir_all(path)
}

/// Only tracing needs this, and Windows has no tracing.
pub fn needs_privileges(_: &Path) -> bool {
    false
}

/// A file's name from its bytes. Bytes that are not Unicode give a name that no file has.
pub fn os_string(bytes: Vec<u8>) -> OsString {
    String::from_utf8_lossy(&bytes).into_owned().into()
}

/// `None` unless both files exist.
pub fn is_same_file(first: &Path, second: &Path) -> Option<bool> {
    Some(identity_at(first)? == identity_at(second)?)
}

/// Whether `stream`, such as stdout, goes to the file at `path`.
pub fn leads_to(stream: impl AsHandle, path: &Path) -> bool {
    !names_open_file(path) && identity(&stream).is_some_and(|own| identity_at(path) == Some(own))
}

/// Whether the path stands for a device or a pipe, as `CON` does.
pub fn names_open_file(path: &Path) -> bool {
    std::path::absolute(path).is_ok_and(|path| path.as_os_str().as_encoded_bytes().starts_with(br"\\.\"))
}

pub fn is_null_device(path: &Path) -> bool {
    ["nul", r"\\.\nul", "/dev/null"].iter().any(|name| path.as_os_str().eq_ignore_ascii_case(name))
}

/// A file to copy an input into, so that a program never holds the case itself. It is deleted when it is closed.
pub fn input_file(scratch: &Path) -> io::Result<File> {
    tempfile::tempfile_in(scratch)
}

/// Makes a filled [`input_file`] ready to be read.
pub fn seal(mut file: File) -> io::Result<File> {
    file.rewind().map(|()| file)
}

/// Opens a file for reading. A folder opens too, so that the caller can say what it is.
pub fn open_without_waiting(path: &Path) -> io::Result<File> {
    once_readable(|| File::options().read(true).custom_flags(FILE_FLAG_BACKUP_SEMANTICS).open(path))
}

/// A folder cannot be locked, so a file in it is locked instead.
fn open_in(folder: &Path, name: &str) -> io::Result<File> {
    once_readable(|| File::options().read(true).write(true).create(true).truncate(false).open(folder.join(name)))
}

/// Opens the file to [`lock`] for exclusive use of a folder.
pub fn open_lock(folder: &Path) -> io::Result<File> {
    open_in(folder, ".lock")
}

fn halves(number: u64) -> (u32, u32) {
    (number as u32, (number >> 32) as u32)
}

/// False if the flags say not to wait, and another handle has locked some of the bytes.
fn lock_bytes(file: &File, bytes: Range<u64>, flags: u32) -> io::Result<bool> {
    let (mut place, (low, high)) = (OVERLAPPED::default(), halves(bytes.end - bytes.start));
    (place.Anonymous.Anonymous.Offset, place.Anonymous.Anonymous.OffsetHigh) = halves(bytes.start);
    // SAFETY: the file is not an overlapped one, so the call is done with the record when it returns.
    match checked(unsafe { LockFileEx(file.as_raw_handle(), flags, 0, low, high, &mut place) }) {
        Err(error) if is_error(&error, &[ERROR_LOCK_VIOLATION]) => Ok(false),
        other => other.map(|()| true),
    }
}

/// Takes a lock that lasts until the file is closed. False if another process has it.
pub fn lock(file: &File) -> io::Result<bool> {
    lock_bytes(file, 0..1, LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY)
}

/// Claims on numbers, which other processes can see. They last until this is dropped or its process dies.
///
/// Each number has a range of an empty file, and a claim is a shared lock on one byte of it. On Windows a handle
/// conflicts with its own locks, so each `Claims` has its own byte, and tests only the bytes on either side.
pub struct Claims {
    file: File,
    own_byte: u64,
}

impl Claims {
    const STRETCH: u64 = 1 << 30;

    pub fn on(folder: &Path) -> io::Result<Self> {
        let own_byte = 1 + RandomState::new().hash_one(()) % (Self::STRETCH - 2);
        Ok(Self { file: open_in(folder, "judge-claims")?, own_byte })
    }

    pub fn claim(&self, number: u32) -> io::Result<()> {
        let byte = u64::from(number) * Self::STRETCH + self.own_byte;
        lock_bytes(&self.file, byte..byte + 1, 0).map(drop)
    }

    /// Whether another `Claims` on the same folder has claimed the number.
    pub fn is_claimed(&self, number: u32) -> bool {
        let start = u64::from(number) * Self::STRETCH;
        let own = start + self.own_byte;
        [start..own, own + 1..start + Self::STRETCH].into_iter().any(|bytes| self.is_locked(bytes))
    }

    fn is_locked(&self, bytes: Range<u64>) -> bool {
        let locked = lock_bytes(&self.file, bytes.clone(), LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY);
        if let Ok(true) = locked {
            let (start, length) = (halves(bytes.start), halves(bytes.end - bytes.start));
            // SAFETY: the handle is open.
            unsafe { UnlockFile(self.file.as_raw_handle(), start.0, start.1, length.0, length.1) };
        }
        matches!(locked, Ok(false))
    }
}

/// Removes all that a folder holds, even what a program has made read-only.
pub fn empty_folder(folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let (path, status) = (entry.path(), entry.metadata()?);
        if status.is_dir() {
            empty_folder(&path)?;
        }
        let mut permissions = status.permissions();
        if permissions.readonly() && !status.is_symlink() {
            #[expect(clippy::permissions_set_readonly_false, reason = "here it is one flag, and grants nothing")]
            permissions.set_readonly(false);
            fs::set_permissions(&path, permissions)?;
        }
        let is_folder = status.is_dir() || std::os::windows::fs::FileTypeExt::is_symlink_dir(&status.file_type());
        retry_while_busy(|| if is_folder { fs::remove_dir(&path) } else { fs::remove_file(&path) })?;
    }
    Ok(())
}

pub fn check_writable(folder: &Path) -> io::Result<()> {
    tempfile::tempfile_in(folder).map(drop)
}

/// Whether a full disk is likely to stop a compiler that writes in `folder`.
pub fn is_low_on_disk_space(folder: &Path) -> bool {
    const AMPLE: u64 = 256 * MIB;
    let (folder, mut free) = (wide(folder), 0);
    // SAFETY: the name and the count outlive the call.
    unsafe { GetDiskFreeSpaceExW(folder.as_ptr(), &mut free, ptr::null_mut(), ptr::null_mut()) != 0 && free < AMPLE }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn real_paths_have_the_usual_form() {
        for (verbatim, usual) in
            [(r"\\?\C:\a\b", r"C:\a\b"), (r"\\?\C:\", r"C:\"), (r"\\?\UNC\host\s\a", r"\\host\s\a")]
        {
            assert_eq!(without_verbatim_start(verbatim.as_ref()).unwrap().as_os_str(), usual);
        }
    }

    #[test]
    fn a_claim_is_seen_by_others_until_it_is_dropped() {
        let folder = tempfile::tempdir().unwrap();
        let [ours, theirs] = [(); 2].map(|()| Claims::on(folder.path()).unwrap());
        ours.claim(u32::MAX).unwrap();
        assert!(theirs.is_claimed(u32::MAX) && !theirs.is_claimed(7) && !ours.is_claimed(u32::MAX));
        drop(ours);
        assert!(!theirs.is_claimed(u32::MAX));
    }

    #[test]
    fn a_file_that_is_held_for_a_moment_is_waited_for() {
        let folder = tempfile::tempdir().unwrap();
        let (from, to) = (folder.path().join("from"), folder.path().join("to"));
        let mut holder = Some(File::options().write(true).create_new(true).share_mode(0).open(&from).unwrap());
        let mut tries = 0;
        let renamed = retry_while_busy(|| {
            tries += 1;
            fs::rename(&from, &to).inspect_err(|_| holder = None)
        });
        assert!(renamed.is_ok() && tries > 1 && to.exists());
    }
}
