//! Which of a report's failures are shown in full, and how the rest are named.

use std::collections::{HashMap, HashSet};

use crate::report::formats::page::{DIM, Detail, PLAIN, Page};
use crate::report::formats::wording::Problem;
use crate::report::{Report, SolutionReport};
use crate::scoring::Verdict;
use crate::text::count;

/// However much has failed, about this many failures are shown in full.
const FAILURES_SHOWN: usize = 10;
const FAILURES_SHOWN_EACH: usize = 3;
const CASES_NAMED: usize = 8;

/// This many failures with the same message are shown only once.
const MANY_ALIKE: usize = 3;

impl Page {
    pub(super) fn problems(&mut self, report: &Report, detail: Detail) {
        let problems_of = if detail == Detail::Verbose { Problem::with_old_ones } else { Problem::all_of };
        let failing: Vec<_> =
            report.solutions.iter().map(problems_of).filter(|problems| !problems.is_empty()).collect();
        let each = (FAILURES_SHOWN / failing.len().max(1)).clamp(1, FAILURES_SHOWN_EACH);
        let (mut causes_shown, mut in_full, mut one_liners) = (Vec::new(), 0, Vec::new());
        for problems in failing {
            // A broken checker or a missing answer gives every solution the same message, which is shown only once.
            let is_nobodys_fault = |problem: &Problem| [Verdict::Je, Verdict::NoAns].contains(&problem.verdict());
            let is_blameless = problems.iter().all(is_nobodys_fault);
            let causes =
                is_blameless.then(|| HashSet::<_>::from_iter(problems.iter().map(|problem| problem.grouping_key())));
            if detail != Detail::Verbose
                && (in_full >= FAILURES_SHOWN || causes.as_ref().is_some_and(|causes| causes_shown.contains(causes)))
            {
                one_liners.push((problems[0], problems.len() - 1));
                continue;
            }
            causes_shown.extend(causes);
            in_full += 1;
            self.problems_of_one(&problems, (detail != Detail::Verbose).then_some(each));
            if detail == Detail::Verbose || !is_blameless {
                self.compiler_warnings(problems[0].solution());
            }
        }
        for (problem, more) in &one_liners {
            let more = if *more > 0 { format!(", and {}", count(more, "more case")) } else { String::new() };
            self.headline(problem.verdict(), &(problem.headline() + &more));
        }
        if !one_liners.is_empty() {
            self.indented("-v shows these in full", DIM);
            self.blank();
        }
        for solution in report.solutions.iter().filter(|solution| solution.ok && detail == Detail::Verbose) {
            self.compiler_warnings(solution);
        }
    }

    pub fn problems_of(&mut self, solution: &SolutionReport) {
        self.problems_of_one(&Problem::all_of(solution), Some(FAILURES_SHOWN_EACH));
    }

    /// Shows the first of each kind of failure before a second of any, and names the rest.
    fn problems_of_one(&mut self, problems: &[Problem], most: Option<usize>) {
        let keys =
            Vec::from_iter(problems.iter().map(|problem| problem.grouping_key().filter(|_| has_evidence(*problem))));
        let mut alike = HashMap::<_, Vec<_>>::new();
        for (at, key) in keys.iter().enumerate().filter_map(|(at, key)| Some((at, key.as_ref()?))) {
            alike.entry(key).or_default().push(at);
        }
        let is_repeat = |at: usize| {
            most.is_some() && keys[at].as_ref().is_some_and(|key| alike[key].len() >= MANY_ALIKE && alike[key][0] != at)
        };

        let mut seen = HashMap::new();
        let turn_of = |at: usize| (*seen.entry(problems[at].verdict()).and_modify(|turn| *turn += 1).or_insert(0), at);
        let mut turns = Vec::from_iter((0..problems.len()).filter(|&at| !is_repeat(at)).map(turn_of));
        turns.sort_unstable();
        let worth_showing = turns.into_iter().filter(|&(turn, at)| turn == 0 || has_evidence(problems[at]));
        let shown = HashSet::<_>::from_iter(worth_showing.take(most.unwrap_or(usize::MAX)).map(|(_, at)| at));
        let mut rest = Vec::new();
        for (at, &problem) in problems.iter().enumerate() {
            if shown.contains(&at) {
                self.problem(problem);
                self.blank();
            } else {
                rest.push(problem);
            }
        }
        self.name_the_rest(&rest);
    }

    fn name_the_rest(&mut self, rest: &[Problem]) {
        let Some(first) = rest.first() else { return };
        let is_of_one_kind = rest.iter().all(|problem| problem.verdict() == first.verdict());
        let name = |problem: &Problem| match problem {
            Problem::Case(_, result) if is_of_one_kind => result.case.clone(),
            Problem::Case(_, result) => format!("{} ({})", result.case, result.verdict),
            Problem::Solution(..) => String::new(),
        };
        let names = Vec::from_iter(rest.iter().take(CASES_NAMED).map(name)).join(", ");
        let kind = if is_of_one_kind { format!(" with {}", first.verdict()) } else { String::new() };
        let (label, ending) = (first.solution().label(), if rest.len() > CASES_NAMED { ", …" } else { "" });
        let more = count(rest.len(), "more case");
        self.paragraph(&format!("{label} fails {more}{kind}: {names}{ending}"), PLAIN);
        self.blank();
    }
}

fn has_evidence(problem: Problem) -> bool {
    matches!(problem, Problem::Case(_, result) if result.evidence.is_some())
}
