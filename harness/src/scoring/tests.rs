use Aggregation::{AllOrNothing, Mean, Min, Sum};
use Verdict::{Ac, Je, Re, Tle, Wa};
use proptest::prelude::*;

use super::skipping::Skip;
use super::*;

const NAMES: [&str; 8] = ["0", "1", "2", "3", "4", "5", "6", "7"];

fn group(name: &str, cases: &[usize], aggregation: Aggregation, points: f64) -> Group {
    Group::new(name, cases.iter().map(|&case| Member::Case(NAMES[case].to_owned())).collect(), aggregation)
        .with_points(points)
}

fn summed(mut groups: Vec<Group>) -> Scoring {
    groups.push(Group::new("", (0..groups.len()).map(Member::Group).collect(), Sum));
    Scoring { objective: Objective::Max, groups }
}

fn seen(results: &[(Verdict, f64)]) -> Vec<CaseGrade<'static>> {
    let grade = |(verdict, score)| {
        if verdict == Verdict::Skip { Grade::UNKNOWN } else { Grade { verdict, score: Some(score) } }
    };
    NAMES
        .into_iter()
        .zip(results)
        .map(|(case, &result)| CaseGrade { case, grade: grade(result), message: None })
        .collect()
}

fn grades(scoring: &Scoring, seen: &[CaseGrade]) -> Grades {
    scoring.grade(seen, &mut |_, _| Err("there is no grader".to_owned()))
}

fn scores(scoring: &Scoring, results: &[(Verdict, f64)]) -> Vec<Option<f64>> {
    grades(scoring, &seen(results)).of_groups.iter().map(|grade| grade.score).collect()
}

#[test]
fn each_aggregation_gives_its_share_of_the_points() {
    let scoring = summed([Min, Mean, AllOrNothing].map(|aggregation| group("g", &[0, 1], aggregation, 20.0)).into());
    assert_eq!(scores(&scoring, &[(Ac, 1.0), (Wa, 0.5)]), [10.0, 15.0, 0.0, 25.0].map(Some));
    assert_eq!(scores(&scoring, &[(Ac, 1.0), (Verdict::Skip, 0.0)]), [None; 4]);
    assert_eq!(scores(&scoring, &[(Tle, 0.0), (Verdict::Skip, 0.0)]), [Some(0.0), None, Some(0.0), None]);
}

#[test]
fn a_failed_group_blocks_all_that_depend_on_it() {
    let needing = |needed, case| Group { needs: vec![needed], ..group("g", &[case], Min, 10.0) };
    let scoring = summed(vec![group("first", &[0], Min, 10.0), needing(0, 1), needing(1, 2)]);
    let results = [(Wa, 0.5), (Ac, 1.0), (Ac, 1.0)];
    assert_eq!(scores(&scoring, &results), [5.0, 0.0, 0.0, 5.0].map(Some));
    assert_eq!(scoring.skips(&seen(&results)), [None, Some(Skip::NeedFailed), Some(Skip::NeedFailed)]);
}

#[test]
fn kattis_rules_choose_the_verdict() {
    let verdict = |verdict_rule, accepts_any| {
        let scoring = summed(vec![Group { verdict_rule, accepts_any, ..group("g", &[0, 1, 2], Sum, 1.0) }]);
        grades(&scoring, &seen(&[(Ac, 1.0), (Wa, 0.0), (Re, 0.0)])).of_groups[0].verdict
    };
    let rules = [VerdictRule::FirstError, VerdictRule::WorstError, VerdictRule::AlwaysAccept];
    assert_eq!(rules.map(|rule| verdict(rule, false)), [Wa, Re, Ac]);
    assert_eq!(verdict(VerdictRule::WorstError, true), Ac);
}

#[test]
fn a_score_out_of_range_and_an_empty_group_are_je() {
    let too_high = Group { range: [Some(0.0), Some(1.0)], ..group("g", &[0, 1], Sum, 1.0) };
    for (group, fault) in
        [(too_high, "scores 2, which is not from 0 to 1"), (group("g", &[], Min, 1.0), "has no cases")]
    {
        let grades = grades(&summed(vec![group]), &seen(&[(Ac, 1.0), (Ac, 1.0)]));
        assert_eq!((grades.of_whole().verdict, grades.fault), (Je, Some(format!("the group g {fault}"))));
    }
}

#[test]
fn needs_come_first_and_a_circle_is_found() {
    assert_eq!(
        dependency_order(&[vec![2], vec![], vec![1], vec![0]]),
        Ok(vec![(1, vec![]), (2, vec![0]), (0, vec![1]), (3, vec![2])])
    );
    assert_eq!(dependency_order(&[vec![1], vec![2], vec![1]]), Err(1));
}

fn any_scoring() -> impl Strategy<Value = Scoring> {
    let cases = prop::sample::subsequence(Vec::from_iter(0..7), 1..5);
    let one = (cases, prop::sample::select(vec![Min, Mean, AllOrNothing]), prop::option::of(0..4usize));
    prop::collection::vec(one, 1..5).prop_map(|groups| {
        let make = |(index, (cases, aggregation, needed)): (usize, (Vec<usize>, _, Option<usize>))| Group {
            needs: Vec::from_iter(needed.filter(|&needed| needed < index)),
            ..group("g", &cases, aggregation, 10.0)
        };
        summed(groups.into_iter().enumerate().map(make).collect())
    })
}

proptest! {
    /// A worker or a shard knows any part of the results when it decides to skip a case.
    #[test]
    fn what_is_skipped_on_part_of_the_results_changes_no_score(
        scoring in any_scoring(),
        results in prop::collection::vec(prop::sample::select(vec![(Ac, 1.0), (Ac, 1.0), (Wa, 0.5), (Tle, 0.0)]), 8),
        is_known in prop::collection::vec(any::<bool>(), 8),
    ) {
        let all = seen(&results);
        let without = |is_dropped: &dyn Fn(usize) -> bool| {
            let hidden = |(at, seen): (usize, &CaseGrade<'static>)| if is_dropped(at) { CaseGrade { grade: Grade::UNKNOWN, ..*seen } } else { *seen };
            Vec::from_iter(all.iter().enumerate().map(hidden))
        };
        let (early, last) = (scoring.skips(&without(&|at| !is_known[at])), scoring.skips(&all));
        prop_assert!(early.iter().zip(&last).all(|(early, last)| early.is_none() || last.is_some()));
        for skips in [early, last.clone()] {
            let run = without(&|at| skips[at].is_some());
            prop_assert_eq!(&scoring.skips(&run), &last);
            prop_assert_eq!(grades(&scoring, &run).of_groups, grades(&scoring, &all).of_groups);
        }
    }
}
