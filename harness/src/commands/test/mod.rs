//! `judge test`: judges one file or command on a folder of cases, without a project.

use std::path::PathBuf;

use clap::Args;

use crate::cases::{check_writable, usual_answer_path};
use crate::context::{Cases, Command, Context, Group, LOOSE_CASES, RunOptions, Status, judge, parse_args, split};
use crate::engine::Advice;
use crate::error::{Error, Result};
use crate::places::Places;
use crate::project::{Project, locate, loose_solution};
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
    /// The folder of cases; it may also be a zip or a cargo-compete file
    #[arg(long = "cases", value_name = "DIR", default_value = LOOSE_CASES)]
    folder: PathBuf,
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
    let read = || Project::loose(places.clone(), solution, Some(&args.folder));
    let (engine, selection) = context.open_with(&args.options.judging, &[], read)?;
    let puzzle = &selection.puzzles[0];
    if puzzle.cases.is_empty() {
        context.console.warn(&puzzle.warnings);
        let cause = puzzle.unsupported.as_deref().unwrap_or("it holds no cases, such as 1.in with 1.out");
        return Err(Error::invalid(&puzzle.case_folder.places[0], cause));
    }
    let mut plan = context.plan_all(selection, &args.cases.globs)?;
    plan.keep_runnable();
    let (folder, flags) = (escape::path(&args.folder), args.options.judging.flags());
    let cases = format!(" --cases {}", shell_word(&folder));
    let again =
        format!("{} {subject}{}{flags}", context.command("test"), if folder == LOOSE_CASES { "" } else { &cases });
    let for_source = |name| args.source.as_ref().map(|_| format!("{} {subject}{cases}{flags}", context.command(name)));
    let advice = LooseAdvice { again, exec: for_source("exec"), why: for_source("why"), places };
    judge(context, &engine, plan, &args.options, &advice, args.cases.globs.is_empty())
}

struct LooseAdvice {
    again: String,
    exec: Option<String>,
    why: Option<String>,
    places: Places,
}

impl Advice for LooseAdvice {
    fn again(&self, _: &str) -> String {
        self.again.clone()
    }

    fn exec(&self, _: &str) -> String {
        self.exec.clone().unwrap_or_default()
    }

    fn why(&self, _: &str) -> String {
        self.why.clone().unwrap_or_default()
    }

    fn write_answer(&self, puzzle: &Puzzle, case: &Case) -> String {
        match check_writable(case, &self.places) {
            Ok(()) => format!("save one as {}", self.places.show(&usual_answer_path(puzzle, &case.input))),
            Err(_) => "the file that holds the case does not include one".to_owned(),
        }
    }
}
