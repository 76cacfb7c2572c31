//! Finds what takes the memory.

use std::time::Duration;

use super::finding::{Finding, Kind, Notes};
use super::subject::{Attempt, Build, Builds, Subject};
use super::time::saying_where;
use crate::build::Variant;
use crate::error::Result;
use crate::files;
use crate::judging::{Example, Frame};
use crate::process::{Command, Job};
use crate::puzzle::{HelperLimits, Limits, Puzzle};
use crate::scoring::Verdict;
use crate::text::{MIB, show_size};

const ARRAYS_SHOWN: usize = 3;
/// A smaller part of the memory limit is not worth naming.
const LEAST_SHARE: u64 = 20;

/// Whether a crash is for want of memory: the program cannot even be loaded, or its stack has filled the limit.
pub fn is_short(subject: &Subject, build: &Build, attempt: &Attempt) -> bool {
    let limit = subject.failure.puzzle.rules.limits.memory;
    let Some(usage) = attempt.judgement.usage.filter(|_| attempt.judgement.verdict() == Verdict::Re) else {
        return false;
    };
    usage.memory > limit / 10 * 9 || build.program.loaded_size().is_some_and(|size| size > limit * 4)
}

pub fn look<'a>(subject: &Subject<'a>, builds: &Builds<'a>, example: &Example, notes: &mut Notes) -> Result<()> {
    subject.engine.progress.begin("running it with more memory", None);
    let limit = subject.failure.puzzle.rules.limits.memory;
    let roomy = subject.with_limits(|Puzzle { rules, .. }| rules.limits.for_checked_build())?;
    let attempt = subject.run_alone(&roomy, example)?;
    let used = attempt.judgement.usage.map_or(0, |usage| usage.memory);
    let loaded = builds.plain.program.loaded_size().unwrap_or(0);
    let need = match attempt.judgement.verdict() {
        Verdict::Ac => format!("With more memory it gives the right output, and uses {}.", show_size(used)),
        Verdict::Mle => format!("Even {} is not enough.", show_size(roomy.evaluator.limits.memory)),
        _ if loaded > limit => format!("Its global arrays take {}.", show_size(loaded)),
        _ => format!("With more memory it uses {}, and still does not pass.", show_size(used)),
    };
    let mut finding =
        Finding::new(Kind::Memory, format!("It needs more memory than the limit of {}. {need}", show_size(limit)));
    let arrays = if loaded > limit / LEAST_SHARE { largest_arrays(subject)? } else { Vec::new() };
    if !arrays.is_empty() {
        let sizes = Vec::from_iter(arrays.iter().map(|array| format!("`{}` ({})", array.name, show_size(array.size))));
        finding.message += &format!("\nIts largest global arrays: {}.", sizes.join(", "));
    }
    for Array { name, frame, .. } in &arrays {
        finding = frame.iter().fold(finding, |finding, frame| finding.at(frame, format!("`{name}`")));
    }
    if loaded < limit / 2
        && let Some(frames) = place_at_the_limit(subject, builds, example)?
    {
        finding.message += "\nIt was at the first line below when it reached the limit.";
        finding.frames.clear();
        finding = finding.along(&frames);
    }
    notes.add(finding);
    Ok(())
}

fn place_at_the_limit<'a>(subject: &Subject<'a>, builds: &Builds<'a>, example: &Example) -> Result<Option<Vec<Frame>>> {
    let Ok(checked) = builds.checked(subject)? else { return Ok(None) };
    let limited = subject.with_limits(|Puzzle { rules, .. }| Limits {
        memory: rules.limits.memory,
        ..rules.limits.for_checked_build()
    })?;
    let program = saying_where(&checked.program);
    let attempt = subject
        .engine
        .workers
        .alone(|worker| subject.run(worker, (&limited.evaluator, &program), example, Duration::MAX))?;
    let trace = attempt.trace.filter(|_| attempt.judgement.verdict() == Verdict::Mle);
    Ok(trace.map(|trace| trace.frames).filter(|frames| !frames.is_empty()))
}

struct Array {
    name: String,
    size: u64,
    frame: Option<Frame>,
}

/// Asks `nm`, which comes with the compiler.
fn largest_arrays(subject: &Subject) -> Result<Vec<Array>> {
    let engine = subject.engine;
    let Ok(Build { program, .. }) = subject.build(subject.variant(Variant::ForDebugger))? else {
        return Ok(Vec::new());
    };
    let Some(tool) = files::on_path("nm", &engine.places.current) else { return Ok(Vec::new()) };
    let options = ["--print-size", "--size-sort", "--reverse-sort", "--demangle", "--line-numbers"];
    let argv =
        [tool.into()].into_iter().chain(options.map(Into::into)).chain([program.command.argv[0].clone()]).collect();
    // The tool reads a file that the user's code has shaped, so it is confined as that code is.
    let command = Command { argv, ..program.command.clone() };
    let (_, listing) = engine.workers.alone(|worker| {
        worker.helper.folder_for(&command)?.capture(
            &Job::new(&command, HelperLimits::default().run),
            &mut std::io::empty(),
            MIB,
        )
    })?;
    let array = |line: &str| {
        let [_, size, "b" | "B" | "d" | "D" | "r" | "R", rest] = Vec::from_iter(line.splitn(4, ' '))[..] else {
            return None;
        };
        let name = rest.split('\t').next()?.rsplit("::").find(|part| !is_hash(part))?.to_owned();
        let frame = Frame::all_in(rest, &program, engine.scope()).into_iter().next();
        Some(Array { name: crate::text::escape::line(name), size: u64::from_str_radix(size, 16).ok()?, frame })
    };
    let least = subject.failure.puzzle.rules.limits.memory / LEAST_SHARE;
    Ok(String::from_utf8_lossy(&listing)
        .lines()
        .filter_map(array)
        .take_while(|array| array.size >= least)
        .take(ARRAYS_SHOWN)
        .collect())
}

/// Rust ends the name of a symbol with a hash.
fn is_hash(part: &str) -> bool {
    part.len() == 17
        && part.strip_prefix('h').is_some_and(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()))
}
