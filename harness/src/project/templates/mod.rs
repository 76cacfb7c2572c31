//! What a new solution starts as.

use std::collections::HashMap;
use std::path::Path;

use super::Project;
use crate::config::{Names, no_language};
use crate::error::Result;
use crate::files::{self, Decoding};
use crate::text::MIB;

pub const TEMPLATES: &str = "templates";

pub const BUILT_IN: [(&str, &str); 8] = [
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

/// The file ending for a new solution of this puzzle. It is that of the puzzle's other solutions, or else of the only
/// template, or else the most common one in the puzzle's contest or in the project.
pub fn usual_ending(project: &Project, puzzle: &str) -> Result<String> {
    let mut own = files::entries(&project.places.root.join(TEMPLATES))?;
    own.retain(|path| path.file_stem().is_some_and(|stem| stem == "solution"));
    let of_template = (own.len() == 1).then(|| files::ending(&own[0]));
    let most_used = |is_near: &dyn Fn(&str) -> bool| {
        let mut uses = HashMap::new();
        let solutions = project.drafts.iter().filter(|draft| is_near(&draft.name)).flat_map(|draft| &draft.solutions);
        for path in
            solutions.map(|solution| &solution.source.path).filter(|path| project.languages.for_file(path).is_some())
        {
            *uses.entry(files::ending(path)).or_insert(0) += 1;
        }
        // Of two languages that are used equally often, that of the template wins.
        let ranked = uses.into_iter().map(|(ending, uses)| (uses, of_template.as_ref() == Some(&ending), ending));
        ranked.max().map(|(.., ending)| ending)
    };
    // A Rust file may be there only because Rust is the default, which a template replaces.
    let ending = most_used(&|name| name == puzzle)
        .filter(|ending| ending != "rs" || of_template.is_none())
        .or(of_template.clone())
        .or_else(|| most_used(&|name| Names::of(name).contest == Names::of(puzzle).contest))
        .or_else(|| most_used(&|_| true));
    Ok(ending.unwrap_or("rs".to_owned()))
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
