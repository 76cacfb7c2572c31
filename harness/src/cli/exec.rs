//! `judge exec`.

use std::io::{self, IsTerminal};

use super::args::Exec;
use super::context::Context;
use super::{Status, test};
use crate::model::error::{Error, Result};
use crate::model::names::some_of;
use crate::model::shell::END_OF_INPUT;
use crate::model::verdict::Verdict;
use crate::output::terminal::Detail;
use crate::process::Tool;
use crate::work::exec::{self, Executed, Feed};
use crate::work::inference::settle_limits;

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
    let status = match exec::exec(&engine, puzzle, &feed, tool.as_ref(), before_running)? {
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
