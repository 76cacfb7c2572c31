//! How a `define` is passed to a program in each language.

use super::sources::Sources;
use crate::config::{Compiler, Language};
use crate::process::Command;
use crate::puzzle::{Define, ONLINE_JUDGE};
use crate::text::{program_name, tests_for};

pub fn compiler_flags(defines: &[Define], language: &Language) -> Vec<String> {
    let flag = |define: &Define| match (Compiler::started_by(&language.compile), &define.value) {
        (Compiler::Gcc, _) => Some(format!("-D{define}")),
        (Compiler::Rustc, None) => Some(format!("--cfg={define}")),
        (Compiler::Rustc, Some(value)) => Some(format!("--cfg={}={value:?}", define.name)),
        (Compiler::Other, _) => None,
    };
    defines.iter().filter_map(flag).collect()
}

/// A define that no compiler takes becomes a property of the JVM, or else a variable.
pub fn add_to_run(command: &mut Command, defines: &[Define], language: &Language) {
    let runtime = language.run.first().map(|tool| program_name(tool));
    for Define { name, value } in defines {
        let setting = |usual: &str| format!("{name}={}", value.as_deref().unwrap_or(usual));
        match (Compiler::started_by(&language.compile), runtime) {
            (Compiler::Gcc | Compiler::Rustc, _) => {}
            (_, Some("java" | "kotlin")) => command.argv.insert(1, format!("-D{}", setting("true")).into()),
            _ => command.environment.push(setting("1").into()),
        }
    }
}

/// The hint to show if a source fails that was written to behave differently on an online judge.
pub fn hint(defines: &[Define], sources: &Sources) -> Option<String> {
    let language = &sources.language;
    let mut words = language.compile.iter().chain(&language.run).chain(language.env.keys());
    let is_defined =
        defines.iter().any(|define| define.name == ONLINE_JUDGE) || words.any(|word| word.contains(ONLINE_JUDGE));
    let ending = language.extensions.first().map_or("", String::as_str);
    let tests_it = |text: &[u8]| tests_for(&String::from_utf8_lossy(text), ending, ONLINE_JUDGE);
    (!is_defined && sources.texts().any(tests_it)).then(|| {
        format!(
            "it tests {ONLINE_JUDGE}, which is not defined; set define = [\"{ONLINE_JUDGE}\"] in judge.toml, \
             or give --define {ONLINE_JUDGE}"
        )
    })
}
