//! cargo-compete's files of cases.

use crate::support::Fixture;

const LAYOUT: &str =
    "[[layout]]\nsolutions = '{contest}/src/bin/{puzzle}.sh'\ncases = '{contest}/testcases/{puzzle}.yml'\n";

fn project(settings: &str, cases: &str) -> Fixture {
    let project = Fixture::new(LAYOUT);
    project
        .file("abc/src/bin/a.sh", "cat")
        .file("abc/testcases/a.yml", format!("---\ntype: Batch\n{settings}\ncases:\n{cases}"));
    project
}

const ONE: &str = "  - name: sample1\n    in: |\n      1\n    out: |\n      1\n";
const EXTEND: &str = "extend:\n  - type: Text\n    path: ./a\n    in: /in/*.txt\n    out: /out/*.txt";

#[test]
fn its_cases_are_judged_as_they_are_written() {
    let project = project(EXTEND, &format!("{ONE}  - in: 007\n    out: 7\n  - {{ name: sample1, in: '' }}\n"));
    project.file("abc/testcases/a/in/x.txt", "1").file("abc/testcases/a/out/x.txt", "1");
    let outcome = project.run("--incremental").gives_cases("a.sh", "2=WA sample1=AC sample1-2=NOANS x=AC");
    outcome.says("abc/a/a.sh on abc/testcases/a.yml").says("--case 2").never_says("warning");
    project
        .file("abc/testcases/a.yml", format!("type: Batch\ncases:\n{}", ONE.replacen("1\n    out", "2\n    out", 1)));
    project.run("--incremental").gives_cases("a.sh", "sample1=WA x=AC");
    project.run("test abc/src/bin/a.sh --cases abc/testcases/a.yml").gives_cases("a.sh", "sample1=WA x=AC");
}

#[test]
fn its_time_limit_wins_over_the_defaults_but_not_over_the_puzzles_own() {
    let project = project("timelimit: 2s 500ms", ONE);
    project.config(&format!("{LAYOUT}[defaults]\ntime_limit = 9")).judge("").says("1 case · 2.5 s");
    project.judge("--time-limit 4").says("1 case · 4 s");
    project.config(&format!("{LAYOUT}[puzzle.'abc/a']\ntime_limit = 7")).judge("").says("1 case · 7 s");
}

#[test]
fn its_way_of_matching_holds() {
    let cases = "  - { in: '1.0005', out: '1' }\n  - { in: '1000.5', out: '1000' }\n  - { in: \"1\\n2\", out: '1 2' }\n  - { in: '1 ', out: '1' }";
    for (matching, verdicts) in [
        ("Lines", "1=WA 2=WA 3=WA 4=AC"),
        ("Exact", "1=WA 2=WA 3=WA 4=WA"),
        ("SplitWhitespace", "1=WA 2=WA 3=AC 4=AC"),
        ("{ Float: { relative_error: ~, absolute_error: 1e-3 } }", "1=AC 2=WA 3=WA 4=AC"),
        ("{ Float: { relative_error: 0.001, absolute_error: ~ } }", "1=AC 2=AC 3=WA 4=AC"),
    ] {
        project(&format!("match: {matching}"), cases).run("").gives_cases("a.sh", verdicts);
    }
}

#[test]
fn what_the_judge_cannot_follow_is_said() {
    project("match: { Checker: { cmd: 'true', shell: Bash } }", ONE)
        .run("")
        .exits(2)
        .gives("a.sh=JE")
        .says("its checker is a shell command");
    project("match: Roughly", ONE).run("").gives("a.sh=JE").says("abc/testcases/a.yml: `match` is \"Roughly\"");
    project("", "  - [").run("").exits(2).gives("a.sh=JE").says("abc/testcases/a.yml: ");
    let project = project("extend: [{ type: SystemTestCases }]", &format!("{ONE}    timelimit: 1s"));
    project.run("").exits(2).says("cannot use `timelimit` of a single case, the extension `SystemTestCases`");
    project
        .file("abc/testcases/a.yml", "type: Interactive\ntimelimit: 2s")
        .judge("")
        .exits(2)
        .says("it is interactive");
}

#[test]
fn new_cases_go_into_its_folder_and_the_file_is_never_written() {
    let project = project(EXTEND, ONE);
    let before = project.read("abc/testcases/a.yml");
    project.judge("add abc/a mine --input judge.toml").says("wrote abc/testcases/a/in/mine.txt");
    project.judge("bless").exits(0).says("abc/testcases/a/out/mine.txt");
    for command in ["bless --overwrite", "add abc/a sample1 --input judge.toml --overwrite"] {
        project.judge(command).exits(2).says("the judge does not write into this file");
    }
    project.run("").exits(0).gives_cases("a.sh", "mine=AC sample1=AC");
    assert_eq!(project.read("abc/testcases/a.yml"), before);
}

#[test]
fn a_time_limit_is_read_exactly_or_refused() {
    project("timelimit: 1500 ms", ONE).judge("").exits(0).says("1.5 s");
    for text in ["2 500ms", "''", "2s 5MB"] {
        project(&format!("timelimit: {text}"), ONE).judge("").exits(2).says("is not a time");
    }
}

#[test]
fn the_parsers_own_limits_do_not_hold() {
    let aliases = format!("  - &one {{ name: a, in: '1', out: '1' }}\n{}", "  - *one\n".repeat(200));
    project("", &aliases).judge("list").exits(0).says("201 cases").never_says("warning");
    let many = String::from_iter((0..51_000).map(|number| format!("  - {{in: '{number}', out: ''}}\n")));
    project("", &many).judge("list").exits(0).says("51,000 cases").never_says("warning");
}
