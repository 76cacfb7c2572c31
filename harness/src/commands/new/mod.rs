//! `judge new`: starts a puzzle or a solution from a template.

use clap::Args;

use crate::config::Names;
use crate::context::{Command, Context, Group, Overwrite, Status, parse_args};
use crate::error::{Error, IoContext, Result};
use crate::files::{self, Existing};
use crate::project::{FileChoice, Home, Project, check_name, template, usual_ending};
use crate::text::{escape, shell_word, without_ending};

pub const COMMAND: Command = Command {
    name: "new",
    group: Group::MOST_USED,
    about: "Start a puzzle or a solution from a template",
    examples: &["judge new maze", "judge new maze/dfs.cpp maze/bfs", "judge new abc300/a abc300/b"],
    add_args: New::augment_args,
    run: |context, matches| new(context, &parse_args(matches)),
};

#[derive(Args)]
struct New {
    /// The puzzle, and optionally the solution's file name. With no ending, the file gets the language of those around
    /// it. To use your own template, save it in the project as templates/solution.cpp, or with another ending
    #[arg(value_name = "PUZZLE[/FILE]", required = true)]
    targets: Vec<String>,
    #[command(flatten)]
    overwrite: Overwrite,
}

fn new(context: &Context, args: &New) -> Result<Status> {
    let places = context.project_places()?;
    let targets = Vec::from_iter(args.targets.iter().map(|target| escape::display(target.as_ref())));
    let targets = Vec::from_iter(targets.iter().map(|target| target.trim_end_matches('/')));
    for target in &targets {
        check_name(target, true)?;
        if target.split('/').any(|name| name.starts_with('_')) {
            return Err(Error::message("a name that starts with `_` is for shared code, which is not judged"));
        }
    }
    // `abc300/a abc300/b` are a contest's problems, while `maze/dfs maze/bfs` are one puzzle's solutions.
    let lettered = targets.iter().map(|target| Names::of(target)).filter(|names| names.puzzle.chars().count() == 1);
    let is_contests_problem = |target: &str| {
        let own = Names::of(target);
        own.puzzle.chars().count() == 1 && lettered.clone().any(|other| other != own && other.contest == own.contest)
    };
    let mut advice = None;
    for target in &targets {
        // Each new file may change what the next name means.
        let project = Project::read_for_writing(places.clone())?;
        let in_contest =
            contest_around(&project).filter(|_| !target.contains('/')).map(|contest| format!("{contest}/{target}"));
        let target = &in_contest.as_deref().unwrap_or(target);
        let is_problem = is_contests_problem(target) && !is_solved(&project, Names::of(target).contest);
        let (puzzle, file) = if is_problem { (*target, None) } else { split_target(&project, target) };
        advice = start(context, &project, puzzle, file, args.overwrite.existing())?.or(advice);
    }
    advice.iter().for_each(|advice| context.console.say(advice));
    Ok(Status::AsExpected)
}

/// Writes one solution. Returns how to add cases, if its puzzle has none.
fn start(
    context: &Context,
    project: &Project,
    puzzle: &str,
    file: Option<&str>,
    existing: Existing,
) -> Result<Option<String>> {
    let places = &project.places;
    let mut folders = puzzle.match_indices('/').map(|(slash, _)| &puzzle[..slash]);
    if let Some(outer) = folders.find(|outer| project.config.layouts.is_empty() && is_solved(project, outer)) {
        return Err(Error::message(format!("{outer} is a puzzle, so it cannot hold another")));
    }
    if project.puzzle(puzzle).is_none() && is_contest(project, puzzle) {
        return Err(Error::message(format!("{puzzle} is a contest; name a puzzle in it, such as {puzzle}/a")));
    }
    let ending = usual_ending(project, puzzle)?;
    let file = file.map(|file| if file.contains('.') { file.to_owned() } else { format!("{file}.{ending}") });
    let Home { solution, cases, new_cases } = project
        .paths_for_new_solution(puzzle, file.as_deref().map_or(FileChoice::UsualEnding(&ending), FileChoice::Name))?;
    let prefix = new_cases.prefix();
    let has_cases = cases.exists() && prefix.is_empty()
        || project.puzzle(puzzle).is_some_and(|puzzle| puzzle.case_folder.places.iter().any(|place| place.exists()));
    files::write(&solution, template(project, &solution)?, existing)?;
    context.console.say(&format!("wrote {}", places.show(&solution)));
    if has_cases {
        return Ok(None);
    }
    std::fs::create_dir_all(&cases).file("make", &cases)?;
    let place = match prefix {
        "" => format!("put cases in {}/", places.show(&cases)),
        _ => format!("save a case as {} and {prefix}1.out", places.show(&cases.join(format!("{prefix}1.in")))),
    };
    Ok(Some(format!("next: {place}, or {} {} sample", context.command("add"), shell_word(puzzle))))
}

/// The contest whose folder is the working folder, in a project with layouts.
fn contest_around(project: &Project) -> Option<String> {
    let name = escape::path(project.places.current.strip_prefix(&project.places.root).ok()?);
    let contests = project.drafts.iter().map(|puzzle| Names::of(&puzzle.name).contest);
    let mut here = contests.filter(|contest| !contest.is_empty() && std::path::Path::new(&name).ends_with(contest));
    here.next().filter(|_| !project.config.layouts.is_empty()).map(str::to_owned)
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
