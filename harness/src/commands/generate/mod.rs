//! `judge generate`: prints one input.

use std::path::PathBuf;

use clap::Args;

use crate::context::{Command, Context, Group, Status, one_puzzle, parse_args};
use crate::engine::JudgingOptions;
use crate::error::Result;
use crate::project::Need;
use crate::search::Generators;
use crate::spec::Size;

pub const COMMAND: Command = Command {
    name: "generate",
    group: Group::SOLVING,
    about: "Print one random input, from input.spec or the generator",
    examples: &["judge generate sum --seed 7 --size 5", "judge generate sum --max | judge add sum largest"],
    add_args: Generate::augment_args,
    run: |context, matches| generate(context, &parse_args(matches)),
};

#[derive(Args)]
struct Generate {
    /// The puzzle, or a source file [default: the only puzzle]
    puzzle: Option<String>,
    /// Each seed gives another input
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// The largest count in the input, or the SIZE that a generator is given
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u64).range(1..))]
    size: u64,
    /// Make the input as large as input.spec allows
    #[arg(long, conflicts_with = "size")]
    max: bool,
    /// Use this generator or spec instead of the puzzle's
    #[arg(long, value_name = "FILE")]
    generator: Option<PathBuf>,
    /// Build and run the generator in a sandbox (Linux 5.15 or later)
    #[arg(long)]
    sandbox: bool,
}

fn generate(context: &Context, args: &Generate) -> Result<Status> {
    let judging = JudgingOptions { sandbox: args.sandbox, ..JudgingOptions::default() };
    let (engine, selection) = context.open_silently(Need::Nothing, &judging, args.puzzle.as_slice())?;
    let (plan, _) =
        one_puzzle::plan(context, selection, args.puzzle.as_slice(), args.generator.as_deref(), "generate")?;
    let generators = Generators::build(&engine, &plan.puzzles[0].puzzle)?;
    let size = if args.max { Size::Max } else { Size::UpTo(args.size) };
    let input = engine.workers.alone(|worker| generators.generate(worker, args.seed, size))?;
    context.console.write_raw(|out| out.write_all(&input));
    if let Some(spec) = generators.generating_spec().filter(|spec| spec.is_guessed()) {
        context.console.remark(&format!(
            "{} is a guess, so this input may break a rule of the statement",
            engine.places.show(&spec.path)
        ));
    }
    Ok(Status::AsExpected)
}
