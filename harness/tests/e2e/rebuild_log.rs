//! The debug log says why each program is built again.

use crate::support::{Fixture, Outcome, has, shown};

const SOURCE: &str = "#include \"_v.h\"\n#include <stdio.h>\nint main(void) { printf(\"%d\\n\", V); }\n";

/// A project whose solution has been built once, with the log off.
fn built(config: &str) -> Fixture {
    let project = Fixture::new(config);
    project.solution("a.c", SOURCE).solution("_v.h", "#define V 1\n").case("1", "", "1\n");
    project.run("").exits(0).never_says("building, because");
    project
}

fn logged(project: &Fixture, args: &str, variables: &[(&str, &str)]) -> Outcome {
    project.run_with(args, |command| command.env("JUDGE_LOG", "debug").envs(variables.iter().copied()))
}

#[test]
fn a_changed_source_header_define_or_command_is_named() {
    if !has(&["gcc"]) {
        return;
    }
    let project = built("");
    let log = |args| logged(&project, args, &[]);
    log("").says("a.c: reused from the cache").never_says("building, because");
    project.solution("_v.h", "#define V (1)\n");
    log("").says("a.c: building, because").says("_v.h changed");
    project.solution("a.c", format!("{SOURCE}\n"));
    log("").says(&format!("building, because {} changed\n", shown("solutions/p/a.c")));
    log("--debug").says("building, because");
    project.solution("a.c", project.read("solutions/p/a.c") + "\n");
    log("").says(&format!("building, because {} changed\n", shown("solutions/p/a.c")));
    log("--define N=1").says("because the define N was added\n");
    log("--define N=2").says("because the define N changed\n");
    project.config("[language.c]\ncompile = ['gcc', '{source}', '-o', '{binary}']");
    log("--define N=2").says("the compile command changed");
    project.judge("clean");
    log("").says("because it was never built");
}

#[test]
fn a_changed_variable_is_named_but_its_value_is_neither_shown_nor_stored() {
    if !has(&["gcc"]) {
        return;
    }
    let project = built("");
    let log = |name, value| logged(&project, "", &[(name, value)]).exits(0).never_says("s3cret");
    log("CFLAGS", "s3cret-1").says("because the variable CFLAGS ");
    log("CFLAGS", "s3cret-2").says("because the variable CFLAGS changed\n");
    project.solution("_v.h", "#define V 1 // MY_TOKEN\n").run("");
    log("MY_TOKEN", "s3cret-3").says("because the variable MY_TOKEN was added").says("_v.h mentions it");
    for name in project.files("../cache").iter().filter(|name| name.ends_with(".json")) {
        let text = std::fs::read_to_string(project.outside("cache").join(name)).unwrap();
        assert!(!text.contains("s3cret"), "{name}");
    }

    logged(&project, "", &[("CPATH", "more")]).says("the variable CPATH ");
    let mut folders = Vec::from_iter(std::env::split_paths(&std::env::var_os("PATH").unwrap()));
    folders.push(project.outside("bin"));
    let path = std::env::join_paths(folders).unwrap();
    logged(&project, "", &[("PATH", path.to_str().unwrap())]).says("reused from the cache");
}

#[test]
#[cfg(unix)]
fn another_version_of_the_compiler_is_named() {
    use std::os::unix::fs::PermissionsExt;
    if !has(&["gcc"]) {
        return;
    }
    let project = built("");
    project.config("[language.c]\ncompile = ['tools/gcc', '{source}', '-o', '{binary}']");
    let wrapper = "#!/bin/sh\n[ \"$1\" = --version ] && exec cat \"$0.version\"\nexec gcc \"$@\"\n";
    project.file("tools/gcc", wrapper).file("tools/gcc.version", "1");
    std::fs::set_permissions(project.path("tools/gcc"), PermissionsExt::from_mode(0o755)).unwrap();
    project.run("").exits(0);
    project.file("tools/gcc.version", "2");
    logged(&project, "", &[]).says("because the version of `tools/gcc` changed\n");
    project.file("tools/gcc", format!("{wrapper}\n"));
    logged(&project, "", &[]).says("tools/gcc changed\n");
}

#[test]
fn a_build_that_is_not_cached_says_why() {
    if !has(&["gcc"]) {
        return;
    }
    let project = built("");
    project.config("[language.c]\ncompile = ['gcc', '{source}', '-L.', '-o', '{binary}']");
    let untraced = || logged(&project, "", &[("JUDGE_PLATFORM", crate::limits::PLATFORMS[1])]);
    untraced().says("not cached, because its fingerprint is partial: the compiler could not be traced");
    untraced().says("building, because its last build was not cached (its fingerprint is partial");
    project.solution("a.c", "?").run("").exits(1);
    logged(&project, "", &[]).says("building, because its last build was not cached (the build failed)");
}

#[test]
#[cfg(target_os = "linux")]
fn an_incremental_run_names_the_file_that_a_solution_read() {
    if !has(&["python3"]) {
        return;
    }
    let project = Fixture::new("");
    project.solution("a.py", "import _v\nprint(_v.V)").solution("_v.py", "V = 1").case("1", "", "1\n");
    project.run("--incremental").exits(0);
    project.solution("_v.py", "V = 2 - 1");
    logged(&project, "--incremental", &[]).says("an earlier result is not reused, because").says("_v.py changed");
}
