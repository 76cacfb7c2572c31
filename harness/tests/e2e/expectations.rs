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

#[test]
fn expected_timeouts_do_not_hide_a_later_failure() {
    let project = expecting("'TLE'");
    project.solution("a.sh", "read n; [ $n = slow ] && exec sleep 9; echo $n");
    for name in ["big1", "big2", "big3"] {
        project.case(name, "slow\n", "");
    }
    project.case("small", "1\n", "2").run("--time-limit 10ms").exits(1).says("WA  p/a.sh on cases/p/small.in");
}

const TWO_GROUPS: &str =
    "[[puzzle.p.group]]\nname = 'easy'\npoints = 30\n[[puzzle.p.group]]\nname = 'hard'\npoints = 70";

#[test]
fn expecting_the_full_score_allows_no_failure() {
    let project = Fixture::new(&format!("[puzzle.p]\nexpect = {{ a = {{ score = 100 }} }}\n{TWO_GROUPS}"));
    project.solution("a.sh", "cat").case("easy/1", "1", "1").case("hard/1", "2", "2").run("").exits(0);
    project.judge("verify").exits(0).never_says("meant to fail");
    project.case("sample", "3", "4").run("").exits(1).says("WA  p/a.sh on cases/p/sample.in");
}

#[test]
fn a_settled_group_hides_no_other_failure_and_no_bad_case() {
    let keys = |expect: &str| format!("[puzzle.p]\nvalidator = 'valid.sh'\nexpect = {{ a = {expect} }}\n{TWO_GROUPS}");
    let project = Fixture::new(&keys("'WA'"));
    project.file("valid.sh", "! grep -q invalid").solution("a.sh", "read n; [ $n = crash ] && exit 1; echo $n");
    project.case("easy/1", "1\n", "1").case("hard/1", "1\n", "2").case("hard/2", "crash\n", "");
    project.run("-j1").exits(1).gives_cases("a.sh", "easy/1=AC hard/1=WA hard/2=RE");
    project.config(&keys("{ score = 30 }")).run("-j1").exits(0).gives_cases("a.sh", "easy/1=AC hard/1=WA hard/2=SKIP");
    project.case("hard/2", "invalid\n", "").file("cases/p/hard/3.in", "3\n");
    project.run("-j1").exits(2).gives_cases("a.sh", "easy/1=AC hard/1=WA hard/2=JE hard/3=NOANS");
}

#[test]
fn a_submission_without_a_label_must_pass_once_it_is_named() {
    let package = Fixture::new("[language.absent]\nextensions = ['abs']\nrun = ['no-such-interpreter', '{source}']");
    package.file("problem.yaml", "limits: { time_limit: 5 }").file("submissions/accepted/a.sh", "cat");
    package.file("data/secret/1.in", "1").file("data/secret/1.ans", "1").file("submissions/mine.sh", "echo 2");
    package.file("submissions/accepted/b.abs", "").run("").exits(0);
    for selector in ["submissions/mine.sh", "mine", "project/mine.sh"] {
        package.run(selector).exits(1).gives("mine.sh=WA");
    }
    package.run("accepted/a accepted/b").exits(2).gives("accepted/a.sh=AC accepted/b.abs=JE");
}
