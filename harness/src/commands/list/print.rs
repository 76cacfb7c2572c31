//! What `judge list` shows.

use std::collections::BTreeSet;

use crate::engine::plan::{Plan, SelectedPuzzle};
use crate::places::Places;
use crate::puzzle::{Case, Puzzle, Solution};
use crate::report::formats::page::{DIM, PLAIN, Page};
use crate::report::formats::terminal::Detail;
use crate::report::formats::wording::terms_with_time;
use crate::scoring::expectation::Rule;
use crate::scoring::verdict::Verdict;
use crate::scoring::{Group, Score};
use crate::text::units::{count, show_time};

const CASES_NAMED: usize = 100;

impl Page {
    pub fn list(&mut self, plan: &Plan, places: &Places, detail: Detail) {
        for (index, selected) in plan.puzzles.iter().enumerate() {
            if index > 0 {
                self.blank();
            }
            self.listed_puzzle(selected, places, detail);
        }
    }

    fn listed_puzzle(&mut self, selected: &SelectedPuzzle, places: &Places, detail: Detail) {
        let puzzle = &selected.puzzle;
        let time = if puzzle.inference.is_some() {
            "time limit to be inferred".to_owned()
        } else {
            show_time(puzzle.limits.time)
        };
        self.heading(&puzzle.name, &terms_with_time(&selected.describe(), count(puzzle.cases.len(), "case"), time));
        self.items("solutions", puzzle.solutions.iter().map(|solution| solution_item(puzzle, solution)));

        let shown = if detail == Detail::Verbose { usize::MAX } else { CASES_NAMED };
        let rest = (puzzle.cases.len() > shown).then(|| "… (-v lists them all)".to_owned());
        self.items("cases", puzzle.cases.iter().take(shown).map(|case| case_item(puzzle, case)).chain(rest));
        let groups = puzzle.scoring.iter().flat_map(|scoring| &scoring.groups).filter(|group| !group.name.is_empty());
        self.items("groups", groups.map(group_item));
        let graders = puzzle.for_guests.grader.iter().flat_map(|grader| grader.paths());
        self.items("grader", BTreeSet::from_iter(graders).into_iter().map(|path| places.show(path)));
        self.items("checker", puzzle.checkers.iter().map(|checker| places.show(&checker.source.path)));
        self.items("interactor", puzzle.interactor.iter().map(|interactor| places.show(&interactor.source.path)));
        self.items("generator", puzzle.generator.iter().map(|source| places.show(&source.path)));
        self.items(
            "validator",
            puzzle
                .validators
                .iter()
                .chain(&puzzle.package_validators)
                .map(|validator| places.show(&validator.source.path)),
        );
    }

    fn items(&mut self, name: &str, items: impl Iterator<Item = String>) {
        let items: Vec<_> = items.collect();
        if !items.is_empty() {
            self.labelled(&format!("  {name:<12}"), DIM, &items.join(", "), PLAIN);
        }
    }
}

fn solution_item(puzzle: &Puzzle, solution: &Solution) -> String {
    let name = &solution.name;
    if let Some(why) = &solution.skip {
        format!("{name} (skipped: {why})")
    } else if let Some(score) =
        solution.expect.iter().filter(|rule| rule.cases.is_none()).find_map(Rule::score_in_words)
    {
        format!("{name} (expects a score of {score})")
    } else if let Some(rule) = solution.expect.iter().find(|rule| !rule.required.is_empty()) {
        format!("{name} (expects {})", Verdict::any_of(&rule.required))
    } else if puzzle.reference.as_ref() == Some(name) {
        format!("{name} (reference)")
    } else {
        name.clone()
    }
}

fn group_item(group: &Group) -> String {
    group.max_score.map_or(group.name.clone(), |points| format!("{} ({})", group.name, Score(points)))
}

fn case_item(puzzle: &Puzzle, case: &Case) -> String {
    if case.fault().is_some() {
        format!("{} (faulty)", case.name)
    } else if case.generation().is_some() {
        format!("{} (generated)", case.name)
    } else if puzzle.needs_answers() && case.answer.is_none() && case.making().and(puzzle.answerer.as_ref()).is_none() {
        format!("{} (no answer)", case.name)
    } else {
        case.name.clone()
    }
}
