//! Checkers, in each protocol.

use crate::support::{Fixture, has};

/// `right.sh` prints something other than the answer, so only a checker can accept it.
fn checked_by(protocol: &str, name: &str, source: &str) -> Fixture {
    let project = Fixture::new(&format!(
        "[puzzle.p]\nchecker_time_limit = 0.3\nchecker = {{ source = 'cases/p/{name}', protocol = '{protocol}' }}"
    ));
    project.file(format!("cases/p/{name}"), source).solution("right.sh", "echo good").case(
        "1",
        "\u{feff}question\r\n",
        "answer\r\n",
    );
    project
}

#[test]
fn each_protocol_is_called_in_its_own_way() {
    let in_order = |input, answer| format!("[ \"$(cat ${input} ${answer})\" = 'question\nanswer' ] || exit 9");
    for (protocol, source) in [
        ("testlib", format!("{}; grep -q good $2 || {{ echo no good >&2; exit 1; }}", in_order(1, 3))),
        (
            "kattis",
            format!("{}; grep -q good && exit 42; echo no good > ${{3}}judgemessage.txt; exit 43", in_order(1, 2)),
        ),
        ("cms", format!("{}; grep -q good $3 && echo 1.0 || {{ echo no good >&2; echo 0; }}", in_order(1, 2))),
    ] {
        let project = checked_by(protocol, "check.sh", &source);
        project.solution("wrong.sh", "echo answer").solution("crash.sh", "echo good; exit 1");
        let outcome = project
            .run("")
            .exits(1)
            .gives("crash.sh=RE right.sh=AC wrong.sh=WA")
            .says("no good")
            .says("output: answer");
        assert_eq!(outcome.solution("wrong.sh")["cases"][0]["message"], "no good");
    }
}

#[test]
fn exit_codes_mean_what_the_protocol_says() {
    for (protocol, source, verdict) in [
        ("testlib", "exit 2", "WA"),
        ("testlib", "exit 4", "WA"),
        ("testlib", "exit 8", "WA"),
        ("testlib", "exit 3", "JE"),
        ("testlib", "exit 7", "JE"),
        ("testlib", "exit 42", "JE"),
        ("kattis", "exit 0", "JE"),
        ("kattis", "exit 1", "JE"),
        ("cms", "echo 0.5", "WA"),
        ("cms", "echo 2", "JE"),
        ("cms", "echo nan", "JE"),
        ("cms", "true", "JE"),
        ("cms", "echo 1; exit 1", "JE"),
    ] {
        checked_by(protocol, "check.sh", source).run("").gives(&format!("right.sh={verdict}"));
    }
}

#[test]
#[cfg(unix)]
fn a_checker_that_crashes_hangs_or_does_not_compile_is_never_a_wrong_answer() {
    for (name, source, cause) in [
        ("check.sh", "kill -SEGV $$", "the checker was killed by SIGSEGV"),
        ("check.sh", "sleep 9", "the checker was idle"),
        ("check.rs", "fn main() { oops }", "the checker cases/p/check.rs does not compile"),
    ] {
        checked_by("testlib", name, source).run("").exits(2).gives("right.sh=JE").says(cause);
    }
}

#[test]
fn an_uncaught_exception_is_a_crash_though_it_exits_with_1() {
    if has(&["python3"]) {
        checked_by("testlib", "check.py", "int('good')")
            .run("")
            .exits(2)
            .says("the checker crashed")
            .says("ValueError");
    }
}

#[test]
fn a_checker_works_in_the_sandbox() {
    if crate::sandbox::is_available() {
        checked_by("testlib", "check.sh", "grep -q good $2 && grep -q answer $3").run("--sandbox").exits(0);
    }
}

#[test]
fn a_crash_in_a_checkers_thread_is_no_acceptance() {
    if has(&["python3"]) {
        let checker = "import threading\nthreading.Thread(target=lambda: int('x')).start()";
        checked_by("testlib", "check.py", checker).run("").exits(2).says("the checker crashed").never_says("AC");
    }
}
