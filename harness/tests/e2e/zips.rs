//! Cases and packages in zip files.

use std::io::{Cursor, Write};

use zip::write::{SimpleFileOptions, ZipWriter};

use crate::sandbox;
use crate::support::{Fixture, has};

pub fn zipped(members: &[(&str, &str)]) -> Vec<u8> {
    with_links(members, &[])
}

fn with_links(members: &[(&str, &str)], links: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, target) in links {
        zip.add_symlink(*name, *target, SimpleFileOptions::default()).unwrap();
    }
    for (name, content) in members {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Overwrites bytes at an offset into each entry of the central directory.
fn patched(mut zip: Vec<u8>, offset: usize, bytes: &[u8]) -> Vec<u8> {
    for start in Vec::from_iter((0..zip.len()).filter(|&at| zip[at..].starts_with(b"PK\x01\x02"))) {
        zip[start + offset..][..bytes.len()].copy_from_slice(bytes);
    }
    zip
}

fn project() -> Fixture {
    let project = Fixture::new("");
    project.solution("a.sh", "cat").case("1", "1", "1");
    project
}

#[test]
fn a_zip_among_the_cases_is_a_folder() {
    let project = project();
    let members = [
        ("2.in", "2\r\n"),
        ("2.out", "2"),
        ("big\\in3.txt", "3"),
        ("big\\ans3.txt", "4"),
        ("__MACOSX/._2.in", ""),
        ("odd.bin", ""),
    ];
    let before = project.file("cases/p/more.ZIP", zipped(&members)).files("");
    let outcome = project.run("").exits(1).gives_cases("a.sh", "1=AC more/2=AC more/big/3=WA");
    outcome
        .says("on cases/p/more.ZIP/big/in3.txt")
        .says("cases/p/more.ZIP/odd.bin is not a case")
        .never_says("judge-archives");
    project.run("test solutions/p/a.sh --cases cases/p/more.ZIP").gives_cases("a.sh", "2=AC big/3=WA");
    assert_eq!(project.files(""), before);
    project.judge("--json cases/p/more.ZIP").exits(2).says("cannot replace it");
}

#[test]
fn a_zip_may_stand_for_a_puzzles_folder_or_beside_its_unpacked_copy() {
    let project = project();
    project.file("cases/p.zip", zipped(&[("p/1.in", "1"), ("p/1.out", "1"), ("p/2.in", "2"), ("p/2.out", "2")]));
    project.run("").exits(0).gives_cases("a.sh", "1=AC 2=AC").never_says("warning");
    project
        .file("cases/p.zip", zipped(&[("1.in", "1"), ("1.out", "2")]))
        .run("")
        .gives_cases("a.sh", "1=AC p.zip/1=WA");
}

#[test]
fn a_changed_zip_or_a_damaged_copy_is_unpacked_again() {
    let project = project();
    project.file("cases/p/z.zip", zipped(&[("2.in", "2"), ("2.out", "2")])).run("--incremental").exits(0);
    project.file("cases/p/z.zip", zipped(&[("2.in", "2"), ("2.out", "3")])).run("--incremental").exits(1);
    for copy in project.files("../cache/judge-archives").iter().filter(|name| name.ends_with("2.out")) {
        project.file(format!("../cache/judge-archives/{copy}"), "2");
    }
    project.run("--incremental").exits(1);
    project.judge("clean").exits(0);
    assert_eq!(project.files("../cache/judge-archives"), [""; 0]);
}

#[test]
fn nothing_is_written_into_a_zip_or_its_copy() {
    let project = project();
    project
        .file("cases/p/z.zip", zipped(&[("2.in", "2")]))
        .run("")
        .gives_cases("a.sh", "1=AC z/2=NOANS")
        .never_says("judge bless");
    for command in ["bless", "add p z/2 --input judge.toml --overwrite"] {
        project.judge(command).exits(2).says("cases/p/z.zip/2.in: the judge does not write into an archive");
    }
}

#[test]
fn a_zip_that_cannot_be_trusted_gets_an_error_and_leaves_nothing() {
    let good = || zipped(&[("2.in", &"2".repeat(99)), ("2.out", "2")]);
    let project = project();
    let absolute = project.outside("escaped.in").display().to_string();
    let many = Vec::from_iter((0..100_001).map(|number| format!("{number}/")));
    let crowded = {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        many.iter().for_each(|name| zip.add_directory(name.as_str(), SimpleFileOptions::default()).unwrap());
        zip.finish().unwrap().into_inner()
    };
    for (zip, cause) in [
        (zipped(&[("../../../../../escaped.in", "")]), "the name leads out of the archive"),
        (zipped(&[("..\\escaped.in", "")]), "the name leads out of the archive"),
        (zipped(&[(&absolute, "")]), "the name leads out of the archive"),
        (with_links(&[], &[("out", "../../../..")]), "the link leads out of the archive"),
        (with_links(&[], &[("out", "/")]), "the link leads out of the archive"),
        (with_links(&[], &[("2.in", "gone")]), "a file that the archive lacks"),
        (with_links(&[], &[("a", "b"), ("b", "a")]), "leads in a circle"),
        (with_links(&[("a/2.in", "")], &[("a/up", "..")]), "leads in a circle"),
        (zipped(&[("a/2.in", ""), ("a\\2.in", "")]), "two members have the same name"),
        (patched(zipped(&[("2.in", ""), ("3.in", "")]), 46, b"2"), "have the same name"),
        (good()[..100].to_vec(), "it is damaged"),
        (Vec::new(), "it is damaged"),
        (patched(good(), 16, b"oops"), "it is damaged"),
        (patched(good(), 24, &[1, 0, 0, 0]), "it is damaged"),
        (patched(good(), 8, &[1]), "it is encrypted"),
        (patched(good(), 10, &[12]), "pack it again"),
        (patched(good(), 24, &[0, 0, 0, 0xf0]), "over the limit of 4 GiB"),
        (crowded, "the limit of 100,000 members"),
    ] {
        project
            .file("cases/p/z.zip", zip)
            .run("")
            .exits(2)
            .gives_cases("a.sh", "z.zip=JE 1=AC")
            .says("cases/p/z.zip: ")
            .says(cause);
        project.judge("-C cases/p/z.zip").exits(2).says(cause);
    }
    assert!(project.files("..").iter().all(|name| !name.contains("escaped") && !name.contains("judge-archives")));
    project.file("solutions/q/a.sh", "").file("cases/q/1.in", "").file("cases/q/1.out", "").judge("q").exits(0);
}

#[test]
fn a_package_is_judged_from_its_zip() {
    if !has(&["python3"]) {
        return;
    }
    let members = [
        ("problem.yaml", "limits: { time_limit: 5 }"),
        ("data/secret/1.in", "1\n"),
        ("data/secret/1.ans", "1\n"),
        ("submissions/accepted/a.py", "print(input())"),
    ];
    let nested = members.map(|(name, content)| (format!("top/echo/{name}"), content));
    let folder = Fixture::empty();
    folder
        .file("flat.zip", zipped(&members))
        .file("nested.zip", zipped(&Vec::from_iter(nested.iter().map(|(name, content)| (name.as_str(), *content)))));
    folder.file("mine.py", "print(2)").run("-C flat.zip").exits(0).says("flat  1 case");
    folder
        .run("-C nested.zip mine.py")
        .gives("mine.py=WA")
        .says("echo/mine.py on nested.zip/top/echo/data/secret/1.in");
    if sandbox::is_available() {
        folder.file(
            "mine.py",
            "import glob\nprint(open(glob.glob('/**/1.ans', recursive=True)[0]).read())"
                .replace("/**", &format!("{}/**", folder.outside("cache").display())),
        );
        folder.run("-C flat.zip mine.py").gives("mine.py=AC");
        folder.run("-C flat.zip mine.py accepted --sandbox").gives("accepted/a.py=AC mine.py=RE");
    }
    folder.file("project.zip", zipped(&[("judge.toml", ""), ("solutions/p/a.py", ""), ("cases/p/1.in", "")]));
    folder.judge("-C project.zip bless").exits(2).says("project.zip: this command writes files");
    folder.file("bad.zip", zipped(&[("problem.yaml", "[")])).judge("-C bad.zip").exits(2).says("bad.zip/problem.yaml");
    folder
        .file("cases.zip", zipped(&[("1.in", "")]))
        .judge("-C cases.zip")
        .exits(2)
        .says("judge test FILE --cases ZIP");
}

#[test]
fn a_link_within_a_zip_stands_for_its_file_or_folder() {
    let links =
        [("all", "a"), ("a/3.in", "2.in"), ("a/3.out", "3.in"), ("b/4.in", "../all/3.in"), ("b/4.out", "../a/2.out")];
    let project = project();
    project.file("cases/p/z.zip", with_links(&[("a/2.in", "2"), ("a/2.out", "9")], &links));
    project.run("").gives_cases("a.sh", "1=AC z/a/2=WA z/a/3=AC z/all/2=WA z/all/3=AC z/b/4=WA");
}
