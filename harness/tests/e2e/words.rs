//! What a solution prints, or its source quotes, never changes a verdict.

use crate::support::{Fixture, has};

#[test]
fn talk_of_memory_does_not_turn_a_crash_into_mle() {
    if !has(&["python3", "g++"]) {
        return;
    }
    let project = Fixture::new("");
    let cpp = |body: &str| format!("#include <cstdio>\n#include <cstdlib>\nint main(int n, char **) {{ {body} }}");
    for (name, source) in [
        ("a-handles.py", "try:\n    int('x')\nexcept (ValueError, MemoryError): raise KeyError(1)".to_owned()),
        ("b-echoes.py", "import sys\nsys.exit(sys.stdin.read())".to_owned()),
        ("c-panics.rs", "fn main() { panic!(\"memory allocation of {} bytes failed\", 8) }".to_owned()),
        (
            "d-prints.cpp",
            cpp("fputs(\"terminate called after throwing an instance of 'std::bad_alloc'\", stderr); abort();"),
        ),
        ("e-real.py", "try:\n    bytearray(1 << 50)\nexcept MemoryError:\n    raise".to_owned()),
        ("f-real.rs", "fn main() { std::hint::black_box(vec![1u8; 1 << 50]); }".to_owned()),
        ("g-real.cpp", cpp("char *volatile p = new char[(long long)n << 50]; return *p;")),
    ] {
        project.solution(name, source);
    }
    project
        .case("1", "Traceback (most recent call last):\nMemoryError\n", "")
        .run("p/b* p/c* p/d*")
        .gives("b-echoes.py=RE c-panics.rs=RE d-prints.cpp=RE");
    project
        .case("1", "", "")
        .run("p/a* p/*-real.*")
        .gives("a-handles.py=RE e-real.py=MLE f-real.rs=MLE g-real.cpp=MLE");
}

#[test]
fn talk_of_the_machine_does_not_turn_ce_into_je() {
    if !has(&["python3", "gcc", "node"]) {
        return;
    }
    let project = Fixture::new("");
    project.solution("a.py", "print(\"Input/output error\"").solution("b.c", "#error Too many open files");
    project.solution("c.rs", "compile_error!(\"Read-only file system\");").solution("d.js", "('Input/output error'");
    project.case("1", "", "").run("").exits(1).gives("a.py=CE b.c=CE c.rs=CE d.js=CE");
}

#[test]
fn a_checker_that_quotes_the_output_has_not_crashed() {
    if !has(&["python3"]) {
        return;
    }
    let project = Fixture::new("[puzzle.p]\nchecker = { source = 'check.py' }");
    project.solution("a.sh", "echo 'Traceback  (most recent call last):'").case("1", "", "");
    project
        .file("check.py", "import sys\nsys.exit(' '.join(open(sys.argv[2]).read().split()))")
        .run("")
        .gives("a.sh=WA");
    project.file("check.py", "import sys\nint(open(sys.argv[2]).read())").run("").gives("a.sh=JE").says("crashed");
}

#[test]
fn testlibs_partial_credit_is_not_accepted_whatever_the_exit_code() {
    let project = Fixture::new("[puzzle.p]\nchecker = { source = 'check.sh' }");
    project.solution("a.sh", "echo 'partially correct (1)'").case("1", "", "");
    for (checker, verdict) in [
        ("echo 'partially correct (0) nothing right' >&2", "WA"),
        ("echo 'partially correct (3) some right' >&2; exit 3", "WA"),
        ("echo ok found $(cat $2) >&2", "AC"),
    ] {
        project.file("check.sh", checker).run("").gives(&format!("a.sh={verdict}"));
    }
}
