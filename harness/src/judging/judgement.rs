//! What came of judging one case. It stays typed until it is turned into a report's result.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::signs;
use super::trial::{Data, Trial};
use crate::build::Program;
use crate::compare::Explanation;
use crate::error::{Error, Result};
use crate::process::{Breach, Execution, OVERTIME, Usage};
use crate::report::{CaseResult, Evidence, Mismatch};
use crate::scoring::Score;
use crate::scoring::points::Worth;
use crate::scoring::verdict::Verdict;
use crate::text::escape;
use crate::text::units::{KIB, milliseconds};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Judgement {
    pub outcome: Outcome,
    pub score: Option<f64>,
    /// The score comes from a checker's number, and not from the verdict alone.
    pub is_marked: bool,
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
    HelperBreach(Breach),
    JudgeError,
    Skipped,
}

/// What is wrong with a run, whatever it printed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Failure {
    ExitCode(i32),
    Breach(Breach),
    AllocationFailed,
    /// At this wall deadline, it and the interactor were each waiting for the other.
    Deadlock(Duration),
}

impl Failure {
    pub(super) fn of(execution: &Execution, program: &Program, trial: &Trial) -> Option<Self> {
        match execution.exit_code() {
            Ok(0) => None,
            Ok(_) | Err(Breach::Signal(_)) if signs::allocation_failed(&execution.stderr, program, trial.input) => {
                Some(Self::AllocationFailed)
            }
            Ok(code) => Some(Self::ExitCode(code)),
            Err(breach) => Some(Self::Breach(breach)),
        }
    }

    fn verdict(self) -> Verdict {
        match self {
            Self::Breach(Breach::Output(_) | Breach::FileSize) => Verdict::Ole,
            Self::Breach(Breach::Memory(_)) | Self::AllocationFailed => Verdict::Mle,
            Self::Breach(Breach::Cpu(_) | Breach::Idle(_)) | Self::Deadlock(_) => Verdict::Tle,
            Self::Breach(Breach::Signal(_) | Breach::Killed) | Self::ExitCode(_) => Verdict::Re,
            Self::Breach(Breach::Stopped) => Verdict::Je,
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
            Self::Breach(breach) => breach.fmt(formatter),
            Self::AllocationFailed => write!(formatter, "asked for more memory than could be given"),
            Self::Deadlock(deadline) => write!(
                formatter,
                "{}: both sides were waiting for the other. Is a flush missing after the output?",
                Breach::Idle(deadline)
            ),
        }
    }
}

impl Judgement {
    pub fn new(outcome: Outcome, message: Option<String>) -> Self {
        Self {
            outcome,
            score: None,
            is_marked: false,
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
            Err(breach) => Outcome::Failed(Failure::Breach(breach)),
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

    pub(super) fn of_invalid_input(trial: &Trial, why: &str) -> Self {
        let message = match trial.input {
            Data::File(path) => format!("{} is not a valid input: {why}", escape::path(path)),
            Data::Bytes(_) | Data::Verbatim(_) => why.to_owned(),
        };
        Self { evidence: Some(Box::default()), ..Self::new(Outcome::InvalidInput, Some(message)) }
    }

    /// With the score that goes with its verdict, unless a checker gave one.
    pub(super) fn scored(self, worth: Worth) -> Self {
        let score = match self.outcome {
            _ if self.is_marked => Ok(self.score),
            Outcome::Accepted => worth.of_accepted(),
            _ if self.blames_solution() => Ok(worth.of_rejected()),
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
    pub(super) fn or_marked_as(self, earlier: &Self) -> Self {
        if self.is_marked || self.outcome != Outcome::Accepted {
            return self;
        }
        Self { score: earlier.score, is_marked: earlier.is_marked, ..self }
    }

    /// For a case that differs only in what it is worth. `None` if that could change more than the score.
    pub fn for_twin(&self, own_worth: Worth, worth: Worth) -> Option<Self> {
        let holds = match self.verdict() {
            Verdict::Skip | Verdict::Je => false,
            _ => !self.is_marked || own_worth == worth,
        };
        holds.then(|| Self { is_shared: true, ..self.clone() }.scored(worth))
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
            Outcome::InvalidInput | Outcome::HelperBreach(_) | Outcome::JudgeError => Verdict::Je,
            Outcome::Skipped => Verdict::Skip,
        }
    }

    /// A timeout that ended by itself soon after the limit.
    pub fn is_near_miss(&self) -> bool {
        match (self.outcome, self.usage) {
            (Outcome::Failed(Failure::Breach(Breach::Cpu(limit))), Some(usage)) => usage.cpu <= limit.mul_f64(OVERTIME),
            _ => false,
        }
    }

    pub fn into_result(self, case: &str) -> CaseResult {
        let verdict = self.verdict();
        let message = match self.outcome {
            Outcome::Failed(failure) => Some(failure.to_string()),
            _ => self.message,
        };
        let message = match self.pass {
            Some(pass) => {
                Some(format!("in pass {pass}{}", message.map(|text| format!(": {text}")).unwrap_or_default()))
            }
            None => message,
        };
        let mut result = CaseResult { score: self.score.map(Score), ..CaseResult::not_run(case, verdict, message) };
        result.is_shared = self.is_shared;
        (result.reused, result.mismatch, result.evidence) = (self.reused, self.mismatch, self.evidence);
        if let Some(Usage { cpu, wall, idle, memory, .. }) = self.usage {
            [result.cpu_ms, result.wall_ms, result.idle_ms] = [cpu, wall, idle].map(milliseconds);
            (result.memory_kib, result.ran) = (memory / KIB, true);
        }
        result
    }
}
