//! What a run may leave behind: nothing.

use std::fs;

use rustix::process::Signal;

use crate::limits::{PLATFORMS, on_both_paths};
use crate::support::{Fixture, eventually, has};

/// Whether the process whose id is in this file is gone, or only waits to be reaped.
fn is_gone(project: &Fixture, id_file: &str) -> bool {
    let id = fs::read_to_string(project.outside(id_file)).unwrap();
    let state = project.finish(project.program("ps").args(["-o", "state=", "-p", id.trim()])).stdout;
    state.trim().is_empty() || state.trim().starts_with('Z')
}

fn leftovers(project: &Fixture) -> usize {
    fs::read_dir(project.outside("tmp")).unwrap().count()
}

#[test]
fn a_child_that_holds_stdout_is_killed_and_delays_nothing() {
    let project = Fixture::new("");
    let (id, survived) = (project.outside("id"), project.outside("survived"));
    project.solution("a.sh", format!("(sleep 9; touch {survived:?}) & echo $! > {id:?}; echo 1")).case("1", "", "1");
    for platform in PLATFORMS {
        project.run_with("", |command| command.env("JUDGE_PLATFORM", platform)).exits(0);
        eventually("the child is gone", || is_gone(&project, "id"));
        assert!(!survived.exists(), "it ended by itself");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_child_in_a_session_of_its_own_is_killed_too() {
    if !has(&["setsid", "ps"]) {
        return;
    }
    let project = Fixture::new("");
    let id = project.outside("id");
    project.solution(
        "a.sh",
        format!("setsid sh -c 'sleep 9 & echo $! > {id:?}; wait' & until [ -s {id:?} ]; do sleep 0.01; done; echo 1"),
    );
    project.case("1", "", "1").run("").exits(0);
    assert!(is_gone(&project, "id"));
}

#[test]
fn each_run_starts_in_an_empty_folder_and_leaves_no_file() {
    let project = Fixture::new("");
    project
        .solution("a.sh", "ls -A; mkdir -p a/b; touch a/b/c $TMPDIR/d; chmod 0 a/b a .")
        .solution("b.sh", "ls -A; rmdir $PWD");
    project.case("1", "", "").case("2", "", "").case("3", "", "");
    for outcome in on_both_paths(&project, "-j1") {
        outcome.exits(0);
    }
    assert_eq!(leftovers(&project), 0);
}

#[test]
fn a_case_cannot_be_altered_through_stdin() {
    let project = Fixture::new("[defaults]\ninput = 'raw'");
    project.solution("a.sh", "(echo x > /dev/stdin; echo x >&0) 2> /dev/null; true").case("1", "kept", "");
    for outcome in on_both_paths(&project, "") {
        outcome.exits(0);
    }
    assert_eq!(project.read("cases/p/1.in"), "kept");
}

#[test]
fn signals_end_everything_and_report_what_had_finished() {
    for platform in PLATFORMS {
        for (signal, code) in [(Signal::INT, Some(130)), (Signal::TERM, Some(143)), (Signal::KILL, None)] {
            let project = Fixture::new("[defaults]\ntime_limit = 60");
            let (id, finished) = (project.outside("id"), project.outside("finished"));
            project.solution(
                "a.sh",
                format!("read wait; [ $wait = no ] && exit; (sleep 9; touch {finished:?}) & echo $! > {id:?}; wait"),
            );
            project.case("1", "no\n", "").case("2", "yes\n", "");
            let mut command = project.command(&["-j1", "--json", "../report.json"]);
            command.env("JUDGE_PLATFORM", platform);
            let mut judge = project.start(command);
            eventually("the second case starts", || fs::read_to_string(&id).is_ok_and(|id| id.ends_with('\n')));

            assert_eq!(judge.stop(signal), code);
            if code.is_some() {
                assert_eq!(leftovers(&project), 0);
                assert!(judge.log().contains("1/2") && judge.log().contains("interrupted"), "{}", judge.log());
                assert!(project.read("../report.json").contains("\"ok\": false"));
            }
            eventually("nothing is left", || is_gone(&project, "id") && leftovers(&project) == 0);
            assert!(!finished.exists());
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_judges_own_failures_are_never_blamed_on_the_solution() {
    let project = Fixture::new("");
    project.solution("a.sh", "cat").case("1", "1", "1").case("2", "2", "2");
    let mut failures = 0;
    for descriptors in 4..32 {
        let script = format!("ulimit -n {descriptors}; exec \"$0\" -j2");
        let outcome = project.finish(project.program("sh").args(["-c", &script, env!("CARGO_BIN_EXE_judge")]));
        // A shell needs a descriptor above 10 for its script, so up to there it fails by itself.
        if outcome.code != Some(0) && descriptors > 11 {
            outcome.exits(2).says("Too many open files");
            failures += 1;
        }
    }
    assert!((1..20).contains(&failures), "{failures}");
    project
        .run_with("", |command| command.env("TMPDIR", "/nonexistent"))
        .exits(2)
        .says("cannot make a temporary folder");
}

#[test]
fn a_launcher_that_dies_is_replaced() {
    let project = Fixture::new("");
    project.solution("a.sh", "read act; [ $act = kill ] && kill -9 $PPID; [ $act = stop ] && kill -STOP $PPID; true");
    project.case("1", "kill\n", "").case("2", "stop\n", "").case("3", "no\n", "");
    project.run("-j1").exits(2).gives_cases("a.sh", "1=JE 2=AC 3=AC").says("the launcher has died");
}
