//! The short ways to start, select, check and submit during a contest.

use crate::support::{Fixture, PYTHON, c, has};

#[test]
fn init_starts_in_any_language_and_new_follows_it() {
    for (language, tool, ending) in [
        ("c++", "g++", "cpp"),
        ("c", "gcc", "c"),
        ("python", "python3", "py"),
        ("java", "javac", "java"),
        ("go", "go", "go"),
        ("js", "node", "js"),
    ] {
        let project = Fixture::empty();
        project.judge(&format!("init --language {language}")).exits(0);
        if has(&[tool]) {
            project.judge("").exits(0).says("1 solution passed");
        }
        project.judge("new maze").exits(0).says(&format!("solutions/maze/main.{ending}"));
    }
    Fixture::empty().judge("init --language cobol").exits(2).says("python");
}

#[test]
fn new_takes_several_names_and_follows_the_files_around_it() {
    let project = Fixture::new("");
    project.judge("new maze/dfs.cpp maze/bfs r1/a r1/b").exits(0);
    assert_eq!(project.files("solutions"), ["maze/bfs.cpp", "maze/dfs.cpp", "r1/a/main.cpp", "r1/b/main.cpp"]);
}

#[test]
fn the_standard_can_be_chosen() {
    let project = Fixture::new("[language.cpp]\nstandard = 'c++11'");
    project
        .case("1", "", "201103")
        .solution("a.cpp", "#include <cstdio>\nint main() { printf(\"%ld\", __cplusplus); }");
    project.judge("").exits(0);
    project.config("[language.cpp]\nstandard = 'c++14'").judge("").exits(1).says("201402");
    project.config("[language.cpp]\nstandard = 'c11'").judge("").exits(2).says("c++11");
    project.config("[language.python]\nstandard = 'c++11'").judge("").exits(2).says("for C and C++");
}

#[test]
fn the_start_of_a_last_name_selects_its_puzzle() {
    let project = Fixture::new("");
    for puzzle in ["r/a-sum", "r/B-max", "r/c1-easy", "r/c2-hard"] {
        project.file(format!("solutions/{puzzle}/x.sh"), "").file(format!("cases/{puzzle}/1.in"), "");
        project.file(format!("cases/{puzzle}/1.out"), "");
    }
    for selector in ["b", "r/b", "b/x"] {
        project.judge(selector).exits(0).says("r/B-max").says("1 run");
    }
    project.judge("c").exits(2).says("r/c1-easy, r/c2-hard");
}

#[test]
fn a_checker_or_an_interactor_needs_no_project() {
    let folder = Fixture::empty();
    folder.file("a.c", c("puts(\"8\"); fflush(stdout);")).file("1.in", "7").file("1.out", "6");
    folder.file("even.c", c("return fgetc(fopen(argv[2], \"r\")) % 2;")).file("talk.c", c("return getchar() != '9';"));
    folder.judge("a.c --checker even.c").exits(0);
    folder.judge("a.c --interactor talk.c").exits(1).says("judge run a.c --interactor talk.c");
    folder.judge("a.c --checker none.c").exits(2).says("none.c");
    folder.judge("a.c --checker even.c --tolerance 1e-6").exits(2).says("do not apply");
}

#[test]
fn optional_files_serve_a_solution_of_either_kind() {
    let project = Fixture::new("[defaults]\ninput_file = 'a.in'\noutput_file = 'a.out'\nnamed_files = 'optional'");
    project.case("1", "1\n", "1\n").solution("files.sh", "cp a.in a.out; echo debug").solution("streams.sh", "cat");
    project.solution("wrong.sh", "cat; echo 2 > a.out").run("").gives("files.sh=AC streams.sh=AC wrong.sh=WA");
}

#[test]
fn python_is_bundled_with_its_own_modules() {
    if !has(&["python3"]) {
        return;
    }
    let folder = Fixture::empty();
    let program = "from __future__ import annotations\nimport heapq, util\nfrom lib.graph import (\n  edges,\n)\n\
                   print(util.twice(int(input())) + edges(), util.TEXT)";
    folder.file("a.py", program).file("util.py", "TEXT = '''a\\\\b'''\ndef twice(n): return 2 * n");
    folder.file("lib/graph.py", "from . import one\ndef edges(): return one.N").file("lib/one.py", "N = 1");
    folder.file("unused.py", "UNUSED = 1").file("1.in", "3").file("1.out", "7 a\\b");
    let bundle = folder.judge("bundle a.py").exits(0).never_says("UNUSED").stdout;

    let site = Fixture::empty();
    let input = std::fs::File::open(folder.path("1.in")).unwrap();
    assert_eq!(site.file("b.py", bundle).finish(site.program(PYTHON).arg("b.py").stdin(input)).stdout.trim(), "7 a\\b");

    folder.file("a.py", "print(__import__('util').twice(3))").judge("bundle a.py").exits(1).says("the bundle gets RE");
}
