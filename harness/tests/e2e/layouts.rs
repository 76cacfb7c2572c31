//! Nested puzzles, and `[[layout]]`.

use serde_json::Value;

use crate::sandbox;
use crate::support::{Fixture, Outcome, c, eventually, has};

/// All that `judge list` finds, as `puzzle:solution,solution:case,case`.
pub fn listed(project: &Fixture) -> String {
    let names = |items: &Value, key: &str| {
        Vec::from_iter(items.as_array().unwrap().iter().map(|item| item[key].as_str().unwrap().to_owned())).join(",")
    };
    let puzzle = |puzzle: &Value| {
        format!(
            "{}:{}:{}",
            puzzle["name"].as_str().unwrap(),
            names(&puzzle["solutions"], "solution"),
            names(&puzzle["cases"], "case")
        )
    };
    Vec::from_iter(project.run("list").exits(0).json["puzzles"].as_array().unwrap().iter().map(puzzle)).join(" ")
}

/// Each `.sh` copies its input, and every other file holds 1.
fn with_files(config: &str, files: &str) -> Fixture {
    let project = Fixture::new(config);
    files.split_whitespace().for_each(|name| _ = project.file(name, if name.ends_with(".sh") { "cat" } else { "1" }));
    project
}

fn layout(solutions: &str, cases: &str) -> String {
    format!("[[layout]]\nsolutions = '{solutions}'\ncases = '{cases}'\n")
}

fn run_in(project: &Fixture, folder: &str, args: &str) -> Outcome {
    project.run_with(args, |command| command.current_dir(project.path(folder)))
}

fn nested() -> Fixture {
    with_files(
        "[puzzle.'abc/b']\ntime_limit = 7",
        "solutions/abc/a/one.sh cases/abc/a/1.in cases/abc/a/1.out cases/abc/a/large/2.in cases/abc/a/large/2.out
         solutions/abc/b/two.sh cases/abc/b/1.in cases/abc/b/1.out
         solutions/p/three.sh solutions/p/util/helper.sh cases/p/large/1.in cases/p/large/1.out",
    )
}

#[test]
fn a_puzzle_may_be_nested_and_a_folder_of_cases_is_still_a_group() {
    let project = nested();
    assert_eq!(listed(&project), "abc/a:one.sh:1,large/2 abc/b:two.sh:1 p:three.sh:large/1");
    project.run("abc").exits(0).gives("one.sh=AC two.sh=AC").says("abc/b  1 case · 7 s").never_says("warning");
    for selector in ["abc/b", "abc/b/two", "*/b", "cases/abc/b", "solutions/abc/b/two.sh"] {
        project.run(selector).gives("two.sh=AC");
    }
    project.file("solutions/abc/b/two.sh", "").judge("abc").says("again:  judge run abc/b/two --case 1");
}

#[test]
fn what_nesting_leaves_unjudged_is_named() {
    let project = nested();
    project.file("cases/abc/1.in", "").file("cases/abc/c/1.in", "");
    let outcome = project.judge("").exits(0);
    outcome.says("cases/abc/1.in is not in a puzzle's folder").says("abc/c has 1 case but no solution");
    project.file("solutions/p/other/main.sh", "").run("p").exits(2).gives("other=JE three.sh=AC");
}

#[test]
fn inside_a_puzzles_folder_the_summary_says_how_to_judge_it_alone() {
    let project = nested();
    for folder in ["solutions/abc/a", "cases/abc/a", "cases/abc/a/large"] {
        run_in(&project, folder, "").gives("one.sh=AC two.sh=AC three.sh=AC").says("`judge .` judges only abc/a");
        run_in(&project, folder, ".").gives("one.sh=AC").never_says("judges only");
    }
    run_in(&project, "solutions/abc", "").never_says("judges only");
    run_in(&project, "solutions/abc", ".").gives("one.sh=AC two.sh=AC");
    project.judge("").never_says("judges only");
}

#[test]
fn new_starts_nested_puzzles() {
    let project = nested();
    project.judge("new abc/c").says("solutions/abc/c/main.sh").says("cases/abc/c/");
    project.judge("new abc/a/fast").says("solutions/abc/a/fast.sh");
    project.judge("new arc/a/main.py").says("solutions/arc/a/main.py");
    project.judge("new q/fast").says("solutions/q/fast.sh");
    project.judge("new p/inner/main.py").exits(2).says("p is a puzzle");
    project.judge("new abc").exits(2).says("abc is a contest");
}

#[test]
fn layouts_work_beside_each_other_and_the_usual_one() {
    let config = layout("{contest}/{puzzle}/*", "{contest}/{puzzle}/{test,tests}")
        + "exclude = ['**/gen.*', 'old']\n"
        + &layout("solutions/flat/{puzzle}.sh", "data/{puzzle}");
    let project = with_files(
        &config,
        "x/y/a/main.sh x/y/a/gen.sh x/y/a/_lib.sh x/y/a/test/1.in x/y/a/test/1.out x/y/a/tests/1.in x/y/a/tests/1.out x/y/a/tests/2.in x/y/a/tests/2.out
         old/a/main.sh target/CACHEDIR.TAG target/a/main.sh solutions/flat/b.sh data/b/1.in data/b/1.out",
    );
    assert_eq!(listed(&project), "b:b.sh:1 x/y/a:main.sh:1,2");
    project.run("").exits(0).never_says("warning");
    project
        .file("x/z/test/1.in", "")
        .file("x/y/a/main.hs", "")
        .judge("")
        .says("x/z has 1 case but no solution")
        .exits(2)
        .says("x/y/a/main.hs");

    let project = with_files(
        &layout("src/{puzzle}.sh", "cases/{puzzle}"),
        "src/p.sh solutions/p/more.sh src/q.sh cases/p/1.in cases/q/1.in solutions/r/r.sh cases/r/1.in",
    );
    assert_eq!(listed(&project), "p:more.sh,p.sh:1 q:q.sh:1 r:r.sh:1");
}

#[test]
fn cases_beside_a_source_are_its_puzzles_alone() {
    let config =
        layout("{contest}/{puzzle}/*", "{contest}/{puzzle}") + "[puzzle.'cf/1/a']\nvalidator = 'cf/1/a/valid.sh'";
    let project = with_files(
        &config,
        "cf/1/top.sh cf/1/in9.txt cf/1/ans9.txt cf/1/a/a.sh cf/1/a/valid.sh cf/1/a/in1.txt cf/1/a/ans1.txt cf/1/a/Makefile cf/1/a/info.json",
    );
    project.file("cf/1/a/a.out", "\x7fELF");
    assert_eq!(listed(&project), "cf/1:top.sh:9 cf/1/a:a.sh:1");
    project.run("cf/1/a").exits(0).never_says("warning");
    project.judge("").says("cf/1 is not judged on cf/1/a: the sources there make another puzzle");
    project.file("cf/1/a/big.dat", "").judge("").says("cf/1/a/big.dat is not a case");
}

#[test]
fn the_sandbox_keeps_the_cases_beside_a_source_from_it() {
    if !sandbox::is_available() || !has(&["python3"]) {
        return;
    }
    let project = with_files(
        &layout("solutions/{puzzle}/*", "solutions/{puzzle}"),
        "solutions/a/1.in solutions/a/1.out solutions/b/b.sh solutions/b/1.in solutions/b/1.out",
    );
    project.file("solutions/a/_one.py", "ONE = 1").file("solutions/a/module.py", "import _one; print(_one.ONE)");
    project
        .file("solutions/a/one.h", "#define ONE \"1\"")
        .file("solutions/a/header.c", format!("#include \"one.h\"\n{}", c("puts(ONE);")));
    project.file("solutions/a/own.sh", "cat ${0%/*}/1.out").file("solutions/a/other.sh", "cat ${0%/*}/../b/1.out");
    project.run("a").exits(0);
    project.run("a --sandbox").gives("header.c=AC module.py=AC other.sh=RE own.sh=RE");
}

#[test]
fn the_commands_that_write_follow_the_layout() {
    let config = layout("{contest}/{puzzle}/*", "{contest}/{puzzle}/test")
        + "[puzzle.'abc/a']\ngenerator = 'abc/a/make.sh'\nreference = 'main'";
    let project = with_files(&config, "abc/a/main.sh abc/a/test/1.in");
    project.file("abc/a/make.sh", "echo 5").judge("bless").exits(0).says("abc/a/test/1.out");
    project.judge("new abc/b").says("wrote abc/b/main.sh").says("abc/b/test/");
    project.judge("add abc/b one --input judge.toml").says("wrote abc/b/test/one.in");
    project.judge("new abc/a/wrong").says("wrote abc/a/wrong.sh");
    project.judge("new lone").exits(2).says("no layout in judge.toml has a place");
    project.judge("stress abc/a").exits(1).says("abc/a/test/stress-");
    assert!(!project.path("solutions").exists() && !project.path("cases").exists());

    let watch = project.start(project.command(&["watch", "abc/a"]));
    eventually("the first round", || watch.log().contains("1 of 2 solutions failed"));
    project.file("abc/a/wrong.sh", "cat");
    // Where scripts are not traced, its neighbour is judged again too.
    let passed = if cfg!(target_os = "linux") { "1 solution passed" } else { "2 solutions passed" };
    eventually("the second round", || watch.log().contains(passed));

    let project = with_files(&layout("{contest}/src/bin/{puzzle}.rs", "{contest}/testcases/{puzzle}.yml"), "");
    project.judge("new abc/c").says("wrote abc/src/bin/c.rs");
    with_files(&layout("src/{puzzle}.*", "{puzzle}"), "").judge("new c.cpp").says("wrote src/c.cpp\n");
    with_files(&layout("{puzzle}.*", "test"), "a.sh")
        .judge("new b")
        .exits(2)
        .says("no layout in judge.toml has a place");
}

#[test]
fn many_puzzles_that_lack_cases_cost_one_warning() {
    let project = with_files(&layout("{puzzle}.sh", "{puzzle}"), "a.sh a/1.in a/1.out b.sh c.sh d.sh e.sh");
    assert_eq!(project.judge("").exits(0).stderr, "warning: 4 puzzles have no cases to run on: b, c, d, e\n");
}

#[test]
fn a_layout_that_cannot_work_is_an_error_at_its_line() {
    for (solutions, cases, cause) in [
        ("*.sh", "test", "it needs {puzzle}"),
        ("{problem}/*", "test", "unknown placeholder `{problem}`"),
        ("{puzzle}/*", "{contest}/{puzzle}", "`solutions` does not"),
    ] {
        with_files(&layout(solutions, cases), "").judge("").exits(2).says("judge.toml:").says(cause);
    }
    with_files(&layout("scr/{puzzle}.sh", "t"), "src/a.sh")
        .judge("")
        .exits(2)
        .says("no source matches the layout `scr/{puzzle}.sh`");
    let beside_usual =
        |config: String| with_files(&config, "solutions/p/p.sh cases/p/1.in cases/p/1.out src/a.sh t/1.in");
    beside_usual(layout("scr/{puzzle}.sh", "t")).judge("").exits(2).says("no source matches");
    beside_usual(layout("src/{puzzle}.sh", "tt"))
        .run("")
        .exits(2)
        .gives("a.sh=JE p.sh=AC")
        .says("`tt` leads to no cases");
}

#[test]
fn a_contests_table_holds_for_its_puzzles() {
    let project = nested();
    project.config("[puzzle.abc]\ntime_limit = 5\n[puzzle.'abc/b']\ntime_limit = 7");
    project
        .judge("")
        .says("abc/a  2 cases · 5 s")
        .says("abc/b  1 case · 7 s")
        .says("p  1 case · 2 s")
        .never_says("warning");
    project.config("[puzzle.abc]\nreference = 'one'").judge("").exits(2).says("this is about one puzzle");
}

#[test]
fn a_layout_does_not_take_a_source_from_the_one_that_has_its_cases() {
    let config = layout("{contest}/{puzzle}/*", "{contest}/{puzzle}") + &layout("{puzzle}/src/*", "{puzzle}/tests");
    let project = with_files(&config, "x/a/a.sh x/a/1.in d/src/d.sh d/tests/1.in solutions/p/p.sh cases/p/1.in");
    assert_eq!(listed(&project), "d:d.sh:1 p:p.sh:1 x/a:a.sh:1");
}

#[track_caller]
fn assert_logs(project: &Fixture, lines: &[&str]) {
    let outcome = project.run_with("list", |command| command.env("JUDGE_LOG", "debug"));
    lines.iter().fold(outcome, |outcome, line| outcome.says(line));
    lines.iter().fold(project.run("list"), |outcome, line| outcome.never_says(line));
}

#[test]
fn the_debug_log_names_the_project_and_each_puzzles_tables() {
    let project = nested();
    project
        .config("[defaults]\nmemory_limit = '64 MiB'\n[puzzle.abc]\ntime_limit = 5\n[puzzle.'abc/b']\ntime_limit = 7");
    let lines = [
        "that has a judge.toml",
        "judge.toml has the settings",
        "abc is a contest",
        "abc/b uses [defaults], then [puzzle.abc], then [puzzle.\"abc/b\"] of ",
        "abc/a has the limits 5 s and 64 MiB",
        "abc/b has the limits 7 s and 64 MiB",
    ];
    assert_logs(&project, &lines);
}

#[test]
fn the_debug_log_says_why_each_file_is_or_is_not_a_solution() {
    let project = with_files(
        &(layout("x/{puzzle}/*", "x/{puzzle}/test") + "exclude = ['**/gen.*']\n[puzzle.a]\nvalidator = 'x/a/valid.sh'"),
        "x/a/a.sh x/a/gen.sh x/a/_lib.sh x/a/valid.sh x/a/plan.txt x/top.sh x/a/test/1.in
         solutions/p/p.sh solutions/p/p.txt solutions/p/p.sh~ solutions/loose.sh",
    );
    let lines = [
        "x/a/a.sh is a solution of a, by the layout `x/{puzzle}/*`",
        "x/a/gen.sh is excluded from the layout",
        "_lib.sh is skipped: its name starts with _",
        "x/a/valid.sh is not a solution after all",
        "x/a/plan.txt is not a solution: no language",
        "x/top.sh matches no [[layout]]",
        "solutions/p/p.sh is a solution of p, by its folder",
        "solutions/p/p.txt is not a solution",
        "p.sh~ is ignored",
        "solutions/loose.sh is not a solution: it is in no puzzle's folder",
    ];
    assert_logs(&project, &lines);
}

#[test]
fn the_debug_log_says_why_each_file_is_or_is_not_a_case() {
    let project =
        with_files("[puzzle.p]\ncase_names = { input = '*.q', answer = '*.r' }", "solutions/p/p.sh cases/p/README.md");
    for name in ["1.q", "1.r", "2.in", "2.sol", "3.ans", ".4.in", "big.bak"] {
        project.file(format!("cases/p/{name}"), "1");
    }
    let lines = [
        "cases/p/1.q is the input of the case 1, by case_names",
        "cases/p/1.r is an answer of the case 1, by case_names",
        "cases/p/2.in is the input of the case 2, by its standard name",
        "cases/p/2.sol is an answer of the case 2, by the words",
        "cases/p/3.ans is named as an answer, but has no input",
        "cases/p/3.ans makes p JE",
        ".4.in is ignored: its name starts with a dot",
        "cases/p/README.md is not a case: it is a note",
        "cases/p/big.bak is a stray",
    ];
    assert_logs(&project, &lines);
}

const FLAT: &str = "[[layout]]\nsolutions = '{contest}/{puzzle}.sh'\ncases = '{contest}/{puzzle}*'";

#[test]
fn a_glob_shares_one_folder_among_puzzles_by_their_whole_names() {
    let files = "r/A.sh r/AB.sh r/A2.sh r/1.sh r/A1.in r/A1.out r/a_3.in r/a_3.ans r/AB.in r/AB.out r/A2.in r/A2.out \
                 r/1.in r/1.out r/10.in r/10.out r/A.md";
    let project = with_files(FLAT, files);
    assert_eq!(listed(&project), "r/1:1.sh:1 r/A:A.sh:A1,a_3 r/A2:A2.sh:A2 r/AB:AB.sh:AB");
    project.judge("").exits(0).never_says("warning");
    project.judge("r/AB.in").exits(0).says("1 run");
}

#[test]
fn a_new_case_gets_a_name_that_the_glob_matches_or_is_refused() {
    let project = with_files(FLAT, "r/A.sh r/A1.in r/A1.out");
    project.judge("add r/A mine --input r/A1.in").exits(0).says("r/A_mine.in");
    project.judge("bless").exits(0).says("r/A_mine.out");
    project.judge("new r/B.sh").exits(0).says("r/B_1.in");
    project.config(&FLAT.replace("{puzzle}*", "{puzzle}[0-9].*"));
    project.judge("add r/A other --input r/A1.in").exits(2).says("no place for a new file");
}

#[test]
fn an_input_with_no_ending_and_a_dat_file_have_answers() {
    let project = with_files("", "solutions/p/a.sh cases/p/x cases/p/x.ans cases/p/B.1.dat cases/p/B.1.diff");
    project.run("").exits(0).gives_cases("a.sh", "B.1=AC x=AC");
}

#[test]
fn the_files_of_an_inner_puzzle_are_not_cases_of_the_outer_one() {
    let project = Fixture::new(
        "[[layout]]\nsolutions = '{contest}/Inner/{puzzle}.sh'\ncases = '{contest}/Inner/{puzzle}*'\n\
         [[layout]]\nsolutions = '{puzzle}/*.sh'\ncases = '{puzzle}'",
    );
    project.file("a/a.sh", "cat").file("a/1.in", "1").file("a/1.ans", "1");
    project.file("a/Inner/b.sh", "echo 3").file("a/Inner/b.in", "2").file("a/Inner/b.ans", "3");
    project.run("").exits(0).gives_cases("a.sh", "1=AC").says("a is not judged on a/Inner");
}
