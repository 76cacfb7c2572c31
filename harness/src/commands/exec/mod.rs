//! `judge exec`: runs one solution on one input, and shows all its output.

mod run;

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use clap::Args;

use crate::context::{Command, Context, Group, Status, parse_args, split};
use crate::engine::{JudgingOptions, infer_time_limits};
use crate::error::{Error, Result};
use crate::process::Tool;
use crate::project::Need;
use crate::report::formats::Detail;
use crate::scoring::Verdict;
use crate::text::{END_OF_INPUT, some_of};
use run::{ExecResult, InputSource};

pub const COMMAND: Command = Command {
    name: "exec",
    group: Group::SOLVING,
    about: "Run one solution on any input, and show all its output",
    examples: &[
        "echo 2 3 | judge exec sum/main",
        "judge exec card-swap/dfs --case two-boards",
        "judge exec card-swap/dfs --case two-boards --under gdb",
    ],
    add_args: Exec::augment_args,
    run: |context, matches| exec(context, &parse_args(matches)),
};

#[derive(Args)]
struct Exec {
    /// PUZZLE/SOLUTION, a puzzle that has one solution, or any source file
    selector: String,
    /// Run the solution on this case, and show the verdict
    #[arg(long, value_name = "NAME", conflicts_with = "input")]
    case: Option<String>,
    /// Run the solution with this file as its input [default: stdin]
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// Build with debug symbols, and run under this tool, such as gdb, valgrind or 'perf record'
    #[arg(long, value_name = "CMD")]
    under: Option<String>,
    #[command(flatten)]
    judging: JudgingOptions,
}

fn exec(context: &Context, args: &Exec) -> Result<Status> {
    let console = &context.console;
    let tool = args.under.as_deref().map(|command| split(command, "--under").map(Tool)).transpose()?;
    let need = if args.case.is_some() { Need::Cases } else { Need::Nothing };
    let (engine, mut plan) = context.one_solution(&args.selector, need, &args.judging, args.case.as_slice())?;
    if tool.is_none() {
        infer_time_limits(&engine, &mut plan)?;
    }
    let puzzle = plan.puzzles.remove(0).puzzle;
    let source = match (&args.case, &args.input) {
        (Some(given), _) if puzzle.cases.len() > 1 => {
            let names = some_of(puzzle.cases.iter().map(|case| case.name.clone()));
            return Err(Error::message(format!("`{given}` selects several cases, and exec takes one: {names}")));
        }
        (Some(_), _) => InputSource::Case,
        (None, Some(path)) if path.as_os_str() != "-" => InputSource::File(path),
        (None, _) => InputSource::Stdin,
    };
    let is_typed = matches!(source, InputSource::Stdin)
        && tool.is_none()
        && io::stdin().is_terminal()
        && console.detail > Detail::Quiet;
    let prompt = if puzzle.rules.interactor.is_some() {
        format!("you are the interactor; {END_OF_INPUT} ends your part")
    } else {
        format!("type the input, then {END_OF_INPUT}")
    };
    let before_running = || {
        console.end_progress();
        console.warn(&engine.take_warnings());
        if is_typed {
            console.remark(&prompt);
        }
    };

    let mut page = console.page();
    let status = match run::exec(&engine, puzzle, &source, tool.as_ref(), before_running)? {
        ExecResult::ByTool { exit_code } => Status::Code(exit_code),
        ExecResult::DoesNotCompile(error) => {
            error.show(&mut page);
            Status::Unexpected
        }
        ExecResult::Ran { result, exit_code } => {
            console.start_line_on_stderr();
            page.executed(&result, matches!(source, InputSource::Case));
            // A missing answer is a failure only with `--case`.
            let has_failed = result.verdict.is_failure() && (result.verdict != Verdict::NoAns || args.case.is_some());
            match exit_code.filter(|_| result.verdict != Verdict::Je) {
                None => Status::CouldNotJudge,
                Some(0) if has_failed => Status::Unexpected,
                Some(code) => Status::Code(code),
            }
        }
    };
    console.show_on_stderr(&page.text);
    Ok(status)
}
