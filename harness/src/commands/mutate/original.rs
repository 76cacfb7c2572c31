//! The solution that the bugs are planted in.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::copies::Effort;
use super::plant::{self, Bug, Description};
use super::report::{Mutant, MutantOutcome};
use super::stored_cases::failure_in_words;
use crate::cache::fingerprint::Digest;
use crate::config::language::Compiler;
use crate::engine::Engine;
use crate::engine::policy::{Policy, Tracing};
use crate::error::{Error, IoContext, Result};
use crate::files;
use crate::puzzle::{Puzzle, Solution};
use crate::scoring::Verdict;
use crate::text::escape;
use crate::text::source::has_word;

pub struct Original {
    /// Its own, and those of the user's that it reads as it is built or run.
    pub files: BTreeSet<PathBuf>,
    sources: Vec<SourceFile>,
    /// The places of the cases that are not the same files as an earlier one.
    pub cases: Vec<usize>,
    /// The ways in which its mutants are built, the usual one first.
    pub efforts: &'static [Effort],
}

struct SourceFile {
    path: PathBuf,
    text: Vec<u8>,
    bugs: Vec<Bug>,
}

/// A bug, and where it goes.
#[derive(Clone, Copy)]
pub struct Mutation<'a> {
    file: &'a SourceFile,
    bug: &'a Bug,
}

/// Whether it has a file in a language that bugs can be planted in.
pub fn can_be_mutated(solution: &Solution) -> bool {
    own_files(solution).iter().any(|path| plant::supported_syntax(path).is_some())
}

fn own_files(solution: &Solution) -> Vec<PathBuf> {
    let path = &solution.source.path;
    if path.is_dir() { files::walk_sorted(path).unwrap_or_default() } else { vec![path.clone()] }
}

impl Original {
    /// Judges it, since it must pass.
    pub fn examine(engine: &Engine, puzzle: &Puzzle, solution: &Solution) -> Result<Self> {
        let label = puzzle.label(solution);
        let unfit = |why: String| Error::message(format!("mutate needs a solution that passes, and {label} {why}"));
        let sources = own_files(solution).into_iter().filter_map(|path| SourceFile::read(path, puzzle).transpose());
        let sources = sources.collect::<Result<Vec<_>>>()?;
        if sources.is_empty() {
            return Err(Error::message(format!(
                "mutate covers Rust, C, C++ and Python, and {label} is in none of them"
            )));
        }

        let built = engine.prepare(puzzle, [solution], Policy { tracing: Tracing::On, ..engine.policy })?;
        let program = built.solutions[0].program.as_ref();
        let program = program.map_err(|not_run| unfit(format!("gets {}\n{}", not_run.verdict, not_run.cause)))?;
        let cases = Vec::from_iter((0..puzzle.cases.len()).filter(|&index| !built.identical_cases.is_later(index)));
        engine.progress.begin("judging", Some(cases.len()));
        let failure = engine.workers.find_first(cases.len(), |worker, at| {
            engine.progress.step(false);
            let judgement = built.evaluator.evaluate(worker, program, &built.evaluator.trial(cases[at])).ok();
            judgement.filter(|judgement| judgement.verdict() != Verdict::Ac)
        });
        if let Some((at, judgement)) = failure {
            return Err(unfit(failure_in_words(engine, judgement, &puzzle.cases[cases[at]])));
        }

        let mut files = built.solutions[0].fingerprint(engine.scope()).files_read();
        files.extend(own_files(solution));
        // Where behaviour can be undefined, an unoptimised build may fail a case that the real one passes.
        let is_safe = !sources.iter().any(|file| has_word(&String::from_utf8_lossy(&file.text), "unsafe"));
        let is_defined = Compiler::of(&program.language.compile) == Compiler::Rustc && is_safe;
        let efforts: &[_] =
            if is_defined && !engine.policy.debug { &[Effort::Usual, Effort::Unoptimised] } else { &[Effort::Usual] };
        Ok(Self { files, sources, cases, efforts })
    }

    /// In the order of its files.
    pub fn mutations(&self) -> Vec<Mutation<'_>> {
        self.sources.iter().flat_map(|file| file.bugs.iter().map(move |bug| Mutation { file, bug })).collect()
    }

    pub fn digest(&self) -> String {
        Digest::of(Vec::from_iter(self.sources.iter().map(|file| (&file.path, &file.text))))
    }
}

impl SourceFile {
    fn read(path: PathBuf, puzzle: &Puzzle) -> Result<Option<Self>> {
        let Some(syntax) = plant::supported_syntax(&path) else { return Ok(None) };
        let text = std::fs::read(&path).file("read", &path)?;
        Ok(Some(Self { bugs: plant::bugs(&text, syntax, &puzzle.rules.defines), path, text }))
    }
}

impl Mutation<'_> {
    pub fn path(&self) -> &Path {
        &self.file.path
    }

    pub fn text(&self) -> Vec<u8> {
        self.bug.planted_in(&self.file.text)
    }

    /// With nothing yet to say why that is its fate.
    pub fn report(&self, engine: &Engine, outcome: MutantOutcome) -> Mutant {
        let Description { line, before, after, old, new, further_lines } = self.bug.describe(&self.file.text);
        let change = match new.as_str() {
            "" | ";" | "pass" => format!("without {}", escape::block(old)),
            _ => format!("{} → {new}", escape::block(old)),
        };
        Mutant {
            path: engine.places.show(&self.file.path),
            line,
            before: escape::block(before),
            after: escape::block(after),
            change,
            further_lines,
            outcome,
            case: None,
            cut_off: false,
            verdict: None,
            input: None,
            mismatch: None,
            message: None,
        }
    }
}
