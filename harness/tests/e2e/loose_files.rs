//! Source files with no project.

use crate::support::{Fixture, c, eventually};

/// Each `.c` prints the first byte of its input, and every other file holds 1.
fn folder(files: &str) -> Fixture {
    let folder = Fixture::empty();
    for name in files.split_whitespace() {
        folder.file(name, if name.ends_with(".c") { c("putchar(getchar());") } else { "1".to_owned() });
    }
    folder
}

#[test]
fn a_file_takes_the_cases_that_bear_its_name_or_else_its_folders_own() {
    for (files, source, cases, origin) in [
        ("A.c AB.c A1.in A1.out AB1.in AB1.out test/9.in test/9.out", "A.c", "A1=AC", "1 case from A1.in"),
        ("1.c 1.in 1.out 10.in 10.out", "1.c", "1=AC", "from 1.in"),
        ("a.c test/1.in test/1.out", "a.c", "1=AC", "from test/"),
        ("dfs.c bfs.c sample.in sample.ans", "dfs.c", "sample=AC", "from sample.in"),
        ("a.c in/1.txt out/1.txt", "a.c", "1=AC", "from in/1.txt"),
        ("src/Maze.c tests/maze/1.in tests/maze/1.out tests/sum/2.in", "src/Maze.c", "1=AC", "from tests/maze/"),
        ("main.c main.in main.out test/1.in test/1.out", "main.c", "1=AC main=AC", "from test/, main.in"),
        ("a.c problem.yaml testdata/1.in testdata/1.out", "a.c", "1=AC", "from testdata/"),
        ("a.c brute.c a1.in a1.out", "brute.c", "a1=AC", "from a1.in"),
    ] {
        let (folder, name) = (folder(files), source.rsplit('/').next().unwrap());
        let before = folder.files("");
        folder.run(source).exits(0).gives_cases(name, cases).says(origin);
        assert_eq!(folder.files(""), before);
    }
}

#[test]
fn an_input_with_no_answer_beside_the_other_cases_is_a_case_too() {
    let folder = folder("a.c 1.in 1.out big.in input.txt");
    folder.run("a.c").exits(1).gives_cases("a.c", "1=AC big=NOANS");
}

#[test]
fn a_file_that_is_meant_for_a_case_is_not_passed_over() {
    for (files, cause) in [
        ("2.out", "2.out: it is an answer with no input"),
        ("a1.in a1.out 2.ni 2.out", "2.out: it is an answer with no input"),
        ("big.txt big.ans", "big.ans: it is an answer with no input"),
        ("tests.tar.gz", "tests.tar.gz: the judge does not open"),
    ] {
        folder(&format!("a.c 1.in 1.out {files}")).run("a.c").exits(2).says(cause);
    }
    folder("a.c 1.in 1.out").file("1.out.txt", "2").run("a.c").exits(2).says("differ");
    folder("a.c 1.in 1.out 2.q 2.r").run("a.c").exits(0).says("not used: 2.q, 2.r");
    folder("a.c b.c 1.in 1.out b1.out out.txt photos1.tar.gz").run("a.c").exits(0).never_says("warning");
}

#[test]
fn a_case_that_only_starts_with_the_sources_letter_is_not_named_after_it() {
    let folder = folder("s.c s1.in s1.out sample1.in sample1.out sample2.out");
    folder.run("s.c").exits(2).says("sample2.out: it is an answer with no input");
}

#[test]
fn the_suggested_cases_may_have_shorter_names_than_their_source() {
    let folder = folder("labyrinth.c gen.c labyrinth1.in labyrinth1.out 2.in 2.out");
    folder.judge("gen.c").exits(2).says("--cases labyrinth");
}

#[test]
fn bless_sees_an_answer_with_a_mistyped_name() {
    for answer in ["out2.txt", "02.out", "2.otu"] {
        let folder = folder(&format!("a.c 1.in 1.out 2.in {answer}"));
        folder.judge("bless a.c").exits(2).says(answer);
        assert!(!folder.path("2.out").exists());
    }
}

#[test]
fn in_a_folder_of_one_problem_a_case_with_the_sources_name_hides_no_other() {
    for (files, cases) in [
        ("a.c a3.in a3.out 2.in 2.out", "2=AC a3=AC"),
        ("a.c brute.c gen.c a.in a.ans sample.in sample.out test/1.in test/1.out", "a=AC sample=AC test/1=AC"),
        ("a.c tests/a/1.in tests/a/1.out tests/b/7.in tests/b/7.out", "1=AC"),
        ("a.c tests/a/1.in tests/a/1.out 2.in 2.out", "1=AC 2=AC"),
        ("a.c a1.in a1.out b1.in b1.out input.txt", "a1=AC"),
    ] {
        folder(files).run("a.c").exits(0).gives_cases("a.c", cases).never_says("warning");
    }
    for (files, unused) in [("a.c a1.in a1.out big.in big.out", "big.in"), ("a.c b.c a1.in a1.out 2.in 2.out", "2.in")]
    {
        folder(files).run("a.c").gives_cases("a.c", "a1=AC").says(&format!("not judged on {unused}"));
    }
}

#[test]
fn an_empty_answer_makes_a_case_unless_the_input_is_empty_too() {
    let folder = folder("a.c 1.in");
    folder.file("1.out", "").file("2.in", "").file("2.out", "").run("a.c").exits(1).gives_cases("a.c", "1=WA");
}

#[test]
fn the_files_that_a_source_opens_are_named_and_serve_its_bundle_too() {
    let folder = folder("1.in 1.out");
    folder
        .file("a.c", c("freopen(\"sun.in\", \"r\", stdin); freopen(\"sun.out\", \"w\", stdout); putchar(getchar());"));
    folder.judge("a.c").exits(0).says("sun.in, sun.out");
    folder.judge("bundle a.c").exits(0);
}

#[test]
fn a_slip_outside_a_project_gets_the_way_out() {
    let folder = folder("a.c a.in");
    folder.judge("wacth a.c").exits(2).says("did you mean `judge watch`");
    folder.file("a.out", "\x7fELF").judge("a.c").exits(1).says("save one as a.ans");
    folder.file("practice/judge.toml", "").judge("maze").exits(2).says("cd practice");
    folder.file("judge.toml.txt", "").judge("a.c").exits(2).says("rename it to judge.toml");
}

#[test]
fn with_given_cases_each_file_is_one_solution_with_a_name_of_its_own() {
    let folder = folder("x/main.c y/main.c t/1.in t/1.out");
    folder.run("x/main.c y/main.c x/main.c --cases t").exits(0).gives("main.c=AC y/main.c=AC");
    folder
        .file("t/input.spec", "1..9")
        .judge("stress x/main.c y/main.c --reference y/main.c --cases t --runs 9")
        .exits(0);
}

#[test]
fn where_it_cannot_tell_whose_the_cases_are_it_names_the_candidates() {
    let flat = folder("A.c B.c C.c A1.in A1.out B1.in B1.out");
    flat.judge("C.c").exits(2).says("--cases A, --cases B");
    flat.run("C.c --cases B").exits(0).gives_cases("C.c", "B1=AC");
    flat.judge("A.c B.c").exits(0).says("2 runs");
    folder("sum.c max.c input.txt output.txt").judge("sum.c").exits(2).says("--cases .");
    folder("a.c one/1.in one/1.out two/1.in two/1.out").judge("a.c").exits(2).says("--cases one, --cases two");
    folder("a.c").judge("a.c").exits(2).says("no cases").says("a_1.in");
    folder("a.c").judge("b.c").exits(2).says("b.c");
}

#[test]
fn two_files_and_a_sample_lead_to_a_shrunk_counterexample_by_the_printed_commands() {
    let largest = |start: &str| {
        c(&format!(
            "int n, x, y = {start}; scanf(\"%d\", &n); while (n--) {{ scanf(\"%d\", &x); if (x > y) y = x; }} printf(\"%d\", y);"
        ))
    };
    let folder = Fixture::empty();
    folder
        .file("fast.c", largest("0"))
        .file("brute.c", largest("-999"))
        .file("1.in", "4\n3 -20 15 7\n")
        .file("1.out", "15");
    folder.judge("").exits(2).says("`judge brute.c fast.c`");
    folder.run("brute.c fast.c").exits(0).gives("brute.c=AC fast.c=AC");
    let found =
        folder.judge("stress brute.c fast.c").exits(1).says("saved in input.spec").says("input:  1\n          -1\n");
    let command = |text: &str, label: &str| text.split_once(label).unwrap().1.lines().next().unwrap().to_owned();
    folder.judge(&command(&found.stdout, "save:   judge")).exits(0);
    let report = folder.judge("brute.c fast.c").exits(1).says("judge why fast.c --case stress-");
    folder.judge(&command(&report.stdout, "why:    judge")).exits(1).says("ruled out");
    assert!(!folder.path("judge.toml").exists());
}

#[test]
fn a_puzzle_among_others_gets_its_own_spec_and_cases() {
    let folder = folder("A.c B.c B1.in B1.out");
    folder.file("A1.in", "1\n").file("A1.out", "1").file("brute.c", c("int n; scanf(\"%d\", &n); printf(\"%d\", n);"));
    folder.file("input.spec", "string(2, \"a-z\")").judge("stress A.c brute.c").exits(1).says("saved in A_input.spec");
    folder.file("A_input.spec", "n = 1..99").judge("stress A.c brute.c").exits(1).says("saved:  A_stress-");
    folder.judge("A.c").exits(1);
    folder.judge("B.c").exits(0);
}

#[test]
fn a_file_may_open_the_files_that_it_names() {
    let folder = folder("1.in 1.out cow.in");
    folder
        .file("cow.out", "stale")
        .file("a.c", c("fputc(fgetc(fopen(\"cow.in\", \"r\")), fopen(\"cow.out\", \"w\"));"));
    folder.run("a.c").exits(0).gives_cases("a.c", "1=AC");
}

#[test]
fn list_bench_exec_and_watch_take_files() {
    let folder = folder("dfs.c bfs.c 1.in 1.out");
    folder.judge("list dfs.c").exits(0).says("1 case");
    folder.judge("bench dfs.c bfs.c --runs 3").exits(0).says("2 solutions passed");
    folder.judge("exec dfs.c --case 1").exits(0).says("AC");
    let watch = folder.start(folder.command(&["watch", "dfs.c"]));
    eventually("the first report", || watch.log().contains("1 solution passed"));
    folder.file("2.out", "other").file("2.in", "2");
    eventually("the new case", || watch.log().contains("other"));
}
