//! Compares builds of the same source. A right program does the same in all of them.

use std::ffi::OsString;
use std::time::Duration;

use super::finding::{Finding, Kind, Notes};
use super::subject::{Attempt, Build, Builds, Subject};
use crate::build::Variant;
use crate::error::Result;
use crate::files;
use crate::judging::{Example, Frame};
use crate::process::Command;
use crate::puzzle::{Limits, Puzzle};
use crate::text::GIB;

/// The C library fills new memory with the complement of this byte, unless it takes it from a thread's cache.
const HEAP_FILLS: [&str; 2] =
    ["glibc.malloc.tcache_count=0:glibc.malloc.perturb=255", "glibc.malloc.tcache_count=0:glibc.malloc.perturb=170"];
const VALGRIND_OPTIONS: [&str; 7] = [
    "--command-line-only=yes",
    "--quiet",
    "--vgdb=no",
    "--track-origins=yes",
    "--read-inline-info=no",
    "--exit-on-first-error=yes",
    "--error-exitcode=1",
];
const READS_UNSET: &str = "It reads a variable or an array element that was never given a value.";

/// `checked` is the run of the checked build, which found no error. `varies` is set if one build's runs differ.
pub fn look<'a>(
    subject: &Subject<'a>,
    builds: &Builds<'a>,
    (plain, example): (&Build, &Example),
    checked: Option<Attempt>,
    varies: bool,
    notes: &mut Notes,
) -> Result<()> {
    if !subject.has_time() || plain.program.language.debug.is_empty() {
        return Ok(());
    }
    subject.engine.progress.begin("comparing builds", None);
    let usual = subject.run_alone(plain, example)?;
    let fills = Vec::from_iter(builds.filled().into_iter().flatten().zip(HEAP_FILLS));
    let filled = subject.engine.workers.map(&fills, |worker, &(Build { evaluator, program }, fill)| {
        let mut command = program.command.clone();
        command.set_variable("GLIBC_TUNABLES", fill);
        subject.run(worker, (evaluator, &program.with_command(command)), example, Duration::MAX)
    })?;
    let filled = filled.into_iter().collect::<Result<Vec<_>>>()?;
    let by_fill =
        if let [zero, junk] = &filled[..] { subject.difference(zero, junk).filter(|_| !varies) } else { None };
    let by_build = filled.iter().chain(&checked).find_map(|other| subject.difference(&usual, other));
    let needs_valgrind = builds.is_c() && (by_fill.is_some() || by_build.is_some() || varies || filled.is_empty());
    let by_valgrind = if needs_valgrind { first_unset_read(subject, example)? } else { None };
    let evidence =
        by_fill.map(|[zero, junk]| format!("\nIf new memory holds zeros, {zero}. If it holds junk, {junk}."));
    match (by_valgrind, evidence, by_build) {
        (Some(finding), evidence, _) => notes.add(Finding { message: finding.message.clone() + &evidence.unwrap_or_default(), ..finding }),
        (None, Some(evidence), _) => notes.add(by_warning(subject, plain, Finding::new(Kind::Uninitialised, READS_UNSET.to_owned() + &evidence))),
        _ if varies => {}
        (None, None, Some([usual, other])) => notes.add(Finding::new(
            Kind::Unstable,
            format!(
                "What it does depends on how it is compiled. In the usual build {usual}, and with less optimisation {other}.\n\
                 So it has undefined behaviour, such as a variable with no value, or two changes of a variable in one expression."
            ),
        )),
        (None, None, None) if !filled.is_empty() => notes.ruled_out.push(
            "a variable with no value, or the optimiser: the output is the same without optimisation, and whatever new memory holds".to_owned(),
        ),
        (None, None, None) => {}
    }
    Ok(())
}

/// `None` if there is no such read, or if Valgrind cannot be used. It cannot run in the sandbox.
fn first_unset_read(subject: &Subject, example: &Example) -> Result<Option<Finding>> {
    let engine = subject.engine;
    let valgrind = files::on_path("valgrind", &engine.places.current);
    let Some(valgrind) = valgrind.filter(|_| !subject.failure.puzzle.rules.sandbox) else { return Ok(None) };
    let limits = |Puzzle { rules, .. }: &Puzzle| Limits {
        time: rules.limits.time * 10 + Duration::from_secs(5),
        memory: rules.limits.memory * 4 + GIB,
        ..rules.limits
    };
    let Ok(mut build) = subject.build(crate::engine::Policy { limits, ..subject.variant(Variant::ForDebugger) })?
    else {
        return Ok(None);
    };
    engine.progress.begin("running it under Valgrind", None);
    let log = engine.host.new_folder()?.join("log");
    let mut argv = vec![valgrind.into_os_string(), OsString::from_iter(["--log-file=".as_ref(), log.as_os_str()])];
    argv.push(format!("--main-stacksize={}", subject.failure.puzzle.rules.limits.memory).into());
    argv.extend(VALGRIND_OPTIONS.map(OsString::from).into_iter().chain(build.program.command.argv.clone()));
    build.program = build.program.with_command(Command { argv, ..build.program.command.clone() }).into();
    subject.run_alone(&build, example)?;
    let report = String::from_utf8_lossy(&std::fs::read(&log).unwrap_or_default()).into_owned();
    let Some((_, report)) = report.split_once(" uninitialised ") else { return Ok(None) };
    let (read, origin) = report.split_once("Uninitialised value was created by a ").unwrap_or((report, ""));
    let frames = |text| Frame::all_in(text, &build.program, engine.scope());
    let finding = Finding::new(Kind::Uninitialised, READS_UNSET);
    let Some(used) = frames(read).into_iter().next() else { return Ok(None) };
    let finding = finding.at(&used, "the value is first used here");
    let remark = if origin.starts_with("stack") {
        "it comes from a local variable of this function"
    } else {
        "it comes from this memory"
    };
    Ok(Some(frames(origin).first().into_iter().fold(finding, |finding, frame| finding.at(frame, remark))))
}

/// Adds the line that the compiler warned of, if it did.
fn by_warning(subject: &Subject, plain: &Build, finding: Finding) -> Finding {
    let lines = plain.program.warnings.iter().flat_map(|warnings| warnings.lines());
    let warnings = Vec::from_iter(lines.filter(|line| line.contains("uninitialized")).map(|line| format!(" {line}")));
    let frames = Frame::all_in(&warnings.join("\n"), &plain.program, subject.engine.scope());
    frames.iter().take(1).fold(finding, |finding, frame| finding.at(frame, "the compiler warns of this line"))
}
