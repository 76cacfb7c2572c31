//! Counts the instructions of a run with Valgrind. Unlike a time, a count does not depend on the machine's load.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{BuiltPuzzle, Engine, Policy};
use crate::build::Program;
use crate::config::Compiler;
use crate::error::{Error, Result};
use crate::files;
use crate::judging::Worker;
use crate::process::Command;
use crate::puzzle::{Limits, Puzzle};
use crate::report::CaseResult;
use crate::scoring::Verdict;
use crate::text::GIB;

const OPTIONS: [&str; 6] =
    ["--command-line-only=yes", "--tool=cachegrind", "--cache-sim=no", "--trace-children=yes", "--vgdb=no", "--quiet"];

/// Counts instructions on the cases of one puzzle.
pub struct Counter<'a> {
    engine: &'a Engine,
    valgrind: PathBuf,
    /// The puzzle's helpers, with limits that leave room for Valgrind.
    built: BuiltPuzzle<'a>,
}

fn refusal(cause: impl std::fmt::Display) -> Error {
    Error::message(format!("--measure instructions {cause}"))
}

impl<'a> Counter<'a> {
    /// Returns the path of Valgrind, if it can count the runs of these puzzles.
    pub fn check<'p>(engine: &Engine, mut puzzles: impl Iterator<Item = &'p Puzzle>) -> Result<PathBuf> {
        if engine.policy.debug {
            return Err(refusal("cannot be used with --debug, because Valgrind cannot run its checks"));
        } else if let Some(puzzle) = puzzles.find(|puzzle| puzzle.rules.sandbox) {
            return Err(refusal(format!("cannot run Valgrind in the sandbox, which {} uses", puzzle.name)));
        }
        files::on_path("valgrind", &engine.places.current)
            .ok_or_else(|| refusal("needs Valgrind, but `valgrind` is not installed or not on PATH"))
    }

    /// Fails for a language whose runtime compiles or collects garbage in the background, since its count varies.
    pub fn check_language(label: &str, Program { language, .. }: &Program) -> Result<()> {
        let is_native = Compiler::started_by(&language.compile) != Compiler::Other && language.run == ["{binary}"];
        let is_cpython = language.run.first().is_some_and(|tool| crate::text::program_name(tool).starts_with("python"));
        if is_native || is_cpython {
            return Ok(());
        }
        let name = if language.name.is_empty() { "a ready-made command" } else { &language.name };
        Err(refusal(format!(
            "cannot count {label}: the count for {name} is not steady. It counts C, C++, Rust and CPython; \
             use --measure time, or select other solutions"
        )))
    }

    pub fn new(engine: &'a Engine, puzzle: &'a Puzzle) -> Result<Self> {
        let limits = |Puzzle { rules, .. }: &Puzzle| Limits {
            time: rules.limits.time * 100 + Duration::from_secs(30),
            memory: rules.limits.memory * 2 + GIB,
            ..rules.limits
        };
        let built = engine.prepare(puzzle, [], Policy { limits, has_raised_limit: true, ..engine.policy })?;
        Ok(Self { engine, valgrind: Self::check(engine, [puzzle].into_iter())?, built })
    }

    /// Counts each program on its case, in parallel. The programs must be known to pass those cases.
    pub fn count_all(&self, label: &str, runs: &[(&Program, usize)]) -> Result<Vec<u64>> {
        let counts = self.engine.workers.map(runs, |worker, &(program, case)| self.count(worker, label, program, case));
        counts?.into_iter().collect()
    }

    fn count(&self, worker: &mut Worker, label: &str, program: &Program, case: usize) -> Result<u64> {
        let (evaluator, folder) = (&self.built.evaluator, self.engine.host.new_folder()?);
        let program = program.with_command(self.command(&program.command, &folder));
        let judgement = evaluator.evaluate(worker, &program, &evaluator.trial(case))?;
        let result = CaseResult::of(judgement, &evaluator.puzzle.cases[case].name);
        let texts = Vec::from_iter(files::entries(&folder)?.iter().filter_map(|path| fs::read_to_string(path).ok()));
        _ = fs::remove_dir_all(&folder);
        let lines = || texts.iter().flat_map(|text| text.lines());
        let total: u64 = lines().filter_map(|line| line.strip_prefix("summary:")?.trim().parse::<u64>().ok()).sum();
        if result.verdict == Verdict::Ac && total > 0 {
            return Ok(total);
        }
        let said = lines().find(|line| line.starts_with("vex ") || line.contains("valgrind:")).map(str::to_owned);
        let cause = said.or(result.message).unwrap_or_else(|| "there is no count".to_owned());
        Err(refusal(format!(
            "cannot count {label} on {}: under Valgrind it gets {}; {cause}",
            result.case, result.verdict
        )))
    }

    /// Each process writes its count and its log into `folder`.
    fn command(&self, command: &Command, folder: &Path) -> Command {
        let file = |option: &str, name: &str| OsString::from_iter([option.as_ref(), folder.join(name).as_os_str()]);
        let mut argv = Vec::from_iter(
            [self.valgrind.as_os_str()].into_iter().chain(OPTIONS.map(AsRef::as_ref)).map(OsString::from),
        );
        argv.push(format!("--main-stacksize={}", self.built.evaluator.puzzle.rules.limits.memory).into());
        argv.extend([file("--cachegrind-out-file=", "count-%p"), file("--log-file=", "log-%p")]);
        argv.extend(command.argv.iter().cloned());
        let mut command = Command { argv, trace: None, ..command.clone() };
        command.set_variable("PYTHONHASHSEED", "0");
        command
    }
}
