//! Zip files, unpacked into the cache so that the rest of the judge sees only folders.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};

use serde::{Deserialize, Serialize};
use zip::ZipArchive;
use zip::result::ZipError;

use super::{Cache, Digest, Section};
use crate::error::{Error, IoContext, Result};
use crate::files;
use crate::text::{GIB, count, escape, fault_on_windows, show_size};

const MAX_MEMBERS: usize = 100_000;
const SIZE_LIMIT: u64 = 4 * GIB;
const LONGEST_CHAIN_OF_LINKS: usize = 40;
const LONGEST_LINK: u64 = 4096;

/// The endings of archives and compressed files. The judge opens only zips.
#[rustfmt::skip]
const PACKED_ENDINGS: &[&str] = &[
    "zip", "kpp", "zipx", "tar", "gz", "tgz", "bz2", "tbz", "tbz2", "xz", "txz", "zst", "tzst", "lz", "lz4", "lzma", "z",
    "7z", "rar", "cab", "arj",
];

/// Whether the file is named like an archive, or like one part of an archive such as `tests.7z.001`.
pub fn is_packed(path: &Path) -> bool {
    let ending = files::ending(path);
    let is_part = ending.len() == 3 && ending.bytes().all(|byte| byte.is_ascii_digit());
    let ending = if is_part { files::ending(&path.with_extension("")) } else { ending };
    PACKED_ENDINGS.contains(&ending.as_str()) && !path.is_dir()
}

pub fn is_zip(path: &Path) -> bool {
    ["zip", "kpp"].contains(&files::ending(path).as_str()) && !path.is_dir()
}

/// The archives that are in use. Their folders last for as long as any copy of this does.
#[derive(Clone, Default)]
pub struct Archives(Arc<Mutex<Opened>>);

#[derive(Default)]
struct Opened {
    cache: Option<Cache>,
    /// Each folder, with the archive that it came from.
    origins: Vec<(PathBuf, PathBuf)>,
}

/// Names the folder within a cache entry, and tells whether anything in it has changed since.
#[derive(Serialize, Deserialize)]
struct UnpackedFolder {
    folder: String,
    stamps: String,
}

impl Archives {
    /// Returns a folder that is named after the archive and holds its members.
    pub fn open(&self, archive: &Path) -> Result<PathBuf> {
        let (file, _) = files::open_regular(archive)?;
        let mut opened = self.opened();
        let cache = match &mut opened.cache {
            Some(cache) => cache,
            none => none.insert(Cache::open().map_err(|error| {
                Error::invalid(archive, format!("it must be unpacked into the cache, but the judge {error}"))
            })?),
        };
        let entry = cache.claim(Section::Archives, &Digest::of((archive, files::stamp(archive))));
        let stem = archive.file_stem().filter(|stem| !files::is_ignored(stem)).unwrap_or("archive".as_ref());
        let record = cache.record_at(entry.join("manifest.json"));
        let known = record.load::<UnpackedFolder>().filter(|known| stamps(&entry.join(&known.folder)) == known.stamps);
        let name = match known {
            Some(known) => known.folder,
            None => {
                fs::create_dir_all(&entry).file("make", &entry)?;
                let unpacked = tempfile::Builder::new().prefix("files-").tempdir_in(&entry).file("write to", &entry)?;
                unpack(file, &unpacked.path().join(stem)).map_err(|cause| Error::invalid(archive, cause))?;
                let folder = unpacked.keep();
                cache.note_growth(&folder);
                let name = escape::path(files::below(&folder, &entry));
                record.save(&UnpackedFolder { stamps: stamps(&folder), folder: name.clone() });
                name
            }
        };
        let folder = entry.join(name).join(stem);
        opened.origins.push((folder.clone(), archive.to_owned()));
        Ok(folder)
    }

    /// The path as the user knows it, such as `tests.zip/1.in`, if it is in an archive.
    pub fn origin(&self, path: &Path) -> Option<PathBuf> {
        let opened = self.opened();
        let (folder, archive) = opened.origins.iter().find(|(folder, _)| path.starts_with(folder))?;
        Some(archive.iter().chain(files::below(path, folder)).collect())
    }

    /// Each unpacked folder, with its archive.
    pub fn all(&self) -> Vec<(PathBuf, PathBuf)> {
        self.opened().origins.clone()
    }

    fn opened(&self) -> MutexGuard<'_, Opened> {
        self.0.lock().expect("unpacking does not panic")
    }
}

fn stamps(folder: &Path) -> String {
    let paths = files::walk_sorted(folder).ok();
    Digest::of(paths.map(|paths| Vec::from_iter(paths.into_iter().map(|path| (files::stamp(&path), path)))))
}

/// Only plain files and folders are made, so no member can lead out of `folder`.
fn unpack(file: File, folder: &Path) -> Result<(), String> {
    let mut archive = ZipArchive::new(BufReader::new(file)).map_err(describe)?;
    if archive.has_duplicate_names() {
        return Err("two of its members have the same name".to_owned());
    }
    let sizes = (0..archive.len()).map(|index| archive.by_index_data(index).map(|member| u128::from(member.size())));
    let mut totals = Totals::default();
    totals.add(archive.len(), sizes.sum::<Result<u128, _>>().map_err(describe)?)?;
    fs::create_dir(folder).map_err(unwritable)?;
    let mut links = Links::new();
    for index in 0..archive.len() {
        let name = archive.name_for_index(index).expect("it is in range").map_err(describe)?.into_owned();
        unpack_member(&mut archive, index, &name, folder, &mut links)
            .map_err(|cause| format!("at the member `{}`, {cause}", escape::line(&name)))?;
    }
    replace_links(links, folder, &mut totals)
}

/// What has been unpacked so far.
#[derive(Default)]
struct Totals {
    members: usize,
    bytes: u128,
}

impl Totals {
    fn add(&mut self, members: usize, bytes: u128) -> Result<(), String> {
        self.members += members;
        self.bytes += bytes;
        if self.members > MAX_MEMBERS {
            Err(format!("it has more than the limit of {}", count(MAX_MEMBERS, "member")))
        } else if self.bytes > SIZE_LIMIT.into() {
            Err(format!("unpacked, it is over the limit of {}", show_size(SIZE_LIMIT)))
        } else {
            Ok(())
        }
    }
}

/// The path of each link, with the path that it leads to.
type Links = BTreeMap<PathBuf, PathBuf>;

/// Puts the file or the folder that each link leads to in the link's place.
fn replace_links(mut links: Links, folder: &Path, totals: &mut Totals) -> Result<(), String> {
    let name = |link: &Path| escape::path(files::below(link, folder));
    for _ in 0..LONGEST_CHAIN_OF_LINKS {
        // A link waits for the links on the way to its target, and for those inside it.
        let must_wait = |target: &PathBuf| {
            target.ancestors().any(|above| links.contains_key(above))
                || links.range::<PathBuf, _>(target..).next().is_some_and(|(next, _)| next.starts_with(target))
        };
        let (waiting, ready): (Links, Links) = links.clone().into_iter().partition(|(_, target)| must_wait(target));
        for (link, target) in &ready {
            replace_link(link, target, totals).map_err(|cause| format!("at the member `{}`, {cause}", name(link)))?;
        }
        links = waiting;
    }
    links.keys().next().map_or(Ok(()), |link| {
        Err(format!("the link `{}` leads in a circle, or through over {LONGEST_CHAIN_OF_LINKS} links", name(link)))
    })
}

fn replace_link(link: &Path, target: &Path, totals: &mut Totals) -> Result<(), String> {
    if !target.exists() {
        return Err("the link leads to a file that the archive lacks; pack the file itself".to_owned());
    } else if link.exists() {
        return Err(unwritable(io::ErrorKind::AlreadyExists.into()));
    }
    let is_folder = target.is_dir();
    let originals = if is_folder {
        files::walk_sorted(target).map_err(|error| error.to_string())?
    } else {
        vec![target.to_owned()]
    };
    totals.add(if is_folder { originals.len() } else { 0 }, 0)?;
    for original in originals {
        let copy = PathBuf::from_iter(link.iter().chain(files::below(&original, target)));
        fs::create_dir_all(copy.parent().unwrap_or(link)).map_err(unwritable)?;
        // A hard link takes no space, but not every file system has them.
        if fs::hard_link(&original, &copy).is_err() {
            totals.add(0, fs::copy(&original, &copy).map_err(unwritable)?.into())?;
        }
    }
    Ok(())
}

/// A link is not created here, but added to `links`.
fn unpack_member(
    archive: &mut ZipArchive<BufReader<File>>,
    index: usize,
    name: &str,
    folder: &Path,
    links: &mut Links,
) -> Result<(), String> {
    // Some Windows tools write backslashes.
    let parts = Vec::from_iter(name.split(['/', '\\']).filter(|part| !["", "."].contains(part)));
    if name.starts_with(['/', '\\']) || parts.contains(&"..") || parts.first().is_some_and(|part| part.ends_with(':')) {
        return Err("the name leads out of the archive".to_owned());
    } else if parts.is_empty() || parts.iter().any(|part| files::is_ignored(part.as_ref())) {
        return Ok(());
    } else if let Some(fault) = parts.iter().find_map(|part| fault_on_windows(part)) {
        return Err(format!("the name cannot be used: {fault}"));
    }
    let path = folder.join(PathBuf::from_iter(parts));
    if name.ends_with(['/', '\\']) {
        return fs::create_dir_all(path).map_err(unwritable);
    }
    let mut member = archive.by_index(index).map_err(describe)?;
    if member.is_symlink() {
        let mut text = String::new();
        member.take(LONGEST_LINK).read_to_string(&mut text).map_err(|error| describe(error.into()))?;
        let target = files::normalized(&path.parent().unwrap_or(folder).join(text));
        if !target.starts_with(folder) {
            return Err("the link leads out of the archive; pack the file itself".to_owned());
        }
        links.insert(path, target);
        return Ok(());
    }
    let mut file = fs::create_dir_all(path.parent().unwrap_or(folder))
        .and_then(|()| File::create_new(&path))
        .map_err(unwritable)?;
    let (mut left, mut buffer) = (member.size(), vec![0; 64 << 10]);
    loop {
        let length = member.read(&mut buffer).map_err(|error| describe(error.into()))?;
        left = left.checked_sub(length as u64).ok_or("it is damaged: the size is not as stated")?;
        match (length, left) {
            (0, 0) => break,
            (0, _) => return Err("it is damaged: the data ends early".to_owned()),
            _ => file.write_all(&buffer[..length]).map_err(unwritable)?,
        }
    }
    if member.unix_mode().is_some_and(|mode| mode & 0o100 != 0) {
        files::make_executable(&path).map_err(unwritable)?;
    }
    Ok(())
}

fn describe(error: ZipError) -> String {
    let is_unsupported = matches!(&error, ZipError::Io(cause) if cause.kind() == io::ErrorKind::Unsupported);
    match error {
        ZipError::InvalidPassword | ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => {
            "it is encrypted; unpack it with its password".to_owned()
        }
        _ if is_unsupported
            || matches!(error, ZipError::CompressionMethodNotSupported(_) | ZipError::UnsupportedArchive(_)) =>
        {
            format!("it cannot be read ({error}); unpack it, or pack it again as an ordinary zip")
        }
        _ => format!("it is damaged, or is no zip file ({error})"),
    }
}

fn unwritable(error: io::Error) -> String {
    match error.kind() {
        io::ErrorKind::AlreadyExists | io::ErrorKind::NotADirectory => "two members have the same name".to_owned(),
        _ => format!("it cannot be unpacked into the cache: {error}"),
    }
}
