//! `judge test`: judges one file or command on a folder of cases, without a project.

use std::path::PathBuf;

use clap::Args;

use crate::context::{Cases, Command, Context, Group, ProjectAdvice, RunOptions, Status, judge, parse_args, split};
use crate::engine::{Advice, JudgingOptions};
use crate::error::{Error, Result};
use crate::project::{Need, USUAL_FOLDER, locate, loose_solution};
use crate::puzzle::{Case, Puzzle, Recipe, Solution, Source};
use crate::text::{escape, shell_word};

pub const COMMAND: Command = Command {
    name: "test",
    group: Group::SOLVING,
    about: "Judge one file or command on a folder of cases, without a project",
    examples: &["judge test main.rs", "judge test --command 'python3 main.py' --cases samples"],
    add_args: Test::augment_args,
    run: |context, matches| test(context, &parse_args(matches)),
};

#[derive(Args)]
struct Test {
    /// The file to build and judge
    #[arg(required_unless_present = "command", conflicts_with = "command")]
    source: Option<PathBuf>,
    /// Judge this command instead of a file; it may have quotes, but not | or >
    #[arg(long, value_name = "CMD")]
    command: Option<String>,

    #[command(flatten)]
    cases: Cases,
    #[command(flatten)]
    options: RunOptions,
}

fn test(context: &Context, args: &Test) -> Result<Status> {
    let places = locate::at(context.common.directory.as_deref())?;
    let (solution, subject) = match (&args.source, &args.command) {
        (Some(path), _) => (loose_solution(&places, path)?, shell_word(&escape::path(path))),
        (None, command) => {
            let command = command.as_deref().unwrap_or_default();
            let source = Source { recipe: Recipe::Command(split(command, "--command")?), ..Source::default() };
            let name = escape::line(command);
            let subject = format!("--command {}", shell_word(&name));
            (Solution { name, source, ..Solution::default() }, subject)
        }
    };
    // Without `test/`, a source's cases are looked for as `judge FILE` does.
    let has_usual_folder = args.source.is_none() || places.root.join(USUAL_FOLDER).exists();
    let given = &args.options.judging;
    let judging = JudgingOptions {
        cases: given.cases.clone().or(has_usual_folder.then(|| USUAL_FOLDER.into())),
        ..given.clone()
    };
    let (engine, selection) =
        context.open_with(&judging, &[], || context.loose_project(vec![solution], Need::Cases, &judging))?;
    context.origins_of_cases(&selection, &judging).iter().for_each(|line| context.console.remark(line));
    let puzzle = &selection.puzzles[0];
    if puzzle.cases.is_empty() {
        context.console.warn(&puzzle.warnings);
        let cause = puzzle.unsupported.as_deref().unwrap_or("it holds no cases, such as 1.in with 1.out");
        return Err(Error::invalid(&puzzle.case_folder.places[0], cause));
    }
    let mut plan = context.plan_all(selection, &args.cases.globs)?;
    plan.keep_runnable();
    let again = format!("{} {subject}{}", context.command("test"), given.flags());
    let source = args.source.as_ref().map(escape::path);
    let advice = TestAdvice { again, source, usual: context.advice(&judging, &places) };
    judge(context, &engine, plan, &args.options, &advice, args.cases.globs.is_empty())
}

struct TestAdvice {
    again: String,
    /// `None` for a command, which `exec` and `why` do not take.
    source: Option<String>,
    usual: ProjectAdvice,
}

impl Advice for TestAdvice {
    fn again(&self, _: &str) -> String {
        self.again.clone()
    }

    fn exec(&self, _: &str) -> String {
        self.source.iter().map(|source| self.usual.exec(source)).collect()
    }

    fn why(&self, _: &str) -> String {
        self.source.iter().map(|source| self.usual.why(source)).collect()
    }

    fn write_answer(&self, puzzle: &Puzzle, case: &Case) -> String {
        self.usual.write_answer(puzzle, case)
    }
}
