//! Tells a slow program from one that is stuck, and finds where its time goes.

use std::time::Duration;

use super::checked;
use super::finding::{Finding, Kind, Notes};
use super::subject::{Attempt, Build, Builds, PATIENCE, Subject};
use crate::build::Program;
use crate::error::Result;
use crate::judging::{Failure, Frame, Outcome, Worker};
use crate::process::AbnormalEnd;
use crate::scoring::Verdict;
use crate::text::{milliseconds, program_name, show_ms, show_time};

/// The program is stopped once at each of these parts of the time limit, to see where it is.
const STOPS: [f64; 5] = [0.9, 0.75, 0.6, 0.45, 0.3];
const LATEST_STOP: Duration = Duration::from_secs(2);

/// These have the same numbers on every Unix.
const SIGINT: i32 = 2;
const SIGQUIT: i32 = 3;
const SIGABRT: i32 = 6;

/// For each runtime: the signal at which it prints a stack trace, and the variable that it needs for that.
const RUNTIMES: [(&str, i32, &str, &str); 4] = [
    ("python", SIGABRT, "PYTHONFAULTHANDLER", "1"),
    ("pypy", SIGABRT, "PYTHONFAULTHANDLER", "1"),
    ("java", SIGQUIT, "JAVA_TOOL_OPTIONS", "-XX:+UnlockDiagnosticVMOptions -XX:+DisplayVMOutputToStderr"),
    ("node", SIGINT, "NODE_OPTIONS", "--trace-sigint"),
];

/// The same program, which says where it is when it exceeds a limit. `program` must be a checked build.
pub fn saying_where(program: &Program) -> Program {
    let mut command = program.command.clone();
    let tool = program.language.run.first().map(|tool| program_name(tool).to_owned()).unwrap_or_default();
    let runtime = RUNTIMES.iter().find(|(name, ..)| tool.starts_with(name));
    runtime.iter().for_each(|(_, _, name, value)| command.set_variable(name, value));
    command.last_signal = Some(runtime.map_or(SIGABRT, |(_, signal, ..)| *signal));
    program.with_command(command)
}

/// Returns the run of `patient`, which has far more time than the limit. `None` if a checked build crashes before the
/// limit, since that explains the timeout too.
pub fn look<'a>(
    subject: &Subject<'a>,
    builds: &Builds<'a>,
    patient: &Build,
    notes: &mut Notes,
) -> Result<Option<Attempt>> {
    let limit = patient.program.language.time_limit(subject.failure.puzzle.rules.limits.time);
    let checked = builds.checked(subject)?.as_ref().ok().map(|build| (&build.evaluator, saying_where(&build.program)));
    let run = |worker: &mut Worker, &(build, cutoff): &_| subject.run(worker, build, &subject.whole, cutoff);
    let (mut runs, mut stopped) = (vec![((&patient.evaluator, &*patient.program), Duration::MAX)], Vec::new());
    if let Some((evaluator, program)) = &checked {
        let [first, later @ ..] = STOPS.map(|part| ((*evaluator, program), limit.min(LATEST_STOP).mul_f64(part)));
        subject.engine.progress.begin("running it with checks", None);
        let attempt = subject.engine.workers.alone(|worker| run(worker, &first))?;
        if attempt.judgement.verdict() == Verdict::Re && attempt.trace.is_some() {
            notes.add(checked::finding_in(subject, &attempt, &subject.whole)?);
            return Ok(None);
        }
        stopped.push(attempt);
        runs.extend(later.into_iter().filter(|_| !cfg!(windows)));
    }
    subject.engine.progress.begin(&format!("running it for up to {}", show_time(limit * PATIENCE)), None);
    let mut attempts = subject.engine.workers.map(&runs, run)?.into_iter().collect::<Result<Vec<_>>>()?;
    let ending = attempts.remove(0);
    stopped.extend(attempts);

    let finding = conclusion(&ending, limit);
    if cfg!(windows) {
        notes.not_tried.push("on Windows the judge cannot see on which line the time goes".to_owned());
    }
    notes.add(finding.map(|finding| with_busiest_line(finding, &stopped)));
    Ok(Some(ending))
}

fn conclusion(ending: &Attempt, limit: Duration) -> Option<Finding> {
    let time = ending.judgement.usage.map(|usage| usage.cpu + usage.idle)?;
    let (taken, longest) = (show_ms(milliseconds(time)), show_time(limit * PATIENCE));
    let times = time.div_duration_f64(limit);
    let (kind, message) = match ending.judgement.outcome {
        Outcome::Failed(Failure::Stopped(AbnormalEnd::Idle(_)) | Failure::Deadlock(_)) => (
            Kind::Stuck,
            format!(
                "It is stuck: it is still waiting after {taken}. It sleeps, or it waits for input that never comes."
            ),
        ),
        _ if ending.judgement.verdict() == Verdict::Tle => (
            Kind::Stuck,
            format!(
                "It is still running after {longest}, which is {PATIENCE} times the limit. \
                 A loop never ends, or the algorithm is far too slow."
            ),
        ),
        Outcome::Accepted if times <= 1.0 => (
            Kind::Slow,
            format!(
                "It is on the edge: this time it gave the right output after {taken}, and the limit is {}.",
                show_time(limit)
            ),
        ),
        Outcome::Accepted => (
            Kind::Slow,
            format!("It is slow, not stuck. It gives the right output after {taken}, so it is {times:.1}× too slow."),
        ),
        _ if times > 1.0 => {
            (Kind::Time, format!("It runs for {taken}, which is {times:.1}× the limit. Then {}.", ending.in_words()))
        }
        _ => return None,
    };
    Some(Finding::new(kind, message))
}

fn with_busiest_line(finding: Finding, stopped: &[Attempt]) -> Finding {
    let timeouts = stopped.iter().filter(|attempt| attempt.judgement.verdict() == Verdict::Tle);
    let traces = Vec::from_iter(
        timeouts.filter_map(|attempt| Some(&attempt.trace.as_ref()?.frames[..])).filter(|frames| !frames.is_empty()),
    );
    let times_at = |frame: &Frame| traces.iter().filter(|trace| trace[0].is_on_same_line(frame)).count();
    let Some(busiest) = traces.iter().rev().max_by_key(|trace| times_at(&trace[0])) else { return finding };
    let message = format!(
        "{}\nIn {} of {} stops, it was at the first line below.",
        finding.message,
        times_at(&busiest[0]),
        traces.len()
    );
    Finding { message, ..finding }.along(busiest)
}
