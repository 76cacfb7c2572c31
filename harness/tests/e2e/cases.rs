//! Finding and selecting cases and solutions.

#[cfg(unix)]
use std::os::unix::fs::symlink;

use crate::support::Fixture;

fn two_puzzles() -> Fixture {
    let project = Fixture::new("");
    project
        .solution("bfs.sh", "cat")
        .solution("dfs.sh", "cat")
        .case("10", "1", "1")
        .case("2", "1", "1")
        .case("large/03", "1", "1");
    project.file("solutions/queens/only.sh", "cat").file("cases/queens/2.in", "1").file("cases/queens/2.ans", "1");
    project
}

#[test]
fn dropping_in_a_file_is_enough_and_judging_writes_nothing() {
    let project = two_puzzles();
    project
        .file("cases/p/.hidden.in", "")
        .file("cases/p/2.in~", "")
        .file("solutions/p/#bfs.sh#", "")
        .file("solutions/p/_shared.sh", "");
    let before = project.files("");
    for jobs in ["-j1", "-j5"] {
        let outcome = project
            .run(jobs)
            .exits(0)
            .gives("bfs.sh=AC dfs.sh=AC only.sh=AC")
            .gives_cases("bfs.sh", "2=AC 10=AC large/03=AC");
        assert_eq!(
            (outcome.stderr.as_str(), &outcome.json["version"], &outcome.json["ok"]),
            ("", &1.into(), &true.into())
        );
    }
    assert_eq!(project.files(""), before);
}

#[test]
fn selectors_take_names_globs_and_paths() {
    let project = two_puzzles();
    for (selector, chosen) in [
        ("p", "bfs.sh=AC dfs.sh=AC"),
        ("p/dfs", "dfs.sh=AC"),
        ("run p/dfs.sh queens", "dfs.sh=AC only.sh=AC"),
        ("*/?fs", "bfs.sh=AC dfs.sh=AC"),
        ("q*", "only.sh=AC"),
        ("./solutions/p/bfs.sh", "bfs.sh=AC"),
        ("cases/queens/", "only.sh=AC"),
    ] {
        project.run(selector).exits(0).gives(chosen);
    }
    project.run("--case large").gives("bfs.sh=AC dfs.sh=AC").gives_cases("bfs.sh", "large/03=AC");
    project.run("p --case 1* --case 2").gives_cases("bfs.sh", "2=AC 10=AC");
    project.run_with("dfs.sh", |command| command.current_dir(project.path("solutions/p"))).gives("dfs.sh=AC");
    project.run_with("-C project queens", |command| command.current_dir(project.outside(""))).gives("only.sh=AC");
}

#[test]
fn nothing_to_run_is_an_error_with_the_nearest_names() {
    let project = two_puzzles();
    project.judge("quens").exits(2).says("the nearest names are queens");
    project.judge("p/dsf").exits(2).says("p/dfs.sh");
    project.judge("--case large/30").exits(2).says("the nearest names are large/03");
    Fixture::new("").solution("a.sh", "cat").judge("").exits(2).says("nothing to run").says("p/a.sh");
    Fixture::empty().judge("").exits(2).says("judge init");
}

#[test]
fn strays_are_named_in_warnings() {
    let project = two_puzzles();
    project.file("cases/unsolved/1.in", "").file("solutions/untested/a.sh", "").solution("run.bash", "");
    project.file("cases/p/2.ans", "1").file("cases/p/2.out", "other").file("cases/p/10.ans", "1");
    let outcome = project.run("").exits(0);
    insta::assert_snapshot!(outcome.stderr);
}

#[test]
fn an_input_with_no_answer_is_never_accepted() {
    let project = Fixture::new("");
    project.solution("quiet.sh", "true").solution("crash.sh", "exit 3").file("cases/p/1.in", "");
    project.run("").exits(1).gives("crash.sh=RE quiet.sh=NOANS").says("judge bless p");
}

#[test]
#[cfg(target_os = "linux")]
fn a_file_that_cannot_be_read_is_never_taken_for_empty() {
    let project = Fixture::new("");
    project.solution("quiet.sh", "true").file("cases/p/1.in", "").file("cases/p/2.out", "").file("cases/p/3.in", "");
    symlink("nowhere", project.path("cases/p/1.out")).unwrap();
    symlink("nowhere", project.path("cases/p/2.in")).unwrap();
    assert!(project.program("mkfifo").arg("cases/p/3.out").status().unwrap().success());
    project.case("4", "", "").file("cases/p/4.IN", "other");
    let outcome =
        project.run("-v").exits(2).says("cases/p/1.out: it is a link to nowhere").says("cases/p/2.in: it is a link");
    let outcome = outcome.says("cases/p/3.out: it is not a regular file");
    if project.read("cases/p/4.in").is_empty() {
        outcome.gives_cases("quiet.sh", "1=JE 2=JE 3=JE 4=JE").says("both belong to this case");
    }
}

#[test]
#[cfg(unix)]
fn odd_paths_work_and_the_rerun_command_can_be_pasted() {
    let project = Fixture::new("");
    project
        .file("solutions/卡片 换位/it's.SH", "echo 2")
        .file("cases/卡片 换位/-a \"b\" [1].IN", "")
        .file("cases/卡片 换位/-a \"b\" [1].OUT", "1");
    project.file("cases/卡片 换位/other.in", "").file("cases/卡片 换位/other.out", "2");
    let outcome = project.run("").exits(1).says("1/2");
    let again = outcome.stdout.lines().find_map(|line| line.strip_prefix("  again:  judge")).unwrap();
    project
        .finish(project.program("sh").args(["-c", &format!("\"$0\"{again}"), env!("CARGO_BIN_EXE_judge")]))
        .exits(1)
        .says("0/1");
}

#[test]
fn downloaded_layouts_are_recognised() {
    for (input, answer, name) in [
        ("a.in", "a.out", "a"),
        ("a.in", "a.ans", "a"),
        ("01", "01.a", "01"),
        ("in/a.in", "out/a.out", "a"),
        ("in/a.txt", "out/a.txt", "a"),
        ("input0.txt", "output0.txt", "0"),
        ("input/input00.txt", "output/output00.txt", "00"),
        ("a.in.txt", "a.out.txt", "a"),
        ("in/a.in", "in/a.out", "in/a"),
    ] {
        let project = Fixture::new("");
        project
            .solution("a.sh", "tr 1 2")
            .file(format!("cases/p/{input}"), "1")
            .file(format!("cases/p/{answer}"), "2")
            .file("cases/p/notes.txt", "");
        project.run("").exits(0).gives_cases("a.sh", &format!("{name}=AC")).never_says("warning");
        project.run("test solutions/p/a.sh --cases cases/p").exits(0).gives_cases("a.sh", &format!("{name}=AC"));
    }
}

#[test]
fn an_invalid_case_is_the_judges_error() {
    let project = Fixture::new("[puzzle.p]\nvalidator = 'cases/p/valid.sh'");
    project.file("cases/p/valid.sh", "read n; [ $n = 1 ] && exit 0; [ $n = 2 ] && exit 42; echo too large >&2; exit 1");
    project.solution("a.sh", "cat").case("1", "1\n", "1").case("2", "2\n", "2").case("3", "3\n", "3");
    project.run("").exits(2).gives_cases("a.sh", "1=AC 2=AC 3=JE").says("cases/p/3.in is not a valid input: too large");
}

#[test]
fn list_shows_what_was_found() {
    let project = two_puzzles();
    project
        .config("[puzzle.p]\ntitle = 'Paths'\ntime_limit = 0.5\nexpect = { dfs = 'TLE' }\nreference = 'bfs'")
        .file("cases/p/new.in", "");
    insta::assert_snapshot!(project.judge("list").exits(0).stdout);
    assert_eq!(project.run("list queens").json["puzzles"][0]["cases"][0]["answer"], "cases/queens/2.ans");
}

#[test]
#[cfg(unix)]
fn a_link_to_a_missing_folder_of_cases_is_not_passed_over() {
    let project = two_puzzles();
    symlink("unmounted", project.path("cases/p/huge")).unwrap();
    project.run("").exits(2).says("cases/p/huge: it is a link to unmounted");
}

#[test]
fn a_file_among_the_cases_that_is_none_is_named() {
    let project = Fixture::new("[puzzle.p]\nchecker = { source = 'cases/p/check.sh' }");
    project.solution("a.sh", "").file("cases/p/check.sh", ". ${0%/*}/rules.sh").file("cases/p/rules.sh", "");
    project
        .file("cases/p/README.md", "")
        .file("cases/p/notes.txt", "")
        .file("cases/README", "")
        .file("cases/p/one.dat", "");
    let named = "warning: cases/p/one.dat is not a case, so it is not used";
    for command in ["run", "list", "bless", "stress p", "test --command true --cases cases/p", "--case one"] {
        project.judge(command).says(if command.starts_with("test") { "cases/p/one.dat" } else { named });
    }
    project.case("1", "", "").file("cases/loose.dat", "").file("cases/_old/2.in", "");
    (1..=20).for_each(|number| _ = project.file(format!("cases/p/more/{number}.dat"), ""));
    let warnings = project.run("").exits(0).stderr;
    insta::assert_snapshot!(warnings);
}

#[test]
fn a_file_among_a_packages_cases_that_is_none_is_named() {
    let package = Fixture::new("");
    package
        .file("problem.yaml", "")
        .file("submissions/accepted/a.sh", "")
        .file("data/secret/1.in", "")
        .file("data/secret/1.ans", "");
    package.file("data/secret/1.desc", "").file("data/invalid_input/1.in", "");
    package.judge("list").exits(0).never_says("warning");
    package.file("data/secret/2.dat", "").judge("").exits(0).says("data/secret/2.dat is not a case");
}

#[test]
fn a_title_keeps_its_no_break_space() {
    let project = two_puzzles();
    project.config("[puzzle.p]\ntitle = 'Top\u{a0}scores'").judge("--shard 1/1 --json 1.json").exits(0);
    for command in ["list p", "merge 1.json"] {
        assert_eq!(project.run(command).json["puzzles"][0]["title"], "Top\u{a0}scores");
    }
}
