//! `--shard` and `judge merge`.

use serde_json::Value;

use crate::baseline::changes;
use crate::support::{Fixture, Outcome};

/// Its cases are 1 to 7, each its own input and answer.
fn project(config: &str) -> Fixture {
    let project = Fixture::new(config);
    for number in 1..=7 {
        project.case(&number.to_string(), format!("{number}\n"), format!("{number}\n"));
    }
    project.solution("right.sh", "cat");
    project
}

const WRONG_ON_5: &str = "tr 5 6";
const AGAINST_OLD: &str = "--baseline old.json --slowdown-floor 60s";

fn merged(project: &Fixture, count: usize, args: &str) -> Outcome {
    for index in 1..=count {
        project.judge(&format!("--shard {index}/{count} --json {index}.json {args}"));
    }
    project.run(&(1..=count).rev().fold("merge".to_owned(), |line, index| format!("{line} {index}.json")))
}

fn unmeasured(value: &Value) -> Value {
    let is_measured =
        |key: &str| ["cpu_ms", "wall_ms", "idle_ms", "elapsed_ms", "time_ms", "memory_kib"].contains(&key);
    match value {
        Value::Array(items) => items.iter().map(unmeasured).collect(),
        Value::Object(fields) => {
            fields.iter().filter(|(key, _)| !is_measured(key)).map(|(key, value)| (key, unmeasured(value))).collect()
        }
        other => other.clone(),
    }
}

#[track_caller]
fn merged_like_the_whole(project: &Fixture, count: usize, args: &str) -> Outcome {
    let (merged, whole) = (merged(project, count, args), project.run(args));
    assert_eq!((merged.code, unmeasured(&merged.json)), (whole.code, unmeasured(&whole.json)), "{merged}");
    merged
}

#[test]
fn shards_are_even_and_keep_a_case_together() {
    let project = project("");
    project.solution("wrong.sh", WRONG_ON_5);
    project.run("--shard 1/3").exits(0).gives_cases("right.sh", "1=AC 4=AC 7=AC").says("shard 1/3");
    project.run("--shard 2/3").exits(1).gives_cases("right.sh", "2=AC 5=AC").gives_cases("wrong.sh", "2=AC 5=WA");
    project.run("--shard 3/3").exits(0).gives_cases("right.sh", "3=AC 6=AC");
    project.run("--shard 9/9").exits(0);
    for bad in ["0/3", "4/3", "3"] {
        project.judge(&format!("--shard {bad}")).exits(2);
    }
}

#[test]
fn the_merge_is_the_unsharded_report() {
    let project = project("");
    merged_like_the_whole(&project, 1, "").exits(0);
    project.solution("wrong.sh", WRONG_ON_5).solution("crash.sh", "exit 3").solution("broken.c", "int main( {");
    project.file("solutions/q/a.sh", "cat").file("cases/q/open.in", "1\n");
    merged_like_the_whole(&project, 3, "").exits(1).gives("broken.c=CE crash.sh=RE right.sh=AC wrong.sh=WA a.sh=NOANS");
    merged_like_the_whole(&project, 3, "p/wrong --case 5").exits(1);
    project.config("[puzzle.q]\nvalidator = \"no.sh\"").file("no.sh", "exit 1");
    merged_like_the_whole(&project, 2, "q").exits(2);
}

#[test]
fn an_expected_failure_is_decided_at_the_merge() {
    let project = project("[puzzle.p]\nexpect = { wrong = \"WA\" }");
    project.solution("wrong.sh", WRONG_ON_5).run("--shard 1/3").exits(0);
    merged_like_the_whole(&project, 3, "").exits(0);
    project.solution("wrong.sh", "cat").run("--shard 2/3").exits(0);
    merged_like_the_whole(&project, 3, "").exits(1).says("expected WA on some case");
}

#[test]
fn changes_from_the_baseline_are_merged() {
    let project = project("");
    project.solution("a.sh", WRONG_ON_5).solution("old.sh", "cat").judge("--json old.json");
    std::fs::remove_file(project.path("solutions/p/old.sh")).unwrap();
    project.solution("a.sh", "tr 1 2").solution("new.sh", "cat");
    let outcome = merged_like_the_whole(&project, 3, AGAINST_OLD);
    assert_eq!(changes(&outcome), ["newly_failing a.sh 1", "fixed a.sh 5", "new new.sh *", "gone old.sh *"]);
}

#[test]
fn a_change_in_an_expected_failure_is_decided_at_the_merge() {
    let project = project("[puzzle.p]\nexpect = { a = \"WA\" }");
    for (before, after, code, expected) in [
        (WRONG_ON_5, WRONG_ON_5, 0, ""),
        (WRONG_ON_5, "cat", 1, "newly_failing a.sh *, changed a.sh 5"),
        ("cat", "cat", 1, "still_failing a.sh *"),
        ("cat", WRONG_ON_5, 0, "changed a.sh 5, fixed a.sh *"),
    ] {
        project.solution("a.sh", before).judge("--json old.json");
        let outcome = merged_like_the_whole(project.solution("a.sh", after), 3, AGAINST_OLD).exits(code);
        assert_eq!(changes(&outcome).join(", "), expected);
    }
}

#[test]
fn what_follows_three_timeouts_is_skipped_at_the_merge() {
    let project = project("");
    project.solution("a.sh", "cat").judge("--json old.json");
    project.solution("a.c", crate::support::c("burn(3);"));
    project.file("old.json", project.read("old.json").replace("a.sh", "a.c"));
    let outcome = merged(&project, 3, &format!("p/a.c --time-limit 20ms {AGAINST_OLD}"))
        .exits(1)
        .gives_cases("a.c", "1=TLE 2=TLE 3=TLE 4=SKIP 5=SKIP 6=SKIP 7=SKIP");
    assert_eq!(changes(&outcome), ["newly_failing a.c 1", "newly_failing a.c 2", "newly_failing a.c 3"]);
}

#[test]
fn shards_that_do_not_make_one_run_are_refused() {
    let project = project("");
    merged(&project, 3, "").exits(0);
    project.judge("merge 2.json").exits(2).says("missing shards: 1/3, 3/3");
    project.judge("merge 1.json 2.json 3.json 2.json").exits(2).says("shard 2/3 is given twice");
    project.judge("--json old.json");
    project.judge("merge old.json").exits(2).says("it is not a shard");

    let with_third = |args: &str| {
        project.judge(&format!("--json other.json --shard {args}")).exits(0);
        project.judge("merge 1.json 2.json other.json").exits(2)
    };
    with_third("3/4").says("it is shard 3/4");
    with_third("3/3 --time-limit 9").says("different plan");
    with_third(&format!("3/3 {AGAINST_OLD}")).says("different plan");
    project.case("1", "other\n", "other\n");
    with_third("3/3").says("different plan");
}

#[test]
fn shards_may_run_in_different_folders() {
    let (here, there) = (project(""), project(""));
    here.judge("--shard 1/2 --json 1.json").exits(0);
    here.file("2.json", there.judge("--shard 2/2 --json -").exits(0).stdout);
    here.judge("merge 1.json 2.json").exits(0).says("7 runs");
}
