//! Time, memory and output, on the tuned path and the plain one.

use crate::support::{Fixture, Outcome, c, has, skip};

/// The values of `JUDGE_PLATFORM`. Only Linux tells them apart.
pub const PLATFORMS: [&str; 2] = ["tuned", "plain"];

pub fn on_both_paths(project: &Fixture, args: &str) -> [Outcome; 2] {
    PLATFORMS.map(|platform| project.run_with(args, |command| command.env("JUDGE_PLATFORM", platform)))
}

/// A project with a case for each C statement. One program runs the statement that its input selects, to save builds.
fn acting(config: &str, acts: &[(&str, &str)]) -> Option<Fixture> {
    let has_calls = cfg!(unix) || skip("its program forks and raises signals");
    (has_calls && has(&["gcc", "ps"])).then(|| {
        let project = Fixture::new(config);
        let branches: String =
            acts.iter().enumerate().map(|(at, (_, act))| format!("if (act == {at}) {{ {act} }}\n")).collect();
        let dive =
            "long dive(long n) { volatile char pad[1000]; pad[n % 999] = n; return n ? dive(n - 1) + pad[n % 999] : 0; }\n";
        let body = format!("int act; scanf(\"%d\", &act); {branches} puts(\"ok\");");
        project.solution("a.c", dive.to_owned() + &c(&body));
        for (at, (name, _)) in acts.iter().enumerate() {
            project.case(name, at.to_string(), "ok");
        }
        project
    })
}

#[test]
fn a_bad_end_outweighs_the_right_output() {
    let acts = [("1", "puts(\"ok\"); return 1;"), ("2", "*(volatile int *)0 = 1;"), ("3", "abort();")];
    let Some(project) = acting("", &acts) else { return };
    for outcome in on_both_paths(&project, "") {
        outcome.exits(1).gives_cases("a.c", "1=RE 2=RE 3=RE").says("exit code 1").says("SIGSEGV").says("SIGABRT");
    }
}

#[test]
fn a_panic_is_shown_with_its_message_and_place() {
    let project = Fixture::new("");
    project.solution("a.rs", "fn main() {\n    panic!(\"no neighbour\");\n}").case("1", "", "");
    project
        .run_with("", |command| command.env("RUST_BACKTRACE", "full"))
        .gives("a.rs=RE")
        .says("solutions/p/a.rs:2:5")
        .says("no neighbour");
}

#[test]
fn time_limits_hold_for_loops_sleeps_and_children() {
    let acts = [
        ("1", "signal(SIGTERM, SIG_IGN); burn(5);"),
        ("2", "sleep(9);"),
        ("3", "if (!fork()) { burn(5); _exit(0); } wait(0);"),
    ];
    let Some(project) = acting("[defaults]\ntime_limit = 0.1", &acts) else { return };
    for outcome in on_both_paths(&project, "-j3") {
        let outcome = outcome.gives_cases("a.c", "1=TLE 2=TLE 3=TLE").says("time limit of 100 ms").says("was idle");
        assert!([0, 2].iter().all(|&case| outcome.figure("a.c", case, "cpu_ms") < 4000.0), "{outcome}");
    }
}

#[test]
fn memory_is_what_is_touched() {
    let acts = [
        ("1", "touch(1024);"),
        ("2", "volatile char *p = malloc(4L << 30); for (int i = 0; i < 1 << 20; i++) p[i] = 1;"),
        ("3", "dive(200000);"),
        ("4", "dive(400000);"),
    ];
    let Some(project) = acting("[defaults]\ntime_limit = 20", &acts) else { return };
    for outcome in on_both_paths(&project, "") {
        outcome.gives_cases("a.c", "1=MLE 2=AC 3=AC 4=MLE").says("memory limit of 256 MiB");
    }
}

#[test]
fn a_program_is_stopped_near_the_memory_limit() {
    // The pause gives even a slow sampler time to stop the program before it grows further.
    let acts = [("1", "touch(48); sleep(9); touch(976);")];
    let Some(project) = acting("[defaults]\ntime_limit = 20", &acts) else { return };
    for outcome in on_both_paths(&project, "--memory-limit 32") {
        assert!(outcome.gives("a.c=MLE").figure("a.c", 0, "memory_kib") < 700.0 * 1024.0);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn childrens_memory_adds_up_but_shared_pages_count_once() {
    let acts = [
        ("1", "fork(); fork(); touch(40); sleep(9);"),
        ("2", "touch(60); for (int i = 0; i < 3; i++) if (!fork()) { usleep(200000); _exit(0); } while (wait(0) > 0);"),
    ];
    let Some(project) = acting("[defaults]\nmemory_limit = 100\ntime_limit = 20", &acts) else { return };
    project.run("").gives_cases("a.c", "1=MLE 2=AC");
}

#[test]
fn each_run_has_its_own_figures() {
    let acts = [("1", "touch(64);"), ("2", "burn(1);"), ("3", ""), ("4", "")];
    let Some(project) = acting("[defaults]\ntime_limit = 20", &acts) else { return };
    // A wrong answer to a large case makes the judge grow.
    project.case("0", "3", "x".repeat(20 << 20));
    let outcome = project.run("-j1").gives_cases("a.c", "0=WA 1=AC 2=AC 3=AC 4=AC");
    let figure = |case, name| outcome.figure("a.c", case, name);
    assert!((64.0..64.0 * 1.05).contains(&(figure(1, "memory_kib") / 1024.0)), "{}", outcome.json);
    assert!((900.0..1100.0).contains(&figure(2, "cpu_ms")), "{}", outcome.json);
    assert!(figure(3, "cpu_ms") < 300.0, "{}", outcome.json);
    assert!(cfg!(not(target_os = "linux")) || figure(4, "memory_kib") < 4096.0, "{}", outcome.json);
}

#[test]
fn floods_of_output_and_input_cause_no_hang() {
    let project = Fixture::new("[defaults]\ntime_limit = 20");
    let large = "123456789\n".repeat(2_000_000);
    project
        .solution("echo.sh", "cat")
        .solution("ignore.sh", "echo 1")
        .solution("endless.sh", "yes | head -c 1000000000")
        .case("1", &large, &large);
    for outcome in on_both_paths(&project, "") {
        outcome.gives("echo.sh=AC endless.sh=OLE ignore.sh=WA").says("output limit of 64 MiB");
    }
}

#[test]
fn the_output_limit_is_exact() {
    let project = Fixture::new("[defaults]\noutput_limit = '4B'");
    project
        .solution("a.sh", "cat")
        .case("1", "1234", "1234")
        .case("2", "1234\n", "1234")
        .run("")
        .gives_cases("a.sh", "1=AC 2=OLE");
}

#[test]
#[cfg(target_os = "linux")]
fn the_judge_stays_small_whatever_is_printed() {
    let project = Fixture::new("[defaults]\ntime_limit = 30");
    project.case("1", "", "123456789\n".repeat(10_000_000));
    project.solution("1-right.sh", "yes 123456789 | head -c 100000000; head -c 500000000 /dev/zero >&2");
    project.solution("2-wrong.sh", "yes 123456789 | head -c 99999990; echo 0");
    project.solution("3-one-line.sh", "head -c 100000000 /dev/zero");
    // The last solution reads the judge's peak memory. The judge is the launcher's grandparent.
    let peak = "parent() { awk '/^PPid/ { print $2 }' /proc/$1/status; }; awk '/^VmHWM/ { print $2 }' /proc/$(parent $(parent $PPID))/status";
    let outcome = project
        .solution("4-peak.sh", peak)
        .run("-j1")
        .gives("1-right.sh=AC 2-wrong.sh=WA 3-one-line.sh=WA 4-peak.sh=WA")
        .says("line 10000000");
    let kib: u32 = outcome.solution("4-peak.sh")["cases"][0]["mismatch"]["actual"].as_str().unwrap().parse().unwrap();
    assert!((2048..32 * 1024).contains(&kib), "{kib} KiB");
}

#[test]
fn a_solution_that_keeps_timing_out_is_cut_short_alike_at_any_job_count() {
    let acts = [("1", "burn(2);"), ("2", ""), ("3", "burn(2);"), ("4", "burn(2);"), ("5", ""), ("6", "burn(2);")];
    let Some(project) = acting("[defaults]\ntime_limit = 0.1", &acts) else { return };
    for jobs in ["-j1", "-j6", "-j2"] {
        let outcome = project.run(jobs).exits(1).gives_cases("a.c", "1=TLE 2=AC 3=TLE 4=TLE 5=SKIP 6=SKIP");
        outcome
            .says("2 cases skipped, after 3 timeouts; --run-all runs every case")
            .says("· 2 cases not judged after timeouts");
    }
    project.run("--run-all").gives_cases("a.c", "1=TLE 2=AC 3=TLE 4=TLE 5=AC 6=TLE");
}

#[test]
#[cfg(target_os = "linux")]
fn children_that_nobody_waits_for_still_count() {
    let act =
        "signal(SIGCHLD, SIG_IGN); for (int i = 0; i < 25; i++) { if (!fork()) { burn(0.2); _exit(0); } wait(0); }";
    let Some(project) = acting("[defaults]\ntime_limit = 0.4", &[("1", act)]) else { return };
    project.run("").gives("a.c=TLE");
}

#[test]
#[cfg(target_os = "linux")]
fn short_children_count_however_their_parent_disowns_them() {
    let children = "for (int i = 0; i < 1500; i++) { if (!fork()) { burn(0.003); _exit(0); } wait(0); }";
    let ignoring = format!("signal(SIGCHLD, SIG_IGN); {children}");
    let not_waiting = format!("sigaction(SIGCHLD, &(struct sigaction){{ .sa_flags = SA_NOCLDWAIT }}, 0); {children}");
    let innocent = "signal(SIGCHLD, SIG_IGN); if (!fork()) _exit(0); usleep(900000);";
    let acts = [("1", &*ignoring), ("2", &not_waiting), ("3", innocent)];
    let Some(project) = acting("[defaults]\ntime_limit = 0.7", &acts) else { return };
    project.run("-j1").gives_cases("a.c", "1=TLE 2=TLE 3=AC").never_says("idle");
}

#[test]
#[cfg(target_os = "linux")]
fn memory_counts_after_the_main_thread_has_ended() {
    if has(&["gcc"]) {
        let project = Fixture::new("[defaults]\nmemory_limit = 100\ntime_limit = 20");
        let work = "#include <pthread.h>\nstatic void touch(long);\nvoid *work(void *first) { pthread_join((pthread_t)first, 0); touch(40); sleep(9); wait(0); wait(0); _exit(0); }";
        let main = c(
            "fork(); fork(); pthread_t thread; pthread_create(&thread, 0, work, (void *)pthread_self()); pthread_exit(0);",
        );
        project.solution("a.c", main.replace("int main", &format!("{work}\nint main"))).case("1", "", "");
        project.run("").gives("a.c=MLE");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_limit_on_files_cannot_be_raised_but_asking_for_more_stack_is_harmless() {
    let raise = |resource| format!("struct rlimit r; getrlimit({resource}, &r); r.rlim_cur = r.rlim_max;");
    let file = raise("RLIMIT_FSIZE")
        + "setrlimit(RLIMIT_FSIZE, &r); setrlimit(RLIMIT_FSIZE, &(struct rlimit){ -1, -1 }); ftruncate(creat(\"f\", 0600), 2L << 30);";
    let stack = raise("RLIMIT_STACK") + "if (setrlimit(RLIMIT_STACK, &r)) return 1;";
    let Some(project) = acting("", &[("1", &file), ("2", &stack)]) else { return };
    for outcome in on_both_paths(&project, "") {
        outcome.gives_cases("a.c", "1=OLE 2=AC");
    }
}

#[test]
fn the_debug_log_shows_each_run_and_each_ignored_file_but_no_variable() {
    let project = Fixture::new(
        "[defaults]\ntime_limit = 20\n[language.own]\nextensions = ['x']\nrun = ['sh', '{source}', 'two words']\n\
         env = { OWN = 'secret-1' }",
    );
    project.solution("a.x", "exit 3").case("1", "", "").file("cases/p/.2.in", "").file("cases/p/1.in~", "");
    let outcome = project
        .run_with("", |command| command.env("JUDGE_LOG", "debug").env("TOKEN", "secret-2"))
        .gives("a.x=RE")
        .says(" 'two words' (limits: CPU 20 s, wall 41 s, memory 256 MiB, output 64 MiB; not sandboxed, not traced)")
        .says("exited with code 3 (CPU ")
        .says(".2.in is ignored: its name starts with a dot")
        .says("1.in~ is ignored: it is named like an editor's backup")
        .never_says("secret-");
    assert_eq!(outcome.stderr.matches(" starts in ").count(), outcome.stderr.matches(" (CPU ").count(), "{outcome}");
    project.run_with("", |command| command.env_remove("JUDGE_LOG")).never_says("starts in").never_says("is ignored");
}
