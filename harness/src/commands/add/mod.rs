//! `judge add`: saves an input, and optionally its answer, as a case.

use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use clap::Args;

use crate::cases::{check_writable, new_case, usual_answer_path};
use crate::context::check_is_writable;
use crate::context::{Command, Context, Group, Overwrite, Status, parse_args};
use crate::engine::{JudgingOptions, puzzle_starting_with};
use crate::error::{Error, IoContext, Result};
use crate::files;
use crate::places::Kind;
use crate::project::Need;
use crate::project::{Project, check_name};
use crate::puzzle::PuzzleDraft;
use crate::text::{END_OF_INPUT, GIB, escape, nearest_few, shell_word, show_size};

pub const COMMAND: Command = Command {
    name: "add",
    group: Group::SOLVING,
    about: "Add a case to a puzzle",
    examples: &["echo 2 3 | judge add sum small", "judge add sum large --input big.txt --answer big-answer.txt"],
    add_args: Add::augment_args,
    run: |context, matches| add(context, &parse_args(matches)),
};

#[derive(Args)]
struct Add {
    /// The puzzle to add the case to, or a source file
    puzzle: String,
    /// The case's name, which may include folders, such as big/1
    name: String,
    /// The file with the input [default: stdin]
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// The file with the expected output; if you give none, `judge bless` can write it
    #[arg(long, value_name = "FILE")]
    answer: Option<PathBuf>,
    /// The cases for a source file that is in no project
    #[arg(long, value_name = "DIR")]
    cases: Option<PathBuf>,
    #[command(flatten)]
    overwrite: Overwrite,
}

const SIZE_LIMIT: u64 = GIB;

fn add(context: &Context, args: &Add) -> Result<Status> {
    let console = &context.console;
    let name = escape::display(args.name.as_ref());
    let name = name.strip_suffix(".in").unwrap_or(&name);
    check_name(name, true)?;
    let judging = JudgingOptions { cases: args.cases.clone(), ..JudgingOptions::default() };
    let mut project = context.read(Need::Nothing, &judging, std::slice::from_ref(&args.puzzle))?;
    check_is_writable(&project.places)?;
    let index = puzzle_called(&args.puzzle, &project)?;
    let found = project.take_puzzles(|other| Some(other) == index);
    let Project { places, drafts, .. } = project;
    let Some(puzzle) = found.first() else {
        let nearest = nearest_few(&args.puzzle, drafts.iter().map(|puzzle| puzzle.name.as_str()));
        let advice = format!("`judge new` starts one, and the nearest names are {nearest}");
        return Err(Error::message(format!("there is no puzzle `{}`; {advice}", args.puzzle)));
    };

    // If a case of this name exists, its files are used, even if they follow another naming scheme.
    let names = [name.to_owned(), format!("{}{name}", puzzle.case_folder.prefix())];
    let known = puzzle.cases.iter().find(|case| names.contains(&case.name));
    known.iter().try_for_each(|case| check_writable(case, &places))?;
    let input_path = known.cloned().map_or_else(|| new_case(puzzle, name), Ok)?.input;
    let usual_answer = usual_answer_path(puzzle, &input_path);
    let orphan = || {
        let with_ans = (files::ending(&input_path) == "in").then(|| input_path.with_extension("ans"));
        with_ans.into_iter().chain([usual_answer.clone()]).find(|path| puzzle.case_folder.unpaired_files.contains(path))
    };
    let old_answer = known.and_then(|case| case.answer.clone()).or_else(orphan);
    let answer_path = old_answer.clone().unwrap_or(usual_answer);
    let existing = args.overwrite.existing();
    let affects_answer = args.answer.is_some() || known.is_some();
    existing.check_all([&input_path].into_iter().chain(affects_answer.then_some(&answer_path)))?;

    if let Some(link) = [&input_path, &answer_path].into_iter().find(|path| path.is_symlink()) {
        let target = places.show(&files::resolved(link));
        let cause = format!("it is a link to {target}, which other cases may use; remove the link, or edit that file");
        return Err(Error::invalid(link, cause));
    }

    let input_source = args.input.as_deref().unwrap_or(Path::new("-"));
    if args.answer.as_deref() == Some(input_source) && input_source == Path::new("-") {
        return Err(Error::message("the input and the answer cannot both come from stdin"));
    }
    let input = read(context, input_source, "input")?;
    let answer = args.answer.as_deref().map(|path| read(context, path, "answer")).transpose()?;
    let changes_input = known.is_some() && std::fs::read(&input_path).is_ok_and(|old| old != input);
    let mut written = vec![(input_path.as_path(), input.as_slice())];
    written.extend(answer.as_deref().map(|answer| (answer_path.as_path(), answer)));
    files::write_together(&written, existing)?;
    for (path, _) in written {
        console.say(&format!("wrote {}", places.show(path)));
    }
    let mut has_answer = answer.is_some() || old_answer.is_some();
    // The answer to the old input would make right solutions fail.
    if let Some(outdated) = old_answer.filter(|_| answer.is_none() && changes_input) {
        let backup = places.show(&rename_to_backup(&outdated)?);
        console.say(&format!("{} is the answer to the old input, so it is now {backup}", places.show(&outdated)));
        has_answer = false;
    }
    if !has_answer && puzzle.rules.needs_answers() {
        console.say(&format!("to write its answer: {} {}", context.command("bless"), shell_word(&args.puzzle)));
    }
    Ok(Status::AsExpected)
}

/// The index of the puzzle with this name, this source, or this start of its last name.
fn puzzle_called(text: &str, Project { drafts, places, .. }: &Project) -> Result<Option<usize>> {
    let has_source = |puzzle: &PuzzleDraft| {
        puzzle.solutions.iter().any(|solution| files::is_same(&solution.source.path, text.as_ref()))
    };
    let named =
        drafts.iter().position(|puzzle| places.kind == Kind::Loose || puzzle.name == text.trim_end_matches('/'));
    match named.or_else(|| drafts.iter().position(has_source)) {
        None => puzzle_starting_with(drafts, text, places),
        found => Ok(found),
    }
}

/// Adds `~` to the file's name, so that the judge ignores it. An earlier backup is kept too.
fn rename_to_backup(path: &Path) -> Result<PathBuf> {
    let mut backup = path.to_owned();
    while backup.symlink_metadata().is_ok() {
        backup.as_mut_os_string().push("~");
    }
    files::rename(path, &backup).file("rename", path)?;
    Ok(backup)
}

fn read(context: &Context, path: &Path, role: &str) -> Result<Vec<u8>> {
    let source: Box<dyn Read> = if path == Path::new("-") {
        if io::stdin().is_terminal() {
            context.console.show_on_stderr(&format!("type the {role}, then {END_OF_INPUT}:\n"));
        }
        Box::new(io::stdin())
    } else {
        Box::new(std::fs::File::open(path).file("read", path)?)
    };
    let mut bytes = Vec::new();
    source.take(SIZE_LIMIT + 1).read_to_end(&mut bytes).file("read", path)?;
    if bytes.len() as u64 > SIZE_LIMIT {
        let cause = format!("it is over {}; copy it into the folder of cases yourself", show_size(SIZE_LIMIT));
        return Err(Error::invalid(path, cause));
    }
    Ok(bytes)
}
