//! What came of judging one case. It stays typed until it is turned into a report's result.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::evidence::Evidence;
use crate::compare::{Explanation, Mismatch};
use crate::error::{Error, Result};
use crate::process::{AbnormalEnd, Execution, OVERTIME, Usage};
use crate::scoring::{PointsRule, Verdict};
use crate::text::escape;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Judgement {
    pub outcome: Outcome,
    pub score: Option<f64>,
    /// The score comes from a checker's number, and not from the verdict alone.
    pub has_checker_score: bool,
    /// Of several, the one in which it was not accepted, from 1.
    pub pass: Option<usize>,
    /// `None` if the solution was not run.
    pub usage: Option<Usage>,
    /// A checker's words, a hint, or what went wrong on the judge's side.
    pub message: Option<String>,
    pub mismatch: Option<Box<Mismatch>>,
    pub evidence: Option<Box<Evidence>>,
    /// Only where the trial asked for it.
    pub output: Option<Vec<u8>>,
    /// It is from an earlier run.
    pub reused: bool,
    /// It is from another case that is the same files.
    pub is_shared: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Outcome {
    Accepted,
    /// By the comparison, a checker or the interactor.
    Rejected,
    /// The solution ended well, and there is nothing to hold its output to.
    NoAnswer,
    Failed(Failure),
    InvalidInput,
    /// A checker or the interactor passed a limit of its own, or was killed.
    HelperStopped(AbnormalEnd),
    JudgeError,
    Skipped,
}

/// What is wrong with a run, whatever it printed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Failure {
    ExitCode(i32),
    Stopped(AbnormalEnd),
    AllocationFailed,
    /// At this wall deadline, it and the interactor were each waiting for the other.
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
        Self {
            outcome,
            score: None,
            has_checker_score: false,
            is_shared: false,
            pass: None,
            usage: None,
            message,
            mismatch: None,
            evidence: None,
            output: None,
            reused: false,
        }
    }

    pub(super) fn of_failure(failure: Failure) -> Self {
        Self::new(Outcome::Failed(failure), None)
    }

    /// Of a run whose streams the judge did not see.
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

    /// Cancellation stays an error.
    pub(super) fn of_error(error: Error) -> Result<Self> {
        if let Error::Cancelled = error {
            return Err(error);
        }
        let message = Some(escape::block(error.to_string()));
        Ok(Self { evidence: Some(Box::default()), ..Self::new(Outcome::JudgeError, message) })
    }

    /// With the score that goes with its verdict, unless a checker gave one.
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
                Self {
                    outcome: Outcome::JudgeError,
                    message: Some(message.join("\n")),
                    evidence: Some(Box::default()),
                    ..self
                }
            }
        }
    }

    /// An acceptance keeps the number that an `earlier` checker gave, unless it has its own.
    pub(super) fn or_score_of(self, earlier: &Self) -> Self {
        if self.has_checker_score || self.outcome != Outcome::Accepted {
            return self;
        }
        Self { score: earlier.score, has_checker_score: earlier.has_checker_score, ..self }
    }

    /// For a case that differs only in what it is worth. `None` if that could change more than the score.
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

    /// A timeout that ended by itself soon after the limit.
    pub fn is_near_miss(&self) -> bool {
        match (self.outcome, self.usage) {
            (Outcome::Failed(Failure::Stopped(AbnormalEnd::Cpu(limit))), Some(usage)) => {
                usage.cpu <= limit.mul_f64(OVERTIME)
            }
            _ => false,
        }
    }
}
