//! The main job, with programs in Python and C, which every system has. CI also runs these under Wine.

use std::fs;
use std::time::Duration;

use crate::support::{Fixture, PYTHON, TEMPORARY, eventually, has};

/// Without the flags that an old compiler lacks.
const PLAIN_C: &str = "[language.c]\ncompile = ['gcc', '-O1', '{source}', '-o', '{binary}']\n";

const SUM: &str = "print(sum(map(int, input().split())))";

/// Takes a kilobyte of stack for each unit of its input.
const RECURSION: &str = "int f(int n) { volatile char pad[1000]; pad[n % 999] = 1; return n ? f(n - 1) + pad[n % 999] : 0; }\n\
                         int main() { int n; if (scanf(\"%d\", &n)) printf(\"%d\\n\", f(n)); return 0; }";

fn project(config: &str) -> Option<Fixture> {
    has(&[PYTHON, "gcc"]).then(|| Fixture::new(&format!("{config}\n{PLAIN_C}")))
}

fn c(text: &str) -> String {
    format!("#include <stdio.h>\n#include <stdlib.h>\n{text}\n")
}

fn leftovers(project: &Fixture) -> usize {
    fs::read_dir(project.outside("tmp")).unwrap().count()
}

#[test]
fn each_verdict_is_given() {
    let Some(project) = project("[defaults]\ntime_limit = 2\nmemory_limit = '128MiB'\noutput_limit = '1MiB'") else {
        return;
    };
    project.case("1", "1 2\n", "3\n");
    project.solution("ac.py", SUM).solution("wa.py", "print(4)").solution("re.py", "print(3); exit(-1)");
    project.solution("ce.c", "int main( {").solution("ce.py", "def");
    project.solution("ole.py", "print('3' * 3_000_000)");
    project.solution("mle.py", "import time; kept = b'3' * 300_000_000; time.sleep(9)");
    project.solution("idle.py", "import time; time.sleep(30); print(3)");
    project.solution("busy.py", "import time\nend = time.time() + 30\nwhile time.time() < end: pass\nprint(3)");
    let outcome = project.run("").exits(1);
    let outcome =
        outcome.gives("ac.py=AC busy.py=TLE ce.c=CE ce.py=CE idle.py=TLE mle.py=MLE ole.py=OLE re.py=RE wa.py=WA");
    assert!(outcome.figure("busy.py", 0, "cpu_ms") > 0.0 && outcome.figure("idle.py", 0, "idle_ms") > 0.0);
    outcome.says("solutions/p/ce.c:1").says("cases/p/1.in");
    project.file("cases/p/2.in", "1 1").run("p/ac --case 2").gives("ac.py=NOANS");
    assert_eq!(leftovers(&project), 0);
}

#[test]
fn a_crash_is_named_and_a_deep_recursion_has_its_stack() {
    let Some(project) = project("[defaults]\ntime_limit = 30\nmemory_limit = '1GiB'") else { return };
    project.case("1", "100000", "100000").solution("deep.c", c(RECURSION));
    project.solution("null.c", c("int main() { int *volatile nowhere = 0; return *nowhere; }"));
    let outcome = project.run("").gives("deep.c=AC null.c=RE").says("invalid memory access");
    if cfg!(windows) {
        outcome.says("access violation");
        project.solution("raise.c", "#include <windows.h>\nint main() { RaiseException(0xC00000FD, 0, 0, 0); }");
        project.run("p/raise").gives("raise.c=RE").says("a stack overflow");
    }
}

#[test]
#[cfg(windows)]
fn too_deep_a_recursion_is_a_stack_overflow() {
    let Some(project) = project("[defaults]\ntime_limit = 30\nmemory_limit = '1GiB'") else { return };
    project.case("1", "600000", "600000").solution("deep.c", c(RECURSION));
    project.run("").gives("deep.c=RE").says("a stack overflow");
}

#[test]
fn lines_that_are_printed_in_the_systems_way_match_exactly() {
    let Some(project) = project("[defaults]\ncompare = 'exact'\ntime_limit = 30") else { return };
    project.case("crlf", "1 2\r\n", "3\r\n").case("lf", "1 2\n", "3\n").solution("a.py", SUM);
    project.solution("b.c", c("int main() { puts(\"3\"); return 0; }"));
    project.solution("c.c", c("int main() { puts(\"3\\r\"); return 0; }"));
    project.run("").gives("a.py=AC b.c=AC c.c=WA");

    project.file("cases/p/new.in", "2 2\n").judge("bless p/a").exits(0);
    assert_eq!(project.read("cases/p/new.out"), "4\n");
}

#[test]
fn raw_cases_that_are_compared_exactly_keep_every_byte() {
    let Some(project) = project("[defaults]\ncompare = 'exact'\ninput = 'raw'\ntime_limit = 30") else { return };
    project.solution("a.py", "import sys; sys.stdout.buffer.write(sys.stdin.buffer.read())");
    let bytes = b"a\r\n\x1a\0\xff\r";
    project.case("1", bytes, bytes).case("2", "a\r\n", "a\n").run("").gives_cases("a.py", "1=AC 2=WA");
}

#[test]
fn much_input_output_and_stderr_at_once_cannot_deadlock() {
    let Some(project) = project("[defaults]\ntime_limit = 30\ncompare = 'exact'") else { return };
    let text = "123456789 ".repeat(100) + "\n";
    project.solution("a.py", "import sys\nfor line in sys.stdin: sys.stderr.write(line); sys.stdout.write(line)");
    project.case("1", text.repeat(3000), text.repeat(3000)).run("").exits(0);
}

#[test]
fn a_checker_a_validator_and_a_generator_do_their_parts() {
    let config = "[puzzle.p]\ntime_limit = 30\nchecker = 'check.py'\nvalidator = 'valid.py'\ngenerator = 'make.py'\n\
                  reference = 'right'\ninput = 'raw'";
    let Some(project) = project(config) else { return };
    let checker =
        "import sys\nif abs(int(open(sys.argv[2]).read())) != int(open(sys.argv[3]).read()): sys.exit('too far')";
    project.file("check.py", checker).file("make.py", "print(5, 6)");
    project.file("valid.py", "import sys; assert b'\\r' not in sys.stdin.buffer.read()");
    project.solution("right.py", SUM).solution("signed.py", "print(-3)").solution("wrong.py", "print(4)");
    project.case("1", "1 2\n", "3\n").run("").gives("right.py=AC signed.py=AC wrong.py=WA").says("too far");
    project.judge("stress p/signed").exits(1);
    project.case("1", "1 2\r\n", "3\n").run("p/right --case 1").gives("right.py=JE").says("not a valid input");
}

#[test]
fn an_interactor_is_heard_and_a_missing_flush_is_seen() {
    let Some(project) = project("[puzzle.p]\ntime_limit = 2\ninteractor = 'ask.py'") else { return };
    let interactor = "import sys\nfor n in range(50):\n    print(n, flush=True)\n    \
                      if sys.stdin.buffer.readline() != b'%d\\n' % (n * n): sys.exit('not the square')";
    let squares = |line: &str| format!("import sys\nfor _ in range(50): n = int(sys.stdin.readline()); {line}");
    project.file("ask.py", interactor).case("1", "", "");
    project.solution("right.py", squares("print(n * n, flush=True)")).solution("crash.py", "input(); exit(3)");
    project.solution("wrong.py", squares("print(n + n, flush=True)")).solution("mute.py", squares("print(n * n)"));
    let outcome = project.run("").gives("crash.py=RE mute.py=TLE right.py=AC wrong.py=WA");
    outcome.says("not the square").says("Is a flush missing");
}

#[test]
fn a_checker_gets_what_the_interactor_wrote() {
    let Some(project) = project("[puzzle.p]\ntime_limit = 30\ninteractor = 'ask.py'\nchecker = 'check.py'") else {
        return;
    };
    project.file("ask.py", "import sys; open(sys.argv[2], 'w').write(input())").case("1", "", "7");
    project.file("check.py", "import sys; sys.exit(open(sys.argv[2]).read() != open(sys.argv[3]).read())");
    project.solution("a.py", "print(7)").solution("b.py", "print(8)").run("").gives("a.py=AC b.py=WA");
}

#[test]
fn a_side_may_close_its_output_and_go_on_listening() {
    let Some(project) = project("[puzzle.p]\ntime_limit = 30\ninteractor = 'ask.py'") else { return };
    project.file("ask.py", "import sys; print(len(sys.stdin.read()))").case("1", "", "");
    project.solution("a.py", "import os; os.write(1, b'abc'); os.close(1); assert input() == '3'").run("").exits(0);
}

#[test]
fn both_sides_may_say_more_than_a_pipe_holds_before_they_listen() {
    let Some(project) = project("[puzzle.p]\ntime_limit = 30\ninteractor = 'ask.py'") else { return };
    project.file("ask.py", "print('a' * 999_999, flush=True); assert input() == 'b' * 999_999").case("1", "", "");
    project.solution("a.py", "print('b' * 999_999, flush=True); assert input() == 'a' * 999_999");
    project.run("").exits(0);
}

#[test]
fn named_files_stand_for_the_streams_and_are_held_to_a_size() {
    let config = "[defaults]\ninput_file = 'p.in'\noutput_file = 'p.out'\ncompare = 'exact'\ntime_limit = 30";
    let Some(project) = project(&format!("{config}\noutput_limit = '1MiB'")) else { return };
    project.solution("files.py", "print(sum(map(int, open('p.in').read().split())), file=open('p.out', 'w'))");
    project.solution("streams.py", "print(3)").case("1", "1 2\n", "3\n");
    // Python would take a refused write for an error of its own.
    let vast = "static char block[1 << 20];\nint main() { FILE *notes = fopen(\"notes\", \"wb\"); int i;\n\
                for (i = 0; i < 70; i++) fwrite(block, 1, sizeof block, notes); return 0; }";
    project.solution("vast.c", c(vast));
    project.run("").gives("files.py=AC streams.py=WA vast.c=OLE").says("p.out is missing");
}

#[test]
fn paths_may_have_spaces_and_any_letters_and_names_keep_their_slashes() {
    let Some(project) = project("") else { return };
    let inner = "my judge's 卡片/é";
    project.file(format!("{inner}/judge.toml"), format!("[defaults]\ntime_limit = 30\n{PLAIN_C}"));
    project.file(format!("{inner}/solutions/abc/a/解 答.py"), SUM);
    project.file(format!("{inner}/solutions/abc/a/b.c"), c("int main() { puts(\"4\"); return 0; }"));
    project.file(format!("{inner}/cases/abc/a/large/it's 1.in"), "1 2\n");
    project.file(format!("{inner}/cases/abc/a/large/it's 1.out"), "3\n");
    let temporary = project.outside("用户 tmp");
    fs::create_dir(&temporary).unwrap();
    let outcome = project.run_with("", |command| command.current_dir(project.path(inner)).env(TEMPORARY, &temporary));
    let quoted = if cfg!(windows) { "'large/it''s 1'" } else { r"'large/it'\''s 1'" };
    let outcome = outcome.gives("b.c=WA 解 答.py=AC").gives_cases("b.c", "large/it's 1=WA");
    outcome.says("on cases/abc/a/large/it's 1.in").says(&format!("judge run abc/a/b --case {quoted}"));

    let native = |path: &str| path.replace('/', std::path::MAIN_SEPARATOR_STR);
    let selected = project.run_with("", |command| {
        command.arg("-C").arg(project.path(inner)).args([
            native("abc/a/解 答"),
            "--case".into(),
            native("large/it's 1"),
        ])
    });
    selected.exits(0).gives("解 答.py=AC");
}

#[test]
fn a_build_is_reused_until_its_header_changes_or_the_cache_is_cleaned() {
    let Some(project) = project("[defaults]\ntime_limit = 30") else { return };
    project.solution("a.c", c("#include \"_n.h\"\nint main() { printf(\"%d\", N); return 0; }")).case("1", "", "1");
    project.solution("_n.h", "#define N 1").run("").exits(0);
    let builds =
        || Vec::from_iter(project.files("../cache/judge-builds").into_iter().filter(|name| name.contains("program")));
    let first = builds();
    project.run("").exits(0);
    assert!(first.len() == 1 && builds() == first, "{first:?}");
    project.solution("_n.h", "#define N 2").run("").gives("a.c=WA");
    project.judge("clean").exits(0);
    assert!(builds().is_empty());
}

/// A child that beats for half a minute, so that it can be seen to have been killed.
fn start_child(project: &Fixture) -> String {
    let beat = "import sys, time\nfor _ in range(1500): open(sys.argv[1], 'a').write('.'); time.sleep(0.02)\n\
                open(sys.argv[1], 'a').write('survived')";
    format!(
        "import os, subprocess, sys, time\nbeats = {:?}\nsubprocess.Popen([sys.executable, '-c', {beat:?}, beats])\n\
         while not os.path.exists(beats): time.sleep(0.01)\n",
        project.outside("beats")
    )
}

fn assert_child_is_killed(project: &Fixture) {
    let beats = || fs::read_to_string(project.outside("beats")).unwrap();
    eventually("the child is still", || {
        let before = beats();
        std::thread::sleep(Duration::from_millis(500));
        beats() == before
    });
    assert!(!beats().contains("survived"));
}

#[test]
fn a_run_leaves_no_process_and_no_file() {
    let Some(project) = project("[defaults]\ntime_limit = 60") else { return };
    let litter = "assert not os.listdir(); os.makedirs('a/b'); open('a/b/c', 'w').close(); os.chmod('a/b/c', 0o400)";
    project.solution("a.py", start_child(&project) + litter).case("1", "1", "").case("2", "2", "");
    project.run("-j1").exits(0);
    assert_child_is_killed(&project);
    assert_eq!(leftovers(&project), 0);
}

#[test]
fn a_judge_that_is_killed_takes_its_programs_with_it() {
    let Some(project) = project("[defaults]\ntime_limit = 60") else { return };
    project.solution("a.py", start_child(&project) + "time.sleep(30)").solution("b.py", "").case("1", "", "");
    let judge = project.start(project.command(&["p/a"]));
    eventually("the child starts", || project.outside("beats").exists());
    // Another judge must spare the folder of one that is alive.
    project.run("p/b").exits(0);
    assert_eq!(leftovers(&project), 1);
    drop(judge);
    assert_child_is_killed(&project);
    if cfg!(windows) {
        project.run("p/b").exits(0);
    }
    eventually("its folder is gone", || leftovers(&project) == 0);
}

#[test]
#[cfg(not(target_os = "linux"))]
fn the_sandbox_is_refused() {
    let Some(project) = project("") else { return };
    project
        .solution("a.py", SUM)
        .case("1", "1 2", "3")
        .judge("--sandbox")
        .exits(2)
        .says("the sandbox is not available");
}

#[test]
#[cfg(windows)]
fn a_python_that_only_opens_the_store_is_passed_over_for_the_launcher() {
    let Some(project) = project("[defaults]\ntime_limit = 30") else { return };
    let real = project.finish(project.program(PYTHON).args(["-c", "import sys; print(sys.executable)"])).stdout;
    project.solution("a.py", SUM).case("1", "1 2", "3").file("bin/python.bat", "@exit /b 9009\r\n");
    let run = || project.run_with("", |command| command.env("PATH", project.path("bin")));
    run().gives("a.py=JE").says("`py -3`");
    project.file("bin/py.bat", format!("@echo {}\r\n", real.trim()));
    run().gives("a.py=AC");
}

#[test]
#[cfg(windows)]
fn names_that_windows_would_misread_are_refused() {
    let project = Fixture::new("");
    project.judge("new aux").exits(2).says("reserves that name for a device");
    project.judge("new c:up").exits(2).says("allows none of");
    project.judge("--output-file a:stream").exits(2).says("allows none of");
}

#[test]
fn a_name_that_the_compiler_cannot_open_is_not_the_solutions_fault() {
    let Some(project) = project("[defaults]\ntime_limit = 30") else { return };
    let outcome = project.solution("解答.c", "int main() { return 0; }").case("1", "", "").run("");
    if outcome.code != Some(0) {
        assert!(cfg!(windows) && outcome.stdout.contains("code page"), "{outcome}");
        outcome.gives("解答.c=JE");
    }
}

#[test]
#[cfg(windows)]
fn testlib_is_told_that_lines_end_as_on_linux() {
    let Some(project) = project("[puzzle.p]\ntime_limit = 30\nvalidator = 'valid.c'") else { return };
    project.file("testlib.h", "#ifndef FOR_LINUX\n#error it would demand CRLF\n#endif");
    project.file("valid.c", "#include \"testlib.h\"\nint main() { return 0; }");
    project.solution("a.py", SUM).case("1", "1 2\n", "3\n").run("").exits(0);
}

#[test]
#[cfg(windows)]
fn a_member_of_a_zip_cannot_name_a_drive() {
    let project = Fixture::new("");
    project.solution("a.py", SUM).case("1", "1 2", "3");
    let mut zip = zip::ZipWriter::new(fs::File::create(project.path("cases/p/more.zip")).unwrap());
    zip.start_file("a/C:2.in", zip::write::SimpleFileOptions::default()).unwrap();
    zip.finish().unwrap();
    project.run("").exits(2).says("at the member `a/C:2.in`, the name cannot be used");
}

#[test]
fn clean_spares_the_build_of_a_running_judge() {
    let Some(project) = project("[defaults]\ntime_limit = 60") else { return };
    let [started, cleaned] = ["started", "cleaned"].map(|name| project.outside(name));
    let waiting = format!(
        "import os, time\nopen({started:?}, 'w').close()\nfor _ in range(3000): os.path.exists({cleaned:?}) or time.sleep(0.01)"
    );
    let mut judge = project.solution("a.py", waiting).case("1", "", "").start(project.command(&[]));
    eventually("the case starts", || started.exists());
    project.judge("clean").exits(0).says("kept 1 build that a running judge needs");
    project.file("../cleaned", "");
    assert_eq!(judge.wait(), Some(0), "{}", judge.log());
    project.judge("clean").exits(0).never_says("kept");
}

#[test]
fn a_checker_that_may_have_stopped_at_a_ctrl_z_gives_no_pass() {
    let Some(project) = project("[puzzle.p]\ntime_limit = 30\nchecker = 'check.c'") else { return };
    let checker =
        "int main(int n, char **a) { char more; return fscanf(fopen(a[2], \"r\"), \"%d %c\", &n, &more) != 1; }";
    project.file("check.c", c(checker)).case("1", "1 2\n", "3\n");
    project.solution("a.py", SUM).solution("junk.py", "print('3\\n\\x1ajunk')");
    if cfg!(windows) {
        project.run("").gives("a.py=AC junk.py=JE").says("Ctrl-Z");
    } else {
        project.run("").gives("a.py=AC junk.py=WA");
    }
}

#[test]
fn one_folder_under_two_spellings_is_not_two_puzzles() {
    let Some(project) = project("[puzzle.sum]\ncompare = 'exact'") else { return };
    project.file("solutions/Sum/a.py", "print('3 ')").file("cases/sum/1.in", "1 2").file("cases/sum/1.out", "3\n");
    if project.path("solutions/sum").exists() {
        project.judge("").exits(2).says("`Sum` and `sum` are one puzzle");
    } else {
        project.run("").never_says("are one puzzle").never_says("AC");
    }
}

#[test]
fn files_that_explorer_leaves_are_ignored() {
    let Some(project) = project("[defaults]\ntime_limit = 30") else { return };
    project.solution("a.py", SUM).case("1", "1 2\n", "3\n");
    project.file("cases/p/Thumbs.db", "x").file("cases/p/desktop.ini", "x").run("").exits(0).never_says("warning");
}

#[test]
#[cfg(windows)]
fn a_new_case_may_be_named_with_backslashes() {
    let project = Fixture::new("");
    project.solution("a.py", SUM).file("mine.txt", "1 2\n");
    project.finish(&mut project.command(&["add", "p", "large\\2", "--input", "mine.txt"])).exits(0);
    assert_eq!(project.read("cases/p/large/2.in"), "1 2\n");
}

#[test]
fn merge_expands_the_wildcards_that_a_shell_has_left() {
    let Some(project) = project("[defaults]\ntime_limit = 30") else { return };
    project.solution("a.py", SUM).case("1", "1 2\n", "3\n").case("2", "2 2\n", "4\n");
    project.judge("--shard 1/2 --json shards/1.json").exits(0);
    project.judge("--shard 2/2 --json shards/2.json").exits(0);
    project.judge("merge shards/*.json").exits(0).says("2 runs");
    project.judge("merge shards/*.txt").exits(2).says("shards/*.txt");
}

#[test]
#[cfg(windows)]
fn a_folder_of_headers_that_the_compiler_may_not_spell_is_named() {
    let config = "[language.c]\ncompile = ['gcc', '-I{root}/日本', '{source}', '-o', '{binary}']";
    let Some(project) = has(&["gcc"]).then(|| Fixture::new(config)) else { return };
    project.solution("a.c", "#include <lost.h>").case("1", "", "").run("").gives("a.c=CE").says("code page");
}
