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
    pub variant: Option<Variant>,
    pub defines: &'a [Define],
    /// The files beside the source are other solutions, rather than its own modules.
    pub is_among_solutions: bool,
    /// The program's runs are to be traced, for a fingerprint.
    pub traced: bool,
    pub time_limit: Duration,
}

/// A build for a tool or for an experiment. Each has debug symbols.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Variant {
    /// Unoptimised, so that every variable and line is there.
    ForDebugger,
    /// Optimised as usual.
    ForProfiler,
    /// With `debug`: the program prints its stack trace when it is aborted. Only Rust needs a change for that.
    Stoppable,
    /// For C and C++: unoptimised, and every local variable starts as zero.
    ZeroFilled,
    /// The same, but every local variable starts as a pattern of other bytes.
    JunkFilled,
    /// For C++: a container that is misused says how, with the values.
    CheckedContainers,
    /// For C and C++: every `int` in the source is `long long`.
    WideIntegers,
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
        let for_tool: &[&str] = match (self.variant, Compiler::of(&language.compile)) {
            (None, _) if !self.debug => return language.static_flags.clone(),
            (Some(Variant::ZeroFilled), Compiler::Gcc) => &["-g1", "-O0", "-ftrivial-auto-var-init=zero"],
            (Some(Variant::JunkFilled), Compiler::Gcc) => &["-g1", "-O0", "-ftrivial-auto-var-init=pattern"],
            (Some(Variant::CheckedContainers), Compiler::Gcc) => &["-O0", "-D_GLIBCXX_DEBUG"],
            (Some(Variant::ForDebugger), Compiler::Gcc) => &["-g2", "-O0"],
            (Some(Variant::ForProfiler), Compiler::Gcc) => &["-g2", "-fno-omit-frame-pointer"],
            (Some(Variant::ForDebugger), Compiler::Rustc) => {
                &["-Cdebuginfo=2", "-Cstrip=none", "-Copt-level=0", "-Coverflow-checks=off"]
            }
            (Some(Variant::ForProfiler), Compiler::Rustc) => {
                &["-Cdebuginfo=1", "-Cstrip=none", "-Cforce-frame-pointers"]
            }
            _ => &[],
        };
        let checks = if self.debug { &language.debug[..] } else { &[] };
        let for_tool = for_tool.iter().filter(|flag| !(self.debug && flag.contains("checks")));
        checks.iter().cloned().chain(for_tool.map(|&flag| flag.to_owned())).collect()
    }
}
