//! Verdicts do not depend on what else the machine is doing, or on whether the judge is suspended.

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

/// A C statement that waits until it has been reached `count` times under this name, so that those runs overlap.
fn barrier(project: &Fixture, name: &str, count: usize) -> String {
    let path = project.outside(name);
    format!(
        "int arrivals = open({path:?}, O_CREAT | O_WRONLY | O_APPEND, 0600); write(arrivals, \".\", 1); \
         for (int i = 0; i < 900 && lseek(arrivals, 0, SEEK_END) < {count}; i++) usleep(10000);"
    )
}

#[test]
fn a_timeout_that_passes_alone_is_no_timeout() {
    if !has(&["gcc"]) {
        return;
    }
    // A run that had the machine to itself is repeated only after a near miss, which here is up to 1.25 s.
    for (first_run, jobs) in [(1.02, 1), (5.0, 2)] {
        let project = Fixture::new("[defaults]\ntime_limit = 1");
        project.solution("a.c", c(&(barrier(&project, "runs", jobs) + &slow_once(&project, "\"\"", first_run))));
        project.case("1", "", "").case("2", "", "").run(&format!("-j{jobs}")).exits(0);
        assert!(project.outside("ran-").exists());
    }
}

#[test]
fn a_real_timeout_does_not_vouch_for_the_others_and_so_hide_a_wrong_answer() {
    if !has(&["gcc"]) {
        return;
    }
    let project = Fixture::new("[puzzle.p]\ntime_limit = 0.3\nexpect = { a = 'TLE' }");
    let start = barrier(&project, "runs", 4) + "char name[9]; scanf(\"%s\", name); if (*name == '1') burn(5);";
    project.solution("a.c", c(&(start + &slow_once(&project, "name", 5.0))));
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
    let slow = |runs| barrier(&project, runs, 2) + &slow_once(&project, "name", 5.0);
    project.solution("a.c", c(&format!("char name[9]; scanf(\"%s\", name); {}", slow("solutions"))));
    project.file("check.c", c("")).file("cases/p/1.in", "1").file("cases/p/2.in", "2");
    project.judge("bless -j2").exits(0).says("2 answers written");

    let reads_case = "char name[9] = \"c\"; fscanf(fopen(argv[1], \"r\"), \"%s\", name + 1);";
    project.file("check.c", c(&format!("{reads_case} {}", slow("checkers")))).run("-j2").exits(0);
}

#[test]
#[cfg(target_os = "linux")]
fn waiting_for_a_core_is_not_held_against_a_program() {
    if !has(&["gcc", "taskset"]) {
        return;
    }
    // On one core each run takes sixteen times its 0.2 s, which is past its deadline of 1.8 s.
    let project = Fixture::new("[defaults]\ntime_limit = 0.4");
    let log = project.outside("log");
    project.solution("a.c", c(&format!("fputc('.', fopen({log:?}, \"a\")); burn(0.2);")));
    (1..=16).for_each(|number| _ = project.case(&number.to_string(), "", ""));
    let allowed = rustix::thread::sched_getaffinity(None).unwrap();
    let core = (0..).find(|&core| allowed.is_set(core)).unwrap().to_string();
    let args = ["-c", &core, env!("CARGO_BIN_EXE_judge"), "-j16", "--json", "-"];
    let report: serde_json::Value =
        serde_json::from_str(&project.finish(project.program("taskset").args(args)).exits(0).stdout).unwrap();
    let cases = report["solutions"][0]["cases"].as_array().unwrap();
    assert!(cases.iter().any(|case| case["wall_ms"].as_f64().unwrap() > 1800.0), "{report}");
    assert_eq!(project.read("../log").len(), 16, "none was run again");
}

#[test]
#[cfg(unix)]
fn waiting_for_a_suspended_judge_is_not_held_against_a_program() {
    let project = Fixture::new("[defaults]\ntime_limit = 0.2");
    let (log, pid) = (project.outside("log"), project.outside("pid"));
    // The solution itself suspends the judge, so that this always happens before it fills its pipe.
    let suspend = format!("read judge < {pid:?}; [ -e {log:?} ] || kill -STOP $judge");
    project.solution("a.sh", format!("{suspend}; echo >> {log:?}; exec head -c 3000000 /dev/zero"));
    let mut command = project.program("sh");
    command.args(["-c", &format!("echo $$ > {pid:?}; exec \"$0\" bless"), env!("CARGO_BIN_EXE_judge")]);
    let mut judge = project.file("cases/p/1.in", "").start(command);
    eventually("the solution suspends the judge", || log.exists());
    // The wall deadline is 1.4 s.
    std::thread::sleep(Duration::from_millis(2500));
    assert_eq!(judge.stop(Signal::CONT), Some(0), "{}", judge.log());
    assert_eq!(project.read("../log"), "\n", "it was run once");
}

#[test]
#[cfg(unix)]
fn a_kill_from_outside_is_tried_again_alone() {
    let project = Fixture::new("[defaults]\ntime_limit = 20");
    let (ran, joined) = (project.outside("ran"), project.outside("joined"));
    let awaits_company = format!("for i in $(seq 150); do [ -e {joined:?} ] && break; sleep 0.1; done");
    project.solution("a.sh", format!("mkdir {ran:?} || exec touch {joined:?}; {awaits_company}; kill -9 $$"));
    project.case("1", "", "").case("2", "", "").run("-j2").exits(0);
    project.solution("a.sh", "kill -9 $$").run("-j2").gives("a.sh=RE").says("SIGKILL");
}
