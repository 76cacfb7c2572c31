//! Whatever changes a program's behaviour causes a rebuild and a rerun.

use std::fs;
use std::process::Command;

use crate::limits::PLATFORMS;
use crate::support::{Fixture, has};

const PRINTS_V: &str = "#include <stdio.h>\nint main(void) { printf(\"%d\\n\", V); }\n";

fn compiled_with(flags: &str) -> Fixture {
    Fixture::new(&format!("[language.c]\ncompile = ['gcc', '{{source}}', {flags} '-o', '{{binary}}']"))
}

/// `set` makes the solution print the number that it is given, without touching the solution's own file.
#[track_caller]
fn assert_change_is_seen(project: &Fixture, set: impl Fn(u32)) {
    project.case("1", "", "1\n");
    for platform in PLATFORMS {
        let run = |args| project.run_with(args, |command| command.env("JUDGE_PLATFORM", platform));
        set(1);
        run("--incremental").exits(0);
        if platform == "tuned" && cfg!(target_os = "linux") {
            run("--incremental").exits(0).says("1 result reused");
        }
        set(2);
        run("--incremental").exits(1).says("first difference");
        project.judge("clean");
    }
}

fn shell(project: &Fixture, script: &str) {
    project.finish(project.program("sh").args(["-ec", script])).exits(0);
}

#[test]
#[cfg(not(target_os = "macos"))]
fn a_precompiled_header() {
    if has(&["gcc"]) {
        let project = compiled_with("");
        project.solution("a.c", format!("#include \"_v.h\"\n{PRINTS_V}")).solution("_v.h", "#define V 0");
        assert_change_is_seen(&project, |value| {
            project.file("other.h", format!("#define V {value}"));
            shell(&project, "gcc -x c-header other.h -o solutions/p/_v.h.gch");
        });
    }
}

#[test]
fn a_header_that_would_now_be_found_first() {
    if has(&["gcc"]) {
        let project = compiled_with("'-I../near', '-Ifar',");
        project.solution("a.c", format!("#define NAME <deep/v.h>\n#include NAME\n{PRINTS_V}"));
        project.file("far/deep/v.h", "#define V 1");
        assert_change_is_seen(&project, |value| match value {
            1 => _ = fs::remove_dir_all(project.outside("near")),
            _ => _ = project.file("../near/deep/v.h", "#define V 2"),
        });
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_file_that_the_assembler_reads() {
    if has(&["gcc"]) {
        let project = compiled_with("");
        let source = r#"__asm__(".data\nv: .incbin \"table\"\n.text"); extern char v[];"#;
        project.solution("a.c", format!("{source}\n#define V (v[0] - '0')\n{PRINTS_V}"));
        assert_change_is_seen(&project, |value| _ = project.file("table", value.to_string()));
    }
}

#[test]
fn a_library_that_is_only_linked() {
    if has(&["gcc", "ar"]) {
        let project = compiled_with("'-L.', '-lv',");
        project.solution("a.c", format!("extern int V;\n{PRINTS_V}"));
        assert_change_is_seen(&project, |value| {
            shell(project.file("v.c", format!("int V = {value};")), "gcc -c v.c; rm -f libv.a; ar rc libv.a v.o");
        });
    }
}

#[test]
fn a_header_of_any_file_of_a_program_of_several() {
    if has(&["gcc"]) {
        let project = compiled_with("'-I{root}/lib',");
        project.file("judge.toml", project.read("judge.toml") + "[puzzle.p]\nchecker = { source = 'check' }");
        project.file(
            "check/a.c",
            "#include <stdio.h>\n#include <v.h>\nint main(void) { fputs(\"first difference\", stderr); return V - 1; }",
        );
        project.file("check/z.c", "int unused;").solution("a.sh", "");
        assert_change_is_seen(&project, |value| _ = project.file("lib/v.h", format!("#define V {value}")));
    }
}

#[test]
fn what_an_unknown_compiler_reads_by_a_name_that_it_works_out() {
    let project = Fixture::new(
        "[language.joined]\nextensions = ['j']\ncompile = ['sh', '-c', 'cat $1 parts/* > $0', '{binary}', '{source}']\nrun = ['sh', '{binary}']",
    );
    project.solution("a.j", "").file("parts/1", "v=1\n").file("parts/3", "echo $v\n");
    assert_change_is_seen(&project, |value| match value {
        1 => _ = fs::remove_file(project.path("parts/2")),
        _ => _ = project.file("parts/2", "v=2\n"),
    });
}

#[test]
fn a_module_that_a_script_reaches_by_any_route() {
    if !has(&["python3", "node"]) {
        return;
    }
    let by_path = "import sys, os\nsys.path.insert(0, os.path.join(os.path.dirname(__file__), *['..'] * 3, 'lib'))\n";
    for (name, source, module, assignment) in [
        ("a.py", format!("{by_path}print(__import__('ut' + 'il').V)"), "../lib/util.py", "V ="),
        ("a.js", "console.log(require('util-' + 'x').V)".to_owned(), "node_modules/util-x/index.js", "exports.V ="),
        ("a.sh", ". \"$(dirname $0)/.$(echo hidden)\"".to_owned(), "solutions/p/.hidden", "echo"),
    ] {
        let project = Fixture::new("");
        project.solution(name, source);
        assert_change_is_seen(&project, |value| _ = project.file(module, format!("{assignment} {value}")));
    }
}

#[test]
fn a_module_that_a_checker_imports() {
    let project = Fixture::new("[puzzle.p]\nchecker = { source = 'check.sh' }");
    project.solution("a.sh", "").file("check.sh", "echo first difference >&2; . \"${0%/*}/rules\"");
    assert_change_is_seen(&project, |value| _ = project.file("rules", format!("exit {}", value - 1)));
}

#[test]
#[cfg(target_os = "linux")]
fn a_file_that_a_compiled_program_reads_as_it_runs() {
    let project = Fixture::new("");
    let source =
        format!("fn main() {{ print!(\"{{}}\", std::fs::read_to_string({:?}).unwrap()) }}", project.outside("table"));
    project.solution("a.rs", source).case("1", "", "1").file("../table", "1").run("--incremental").exits(0);
    project.run("--incremental").says("1 result reused");
    project.file("../table", "2").run("--incremental").gives("a.rs=WA");
}

#[test]
fn a_variable_that_a_runtime_or_the_source_reads() {
    if !has(&["python3"]) {
        return;
    }
    let project = Fixture::new("");
    project.solution("a.py", "import os, util\nprint(util.V + int(os.environ.get('BONUS', 0)))").case("1", "", "1");
    project.file("../one/util.py", "V = 1").file("../two/util.py", "V = 2");
    let run = |library, change: fn(&mut Command) -> &mut Command| {
        project.run_with("--incremental", |command| change(command.env("PYTHONPATH", project.outside(library))))
    };
    run("one", |command| command).exits(0);
    if cfg!(target_os = "linux") {
        run("one", |command| command.env("GITHUB_RUN_ID", "7")).exits(0).says("1 result reused");
    }
    run("two", |command| command).gives("a.py=WA");
    run("one", |command| command).exits(0);
    run("one", |command| command.env("BONUS", "1")).gives("a.py=WA");
}

#[test]
#[cfg(target_os = "linux")]
fn a_path_crate_whose_edit_kept_its_modification_time() {
    let project = Fixture::new("");
    let package = |name| format!("[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2021'\n");
    project.file("solutions/Cargo.toml", package("solutions") + "[dependencies]\ntools = { path = '../tools' }");
    project.file("tools/Cargo.toml", package("tools")).solution("a.rs", "fn main() { print!(\"{}\", tools::V) }");
    let set = |value: u32| {
        project.file("tools/src/lib.rs", format!("pub const V: u32 = {value};"));
        fs::File::open(project.path("tools/src/lib.rs")).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    };
    set(1);
    project.case("1", "", "1").run("").exits(0);
    set(2);
    project.run("").gives("a.rs=WA");
}

#[test]
fn a_module_in_the_sandbox() {
    if crate::sandbox::is_available() {
        let project = Fixture::new("[defaults]\nsandbox = true");
        project.solution("a.sh", format!("cat {:?} || . \"${{0%/*}}/_$(echo v)\"", project.path("cases/p/1.out")));
        project.case("1", "", "1").solution("_v", "echo 1").run("--incremental").exits(0);
        project.run("--incremental").says("1 result reused");
        project.solution("_v", "echo 2").run("--incremental").gives("a.sh=WA").says("Permission denied");
    }
}

#[test]
fn shards_of_different_code_or_commands_do_not_merge() {
    if !has(&["gcc"]) {
        return;
    }
    let project = compiled_with("");
    project.case("1", "", "1").case("2", "", "1").solution("_v.h", "#define V 1").solution("_v.sh", "echo 1");
    project.solution("a.c", format!("#include \"_v.h\"\n{PRINTS_V}")).solution("b.sh", ". \"${0%/*}/_v.sh\"");
    let other_command = project.read("judge.toml").replace("'gcc',", "'gcc', '-O1',");
    for platform in PLATFORMS {
        let shard = |index: u32| {
            let args = ["--shard", &format!("{index}/2"), "--json", &format!("{index}.json")].map(str::to_owned);
            project.finish(project.command(&[]).args(args).env("JUDGE_PLATFORM", platform)).exits(0)
        };
        shard(1);
        for (file, content, cause) in [
            ("solutions/p/_v.h", "#define V (2 - 1)", "solutions/p/_v.h differs"),
            ("solutions/p/_v.sh", "echo '1'", "solutions/p/_v.sh differs"),
            ("judge.toml", &other_command, "their commands"),
        ] {
            let original = project.read(file);
            project.file(file, content);
            shard(2);
            project.file(file, original).judge("merge 1.json 2.json").exits(2).says(cause);
        }
        shard(2);
        project.judge("merge 1.json 2.json").exits(0);
    }
}

#[test]
fn a_variable_whose_name_a_macro_puts_together() {
    let project = Fixture::new("");
    let source = r#"fn main() { print!("{}", option_env!(concat!("SOME_", "VALUE")).unwrap()) }"#;
    project.solution("a.rs", source).case("1", "", "1");
    project.run_with("", |command| command.env("SOME_VALUE", "1")).gives("a.rs=AC");
    project.run_with("", |command| command.env("SOME_VALUE", "2")).gives("a.rs=WA");
}

#[test]
#[cfg(target_os = "linux")]
fn shards_that_found_a_module_in_different_files_do_not_merge() {
    if !has(&["python3"]) {
        return;
    }
    let project = Fixture::new("");
    project.solution("a.py", "import _m; print(_m.X)").solution("_m.py", "X = 1").case("1", "", "1").case("2", "", "2");
    project.judge("--shard 1/2 --json 1.json").exits(0);
    project.solution("_m/__init__.py", "X = 2").judge("--shard 2/2 --json 2.json").exits(0);
    project.judge("merge 1.json 2.json").exits(2).says("solutions/p/*.py differs");
}

#[test]
fn the_time_that_tracing_takes_is_not_the_solutions() {
    // It asks about many paths, and is slow only under the filter that tracing adds.
    let source = r#"for i in $(seq 6000); do [ -e none ]; done
        [ "$(grep Seccomp /proc/$$/status)" = "$(grep Seccomp /proc/$PPID/status)" ] || sleep 5"#;
    let project = Fixture::new("[defaults]\ntime_limit = 0.5");
    project.solution("a.sh", source).case("1", "", "").run("--incremental").gives("a.sh=AC");
    project.run("--incremental").never_says("reused");
}
