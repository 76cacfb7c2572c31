//! `judge init`: starts a project, or writes judge.toml for a repository of solutions.

mod adopt;
mod print;
mod sample;

use std::path::{Path, PathBuf};

use clap::Args;

use crate::config::Languages;
use crate::context::{Command, Context, Group, Overwrite, Status, parse_args};
use crate::error::{Error, Result};
use crate::packages::is_package;
use crate::project::{locate, templates};
use crate::report::formats::Detail;
use crate::text::{escape, shell, shell_word};
use crate::{config, files};

pub const COMMAND: Command = Command {
    name: "init",
    group: Group::MOST_USED,
    about: "Start a new project, or set up a folder of existing solutions",
    examples: &["judge init practice --language cpp", "judge init --adopt"],
    add_args: Init::augment_args,
    run: |context, matches| init(context, &parse_args(matches)),
};

#[derive(Args)]
struct Init {
    /// The project's folder [default: the current folder]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
    /// The language of the first puzzle and of later templates, such as cpp or python [default: rust]
    #[arg(long, value_name = "NAME")]
    language: Option<String>,
    /// Only set up the solutions and cases that are already there; if there are none, that is an error
    #[arg(long)]
    adopt: bool,
    #[command(flatten)]
    overwrite: Overwrite,
}

fn init(context: &Context, args: &Init) -> Result<Status> {
    let root: PathBuf = context.common.directory.iter().chain(&args.folder).collect();
    let (existing, languages) = (args.overwrite.existing(), Languages::built_in());
    let ending = languages.ending_for(args.language.as_deref().unwrap_or("rust"))?;
    let kind = languages.for_file(format!("main.{ending}").as_ref()).and_then(|language| language.extensions.first());
    let kind = kind.map_or("", |ending| if ending.starts_with("py") { "py" } else { ending });

    let may_adopt = args.adopt || Path::new(".").join(&root).is_dir() && !root.join(config::FILE_NAME).exists();
    let adopted = may_adopt.then(|| adopt(context, &root, args.adopt)).transpose()?.flatten();
    let mut contents = match &adopted {
        Some(text) => vec![(config::FILE_NAME.to_owned(), text.as_str())],
        None => sample::files(kind, &ending),
    };
    let template = templates::BUILT_IN.iter().find(|(own, _)| *own == kind && args.language.is_some());
    contents.extend(template.map(|(_, text)| (format!("{}/solution.{ending}", templates::TEMPLATES), *text)));
    existing.check_all(contents.iter().map(|(name, _)| root.join(name)))?;
    for (name, content) in &contents {
        files::write(&root.join(name), content, existing)?;
        context.console.say(&format!("wrote {}", escape::path(root.join(name))));
    }
    let enter = (root != Path::new("")).then(|| format!("cd {}{}", shell_word(&escape::path(&root)), shell::THEN));
    context.console.say(&format!("next: {}judge", enter.unwrap_or_default()));
    Ok(Status::AsExpected)
}

/// Shows what is in a repository, and returns its judge.toml. Unless adopting `is_required`, a folder with no
/// solutions that have cases gives `None`.
fn adopt(context: &Context, root: &Path, is_required: bool) -> Result<Option<String>> {
    let places = locate::at(Some(&Path::new(".").join(root)))?;
    if places.is_in_archive() || is_package(&places.root) {
        let cause = "it is a problem package or a zip, which needs no judge.toml; judge it with `judge -C`";
        return if is_required { Err(Error::invalid(&places.original_path(&places.root), cause)) } else { Ok(None) };
    }
    let (console, adoption) = (&context.console, adopt::adopt(&places)?);
    if adoption.is_empty() && !is_required {
        if !adoption.left_out.is_empty() {
            console.remark("no solution here has cases that are clearly its own; `judge init --adopt -v` says why");
        }
        return Ok(None);
    }
    console.show_page(|page| print::adoption(page, &adoption, console.detail == Detail::Verbose));
    if adoption.is_empty() {
        let advice = "a [[layout]] table in judge.toml can say where they are";
        return Err(Error::invalid(&places.root, format!("no solutions with cases were found; {advice}")));
    }
    Ok(Some(adoption.text))
}
