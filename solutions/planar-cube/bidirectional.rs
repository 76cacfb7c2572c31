//! Planar cube by bidirectional breadth-first search.
//!
//! Idea: grow one search from the cube and one from the goal, a whole layer at a time, until they
//! touch. Two searches 4 moves deep see 12,106 cubes where one 8 moves deep sees 181,440. The
//! goal's side is the same for every board, so it is kept from one to the next.
//!
//! Constraints: a 3 x 3 board of the tiles 1 to 9. Half of the 9! boards are solvable, each in at
//! most 8 moves.
//!
//! Complexity: O(b^(d/2)) time a board, for d <= 8 moves and about b = 7 new cubes from each old
//! one; O(V) memory at worst, for V = 9!/2 solvable cubes.

use std::collections::hash_map::{Entry, HashMap};
use std::error::Error;
use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

/// The tiles in reading order: cells 0 1 2 are the top row, and cells 0 3 6 the left column.
type Cube = [u8; 9];

const GOAL: Cube = [1, 2, 3, 4, 5, 6, 7, 8, 9];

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

/// Every cube within `radius` moves of one origin.
struct Side {
    distance: HashMap<u32, u8>,
    /// The cubes exactly `radius` moves away.
    frontier: Vec<Cube>,
    radius: u8,
}

impl Side {
    fn new(origin: Cube) -> Self {
        Side {
            distance: HashMap::from([(key(origin), 0)]),
            frontier: vec![origin],
            radius: 0,
        }
    }

    fn grow(&mut self) {
        self.radius += 1;
        let mut layer = Vec::new();
        for &cube in &self.frontier {
            for cells in MOVES {
                let next = rotate(cube, cells);
                if let Entry::Vacant(unseen) = self.distance.entry(key(next)) {
                    unseen.insert(self.radius);
                    layer.push(next);
                }
            }
        }
        self.frontier = layer;
    }
}

struct Search {
    from_goal: Side,
    boards: usize,
}

impl Search {
    fn new() -> Self {
        Search {
            from_goal: Side::new(GOAL),
            boards: 0,
        }
    }

    fn fewest_moves(&mut self, start: Cube) -> u8 {
        let mut from_start = Side::new(start);
        self.boards += 1;
        loop {
            // The sides were apart one layer ago, so any meeting lies on a shortest way.
            for &cube in &from_start.frontier {
                if let Some(rest) = self.from_goal.distance.get(&key(cube)) {
                    return from_start.radius + rest;
                }
            }
            // Grow the cheaper side. The cost of the goal's is shared among all the boards.
            if self.from_goal.frontier.len() / self.boards <= from_start.frontier.len() {
                self.from_goal.grow();
            } else {
                from_start.grow();
            }
        }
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
