//! What DOMjudge adds to the format.

use std::collections::HashMap;
use std::path::Path;

use crate::error::{Error, Result};
use crate::files;
use crate::puzzle::PuzzleDraft;
use crate::scoring::ExpectRule;
use crate::scoring::Verdict::{Ac, Ce, Mle, Ole, Re, Tle, Wa};
use crate::text::{MIB, escape, parse_time, show_time};

pub const SETTINGS: &str = "domjudge-problem.ini";
const TIME_LIMIT: &str = ".timelimit";

/// The time limit comes from problem.yaml, or else from domjudge-problem.ini, or else from `.timelimit`.
pub fn apply(puzzle: &mut PuzzleDraft, package: &Path) -> Result<()> {
    let read =
        |name: &str| package.join(name).is_file().then(|| files::read_string(&package.join(name), MIB)).transpose();
    let text = read(SETTINGS)?.unwrap_or_default();
    let pairs = text.lines().filter_map(|line| line.split_once('='));
    let settings: HashMap<_, _> =
        pairs.map(|(key, value)| (key.trim(), value.trim().trim_matches(['\'', '"']))).collect();
    let setting = |key: &str| settings.get(key).copied().filter(|value| !value.is_empty());

    let (name, own_file) = (&puzzle.name, read(TIME_LIMIT)?);
    for (file, seconds) in [(SETTINGS, setting("timelimit")), (TIME_LIMIT, own_file.as_deref())] {
        let Some(seconds) = seconds else { continue };
        log::debug!("{name}: {file} gives the time limit {}", seconds.trim());
        let limit =
            parse_time(seconds.trim()).map_err(|cause| Error::invalid(&package.join(file), escape::line(cause)))?;
        if puzzle.inference.take().is_some() {
            puzzle.rules.limits.time = limit;
        } else if limit != puzzle.rules.limits.time {
            let [other, used] = [limit, puzzle.rules.limits.time].map(show_time);
            puzzle
                .warnings
                .push(format!("{name}: {file} says {other}, but another file sets the time limit to {used}"));
        }
    }
    let lacks =
        [("special_run", puzzle.rules.interactor.is_none()), ("special_compare", puzzle.rules.compares_outputs())];
    if let Some((key, _)) = lacks.into_iter().find(|(key, is_lacking)| *is_lacking && setting(key).is_some()) {
        puzzle.unsupported = Some(format!(
            "`{key}` in {SETTINGS} names a program of a DOMjudge server; make it the package's output validator, or remove the key"
        ));
    }
    puzzle.title = puzzle.title.take().or_else(|| setting("name").map(escape::prose));
    Ok(())
}

/// What an `@EXPECTED_RESULTS@:` line in the source says.
pub fn expected_results(source: &Path) -> Result<Option<ExpectRule>> {
    let text = files::read_string(source, MIB).unwrap_or_default();
    let Some(list) = text.lines().find_map(|line| line.split("@EXPECTED_RESULTS@:").nth(1)) else { return Ok(None) };
    let verdicts = |name: &str| match name.to_uppercase().replace('_', "-").as_str() {
        "CORRECT" | "ACCEPTED" => Ok(vec![Ac]),
        "WRONG-ANSWER" | "NO-OUTPUT" => Ok(vec![Wa]),
        "TIMELIMIT" | "TIME-LIMIT-EXCEEDED" => Ok(vec![Tle]),
        "RUN-ERROR" | "RUN-TIME-ERROR" | "MEMORY-LIMIT" => Ok(vec![Re, Mle]),
        "OUTPUT-LIMIT" => Ok(vec![Ole]),
        "COMPILER-ERROR" => Ok(vec![Ce]),
        _ => Err(format!("`{}` in @EXPECTED_RESULTS@ is not a DOMjudge verdict", escape::line(name))),
    };
    let words = list.split(|c: char| !c.is_ascii_alphabetic() && c != '-' && c != '_');
    let verdicts: Result<Vec<_>, _> = words.filter(|word| word.contains(char::is_alphabetic)).map(verdicts).collect();
    let verdicts = verdicts.map_err(|cause| Error::invalid(source, cause))?.concat();
    Ok(Some(ExpectRule { first_decides: true, ..ExpectRule::expecting(&verdicts) }))
}
