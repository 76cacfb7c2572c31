//! The case files of CPH, CPH-NG and FastOlympicCoding.

use std::io::Write;

use serde_json::{Value, json};

use crate::support::{Fixture, c};

const CPH: &str = "r/.cph/.A.c_0123456789abcdef0123456789abcdef.prob";

fn folder() -> Fixture {
    let folder = Fixture::empty();
    folder.file("r/A.c", c("putchar(getchar());")).file("r/AB.c", c("puts(\"other\");"));
    folder
}

fn cph(name: &str) -> Value {
    let tests =
        json!([{ "input": "1\r\n", "output": "1" }, { "input": "", "output": "" }, { "input": "2", "output": "3" }]);
    json!({ "name": name, "tests": tests, "timeLimit": 1500, "memoryLimit": 64, "srcPath": "c:\\work\\A.c" })
}

fn gzipped(value: Value) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(value.to_string().as_bytes()).unwrap();
    packer.finish().unwrap()
}

/// Checks the verdicts of A.c as a loose file, and again in the adopted folder.
fn gives(folder: &Fixture, cases: &str, summary: &str) {
    folder.run("r/A.c").gives_cases("A.c", cases).says(summary);
    folder.judge("init").exits(0);
    folder.run("").gives_cases("A.c", cases).says(summary).says("r/AB has no cases");
}

#[test]
fn cph_gives_cases_and_limits_and_is_never_written() {
    let folder = folder();
    gives(folder.file(CPH, format!("\u{feff}{}", cph("A"))), "1=AC 3=WA", "1.5 s · 64 MiB");
    folder.judge("bless --case 3 --overwrite").says("does not write into this file");
    folder.judge("add r/A mine --input r/A.c").exits(0).says("r/A_mine.in");
    assert_eq!(folder.read(CPH), format!("\u{feff}{}", cph("A")));
}

#[test]
fn cph_ng_is_read_in_its_present_and_in_an_older_form() {
    let tests = json!({
        "x": { "stdin": { "path": "D:\\work\\.cph-ng\\big.in" }, "answer": { "data": "7" } },
        "y": { "stdin": { "data": "1" }, "answer": { "data": "2" }, "isDisabled": true },
    });
    let present = json!({
        "testcases": tests, "testcaseOrder": ["y", "x"], "src": { "path": "D:\\work\\r\\A.c" },
        "overrides": { "timeLimitMs": 700, "memoryLimitMb": null },
    });
    gives(folder().file(".cph-ng/r/A.c.bin", gzipped(present.clone())).file(".cph-ng/big.in", "7"), "1=AC", "700 ms");
    folder().file(".cph-ng/r/A.c.bin", gzipped(present)).judge("r/A.c").exits(2).says("big.in");

    let text = |data: &str| json!({ "useFile": false, "data": data });
    let older = json!({ "tcs": [{ "stdin": text("4"), "answer": text("5") }], "timeLimit": 900 });
    gives(folder().file(".cph-ng/r/A.c.bin", gzipped(older)), "1=WA", "900 ms");
}

#[test]
fn fast_olympic_coding_accepts_any_of_its_answers() {
    let tests = json!([{ "test": "1", "correct_answers": ["0", "1"] }, { "test": "2", "correct_answers": ["3", "4"] }, { "test": "5" }]);
    let name = if cfg!(windows) { "r/A.c__tests" } else { "r/A.c:tests" };
    gives(folder().file(name, tests.to_string()), "1=AC 2=WA 3=NOANS", "3 cases");
}

#[test]
fn the_file_of_a_source_that_is_gone_is_not_taken() {
    let folder = folder();
    folder.file(CPH.replace("A.c", "A.py"), cph("A").to_string()).file("r/A1.in", "1").file("r/A1.out", "1");
    folder.run("r/A.c").gives_cases("A.c", "A1=AC");
    folder.judge("init").exits(0);
    folder.run("").gives_cases("A.c", "A1=AC");
    folder.file(CPH, cph("A").to_string()).run("").gives_cases("A.c", "1=AC 3=WA A1=AC");
}

#[test]
fn a_file_that_an_editor_adds_to_an_adopted_folder_is_judged() {
    let folder = Fixture::empty();
    folder.file("r/A.c", c("putchar(getchar());")).file("r/test/s.in", "1").file("r/test/s.out", "1");
    folder.judge("init").exits(0);
    folder.file(CPH, cph("A").to_string()).run("").gives_cases("A.c", "1=AC 3=WA s=AC");
}

#[test]
fn what_cannot_be_honoured_is_named() {
    folder().file(CPH, "{").judge("r/A.c").exits(2).says(".prob").says("not a file of CPH");
    let mut interactive = cph("A");
    interactive["interactive"] = true.into();
    folder().file(CPH, interactive.to_string()).judge("r/A.c").exits(2).says("--interactor");
    let moved = folder();
    moved.file(CPH, cph("A").to_string()).file(CPH.replace("0123", "ffff"), cph("Another A").to_string());
    moved.judge("r/A.c").exits(2).says("two different problems");
}
