//! `judge bench --sizes`. The fitting itself is tested on made-up timings.

use crate::support::{Fixture, Outcome, c, has};

fn project(keys: &str) -> Fixture {
    let project = Fixture::new(&format!("[puzzle.p]\ngenerator = 'gen.sh'\n{keys}"));
    project.file("gen.sh", "echo $2 $1").solution("a.sh", "cat");
    project
}

/// Each solution's sizes, as `a.sh=1,2`.
#[track_caller]
fn times(outcome: Outcome, expected: &str) -> Outcome {
    let sizes_of = |growth: &serde_json::Value| {
        let sizes = growth["points"].as_array().unwrap().iter().map(|point| point["size"].to_string());
        format!("{}={}", growth["solution"].as_str().unwrap(), Vec::from_iter(sizes).join(","))
    };
    let all = outcome.json["growth"].as_array().into_iter().flatten().map(sizes_of);
    assert_eq!(Vec::from_iter(all).join(" "), expected, "{outcome}");
    outcome
}

#[test]
fn every_solution_is_timed_at_every_size_and_every_format_shows_it() {
    let project = project("");
    project.solution("b.sh", "read n seed; echo $n $seed");
    let outcome = project.run("bench p --sizes 30,1..2 --runs 3 --html g.html --markdown g.md --junit g.xml").exits(0);
    let outcome = times(outcome, "a.sh=1,2,30 b.sh=1,2,30").says("3 sizes").says("too few sizes").says("(log-log)");
    let growth = &outcome.json["growth"][0];
    assert!(growth["fit"].is_null() && growth["puzzle"] == "p" && growth["points"][2]["seeds"] == 3, "{growth}");
    assert!(growth["points"][0]["median_ms"].is_f64() && growth["points"][0]["memory_kib"].as_u64() > Some(0));
    assert_eq!(project.read("g.html").matches("class=\"course\"").count(), 4);
    assert!(project.read("g.md").contains("| size | a.sh | b.sh |"));
}

#[test]
fn one_that_times_out_sits_out_the_larger_sizes_and_the_rest_are_still_compared() {
    if !has(&["gcc"]) {
        return;
    }
    let project = project("time_limit = '300ms'\nreference = 'slow'");
    let slow = r#"int n, seed; scanf("%d %d", &n, &seed); if (n > 2) burn(2); printf("%d %d\n", n, seed);"#;
    project.solution("slow.c", c(slow));
    let outcome = times(project.run("bench p --sizes 1..5 --runs 3").exits(0), "a.sh=1,2,3,4,5 slow.c=1,2");
    outcome.says("TLE at size 3").says("nothing checked its output from size 3");
    project.solution("b.sh", "read n seed; [ $n = 5 ] && echo overflow || echo $n $seed");
    project.run("bench p --sizes 1..5 --runs 3").exits(1).gives("a.sh=AC b.sh=WA slow.c=TLE");
}

#[test]
fn a_wrong_output_fails_the_run_and_its_input_is_kept_outside_the_project() {
    let project = project("reference = 'a'");
    project.solution("b.sh", "read n seed; [ $n$seed = 32 ] && echo no || echo $n $seed");
    let outcome = times(project.run("bench p/b --sizes 1..4 --runs 3").exits(1), "a.sh=1,2,3,4 b.sh=1,2");
    let outcome = outcome.says("size 3 and seed 2").says("that of a.sh").says("judge bench p/b --sizes 3");
    let input = outcome.solution("b.sh")["cases"][2]["evidence"]["path"].as_str().unwrap().to_owned();
    assert_eq!(project.read(&input), "3 2\n");
    assert!(!project.path("cases").exists());
    outcome.says("--input");

    project.config("[puzzle.p]\ngenerator = 'gen.sh'\nexpect = { b = 'WA' }");
    times(project.run("bench p --sizes 1..4 --runs 3").exits(0), "a.sh=1,2,3,4 b.sh=1,2,3,4")
        .says("which `expect` allows");
}

#[test]
fn one_that_does_not_compile_fails_the_run_while_the_others_are_timed() {
    if has(&["gcc"]) {
        let project = project("");
        let outcome = project.solution("b.c", "int main(").run("bench p --sizes 1,2 --runs 3").exits(1);
        times(outcome, "a.sh=1,2").says("does not compile");
    }
}

#[test]
fn a_generator_that_is_lacking_wrong_or_deaf_to_the_size_is_named() {
    let project = project("validator = 'valid.sh'");
    project.file("valid.sh", "read n seed; [ $n -lt 9 ]");
    project.judge("bench p --sizes 1,9").exits(2).says("with seed 1 and size 9").says("not valid");
    project.file("other.sh", "echo $(($2 < 3 ? $2 : 3)) $1");
    project.judge("bench p --sizes 1..9 --runs 3 --generator other.sh").exits(0).says("same inputs from size 3 on");
    project.judge("bench p --sizes 1,2 --case x").exits(2).says("cannot be used with");
    project.config("").judge("bench p --sizes 1,2").exits(2).says("has no generator");
}
