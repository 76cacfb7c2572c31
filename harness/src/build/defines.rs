//! How a language is told of a `define`.

use std::ffi::OsString;

use super::sources::Sources;
use crate::config::language::{Compiler, Language};
use crate::process::Command;
use crate::puzzle::{Define, ONLINE_JUDGE};
use crate::text::names::program_name;
use crate::text::source::tests_for;

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Macro,
    Cfg,
    Property,
    Variable,
}

fn form_in(language: &Language) -> Form {
    let runtime = language.run.first().map(|tool| program_name(tool));
    match (Compiler::started_by(&language.compile), runtime) {
        (Compiler::Gcc, _) => Form::Macro,
        (Compiler::Rustc, _) => Form::Cfg,
        (Compiler::Other, Some("java" | "kotlin")) => Form::Property,
        (Compiler::Other, _) => Form::Variable,
    }
}

pub fn compiler_flags(defines: &[Define], language: &Language) -> Vec<String> {
    let flag = |define: &Define| match (form_in(language), &define.value) {
        (Form::Macro, _) => Some(format!("-D{define}")),
        (Form::Cfg, None) => Some(format!("--cfg={define}")),
        (Form::Cfg, Some(value)) => Some(format!("--cfg={}={value:?}", define.name)),
        (Form::Property | Form::Variable, _) => None,
    };
    defines.iter().filter_map(flag).collect()
}

pub fn add_to_run(command: &mut Command, defines: &[Define], language: &Language) {
    for Define { name, value } in defines {
        let setting = |usual: &str| format!("{name}={}", value.as_deref().unwrap_or(usual));
        match form_in(language) {
            Form::Property => command.argv.insert(1, OsString::from(format!("-D{}", setting("true")))),
            Form::Variable => command.environment.push(setting("1").into()),
            Form::Macro | Form::Cfg => {}
        }
    }
}

/// For a source that was written to behave otherwise on a real judge, should it fail.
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
