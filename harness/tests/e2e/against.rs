//! `--against`. A planted slowdown is many times the old time, or is counted, so that noise cannot decide a test.

use std::fs;

use crate::baseline::changes;
use crate::support::{Fixture, c, has, shown};

/// Keeps noise from adding a change of speed to a test that is about something else.
const VERDICTS_ONLY: &str = "--against HEAD --slowdown-ratio 9999";

fn git_in(project: &Fixture, folder: &str, args: &str) -> String {
    let mut command = project.program("git");
    command.args(["-C", folder, "-c", "user.name=test", "-c", "user.email=test@example.test"]);
    command.args(["-c", "protocol.file.allow=always", "-c", "init.defaultBranch=main", "-c", "commit.gpgsign=false"]);
    project.finish(command.args(args.split(' '))).exits(0).stdout
}

fn git(project: &Fixture, args: &str) -> String {
    git_in(project, ".", args)
}

fn commit_in(project: &Fixture, folder: &str) {
    for args in ["init -q", "add -A", "commit -q -m work"] {
        git_in(project, folder, args);
    }
}

fn commit(project: &Fixture) -> &Fixture {
    commit_in(project, ".");
    project
}

fn two_cases(config: &str) -> Fixture {
    let project = Fixture::new(config);
    project.case("1", "1\n", "1\n").case("2", "2\n", "2\n");
    project
}

/// Every file in the project and its repository, with its content.
fn snapshot(project: &Fixture) -> Vec<(String, Vec<u8>)> {
    project.files("").into_iter().map(|name| (name.clone(), fs::read(project.path(name)).unwrap())).collect()
}

#[test]
fn a_slowdown_fails_and_says_by_how_much() {
    let project = Fixture::new("");
    commit(project.case("1", "", "").solution("a.c", c("burn(0.002);")).solution("same.c", c("")));
    let before = snapshot(project.solution("a.c", c("burn(0.06);")));
    let outcome = project.run("--against HEAD").exits(1).says("regression against HEAD").says("1 solution slower");
    assert_eq!(changes(&outcome), ["slower a.c *"]);
    let [low, ratio, high] =
        ["ratio_low", "ratio", "ratio_high"].map(|key| outcome.json["baseline"][0][key].as_f64().unwrap());
    assert!(1.1 < low && low <= ratio && ratio <= high, "{outcome}");
    assert_eq!(outcome.solution("same.c")["unchanged"], true);
    assert!(snapshot(&project) == before, "the working tree or the repository was changed");

    commit(&project).solution("a.c", c("burn(0.002);"));
    assert_eq!(changes(&project.run("--against HEAD").exits(0).says("1 solution faster")), ["faster a.c *"]);
}

#[test]
fn one_slow_case_stands_out_and_much_more_memory_fails() {
    let project = two_cases("");
    let with = |extra: &str| c(&format!("int n = getchar(); if (n == '1') burn(0.1); else {{ {extra} }} putchar(n);"));
    commit(project.solution("a.c", with(""))).solution("a.c", with("burn(0.05);"));
    assert_eq!(changes(&project.run("--against HEAD --slowdown-ratio 3").exits(1)), ["slower a.c 2"]);
    project.solution("a.c", with("touch(40);"));
    assert_eq!(changes(&project.run(VERDICTS_ONLY).exits(1).says("MiB → ")), ["more_memory a.c 2"]);
}

#[test]
fn an_unchanged_program_runs_once() {
    let project = two_cases("");
    let log = project.outside("log");
    commit(project.solution("a.sh", format!("echo >> {}; cat", shown(&log))));
    project.solution("b.sh", "cat").case("3", "3\n", "3\n");
    assert_eq!(
        changes(&project.run("--against HEAD").exits(0).says("1 unchanged program")),
        ["new a.sh 3", "new b.sh *"]
    );
    assert_eq!(fs::read_to_string(log).unwrap().len(), 3);
}

#[test]
fn only_a_failure_that_the_old_commit_has_on_the_same_case_is_excused() {
    let project = two_cases("");
    commit(project.solution("a.sh", "echo 1"));
    let outcome =
        project.run("--against HEAD --junit ../j.xml").exits(0).says("1 still failing").says("WA (failed before)");
    assert_eq!(changes(&outcome), ["still_failing a.sh 2"]);
    assert!(project.read("../j.xml").contains("<skipped message=\"still failing: WA"));
    project
        .run_with("--against HEAD", |command| command.env("GITHUB_ACTIONS", "true"))
        .says("::warning file=")
        .never_says("::error");

    project.solution("a.sh", "echo 1 # edited");
    assert_eq!(changes(&project.run(VERDICTS_ONLY).exits(0)), ["still_failing a.sh 2"]);
    project.solution("a.sh", "echo 3");
    assert_eq!(changes(&project.run(VERDICTS_ONLY).exits(1)), ["newly_failing a.sh 1", "still_failing a.sh 2"]);
    project.solution("a.sh", "echo 1").case("2", "5\n", "5\n");
    assert_eq!(changes(&project.run(VERDICTS_ONLY).exits(1).says("WA on a changed case")), ["newly_failing a.sh 2"]);
    project.case("2", "2\n", "2\n").case("3", "3\n", "3\n");
    assert_eq!(changes(&project.run(VERDICTS_ONLY).exits(1)), ["still_failing a.sh 2", "new a.sh 3"]);
    fs::rename(project.path("solutions/p/a.sh"), project.path("solutions/p/b.sh")).unwrap();
    assert_eq!(changes(&project.run(VERDICTS_ONLY).exits(1)), ["new b.sh *", "gone a.sh *"]);
}

#[test]
fn a_solution_that_git_sees_renamed_is_compared_with_its_old_self() {
    let project = two_cases("");
    let padding = "# This comment makes the versions alike enough for git.\n";
    commit(project.solution("a.sh", format!("{padding}echo 1\n")));
    git(&project, "mv solutions/p/a.sh solutions/p/b.sh");
    assert_eq!(changes(&project.run(VERDICTS_ONLY).exits(0)), ["still_failing b.sh 2"]);
    git(&project, "mv solutions/p solutions/q");
    git(&project, "mv cases/p cases/q");
    assert_eq!(changes(&project.run(VERDICTS_ONLY).exits(0)), ["still_failing b.sh 2"]);
    project.file("solutions/q/b.sh", format!("{padding}echo 3\n"));
    assert_eq!(changes(&project.run(VERDICTS_ONLY).exits(1)), ["newly_failing b.sh 1", "still_failing b.sh 2"]);
}

#[test]
fn a_like_source_for_another_puzzle_is_no_rename() {
    let project = two_cases("");
    commit(project.solution("a.sh", "cat"));
    git(&project, "mv solutions/p solutions/q");
    project.file("cases/q/7.in", "7").file("cases/q/7.out", "7");
    assert_eq!(changes(&project.run(VERDICTS_ONLY).exits(0)), ["new a.sh *", "gone a.sh *"]);
}

#[test]
fn a_solution_that_is_no_longer_judged_is_a_regression() {
    let project = two_cases("[defaults]\nskip_unstarted = true");
    commit(project.solution("a.sh", "cat").solution("b.sh", "cat").solution("later.sh", ""));
    let outcome = project.solution("a.sh", "").run("--against HEAD --junit ../j.xml").exits(1).says("AC → SKIP");
    assert_eq!(changes(&outcome), ["newly_failing a.sh *"]);
    assert!(project.read("../j.xml").contains("<failure"));
}

#[test]
fn a_solution_that_has_lost_its_cases_does_not_pass() {
    for change in ["mv solutions/p solutions/q", "mv cases/p cases/q", "rm -r cases/p"] {
        let project = two_cases("");
        project.file("solutions/other/b.sh", "").file("cases/other/1.in", "").file("cases/other/1.out", "");
        git(commit(project.solution("a.sh", "cat")), change);
        project.judge(VERDICTS_ONLY).exits(2).says("a.sh: it had cases at HEAD, and has none now");
        git(&project, "rm -rf --ignore-unmatch solutions/p solutions/q");
        project.judge(VERDICTS_ONLY).exits(0);
    }
}

#[test]
fn a_missing_answer_does_not_excuse_a_new_crash() {
    let project = two_cases("");
    commit(project.file("cases/p/3.in", "3\n").solution("a.sh", "cat"));
    project.solution("a.sh", "grep -v 3");
    assert_eq!(changes(&project.run(VERDICTS_ONLY).exits(1)), ["newly_failing a.sh 3"]);
}

#[test]
fn a_solution_without_cases_is_not_gone_and_new_cases_of_no_puzzle_are_named() {
    let project = two_cases("");
    commit(project.solution("a.sh", "cat").file("solutions/later/a.sh", ""));
    assert!(changes(&project.run("--against HEAD").exits(0).never_says("no puzzle")).is_empty());
    project.file("new/a.sh", "").file("new/1.in", "").file("new/1.out", "");
    project.run("--against HEAD").says("new/1.in").says("no puzzle");
}

#[test]
fn old_timeouts_do_not_hide_a_new_failure() {
    let project = Fixture::new("[defaults]\ntime_limit = \"50ms\"");
    for name in ["1", "2", "3", "4"] {
        project.case(name, name, name);
    }
    let printing = |text: &str| c(&format!("if (getchar() < '4') burn(0.2); puts(\"{text}\");"));
    commit(project.solution("a.c", printing("4"))).solution("a.c", printing("5"));
    assert_eq!(changes(&project.run(VERDICTS_ONLY).exits(1))[0], "newly_failing a.c 4");
    project.judge("--against HEAD --fail-fast").exits(2).says("--fail-fast");
}

#[test]
fn a_failure_that_new_rules_cause_is_new() {
    let project = Fixture::new("[puzzle.p]\nignore_case = true\nexpect = { b = \"WA\" }");
    commit(project.case("1", "", "yes\n").solution("a.sh", "echo YES").solution("b.sh", "echo no"));
    assert_eq!(
        changes(&project.config("").run(VERDICTS_ONLY).exits(1)),
        ["newly_failing a.sh 1", "newly_failing b.sh 1"]
    );

    commit(project.config("[puzzle.p]\nchecker = \"cases/p/check.sh\"").file("cases/p/check.sh", "exit 0"));
    project.file("cases/p/check.sh", "exit 1");
    assert_eq!(changes(&project.run(VERDICTS_ONLY).exits(1)), ["newly_failing a.sh 1", "newly_failing b.sh 1"]);
}

#[test]
fn an_expected_failure_that_is_lost_with_its_case_is_a_regression() {
    let project = two_cases("[puzzle.p]\nexpect = { a = \"WA\", b = \"WA\" }");
    commit(project.solution("a.sh", "echo 1").solution("b.sh", "cat"));
    assert_eq!(changes(&project.run(VERDICTS_ONLY).exits(0)), ["still_failing b.sh *"]);
    ["in", "out"].iter().for_each(|ending| fs::remove_file(project.path(format!("cases/p/2.{ending}"))).unwrap());
    assert_eq!(changes(&project.run(VERDICTS_ONLY).exits(1))[0], "newly_failing a.sh *");
}

#[test]
fn what_cannot_be_judged_is_never_excused() {
    let project = two_cases("[language.lost]\nextensions = [\"lost\"]\nrun = [\"no-such-tool\", \"{source}\"]");
    commit(project.solution("a.lost", "")).run(VERDICTS_ONLY).exits(2).never_says("no regression");
}

#[test]
fn a_worse_score_fails() {
    let project = Fixture::new("[puzzle.p]\nchecker = \"cases/p/check.sh\"\nobjective = \"max\"");
    project.file("cases/p/check.sh", "echo \"points $(cat \"$2\")\" >&2; exit 7").case("1", "", "");
    commit(project.solution("a.sh", "echo 10")).solution("a.sh", "echo 7");
    assert_eq!(changes(&project.run(VERDICTS_ONLY).exits(1).says("10 → 7")), ["worse a.sh *"]);
}

#[test]
fn the_base_is_where_the_branch_began_also_in_a_linked_worktree() {
    let project = two_cases("");
    commit(project.solution("a.sh", "cat"));
    git(&project, "worktree add -q ../linked -b topic");
    commit(project.solution("a.sh", "echo 1"));
    commit_in(project.file("../linked/solutions/p/a.sh", "echo 1 # too"), "../linked");
    assert_eq!(
        changes(&project.run("-C ../linked --against main --slowdown-ratio 9999").exits(1)),
        ["newly_failing a.sh 2"]
    );
}

#[test]
fn a_header_outside_the_project_counts_and_so_does_a_submodule() {
    let project = Fixture::empty();
    commit_in(project.file("../library/value.h", "#define VALUE 1\n"), "../library");
    project.file("tasks/judge.toml", "").file("tasks/cases/p/1.in", "").file("tasks/cases/p/1.out", "1\n");
    project
        .file("tasks/solutions/p/a.c", "#include \"../../../lib/value.h\"\n".to_owned() + &c("printf(\"%d\", VALUE);"));
    git(&project, "init -q");
    git(&project, &format!("submodule add -q {} lib", shown(project.outside("library"))));
    let args = format!("-C tasks {VERDICTS_ONLY}");
    assert_eq!(commit(&project).run(&args).exits(0).solution("a.c")["unchanged"], true);
    project.file("lib/value.h", "#define VALUE 2\n");
    assert_eq!(changes(&project.run(&args).exits(1)), ["newly_failing a.c 1"]);
    commit_in(&project, "lib");
    assert_eq!(changes(&project.run(&args).exits(1)), ["newly_failing a.c 1"]);
}

#[test]
#[cfg(target_os = "linux")]
fn the_old_program_gets_the_old_library() {
    let project = Fixture::new("");
    project.case("1", "", "1\n").file("lib/value.py", "N = 1").solution("a.py", "import value; print(value.N)");
    let run = || project.run_with(VERDICTS_ONLY, |command| command.env("PYTHONPATH", project.path("lib")));
    commit(&project).solution("b.py", "print(1)");
    assert_eq!(run().exits(0).solution("a.py")["unchanged"], true);
    project.file("lib/value.py", "N = 2");
    assert_eq!(changes(&run().exits(1)), ["newly_failing a.py 1", "new b.py *"]);

    let absolute = format!("import sys; sys.path.append({:?}); import value; print(value.N - 1)", project.path("lib"));
    commit(project.solution("a.py", absolute)).file("lib/value.py", "N = 3");
    project.run(VERDICTS_ONLY).exits(2).says("value.py").says("by its absolute path");
}

#[test]
fn git_hiding_a_file_does_not_excuse_a_failure() {
    let project = two_cases("");
    commit(project.solution("a.sh", "cat").file(".gitignore", "3.*\n"));
    git(&project, "update-index --assume-unchanged solutions/p/a.sh");
    project.solution("a.sh", "echo 1").run(VERDICTS_ONLY).exits(1);
    project.solution("a.sh", "cat").case("3", "3\n", "4\n").run(VERDICTS_ONLY).exits(1);
}

#[test]
fn a_repository_can_start_with_the_change_that_adds_judge_toml() {
    let project = Fixture::empty();
    commit(project.file("p/main.sh", "echo 2").file("p/test/1.in", "").file("p/test/1.out", "1\n"));
    project.config("[[layout]]\nsolutions = \"{puzzle}/*.sh\"\ncases = \"{puzzle}/test\"");
    assert_eq!(changes(&project.run(VERDICTS_ONLY).exits(0)), ["still_failing main.sh 1"]);
    assert_eq!(
        changes(&project.run(&format!("test p/main.sh --cases p/test {VERDICTS_ONLY}")).exits(0)),
        ["still_failing main.sh 1"]
    );
}

#[test]
fn a_base_that_git_lacks_is_explained() {
    let project = two_cases("");
    project.solution("a.sh", "cat").judge("--against main").exits(2).says("needs a git repository");
    commit(&project).judge("--against mian").exits(2).says("no revision `mian`");
    git(&project, "checkout -q -b topic");
    commit(project.solution("b.sh", "cat"));
    git(&project, &format!("clone -q --depth 1 file://{} ../shallow", shown(project.path(""))));
    let advice = "fetch --unshallow origin main:refs/remotes/origin/main";
    project.judge("-C ../shallow --against main").exits(2).says("shallow").says(advice);
    git_in(&project, "../shallow", advice);
    assert_eq!(changes(&project.run("-C ../shallow --against main").exits(0).says("origin/main")), ["new b.sh *"]);
}

#[test]
fn shards_add_up_to_one_comparison() {
    let project = two_cases("");
    let burning = |seconds: &str| c(&format!("burn({seconds}); putchar(getchar());"));
    commit(project.solution("a.c", burning("0.002")).solution("b.sh", "echo 1")).solution("a.c", burning("0.06"));
    for shard in [1, 2] {
        project.judge(&format!("--against HEAD --shard {shard}/2 --json ../{shard}.json"));
    }
    assert_eq!(changes(&project.run("merge ../1.json ../2.json").exits(1)), ["slower a.c *", "still_failing b.sh 2"]);
}

#[test]
fn the_old_program_runs_in_the_sandbox_too() {
    if crate::sandbox::is_available() {
        let project = two_cases("");
        let mark = project.outside("mark");
        commit(project.solution("a.sh", format!("echo > {}; cat", shown(&mark)))).solution("a.sh", "cat");
        let outcome = project.config("[defaults]\nsandbox = true").run(VERDICTS_ONLY).exits(0);
        assert!(!mark.exists() && outcome.json["comparison"]["timings"][0]["solution"] == "a.sh", "{outcome}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn instructions_show_four_percent() {
    if has(&["valgrind", "node"]) {
        let project = Fixture::new("");
        let looping = |times: u32| c(&format!("for (volatile int i = 0; i < {times}; i++);"));
        let args = "--against HEAD --measure instructions";
        commit(project.case("1", "", "").solution("a.c", looping(1_000_000))).solution("a.c", looping(1_040_000));
        assert_eq!(changes(&project.run(args).exits(1).says("1.040×").says(" instructions")), ["slower a.c *"]);
        assert!(
            changes(&project.solution("a.c", looping(1_005_000)).run(args).exits(0).says("similar speed")).is_empty()
        );

        let ranking = project.solution("b.c", looping(2_010_000)).run("bench --measure instructions").exits(0);
        assert!((1.9..2.01).contains(&ranking.json["bench"][0]["ranked"][1]["ratio"].as_f64().unwrap()), "{ranking}");

        project.run_with(args, |command| command.env("PATH", "")).exits(2).says("needs Valgrind");
        project.run(&format!("{args} --sandbox")).exits(2).says("sandbox");
        commit(project.solution("c.js", "")).solution("c.js", ";").run(args).exits(2).says("javascript is not steady");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_library_that_is_reached_by_a_detour_does_not_hide_a_regression() {
    let with_header = |include: &str| {
        let project = two_cases("");
        project.solution("a.c", format!("#include {include}\n{}", c("printf(\"%d\", (getchar() - '0') * K);")));
        project.file("lib/k.h", "#define K 1").file(".gitignore", "made").file("made/g.h", "#include \"../lib/k.h\"");
        project.file("../common/k.h", "#define K 1");
        commit(&project).file("lib/k.h", "#define K 2");
        project
    };
    let linked = with_header("<k.h>");
    std::os::unix::fs::symlink(linked.path(""), linked.outside("link")).unwrap();
    linked.run_with(VERDICTS_ONLY, |command| command.env("CPATH", linked.outside("link/lib"))).exits(1);

    with_header("\"../../made/g.h\"").judge(VERDICTS_ONLY).exits(2).says("through an ignored file");

    let outside = with_header("\"../../../common/k.h\"");
    outside.solution("a.c", outside.read("solutions/p/a.c").replace("* K", "* K + 1"));
    outside.judge(VERDICTS_ONLY).exits(1).says("AC → WA");
}

#[test]
fn a_baseline_of_some_solutions_is_refused_for_a_whole_run() {
    let project = two_cases("");
    project.solution("a.sh", "cat").solution("b.sh", "cat").judge("p/a --json ../a.json").exits(0);
    project.judge("p/a --baseline ../a.json").exits(0);
    project.judge("--baseline ../a.json").exits(2).says("partial").says("p/b.sh");
}
