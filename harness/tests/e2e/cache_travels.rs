//! The cache in another copy of the project, and when a result that varies must not be reused.

use std::fs;

use crate::support::{Fixture, Outcome, c, shown};

/// Copies a folder beside the project. The copies have new stamps, as after a restore from an archive.
fn copy(project: &Fixture, from: &str, to: &str) {
    project.finish(project.program("cp").arg("-R").args([from, to].map(|name| project.outside(name)))).exits(0);
}

fn is_reused(outcome: &Outcome, solution: &str) -> bool {
    outcome.solution(solution)["cases"][0]["reused"] == true
}

fn logged(project: &Fixture, args: &str) -> Outcome {
    project.run_with(args, |command| command.env("JUDGE_LOG", "debug"))
}

#[test]
#[cfg(target_os = "linux")]
fn builds_and_results_are_reused_at_another_path_with_a_restored_cache() {
    let project = Fixture::new("");
    let source =
        format!("#include <assert.h>\n#include \"../_value.h\"\n{}", c("assert(argc); printf(\"%d\", VALUE);"));
    project.case("1", "", "1\n").file("solutions/_value.h", "#define VALUE 1\n").solution("a.c", source);
    project.file("lib/value.py", "N = 1").solution("b.py", "import value; print(value.N)");
    let run = |folder: &str, cache: &str, library: &str| {
        project.run_with(&format!("-C ../{folder} --incremental"), |command| {
            let path = format!("{}:{}", project.outside(cache).display(), std::env::var("PATH").unwrap());
            command.env("JUDGE_CACHE_DIR", project.outside(cache)).env("JUDGE_LOG", "debug").env("PATH", path);
            command.env("PYTHONPATH", project.outside(library).join("lib"))
        })
    };
    run("project", "cache", "project").exits(0);
    copy(&project, "project", "second");
    copy(&project, "cache", "restored");
    let outcome = run("second", "restored", "second").exits(0).never_says("building, because");
    assert!(is_reused(&outcome, "a.c") && is_reused(&outcome, "b.py"), "{outcome}");

    project.file("../second/solutions/_value.h", "#define VALUE 2\n").file("../second/lib/value.py", "N = 2");
    run("second", "restored", "second").gives("a.c=WA b.py=WA");
    // The first copy keeps its build, and a variable that leads into another copy is a change.
    run("project", "restored", "project").gives("a.c=AC b.py=AC").never_says("building, because");
    run("project", "restored", "second").gives("a.c=AC b.py=WA");
}

#[test]
#[cfg(target_os = "linux")]
fn a_program_that_names_its_folder_is_not_reused_in_another() {
    let project = Fixture::new("");
    let header = project.path("solutions/_value.h");
    project.case("1", "", "1\n").file(&header, "#define VALUE 1\n");
    project
        .solution("a.c", format!("#include {header:?}\n{}", c("printf(\"%d\", VALUE);")))
        .run("--incremental")
        .exits(0);
    copy(&project, "project", "second");
    project.file(&header, "#define VALUE 2\n").run("-C ../second --incremental").gives("a.c=WA");
}

#[test]
#[cfg(target_os = "linux")]
fn settings_in_a_folder_above_the_new_path_are_seen() {
    if crate::support::has(&["node"]) {
        let project = Fixture::new("[defaults]\ntime_limit = 20");
        project
            .case("1", "", "function\n")
            .solution("a.js", "console.log(typeof require)")
            .run("--incremental")
            .exits(0);
        project.file("../above/package.json", "{\"type\": \"module\"}");
        copy(&project, "project", "above/second");
        project.run("-C ../above/second --incremental").gives("a.js=WA");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_change_to_path_counts_if_it_leads_to_another_tool() {
    use std::os::unix::fs::PermissionsExt;
    let project = Fixture::new("");
    project
        .case("1", "1\n", "1\n")
        .solution("a.sh", "cat")
        .solution("b.c", c("puts(\"1\");"))
        .run("--incremental")
        .exits(0);
    for tool in ["cat", "as"] {
        project.file(format!("../tools/{tool}"), "#!/bin/sh\nexit 1\n");
        fs::set_permissions(project.outside("tools").join(tool), fs::Permissions::from_mode(0o755)).unwrap();
    }
    let path = format!("{}:{}", project.outside("tools").display(), std::env::var("PATH").unwrap());
    project.run_with("--incremental", |command| command.env("PATH", path)).gives("a.sh=RE b.c=CE");
}

/// A C solution that fails each third run. Its count is in a file that it only appends to, which is no input.
fn failing_sometimes(project: &Fixture) -> &Fixture {
    let count = shown(project.outside("count"));
    let body = format!(
        "int file = open({count:?}, O_WRONLY | O_CREAT | O_APPEND, 0600); write(file, \"x\", 1); return lseek(file, 0, SEEK_END) % 3 == 0;"
    );
    project.case("1", "", "").solution("a.c", c(&body))
}

#[test]
fn repeat_says_how_often_a_solution_fails() {
    let project = Fixture::new("");
    let outcome = failing_sometimes(&project)
        .run("--repeat 9")
        .exits(1)
        .says("(fails 3 of 9 runs)")
        .says("p/a --repeat 9 --case 1");
    assert_eq!([outcome.figure("a.c", 0, "runs"), outcome.figure("a.c", 0, "failed_runs")], [9.0, 3.0]);
    project.run("--incremental").exits(0);
    assert!(!is_reused(&logged(&project, "--incremental").exits(0).says("has also failed there"), "a.c"));
}

#[test]
fn a_failure_in_a_plain_run_ends_the_reuse_of_a_pass() {
    let project = Fixture::new("");
    failing_sometimes(&project).run("--incremental").exits(0);
    assert!(is_reused(&project.run("--incremental"), "a.c"));
    project.run("").exits(0);
    project.run("").exits(1);
    for _ in 0..2 {
        assert!(!is_reused(&project.run("--incremental").exits(0), "a.c"));
    }
}

#[test]
fn one_earlier_run_does_not_stand_for_several() {
    let project = Fixture::new("");
    failing_sometimes(&project).run("--incremental").exits(0);
    project.run("--incremental --repeat 2").exits(1);
}
