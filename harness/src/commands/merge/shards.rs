//! Checks that the shards come from one run, and joins their reports.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::report::{EVIDENCE_KEPT, Report, Shard, SolutionReport, baseline, saved};

struct ShardReport<'a> {
    path: &'a Path,
    shard: Shard,
    report: Report,
}

impl ShardReport<'_> {
    /// Why the two shards cannot come from the same run.
    fn conflict_with(&self, other: &Self) -> Option<String> {
        let (ours, theirs, place) = (&self.shard, &other.shard, other.path.display());
        let labels = |part: &Self| Vec::from_iter(part.report.solutions.iter().map(SolutionReport::label));
        if ours.count != theirs.count || !(1..=theirs.count).contains(&ours.index) {
            Some(format!("it is shard {}/{}, but {place} is one of {}", ours.index, ours.count, theirs.count))
        } else if ours.plan != theirs.plan || labels(self) != labels(other) {
            let parts = "the solutions, their commands, the cases, settings, selection or baseline differ";
            Some(format!("it comes from a different plan than {place}: {parts}"))
        } else {
            None
        }
    }
}

/// Loads all the shards of one run, in order.
fn load_all(paths: &[PathBuf]) -> Result<Vec<ShardReport<'_>>> {
    let mut parts: BTreeMap<usize, ShardReport> = BTreeMap::new();
    let mut files_read = HashMap::new();
    for path in paths {
        let refuse = |cause: String| Err(Error::invalid(path, cause));
        let mut report = saved::load(path)?;
        let Some(shard @ Shard { index, count, .. }) = report.shard.take() else {
            return refuse("it is not a shard; make shards with --shard M/N".to_owned());
        };
        let part = ShardReport { path, shard, report };
        if let Some(conflict) = part.conflict_with(parts.values().next().unwrap_or(&part)) {
            return refuse(conflict);
        } else if part.report.interrupted {
            return refuse("that shard was interrupted; run it again".to_owned());
        } else if let Some(same) = parts.get(&index) {
            return refuse(format!("shard {index}/{count} is given twice; {} is the same one", same.path.display()));
        }
        for (file, digest) in &part.shard.files {
            let (known, other) = files_read.entry(file.clone()).or_insert((digest.clone(), path));
            if known != digest {
                return refuse(format!("it comes from a different plan than {}: {file} differs", other.display()));
            }
        }
        parts.insert(index, part);
    }
    let count = parts.values().next().map_or(1, |part| part.shard.count);
    let missing = (1..=count).filter(|index| !parts.contains_key(index)).take(20);
    let missing: Vec<_> = missing.map(|index| format!("{index}/{count}")).collect();
    if !missing.is_empty() {
        return Err(Error::message(format!("missing shards: {}", missing.join(", "))));
    }
    Ok(parts.into_values().collect())
}

/// The report that one unsharded run would have given.
pub fn merge(paths: &[PathBuf]) -> Result<Report> {
    let shards = load_all(paths)?;
    let undecided = shards.iter().flat_map(|part| part.shard.undecided.clone()).collect();
    let scoring = shards[0].shard.scoring.clone();
    let mut merged = shards.into_iter().map(|part| part.report).reduce(join).expect("no shard is missing");
    for puzzle in &mut merged.puzzles {
        puzzle.scoring = scoring.get(&puzzle.name).cloned().map(Arc::new);
    }
    for solution in &mut merged.solutions {
        solution.cases.sort_unstable_by_key(|result| result.position);
        if !solution.cases.iter_mut().zip(0..).all(|(result, position)| result.position.take() == Some(position)) {
            let label = solution.label();
            return Err(Error::message(format!("the shards do not hold each case of {label} exactly once")));
        }
        let mut seen = HashMap::new();
        for result in &mut solution.cases {
            if *seen.entry(result.verdict).and_modify(|seen| *seen += 1).or_insert(1) > EVIDENCE_KEPT {
                result.evidence = None;
            }
        }
    }
    merged.settle();
    baseline::forget_skipped(&mut merged);
    baseline::decide(&mut merged, undecided);
    merged.settle();
    Ok(merged)
}

fn join(mut merged: Report, shard: Report) -> Report {
    merged.elapsed_ms = merged.elapsed_ms.max(shard.elapsed_ms);
    for (solution, part) in merged.solutions.iter_mut().zip(shard.solutions) {
        solution.cases.extend(part.cases);
        solution.unchanged &= part.unchanged;
        solution.message = solution.message.take().or(part.message);
    }
    let mixed = (merged.machine != shard.machine).then(|| {
        "the shards ran on different kinds of machine, so times on different cases cannot be compared".to_owned()
    });
    merged.warnings.extend(shard.warnings.iter().cloned().chain(mixed));
    merged.files.extend(shard.files);
    if let Some(changes) = shard.baseline {
        baseline::join(merged.baseline.get_or_insert_default(), changes);
    }
    merged
}
