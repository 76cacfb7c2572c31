//! Carries a dialogue between a solution and an interactor.
//!
//! Passing everything through the judge gives a transcript, and takes the races out of a verdict:
//! neither side is ever killed by a broken pipe, and the judge chooses when each sees the end of its
//! input. An interactor sees that of a failed solution only when it has dealt with all that the
//! solution said, so a rejection of those words always comes first.

use std::collections::VecDeque;
use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use super::verdict::Finding;
use crate::model::error::{Context, Error, Result};
use crate::model::escape;
use crate::model::verdict::Verdict;
use crate::process::{Execution, Running};
use crate::sys::{Cancel, Interest, Pipe, wait_for};

/// A side whose partner has left this much unread must wait, as it would at a full pipe.
const MOST_PENDING: usize = 64 << 10;

/// An interactor that has slept through this many pulses in a row is waiting for input.
const PULSES_UNTIL_WAITING: u32 = 3;

/// A solution's wall deadline pays neither for the interactor's work nor for passing words to and
/// fro, which takes longer than either side's work on them. Its own time limit bounds the second.
const DEADLINE_PER_INTERACTOR_CPU: u32 = 2;
const DEADLINE_PER_SOLUTION_CPU: u32 = 10;

pub struct Dialogue {
    pub solution: Execution,
    pub interactor: Execution,
    /// The interactor's input was closed before it ended.
    pub interactor_saw_end: bool,
    pub transcript: String,
}

struct Side<'a> {
    running: Running<'a>,
    input: Option<Pipe>,
    /// For `input`, from the other side.
    pending: VecDeque<u8>,
    execution: Option<Execution>,
    cpu: Duration,
    pulses_asleep: u32,
}

impl<'a> Side<'a> {
    fn new((running, input): (Running<'a>, Pipe)) -> Result<Self> {
        input.never_block().system("set up a pipe")?;
        Ok(Self {
            running,
            input: Some(input),
            pending: VecDeque::new(),
            execution: None,
            cpu: Duration::ZERO,
            pulses_asleep: 0,
        })
    }

    fn interests(&self, other: &Self) -> [Interest<'_>; 4] {
        let [output, errors, news] = self.running.interests();
        let input = self.input.as_ref().filter(|_| !self.pending.is_empty());
        [
            if other.pending.len() < MOST_PENDING { output } else { Interest::Nothing },
            errors,
            news,
            input.map_or(Interest::Nothing, |pipe| Interest::Write(pipe.as_fd())),
        ]
    }

    /// Takes what this side has to say and passes it on. Returns the CPU time that it newly used.
    fn listen(
        &mut self,
        mut ready: [bool; 3],
        other: &mut Self,
        buffer: &mut [u8],
        mut record: impl FnMut(&[u8]),
    ) -> Result<Duration> {
        while ready.contains(&true) {
            let length = self.running.attend(ready, buffer)?;
            record(&buffer[..length]);
            other.pending.extend(&buffer[..length]);
            ready = self.running.leftovers();
        }
        other.deliver()?;
        if self.running.is_over() && self.execution.is_none() {
            self.execution = Some(self.running.finish()?);
            self.input = None;
        }
        let Some(pulse) = self.running.take_pulse() else { return Ok(Duration::ZERO) };
        self.pulses_asleep = if pulse.asleep { self.pulses_asleep + 1 } else { 0 };
        Ok(pulse.cpu.saturating_sub(std::mem::replace(&mut self.cpu, pulse.cpu)))
    }

    fn deliver(&mut self) -> Result<()> {
        if self.pending.is_empty() {
            return Ok(());
        }
        match self
            .input
            .as_ref()
            .map_or(Ok(None), |pipe| pipe.write(self.pending.as_slices().0))
            .system("write to a pipe")?
        {
            Some(0) => {}
            Some(length) => {
                self.pending.drain(..length);
                self.pulses_asleep = 0;
            }
            None => self.pending.clear(),
        }
        Ok(())
    }

    fn is_waiting(&self) -> bool {
        self.pulses_asleep >= PULSES_UNTIL_WAITING
    }

    /// Whether this closed it.
    fn close_input(&mut self) -> bool {
        self.pending.is_empty() && self.input.take().is_some()
    }
}

pub fn relay(
    solution: (Running, Pipe),
    interactor: (Running, Pipe),
    cancel: &Cancel,
    rule: impl Fn(&Execution) -> Finding,
) -> Result<Dialogue> {
    let (mut solution, mut interactor) = (Side::new(solution)?, Side::new(interactor)?);
    let mut transcript = Transcript::default();
    let mut buffer = vec![0; 64 << 10];
    let (mut interactor_saw_end, mut ruled) = (false, false);
    let mut flooded_since = None;
    while solution.execution.is_none() || interactor.execution.is_none() {
        let ([a, b, c, d], [e, f, g, h]) = (solution.interests(&interactor), interactor.interests(&solution));
        let [a, b, c, _, e, f, g, ..] =
            wait_for([a, b, c, d, e, f, g, h, Interest::Read(cancel.as_fd())], None).system("wait for a program")?;
        if cancel.is_set() {
            return Err(Error::Cancelled);
        }
        let ours = solution
            .listen([a, b, c], &mut interactor, &mut buffer, |bytes| transcript.push(Speaker::Solution, bytes))?;
        let theirs = interactor
            .listen([e, f, g], &mut solution, &mut buffer, |bytes| transcript.push(Speaker::Interactor, bytes))?;
        if !(ours + theirs).is_zero() {
            solution.running.extend_deadline(ours * DEADLINE_PER_SOLUTION_CPU + theirs * DEADLINE_PER_INTERACTOR_CPU);
        }

        if let Some(execution) = &interactor.execution
            && !std::mem::replace(&mut ruled, true)
            && rule(execution).verdict != Verdict::Ac
        {
            solution.running.stop();
        }
        // An interactor may close its output and go on listening.
        if ruled || interactor.running.has_closed_output() && interactor.is_waiting() {
            solution.close_input();
        }
        match &solution.execution {
            // The interactor's own deadline starts when there is no one left to wait for.
            None if g => interactor.running.restart_deadline(),
            Some(execution) if execution.outcome() == Ok(0) || interactor.is_waiting() => {
                interactor_saw_end |= interactor.close_input()
            }
            _ => {}
        }
        // A failed solution that flooded a slow interactor is not worth hearing out.
        if let Some(failed) = solution.execution.as_ref().filter(|execution| execution.outcome() != Ok(0))
            && let Some(since) = flooded_since.or((!interactor.pending.is_empty()).then(Instant::now))
            && flooded_since.insert(since).elapsed() > failed.limits.wall()
        {
            interactor.running.stop();
        }
    }
    let [solution, interactor] =
        [solution.execution, interactor.execution].map(|execution| execution.expect("both have ended"));
    Ok(Dialogue { solution, interactor, interactor_saw_end, transcript: transcript.show() })
}

#[derive(Clone, Copy, PartialEq)]
enum Speaker {
    Solution,
    Interactor,
}

/// The last lines of the dialogue.
#[derive(Default)]
struct Transcript {
    lines: VecDeque<Line>,
    is_cut: bool,
}

struct Line {
    speaker: Speaker,
    text: Vec<u8>,
    is_finished: bool,
}

impl Transcript {
    const LINES: usize = 12;
    const LONGEST_LINE: usize = 200;

    fn push(&mut self, speaker: Speaker, bytes: &[u8]) {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            if self.lines.back().is_none_or(|line| line.speaker != speaker || line.is_finished) {
                self.is_cut |= self.lines.len() == Self::LINES && self.lines.pop_front().is_some();
                self.lines.push_back(Line { speaker, text: Vec::new(), is_finished: false });
            }
            let line = self.lines.back_mut().expect("there is a line");
            line.is_finished = piece.ends_with(b"\n");
            line.text.extend(piece.iter().filter(|&&byte| byte != b'\n').take(Self::LONGEST_LINE - line.text.len()));
        }
    }

    fn show(&self) -> String {
        let lines = self.lines.iter().map(|line| {
            let speaker = if line.speaker == Speaker::Solution { "solution   >" } else { "interactor <" };
            format!(
                "{speaker} {}{}",
                escape::line(&line.text),
                if line.text.len() == Self::LONGEST_LINE { "…" } else { "" }
            )
        });
        self.is_cut.then(|| "…".to_owned()).into_iter().chain(lines).collect::<Vec<_>>().join("\n")
    }
}
