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
         old/flat/x.c old/flat/x.in old/flat/x.out old/flat/y.c old/flat/y.in old/flat/y.out",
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
    let repository = repository("cow/cow.in cow/cow.out hay/1.in hay/1.out pig/1.in pig/1.out");
    let opening = |name: &str| format!("freopen(\"{name}.in\", \"r\", stdin); freopen(\"{name}.out\", \"w\", stdout);");
    repository
        .file("cow/a.c", c(&(opening("cow") + "putchar(getchar());")))
        .file("hay/b.c", c(&(opening("hay") + "putchar(getchar());")));
    repository.file("pig/c.c", c(&format!("\n#ifndef ONLINE_JUDGE\n{}\n#endif\nputchar(getchar());", opening("pig"))));
    repository.judge("init --adopt").says("is set for 2 puzzles");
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
