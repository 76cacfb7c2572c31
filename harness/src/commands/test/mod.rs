//! `judge test`.

use std::path::Path;

use super::run;
use crate::cases::{check_writable, usual_answer_path};
use crate::cli::Status;
use crate::cli::commands::Test;
use crate::context::Context;
use crate::engine::run::Advice;
use crate::error::{Context as _, Error, Result};
use crate::files;
use crate::places::Places;
use crate::project::{Project, folder_name};
use crate::puzzle::{Case, Puzzle, Recipe, Solution, Source};
use crate::text::escape::{self, shell_word};
use crate::text::shell;

const SHELL: &str = if cfg!(windows) { "cmd /c" } else { "sh -c" };

pub fn test(context: &Context, args: &Test) -> Result<Status> {
    let places = Places::at(context.common.directory.as_deref())?;
    let (solution, subject) = match (&args.source, &args.command) {
        (Some(path), _) => (loose_solution(&places, path)?, shell_word(&escape::path(path))),
        (None, command) => {
            let command = command.as_deref().unwrap_or_default();
            let source = Source { recipe: Recipe::Command(split(command, "--command")?), ..Source::default() };
            (
                Solution { name: escape::line(command), source, ..Solution::default() },
                format!("--command {}", shell_word(&escape::line(command))),
            )
        }
    };
    let read = || Project::loose(places.clone(), solution, Some(&args.folder));
    let (engine, selection) = context.open(&args.options.judging, &[], read)?;
    let puzzle = &selection.project.puzzles[0];
    if puzzle.cases.is_empty() {
        context.console.warn(&puzzle.warnings);
        let cause = puzzle.unsupported.as_deref().unwrap_or("it holds no cases, such as 1.in with 1.out");
        return Err(Error::invalid(&puzzle.case_places[0], cause));
    }
    let mut plan = context.plan_all(selection, &args.cases.globs)?;
    plan.keep_runnable();
    let folder = Some(escape::path(&args.folder))
        .filter(|folder| folder != "test")
        .map(|folder| format!(" --cases {}", shell_word(&folder)));
    let again =
        format!("{} {subject}{}{}", context.command("test"), folder.unwrap_or_default(), args.options.judging.flags());
    let cases = shell_word(&escape::path(&args.folder));
    let exec = args
        .source
        .as_ref()
        .map(|_| format!("{} {subject} --cases {cases}{}", context.command("exec"), args.options.judging.flags()));
    run::judge(context, &engine, plan, &args.options, &LooseAdvice { again, exec, places }, args.cases.globs.is_empty())
}

pub fn loose_solution(places: &Places, path: &Path) -> Result<Solution> {
    let found = [&places.current, &places.root].into_iter().map(|base| base.join(path)).find(|path| path.exists());
    let full = files::real(found.as_deref().unwrap_or(path)).file("read", path)?;
    Ok(Solution { name: folder_name(&full), source: Source::at(full), guest: true, ..Solution::default() })
}

/// The words of the command that is given to an `option`.
pub fn split(command: &str, option: &str) -> Result<Vec<String>> {
    let words = shell::split(command).filter(|words| !words.is_empty());
    let words = words.ok_or_else(|| Error::message(format!("{option} is empty, or has a quote that is not closed")))?;
    match words.iter().find(|word| ["|", "&&", "||", ";", "<", ">"].contains(&word.as_str())) {
        Some(operator) => Err(Error::message(format!(
            "no shell runs {option}, so `{operator}` would be a plain argument; write {SHELL} '...' to have one"
        ))),
        None => Ok(words),
    }
}

struct LooseAdvice {
    again: String,
    exec: Option<String>,
    places: Places,
}

impl Advice for LooseAdvice {
    fn again(&self, _: &str) -> String {
        self.again.clone()
    }

    fn exec(&self, _: &str) -> String {
        self.exec.clone().unwrap_or_default()
    }

    fn write_answer(&self, puzzle: &Puzzle, case: &Case) -> String {
        match check_writable(case, &self.places) {
            Ok(()) => format!("save one as {}", self.places.show(&usual_answer_path(puzzle, &case.input))),
            Err(_) => "the file that it came in lacks it".to_owned(),
        }
    }
}
