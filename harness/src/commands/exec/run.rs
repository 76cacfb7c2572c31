//! Builds one solution and runs it with its output visible.

use std::io::Read;
use std::path::Path;

use crate::build::Variant;
use crate::engine::{BuiltPuzzle, CompileError, Engine, NotRun, Policy, Validation};
use crate::error::{Error, IoContext, Result};
use crate::judging::{GeneratedInput, Judgement};
use crate::process::{Tool, run_under, shell_exit_code};
use crate::puzzle::{Case, Puzzle};
use crate::report::CaseResult;
use crate::scoring::Verdict;
use crate::text::GIB;

/// What the solution reads.
pub enum InputSource<'a> {
    /// The puzzle's only case.
    Case,
    File(&'a Path),
    Stdin,
}

pub enum ExecResult {
    DoesNotCompile(CompileError),
    /// The verdict matters only for a case, or if it is a failure.
    Ran {
        result: Box<CaseResult>,
        exit_code: Option<u8>,
    },
    ByTool {
        exit_code: u8,
    },
}

/// `puzzle` must have one solution. `before_running` is called once that is built.
pub fn exec(
    engine: &Engine,
    mut puzzle: Puzzle,
    source: &InputSource,
    tool: Option<&Tool>,
    before_running: impl FnOnce(),
) -> Result<ExecResult> {
    match source {
        InputSource::Case => _ = engine.generate_cases([&mut puzzle])?,
        InputSource::File(path) => puzzle.cases = vec![Case { input: path.to_path_buf(), ..Case::default() }],
        InputSource::Stdin => puzzle.cases = vec![Case::default()],
    }
    let is_judged = matches!(source, InputSource::Case) && tool.is_none();
    let policy = Policy {
        variant: tool.map(|tool| if tool.is_profiler() { Variant::ForProfiler } else { Variant::ForDebugger }),
        validation: if is_judged { Validation::Stored } else { Validation::None },
        uses_checkers: is_judged,
        uses_interactor: !matches!(source, InputSource::Stdin),
        gives_scores: is_judged,
        ..engine.policy
    };
    if tool.is_some() {
        check_tool_can_run(&puzzle, policy.uses_interactor)?;
    }
    let BuiltPuzzle { evaluator, mut solutions, .. } = engine.prepare(&puzzle, &puzzle.solutions, policy)?;
    let program = match solutions.remove(0).program {
        Ok(program) => program,
        Err(NotRun { verdict: Verdict::Ce, cause }) => {
            let (label, message) = (puzzle.label(&puzzle.solutions[0]), engine.places.shorten(&cause));
            return Ok(ExecResult::DoesNotCompile(CompileError { label, message }));
        }
        Err(NotRun { cause, .. }) => return Err(Error::Message(cause)),
    };
    before_running();

    // An input file must be complete before the program starts.
    let needs_folder = evaluator.may_use_files(&program) || puzzle.cases[0].paths().any(|path| path.is_dir());
    let typed = (matches!(source, InputSource::Stdin) && needs_folder).then(read_stdin).transpose()?;
    let trial = match source {
        InputSource::Stdin => typed.as_ref().map(|input| input.trial(0)),
        _ => Some(evaluator.trial(0)),
    };
    if let Some(tool) = tool {
        let (folder, aside) = (engine.host.new_folder()?, engine.host.new_folder()?);
        let (job, input) =
            trial.map(|trial| evaluator.prepare_external_run(&program, &trial, &folder, &aside)).transpose()?.unzip();
        // Files that the tool writes, such as perf.data, should be in the user's current folder.
        let start_in = if needs_folder { &folder } else { &engine.places.current };
        let exit_code =
            run_under(tool, &job.unwrap_or_else(|| evaluator.job_for(&program)), input.as_deref(), start_in)?;
        return Ok(ExecResult::ByTool { exit_code });
    }
    let judgement = engine.workers.alone(|worker| match trial {
        Some(trial) => evaluator.evaluate(worker, &program, &trial.shown()),
        None => Ok(Judgement::of_unchecked(
            &worker.solution.folder_for(&program.command)?.attach(&evaluator.job_for(&program))?,
        )),
    })?;
    let exit_code = judgement.usage.as_ref().map(shell_exit_code);
    Ok(ExecResult::Ran { result: Box::new(engine.result(judgement, &puzzle.cases[0])), exit_code })
}

fn check_tool_can_run(puzzle: &Puzzle, uses_interactor: bool) -> Result<()> {
    Err(Error::message(match puzzle.cases[0].fault() {
        Some(fault) => fault.as_str(),
        None if puzzle.rules.sandbox => {
            "--under cannot be used with the sandbox, because the tool cannot run inside it"
        }
        None if uses_interactor && puzzle.rules.interactor.is_some() => {
            "--under cannot be used with an interactor; leave out --case and --input, and type the replies yourself"
        }
        None => return Ok(()),
    }))
}

fn read_stdin() -> Result<GeneratedInput> {
    let mut bytes = Vec::new();
    std::io::stdin().take(GIB + 1).read_to_end(&mut bytes).system("read stdin")?;
    if bytes.len() as u64 > GIB {
        return Err(Error::message("stdin is over the limit of 1 GiB; give the file with --input"));
    }
    Ok(GeneratedInput::new(bytes))
}
