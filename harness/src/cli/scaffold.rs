//! `judge init` and `judge new`.

use std::path::Path;

use super::args::{Init, New};
use super::context::Context;
use super::{Status, check_name};
use crate::config::language::no_language;
use crate::config::{self, Config};
use crate::discover::{CASES, Places, SOLUTIONS};
use crate::files::{self, Existing};
use crate::model::comparison::Decoding;
use crate::model::error::{Context as _, Error, Result};
use crate::model::escape::{self, shell_word};
use crate::model::units::MIB;
use crate::text;

const TEMPLATES: &str = "templates";

const FIRST_PROJECT: [(&str, &str); 6] = [
    (config::FILE_NAME, include_str!("templates/judge.toml")),
    ("solutions/sum/main.rs", include_str!("templates/sum.rs")),
    ("cases/sum/sample.in", "3\n1 2 3\n"),
    ("cases/sum/sample.out", "6\n"),
    ("cases/sum/generator.rs", include_str!("templates/generator.rs")),
    ("cases/sum/validator.rs", include_str!("templates/validator.rs")),
];

const BUILT_IN: [(&str, &str); 8] = [
    ("rs", include_str!("templates/solution.rs")),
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
    FIRST_PROJECT.iter().try_for_each(|(name, _)| existing.check(&root.join(name)))?;
    for (name, content) in FIRST_PROJECT {
        files::write(&root.join(name), content, existing)?;
        context.console.say(&format!("wrote {}", root.join(name).display()));
    }
    let enter = if root.as_os_str().is_empty() {
        String::new()
    } else {
        format!("cd {} && ", shell_word(&escape::path(&root)))
    };
    context.console.say(&format!("next: {enter}judge"));
    Ok(Status::AsExpected)
}

pub fn new(context: &Context, args: &New) -> Result<Status> {
    let places = context.project_places()?;
    let target = args.target.trim_end_matches('/');
    let (puzzle, file) = target.split_once('/').unwrap_or((target, "main"));
    [puzzle, file].into_iter().try_for_each(|name| check_name(name, false))?;
    if puzzle.starts_with('_') || file.starts_with('_') {
        return Err(Error::message("a name that starts with `_` is for shared code, which is not judged"));
    }
    let file = if file.contains('.') { file.to_owned() } else { format!("{file}.{}", usual_ending(&places)?) };
    let path = places.root.join(SOLUTIONS).join(puzzle).join(file);
    files::write(&path, template(&places, &path)?, Existing::from_flag(args.overwrite.overwrite))?;
    context.console.say(&format!("wrote {}", places.show(&path)));

    let cases = places.root.join(CASES).join(puzzle);
    if !cases.exists() {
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

/// That of the project's one template, if it has just one.
pub fn usual_ending(places: &Places) -> Result<String> {
    let mut own = files::entries(&places.root.join(TEMPLATES))?;
    own.retain(|path| path.file_stem().is_some_and(|stem| stem == "solution"));
    Ok(if let [only] = &own[..] { files::ending(only) } else { "rs".to_owned() })
}

/// What a new solution at `path` starts as.
pub fn template(places: &Places, path: &Path) -> Result<Vec<u8>> {
    let (_, languages) = Config::load(&places.root)?;
    let language = languages.for_file(path).ok_or_else(|| no_language(path))?;
    let endings = || [files::ending(path)].into_iter().chain(language.extensions.iter().cloned());
    match endings()
        .map(|ending| places.root.join(TEMPLATES).join(format!("solution.{ending}")))
        .find(|own| own.exists())
    {
        Some(own) => text::read_bytes(&own, Decoding::Raw, 16 * MIB),
        None => Ok(endings()
            .find_map(|ending| BUILT_IN.iter().find(|(known, _)| *known == ending))
            .map_or("", |(_, text)| text)
            .into()),
    }
}
