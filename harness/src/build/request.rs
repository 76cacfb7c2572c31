//! What is asked of the builder.

use std::time::Duration;

use super::defines;
use crate::cache::Fingerprint;
use crate::config::{Compiler, Language};
use crate::puzzle::{Define, Source};

/// A source, and how to build it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct BuildRequest<'a> {
    pub source: &'a Source,
    pub sandbox: bool,
    pub debug: bool,
    pub symbols: Option<Symbols>,
    pub defines: &'a [Define],
    /// The files beside the source are other solutions, rather than its own modules.
    pub is_among_solutions: bool,
    /// The program's runs are to be traced, for a fingerprint.
    pub traced: bool,
    pub time_limit: Duration,
}

/// A build with debug symbols, for a tool to inspect.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Symbols {
    /// Unoptimised, so that every variable and line is there.
    ForDebugger,
    /// Optimised as usual.
    ForProfiler,
}

impl BuildRequest<'_> {
    pub(super) fn add_to(&self, fingerprint: &mut Fingerprint, language: &Language) {
        fingerprint.add_named_term("the flags for --debug, debug symbols or static linking", self.mode_flags(language));
        fingerprint.add_named_term("the language's `env` setting", &language.env);
        fingerprint.add_named_term("the `sandbox` setting", self.sandbox);
        let flags = defines::compiler_flags(self.defines, language);
        for (define, flag) in self.defines.iter().zip(flags) {
            fingerprint.add_named_term(format!("the define {}", define.name), flag);
        }
    }

    /// All the flags that are added to the language's compile command.
    pub(super) fn flags(&self, language: &Language) -> Vec<String> {
        [self.mode_flags(language), defines::compiler_flags(self.defines, language)].concat()
    }

    fn mode_flags(&self, language: &Language) -> Vec<String> {
        let for_tool: &[&str] = match (self.symbols, Compiler::of(&language.compile)) {
            (None, _) if !self.debug => return language.static_flags.clone(),
            (None, _) | (_, Compiler::Other) => &[],
            (Some(Symbols::ForDebugger), Compiler::Gcc) => &["-g2", "-O0"],
            (Some(Symbols::ForProfiler), Compiler::Gcc) => &["-g2", "-fno-omit-frame-pointer"],
            (Some(Symbols::ForDebugger), Compiler::Rustc) => {
                &["-Cdebuginfo=2", "-Cstrip=none", "-Copt-level=0", "-Coverflow-checks=off"]
            }
            (Some(Symbols::ForProfiler), Compiler::Rustc) => {
                &["-Cdebuginfo=1", "-Cstrip=none", "-Cforce-frame-pointers"]
            }
        };
        let checks = if self.debug { &language.debug[..] } else { &[] };
        let for_tool = for_tool.iter().filter(|flag| !(self.debug && flag.contains("checks")));
        checks.iter().cloned().chain(for_tool.map(|&flag| flag.to_owned())).collect()
    }
}
