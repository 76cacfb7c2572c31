//! `judge why`, and the test that an ordinary report names.

use serde_json::Value;

use crate::support::{Fixture, Outcome, c, has};

/// A program for inputs of many tests, each one number `x`. `answer` must set `y`.
fn for_each_test(answer: &str) -> String {
    c(&format!(
        "int t, x, seen = 0; long long y; scanf(\"%d\", &t);\n\
         while (t--) {{ scanf(\"%d\", &x); {answer}; printf(\"%lld\\n\", y); }}"
    ))
}

/// The tests are 1 to 500, and each answer is twice the test.
fn doubling(solution: &str, source: &str) -> Fixture {
    let project = Fixture::new("");
    let lines = |factor: u32| String::from_iter((1..=500).map(|x| format!("{}\n", x * factor)));
    project.case("many", format!("500\n{}", lines(1)), lines(2)).solution(solution, source);
    project
}

fn single(solution: &str, source: &str, input: &str, answer: &str) -> Fixture {
    let project = Fixture::new("");
    project.case("1", input, answer).solution(solution, source);
    project
}

trait Findings {
    fn finds(self, kinds: &str) -> Self;
    fn first(&self, field: &str) -> &Value;
}

impl Findings for Outcome {
    #[track_caller]
    fn finds(self, kinds: &str) -> Self {
        let findings = self.json["findings"].as_array().into_iter().flatten();
        assert_eq!(Vec::from_iter(findings.map(|found| found["kind"].as_str().unwrap())).join(" "), kinds, "{self}");
        self.exits(1)
    }

    fn first(&self, field: &str) -> &Value {
        &self.json["findings"][0][field]
    }
}

#[test]
fn a_report_names_the_wrong_test_and_why_runs_it_alone() {
    let project = doubling("a.c", &for_each_test("y = x == 317 ? 0 : 2 * x"));
    let before = project.files("");
    project.judge("").exits(1).says("test 317 of 500").says("input:  317\n").says("why:    judge why p/a --case many");
    let why = project.run("why").finds("test").says("No cause was found").says("These were ruled out");
    assert_eq!([why.first("index"), why.first("of")], [317, 500]);
    assert_eq!(why.first("input"), "1\n317\n");
    assert_eq!(project.files(""), before);

    let save = why.stdout.split_once("save:   judge ").unwrap().1.lines().next().unwrap();
    project.judge(save).exits(0);
    project.judge("--case why-*").exits(1).says("634").never_says("of 500");
}

#[test]
fn the_rows_of_one_test_are_not_called_tests() {
    let project = Fixture::new("");
    project.case("sums", "5\n1\n2\n3\n4\n5\n", "1\n3\n6\n10\n15\n");
    project.solution("a.c", for_each_test("y = (seen += x) + (x == 4)"));
    project.judge("").exits(1).never_says("of 5");
    project.run("why").finds("");
}

#[test]
fn a_split_that_a_right_solution_fails_is_dropped_and_an_unconfirmed_one_is_called_a_guess() {
    let project = single("a.c", &for_each_test("y = x"), "4\n5\n7\n3\n9\n", "5\n7\n7\n9\n");
    project.run("why").finds("test").says("is a guess; check it");
    project.solution("b.c", for_each_test("y = seen = x > seen ? x : seen")).run("why").finds("").never_says("save:");
}

#[test]
fn a_number_that_is_cut_to_32_bits_is_an_overflow_and_a_caught_error_is_no_cause() {
    single("a.sh", "echo -294967296", "", "4000000000").run("why").finds("overflow").says("32 bits");
    let caught = "import traceback\ntry: [][1]\nexcept IndexError: traceback.print_exc()\nprint(2)";
    if has(&["python3"]) {
        single("a.py", caught, "", "1").run("why").finds("");
    }
}

#[test]
fn a_line_too_many_at_the_end_is_not_blamed_on_the_first_test() {
    let project = doubling("a.c", &for_each_test("y = 2 * x; if (!t) printf(\"%lld\\n\", y)"));
    project.judge("").exits(1).says("line 501").never_says("test 1 of");
}

#[test]
fn a_test_that_passes_alone_shows_state_that_is_not_reset() {
    let project = doubling("a.c", &for_each_test("seen |= x == 40; y = 2 * x + (seen && x == 300)"));
    let why = project.run("why").finds("state").says("Test 300 of 500 passes alone, and fails after test 40");
    assert_eq!(why.first("input"), "2\n40\n300\n");
}

#[test]
fn a_test_is_found_in_a_program_that_reads_everything_first_and_prints_several_lines() {
    let project = Fixture::new("");
    let answer = String::from_iter((1..=60).map(|x| format!("{x}\n").repeat(1 + x % 3)));
    project.case("many", format!("60\n{}", String::from_iter((1..=60).map(|x| format!("{x}\n")))), answer);
    let source = "import sys\nxs = list(map(int, sys.stdin.read().split()))[1:]\n\
                  print('\\n'.join(str(x + (x == 41)) for x in xs for _ in range(1 + x % 3)))";
    if has(&["python3"]) {
        assert_eq!(project.solution("a.py", source).run("why").finds("test").first("index"), 41);
    }
}

#[test]
fn a_test_is_found_under_a_checker() {
    let project = doubling("a.c", &for_each_test("y = x == 99 ? 0 : -2 * x"));
    project.config("[puzzle.p]\nchecker = \"check.sh\"");
    project.file("check.sh", "test \"$(tr -d - < \"$2\")\" = \"$(cat \"$3\")\"");
    assert_eq!(project.run("why").finds("test").first("index"), 99);
}

#[test]
#[cfg(unix)]
fn a_checked_build_gives_the_line_and_the_values() {
    let overflow = "#include <cstdio>\nint main() {\n  int a; scanf(\"%d\", &a);\n  printf(\"%d\", a * a);\n}";
    let why = single("a.cpp", overflow, "100000", "10000000000").run("why").finds("overflow");
    assert_eq!(why.first("line"), 4);
    why.says("100000 * 100000").says("solutions/p/a.cpp:4:");

    let index =
        "#include <cstdio>\n#include <vector>\nint main() {\n  std::vector<int> v(3);\n  printf(\"%d\", v[5]);\n}";
    single("a.cpp", index, "", "7").run("why").finds("bounds").says("index 5").says("size 3").says("a.cpp:5:");

    let number = "#include <string>\nint main() {\n  return std::stoi(\"700000000007\");\n}";
    single("a.cpp", number, "", "7").run("why").finds("overflow").never_says("index");
}

#[test]
#[cfg(unix)]
fn a_rust_panic_has_its_line_even_where_the_optimiser_merged_it() {
    let source = "fn main() {\n    let n = std::env::args().count();\n    let mut v = vec![0; n + 1];\n    v[1] = 1;\n    \
                  v[2] = 2;\n    for i in 3..=n { v[i] = v[i - 1] + v[i - 2]; }\n    println!(\"{}\", v[n]);\n}";
    assert_eq!(single("a.rs", source, "", "1").run("why").finds("bounds").first("line"), 5);
}

#[test]
#[cfg(unix)]
fn a_rust_overflow_has_its_line_also_when_the_build_is_cached() {
    let source = "fn main() {\n    let n = 99999 * std::env::args().count() as i32;\n    println!(\"{}\", n * n);\n}";
    let project = single("a.rs", source, "", "9999800001");
    for _ in 0..2 {
        assert_eq!(project.run("why").finds("overflow").first("line"), 3);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_variable_with_no_value_is_found() {
    let source = "#include <stdio.h>\nint main() {\n  int x, found;\n  scanf(\"%d\", &x);\n  if (x < 0) found = x;\n  \
                  printf(\"%d\", found);\n}";
    let why = single("a.c", source, "5", "-1").run("why").exits(1);
    assert_eq!(why.first("kind"), "uninitialised", "{why}");
}

#[test]
fn an_uncaught_error_has_the_users_line() {
    if !has(&["python3", "javac"]) {
        return;
    }
    let thread = "import threading\ndef main():\n    print([][1])\nthreading.Thread(target=main).start()";
    assert_eq!(single("a.py", thread, "", "1").run("why").finds("bounds").first("line"), 3);
    let deep = "def f(n):\n    return n and 1 + f(n - 1)\nprint(f(5000))";
    single("a.py", deep, "", "5000").run("why").finds("crash").says("setrecursionlimit");
    let java = "public class A {\n  public static void main(String[] a) {\n    new Thread(() -> {\n      \
                System.out.println(1 / a.length);\n    }).start();\n  }\n}";
    let why = single("A.java", java, "", "1").run("why").finds("crash").says("divides by zero");
    assert_eq!(why.first("line"), 4);
}

#[test]
fn an_unstable_program_gets_no_other_diagnosis() {
    let source = "import os\nfor _ in range(int(input())): print(os.urandom(8).hex())";
    if has(&["python3"]) {
        doubling("a.py", source).run("why").finds("unstable");
    }
}

#[test]
fn slow_is_told_from_stuck() {
    let limited = |source: &str| {
        let project = single("a.c", source, "", "1");
        project.config("[defaults]\ntime_limit = \"200ms\"");
        project.run("why")
    };
    limited(&c("burn(0.5); puts(\"1\");")).finds("slow").says("too slow");
    limited(&c("burn(0.5); puts(\"2\");")).finds("time").says("its output is wrong");
    let stuck = "#include <time.h>\nint main() {\n  while (clock() < 6 * CLOCKS_PER_SEC) for (volatile int i = 0; i < 9999999; i++);\n}";
    let why = limited(stuck).finds("stuck");
    assert!(cfg!(windows) || why.first("line") == 3, "{why}");
}

#[test]
#[cfg(target_os = "linux")]
fn the_largest_global_arrays_are_named() {
    let source = "#include <string.h>\n#include <stdio.h>\nchar small[99];\nchar table[100 << 20];\n\
                  int main(int n, char **v) { memset(table, n, sizeof table); printf(\"%d\", table[n] + small[n]); }";
    single("a.c", source, "", "1").run("why --memory-limit 64").finds("memory").says("`table` (100 MiB)");
}

#[test]
fn right_values_in_the_wrong_form_are_recognised() {
    single("a.sh", "echo Yes", "", "YES").run("why").finds("format").says("capital and small letters");
    single("a.sh", "echo 'Case #1:5'", "", "Case #1: 5").run("why").finds("format").says("spaces");
    let pasted = single("a.sh", "read a b; echo $b", "1\u{3000}2\n", "2\n");
    pasted.judge("").exits(1).says("\\u{3000}");
    pasted.run("why").finds("format").says("The case is at fault").says("U+3000");
}

#[test]
fn with_a_spec_and_a_reference_the_test_is_shrunk() {
    let largest = |start: &str| {
        c(&format!(
            "int n, x, y = {start}; scanf(\"%d\", &n); while (n--) {{ scanf(\"%d\", &x); if (x > y) y = x; }} printf(\"%d\", y);"
        ))
    };
    let project = single("a.c", &largest("0"), "4\n-30 -20 -75 -70\n", "-20\n");
    project.solution("brute.c", largest("-999")).file("cases/p/input.spec", "n = 1..9\narray(n, -99..99)");
    project.judge("why").exits(1).says("input:  1\n          -1\n").says("the expected output is that of brute.c");
}

#[test]
fn nothing_to_explain_is_exit_code_0_and_a_compile_error_is_shown() {
    single("a.sh", "echo 1", "", "1").run("why").exits(0).says("nothing fails");
    single("a.c", "int main( {", "", "1").run("why").finds("").says("CE");
}

#[test]
#[cfg(target_os = "linux")]
fn the_sandbox_holds_in_every_experiment() {
    if crate::sandbox::is_available() {
        let project = doubling("a.c", "");
        let escape = format!("fopen({:?}, \"w\"); y = x == 7 ? 0 : 2 * x", project.outside("escaped"));
        project.solution("a.c", for_each_test(&escape)).run("why --sandbox").finds("test");
        assert!(!project.outside("escaped").exists());
    }
}

#[test]
fn mistakes_of_learners_get_a_hint() {
    for (name, source, hint) in [
        ("a.cpp", "#include <cstdio>\nint main() { char s[9]; gets(s); }", "fgets"),
        ("a.cpp", "#include <cstdlib>\nint main() { char s[9]; itoa(1, s, 10); }", "to_string"),
        ("a.cpp", "void main() {}", "write `int main()`"),
        ("a.py", "print 'hello'", "Python 2"),
    ] {
        single(name, source, "", "1").judge("").exits(1).says(hint);
    }
    if cfg!(unix) {
        single("a.c", &c("printf(\"%I64d\", 1LL);"), "", "1").judge("").exits(1).says("`%lld`");
        let own_disk = c("freopen(\"D:\\\\in.txt\", \"r\", stdin); puts(\"2\");");
        single("a.c", &own_disk, "", "1").judge("").exits(1).says("your own disk");
    }
}

#[test]
fn an_int_that_is_too_small_is_found_where_no_check_sees_it() {
    for (body, input, answer) in [
        ("int a; scanf(\"%d\", &a); printf(\"%d\", a / 1000);", "3000000000", "3000000"),
        ("long long a; scanf(\"%lld\", &a); int square = a * a; printf(\"%d\", square / 7);", "100000", "1428571428"),
    ] {
        single("a.c", &c(body), input, answer).run("why").finds("overflow").says("`long long`");
    }
    single("a.c", &c("int a; scanf(\"%d\", &a); printf(\"%d\", a + 1);"), "5", "7").run("why").finds("");
}

#[test]
fn a_known_mistake_is_named_before_its_effects() {
    for (call, hint) in
        [(r#""D:\\in.txt", "r", stdin"#, "on your own disk"), (r#""a.out", "r", stdout"#, "\"w\" for stdout")]
    {
        let body = format!("freopen({call}); int a = 0; scanf(\"%d\", &a); printf(\"%d\", a);");
        single("a.c", &c(&body), "5", "5").judge("why").exits(1).says(hint).never_says("in the algorithm");
    }
}

#[test]
fn the_finding_itself_says_that_a_split_is_a_guess() {
    let project = single("a.c", &for_each_test("y = x"), "3\n3\n7\n11\n", "3\n10\n21\n");
    project.judge("why").exits(1).says("splits into 3 tests like this is a guess");
}
