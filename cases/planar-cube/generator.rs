//! Prints a random planar-cube input: `generator SEED SIZE`.
//!
//! Up to 8, SIZE is the depth: the input has 100 cubes that each take exactly SIZE moves, which is
//! what `judge bench --sizes 1..8` times. A larger SIZE gives from 1 to SIZE cubes of any depth, of
//! which about one in eight is unsolvable.

use std::collections::HashSet;
use std::env;
use std::io::{self, Write};
use std::process::ExitCode;

/// Keeps every input far inside the time limit, also for a solution that searches each cube afresh.
const LARGEST_SIZE: u64 = 100;

const GREATEST_DEPTH: u64 = 8;
const CUBES_OF_ONE_DEPTH: usize = 100;

type Cube = [u8; 9];

const SOLVED: Cube = *b"123456789";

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

/// Two swaps shift a line; the choice of the second decides which way.
fn shifted(mut cube: Cube, [first, middle, last]: [usize; 3], forwards: bool) -> Cube {
    cube.swap(first, middle);
    cube.swap(if forwards { first } else { middle }, last);
    cube
}

/// All the cubes that take exactly this many moves, found a layer at a time.
fn cubes_at(depth: u64) -> Vec<Cube> {
    let (mut seen, mut layer) = (HashSet::from([SOLVED]), vec![SOLVED]);
    for _ in 0..depth {
        let moves = LINES.iter().flat_map(|&line| [(line, true), (line, false)]);
        layer = moves
            .flat_map(|(line, way)| layer.iter().map(move |&cube| shifted(cube, line, way)))
            .filter(|&cube| seen.insert(cube))
            .collect();
    }
    layer
}

fn scrambled(random: &mut Random, size: u64) -> Cube {
    let mut cube = SOLVED;
    for _ in 0..random.below(size + 1) {
        cube = shifted(cube, LINES[random.below(6) as usize], random.one_in(2));
    }
    // No sequence of moves undoes a single swap.
    if random.one_in(8) {
        let cell = random.below(8) as usize;
        cube.swap(cell, cell + 1);
    }
    cube
}

fn generate(random: &mut Random, size: u64) -> String {
    let row_separator = if random.one_in(2) { "\n" } else { " " };
    let cubes: Vec<Cube> = if size <= GREATEST_DEPTH {
        let all = cubes_at(size);
        let pick = |_| all[random.below(all.len() as u64) as usize];
        (0..CUBES_OF_ONE_DEPTH).map(pick).collect()
    } else {
        let count = 1 + random.below(size);
        (0..count).map(|_| scrambled(random, size)).collect()
    };
    let mut input = String::new();
    for cube in cubes {
        let rows: Vec<_> = cube.chunks(3).map(String::from_utf8_lossy).collect();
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
