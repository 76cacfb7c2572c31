//! How a `define` is passed to a program in each language.

use std::ffi::OsString;

use super::sources::Sources;
use crate::config::{Compiler, Language};
use crate::process::Command;
use crate::puzzle::{Define, ONLINE_JUDGE};
use crate::text::{program_name, tests_for};

#[derive(Clone, Copy, PartialEq)]
enum DefineStyle {
    Macro,
    Cfg,
    Property,
    Variable,
}

fn style_of(language: &Language) -> DefineStyle {
    let runtime = language.run.first().map(|tool| program_name(tool));
    match (Compiler::started_by(&language.compile), runtime) {
        (Compiler::Gcc, _) => DefineStyle::Macro,
        (Compiler::Rustc, _) => DefineStyle::Cfg,
        (Compiler::Other, Some("java" | "kotlin")) => DefineStyle::Property,
        (Compiler::Other, _) => DefineStyle::Variable,
    }
}

pub fn compiler_flags(defines: &[Define], language: &Language) -> Vec<String> {
    let flag = |define: &Define| match (style_of(language), &define.value) {
        (DefineStyle::Macro, _) => Some(format!("-D{define}")),
        (DefineStyle::Cfg, None) => Some(format!("--cfg={define}")),
        (DefineStyle::Cfg, Some(value)) => Some(format!("--cfg={}={value:?}", define.name)),
        (DefineStyle::Property | DefineStyle::Variable, _) => None,
    };
    defines.iter().filter_map(flag).collect()
}

pub fn add_to_run(command: &mut Command, defines: &[Define], language: &Language) {
    for Define { name, value } in defines {
        let setting = |usual: &str| format!("{name}={}", value.as_deref().unwrap_or(usual));
        match style_of(language) {
            DefineStyle::Property => command.argv.insert(1, OsString::from(format!("-D{}", setting("true")))),
            DefineStyle::Variable => command.environment.push(setting("1").into()),
            DefineStyle::Macro | DefineStyle::Cfg => {}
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
