//! Groups with points, in judge.toml.

use std::fs;
#[cfg(unix)]
use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use crate::support::{Fixture, Outcome, c, has};

const GROUPS: &str = "[[puzzle.p.group]]\nname = 'small'\npoints = 30\n\
    [[puzzle.p.group]]\nname = 'even'\ncases = ['*/2', 'large/4']\npoints = 20\nscoring = 'sum'\n\
    [[puzzle.p.group]]\nname = 'large'\npoints = 50\nneeds = ['small']\n";

/// Each case's input and answer are its name. `a.sh` fails those that match the shell pattern, and logs its runs.
fn failing(pattern: &str, config: &str) -> Fixture {
    let project = Fixture::new(&format!("[puzzle.p]\n{config}\n{GROUPS}"));
    for name in ["large/1", "large/2", "large/3", "large/4", "sample", "small/1", "small/2", "small/3"] {
        project.case(name, name, name);
    }
    fail(&project, pattern);
    project
}

fn fail(project: &Fixture, pattern: &str) {
    let log = project.outside("log").display().to_string();
    project.solution("a.sh", format!("n=$(cat); echo $n >> {log}; case $n in {pattern}) echo no;; *) echo $n;; esac"));
}

fn runs(project: &Fixture) -> String {
    let log = fs::read_to_string(project.outside("log")).unwrap();
    fs::remove_file(project.outside("log")).unwrap();
    Vec::from_iter(log.lines()).join(" ")
}

/// All that must not depend on how a run was split up.
fn gist(outcome: &Outcome) -> Value {
    let solution = outcome.solution("a.sh");
    let of_case = |result: &Value| json!([result["case"], result["verdict"], result["score"], result["message"]]);
    let cases = Vec::from_iter(solution["cases"].as_array().unwrap().iter().map(of_case));
    json!([outcome.code, solution["score"], solution["groups"], cases])
}

/// A checker in this protocol, which runs the solution's output as shell. The group `g` has two cases and 10 points.
fn marked(protocol: &str, first: &str) -> Outcome {
    let checker = format!("checker = {{ source = 'check.sh', protocol = '{protocol}' }}");
    let project = Fixture::new(&format!("[puzzle.p]\n{checker}\n[[puzzle.p.group]]\nname = 'g'\npoints = 10"));
    let accepts = match protocol {
        "kattis" => "exit 42",
        _ => "echo 1",
    };
    project.file("check.sh", ". \"$1\"").solution("a.sh", "").case("g/1", first, "").case("g/2", accepts, "").run("")
}

#[test]
fn groups_give_a_table_and_a_total() {
    let outcome = failing("large/2", "").run("").exits(1).scores("a.sh=43.333333333").says("100 points");
    let expected = json!([
        { "group": "small", "verdict": "AC", "score": 30, "max_score": 30 },
        { "group": "even", "verdict": "WA", "score": 13.333333333, "max_score": 20 },
        { "group": "large", "verdict": "WA", "score": 0, "max_score": 50 },
    ]);
    assert_eq!(outcome.solution("a.sh")["groups"], expected);
}

#[test]
fn every_format_has_the_table() {
    let project = failing("large/1", "");
    project.run("--markdown m.md --html h.html --junit j.xml").says("a.sh         30    20   WA 0     50");
    assert!(project.read("m.md").contains("| a.sh | 30 | 20 | WA 0 | 50 |\n| out of | 30 | 20 | 50 | 100 |"));
    assert!(project.read("h.html").contains("<td class=\"bad\">WA 0</td><td class=\"expected\">50</td>"));
    assert!(project.read("j.xml").contains("<property name=\"score\" value=\"50\"/>"));
    project.judge("list").exits(0).says("small (30), even (20), large (50)");
}

#[test]
fn a_settled_or_barred_group_runs_no_further_and_a_shared_case_runs_once() {
    let project = failing("small/1", "");
    let cases = "large/1=SKIP large/2=AC large/3=SKIP large/4=AC sample=AC small/1=WA small/2=AC small/3=SKIP";
    project
        .run("-j1")
        .scores("a.sh=20")
        .gives_cases("a.sh", cases)
        .says("nothing for large: small did not pass in full");
    assert_eq!(runs(&project), "sample small/1 small/2 large/2 large/4");
    project.run("-j1 --run-all").scores("a.sh=20").never_says("not judged after");
    assert_eq!(runs(&project).split(' ').count(), 8);
}

#[test]
fn timeouts_skip_nothing_in_another_group_or_in_a_sum() {
    if !has(&["gcc"]) {
        return;
    }
    let project = Fixture::new(
        "[puzzle.p]\ntime_limit = '50ms'\n[[puzzle.p.group]]\nname = 'a'\npoints = 100\nscoring = 'sum'\n\
         [[puzzle.p.group]]\nname = 'b'\npoints = 1",
    );
    project.solution("a.c", c("if (getchar() == 's') burn(2);")).case("a/5", "", "").case("b/1", "", "");
    (1..5).for_each(|number| _ = project.case(&format!("a/{number}"), "s", ""));
    project.run("").scores("a.c=21");
}

#[test]
fn an_expected_failure_skips_no_case_that_could_fail_in_another_way() {
    let project = failing("small/1", "expect = { a = ['WA'] }");
    project.run("").exits(0).never_says("not judged after");
    project.config(&format!("[puzzle.p]\nexpect = {{ a = 'RE' }}\n{GROUPS}")).run("").exits(1);
}

#[test]
fn scores_are_the_same_at_any_job_count_and_through_shards() {
    for pattern in ["small/2", "large/[13]", "none"] {
        let project = failing(pattern, "expect = { a = { score = [40, 60] } }");
        let whole = gist(&project.run("-j1"));
        assert_eq!(gist(&project.run("-j8")), whole);
        for shard in 1..=3 {
            project.judge(&format!("--shard {shard}/3 --json {shard}.json")).exits(0);
        }
        assert_eq!(gist(&project.run("merge 1.json 2.json 3.json")), whole);
    }
}

#[test]
fn the_expected_score_decides_the_exit_code() {
    for (score, code) in [("50", 0), ("[10, 50]", 0), ("49.9", 1), ("[51, 100]", 1)] {
        let outcome = failing("large/1", &format!("expect = {{ a = {{ score = {score} }} }}")).run("").exits(code);
        outcome.says(if code == 0 { "WA (expected)" } else { "but it scores 50" });
    }
    let project = failing("none", "expect = { a = { score = 50 } }");
    project.run("").exits(1).says("expected a score of 50, but it scores 100");
    project.run("--case small").exits(0).scores("a.sh=null");
    project.solution("a.sh", "").file("cases/p/small/9.in", "").run("--run-all").exits(1).says("NOANS");
}

#[test]
fn a_baseline_catches_a_worse_score_in_a_whole_run_and_in_a_merge() {
    let project = failing("large/1", "expect = { a = { score = [0, 100] } }");
    project.judge("--json base.json").exits(0);
    fail(&project, "none");
    project.run("--baseline base.json").exits(0);
    fail(&project, "small/1");
    let outcome = project.run("--baseline base.json --junit j.xml").exits(1).says("50 → 20").says("1 score worse");
    assert_eq!(outcome.json["baseline"][0]["kind"], "worse");
    assert!(project.read("j.xml").contains("type=\"worse\""));
    for shard in 1..=2 {
        project.judge(&format!("--baseline base.json --shard {shard}/2 --json {shard}.json"));
    }
    project.run("merge 1.json 2.json").exits(1).says("50 → 20");
}

#[test]
#[cfg(target_os = "linux")]
fn a_change_of_points_holds_for_reused_results() {
    let project = failing("none", "");
    project.run("--incremental").scores("a.sh=100");
    project.config(&GROUPS.replace("30", "3")).run("--incremental").says("8 results reused").scores("a.sh=73");
}

#[test]
fn each_protocol_gives_partial_outcomes() {
    for (protocol, script) in [
        ("testlib", "echo points 0.25 nearly >&2; exit 7"),
        ("testlib", "echo 'partially correct (25) nearly' >&2; exit 25"),
        ("kattis", "echo 0.25 > $3/score_multiplier.txt; exit 42"),
        ("kattis", "echo 0.25 > $3/score.txt; exit 42"),
        ("cms", "echo 0.25"),
    ] {
        let outcome = marked(protocol, script).exits(1).scores("a.sh=2.5").gives_cases("a.sh", "g/1=WA g/2=AC");
        assert_eq!(outcome.says("scored 0.25 of 1").figure("a.sh", 0, "score"), 0.25);
    }
    marked("testlib", "echo points 1 >&2; exit 7").exits(0).scores("a.sh=10");
}

#[test]
fn what_a_checker_logs_or_quotes_gives_no_points() {
    marked("testlib", "echo points 1 >&2; echo points 0.25 >&2; exit 7").scores("a.sh=2.5");
    marked("testlib", "echo 'wrong answer found partially correct (100)' >&2; exit 1").scores("a.sh=0");
}

#[test]
fn a_score_that_is_out_of_range_missing_or_no_number_is_je() {
    for (protocol, script, cause) in [
        ("testlib", "echo points 1.5 >&2; exit 7", "not from 0 to 1"),
        ("testlib", "echo points nan >&2; exit 7", "not a number"),
        ("testlib", "echo points points_info=x >&2; exit 7", "not `points N`"),
        ("testlib", "echo 'partially correct (101)' >&2; exit 101", "not from 0 to 1"),
        ("kattis", "echo -1 > $3/score.txt; exit 42", "not from 0 to 1"),
        ("kattis", "echo 1 1 > $3/score.txt; exit 42", "not a number"),
        ("kattis", "touch $3/score.txt; exit 42", "not a number"),
        ("kattis", "echo 1 | tee $3/score.txt > $3/score_multiplier.txt; exit 42", "wrote both"),
        ("kattis", "echo 1 > $3/score.txt; exit 43", "rejected the output, but wrote score.txt"),
        ("cms", "echo 2", "not a score from 0 to 1"),
    ] {
        marked(protocol, script).exits(2).gives("a.sh=JE").scores("a.sh=null").says(cause);
    }
}

#[test]
#[cfg(unix)]
fn cases_that_are_the_same_files_run_once() {
    let project = failing("none", "");
    for ending in ["in", "out"] {
        symlink(format!("../small/1.{ending}"), project.path(format!("cases/p/large/5.{ending}"))).unwrap();
    }
    symlink("../small/1.in", project.path("cases/p/large/6.in")).unwrap();
    let outcome = project.file("cases/p/large/6.out", "another").run("").exits(1).says("9 runs");
    assert_eq!([4, 5].map(|case| outcome.figure("a.sh", case, "score")), [1.0, 0.0]);
    assert_eq!(runs(&project).matches("small/1").count(), 2);
}

#[test]
fn a_mistake_in_the_groups_is_named() {
    let group = |name: &str, more: &str| format!("[[puzzle.p.group]]\nname = '{name}'\npoints = 1\n{more}\n");
    for (config, cause) in [
        (group("g", "needs = ['gg']"), "there is no group `gg`"),
        (group("g", "needs = ['h']") + &group("h", "needs = ['g']"), "needs itself"),
        (group("g", "") + &group("g", ""), "a name of its own"),
        (group("g", "scoring = 'max'"), "unknown value `max`"),
        (group("g", "").replace('1', "-1"), "points are a number from 0"),
        (group("h", ""), "the group h has no cases"),
        ("[puzzle.p]\nexpect = { a = { score = 1 } }".to_owned(), "the puzzle has no scores"),
        ("[puzzle.p]\nexpect = { a = { score = [2, 1] } }\n".to_owned() + &group("g", ""), "the lower end first"),
    ] {
        Fixture::new(&config).solution("a.sh", "").case("g/1", "", "").judge("").exits(2).says(cause);
    }
}
