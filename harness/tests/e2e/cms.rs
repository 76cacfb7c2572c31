//! Batch tasks of CMS and task-maker.

use crate::support::{Fixture, has};

const SUBTASKS: &str =
    "#ST: 30\n#STNAME: small\n#COPY: example.txt\n2\n#ST: 70\n#STNAME: large\n#STDEP: small\n10 # a remark\n";

/// The task is to print the input.
fn task() -> Fixture {
    let task = Fixture::new("");
    task.file("task.yaml", "name: echo\ntime_limit: 4\nmemory_limit: 128\ninfile: ''\noutfile: ''");
    task.file("gen/GEN", SUBTASKS).file("gen/generator.sh", "echo $1").file("example.txt", "1\n");
    task.file("sol/solution.sh", "cat");
    task
}

fn failing(number: u32) -> String {
    format!("read n; echo $((n + (n == {number})))")
}

#[test]
fn gen_gives_the_cases_and_the_subtasks() {
    let task = task();
    task.file("sol/large.sh", failing(2)).file("sol/small.sh", failing(10));
    let before = task.files("");
    task.run("").exits(0).says("4 s · 128 MiB").scores("large.sh=0 small.sh=30 solution.sh=100");
    assert_eq!(task.files(""), before);
    task.file("gen/validator.sh", "[ $2 = 1 ] || exit 1").run("solution").exits(2).says("is not a valid input");
}

#[test]
fn a_check_comment_is_held_to_its_subtasks_own_cases() {
    for (check, fails, code) in [
        ("accepted: small", 10, 0),
        ("accepted: *", 10, 1),
        ("accepted: large", 2, 0),
        ("wrong-answer: large", 10, 0),
        ("wrong-answer: large", 2, 1),
        ("time-limit-exceeded: large", 10, 1),
        ("nonsense: large", 10, 2),
    ] {
        task().file("sol/a.sh", format!("# @check-{check}\n{}", failing(fails))).run("").exits(code);
    }
}

#[test]
fn stored_cases_use_the_usual_files_and_are_compared_line_by_line() {
    let task = Fixture::new("");
    task.file("task.yaml", "n_input: 1").file("input/input0.txt", "1 2\n3\n").file("output/output0.txt", "1 2\n3\n");
    for (name, source) in [
        ("copy.sh", "cp input.txt output.txt"),
        ("joined.sh", "echo 1 2 3 > output.txt"),
        ("spaced.sh", "printf ' 1   2\\n3 \\n\\n' > output.txt"),
    ] {
        task.file(format!("sol/{name}"), source);
    }
    task.run("").gives("copy.sh=AC joined.sh=WA spaced.sh=AC");
}

#[test]
fn a_checker_gives_a_share_and_a_grader_is_built_with_each_solution() {
    if !has(&["cc"]) {
        return;
    }
    let task = task();
    task.file("check/checker.sh", "cmp -s $2 $3 && echo 1 || echo 0.5").file("sol/same.h", "int same(int);");
    task.file(
        "sol/grader.c",
        "#include <stdio.h>\n#include \"same.h\"\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\\n\", same(n)); }",
    );
    task.file("sol/half.c", "int same(int n) { return n % 10; }").run("").exits(0).scores("half.c=65 solution.sh=100");
}

#[test]
fn what_is_not_supported_is_named() {
    for (file, text, name) in [
        ("check/manager.sh", "", "communication tasks"),
        ("task.yaml", "output_only: true", "output-only tasks"),
        ("gen/cases.gen", "", "cases.gen"),
        ("task.yaml", "score_type: GroupMul", "GroupMul"),
    ] {
        task().file(file, text).run("").exits(2).says(name);
    }
}

#[test]
fn stored_files_count_only_where_gen_cannot_make_the_cases() {
    let task = task();
    for index in 0..3 {
        task.file(format!("input/input{index}.txt"), "1").file(format!("output/output{index}.txt"), "1");
    }
    task.file("sol/a.sh", failing(10)).run("a").scores("a.sh=30");
    std::fs::remove_file(task.path("gen/generator.sh")).unwrap();
    task.run("a").scores("a.sh=100");
}

#[test]
fn a_generator_finds_the_files_that_its_line_names() {
    let task = task();
    task.file("gen/GEN", "gen/data.txt").file("gen/generator.sh", "cat $1").file("sol/a.sh", failing(7));
    task.file("gen/data.txt", "6\n").run("a").scores("a.sh=100");
    task.file("gen/data.txt", "7\n").run("a").scores("a.sh=0");
}

#[test]
fn verify_goes_by_the_subtasks_of_gen() {
    let task = task();
    task.file("task.yaml", format!("{}\nscore_type: Sum\nscore_type_parameters: 10", task.read("task.yaml")));
    task.file("gen/validator.sh", "[ $(cat $1) -lt 5 ] || [ $2 = 2 ]").run("verify --strict").exits(0);

    let task = self::task();
    task.file("sol/a.sh", format!("# @check-accepted: small\n{}", failing(10))).run("verify --strict").exits(0);
    task.file("gen/GEN", format!("{SUBTASKS}#ST: 0")).run("verify").exits(1).says("st3 has no cases");
}

#[test]
fn stress_finds_the_failure_of_a_solution_that_must_pass_or_is_named() {
    let task = task();
    task.file("../gen.sh", "echo $1").file("sol/a.sh", failing(3));
    task.judge("stress --generator ../gen.sh --runs 4").exits(0).says("a.sh was wrong in 1 of 4 rounds");
    task.judge("stress a --generator ../gen.sh --runs 4").exits(1);
    task.file("sol/a.sh", format!("# @check-accepted: *\n{}", failing(3)));
    task.judge("stress --generator ../gen.sh --runs 4").exits(1);
}

#[test]
fn a_text_in_the_score_parameters_is_a_pattern_for_the_start_of_a_name() {
    let task = task();
    let scored = |parameters: &str| {
        let manifest = format!("infile: ''\noutfile: ''\nscore_type: GroupMin\nscore_type_parameters: {parameters}");
        task.file("task.yaml", manifest).file("sol/a.sh", failing(10)).run("a")
    };
    scored("[[100, '00']]").scores("a.sh=0");
    scored("[[40, '00[01]'], [60, '001|002']]").scores("a.sh=40");
    scored("[[40, 2], [60, 1]]").scores("a.sh=40");
    scored("[[100, '2']]").exits(2).says("no case matches `2`");
    scored("[[40, 2], [60, '002']]").exits(2).says("as the other subtasks do");
    scored("[[100, '0[']]").exits(2).says("is not a supported pattern");
}

#[test]
fn a_check_comment_that_names_no_subtask_is_an_error() {
    task().file("sol/a.sh", "# @check-accepted: smal").run("").exits(2).says("`smal`, which is not a subtask");
}
