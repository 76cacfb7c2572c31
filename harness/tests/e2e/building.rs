//! Compiling, and the cache.

use std::fs;
#[cfg(unix)]
use std::os::unix::fs::PermissionsExt;

use crate::support::{Fixture, c, has};

/// A language whose compiler copies a script, and leaves a line in a log each time.
fn counted() -> Fixture {
    let project =
        Fixture::new("[language.copy]\nextensions = ['x']\ncompile = ['./tools/cc.sh', '{source}', '{binary}']");
    let compiler = format!(
        "#!/bin/sh\necho >> '{}'\ngrep -q broken \"$1\" && exit 1\ncp \"$1\" \"$2\" && chmod +x \"$2\"\n",
        project.outside("log").display()
    );
    project.file("tools/cc.sh", compiler).solution("a.x", "#!/bin/sh\necho 1").case("1", "", "1");
    #[cfg(unix)]
    fs::set_permissions(project.path("tools/cc.sh"), fs::Permissions::from_mode(0o755)).unwrap();
    project
}

fn compilations(project: &Fixture) -> usize {
    fs::read_to_string(project.outside("log")).unwrap().lines().count()
}

#[test]
#[cfg(target_os = "linux")]
fn builds_are_cached_by_content_flags_and_compiler() {
    let project = counted();
    let compilations_after_run = || {
        project.run("").exits(0);
        compilations(&project)
    };
    assert_eq!(compilations_after_run(), 1);
    project.solution("a.x", "#!/bin/sh\necho 1");
    assert_eq!(compilations_after_run(), 1);
    project.solution("a.x", "#!/bin/sh\necho  1");
    assert_eq!(compilations_after_run(), 2);
    project.file("judge.toml", project.read("judge.toml").replace("'{binary}'", "'{binary}', '-O3'"));
    assert_eq!(compilations_after_run(), 3);
    project.file("tools/cc.sh", project.read("tools/cc.sh") + "# A newer version.\n");
    assert_eq!(compilations_after_run(), 4);
}

#[test]
#[cfg(unix)]
fn a_failed_build_never_runs_the_old_binary() {
    let project = counted();
    project.run("").exits(0);
    project.solution("a.x", "broken").run("").exits(1).gives("a.x=CE");
}

#[test]
#[cfg(target_os = "linux")]
fn judges_at_once_share_one_build() {
    let project = counted();
    let judges: Vec<_> = (0..4).map(|_| project.start(project.command(&[]))).collect();
    assert!(judges.into_iter().all(|mut judge| judge.wait() == Some(0)));
    assert_eq!(compilations(&project), 1);
}

#[test]
#[cfg(unix)]
fn a_damaged_or_unusable_cache_is_repaired() {
    let project = counted();
    project.run("").exits(0);
    for (name, damage) in [("program", "#!/bin/sh\necho 2"), ("manifest.json", "{")] {
        let files = project.files("../cache").into_iter().filter(|path| path.ends_with(name));
        files.for_each(|path| _ = project.file(format!("../cache/{path}"), damage));
        project.run("").exits(0);
    }
    assert_eq!(compilations(&project), 3);
    project
        .run_with("", |command| command.env("JUDGE_CACHE_DIR", project.path("judge.toml")))
        .exits(0)
        .says("nothing is cached");
}

#[test]
fn one_broken_file_is_one_ce_with_the_compilers_message() {
    let project = Fixture::new("");
    project
        .solution("bad.rs", "fn main() {\n    itoa();\n}")
        .solution("good-1.0.rs", "fn main() {}")
        .case("1", "", "")
        .case("2", "", "");
    let outcome = project.run("").exits(1).gives("bad.rs=CE good-1.0.rs=AC").says("solutions/p/bad.rs:2:5");
    assert_eq!(outcome.stdout.matches("cannot find function `itoa`").count(), 1);
}

#[test]
fn rust_is_rebuilt_when_anything_that_it_reads_changes() {
    let project = Fixture::new("");
    let source = r#"#[path = "../../my lib/m.rs"] mod m; fn main() { println!("{}{}", m::TEXT, option_env!("MORE").unwrap_or("")); }"#;
    project
        .solution("a.rs", source)
        .file("my lib/m.rs", r#"pub const TEXT: &str = include_str!("text");"#)
        .file("my lib/text", "1")
        .case("1", "", "1");
    project.run("").exits(0);
    project.run_with("", |command| command.env("MORE", "0")).gives("a.rs=WA");
    project.run("").exits(0);
    project.file("my lib/text", "2").run("").gives("a.rs=WA");
}

#[test]
fn c_is_rebuilt_when_a_header_changes_or_appears() {
    if !has(&["gcc"]) {
        return;
    }
    let project = Fixture::new("[language.c]\ncompile = ['gcc', '-Ilib', '{source}', '-o', '{binary}']");
    project.solution("a.c", format!("#include \"n.h\"\n{}", c("printf(\"%d\", N);"))).case("1", "", "1");
    project.file("lib/n.h", "#include \"deep #1.h\"").file("lib/deep #1.h", "#define N 1").run("").exits(0);

    let header = project.path("lib/deep #1.h");
    let modified = fs::metadata(&header).unwrap().modified().unwrap();
    project.file("lib/deep #1.h", "#define N 2");
    fs::File::open(&header).unwrap().set_modified(modified).unwrap();
    project.run("").gives("a.c=WA");
    project.solution("n.h", "#define N 1").run("").exits(0);
}

#[test]
fn an_unknown_compilers_includes_are_followed() {
    let project = Fixture::new(
        "[language.joined]\nextensions = ['j']\ncompile = ['sh', '-c', 'cat lib/part > $0', '{binary}', '{source}']\nrun = ['sh', '{binary}']",
    );
    project
        .solution("a.j", "include \"../../lib/part\"")
        .file("lib/part", "echo 1")
        .case("1", "", "1")
        .run("")
        .exits(0);
    project.file("lib/part", "echo 2").run("").gives("a.j=WA");
}

#[test]
#[cfg(unix)]
fn a_compilers_faults_are_told_from_the_sources() {
    let compiled_by = |command: &str| {
        let project = Fixture::new(&format!(
            "[defaults]\ncompile_time_limit = 0.2\n[language.x]\nextensions = ['x']\ncompile = {command}"
        ));
        project.solution("a.x", "").case("1", "", "").run("")
    };
    compiled_by("['no-such-compiler']")
        .exits(2)
        .gives("a.x=JE")
        .says("x needs `no-such-compiler`, which is not installed");
    compiled_by("['sh', '-c', 'echo ld: No space left on device; exit 1']").exits(2).gives("a.x=JE");
    compiled_by("['true']").exits(2).says("made no {binary}");
    compiled_by("['sleep', '9']").exits(1).gives("a.x=CE").says("the compiler was idle");
    compiled_by("['sh', '-c', 'echo text > $0; chmod +x $0', '{binary}']")
        .exits(2)
        .says("cannot run")
        .says("Exec format error");
}

#[test]
fn a_flood_of_compiler_messages_is_capped() {
    let project = Fixture::new("[language.x]\nextensions = ['x']\ncompile = ['sh', '-c', 'seq 1000000; exit 1']");
    let outcome = project.solution("a.x", "").case("1", "", "").run("").gives("a.x=CE").says("more lines");
    assert!(outcome.stdout.lines().count() < 60);
}

#[test]
#[cfg(unix)]
fn debug_builds_turn_silent_overflows_into_errors_with_their_line() {
    if !has(&["gcc", "g++"]) {
        return;
    }
    let project = Fixture::new("");
    project.solution(
        "a.rs",
        "fn main() {\n    let n = std::env::args().count() as i32;\n    std::hint::black_box(i32::MAX + n);\n}",
    );
    project.solution("b.c", "int main(int n) {\n    volatile int sum = 2147483647 + n;\n}");
    project
        .solution("c.cpp", "int main(int n, char **) {\n    volatile int *a = new int[1];\n    a[n] = 1;\n}")
        .case("1", "", "");
    project.run("").exits(0);
    project.run("--debug").exits(1).gives("a.rs=RE b.c=RE c.cpp=RE").says("a.rs:3:").says("b.c:2:").says("c.cpp:3");
}

#[test]
fn a_copy_of_a_project_is_held_to_its_own_headers() {
    if !has(&["gcc"]) {
        return;
    }
    let project = Fixture::new("[language.c]\ncompile = ['gcc', '-I{root}/lib', '{source}', '-o', '{binary}']");
    project.solution("a.c", format!("#include <n.h>\n{}", c("printf(\"%d\", N);"))).file("lib/n.h", "#define N 1");
    project.case("1", "", "1").run("").exits(0);
    assert!(project.program("cp").args(["-r", ".", "../copy"]).status().unwrap().success());
    project.file("../copy/lib/n.h", "#define N 2").run("-C ../copy").gives("a.c=WA");
}
