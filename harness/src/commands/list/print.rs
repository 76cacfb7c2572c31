//! What `judge list` shows.

use std::collections::BTreeSet;

use crate::engine::{Plan, SelectedPuzzle};
use crate::places::Places;
use crate::puzzle::{Case, Puzzle, Solution};
use crate::report::formats::{DIM, Detail, PLAIN, Page, puzzle_summary_with_time};
use crate::scoring::{ExpectRule, Group, Score, Verdict};
use crate::text::{count, show_time};

const CASES_NAMED: usize = 100;

pub fn list(page: &mut Page, plan: &Plan, places: &Places, detail: Detail) {
    for (index, selected) in plan.puzzles.iter().enumerate() {
        if index > 0 {
            page.blank();
        }
        listed_puzzle(page, selected, places, detail);
    }
}

fn listed_puzzle(page: &mut Page, selected: &SelectedPuzzle, places: &Places, detail: Detail) {
    let puzzle = &selected.puzzle;
    let time = puzzle.inference.map_or(show_time(puzzle.rules.limits.time), |_| "time limit to be inferred".to_owned());
    page.heading(
        &puzzle.name,
        &puzzle_summary_with_time(&selected.describe(), count(puzzle.cases.len(), "case"), time),
    );
    items(page, "solutions", puzzle.solutions.iter().map(|solution| solution_item(puzzle, solution)));

    let shown = if detail == Detail::Verbose { usize::MAX } else { CASES_NAMED };
    let rest = (puzzle.cases.len() > shown).then(|| "… (-v lists them all)".to_owned());
    items(page, "cases", puzzle.cases.iter().take(shown).map(|case| case_item(puzzle, case)).chain(rest));
    let groups = puzzle.scoring.iter().flat_map(|scoring| &scoring.groups).filter(|group| !group.name.is_empty());
    items(page, "groups", groups.map(group_item));
    let graders = puzzle.rules.external_source.grader.iter().flat_map(|grader| grader.paths());
    items(page, "grader", BTreeSet::from_iter(graders).into_iter().map(|path| places.show(path)));
    items(page, "checker", puzzle.rules.checkers.iter().map(|checker| places.show(&checker.source.path)));
    items(page, "interactor", puzzle.rules.interactor.iter().map(|interactor| places.show(&interactor.source.path)));
    items(page, "generator", puzzle.authoring.generator.iter().map(|source| places.show(&source.path)));
    items(page, "validator", puzzle.all_validators().map(|validator| places.show(&validator.source.path)));
}

fn items(page: &mut Page, name: &str, items: impl Iterator<Item = String>) {
    let items: Vec<_> = items.collect();
    if !items.is_empty() {
        page.labelled(&format!("  {name:<12}"), DIM, &items.join(", "), PLAIN);
    }
}

fn solution_item(puzzle: &Puzzle, solution: &Solution) -> String {
    let name = &solution.name;
    if let Some(why) = &solution.skip {
        format!("{name} (skipped: {why})")
    } else if let Some(score) =
        solution.expect.iter().filter(|rule| rule.cases.is_none()).find_map(ExpectRule::score_in_words)
    {
        format!("{name} (expects a score of {score})")
    } else if let Some(rule) = solution.expect.iter().find(|rule| !rule.required.is_empty()) {
        format!("{name} (expects {})", Verdict::any_of(&rule.required))
    } else if puzzle.authoring.reference.as_ref() == Some(name) {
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
    } else if case.generator_call().is_some() {
        format!("{} (generated)", case.name)
    } else if puzzle.rules.needs_answers()
        && case.answer.is_none()
        && case.recipe().and(puzzle.authoring.reference_solution.as_ref()).is_none()
    {
        format!("{} (no answer)", case.name)
    } else {
        case.name.clone()
    }
}
