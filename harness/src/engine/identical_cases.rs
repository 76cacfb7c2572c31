//! Cases that have the same files, as when one group links to another's cases. A solution runs only once for them all.

use std::collections::HashMap;
use std::sync::OnceLock;

use super::plan::run_terms;
use crate::cache::Digest;
use crate::error::Result;
use crate::files;
use crate::judging::Judgement;
use crate::puzzle::{Case, Puzzle};

/// Maps the index of each case that is identical to another to the index of the first such case.
pub struct IdenticalCases(HashMap<usize, usize>);

impl IdenticalCases {
    pub fn among(cases: &[Case]) -> Self {
        let mut by_input = HashMap::<_, Vec<_>>::new();
        for (index, case) in cases.iter().enumerate().filter(|(_, case)| case.fault().is_none()) {
            by_input.entry(files::stamp(&case.input)).or_default().push(index);
        }
        let (mut firsts, mut identical_cases) = (HashMap::new(), HashMap::new());
        by_input.retain(|stamp, alike| stamp.is_some() && alike.len() > 1);
        for index in by_input.into_values().flatten() {
            let stamps = Vec::from_iter(cases[index].paths().map(|path| files::stamp(path)));
            let first = *firsts.entry((stamps, Digest::of(run_terms(&cases[index])))).or_insert(index);
            if first != index {
                identical_cases.extend([(first, first), (index, first)]);
            }
        }
        Self(identical_cases)
    }

    /// Whether an earlier case is identical to this one.
    pub fn repeats_earlier_case(&self, index: usize) -> bool {
        self.0.get(&index).is_some_and(|&first| first != index)
    }
}

/// One solution's judgements on identical cases.
pub struct SharedRuns<'a> {
    identical_cases: &'a IdenticalCases,
    /// For each set of identical cases, the index of the case that was run, and its judgement.
    runs: HashMap<usize, OnceLock<Option<(usize, Judgement)>>>,
}

impl<'a> SharedRuns<'a> {
    pub fn new(identical_cases: &'a IdenticalCases) -> Self {
        let runs = identical_cases.0.values().map(|&first| (first, OnceLock::new())).collect();
        Self { identical_cases, runs }
    }

    /// Copies the judgement of an identical case if possible, and otherwise calls `evaluate`.
    pub fn judge(
        &self,
        puzzle: &Puzzle,
        index: usize,
        mut evaluate: impl FnMut() -> Result<Judgement>,
    ) -> Result<Judgement> {
        let Some(first) = self.identical_cases.0.get(&index) else { return evaluate() };
        let points_rule = |index: usize| puzzle.rules.points_rule_of(puzzle.cases[index].options.as_deref());
        match self.runs[first].get_or_init(|| Some((index, evaluate().ok()?))) {
            Some((ran, judgement)) if *ran == index => Ok(judgement.clone()),
            Some((ran, judgement)) => {
                judgement.for_identical_case(points_rule(*ran), points_rule(index)).map_or_else(evaluate, Ok)
            }
            None => evaluate(),
        }
    }
}
