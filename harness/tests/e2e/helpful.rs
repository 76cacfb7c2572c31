//! What a report says that leads to the cause.

use crate::support::{Fixture, c, has};

#[test]
fn a_grid_looks_like_one() {
    let project = Fixture::new("");
    project.case("1", "2 3\n#.#\n.#. \n", "1").solution("a.sh", "");
    project.judge("").says("  input:  2 3\n          #.#\n          .#.·\n");
}

#[test]
fn compiler_warnings_are_shown_for_a_failure_or_on_request() {
    let project = Fixture::new("");
    project.case("1", "", "1").solution("right.rs", "fn main() { let spare = 1; print!(\"1\") }");
    project.solution("wrong.c", c("int n = 2; if (n = 3) printf(\"%d\", n);"));
    for _from_the_cache_too in 0..2 {
        let outcome = project.run("").says("compiler warnings  p/wrong.c").says("-Wparentheses").never_says("spare");
        assert!(outcome.solution("right.rs")["compiler_warnings"].as_str().unwrap().contains("spare"));
    }
    project.judge("-v").says("compiler warnings  p/right.rs");
}

#[test]
fn a_long_compile_error_starts_with_its_first_error_and_fits_a_screen() {
    let project = Fixture::new("");
    let (warnings, errors) =
        ("{ int spare; }\n".repeat(30), String::from_iter((0..30).map(|number| format!("missing{number};\n"))));
    project.case("1", "", "").solution("a.c", c(&(warnings + &errors)));
    let outcome = project.run_with("", |command| command.env("COLUMNS", "80")).says("missing0").never_says("spare");
    assert!(outcome.stdout.lines().count() <= 22, "{outcome}");
}

#[test]
fn an_error_is_told_in_the_users_terms() {
    let project = Fixture::new("");
    project.case("1", "", "").solution("a.c", "int solve;").solution("b.rs", "fn solve() {}");
    project
        .judge("")
        .says("solutions/p/a.c: error: there is no function `main`")
        .never_says("_start")
        .never_says("`solution`");
    if has(&["python3", "javac"]) {
        project.solution("c.py", "if x\n").judge("p/c").says("solutions/p/c.py").never_says("Traceback");
        let java = |body: &str| format!("public class Main {{ public static void main(String[] a) {{ {body} }} }}");
        project
            .solution("fast.java", java("oops"))
            .judge("p/fast")
            .says("solutions/p/fast.java:1")
            .never_says("Main.java");
        project.solution("fast.java", java("a[1] = null;")).judge("p/fast").says("(fast.java:1)");
    }
}

#[test]
fn a_setting_that_would_accept_the_output_is_named_and_does() {
    for (answer, output, hint, flags) in [
        ("YES\nNO", "yes\nNo", "only letter case differs; ignore_case = true would", "--ignore-case"),
        (
            "0.333333\n2.5",
            "0.3333333333\n2.50004",
            "are close; if the statement allows that, tolerance = 1e-4",
            "--tolerance 1e-4",
        ),
        ("0", "-0", "tolerance = 1e-9 would", "--tolerance 1e-9"),
        (
            "a\n1.0",
            "A 1",
            "compare = \"tokens\" with ignore_case = true with tolerance = 1e-9 would",
            "--compare tokens --ignore-case --tolerance 1e-9",
        ),
    ] {
        let project = Fixture::new("");
        project.case("1", output, answer).solution("a.sh", "cat").judge("").exits(1).says(hint);
        project.judge(flags).exits(0);
    }
    for (answer, output) in [("YES\n1", "yes\n2"), ("1.0", "1.5"), ("1000000007", "1000000008"), ("0.1 2", "0.10001")] {
        Fixture::new("")
            .case("1", output, answer)
            .solution("a.sh", "cat")
            .judge("")
            .exits(1)
            .never_says("would accept");
    }
}

#[test]
fn under_a_tolerance_integers_are_compared_by_value() {
    let long = "123456789012345678901234567890";
    let project = Fixture::new("[defaults]\ntolerance = 1e-6");
    project.solution("a.sh", "cat").case("same", format!("-0 +5 007 0{long}"), format!("0 5 7 {long}"));
    project.case("sign", "-5", "5").case("bare", "-", "0").case("long", format!("{long}1"), format!("{long}2"));
    project.run("").gives_cases("a.sh", "bare=WA long=WA same=AC sign=WA").never_says("warning");
    project.judge("--tolerance 1e6").says("warning: a tolerance of 1000000").says("did you mean 1e-6?");
    project.judge("--tolerance 9").says("did you mean 1e-9?");
}

#[test]
fn many_alike_failures_are_told_once() {
    let project = Fixture::new("");
    project.solution("a.sh", "cat").solution("b.sh", "cat");
    (1..=8).for_each(|number| _ = project.file(format!("cases/p/{number}.in"), number.to_string()));
    let times = |args: &str| project.judge(args).stdout.matches("there is no answer").count();
    assert_eq!((times(""), times("-v")), (1, 16));
    project.judge("").says("p/a.sh fails 7 more cases with NOANS: 2, 3, 4, 5, 6, 7, 8");
}

#[test]
fn a_case_can_be_selected_by_the_path_that_the_report_prints() {
    let project = Fixture::new("");
    project
        .solution("a.sh", "")
        .case("1", "", "")
        .case("big/2", "", "2")
        .file("solutions/q/b.sh", "")
        .file("cases/q/1.in", "");
    project.judge("p").says("on cases/p/big/2.in");
    for path in ["cases/p/big/2.in", "./cases/p/big/2.out", "cases/p/big"] {
        project.run(&format!("--case {path}")).gives("a.sh=WA").gives_cases("a.sh", "big/2=WA");
    }
    project
        .run_with("--case cases/p/1.in", |command| command.current_dir(project.path("solutions/p")))
        .gives("a.sh=AC");
}

#[test]
fn a_generator_with_an_unusual_name_is_named_when_one_is_asked_for() {
    let project = Fixture::new("");
    project.solution("a.sh", "").file("cases/p/gen_random.sh", "");
    project.judge("generate p").exits(2).says(r#"set generator = "cases/p/gen_random.sh" under [puzzle.p]"#);
}

#[test]
fn a_table_of_times_says_which_they_are() {
    let project = Fixture::new("");
    project.solution("a.sh", "").case("1", "", "");
    project.judge("-v").says("CPU time of each solution on each case");
    project.judge("bench -v --runs 3").says("median wall time of each solution on each case");
}
