//! Opening saved reports, and joining the shards of a run.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;

use crate::model::error::{Error, Result};
use crate::model::escape;
use crate::model::report::{EVIDENCE_KEPT, Report, SolutionReport, VERSION};
use crate::model::units::GIB;
use crate::text;

const SIZE_LIMIT: u64 = GIB;

pub fn load(path: &Path) -> Result<Report> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    let text = text::read_string(path, SIZE_LIMIT)?;
    let invalid = |error: serde_json::Error| Error::invalid(path, format!("it is not a judge report: {error}"));
    let Versioned { version } = serde_json::from_str(&text).map_err(invalid)?;
    if version != VERSION {
        return Err(Error::invalid(
            path,
            format!("it is a version {version} report, and this judge reads version {VERSION}"),
        ));
    }
    // The judge writes no control characters, but a file can come from anywhere.
    let has_escapes = ["\\u", "\\r", "\\b", "\\f"].iter().any(|escape| text.contains(escape));
    if has_escapes || text.chars().any(|c| !c.is_ascii_whitespace() && escape::is_invisible(c)) {
        let mut value = serde_json::from_str(&text).map_err(invalid)?;
        make_safe(&mut value);
        return serde_json::from_value(value).map_err(invalid);
    }
    serde_json::from_str(&text).map_err(invalid)
}

fn make_safe(value: &mut Value) {
    match value {
        Value::String(text) => *text = text.split('\n').map(escape::line).collect::<Vec<_>>().join("\n"),
        Value::Array(items) => items.iter_mut().for_each(make_safe),
        Value::Object(fields) => fields.values_mut().for_each(make_safe),
        _ => {}
    }
}

/// The report that one unsharded run would have given.
pub fn merge(paths: &[PathBuf]) -> Result<Report> {
    let mut shards: BTreeMap<usize, (&Path, Report)> = BTreeMap::new();
    let (mut first, mut undecided) = (None, Vec::new());
    for path in paths {
        let mut report = load(path)?;
        let shard = report
            .shard
            .take()
            .ok_or_else(|| Error::invalid(path, "it is not a shard; make shards with --shard M/N"))?;
        undecided.extend(shard.undecided);
        let labels: Vec<_> = report.solutions.iter().map(SolutionReport::label).collect();
        let (first_path, count, plan) =
            first.get_or_insert_with(|| (path, shard.count, (shard.plan.clone(), labels.clone())));
        let fault = if shard.count != *count || !(1..=*count).contains(&shard.index) {
            format!("it is shard {}/{}, but {} is one of {count}", shard.index, shard.count, first_path.display())
        } else if (shard.plan, labels) != *plan {
            format!(
                "it comes from a different plan than {}: the solutions, cases, settings, selection or baseline differ",
                first_path.display()
            )
        } else if report.interrupted {
            "that shard was interrupted; run it again".to_owned()
        } else if let Some((other, _)) = shards.insert(shard.index, (path, report)) {
            format!("shard {}/{count} is given twice; {} is the same one", shard.index, other.display())
        } else {
            continue;
        };
        return Err(Error::invalid(path, fault));
    }
    let count = first.map_or(1, |(_, count, _)| count);
    let missing: Vec<_> = (1..=count)
        .filter(|index| !shards.contains_key(index))
        .take(20)
        .map(|index| format!("{index}/{count}"))
        .collect();
    if !missing.is_empty() {
        return Err(Error::message(format!("missing shards: {}", missing.join(", "))));
    }

    let mut merged = shards.into_values().map(|(_, report)| report).reduce(absorb).expect("no shard is missing");
    for solution in &mut merged.solutions {
        solution.cases.sort_by_key(|result| result.position);
        if !solution.cases.iter_mut().zip(0..).all(|(result, position)| result.position.take() == Some(position)) {
            return Err(Error::message(format!(
                "the shards do not hold each case of {} exactly once",
                solution.label()
            )));
        }
        let mut seen = BTreeMap::new();
        for result in &mut solution.cases {
            if *seen.entry(result.verdict).and_modify(|seen| *seen += 1).or_insert(1) > EVIDENCE_KEPT {
                result.evidence = None;
            }
        }
    }
    merged.settle();
    super::baseline::forget_skipped(&mut merged);
    super::baseline::decide(&mut merged, undecided);
    merged.settle();
    Ok(merged)
}

fn absorb(mut merged: Report, shard: Report) -> Report {
    merged.elapsed_ms = merged.elapsed_ms.max(shard.elapsed_ms);
    for (solution, part) in merged.solutions.iter_mut().zip(shard.solutions) {
        solution.cases.extend(part.cases);
        solution.message = solution.message.take().or(part.message);
    }
    let mixed = (merged.machine != shard.machine)
        .then(|| "the shards ran on different kinds of machine, so times compare only within a case".to_owned());
    for warning in shard.warnings.into_iter().chain(mixed) {
        if !merged.warnings.contains(&warning) {
            merged.warnings.push(warning);
        }
    }
    if let Some(changes) = shard.baseline {
        super::baseline::join(merged.baseline.get_or_insert_default(), changes);
    }
    merged
}
