//! `init`, `new`, `add`, `bless`, `test`, `completions` and `clean`, and crates for solutions.

use std::fs::{self, File};

use crate::support::{Fixture, Outcome, has};

const DOUBLE: &str = "read n; echo $((n * 2))";
const SQUARE: &str = "read n; echo $((n * n))";

fn add(project: &Fixture, args: &[&str], stdin: &str) -> Outcome {
    fs::write(project.outside("stdin"), stdin).unwrap();
    project.finish(project.command(&[&["add"], args].concat()).stdin(File::open(project.outside("stdin")).unwrap()))
}

#[test]
fn a_new_project_passes_and_stress_shrinks_a_bug_in_it() {
    let project = Fixture::empty();
    project.judge("init").exits(0).says("next: judge");
    project.run("").exits(0).gives("main.rs=AC").never_says("warning");
    project.file("solutions/sum/narrow.rs", project.read("solutions/sum/main.rs").replace("i64", "i32"));
    project.file("judge.toml", project.read("judge.toml").replace("# reference = \"brute\"", "reference = \"main\""));
    project.judge("stress sum").exits(1).says("-2147483649 ≠ 2147483647").says("input:  3\n");
}

#[test]
fn init_replaces_nothing_unless_told_to() {
    let project = Fixture::empty();
    project.file("my work/cases/sum/sample.in", "mine");
    project.finish(&mut project.command(&["init", "my work"])).exits(2).says("--overwrite");
    assert_eq!(project.files(""), ["my work/cases/sum/sample.in"]);
    project.finish(&mut project.command(&["init", "my work", "--overwrite"])).exits(0).says(if cfg!(windows) {
        "cd 'my work'; judge"
    } else {
        "cd 'my work' && judge"
    });
    assert_eq!(project.read("my work/cases/sum/sample.in"), "3\n1 2 3\n");
}

#[test]
fn new_starts_from_the_built_in_template_or_the_projects() {
    let project = Fixture::new("");
    project.judge("new maze").exits(0).says("wrote solutions/maze/main.rs").says("judge add maze sample");
    assert!(project.read("solutions/maze/main.rs").contains("fn main()"));
    project.file("templates/solution.cpp", "// mine\n");
    for (target, file) in [("maze/bfs", "bfs.cpp"), ("maze/dfs.cc", "dfs.cc")] {
        project.judge(&format!("new {target}")).exits(0);
        assert_eq!(project.read(&format!("solutions/maze/{file}")), "// mine\n");
    }
    project.file("solutions/maze/bfs.cpp", "work").judge("new maze/bfs").exits(2).says("already exists");
    assert_eq!(project.read("solutions/maze/bfs.cpp"), "work");
    project
        .judge("new sum/a.cpp sum/b.py sum/c")
        .exits(0)
        .says("wrote solutions/sum/c.cpp")
        .says("judge add sum sample");
}

#[test]
fn new_refuses_what_would_not_be_judged() {
    let project = Fixture::new("");
    for target in ["../out", "p/../../out.rs", ".hidden", "p/_q/r.rs", "p/main.txt", "_shared"] {
        project.judge(&format!("new {target}")).exits(2);
    }
    assert_eq!(project.files(".."), ["project/judge.toml"]);
}

#[test]
fn the_built_in_templates_compile() {
    if !has(&["gcc", "g++", "python3"]) {
        return;
    }
    let project = Fixture::new("");
    for ending in ["c", "cpp", "py", "rs"] {
        project.judge(&format!("new p/a.{ending}")).exits(0);
    }
    project.case("1", "1\n", "").run("").gives("a.c=AC a.cpp=AC a.py=AC a.rs=RE").says("solve it");
}

#[test]
fn add_and_bless_make_a_case() {
    let project = Fixture::new("");
    project.solution("a.sh", DOUBLE);
    add(&project, &["p", "small/1"], "21\n").exits(0).says("wrote cases/p/small/1.in").says("judge bless p");
    project.judge("bless").exits(0).says("wrote cases/p/small/1.out, from a.sh");
    assert_eq!(project.read("cases/p/small/1.out"), "42\n");
    project.judge("bless").exits(0).says("no answer is missing");
    project.file("question", "4\n").file("answer", "8\n");
    project.judge("add p two --input question --answer answer").exits(0);
    project.run("").exits(0).gives_cases("a.sh", "small/1=AC two=AC");
}

#[test]
fn add_replaces_nothing_unless_told_to() {
    let project = Fixture::new("");
    project.solution("a.sh", DOUBLE).case("1", "1\n", "2\n");
    add(&project, &["p", "1"], "5\n").exits(2).says("--overwrite");
    add(&project, &["p", "../../out"], "5\n").exits(2).says("cannot be used as a name");
    add(&project, &["q", "1"], "5\n").exits(2).says("there is no puzzle `q`");
    add(&project, &["p", "2", "--answer", "missing"], "5\n").exits(2);
    assert_eq!(project.files("cases"), ["p/1.in", "p/1.out"]);
    assert_eq!(project.read("cases/p/1.in"), "1\n");
    add(&project, &["p", "1", "--overwrite"], "5\n").exits(0).says("judge bless p");
    project.judge("bless p --case 1 --overwrite").exits(0).never_says("different");
    project.file("cases/p/1.out", "by hand").judge("bless p --case 1 --overwrite").exits(0).says("was different");
    assert_eq!(project.read("cases/p/1.out"), "10\n");
}

#[test]
fn bless_writes_only_what_is_agreed() {
    let project = Fixture::new("");
    project.solution("double.sh", DOUBLE).solution("square.sh", SQUARE).case("old", "1\n", "kept\n");
    project.file("cases/p/2.in", "2\n").file("cases/p/3.in", "3\n");
    project.judge("bless").exits(1).says("from 2 solutions that agree").says("6        ≠ 9").says("double.sh");
    assert_eq!(project.files("cases/p"), ["2.in", "2.out", "3.in", "old.in", "old.out"]);
    assert_eq!([project.read("cases/p/2.out"), project.read("cases/p/old.out")], ["4\n", "kept\n"]);
}

#[test]
fn bless_believes_the_reference_and_not_what_is_meant_to_fail() {
    for (key, answer) in [("reference = \"square\"", "9\n"), ("expect = { square = \"WA\" }", "6\n")] {
        let project = Fixture::new(&format!("[puzzle.p]\n{key}"));
        project.solution("double.sh", DOUBLE).solution("square.sh", SQUARE).file("cases/p/3.in", "3\n");
        project.judge("bless p").exits(0);
        assert_eq!(project.read("cases/p/3.out"), answer);
    }
}

#[test]
fn bless_takes_nothing_from_a_crash_or_an_invalid_input() {
    let project = Fixture::new("");
    project.solution("a.sh", "echo half; exit 1").file("cases/p/1.in", "1\n");
    project.judge("bless").exits(1).says("RE  p/a.sh");
    project.config("[puzzle.p]\nvalidator = \"no.sh\"").file("no.sh", "exit 1").solution("a.sh", DOUBLE);
    project.judge("bless").exits(2).says("not a valid input");
    assert_eq!(project.files("cases/p"), ["1.in"]);
}

#[test]
fn test_needs_no_project() {
    let project = Fixture::empty();
    project.file("test/sample-1.in", "2\n").file("test/sample-1.out", "4\n");
    project.file("test/sample-2.in", "3\n").file("test/sample-2.out", "6\n");
    project.file("main.c", "#include <stdio.h>\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\\n\", n * n); }");
    let files = project.files("");
    project
        .run("test main.c")
        .exits(1)
        .gives_cases("main.c", "sample-1=AC sample-2=WA")
        .says("again:  judge test main.c --case sample-2");
    project.run("test main.c --case sample-1").exits(0);
    assert_eq!(project.files(""), files);
}

#[test]
fn test_takes_a_command_and_a_folder() {
    let project = Fixture::empty();
    project.file("samples/1.in", "2\n").file("samples/1.ans", "4\n").file("my double.sh", DOUBLE);
    let test = |command| project.finish(&mut project.command(&["test", "--command", command, "--cases", "samples"]));
    test("sh 'my double.sh'").exits(0);
    test("cat").exits(1).says("judge test --command cat --cases samples --case 1");
    test("cat | cat").exits(2).says("no shell runs --command");
    test("no-such-program").exits(2).says("no-such-program");
    project.judge("test --command cat").exits(2).says("test");
    project.judge("test missing.c --cases samples").exits(2).says("missing.c");
}

#[test]
fn completions_know_the_commands() {
    let project = Fixture::empty();
    for shell in ["zsh", "fish"] {
        project.judge(&format!("completions {shell}")).exits(0).says("stress").says("time-limit");
    }
    if has(&["bash"]) {
        project.file("judge.bash", project.judge("completions bash").exits(0).stdout);
        let script = ". ./judge.bash; COMP_WORDS=(judge str); COMP_CWORD=1; _judge judge str judge; echo $COMPREPLY";
        assert_eq!(project.finish(project.program("bash").args(["-c", script])).stdout, "stress\n");
    }
}

#[test]
fn clean_removes_only_what_the_judge_cached() {
    let project = Fixture::new("");
    project.solution("a.c", "int main() {}").case("1", "", "").file("../cache/other", "not the judge's");
    project.judge("--incremental").exits(0);
    assert!(project.files("../cache").len() > 1);
    project.judge("clean").exits(0).says("removed");
    // Windows cannot lock a folder, so an empty file stays for that.
    assert_eq!(project.files("../cache"), if cfg!(windows) { &["judge-claims", "other"][..] } else { &["other"] });
    project.judge("--incremental").exits(0).never_says("reused");
}

#[test]
fn solutions_can_use_the_crates_in_their_manifest() {
    let project = Fixture::new("");
    let package = |name| format!("[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"2021\"\n");
    project.file("solutions/Cargo.toml", package("solutions") + "[dependencies]\nmy-tools = { path = \"../tools\" }\n");
    project.file("tools/Cargo.toml", package("my-tools")).file("tools/src/lib.rs", "pub fn answer() -> u8 { 42 }");
    project.solution("a.rs", "fn main() { println!(\"{}\", my_tools::answer()); }").case("1", "", "42\n");
    let files = project.files("");
    project.run("").exits(0).gives("a.rs=AC");
    assert_eq!(project.files(""), files);
    project.file("tools/src/lib.rs", "pub fn answer() -> u8 { 7 }").run("").exits(1).gives("a.rs=WA");
    project.file("tools/src/lib.rs", "pub fn").run("").says("the crates in solutions/Cargo.toml could not be built");
}

#[test]
fn bless_writes_no_answer_beside_a_file_that_looks_like_one() {
    for lookalike in ["7.wanted", "results/expected-7.txt", "07.out"] {
        let project = Fixture::new("");
        project.solution("a.sh", DOUBLE).file("cases/p/7.in", "7\n").file("cases/p/8.in", "8\n");
        project
            .file(format!("cases/p/{lookalike}"), "14\n")
            .judge("bless")
            .exits(2)
            .says("looks like the answer to cases/p/7.in");
        assert!(!project.path("cases/p/7.out").exists() && project.path("cases/p/8.out").exists());
    }
}

#[test]
#[cfg(unix)]
fn bless_writes_no_answer_that_its_own_solution_would_fail() {
    let project = Fixture::new("[defaults]\ncompare = 'exact'");
    project.solution("a.sh", "printf '1\\r\\n'").file("cases/p/1.in", "");
    project.judge("bless").exits(2).says("a.sh would fail its own answer").says("input = \"raw\"");
    assert_eq!(project.files("cases/p"), ["1.in"]);
    project.config("[defaults]\ncompare = 'exact'\ninput = 'raw'").judge("bless").exits(0);
    project.run("").exits(0);
}

#[test]
fn bless_does_not_answer_a_faulty_case() {
    let project = Fixture::new("");
    project.solution("a.sh", DOUBLE).file("cases/p/1.in", "1\n").file("cases/p/1.in.txt", "2\n");
    project.judge("bless").exits(2).says("both belong to this case");
    assert_eq!(project.files("cases/p").len(), 2);
}

#[test]
#[cfg(target_os = "linux")]
fn bless_answers_a_case_whose_name_is_not_text() {
    use std::os::unix::ffi::OsStrExt;
    let project = Fixture::new("");
    project
        .solution("a.sh", DOUBLE)
        .file(std::ffi::OsStr::from_bytes(b"cases/p/caf\xe9.in"), "1\n")
        .judge("bless")
        .exits(0);
    project.run("").exits(0).never_says("warning");
}

#[test]
fn bless_writes_no_answer_for_an_input_that_was_saved_meanwhile() {
    let project = Fixture::new("");
    project.solution("a.sh", format!("cat; echo 77 > {:?}", project.path("cases/p/1.in"))).file("cases/p/1.in", "1\n");
    project.judge("bless").exits(2).says("was changed while its answer was being found");
    assert_eq!(project.files("cases/p"), ["1.in"]);
}

#[test]
#[cfg(unix)]
fn no_write_follows_a_link_from_one_puzzles_cases_to_other_files() {
    let project = Fixture::new("");
    project.solution("a.sh", "cat").case("1", "1", "1").file("solutions/q/b.sh", "cat");
    project.file("data/1.in", "7").file("data/1.out", "7").file("cases/q/notes.md", "");
    std::os::unix::fs::symlink("../../data", project.path("cases/q/more")).unwrap();
    project.judge("p --json data/1.out").exits(2).says("a report cannot replace it");
    std::os::unix::fs::symlink("../p/1.in", project.path("cases/q/1.in")).unwrap();
    project.judge("add q 1 --input data/1.in --overwrite").exits(2).says("it is a link to cases/p/1.in");
    assert_eq!([project.read("data/1.out"), project.read("cases/p/1.in")], ["7", "1"]);
}

#[test]
fn bless_takes_no_answer_from_a_solution_that_fails_a_stored_case() {
    let project = Fixture::new("");
    project.solution("a.sh", "echo 0").case("1", "1\n", "1\n").file("cases/p/2.in", "2\n");
    for args in ["bless", "bless --case 2"] {
        project.judge(args).exits(1).says("WA  p/a.sh on cases/p/1.in");
    }
    assert_eq!(project.files("cases/p"), ["1.in", "1.out", "2.in"]);
    project.judge("bless --overwrite").exits(0).says("2 answers written");
}
