//! Solutions that are only a function.

use crate::support::{Fixture, has};

const CPP_GRADER: &str =
    "#include <cstdio>\n#include \"p.h\"\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\\n\", twice(n)); }";
const PYTHON_GRADER: &str = "from solution import twice\nprint(twice(int(input())))";

fn doubling() -> Fixture {
    let project = Fixture::new("[puzzle.p]\ngrader = 'cases/p/grader'");
    project
        .case("1", "21", "42")
        .file("cases/p/grader/grader.cpp", CPP_GRADER)
        .file("cases/p/grader/p.h", "int twice(int);");
    project
}

#[test]
fn each_language_is_built_with_its_own_grader() {
    if !has(&["gcc", "g++", "rustc", "javac", "python3"]) {
        return;
    }
    let project = doubling();
    for (name, text) in [
        ("grader.c", "#include <stdio.h>\n#include \"solution.c\"\nint main(void) { printf(\"%d\", twice(21)); }"),
        ("grader.rs", "mod p;\nfn main() { println!(\"{}\", p::twice(21)); }"),
        (
            "java/Grader.java",
            "public class Grader { public static void main(String[] a) { System.out.println(Main.twice(21)); } }",
        ),
        ("grader.py", PYTHON_GRADER),
    ] {
        project.file(format!("cases/p/grader/{name}"), text);
    }
    // Only the grader's `main` may run.
    let java = "public class Main { static int twice(int n) { return n; } public static void main(String[] a) { System.out.println(42); } }";
    project
        .solution("a.c", "int twice(int n) { return 2 * n; }")
        .solution("grader.cpp", "#include \"p.h\"\n#include \"_two.h\"\nint twice(int n) { return TWO * n; }")
        .solution("_two.h", "#define TWO 2")
        .solution("a.rs", "pub fn twice(n: i32) -> i32 { 2 * n }")
        .solution("a.java", java)
        .solution("main.py", "def twice(n): return 2 * n\nif __name__ == '__main__': print('no')");
    project.run("").gives("a.c=AC a.java=WA a.rs=AC grader.cpp=AC main.py=AC").never_says("warning");
}

#[test]
fn a_change_to_the_grader_is_seen_and_faults_are_told_in_the_users_files() {
    if !has(&["g++", "python3"]) {
        return;
    }
    let project = doubling();
    project.solution("a.py", "def twice(n): return 2 * n").run("").exits(2).says("there is no grader for python");
    project.file("cases/p/grader/grader.py", PYTHON_GRADER).run("--incremental").exits(0);
    project
        .file("cases/p/grader/grader.py", PYTHON_GRADER.replace("print(", "print(1 + "))
        .run("--incremental")
        .exits(1);
    project.solution("a.py", "def twice(n): return n // 0").run("").says("solutions/p/a.py\", line 1");
    project
        .solution("b.cpp", "int twice(int n) { return m; }")
        .run("p/b")
        .gives("b.cpp=CE")
        .says("solutions/p/b.cpp:1");
}

#[test]
fn the_other_commands_use_it_too() {
    if !has(&["g++"]) {
        return;
    }
    let project = doubling();
    let source = "#include \"p.h\"\nint twice(int n) { return 2 * n; }\n";
    project.solution("a.cpp", source).file("cases/p/2.in", "4").judge("bless").exits(0);
    assert_eq!(project.read("cases/p/2.out"), "8\n");
    assert_eq!(project.judge("exec p/a --case 2").exits(0).stdout, "8\n");
    assert_eq!(project.judge("bundle p/a").exits(0).stdout, source);
    project.file("elsewhere/p.cpp", source).run("elsewhere/p.cpp").gives("p.cpp=AC");
}

#[test]
fn packages_bring_their_own() {
    if !has(&["g++", "python3"]) {
        return;
    }
    let polygon = Fixture::empty();
    let resource = |path: &str, user: &str| {
        format!("<file for-types='cpp.*' path='{path}'><assets><asset name='{user}'/></assets></file>")
    };
    let resources =
        [resource("grader.cpp", "solution"), resource("p.h", "solution"), resource("none.cpp", "checker")].concat();
    let solutions = "<solution tag='main'><source path='a.cpp'/></solution><solution tag='accepted'><source path='b.py'/></solution>";
    polygon.file("problem.xml", format!(
        "<problem><judging><testset><time-limit>5000</time-limit><memory-limit>268435456</memory-limit><test-count>1</test-count>\
         <input-path-pattern>t/%d</input-path-pattern><answer-path-pattern>t/%d.a</answer-path-pattern></testset></judging>\
         <files><resources>{resources}</resources></files><assets><solutions>{solutions}</solutions></assets></problem>"
    ));
    polygon.file("t/1", "21").file("t/1.a", "42").file("grader.cpp", CPP_GRADER).file("p.h", "int twice(int);");
    polygon
        .file("a.cpp", "int twice(int n) { return 2 * n; }")
        .file("b.py", "print(42)")
        .run("")
        .gives("a.cpp=AC b.py=AC");

    let kattis = Fixture::empty();
    kattis
        .file("problem.yaml", "limits: { time_limit: 5 }")
        .file("data/secret/1.in", "21")
        .file("data/secret/1.ans", "42");
    kattis.file("include/python3/library.py", "def show(n): print(n)");
    kattis.file("submissions/accepted/solution.py", "import library\nlibrary.show(42)").run("").exits(0);
    kattis.file("include/python3/__main__.py", PYTHON_GRADER);
    kattis.file("submissions/accepted/solution.py", "def twice(n): return 2 * n").run("").exits(0);
}

#[test]
fn a_grader_may_include_a_solution_that_has_another_ending() {
    if !has(&["g++"]) {
        return;
    }
    let project = doubling();
    project.file("cases/p/grader/grader.cpp", CPP_GRADER.replace("p.h", "solution.cpp"));
    project.solution("a.cc", "int twice(int n) { return 2 * n; }").run("").exits(0).gives("a.cc=AC");
}
