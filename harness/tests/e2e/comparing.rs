//! Outputs against answers, and files as people save them.

use crate::support::{Fixture, SHELL};

/// A project whose one solution prints its input, so that a case is an output and an answer.
fn echoing(config: &str) -> Fixture {
    let project = Fixture::new(config);
    project.solution("cat.sh", "cat");
    project
}

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(unit).collect()
}

#[test]
fn each_mode_forgives_its_own_differences() {
    let project = echoing("[defaults]\ninput = 'raw'");
    project.case("1", "17", "17\n").case("2", "17 \n", "17\n").case("3", "17\r\n", "17\n");
    project.case("4", "\n17\n", "17\n").case("5", "1\n2", "1 2");
    project.run("").exits(1).gives_cases("cat.sh", "1=AC 2=AC 3=AC 4=WA 5=WA").says("only white space differs");
    project.run("--compare tokens").exits(0).gives("cat.sh=AC");
    let exact = project.run("--compare exact").gives_cases("cat.sh", "1=WA 2=WA 3=WA 4=WA 5=WA");
    exact.says("17↵").says("17·↵").says("17\\r↵").says("--compare exact --case 1");
}

#[test]
fn a_tolerance_comes_from_the_file_or_the_flag() {
    let project = echoing("[puzzle.p]\ntolerance = 1e-6");
    project.case("1", "0.3333333", "0.33333334").case("2", "0", "inf").case("3", "1.5", "nan").case("4", "inf", "inf");
    project.case("5", "1000000001", "1000000000").case("6", "0.51", "0.5");
    project.run("").gives_cases("cat.sh", "1=AC 2=WA 3=WA 4=AC 5=WA 6=WA");
    project.run("--tolerance 0.1").gives_cases("cat.sh", "1=AC 2=WA 3=WA 4=AC 5=WA 6=AC");
}

#[test]
fn saved_forms_give_the_same_verdict_as_clean_files() {
    let clean = " 卡片 \n\nend";
    let windows = clean.replace('\n', "\r\n");
    let forms = [
        windows.clone().into(),
        format!("\u{feff}{clean}").into(),
        utf16(&windows, u16::to_le_bytes),
        utf16(clean, u16::to_be_bytes),
    ];
    let project = echoing("[defaults]\ncompare = 'exact'");
    for (number, form) in forms.iter().enumerate() {
        project.case(&format!("input-{number}"), form, clean).case(&format!("answer-{number}"), clean, form);
    }
    project.run("").exits(0).says("8/8");

    project.config("[defaults]\ninput = 'raw'\ncompare = 'exact'");
    project.run("").exits(1).says("0/8");
}

#[test]
fn the_input_reaches_the_program_with_nothing_trimmed_or_added() {
    let project = Fixture::new("");
    project.solution("dump.sh", "od -An -tx1").case("1", " a \n\nb", "20 61 20 0a 0a 62");
    project.run("--compare tokens").exits(0);
}

#[test]
fn nothing_is_guessed_about_a_file_without_a_byte_order_mark() {
    let project = Fixture::new("");
    project.solution("dump.sh", "od -An -tx1").case("1", "A\0B\0", "41 00 42 00").case("2", "a\rb", "61 0d 62");
    project.run("--compare tokens").exits(0);
    Fixture::new("").solution("a.sh", r"printf 'a\rb'").case("1", "", "a\rb").run("").exits(0);
}

#[test]
fn judge_toml_may_be_saved_in_any_form() {
    let project = echoing("");
    project.case("1", "1\n2", "1 2");
    let text = format!("[defaults]\ncompare = 'tokens'\n{SHELL}").replace('\n', "\r\n");
    for form in [format!("\u{feff}{}", text.trim_end()).into(), utf16(&text, u16::to_le_bytes)] {
        project.file("judge.toml", form).run("").exits(0);
    }
}

#[test]
fn a_late_difference_comes_with_its_context() {
    let lines = |wrong| (1..=10_000).map(|n| format!("{}\n", if n == wrong { 0 } else { n })).collect::<String>();
    let project = echoing("");
    let outcome = project
        .case("1", lines(4323), lines(0))
        .run("")
        .exits(1)
        .says("4322")
        .says("5,675 more lines, none of them wrong");
    assert_eq!(
        outcome.solution("cat.sh")["cases"][0]["mismatch"],
        serde_json::json!({ "line": 4323, "expected": "4323", "actual": "0" })
    );
}

#[test]
fn a_huge_line_is_shown_by_position_and_neighbours() {
    let line = |wrong| (1..=1_000_000).map(|n| format!("{} ", if n == wrong { 0 } else { n })).collect::<String>();
    let project = echoing("");
    let outcome =
        project.case("1", line(500_000), line(0)).run("").says("line 1, token 500,000").says("499999 0 500001");
    assert!(outcome.stdout.len() < 2000, "{outcome}");
}

#[test]
#[cfg(unix)]
fn escapes_and_invalid_bytes_are_drawn() {
    let project = Fixture::new("");
    project.solution("a.sh", r"printf '\033[2J\377\n'; printf '\033]0;x\007' >&2").case("bell\x07", "\x1b", "1");
    let outcome = project
        .run("")
        .says(r"\x1b[2J\xff")
        .says(r"\x1b]0;x\x07")
        .says(r"bell\x07")
        .never_says("\x1b")
        .never_says("\x07");
    assert_eq!(outcome.solution("a.sh")["cases"][0]["mismatch"]["actual"], r"\x1b[2J\xff");
}
