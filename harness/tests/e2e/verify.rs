//! `judge verify`.

use crate::support::{Fixture, Outcome, c, has};

const EVEN: &str = "read n; [ $((n % 2)) = 0 ] || { echo it is odd >&2; exit 1; }";

fn project(keys: &str) -> Fixture {
    let project = Fixture::new(&format!("[puzzle.p]\nvalidator = 'valid.sh'\n{keys}"));
    project.file("valid.sh", EVEN).solution("a.sh", "cat").case("2", "2\n", "2\n").case("4", "4\n", "4\n");
    project
}

fn kattis() -> Fixture {
    let package = Fixture::new("");
    package.file("problem.yaml", "problem_format_version: 2025-09\nlimits: { time_limit: 5 }");
    package.file("data/secret/1.in", "2\n").file("data/secret/1.ans", "2\n").file("submissions/accepted/a.sh", "cat");
    package.file("input_validators/even.sh", format!("{EVEN}; exit 42"));
    package
}

/// All the findings, as `error:CASE note:SOLUTION`.
#[track_caller]
fn finds(outcome: Outcome, expected: &str) -> Outcome {
    let found = outcome.json["findings"].as_array().into_iter().flatten().map(|finding| {
        let subject = finding["solution"].as_str().or(finding["case"].as_str()).unwrap_or_default();
        format!("{}:{subject}", finding["level"].as_str().unwrap())
    });
    assert_eq!(Vec::from_iter(found).join(" "), expected, "{outcome}");
    outcome
}

#[test]
fn an_invalid_input_and_a_missing_answer_are_errors_and_a_duplicate_is_a_note() {
    let project = project("");
    finds(project.run("verify --strict").exits(0), "");
    finds(project.case("copy", "2\n", "2\n").run("verify --strict").exits(0), "note:copy").says("duplicate of 2");
    project.case("3", "3\n", "3\n").file("cases/p/6.in", "6\n");
    let outcome = finds(project.run("verify --markdown found.md").exits(1), "error:3 error:6 note:copy");
    outcome.says("it is odd").says("it has no answer");
    assert!(project.read("found.md").contains("| error | 6 | it has no answer |"));
}

#[test]
fn a_checker_must_accept_the_answers_and_should_reject_junk() {
    let project = project("checker = 'check.sh'");
    finds(project.file("check.sh", "cmp -s $2 $3").run("verify --strict").exits(0), "");
    finds(project.file("check.sh", "grep -qx 2 $2").run("verify").exits(1), "error:4 error: warning:a.sh")
        .says("rejects its answer");
    project.file("check.sh", "[ ! -s $2 ] || cmp -s $2 $3");
    finds(project.run("verify").exits(0), "warning:2").says("accepts an empty output");
    finds(project.file("check.sh", "[ -s $2 ]").run("verify").exits(1), "error:2 error:2").says("accepts junk");
    // Any output may be right for one case.
    project.file("check.sh", "grep -qx 2 $1 && [ -s $2 ] || cmp -s $2 $3");
    finds(project.run("verify").exits(0), "warning:2 warning:2");
}

#[test]
fn a_puzzle_that_no_solution_passes_is_an_error() {
    let project = project("");
    finds(project.solution("a.sh", "echo 2").run("verify").exits(1), "error: warning:a.sh").says("no solution passes");
    finds(project.solution("b.sh", "cat").run("verify").exits(0), "warning:a.sh");
    for name in ["a.sh", "b.sh"] {
        std::fs::remove_file(project.path("solutions/p").join(name)).unwrap();
    }
    finds(project.run("verify").exits(1), "error:").says("it has no solution");
}

#[test]
fn a_checker_that_breaks_on_a_solutions_output_is_an_error() {
    let project = project("checker = 'check.sh'");
    project.file("check.sh", "grep -qx 7 $2 && exit 3; cmp -s $2 $3").solution("b.sh", "echo 7");
    finds(project.run("verify").exits(1), "error:b.sh").says("could not be judged on 2");
}

#[test]
fn a_generator_must_give_the_same_output_twice() {
    let table = "generator = 'gen.sh'\nreference = 'a.sh'\n[[puzzle.p.generate]]\nname = 'g'\nseeds = 9\nsize = 1";
    let project = project(table);
    finds(project.file("gen.sh", "echo ${1}0").run("verify --strict").exits(0), "");
    let outcome = project.file("gen.sh", "echo $(date +%s)0").run("verify").exits(1);
    finds(outcome, "error: error:g/9").says("different output");
}

#[test]
fn the_cases_that_catch_each_wrong_solution_are_listed() {
    let project = project("expect = { 'all.sh' = 'WA', 'none.sh' = 'WA', 'one.sh' = 'WA' }");
    project.solution("all.sh", "").solution("none.sh", "cat").solution("one.sh", "echo 2");
    let outcome = finds(project.run("verify").exits(0), "warning:none.sh note:all.sh note:one.sh");
    outcome.says("no case catches it").says("caught by 2 cases: 2, 4").says("4 alone (WA)");
}

#[test]
fn solutions_too_near_the_time_limit_get_a_warning() {
    if !has(&["cc"]) {
        return;
    }
    let project = Fixture::new("[puzzle.p]\ntime_limit = '1s'\nexpect = { 'far.c' = 'TLE', 'slow.c' = 'TLE' }");
    project.case("1", "", "");
    for (name, seconds) in [("far.c", 3.0), ("fast.c", 0.0), ("near.c", 0.6), ("slow.c", 1.1)] {
        project.solution(name, c(&format!("burn({seconds});")));
    }
    finds(project.run("verify").exits(0), "warning:near.c warning:slow.c note: note:far.c note:slow.c");
}

#[test]
fn all_of_a_packages_validators_run_with_their_arguments() {
    let package = kattis();
    package.file("input_validators/most.sh", "read n; [ $n -le ${1:-9} ] && exit 42; exit 43");
    finds(package.run("verify --strict").exits(0), "");
    for args in ["['1']", "{ most: ['1'] }"] {
        package.file("data/secret/test_group.yaml", format!("input_validator_args: {args}"));
        finds(package.run("verify").exits(1), "error:secret/1").says("not valid: most");
    }
    package.run("").exits(0);
    package.file("data/secret/test_group.yaml", "input_validator_args: { least: ['1'] }");
    finds(package.run("verify").exits(0), "warning:").says("`least`, which is not an input validator");
}

#[test]
fn a_validator_that_cannot_be_run_is_an_error() {
    let package = kattis();
    package.config("[language.absent]\nextensions = ['abs']\nrun = ['no-such-interpreter', '{source}']");
    package.file("input_validators/other.abs", "");
    finds(package.run("verify").exits(1), "error: warning:").says("other.abs").says("an input validator cannot be run");
}

#[test]
fn a_packages_invalid_inputs_and_outputs_must_be_rejected() {
    let package = kattis();
    package.file("data/invalid_input/odd.in", "3\n").file("data/invalid_input/even.in", "4\n");
    for (name, output) in [("invalid_output/right", "2"), ("invalid_output/wrong", "3"), ("valid_output/wrong", "3")] {
        package.file(format!("data/{name}.in"), "2\n").file(format!("data/{name}.ans"), "2\n");
        package.file(format!("data/{name}.out"), output);
    }
    finds(
        package.run("verify").exits(1),
        "error:invalid_input/even error:invalid_output/right error:valid_output/wrong",
    );
}

#[test]
fn a_submission_that_passed_while_the_limit_was_inferred_is_not_run_again() {
    let package = kattis();
    package.file("problem.yaml", "").file("submissions/accepted/wrong.sh", "");
    package.file("submissions/accepted/a.sh", format!("echo >> {}; cat", package.outside("runs").display()));
    finds(package.run("verify").exits(0), "warning:accepted/wrong.sh");
    assert_eq!(std::fs::read(package.outside("runs")).unwrap().len(), 1);
}

#[cfg(unix)]
#[test]
fn pyctd_converts_a_checktestdata_file_once_for_all_inputs() {
    use std::os::unix::fs::PermissionsExt;
    if !has(&["python3"]) {
        return;
    }
    let package = kattis();
    let python = package.finish(package.program("python3").args(["-c", "import sys; print(sys.executable)"])).stdout;
    let (tool, log) = (package.outside("tmp").join("pyctd"), package.outside("calls"));
    let convert = format!("open({log:?}, 'a').write(sys.argv[1]); shutil.copy(sys.argv[3], sys.argv[2])");
    std::fs::write(&tool, format!("#!{python}import shutil, sys\n{convert}")).unwrap();
    std::fs::set_permissions(&tool, std::fs::Permissions::from_mode(0o755)).unwrap();
    package.file("input_validators/small.ctd", "raise SystemExit(42 if int(input()) < 5 else 43)");
    package.file("data/secret/2.in", "6\n").file("data/secret/2.ans", "6\n");

    let path = format!("{}:{}", package.outside("tmp").display(), std::env::var("PATH").unwrap());
    finds(package.run_with("verify", |command| command.env("PATH", path)).exits(1), "error:secret/2");
    assert_eq!(std::fs::read_to_string(log).unwrap(), "--convert");
}
