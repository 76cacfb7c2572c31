//! Verdicts do not depend on what else the machine is doing, or on the judge being held up.

use std::time::Duration;

#[cfg(unix)]
use rustix::process::Signal;

use crate::support::{Fixture, c, eventually, has};

/// A C statement that is slow only the first time that it is run with each argument.
fn slow_once(project: &Fixture, name: &str, seconds: f64) -> String {
    let start = project.outside("ran-");
    format!(
        "char path[999]; sprintf(path, \"%s%s\", {start:?}, {name}); if (open(path, O_CREAT | O_EXCL, 0600) >= 0) burn({seconds});"
    )
}

#[test]
fn a_timeout_that_passes_alone_is_no_timeout() {
    if !has(&["gcc"]) {
        return;
    }
    for (first_run, jobs) in [(0.45, "-j1"), (5.0, "-j2")] {
        let project = Fixture::new("[defaults]\ntime_limit = 0.4");
        project.solution("a.c", c(&format!("usleep(300000); {}", slow_once(&project, "\"\"", first_run))));
        project.case("1", "", "").case("2", "", "").run(jobs).exits(0);
        assert!(project.outside("ran-").exists());
    }
}

#[test]
fn a_real_timeout_does_not_vouch_for_the_others_and_so_hide_a_wrong_answer() {
    if !has(&["gcc"]) {
        return;
    }
    let project = Fixture::new("[puzzle.p]\ntime_limit = 0.3\nexpect = { a = 'TLE' }");
    let slow_at_first = slow_once(&project, "name", 5.0);
    project
        .solution("a.c", c(&format!("char name[9]; scanf(\"%s\", name); if (*name == '1') burn(5); {slow_at_first}")));
    project.case("1", "1", "").case("2", "2", "").case("3", "3", "").case("4", "4", "other");
    project.run("-j4").exits(1).gives_cases("a.c", "1=TLE 2=AC 3=AC 4=WA");
}

#[test]
fn bless_and_checkers_get_the_same_second_chance() {
    if !has(&["gcc"]) {
        return;
    }
    let project =
        Fixture::new("[puzzle.p]\ntime_limit = 0.3\nchecker_time_limit = 0.3\nchecker = { source = 'check.c' }");
    project.solution("a.c", c(&format!("char name[9]; scanf(\"%s\", name); {}", slow_once(&project, "name", 5.0))));
    project.file("check.c", c("")).file("cases/p/1.in", "1").file("cases/p/2.in", "2");
    project.judge("bless -j2").exits(0).says("2 answers written");

    let reads_case = "char name[9] = \"c\"; fscanf(fopen(argv[1], \"r\"), \"%s\", name + 1);";
    project.file("check.c", c(&format!("{reads_case} {}", slow_once(&project, "name", 5.0)))).run("-j2").exits(0);
}

#[test]
#[cfg(target_os = "linux")]
fn waiting_for_a_core_is_not_held_against_a_program() {
    if !has(&["gcc", "taskset"]) {
        return;
    }
    // On one core each run takes twelve times its 0.2 s, which is past its deadline of 1.5 s.
    let project = Fixture::new("[defaults]\ntime_limit = 0.25");
    let log = project.outside("log");
    project.solution("a.c", c(&format!("fputc('.', fopen({log:?}, \"a\")); burn(0.2);")));
    (1..=12).for_each(|number| _ = project.case(&number.to_string(), "", ""));
    let allowed = rustix::thread::sched_getaffinity(None).unwrap();
    let core = (0..).find(|&core| allowed.is_set(core)).unwrap().to_string();
    let args = ["-c", &core, env!("CARGO_BIN_EXE_judge"), "-j12", "--json", "-"];
    let report: serde_json::Value =
        serde_json::from_str(&project.finish(project.program("taskset").args(args)).exits(0).stdout).unwrap();
    let cases = report["solutions"][0]["cases"].as_array().unwrap();
    assert!(cases.iter().any(|case| case["wall_ms"].as_f64().unwrap() > 1500.0), "{report}");
    assert_eq!(project.read("../log").len(), 12, "none was run again");
}

#[test]
#[cfg(unix)]
fn waiting_for_a_suspended_judge_is_not_held_against_a_program() {
    let project = Fixture::new("[defaults]\ntime_limit = 0.2");
    let (log, go) = (project.outside("log"), project.outside("go"));
    project.solution("a.sh", format!("echo >> {log:?}; [ -e {go:?} ] || sleep 0.3; exec head -c 3000000 /dev/zero"));
    let mut judge = project.file("cases/p/1.in", "").start(project.command(&["bless"]));
    eventually("the solution starts", || log.exists());
    judge.signal(Signal::STOP);
    std::thread::sleep(Duration::from_millis(2500));
    project.file("../go", "");
    assert_eq!(judge.stop(Signal::CONT), Some(0), "{}", judge.log());
    assert_eq!(project.read("../log"), "\n", "it was run once");
}

#[test]
#[cfg(unix)]
fn a_kill_from_outside_is_tried_again_alone() {
    let project = Fixture::new("");
    let (ran, joined) = (project.outside("ran"), project.outside("joined"));
    let awaits_company = format!("for i in $(seq 300); do [ -e {joined:?} ] && break; sleep 0.01; done");
    project.solution("a.sh", format!("mkdir {ran:?} || exec touch {joined:?}; {awaits_company}; kill -9 $$"));
    project.case("1", "", "").case("2", "", "").run("-j2").exits(0);
    project.solution("a.sh", "kill -9 $$").run("-j2").gives("a.sh=RE").says("SIGKILL");
}
