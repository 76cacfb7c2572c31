//! Planar cube moves by iterative deepening with admissible pruning (IDA*).
//!
//! Idea: look depth-first for a solution of 0 moves, then 1, then 2, and so on, cutting a branch
//! once a lower bound shows that the moves left cannot do. The first solution is a shortest one,
//! and the call stack already holds its moves: collect them on the way back up.
//!
//! Complexity: O(b^d) time a board before the bound's savings, for d <= 8 moves and about b = 7
//! moves worth trying at each step; O(d) memory.

use std::error::Error;
use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

/// One hexadecimal digit a tile, in reading order. The digit is not the tile's number but its
/// home: two bits for the row, then two for the column.
type Cube = u64;

const GOAL: Cube = 0x012_456_89a;

/// The three rows, then the three columns: a mask of the cells, and the bits from one to the next.
const LINES: [(Cube, u32); 6] = [
    (0xfff_000_000, 4),
    (0x000_fff_000, 4),
    (0x000_000_fff, 4),
    (0xf00_f00_f00, 12),
    (0x0f0_0f0_0f0, 12),
    (0x00f_00f_00f, 12),
];

/// In the order of `successors`.
const MOVE_NAMES: [&str; 12] = [
    "L1", "R1", "L2", "R2", "L3", "R3", "U1", "D1", "U2", "D2", "U3", "D3",
];

/// The cubes one move away: each line shifted left or up, then right or down.
fn successors(cube: Cube) -> [Cube; 12] {
    let mut next = [0; 12];
    for (line, (mask, step)) in LINES.into_iter().enumerate() {
        let (moving, rest) = (cube & mask, cube & !mask);
        next[2 * line] = rest | (((moving << step) | (moving >> (2 * step))) & mask);
        next[2 * line + 1] = rest | (((moving >> step) | (moving << (2 * step))) & mask);
    }
    next
}

/// Never too high: only a row move changes a tile's column, and it changes three at a time.
/// The same goes for column moves and rows, so the two counts add up.
fn moves_still_needed(cube: Cube) -> u32 {
    const LOW_BITS: Cube = 0x111_111_111;
    let difference = cube ^ GOAL;
    let pair_differs = difference | (difference >> 1);
    let in_wrong_column = (pair_differs & LOW_BITS).count_ones();
    let in_wrong_row = ((pair_differs >> 2) & LOW_BITS).count_ones();
    in_wrong_column.div_ceil(3) + in_wrong_row.div_ceil(3)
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
    for (choice, &next) in successors(cube).iter().enumerate() {
        let line = choice / 2;
        let worth_trying = previous_line.is_none_or(|previous| may_follow(line, previous))
            && moves_still_needed(next) < moves_left;
        if !worth_trying {
            continue;
        }
        if let Some(mut moves) = solve_within(next, moves_left - 1, Some(line)) {
            moves.push(MOVE_NAMES[choice]);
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
fn is_solvable(tiles: &[u8; 9]) -> bool {
    let smaller_after = |cell: usize| tiles[cell..].iter().filter(|&&t| t < tiles[cell]).count();
    (0..9).map(smaller_after).sum::<usize>() % 2 == 0
}

fn pack(tiles: &[u8; 9]) -> Cube {
    tiles.iter().fold(0, |cube, &tile| {
        let (home_row, home_column) = ((tile - 1) / 3, (tile - 1) % 3);
        (cube << 4) | Cube::from((home_row << 2) | home_column)
    })
}

fn parse_tiles(rows: &[&str]) -> Result<[u8; 9], String> {
    if rows.len() < 3 {
        return Err(format!("row {} is missing", rows.len() + 1));
    }
    let mut tiles = [0; 9];
    for (row, tiles) in rows.iter().zip(tiles.chunks_mut(3)) {
        let &[a @ b'1'..=b'9', b @ b'1'..=b'9', c @ b'1'..=b'9'] = row.as_bytes() else {
            return Err(format!("row {row:?} is not three digits from 1 to 9"));
        };
        tiles.copy_from_slice(&[a - b'0', b - b'0', c - b'0']);
    }
    match (1..9).find(|&cell| tiles[..cell].contains(&tiles[cell])) {
        Some(cell) => Err(format!("tile {} is repeated", tiles[cell])),
        None => Ok(tiles),
    }
}

fn run() -> Result<(), Box<dyn Error>> {
    let input = io::read_to_string(io::stdin())?;
    let rows: Vec<&str> = input.split_whitespace().collect();
    let mut output = BufWriter::new(io::stdout().lock());
    for (number, rows) in (1..).zip(rows.chunks(3)) {
        let tiles = parse_tiles(rows).map_err(|fault| format!("board {number}: {fault}"))?;
        if is_solvable(&tiles) {
            let moves = shortest_moves(pack(&tiles));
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
