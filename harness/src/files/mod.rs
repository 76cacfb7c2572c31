//! Listing folders, comparing paths, and writing files.

mod decode;
mod write;

use std::ffi::OsStr;
use std::io::Read;
use std::path::{Component, Path, PathBuf};
use std::{env, fs, io};

use walkdir::WalkDir;

use crate::error::{Error, IoContext, Result};
use crate::sys;
use crate::text::{Pattern, grouped};

pub use crate::sys::{
    Stamp, home, is_executable, is_low_on_disk_space, is_null_device, leads_to, lock, make_executable, make_link,
    names_open_file, open_lock, os_string, retry_while_busy,
};
pub use decode::{Decoding, as_printed, decoded, open_decoded, open_regular, read_bytes, read_source, read_string};
pub use write::{Existing, check_disk_space, write, write_together, write_with};

// A few links can make a small folder seem to hold any number of entries.
const MOST_ENTRIES: usize = 2_000_000;
const MOST_LINKED_FOLDERS: usize = 10_000;

/// Whether every listing leaves out a file or folder with this name.
pub fn is_ignored(name: &OsStr) -> bool {
    reason_to_ignore(name).is_some()
}

fn reason_to_ignore(name: &OsStr) -> Option<&'static str> {
    match name.as_encoded_bytes() {
        [b'.', ..] => Some("its name starts with a dot"),
        [b'#'] | [b'#', .., b'#'] | [.., b'~'] => Some("it is named like an editor's backup"),
        b"__pycache__" => Some("it is Python's cache"),
        b"__MACOSX" => Some("macOS adds it to archives"),
        _ if name.eq_ignore_ascii_case("Thumbs.db") || name.eq_ignore_ascii_case("desktop.ini") => {
            Some("Windows adds it to folders")
        }
        _ => None,
    }
}

/// Whether a listing leaves out this path. The debug log says why.
fn is_left_out(path: &Path) -> bool {
    let reason = path.file_name().and_then(reason_to_ignore);
    reason.inspect(|reason| log::debug!("{} is ignored: {reason}", path.display())).is_some()
}

/// A folder that a tool fills, such as cargo's `target`.
pub fn is_generated(folder: &Path) -> bool {
    folder.ends_with("node_modules") || ["CACHEDIR.TAG", "pyvenv.cfg"].iter().any(|mark| folder.join(mark).exists())
}

/// Whether the path is a broken link with a name like a folder's. Skipping it could silently drop cases.
pub fn is_broken_folder_link(path: &Path) -> bool {
    path.extension().is_none() && path.is_symlink() && !path.exists()
}

/// A folder's direct entries, sorted, without the ignored ones. A missing folder has none.
pub fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let listing = match fs::read_dir(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound && !folder.is_symlink() => return Ok(Vec::new()),
        other => other.file("list", folder)?,
    };
    let mut paths = listing.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>().file("list", folder)?;
    paths.retain(|path| !is_left_out(path));
    paths.sort();
    Ok(paths)
}

/// Every file below a folder, unsorted. A broken link is included, so that using it gives an error.
pub fn walk(folder: &Path) -> impl Iterator<Item = Result<PathBuf>> {
    walk_without(folder, |_| false)
}

/// Like [`walk`], but does not enter `unwanted` folders.
pub fn walk_without(folder: &Path, unwanted: impl Fn(&Path) -> bool) -> impl Iterator<Item = Result<PathBuf>> {
    let entries = WalkDir::new(folder).min_depth(1).follow_links(true).into_iter();
    let mut entries = entries.filter_entry(move |entry| {
        let path = entry.path();
        if is_left_out(path) {
            return false;
        }
        let is_unwanted = entry.file_type().is_dir() && unwanted(path);
        if is_unwanted {
            let reason = || if is_generated(path) { "a tool generates it" } else { "it is not part of this search" };
            log::debug!("{} is ignored: {}", path.display(), reason());
        }
        !is_unwanted
    });
    let (mut seen, mut linked_folders) = (0, 0);
    std::iter::from_fn(move || {
        while seen <= MOST_ENTRIES && linked_folders <= MOST_LINKED_FOLDERS {
            seen += 1;
            match entries.next()? {
                Ok(entry) if entry.file_type().is_dir() => linked_folders += usize::from(entry.path_is_symlink()),
                Ok(entry) if seen <= MOST_ENTRIES => return Some(Ok(entry.into_path())),
                Ok(_) => {}
                Err(error) if error.path().is_some_and(is_left_out) => {}
                Err(error) => return Some(dangling_link(error, folder)),
            }
            if seen > MOST_ENTRIES || linked_folders > MOST_LINKED_FOLDERS {
                let limits =
                    format!("{} entries, or {} links to folders", grouped(MOST_ENTRIES), grouped(MOST_LINKED_FOLDERS));
                return Some(Err(Error::invalid(folder, format!("it holds more than the limit of {limits}"))));
            }
        }
        None
    })
}

fn dangling_link(error: walkdir::Error, folder: &Path) -> Result<PathBuf> {
    let path = error.path().unwrap_or(folder).to_owned();
    if path.is_symlink() && !path.exists() {
        return Ok(path);
    }
    let source = error.into_io_error().unwrap_or_else(|| io::Error::other("it links to a folder above it"));
    Err(Error::File { action: "list", path, source })
}

pub fn walk_sorted(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = walk(folder).collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

/// `path` without `folder` in front, if it is there.
pub fn below<'a>(path: &'a Path, folder: &Path) -> &'a Path {
    path.strip_prefix(folder).unwrap_or(path)
}

/// A file's extension, in lower case.
pub fn ending(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    walk(from).try_for_each(|path| path.and_then(|path| copy_into(&path, to, below(&path, from))))
}

/// Copies `file` to `folder/name`. `name` may include folders, which are created.
pub fn copy_into(file: &Path, folder: &Path, name: &Path) -> Result<()> {
    let target = folder.join(name);
    let folder = target.parent().unwrap_or(folder);
    fs::create_dir_all(folder).file("make", folder)?;
    // An earlier copy may be read-only.
    _ = fs::remove_file(&target);
    retry_while_busy(|| fs::copy(file, &target)).map(drop).file("write", &target)
}

/// Whether two paths lead to one file, or would once it was written.
pub fn is_same(first: &Path, second: &Path) -> bool {
    sys::is_same_file(first, second).unwrap_or_else(|| resolved(first) == resolved(second))
}

/// Expands a wildcard in the path's last part, which shells on Windows do not do. Without a match, returns the path.
pub fn expanded(path: &Path) -> Vec<PathBuf> {
    let name_of = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    if path.exists() {
        return vec![path.to_owned()];
    }
    let pattern = Pattern::new(&name_of(path));
    let names = entries(&path.with_file_name(".")).unwrap_or_default().into_iter().map(|entry| name_of(&entry));
    let found = Vec::from_iter(names.filter(|name| pattern.matches(name)).map(|name| path.with_file_name(name)));
    if found.is_empty() { vec![path.to_owned()] } else { found }
}

/// The absolute path without links or `..`. Unlike `canonicalize`, it gives a form that programs on Windows accept.
pub fn real(path: impl AsRef<Path>) -> io::Result<PathBuf> {
    sys::real_path(path.as_ref())
}

/// Like `fs::rename`, but retries while another program, such as a virus scanner, has the file open.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    retry_while_busy(|| fs::rename(from, to))
}

/// Like [`real`], but the last parts of the path need not exist.
pub fn resolved(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let found = path.ancestors().find_map(|start| Some(real(start).ok()?.join(below(&path, start))));
    normalized(found.as_ref().unwrap_or(&path))
}

/// Removes each `..` with the name before it, without looking at the file system.
pub fn normalized(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir && tidy.file_name().is_some() {
            tidy.pop();
        } else {
            tidy.push(part);
        }
    }
    tidy
}

pub fn stamp(path: &Path) -> Option<Stamp> {
    fs::metadata(path).ok().map(|status| Stamp::of(path, &status))
}

/// The program that a command's first word stands for. `base` is where relative paths start.
pub fn on_path(name: &str, base: &Path) -> Option<PathBuf> {
    let folders = if name.contains(std::path::is_separator) { vec![base.to_owned()] } else { search_path(base) };
    folders.into_iter().flat_map(|folder| sys::program_files(folder.join(name))).next()
}

/// The folders on PATH. `base` is where relative ones start.
pub fn search_path(base: &Path) -> Vec<PathBuf> {
    env::var_os("PATH").iter().flat_map(env::split_paths).map(|folder| base.join(folder)).collect()
}

/// Whether the file's first bytes are those of a compiled program, a library or a script.
pub fn is_program(path: &Path) -> bool {
    const MARKS: [&[u8]; 6] = [b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"MZ\x90\0", b"#!/", b"!<ar"];
    let mut start = Vec::new();
    _ = open_regular(path).map(|(file, _)| file.take(4).read_to_end(&mut start));
    MARKS.iter().any(|mark| start.starts_with(mark))
}
