//! Reads one input, and exits with 0 only if the puzzle allows it.

use std::io::{read_to_string, stdin};

fn main() {
    let input = read_to_string(stdin()).unwrap();
    let numbers = |line: &str| line.split_ascii_whitespace().map(|token| token.parse().unwrap()).collect();
    let lines: Vec<Vec<i64>> = input.trim_end().lines().map(numbers).collect();
    assert!(lines.len() == 2, "there must be two lines");
    assert!(lines[0] == [lines[1].len() as i64], "the first line must count the second");
    assert!(lines[1].iter().all(|number| number.abs() <= 1_000_000_000), "a number is out of range");
}
