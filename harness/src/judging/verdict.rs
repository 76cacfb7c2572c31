//! From the facts of a run and the finding on its output to a result.

use super::trial::{Trial, head};
use crate::compare::Explanation;
use crate::config::language::Language;
use crate::model::comparison::Decoding;
use crate::model::puzzle::Limits;
use crate::model::report::{CaseResult, Evidence};
use crate::model::units::{KIB, milliseconds};
use crate::model::verdict::Verdict;
use crate::process::{Breach, Execution, OVERTIME};

pub struct Finding {
    pub verdict: Verdict,
    pub message: Option<String>,
    pub explanation: Option<Box<Explanation>>,
    pub output: Option<String>,
    pub transcript: Option<String>,
}

impl Finding {
    pub fn new(verdict: Verdict, message: Option<String>) -> Self {
        Self { verdict, message, explanation: None, output: None, transcript: None }
    }

    /// What is wrong with a run, whatever it printed.
    pub fn against(execution: &Execution, language: &Language) -> Option<Self> {
        let (verdict, message) = match execution.outcome() {
            Ok(0) => return None,
            Ok(_) | Err(Breach::Signal(_)) if execution.stderr.mentions(&language.out_of_memory) => {
                (Verdict::Mle, "asked for more memory than could be given".to_owned())
            }
            Ok(code) => (Verdict::Re, format!("ended with exit code {code}")),
            Err(breach) => {
                let verdict = match breach {
                    Breach::Output(_) | Breach::FileSize => Verdict::Ole,
                    Breach::Memory(_) => Verdict::Mle,
                    Breach::Cpu(_) | Breach::Idle(_) => Verdict::Tle,
                    Breach::Signal(_) => Verdict::Re,
                    Breach::Stopped => Verdict::Je,
                };
                (verdict, breach.to_string())
            }
        };
        Some(Self::new(verdict, Some(message)))
    }

    /// Puts the finding into the result of the run that it is about.
    pub fn onto(self, mut result: CaseResult, trial: &Trial, decoding: Decoding) -> CaseResult {
        (result.verdict, result.message) = (self.verdict, self.message);
        if self.verdict == Verdict::Ac {
            return result;
        }
        let evidence = result.evidence.get_or_insert_default();
        evidence.input = trial.input.open(decoding).ok().map(|(mut input, _)| head(&mut input));
        (evidence.output, evidence.transcript) = (self.output, self.transcript);
        if let Some(explanation) = self.explanation {
            (evidence.diff, evidence.left_out) = (explanation.diff, explanation.left_out);
            (result.mismatch, result.message) = (Some(Box::new(explanation.mismatch)), explanation.hint);
        }
        result
    }

    pub fn conclude(self, execution: &Execution, language: &Language, trial: &Trial, decoding: Decoding) -> CaseResult {
        let result = measured(trial, execution, (self.verdict != Verdict::Ac).then_some(language));
        self.onto(result, trial, decoding)
    }
}

/// A run's figures and, if its language is given, the end of its stderr.
pub fn measured(trial: &Trial, execution: &Execution, language: Option<&Language>) -> CaseResult {
    let usage = execution.usage;
    CaseResult {
        cpu_ms: milliseconds(usage.cpu),
        wall_ms: milliseconds(usage.wall),
        idle_ms: milliseconds(usage.idle),
        memory_kib: usage.memory / KIB,
        evidence: language.map(|language| {
            Box::new(Evidence { stderr: execution.stderr.show(&language.crash), ..Evidence::default() })
        }),
        ..CaseResult::not_run(trial.name, Verdict::Ac, None)
    }
}

/// A timeout that ended by itself soon after the limit.
pub fn is_near_miss(result: &CaseResult, limits: &Limits) -> bool {
    let limit = milliseconds(limits.time);
    result.verdict == Verdict::Tle && (limit..=limit * OVERTIME).contains(&result.cpu_ms)
}

/// By a SIGKILL that the judge did not send, as when parallel runs exhaust the machine's memory.
pub fn was_killed(result: &CaseResult) -> bool {
    result.verdict == Verdict::Re && result.message == Some(Breach::Signal(signal_hook::consts::SIGKILL).to_string())
}
