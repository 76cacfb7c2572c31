//! Puts a Rust file's modules and path crates into it.

mod items;
mod modules;
mod paths;
mod prune;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use toml::{Table, Value};

use crate::build::CargoManifest;
use crate::error::{Error, Result};
use crate::text::has_word;
use paths::{LIBRARIES, Rewriting};

pub use prune::pruned;

#[derive(Default)]
pub struct CrateBundler {
    /// The path crates, by folder.
    libraries: BTreeMap<PathBuf, Library>,
    /// The dependencies of the solution and its libraries that are not bundled.
    pub others: Table,
}

#[derive(Default)]
struct Library {
    module: String,
    root: PathBuf,
    text: String,
    /// The module of each library that this one uses, by the name that it uses for it.
    uses: BTreeMap<String, String>,
    features: BTreeSet<String>,
}

impl CrateBundler {
    pub fn bundle(&mut self, source: &Path, manifest: Option<&CargoManifest>) -> Result<String> {
        let text = modules::expanded(source)?;
        let uses = manifest.map(|manifest| self.add_libraries(manifest, &text, true)).transpose()?.unwrap_or_default();
        let features = manifest.map(CargoManifest::default_features).unwrap_or_default();
        let own = Rewriting { own: None, libraries: &uses, features: &features }.apply(&text, source)?;

        let (mut modules, mut macros) = (String::new(), BTreeSet::new());
        for Library { module, root, text, uses, features } in self.libraries.values() {
            let text = Rewriting { own: Some(module), libraries: uses, features }.apply(text, root)?;
            let exported = BTreeSet::from_iter(paths::exported_macros(items::tokens_of(&text, root)?));
            let exports = String::from_iter(exported.iter().map(|name| format!("pub use crate::{name};\n")));
            modules += &format!("pub mod {module} {{\n{}\n{exports}}}\n", text.trim());
            macros.extend(exported);
        }
        let own = paths::import_macros_by_glob(&own, &macros, source)?;
        if !modules.is_empty() {
            modules = format!("\n#[allow(warnings)]\nmod {LIBRARIES} {{\n{modules}}}\n");
        }
        Ok(format!("{}\n{modules}", own.trim_end()))
    }

    /// Adds the path crates that `text` names, and returns the module of each by that name.
    fn add_libraries(
        &mut self,
        manifest: &CargoManifest,
        text: &str,
        with_own: bool,
    ) -> Result<BTreeMap<String, String>> {
        let mut uses = BTreeMap::new();
        for (key, entry) in manifest.all_dependencies(with_own) {
            let Some(folder) = entry.get("path").and_then(Value::as_str).map(PathBuf::from) else {
                self.others.entry(key).or_insert(entry);
                continue;
            };
            let theirs = CargoManifest::read(&folder, &folder)?;
            let Some((module, root)) = theirs.library() else { continue };
            let name = if entry.get("package").is_some() { key.replace('-', "_") } else { module.clone() };
            if !has_word(text, &name) {
                continue;
            } else if theirs.is_macro() {
                let cause = "it is a procedural macro, which cannot be put into one file";
                return Err(Error::invalid(&theirs.path(), cause));
            }
            if !self.libraries.contains_key(&folder) {
                let is_taken = self.libraries.values().any(|library| library.module == module);
                let module = if is_taken { format!("{module}_{}", self.libraries.len()) } else { module };
                let text = modules::expanded(&root)?;
                // The library is recorded first, so that two crates that name each other do not recurse forever.
                let library = Library { module, root, text: text.clone(), ..Library::default() };
                self.libraries.insert(folder.clone(), library);
                let their_uses = self.add_libraries(&theirs, &text, false)?;
                self.libraries.entry(folder.clone()).and_modify(|library| library.uses = their_uses);
            }
            let library = self.libraries.get_mut(&folder).expect("it has been entered");
            let asked = entry.get("features").and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str);
            let has_default = entry.get("default-features").and_then(Value::as_bool) != Some(false);
            library.features.extend(theirs.features_from(asked.chain(has_default.then_some("default")).collect()));
            uses.insert(name, library.module.clone());
        }
        Ok(uses)
    }
}
