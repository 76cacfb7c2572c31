//! Looks for the cause of a failure, with the experiments that a contestant would make by hand.
//!
//! A finding says only what an experiment showed.

mod builds;
mod checked;
mod finding;
mod form;
mod isolate;
mod memory;
mod print;
mod repeat;
mod smaller;
mod subject;
mod time;
mod widen;

use std::time::{Duration, Instant};

use crate::engine::Engine;
use crate::error::Result;
use crate::judging::Example;
use crate::puzzle::{Case, Puzzle, Solution};
use crate::scoring::Verdict;
use crate::search::FoundCase;
use finding::{Kind, Notes};
use subject::{Attempt, Build, Builds, Subject};

pub use finding::{Diagnosis, Finding};
pub use print::{NextSteps, show};

/// About how many runs it takes to study a wrong output or a crash.
const RUNS_FOR_A_WRONG_RUN: u32 = 10;

/// A solution, and a case that it fails.
pub struct Failure<'a> {
    pub puzzle: &'a Puzzle,
    pub solution: &'a Solution,
    pub case: &'a Case,
    pub verdict: Verdict,
    /// The hint that the plain report gives for this failure.
    pub hint: Option<&'a str>,
    /// The puzzle's other solutions, among which there may be a reference.
    pub others: &'a [Solution],
}

/// No experiment starts after the `deadline`.
pub fn find(engine: &Engine, failure: &Failure, deadline: Instant) -> Result<Diagnosis> {
    let subject = Subject::new(engine, failure, deadline)?;
    let builds = Builds::new(&subject)?;
    let mut inquiry =
        Inquiry { subject: &subject, builds: &builds, notes: Notes::default(), example: subject.whole.clone() };
    let first = inquiry.run()?;
    let Inquiry { mut notes, example, .. } = inquiry;
    if !subject.has_time() {
        notes.not_tried.push("the time ran out, so some experiments were left out".to_owned());
    }
    let (mut case, mut result) = (None, engine.result(first.judgement, failure.case));
    if example.input != subject.whole.input {
        let kept =
            FoundCase { by: "why", input: &example.input, answer: example.answer.as_deref() }.keep_in_cache(engine)?;
        let small = engine.result(subject.run_alone(&builds.plain, &example)?.judgement, &kept);
        // Without an answer of its own there is no diff, and the case's diff stays.
        if small.verdict == Verdict::NoAns {
            notes.doubt = Some(
                "the diff is that of the whole case, since it is not known which lines are this input's".to_owned(),
            );
            result = print::with_input_of(result, small);
        } else {
            result = small;
        }
        case = Some(kept);
    }
    Ok(notes.conclude(engine, failure, result, case))
}

struct Inquiry<'a> {
    subject: &'a Subject<'a>,
    builds: &'a Builds<'a>,
    notes: Notes,
    /// The smallest input so far on which the solution fails.
    example: Example,
}

impl Inquiry<'_> {
    /// Returns the first run on the whole case.
    fn run(&mut self) -> Result<Attempt> {
        let (subject, plain) = (self.subject, &self.builds.plain);
        subject.engine.progress.begin("running it again", None);
        let first = subject.run_alone(plain, &subject.whole)?;
        let verdict = subject.failure.verdict;
        if verdict == Verdict::Tle {
            self.after_timeout(&first)?;
        } else if verdict == Verdict::Mle || memory::is_short(subject, plain, &first) {
            self.isolate(plain, &first);
            if !checked::look(subject, self.builds, &self.example, &mut self.notes)?.has_finding {
                memory::look(subject, self.builds, &self.example, &mut self.notes)?;
            }
        } else {
            self.after_wrong_run(plain, &first)?;
        }
        Ok(first)
    }

    /// `first` is the run on the whole case, under the usual limit.
    fn after_timeout(&mut self, first: &Attempt) -> Result<()> {
        let (subject, builds) = (self.subject, self.builds);
        let patient = subject.patient()?;
        let Some(ending) = time::look(subject, builds, &patient, &mut self.notes)? else { return Ok(()) };
        let wall = ending.judgement.usage.map_or(Duration::ZERO, |usage| usage.wall);
        match ending.judgement.verdict() {
            Verdict::Wa | Verdict::Re if Instant::now() + wall * RUNS_FOR_A_WRONG_RUN < subject.deadline => {
                self.after_wrong_run(&patient, &ending)
            }
            Verdict::Tle | Verdict::Wa | Verdict::Re => {
                self.isolate(&builds.plain, first);
                self.shrink(&builds.plain, Verdict::Tle)
            }
            _ => Ok(()),
        }
    }

    /// `first` is the run of `build` on the whole case.
    fn after_wrong_run(&mut self, build: &Build, first: &Attempt) -> Result<()> {
        let (subject, builds) = (self.subject, self.builds);
        let unstable = repeat::look(subject, build, first)?;
        if unstable.is_none() {
            self.notes.ruled_out.push("randomness: the output is the same in every run".to_owned());
            if form::look(subject, build, first, &mut self.notes)? {
                return Ok(());
            }
            self.isolate(build, first);
        }
        // An error in memory explains more than a difference between runs or builds does, so it comes first.
        builds.prepare_all(subject)?;
        let checked = checked::look(subject, builds, &self.example, &mut self.notes)?;
        if !checked.has_finding {
            builds::look(
                subject,
                builds,
                (build, &self.example),
                checked.attempt,
                unstable.is_some(),
                &mut self.notes,
            )?;
        }
        if !self.notes.has_cause() && unstable.is_none() {
            let overflow = match checked::lost_high_bits(first) {
                None => widen::look(subject, builds, &self.example)?,
                found => found,
            };
            self.notes.add(overflow);
        }
        self.notes.add(unstable);
        if self.notes.has(Kind::Unstable) || self.notes.has(Kind::Uninitialised) {
            self.notes.findings.retain(|finding| ![Kind::Test, Kind::State].contains(&finding.kind));
            return Ok(());
        }
        self.shrink(build, first.judgement.verdict())
    }

    fn isolate(&mut self, build: &Build, whole: &Attempt) {
        if let Some(example) = isolate::look(self.subject, build, whole, &mut self.notes) {
            self.example = example;
        }
    }

    fn shrink(&mut self, build: &Build, verdict: Verdict) -> Result<()> {
        smaller::look(self.subject, build, verdict, &mut self.example, &mut self.notes)
    }
}
