//! What problemtools and DOMjudge do with a package, beyond its cases and labels.

use crate::support::{Fixture, has, skip};

const CURRENT: &str = "problem_format_version: 2025-09\nlimits: { time_limit: 5, output: 1 }";

/// In the folder `at`, with one case whose answer is 1.
fn package_in(fixture: &Fixture, at: &str) {
    fixture.file(format!("{at}/data/secret/1.in"), "1\n").file(format!("{at}/data/secret/1.ans"), "1\n");
    fixture.file(format!("{at}/submissions/accepted/a.sh"), "cat");
}

fn package(manifest: &str) -> Fixture {
    let package = Fixture::new("");
    package_in(package.file("problem.yaml", manifest), ".");
    package
}

#[test]
fn packages_are_found_in_nested_folders_without_a_manifest_and_obey_their_contest() {
    let contest = Fixture::new("");
    ["day1/a", "day2/a"].iter().for_each(|at| package_in(&contest, at));
    contest.run("").exits(0).gives("accepted/a.sh=AC accepted/a.sh=AC");
    contest.run("-C day1/a").exits(0).gives("accepted/a.sh=AC");
}

#[test]
fn a_time_limit_may_be_stated_in_domjudges_files() {
    for (file, text) in [(".timelimit", "3.5\n"), ("domjudge-problem.ini", "timelimit = '3.5'\n")] {
        let package = package("");
        package.file(file, text).run("").exits(0).says("3.5 s").never_says("inferred");
        package
            .file("problem.yaml", CURRENT)
            .run("")
            .exits(0)
            .says("says 3.5 s, but another file sets the time limit to 5 s");
        package.file(file, text.replace("3.5", "soon")).run("").exits(2).says(file);
    }
}

#[test]
fn a_source_may_state_its_expected_results() {
    let package = package(CURRENT);
    package.file("submissions/b.sh", "# @EXPECTED_RESULTS@: WRONG-ANSWER\necho 2").run("").exits(0);
    package.file("submissions/b.sh", "# @EXPECTED_RESULTS@: WRONG-ANSWER\necho 1").run("").exits(1);
}

#[test]
fn a_submission_finds_its_own_and_the_included_files_in_its_working_folder() {
    if !has(&["python3"]) {
        return;
    }
    let package = package(CURRENT);
    package.file("include/default/given.txt", "1").file("include/default/helper.py", "ONE = 1");
    package.file("submissions/accepted/b.py", "import helper; print(int(open('given.txt').read()) * helper.ONE)");
    package.file("submissions/accepted/c/__main__.py", "print(open('own.txt').read())");
    package.file("submissions/accepted/c/own.txt", "1");
    package.run("").exits(0).gives("accepted/a.sh=AC accepted/b.py=AC accepted/c=AC");
}

#[test]
fn constants_and_arguments_keep_their_spelling() {
    let package = package(&format!("{CURRENT}\nconstants: {{ N: 1e9, flag: y }}"));
    package.file("data/secret/test_group.yaml", "args: [N, y, 1e9]").file("data/secret/1.ans", "1e9 y N y 1e9");
    package.file("submissions/accepted/a.sh", "echo {{N}} {{flag}} $@").run("").exits(0);
}

#[test]
fn what_the_format_passes_over_is_named() {
    let package = package("validation: custom");
    package.file("output_validators/v.sh", "exit 42").file("output_validators/v.cpp.template", "");
    package.file("data/secret/a b.txt", "").file("submissions/accepted/#a.sh", "exit 1");
    package.file("submissions/other/b.sh", "").file("submissions/loose.sh", "exit 1");
    let outcome = package.run("").exits(0).gives("accepted/a.sh=AC loose.sh=RE other/b.sh=AC");
    outcome.says("a b.txt").says("#a.sh").says("other/ is not a known folder");
}

#[test]
fn stderr_counts_towards_the_output_limit_in_the_current_version_alone() {
    for (manifest, verdict) in [(CURRENT, "OLE"), ("limits: { output: 1 }", "AC")] {
        let package = package(manifest);
        package.file("submissions/accepted/a.sh", "head -c 2000000 /dev/zero >&2; cat");
        package.run("--time-limit 5").gives(&format!("accepted/a.sh={verdict}"));
    }
}

#[test]
fn a_required_message_is_sought_in_all_that_the_validator_wrote() {
    let package = package(CURRENT);
    package.file(
        "output_validator/v.sh",
        "grep -q 1 && exit 42; { seq 5000; echo cycle; } > $3/judgemessage.txt; exit 43",
    );
    package.file("submissions/wrong_answer/b.sh", "");
    package.file("submissions/submissions.yaml", "wrong_answer/b.sh: { message: cycle }").run("").exits(0);
    package.file("submissions/submissions.yaml", "wrong_answer/b.sh: { message: tree }").run("").exits(1);
}

#[test]
fn a_legacy_submission_is_held_to_its_first_rejection() {
    let package = package("");
    package.file("data/secret/2.in", "2\n").file("data/secret/2.ans", "2\n");
    let submit = |source: &str| package.file("submissions/wrong_answer/b.sh", source).run("");
    submit("read n; [ $n = 1 ]").exits(0).gives_cases("wrong_answer/b.sh", "secret/1=WA secret/2=RE").says("warning");
    submit("read n; [ $n = 2 ]").exits(1);
}

#[test]
fn stress_works_in_a_package_and_saves_nothing_there() {
    let package = package(CURRENT);
    package.file("submissions/accepted/b.sh", "read n; echo $((n % 5))").file("../gen.sh", "echo $1");
    let before = package.files("");
    package.judge("stress").exits(1).says("guessed from 1 case, and not saved");
    package.judge("stress --generator ../gen.sh").exits(1).says("accepted/b.sh");
    assert_eq!(package.files(""), before);
}

#[test]
fn a_misspelt_key_or_a_pattern_that_matches_nothing_is_an_error() {
    let package = package(CURRENT);
    package.file("submissions/submissions.yaml", "accepted/b.sh: { permitted: [AC] }");
    package.run("").exits(2).says("nothing matches").says("accepted/b.sh");
    package.file("data/secret/test_group.yaml", "output_validator_arg: [case_sensitive]");
    package.run("").exits(2).says("did you mean `output_validator_args`");
}

#[test]
fn a_submission_is_never_left_unchecked_by_accident() {
    package(CURRENT).file("submissions/accepted/a+b.sh", "").run("").exits(1);
    package(CURRENT).file("submissions/acepted/b.sh", "").run("").exits(2).says("rename it to accepted/");
    package(&format!("{CURRENT}\nlanguages: [cpp]")).run("").exits(2).says("allows only cpp");
    let package = package("limits: { time_limit: 5, code: 1 }");
    package.file("submissions/accepted/b.sh", "cat #".repeat(300)).run("").gives("accepted/a.sh=AC accepted/b.sh=JE");
}

#[test]
fn a_limit_that_would_have_no_effect_is_an_error() {
    for manifest in ["time_limit: 1", "limits: { memory_limit: 8 }", "limits: 1"] {
        package(manifest).judge("").exits(2).says("`limits`");
    }
}

#[test]
fn the_gmp_languages_are_linked_with_gmp() {
    if !has(&["gcc", "g++"]) {
        return;
    }
    let package = package(CURRENT);
    let source = "#include <gmp.h>\nint main() { mpz_t n; mpz_init_set_ui(n, 1); gmp_printf(\"%Zd\", n); }";
    package.file("submissions/accepted/b.c", source).file("submissions/accepted/c.cpp", source);
    package
        .file("submissions/submissions.yaml", "accepted/b.c: { language: cgmp }\naccepted/c.cpp: { language: cppgmp }");
    let outcome = package.run("").exits(0);
    if !outcome.stdout.contains("GMP library is not installed") || skip("GMP is not installed") {
        outcome.gives("accepted/a.sh=AC accepted/b.c=AC accepted/c.cpp=AC");
    }
}
