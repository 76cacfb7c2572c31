//! The files in a puzzle's folders and zips, as one list.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::same_text;
use super::standard_names::strip_ending;
use crate::cache::is_zip;
use crate::error::Error;
use crate::files;
use crate::places::Places;
use crate::text::{escape, folder_name};

#[derive(Default)]
pub struct Listing {
    /// Each file's path relative to the folder of cases. Pairing uses these names.
    pub names: Vec<String>,
    pub paths: Vec<PathBuf>,
    /// The folders and archives that cannot be read.
    pub unreadable: Vec<(PathBuf, Error)>,
}

impl Listing {
    /// A zip in the folder counts as a folder of its name.
    pub fn add_folder(&mut self, folder: &Path, unwanted: impl Fn(&Path) -> bool, places: &Places) {
        let (mut zips, mut paths) = (Vec::new(), Vec::new());
        for entry in files::walk_without(folder, unwanted) {
            match entry {
                Ok(path) if is_zip(&path) => zips.push(path),
                Ok(path) => paths.push(path),
                Err(error) => {
                    let path = if let Error::File { path, .. } = &error { path } else { folder };
                    self.unreadable.push((path.to_owned(), error));
                }
            }
        }
        // The walk gives the folder itself if it is a link to nothing.
        if paths == [folder] {
            return self.unreadable.push((folder.to_owned(), Error::invalid(folder, "it is a link to nothing")));
        }
        self.add(folder, paths, "", &format!("{}/", folder_name(folder)));
        zips.sort_unstable();
        for zip in zips {
            let name = escape::path(files::below(&zip, folder));
            self.add_zip(&zip, &format!("{}/", strip_ending(&name, ".zip").unwrap_or(&name)), &name, places);
        }
    }

    /// Adds files that a glob has matched. Their names start from the nearest folder above them all and `home`.
    pub fn add_files(&mut self, mut paths: Vec<PathBuf>, home: &Path) {
        let listed = HashSet::<_>::from_iter(&self.paths);
        paths.retain(|path| !listed.contains(path));
        if let Some(folder) = home.ancestors().find(|folder| paths.iter().all(|path| path.starts_with(folder))) {
            self.add(folder, paths, "", &format!("{}/", folder_name(folder)));
        }
    }

    /// `prefix` goes before the names of the members. `name` is the name of the zip itself.
    pub fn add_zip(&mut self, zip: &Path, prefix: &str, name: &str, places: &Places) {
        let members = places.archives.open(zip).and_then(|mut folder| {
            // `tests.zip` is often made from a folder `tests`.
            if let [only] = &files::entries(&folder)?[..]
                && only.is_dir()
                && only.file_name() == folder.file_name()
            {
                folder.clone_from(only);
            }
            Ok((files::walk_sorted(&folder)?, folder))
        });
        match members {
            Ok((paths, folder)) => self.add(&folder, paths, prefix, &format!("{name}/")),
            Err(error) => self.unreadable.push((zip.to_owned(), error)),
        }
    }

    /// Copies of files that are already listed are left out. If a listed file has the same name but other content,
    /// these are different cases, and their names begin with `other_prefix`.
    fn add(&mut self, folder: &Path, paths: Vec<PathBuf>, prefix: &str, other_prefix: &str) {
        let skip = folder.join("").as_os_str().len();
        let name_of = |prefix: &str, path: &Path| {
            prefix.to_owned() + &escape::path_bytes(&path.as_os_str().as_encoded_bytes()[skip..])
        };
        let listed: HashMap<_, _> = self.names.iter().zip(&self.paths).collect();
        let namesake = |path: &Path| if listed.is_empty() { None } else { listed.get(&name_of(prefix, path)) };
        let are_others = paths.iter().any(|path| namesake(path).is_some_and(|namesake| !same_text(namesake, path)));
        let (paths, copies): (Vec<_>, Vec<_>) =
            paths.into_iter().partition(|path| are_others || namesake(path).is_none());
        for copy in copies {
            log::debug!("{} is left out: a file with the same name and text is already listed", copy.display());
        }
        self.names.extend(paths.iter().map(|path| name_of(if are_others { other_prefix } else { prefix }, path)));
        self.paths.extend(paths);
    }

    pub fn retain(&mut self, wanted: impl Fn(&Path) -> bool) {
        let files = std::mem::take(&mut self.names).into_iter().zip(std::mem::take(&mut self.paths));
        (self.names, self.paths) = files.filter(|(_, path)| wanted(path)).unzip();
    }
}
