//! `judge exec`.

use std::io::Write;
use std::process::Stdio;

use crate::sandbox;
use crate::support::{Fixture, Outcome, c, eventually, has};

fn piping(project: &Fixture, input: &str, args: &[&str]) -> Outcome {
    let stdin = std::fs::File::open(project.file("../stdin", input).outside("stdin")).unwrap();
    project.finish(project.command(&[&["exec"], args].concat()).stdin(stdin))
}

fn last_line(outcome: &Outcome) -> &str {
    outcome.stderr.lines().last().unwrap_or_default()
}

#[test]
#[cfg(unix)]
fn all_that_it_prints_is_passed_on_and_its_exit_code_is_the_programs() {
    let project = Fixture::new("");
    project
        .solution("a.sh", "read n; seq $n; seq $n >&2; exit 7")
        .case("1", "30000\r\n", "1")
        .file("mine.txt", "30000\r\n");
    let numbers = String::from_iter((1..=30000).map(|number| format!("{number}\n")));
    let mut ways =
        vec![&["p"][..], &["p/a", "--case", "1"], &["p", "--case", "cases/p/1.in"], &["p", "--input", "mine.txt"]];
    ways.extend(sandbox::is_available().then_some(&["p", "--sandbox"][..]));
    for args in ways {
        let outcome = piping(&project, "30000\n", args).exits(7);
        assert!(
            outcome.stdout == numbers && outcome.stderr == format!("{numbers}{}\n", last_line(&outcome)),
            "{args:?}"
        );
        assert!(
            last_line(&outcome).starts_with("RE  ") && last_line(&outcome).contains(" MiB · ended with exit code 7")
        );
    }
    project.solution("a.sh", "kill -SEGV $$").judge("exec p").exits(139).says("SIGSEGV");
    project.solution("b.c", "oops").judge("exec p/b").exits(1).says("does not compile");
    project.judge("exec p").exits(2).says("name one of p/a.sh, p/b.c");
}

#[test]
fn only_a_case_gets_a_verdict() {
    let project = Fixture::new("");
    project.solution("a.sh", "cat").case("right", "1\n", "1").case("wrong", "1\n", "2");
    assert!(last_line(&project.judge("exec p --case right").exits(0)).starts_with("AC  "));
    project.judge("exec p --case wrong").exits(1).says("WA  ").says("line 1 is `1`, not `2`");
    piping(&project, "1", &["p"]).exits(0).says(" MiB\n").never_says("NOANS");
    project.judge("exec p --case *").exits(2).says("selects several cases");
    project.judge("exec p --input none.txt").exits(2).says("none.txt");
}

#[test]
fn output_comes_while_the_input_is_still_open() {
    let project = Fixture::new("[defaults]\ntime_limit = 0.1");
    project.solution("a.sh", "while read n; do echo got $n; done");
    let (reader, mut writer) = std::io::pipe().unwrap();
    let mut command = project.command(&["exec", "p"]);
    command.stdin(Stdio::from(reader));
    let mut judge = project.start(command);
    writeln!(writer, "1").unwrap();
    eventually("the reply", || judge.log().contains("got 1"));
    // Longer than the wall deadline, which a person must not be held to.
    std::thread::sleep(std::time::Duration::from_millis(1500));
    drop(writer);
    assert_eq!(judge.wait(), Some(0), "{}", judge.log());
}

#[test]
#[cfg(unix)]
fn a_failure_names_an_exec_command_that_works_with_or_without_a_project() {
    let project = Fixture::new("");
    project.solution("a.sh", "echo $N").case("a b", "", "1");
    let loose = Fixture::empty();
    loose.file("a.c", c("printf(\"%d\\n\", N);")).file("test/1.in", "").file("test/1.out", "1");
    for (folder, args) in [(&project, "-v --define N=5"), (&loose, "test a.c -v --define N=5")] {
        let report = folder.judge(args).exits(1).stdout;
        let exec = report.lines().find_map(|line| line.strip_prefix("  exec:   judge")).unwrap();
        let outcome =
            folder.finish(folder.program("sh").args(["-c", &format!("\"$0\"{exec}"), env!("CARGO_BIN_EXE_judge")]));
        assert_eq!(outcome.says("WA  ").stdout, "5\n");
    }
    assert_eq!(loose.judge("exec a.c --define N=6").exits(0).stdout, "6\n");
}

#[test]
fn named_files_stand_for_the_streams() {
    let project = Fixture::new("[defaults]\ninput_file = 'a.in'\noutput_file = 'a.out'");
    project.solution("a.sh", "cp a.in a.out").case("1", "1\n", "1");
    assert_eq!(project.judge("exec p --case 1").says("AC  ").stdout, "1\n");
    assert_eq!(piping(&project, "2\n", &["p"]).exits(0).stdout, "2\n");
}

#[test]
fn a_dialogue_is_shown_whole_or_played_by_hand() {
    let project = Fixture::new("[puzzle.p]\ninteractor = 'cases/p/talk.sh'");
    project
        .file("cases/p/talk.sh", "for n in $(seq 50); do echo $n; read reply; done; echo end")
        .file("cases/p/1.in", "");
    project.solution("a.sh", "while read n && [ $n != end ]; do echo $n!; done");
    let dialogue = project.judge("exec p --case 1").exits(0).says("AC  ").stdout;
    assert!(dialogue.starts_with("interactor < 1\nsolution   > 1!\n") && dialogue.lines().count() == 101, "{dialogue}");
    assert_eq!(piping(&project, "8\nend\n", &["p"]).exits(0).stdout, "8!\n");
    project.judge("exec p --case 1 --under env").exits(2).says("--under cannot be used with an interactor");
}

#[test]
#[cfg(unix)]
fn a_tool_gets_a_build_with_symbols_and_the_cases_input() {
    let project = Fixture::new("");
    project.case("1", "7\r\n", "7").solution(
        "a.c",
        c("int n = 0; scanf(\"%d\", &n); printf(\"got %d\\n\", n); fflush(0); *(volatile int *)0 = n;"),
    );
    project.judge("exec p --case 1 --under env").exits(139).says("got 7");
    project.judge("exec p --case 1 --under no-such-tool").exits(2).says("cannot start `no-such-tool`");
    project.judge("exec p --case 1 --under env --sandbox").exits(2).says("--under cannot be used with the sandbox");
    if has(&["gdb"]) {
        let gdb = |selector| {
            project.finish(&mut project.command(&[
                "exec",
                selector,
                "--case",
                "1",
                "--under",
                "gdb -batch -ex run -ex bt -ex 'print n'",
            ]))
        };
        gdb("p/a").says("solutions/p/a.c:").says("$1 = 7");
        project.solution("b.rs", "fn main() {\n unsafe { std::ptr::write_volatile(8 as *mut u8, 1) } }");
        gdb("p/b").says("solutions/p/b.rs:2");
    }
}

#[test]
fn a_failed_verdict_fails_even_if_the_program_exits_with_0() {
    let project = Fixture::new("[puzzle.p]\noutput_file = 'out.txt'");
    project.solution("a.sh", "cat").file("cases/p/1.in", "1\n");
    project.judge("exec p --input cases/p/1.in").exits(1).says("out.txt is missing");
    project.config("").judge("exec p --input cases/p/1.in").exits(0);
    project.judge("exec p --case 1").exits(1).says("NOANS");
}
