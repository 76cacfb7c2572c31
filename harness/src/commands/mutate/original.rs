//! The solution that the bugs are planted in.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::copies::Effort;
use super::plant::{self, Bug, BugDescription};
use super::report::{Mutant, MutantOutcome};
use super::stored_cases::failure_in_words;
use crate::cache::Digest;
use crate::config::Compiler;
use crate::engine::{Engine, Policy, Tracing};
use crate::error::{Error, IoContext, Result};
use crate::files;
use crate::puzzle::{Puzzle, Solution};
use crate::scoring::Verdict;
use crate::text::{escape, has_word};

pub struct Original {
    /// The solution's files, and the user's other files that it reads while it is built or run.
    pub files: BTreeSet<PathBuf>,
    sources: Vec<SourceFile>,
    /// The indices of the cases, without those that repeat an earlier case.
    pub cases: Vec<usize>,
    /// How the mutants are built. The usual build comes first.
    pub efforts: &'static [Effort],
}

pub struct SourceFile {
    pub path: PathBuf,
    pub text: Vec<u8>,
    bugs: Vec<Bug>,
}

pub struct Mutation<'a> {
    pub file: &'a SourceFile,
    pub bug: &'a Bug,
}

/// Whether the solution has a file in a language that bugs can be planted in.
pub fn can_be_mutated(solution: &Solution) -> bool {
    own_files(solution).iter().any(|path| plant::supported_syntax(path).is_some())
}

fn own_files(solution: &Solution) -> Vec<PathBuf> {
    let path = &solution.source.path;
    if path.is_dir() { files::walk_sorted(path).unwrap_or_default() } else { vec![path.clone()] }
}

impl Original {
    /// Judges the solution, and fails unless it passes every case.
    pub fn examine(engine: &Engine, puzzle: &Puzzle, solution: &Solution) -> Result<Self> {
        let label = puzzle.label(solution);
        let unfit = |why: String| Error::message(format!("mutate needs a solution that passes, and {label} {why}"));
        let mut sources = Vec::new();
        for path in own_files(solution) {
            let Some(syntax) = plant::supported_syntax(&path) else { continue };
            let text = std::fs::read(&path).file("read", &path)?;
            sources.push(SourceFile { bugs: plant::bugs(&text, syntax, &puzzle.rules.defines), path, text });
        }
        if sources.is_empty() {
            return Err(Error::message(format!(
                "mutate supports only Rust, C, C++ and Python, and {label} is in another language"
            )));
        }

        let built = engine.prepare(puzzle, [solution], Policy { tracing: Tracing::On, ..engine.policy })?;
        let program = built.solutions[0].program.as_ref();
        let program = program.map_err(|not_run| unfit(format!("gets {}\n{}", not_run.verdict, not_run.cause)))?;
        let cases =
            Vec::from_iter((0..puzzle.cases.len()).filter(|&index| !built.identical_cases.repeats_earlier_case(index)));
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

    pub fn mutations(&self) -> Vec<Mutation<'_>> {
        self.sources.iter().flat_map(|file| file.bugs.iter().map(move |bug| Mutation { file, bug })).collect()
    }

    pub fn digest(&self) -> String {
        Digest::of(Vec::from_iter(self.sources.iter().map(|file| (&file.path, &file.text))))
    }
}

impl Mutation<'_> {
    /// The mutant's entry in the report, without a case or a verdict yet.
    pub fn report(&self, engine: &Engine, outcome: MutantOutcome) -> Mutant {
        let BugDescription { line, before, after, old, new, further_lines } = self.bug.describe(&self.file.text);
        let change = match new.as_str() {
            "" | ";" | "pass" => format!("without {}", escape::block(old)),
            _ => format!("{} → {new}", escape::block(old)),
        };
        let (path, before, after) = (engine.places.show(&self.file.path), escape::block(before), escape::block(after));
        Mutant { path, line, before, after, change, further_lines, outcome, ..Mutant::default() }
    }
}
