//! From a source to something that can be run, through the cache.

mod compile;
mod crates;
mod dependencies;
mod java;
mod sources;
mod store;
mod tools;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use crate::cache::Cache;
use crate::config::language::{Family, Language, Languages};
use crate::discover::{Places, SOLUTIONS};
use crate::files::Fingerprint;
use crate::model::error::Error;
use crate::model::puzzle::{Recipe, Source};
use crate::process::sandbox::{self, Policy};
use crate::process::{Command, Runner};
use compile::Compilation;
use sources::Sources;
use store::{Built, Entry};
use tools::{Tool, Tools};

/// Variables that change what a compiler finds.
const SEARCH_PATHS: [&str; 6] = ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "GOFLAGS", "GOPATH"];

pub struct Program {
    pub command: Command,
    pub language: Arc<Language>,
    /// Changes whenever what the program does might.
    pub fingerprint: String,
    /// The files that each run reads afresh. `None` for a command, which could read anything.
    pub live_files: Option<Vec<PathBuf>>,
}

#[derive(Clone, Debug)]
pub enum Failure {
    /// The source's fault: the compiler's message.
    Compile(String),
    NotInstalled(String),
    Judge(String),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Judge(crate::model::escape::block(error.to_string()))
    }
}

/// A source, and the terms on which it is built.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Order<'a> {
    pub source: &'a Source,
    pub sandbox: bool,
    pub debug: bool,
    pub time_limit: Duration,
}

pub struct Builder {
    places: Places,
    languages: Languages,
    cache: Cache,
    /// There if any order may ask for the sandbox.
    policy: Option<Policy>,
    tools: Tools,
    crates: OnceLock<Result<crates::Crates, String>>,
}

impl Builder {
    pub fn new(places: Places, languages: Languages, cache: Cache, policy: Option<Policy>) -> Self {
        Self { tools: Tools::new(&places.root, &cache), places, languages, cache, policy, crates: OnceLock::new() }
    }

    pub fn build(&self, runner: &mut Runner, order: &Order) -> Result<Program, Failure> {
        if let Recipe::Command(words) = &order.source.recipe {
            return self.ready_made(runner, order, words);
        }
        let sources = Sources::gather(order.source, &self.languages)?;
        if order.sandbox {
            sources.check_links(&self.places.root)?;
        }
        let language = Arc::clone(&sources.language);
        let find = |runner: &mut Runner, command: &[String]| {
            let named = command.first().filter(|tool| !tool.contains('{'));
            named.map(|name| self.tools.find(runner, name, &language.name)).transpose()
        };
        let (compiler, runtime) = (find(runner, &language.compile)?, find(runner, &language.run)?);

        let uses_crates = Family::of(&language.compile) == Family::Rustc && sources.origin.starts_with(self.library());
        let crates = uses_crates
            .then(|| self.crates.get_or_init(|| crates::build(runner, &self.library(), &self.cache, &self.tools)));
        let usable_crates = crates.and_then(|crates| crates.as_ref().ok());
        let mut key = Fingerprint::default();
        key.add(env!("CARGO_PKG_VERSION")).add_value((&language.compile, &language.static_flags, order.sandbox));
        key.add_value((order.debug.then_some(&language.debug), &language.env, SEARCH_PATHS.map(std::env::var_os)));
        key.add_value((compiler.as_ref().map(|tool| &tool.identity), usable_crates.map(|crates| &crates.fingerprint)));
        self.add_named_files(&mut key, &language.compile)?;

        let compilation =
            Compilation { builder: self, order, sources: &sources, compiler: compiler.as_ref(), crates: usable_crates };
        let built = Entry::new(&self.cache, sources.fingerprint(key.clone(), &self.places.root)?)
            .get_or_build(runner, &compilation);
        let built = built.map_err(|failure| match (failure, crates) {
            (Failure::Compile(message), Some(Err(cause))) => {
                Failure::Judge(format!("{cause}\nwithout its crates the solution does not compile:\n{message}"))
            }
            (failure, _) => failure,
        })?;
        self.program(order, &sources, runtime, &built)
    }

    fn program(
        &self,
        order: &Order,
        sources: &Sources,
        runtime: Option<Tool>,
        built: &Built,
    ) -> Result<Program, Failure> {
        let language = Arc::clone(&sources.language);
        let base = if sources.is_staged() { &built.folder.join(sources::STAGE) } else { &self.places.root };
        let files: Vec<_> = sources.compiled(&self.places.root).iter().map(|file| base.join(file)).collect();
        let argv = self.expand(&language.run, runtime.as_ref(), sources, &files, &built.folder);

        let mut fingerprint = Fingerprint::default();
        fingerprint.add(&built.fingerprint).add_value((&language, runtime.as_ref().map(|tool| &tool.identity)));
        self.add_named_files(&mut fingerprint, &language.run)?;
        let is_interpreted = language.run.iter().any(|word| word.contains("{source}"));
        let own = || {
            [built.folder.clone()]
                .into_iter()
                .chain(is_interpreted.then(|| self.readable_sources(sources)).into_iter().flatten())
        };
        // Sanitizers read /proc to report what they found.
        let own = || {
            own().chain(order.debug.then(|| PathBuf::from("/proc"))).chain(self.named_files(&language.run)).collect()
        };
        Ok(Program {
            command: self.command(order, argv, &language, own),
            language,
            fingerprint: fingerprint.finish(),
            live_files: Some(if is_interpreted { files } else { Vec::new() }),
        })
    }

    fn ready_made(&self, runner: &mut Runner, order: &Order, words: &[String]) -> Result<Program, Failure> {
        let tool = self.tools.find(runner, &words[0], "the command")?;
        let argv = [tool.path.into()].into_iter().chain(words[1..].iter().map(|word| self.anchored(word))).collect();
        let mut fingerprint = Fingerprint::default();
        self.add_named_files(fingerprint.add_value((words, tool.identity)), words)?;
        let language = Arc::<Language>::default();
        Ok(Program {
            command: self.command(order, argv, &language, || self.named_files(words).collect()),
            language,
            fingerprint: fingerprint.finish(),
            live_files: None,
        })
    }

    fn command(
        &self,
        order: &Order,
        argv: Vec<OsString>,
        language: &Language,
        own: impl FnOnce() -> Vec<PathBuf>,
    ) -> Command {
        let tool = Path::new(&argv[0]);
        let mut environment: Vec<OsString> =
            language.env.iter().map(|(name, value)| format!("{name}={value}").into()).collect();
        let readable = order.sandbox.then(|| {
            environment.extend(sandbox::environment(tool));
            self.policy.as_ref().expect("a policy comes with a sandboxed order").readable(&[tool], own())
        });
        Command { argv, environment, readable }
    }

    /// Fills in a language's command. `{source}` as a word of its own stands for all the files.
    fn expand(
        &self,
        words: &[String],
        tool: Option<&Tool>,
        sources: &Sources,
        files: &[PathBuf],
        folder: &Path,
    ) -> Vec<OsString> {
        let values = [
            ("{source}", files.first().cloned().unwrap_or_default()),
            ("{binary}", folder.join(store::BINARY)),
            ("{folder}", folder.to_owned()),
            ("{class}", PathBuf::from(&sources.class)),
            ("{root}", self.places.root.clone()),
        ];
        let expand_word = |word: &String| match word.as_str() {
            "{source}" => files.iter().map(OsString::from).collect(),
            _ if !word.contains('{') => vec![self.anchored(word)],
            _ => vec![fill(word, &values)],
        };
        tool.map(|tool| OsString::from(&tool.path))
            .into_iter()
            .chain(words[usize::from(tool.is_some())..].iter().flat_map(expand_word))
            .collect()
    }

    /// Programs run in a folder of their own, so a word that names one of the project's files is
    /// made absolute.
    fn anchored(&self, word: &str) -> OsString {
        self.named_file(word).map_or_else(|| word.into(), OsString::from)
    }

    fn named_file(&self, word: &str) -> Option<PathBuf> {
        let path = self.places.root.join(word.trim_start_matches("{root}/"));
        (!word.starts_with('-') && word.contains(['.', '/']) && path.is_file()).then_some(path)
    }

    fn named_files(&self, words: &[String]) -> impl Iterator<Item = PathBuf> {
        words.iter().skip(1).filter_map(|word| self.named_file(word.trim_start_matches('@')))
    }

    fn add_named_files(&self, fingerprint: &mut Fingerprint, words: &[String]) -> Result<(), Error> {
        self.named_files(words).try_for_each(|path| fingerprint.add_path(&path).map(drop))
    }

    fn library(&self) -> PathBuf {
        self.places.root.join(SOLUTIONS)
    }

    /// What a sandboxed compiler or interpreter may read of the project.
    fn readable_sources(&self, sources: &Sources) -> Vec<PathBuf> {
        let mut readable =
            if sources.origin.starts_with(self.library()) { vec![self.library()] } else { sources.neighbours() };
        readable.extend(sources.on_disk().filter(|path| path.is_symlink()).chain([sources.origin.clone()]));
        readable
    }
}

fn fill(word: &str, values: &[(&str, PathBuf)]) -> OsString {
    let Some((before, value, after)) =
        values.iter().find_map(|(name, value)| word.split_once(name).map(|(before, after)| (before, value, after)))
    else {
        return word.into();
    };
    OsString::from_iter([fill(before, values), value.into(), fill(after, values)])
}
