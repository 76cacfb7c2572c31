//! A puzzle's stored inputs, as the guesser of specs needs them.

use crate::error::Result;
use crate::judging::Trial;
use crate::puzzle::{Case, Puzzle};
use crate::spec::Sample;

/// The stored cases that can be judged, each with its sample.
pub fn samples(puzzle: &Puzzle) -> Result<Vec<(&Case, Sample)>> {
    let stored = puzzle.cases.iter().filter(|case| case.fault().is_none() && case.generator_call().is_none());
    let sample = |case| {
        let trial = Trial::standalone(case);
        let input = trial.read_input(puzzle)?;
        let answer = trial.has_answer().then(|| trial.read_answer(puzzle)).transpose()?;
        let answer_lines = answer
            .map(|answer| answer.split(|&byte| byte == b'\n').filter(|line| !line.trim_ascii().is_empty()).count());
        Ok((case, Sample { input, answer_lines }))
    };
    stored.map(sample).collect()
}
