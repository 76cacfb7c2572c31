//! A task's cases and subtasks, from gen/GEN, the files in `input/`, and task.yaml.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use regex_lite::Regex;
use serde_json::Value;

use super::Task;
use crate::config::yaml;
use crate::error::{Error, Result};
use crate::files;
use crate::packages::check_count;
use crate::puzzle::{Case, GeneratorCall, PuzzleDraft, ValidatorArgs};
use crate::scoring::{Aggregation, Group, Member, Scoring};
use crate::text::{MIB, count, escape};

const MOST_CASES: usize = 10_000;
const MOST_SUBTASKS: usize = 200;
const DEFAULT_POINTS: f64 = 100.0;

/// Where a case's input comes from, according to its line in GEN.
enum GenLine {
    Copy(String),
    Args(Vec<String>),
    /// The task has no GEN, so the input is in `input/`.
    Stored,
}

#[derive(Default)]
struct CmsSubtask {
    name: Option<String>,
    points: f64,
    cases: Vec<usize>,
    /// The names of the subtasks whose cases also belong to this subtask.
    includes: Vec<String>,
}

/// Adds the cases and the scoring. Returns each subtask with only its own cases, without the included ones.
pub fn add(puzzle: &mut PuzzleDraft, task: &Task) -> Result<Vec<Group>> {
    let list = task.folder.join("gen/GEN");
    let (mut lines, mut subtasks) = match list.is_file() {
        true => parse_gen(&files::read_string(&list, MIB)?).map_err(|cause| Error::invalid(&list, cause))?,
        false => Default::default(),
    };
    let stored = |folder: &str, index: usize| {
        Some(task.folder.join(format!("{folder}/{folder}{index}.txt"))).filter(|path| path.exists())
    };
    if !list.is_file() {
        let stated = task.number::<usize>("n_input")?;
        let total = stated.unwrap_or_else(|| (0..).take_while(|&index| stored("input", index).is_some()).count());
        lines = std::iter::repeat_with(|| GenLine::Stored).take(total.min(MOST_CASES + 1)).collect();
    }
    check_count(lines.len(), MOST_CASES, "case").map_err(|cause| Error::invalid(task.folder, cause))?;
    check_count(subtasks.len(), MOST_SUBTASKS, "subtask").map_err(|cause| Error::invalid(task.folder, cause))?;
    // Validators get the subtasks of GEN, even if task.yaml scores the cases differently.
    let validator_args = Vec::from_iter((0..lines.len()).map(|index| Arc::new(validator_args(&subtasks, index))));
    let parameters = &yaml::read_as::<Value>(&task.manifest)?["score_type_parameters"];
    let aggregation = apply_score_type(task, parameters, &mut subtasks, lines.len())
        .map_err(|cause| Error::invalid(&task.manifest, cause))?;

    let mut generator = task.helper(&["gen/generator", "gen/generatore"])?;
    if let Some(source) = &mut generator {
        source.build_options.working_files.extend(files_named_in(&lines, task.folder));
    }
    let generator = generator.map(Arc::new);
    // If task-maker would generate the cases again, the stored files may come from an older GEN.
    let can_be_made = list.is_file() && generator.is_some() && puzzle.authoring.reference.is_some();
    let uses_stored = !can_be_made && (0..lines.len()).all(|index| stored("input", index).is_some());
    log::debug!("{}: the cases can be generated: {can_be_made}; input/ is used: {uses_stored}", puzzle.name);
    for (index, line) in lines.into_iter().enumerate() {
        let name = index.to_string();
        let mut case = match (line, &generator) {
            (GenLine::Copy(path), _) if !uses_stored => Case { name, input: task.folder.join(path), ..Case::default() },
            (GenLine::Args(args), Some(generator)) if !uses_stored => {
                Case::generated(name, GeneratorCall { generator: Arc::clone(generator), args, file: None })
            }
            _ => Case {
                name,
                input: task.folder.join(format!("input/input{index}.txt")),
                answer: stored("output", index),
                options: None,
            },
        };
        if case.answer.is_none() && case.generator_call().is_none() {
            case.take_answer_from_reference();
        }
        case.options_mut().validator_args = Arc::clone(&validator_args[index]);
        puzzle.cases.push(case);
    }
    puzzle.authoring.seeded_calls =
        puzzle.cases.iter().filter_map(Case::generator_call).filter_map(with_other_seed).collect();
    if uses_stored {
        let used = HashSet::<_>::from_iter(puzzle.cases.iter().flat_map(Case::paths));
        for folder in ["input", "output"] {
            let entries = files::entries(&task.folder.join(folder))?;
            puzzle.strays.extend(entries.into_iter().filter(|path| !used.contains(path)));
        }
    }
    let total = task.number("total_value")?.filter(|total: &f64| total.is_finite()).unwrap_or(DEFAULT_POINTS);
    let scoring =
        scoring(&subtasks, aggregation, &puzzle.cases, total).map_err(|cause| Error::invalid(&list, cause))?;
    let alone = |(subtask, group): (&CmsSubtask, &Group)| Group {
        members: subtask.cases.iter().map(|&index| Member::Case(puzzle.cases[index].name.clone())).collect(),
        ..group.clone()
    };
    let alone = if subtasks.is_empty() {
        scoring.groups.clone()
    } else {
        subtasks.iter().zip(&scoring.groups).map(alone).collect()
    };
    puzzle.scoring = Some(Arc::new(scoring));
    Ok(alone)
}

/// If an argument names a file of the task, that file is copied to the generator's working folder.
fn files_named_in(lines: &[GenLine], folder: &Path) -> impl Iterator<Item = (PathBuf, PathBuf)> {
    let args = lines.iter().flat_map(|line| if let GenLine::Args(args) = line { &args[..] } else { &[] });
    let is_below =
        |name: &PathBuf| name.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
    let mut names = Vec::from_iter(args.map(PathBuf::from).filter(is_below));
    names.sort_unstable();
    names.dedup();
    names.into_iter().map(|name| (name.clone(), folder.join(name))).filter(|(_, path)| path.is_file())
}

fn parse_gen(text: &str) -> Result<(Vec<GenLine>, Vec<CmsSubtask>), String> {
    let (mut lines, mut subtasks) = (Vec::new(), Vec::<CmsSubtask>::new());
    for (number, line) in (1..).zip(text.lines().map(str::trim)) {
        let fault = |cause: &str| format!("line {number}: {cause}");
        let (kind, rest) =
            line.strip_prefix('#').map_or(("case", line), |rest| rest.split_once(':').unwrap_or_default());
        let words = Vec::from_iter(rest.split('#').next().unwrap_or_default().split_whitespace().map(str::to_owned));
        match (kind.trim(), &words[..], subtasks.last_mut()) {
            ("case", [], _) => continue,
            ("case", ..) => lines.push(GenLine::Args(words)),
            ("COPY", [path], _) => lines.push(GenLine::Copy(path.clone())),
            ("ST", [points], _) => {
                let points = points.parse().ok().filter(|points| (0.0..f64::INFINITY).contains(points));
                let points = points.ok_or_else(|| fault("the points of #ST must be a number that is 0 or more"))?;
                subtasks.push(CmsSubtask { points, ..CmsSubtask::default() });
                continue;
            }
            ("STNAME", [name], Some(subtask)) => subtask.name = Some(escape::line(name)),
            ("STDEP", _, Some(subtask)) => subtask.includes.extend(words),
            (kind @ ("COPY" | "ST" | "STNAME" | "STDEP"), ..) => {
                return Err(fault(&format!("this #{kind} cannot be read")));
            }
            _ => continue,
        }
        let listed: usize = subtasks.iter().map(|subtask| subtask.cases.len()).sum();
        subtasks.last_mut().into_iter().for_each(|subtask| subtask.cases.extend(listed..lines.len()));
    }
    Ok((lines, subtasks))
}

/// task.yaml may say how cases are scored, and may have subtasks of its own.
fn apply_score_type(
    task: &Task,
    parameters: &Value,
    subtasks: &mut Vec<CmsSubtask>,
    cases: usize,
) -> Result<Aggregation, String> {
    match task.settings["score_type"].as_str().unwrap_or("min") {
        "GroupMin" if parameters.is_array() => {
            *subtasks = stated_subtasks(parameters.as_array().map_or(&[], Vec::as_slice), cases)?;
            Ok(Aggregation::Min)
        }
        "Sum" if !parameters.is_null() => {
            let each = yaml::number(parameters).ok_or("`score_type_parameters` of Sum is the points for each case")?;
            *subtasks =
                vec![CmsSubtask { points: each * cases as f64, cases: (0..cases).collect(), ..CmsSubtask::default() }];
            Ok(Aggregation::Mean)
        }
        "GroupMin" | "min" | "Min" | "sum" if !parameters.is_null() => Err(
            "`score_type_parameters` has no effect; it needs `score_type: GroupMin` with a list, or Sum with a number"
                .to_owned(),
        ),
        "GroupMin" | "min" | "Min" => Ok(Aggregation::Min),
        "Sum" | "sum" => Ok(Aggregation::Mean),
        other => Err(format!("the score type {other} is not supported; Sum and GroupMin are")),
    }
}

/// Each pair has the points, and either a number of cases or a regular expression for their names.
fn stated_subtasks(pairs: &[Value], cases: usize) -> Result<Vec<CmsSubtask>, String> {
    check_count(pairs.len(), MOST_SUBTASKS, "subtask")?;
    // CMS calls the cases 000, 001 and so on, and sorts these names as text.
    let mut names = Vec::from_iter((0..cases).map(|index| (format!("{index:03}"), index)));
    names.sort_unstable();
    let mut rest = &names[..];
    let subtask = |pair: &Value| {
        let fault =
            || format!("{pair} must have the points, and a number of cases or a pattern as the other subtasks do");
        let points = yaml::number(&pair[0]).filter(|points| *points >= 0.0).ok_or_else(fault)?;
        let own = match (pair[1].as_str(), pair[1].as_u64()) {
            _ if pair[1].is_string() != pairs[0][1].is_string() => return Err(fault()),
            (Some(pattern), _) => matching(pattern, &names)?,
            (None, Some(length)) => {
                let too_many = || format!("`score_type_parameters` asks for more than the {}", count(cases, "case"));
                rest.split_off(..length as usize).ok_or_else(too_many)?.iter().map(|&(_, index)| index).collect()
            }
            (None, None) => return Err(fault()),
        };
        Ok(CmsSubtask { points, cases: own, ..CmsSubtask::default() })
    };
    pairs.iter().map(subtask).collect()
}

/// The cases whose names start with a match of the pattern, as with Python's `re.match`.
fn matching(pattern: &str, names: &[(String, usize)]) -> Result<Vec<usize>, String> {
    let shown = escape::line(pattern);
    let regex = Regex::new(&format!("^(?:{pattern})"))
        .map_err(|error| format!("`{shown}` in `score_type_parameters` is not a supported pattern: {error}"))?;
    let found = Vec::from_iter(names.iter().filter(|(name, _)| regex.is_match(name)).map(|&(_, index)| index));
    if found.is_empty() && !names.is_empty() {
        return Err(format!(
            "no case matches `{shown}` in `score_type_parameters`; the cases are called 000, 001 and so on"
        ));
    }
    Ok(found)
}

fn validator_args(subtasks: &[CmsSubtask], case: usize) -> ValidatorArgs {
    let index = subtasks.iter().position(|subtask| subtask.cases.contains(&case)).unwrap_or(0);
    let mut variables = vec![("TM_SUBTASK", index.to_string()), ("TM_TESTCASE", case.to_string())];
    variables.extend(subtasks.get(index).and_then(|subtask| Some(("TM_SUBTASK_NAME", subtask.name.clone()?))));
    ValidatorArgs { for_all: vec![(index + 1).to_string()], variables, ..ValidatorArgs::default() }
}

/// By convention, the last of several arguments is the seed.
fn with_other_seed(call: &GeneratorCall) -> Option<GeneratorCall> {
    let (last, others) = call.args.split_last()?;
    (!others.is_empty() && last.parse::<u64>().is_ok())
        .then(|| GeneratorCall { args: others.to_vec(), ..call.clone() }.with_seed())
}

/// Without subtasks, the cases share the `total` evenly.
fn scoring(subtasks: &[CmsSubtask], aggregation: Aggregation, cases: &[Case], total: f64) -> Result<Scoring, String> {
    let mut scoring = Scoring::default();
    let member = |case: &Case| Member::Case(case.name.clone());
    if subtasks.is_empty() {
        scoring.add(Group::new("", cases.iter().map(member).collect(), Aggregation::Mean).with_points(total));
        return Ok(scoring);
    }
    let mut members = Vec::new();
    for (index, subtask) in subtasks.iter().enumerate() {
        let mut all =
            Vec::from_iter(with_included(subtasks, index)?.into_iter().flat_map(|at| subtasks[at].cases.clone()));
        all.sort_unstable();
        all.dedup();
        let name = subtask.name.clone().unwrap_or_else(|| format!("st{}", index + 1));
        let group = Group::new(name, all.into_iter().map(|case| member(&cases[case])).collect(), aggregation);
        members.push(scoring.add(group.with_points(subtask.points)));
    }
    let max_score = Some(subtasks.iter().map(|subtask| subtask.points).sum());
    scoring.add(Group { max_score, ..Group::new("", members, Aggregation::Sum) });
    Ok(scoring)
}

/// The indexes of the subtask and of all the subtasks that it includes, directly or indirectly.
fn with_included(subtasks: &[CmsSubtask], first: usize) -> Result<Vec<usize>, String> {
    let (mut found, mut done) = (vec![first], 0);
    while let Some(&index) = found.get(done) {
        for name in &subtasks[index].includes {
            let is_named = |&other: &usize| name == "*" || subtasks[other].name.as_ref() == Some(name);
            let named = Vec::from_iter((0..subtasks.len()).filter(is_named));
            if named.is_empty() {
                return Err(format!("#STDEP names {}, which is not a subtask", escape::line(name)));
            }
            found.extend(Vec::from_iter(named.into_iter().filter(|other| !found.contains(other))));
        }
        done += 1;
    }
    Ok(found)
}
