//! Reads a finished run for how it failed, and for the evidence to show.

use super::judgement::{Failure, Judgement, Outcome};
use super::trial::Data;
use super::{Crash, Trial, head, signs};
use crate::build::{Program, hints};
use crate::compare::Mismatch;
use crate::files::Decoding;
use crate::process::{AbnormalEnd, Execution, Tail};
use crate::scoring::Verdict;
use crate::text::{escape, replace_word, show_size};

/// This advice is useless, because the judge sets that variable itself.
const BACKTRACE_NOTE: &str = "note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace";

pub fn failure(execution: &Execution, program: &Program, trial: &Trial) -> Option<Failure> {
    match execution.exit_code() {
        Ok(0) => None,
        Ok(_) | Err(AbnormalEnd::Signal(_)) if signs::allocation_failed(&execution.stderr, program, trial.input) => {
            Some(Failure::AllocationFailed)
        }
        Ok(code) => Some(Failure::ExitCode(code)),
        Err(abnormal_end) => Some(Failure::Stopped(abnormal_end)),
    }
}

impl Judgement {
    /// Adds the run's time and memory and, unless it was accepted, its evidence.
    pub(super) fn with_run(
        mut self,
        execution: &Execution,
        program: &Program,
        trial: &Trial,
        decoding: Decoding,
    ) -> Self {
        self.usage = Some(execution.usage);
        if self.outcome == Outcome::Accepted {
            self.evidence = None;
            return self;
        }
        let (has_crashed, is_to_blame) = (self.verdict() == Verdict::Re, self.blames_solution());
        let was_killed = matches!(self.outcome, Outcome::Failed(Failure::Stopped(AbnormalEnd::Signal(_))));
        let trace = program.checked.as_ref().and_then(|scope| Crash::read(execution.stderr.bytes(), program, scope));
        let crash = trace
            .as_ref()
            .filter(|crash| !crash.frames.is_empty())
            .and_then(|crash| Some((crash.text(), crash.report_length?)));
        let mistake = is_to_blame.then(|| self.likely_mistake(execution, program)).flatten();
        let evidence = self.evidence();
        evidence.input = trial.input.open(decoding).ok().map(|(mut input, _)| head(&mut input));
        evidence.stderr = match &crash {
            Some((_, length)) => shown_stderr(program, &execution.stderr.before_last(*length)),
            None => shown_stderr(program, &execution.stderr),
        };
        (evidence.crash, evidence.trace) = (crash.map(|(text, _)| text), trace.map(Box::new));
        if has_crashed && evidence.transcript.is_none() {
            evidence.output = execution.stdout.show(&[]);
        }

        let stderr = evidence.stderr.as_deref().unwrap_or_default();
        let is_in_library = stderr.contains("panicked at /rustc/") || stderr.contains("panicked at library/");
        let can_be_checked = program.checked.is_none() && program.language.reports_crashes();
        let debug_hint =
            (can_be_checked && (was_killed || is_in_library)).then(|| "--debug can name the line".to_owned());
        let others = program.hint.clone().filter(|_| is_to_blame).into_iter().chain(evidence.hint.take().or(mistake));
        let others = Vec::from_iter(others);
        evidence.hint = if others.is_empty() { debug_hint } else { Some(others.join("\n")) };
        self
    }

    /// A common mistake whose signs are in this failed run.
    fn likely_mistake(&self, execution: &Execution, program: &Program) -> Option<String> {
        let is_in_other_encoding = |mismatch: &Mismatch| {
            let has_high_byte = |line: &str| line.split("\\x").skip(1).any(|digits| digits >= "8");
            !mismatch.expected.is_ascii() && !has_high_byte(&mismatch.expected) && has_high_byte(&mismatch.actual)
        };
        let limit = execution.limits.memory;
        if self.mismatch.as_deref().is_some_and(is_in_other_encoding) {
            return Some("the output is not UTF-8, and the answer is; save the source file as UTF-8".to_owned());
        } else if [Verdict::Re, Verdict::Mle].contains(&self.verdict())
            && let Some(size) = program.loaded_size().filter(|&size| size > limit)
        {
            return Some(format!(
                "its global arrays take {}, and the memory limit is {}",
                show_size(size),
                show_size(limit)
            ));
        }
        let stderr = String::from_utf8_lossy(execution.stderr.bytes());
        let said = [program.warnings.as_deref().unwrap_or_default(), stderr.trim_end().rsplit('\n').next()?].concat();
        let source = || program.sources.iter().flat_map(|path| signs::start_of(Data::File(path))).collect();
        hints::for_failure(&program.language.name, &said, &source).map(str::to_owned)
    }
}

/// The program's stderr, with the paths of the judge's copies replaced by the user's own paths.
fn shown_stderr(program: &Program, stderr: &Tail) -> Option<String> {
    let mut text = stderr.show(&program.language.crash)?;
    for source in &program.sources {
        text = escape::normalize_path(&text, source);
    }
    for (copy, original) in &program.originals {
        text = escape::normalize_path(&text, copy);
        let [copy, original] = if copy.is_absolute() {
            [copy, original].map(escape::path)
        } else {
            [copy, original].map(|path| format!("{}:", escape::path(path.file_name().unwrap_or_default())))
        };
        text = replace_word(&text, &copy, &original);
    }
    Some(text.replace(BACKTRACE_NOTE, "").trim_end().to_owned()).filter(|text| !text.is_empty())
}
