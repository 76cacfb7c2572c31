//! Turns a program of several files into one file, ready to submit.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::flags::{self, SplitCommand};
use super::search::HeaderSearch;
use super::{c, python, rust};
use crate::build::{
    BuildError, BuildRequest, Builder, CargoManifest, Compilation, DEPENDENCIES, Program, Sources, listing,
    package_options, with_hint,
};
use crate::cache::Fingerprint;
use crate::config::{Compiler, Language};
use crate::error::Error;
use crate::files;
use crate::places::SOLUTIONS;
use crate::process::{Runner, is_toolchain_variable};
use crate::project;
use crate::puzzle::{Define, ONLINE_JUDGE, Source};
use crate::text::{escape, has_word};

pub struct Bundle {
    pub text: Vec<u8>,
    /// The crates from a registry that the bundle still needs.
    pub crates: Vec<String>,
    /// The bundle, built as a contest site would build it. Its hint names the macros that were left undefined.
    pub program: Program,
}

/// `request` is the solution's. The bundle keeps only the defines `ONLINE_JUDGE` and `site_defines` from it.
pub fn bundle(
    builder: &Builder,
    runner: &mut Runner,
    request: &BuildRequest,
    site_defines: &[Define],
) -> Result<Bundle, BuildError> {
    let sources = &Sources::gather(request.source, &builder.languages)?;
    let refusal = |cause: String| Err(Error::invalid(&sources.origin, cause).into());
    if sources.own_files().len() != 1 {
        return refusal("it is several files that are compiled together, which cannot be bundled".to_owned());
    }
    let is_on_site = |define: &Define| define.name == ONLINE_JUDGE || site_defines.contains(define);
    let (kept, dropped): (Vec<_>, Vec<_>) = request.defines.iter().cloned().partition(is_on_site);
    let site = SiteBuild { builder, request: BuildRequest { defines: &kept, ..request.clone() }, sources };
    let dropped = Vec::from_iter(dropped.iter().map(Define::to_string));
    match Compiler::started_by(&sources.language.compile) {
        Compiler::Gcc => site.bundle_c(runner, request, dropped),
        Compiler::Rustc => site.bundle_rust(runner, dropped),
        Compiler::Other if ["python", "pypy"].contains(&sources.language.name.as_str()) => site.bundle_python(runner),
        Compiler::Other => {
            refusal(format!("only C, C++, Rust and Python can be bundled, and this is {}", sources.language.name))
        }
    }
}

/// Builds a solution's bundle as a contest site would: alone, and in a clean environment.
struct SiteBuild<'a> {
    builder: &'a Builder,
    request: BuildRequest<'a>,
    /// The solution's sources.
    sources: &'a Sources,
}

impl SiteBuild<'_> {
    /// `usual` is the request for the solution's own build.
    fn bundle_c(
        &self,
        runner: &mut Runner,
        usual: &BuildRequest,
        mut macros: Vec<String>,
    ) -> Result<Bundle, BuildError> {
        let Self { builder, sources, .. } = *self;
        let language = &sources.language;
        let compiler = builder.find_tool(runner, &language.compile, &language.name, &mut Fingerprint::default())?;
        let mut in_place = sources.without_grader();
        in_place.include_folders = package_options::include_folders(&usual.source.build_options, &builder.cache)?;
        let compiler = compiler.as_ref();
        let compilation =
            Compilation { builder, request: usual, sources: &in_place, compiler, crates: None, destination: None };
        let search = HeaderSearch::ask(runner, &compilation)?;
        let command = SplitCommand::of(&language.compile, builder);
        let text = c::bundle(&sources.origin, &command.forced_headers, &builder.scope.root, &search)?;
        if has_word(&String::from_utf8_lossy(&text), ".incbin") {
            return Err(self.still_needs("a file that `.incbin` names"));
        }
        macros.extend(command.macros);
        let program = self.build(runner, self.alone(command.alone, &text), None, &|file| search.is_installed(file));
        Ok(Bundle { program: with_hint(program, self.hint(&text, macros))?, text, crates: Vec::new() })
    }

    fn bundle_rust(&self, runner: &mut Runner, macros: Vec<String>) -> Result<Bundle, BuildError> {
        let sources = self.sources;
        let (manifest, mut bundler) =
            (self.builder.manifest_for(&self.request, sources)?, rust::CrateBundler::default());
        let whole = bundler.bundle(&sources.origin, manifest.as_ref())?;
        let mut checked = |text: &str| {
            let mut bundled = self.alone(flags::for_rustc_alone(&sources.language.compile), text.as_bytes());
            bundled.edition = manifest.as_ref().and_then(CargoManifest::edition).unwrap_or(&sources.edition).to_owned();
            let others = manifest.clone().map(|manifest| manifest.with_only(bundler.others.clone()));
            let program = self.build(runner, bundled, others.as_ref(), &|_| false);
            let crates =
                bundler.others.keys().filter(|name| has_word(text, &name.replace('-', "_"))).cloned().collect();
            let program = with_hint(program, self.hint(text.as_bytes(), macros.clone()))?;
            Ok(Bundle { text: text.into(), crates, program })
        };
        // Pruning looks only at names, so it can drop too much.
        let pruned = rust::pruned(&whole, &sources.origin)?;
        checked(&pruned).or_else(|error| if pruned == whole { Err(error) } else { checked(&whole) })
    }

    fn bundle_python(&self, runner: &mut Runner) -> Result<Bundle, BuildError> {
        let Self { builder, sources, .. } = *self;
        let root = &builder.scope.root;
        let configured =
            sources.language.env.get("PYTHONPATH").map(|path| path.replace("{root}", &root.to_string_lossy()).into());
        let search_path = configured.or_else(|| std::env::var_os("PYTHONPATH")).unwrap_or_default();
        let listed = std::env::split_paths(&search_path)
            .filter(|folder| folder != Path::new(""))
            .map(|folder| root.join(folder));
        // A script that adds to `sys.path` itself usually adds the folder of shared code.
        let shared = [sources.origin.with_file_name(""), root.join(SOLUTIONS)].into_iter();
        let shared = shared.flat_map(|folder| files::entries(&folder).unwrap_or_default());
        let shared = shared.filter(|path| path.is_dir() && project::is_shared_code(path));
        let folders = Vec::from_iter([sources.origin.with_file_name("")].into_iter().chain(listed).chain(shared));
        let text = python::bundle(&sources.origin, &folders)?.into_bytes();

        // A script is run from its file, so the bundle needs one.
        let path = runner.host.new_folder()?.join(format!("bundle.{}", files::ending(&sources.origin)));
        files::write(&path, &text, files::Existing::Keep)?;
        let mut alone = Sources::gather(&Source::at(path), &builder.languages)?;
        Arc::make_mut(&mut alone.language).env.remove("PYTHONPATH");
        Ok(Bundle { program: self.build(runner, alone, None, &|_| true)?, text, crates: Vec::new() })
    }

    /// The bundle's sources. The only other files in them are a grader's.
    fn alone(&self, compile: Vec<String>, text: &[u8]) -> Sources {
        let mut language =
            Language { compile, run: vec!["{binary}".to_owned()], ..Language::clone(&self.sources.language) };
        language.env.retain(|name, _| is_toolchain_variable(name.as_ref()));
        let mut alone = match self.sources.folder_left_behind() {
            Some(_) => self.sources.with_text(language, text),
            None => Sources::generated(language, &[(&format!("bundle.{}", files::ending(&self.sources.origin)), text)]),
        };
        alone.is_bundle = true;
        alone
    }

    /// `is_on_site` says which files the compiler may read besides the bundle.
    fn build(
        &self,
        runner: &mut Runner,
        sources: Sources,
        manifest: Option<&CargoManifest>,
        is_on_site: &dyn Fn(&Path) -> bool,
    ) -> Result<Program, BuildError> {
        let Self { builder, request, .. } = self;
        // A bundle is seldom built twice, so it is not cached.
        let folder = runner.host.new_folder()?;
        let mut program = builder.build_uncached(runner, request, sources, manifest, &folder)?;
        let makefile = std::fs::read_to_string(folder.join(DEPENDENCIES)).unwrap_or_default();
        let is_missing = |file: &PathBuf| file.is_absolute() && !builder.scope.is_derived(file) && !is_on_site(file);
        if let Some(file) = listing::names_in(&makefile).find(is_missing) {
            return Err(self.still_needs(&escape::path(file)));
        }
        program.command.has_clean_environment = true;
        Ok(Program { language: Arc::clone(&self.sources.language), ..program })
    }

    fn still_needs(&self, what: &str) -> BuildError {
        BuildError::Compile(format!("it still reads {what}, which could not be put into the bundle"))
    }

    /// `macros` are defined only in the user's own build.
    fn hint(&self, text: &[u8], mut macros: Vec<String>) -> Option<String> {
        let source = String::from_utf8_lossy(text);
        macros.retain(|definition| {
            let name = definition.split('=').next().unwrap_or_default();
            has_word(&source, name) && self.request.defines.iter().all(|define| define.name != name)
        });
        let options = Vec::from_iter(macros.iter().map(|name| format!("--define {}", escape::shell_word(name))));
        let (macros, options) = (macros.join(", "), options.join(" "));
        let advice = format!("Define that in the source; or, if the site defines it too, give {options}");
        (!options.is_empty()).then(|| format!("only your own build defines {macros}. {advice}"))
    }
}
