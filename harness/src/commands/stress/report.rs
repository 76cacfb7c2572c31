//! What a stress run found, or what it covered if it found nothing.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::engine::CompileError;
use crate::puzzle::Case;
use crate::search::Disagreement;
use crate::search::shrink::Ending;

#[derive(Clone, Copy)]
pub struct Round {
    /// The first round has number 0.
    pub number: usize,
    pub seed: u64,
    pub size: u64,
}

pub enum StressResult {
    NoFailure {
        coverage: Coverage,
        solutions: usize,
        elapsed: Duration,
        survival: Option<Survival>,
    },
    /// No generated input showed a failure, or there was no solution left to give the answers.
    FailsStoredCase(Box<Disagreement>),
    Found(Box<Counterexample>),
    DoesNotCompile(CompileError),
}

/// One solution has got through the extreme inputs of its spec.
pub struct Survival {
    pub inputs: usize,
    /// Whether it also got through them in a build with run-time checks.
    pub was_checked: bool,
}

/// What the rounds that passed have shown.
#[derive(Default)]
pub struct Coverage {
    pub rounds: usize,
    pub largest_size: u64,
    /// The rounds in which a wrong answer would have been noticed.
    pub rounds_compared: usize,
    pub largest_size_compared: u64,
    /// False for a package's own generators, which take no size.
    pub has_sizes: bool,
    /// The rounds that were skipped because the generator printed nothing.
    pub empty_inputs: usize,
    /// The digest of the first input that was compared.
    pub first_input: Option<u64>,
    pub inputs_differ: bool,
    /// Whether any compared input was more than white space.
    pub has_input: bool,
    /// Whether any answer was more than white space. Always true where answers are not compared as text.
    pub has_answer: bool,
    /// Whether the solution named on the command line was never compared.
    pub misses_named_solution: bool,
    /// The absences of each solution, by its name.
    pub absences: BTreeMap<String, Absence>,
    /// For each solution, the number of rounds with a wrong answer that `expect` allows.
    pub expected_wrong_answers: BTreeMap<String, usize>,
}

/// The rounds in which a solution gave no output, because of a failure that `expect` allows.
pub struct Absence {
    pub rounds: usize,
    pub least_size: u64,
}

pub struct Counterexample {
    pub disagreement: Disagreement,
    /// The first round that failed.
    pub round: Round,
    pub first_length: usize,
    pub length: usize,
    pub shrinking: Ending,
    pub is_extreme: bool,
    /// Only a checked build fails.
    pub needs_debug: bool,
    /// The case is kept in the cache, and not among the puzzle's cases.
    pub is_in_cache: bool,
    /// No solution is the reference, and no majority confirms the answer.
    pub is_undecided: bool,
    pub case: Case,
    /// False if the puzzle already had this input.
    pub is_new: bool,
    /// A stored case that the solution fails too, which is why its output was not the answer.
    pub also_fails: Option<String>,
}
