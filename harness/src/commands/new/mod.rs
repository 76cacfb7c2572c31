//! `judge new`: starts a puzzle or a solution from a template.

use clap::Args;

use crate::context::{Command, Context, Group, Overwrite, Status, parse_args};
use crate::error::{Error, IoContext, Result};
use crate::files;
use crate::project::{FileChoice, Home, Project, check_name, template, usual_ending};
use crate::text::{escape, shell_word, without_ending};

pub const COMMAND: Command = Command {
    name: "new",
    group: Group::SETTING_UP,
    about: "Start a puzzle or a solution from a template",
    examples: &["judge new maze", "judge new maze/bfs.cpp"],
    add_args: New::augment_args,
    run: |context, matches| new(context, &parse_args(matches)),
};

#[derive(Args)]
struct New {
    /// The puzzle, and optionally the solution's file name [default: main.rs]. To use your own template, save it in
    /// the project as templates/solution.cpp, or with another language's ending
    #[arg(value_name = "PUZZLE[/FILE]")]
    target: String,
    #[command(flatten)]
    overwrite: Overwrite,
}

fn new(context: &Context, args: &New) -> Result<Status> {
    let project = Project::read_for_writing(context.project_places()?)?;
    let target = escape::display(args.target.as_ref());
    let (places, target) = (&project.places, target.trim_end_matches('/'));
    check_name(target, true)?;
    if target.split('/').any(|name| name.starts_with('_')) {
        return Err(Error::message("a name that starts with `_` is for shared code, which is not judged"));
    }
    let (puzzle, file) = split_target(&project, target);
    let mut folders = puzzle.match_indices('/').map(|(slash, _)| &puzzle[..slash]);
    if let Some(outer) = folders.find(|outer| project.config.layouts.is_empty() && is_solved(&project, outer)) {
        return Err(Error::message(format!("{outer} is a puzzle, so it cannot hold another")));
    }
    if project.puzzle(puzzle).is_none() && is_contest(&project, puzzle) {
        return Err(Error::message(format!("{puzzle} is a contest; name a puzzle in it, such as {puzzle}/a")));
    }
    let ending = usual_ending(&project)?;
    let file = file.map(|file| if file.contains('.') { file.to_owned() } else { format!("{file}.{ending}") });
    let Home { solution, cases } = project
        .paths_for_new_solution(puzzle, file.as_deref().map_or(FileChoice::UsualEnding(&ending), FileChoice::Name))?;
    let has_cases = cases.exists()
        || project.puzzle(puzzle).is_some_and(|puzzle| puzzle.case_folder.places.iter().any(|place| place.exists()));
    files::write(&solution, template(&project, &solution)?, args.overwrite.existing())?;
    context.console.say(&format!("wrote {}", places.show(&solution)));

    if !has_cases {
        std::fs::create_dir_all(&cases).file("make", &cases)?;
        let add = format!("{} {} sample", context.command("add"), shell_word(puzzle));
        context.console.say(&format!("next: put cases in {}/, or {add}", places.show(&cases)));
    }
    Ok(Status::AsExpected)
}

fn is_contest(project: &Project, name: &str) -> bool {
    project.drafts.iter().any(|puzzle| puzzle.name.strip_prefix(name).is_some_and(|rest| rest.starts_with('/')))
}

fn is_solved(project: &Project, name: &str) -> bool {
    project.puzzle(name).is_some_and(|puzzle| !puzzle.solutions.is_empty())
}

/// Splits the target into a puzzle and a file. In a project with contests, a last part with no ending is a puzzle.
fn split_target<'a>(project: &Project, target: &'a str) -> (&'a str, Option<&'a str>) {
    // In a layout such as `src/{puzzle}.*`, the file's name is also the puzzle's name.
    let (stem, last) = (without_ending(target), target.rsplit('/').next().unwrap_or(target));
    let is_named_by_file =
        |home: Home| home.solution.parent().is_some_and(|folder| !folder.ends_with(without_ending(last)));
    if project.languages.for_file(last.as_ref()).is_some()
        && project.paths_for_new_solution(stem, FileChoice::Name(last)).is_ok_and(is_named_by_file)
    {
        return (stem, Some(last));
    }
    let Some((before, last)) = target.rsplit_once('/') else { return (target, None) };
    let has_contests = before.contains('/')
        || project.config.layouts.iter().any(|layout| layout.solutions.has_contest())
        || is_contest(project, before);
    let is_puzzle =
        project.puzzle(target).is_some() || has_contests && project.puzzle(before).is_none() && !last.contains('.');
    if is_puzzle { (target, None) } else { (before, Some(last)) }
}
