use proptest::prelude::*;

use super::*;
use crate::text::Syntax::{C, Python, Rust};

/// The changed line of each bug, in order.
fn planted(syntax: Syntax, source: &str) -> Vec<String> {
    let after = |bug: &Bug| String::from_utf8(bug.describe(source.as_bytes()).after).unwrap();
    bugs(source.as_bytes(), syntax, &[]).iter().map(after).collect()
}

#[track_caller]
fn plants(syntax: Syntax, source: &str, wanted: &[&str]) {
    let all = planted(syntax, source);
    for line in wanted {
        assert!(all.iter().any(|planted| planted == line), "no `{line}` among {all:#?}");
    }
}

#[test]
fn each_kind_of_bug_is_planted_in_rust() {
    let source = "fn f(n: usize) -> i64 {\nlet mut best: i64 = 1_000_000;\nfor i in 0..n {\nbest = best.min(a[i] * 2i64);\n\
                  if !done && i <= k {\nreturn x;\n}\nseen.clear();\n}\nassert!(best < i64::MAX);\nbest\n}";
    let wanted = [
        "let mut best: i32 = 1_000_000;",
        "let mut best: i64 = 100000;",
        "for i in 1..n {",
        "for i in 0..=n {",
        "for i in 0..n - 1 {",
        "best = best.max(a[i] * 2i64);",
        "best = best.min(a[i] + 2i64);",
        "best = best.min(a[i] * 3i64);",
        "if done && i <= k {",
        "if !done || i <= k {",
        "if !done && i < k {",
    ];
    plants(Rust, source, &wanted);
    assert_eq!(planted(Rust, source).iter().filter(|line| line.is_empty()).count(), 3);
    let is_narrow = |bug: &Bug| !String::from_utf8(bug.planted_in(source.as_bytes())).unwrap().contains("i64");
    assert_eq!(bugs(source.as_bytes(), Rust, &[]).into_iter().filter(is_narrow).count(), 1);
}

#[test]
fn each_kind_of_bug_is_planted_in_c() {
    let source = "#define MAX 1'000\ntypedef long long ll;\nint main() {\nll sum = 1LL << k;\n\
                  for (int i = 0; i < n; i++) sum += max(a, b);\nrep(i, n) used[i] = false;\ndouble eps = 1e-9;\n}";
    let wanted = [
        "#define MAX 100",
        "typedef int ll;",
        "int sum = 1LL << k;",
        "ll sum = 1 << k;",
        "ll sum = 1LL >> k;",
        "for (int i = 0; i <= n; i++) sum += max(a, b);",
        "for (int i = 0; i < n - 1; i++) sum += max(a, b);",
        "for (int i = 0; i < n; i++) sum = max(a, b);",
        "for (int i = 0; i < n; i++) sum += min(a, b);",
        "for (int i = 0; i < n; i++) ;",
        "rep(i, n) ;",
        "rep(i, n) used[i] = true;",
        "double eps = 1e-4;",
        "float eps = 1e-9;",
    ];
    plants(C, source, &wanted);
}

#[test]
fn each_kind_of_bug_is_planted_in_python() {
    let source =
        "def test_case():\n  for i in range(1, n, 2): s = 0; s += a // b\n  if x not in y and z: return\ntest_case()";
    let wanted = [
        "for i in range(1, n - 1, 2): s = 0; s += a // b",
        "for i in range(1, n, 2): pass; s += a // b",
        "for i in range(1, n, 2): s = 0; pass",
        "for i in range(1, n, 2): s = 0; s += a / b",
        "if x in y and z: return",
        "if x not in y or z: return",
        "if x not in y and z: pass",
    ];
    plants(Python, source, &wanted);
}

#[test]
fn comments_strings_tests_and_types_are_left_alone() {
    for (syntax, source) in [
        (Rust, "// a < 1\n/* a /* 2 */ + 3 */ const A: [&str] = [\"1 \\\" + 2\n3\", r#\"\" 4 < \"#, b\"5\"];"),
        (Rust, "fn f<'a>(x: &'a Vec<Vec<u8>>) -> Option<char> { Some(['1', '\\'', '\"', '中', '+']) } // '\n"),
        (Rust, "#[cfg(test)]\n#[allow(x = 1)]\nmod tests { fn f() { a < 1; } }\n#[test] fn g() { h(1); }"),
        (Rust, "mod a { #![cfg(all(test, unix))] const A: u8 = 1; }\nuse a::*;\nfn f() { assert_eq!(a + 1, 2); }"),
        (
            C,
            "#include <a/b.h>\n#pragma GCC optimize(2)\n// a \\\n< 1\n/* 1 */ auto s = R\"x(\" 1 )\" 2)x\", c = u8'1';",
        ),
        (
            C,
            "#if 0\nint a = 1;\n#endif\n#ifdef UNIT_TEST\n#if A > 1\n#endif\nint b = 1;\n#endif\nmap<A, vector<B*>> *m;",
        ),
        (C, "void f(T &t) { ios::sync_with_stdio(false); cin.tie(0); assert(a < 1); cerr << 1\n<< 2; }"),
        (Python, "# 1\n\"\"\"1 \" < 2\n3\"\"\"\nx = f'{a + 1} {d['1']} {{' if y else rb'\\'1'\nassert a < 1"),
        (
            Python,
            "def test_sum():\n    f(1)\n\n    g(\n2)\nclass A(unittest.TestCase):\n\tx = 1\nif __name__ == '': pass",
        ),
        (Python, "\u{feff}from a import *\r\nx = '%d' % y # é < 1\r\n"),
    ] {
        assert_eq!(planted(syntax, source), [""; 0], "{source}");
    }
}

#[test]
fn code_beside_what_is_left_alone_is_not() {
    plants(Rust, "#[cfg(test)] mod t {}\n#[cfg(not(test))]\nconst A: u8 = /* 1 */ 1;", &["const A: u8 = /* 1 */ 2;"]);
    plants(
        C,
        "#ifdef LOCAL\n#else\nint a = 1;\n#endif\n#define D(x) cerr << x\nint b = 1;",
        &["int a = 2;", "int b = 2;"],
    );
    plants(C, "bool f() { return a < b && c > d; }", &["bool f() { return a <= b && c > d; }"]);
    plants(Python, "def test_a():\n  pass\nx = 'é' * 2", &["x = 'é' * 3"]);
}

#[test]
fn a_table_of_constants_gives_only_a_few() {
    let source = format!("int a[] = {{{}}};", vec!["7"; 500].join(", "));
    assert_eq!(planted(C, &source).len(), 8);
}

proptest! {
    #[test]
    fn any_text_can_be_read(source in "(for|if|range|not|def|fn|return|define|test|long|cerr|stderr|R|r|f|1|0x|e|é|[ -/:-@\\[-`{-~\r\n]){0,30}") {
        for syntax in [Rust, C, Python] {
            for bug in bugs(source.as_bytes(), syntax, &[]) {
                let BugDescription { before, after, .. } = bug.describe(source.as_bytes());
                prop_assert_ne!(before, after);
            }
        }
    }
}
