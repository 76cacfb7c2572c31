//! `judge exec`.

mod run;

use std::io::{self, IsTerminal};

use super::test;
use crate::cli::Status;
use crate::cli::commands::Exec;
use crate::context::Context;
use crate::engine::inference::settle_limits;
use crate::error::{Error, Result};
use crate::process::Tool;
use crate::report::formats::terminal::Detail;
use crate::scoring::verdict::Verdict;
use crate::text::names::some_of;
use crate::text::shell::END_OF_INPUT;
use run::{Executed, Feed};

pub fn exec(context: &Context, args: &Exec) -> Result<Status> {
    let console = &context.console;
    let tool = args.under.as_deref().map(|command| test::split(command, "--under").map(Tool)).transpose()?;
    let (engine, mut plan) = context.one_solution(&args.one, &args.judging, args.case.as_slice())?;
    if tool.is_none() {
        settle_limits(&engine, &mut plan)?;
    }
    let puzzle = plan.puzzles.remove(0).puzzle;
    let feed = match (&args.case, &args.input) {
        (Some(given), _) if puzzle.cases.len() > 1 => {
            let names = some_of(puzzle.cases.iter().map(|case| case.name.clone()));
            return Err(Error::message(format!("`{given}` selects several cases, and exec takes one: {names}")));
        }
        (Some(_), _) => Feed::Case,
        (None, Some(path)) if path.as_os_str() != "-" => Feed::File(path),
        (None, _) => Feed::Stdin,
    };
    let is_typed =
        matches!(feed, Feed::Stdin) && tool.is_none() && io::stdin().is_terminal() && console.detail > Detail::Quiet;
    let prompt = if puzzle.interactor.is_some() {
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
    let status = match run::exec(&engine, puzzle, &feed, tool.as_ref(), before_running)? {
        Executed::ByTool { exit_code } => Status::Code(exit_code),
        Executed::DoesNotCompile(error) => {
            page.compile_error(&error);
            Status::Unexpected
        }
        Executed::Ran { result, exit_code } => {
            console.start_line_on_stderr();
            page.executed(&result, matches!(feed, Feed::Case));
            // Only a case is meant to have an answer.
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
