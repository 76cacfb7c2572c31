//! One language: how its programs are built and run, and the keys of judge.toml that change that.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use serde::Deserialize;
use toml::Spanned;

use super::ConfigError;
use super::settings::{Size, set};
use crate::files;
use crate::text::{nearest, program_name};

const PLACEHOLDERS: [&str; 9] =
    ["source", "binary", "folder", "class", "edition", "root", "memory_kib", "stack_kib", "heap_mib"];

/// `[language.NAME]`: only the keys that it sets.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table such as [language.cpp]")]
pub struct LanguageTable {
    pub(super) extensions: Option<Vec<String>>,
    entry: Option<String>,
    compile: Option<Spanned<Vec<String>>>,
    standard: Option<Spanned<String>>,
    pub(super) run: Option<Spanned<Vec<String>>>,
    #[serde(rename = "static")]
    static_flags: Option<Vec<String>>,
    debug: Option<Vec<String>>,
    env: Option<BTreeMap<String, String>>,
    debug_env: Option<BTreeMap<String, String>>,
    crash: Option<Vec<String>>,
    out_of_memory: Option<Vec<String>>,
    time_factor: Option<Spanned<f64>>,
    runtime_memory: Option<Size>,
}

#[derive(Clone, Debug, Default)]
pub struct Language {
    pub name: String,
    pub extensions: Vec<String>,
    /// The main file of a program that has several. Without it, `{source}` is all the files.
    pub entry: Option<String>,
    pub compile: Vec<String>,
    pub run: Vec<String>,
    /// Flags that are tried first, and dropped if the program does not link with them.
    pub static_flags: Vec<String>,
    pub debug: Vec<String>,
    /// Whether the language's table says what `--debug` adds, even if that is nothing.
    pub supports_debug: bool,
    pub env: BTreeMap<String, String>,
    /// Variables that override `env` under `--debug`.
    pub debug_env: BTreeMap<String, String>,
    /// Text on stderr that shows an uncaught error.
    pub crash: Vec<String>,
    /// Text on stderr that shows a failed allocation, from judge.toml.
    pub out_of_memory: Vec<String>,
    /// The built-in default for `out_of_memory`. Each entry is a list of texts that appear in that order.
    pub allocation_failures: &'static [&'static [&'static str]],
    /// Multiplies the time limit of its solutions.
    pub time_factor: Option<f64>,
    /// What the runtime needs besides the heap. `{heap_mib}` leaves room for this.
    pub runtime_memory: u64,
    /// The compile command is known to read only the files that it is given.
    pub compiles_in_isolation: bool,
    /// Whether judge.toml sets `compile`, `run` or `standard`.
    pub has_own_commands: bool,
}

/// The compilers whose flags the judge knows.
#[derive(Clone, Copy, PartialEq)]
pub enum Compiler {
    Gcc,
    Rustc,
    Other,
}

impl Compiler {
    pub fn of(command: &[String]) -> Self {
        let name = command.first().map_or("", |tool| program_name(tool));
        // The name may have a version or a target, as in `g++-14` or `x86_64-linux-gnu-gcc`.
        match name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '-' || c == '.').rsplit('-').next() {
            Some("gcc" | "g++" | "cc" | "c++" | "clang" | "clang++") => Self::Gcc,
            Some("rustc") => Self::Rustc,
            _ => Self::Other,
        }
    }

    /// Also finds a compiler that follows a launcher such as ccache.
    pub fn started_by(command: &[String]) -> Self {
        match Self::of(command) {
            Self::Other => Self::of(command.get(1..).unwrap_or_default()),
            compiler => compiler,
        }
    }
}

impl Language {
    pub fn owns(&self, file: &Path) -> bool {
        self.extensions.contains(&files::ending(file))
    }

    pub fn uses(&self, placeholder: &str) -> bool {
        self.compile.iter().chain(&self.run).any(|word| word.contains(placeholder))
    }

    /// Whether a crash under `--debug` comes with a report. A trap only stops the program.
    pub fn reports_crashes(&self) -> bool {
        !self.debug.is_empty() && !self.debug.iter().any(|flag| flag.ends_with("trap-on-error"))
    }

    pub fn time_limit(&self, of_puzzle: Duration) -> Duration {
        self.time_factor.map_or(of_puzzle, |factor| of_puzzle.mul_f64(factor))
    }

    fn set_standard(&mut self, standard: &Spanned<String>) -> Result<(), ConfigError> {
        if Compiler::started_by(&self.compile) != Compiler::Gcc {
            return Err(ConfigError::new(standard.span(), "`standard` is for C and C++, with gcc or clang"));
        }
        let (plus, years) = match self.extensions.contains(&"c".to_owned()) {
            true => ("", &["89", "90", "99", "11", "17", "18", "2x", "23"][..]),
            false => ("++", &["98", "03", "11", "14", "17", "20", "2a", "2b", "23", "2c", "26"][..]),
        };
        let known = Vec::from_iter(
            ["c", "gnu"].iter().flat_map(|start| years.iter().map(move |year| format!("{start}{plus}{year}"))),
        );
        let name = standard.get_ref().to_lowercase();
        if !known.contains(&name) {
            let error = ConfigError::new(standard.span(), format!("`{standard}` is not a standard of this language"));
            return Err(error.help(format!("write \"c{plus}11\" or \"c{plus}17\", for example")));
        }
        let flag = format!("-std={name}");
        match self.compile.iter().rposition(|word| word.starts_with("-std=")) {
            Some(at) => self.compile[at] = flag,
            None => self.compile.push(flag),
        }
        Ok(())
    }

    pub(super) fn apply(&mut self, changes: LanguageTable) -> Result<(), ConfigError> {
        self.has_own_commands |= changes.compile.is_some() || changes.run.is_some() || changes.standard.is_some();
        if let Some(compile) = changes.compile.map(checked_command).transpose()? {
            // A command is run as given; only flags that the same compiler takes carry over.
            self.static_flags.clear();
            self.compiles_in_isolation = false;
            if Compiler::of(&compile) != Compiler::of(&self.compile) && !self.debug.is_empty() {
                self.debug.clear();
                self.supports_debug = false;
            }
            self.compile = compile;
        }
        changes.standard.map_or(Ok(()), |standard| self.set_standard(&standard))?;
        self.supports_debug |= changes.debug.is_some() || changes.debug_env.is_some();
        self.runtime_memory = changes.runtime_memory.map_or(self.runtime_memory, |size| size.0);
        if changes.out_of_memory.is_some() {
            self.allocation_failures = &[];
        }
        if let Some(factor) = changes.time_factor {
            if !(0.01..=1000.0).contains(factor.get_ref()) {
                return Err(ConfigError::new(factor.span(), "a time factor is a number from 0.01 to 1000"));
            }
            self.time_factor = Some(factor.into_inner());
        }
        let as_ending = |ending: &String| ending.trim_start_matches('.').to_lowercase();
        set(&mut self.extensions, changes.extensions.map(|endings| endings.iter().map(as_ending).collect()));
        set(&mut self.run, changes.run.map(checked_command).transpose()?);
        set(&mut self.static_flags, changes.static_flags);
        set(&mut self.debug, changes.debug);
        set(&mut self.crash, changes.crash);
        set(&mut self.out_of_memory, changes.out_of_memory);
        self.entry = changes.entry.or(self.entry.take());
        self.env.extend(changes.env.unwrap_or_default());
        self.debug_env.extend(changes.debug_env.unwrap_or_default());
        if self.run.is_empty() && !self.compile.is_empty() {
            self.run.push("{binary}".to_owned());
        }
        Ok(())
    }
}

fn checked_command(command: Spanned<Vec<String>>) -> Result<Vec<String>, ConfigError> {
    let names = command
        .get_ref()
        .iter()
        .flat_map(|word| word.split('{').skip(1))
        .filter_map(|rest| Some(rest.split_once('}')?.0));
    // Braces are common in scripts, so only a name that is close to a placeholder is a mistake.
    for name in names.filter(|name| !PLACEHOLDERS.contains(name)) {
        if let Some(meant) = nearest(name, PLACEHOLDERS) {
            return Err(ConfigError::new(command.span(), format!("unknown placeholder `{{{name}}}`"))
                .help(format!("did you mean `{{{meant}}}`?")));
        }
    }
    Ok(command.into_inner())
}

pub fn is_header(file: &Path) -> bool {
    ["h", "hh", "hpp", "hxx", "inc", "tcc"].contains(&files::ending(file).as_str())
}
