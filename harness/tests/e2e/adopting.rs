//! `judge init --adopt`.

use crate::layouts::listed;
use crate::support::{Fixture, c};

const SUITE: &str = "---\ntype: Batch\ntimelimit: 3s\nmatch: Lines\ncases:\n  - { name: s, in: '1', out: '1' }\n";

fn repository(files: &str) -> Fixture {
    let repository = Fixture::empty();
    for name in files.split_whitespace() {
        match name.rsplit('.').next() {
            Some("c") => repository.file(name, c("putchar(getchar());")),
            Some("yml") => repository.file(name, SUITE),
            _ => repository.file(name, "1"),
        };
    }
    repository
}

#[test]
fn the_usual_layouts_are_recognised_and_only_judge_toml_is_written() {
    for (files, found) in [
        (
            "cf/1/a/a.c cf/1/a/in1.txt cf/1/a/ans1.txt cf/1/b/b.c cf/1/b/in1.txt cf/1/b/ans1.txt",
            "cf/1/a:a.c:1 cf/1/b:b.c:1",
        ),
        (
            "abc/a/main.c abc/a/slow.py abc/a/test/s-1.in abc/a/test/s-1.out abc/b/main.c",
            "abc/a:main.c,slow.py:s-1 abc/b:main.c:",
        ),
        (
            "a/main.c a/tests/1.in a/tests/1.out x/y/b/main.c x/y/b/test/1.in x/y/b/test/1.out",
            "a:main.c:1 x/y/b:main.c:1",
        ),
        ("abc/Cargo.toml abc/src/bin/a.rs abc/testcases/a.yml abc/src/lib.rs", "abc/a:a.rs:s"),
        ("Cargo.toml src/bin/a.rs testcases/a.yml", "a:a.rs:s"),
        ("a/src/main.rs a/tests/1.in a/tests/1.out", "a:main.rs:1"),
        ("solutions/easy/4A.c samples/4A/in1.txt samples/4A/ans1.txt", "4A:4A.c:1"),
        ("src/abc/a.c tests/abc/a/1.in tests/abc/a/1.out tests/abd/a/2.in tests/abd/a/2.out", "abc/a:a.c:1 abd/a::2"),
        ("abc/a.c abc/b.c abc/a/1.in abc/a/1.out abd/b/2.in abd/b/2.out", "abc/a:a.c:1 abc/b:b.c:"),
        ("problems/a/x.c problems/a/input/1.txt problems/a/output/1.txt", "a:x.c:1"),
        ("main.c test/1.in test/1.out", "main:main.c:1"),
        ("A.c AB.c A1.in A1.out AB_1.in AB_1.ans", "A:A.c:A1 AB:AB.c:AB_1"),
        ("g/x.c g/x_input0.txt g/x_output0.txt g/y.c g/test/y1.in g/test/y1.out", "g/x:x.c:x0 g/y:y.c:test/y1"),
        ("maze_dfs.c maze_bfs.c maze1.in maze1.out", "maze:maze_bfs.c,maze_dfs.c:maze1"),
        ("src/main/java/Two.c src/test/resources/two/1.in src/test/resources/two/1.ans", "Two:Two.c:1"),
        ("p/ann.c p/bo.c p/cy.c p/di.c p/41234567.c p/1.in p/1.out", "p:41234567.c,ann.c,bo.c,cy.c,di.c:1"),
        ("p/main.c p/in/1.txt p/out/1.txt", "p:main.c:1"),
        ("r[1]/a/main.c r[1]/a/gen.c r[1]/a/1.in r[1]/a/1.out", "r[1]/a:main.c:1"),
    ] {
        let repository = repository(files);
        let mut before = repository.files("");
        repository.judge("").exits(2).says("judge init --adopt");
        repository.judge("init --adopt").exits(0).says("wrote judge.toml");
        assert_eq!(listed(&repository), found, "{}", repository.read("judge.toml"));
        before.push("judge.toml".to_owned());
        before.sort();
        assert_eq!(repository.files(""), before);
    }
}

#[test]
fn it_shows_what_it_found_and_what_it_left_out() {
    let repository = repository(
        "abc/a/main.c abc/a/gen.c abc/a/main.hs abc/a/1.in abc/a/1.out abc/b/main.c abc/c/1.in abc/c/1.out abc/template.c
         old/flat/x.c old/flat/y.c old/flat/input.txt old/flat/output.txt _1352A/main.c _1352A/1.in _1352A/1.out",
    );
    repository
        .file("abc/a/part.c", "int part;")
        .file("abc/a/main.c", format!("#include \"part.c\"\n{}", c("puts(\"1\");")));
    let shown = repository.judge("init --adopt").exits(0).stdout;
    insta::assert_snapshot!(shown + &repository.read("judge.toml"));
    repository.run("").exits(0).gives("main.c=AC");
}

#[test]
fn named_files_and_the_online_judge_are_set_up() {
    let repository = repository("cow/cow.in cow/cow.ans hay/1.in hay/1.out pig/1.in pig/1.out");
    let opening = |name: &str| format!("freopen(\"{name}.in\", \"r\", stdin); freopen(\"{name}.out\", \"w\", stdout);");
    repository
        .file("cow/a.c", c(&(opening("cow") + "putchar(getchar());")))
        .file("hay/b.c", c(&(opening("hay") + "putchar(getchar());")));
    repository.file("pig/c.c", c(&format!("\n#ifndef ONLINE_JUDGE\n{}\n#endif\nputchar(getchar());", opening("pig"))));
    repository.judge("init --adopt").says("3 solutions may use files");
    repository.run("").exits(0).gives("a.c=AC b.c=AC c.c=AC");
}

#[test]
fn it_writes_nothing_where_it_finds_nothing_and_replaces_nothing_unasked() {
    let bare = repository("a/main.c notes/1.txt");
    bare.judge("init --adopt").exits(2).says("no solutions with cases were found").says("a/main.c");
    assert!(!bare.path("judge.toml").exists());
    Fixture::empty().judge("").exits(2).never_says("--adopt");

    let repository = repository("inner/a/main.c inner/a/1.in inner/a/1.out inner/judge.toml");
    repository.judge("init --adopt inner").exits(2).says("already exists");
    assert_eq!(repository.read("inner/judge.toml"), "1");
    repository.judge("init --adopt inner --overwrite").exits(0);
    repository.run("-C inner").gives("main.c=AC");
}

#[test]
fn a_file_that_the_solution_writes_is_not_an_answer() {
    let repository = repository("cow/1.in cow/1.out cow/cow.in");
    repository
        .file("cow/cow.out", "stale")
        .file("cow/a.c", c("fputc(fgetc(fopen(\"cow.in\", \"r\")), fopen(\"cow.out\", \"w\"));"));
    repository.judge("init").exits(0);
    repository.run("").exits(0).gives_cases("a.c", "1=AC");
}

#[test]
fn cases_that_are_added_later_are_judged() {
    let repository = repository("r/a/main.c r/a/test/1.in r/a/test/1.out s/B.c s/B1.in s/B1.out");
    repository.judge("init --adopt").exits(0);
    for name in ["r/a/hard", "r/a/tests/2", "s/B_hard", "s/tests/B2"] {
        repository.file(format!("{name}.in"), "1").file(format!("{name}.out"), "2");
    }
    let outcome = repository.run("").exits(1).gives_cases("main.c", "1=AC hard=WA tests/2=WA");
    outcome.gives_cases("B.c", "B1=AC B_hard=WA tests/B2=WA");
}

#[test]
fn tools_are_left_out_with_a_short_list_and_unstarted_sources_are_skipped() {
    let puzzles = (1..=30)
        .map(|number| format!("p{number}/main.c p{number}/p{number}_generator.c p{number}/1.in p{number}/1.out "));
    let repository = repository(&String::from_iter(puzzles));
    repository.file("p1/library.c", "int twice(int n) { return 2 * n; }").file("p2/main.c", "// to do\n");
    repository
        .file("template.c", "int main() {\n  return 0;\n}")
        .file("p3/main.c", "// a link\nint main() { return 0; }");
    repository.judge("init").exits(0).says("left out 1 source with no entry point");
    assert!(repository.read("judge.toml").contains(r#"exclude = ["**/*_generator.c", "p1/library.c"]"#));
    repository.run("p1 p2 p3").exits(0).gives("main.c=AC main.c=SKIP main.c=SKIP").says("2 skipped");
    repository.run("p2/main.c").exits(1);
}

#[test]
fn sources_that_open_different_files_do_not_share_the_cases_beside_them() {
    let repository = repository("ride.in ride.out gift1.in gift1.out other.in other.out");
    for (source, name) in [("ride.c", "ride"), ("gift.c", "gift1")] {
        repository.file(source, c(&format!("fopen(\"{name}.in\", \"r\"); fopen(\"{name}.out\", \"w\");")));
    }
    repository.judge("init --adopt").exits(2).says("several problems");
    repository.judge("gift.c").exits(2).says("--cases other");
}

#[test]
fn an_input_txt_with_no_answer_needs_no_exclusion_and_never_joins_named_cases() {
    let repository =
        repository("a/main.c a/1.in a/1.out b/main.c b/input.txt s/x.c s/x1.in s/x1.out s/input.txt s/output.txt");
    repository.judge("init").exits(0);
    assert_eq!(listed(&repository), "a:main.c:1 b:main.c: s/x:x.c:x1");
}
