//! Optimisation problems.

use crate::support::Fixture;

/// The score is what the solution prints: `a.sh` its input, and `b.sh` always 20. No case has an answer.
fn optimising(objective: &str, more: &str) -> Fixture {
    let checker = "checker = { source = 'score.sh', protocol = 'atcoder' }";
    let project = Fixture::new(&format!("[puzzle.p]\nobjective = '{objective}'\n{checker}\n{more}"));
    project.file("score.sh", "echo Score = $(cat $2)").solution("a.sh", "cat").solution("b.sh", "echo 20");
    for (name, input) in [("0000", "10"), ("0001", "20"), ("0002", "80")] {
        project.file(format!("cases/p/in/{name}.txt"), input);
    }
    project
}

#[test]
fn solutions_are_compared_by_total_mean_and_the_best_on_each_case() {
    let project = optimising("max", "");
    let outcome = project.run("--html h.html --markdown m.md").exits(0).scores("a.sh=110 b.sh=60");
    let outcome = outcome.says("0002    80    20").says("a.sh        110  36.6667       83.33%     1");
    outcome.says("b.sh         60       20       75.00%     1").says("a.sh wins on 0002").says("b.sh wins on 0000");
    assert!(project.read("h.html").contains("<title>b.sh on 0002: AC, 25%</title>"));
    assert!(project.read("m.md").contains("| a.sh | 110 | 36.6667 | 83.33% | 1 |"));
    optimising("min", "").run("").exits(0).says("lower is better").says("a.sh wins on 0000");
    project.judge("exec p/a --case 0002").exits(0).says("score 80");
}

#[test]
fn a_failure_is_never_the_lowest_score() {
    for source in ["echo 0", "exit 1"] {
        let project = optimising("min", "expect = { b = { score = [0, 100] } }");
        let outcome = project.solution("b.sh", source).run("").exits(1).scores("a.sh=110 b.sh=null");
        outcome.says("a.sh wins on 0000, 0001, 0002").says("it has no score, because a case failed");
    }
    optimising("max", "")
        .solution("b.sh", "echo 0")
        .run("")
        .exits(1)
        .gives("a.sh=AC b.sh=WA")
        .scores("a.sh=110 b.sh=0");
}

#[test]
fn each_protocol_gives_the_score_and_must() {
    for (protocol, script, score) in [
        ("testlib", "echo points 1500000.5 >&2; exit 7", "1500000.5"),
        ("kattis", "echo -3 > $3/score.txt; exit 42", "-3"),
        ("cms", "echo 9007199254740991", "9007199254740991"),
        ("atcoder", "echo 'Score = 1 said the solution' >&2; echo Score = 7 >&2", "7"),
        ("testlib", "exit 0", "null"),
        ("kattis", "exit 42", "null"),
        ("atcoder", "echo Score = many", "null"),
    ] {
        let checker = format!("checker = {{ source = 'score.sh', protocol = '{protocol}' }}");
        let project = Fixture::new(&format!("[puzzle.p]\nobjective = 'max'\n{checker}"));
        let outcome = project.file("score.sh", script).solution("a.sh", "").file("cases/p/1.in", "").run("");
        outcome.exits(if score == "null" { 2 } else { 0 }).scores(&format!("a.sh={score}"));
    }
}

#[test]
fn a_baseline_compares_the_cases_that_both_runs_have() {
    let project = optimising("min", "");
    project.judge("--json base.json").exits(0);
    project.file("cases/p/in/0003.txt", "5").run("--baseline base.json").exits(0);
    project.solution("b.sh", "echo 21").run("--baseline base.json").exits(1).says("60 → 63");
    for shard in 1..=2 {
        project.judge(&format!("--baseline base.json --shard {shard}/2 --json {shard}.json"));
    }
    project.run("merge 1.json 2.json").exits(1).says("60 → 63").scores("a.sh=115 b.sh=84");
}

#[test]
fn losing_the_total_is_worse_than_any_total() {
    let project = optimising("min", "expect = { b = 'RE' }");
    project.solution("b.sh", "echo 20").judge("--json base.json");
    project.solution("b.sh", "exit 1").run("--baseline base.json").exits(1).says("60 → none");
}

#[test]
fn stress_needs_no_answer_and_finds_an_invalid_output() {
    let project = optimising("max", "generator = 'make.sh'");
    project.file("make.sh", "echo $1").judge("stress p --runs 5").exits(0);
    project.file("make.sh", "echo $(($1 - 3))").judge("stress p --runs 5").exits(1).says("Score = 0");
}

#[test]
fn settings_that_cannot_give_a_score_are_refused() {
    for (config, cause) in [
        ("objective = 'max'", "needs a checker or an interactor"),
        ("checker = { source = 'x.sh', protocol = 'atcoder' }", "set objective"),
        (
            "objective = 'max'\nchecker = 'x.sh'\ngroup = [{ name = '1', points = 1 }]",
            "either groups with points or an objective",
        ),
    ] {
        let project = Fixture::new(&format!("[puzzle.p]\n{config}"));
        project.file("x.sh", "").solution("a.sh", "").case("1", "", "").judge("").exits(2).says(cause);
    }
}
