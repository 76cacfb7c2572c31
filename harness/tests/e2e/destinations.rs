//! Writing destroys nothing: not a log, a baseline, another report or a source.

#[cfg(unix)]
use std::os::unix::fs::symlink;

#[cfg(unix)]
use rustix::process::Signal;

use crate::support::{Fixture, Outcome, c, eventually, has};

fn project() -> Fixture {
    let project = Fixture::new("");
    project.solution("a.sh", "cat").case("1", "1\n", "1\n");
    project
}

/// The judge is `$0`.
fn in_shell(project: &Fixture, script: &str) -> Outcome {
    project.finish(project.program("sh").args(["-c", script, env!("CARGO_BIN_EXE_judge")]))
}

#[test]
#[cfg(unix)]
fn a_log_or_a_step_summary_is_added_to() {
    let project = project();
    for script in [
        "\"$0\" --markdown /dev/stderr 2>> log",
        "\"$0\" --markdown /dev/fd/1 >> log",
        "\"$0\" --markdown /dev/fd/3 3>> log",
        "\"$0\" --markdown log >> log",
        "GITHUB_STEP_SUMMARY=$PWD/log \"$0\" --markdown ./log",
    ] {
        in_shell(project.file("log", "precious\n"), script).exits(0);
        assert!(project.read("log").starts_with("precious\n## ✅"), "{script}: {}", project.read("log"));
    }
}

#[test]
#[cfg(unix)]
fn two_reports_cannot_share_a_file_under_two_names() {
    let project = project();
    symlink(".", project.path("here")).unwrap();
    for names in ["--json r --junit ./r", "--json new/r --html here/new/../new/r"] {
        project.judge(names).exits(2).says("two reports cannot both go to");
    }
    project.judge("--json /dev/null --junit /dev/null").exits(0);
}

#[test]
fn a_report_does_not_replace_what_the_command_reads() {
    let project = project();
    project.judge("--json base.json").exits(0);
    project.judge("--shard 1/1 --json shard.json").exits(0);
    for (command, file) in [
        ("--baseline base.json --junit", "base.json"),
        ("merge shard.json --html", "shard.json"),
        ("--json", "solutions/p/a.sh"),
        ("bench --json", "cases/p/1.out"),
        ("list --json", "judge.toml"),
    ] {
        let before = project.read(file);
        project.judge(&format!("{command} {file}")).exits(2).says("a report cannot replace it");
        assert_eq!(project.read(file), before);
    }
    project.judge("--baseline base.json --json base.json").exits(0);
}

#[test]
#[cfg(unix)]
fn an_interrupted_run_neither_replaces_a_baseline_nor_passes_for_one() {
    let project = project();
    project.judge("--json base.json").exits(0);
    let (good, started) = (project.read("base.json"), project.outside("started"));
    project.solution("a.sh", format!("touch {started:?}; sleep 9"));
    for report in ["base.json", "new.json"] {
        let mut judge = project.start(project.command(&["--time-limit", "20", "--json", report]));
        eventually("the run starts", || std::fs::remove_file(&started).is_ok());
        assert_eq!(judge.stop(Signal::INT), Some(130));
    }
    assert_eq!(project.read("base.json"), good);
    project
        .solution("a.sh", "cat")
        .judge("--baseline new.json")
        .says("warning: the baseline is of a run that was interrupted");
}

#[test]
#[cfg(target_os = "linux")]
fn a_limit_on_the_size_of_files_gives_a_clear_error_and_no_draft() {
    if !has(&["gcc"]) {
        return;
    }
    let project = project();
    project.file("small", "1").file("large", "1".repeat(1 << 20));
    let (before, limited) =
        (project.files(""), |args: &str| in_shell(&project, &format!("ulimit -f 100; exec \"$0\" {args}")));
    limited("add p 2 --input small --answer large").exits(2).says("cases/p/2.out").says("File too large");
    assert_eq!(project.files(""), before);

    project.solution("a.sh", "exec head -c 1000000 /dev/zero > notes").solution("b.c", c(""));
    limited("p/a").exits(2).says("`ulimit -f`");
    limited("p/b").exits(2).says("the compiler could not do its work");
}

#[test]
fn a_cache_that_takes_no_more_costs_a_warning() {
    let project = project();
    project.run("").exits(0);
    // A folder in the manifest's place fails every write, as a full disk would.
    for manifest in project.files("../cache").into_iter().filter(|path| path.ends_with("manifest.json")) {
        std::fs::remove_file(project.outside("cache").join(&manifest)).unwrap();
        project.file(format!("../cache/{manifest}/file"), "");
    }
    project.run("").exits(0).says("warning: some builds are not cached");
}

#[test]
#[cfg(unix)]
fn clean_spares_what_a_running_judge_needs() {
    let project = Fixture::new(
        "[language.copy]\nextensions = ['x']\ncompile = ['cp', '{source}', '{binary}']\nrun = ['sh', '{binary}']",
    );
    let (started, cleaned) = (project.outside("started"), project.outside("cleaned"));
    let script = format!("touch {started:?}; for i in $(seq 900); do [ -e {cleaned:?} ] && break; sleep 0.01; done");
    project.solution("a.x", script).case("1", "", "").case("2", "", "");
    let mut judge = project.start(project.command(&["-j1", "--time-limit", "20"]));
    eventually("the first case starts", || started.exists());
    project.judge("clean").exits(0).says("kept 1 build that a running judge needs");
    project.file("../cleaned", "");
    assert_eq!(judge.wait(), Some(0), "{}", judge.log());
    project.judge("clean").exits(0).never_says("kept");
}

#[test]
fn a_report_does_not_replace_work_that_the_command_does_not_read() {
    let project = project();
    project.file("solutions/q/_m.py", "X = 1").file("cases/q/1.out", "1").file("main.py", "pass");
    project.judge("--shard 1/1 --json shard.json");
    for target in ["solutions/q/_m.py", "cases/q/1.out", "main.py", "judge.toml"] {
        let before = project.read(target);
        for command in ["run p", "list p", "merge shard.json"] {
            project.judge(&format!("{command} --json {target}")).exits(2).says("a report cannot replace it");
        }
        assert_eq!(project.read(target), before);
    }
    for option in ["json", "junit", "markdown", "html", "json"] {
        project.judge(&format!("p --{option} cases/latest")).never_says("cannot replace");
    }
}
