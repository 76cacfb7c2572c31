//! Reports lead with what needs attention, and the paths of changed files select what to judge.

use crate::support::Fixture;

/// Puzzles `p100` and on, each with one solution. The last `failing` ones print something wrong.
fn many_puzzles(count: usize, failing: usize) -> Fixture {
    let project = Fixture::new("");
    for index in 0..count {
        let (name, is_wrong) = (format!("p{}", 100 + index), index >= count - failing);
        project.file(format!("solutions/{name}/a.sh"), if is_wrong { "seq 424242 424262" } else { "echo 1" });
        project.file(format!("cases/{name}/1.in"), "x".repeat(100)).file(format!("cases/{name}/1.out"), "1\n");
    }
    project
}

#[test]
fn failures_come_before_what_passed() {
    let project = many_puzzles(30, 2);
    project.judge("--markdown r.md --html r.html --junit r.xml").exits(1);
    for (text, folded) in [(project.read("r.md"), "<details>"), (project.read("r.html"), "<details class=\"puzzle\">")]
    {
        let places =
            ["2 of 30 solutions failed", "p129/a.sh", "424242", folded, "p100"].map(|part| text.find(part).unwrap());
        assert!(places.is_sorted(), "{places:?}\n{text}");
    }
    assert!(project.read("r.xml").contains("classname=\"p129.a_sh\""));
}

#[test]
fn a_cut_keeps_the_name_of_every_failure() {
    let project = many_puzzles(200, 190);
    let outcome = project.run_with("--markdown r.md", |command| command.env("GITHUB_ACTIONS", "true")).exits(1);
    let (text, annotations) =
        (project.read("r.md"), Vec::from_iter(outcome.stdout.lines().filter(|line| line.starts_with("::error"))));
    assert!(text.len() <= 60_000 && text.contains("do not fit"), "{}", text.len());
    assert_eq!(annotations.len(), 10);
    for label in (110..300).map(|number| format!("p{number}/a.sh")) {
        assert!(text.contains(&label) && annotations.concat().contains(&label), "{label}");
    }
}

#[test]
fn every_link_has_its_target() {
    let project = many_puzzles(3, 0);
    project.judge("--json old.json").exits(0);
    project
        .file("solutions/p101/a.sh", "echo 2")
        .file("solutions/p102/b.sh", "echo 1")
        .file("solutions/p100/c.c", "wrong");
    project.judge("--baseline old.json --markdown r.md --html r.html").exits(1);
    for (text, link, end, target) in
        [(project.read("r.md"), "](#", ')', "name"), (project.read("r.html"), "href=\"#", '"', "id")]
    {
        let names = Vec::from_iter(text.split(link).skip(1).filter_map(|rest| rest.split(end).next()));
        assert!(names.len() >= 4 && names.iter().all(|name| text.contains(&format!("{target}=\"{name}\""))), "{text}");
    }
}

#[test]
fn the_paths_of_changed_files_select_what_they_can_affect() {
    let project = Fixture::new("[puzzle.p]\nchecker = \"cases/p/check.sh\"");
    project.case("1", "", "").case("2", "", "").file("cases/p/check.sh", "").file("cases/p/notes.md", "");
    project.solution("a.sh", "").solution("b.sh", "").file("README.md", "").file("lib/x.h", "");
    project.file("solutions/q/c.sh", "").file("cases/q/1.in", "").file("cases/q/1.out", "");
    for paths in ["cases/p/2.in", "cases/p/2.out", "cases/p/2.in ./cases/p/2.out"] {
        project.run(paths).exits(0).gives("a.sh=AC b.sh=AC").gives_cases("a.sh", "2=AC");
    }
    for paths in ["cases/p/2.in solutions/p/a.sh", "cases/p/check.sh", "cases/p/notes.md"] {
        project.run(paths).exits(0).gives("a.sh=AC b.sh=AC").gives_cases("a.sh", "1=AC 2=AC");
    }
    for paths in ["judge.toml", "cases/p/2.in lib/x.h", "README.md"] {
        project.run(paths).exits(0).gives("a.sh=AC b.sh=AC c.sh=AC").says("every puzzle is selected");
    }
}
