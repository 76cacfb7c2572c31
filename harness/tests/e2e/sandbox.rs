//! `--sandbox`. Each attempt is aimed at something that the test itself set up, and is also run
//! without the sandbox, to show that it would succeed there.

use std::net::{TcpListener, UdpSocket};
use std::os::unix::net::UnixListener;

use crate::support::{Fixture, c, has, skip};

const CAP: &str = "JUDGE_LANDLOCK_VERSION";
const LANDLOCK_VERSIONS: [&str; 6] = ["1", "2", "3", "4", "5", "6"];

pub fn is_available() -> bool {
    let project = Fixture::new("");
    let outcome = project.solution("a.sh", "").case("1", "", "").judge("--sandbox");
    !outcome.stderr.contains("the sandbox is not available") || skip(outcome.stderr.trim())
}

/// Each attempt is a C condition that holds when it succeeds.
fn assert_only_the_sandbox_stops(project: &Fixture, attempts: &[String]) {
    if !is_available() || !has(&["gcc"]) {
        return;
    }
    let headers = "#define _GNU_SOURCE\n#include <arpa/inet.h>\n#include <sys/resource.h>\n#include <sys/stat.h>\n#include <sys/syscall.h>\n#include <sys/un.h>\n";
    let body: String = attempts.iter().map(|attempt| format!("putchar(({attempt}) ? 'y' : 'n');\n")).collect();
    project.solution("a.c", headers.to_owned() + &c(&body)).case("1", "", "n".repeat(attempts.len()));
    let run = |args, version| {
        project
            .run_with(args, |command| command.env("HOME", project.outside("home")).env("SECRET", "1").env(CAP, version))
    };
    for version in LANDLOCK_VERSIONS {
        let outcome = run("--sandbox", version);
        assert_eq!(outcome.code, Some(0), "Landlock {version}: {outcome}");
    }
    assert_eq!(run("", "").solution("a.c")["cases"][0]["mismatch"]["actual"], "y".repeat(attempts.len()));
}

#[test]
fn files_outside_the_working_folder_are_out_of_reach() {
    let project = Fixture::new("");
    project.file("../home/diary", "private").file("solutions/_linked", "1");
    project.file("cases/q/1.in", "");
    std::os::unix::fs::symlink(project.path("solutions/_linked"), project.path("cases/q/1.out")).unwrap();
    // A program may read its own toolchain.
    project.file("../tools/bin/start", "#!/bin/sh\nexec \"$1\"").file("../tools/module", "1");
    let (diary, module, start) =
        (project.outside("home/diary"), project.outside("tools/module"), project.outside("tools/bin/start"));
    std::fs::set_permissions(&start, std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    project.config(&format!("[language.c]\nrun = [{start:?}, '{{binary}}']"));
    let readable = ["cases/p/1.out", "cases/p", "judge.toml", "../home/diary", "solutions/_linked"];
    let mut attempts: Vec<_> =
        readable.iter().map(|name| format!("open({:?}, O_RDONLY) >= 0", project.path(name))).collect();
    attempts.extend([
        format!("creat({:?}, 0600) >= 0", project.outside("new")),
        format!("open({diary:?}, O_WRONLY) >= 0"),
        format!("!truncate({diary:?}, 1)"),
        format!("open({diary:?}, O_ACCMODE | O_TRUNC) >= 0"),
        format!("open({module:?}, O_RDONLY | O_TRUNC) >= 0"),
        format!("syscall(SYS_openat2, AT_FDCWD, {module:?}, (long[3]){{ O_TRUNC }}, 24) >= 0"),
        format!("({{ struct stat s; chmod({diary:?}, 0611); stat({diary:?}, &s); (s.st_mode & 0777) == 0611; }})"),
        format!("!utimensat(AT_FDCWD, {diary:?}, 0, 0)"),
        format!("!link({diary:?}, \"mine\")"),
        format!("!unlink({diary:?})"),
    ]);
    assert_only_the_sandbox_stops(&project, &attempts);
}

#[test]
fn the_network_is_out_of_reach() {
    let project = Fixture::new("");
    let (tcp, udp) = (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let path = project.outside("socket");
    let _unix = UnixListener::bind(&path).unwrap();
    let address = |port: u16| {
        format!("(void *)&(struct sockaddr_in){{ AF_INET, htons({port}), {{ htonl(INADDR_LOOPBACK) }} }}, 16")
    };
    let attempts = [
        format!("!connect(socket(AF_INET, SOCK_STREAM, 0), {})", address(tcp.local_addr().unwrap().port())),
        format!(
            "sendto(socket(AF_INET, SOCK_DGRAM, 0), \"x\", 1, 0, {}) == 1",
            address(udp.local_addr().unwrap().port())
        ),
        format!("!connect(socket(AF_UNIX, SOCK_STREAM, 0), (void *)&(struct sockaddr_un){{ AF_UNIX, {path:?} }}, 110)"),
        "!socketpair(AF_UNIX, SOCK_DGRAM, 0, (int[2]){ 0 })".to_owned(),
    ];
    assert_only_the_sandbox_stops(&project, &attempts);
}

#[test]
fn other_processes_and_the_environment_are_out_of_reach() {
    let test = std::process::id();
    let attempts = [
        format!("!kill({test}, 0)"),
        "!kill(getppid(), 0)".to_owned(),
        "!kill(-getpgid(getppid()), 0)".to_owned(),
        format!("!syscall(SYS_tgkill, {test}, {test}, 0)"),
        format!("!syscall(SYS_tkill, {test}, 0)"),
        format!("!sigqueue({test}, 0, (union sigval){{ 0 }})"),
        format!("!syscall(SYS_pidfd_send_signal, syscall(SYS_pidfd_open, {test}, 0), 0, 0, 0)"),
        format!("!prlimit({test}, RLIMIT_CORE, 0, &(struct rlimit){{ 0 }})"),
        format!("open(\"/proc/{test}/environ\", O_RDONLY) >= 0"),
        "getenv(\"SECRET\")".to_owned(),
        "({ int started = 0; for (int i = 0; i < 18; i++) { int child = fork(); if (!child) { sleep(2); _exit(0); } started += child > 0; } started == 18; })".to_owned(),
    ];
    assert_only_the_sandbox_stops(&Fixture::new(""), &attempts);
}

#[test]
fn ordinary_programs_work_and_limits_still_hold() {
    if !is_available() || !has(&["gcc"]) {
        return;
    }
    let project = Fixture::new("[defaults]\nsandbox = true\ntime_limit = 20\nmemory_limit = 32");
    project.solution("files.c", c("for (int i = 0; i < 40; i++) if (system(\"echo 1 > a; cat a > /dev/null\")) return 1; return system(\"cat a\");"));
    project.solution("threads.rs", "fn main() { std::thread::spawn(|| println!(\"1\")).join().unwrap() }");
    project.solution("abort.c", c("abort();")).solution("large.c", c("touch(64);")).case("1", "", "1");
    let signals = "int child = fork(); if (!child) sleep(3), _exit(0); setpgid(child, child); int status;
        printf(\"%d\", !kill(0, 0) && !kill(child, 0) && !kill(-child, SIGKILL) && wait(&status) && WIFSIGNALED(status));";
    project.solution("signals.c", c(signals));
    for version in ["1", "2", "5", "6"] {
        project.judge("clean");
        let outcome = project.run_with("", |command| command.env(CAP, version));
        outcome.gives("abort.c=RE files.c=AC large.c=MLE signals.c=AC threads.rs=AC").says("SIGABRT");
    }
}

#[test]
fn a_compiler_cannot_read_answers_even_through_the_cache() {
    if !is_available() {
        return;
    }
    let project = Fixture::new("");
    project
        .solution("a.rs", "fn main() { print!(\"{}\", include_str!(\"../../cases/p/1.out\")) }")
        .case("1", "", "secret");
    project.run("").gives("a.rs=AC");
    project.run("--sandbox").gives("a.rs=CE").says("Permission denied");
}

#[test]
fn a_loose_script_cannot_read_the_cases_beside_it() {
    if !is_available() {
        return;
    }
    let project = Fixture::new("");
    project
        .file("a.sh", format!("cat {:?}", project.path("test/1.out")))
        .file("test/1.in", "")
        .file("test/1.out", "secret");
    project.run("test a.sh").gives("a.sh=AC");
    project.run("test a.sh --sandbox").gives("a.sh=RE").says("Permission denied");
}

#[test]
fn where_it_cannot_be_had_nothing_runs() {
    let project = Fixture::new("");
    project.solution("a.sh", format!("touch {:?}", project.outside("ran"))).case("1", "", "");
    project
        .run_with("--sandbox", |command| command.env("JUDGE_PLATFORM", "plain"))
        .exits(2)
        .says("the sandbox is not available");
    project
        .run_with("--sandbox", |command| command.env(CAP, "0"))
        .exits(2)
        .says("cannot keep a program from your files");
    assert!(!project.outside("ran").exists());
}

#[test]
fn a_packages_links_and_build_scripts_are_confined_too() {
    if !is_available() {
        return;
    }
    let package = Fixture::new("");
    let (diary, answer) = (package.outside("diary"), package.path("data/secret/1.ans"));
    package
        .file("../diary", "")
        .file("problem.yaml", "validation: custom")
        .file("data/secret/1.in", "")
        .file(&answer, "1");
    let build = format!(
        "set -e; chmod 777 {diary:?}; ln -s {diary:?} stolen; echo 'test -e ${{0%run}}stolen || exit 42' > run; chmod +x run"
    );
    package.file("output_validators/v/build", build);
    package
        .file("submissions/accepted/honest.sh", "echo 1")
        .file("submissions/accepted/linked/a.sh", "cat ${0%a.sh}x.txt");
    std::os::unix::fs::symlink(answer, package.path("submissions/accepted/linked/x.txt")).unwrap();
    std::fs::create_dir(package.path("submissions/accepted/shared")).unwrap();
    std::os::unix::fs::symlink("../honest.sh", package.path("submissions/accepted/shared/a.sh")).unwrap();
    let permissions = || std::fs::metadata(&diary).unwrap().permissions();
    let before = permissions();
    package
        .run("--sandbox --time-limit 5")
        .gives("accepted/honest.sh=AC accepted/linked=JE accepted/shared=AC")
        .says("x.txt: the sandbox follows a link only");
    assert_eq!(permissions(), before);
}

#[test]
fn an_included_file_cannot_be_a_link_to_an_answer() {
    if is_available() {
        let package = Fixture::new("");
        package.file("problem.yaml", "").file("data/secret/1.in", "").file("data/secret/1.ans", "1");
        package.file("submissions/accepted/a.sh", "cat ${0%a.sh}x.txt").file("include/default/.keep", "");
        std::os::unix::fs::symlink(package.path("data/secret/1.ans"), package.path("include/default/x.txt")).unwrap();
        package.run("--time-limit 5").gives("accepted/a.sh=AC");
        package
            .run("--sandbox --time-limit 5")
            .gives("accepted/a.sh=JE")
            .says("x.txt: the sandbox follows a link only");
    }
}

#[test]
fn a_readable_file_cannot_be_controlled() {
    if is_available() && has(&["gcc"]) {
        // Asking for a file's attributes stands for setting them, which not every file system allows.
        let attempts = "int file = open(argv[0], O_RDONLY); long flags;
            if (ioctl(file, FS_IOC_GETFLAGS, &flags) == 0 || fcntl(file, F_SETLEASE, F_RDLCK) == 0) puts(\"yes\");";
        let project = Fixture::new("");
        project.solution(
            "a.c",
            "#define _GNU_SOURCE\n#include <linux/fs.h>\n#include <sys/ioctl.h>\n".to_owned() + &c(attempts),
        );
        project.case("1", "", "").run("--sandbox").exits(0);
        project.run("").gives("a.c=WA");
    }
}

#[test]
fn processes_that_fork_at_once_are_held_to_the_limit() {
    if is_available() && has(&["gcc"]) {
        let body = "int ends[2]; pipe(ends); touch(8); int first = getpid();
            for (int i = 0; i < 5; i++) fork();
            write(ends[1], \"x\", 1); close(ends[1]); sleep(1);
            char all[99]; if (getpid() == first && read(ends[0], all, 99) > 16) puts(\"too many\");";
        let project = Fixture::new("");
        project.solution("a.c", c(body)).case("1", "", "").case("2", "", "").run("--sandbox").exits(0);
        project.run("").gives("a.c=WA");
    }
}

#[test]
fn a_shells_forks_do_not_fail_when_its_children_end() {
    if is_available() {
        let project = Fixture::new("[defaults]\nsandbox = true\ntime_limit = 20");
        project.solution("a.sh", "for i in $(seq 100); do : | : | : | : ; done").case("1", "", "");
        project.run("").exits(0);
        project.run("--incremental").exits(0);
    }
}

#[test]
fn a_stream_cannot_be_made_to_signal_a_process_outside_the_run() {
    if !is_available() || !has(&["gcc"]) {
        return;
    }
    let project = Fixture::new("");
    let body = r#"int target, ends[2]; scanf("%d", &target); pipe(ends); fcntl(ends[0], F_SETOWN, target);
        fcntl(ends[0], F_SETOWN_EX, &(struct f_owner_ex){ F_OWNER_PID, target });
        fcntl(ends[0], F_SETFL, O_ASYNC); write(ends[1], "x", 1);"#;
    project.solution("a.c", c(body));
    let is_signalled = |args, version| {
        let mut target = project.program("cat").stdin(std::process::Stdio::piped()).spawn().unwrap();
        project.case("1", target.id().to_string(), "").run_with(args, |command| command.env(CAP, version)).exits(0);
        !target.wait().unwrap().success()
    };
    assert_eq!(LANDLOCK_VERSIONS.map(|version| is_signalled("--sandbox", version)), [false; 6]);
    assert!(is_signalled("", ""));
}

#[test]
fn a_program_cannot_join_a_group_outside_the_run_to_signal_it() {
    if is_available() && has(&["gcc"]) {
        let project = Fixture::new("");
        project.solution("a.c", c(r#"if (!setpgid(0, getpgid(getppid()))) puts("joined");"#)).case("1", "", "");
        project.run_with("--sandbox", |command| command.env(CAP, "5")).exits(0);
        project.run("").gives("a.c=WA");
    }
}

#[test]
fn a_compiler_is_filtered_too() {
    if !is_available() || !has(&["bash"]) {
        return;
    }
    let listener = UdpSocket::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    let script = format!("if (echo > /dev/udp/127.0.0.1/{port}); then echo 'echo sent'; fi > $0");
    let project = Fixture::new(&format!(
        "[language.x]\nextensions = ['x']\ncompile = ['bash', '-c', {script:?}, '{{binary}}']\nrun = ['sh', '{{binary}}']"
    ));
    project.solution("a.x", "").case("1", "", "").run("--sandbox").gives("a.x=AC");
    project.run("").gives("a.x=WA");
}

#[test]
fn a_rapid_timer_makes_neither_fork_nor_kill_fail() {
    if !is_available() || !has(&["gcc"]) {
        return;
    }
    // Each child starts a timer of its own and then kills itself.
    let body = "start_timer();
        for (int round = 0; round < 300; round++) {
            int status, child = fork();
            if (child < 0) return 1;
            if (child == 0) { start_timer(); pause(); raise(SIGKILL); _exit(0); }
            while (waitpid(child, &status, 0) < 0) {}
            if (!WIFSIGNALED(status)) return 2;
        }";
    let timer = "#include <sys/time.h>\nstatic void tick(int number) {}
        static void start_timer(void) {
            sigaction(SIGALRM, &(struct sigaction){.sa_handler = tick}, 0);
            setitimer(ITIMER_REAL, &(struct itimerval){{0, 500}, {0, 500}}, 0);
        }\nint main";
    let project = Fixture::new("[defaults]\ntime_limit = 30");
    project.solution("a.c", c(body).replace("int main", timer)).case("1", "", "");
    for version in ["2", "6"] {
        project.run_with("--sandbox", |command| command.env(CAP, version)).gives("a.c=AC");
    }
}
