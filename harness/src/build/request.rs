//! What is asked of the builder.

use std::path::Path;
use std::time::Duration;

use crate::config::language::{Compiler, Language};
use crate::puzzle::{Define, Source};

/// A source, and the terms on which it is built.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct BuildRequest<'a> {
    pub source: &'a Source,
    pub sandbox: bool,
    pub debug: bool,
    pub symbols: Option<Symbols>,
    pub defines: &'a [Define],
    /// The files beside it are other solutions, rather than its own modules.
    pub has_rivals: bool,
    /// The program's runs are to be traced, for a fingerprint.
    pub traced: bool,
    pub time_limit: Duration,
    pub draft: Option<Draft<'a>>,
}

/// The source is a changed copy of the user's, and nothing that is built of it is cached.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Draft<'a> {
    pub original: &'a Path,
    /// Holds the copy and the files that it needs, and takes the result.
    pub folder: &'a Path,
    /// The original is not confined, so its crates need not be.
    pub is_trusted: bool,
    /// Only rustc heeds this.
    pub is_unoptimised: bool,
}

/// A build for a tool to look into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Symbols {
    /// Unoptimised, so that every variable and line is there.
    ForDebugger,
    /// Optimised as usual.
    ForProfiler,
}

impl BuildRequest<'_> {
    /// Those that are added to the language's command.
    pub(super) fn flags(&self, language: &Language) -> Vec<String> {
        let is_unoptimised = self.draft.is_some_and(|draft| draft.is_unoptimised);
        let for_tool: &[&str] = match (self.symbols, Compiler::of(&language.compile)) {
            (None, Compiler::Rustc) if is_unoptimised => &["-Copt-level=0", "-Cdebug-assertions=off"],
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
