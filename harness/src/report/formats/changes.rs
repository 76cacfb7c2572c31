//! The words for a comparison with an earlier run, which all the formats share.

use crate::report::{Change, ChangeKind, Measure, Report, Speed};
use crate::scoring::Verdict;
use crate::text::{count, grouped, show_kib, show_ms};

/// More cases than this with the same change share one row.
const CASES_NAMED: usize = 3;

/// One change, or the same change on several cases of a solution.
pub struct ChangeRow<'a> {
    pub first: &'a Change,
    /// The kind of change, what changed, and how.
    pub cells: [String; 3],
}

/// What the run was compared with, as in `main (98b979b)`.
pub fn compared_with(report: &Report) -> String {
    let comparison = report.comparison.as_ref();
    match comparison.and_then(|comparison| comparison.revision.as_ref().zip(comparison.commit.as_ref())) {
        Some((revision, commit)) if commit.starts_with(revision) => String::from_iter(commit.chars().take(7)),
        Some((revision, commit)) => format!("{revision} ({})", String::from_iter(commit.chars().take(7))),
        None => "the baseline".to_owned(),
    }
}

fn timings(report: &Report) -> &[Change] {
    report.comparison.as_ref().map_or(&[], |comparison| &comparison.timings)
}

pub fn unclear(report: &Report) -> impl Iterator<Item = &Change> {
    timings(report).iter().filter(|timing| timing.kind == ChangeKind::Unclear)
}

/// One line about the whole comparison.
pub fn overview(report: &Report) -> String {
    let is_a_change = |change: &&Change| {
        change.kind != ChangeKind::StillFailing
            || change.before.zip(change.after).is_some_and(|(a, b)| a.verdict != b.verdict)
    };
    let changes = report.baseline.iter().flatten().filter(is_a_change).count();
    let unchanged = report.solutions.iter().filter(|solution| solution.unchanged).count();
    let outcome = match changes {
        0 if unclear(report).next().is_some() => {
            "no verdict has changed, but a speed could not be measured well enough".to_owned()
        }
        0 if report.shard.is_some() => "no case has changed; `judge merge` compares the totals".to_owned(),
        0 if unchanged < report.solutions.len() => "no verdict, score or speed has changed".to_owned(),
        0 => "nothing has changed".to_owned(),
        _ => count(changes, "change"),
    };
    if unchanged == 0 { outcome } else { format!("{outcome} · {} not timed", count(unchanged, "unchanged program")) }
}

/// The changes, and then the speeds that are unclear or similar. With `is_short`, alike changes share a row.
pub fn rows(report: &Report, is_short: bool) -> Vec<ChangeRow<'_>> {
    let verdicts =
        |change: &Change| [change.before, change.after].map(|measure| measure.map(|measure| measure.verdict));
    let are_alike = |a: &Change, b: &Change| {
        (a.kind, &a.puzzle, &a.solution, verdicts(a)) == (b.kind, &b.puzzle, &b.solution, verdicts(b))
            && a.case.is_some()
            && !a.kind.is_decline()
            && a.speed.is_none()
    };
    let mut rows = Vec::new();
    for alike in report.baseline.as_deref().unwrap_or_default().chunk_by(are_alike).chain(timings(report).chunks(1)) {
        if is_short && alike.len() > CASES_NAMED {
            let ([kind, _, how], first) = (cells(&alike[0]), &alike[0]);
            let names =
                Vec::from_iter(alike.iter().take(CASES_NAMED).filter_map(|change| change.case.as_deref())).join(", ");
            let what = format!("{} on {names} and {} more", first.label(), grouped(alike.len() - CASES_NAMED));
            rows.push(ChangeRow { first, cells: [kind, what, how] });
        } else {
            rows.extend(alike.iter().map(|first| ChangeRow { first, cells: cells(first) }));
        }
    }
    rows
}

pub fn name_of(kind: ChangeKind) -> &'static str {
    match kind {
        ChangeKind::NewlyFailing => "newly failing",
        ChangeKind::Worse => "worse",
        ChangeKind::Slower => "slower",
        ChangeKind::MoreMemory => "more memory",
        ChangeKind::StillFailing => "still failing",
        ChangeKind::Changed => "changed",
        ChangeKind::Fixed => "fixed",
        ChangeKind::Faster => "faster",
        ChangeKind::New => "new",
        ChangeKind::Gone => "gone",
        ChangeKind::Unclear => "too noisy to tell",
        ChangeKind::Similar => "similar speed",
    }
}

/// The kind of change, what changed, and how.
pub fn cells(change: &Change) -> [String; 3] {
    let case = change.case.as_ref().map_or_else(String::new, |case| format!(" on {case}"));
    let how = match (change.before, change.after) {
        (Some(before), Some(after)) if change.speed.is_some() || change.kind == ChangeKind::Slower => {
            speed(before, after, change.speed)
        }
        (Some(Measure { memory_kib: Some(before), .. }), Some(Measure { memory_kib: Some(after), .. })) => {
            format!("{:.1}×, {} → {}", after as f64 / before as f64, show_kib(before), show_kib(after))
        }
        (Some(Measure { score: Some(before), .. }), Some(after)) if change.kind == ChangeKind::Worse => {
            format!("{before} → {}", after.score.map_or(format!("none ({})", after.verdict), |score| score.to_string()))
        }
        (Some(before), Some(after)) if before.verdict != after.verdict => {
            format!("{} → {}", before.verdict, after.verdict)
        }
        (Some(_), Some(after)) if change.kind != ChangeKind::StillFailing => {
            format!("{}, and `expect` has changed", after.verdict)
        }
        (None, Some(after)) if change.kind == ChangeKind::NewlyFailing => {
            format!("{} on a changed case", after.verdict)
        }
        (None, None) if [ChangeKind::NewlyFailing, ChangeKind::StillFailing].contains(&change.kind) => {
            "not as expected".to_owned()
        }
        (_, after) => after
            .filter(|after| after.verdict != Verdict::Skip)
            .map_or_else(String::new, |after| after.verdict.to_string()),
    };
    // A high --slowdown-ratio allows speeds that nobody would call similar.
    let is_only_allowed = change.kind == ChangeKind::Similar && change.speed.is_some_and(|speed| speed.ratio_low > 1.1);
    [
        if is_only_allowed { "within the limit" } else { name_of(change.kind) }.to_owned(),
        format!("{}{case}", change.label()),
        how,
    ]
}

/// A change of speed, as in `1.31× (1.27 to 1.36), 20.1 ms → 26.3 ms`. A shard of an earlier release has no interval.
fn speed(before: Measure, after: Measure, speed: Option<Speed>) -> String {
    let costs = match before.instructions.zip(after.instructions) {
        Some((before, after)) => format!("{} → {} instructions", grouped(before), grouped(after)),
        None => format!("{} → {}", show_ms(before.time_ms), show_ms(after.time_ms)),
    };
    let Some(Speed { ratio, ratio_low, ratio_high, .. }) = speed else { return costs };
    let digits = match ratio {
        10.0.. => 1,
        _ if before.instructions.is_some() || ratio < 0.1 => 3,
        _ => 2,
    };
    format!("{ratio:.digits$}× ({ratio_low:.digits$} to {ratio_high:.digits$}), {costs}")
}

/// For the summary line: how many solutions or cases have each kind of change in score, speed or memory.
pub fn tallies(report: &Report) -> Vec<String> {
    let tally = |kind: ChangeKind, noun: &str, words: &str| {
        let (whole, cases): (Vec<_>, Vec<_>) =
            report.changes(kind).partition(|change| change.case.is_none() || kind == ChangeKind::MoreMemory);
        let others = cases.iter().filter(|case| whole.iter().all(|total| total.label() != case.label())).count();
        let parts = [(whole.len(), noun), (others, "case")].into_iter().filter(|(number, _)| *number > 0);
        parts
            .map(|(number, noun)| count(number, noun))
            .reduce(|first, second| format!("{first} and {second}"))
            .map(|what| format!("{what} {words}"))
    };
    let unclear = Some(unclear(report).count()).filter(|&number| number > 0);
    let tallies = [
        tally(ChangeKind::Worse, "score", "worse"),
        tally(ChangeKind::Slower, "solution", "slower"),
        tally(ChangeKind::MoreMemory, "solution", "with more memory"),
        tally(ChangeKind::Faster, "solution", "faster"),
        unclear.map(|number| format!("{} too noisy to tell", count(number, "speed"))),
    ];
    tallies.into_iter().flatten().collect()
}
