//! `input_file` and `output_file`.

use crate::limits::on_both_paths;
use crate::sandbox;
use crate::support::{Fixture, c, has};

const NAMES: &str = "[defaults]\ninput_file = '{puzzle}.in'\noutput_file = '{puzzle}.out'\n";

fn project(more: &str) -> Fixture {
    let project = Fixture::new(&format!("{NAMES}{more}"));
    project.case("1", "1\r\n", "1").case("2", "2\n", "2");
    project
}

#[test]
fn the_files_take_the_place_of_the_streams() {
    let project = project("");
    project.solution("files.sh", "cp p.in p.out; echo noise").solution("stdin.sh", "cat > p.out");
    project.solution("stdout.sh", "cat p.in").solution("wrong.sh", "echo 1 > p.out");
    for outcome in on_both_paths(&project, "") {
        let outcome = outcome.gives("files.sh=AC stdin.sh=WA stdout.sh=WA wrong.sh=WA").says("p.in → p.out");
        outcome.gives_cases("wrong.sh", "1=AC 2=WA").says("p.out is missing; the solution printed to stdout instead");
    }
    if sandbox::is_available() {
        project.run("--sandbox").gives("files.sh=AC stdin.sh=WA stdout.sh=WA wrong.sh=WA");
    }
    project.run("p/stdout --output-file stdout").exits(0);
    project.run("test solutions/p/stdin.sh --cases cases/p --input-file= --output-file p.out").exits(0);
    project.run("p/stdout --input-file p.in --output-file x").says("--input-file=p.in --output-file=x --case 1");
}

#[test]
fn a_missing_file_is_wrong_even_where_the_answer_is_empty() {
    let project = project("");
    project.case("1", "1", "").case("2", "2", "").solution("once.sh", "[ $(cat p.in) = 2 ] || : > p.out");
    project.run("-j1").gives_cases("once.sh", "1=AC 2=WA").says("the output file p.out is missing");
}

#[test]
#[cfg(unix)]
fn only_a_regular_file_is_read() {
    let project = project("");
    project
        .solution("fifo.sh", "mkfifo p.out")
        .solution("folder.sh", "mkdir p.out")
        .solution("link.sh", "ln -s p.in p.out");
    project.run("").gives("fifo.sh=WA folder.sh=WA link.sh=WA").says("p.out is a link, which is not followed");
}

#[test]
fn the_output_limit_holds() {
    let project = project("output_limit = '1k'");
    let pad = |bytes: u32| format!("(cat p.in; head -c {bytes} /dev/zero | tr '\\0' ' ') > p.out");
    project
        .solution("at.sh", pad(1022))
        .solution("over.sh", pad(1023))
        .solution("over-and-crash.sh", pad(1023) + "; exit 1");
    project.solution("scratch.sh", "head -c 9999 /dev/zero > other; cp p.in p.out");
    project.solution("vast.sh", "head -c 200000000 /dev/zero > p.out");
    project.run("").gives("at.sh=AC over-and-crash.sh=OLE over.sh=OLE scratch.sh=AC vast.sh=OLE");
}

#[test]
fn checkers_bless_stress_and_reuse_go_by_the_files() {
    let project = project(
        "generator = 'cases/p/make.sh'\n[puzzle.p]\nreference = 'right'\nchecker = { source = 'cases/p/same.sh' }",
    );
    project.file("cases/p/make.sh", "echo $2").file("cases/p/same.sh", "[ $(cat $2) = $(cat $3) ]");
    project.solution("right.sh", "cp p.in p.out").solution("small.sh", "sed s/5/0/ p.in > p.out");
    project.file("cases/p/3.in", "3\n").judge("bless").exits(0);
    assert_eq!(project.read("cases/p/3.out"), "3\n");
    project.run("--incremental").exits(0);
    project.run("--incremental --output-file other").gives("right.sh=WA small.sh=WA");
    project.run("bench --runs 3").exits(0);
    project.judge("stress p --max-size 5 --runs 5").exits(1).says("p/small.sh");
    project.run("").gives("right.sh=AC small.sh=WA");
}

#[test]
fn names_that_cannot_work_are_refused() {
    let project = project("");
    project.solution("a.sh", "");
    project.run("--output-file p.in").exits(2).says("input_file and output_file must differ");
    project.run("--output-file ../x").exits(2).says("not the plain name of a file");
    project
        .config("[defaults]\ninput_file = '{name}.in'")
        .run("")
        .exits(2)
        .says("judge.toml")
        .says("other than {puzzle}");
    project
        .file("talk.sh", "")
        .config(&format!("{NAMES}interactor = 'talk.sh'"))
        .run("")
        .exits(2)
        .says("an interactor talks");
}

#[test]
fn a_solution_that_uses_files_unasked_is_told_of_the_settings() {
    let project = Fixture::new("");
    project.case("1", "1", "1");
    let hint = |name: &str, source: &str| {
        let outcome = project.solution(name, source).run(&format!("p/{name}")).exits(1);
        outcome.solution(name)["cases"][0]["evidence"]["hint"].as_str().unwrap_or_default().to_owned()
    };
    let both = hint("both.c", &c(r#"freopen("cow.in", "r", stdin); freopen("cow.out", "w", stdout); getchar();"#));
    assert!(both.contains(r#"input_file = "cow.in" and output_file = "cow.out""#), "{both}");
    assert!(hint("writes.sh", "cat > OUTPUT.TXT").contains(r#"set output_file = "OUTPUT.TXT" in"#));
    assert!(hint("quiet.c", &c(r#"return !fopen("input.txt", "r");"#)).contains(r#"set input_file = "input.txt" in"#));
    if has(&["python3"]) {
        assert!(hint("built.py", "open('.'.join(['hay', 'in']))").contains(r#"input_file = "hay.in""#));
    }
    assert_eq!(hint("comment.c", &c("/* freopen(\"a.in\", \"r\", stdin); */ puts(\"2\");")), "");
    assert_eq!(hint("log.sh", "cat > debug.log; echo 2"), "");
    project.judge("p/both").says("hint:   it looks for cow.in and wrote cow.out");
}
