//! Test data and settings that the judge sees and cannot use make their puzzle JE.

use crate::support::Fixture;
use crate::zips::zipped;

/// The puzzles `p` and `other`, which both pass, and these empty files.
fn project(config: &str, files: &str) -> Fixture {
    let project = Fixture::new(config);
    project.solution("a.sh", "cat").case("1", "1", "1");
    project.file("solutions/other/b.sh", "").file("cases/other/1.in", "").file("cases/other/1.out", "");
    files.split_whitespace().for_each(|name| _ = project.file(name, ""));
    project
}

#[track_caller]
fn only_p_is_je(project: &Fixture, cause: &str) {
    project.run("").exits(2).gives("b.sh=AC a.sh=JE").says(cause);
    project.run("other").exits(0);
}

fn kattis(files: &str) -> Fixture {
    let package = Fixture::new("");
    package.file("problem.yaml", "limits: { time_limit: 5 }").file("submissions/accepted/a.sh", "");
    package.file("data/sample/1.in", "").file("data/sample/1.ans", "");
    files.split_whitespace().for_each(|name| _ = package.file(name, ""));
    package
}

#[test]
fn data_that_cannot_be_used_is_named_with_the_cause() {
    for (files, cause) in [
        ("cases/p/more.tar.gz", "cases/p/more.tar.gz: the judge does not open this kind of archive"),
        ("cases/p/big/more.7Z.001", "does not open this kind of archive"),
        ("cases/p/2.in.gz cases/p/2.out.gz", "does not open this kind of archive"),
        ("cases/p.rar", "cases/p.rar: the judge does not open"),
        ("cases/p/2.txt cases/p/2.out", "cases/p/2.out: it is an answer with no input"),
        ("cases/p/big.txt cases/p/big.expected", "cases/p/big.expected: it is an answer with no input"),
        ("cases/p/2.q cases/p/2.r", "set case_names"),
        ("cases/p.in cases/p.out", "cases belong in the folder cases/p"),
    ] {
        only_p_is_je(&project("", files), cause);
    }
    project("", "solutions/abc/a/c.sh cases/abc/a/1.in cases/abc.zip")
        .run("")
        .exits(2)
        .gives("c.sh=JE b.sh=AC a.sh=AC");
    project("", "solutions/q/c.sh cases/q").run("").exits(2).says("cases belong in the folder cases/q");
    let nested = zipped(&[("inner.zip", "")]);
    only_p_is_je(project("", "").file("cases/p/outer.zip", nested), "cases/p/outer.zip/inner.zip: the judge does not");
}

#[test]
fn notes_and_unrelated_files_are_harmless() {
    let files =
        "cases/p/README.md cases/p/statement.pdf.gz cases/p/1.in.gz cases/p/1.err cases/p/1.time cases/p/2.out.bak
                 cases/p/solution.txt cases/p/ideas.txt cases/p.md cases/all.tar.gz solutions/p/run.bash";
    let project = project("", files);
    project.file("cases/p/a.out", "\x7fELF").judge("new fresh").exits(0);
    project.run("").exits(0).gives("b.sh=AC a.sh=AC");
}

#[test]
fn a_programs_own_output_beside_its_source_is_harmless() {
    let project = Fixture::new("[[layout]]\nsolutions = '{puzzle}/*.sh'\ncases = '{puzzle}'");
    ["p/a.sh", "p/1.in", "p/1.out", "p/output.txt"].iter().for_each(|name| _ = project.file(name, ""));
    project.run("").exits(0);
    project.file("p/2.out", "").run("").exits(2).says("p/2.out: it is an answer with no input");
}

#[test]
fn a_zip_that_is_named_as_a_layouts_folder_is_judged() {
    let project = Fixture::new("[[layout]]\nsolutions = '{puzzle}/*.sh'\ncases = '{puzzle}/test'");
    project.file("p/a.sh", "cat").file("p/test.zip", zipped(&[("2.in", "2"), ("2.out", "3")]));
    project.run("").gives_cases("a.sh", "2=WA");
    project.file("p/test/1.in", "").file("p/test/1.out", "").run("").gives_cases("a.sh", "1=AC 2=WA");
}

#[test]
#[cfg(target_os = "linux")]
fn a_name_that_differs_only_in_letter_case_is_not_passed_over() {
    for files in ["cases/P/2.in cases/P/2.out", "cases/P.zip"] {
        only_p_is_je(&project("", files), "differs from cases/p in letter case");
    }
    project("", "solutions/abc/a/c.sh cases/ABC/a/1.in").judge("abc").exits(2).says("cases/ABC/a: its name differs");
    project("", "solutions/P/c.sh cases/P/1.in cases/P/1.out").judge("").exits(0);
}

#[test]
#[cfg(unix)]
fn a_folder_that_cannot_be_listed_stops_no_other_puzzle() {
    let project = project("", "");
    std::os::unix::fs::symlink(".", project.path("cases/p/again")).unwrap();
    only_p_is_je(&project, "cannot list cases/p/again");
}

#[test]
fn a_numbered_case_among_the_solutions_is_je() {
    only_p_is_je(&project("", "solutions/p/2.in solutions/p/2.out"), "solutions/p/2.in: it is not used");
    only_p_is_je(&project("", "solutions/p/mine.in solutions/p/mine.ans"), "solutions/p/mine.in: it is not used");
    for (input, answer) in [("input1.txt", "output1.txt"), ("in.txt", "ans.txt"), ("test/mine.in", "test/mine.out")] {
        let project = project("", &format!("solutions/p/{input} solutions/p/{answer}"));
        only_p_is_je(&project, &format!("solutions/p/{input}: it is not used"));
    }
    only_p_is_je(&project("", "solutions/p/tests.zip"), "solutions/p/tests.zip: it is not used");
    let left_over = project("", "solutions/p/fence.in solutions/p/fence.out solutions/p/3.in");
    left_over.run("").exits(0).says("not judged on solutions/p/fence.in");
    let by_hand =
        project("", "solutions/p/input.txt solutions/p/output.txt solutions/p/_old/1.in solutions/p/_old/1.out");
    by_hand.run("").exits(0).says("not judged on solutions/p/input.txt");
}

#[test]
fn a_numbered_case_in_no_puzzles_folder_is_je() {
    for folder in ["cases/", "solutions/", ""] {
        let project = project("", &format!("{folder}2.in {folder}2.out solutions/round/x/c.sh cases/round/x/1.in"));
        let cause = format!(" {folder}2.in: it is not used");
        project.run("").exits(2).gives("b.sh=JE a.sh=JE c.sh=JE").says(&cause);
    }
    project("", "cases/sample2.in cases/sample2.out").run("").exits(2).gives("b.sh=JE a.sh=JE");
    only_p_is_je(&project("", "cases/p2.in cases/p2.out"), "cases/p2.in: it is not used");
    project("", "cases/day2.in cases/day2.out").run("").exits(0).says("not in a puzzle's folder");
}

#[test]
fn a_case_at_the_top_gets_a_warning_if_it_has_no_number_and_none_if_a_source_lies_beside_it() {
    project("", "mine.in mine.out").run("").exits(0).says("mine.in is not in a puzzle's folder");
    project("", "2.in 2.out scratch.sh").run("").exits(0).never_says("2.in");
}

#[test]
fn a_folder_of_cases_with_other_marks_between_its_words_is_je() {
    let misspelt = project("", "solutions/two-sum/c.sh cases/two_sum/1.in cases/two_sum/1.out");
    misspelt.run("").exits(2).gives("b.sh=AC a.sh=AC c.sh=JE").says("differs from cases/two-sum");
    project("", "cases/_p/1.in cases/_p/1.out").run("").exits(0);
}

#[test]
fn a_named_solution_must_have_cases() {
    let project = project("", "solutions/new/c.sh");
    project.judge("").exits(0);
    project.judge("p new/c").exits(2).says("a solution that you named has no cases");
}

#[test]
fn an_output_validator_that_the_package_does_not_ask_for_is_an_error() {
    kattis("output_validators/v.sh").judge("").exits(2).says("add `validation: custom`");
}

#[test]
fn verify_fails_if_the_reference_makes_only_empty_answers() {
    let table = "generate = [{ name = 'made', seeds = '1..2', size = 1 }]";
    let project = Fixture::new(&format!("[puzzle.p]\ngenerator = 'gen.sh'\nreference = 'a'\n{table}"));
    project.file("gen.sh", "echo $1").solution("a.sh", "");
    project.judge("verify").exits(1).says("every answer is empty");
}

#[test]
fn a_pattern_in_judge_toml_must_match_something() {
    let group = "[[puzzle.p.group]]\nname = 'all'\npoints = 1\ncases = ['1', 'lrage']";
    only_p_is_je(&project(group, ""), "no case matches `lrage`");
    let names = "case_names = { input = '*.q', answer = '*.r' }";
    only_p_is_je(&project(&format!("[puzzle.p]\n{names}"), ""), "matches `*.q` of case_names");
    project(&format!("[defaults]\n{names}"), "").judge("").exits(0);
}

#[test]
fn a_table_for_a_missing_puzzle_is_harmless_only_if_it_can_change_no_verdict() {
    project("[puzzle.gone]\ntitle = 'Gone'", "").judge("").exits(0);
    project("[puzzle.gone]\ntime_limit = '1s'", "").judge("").exits(2).says("gone");
}

#[test]
fn a_settled_score_hides_no_fault() {
    let config =
        "[puzzle.p]\nexpect = { a = { score = 0 } }\n[[puzzle.p.group]]\nname = 'all'\npoints = 1\ncases = '*'";
    project(config, "cases/p/z.7z").case("1", "1", "2").judge("").exits(2).says("z.7z");
}

#[test]
fn a_solution_in_a_language_that_is_not_set_up_is_je() {
    project("", "solutions/p/c.hs").run("p").exits(2).gives("a.sh=AC c.hs=JE").says("Haskell needs a [language.NAME]");
    project("", "solutions/p/_c.hs").run("p").exits(0);
}

#[test]
fn a_solution_in_the_wrong_place_is_je() {
    project("", "solutions/q.sh cases/q/1.in").run("").exits(2).says("move it into solutions/q");
    project("", "solutions/q/mine/c.sh cases/q/1.in").run("").exits(2).says("the files directly in it");
    project("", "solutions/p.sh").run("").exits(2).says("move it into solutions/p");
    project("", "solutions/p/fast.sh.txt").run("").exits(2).says("rename it to fast.sh");
    project("", "").file("solutions/p.rs", "pub mod a;").run("").exits(0);
}

#[test]
fn a_missing_checker_or_interactor_is_je_beside_puzzles_that_pass() {
    for suite in ["type: Interactive", "type: Batch\nmatch: { Checker: { cmd: x } }\ncases: [{ in: '', out: '' }]"] {
        let project = project("[[layout]]\nsolutions = 'src/{puzzle}.sh'\ncases = 't/{puzzle}.yml'", "src/q.sh");
        project.file("t/q.yml", suite).run("").exits(2).gives("b.sh=AC a.sh=AC q.sh=JE");
    }
    kattis("").file("domjudge-problem.ini", "special_compare = 'float'").run("").exits(2).says("`special_compare`");
}

#[test]
fn a_packages_data_that_is_not_judged_is_je() {
    for (files, cause) in [
        ("data/secret/a+b.in data/secret/a+b.ans", "the format does not allow this file name"),
        ("data/secret/2.ans", "an answer with no input"),
        ("data/hidden/2.in", "data/hidden: it holds test data"),
        ("data/secret.tar.xz", "this kind of archive"),
        ("generators/make.py", "data/secret has no cases"),
        ("static_validator/check.py", "static validator"),
    ] {
        kattis(files).run("").exits(2).gives("accepted/a.sh=JE").says(cause);
    }
}

#[test]
fn a_package_is_je_until_its_listed_cases_are_generated() {
    let package = kattis("data/secret/1-small.in data/secret/1-small.ans");
    let list = "data:\n  secret:\n    data:\n      - small: gen.py 1\n      - big:\n          data:\n            - ~: gen.py 9";
    package.file("generators/generators.yaml", list).run("").exits(2).says("lacks 1 case").says("`bt generate`");
    package.run("--case sample").exits(0);
    package.file("data/secret/2-big/1.in", "").file("data/secret/2-big/1.ans", "");
    package.run("").exits(0).never_says("warning");
}

#[test]
fn a_package_that_cannot_be_read_stops_no_other() {
    let contest = Fixture::new("");
    contest.file("a/problem.yaml", "validation: custom").file("b/problem.yaml", "limits: { time_limit: 5 }");
    ["b/data/secret/1.in", "b/data/secret/1.ans", "b/submissions/accepted/b.sh"]
        .iter()
        .for_each(|name| _ = contest.file(name, ""));
    contest.run("").exits(2).gives("submissions=JE accepted/b.sh=AC").says("asks for custom validation");
    contest.run("b").exits(0);
}
