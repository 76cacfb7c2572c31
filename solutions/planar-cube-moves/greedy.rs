//! Planar cube moves by greedy best-first search. WRONG ON PURPOSE: judge.toml expects WA.
//!
//! Idea: always carry on from the cube that looks most nearly solved. That reaches the goal after
//! few cubes, and on easy boards by a shortest way, so it passes the small cases.
//!
//! The flaw: the queue ignores the moves already made, so a long detour that looks promising is
//! preferred to a short way that looks untidy for a while. Ordering by the moves made plus a lower
//! bound on the moves left would turn this into A*, which does find a shortest way.
//!
//! Constraints: a 3 x 3 board of the tiles 1 to 9. Half of the 9! boards are solvable, each in at
//! most 8 moves.
//!
//! Complexity: O(12 V log V) time and O(V) memory a board at worst, for V = 9!/2 solvable cubes.

use std::cmp::Reverse;
use std::collections::hash_map::{Entry, HashMap};
use std::collections::BinaryHeap;
use std::error::Error;
use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

/// The tiles in reading order: cells 0 1 2 are the top row, and cells 0 3 6 the left column.
type Cube = [u8; 9];

const GOAL: Cube = [1, 2, 3, 4, 5, 6, 7, 8, 9];

/// The name of each move, and the cells that it rotates.
const MOVES: [(&str, [usize; 3]); 12] = [
    ("L1", [0, 1, 2]),
    ("R1", [2, 1, 0]),
    ("L2", [3, 4, 5]),
    ("R2", [5, 4, 3]),
    ("L3", [6, 7, 8]),
    ("R3", [8, 7, 6]),
    ("U1", [0, 3, 6]),
    ("D1", [6, 3, 0]),
    ("U2", [1, 4, 7]),
    ("D2", [7, 4, 1]),
    ("U3", [2, 5, 8]),
    ("D3", [8, 5, 2]),
];

/// Shifts three tiles one cell towards `a`. The tile that falls off comes back at `c`.
fn rotate(cube: Cube, [a, b, c]: [usize; 3]) -> Cube {
    let mut next = cube;
    next[a] = cube[b];
    next[b] = cube[c];
    next[c] = cube[a];
    next
}

fn misplaced_tiles(cube: Cube) -> usize {
    (0..9).filter(|&cell| cube[cell] != GOAL[cell]).count()
}

fn some_solution(start: Cube) -> Vec<&'static str> {
    let mut came_from = HashMap::from([(start, None)]);
    let mut queue = BinaryHeap::from([Reverse((misplaced_tiles(start), start))]);
    while let Some(Reverse((_, cube))) = queue.pop() {
        if cube == GOAL {
            break;
        }
        for (name, cells) in MOVES {
            let next = rotate(cube, cells);
            if let Entry::Vacant(unseen) = came_from.entry(next) {
                unseen.insert(Some((cube, name)));
                // Here is the flaw: the priority says nothing of how far `next` is from the start.
                queue.push(Reverse((misplaced_tiles(next), next)));
            }
        }
    }

    let mut moves = Vec::new();
    let mut cube = GOAL;
    while let Some((previous, name)) = came_from[&cube] {
        moves.push(name);
        cube = previous;
    }
    moves.reverse();
    moves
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
    for (number, rows) in (1..).zip(rows.chunks(3)) {
        let cube = parse_cube(rows).map_err(|fault| format!("board {number}: {fault}"))?;
        if is_solvable(cube) {
            let moves = some_solution(cube);
            write!(output, "{}", moves.len())?;
            for name in moves {
                write!(output, " {name}")?;
            }
            writeln!(output)?;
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
