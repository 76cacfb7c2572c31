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
    project.solution("a.sh", "cat").judge("--baseline new.json").exits(2).says("the run that wrote it was interrupted");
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

#[test]
fn a_file_of_a_puzzle_is_known_by_its_place_and_not_by_its_content() {
    let project = project();
    project.config("[[layout]]\nsolutions = 'contest/{puzzle}/*.sh'\ncases = 'contest/{puzzle}/tests'");
    project.file("contest/r/a.sh", "cat");
    let files =
        ["cases/q/1.out", "cases/q/output.json", "cases/p/notes.md", "solutions/q/idea.html", "contest/r/todo.md"];
    for (target, content) in files.into_iter().zip(["## .\n", "{\n  \"a\": 1\n}", "## Notes", "<!DOCTYPE html>", ""]) {
        project
            .file(target, content)
            .judge(&format!("p --markdown {target}"))
            .exits(2)
            .says("a report cannot replace it");
        assert_eq!(project.read(target), content);
    }
    for _ in 0..2 {
        project.judge("p --json reports/latest --markdown summary.md").exits(0);
        project.judge("test solutions/p/a.sh --cases cases/p --json reports/test.json").exits(0);
    }
}

#[test]
fn a_report_does_not_replace_a_file_of_a_package() {
    let package = Fixture::new("");
    package.file("problem.yaml", "limits: { time_limit: 5 }").file("submissions/accepted/a.sh", "cat");
    package.file("data/secret/1.in", "1").file("data/secret/1.ans", "1");
    for target in ["statement/problem.en.md", "data/secret/1.desc", "README.md", "problem.yaml"] {
        package.file(target, package.read("problem.yaml"));
        package.judge(&format!("--markdown {target}")).exits(2).says("a report cannot replace it");
    }
    for _ in 0..2 {
        package.judge("--json report.json --html reports/page.html").exits(0);
    }
}

#[test]
fn a_refusal_names_every_file_that_overwrite_would_replace() {
    let project = project();
    project
        .file("solutions/sum/main.rs", "// mine")
        .judge("init")
        .exits(2)
        .says("judge.toml")
        .says("solutions/sum/main.rs");
    project.file("new", "2\n").judge("add p 1 --input new --answer new").exits(2).says("1.in").says("1.out");
}

#[test]
fn the_answer_to_a_replaced_input_is_set_aside() {
    let project = project();
    project.file("same", "1\n").judge("add p 1 --input same --overwrite").exits(0);
    assert_eq!(project.files("cases/p"), ["1.in", "1.out"]);
    project.file("new", "2\n").judge("add p 1 --input new --overwrite").exits(0).says("it is now cases/p/1.out~");
    assert_eq!(project.read("cases/p/1.out~"), "1\n");
    project.run("").exits(1).gives("a.sh=NOANS");
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_the_judges_error_and_gives_no_answer() {
    let project = Fixture::new("[puzzle.p]\noutput_file = 'o.txt'");
    let answer = "1\n".repeat(100_000);
    project.solution("a.sh", "yes 1 | head -n 100000 > o.txt; true").case("1", "", &answer).case("2", "\n", &answer);
    let on_small_disk = |args: &str| {
        let script = format!("mount -t tmpfs -o size=128k tmpfs \"$TMPDIR\" && exec \"$0\" {args}");
        project.finish(project.program("unshare").args(["-rm", "sh", "-c", &script, env!("CARGO_BIN_EXE_judge")]))
    };
    if !has(&["unshare"]) || on_small_disk("--version").code != Some(0) && !crate::support::skip("no user namespaces") {
        return;
    }
    on_small_disk("-j2").exits(2).says("No space left").never_says("WA");
    on_small_disk("bless -j2 --overwrite").exits(2);
    assert!(["1", "2"].iter().all(|case| project.read(&format!("cases/p/{case}.out")) == answer));
    project.judge("").exits(0);
}
