//! `judge stress`: finding, shrinking and saving a failing input.

use crate::support::{Fixture, Outcome, c, has};

const GENERATOR: &str = "[puzzle.p]\ngenerator = \"cases/p/generator.sh\"\n";
const VALIDATOR: &str = "validator = \"cases/p/validator.sh\"\n";
const REFERENCE: &str = "reference = \"right\"\n";

/// A count, and SIZE numbers below 1,000.
const LIST: &str = r#"echo $2; x=$1; i=0; list=
while [ $i -lt $2 ]; do x=$(((x * 1103515245 + 12345) % 2147483648)); list="$list $((x / 65536 % 1000))"; i=$((i + 1)); done
echo $list"#;

/// Adds up the list, doing `flaw` for each value `v`.
fn sum(flaw: &str) -> String {
    format!("read n; read list; s=0; for v in $list; do s=$((s + v)); {flaw}\ndone; echo $s")
}

fn project(keys: &[&str], flaw: &str) -> Fixture {
    let project = Fixture::new(&[GENERATOR, &keys.concat()].concat());
    project.file("cases/p/generator.sh", LIST).solution("right.sh", sum("")).solution("wrong.sh", sum(flaw));
    if keys.contains(&VALIDATOR) {
        project.file("cases/p/validator.sh", "read n; read list; set -- $list; [ $# -gt 0 ] && [ $# = \"$n\" ]");
    }
    project
}

const MISCOUNTS_LARGE_VALUES: &str = "[ $v -lt 30 ] || s=$((s + 1))";

/// The contents of the saved files: the input, then the answer.
fn saved(project: &Fixture) -> Vec<String> {
    let names = project.files("cases/p").into_iter().filter(|name| name.starts_with("stress-"));
    names.map(|name| project.read(&format!("cases/p/{name}"))).collect()
}

fn stress(project: &Fixture, args: &str) -> Outcome {
    project.judge(&format!("stress {args}"))
}

#[test]
fn one_value_among_200_ends_as_the_least_such_value_alone() {
    let project = project(&[REFERENCE, VALIDATOR], "[ $((v % 199)) != 137 ] || s=$((s + 1))");
    project.file("cases/p/generator.sh", "echo 200; echo $(seq 1000 1199)");
    stress(&project, "p")
        .exits(1)
        .says("WA  p/wrong.sh on cases/p/stress-")
        .says("the expected output is that of right.sh")
        .says("137      ≠ 138")
        .says("in round 1, with seed 1 and size 1")
        .says("to 6 bytes")
        .says("again:  judge run p/wrong.sh --case stress-");
    assert_eq!(saved(&project), ["1\n137\n", "137\n"]);
    project.run("").exits(1).gives("right.sh=AC wrong.sh=WA");
}

#[test]
fn a_finding_is_saved_once() {
    let project = project(&[REFERENCE, VALIDATOR], MISCOUNTS_LARGE_VALUES);
    stress(&project, "p").exits(1).says("with its answer");
    stress(&project, "p --seed 500").exits(1).says("was there already");
    assert_eq!(saved(&project), ["1\n30\n", "30\n"]);
}

#[test]
fn the_finding_is_the_same_at_any_job_count() {
    let find = |jobs: u32| {
        let project = project(&[REFERENCE], "[ $v -lt 980 ] || s=0");
        (stress(&project, &format!("p --seed 7 -j {jobs}")).exits(1).stdout, saved(&project))
    };
    let alone = find(1);
    assert!(!alone.0.contains("in round 1,"), "{}", alone.0);
    assert_eq!(find(2), alone);
    assert_eq!(find(5), alone);
}

#[test]
fn without_a_validator_only_generated_inputs_are_tried() {
    let project = project(&[REFERENCE], "");
    project.file("cases/p/generator.sh", "echo 2; echo $1 $2");
    project.solution("wrong.sh", "read n; read seed size; echo $((seed + size + (size >= 5)))");
    stress(&project, "p --runs 1").exits(1).says("with seed 1 and size 200").says("with a validator");
    assert_eq!(saved(&project), ["2\n1 5\n", "6\n"]);
}

#[test]
fn shrinking_keeps_the_same_crash() {
    let project = project(&[REFERENCE, VALIDATOR], "[ $v -lt 70 ] || exit 3; [ $v -ge 5 ] || exit 4");
    project.file("cases/p/generator.sh", "echo 3; echo 10 950 20");
    stress(&project, "p").exits(1).says("RE  p/wrong.sh").says("exit code 3");
    assert_eq!(saved(&project), ["1\n70\n", "70\n"]);
}

#[test]
fn a_timeout_counts_unless_it_is_expected() {
    let project = project(&[REFERENCE], "exec sleep 9");
    stress(&project, "p --time-limit 50ms").exits(1).says("TLE  p/wrong.sh").says("--time-limit 50ms");
    project.config(&[GENERATOR, REFERENCE, "expect = { wrong = \"TLE\" }"].concat());
    stress(&project, "p --time-limit 50ms --runs 20").exits(2).says("nothing was compared in 20 rounds");
    project.solution("third.sh", sum(""));
    stress(&project, "p --time-limit 200ms --runs 20").exits(0).says("no failure in 20 rounds");
}

#[test]
fn expect_allows_only_the_verdict_that_it_names() {
    let project = project(&[REFERENCE, "expect = { wrong = \"WA\" }"], "s=$((s + 1))");
    stress(&project, "p --runs 10").exits(0);
    assert!(saved(&project).is_empty());
    project.solution("wrong.sh", "exit 1");
    stress(&project, "p --runs 10").exits(1).says("RE  p/wrong.sh");
}

#[test]
fn the_checker_decides() {
    let checker = "checker = { source = \"cases/p/checker.sh\", protocol = \"testlib\" }";
    let project = project(&[REFERENCE, VALIDATOR, checker], "s=$((s + 2))");
    project.file(
        "cases/p/checker.sh",
        "read a < $2; read b < $3; [ $((a % 2)) = $((b % 2)) ] || { echo odd one out >&2; exit 1; }",
    );
    stress(&project, "p --runs 10").exits(0);
    project.solution("wrong.sh", sum(MISCOUNTS_LARGE_VALUES));
    stress(&project, "p").exits(1).says("odd one out");
    assert_eq!(saved(&project), ["1\n30\n", "30\n"]);
}

#[test]
fn the_interactor_decides() {
    let project = project(&["interactor = { source = \"cases/p/interactor.sh\", protocol = \"testlib\" }"], "");
    project.file("cases/p/generator.sh", "echo $2");
    project.file("cases/p/interactor.sh", "read n < $1; echo $n; read reply; [ $reply = $n ]");
    project.solution("right.sh", "read n; echo $n").solution("wrong.sh", "read n; echo $((n % 4))");
    stress(&project, "p --runs 3").exits(1).says("WA  p/wrong.sh").says("for the interactor");
    assert_eq!(saved(&project), ["4\n"]);
}

#[test]
fn without_a_reference_the_majority_gives_the_answer() {
    let project = project(&[VALIDATOR], "");
    project.solution("first.sh", sum(MISCOUNTS_LARGE_VALUES));
    stress(&project, "p").exits(1).says("WA  p/first.sh");
    assert_eq!(saved(&project), ["1\n30\n", "30\n"]);
}

#[test]
fn one_word_against_another_saves_no_answer() {
    let project = project(&[VALIDATOR], MISCOUNTS_LARGE_VALUES);
    stress(&project, "p").exits(1).says("either may be the wrong one").says("judge bless p");
    assert_eq!(saved(&project), ["1\n30\n"]);
}

#[test]
fn one_selected_solution_is_held_to_the_reference_or_the_others() {
    let project = project(&[REFERENCE], "");
    project.solution("first.sh", sum("s=$((s + 1))"));
    stress(&project, "p/wrong --runs 5").exits(0).says("2 solutions");
    project.config(GENERATOR);
    stress(&project, "p/first --runs 5").exits(1).says("WA  p/first.sh");
}

#[test]
fn even_a_few_rounds_go_from_the_least_size_to_the_largest() {
    let project = project(&[REFERENCE], "");
    let log = project.outside("log");
    project.file("cases/p/generator.sh", format!("echo $1:$2 >> {}\n{LIST}", log.display()));
    stress(&project, "p -j 1 --seed 10 --runs 4 --max-size 27")
        .exits(0)
        .says("no failure in 4 rounds, up to size 27 · 2 solutions")
        .says("--seed 14 continues from here");
    assert_eq!(std::fs::read_to_string(log).unwrap(), "10:1\n11:3\n12:9\n13:27\n");
    stress(&project, "p --duration 100ms").exits(0).says("no failure in");
}

#[test]
fn a_lone_solution_is_compared_with_nothing() {
    let project = project(&[], "");
    std::fs::remove_file(project.path("solutions/p/wrong.sh")).unwrap();
    stress(&project, "p --runs 2").exits(2).says("there is no second solution");
}

#[test]
fn rounds_that_could_show_nothing_are_no_pass() {
    let project = project(&[REFERENCE], "");
    for (generator, cause) in
        [("echo 1; echo 7", "every round had the same input"), ("", "printed nothing"), ("echo", "printed nothing")]
    {
        project.file("cases/p/generator.sh", generator);
        stress(&project, "p --runs 5").exits(2).says(cause).never_says("no failure");
    }
    project.file("cases/p/generator.sh", LIST).solution("right.sh", "cat > out.txt").solution("wrong.sh", "");
    stress(&project, "p --runs 5").exits(2).says("every answer was empty");
    assert!(saved(&project).is_empty());
}

#[test]
fn a_solution_that_fails_a_stored_case_never_gives_the_answer() {
    let project = project(&[VALIDATOR], "");
    project.solution("right.sh", sum(MISCOUNTS_LARGE_VALUES)).case("large", "1\n70\n", "70\n");
    stress(&project, "p").exits(1).says("WA  p/right.sh on cases/p/stress-").says("also fails the stored case large");
    assert_eq!(saved(&project), ["1\n30\n"]);
    // No generated input shows this bug.
    project.solution("right.sh", sum("[ $v != 5000 ] || s=0")).case("rare", "1\n5000\n", "5000\n");
    stress(&project, "p --runs 5").exits(1).says("WA  p/right.sh on cases/p/rare.in");
}

#[test]
fn a_brute_force_that_times_out_on_a_stored_case_still_gives_the_answer() {
    let project = project(&[REFERENCE, VALIDATOR], MISCOUNTS_LARGE_VALUES);
    project.solution("right.sh", sum("[ $v != 5000 ] || exec sleep 9")).case("large", "1\n5000\n", "5000\n");
    stress(&project, "p --time-limit 200ms").exits(1).says("WA  p/wrong.sh on cases/p/stress-");
    assert_eq!(saved(&project), ["1\n30\n", "30\n"]);
}

#[test]
fn a_crash_of_one_solution_does_not_confirm_the_others_answer() {
    let project = project(&[VALIDATOR], "[ $v -lt 30 ] || exit 3");
    stress(&project, "p").exits(1).says("RE  p/wrong.sh").says("has no answer");
    assert_eq!(saved(&project), ["1\n30\n"]);
}

#[test]
fn a_generator_among_the_solutions_is_not_judged() {
    let project = project(&[], "");
    project.solution("gen.sh", LIST);
    for selector in ["p", "p/wrong"] {
        stress(&project, &format!("{selector} --generator solutions/p/gen.sh --runs 3")).exits(0).says("2 solutions");
    }
    project.config("[puzzle.p]\ngenerator = 'solutions/p/gen.sh'").case("1", "1\n5\n", "5\n");
    project.run("").exits(0).gives("right.sh=AC wrong.sh=AC");
}

#[test]
fn a_bad_generator_is_no_finding() {
    let project = project(&[REFERENCE, VALIDATOR], "");
    project.file("cases/p/generator.sh", "echo out of ideas >&2; exit 7");
    stress(&project, "p")
        .exits(2)
        .says("with seed 1 and size 1, the generator ended with exit code 7")
        .says("out of ideas");
    project.file("cases/p/generator.sh", "echo 2; echo 1");
    stress(&project, "p").exits(2).says("the generator printed an input that is not valid");
    std::fs::remove_file(project.config("").path("cases/p/generator.sh")).unwrap();
    stress(&project, "p").exits(2).says("p has no generator");
    assert!(saved(&project).is_empty());
}

#[test]
fn the_shipped_puzzles_stress_clean() {
    // A copy, since a finding would be saved.
    let project = Fixture::empty();
    let shipped = ["judge.toml", "cases", "solutions"].map(|name| format!("{}/../{name}", env!("CARGO_MANIFEST_DIR")));
    project.finish(project.program("cp").arg("-R").args(shipped).arg(".")).exits(0);
    for puzzle in ["card-swap", "planar-cube", "planar-cube-moves"] {
        stress(&project, &format!("{puzzle} --runs 8 --time-limit 20s")).exits(0).says("no failure in 8 rounds");
    }
}

#[test]
fn a_named_solution_that_never_finishes_is_no_pass() {
    let project = project(&["expect = { slow = 'TLE' }"], "");
    project.solution("slow.sh", "exec sleep 9");
    stress(&project, "p/slow --time-limit 50ms --runs 3 -j1").exits(2).says("the solution that you named");
}

#[test]
fn one_compared_input_in_many_rounds_is_no_pass() {
    let project = project(&["expect = { wrong = 'TLE' }"], "[ $n -lt 2 ] || exec sleep 9");
    stress(&project, "p --time-limit 50ms --runs 3 -j1").exits(2).says("the same input");
}

#[test]
fn rounds_that_an_excused_reference_leaves_unchecked_are_no_pass() {
    let project = project(&[REFERENCE, "expect = { right = 'TLE' }"], "s=$((s + 1))");
    project.solution("right.sh", "exec sleep 9");
    stress(&project, "p --time-limit 50ms --runs 5 -j1")
        .exits(2)
        .says("right.sh was not compared in 5 of 5 rounds, from size 1")
        .says("nothing was compared in 5 rounds")
        .never_says("no failure");

    project.solution("right.sh", sum("[ $n -lt 5 ] || exec sleep 9")).solution("wrong.sh", sum(""));
    stress(&project, "p --time-limit 50ms --runs 4 --max-size 27 -j1")
        .exits(0)
        .says("right.sh was not compared in 2 of 4 rounds, from size 9")
        .says("no failure in 2 rounds, up to size 3");
}

#[test]
fn a_generator_that_ends_its_lines_with_crlf_finds_only_what_run_finds() {
    let project = project(&[REFERENCE], "");
    project.file("cases/p/generator.sh", "printf '%s\\r\\n' $2").solution("right.sh", "tr -d '\\r'");
    project.solution("wrong.sh", "read n; [ $n -lt 5 ] && echo $n || echo no");
    stress(&project, "p").exits(1);
    assert_eq!(saved(&project), ["5\n", "5\n"]);
    project.run("").gives("right.sh=AC wrong.sh=WA");
}

#[test]
fn slow_rounds_are_spread_over_the_sizes_within_the_duration() {
    let project = project(&[REFERENCE], "");
    project.solution("right.sh", format!("sleep 0.3; {}", sum("")));
    project.file("cases/p/generator.sh", format!("echo $2 >> {:?}; echo 1; echo $1", project.outside("sizes")));
    stress(&project, "p --duration 3s -j1").exits(0);
    let sizes: Vec<u32> = project.read("../sizes").lines().map(|size| size.parse().unwrap()).collect();
    assert!(sizes[0] == 1 && sizes.iter().any(|&size| size > 20), "{sizes:?}");
}

#[test]
fn a_reference_that_fails_a_stored_case_is_shown_in_place_of_a_search() {
    let project = Fixture::new("[puzzle.p]\ngenerator = 'cases/p/make.sh'\nreference = 'right'");
    project.file("cases/p/make.sh", "echo 1").solution("right.sh", "cat").solution("wrong.sh", "echo 0");
    project.case("1", "1\n", "0").judge("stress p --runs 1").exits(1).says("WA  p/right.sh on cases/p/1.in");
}

#[test]
fn a_packages_time_limit_is_inferred_first_as_for_exec() {
    if has(&["gcc"]) {
        let package = Fixture::new("");
        package
            .file("problem.yaml", "")
            .file("data/secret/1.in", "")
            .file("data/secret/1.ans", "")
            .file("../gen.sh", "echo $1");
        package.file("submissions/accepted/a.c", c("burn(1.4); if (getchar() > 0) puts(\"1\");"));
        package.file("submissions/accepted/b.sh", "read n && echo 1; true");
        package.judge("stress --generator ../gen.sh --runs 1").exits(0).says("no failure");
        package.judge("exec accepted/a --case secret/1").exits(0).says("AC");
    }
}
