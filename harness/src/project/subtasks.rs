//! Makes a puzzle's scoring from judge.toml's groups or objective, and the cases that were found.

use std::sync::Arc;

use crate::cases::CaseFilter;
use crate::config::FILE_NAME;
use crate::places::Places;
use crate::puzzle::{PuzzleDraft, Subtask};
use crate::scoring::{Aggregation, Group, Member, Objective, PointsRule, Scoring};
use crate::text::escape;

pub fn add_scoring(puzzle: &mut PuzzleDraft, places: &Places) {
    let mut scoring = Scoring::default();
    if let Some(objective) = puzzle.rules.objective {
        // When lower is better, a failure must not score 0, which would be the best score.
        let rejected = (objective == Objective::Max).then_some(0.0);
        puzzle.rules.default_points_rule = PointsRule::Unbounded { least: f64::NEG_INFINITY, usual: None, rejected };
        scoring.objective = objective;
        scoring.add(Group::new(
            "",
            puzzle.cases.iter().map(|case| Member::Case(case.name.clone())).collect(),
            Aggregation::Sum,
        ));
    } else if !puzzle.subtasks.is_empty() {
        puzzle.rules.default_points_rule = PointsRule::SHARE;
        // A path in judge.toml starts from its folder, wherever the judge was started.
        let places = Places { current: places.root.clone(), ..places.clone() };
        let mut members = Vec::new();
        for subtask in &puzzle.subtasks.clone() {
            members.push(scoring.add(group_of(subtask, puzzle, &places)));
        }
        let max_score = Some(puzzle.subtasks.iter().map(|subtask| subtask.points).sum());
        scoring.add(Group { max_score, ..Group::new("", members, Aggregation::Sum) });
    } else {
        return;
    }
    puzzle.scoring = Some(Arc::new(scoring));
}

fn group_of(
    Subtask { name, cases, points, aggregation, needs }: &Subtask,
    puzzle: &mut PuzzleDraft,
    places: &Places,
) -> Group {
    let selections = Vec::from_iter(cases.iter().map(|text| CaseFilter::new(text, places).selected(&puzzle.cases)));
    // A puzzle that has no cases yet is not run.
    if !puzzle.cases.is_empty() {
        for (text, _) in cases.iter().zip(&selections).filter(|(_, selected)| !selected.contains(&true)) {
            let text = escape::line(text);
            let message = format!("no case matches `{text}` of the group {name}; correct or remove it in {FILE_NAME}");
            puzzle.add_fault(&places.root.join(FILE_NAME), message);
        }
    }
    let own = puzzle.cases.iter().enumerate().filter(|(index, _)| selections.iter().any(|selected| selected[*index]));
    let members = own.map(|(_, case)| Member::Case(case.name.clone())).collect();
    Group { needs: needs.clone(), ..Group::new(name, members, *aggregation).with_points(*points) }
}
