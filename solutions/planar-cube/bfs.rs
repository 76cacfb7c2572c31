//! Planar cube by breadth-first search.
//!
//! Idea: every move can be undone, so a cube is as far from the goal as the goal is from it. One
//! search outwards from the goal therefore serves every board in the input. It pauses on reaching
//! the cube that was asked for, and resumes when a later one lies further out.
//!
//! Constraints: a 3 x 3 board of the tiles 1 to 9. Half of the 9! boards are solvable, each in at
//! most 8 moves.
//!
//! Complexity: O(12 V) time and O(V) memory for the whole input, for V = 9!/2 solvable cubes,
//! plus O(1) a board.

use std::collections::hash_map::{Entry, HashMap};
use std::collections::VecDeque;
use std::error::Error;
use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

/// The tiles in reading order: cells 0 1 2 are the top row, and cells 0 3 6 the left column.
type Cube = [u8; 9];

const GOAL: Cube = [1, 2, 3, 4, 5, 6, 7, 8, 9];
const SOLVABLE_CUBES: usize = 181_440;

/// The cells that each move rotates.
const MOVES: [[usize; 3]; 12] = [
    [0, 1, 2], // row 1 left
    [2, 1, 0], // row 1 right
    [3, 4, 5], // row 2 left
    [5, 4, 3], // row 2 right
    [6, 7, 8], // row 3 left
    [8, 7, 6], // row 3 right
    [0, 3, 6], // column 1 up
    [6, 3, 0], // column 1 down
    [1, 4, 7], // column 2 up
    [7, 4, 1], // column 2 down
    [2, 5, 8], // column 3 up
    [8, 5, 2], // column 3 down
];

/// Shifts three tiles one cell towards `a`. The tile that falls off comes back at `c`.
fn rotate(cube: Cube, [a, b, c]: [usize; 3]) -> Cube {
    let mut next = cube;
    next[a] = cube[b];
    next[b] = cube[c];
    next[c] = cube[a];
    next
}

/// The tiles read as one number, such as 123456789, which hashes faster than an array does.
fn key(cube: Cube) -> u32 {
    cube.iter()
        .fold(0, |number, &tile| 10 * number + u32::from(tile))
}

/// A breadth-first search from the goal that can be paused and resumed.
struct Search {
    /// The moves between the goal and each cube seen so far.
    distance: HashMap<u32, u8>,
    queue: VecDeque<(Cube, u8)>,
}

impl Search {
    fn new() -> Self {
        let mut distance = HashMap::with_capacity(SOLVABLE_CUBES);
        distance.insert(key(GOAL), 0);
        let queue = VecDeque::from([(GOAL, 0)]);
        Search { distance, queue }
    }

    fn fewest_moves(&mut self, wanted: Cube) -> u8 {
        while !self.distance.contains_key(&key(wanted)) {
            let (cube, moves) = self.queue.pop_front().expect("the wanted cube is solvable");
            for cells in MOVES {
                let next = rotate(cube, cells);
                // Cubes leave the queue nearest first, so the first way found is a shortest one.
                if let Entry::Vacant(unseen) = self.distance.entry(key(next)) {
                    unseen.insert(moves + 1);
                    self.queue.push_back((next, moves + 1));
                }
            }
        }
        self.distance[&key(wanted)]
    }
}

/// A move cycles three tiles, which keeps the number of pairs out of order even or odd.
/// The goal has none, and every even arrangement can reach it.
fn is_solvable(cube: Cube) -> bool {
    let smaller_after = |cell: usize| cube[cell..].iter().filter(|&&t| t < cube[cell]).count();
    (0..9).map(smaller_after).sum::<usize>() % 2 == 0
}

fn parse_cube(rows: &[&str]) -> Result<Cube, String> {
    if rows.len() < 3 {
        return Err(format!("row {} is missing", rows.len() + 1));
    }
    let mut cube = [0; 9];
    for (row, tiles) in rows.iter().zip(cube.chunks_mut(3)) {
        let &[a @ b'1'..=b'9', b @ b'1'..=b'9', c @ b'1'..=b'9'] = row.as_bytes() else {
            return Err(format!("row {row:?} is not three digits from 1 to 9"));
        };
        tiles.copy_from_slice(&[a - b'0', b - b'0', c - b'0']);
    }
    match (1..9).find(|&cell| cube[..cell].contains(&cube[cell])) {
        Some(cell) => Err(format!("tile {} is repeated", cube[cell])),
        None => Ok(cube),
    }
}

fn run() -> Result<(), Box<dyn Error>> {
    let input = io::read_to_string(io::stdin())?;
    let rows: Vec<&str> = input.split_whitespace().collect();
    let mut output = BufWriter::new(io::stdout().lock());
    let mut search = Search::new();
    for (number, rows) in (1..).zip(rows.chunks(3)) {
        let cube = parse_cube(rows).map_err(|fault| format!("board {number}: {fault}"))?;
        if is_solvable(cube) {
            writeln!(output, "{}", search.fewest_moves(cube))?;
        } else {
            writeln!(output, "-1")?;
        }
    }
    Ok(output.flush()?)
}

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(fault) => {
            eprintln!("error: {fault}");
            ExitCode::FAILURE
        }
    }
}
