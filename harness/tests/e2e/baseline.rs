//! `--baseline`. Times in a baseline are set by the test, so that no measurement decides anything.

use serde_json::{Value, json};

use crate::support::{Fixture, Outcome};

/// Saves this run, changed by `edit`, as old.json.
fn record(project: &Fixture, edit: impl FnOnce(&mut Value)) {
    let mut report = project.run("").json;
    edit(&mut report);
    project.file("old.json", report.to_string());
}

/// Gives every result this time.
fn taking(ms: f64) -> impl FnOnce(&mut Value) {
    move |report| {
        for solution in report["solutions"].as_array_mut().unwrap() {
            for result in solution["cases"].as_array_mut().unwrap() {
                (result["cpu_ms"], result["wall_ms"], result["idle_ms"]) = (json!(ms), json!(ms), json!(0));
            }
        }
    }
}

/// Each as `kind solution case`.
pub fn changes(outcome: &Outcome) -> Vec<String> {
    let describe =
        |change: &Value| ["kind", "solution", "case"].map(|key| change[key].as_str().unwrap_or("*")).join(" ");
    outcome.json["baseline"].as_array().unwrap().iter().map(describe).collect()
}

#[test]
fn every_kind_of_change_is_listed() {
    let project = Fixture::new("");
    project.case("1", "1\n", "1\n").case("2", "2\n", "2\n").case("3", "1\n", "1\n");
    project.solution("a.sh", "echo 1").solution("old.sh", "cat");
    record(&project, taking(9999.0));
    assert_eq!(
        changes(&project.run("--baseline old.json").exits(1).says("nothing has changed")),
        ["still_failing a.sh 2"]
    );

    for gone in ["solutions/p/old.sh", "cases/p/3.in", "cases/p/3.out"] {
        std::fs::remove_file(project.path(gone)).unwrap();
    }
    project.solution("a.sh", "echo 2").solution("new.sh", "cat").case("4", "2\n", "2\n");
    let outcome = project.run("--baseline old.json").exits(1).says("AC → WA").says("WA → AC");
    assert_eq!(
        changes(&outcome),
        ["newly_failing a.sh 1", "fixed a.sh 2", "new a.sh 4", "new new.sh *", "gone a.sh 3", "gone old.sh *"]
    );
    // What was only left out is not gone.
    assert_eq!(changes(&project.run("p/a --case 2 --baseline old.json").exits(0)), ["fixed a.sh 2"]);
}

#[test]
fn a_slowdown_must_pass_the_ratio_and_the_floor() {
    let project = Fixture::new("");
    project.case("1", "", "").solution("a.c", crate::support::c("burn(0.04);"));
    record(&project, taking(1.0));
    assert!(changes(&project.run("--baseline old.json").exits(0).says("1 unchanged program not timed")).is_empty());
    project.solution("a.c", crate::support::c("burn(0.041);"));
    let outcome = project.run("--baseline old.json --junit j.xml --markdown m.md --html h.html");
    assert_eq!(changes(&outcome.exits(1).gives("a.c=AC").says("1 case slower")), ["slower a.c 1"]);
    assert!(project.read("j.xml").contains("type=\"slower\""));
    assert!(project.read("m.md").contains("| slower | p/a.c on 1 |"));
    assert!(project.read("h.html").contains("<td>slower</td><td>p/a.c on 1</td>"));
    project
        .run_with("--baseline old.json", |command| command.env("GITHUB_ACTIONS", "true"))
        .says("::error file=solutions/p/a.c,line=1,title=p/a.c got slower::");
    project.run("--baseline old.json --slowdown-ratio 9999").exits(0);
    project.run("--baseline old.json --slowdown-floor 10s").exits(0);
}

#[test]
fn a_slowdown_that_does_not_hold_is_noise() {
    let project = Fixture::new("");
    let flag = project.outside("flag");
    project.case("1", "", "").solution("a.sh", format!("if rm {}; then sleep 0.7; fi", flag.display()));
    record(&project, taking(200.0));
    std::fs::write(flag, "").unwrap();
    let outcome =
        project.solution("a.sh", project.read("solutions/p/a.sh") + " # edited").run("--baseline old.json").exits(0);
    assert!(outcome.figure("a.sh", 0, "wall_ms") >= 700.0 && !changes(&outcome).contains(&"slower a.sh 1".to_owned()));
}

#[test]
fn a_slowdown_that_is_spread_over_the_cases_counts_and_so_does_memory() {
    let project = Fixture::new("");
    (1..=12).for_each(|name| _ = project.case(&name.to_string(), "", ""));
    record(project.solution("a.c", crate::support::c("")), taking(1.0));
    let outcome = project.solution("a.c", crate::support::c("burn(0.01);")).run("--baseline old.json").exits(1);
    assert_eq!(changes(&outcome)[0], "slower a.c *");
    let outcome =
        project.solution("a.c", crate::support::c("touch(30);")).run("--baseline old.json --slowdown-ratio 9999");
    assert!(changes(&outcome.exits(1))[0].starts_with("more_memory a.c"));
}

#[test]
fn a_changed_module_or_input_is_seen() {
    let project = Fixture::new("");
    project.case("1", "", "").solution("_work.py", "").solution("a.py", "import _work");
    record(&project, taking(1.0));
    project.run("--baseline old.json --slowdown-floor 0").exits(0);
    project.solution("_work.py", "import time; time.sleep(0.2)").run("--baseline old.json").exits(1).says("slower");
    assert_eq!(changes(&project.case("1", "larger", "").run("--baseline old.json").exits(0)), ["new a.py 1"]);
}

#[test]
fn a_partial_report_is_no_baseline_and_does_not_replace_one() {
    let project = Fixture::new("");
    project.case("1", "", "").case("2", "", "").solution("a.sh", "false").solution("b.sh", "true");
    for (args, cause) in
        [("--case 1", "some of the cases"), ("--shard 1/2", "one shard"), ("-j1 --fail-fast", "--fail-fast")]
    {
        project.judge(&format!("{args} --json old.json"));
        project.judge("--baseline old.json").exits(2).says("old.json").says(cause);
    }
    project.judge("p/a --json old.json");
    project.judge("p/b --baseline old.json").exits(2).says("nothing to compare");

    record(project.solution("a.sh", "true"), taking(9999.0));
    let stored = project.read("old.json");
    project.solution("c.sh", "false");
    for (args, cause) in [("", "failed"), ("p/a", "is partial"), ("p/a p/b --case 1", "is partial")] {
        project.judge(&format!("{args} --baseline old.json --json ./old.json")).says(&format!("this run {cause}"));
        assert_eq!(project.read("old.json"), stored);
    }
    project.solution("c.sh", "true").judge("--baseline old.json --json old.json").exits(0);
    assert!(project.read("old.json").contains("c.sh"));
}

#[test]
fn an_expected_failure_that_stops_or_starts_is_a_change() {
    let project = Fixture::new("[puzzle.p]\nexpect = { a = \"WA\" }");
    project.case("1", "1\n", "1\n").solution("a.sh", "echo 2");
    record(&project, taking(9999.0));
    project.solution("a.sh", "cat");
    assert_eq!(changes(&project.run("--baseline old.json").exits(1)), ["newly_failing a.sh *", "changed a.sh 1"]);
    record(&project, taking(9999.0));
    project.solution("a.sh", "echo 2");
    assert_eq!(changes(&project.run("--baseline old.json").exits(0)), ["changed a.sh 1", "fixed a.sh *"]);
}

#[test]
fn another_kind_of_machine_gets_a_warning() {
    let project = Fixture::new("");
    project.case("1", "", "").solution("a.sh", "true");
    record(&project, |report| {
        report["machine"]["cpu"] = json!("Abacus");
        taking(9999.0)(report);
    });
    project.run("--baseline old.json").exits(0).says("another kind of machine (Abacus");
}

#[test]
fn a_baseline_must_be_a_report() {
    let project = Fixture::new("");
    project.case("1", "", "").solution("a.sh", "true");
    project.judge("--baseline old.json").exits(2).says("old.json");
    project.file("old.json", "[]").judge("--baseline old.json").exits(2).says("not a judge report");
    project.file("old.json", "{\"version\": 2}").judge("--baseline old.json").exits(2).says("version 2");
}
