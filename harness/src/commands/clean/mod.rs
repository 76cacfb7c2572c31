//! `judge clean`: empties the cache.

use clap::Args;

use crate::cache::Cache;
use crate::context::{Command, Context, Group, Status, parse_args};
use crate::error::Result;
use crate::text::{count, show_size};

pub const COMMAND: Command = Command {
    name: "clean",
    group: Group::OTHER,
    about: "Delete the builds and timings that are saved in the cache",
    examples: &["judge clean"],
    add_args: Clean::augment_args,
    run: |context, matches| clean(context, &parse_args(matches)),
};

#[derive(Args)]
struct Clean;

fn clean(context: &Context, _: &Clean) -> Result<Status> {
    let (console, cache) = (&context.console, Cache::locate()?);
    let cleaning = cache.clean()?;
    console.say(&format!("removed {} from {}", show_size(cleaning.bytes_freed), cache.root.display()));
    if cleaning.entries_in_use > 0 {
        console.say(&format!("kept {} that a running judge needs", count(cleaning.entries_in_use, "build")));
    }
    Ok(Status::AsExpected)
}
