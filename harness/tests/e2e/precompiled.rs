//! Precompiled headers: when one is made, and that the program is the same with it.

use crate::sandbox;
use crate::support::{Fixture, has};

fn headers(project: &Fixture) -> usize {
    project.files("../cache").iter().filter(|name| name.ends_with(".gch")).count()
}

/// A project in which `bits/stdc++.h` is a small header of its own, so that each build is quick.
fn project(config: &str) -> Fixture {
    let command = "['g++', '-O2', '-I{root}/include', '{source}', '-o', '{binary}']";
    let project = Fixture::new(&format!("{config}\n[language.cpp]\ncompile = {command}"));
    let header = "#include <stdio.h>\n#ifndef ONCE\n#define ONCE\n#if defined NDEBUG || defined OTHER\nconst int N = 2;\n\
                  #else\nconst int N = 1;\n#endif\nstruct Pair { char a; int b; };\n#endif\n";
    project.file("include/bits/stdc++.h", header).case("1", "", "1");
    project
}

fn printing(above: &str, value: &str) -> String {
    format!("{above}\n#include <bits/stdc++.h>\nint main() {{ printf(\"%d\", (int)({value})); }}\n")
}

#[test]
fn one_is_made_on_the_second_save_and_then_used() {
    let project = project("");
    for (save, made) in [(0, 0), (1, 1), (2, 1)] {
        project.solution("a.cpp", printing(&format!("// {save}"), "N")).run("").exits(0);
        assert_eq!(headers(&project), made);
    }
    let is_in_use = "\n#ifdef _JUDGE_PRECOMPILED\n1\n#else\n0\n#endif\n";
    project.solution("a.cpp", printing("", is_in_use)).run("").exits(0);
    project
        .solution("a.cpp", printing("", "oops"))
        .run("")
        .gives("a.cpp=CE")
        .says("solutions/p/a.cpp:3")
        .never_says("precompiled");
}

#[test]
fn a_first_run_makes_one_only_for_many_files() {
    for (files, made) in [(2, 0), (3, 1)] {
        let project = project("");
        (0..files).for_each(|number| _ = project.solution(&format!("{number}.cpp"), printing("", "N")));
        project.run("-j1").exits(0);
        assert_eq!(headers(&project), made);
    }
}

#[test]
fn whatever_stands_above_the_header_still_counts() {
    let project = project("");
    for platform in ["", "plain"] {
        let run = |args: &str| project.run_with(args, |command| command.env("JUDGE_PLATFORM", platform));
        for (above, value) in [
            ("", "N"),
            ("#define NDEBUG", "N == 2"),
            ("#define OTHER", "N == 2"),
            ("#pragma pack(1)", "sizeof(Pair) == 5"),
        ] {
            for save in 0..3 {
                project.solution("a.cpp", printing(&format!("{above} // {save}"), value));
                run("").gives("a.cpp=AC");
            }
        }
        project.solution("a.cpp", printing("", "N"));
        run("--define OTHER").gives("a.cpp=WA");
    }
}

#[test]
fn a_change_to_what_it_was_made_from_is_seen() {
    for platform in ["", "plain"] {
        let project = project("");
        let run = || project.run_with("--incremental", |command| command.env("JUDGE_PLATFORM", platform));
        for save in 0..2 {
            project.solution("a.cpp", printing(&format!("// {save}"), "N"));
            run().exits(0);
        }
        project.file("include/bits/stdc++.h", "#include <stdio.h>\n#define N 3\n");
        run().gives("a.cpp=WA");
        project.solution("bits/stdc++.h", "#include <stdio.h>\n#define N 1\n");
        project.solution("a.cpp", printing("", "N").replace("<bits/stdc++.h>", "\"bits/stdc++.h\""));
        run().gives("a.cpp=AC");
    }
}

#[test]
fn a_damaged_one_is_made_again_and_a_small_cache_gets_none() {
    let project = project("");
    (0..3).for_each(|number| _ = project.solution(&format!("{number}.cpp"), printing("", "N")));
    project.run("-j1").exits(0);
    for name in project.files("../cache").iter().filter(|name| name.ends_with(".gch")) {
        project.file(format!("../cache/{name}"), "gpch");
    }
    project.solution("0.cpp", printing("// again", "N")).run("").exits(0);

    let small = self::project("[cache]\nmax_size = '100MiB'");
    (0..3).for_each(|number| _ = small.solution(&format!("{number}.cpp"), printing("", "N")));
    small.run("-j1").exits(0);
    assert_eq!(headers(&small), 0);
}

#[test]
fn checkers_share_one_for_their_copies_of_testlib() {
    let project = project("[puzzle.p]\nchecker = 'cases/p/check.cpp'");
    let testlib =
        |code: u32| format!("#ifndef _TESTLIB_H_\n#define _TESTLIB_H_\nint verdict() {{ return {code}; }}\n#endif\n");
    project.solution("a.sh", "").file("cases/p/testlib.h", testlib(0));
    for save in 0..3 {
        project
            .file("cases/p/check.cpp", format!("#include \"testlib.h\"\nint main() {{ return verdict(); }} // {save}"))
            .run("")
            .exits(0);
    }
    assert_eq!(headers(&project), 1);
    project.file("cases/p/testlib.h", testlib(1)).run("").gives("a.sh=WA");
}

#[test]
fn the_real_header_works_in_the_sandbox() {
    if !has(&["g++"]) || !sandbox::is_available() {
        return;
    }
    let project = Fixture::new("");
    let body =
        "try { std::vector<int>().at(1); } catch (std::exception &) { std::thread([] { std::cout << 1; }).join(); }";
    for save in 0..3 {
        let source = format!("#define NDEBUG\n#include <bits/stdc++.h>\nint main() {{ {body} }} // {save}");
        project.case("1", "", "1").solution("a.cpp", source).run("--sandbox").exits(0);
    }
    assert_eq!(headers(&project), 1);
}

/// Saves the source three times, by which time a header would be in use. Each save must be accepted.
fn assert_each_save_passes(project: &Fixture, source: &str) {
    for save in 0..3 {
        project.solution("a.cpp", format!("{source}// {save}\n")).run("").gives("a.cpp=AC");
    }
}

#[test]
fn a_pragma_means_the_same_at_each_save() {
    // Compilers differ in whether the pragma defines the macro, so the first, plain build gives the answer.
    let (pragma, is_fast) = ("#pragma GCC optimize(\"Ofast\")\n", "\n#ifdef __FAST_MATH__\n1\n#else\n0\n#endif\n");
    for (above, in_header, value) in [
        (pragma, "", is_fast),
        ("", pragma, is_fast),
        ("", "#pragma pack(1)\n", "[] { struct Late { char a; int b; }; return sizeof(Late); }()"),
        ("#define NDEBUG", "#undef NDEBUG\n", "\n#ifdef NDEBUG\n1\n#else\n0\n#endif\n"),
    ] {
        let project = project("");
        project.file("include/bits/stdc++.h", project.read("include/bits/stdc++.h") + in_header);
        let plain = project.solution("a.cpp", printing(above, value)).judge("exec p/a").exits(0).stdout;
        assert_each_save_passes(project.case("1", "", plain), &printing(above, value));
    }
}

#[test]
fn a_program_is_the_same_file_with_and_without_one() {
    let project = project("");
    assert_each_save_passes(&project, &printing("", "N"));
    let programs = project.files("../cache").into_iter().filter(|name| name.contains("/program"));
    let programs = Vec::from_iter(programs.map(|name| std::fs::read(project.outside("cache").join(name)).unwrap()));
    assert_eq!((headers(&project), programs.len()), (1, 3));
    // A program for Windows has the time of its build in it.
    assert!(cfg!(windows) || programs.iter().all(|program| *program == programs[0]));
}

#[test]
fn the_standard_header_still_works_below_testlib() {
    let project = project("");
    project.solution("testlib.h", "#ifndef _TESTLIB_H_\n#define _TESTLIB_H_\n#endif\n");
    assert_each_save_passes(&project, &printing("#include \"testlib.h\"", "N"));
    assert_eq!(headers(&project), 1);
}
