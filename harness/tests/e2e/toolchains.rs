//! What differs between users' machines, and must not change a verdict: variables, versions and missing parts.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::sandbox;
use crate::support::{Fixture, c, has, skip};

const PATIENT: &str = "[defaults]\ntime_limit = 30\ncompile_time_limit = 300";

/// Each of these would make one of the programs below fail.
const SETTINGS: [(&str, &str); 14] = [
    ("LC_ALL", "C"),
    ("LANGUAGE", "de"),
    ("TZ", "Asia/Tokyo"),
    ("FORCE_COLOR", "1"),
    ("PYTHONOPTIMIZE", "1"),
    ("PYTHONIOENCODING", "ascii"),
    ("PYTHONWARNINGS", "error"),
    ("NODE_OPTIONS", "--require=absent"),
    ("JAVA_TOOL_OPTIONS", "-Xbogus"),
    ("_JAVA_OPTIONS", "-Duser.language=de"),
    ("GOFLAGS", "-bogus"),
    ("GOOS", "plan9"),
    ("RUST_MIN_STACK", "1"),
    ("MALLOC_PERTURB_", "1"),
];

fn java(body: &str) -> String {
    format!("public class Main {{ public static void main(String[] args) {{ {body} }} }}")
}

fn go(body: &str) -> String {
    format!("package main\nimport \"fmt\"\nfunc main() {{ {body} }}")
}

/// Puts `folder` first on the command's PATH.
fn first_on_path(command: &mut Command, folder: PathBuf) -> &mut Command {
    let usual = std::env::var_os("PATH").unwrap();
    command.env("PATH", std::env::join_paths([folder].into_iter().chain(std::env::split_paths(&usual))).unwrap())
}

/// Writes a shell script that stands in for a tool, and returns its folder.
#[cfg(unix)]
fn stand_in(project: &Fixture, tool: &str, script: &str) -> PathBuf {
    let name = format!("../bin/{tool}");
    let path = project.file(&name, format!("#!/bin/sh\n{script}\n")).path(&name);
    std::fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    project.outside("bin")
}

#[test]
fn the_users_settings_change_no_verdict() {
    let python = "import time, warnings\nwarnings.warn('old')\nassert print('ż', time.localtime(0).tm_hour) is None";
    for (tool, name, source) in [
        ("gcc", "a.c", c("time_t zero = 0; printf(\"ż %d\", localtime(&zero)->tm_hour);")),
        ("python3", "a.py", python.to_owned()),
        ("pypy3", "a.pypy", python.to_owned()),
        ("node", "a.js", "console.log('ż', new Date(0).getHours())".to_owned()),
        ("javac", "a.java", java("System.out.println(\"ż \" + String.format(\"%.1f\", 0.5).split(\"\\\\.\")[0]);")),
        ("go", "a.go", go("fmt.Println(\"ż\", 0)")),
    ] {
        if has(&[tool]) {
            let project = Fixture::new(PATIENT);
            project.solution(name, source).case("1", "", "ż 0").run_with("", |command| command.envs(SETTINGS)).exits(0);
        }
    }
}

#[test]
fn a_language_can_still_set_such_a_variable_and_others_pass_through() {
    let project = Fixture::empty();
    let language = "[language.shell]\nextensions = ['sh']\nrun = ['sh', '{source}']\nruntime_memory = '40MiB'\n\
                    env = { TZ = 'CET', HEAP = '{heap_mib}' }\n[defaults]\nmemory_limit = 200";
    project.file("judge.toml", language).solution("a.sh", "echo $TZ $HEAP $MINE $LC_ALL").case("1", "", "CET 150 1");
    project.run_with("", |command| command.envs(SETTINGS).env("MINE", "1")).exits(0);
}

#[test]
#[cfg(target_os = "linux")]
fn a_compiler_is_read_in_english() {
    let project = Fixture::new("");
    let gcc = "case \"$*\" in *-static*) ;; *) PATH=${PATH#*:} exec gcc \"$@\";; esac\n\
               case $LANGUAGE$LANG in de*) echo 'ld gab 1 zurück';; *) echo 'ld returned 1';; esac; exit 1";
    let folder = stand_in(&project, "gcc", gcc);
    project.solution("a.c", c("")).case("1", "", "");
    project.run_with("", |command| first_on_path(command, folder).env("LANG", "de_DE.UTF-8")).gives("a.c=AC");
}

#[test]
fn garbage_is_not_mle() {
    // Each holds 130 MiB, and makes 800 MiB of garbage.
    let in_java = java(
        "int[] kept = new int[130 << 18]; int[][] rows = new int[3][];
         for (int i = 0; i < 200; i++) rows[i % 3] = new int[1 << 20];
         System.out.println(kept.length >> 18);",
    );
    let in_go = go("kept := make([]byte, 130<<20); var rows [3][]byte
        for i := range kept { kept[i] = 1 }
        for i := 0; i < 800; i++ { row := make([]byte, 1<<20); for j := range row { row[j] = 1 }; rows[i%3] = row }
        fmt.Println(129 + kept[rows[0][0]])");
    let in_node = "const kept = Array.from({length: 130}, () => new Array(1 << 17).fill(1)), rows = [];
        for (let i = 0; i < 200; i++) rows[i % 3] = new Array(1 << 19).fill(i);
        console.log(kept.length)";
    let in_pypy = "kept, rows = [1] * (130 << 17), [0] * 3\nfor i in range(200): rows[i % 3] = [i] * (1 << 19)\nprint(len(kept) >> 17)";
    for (tool, name, source) in [
        ("javac", "a.java", &*in_java),
        ("go", "a.go", &in_go),
        ("node", "a.js", in_node),
        ("pypy3", "a.pypy", in_pypy),
    ] {
        if has(&[tool]) {
            Fixture::new(PATIENT).solution(name, source).case("1", "", "130").run("--memory-limit 256").exits(0);
        }
    }
}

#[test]
#[cfg(unix)]
fn debug_is_an_error_where_it_cannot_add_its_checks() {
    let wrapped = "[language.c]\ncompile = ['env', 'gcc', '{source}', '-o', '{binary}']";
    let project = Fixture::new(wrapped);
    project.solution("a.c", c("")).solution("b.py", "").solution("c.sh", "").case("1", "", "");
    project.run("--debug").exits(2).gives("a.c=JE b.py=AC c.sh=JE").says("set `debug` under [language.c]");
    project.config(&format!("{wrapped}\ndebug = ['-ftrapv']")).run("p/a --debug").exits(0);
    project.judge("test --command true --cases cases/p --debug").exits(2).says("--debug cannot add its checks");
}

#[test]
#[cfg(unix)]
fn a_compiler_without_sanitizers_is_not_the_sources_fault() {
    let project = Fixture::new("");
    let gcc =
        "case \"$*\" in *-fsanitize*) echo 'ld: cannot find -lasan'; exit 1;; esac; PATH=${PATH#*:} exec gcc \"$@\"";
    let folder = stand_in(&project, "gcc", gcc);
    project.solution("a.c", c("")).solution("b.c", c("oops")).case("1", "", "");
    project.run_with("--debug", |command| first_on_path(command, folder)).gives("a.c=JE b.c=CE").says("-lasan");
}

/// A Kattis package with one case, whose answer is 1.
fn package(settings: &str) -> Fixture {
    let package = Fixture::empty();
    package.file("problem.yaml", settings).file("data/secret/1.in", "").file("data/secret/1.ans", "1");
    package.file("submissions/accepted/a.c", c("puts(\"1\");"));
    package
}

#[test]
#[cfg(unix)]
fn the_stand_in_for_java_on_a_mac_counts_as_not_installed() {
    let package = package("name: p");
    let folder = stand_in(&package, "javac", "echo 'Unable to locate a Java Runtime.' >&2; exit 1");
    package.file("submissions/accepted/b.java", java(""));
    let outcome = package.run_with("--time-limit 10", |command| first_on_path(command, folder));
    outcome.exits(0).gives("accepted/a.c=AC accepted/b.java=SKIP");
}

#[test]
#[cfg(unix)]
fn a_run_link_leads_to_what_the_build_script_makes() {
    let package = package("validation: custom");
    package.file("output_validators/v/check.c", c("return 42;"));
    package.file("output_validators/v/build", "#!/bin/sh\ngcc check.c -o check");
    std::os::unix::fs::symlink("check", package.path("output_validators/v/run")).unwrap();
    package.run("--time-limit 10").exits(0);
    package.file("output_validators/v/check", "#!/bin/sh\nexit 43").run("--time-limit 10").exits(0);
    if sandbox::is_available() {
        package.run("--time-limit 10 --sandbox").exits(0);
    }
}

#[test]
fn a_source_or_a_header_can_include_itself() {
    let project = Fixture::new("");
    let twice = |guard: &str, rest: &str| {
        format!("#ifndef {guard}\n#define {guard}\n#include __FILE__\n#else\n{rest}\n#endif\n")
    };
    project.solution("_zero.h", twice("HEADER", "int zero;")).case("1", "", "");
    project.solution("a.c", twice("SOURCE", "#include \"_zero.h\"\nint main() { return zero; }")).run("").exits(0);
}

#[test]
fn go_reads_its_module_in_the_sandbox() {
    if has(&["go"]) && sandbox::is_available() {
        let project = Fixture::new(PATIENT);
        project
            .file("go.mod", "module example.test/all\n\ngo 1.19\n")
            .file("solutions/_lib/lib.go", "package lib\nconst N = 1");
        let source = go("fmt.Println(lib.N)").replace("\nfunc", "\nimport \"example.test/all/solutions/_lib\"\nfunc");
        project.solution("a.go", source).case("1", "", "1").run("--sandbox").exits(0);
    }
}

#[test]
fn a_java_class_without_main_is_told_so() {
    if has(&["javac"]) {
        let project = Fixture::new(PATIENT);
        project.solution("a.java", "public class Sum { int mian() { return 0; } }").case("1", "", "");
        project.run("").gives("a.java=CE").says("solutions/p/a.java: error: there is no method `main`");
    }
}

#[test]
fn java_25_runs_a_main_outside_a_class_and_prints_in_utf_8() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("ci-tools").join("jdk-25/bin");
    if !folder.is_dir() {
        skip("JDK 25 is not installed; .ci/setup fetches it");
        return;
    }
    let project = Fixture::new(PATIENT);
    project.solution(
        "any-name.java",
        "public class Main { String text = \"ż\"; }\nvoid main() { IO.println(new Main().text); }",
    );
    project
        .solution("b.java", "abstract class Base { void main() { IO.println(\"ż\"); } }\nclass Main extends Base {}");
    project.case("1", "", "ż").run_with("", |command| first_on_path(command, folder).env("LC_ALL", "C")).exits(0);
}

#[test]
#[cfg(unix)]
fn the_standard_header_is_supplied_where_the_library_lacks_it() {
    if !has(&["clang++"]) {
        return;
    }
    let source = "#include <bits/stdc++.h>\nint main() { std::unordered_map<int, int> m{{1, _LIBCPP_VERSION > 0}}; std::cout << m[1]; }";
    for standard in ["c++11", "c++20"] {
        let compile = "['clang++', '-stdlib=libc++', '{source}', '-o', '{binary}']";
        let project = Fixture::new(&format!("[language.cpp]\ncompile = {compile}\nstandard = '{standard}'"));
        project.case("1", "", "1").solution("a.cpp", source).judge("").exits(0).never_says("warning");
        let again = project.finish(project.command(&[]).env("JUDGE_LOG", "judge::build=debug"));
        again.exits(0).says("reused");
        if standard == "c++11" && cfg!(target_os = "linux") && crate::sandbox::is_available() {
            project.judge("--sandbox").exits(0);
        }
    }
}
