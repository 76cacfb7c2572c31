//! Cases that are the same files, as when groups link to each other's. A solution runs once on them all.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use super::plan::run_terms;
use crate::cache::fingerprint::Digest;
use crate::error::Result;
use crate::files;
use crate::judging::Judgement;
use crate::puzzle::{Case, Puzzle};

/// For each case that has twins, the place of the first of them.
pub struct IdenticalCases(HashMap<usize, usize>);

impl IdenticalCases {
    pub fn among(cases: &[Case]) -> Self {
        let mut by_input = HashMap::<_, Vec<_>>::new();
        for (index, case) in cases.iter().enumerate().filter(|(_, case)| case.fault().is_none()) {
            by_input.entry(files::stamp(&case.input)).or_default().push(index);
        }
        let (mut firsts, mut identical_cases) = (HashMap::new(), HashMap::new());
        for index in by_input
            .into_iter()
            .filter(|(stamp, alike)| stamp.is_some() && alike.len() > 1)
            .flat_map(|(_, alike)| alike)
        {
            let stamps = Vec::from_iter(cases[index].paths().map(|path| files::stamp(path)));
            let first = *firsts.entry((stamps, Digest::of(run_terms(&cases[index])))).or_insert(index);
            if first != index {
                identical_cases.extend([(first, first), (index, first)]);
            }
        }
        Self(identical_cases)
    }

    /// Whether the case has a twin before it.
    pub fn is_later(&self, index: usize) -> bool {
        self.0.get(&index).is_some_and(|&first| first != index)
    }
}

/// One solution's judgements on the cases that have twins.
pub struct SharedRuns {
    identical_cases: Arc<IdenticalCases>,
    /// With the case that was run.
    runs: HashMap<usize, OnceLock<Option<(usize, Judgement)>>>,
}

impl SharedRuns {
    pub fn new(identical_cases: &Arc<IdenticalCases>) -> Self {
        Self {
            identical_cases: Arc::clone(identical_cases),
            runs: identical_cases.0.values().map(|&first| (first, OnceLock::new())).collect(),
        }
    }

    /// The judgement of a twin of the case at `index`, where that holds for it too, or else its own.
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
