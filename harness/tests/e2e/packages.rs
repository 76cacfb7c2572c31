//! Kattis and Polygon packages.

use crate::sandbox;
use crate::support::{Fixture, SHELL, has, link_or_copy};

const ECHO: &str = "import sys; sys.stdout.write(sys.stdin.read())";

/// A package in the folder `echo`, whose accepted submission prints its input.
fn kattis(manifest: &str) -> Option<Fixture> {
    has(&["python3"]).then(|| {
        let package = Fixture::empty();
        package.file("echo/problem.yaml", manifest).file("echo/submissions/accepted/echo.py", ECHO);
        case(&package, "sample/1", "1\n", "1\n");
        package
    })
}

fn current(manifest: &str) -> Option<Fixture> {
    kattis(&format!("problem_format_version: 2025-09\nlimits: {{ time_limit: 5 }}\n{manifest}"))
}

fn case(package: &Fixture, name: &str, input: &str, answer: &str) {
    package.file(format!("echo/data/{name}.in"), input).file(format!("echo/data/{name}.ans"), answer);
}

fn submit(package: &Fixture, name: &str, source: &str) {
    package.file(format!("echo/submissions/{name}"), source);
}

#[test]
fn a_legacy_package_runs_unchanged_with_inherited_flags() {
    let Some(package) = kattis("name: Echo\nvalidator_flags: float_tolerance 0.01\nlimits:\n  time_multiplier: 1")
    else {
        return;
    };
    case(&package, "secret/10", "YES   100", "yes\n101");
    case(&package, "secret/9", "1.5", "1.6");
    case(&package, "secret/strict/deep/1", "YES", "yes");
    package
        .file("echo/data/secret/strict/testdata.yaml", "output_validator_flags: case_sensitive")
        .file("echo/data/sample/1.out", "only an example");
    link_or_copy("../sample/1.in", package.path("echo/data/secret/linked.in"));
    link_or_copy("../sample/1.ans", package.path("echo/data/secret/linked.ans"));
    let before = package.files("");
    let outcome = package.run("-C echo").exits(1).says("(inferred) · 2 GiB");
    outcome.gives_cases(
        "accepted/echo.py",
        "sample/1=AC secret/10=AC secret/9=WA secret/linked=AC secret/strict/deep/1=WA",
    );
    assert_eq!(package.files(""), before);
}

#[test]
fn folders_mean_what_each_version_says() {
    for (package, code) in [(kattis(""), 0), (current(""), 1)] {
        let Some(package) = package else { return };
        case(&package, "secret/2", "2\n", "2\n");
        submit(&package, "wrong_answer/one.py", "print(1)");
        submit(&package, "run_time_error/wrong_too.py", "print(0 // (int(input()) - 2))");
        let outcome = package.run("-C echo --time-limit 5").exits(code);
        assert_eq!(outcome.solution("wrong_answer/one.py")["ok"], true);
    }
}

#[test]
fn the_time_limit_is_inferred_from_the_slowest_accepted_run() {
    let manifest =
        "problem_format_version: 2025-09\nlimits: { time_resolution: 0.25, time_multipliers: { ac_to_time_limit: 3 } }";
    let Some(package) = kattis(manifest) else { return };
    submit(&package, "accepted/slow.py", "import time\nwhile time.process_time() < 0.26: pass\nprint(1)");
    package.file("mine.py", "print(1)");
    let outcome = package.run("-C echo mine.py").exits(0).gives("mine.py=AC");
    assert!([1000.0, 1250.0].contains(&outcome.json["puzzles"][0]["time_limit_ms"].as_f64().unwrap()), "{outcome}");
    package.judge("-C echo --shard 1/2").exits(2).says("give --time-limit");
}

#[test]
fn submissions_yaml_sets_rules_for_groups_and_messages() {
    let Some(package) = current("") else { return };
    case(&package, "secret/hard/2", "2\n", "2\n");
    let validator = "import sys\nif input() == open(sys.argv[2]).read().strip(): sys.exit(42)\nopen(sys.argv[3] + 'judgemessage.txt', 'w').write(' '.join(sys.argv[4:]))\nsys.exit(43)";
    package
        .file("echo/output_validator/check.py", validator)
        .file("echo/data/secret/test_group.yaml", "output_validator_args: [from, group]");
    submit(&package, "partial/one.py", "print(1)");
    let with_rules = |rules: &str| {
        package.file("echo/submissions/submissions.yaml", format!("partial/{{one,two}}.py: {rules}")).run("-C echo")
    };
    with_rules("{ sample: { permitted: [AC] }, secret/h*: { required: [WA] }, message: from group }").exits(0);
    with_rules("{ secret: { permitted: [AC] } }").exits(1).says("from group");
    with_rules("{ sample: { required: [WA] } }").exits(1).says("expected WA on some case of sample");
    with_rules("{ message: other }").exits(1).says("expected the checker to say `other`");
    with_rules("{ permitted: [MLE] }").exits(2).says("submissions.yaml: `MLE` is not");
}

#[test]
#[cfg(unix)]
fn programs_may_be_folders_with_includes_constants_arguments_and_files() {
    let Some(package) = current("constants: { one: 1 }").filter(|_| has(&["gcc"])) else { return };
    submit(&package, "accepted/parts/main.c", "int show(); int main() { return show(); }");
    submit(&package, "accepted/parts/show.c", "#include <stdio.h>\nint show() { puts(\"{{one}}\"); return 0; }");
    submit(&package, "accepted/module/__main__.py", "import given, sys\nprint(given.read(sys.argv[1]))");
    package.file("echo/include/python3/given.py", "def read(name): return open(name).read()");
    package.file("echo/submissions/submissions.yaml", "accepted/echo.py: { entrypoint: echo.py }");
    package.file("echo/data/sample/1.yaml", "args: [extra.txt]").file("echo/data/sample/1.files/extra.txt", "1");
    package.file("echo/output_validator/build", "#!/bin/sh\necho 'cmp -s - $2 && exit 42; exit 43' > run");
    package.run("-C echo").exits(0).gives("accepted/echo.py=AC accepted/module=AC accepted/parts=AC");
}

#[test]
fn an_interactive_package_talks_to_its_validator() {
    let Some(package) = kattis("validation: custom interactive") else { return };
    package.file(
        "echo/output_validators/talk/talk.py",
        "import sys\nprint(5, flush=True)\nsys.exit(42 if input() == '5' else 43)",
    );
    submit(&package, "accepted/echo.py", "print(input())");
    submit(&package, "wrong_answer/one.py", "print(1)");
    package.run("-C echo --time-limit 5").exits(0).gives("accepted/echo.py=AC wrong_answer/one.py=WA");
}

#[test]
fn a_language_that_is_not_installed_is_skipped_and_counted() {
    let Some(package) = current("") else { return };
    submit(&package, "accepted/echo.hs", "main = interact id");
    package
        .run("")
        .exits(0)
        .gives("accepted/echo.hs=SKIP accepted/echo.py=AC")
        .says("Haskell is not a built-in language")
        .says("1 solution passed · 1 skipped");
    package
        .run_with("", |command| command.env("PATH", "/nonexistent"))
        .exits(2)
        .says("`python3`")
        .says("nothing was judged");
}

#[test]
fn what_is_not_supported_is_named() {
    let Some(package) = current("type: submit-answer") else { return };
    package.run("-C echo").exits(2).gives("accepted/echo.py=JE").says("submit-answer problems are not supported yet");
}

#[test]
fn a_fault_in_a_package_names_its_file() {
    for (manifest, cause) in [
        ("problem_format_version: 2031-01", "`2031-01` is not supported"),
        ("validator_flags: float_tolerence 1", "no flag `float_tolerence`"),
        ("validaton: custom", "did you mean `validation`?"),
        ("limits: { memory: lots }", "`memory` must be a number"),
        ("name: [", "line 1"),
    ] {
        let Some(package) = kattis(manifest) else { return };
        package.judge("-C echo").exits(2).says("echo/problem.yaml: ").says(cause);
    }
}

#[test]
fn a_polygon_package_has_its_checker_and_tags() {
    if !has(&["python3"]) {
        return;
    }
    let package = Fixture::empty();
    let solutions = [
        ("main", "print(2)"),
        ("wrong-answer", "print(3)"),
        ("rejected", "exit(1)"),
        ("do-not-run", ""),
        ("time-limit-exceeded-or-accepted", "print(4)"),
    ];
    let mut listed = String::new();
    for (tag, source) in solutions {
        package.file(format!("solutions/{tag}.py"), source);
        listed += &format!("<solution tag='{tag}'><source path='solutions/{tag}.py' type='python.3'/></solution>");
    }
    let manifest = format!(
        "<?xml version='1.0'?><problem><names><name language='english' value='Even'/></names>
         <judging input-file='' output-file=''><testset name='tests'><time-limit>4000</time-limit>
         <memory-limit>134217728</memory-limit><test-count>1</test-count><input-path-pattern>tests/%02d</input-path-pattern>
         <answer-path-pattern>tests/%02d.a</answer-path-pattern></testset></judging>
         <assets><checker type='testlib'><source path='files/check.py' type='python.3'/></checker><solutions>{listed}</solutions></assets></problem>"
    );
    package.file("problem.xml", &manifest).file("tests/01", "").file("tests/01.a", "0");
    package.file("files/check.py", "import sys\nsys.exit(int(open(sys.argv[2]).read()) % 2)");
    let outcome = package.run("").exits(0).says("4 s · 128 MiB · checker · Even");
    outcome
        .gives("main.py=AC wrong-answer.py=WA rejected.py=RE do-not-run.py=SKIP time-limit-exceeded-or-accepted.py=AC");

    package.file("solutions/wrong-answer.py", "print(2)").run("").exits(1).says("too weak");
    let named = |input: &str| {
        manifest.replace("input-file='' output-file=''", &format!("input-file='{input}' output-file='b.out'"))
    };
    package
        .file("problem.xml", named("a.in"))
        .file("solutions/main.py", "open('b.out', 'w').write(open('a.in').read() + '2')");
    package.run("main wrong-answer").exits(0).gives("main.py=AC wrong-answer.py=WA");
    package.file("problem.xml", named("../a.in")).run("").exits(2).says("problem.xml: `../a.in` is not the plain name");
}

#[test]
fn a_judge_toml_beside_packages_adds_languages() {
    let Some(package) = current("") else { return };
    submit(&package, "accepted/echo.sh", "cat");
    package.run("").gives("accepted/echo.py=AC accepted/echo.sh=SKIP");
    package.config("").run("").gives("accepted/echo.py=AC accepted/echo.sh=AC");
    package.config("[defaults]\ntime_limit = 1").judge("").exits(2).says("`time_limit` does not apply");
    package.config("[puzzle.ehco]\nsandbox = true").judge("-C echo").exits(2).says("did you mean `echo`?");
    package.config("").file("echo/judge.toml", "[language.python]\ntime_factor = 2");
    package.judge("").exits(2).says("a run has one set of languages");
}

#[test]
fn the_sandbox_key_holds_wherever_the_judge_is_started() {
    if !sandbox::is_available() {
        return;
    }
    for (file, table) in [
        ("judge.toml", "defaults"),
        ("judge.toml", "puzzle.day"),
        ("judge.toml", "puzzle.'day/a'"),
        ("day/a/judge.toml", "defaults"),
    ] {
        let contest = Fixture::new("");
        let mark = contest.outside("mark");
        contest.file(file, format!("[{table}]\nsandbox = true\n{SHELL}"));
        contest.file("day/a/problem.yaml", "limits: { time_limit: 5 }");
        contest.file("day/a/data/secret/1.in", "").file("day/a/data/secret/1.ans", "1");
        contest.file("day/a/submissions/accepted/a.sh", format!("echo > {}; echo 1", mark.display()));
        for folder in [".", "day", "day/a"] {
            contest.run(&format!("-C {folder}")).exits(0).gives("accepted/a.sh=AC");
            assert!(!mark.exists(), "{file} {table} {folder}");
        }
    }
}

#[test]
fn timeouts_do_not_excuse_a_submission_that_must_crash() {
    let Some(package) = kattis("") else { return };
    (2..=4).for_each(|number| case(&package, &format!("secret/{number}"), "", ""));
    submit(&package, "run_time_error/slow.py", "import time\nwhile time.process_time() < 2: pass");
    package.run("-C echo run_time_error --time-limit 0.2").exits(1).says("but none got it");
}
