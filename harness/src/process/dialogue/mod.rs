//! Connects a solution and an interactor.
//!
//! All data passes through the judge. That gives a transcript, and keeps races out of the verdict: a broken pipe never
//! kills either side, and the judge chooses when each side's input ends. After a solution fails, the interactor's input
//! ends only when it waits for more. So it can always first reject what the solution printed.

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
use crate::text::{KIB, MIB};
use side::Side;
use transcript::{Speaker, Transcript};

/// A side must wait, as at a full pipe, when this much of its output is unread.
const USUAL_BACKLOG: u64 = 64 * KIB;

/// The larger limit for an interactor that still has output of the solution to read.
const LARGEST_BACKLOG: u64 = 256 * MIB;

/// An interactor waits for more input if it has been blocked in a read for `SURELY_READING`. If the system does not say
/// why it sleeps, it must have slept for `PROBABLY_READING`.
const SURELY_READING: Duration = Duration::from_millis(15);
const PROBABLY_READING: Duration = Duration::from_secs(1);

/// Exchanging messages takes longer than the solution's work on them, so its deadline grows with its CPU time.
const DEADLINE_PER_CPU: u32 = 9;

pub struct Dialogue {
    pub solution: Execution,
    pub interactor: Execution,
    /// The solution ended or closed its output, and the interactor's input was closed before the interactor ended.
    pub interactor_saw_end: bool,
    /// The solution's deadline passed while each side waited for the other.
    pub was_deadlocked: bool,
    /// The end of the solution's output.
    pub said: Tail,
    pub transcript: String,
}

/// `rejects` gets the interactor's result and the solution's output. If it returns true, the solution is stopped.
pub fn run_dialogue(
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
    let mut has_checked_interactor = false;
    while relay.solution.execution.is_none() || relay.interactor.execution.is_none() {
        relay.forward(cancel, &mut buffer)?;
        if let Some(execution) = &relay.interactor.execution
            && !std::mem::replace(&mut has_checked_interactor, true)
            && !relay.interactor_saw_end
            && rejects(execution, &relay.said)
        {
            relay.solution.stop();
        }
        relay.check_deadlines();
        relay.close_inputs();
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
    /// The interactor's age when the solution failed, if more output was waiting for it than a pipe holds.
    flooded_at: Option<Duration>,
}

impl Relay<'_> {
    /// Waits until a side is ready, and forwards its output to the other.
    fn forward(&mut self, cancel: &Cancel, buffer: &mut [u8]) -> Result<()> {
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
    fn check_deadlines(&mut self) {
        let Self { solution, interactor, .. } = self;
        let was_just_answered = solution.steady_for.is_none();
        if let Some(slept) = solution.take_pulse() {
            let is_waiting_for_other = interactor.is(Activity::Computing)
                || awaits_a_reply(solution, interactor)
                || solution.is(Activity::AwaitingInput) && was_just_answered;
            if !is_waiting_for_other {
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

    /// Closes each side's input, when it should see that the other's output has ended.
    fn close_inputs(&mut self) {
        let Self { solution, interactor, .. } = self;
        if interactor.execution.is_some() || interactor.runs_with_output_closed() {
            solution.close_input();
        }
        let Some(ended) = &solution.execution else {
            if solution.runs_with_output_closed() && solution.may_be_awaiting_input() {
                interactor.close_input();
            } else if solution.runs_with_output_closed() && is_waiting_for_more(interactor) {
                // The solution has left the dialogue. The way that it ends will show why.
                self.interactor_saw_end |= interactor.close_input();
            }
            return;
        };
        if ended.succeeded() || is_waiting_for_more(interactor) {
            self.interactor_saw_end |= interactor.close_input();
        }
        // Do not wait long for a slow interactor to read all the output of a failed solution.
        if !ended.succeeded() && !interactor.backlog.is_empty() {
            self.flooded_at.get_or_insert(interactor.age);
        }
        if self.flooded_at.is_some_and(|then| interactor.age - then > solution.limits.wall()) {
            interactor.stop();
        }
    }
}

/// Whether the solution has read all its input, and the interactor is pausing before it replies.
fn awaits_a_reply(solution: &Side, interactor: &Side) -> bool {
    interactor.is(Activity::Pausing) && solution.may_be_awaiting_input() && solution.backlog.is_empty()
}

fn is_waiting_for_more(interactor: &Side) -> bool {
    let steady_for = interactor.steady_for.unwrap_or_default();
    match interactor.activity {
        Activity::AwaitingInput if steady_for >= SURELY_READING => true,
        Activity::Asleep if steady_for >= PROBABLY_READING => true,
        // An interactor that polls for input is never seen reading, but its input must close before its deadline.
        _ => interactor.idle > interactor.limits.wall() / 2,
    }
}
