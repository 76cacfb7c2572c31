//! `[[puzzle.NAME.generate]]`: cases that live in the cache.

use std::fs;
#[cfg(unix)]
use std::os::unix::fs::symlink;

use crate::support::Fixture;

const DOUBLE: &str = "read a b; echo $((2 * (a + b)))";

fn config(seeds: &str, size: u32, more: &str) -> String {
    format!(
        "[puzzle.p]\ngenerator = 'gen.sh'\nreference = 'right.sh'\n{more}\n\
         [[puzzle.p.generate]]\nname = 'large'\nseeds = {seeds}\nsize = {size}"
    )
}

/// The generator prints its arguments, and counts its runs.
fn project(more: &str) -> Fixture {
    let project = Fixture::new(&config("'1..3'", 10, more));
    project.file("gen.sh", format!("echo >> {}; echo $1 $2", project.outside("runs").display()));
    project.solution("right.sh", DOUBLE).case("small", "0 0\n", "0\n");
    project
}

fn runs(project: &Fixture) -> usize {
    fs::read(project.outside("runs")).unwrap_or_default().len()
}

#[test]
#[cfg(target_os = "linux")]
fn they_are_answered_by_the_reference_and_leave_the_project_alone() {
    let project = project("");
    project.solution("odd.sh", "read a b; echo $((2 * (a + b) + (a == 2)))");
    let before = project.files("");
    project.judge("list").exits(0).says("4 cases");
    assert_eq!(runs(&project), 0);
    let outcome = project.run("").exits(1).gives_cases("odd.sh", "large/1=AC large/2=WA large/3=AC small=AC");
    outcome.says("2 10").says("--case large/2");
    project.judge("exec p/right --case large/3").exits(0).says("26");
    project.judge("bless").exits(0);
    assert_eq!((project.files(""), runs(&project)), (before, 3));
}

#[test]
#[cfg(target_os = "linux")]
fn only_what_is_selected_or_has_changed_is_made() {
    let project = project("");
    project.run("--case large/2").exits(0);
    assert_eq!(runs(&project), 1);
    project.run("").exits(0);
    project.solution("right.sh", format!("{DOUBLE} # the same")).run("").exits(0);
    project.config(&config("['1..3', 7]", 10, "")).run("").exits(0).says("5 cases");
    assert_eq!(runs(&project), 4);
    project.config(&config("1", 11, "")).judge("exec p/right --case large/1").says("24");
}

#[test]
fn a_change_to_the_generator_the_reference_or_what_they_read_makes_them_again() {
    let project = project("");
    let read = |name: &str| format!("$(cat {})", project.path(name).display());
    project.file("first", "5").file("factor", "2").solution("fixed.sh", "echo 30");
    project.file("gen.sh", format!("echo {} $2", read("first")));
    project.solution("right.sh", format!("read a b; echo $(({} * (a + b)))", read("factor")));
    let verdicts = |verdicts| project.run("--case large/1 --incremental").gives(verdicts);
    verdicts("fixed.sh=AC right.sh=AC");
    for (file, changed) in [("first", "6"), ("factor", "3"), ("gen.sh", "echo 1 1"), ("solutions/p/right.sh", "echo 1")]
    {
        let before = project.read(file);
        project.file(file, changed);
        verdicts("fixed.sh=WA right.sh=AC");
        project.file(file, before);
        verdicts("fixed.sh=AC right.sh=AC");
    }
}

#[test]
fn a_case_that_cannot_be_made_is_je_and_says_why() {
    for (file, source, cause) in [
        ("gen.sh", "[ $1 = 2 ] && exit 3; echo $1 $2", "with `2 10`, the generator"),
        ("valid.sh", "read a b; [ $a != 2 ] || { echo no twos >&2; exit 1; }", "no twos"),
        (
            "solutions/p/right.sh",
            "read a b; [ $a = 2 ] && exit 3; echo $((2 * (a + b)))",
            "the reference right.sh got RE",
        ),
    ] {
        let project = project("validator = 'valid.sh'");
        project.file("valid.sh", "").solution("other.sh", DOUBLE).run("").exits(0);
        let outcome = project.file(file, source).run("p/other").exits(2).says(cause);
        outcome.gives_cases("other.sh", "large/1=AC large/2=JE large/3=AC small=AC");
    }
}

#[test]
fn they_work_with_groups_shards_and_baselines() {
    let groups = "[[puzzle.p.group]]\nname = 'small'\ncases = ['small']\npoints = 30\n\
                  [[puzzle.p.group]]\nname = 'large'\ncases = ['large']\npoints = 70";
    let project = project(groups);
    project.solution("other.sh", DOUBLE).judge("--json before.json").exits(0);
    project.solution("other.sh", "echo 0");
    for shard in 1..=2 {
        project.judge(&format!("--shard {shard}/2 --json {shard}.json"));
    }
    project.run("merge 1.json 2.json").exits(1).scores("other.sh=30 right.sh=100");
    project.run("--baseline before.json").exits(1).says("100 → 30");
}

#[test]
fn a_table_that_cannot_be_meant_is_an_error() {
    for (from, to, cause) in [
        ("'1..3'", "'3..1'", "write a range such as"),
        ("'1..3'", "'1..99999999'", "100,000 seeds"),
        ("'1..3'", "[1, 1]", "large/1"),
        ("generator = 'gen.sh'", "", "generator"),
        ("reference = 'right.sh'", "", "reference"),
    ] {
        let project = project("");
        project.config(&config("'1..3'", 10, "").replace(from, to)).run("").exits(2).says(cause);
    }
}

#[test]
#[cfg(unix)]
fn cases_that_are_the_same_files_run_once() {
    let project = Fixture::new("");
    project.case("1", "", "").solution("a.sh", format!("echo >> {}", project.outside("runs").display()));
    for ending in ["in", "out"] {
        symlink(format!("1.{ending}"), project.path(format!("cases/p/2.{ending}"))).unwrap();
    }
    project.run("").exits(0).gives_cases("a.sh", "1=AC 2=AC");
    assert_eq!(runs(&project), 1);
}

#[test]
fn an_empty_generated_case_is_not_judged() {
    let table = "generator = 'gen.sh'\nreference = 'a'\n[[puzzle.p.generate]]\nname = 'g'\nseeds = 1\nsize = 1";
    let project = Fixture::new(&format!("[puzzle.p]\n{table}"));
    for generator in ["echo 1 > input.txt", "echo"] {
        project.file("gen.sh", generator).solution("a.sh", "cat");
        project.run("").exits(2).gives("a.sh=JE").says("the generator printed nothing");
    }
}
