//! `judge init`: starts a project, or writes judge.toml for a repository of solutions.

mod adopt;
mod print;

use std::path::{Path, PathBuf};

use clap::Args;

use crate::context::{Command, Context, Group, Overwrite, Status, parse_args};
use crate::error::{Error, Result};
use crate::packages::is_package;
use crate::project::locate;
use crate::report::formats::Detail;
use crate::text::{escape, shell, shell_word};
use crate::{config, files};

pub const COMMAND: Command = Command {
    name: "init",
    group: Group::SETTING_UP,
    about: "Start a new project, or set up a folder of existing solutions",
    examples: &["judge init practice", "judge init --adopt"],
    add_args: Init::augment_args,
    run: |context, matches| init(context, &parse_args(matches)),
};

#[derive(Args)]
struct Init {
    /// The project's folder [default: the current folder]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
    /// Find the solutions and cases that are already there, and write only judge.toml
    #[arg(long)]
    adopt: bool,
    #[command(flatten)]
    overwrite: Overwrite,
}

const FIRST_PROJECT: [(&str, &str); 5] = [
    (config::FILE_NAME, include_str!("templates/judge.toml")),
    ("solutions/sum/main.rs", include_str!("templates/sum.rs")),
    ("cases/sum/sample.in", "3\n1 2 3\n"),
    ("cases/sum/sample.out", "6\n"),
    ("cases/sum/input.spec", include_str!("templates/input.spec")),
];

fn init(context: &Context, args: &Init) -> Result<Status> {
    let root: PathBuf = context.common.directory.iter().chain(&args.folder).collect();
    let existing = args.overwrite.existing();
    let adopted = args.adopt.then(|| adopt(context, &root)).transpose()?;
    let contents = adopted.as_deref().map_or(FIRST_PROJECT.to_vec(), |text| vec![(config::FILE_NAME, text)]);
    existing.check_all(contents.iter().map(|(name, _)| root.join(name)))?;
    for (name, content) in contents {
        files::write(&root.join(name), content, existing)?;
        context.console.say(&format!("wrote {}", escape::path(root.join(name))));
    }
    let enter = (root != Path::new("")).then(|| format!("cd {}{}", shell_word(&escape::path(&root)), shell::THEN));
    context.console.say(&format!("next: {}judge", enter.unwrap_or_default()));
    Ok(Status::AsExpected)
}

/// Shows what is in a repository, and returns its judge.toml.
fn adopt(context: &Context, root: &Path) -> Result<String> {
    let places = locate::at(Some(&Path::new(".").join(root)))?;
    if places.is_in_archive() || is_package(&places.root) {
        let cause = "it is a problem package or a zip, which needs no judge.toml; judge it with `judge -C`";
        return Err(Error::invalid(&places.original_path(&places.root), cause));
    }
    let (console, adoption) = (&context.console, adopt::adopt(&places)?);
    console.warn(&adoption.warnings);
    console.show_page(|page| print::adoption(page, &adoption, console.detail == Detail::Verbose));
    if adoption.layouts.iter().all(|(_, puzzles)| puzzles.is_empty()) {
        let advice = "a [[layout]] table in judge.toml can say where they are";
        return Err(Error::invalid(&places.root, format!("no solutions with cases were found; {advice}")));
    }
    Ok(adoption.text)
}
