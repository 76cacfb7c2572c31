//! `judge merge`: joins the JSON reports of the shards of one run.

mod shards;

use std::path::PathBuf;

use clap::Args;

use crate::context::{Command, Context, Group, Publisher, Reports, Status, parse_args};
use crate::error::Result;
use crate::files;

pub const COMMAND: Command = Command {
    name: "merge",
    group: Group::OTHER,
    about: "Join the JSON reports of a run that was split with --shard",
    examples: &["judge merge shard-*.json --html report.html"],
    add_args: Merge::augment_args,
    run: |context, matches| merge(context, &parse_args(matches)),
};

#[derive(Args)]
struct Merge {
    /// The JSON report of each part of the run
    #[arg(value_name = "REPORT", required = true)]
    shards: Vec<PathBuf>,
    #[command(flatten)]
    reports: Reports,
}

fn merge(context: &Context, args: &Merge) -> Result<Status> {
    let publisher = Publisher::new(&args.reports)?;
    let paths = Vec::from_iter(args.shards.iter().flat_map(|path| files::expanded(path)));
    publisher.refuse_to_overwrite_shards(&paths)?;
    publisher.publish(&context.console, &shards::merge(&paths)?)
}
