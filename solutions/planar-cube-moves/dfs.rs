//! Planar cube moves by iterative deepening with admissible pruning (IDA*).
//!
//! Idea: look depth-first for a solution of 0 moves, then 1, then 2, and so on, cutting a branch
//! once a lower bound shows that the moves left cannot do. The first solution is a shortest one,
//! and the call stack already holds its moves: collect them on the way back up.
//!
//! Constraints: a 3 x 3 board of the tiles 1 to 9. Half of the 9! boards are solvable, each in at
//! most 8 moves.
//!
//! Complexity: O(b^d) time a board before the bound's savings, for d <= 8 moves and about b = 7
//! moves worth trying at each step; O(d) memory.

use std::error::Error;
use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

/// The tiles in reading order: cells 0 1 2 are the top row, and cells 0 3 6 the left column.
type Cube = [u8; 9];

const GOAL: Cube = [1, 2, 3, 4, 5, 6, 7, 8, 9];

/// Where each cell lies.
const ROW: [u8; 9] = [0, 0, 0, 1, 1, 1, 2, 2, 2];
const COLUMN: [u8; 9] = [0, 1, 2, 0, 1, 2, 0, 1, 2];

/// The name of each move, and the cells that it rotates.
/// They come in pairs, one pair to a line: lines 0 to 2 are the rows, and 3 to 5 the columns.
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

/// Never too high: only a row move changes a tile's column, and it changes three at a time.
/// The same goes for column moves and rows, so the two counts add up.
fn moves_still_needed(cube: Cube) -> u32 {
    let mut in_wrong_row: u32 = 0;
    let mut in_wrong_column: u32 = 0;
    for (cell, tile) in cube.into_iter().enumerate() {
        let home = usize::from(tile - 1);
        in_wrong_row += u32::from(ROW[home] != ROW[cell]);
        in_wrong_column += u32::from(COLUMN[home] != COLUMN[cell]);
    }
    in_wrong_row.div_ceil(3) + in_wrong_column.div_ceil(3)
}

/// Two shifts of one line are never better than one, and parallel lines can be shifted in any
/// order, so a run of parallel moves need only be tried in rising order.
fn may_follow(line: usize, previous: usize) -> bool {
    line > previous || line / 3 != previous / 3
}

/// A solution of at most `moves_left` moves, last move first.
fn solve_within(
    cube: Cube,
    moves_left: u32,
    previous_line: Option<usize>,
) -> Option<Vec<&'static str>> {
    if cube == GOAL {
        return Some(Vec::new());
    }
    for (choice, &(name, cells)) in MOVES.iter().enumerate() {
        let line = choice / 2;
        if previous_line.is_some_and(|previous| !may_follow(line, previous)) {
            continue;
        }
        let next = rotate(cube, cells);
        if moves_still_needed(next) >= moves_left {
            continue;
        }
        if let Some(mut moves) = solve_within(next, moves_left - 1, Some(line)) {
            moves.push(name);
            return Some(moves);
        }
    }
    None
}

fn shortest_moves(cube: Cube) -> Vec<&'static str> {
    let mut limit = moves_still_needed(cube);
    loop {
        if let Some(mut moves) = solve_within(cube, limit, None) {
            moves.reverse();
            return moves;
        }
        limit += 1;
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
    for (number, rows) in (1..).zip(rows.chunks(3)) {
        let cube = parse_cube(rows).map_err(|fault| format!("board {number}: {fault}"))?;
        if is_solvable(cube) {
            let moves = shortest_moves(cube);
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
