//! The points of a testset's tests and groups.

use std::sync::Arc;

use super::xml::{self, PointsPolicy, Test, Testset};
use crate::packages::check_count;
use crate::puzzle::{Case, PuzzleDraft};
use crate::scoring::{Aggregation, Group, Member, PointsRule, Scoring, dependency_order};
use crate::text::{count, escape};

const MOST_GROUPS: usize = 1000;

/// A testset without points has no scores, even if it has groups.
pub fn add(puzzle: &mut PuzzleDraft, testset: &Testset, points_are_percent: bool) -> Result<(), String> {
    let tests = &testset.tests;
    let points = tests.iter().map(|test| test.points).chain(testset.groups.iter().map(|group| group.points)).flatten();
    if let Some(wrong) = points.clone().find(|points| !(0.0..f64::INFINITY).contains(points)) {
        return Err(format!("{wrong} is not a number of points"));
    } else if points.sum::<f64>() == 0.0 {
        return Ok(());
    } else if tests.len() != puzzle.cases.len() {
        return Err(format!("it has {}, but gives points for {}", count(puzzle.cases.len(), "test"), tests.len()));
    }

    let mut scoring = Scoring::default();
    let (mut members, mut max_score) = tests_of(&xml::Group::default(), &mut puzzle.cases, tests, points_are_percent);
    for (group, needs) in groups_in_order(testset)? {
        let (cases, points) = tests_of(&group, &mut puzzle.cases, tests, points_are_percent);
        let name = escape::prose(&group.name);
        let group = match group.policy {
            PointsPolicy::EachTest => Group { max_score: Some(points), ..Group::new(name, cases, Aggregation::Sum) },
            PointsPolicy::CompleteGroup => Group::new(name, cases, Aggregation::AllOrNothing).with_points(points),
        };
        members.push(scoring.add(Group { needs, ..group }));
        max_score += points;
    }
    scoring.add(Group { max_score: Some(max_score), ..Group::new("", members, Aggregation::Sum) });
    puzzle.scoring = Some(Arc::new(scoring));
    Ok(())
}

/// Sets the points rule of each test in the group. Returns the tests and the group's points.
fn tests_of(group: &xml::Group, cases: &mut [Case], tests: &[Test], points_are_percent: bool) -> (Vec<Member>, f64) {
    let tests = cases.iter_mut().zip(tests);
    let tests = Vec::from_iter(tests.filter(|(_, test)| test.group.as_deref().unwrap_or_default() == group.name));
    let of_tests: f64 = tests.iter().filter_map(|(_, test)| test.points).sum();
    let points = match group.points.filter(|&points| points > 0.0) {
        Some(points) if group.policy == PointsPolicy::CompleteGroup || of_tests == 0.0 => points,
        _ => of_tests,
    };
    let each = points / tests.len() as f64;
    let member = |(case, test): (&mut Case, &Test)| {
        let most = match test.points.unwrap_or(0.0) {
            0.0 if group.policy == PointsPolicy::CompleteGroup => points,
            _ if of_tests == 0.0 => each,
            own => own,
        };
        case.set_points_rule(PointsRule::UpTo { most, points_are_percent, accepts_partial: false });
        Member::Case(case.name.clone())
    };
    (tests.into_iter().map(member).collect(), points)
}

/// The groups that have tests or points, in dependency order, each with the indexes of the groups that it needs.
fn groups_in_order(testset: &Testset) -> Result<Vec<(xml::Group, Vec<usize>)>, String> {
    let (listed, mut groups) = (&testset.groups, Vec::<xml::Group>::new());
    let with_points = listed.iter().filter(|group| group.points.is_some_and(|points| points > 0.0));
    let names = testset.tests.iter().filter_map(|test| test.group.as_ref()).chain(with_points.map(|group| &group.name));
    for name in names.filter(|name| !name.is_empty()) {
        if groups.iter().all(|group| group.name != *name) {
            let described = listed.iter().find(|group| group.name == *name).cloned();
            groups.push(described.unwrap_or(xml::Group { name: name.clone(), ..xml::Group::default() }));
        }
        check_count(groups.len(), MOST_GROUPS, "group")?;
    }
    let mut needs = vec![Vec::new(); groups.len()];
    for (group, needs) in groups.iter().zip(&mut needs) {
        for xml::Dependency { group: name } in group.dependencies.iter() {
            let unknown = || format!("the group {} depends on {name}, which has no tests", group.name);
            needs.push(groups.iter().position(|group| group.name == *name).ok_or_else(unknown)?);
        }
        needs.sort_unstable();
        needs.dedup();
    }
    let order =
        dependency_order(&needs).map_err(|index| format!("the group {} depends on itself", groups[index].name))?;
    Ok(order.into_iter().map(|(index, needs)| (groups[index].clone(), needs)).collect())
}
