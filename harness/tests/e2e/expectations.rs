//! `expect`.

use crate::support::Fixture;

fn expecting(verdicts: &str) -> Fixture {
    let project = Fixture::new(&format!("[puzzle.p]\nexpect = {{ a = {verdicts} }}"));
    project.solution("a.sh", "read n; [ $n = crash ] && exit 1; echo $n").case("easy", "1\n", "1");
    project
}

#[test]
fn a_failure_that_is_expected_keeps_the_run_green() {
    let project = expecting("'WA'");
    let outcome = project
        .case("hard", "1\n", "2")
        .run("")
        .exits(0)
        .gives("a.sh=WA")
        .says("WA (expected)")
        .never_says("first difference");
    assert_eq!(outcome.solution("a.sh")["ok"], true);
}

#[test]
fn passing_when_it_should_fail_means_that_the_cases_are_too_weak() {
    let outcome = expecting("'WA'").run("").exits(1).gives("a.sh=AC").says("the cases are too weak");
    assert_eq!(outcome.solution("a.sh")["ok"], false);
    expecting("['AC', 'WA']").run("").exits(0);
}

#[test]
fn any_other_failure_is_still_one() {
    let with_both = |verdicts| expecting(verdicts).case("hard", "1\n", "2").case("harder", "crash\n", "").run("");
    with_both("'WA'").exits(1).says("RE  p/a.sh on cases/p/harder.in");
    with_both("['WA', 'RE']").exits(0);
}

#[test]
fn a_selection_of_cases_need_not_hold_the_failure() {
    expecting("'WA'").case("hard", "1\n", "2").run("--case easy").exits(0);
}
