//! The rule for reruns: a failure that a busy machine may have caused is run again alone, and the second result counts.

use std::sync::atomic::Ordering::Relaxed;

use super::judgement::{Failure, Judgement, Outcome};
use super::{Evaluator, Trial, Worker};
use crate::error::{IoContext, Result};
use crate::files;
use crate::process::AbnormalEnd;
use crate::scoring::Verdict;

type Attempt<'a> = &'a dyn Fn(&mut Worker, &Trial) -> Result<Judgement>;

impl Evaluator<'_> {
    pub(super) fn with_rerun(
        &self,
        worker: &mut Worker,
        trial: &Trial,
        is_needed: &dyn Fn() -> bool,
        attempt: Attempt,
    ) -> Result<Judgement> {
        let (first, ran_with_others) = worker.beside_others(|worker| self.run_once(worker, trial, attempt));
        let first = first?;
        // The files of another run may have filled the disk, and be gone by now.
        let disk_was_short = ran_with_others
            && (first.outcome == Outcome::JudgeError || self.could_be_full_disk(&first))
            && files::is_low_on_disk_space(worker.helper.host.scratch());
        let full_disk = disk_was_short.then_some("another run may have filled the disk");
        let reason = || full_disk.or_else(|| self.reason_to_rerun(&first, trial, ran_with_others));
        if trial.has_no_rerun || reason().is_none() {
            return Ok(first);
        }
        worker.alone(trial.position, |worker| {
            // Other reruns may have made this one unnecessary while it waited.
            if !is_needed() {
                return Ok(Judgement::new(Outcome::Skipped, None));
            }
            let Some(reason) = reason() else { return Ok(first.clone()) };
            log::debug!("{trial} is run again alone after {}: {reason}", first.verdict());
            let second = self.run_once(worker, &Trial { is_shown: false, ..*trial }, attempt)?;
            self.helper_failed_alone.fetch_or(matches!(second.outcome, Outcome::HelperStopped(_)), Relaxed);
            Ok(second)
        })
    }

    fn run_once(&self, worker: &mut Worker, trial: &Trial, attempt: Attempt) -> Result<Judgement> {
        let judgement = attempt(worker, trial).and_then(|judgement| {
            if self.could_be_full_disk(&judgement) {
                let scratch = worker.helper.host.scratch();
                files::check_disk_space(scratch).file("rely on this run, since there is no room in", scratch)?;
            }
            Ok(judgement)
        });
        Ok(judgement.or_else(Judgement::of_error)?.scored(self.puzzle.rules.points_rule_of(trial.options)))
    }

    fn reason_to_rerun(&self, first: &Judgement, trial: &Trial, ran_with_others: bool) -> Option<&'static str> {
        let crowded = |end: AbnormalEnd| {
            (ran_with_others && end.could_be_crowding()).then_some("other programs ran at the same time")
        };
        match first.outcome {
            Outcome::Failed(Failure::Stopped(AbnormalEnd::Idle(_)) | Failure::Deadlock(_)) => {
                Some("a busy machine can make a program wait")
            }
            Outcome::Failed(Failure::Stopped(AbnormalEnd::Cpu(_))) if self.has_raised_limit => None,
            Outcome::Failed(Failure::Stopped(AbnormalEnd::Cpu(limit))) if trial.cutoff == Some(limit) => None,
            _ if first.is_near_miss() => Some("it ended soon after the time limit"),
            Outcome::Failed(Failure::Stopped(end)) => crowded(end),
            Outcome::HelperStopped(end) if !self.helper_failed_alone.load(Relaxed) => crowded(end),
            _ => None,
        }
    }

    /// Whether a failed write could have led to this outcome. Most programs do not notice such a failure.
    fn could_be_full_disk(&self, judgement: &Judgement) -> bool {
        let output_is_a_file = self.named_files.output().is_some()
            || self.puzzle.rules.are_files_optional
            || self.helpers.interactor.is_some()
            || self.puzzle.rules.passes.is_some();
        match judgement.verdict() {
            Verdict::Wa | Verdict::NoAns => output_is_a_file,
            verdict => verdict == Verdict::Re,
        }
    }
}
