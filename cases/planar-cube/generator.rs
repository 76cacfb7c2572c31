//! Prints a random planar-cube input: `generator SEED SIZE`.
//!
//! The input has from 1 to SIZE cubes, each scrambled by at most SIZE moves, so that a small size
//! gives a failure that can be followed by hand. About one cube in eight is unsolvable.

use std::env;
use std::io::{self, Write};
use std::process::ExitCode;

/// Keeps every input far inside the time limit, also for a solution that searches each cube afresh.
const LARGEST_SIZE: u64 = 100;

/// The cells of the three rows and the three columns.
const LINES: [[usize; 3]; 6] = [
    [0, 1, 2],
    [3, 4, 5],
    [6, 7, 8],
    [0, 3, 6],
    [1, 4, 7],
    [2, 5, 8],
];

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

fn scrambled_tiles(random: &mut Random, size: u64) -> [char; 9] {
    let mut tiles = ['1', '2', '3', '4', '5', '6', '7', '8', '9'];
    for _ in 0..random.below(size + 1) {
        // Two swaps shift a line; the choice of the second decides which way.
        let [first, middle, last] = LINES[random.below(6) as usize];
        tiles.swap(first, middle);
        tiles.swap(if random.one_in(2) { first } else { middle }, last);
    }
    // No sequence of moves undoes a single swap.
    if random.one_in(8) {
        let cell = random.below(8) as usize;
        tiles.swap(cell, cell + 1);
    }
    tiles
}

fn generate(random: &mut Random, size: u64) -> String {
    let row_separator = if random.one_in(2) { "\n" } else { " " };
    let mut input = String::new();
    for _ in 0..=random.below(size) {
        let tiles = scrambled_tiles(random, size);
        let rows: Vec<String> = tiles.chunks(3).map(String::from_iter).collect();
        input += &rows.join(row_separator);
        input.push('\n');
    }
    input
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
