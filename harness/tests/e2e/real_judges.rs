//! Building and judging as online judges do.

use crate::sandbox;
use crate::support::{Fixture, c, has};

#[test]
fn a_define_reaches_each_language_in_its_own_form_and_only_when_set() {
    let project = Fixture::new("");
    project.case("1", "", "7");
    project.solution("a.c", c("\n#if ON && N == 7\nputs(\"7\");\n#endif\n"));
    project.solution("a.rs", r#"fn main() { if cfg!(all(ON, N = "7")) { print!("7") } }"#);
    project.solution("a.sh", "[ $ON = 1 ] && echo $N; true");
    let mut names = vec!["a.c", "a.rs", "a.sh"];
    if has(&["javac"]) {
        let body = r#"if (Boolean.getBoolean("ON")) System.out.print(System.getProperty("N"));"#;
        project.solution("b.java", format!("class Main {{ public static void main(String[] a) {{ {body} }} }}"));
        names.push("b.java");
    }
    let all = |verdict: &str| Vec::from_iter(names.iter().map(|name| format!("{name}={verdict}"))).join(" ");
    project.run("--incremental --define ON --define N=7").gives(&all("AC"));
    project.run("--incremental").gives(&all("WA"));
    project.config("[defaults]\ndefine = ['ON', 'N=7']").run("").gives(&all("AC"));
    if sandbox::is_available() {
        project.run("--sandbox").gives(&all("AC"));
    }
    project.run("--define N=8").gives(&all("WA")).says("--define N=8");
    project.config("[defaults]\ndefine = ['-O3']").run("").exits(2).says("`-O3` cannot be defined");
}

#[test]
fn a_failing_source_that_tests_for_the_online_judge_gets_a_hint() {
    let project = Fixture::new("");
    project.case("1", "", "").solution("runs.c", c("\n#ifndef ONLINE_JUDGE\nabort();\n#endif\n"));
    project.solution("builds.c", "#ifndef ONLINE_JUDGE\n#include \"debug.h\"\n#endif\nint main() {}");
    project.solution("mentions.c", c("abort(); // ONLINE_JUDGE\n"));
    for name in ["runs", "builds"] {
        project.judge(&format!("p/{name}")).exits(1).says(r#"set define = ["ONLINE_JUDGE"]"#);
        project.judge(&format!("p/{name} --define ONLINE_JUDGE")).exits(0).never_says("hint");
    }
    project.judge("p/mentions").exits(1).never_says("--define");

    let fresh = Fixture::empty();
    fresh.judge("init").exits(0);
    fresh.file("solutions/sum/a.c", c("\n#ifdef ONLINE_JUDGE\nputs(\"6\");\n#endif\n")).judge("sum/a").exits(0);
}

#[test]
fn letter_case_counts_unless_it_is_to_be_ignored() {
    let project = Fixture::new("");
    project.case("1", "", "YES\n").solution("lower.sh", "echo yes").solution("other.sh", "echo yet");
    project.run("").gives("lower.sh=WA other.sh=WA");
    for compare in ["lines", "tokens", "exact"] {
        project.run(&format!("--ignore-case --compare {compare}")).gives("lower.sh=AC other.sh=WA");
    }
    project
        .config("[puzzle.p]\nignore_case = true")
        .run("--incremental")
        .gives("lower.sh=AC other.sh=WA")
        .says("any case");
    project.config("").run("--incremental").gives("lower.sh=WA other.sh=WA");
}

#[test]
fn a_time_factor_is_for_its_language_alone() {
    let config = |factor: &str| format!("[defaults]\ntime_limit = 0.1\n[language.c]\ntime_factor = {factor}");
    let project = Fixture::new(&config("20"));
    project
        .case("1", "", "")
        .solution("a.c", c("burn(0.3);"))
        .solution("b.cpp", c("burn(0.3);").replace("#define _GNU_SOURCE\n", "").replace("malloc", "(char *)malloc"));
    let outcome =
        project.run("--incremental").gives("a.c=AC b.cpp=TLE").says("a.c has 2 s, by its language's time_factor");
    assert_eq!(outcome.solution("a.c")["time_limit_ms"], 2000.0);
    project.config(&config("1.5")).run("p/a --incremental").gives("a.c=TLE").says("time limit of 150 ms");
    project.config(&config("0")).run("").exits(2).says("a time factor is a number from");
}

#[test]
fn pypy_takes_python_files_when_asked_to() {
    if !has(&["python3", "pypy3"]) {
        return;
    }
    let project = Fixture::new("");
    project.case("1", "", "pypy").solution("a.py", "import sys; print(sys.implementation.name)").solution("b.py", "(");
    project.config("[language.pypy]\ntime_factor = 2").run("").gives("a.py=WA b.py=CE");
    for table in [
        "[language.pypy]\nextensions = ['py']",
        "[language.pypy]\nextensions = ['py']\n[language.python]\ntime_factor = 2",
    ] {
        project.config(table).run("").gives("a.py=AC b.py=CE");
    }
    if sandbox::is_available() {
        project.run("--sandbox").gives("a.py=AC b.py=CE");
    }
}

#[test]
fn java_finds_helper_packages_and_is_not_misled_by_its_neighbours() {
    if !has(&["javac"]) {
        return;
    }
    let main =
        |start: &str, body: &str| format!("{start} class Main {{ public static void main(String[] a) {{ {body} }} }}");
    let value =
        |number: u32| format!("package lib.deep; public class Value {{ public static final int N = {number}; }}");
    let project = Fixture::new("");
    project
        .case("1", "", "1")
        .solution("lib/deep/Value.java", value(1))
        .solution("lib/Broken.java", "package lib; class Broken {");
    project.solution("lib/Sum.java", "package lib; public class Sum { public static int of() { return Part.N; } }");
    project.solution("lib/Part.java", "package lib; class Part { static int N = lib.deep.Value.N; }");
    project.solution("Stack.java", main("class Stack {}", "System.out.print(1);"));
    project.solution(
        "a.java",
        main("import lib.*; import java.util.*;", "System.out.print(new Stack<Integer>().push(Sum.of()));"),
    );
    project.run("--incremental").exits(0).gives("Stack.java=AC a.java=AC").never_says("warning");
    if sandbox::is_available() {
        project.run("p/a --sandbox").exits(0);
    }
    project.solution("lib/deep/Value.java", value(2)).run("p/a --incremental").gives("a.java=WA");
}

#[test]
fn java_can_put_most_of_its_memory_in_one_array() {
    if has(&["javac"]) {
        let body = "int[] all = new int[47_000_000]; java.util.Arrays.fill(all, 1); System.out.print(all[9]);";
        let project = Fixture::new("[defaults]\ntime_limit = 10");
        project
            .case("1", "", "1")
            .solution("a.java", format!("class Main {{ public static void main(String[] a) {{ {body} }} }}"));
        project.run("").gives("a.java=AC");
    }
}

#[test]
fn a_python_solution_named_as_a_module_hides_nothing() {
    if !has(&["python3"]) {
        return;
    }
    let project = Fixture::new("");
    project.case("1", "", "1").solution("_own.py", "ONE = 1").solution("bisect.py", "print(1)");
    project.solution("heapq.py", "import heapq\nprint(*heapq.nsmallest(1, [1]))");
    project.solution("other.py", "import _own, random, queue\nprint(random.choices([_own.ONE], [1])[0])");
    let all_pass = "bisect.py=AC heapq.py=AC other.py=AC";
    project.run("").gives(all_pass);
    if sandbox::is_available() {
        project.run("--sandbox").gives(all_pass);
    }
    project.file("far/_far.py", "ONE = 1").solution("other.py", "import _far, heapq\nprint(_far.ONE)");
    project.run_with("", |command| command.env("PYTHONPATH", project.path("far"))).gives(all_pass);
}

#[test]
fn an_include_folder_is_readable_in_the_sandbox_but_no_case_is() {
    if !sandbox::is_available() {
        return;
    }
    let project = Fixture::new("");
    project
        .case("1", "", "1")
        .file("library/one.h", "#define ONE 1")
        .file("../far/two.h", "#define TWO 2")
        .file("top.h", "");
    project.solution(
        "a.c",
        format!("#include <library/one.h>\n#include <two.h>\n#include <top.h>\n{}", c("printf(\"%d\", TWO - ONE);")),
    );
    project.solution("cheat.c", c("printf(\"%d\",\n#include <cases/p/1.out>\n);"));
    project.config("[language.c]\ncompile = ['gcc', '-I.', '-I', '{root}/../far', '{source}', '-o', '{binary}']");
    project.run("").gives("a.c=AC cheat.c=AC");
    project.run("--sandbox").gives("a.c=AC cheat.c=CE");
}

#[test]
fn a_comma_in_the_temporary_folder_is_harmless() {
    let project = Fixture::new("");
    project.case("1", "", "").solution("a.c", c("")).solution("a.rs", "mod _m; fn main() { _m::f() }");
    let folder = project.outside("a,b");
    std::fs::create_dir(&folder).unwrap();
    for platform in ["", "plain"] {
        let run = || project.run_with("", |command| command.env("TMPDIR", &folder).env("JUDGE_PLATFORM", platform));
        project.solution("_m.rs", "pub fn f() {}");
        run().gives("a.c=AC a.rs=AC");
        project.solution("_m.rs", "pub fn f() { print!(\"1\") }");
        run().gives("a.c=AC a.rs=WA");
    }
}
