//! A package whose few small files stand for a great deal is refused at a stated limit.

#[cfg(unix)]
use std::os::unix::fs::symlink;

use crate::support::{Fixture, Outcome};

fn kattis(manifest: &str) -> Fixture {
    let package = Fixture::empty();
    package.file("problem.yaml", format!("problem_format_version: 2025-09\nlimits: {{ time_limit: 5 }}\n{manifest}"));
    package.file("data/secret/1.in", "").file("data/secret/1.ans", "").file("submissions/accepted/a.py", "");
    package
}

/// On Linux, with the address space bounded, so that a regression ends the judge and not the machine.
fn judged(package: &Fixture, command: &str) -> Outcome {
    if !cfg!(target_os = "linux") {
        return package.judge(&format!("-j1 {command}"));
    }
    let script = format!("ulimit -v 1500000; ulimit -t 30; exec \"$0\" -j1 {command}");
    package.finish(package.program("sh").args(["-c", &script, env!("CARGO_BIN_EXE_judge")]))
}

#[test]
fn constants_that_name_each_other_are_filled_in_once() {
    let chain = (10..22).map(|number| format!("  c{number}: '{}'\n", format!("{{{{c{}}}}}", number + 1).repeat(10)));
    let package = kattis(&format!("constants:\n{}", chain.collect::<String>()));
    judged(package.file("data/secret/test_group.yaml", "x: '{{c10}}'"), "list").exits(0);
}

#[test]
fn a_long_constant_used_many_times() {
    let package = kattis(&format!("constants: {{ a: {} }}", "x".repeat(100_000)));
    package.file("submissions/accepted/a.py", "{{a}}".repeat(100_000));
    judged(&package, "run").exits(2).says("accepted/a.py: its sources come to more than the limit of 64 MiB");
    package.file("data/secret/test_group.yaml", format!("x: '{}'", "{{a}}".repeat(100_000)));
    judged(&package, "list").exits(2).says("test_group.yaml: it expands past the limit of 1 MiB");
}

#[test]
fn aliases() {
    let nested = (1..10).map(|level| format!("a{level}: &a{level} [{}]\n", format!("*a{},", level - 1).repeat(9)));
    let of_long_text = format!("a: &a {}\nb: &b [{}]\nc: [{}]", "x".repeat(500_000), "*a,".repeat(9), "*b,".repeat(9));
    for manifest in [format!("a0: &a0 x\n{}", nested.collect::<String>()), of_long_text] {
        judged(&kattis(&manifest), "list").exits(2).says("problem.yaml").says("the limit is 1 MiB");
    }
}

#[test]
fn flags_that_every_case_inherits() {
    let package = kattis(&format!("validator_flags: {}", "case_sensitive ".repeat(60_000)));
    for number in 0..100 {
        package
            .file(format!("data/secret/{number}.in"), "")
            .file(format!("data/secret/{number}.yaml"), "output_validator_args: []");
    }
    judged(&package, "list").exits(2).says("expand past the limit of 128 MiB");
}

#[test]
#[cfg(unix)]
fn links_that_fan_out() {
    for (place, limit) in [("data/secret/fan", "128 MiB"), ("submissions/accepted/fan", "10,000 links")] {
        let package = kattis("");
        for level in 0..30 {
            package.file(format!("levels/{level}/.keep"), "");
            for name in ["a", "b"] {
                symlink(format!("../{}", level + 1), package.path(format!("levels/{level}/{name}"))).unwrap();
            }
        }
        package.file("levels/30/1.in", "");
        symlink(package.path("levels/0"), package.path(place)).unwrap();
        judged(&package, "list").exits(2).says(limit);
    }
}

#[test]
fn a_polygon_file_that_counts_tests_it_does_not_have() {
    for (pattern, limit) in [("%d".to_owned(), "2,000 tests"), ("x".repeat(100_000) + "%d", "200 bytes")] {
        let testset = format!(
            "<time-limit>1</time-limit><memory-limit>1</memory-limit><test-count>1000000</test-count><input-path-pattern>{pattern}</input-path-pattern>"
        );
        let package = Fixture::empty();
        package.file("problem.xml", format!("<problem><judging><testset>{testset}</testset></judging></problem>"));
        judged(&package, "list").exits(2).says(&format!("the limit of {limit}"));
    }
}

#[test]
fn aliases_in_many_small_files() {
    let package = kattis("");
    let level = |name: char, item: &str| format!("{name}: &{name} [{}]\n", [item; 10].join(","));
    let settings = [level('a', "1"), level('b', "*a"), level('c', "*b"), level('d', "*c"), level('e', "*d")].concat();
    for number in 0..400 {
        package.file(format!("data/secret/{number}.in"), "").file(format!("data/secret/{number}.yaml"), &settings);
    }
    judged(&package, "list").exits(2).says("expand past the limit of 128 MiB");
}

#[test]
fn yaml_is_held_to_the_stated_limits_and_to_no_others() {
    for nested in [format!("a: {}{}", "[".repeat(300), "]".repeat(300)), format!("a:\n{}x", "- ".repeat(300))] {
        judged(&kattis(&nested), "list").exits(2).says("the limit of 64 levels");
    }
    let aliases = format!("a: &a x\nb: [{}]", "*a,".repeat(60_000));
    let comments = format!("a:\n{}  - x", "  # A remark.\n".repeat(100));
    for manifest in [aliases, comments] {
        judged(&kattis(&manifest), "list").exits(0);
    }
}
