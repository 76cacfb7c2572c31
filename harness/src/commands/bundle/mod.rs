//! `judge bundle`.

mod assemble;
mod c;
mod check;
mod flags;
mod python;
mod rust;
mod search;

use std::path::PathBuf;

use clap::Args;

use crate::build::BuildError;
use crate::context::{Command, Context, Group, Status, parse_args};
use crate::engine::{BuiltPuzzle, CompileError, JudgingOptions, NotRun, Policy, Validation};
use crate::error::{Error, Result};
use crate::project::Need;
use crate::puzzle::Define;
use crate::scoring::Verdict;

pub const COMMAND: Command = Command {
    name: "bundle",
    group: Group::SOLVING,
    about: "Print a solution with its headers and modules, as one file",
    examples: &["judge bundle maze/bfs > submit.rs"],
    add_args: BundleArgs::augment_args,
    run: |context, matches| bundle(context, &parse_args(matches)),
};

#[derive(Args)]
struct BundleArgs {
    /// PUZZLE/SOLUTION, a puzzle that has one solution, or any source file
    selector: String,
    /// The cases for a source file that is in no project
    #[arg(long, value_name = "DIR")]
    cases: Option<PathBuf>,
    /// A macro that the site defines, such as ONLINE_JUDGE or N=5; may be repeated
    #[arg(long = "define", value_name = "NAME", value_parser = Define::parse)]
    defines: Vec<Define>,
    /// Run the compiler and the programs in the sandbox (Linux 5.15 or later)
    #[arg(long)]
    sandbox: bool,
}

fn bundle(context: &Context, args: &BundleArgs) -> Result<Status> {
    let console = &context.console;
    let (defines, cases) = (args.defines.clone(), args.cases.clone());
    let judging = JudgingOptions { sandbox: args.sandbox, defines, cases, ..JudgingOptions::default() };
    let (engine, mut plan) = context.one_solution(&args.selector, Need::Nothing, &judging, &[])?;
    let mut puzzle = plan.puzzles.remove(0).puzzle;
    if puzzle.cases.iter().any(|case| case.generator_call().is_none()) {
        puzzle.cases.retain(|case| case.generator_call().is_none());
    } else {
        engine.generate_cases([&mut puzzle])?;
    }
    let label = puzzle.label(&puzzle.solutions[0]);
    let does_not_compile = |label, message: &str| {
        let mut page = console.page();
        CompileError { label, message: engine.places.shorten(message) }.show(&mut page);
        console.show_on_stderr(&page.text);
        Ok(Status::Unexpected)
    };
    let cannot_build = |cause: &str| Err(Error::Message(engine.places.shorten(cause)));
    let policy = Policy { validation: Validation::None, gives_scores: false, ..engine.policy };
    let BuiltPuzzle { evaluator, mut solutions, .. } = engine.prepare(&puzzle, &puzzle.solutions, policy)?;
    let solution = match solutions.remove(0).program {
        Ok(program) => program,
        Err(NotRun { verdict: Verdict::Ce, cause }) => return does_not_compile(label, &cause),
        Err(NotRun { cause, .. }) => return cannot_build(&cause),
    };

    let request = policy.solution_request(&puzzle, &puzzle.solutions[0]);
    engine.progress.begin("bundling", None);
    let made =
        engine.workers.alone(|worker| assemble::bundle(&engine.builder, &mut worker.solution, &request, &args.defines));
    let mut bundle = match made {
        Ok(bundle) => bundle,
        Err(BuildError::Compile(message)) => return does_not_compile(format!("the bundle of {label}"), &message),
        Err(BuildError::NotInstalled(cause) | BuildError::Judge(cause)) => return cannot_build(&cause),
    };
    // The bundle's own text is in no file, and it opens the same files as the solution.
    bundle.program.files_in_source = solution.files_in_source().clone().into();
    if let Some(cause) = check::compare_runs(&engine, &evaluator, &solution, &bundle.program)? {
        console.error(&Error::Message(format!("{label}: {cause}")));
        return Ok(Status::Unexpected);
    }

    console.write_raw(|out| out.write_all(&bundle.text));
    if !bundle.crates.is_empty() {
        let crates = bundle.crates.join(", ");
        console.remark(&format!("note: these crates are not bundled, so the site must have them: {crates}"));
    }
    if puzzle.cases.is_empty() {
        console.remark("note: the bundle compiles alone, but there is no case to run it on");
    }
    Ok(Status::AsExpected)
}
