//! Carries a dialogue between a solution and an interactor.
//!
//! Passing everything through the judge gives a transcript, and takes the races out of a verdict:
//! neither side is ever killed by a broken pipe, and the judge chooses when each sees the end of its
//! input. An interactor sees that of a failed solution only when it has come back for more, so a
//! rejection of what the solution said always comes first.

mod backlog;
mod side;
mod transcript;

use std::time::Duration;

use super::execution::Execution;
use super::job::Job;
use super::runner::WorkingFolder;
use super::tail::Tail;
use crate::error::{Error, IoContext, Result};
use crate::sys::{Activity, Cancel, Interest, wait_for};
use crate::text::units::{KIB, MIB};
use side::Side;
use transcript::{Speaker, Transcript};

/// A side whose partner has left this much unread must wait, as it would at a full pipe.
const USUAL_BACKLOG: u64 = 64 * KIB;

/// But an interactor that still has the solution's words to deal with may get this far ahead.
const LARGEST_BACKLOG: u64 = 256 * MIB;

/// An interactor has come back for more once it has been seen reading for the first time, or, where
/// its sleep cannot be seen into, once it has slept for the second.
const SURELY_READING: Duration = Duration::from_millis(15);
const PROBABLY_READING: Duration = Duration::from_secs(1);

/// Passing words to and fro takes longer than a solution's work on them, so its deadline grows with that work.
const DEADLINE_PER_CPU: u32 = 9;

pub struct Dialogue {
    pub solution: Execution,
    pub interactor: Execution,
    /// The solution had ended or left the dialogue, and the interactor was shown that before it did.
    pub interactor_saw_end: bool,
    /// The solution's deadline passed while each side waited for the other.
    pub was_deadlocked: bool,
    /// The last of what the solution said.
    pub said: Tail,
    pub transcript: String,
}

/// `rejects` is given the interactor's ending and what the solution said. If it holds, the solution is stopped.
pub fn converse(
    solution: (WorkingFolder, &Job),
    interactor: (WorkingFolder, &Job),
    rejects: impl Fn(&Execution, &Tail) -> bool,
) -> Result<Dialogue> {
    let cancel = &solution.0.host.cancel;
    let mut relay = Relay {
        interactor: Side::start(interactor.0, interactor.1)?,
        solution: Side::start(solution.0, solution.1)?,
        transcript: Transcript::new(solution.1.is_shown),
        said: Tail::default(),
        interactor_saw_end: false,
        was_deadlocked: false,
        flooded_at: None,
    };
    let mut buffer = vec![0; 64 << 10];
    let mut has_ruled = false;
    while relay.solution.execution.is_none() || relay.interactor.execution.is_none() {
        relay.pass_on(cancel, &mut buffer)?;
        if let Some(execution) = &relay.interactor.execution
            && !std::mem::replace(&mut has_ruled, true)
            && !relay.interactor_saw_end
            && rejects(execution, &relay.said)
        {
            relay.solution.stop();
        }
        relay.keep_time();
        relay.pass_on_ends();
    }
    let Relay { solution, interactor, transcript, said, interactor_saw_end, was_deadlocked, .. } = relay;
    let [solution, interactor] = [solution, interactor].map(|side| side.execution.expect("both have ended"));
    Ok(Dialogue { solution, interactor, interactor_saw_end, was_deadlocked, said, transcript: transcript.show() })
}

struct Relay<'a> {
    solution: Side<'a>,
    interactor: Side<'a>,
    transcript: Transcript,
    said: Tail,
    interactor_saw_end: bool,
    was_deadlocked: bool,
    /// The interactor's age when the solution failed, if it had more to hear than a pipe holds.
    flooded_at: Option<Duration>,
}

impl Relay<'_> {
    /// Waits for something to happen, and moves what words there are.
    fn pass_on(&mut self, cancel: &Cancel, buffer: &mut [u8]) -> Result<()> {
        let Self { solution, interactor, transcript, said, .. } = self;
        let room_for_replies = if interactor.backlog.is_empty() { USUAL_BACKLOG } else { LARGEST_BACKLOG };
        let [a, b, c, d] = solution.interests(interactor.backlog.len() < USUAL_BACKLOG);
        let [e, f, g, h] = interactor.interests(solution.backlog.len() < room_for_replies);
        let [a, b, c, _, e, f, g, ..] =
            wait_for([a, b, c, d, e, f, g, h, Interest::reading(Some(cancel))], None).system("wait for a program")?;
        if cancel.is_set() {
            return Err(Error::Cancelled);
        }
        solution.listen([a, b, c], interactor, buffer, |bytes| {
            transcript.push(Speaker::Solution, bytes);
            said.push(bytes);
        })?;
        interactor.listen([e, f, g], solution, buffer, |bytes| transcript.push(Speaker::Interactor, bytes))
    }

    /// A side's sleep counts towards its wall deadline only if the other is not what it is waiting for.
    fn keep_time(&mut self) {
        let Self { solution, interactor, .. } = self;
        let was_just_answered = solution.steady_for.is_none();
        if let Some(slept) = solution.take_pulse() {
            let is_held_up = interactor.is(Activity::Computing)
                || awaits_a_reply(solution, interactor)
                || solution.is(Activity::AwaitingInput) && was_just_answered;
            if !is_held_up {
                solution.idle += slept;
            }
            if solution.idle > solution.limits.wall() + solution.cpu * DEADLINE_PER_CPU && solution.stop_as_overdue() {
                self.was_deadlocked = solution.may_be_awaiting_input() && interactor.may_be_awaiting_input();
            }
        }
        if let Some(slept) = interactor.take_pulse() {
            if solution.execution.is_some() || awaits_a_reply(solution, interactor) {
                interactor.idle += slept;
            }
            if interactor.idle + interactor.cpu > interactor.limits.wall() {
                interactor.stop_as_overdue();
            }
        }
    }

    /// Shows each side the end of the other's output, when it is time to.
    fn pass_on_ends(&mut self) {
        let Self { solution, interactor, .. } = self;
        if interactor.execution.is_some() || interactor.lingers_with_output_closed() {
            solution.close_input();
        }
        let Some(ended) = &solution.execution else {
            if solution.lingers_with_output_closed() && solution.may_be_awaiting_input() {
                interactor.close_input();
            } else if solution.lingers_with_output_closed() && has_come_back_for_more(interactor) {
                // It has left the dialogue, and how it goes on to end says why.
                self.interactor_saw_end |= interactor.close_input();
            }
            return;
        };
        if ended.succeeded() || has_come_back_for_more(interactor) {
            self.interactor_saw_end |= interactor.close_input();
        }
        // A failed solution that flooded a slow interactor is not worth hearing out.
        if !ended.succeeded() && !interactor.backlog.is_empty() {
            self.flooded_at.get_or_insert(interactor.age);
        }
        if self.flooded_at.is_some_and(|then| interactor.age - then > solution.limits.wall()) {
            interactor.stop();
        }
    }
}

/// Whether the solution has read all there is, and the interactor is taking its time.
fn awaits_a_reply(solution: &Side, interactor: &Side) -> bool {
    interactor.is(Activity::Pausing) && solution.may_be_awaiting_input() && solution.backlog.is_empty()
}

fn has_come_back_for_more(interactor: &Side) -> bool {
    let steady_for = interactor.steady_for.unwrap_or_default();
    match interactor.activity {
        Activity::AwaitingInput if steady_for >= SURELY_READING => true,
        Activity::Asleep if steady_for >= PROBABLY_READING => true,
        // One that looks for input between pauses is never seen to read, and must hear in time.
        _ => interactor.idle > interactor.limits.wall() / 2,
    }
}
