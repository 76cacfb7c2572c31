//! Planar cube moves by greedy best-first search. WRONG ON PURPOSE: judge.toml expects WA.
//!
//! Idea: always carry on from the cube that looks most nearly solved. That reaches the goal after
//! few cubes, and on easy boards by a shortest way, so it passes the small cases.
//!
//! The flaw: the queue ignores the moves already made, so a long detour that looks promising is
//! preferred to a short way that looks untidy for a while. Ordering by the moves made plus a lower
//! bound on the moves left would turn this into A*, which does find a shortest way.
//!
//! Complexity: O(12 V log V) time and O(V) memory a board at worst, for V = 9!/2 solvable cubes.

use std::cmp::Reverse;
use std::collections::hash_map::{Entry, HashMap};
use std::collections::BinaryHeap;
use std::error::Error;
use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

/// One hexadecimal digit a tile, in reading order.
type Cube = u64;

const GOAL: Cube = 0x123_456_789;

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

fn misplaced_tiles(cube: Cube) -> usize {
    let difference = cube ^ GOAL;
    (0..9)
        .filter(|cell| (difference >> (4 * cell)) & 0xf != 0)
        .count()
}

fn some_solution(start: Cube) -> Vec<&'static str> {
    let mut came_from = HashMap::from([(start, None)]);
    let mut queue = BinaryHeap::from([Reverse((misplaced_tiles(start), start))]);
    while let Some(Reverse((_, cube))) = queue.pop() {
        if cube == GOAL {
            break;
        }
        for (name, next) in MOVE_NAMES.into_iter().zip(successors(cube)) {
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
fn is_solvable(tiles: &[u8; 9]) -> bool {
    let smaller_after = |cell: usize| tiles[cell..].iter().filter(|&&t| t < tiles[cell]).count();
    (0..9).map(smaller_after).sum::<usize>() % 2 == 0
}

fn pack(tiles: &[u8; 9]) -> Cube {
    tiles
        .iter()
        .fold(0, |cube, &tile| (cube << 4) | Cube::from(tile))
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
            let moves = some_solution(pack(&tiles));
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
