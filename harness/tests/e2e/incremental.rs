//! `--incremental`.

use crate::support::Fixture;

/// The results that were not reused, as `a1 b2`.
fn fresh(project: &Fixture, args: &str) -> String {
    let outcome = project.run(args);
    let mut names = Vec::new();
    for solution in outcome.json["solutions"].as_array().unwrap() {
        for result in solution["cases"].as_array().unwrap().iter().filter(|result| result["reused"] != true) {
            names.push(format!("{}{}", &solution["solution"].as_str().unwrap()[..1], result["case"].as_str().unwrap()));
        }
    }
    names.join(" ")
}

const ALL: &str = "a1 a2 b1 b2";

fn project(config: &str) -> Fixture {
    let project = Fixture::new(config);
    project.case("1", "1\n", "1\n").case("2", "2\n", "2\n").solution("a.sh", "cat").solution("b.sh", "cat -");
    project
}

#[test]
#[cfg(target_os = "linux")]
fn only_accepted_results_are_reused_and_only_on_request() {
    let project = project("");
    project.solution("b.sh", format!("cat >> {}; echo 1", project.outside("log").display()));
    assert_eq!(fresh(&project, "--incremental -j 1"), ALL);
    project.file("../log", "").run("--incremental").exits(1).says("3 results reused · 1 run");
    assert_eq!(project.read("../log"), "2\n");
    assert_eq!(fresh(&project, ""), ALL);
}

#[test]
#[cfg(target_os = "linux")]
fn a_changed_file_is_judged_again() {
    let project = project("");
    assert_eq!(fresh(&project, "--incremental"), ALL);
    assert_eq!(fresh(project.solution("a.sh", "cat"), "--incremental"), "");
    assert_eq!(fresh(project.solution("a.sh", "cat;"), "--incremental"), "a1 a2");
    assert_eq!(fresh(project.file("cases/p/1.in", "1 \n"), "--incremental"), "a1 b1");
    assert_eq!(fresh(project.file("cases/p/2.out", "3\n"), "--incremental"), "a2 b2");
}

#[test]
fn a_changed_setting_is_judged_again() {
    let project = project("");
    for setting in [
        "time_limit = 3",
        "memory_limit = 300",
        "output_limit = 1",
        "compare = \"exact\"",
        "tolerance = 0.1",
        "input = \"raw\"",
    ] {
        project.config("").run("--incremental").exits(0);
        assert_eq!(fresh(project.config(&format!("[puzzle.p]\n{setting}")), "--incremental"), ALL, "{setting}");
    }
    assert_eq!(fresh(&project, "--incremental --time-limit 5"), ALL);
    project.file("judge.toml", project.read("judge.toml").replace("[\"sh\", ", "[\"sh\", \"-e\", "));
    assert_eq!(fresh(&project, "--incremental --time-limit 5"), ALL);
}

#[test]
#[cfg(target_os = "linux")]
fn a_changed_checker_or_validator_is_asked_again() {
    let project =
        project("[puzzle.p]\nvalidator = \"valid.sh\"\nchecker = { source = \"check.sh\", protocol = \"testlib\" }");
    project.file("check.sh", "true").file("valid.sh", "true").run("--incremental").exits(0);
    assert_eq!(fresh(&project, "--incremental"), "");
    assert_eq!(fresh(project.file("valid.sh", "exit 0"), "--incremental"), ALL);
    project.file("check.sh", "exit 1").run("--incremental").gives("a.sh=WA b.sh=WA");
}

#[test]
fn a_changed_header_is_judged_again() {
    let project = Fixture::new("");
    project.case("1", "", "").solution("a.c", "#include \"_code.h\"\nint main() { return CODE; }");
    project.solution("_code.h", "#define CODE 0\n").run("--incremental").exits(0);
    assert_eq!(fresh(&project, "--incremental"), "");
    project.solution("_code.h", "#define CODE 1\n").run("--incremental").gives("a.c=RE");
}

#[test]
fn a_command_is_never_reused_since_what_it_runs_is_unknown() {
    let project = Fixture::empty();
    project.file("outer.sh", format!(". {:?}", project.path("inner"))).file("test/1.in", "").file("test/1.out", "1");
    let run = || project.finish(&mut project.command(&["test", "--incremental", "--command", "sh outer.sh"]));
    project.file("inner", "echo 1");
    run().exits(0);
    project.file("inner", "echo 2");
    run().exits(1);
}
