//! Each built-in language, in and out of the sandbox.

use crate::support::{Fixture, has};

/// `source` doubles the number that it reads.
fn doubles(tool: &str, name: &str, source: &str) -> Option<Fixture> {
    has(&[tool]).then(|| {
        let project = Fixture::new("[defaults]\ntime_limit = 10\ncompile_time_limit = 300");
        project.solution(name, source).case("1", "21\n", "42\n").case("2", "1\n", "3\n");
        project.run("").gives_cases(name, "1=AC 2=WA");
        if crate::sandbox::is_available() {
            project.run("--sandbox").gives_cases(name, "1=AC 2=WA");
        }
        assert_eq!(project.files("solutions/p"), [name]);
        project
    })
}

#[test]
fn rust() {
    let source = "fn main() { println!(\"{}\", 2 * std::io::read_to_string(std::io::stdin()).unwrap().trim().parse::<i32>().unwrap()); }";
    doubles("rustc", "a.rs", source);
}

#[test]
fn c() {
    doubles(
        "gcc",
        "A.C",
        "#include <stdio.h>\nint main() { int new; scanf(\"%d\", &new); printf(\"%d\\n\", 2 * new); }",
    );
}

#[test]
fn cpp() {
    doubles("g++", "a.cc", "#include <iostream>\nint main() { int n; std::cin >> n; std::cout << 2 * n; }");
}

#[test]
fn python() {
    let Some(project) = doubles("python3", "a.py", "print(2 * int(input()))") else { return };
    project.solution("_lib.py", "N = 42").solution("a.py", "from _lib import N\nprint(N)").solution("b.py", "print(");
    project.solution("c.py", "bytearray(1 << 50)");
    project.run("--case 1").gives("a.py=AC b.py=CE c.py=MLE").says("SyntaxError");
    assert_eq!(project.files("solutions/p").len(), 4);
}

#[test]
fn java() {
    let class = |body: &str| {
        format!(
            "public class Main {{ static int f(int n) {{ return n == 0 ? 0 : 1 + f(n - 1); }} public static void main(String[] a) {{ {body} }} }}"
        )
    };
    let source = class("System.out.println(2 * new java.util.Scanner(System.in).nextInt() + f(500000) - 500000);");
    let Some(project) = doubles("javac", "any-name.java", &source) else { return };
    project
        .solution("any-name.java", class("System.out.println(new long[1 << 28].length);"))
        .run("--case 1")
        .gives("any-name.java=MLE");
}

#[test]
fn kotlin() {
    doubles("kotlinc", "a.kt", "fun main() { println(2 * readLine()!!.toInt()) }");
}

#[test]
fn go() {
    doubles("go", "a.go", "package main\nimport \"fmt\"\nfunc main() { var n int; fmt.Scan(&n); fmt.Println(2 * n) }");
}

#[test]
#[cfg(unix)]
fn javascript() {
    doubles(
        "node",
        "a.js",
        "const f = n => n && 1 + f(n - 1); console.log(2 * require('fs').readFileSync(0, 'utf8') + f(1e5) - 1e5);",
    );
}

#[test]
fn a_gcc_that_lacks_the_bits_header_is_given_one() {
    if has(&["g++"]) {
        let project =
            Fixture::new("[language.cpp]\ncompile = ['g++', '-nostdinc', '-I.', '{source}', '-o', '{binary}']");
        project.solution("a.cpp", "#include <bits/stdc++.h>\nint main() {}").case("1", "", "");
        project.run("").gives("a.cpp=AC");
    }
}
