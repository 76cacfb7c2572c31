//! `judge init` and `judge new`.

use std::collections::BTreeMap;
use std::path::Path;

use crate::cli::commands::{Init, New};
use crate::cli::{Status, check_name};
use crate::compare::comparison::Decoding;
use crate::config;
use crate::config::language::no_language;
use crate::context::Context;
use crate::error::{Context as _, Error, Result};
use crate::files::{self, Existing, decode};
use crate::places::Places;
use crate::project::homes::{FileChoice, Home};
use crate::project::{self, Project};
use crate::report::formats::terminal::Detail;
use crate::text::escape::{self, shell_word};
use crate::text::names::without_ending;
use crate::text::shell;
use crate::text::units::MIB;

const TEMPLATES: &str = "templates";

const FIRST_PROJECT: [(&str, &str); 6] = [
    (config::FILE_NAME, include_str!("../init/templates/judge.toml")),
    ("solutions/sum/main.rs", include_str!("../init/templates/sum.rs")),
    ("cases/sum/sample.in", "3\n1 2 3\n"),
    ("cases/sum/sample.out", "6\n"),
    ("cases/sum/generator.rs", include_str!("../init/templates/generator.rs")),
    ("cases/sum/validator.rs", include_str!("../init/templates/validator.rs")),
];

const BUILT_IN: [(&str, &str); 8] = [
    ("rs", include_str!("../../project/templates/solution.rs")),
    ("c", "#include <stdio.h>\n\nint main(void) {\n    return 0;\n}\n"),
    ("cpp", "#include <iostream>\n\nint main() {\n    std::cin.tie(nullptr)->sync_with_stdio(false);\n}\n"),
    ("py", "import sys\n\n\ndef main() -> None:\n    tokens = sys.stdin.read().split()\n\n\nmain()\n"),
    (
        "java",
        "import java.util.Scanner;\n\npublic class Main {\n    public static void main(String[] args) {\n        Scanner input = new Scanner(System.in);\n    }\n}\n",
    ),
    ("kt", "fun main() {\n    val line = readLine()\n}\n"),
    ("go", "package main\n\nfunc main() {\n}\n"),
    ("js", "const tokens = require(\"fs\").readFileSync(0, \"utf8\").trim().split(/\\s+/);\n"),
];

pub fn init(context: &Context, args: &Init) -> Result<Status> {
    let root: std::path::PathBuf = context.common.directory.iter().chain(&args.folder).collect();
    let existing = Existing::from_flag(args.overwrite.overwrite);
    let adopted = args.adopt.then(|| adopt(context, &root)).transpose()?;
    let contents = adopted.as_deref().map_or(FIRST_PROJECT.to_vec(), |text| vec![(config::FILE_NAME, text)]);
    existing.check_all(contents.iter().map(|(name, _)| root.join(name)))?;
    for (name, content) in contents {
        files::write(&root.join(name), content, existing)?;
        context.console.say(&format!("wrote {}", escape::path(root.join(name))));
    }
    let enter = if root.as_os_str().is_empty() {
        String::new()
    } else {
        format!("cd {}{}", shell_word(&escape::path(&root)), shell::THEN)
    };
    context.console.say(&format!("next: {enter}judge"));
    Ok(Status::AsExpected)
}

/// Shows what is in a repository, and returns its judge.toml.
fn adopt(context: &Context, root: &Path) -> Result<String> {
    let places = Places::at(Some(&Path::new(".").join(root)))?;
    if places.is_in_archive() || project::is_package(&places.root) {
        return Err(Error::invalid(
            &places.as_known(&places.root),
            "it is a problem package or a zip, which `judge -C` takes as it is",
        ));
    }
    let (console, adoption) = (&context.console, crate::commands::init::adopt::adopt(&places)?);
    console.warn(&adoption.warnings);
    console.show_page(|page| page.adoption(&adoption, console.detail == Detail::Verbose));
    if adoption.layouts.iter().all(|(_, puzzles)| puzzles.is_empty()) {
        let advice = "a [[layout]] table in judge.toml can say where they are";
        return Err(Error::invalid(&places.root, format!("no solutions with cases were found; {advice}")));
    }
    Ok(adoption.text)
}

pub fn new(context: &Context, args: &New) -> Result<Status> {
    let project = Project::read_for_writing(context.project_places()?)?;
    let target = escape::display(args.target.as_ref());
    let (places, target) = (&project.places, target.trim_end_matches('/'));
    check_name(target, true)?;
    if target.split('/').any(|name| name.starts_with('_')) {
        return Err(Error::message("a name that starts with `_` is for shared code, which is not judged"));
    }
    let (puzzle, file) = split_target(&project, target);
    if let Some((outer, _)) =
        puzzle.match_indices('/').map(|(slash, _)| puzzle.split_at(slash)).find(|(outer, _)| is_solved(&project, outer))
        && project.config.layouts.is_empty()
    {
        return Err(Error::message(format!("{outer} is a puzzle, so it cannot hold another")));
    }
    if project.puzzle(puzzle).is_none() && is_contest(&project, puzzle) {
        return Err(Error::message(format!("{puzzle} is a contest; name a puzzle in it, such as {puzzle}/a")));
    }
    let ending = usual_ending(&project)?;
    let file = file.map(|file| if file.contains('.') { file.to_owned() } else { format!("{file}.{ending}") });
    let Home { solution, cases } =
        project.home_for(puzzle, file.as_deref().map_or(FileChoice::UsualEnding(&ending), FileChoice::Name))?;
    let has_cases = cases.exists()
        || project.puzzle(puzzle).is_some_and(|puzzle| puzzle.case_places.iter().any(|place| place.exists()));
    files::write(&solution, template(&project, &solution)?, Existing::from_flag(args.overwrite.overwrite))?;
    context.console.say(&format!("wrote {}", places.show(&solution)));

    if !has_cases {
        std::fs::create_dir_all(&cases).file("make", &cases)?;
        context.console.say(&format!(
            "next: put cases in {}/, or {} {} sample",
            places.show(&cases),
            context.command("add"),
            shell_word(puzzle)
        ));
    }
    Ok(Status::AsExpected)
}

fn is_contest(project: &Project, name: &str) -> bool {
    project.puzzles.iter().any(|puzzle| puzzle.name.strip_prefix(name).is_some_and(|rest| rest.starts_with('/')))
}

fn is_solved(project: &Project, name: &str) -> bool {
    project.puzzle(name).is_some_and(|puzzle| !puzzle.solutions.is_empty())
}

/// The puzzle, and the file if one is named. A last name with no ending is a puzzle's where contests are in use.
fn split_target<'a>(project: &Project, target: &'a str) -> (&'a str, Option<&'a str>) {
    // In a layout such as `src/{puzzle}.*`, the file's name is the puzzle's.
    let (stem, last) = (without_ending(target), target.rsplit('/').next().unwrap_or(target));
    let is_named_by_file =
        |home: Home| home.solution.parent().is_some_and(|folder| !folder.ends_with(without_ending(last)));
    if project.languages.for_file(last.as_ref()).is_some()
        && project.home_for(stem, FileChoice::Name(last)).is_ok_and(is_named_by_file)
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

/// That of the project's one template, if it has just one. In an adopted repository, the commonest.
pub fn usual_ending(project: &Project) -> Result<String> {
    let mut own = files::entries(&project.places.root.join(TEMPLATES))?;
    own.retain(|path| path.file_stem().is_some_and(|stem| stem == "solution"));
    if let [only] = &own[..] {
        return Ok(files::ending(only));
    }
    let mut uses = BTreeMap::new();
    for solution in
        project.puzzles.iter().flat_map(|puzzle| &puzzle.solutions).filter(|_| !project.config.layouts.is_empty())
    {
        *uses.entry(files::ending(&solution.source.path)).or_insert(0) += 1;
    }
    Ok(uses.into_iter().max_by_key(|(_, uses)| *uses).map_or("rs".to_owned(), |(ending, _)| ending))
}

/// What a new solution at `path` starts as.
pub fn template(Project { places, languages, .. }: &Project, path: &Path) -> Result<Vec<u8>> {
    let language = languages.for_file(path).ok_or_else(|| no_language(path))?;
    let endings = || [files::ending(path)].into_iter().chain(language.extensions.iter().cloned());
    match endings()
        .map(|ending| places.root.join(TEMPLATES).join(format!("solution.{ending}")))
        .find(|own| own.exists())
    {
        Some(own) => decode::read_bytes(&own, Decoding::Raw, 16 * MIB),
        None => Ok(endings()
            .find_map(|ending| BUILT_IN.iter().find(|(known, _)| *known == ending))
            .map_or("", |(_, text)| text)
            .into()),
    }
}
