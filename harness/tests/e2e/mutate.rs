//! `judge mutate`. Which bugs are planted is tested beside the code.

use serde_json::Value;

use crate::support::{Fixture, Outcome, has};

/// Whether a number is more than 9.
const IN_C: &str = "#include <stdio.h>\n#include \"../_lib/nine.h\"\nint main() {\nint n; scanf(\"%d\", &n);\n\
                    puts(n > NINE ? \"yes\" : \"no\");\n}\n";
const IN_RUST: &str = "mod _nine;\nfn main() {\nlet text = std::io::read_to_string(std::io::stdin()).unwrap();\n\
                       let n: u8 = text.trim().parse().unwrap();\nprintln!(\"{}\", if n > _nine::NINE { \"yes\" } else { \"no\" });\n}\n";
const IN_PYTHON: &str = "from _nine import NINE\nprint('yes' if int(input()) > NINE else 'no')\n";

const GENERATED: &str = "generator = 'gen.sh'\nvalidator = 'valid.sh'";

fn project(keys: &str) -> Fixture {
    let project = Fixture::new(&format!("[puzzle.p]\n{keys}"));
    project.file("gen.sh", "echo $(($1 % 20))").file("valid.sh", "read n; [ $n -ge 0 ] && [ $n -le 99 ]");
    project.file("solutions/_lib/nine.h", "#define NINE 9").solution("_nine.py", "NINE = 9");
    project.solution("_nine.rs", "pub const NINE: u8 = 9;").case("low", "1\n", "no\n").case("high", "50\n", "yes\n");
    project
}

/// The mutant whose line has this in it.
#[track_caller]
fn mutant<'a>(outcome: &'a Outcome, after: &str) -> &'a Value {
    let mut mutants = outcome.json["mutants"].as_array().into_iter().flatten();
    mutants
        .find(|mutant| mutant["after"].as_str().unwrap().contains(after))
        .unwrap_or_else(|| panic!("{after}: {outcome}"))
}

fn with_outcome(outcome: &Outcome, name: &str) -> usize {
    outcome.json["mutants"].as_array().unwrap().iter().filter(|mutant| mutant["outcome"] == name).count()
}

#[test]
fn a_missed_bug_is_shown_and_the_saved_case_catches_it_in_each_language() {
    if !has(&["gcc", "g++", "rustc", "python3"]) {
        return;
    }
    for (file, source, line) in [("a.c", IN_C, 5), ("a.cpp", IN_C, 5), ("a.rs", IN_RUST, 5), ("a.py", IN_PYTHON, 2)] {
        let project = project(&format!("{GENERATED}\nreference = 'a'"));
        let outcome = project.solution(file, source).run("mutate p --runs 20 --markdown m.md").exits(1);
        let missed = mutant(&outcome, ">=");
        assert_eq!(
            (&missed["outcome"], &missed["line"], &missed["input"]),
            (&"missed".into(), &line.into(), &"9".into())
        );
        assert!(missed["case"].is_null() && missed["before"].as_str().unwrap().contains(" > "));
        assert!(project.read("m.md").contains("```diff") && project.files("cases").len() == 4);

        let outcome = project.run("mutate p --runs 20 --save").exits(0).says("1 case saved");
        let case = mutant(&outcome, ">=")["case"].as_str().unwrap();
        assert_eq!([".in", ".out"].map(|ending| project.read(&format!("cases/p/{case}{ending}"))), ["9\n", "no\n"]);
        let again = project.run("mutate p --runs 20").exits(0);
        assert_eq!((&mutant(&again, ">=")["outcome"], &mutant(&again, ">=")["case"]), (&"caught".into(), &case.into()));
        assert_eq!(project.read(&format!("solutions/p/{file}")), source);
    }
}

#[test]
fn without_a_generator_it_is_undecided_and_no_mutant_stays_in_the_cache() {
    if !has(&["gcc"]) {
        return;
    }
    let project = project("");
    project.solution("a.c", IN_C).judge("").exits(0);
    let builds = || std::fs::read_dir(project.outside("cache/judge-builds")).unwrap().count();
    let before = builds();
    let outcome = project.run("mutate").exits(0).says("generated inputs are needed");
    assert_eq!((&mutant(&outcome, ">=")["outcome"], builds()), (&"undecided".into(), before));
    assert_eq!(std::fs::read_dir(project.outside("tmp")).unwrap().count(), 0);
}

#[test]
fn a_slow_mutant_is_caught_only_by_the_time_limit_and_the_effort_can_be_bounded() {
    if !has(&["gcc"]) {
        return;
    }
    let project = project("");
    // One mutant spins on the case `high`, for half a second.
    let spin = "while (n > 50 && clock() < CLOCKS_PER_SEC / 2) {}\nputs(";
    project.solution("a.c", format!("#include <time.h>\n{}", IN_C.replace("puts(", spin)));
    let outcome = project.run("mutate --time-limit 50s").exits(0);
    assert_eq!(mutant(&outcome, "n >= 50")["outcome"], "undecided", "{outcome}");
    let strict = project.run("mutate --time-limit 200ms").exits(0);
    assert_eq!(
        (&mutant(&strict, "n >= 50")["outcome"], &mutant(&strict, "n >= 50")["verdict"]),
        (&"caught".into(), &"TLE".into())
    );
    let some = project.run("mutate --mutants 2").exits(0).says("not tried");
    assert_eq!(some.json["untried"].as_u64().unwrap() as usize + 2, outcome.json["mutants"].as_array().unwrap().len());
    assert_eq!(project.run("mutate --duration 1ms").exits(2).json["mutants"], serde_json::json!([]));
}

#[test]
fn one_input_is_saved_where_it_catches_what_several_small_ones_would() {
    if !has(&["python3"]) {
        return;
    }
    let project = Fixture::new(&format!("[puzzle.p]\n{GENERATED}\nreference = 'a'"));
    project.file("gen.sh", "seq $(($1 % 7 + 1))").file("valid.sh", "grep -qx '[1-7]'").case(
        "1",
        "1\n",
        "False False\n",
    );
    project.solution("a.py", "for n in map(int, open(0)):\n    print(n > 3, n > 5)\n");
    let outcome = project.run("mutate --runs 7 --save").exits(0).says("1 case saved");
    assert_eq!(with_outcome(&outcome, "missed"), 6, "{outcome}");
    let again = project.run("mutate --runs 7").exits(0);
    assert_eq!(with_outcome(&again, "missed") + with_outcome(&again, "undecided"), 0, "{again}");
}

#[test]
fn an_input_that_is_invalid_or_that_another_solution_disputes_shows_nothing() {
    if !has(&["python3"]) {
        return;
    }
    let project = project(&format!("{GENERATED}\nreference = 'right'"));
    project.solution("a.py", IN_PYTHON).solution("right.sh", "read n; [ $n -ge 9 ] && echo yes || echo no");
    let outcome = project.run("mutate p/a --runs 20 --save").exits(0).says("differ on some inputs");
    assert_eq!((&mutant(&outcome, ">=")["outcome"], project.files("cases").len()), (&"undecided".into(), 4));
    project
        .config(&format!("[puzzle.p]\n{GENERATED}"))
        .judge("mutate p/a --runs 20 --save")
        .exits(0)
        .says("differ on some");
    project.solution("right.sh", "echo unfinished").judge("mutate p/a --runs 20").exits(1).says("right.sh is wrong on");
    project.file("valid.sh", "read n; [ $n != 9 ]").solution("right.sh", "read n; [ $n -gt 9 ] && echo yes || echo no");
    let outcome = project.run("mutate p/a --runs 20").exits(0).says("the validator rejects them");
    assert_eq!(mutant(&outcome, ">=")["outcome"], "undecided");
}

#[test]
fn an_answer_is_saved_only_from_the_reference_or_if_another_solution_confirms_it() {
    if !has(&["python3"]) {
        return;
    }
    let project = project(GENERATED);
    project.solution("a.py", IN_PYTHON).judge("mutate --save").exits(2).says("set reference = \"a\"");
    let second = "[ $n -gt 9 ] && echo yes || echo no";
    project.solution("b.sh", format!("read n; [ $n = 9 ] && exit 1; {second}"));
    project.judge("mutate p/a --runs 20 --save").exits(1).says("no other solution confirmed the answer");
    assert_eq!(project.files("cases").len(), 4);
    project.solution("b.sh", format!("read n; {second}")).judge("mutate p/a --runs 20 --save").exits(0);
    assert_eq!(project.files("cases").len(), 6);
}

#[test]
fn a_checker_that_breaks_catches_no_mutant() {
    if !has(&["python3"]) {
        return;
    }
    let project = project("checker = 'check.sh'");
    project.file("check.sh", "cmp -s $2 $3 || exit 3").solution("a.py", IN_PYTHON.replace(" > ", " != 1 + 0 * "));
    let outcome = project.run("mutate").exits(2).says("could not be judged (JE)");
    assert_eq!(mutant(&outcome, "==")["outcome"], "undecided");
}

#[test]
fn a_solution_that_fails_or_is_in_another_language_is_refused() {
    if !has(&["python3"]) {
        return;
    }
    let project = project("");
    project.solution("a.py", "print('no')").solution("b.sh", "cat");
    project.judge("mutate p/a").exits(2).says("needs a solution that passes").says("gets WA on high");
    project.judge("mutate p/b").exits(2).says("supports only Rust, C, C++ and Python");
}

#[test]
fn mutants_are_confined_where_there_is_a_sandbox() {
    if !has(&["python3"]) {
        return;
    }
    let project = project("");
    let mark = project.outside("mark");
    project.solution("a.py", format!("if 1 > 1: open({mark:?}, 'w')\n{IN_PYTHON}"));
    let outcome = project.run("mutate").exits(0);
    assert_eq!(outcome.json["sandboxed"], project.judge("--sandbox").code == Some(0));
    assert_eq!(outcome.json["sandboxed"], !mark.exists());
    project.judge("mutate --no-sandbox").exits(0);
    assert!(mark.exists());
}

#[test]
fn a_c_mutant_is_judged_only_as_it_would_really_be_built() {
    if has(&["gcc"]) {
        let source =
            "#include <stdio.h>\nint main() {\nint n = 3;\n#ifdef __OPTIMIZE__\nn = 3;\n#endif\nprintf(\"%d\", n);\n}";
        let project = Fixture::new("");
        let outcome = project.solution("a.c", source).case("1", "", "3").run("mutate").exits(0);
        assert_eq!(mutant(&outcome, "int n = 4")["outcome"], "undecided");
    }
}
