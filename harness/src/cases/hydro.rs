//! Hydro's `config.yaml`, which is among a problem's cases: its limits, named files, checker and subtasks.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::Value;

use super::listing::Listing;
use crate::compare::{Spacing, Tolerance};
use crate::config::yaml::{self, entries, number, scalar};
use crate::error::Error;
use crate::files;
use crate::puzzle::{
    Case, Constants, Helper, NamedFiles, Protocol, PuzzleDraft, Rules, Source, Subtask, parse_file_name,
};
use crate::scoring::{Aggregation, dependency_order};
use crate::text::{MIB, escape, folder_name, parse_size, parse_time, some_of, without_ending};

pub const CONFIG_NAMES: [&str; 2] = ["config.yaml", "config.yml"];

const USED_KEYS: [&str; 9] =
    ["type", "time", "memory", "filename", "checker_type", "checker", "interactor", "subtasks", "cases"];

/// The keys that change no verdict.
const HARMLESS_KEYS: [&str; 6] = ["detail", "langs", "score", "validator", "key", "judge_extra_files"];

const FULL_SCORE: f64 = 100.0;

/// Many tools have a file of this name, so its text must have one of Hydro's keys.
pub fn is_config(path: &Path) -> bool {
    let is_hydros = |line: &str| line.split_once(':').is_some_and(|(key, _)| USED_KEYS[1..].contains(&key.trim_end()));
    let has_its_type = |line: &str| {
        let kinds = ["default", "interactive", "communication", "submit_answer", "objective", "remote_judge"];
        line.strip_prefix("type:").is_some_and(|kind| kinds.contains(&kind.trim()))
    };
    CONFIG_NAMES.iter().any(|name| path.ends_with(name))
        && !super::seems_to_be_suite(path)
        && files::read_string(path, MIB)
            .is_ok_and(|text| text.split(['\r', '\n']).any(|line| is_hydros(line) || has_its_type(line)))
}

/// Applies the config among the listed files, if there is one. The files that it names leave the listing.
pub(super) fn read(puzzle: &mut PuzzleDraft, listing: &mut Listing) {
    let configs = Vec::from_iter(listing.paths.iter().filter(|path| is_config(path)).cloned());
    let Some(path) = configs.first() else { return };
    let mut taken = HashSet::from_iter(configs.clone());
    let read = match configs.iter().find(|other| !super::same_text(path, other)) {
        Some(other) => Err(Error::invalid(path, format!("it differs from {}; remove one", escape::path(other)))),
        None => yaml::read(path, &Constants::default()).and_then(|config| {
            let files = listing.paths.iter().rev().map(|path| (folder_name(path), path)).collect();
            let mut reader = ConfigReader { config: &config, path, files, taken: &mut taken };
            reader.apply(puzzle).map_err(|cause| Error::invalid(path, cause))
        }),
    };
    // The cases cannot be judged rightly without the settings.
    if let Err(error) = read {
        puzzle.unsupported = Some(error.to_string());
    }
    listing.retain(|path| !taken.contains(path));
}

struct ConfigReader<'a> {
    config: &'a Value,
    path: &'a Path,
    /// The files among the cases, by their names. People often keep the config one folder above them.
    files: HashMap<String, &'a PathBuf>,
    taken: &'a mut HashSet<PathBuf>,
}

impl ConfigReader<'_> {
    fn apply(&mut self, puzzle: &mut PuzzleDraft) -> Result<(), String> {
        let config = self.config;
        refuse_other_keys(config, &[&USED_KEYS[..], &HARMLESS_KEYS].concat(), "")?;
        let only_group = [serde_json::json!({ "type": "sum", "cases": config["cases"] })];
        let groups = if list(&config["cases"]).is_empty() { list(&config["subtasks"]) } else { &only_group };

        let limits = &mut puzzle.rules.limits;
        limits.time = same_for_all(config, groups, "time", time)?.unwrap_or(limits.time);
        limits.memory = same_for_all(config, groups, "memory", parse_size)?.unwrap_or(limits.memory);
        if let Some(name) = text(&config["filename"]) {
            let [input, output] = ["in", "out"].map(|ending| parse_file_name(&format!("{name}.{ending}")));
            puzzle.rules.file_names = NamedFiles { input: input?, output: output? };
        }
        if puzzle.rules.compares_outputs() {
            self.set_check(&mut puzzle.rules)?;
        }
        let subtasks = self.subtasks(groups, &mut puzzle.cases)?;
        if puzzle.subtasks.is_empty() {
            puzzle.subtasks = subtasks;
        }
        Ok(())
    }

    fn set_check(&mut self, rules: &mut Rules) -> Result<(), String> {
        let [kind, check] = ["type", "checker_type"].map(|key| text(&self.config[key]).unwrap_or("default".to_owned()));
        let checker = text(&self.config["checker"]).unwrap_or_default();
        match (kind.as_str(), check.as_str()) {
            ("interactive", _) => rules.interactor = Some(self.helper("interactor", Protocol::Testlib)?),
            ("default", "default") => {}
            ("default", "strict") => rules.comparison.spacing = Spacing::Exact,
            ("default", "testlib") if !checker.is_empty() && !checker.contains('.') => {
                built_in_checker(&checker, rules)?
            }
            ("default", "testlib") => rules.checkers = vec![self.helper("checker", Protocol::Testlib)?],
            ("default", "kattis") => rules.checkers = vec![self.helper("checker", Protocol::Kattis)?],
            ("default", _) => {
                return Err(format!("`checker_type: {check}` is not supported; give the puzzle a `checker`"));
            }
            _ => return Err(format!("`type: {kind}` is not supported")),
        }
        Ok(())
    }

    fn helper(&mut self, key: &str, protocol: Protocol) -> Result<Helper, String> {
        let name = text(self.config[key].get("file").unwrap_or(&self.config[key]));
        Ok(Helper { source: Source::at(self.take(name, key)?), protocol })
    }

    /// The file that the config names under `key`.
    fn take(&mut self, name: Option<String>, key: &str) -> Result<PathBuf, String> {
        let name = name.ok_or_else(|| format!("`{key}` is missing"))?;
        let is_inside = Path::new(&name).components().all(|part| matches!(part, std::path::Component::Normal(_)));
        let beside = Some(self.path.with_file_name("").join(&name)).filter(|path| is_inside && path.is_file());
        let found = beside.or_else(|| self.files.get(&folder_name(name.as_ref())).map(|path| path.to_path_buf()));
        let path = found.ok_or_else(|| format!("it names the {key} {}, which does not exist", escape::line(&name)))?;
        self.taken.insert(path.clone());
        Ok(path)
    }

    /// Also adds the groups' cases to `cases`. A case may be in several groups.
    fn subtasks(&mut self, groups: &[Value], cases: &mut Vec<Case>) -> Result<Vec<Subtask>, String> {
        let ids = Vec::from_iter((1..).zip(groups).map(|(at, group)| text(&group["id"]).unwrap_or(format!("{at}"))));
        let (mut subtasks, mut needs) = (Vec::new(), Vec::new());
        for ((group, id), points) in groups.iter().zip(&ids).zip(points(groups)) {
            refuse_other_keys(group, &["id", "type", "score", "if", "time", "memory", "cases"], " of a subtask")?;
            let aggregation = match text(&group["type"]).as_deref() {
                None | Some("min") => Aggregation::Min,
                Some("sum") => Aggregation::Mean,
                Some(other) => return Err(format!("a subtask with `type: {other}` is not supported")),
            };
            let members = list(&group["cases"]);
            let share = if aggregation == Aggregation::Mean { points / members.len() as f64 } else { points };
            if members.is_empty() {
                return Err(format!("subtask {id} lists no `cases`"));
            } else if members
                .iter()
                .any(|case| number(&case["score"]).is_some_and(|score| (score - share).abs() >= 1.0))
            {
                return Err("cases of one subtask that differ in `score` are not supported".to_owned());
            }
            let names = members.iter().map(|case| self.add_case(case, cases)).collect::<Result<_, _>>()?;
            let index_of = |need: String| {
                ids.iter()
                    .position(|id| *id == need)
                    .ok_or_else(|| format!("`if` names subtask {need}, which does not exist"))
            };
            needs.push(yaml::words(&group["if"]).into_iter().flatten().map(index_of).collect::<Result<_, _>>()?);
            subtasks.push(Subtask {
                name: format!("subtask {id}"),
                cases: names,
                points,
                aggregation,
                needs: Vec::new(),
            });
        }
        let order = dependency_order(&needs).map_err(|at| format!("subtask {} needs itself, through `if`", ids[at]))?;
        Ok(order.into_iter().map(|(at, needs)| Subtask { needs, ..subtasks[at].clone() }).collect())
    }

    /// Returns the case's name.
    fn add_case(&mut self, case: &Value, cases: &mut Vec<Case>) -> Result<String, String> {
        refuse_other_keys(case, &["input", "output", "time", "memory", "score"], " of a case")?;
        let written = text(&case["input"]);
        let name = escape::line(without_ending(written.as_deref().unwrap_or_default()));
        let input = self.take(written, "input")?;
        let answer = text(&case["output"]).filter(|name| name != "/dev/null");
        let answer = answer.map(|name| self.take(Some(name), "output")).transpose()?;
        if let Some(known) = cases.iter().find(|known| (&known.input, &known.answer) == (&input, &answer)) {
            return Ok(known.name.clone());
        }
        let name = super::take_free_name(&name, &mut super::names_of(cases));
        cases.push(Case { name: name.clone(), input, answer, options: None });
        Ok(name)
    }
}

fn text(value: &Value) -> Option<String> {
    (!value.is_null()).then(|| scalar(value)).filter(|text| !text.is_empty())
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn refuse_other_keys(map: &Value, known: &[&str], of_what: &str) -> Result<(), String> {
    let is_empty = |value: &Value| value.is_null() || yaml::size(value) == 1 && !value.is_string();
    let others = entries(map).filter(|(key, value)| !known.contains(&key.as_str()) && !is_empty(value));
    let others = Vec::from_iter(others.map(|(key, _)| format!("`{}`", escape::line(key))));
    if others.is_empty() {
        Ok(())
    } else {
        Err(format!("the judge cannot use {}{of_what}", some_of(others.into_iter())))
    }
}

/// In Hydro, a whole number with no unit means milliseconds.
fn time(text: &str) -> Result<Duration, String> {
    parse_time(&if text.parse::<u64>().is_ok() { format!("{text}ms") } else { text.to_owned() })
}

/// The limit of every case. A case may set it, and so may its subtask and the top of the file.
fn same_for_all<T: Ord>(
    config: &Value,
    groups: &[Value],
    key: &str,
    parse: fn(&str) -> Result<T, String>,
) -> Result<Option<T>, String> {
    let of_cases = groups.iter().flat_map(|group| list(&group["cases"]).iter().map(move |case| [case, group, config]));
    let levels = of_cases.chain(groups.is_empty().then_some([config; 3]));
    let written = levels.map(|levels| levels.iter().find_map(|level| text(&level[key]).filter(|text| text != "0")));
    let mut limits = BTreeSet::new();
    for text in written {
        limits.insert(text.map(|text| parse(&text)).transpose().map_err(|cause| format!("`{key}`: {cause}"))?);
    }
    let limit = limits.pop_first().flatten();
    if limits.is_empty() { Ok(limit) } else { Err(format!("its cases differ in `{key}`, and a puzzle has one limit")) }
}

/// The subtasks with no score share what the others leave. The last ones get the odd points.
fn points(groups: &[Value]) -> Vec<f64> {
    let given = Vec::from_iter(groups.iter().map(|group| number(&group["score"]).filter(|&score| score > 0.0)));
    let mut left = (FULL_SCORE - given.iter().flatten().sum::<f64>()).max(0.0);
    let mut sharers = given.iter().filter(|score| score.is_none()).count() as f64;
    let mut share = || {
        let share = (left / sharers).floor();
        (left, sharers) = (left - share, sharers - 1.0);
        share
    };
    given.iter().map(|score| score.unwrap_or_else(&mut share)).collect()
}

/// The checkers of testlib that only compare tokens.
fn built_in_checker(name: &str, rules: &mut Rules) -> Result<(), String> {
    let comparison = &mut rules.comparison;
    comparison.spacing = Spacing::Tokens;
    match name {
        "wcmp" | "ncmp" | "icmp" | "hcmp" => {}
        "yesno" | "nyesno" => comparison.ignore_case = true,
        "rcmp4" => comparison.tolerance = Some(Tolerance::either(1e-4)),
        "rcmp6" | "dcmp" => comparison.tolerance = Some(Tolerance::either(1e-6)),
        "rcmp9" => comparison.tolerance = Some(Tolerance::either(1e-9)),
        _ => return Err(format!("Hydro's own `checker: {name}` is not supported; give the puzzle a `checker`")),
    }
    Ok(())
}
