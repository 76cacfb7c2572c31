//! Hydro's config.yaml.

use crate::support::Fixture;

fn problem(config: &str) -> Fixture {
    let project = Fixture::new("");
    project.case("1", "1\n", "1\n").case("2", "2\n", "2\n").case("3", "3\n", "3\n");
    project.file("cases/p/config.yaml", config).solution("a.sh", "cat");
    project
}

#[test]
fn limits_and_named_files_are_taken_unless_the_puzzles_table_has_its_own() {
    let project = problem("time: 1500\r\nmemory: 512m\r\nfilename: sum\r\n");
    project.solution("a.sh", "cp sum.in sum.out").judge("").exits(0).says("1.5 s · 512 MiB").never_says("warning");
    project.config("[puzzle.p]\ntime_limit = 4").judge("").says("4 s · 512 MiB");
}

#[test]
fn subtasks_give_the_score() {
    let subtask = |number, more| format!("  - {{ {more} cases: [{{ input: {number}.in, output: {number}.out }}] }}\n");
    let project =
        problem(&format!("subtasks:\n{}{}{}", subtask(1, "score: 11,"), subtask(2, ""), subtask(3, "if: [1],")));
    project.solution("b.sh", "echo 2").solution("c.sh", "echo 3").run("").scores("a.sh=100 b.sh=44 c.sh=0");
}

#[test]
fn a_checker_decides() {
    let project = problem("checker_type: testlib\nchecker: chk.sh");
    project.file("cases/p/chk.sh", "grep -q yes \"$2\"").solution("b.sh", "echo yes");
    project.run("").gives("a.sh=WA b.sh=AC").never_says("warning");
}

#[test]
fn what_cannot_be_honoured_is_refused_by_name() {
    for (config, name) in [
        ("type: submit_answer", "submit_answer"),
        ("checker_type: lemon\nchecker: chk.cc", "lemon"),
        ("time: 1s\ntime_limit_rate: { py: 3 }", "time_limit_rate"),
        ("cases: [{ input: 1.in, output: 1.out, time: 2s }, { input: 2.in, output: 2.out }]", "`time`"),
        ("subtasks: [{ type: max, cases: [{ input: 1.in, output: 1.out }] }]", "type: max"),
        ("cases: [{ input: 9.in, output: 1.out }]", "9.in"),
    ] {
        problem(config).run("").exits(2).gives("a.sh=JE").says("config.yaml").says(name);
    }
}
