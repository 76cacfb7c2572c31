//! Planar cube moves by breadth-first search.
//!
//! Idea: one search outwards from the goal, shared by every board in the input, gives each cube
//! its distance. No parent links are needed to recover the moves: a cube at distance d always has
//! a neighbour at distance d - 1, so walk downhill.
//!
//! Complexity: O(12 V) time and O(V) memory for the whole input, for V = 9!/2 solvable cubes,
//! plus O(12 d) for a board that takes d moves.

use std::collections::VecDeque;
use std::error::Error;
use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

/// One hexadecimal digit a tile, in reading order.
type Cube = u64;

const GOAL: Cube = 0x123_456_789;
const SOLVABLE_CUBES: usize = 181_440;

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

/// Numbers the solvable cubes from 0 without gaps, so that an array can stand in for a map.
///
/// This is the Lehmer code: each cell counts the unused tiles smaller than its own. Seven cells
/// are enough, because only one order of the last two is solvable.
fn rank(cube: Cube) -> usize {
    // Hexadecimal digit t, from the right, holds the count for tile t.
    let mut smaller_unused: u64 = 0x87_6543_2100;
    let mut rank = 0;
    for cells_left in (3..10).rev() {
        let tile = (cube >> (4 * (cells_left - 1))) & 0xf;
        rank = rank * cells_left + ((smaller_unused >> (4 * tile)) & 0xf);
        smaller_unused = smaller_unused.wrapping_sub(0x11_1111_1110 << (4 * tile));
    }
    rank as usize
}

/// A breadth-first search from the goal that can be paused and resumed.
struct Search {
    distance: Vec<Option<u8>>,
    queue: VecDeque<(Cube, u8)>,
}

impl Search {
    fn new() -> Self {
        let mut distance = vec![None; SOLVABLE_CUBES];
        distance[rank(GOAL)] = Some(0);
        let queue = VecDeque::from([(GOAL, 0)]);
        Search { distance, queue }
    }

    fn expand_nearest(&mut self) {
        let (cube, moves) = self
            .queue
            .pop_front()
            .expect("only solvable cubes are sought");
        for next in successors(cube) {
            let distance = &mut self.distance[rank(next)];
            if distance.is_none() {
                *distance = Some(moves + 1);
                self.queue.push_back((next, moves + 1));
            }
        }
    }

    fn fewest_moves(&mut self, cube: Cube) -> u8 {
        let wanted = rank(cube);
        loop {
            match self.distance[wanted] {
                Some(moves) => return moves,
                None => self.expand_nearest(),
            }
        }
    }

    fn shortest_moves(&mut self, mut cube: Cube) -> Vec<&'static str> {
        let mut moves = Vec::new();
        for nearer in (0..self.fewest_moves(cube)).rev() {
            let (name, next) = MOVE_NAMES
                .into_iter()
                .zip(successors(cube))
                .find(|&(_, next)| self.distance[rank(next)] == Some(nearer))
                .expect("the search reached this cube from a nearer one");
            moves.push(name);
            cube = next;
        }
        moves
    }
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
    let mut search = Search::new();
    for (number, rows) in (1..).zip(rows.chunks(3)) {
        let tiles = parse_tiles(rows).map_err(|fault| format!("board {number}: {fault}"))?;
        if is_solvable(&tiles) {
            let moves = search.shortest_moves(pack(&tiles));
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
