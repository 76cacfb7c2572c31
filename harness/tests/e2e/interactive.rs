//! Interactive problems.

use crate::support::{Fixture, c, has};

/// Says the number in the input, and wants it back.
const KATTIS: &str = "read n < $1; echo $n; read reply; [ \"$reply\" = $n ] && exit 42; echo \"got '$reply'\" > $3/judgemessage.txt; exit 43";

fn talking_to(protocol: &str, interactor: &str, more: &str) -> Fixture {
    let project = Fixture::new(&format!(
        "[puzzle.p]\ntime_limit = 0.3\ninteractor = {{ source = 'talk.sh', protocol = '{protocol}' }}\n{more}"
    ));
    project.file("talk.sh", interactor).file("cases/p/1.in", "7\n");
    project
}

#[test]
fn a_failure_shows_the_end_of_the_dialogue() {
    let project = talking_to("kattis", KATTIS, "");
    project.solution("right.sh", "read n; echo $n").solution("wrong.sh", "read n; echo 8");
    for outcome in crate::limits::on_both_paths(&project, "") {
        insta::allow_duplicates! { insta::assert_snapshot!(outcome.exits(1).steady()) }
    }
}

#[test]
fn a_testlib_interactor_may_leave_the_last_word_to_a_checker() {
    let project = talking_to(
        "testlib",
        "read reply; [ $reply = rude ] && exit 1; echo $reply > $2",
        "checker = { source = 'check.sh' }",
    );
    project.file("check.sh", "cmp -s $1 $2").solution("a.sh", "echo 7").run("").gives("a.sh=NOANS");
    project.file("cases/p/1.out", "").solution("b.sh", "echo 8").solution("c.sh", "echo rude");
    project.run("").gives("a.sh=AC b.sh=WA c.sh=WA").says("the checker rejected").says("the interactor rejected");
}

#[test]
fn a_rejection_comes_first_a_hundred_times_in_a_hundred() {
    if !has(&["gcc"]) {
        return;
    }
    let project = talking_to("kattis", KATTIS, "");
    (2..=100).for_each(|number| _ = project.file(format!("cases/p/{number}.in"), "7\n"));
    let wrong = "puts(\"8\"); fflush(stdout);";
    project.solution("crash-at-end.c", c(&format!("{wrong} while (getchar() != EOF); abort();")));
    project.solution("crash-at-once.c", c(&format!("{wrong} abort();")));
    project.solution("spin.c", c(&format!("{wrong} while (getchar() != EOF); burn(3);")));
    let outcome = project.run("-j4");
    let verdicts =
        outcome.json["solutions"].as_array().unwrap().iter().flat_map(|solution| solution["cases"].as_array().unwrap());
    assert_eq!(verdicts.filter(|result| result["verdict"] == "WA").count(), 300, "{outcome}");
}

#[test]
fn a_solutions_own_failure_comes_before_the_rejection_that_it_causes() {
    let project = talking_to("kattis", KATTIS, "");
    project.solution("early.sh", "exit 1").solution("late.sh", "read n; echo $n; exit 1").solution("silent.sh", "true");
    project.solution("spin.sh", "i=0; while [ $i -lt 3000000 ]; do i=$((i + 1)); done");
    project.run("").gives("early.sh=RE late.sh=RE silent.sh=WA spin.sh=TLE");
}

#[test]
fn a_deadlock_suggests_a_missing_flush() {
    if has(&["gcc"]) {
        let project = talking_to("kattis", KATTIS, "");
        project.solution("a.c", c("alarm(20); puts(\"7\"); while (getchar() != EOF);"));
        project
            .run("-j1")
            .exits(1)
            .gives("a.c=TLE")
            .says("both sides were waiting")
            .says("flush")
            .says("interactor < 7");
    }
}

#[test]
#[cfg(unix)]
fn a_broken_interactor_is_never_the_solutions_fault() {
    for (interactor, cause) in
        [("kill -SEGV $$", "SIGSEGV"), ("exit 0", "not 42 or 43"), ("sleep 9", "the interactor was idle")]
    {
        let project = talking_to("kattis", interactor, "checker_time_limit = 0.2");
        project.solution("a.sh", "read n || exit 1").run("").exits(2).gives("a.sh=JE").says(cause);
    }
}

#[test]
#[cfg(unix)]
fn an_interactor_may_close_its_output_and_go_on_listening() {
    let project = talking_to("kattis", "seq 100000; exec >&-; read total; [ $total = 100000 ] && exit 42; exit 43", "");
    project.solution("a.sh", "wc -l").run("--time-limit 5").exits(0);
}

#[test]
fn flooding_a_slow_interactor_is_a_timeout_that_ends() {
    let project = talking_to("kattis", "for turn in $(seq 90); do read line; sleep 0.1; done; exit 1", "");
    project.solution("a.sh", "yes & sleep 9; kill $!").run("-j1 --time-limit 0.1").exits(1).gives("a.sh=TLE");
}

#[test]
#[cfg(unix)]
fn a_solution_may_close_its_output_and_go_on_listening() {
    let project = talking_to("kattis", "[ $(cat) = 5 ] || exit 43; echo fine; exit 42", "");
    project.solution("a.sh", "printf 5; exec >&-; read reply; [ $reply = fine ]");
    project.solution("b.sh", "printf 6; exec >&-; read reply; [ $reply = fine ]");
    for outcome in crate::limits::on_both_paths(&project, "") {
        outcome.gives("a.sh=AC b.sh=WA");
    }
}

#[test]
fn a_solution_that_closes_its_output_and_then_fails_by_itself_gets_its_own_verdict() {
    if !has(&["cc"]) {
        return;
    }
    let project = talking_to("kattis", KATTIS, "");
    project.solution("crash.c", c("fclose(stdout); usleep(500000); abort();"));
    project.solution("quits.c", c("fclose(stdout); usleep(500000);")).solution("slow.c", c("fclose(stdout); burn(3);"));
    project.solution("wrong.c", c("puts(\"8\"); fclose(stdout); usleep(500000); abort();"));
    project.run("").gives("crash.c=RE quits.c=WA slow.c=TLE wrong.c=WA");
}

#[test]
fn replies_that_are_never_read_do_not_stall_the_dialogue() {
    let interactor = "head -n 300000 | sed 's/$/ is colder, and so on/'; echo too many >&2; exit 43";
    let project = talking_to("kattis", interactor, "");
    project.solution("a.sh", "yes '? 0' & sleep 9; kill $!").run("--time-limit 9").gives("a.sh=WA").says("too many");
}

#[test]
fn a_slow_rejection_still_outweighs_a_crash() {
    let project = talking_to("kattis", "read reply; sleep 0.5; [ $reply = 7 ] || exit 43; read more; exit 43", "");
    project.solution("right-then-crash.sh", "echo 7; exit 1").solution("wrong-then-crash.sh", "echo 8; exit 1");
    for outcome in crate::limits::on_both_paths(&project, "") {
        outcome.gives("right-then-crash.sh=RE wrong-then-crash.sh=WA");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_time_that_an_interactor_takes_is_not_held_against_the_solution() {
    let project = talking_to("kattis", &format!("sleep 2.5; {KATTIS}"), "");
    project.solution("a.sh", format!("echo >> {:?}; read n; echo $n", project.outside("log"))).run("").exits(0);
    assert_eq!(project.read("../log"), "\n", "it was run once");
}

#[test]
#[cfg(target_os = "linux")]
fn a_solution_that_sleeps_is_not_told_to_flush() {
    talking_to("kattis", KATTIS, "")
        .solution("a.sh", "sleep 9")
        .run("")
        .gives("a.sh=TLE")
        .says("was idle")
        .never_says("flush");
}

#[test]
fn bless_takes_the_answer_from_the_interactor_when_a_checker_needs_one() {
    let project = talking_to("testlib", "read reply; echo got $reply > $2", "checker = { source = 'check.sh' }");
    project
        .file("check.sh", "cmp -s $2 $3")
        .solution("a.sh", "echo 5")
        .run("")
        .gives("a.sh=NOANS")
        .says("judge bless p");
    project.judge("bless p").exits(0).says("1 answer written");
    assert_eq!(project.read("cases/p/1.out"), "got 5\n");
    project.solution("b.sh", "echo 6").run("").gives("a.sh=AC b.sh=WA");
}

#[test]
#[cfg(target_os = "linux")]
fn a_timer_in_an_event_loop_is_not_taken_for_a_wait_for_input() {
    if !has(&["node"]) {
        return;
    }
    let project = Fixture::new("[puzzle.p]\ntime_limit = 0.1\ninteractor = { source = 'cases/p/talk.js' }");
    let reply = "if (line != 'ok') process.exit(1); console.log('bye'); process.exit(0)";
    project.file("cases/p/1.in", "").file(
        "cases/p/talk.js",
        format!("require('readline').createInterface({{ input: process.stdin }}).on('line', line => setTimeout(() => {{ {reply} }}, 2000))"),
    );
    project.solution("good.sh", "echo ok; read x").solution("rash.sh", "echo no; exit 3");
    project.run("-j2").gives("good.sh=AC rash.sh=WA");
}
