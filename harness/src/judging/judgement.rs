//! The result of judging one trial.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::evidence::Evidence;
use crate::compare::{Explanation, Mismatch};
use crate::error::{Error, Result};
use crate::process::{AbnormalEnd, Execution, OVERTIME, Usage};
use crate::scoring::{PointsRule, Verdict};
use crate::text::escape;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Judgement {
    pub outcome: Outcome,
    pub score: Option<f64>,
    /// The score comes from a checker's number, and not from the verdict alone.
    pub has_checker_score: bool,
    /// In a puzzle with several passes, the pass that was not accepted, counted from 1.
    pub pass: Option<usize>,
    /// `None` if the solution was not run.
    pub usage: Option<Usage>,
    /// A checker's message, a hint, or an error on the judge's side.
    pub message: Option<String>,
    pub mismatch: Option<Box<Mismatch>>,
    pub evidence: Option<Box<Evidence>>,
    /// The whole output, if the trial asked to keep it.
    pub output: Option<Vec<u8>>,
    /// With `--repeat`, how many times the case was judged, and how many of those were not accepted.
    pub runs: u32,
    pub failed_runs: u32,
    /// The judgement was copied from an earlier run.
    pub reused: bool,
    /// The judgement was copied from another case with the same files.
    pub is_shared: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Outcome {
    Accepted,
    /// The comparison, a checker or the interactor rejected the output.
    Rejected,
    /// The solution ended normally, but there is no answer to compare its output with.
    NoAnswer,
    Failed(Failure),
    InvalidInput,
    /// A checker or the interactor exceeded its own limits, or was killed.
    HelperStopped(AbnormalEnd),
    JudgeError,
    #[default]
    Skipped,
}

/// What is wrong with a run, whatever it printed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Failure {
    ExitCode(i32),
    Stopped(AbnormalEnd),
    AllocationFailed,
    /// The solution and the interactor were waiting for each other at this wall-time deadline.
    Deadlock(Duration),
}

impl Failure {
    fn verdict(self) -> Verdict {
        match self {
            Self::Stopped(AbnormalEnd::Output(_) | AbnormalEnd::FileSize) => Verdict::Ole,
            Self::Stopped(AbnormalEnd::Memory(_)) | Self::AllocationFailed => Verdict::Mle,
            Self::Stopped(AbnormalEnd::Cpu(_) | AbnormalEnd::Idle(_)) | Self::Deadlock(_) => Verdict::Tle,
            Self::Stopped(AbnormalEnd::Signal(_) | AbnormalEnd::Killed) | Self::ExitCode(_) => Verdict::Re,
            Self::Stopped(AbnormalEnd::Stopped) => Verdict::Je,
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::ExitCode(3) if cfg!(windows) => {
                write!(
                    formatter,
                    "ended with exit code 3, as after an abort, a failed assertion or an uncaught exception"
                )
            }
            Self::ExitCode(code) => write!(formatter, "ended with exit code {code}"),
            Self::Stopped(abnormal_end) => abnormal_end.fmt(formatter),
            Self::AllocationFailed => write!(formatter, "asked for more memory than could be given"),
            Self::Deadlock(deadline) => write!(
                formatter,
                "{}: both sides were waiting for the other. Is a flush missing after the output?",
                AbnormalEnd::Idle(deadline)
            ),
        }
    }
}

impl Judgement {
    pub fn new(outcome: Outcome, message: Option<String>) -> Self {
        Self { outcome, message, ..Self::default() }
    }

    pub(super) fn of_failure(failure: Failure) -> Self {
        Self::new(Outcome::Failed(failure), None)
    }

    /// Judges only how a run ended, when the judge did not see its output.
    pub fn of_unchecked(execution: &Execution) -> Self {
        let outcome = match execution.exit_code() {
            Ok(0) => Outcome::NoAnswer,
            Ok(code) => Outcome::Failed(Failure::ExitCode(code)),
            Err(abnormal_end) => Outcome::Failed(Failure::Stopped(abnormal_end)),
        };
        Self { usage: Some(execution.usage), ..Self::new(outcome, None) }
    }

    pub(super) fn of_difference(Explanation { mismatch, hint, diff, left_out }: Explanation) -> Self {
        let evidence = Some(Box::new(Evidence { diff, left_out, ..Evidence::default() }));
        Self { mismatch: Some(Box::new(mismatch)), evidence, ..Self::new(Outcome::Rejected, hint) }
    }

    /// Turns any error except cancellation into JE.
    pub(super) fn of_error(error: Error) -> Result<Self> {
        if let Error::Cancelled = error {
            return Err(error);
        }
        let message = Some(escape::block(error.to_string()));
        Ok(Self { evidence: Some(Box::default()), ..Self::new(Outcome::JudgeError, message) })
    }

    /// Sets the score from the verdict, unless a checker gave a score.
    pub(super) fn scored(self, points_rule: PointsRule) -> Self {
        let score = match self.outcome {
            _ if self.has_checker_score => Ok(self.score),
            Outcome::Accepted => points_rule.of_accepted(),
            _ if self.blames_solution() => Ok(points_rule.of_rejected()),
            _ => Ok(None),
        };
        match score {
            Ok(score) => Self { score, ..self },
            Err(fault) => {
                let message = Vec::from_iter([format!("the checker {fault}")].into_iter().chain(self.message));
                let (message, evidence) = (Some(message.join("\n")), Some(Box::default()));
                Self { outcome: Outcome::JudgeError, message, evidence, ..self }
            }
        }
    }

    /// An accepted judgement without a checker's score takes the score that an `earlier` checker gave.
    pub(super) fn or_score_of(self, earlier: &Self) -> Self {
        if self.has_checker_score || self.outcome != Outcome::Accepted {
            return self;
        }
        Self { score: earlier.score, has_checker_score: earlier.has_checker_score, ..self }
    }

    /// Copies the judgement for a case that differs only in its points rule. `None` if that case must be run itself.
    pub fn for_identical_case(&self, own_points_rule: PointsRule, points_rule: PointsRule) -> Option<Self> {
        let holds = match self.verdict() {
            Verdict::Skip | Verdict::Je => false,
            _ => !self.has_checker_score || own_points_rule == points_rule,
        };
        holds.then(|| Self { is_shared: true, ..self.clone() }.scored(points_rule))
    }

    pub(super) fn evidence(&mut self) -> &mut Evidence {
        self.evidence.get_or_insert_default()
    }

    pub(super) fn blames_solution(&self) -> bool {
        Verdict::REJECTIONS.contains(&self.verdict())
    }

    pub fn verdict(&self) -> Verdict {
        match self.outcome {
            Outcome::Accepted => Verdict::Ac,
            Outcome::Rejected => Verdict::Wa,
            Outcome::NoAnswer => Verdict::NoAns,
            Outcome::Failed(failure) => failure.verdict(),
            Outcome::InvalidInput | Outcome::HelperStopped(_) | Outcome::JudgeError => Verdict::Je,
            Outcome::Skipped => Verdict::Skip,
        }
    }

    /// Whether this is a TLE in which the program ended by itself soon after the limit.
    pub fn is_near_miss(&self) -> bool {
        let Outcome::Failed(Failure::Stopped(AbnormalEnd::Cpu(limit))) = self.outcome else { return false };
        self.usage.is_some_and(|usage| usage.cpu <= limit.mul_f64(OVERTIME))
    }
}
