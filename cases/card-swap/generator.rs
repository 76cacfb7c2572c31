//! Prints a random card-swap input: `generator SEED SIZE`.
//!
//! The input has from 1 to SIZE boards. Larger sizes also bring the untidy forms that the
//! statement allows, so that a fault in the search shows up before a fault in the reading.

use std::env;
use std::io::{self, Write};
use std::process::ExitCode;

const LARGEST_SIZE: u64 = 1000;
const SMALLEST_UNTIDY_SIZE: u64 = 10;

/// SplitMix64: the same numbers on every machine, and unrelated ones from neighbouring seeds.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: u64) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut bits = self.0;
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        (bits ^ (bits >> 31)) % bound
    }

    fn one_in(&mut self, chances: u64) -> bool {
        self.below(chances) == 0
    }
}

fn shuffled_cells(random: &mut Random) -> [char; 6] {
    let mut cells = ['A', 'B', '*', '*', '*', ' '];
    for last in 1..6 {
        cells.swap(last as usize, random.below(last + 1) as usize);
    }
    cells
}

fn generate(random: &mut Random, size: u64) -> String {
    let mut untidy = || size >= SMALLEST_UNTIDY_SIZE && random.one_in(4);
    let line_end = if untidy() { "\r\n" } else { "\n" };
    let (strip_spaces, blank_lines, drop_last_line_end) = (untidy(), untidy(), untidy());

    let mut lines = Vec::new();
    for board in 0..=random.below(size) {
        if blank_lines && board > 0 {
            lines.push(String::new());
        }
        for row in shuffled_cells(random).chunks(3) {
            let mut line = String::from_iter(row);
            if strip_spaces && line.ends_with(' ') {
                line.pop();
            }
            lines.push(line);
        }
    }
    lines.join(line_end) + if drop_last_line_end { "" } else { line_end }
}

fn main() -> ExitCode {
    let numbers: Vec<Option<u64>> = env::args_os()
        .skip(1)
        .map(|argument| argument.to_str()?.parse().ok())
        .collect();
    let [Some(seed), Some(size)] = numbers[..] else {
        eprintln!("usage: generator SEED SIZE (two unsigned 64-bit integers)");
        return ExitCode::FAILURE;
    };
    let input = generate(&mut Random(seed), size.clamp(1, LARGEST_SIZE));
    if let Err(fault) = io::stdout().write_all(input.as_bytes()) {
        eprintln!("error: {fault}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
