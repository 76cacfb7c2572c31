//! What a new solution starts as.

use std::collections::HashMap;
use std::path::Path;

use super::Project;
use crate::config::no_language;
use crate::error::Result;
use crate::files::{self, Decoding};
use crate::text::MIB;

const TEMPLATES: &str = "templates";

const BUILT_IN: [(&str, &str); 8] = [
    ("rs", include_str!("solution.rs")),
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

/// The file ending for a new solution: that of the only template, or the most common one in a project with layouts.
pub fn usual_ending(project: &Project) -> Result<String> {
    let mut own = files::entries(&project.places.root.join(TEMPLATES))?;
    own.retain(|path| path.file_stem().is_some_and(|stem| stem == "solution"));
    if let [only] = &own[..] {
        return Ok(files::ending(only));
    }
    let mut uses = HashMap::new();
    let solutions = project.drafts.iter().flat_map(|puzzle| &puzzle.solutions);
    for solution in solutions.filter(|_| !project.config.layouts.is_empty()) {
        *uses.entry(files::ending(&solution.source.path)).or_insert(0) += 1;
    }
    let most_used = uses.into_iter().map(|(ending, uses)| (uses, ending)).max();
    Ok(most_used.map_or("rs".to_owned(), |(_, ending)| ending))
}

pub fn template(Project { places, languages, .. }: &Project, path: &Path) -> Result<Vec<u8>> {
    let language = languages.for_file(path).ok_or_else(|| no_language(path))?;
    let endings = || [files::ending(path)].into_iter().chain(language.extensions.iter().cloned());
    let mut own = endings().map(|ending| places.root.join(TEMPLATES).join(format!("solution.{ending}")));
    if let Some(own) = own.find(|own| own.exists()) {
        return files::read_bytes(&own, Decoding::Raw, 16 * MIB);
    }
    let built_in = endings().find_map(|ending| BUILT_IN.iter().find(|(known, _)| *known == ending));
    Ok(built_in.map_or("", |(_, text)| text).into())
}
