//! Cases under the names that other tools give them.

use crate::support::Fixture;

fn with_files(config: &str, files: &[(&str, &str)]) -> Fixture {
    let project = Fixture::new(config);
    project.solution("a.sh", "cat");
    files.iter().for_each(|(name, content)| _ = project.file(format!("cases/p/{name}"), content));
    project
}

#[test]
fn each_naming_is_judged_beside_the_others() {
    let project = with_files("", &[("1.in", "1"), ("1.out", "1"), ("README.md", "")]);
    for (input, answer) in
        [("in1.txt", "ans1.txt"), ("I.1", "O.1"), ("t.in.1a", "t.out.1a"), ("input2", "output2"), ("3.in", "3.sol")]
    {
        project.file(format!("cases/p/{input}"), "1").file(format!("cases/p/{answer}"), "2");
    }
    project.run("").exits(1).gives_cases("a.sh", "1=AC 2=WA 3=WA I.1=WA in1=WA t.1a=WA").never_says("warning");
}

#[test]
fn two_readings_are_told_of_with_their_files() {
    let project = with_files("", &[("in1.txt", "1"), ("ans1.txt", "2"), ("out1.txt", "1")]);
    project.run("").gives("a.sh=WA").says("cases/p/ans1.txt and cases/p/out1.txt differ; the first is the answer");
    let project = with_files("", &[("1.in", "1"), ("1.sol", "2"), ("1.ok", "1")]);
    project.run("").gives("a.sh=JE").says("cases/p/1.ok and cases/p/1.sol differ");
    let project = with_files("", &[("in1", "1"), ("input1", "2"), ("ans1", "1")]);
    for command in ["run", "list"] {
        project.judge(command).says("cases/p/ans1 could be the answer to cases/p/in1 or to cases/p/input1");
    }
    project.run("").exits(2).gives_cases("a.sh", "in1=JE input1=JE");
}

#[test]
fn the_expected_output_outranks_what_a_program_printed() {
    for [input, printed, expected] in [
        ["1.in", "1.out", "1.expected"],
        ["1.in", "1.out", "1.out.expected"],
        ["1.in", "1.out", "1.expected.out"],
        ["input.txt", "output.txt", "expected_output.txt"],
        ["input.txt", "output.txt", "answer.txt"],
        ["input1.txt", "output1.txt", "correct1.txt"],
        ["in/1.txt", "out/1.txt", "ans/1.txt"],
        ["in/1.in", "out/1.out", "ans/1.ans"],
        ["input/input1.txt", "output/output1.txt", "expected/output1.txt"],
    ] {
        with_files("", &[(input, "1"), (printed, "1"), (expected, "2")]).run("").exits(1).gives("a.sh=WA");
    }
    for [first, second] in [["1.ans", "1.expected"], ["1.out", "1.res"], ["1.out", "1_expected.txt"]] {
        with_files("", &[("1.in", "1"), (first, "1"), (second, "2")]).run("").exits(2).says(second);
    }
}

#[test]
fn new_files_are_named_like_those_that_are_there() {
    let project = with_files(
        "",
        &[("in1.txt", "1"), ("ans1.txt", "1"), ("in2.txt", "2"), ("I.7", "7"), ("I.8", "8"), ("O.8", "8")],
    );
    project.run("").gives_cases("a.sh", "1=AC 2=NOANS 7=NOANS 8=AC");
    project.judge("bless").exits(0).says("cases/p/ans2.txt").says("cases/p/O.7");
    let project = with_files("", &[("in1.txt", "1"), ("ans1.txt", "1")]);
    project.judge("add p 2 --input judge.toml --answer judge.toml").says("cases/p/in2.txt").says("cases/p/ans2.txt");
    project.judge("add p big --input judge.toml --answer judge.toml").says("cases/p/big.in");
    project.judge("add p 1 --input judge.toml").exits(2).says("already exist").says("cases/p/in1.txt");
    project.run("").exits(0).gives_cases("a.sh", "1=AC 2=AC big=AC");
}

#[test]
fn case_names_covers_the_rest_in_every_command() {
    let files = [("1.q", "1"), ("1.r", "1"), ("large/2.q", "2"), ("make.sh", "echo 9")];
    with_files("", &files).judge("").exits(2).says("cases/p/1.q");
    let project = with_files(
        "[puzzle.p]\ncase_names = { input = '*.q', answer = '*.r' }\ngenerator = 'cases/p/make.sh'\nreference = 'a'",
        &files,
    );
    project.judge("bless").exits(0).says("cases/p/large/2.r");
    project.judge("add p 3 --input judge.toml --answer judge.toml").says("cases/p/3.q").says("cases/p/3.r");
    project.run("").exits(0).gives_cases("a.sh", "1=AC 3=AC large/2=AC").never_says("warning");
    project.solution("b.sh", "sed s/9/0/").judge("stress p").exits(1).says(".q with its answer");
    project.run("--case stress-*").gives("a.sh=AC b.sh=WA");
    project.config("[defaults]\ncase_names = { input = 'q', answer = '*.r' }").judge("").exits(2).says("with one `*`");
}

#[test]
fn the_words_for_input_and_output_may_be_chinese_or_japanese() {
    let files = ["输入1.txt", "输出1.txt", "入力2.txt", "出力2.txt", "输入3.txt"].map(|name| (name, "1"));
    let project = with_files("", &files);
    project.judge("bless").exits(0).says("输出3.txt");
    assert_eq!(project.run("").exits(0).json["solutions"][0]["cases"].as_array().unwrap().len(), 3);
}
