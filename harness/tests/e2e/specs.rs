//! input.spec in each command that uses it, and `stress` with nothing to write.

use crate::support::{Fixture, c};

const LIST: &str = "n = 1..1000\narray(n, -1e9..1e9)\n";
const TESTS: &str = "t = 1..500\nrepeat t\nn = 1..1000\narray(n, -1e9..1e9)\nend\nsum n <= 1000\n";

/// Prints the largest number of a list. It is wrong for negative numbers if `start` is 0.
fn largest(start: &str) -> String {
    c(&format!(
        "int n, x, best = {start}; scanf(\"%d\", &n); while (n--) {{ scanf(\"%d\", &x); if (x > best) best = x; }} printf(\"%d\\n\", best);"
    ))
}

fn with_a_bug() -> Fixture {
    let project = Fixture::new("");
    project
        .case("sample", "4\n3 -20 15 7\n", "15\n")
        .solution("fast.c", largest("0"))
        .solution("brute.c", largest("-2000000000"));
    project
}

fn saved(project: &Fixture) -> Vec<String> {
    let names = project.files("cases/p").into_iter().filter(|name| name.starts_with("stress-"));
    names.map(|name| project.read(&format!("cases/p/{name}"))).collect()
}

#[test]
fn a_spec_finds_and_shrinks_a_failure_and_a_brute_force_is_the_reference() {
    let project = with_a_bug();
    project.file("cases/p/input.spec", LIST).judge("").exits(0).never_says("warning");
    project.judge("stress").exits(1).says("brute.c is the reference").says("WA  p/fast.c");
    assert_eq!(saved(&project), ["1\n-1\n", "-1\n"]);
}

#[test]
fn a_search_that_passes_says_if_the_spec_allows_larger_inputs() {
    let project = with_a_bug();
    project.solution("fast.c", largest("-99")).file("cases/p/input.spec", "n = 1..1e5\narray(n, 1..9)");
    project.judge("stress --runs 20").exits(0).says("allows larger inputs");
    project.file("cases/p/input.spec", "n = 1..50\narray(n, 1..1e9)");
    project.judge("stress --runs 20").exits(0).never_says("larger inputs");
}

#[test]
fn an_output_that_the_checker_rejects_is_not_compared_with_itself() {
    let project = Fixture::new("[defaults]\nchecker = 'check.sh'");
    project.file("check.sh", "[ $(cat \"$2\") -lt 5 ]").file("cases/p/input.spec", "1..9");
    project.case("1", "1", "").solution("a.sh", "cat");
    project.judge("stress").exits(1).never_says("that of a.sh").never_says("either may be").never_says("again:");
}

#[test]
fn the_reference_can_be_named() {
    let project = with_a_bug();
    project
        .file("cases/p/input.spec", LIST)
        .judge("stress --reference fast")
        .exits(1)
        .says("WA  p/brute.c")
        .never_says("its name");
    project.judge("stress --reference fats").exits(2).says("fast.c");
    project.file("cases/p/new.in", "1\n-5\n").judge("bless --reference brute --case new").exits(0);
    assert_eq!(project.read("cases/p/new.out"), "-5\n");
}

#[test]
fn a_brute_force_may_be_slow_but_not_wrong() {
    let project = Fixture::new("[defaults]\ntime_limit = \"100ms\"");
    project
        .case("1", "1\n", "1\n")
        .file("cases/p/input.spec", "n = 1..1e9")
        .solution("a.c", c("int n; scanf(\"%d\", &n); printf(\"%d\", n);"));
    project.solution("naive.c", c("int n; scanf(\"%d\", &n); if (n > 1000) burn(0.3); printf(\"%d\", n);"));
    project.judge("stress --runs 100").exits(0).says("naive.c was not compared in").says("up to size 170");
    project
        .solution("naive.c", c("puts(\"0\");"))
        .judge("stress")
        .exits(1)
        .says("WA  p/naive.c")
        .never_says("is the reference");
}

#[test]
fn a_guess_is_shown_as_one_and_saves_no_case() {
    let project = with_a_bug();
    let outcome = project.judge("stress").exits(1).says("array(n, -100..100)").says("comes from a guess");
    assert!(project.read("cases/p/input.spec").starts_with("# guessed\n") && saved(&project).is_empty());
    project.judge("mutate p/brute --save").exits(2).says("it is a guess");
    project.case("large", "1\n500\n", "500\n").judge("stress").says("large.in does not fit the guess");
    project.judge("verify").exits(0).says("does not fit the guessed spec");

    let command = outcome
        .stdout
        .lines()
        .find_map(|line| line.trim().strip_prefix("save:")?.trim().strip_prefix("judge "))
        .unwrap();
    project.judge(command).exits(0);
    assert_eq!(saved(&project), ["1\n-1\n", "-1\n"]);
    project.run("").gives("brute.c=AC fast.c=WA");
}

#[test]
fn where_no_guess_fits_a_start_is_written() {
    let project = Fixture::new("");
    project.case("1", "3 1 4\n1\n5 9 2 6\n", "").case("2", "2 7\n1 8 2 8 1\n8\n2 8\n4 5 9\n", "").solution("a.sh", "");
    project.judge("stress").exits(2).says("no guess fits").says("cases/p/input.spec");
    assert!(project.read("cases/p/input.spec").contains("#     5 9 2 6\n"));
    project.judge("stress").exits(2).says("describes no input yet");
}

#[test]
fn one_solution_is_tried_on_extreme_inputs_and_with_checks() {
    let summing = |kind: &str, more: &str| {
        c(&format!(
            "int n, x; {kind} sum = 0; scanf(\"%d\", &n); {more} while (n--) {{ scanf(\"%d\", &x); sum += x; }} printf(\"%lld\", (long long) sum);"
        ))
    };
    let project = Fixture::new("[defaults]\ntime_limit = \"300ms\"");
    project.case("1", "1\n1\n", "1\n").file("cases/p/input.spec", LIST);
    project
        .solution("a.c", summing("long long", ""))
        .judge("stress --runs 20")
        .exits(2)
        .says("no crash, TLE or MLE")
        .says("answers were not checked");
    project
        .solution("a.c", summing("long long", "if (n == 1000) burn(1);"))
        .judge("stress --runs 20")
        .exits(1)
        .says("TLE")
        .says("largest input");
    assert!(saved(&project)[0].starts_with("1000\n"));
    if cfg!(target_os = "linux") {
        project
            .solution("a.c", summing("int", ""))
            .judge("stress --runs 20")
            .exits(1)
            .says("signed integer overflow")
            .says("--debug --case");
    }
}

#[test]
fn generate_prints_an_input() {
    let project = with_a_bug();
    project.judge("generate").exits(2).says("input.spec");
    let printed = |args: &str| project.judge(&format!("generate {args}")).exits(0).stdout;
    project.file("cases/p/input.spec", LIST);
    assert!(printed("--max").starts_with("1000\n") && printed("p --size 1").starts_with("1\n"));
    assert!(printed("--seed 5") == printed("--seed 5") && printed("--seed 5") != printed("--seed 6"));
    project.file("cases/p/input.spec", "n = 1..9\narray(m, 1..9)").judge("generate").exits(2).says("input.spec:2");
    project.judge("").exits(0);
}

#[test]
fn verify_checks_the_cases_against_the_spec_and_a_plain_run_does_not() {
    let project = with_a_bug();
    project.file("cases/p/input.spec", LIST).judge("verify").exits(0).never_says("not checked");
    project.case("odd", "2\n5 2000000000\n", "2000000000\n").judge("").exits(0);
    project.judge("verify").exits(1).says("cases/p/odd.in:2:3").says("(input.spec:2)");
}

#[test]
fn generated_cases_growth_and_mutants_use_the_spec() {
    let project = with_a_bug();
    project.solution("fast.c", largest("-1000000000")).file("cases/p/input.spec", LIST);
    project.judge("bench --sizes 10,500 --runs 3").exits(0);
    project.judge("mutate p/brute --mutants 3 --runs 10").says("10 generated inputs");

    project.config(
        "[puzzle.p]\nreference = \"brute\"\n[[puzzle.p.generate]]\nname = \"big\"\nseeds = \"3..4\"\nsize = 50",
    );
    project.run("").exits(0).gives_cases("fast.c", "big/3=AC big/4=AC sample=AC");
    let input = project.solution("echo.sh", "cat").judge("exec p/echo --case big/4").stdout;
    assert_eq!(input, project.judge("generate --seed 4 --size 50").stdout);
    project.file("cases/p/input.spec", format!("# guessed\n{LIST}")).judge("p/fast").exits(2).says("it is a guess");
}

#[test]
fn a_generator_and_a_validator_need_no_keys_and_leave_a_plain_run_alone() {
    let project = Fixture::new("");
    project
        .case("1", "0\n", "0\n")
        .solution("a.sh", "cat")
        .solution("b.sh", "read n; [ $n -lt 5 ] && echo $n || echo 0");
    project.file("cases/p/gen.sh", "echo $(($1 + 500))").file("cases/p/validator.sh", "read n; [ $n -gt 0 ]");
    project.judge("").exits(0).never_says("warning");
    assert_eq!(project.judge("generate --seed 3").stdout, "503\n");
    project.judge("stress").exits(1);
    assert_eq!(saved(&project), ["5\n"]);
}

#[test]
fn one_wrong_test_among_500_is_left_by_a_spec_or_by_a_validator() {
    let project = Fixture::new("[puzzle.p]\ngenerator = \"many.sh\"");
    let each = |start: &str| {
        largest(start).replace("{ int n, x,", "{ int t; scanf(\"%d\", &t); while (t--) { int n, x,") + "}"
    };
    project.case("1", "1\n1\n5\n", "5\n").solution("a.c", each("0")).solution("brute.c", each("-2000000000"));
    project.file("many.sh", "echo 500; for t in $(seq 500); do echo 2; [ $t = 317 ] && echo -7 -9 || echo $t -4; done");
    let validator = "int t, n, x; if (scanf(\"%d\", &t) < 1 || t < 1) return 1; while (t--) { if (scanf(\"%d\", &n) < 1 || n < 1) return 1; \
                     while (n--) if (scanf(\"%d\", &x) < 1) return 1; } return scanf(\"%d\", &x) == 1;";
    for (name, text) in [("validator.c", c(validator)), ("input.spec", TESTS.to_owned())] {
        project.file(format!("cases/p/{name}"), text).judge("stress").exits(1).never_says("cut short");
        assert_eq!(saved(&project), ["1\n1\n-1\n", "-1\n"], "{name}");
        for name in project.files("cases/p").into_iter().filter(|name| !name.starts_with("1.")) {
            std::fs::remove_file(project.path("cases/p").join(name)).unwrap();
        }
    }
}

#[test]
fn the_largest_input_has_all_the_distinct_values_and_a_range_may_be_of_any_letters() {
    let project = Fixture::new("");
    project
        .solution("a.sh", "")
        .file("cases/p/input.spec", "n = 1..100\narray(n, 1..5, distinct)\nstring(200, \"а-я\")");
    let input = project.judge("generate --max").exits(0).stdout;
    assert!(input.starts_with("5\n") && !input.contains('-'), "{input}");
}
