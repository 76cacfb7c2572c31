//! Runs one solution in the open, with all that it prints.

use std::io::Read;
use std::path::Path;

use crate::build::Symbols;
use crate::engine::Engine;
use crate::engine::policy::{Policy, Validation};
use crate::engine::prepare::{BuiltPuzzle, CompileError, NotRun};
use crate::error::{Error, IoContext, Result};
use crate::judging::{GeneratedInput, Judgement};
use crate::process::{Tool, run_under, shell_exit_code};
use crate::puzzle::{Case, Puzzle};
use crate::report::CaseResult;
use crate::scoring::Verdict;
use crate::text::units::GIB;

/// What the solution reads.
pub enum Feed<'a> {
    /// The puzzle's only case.
    Case,
    File(&'a Path),
    Stdin,
}

pub enum Executed {
    DoesNotCompile(CompileError),
    /// Its verdict means something only for a case, or if it is a failure.
    Ran {
        result: Box<CaseResult>,
        exit_code: Option<u8>,
    },
    ByTool {
        exit_code: u8,
    },
}

/// The puzzle has one solution. `before_running` is called once it is built.
pub fn exec(
    engine: &Engine,
    mut puzzle: Puzzle,
    feed: &Feed,
    tool: Option<&Tool>,
    before_running: impl FnOnce(),
) -> Result<Executed> {
    match feed {
        Feed::Case => _ = engine.generate_cases([&mut puzzle])?,
        Feed::File(path) => puzzle.cases = vec![Case { input: path.to_path_buf(), ..Case::default() }],
        Feed::Stdin => puzzle.cases = vec![Case::default()],
    }
    let is_judged = matches!(feed, Feed::Case) && tool.is_none();
    let policy = Policy {
        symbols: tool.map(|tool| if tool.is_profiler() { Symbols::ForProfiler } else { Symbols::ForDebugger }),
        validation: if is_judged { Validation::Stored } else { Validation::None },
        uses_checkers: is_judged,
        uses_interactor: !matches!(feed, Feed::Stdin),
        gives_scores: is_judged,
        ..engine.policy
    };
    if let Some(fault) = puzzle.cases[0].fault().filter(|_| tool.is_some()) {
        return Err(Error::message(fault));
    } else if tool.is_some() && puzzle.rules.sandbox {
        return Err(Error::message(
            "--under cannot be used with the sandbox, which a tool would have to run outside of",
        ));
    } else if tool.is_some() && policy.uses_interactor && puzzle.rules.interactor.is_some() {
        return Err(Error::message(
            "--under cannot be used with an interactor; without --case or --input, you play that part",
        ));
    }
    let BuiltPuzzle { evaluator, mut solutions, .. } = engine.prepare(&puzzle, &puzzle.solutions, policy)?;
    let program = match solutions.remove(0).program {
        Ok(program) => program,
        Err(NotRun { verdict: Verdict::Ce, cause }) => {
            let (label, message) = (puzzle.label(&puzzle.solutions[0]), engine.places.shorten(&cause));
            return Ok(Executed::DoesNotCompile(CompileError { label, message }));
        }
        Err(NotRun { cause, .. }) => return Err(Error::Message(cause)),
    };
    before_running();

    // A named file must be whole before the program starts.
    let needs_folder = !puzzle.named_files().are_streams() || puzzle.cases[0].paths().any(|path| path.is_dir());
    let typed = (matches!(feed, Feed::Stdin) && needs_folder).then(read_stdin).transpose()?;
    let trial = match feed {
        Feed::Stdin => typed.as_ref().map(|input| input.trial(0)),
        _ => Some(evaluator.trial(0)),
    };
    if let Some(tool) = tool {
        let (folder, aside) = (engine.host.new_folder()?, engine.host.new_folder()?);
        let (job, input) = trial.map(|trial| evaluator.lay_out(&program, &trial, &folder, &aside)).transpose()?.unzip();
        // What a tool writes, such as perf.data, is wanted where the user is.
        let start_in = if needs_folder { &folder } else { &engine.places.current };
        let exit_code =
            run_under(tool, &job.unwrap_or_else(|| evaluator.job_for(&program)), input.as_deref(), start_in)?;
        return Ok(Executed::ByTool { exit_code });
    }
    let judgement = engine.workers.alone(|worker| match trial {
        Some(trial) => evaluator.evaluate(worker, &program, &trial.shown()),
        None => Ok(Judgement::of_unchecked(
            &worker.solution.folder_for(&program.command)?.attach(&evaluator.job_for(&program))?,
        )),
    })?;
    let exit_code = judgement.usage.as_ref().map(shell_exit_code);
    Ok(Executed::Ran { result: Box::new(engine.result(judgement, &puzzle.cases[0])), exit_code })
}

fn read_stdin() -> Result<GeneratedInput> {
    let mut bytes = Vec::new();
    std::io::stdin().take(GIB + 1).read_to_end(&mut bytes).system("read stdin")?;
    if bytes.len() as u64 > GIB {
        return Err(Error::message("stdin is over the limit of 1 GiB; give the file with --input"));
    }
    Ok(GeneratedInput::new(bytes))
}
