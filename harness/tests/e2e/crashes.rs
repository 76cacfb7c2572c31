//! What is shown of a crash.

use crate::sandbox;
use crate::support::{Fixture, c, has};

fn crash_of(project: &Fixture, name: &str, source: &str, args: &str) -> String {
    let outcome = project
        .case("1", "", "")
        .solution(name, source)
        .run(&format!("p/{name} --debug {args}"))
        .gives(&format!("{name}=RE"));
    let outcome =
        outcome.never_says("/rustc/").never_says("pthread_kill").never_says("Shadow").never_says("/usr/include");
    outcome.solution(name)["cases"][0]["evidence"]["crash"].as_str().unwrap_or_else(|| panic!("{outcome}")).to_owned()
}

#[test]
#[cfg(target_os = "linux")]
fn an_assertion_deep_in_calls_names_the_users_lines() {
    if !has(&["g++"]) {
        return;
    }
    let source = "#include <vector>\nint walk(std::vector<int> &v, int d) {\n  if (d == 2000) return v[d];\n  return walk(v, d + 1) * 3 % 7;\n}\n\
                  int main() { std::vector<int> v(5); return walk(v, 0); }";
    let project = Fixture::new("");
    for args in ["", if sandbox::is_available() { "--sandbox" } else { "" }] {
        let crash = crash_of(&project, "a.cpp", source, args);
        let start = "solutions/p/a.cpp:3: in walk\n    if (d == 2000) return v[d];\nsolutions/p/a.cpp:4: in walk, ";
        assert!(crash.starts_with("Assertion ") && crash.contains(start), "{crash}");
    }
    let crash =
        crash_of(&project, "b.cpp", "#include <vector>\nint main() {\n  return std::vector<int>().at(1);\n}", "");
    assert!(crash.starts_with("uncaught std::out_of_range: ") && crash.contains("b.cpp:3: in main"), "{crash}");
}

#[test]
#[cfg(unix)]
fn each_kind_of_fault_in_c_names_its_line() {
    let project = Fixture::new("[defaults]\nmemory_limit = 32");
    project.solution("_lib with space.h", "static int first(int *all) {\n  return *all;\n}\n");
    for (body, error, place) in [
        (
            "int *all = malloc(8); free(all); return first(all);",
            "heap-use-after-free, READ of size 4",
            "solutions/p/_lib with space.h:2: in first",
        ),
        ("return 2147483647 + argc;", "signed integer overflow", "solutions/p/a.c:"),
        ("abort();", "aborted", "solutions/p/a.c:"),
        ("volatile char pad[99] = {1}; return main(argc, argv) * pad[0] % 7;", "stack-overflow", " deep\n"),
    ] {
        let crash = crash_of(
            &project,
            "a.c",
            &format!(
                "#include <stdlib.h>\n#include \"_lib with space.h\"\nint main(int argc, char **argv) {{ {body} }}"
            ),
            "",
        );
        assert!(crash.starts_with(error) && crash.contains(place), "{crash}");
    }
}

#[test]
fn a_panic_in_the_library_or_in_a_path_crate_names_the_users_line() {
    let project = Fixture::new("");
    let crash = crash_of(
        &project,
        "a.rs",
        "fn main() {\n    let _: i32 = vec![i32::MAX; 1 + std::env::args().count()].iter().sum();\n}",
        "",
    );
    assert!(crash.starts_with("attempt to add with overflow\nsolutions/p/a.rs:2: in main\n    let _: i32"), "{crash}");

    project.file("tools/Cargo.toml", "[package]\nname = 'tools'\nversion = '0.1.0'");
    project.file("tools/src/lib.rs", "#[inline(never)]\npub fn less(n: usize) -> usize {\n    n - 2\n}");
    project.file("solutions/Cargo.toml", "[dependencies]\ntools = { path = '../tools' }");
    let crash =
        crash_of(&project, "b.rs", "fn main() { std::hint::black_box(tools::less(std::env::args().count())); }", "");
    assert!(crash.contains("tools/src/lib.rs:3: in ") && crash.contains("solutions/p/b.rs:1: in main"), "{crash}");
    project.run("p/b").gives("b.rs=AC");
}

#[test]
fn a_made_up_report_cannot_quote_an_answer() {
    let project = Fixture::new("");
    project
        .case("1", "", "secret")
        .solution("a.c", c(r#"fputs("a.c:1:1: runtime error: x\n #0 0x1 in f cases/p/1.out:1\n", stderr); return 1;"#));
    project.run("--debug").gives("a.c=RE").never_says("secret");
}

#[test]
#[cfg(unix)]
fn a_bare_signal_suggests_debug_and_what_was_printed_is_shown() {
    let project = Fixture::new("");
    project
        .case("1", "", "")
        .solution("a.c", c(r#"for (int n = 1; n <= 9999; n++) printf("line %d\n", n); fflush(0); raise(SIGSEGV);"#));
    project.judge("").says("hint:   --debug can name the line").says("line 9999\n");
    project.solution("a.c", c("return 3;")).judge("").never_says("--debug");
}
