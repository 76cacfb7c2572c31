//! Planar cube by bidirectional breadth-first search.
//!
//! Idea: grow one search from the cube and one from the goal, a whole layer at a time, until they
//! touch. Two searches 4 moves deep see 12,106 cubes where one 8 moves deep sees 181,440. The
//! goal's side is the same for every board, so it is kept from one to the next.
//!
//! Complexity: O(b^(d/2)) time a board, for d <= 8 moves and about b = 7 new cubes from each old
//! one; O(V) memory for the two tables, for V = 9!/2 solvable cubes.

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

/// Half a byte a cube. The search is so short that touching fresh memory is most of its cost.
struct Distances(Vec<u8>);

impl Distances {
    const UNSEEN: u8 = 0xf;

    fn new() -> Self {
        Distances(vec![Self::UNSEEN * 0x11; SOLVABLE_CUBES / 2])
    }

    fn get(&self, rank: usize) -> Option<u8> {
        let distance = (self.0[rank / 2] >> (4 * (rank % 2))) & 0xf;
        (distance != Self::UNSEEN).then_some(distance)
    }

    fn set(&mut self, rank: usize, distance: u8) {
        let (pair, shift) = (&mut self.0[rank / 2], 4 * (rank % 2));
        *pair = (*pair & !(0xf << shift)) | (distance << shift);
    }
}

/// Every cube within `radius` moves of one origin.
struct Side {
    distances: Distances,
    /// Nearest first, so that the outermost layer is the tail from `frontier_start` on.
    seen: Vec<Cube>,
    frontier_start: usize,
    radius: u8,
}

impl Side {
    fn new(origin: Cube) -> Self {
        let mut side = Side {
            distances: Distances::new(),
            // Unused capacity is never touched, whereas growing would copy.
            seen: Vec::with_capacity(SOLVABLE_CUBES),
            frontier_start: 0,
            radius: 0,
        };
        side.visit(origin);
        side
    }

    fn restart_from(&mut self, origin: Cube) {
        // A search touches little of the table, so undoing it is quicker than wiping it.
        for cube in self.seen.drain(..) {
            self.distances.set(rank(cube), Distances::UNSEEN);
        }
        self.frontier_start = 0;
        self.radius = 0;
        self.visit(origin);
    }

    fn frontier(&self) -> &[Cube] {
        &self.seen[self.frontier_start..]
    }

    fn visit(&mut self, cube: Cube) {
        let rank = rank(cube);
        if self.distances.get(rank).is_none() {
            self.distances.set(rank, self.radius);
            self.seen.push(cube);
        }
    }

    fn grow(&mut self) {
        let layer = self.frontier_start..self.seen.len();
        self.frontier_start = layer.end;
        self.radius += 1;
        for index in layer {
            for next in successors(self.seen[index]) {
                self.visit(next);
            }
        }
    }
}

struct Search {
    from_cube: Side,
    from_goal: Side,
    boards: usize,
}

impl Search {
    fn new() -> Self {
        Search {
            from_cube: Side::new(GOAL),
            from_goal: Side::new(GOAL),
            boards: 0,
        }
    }

    fn fewest_moves(&mut self, cube: Cube) -> u8 {
        let Search {
            from_cube,
            from_goal,
            boards,
        } = self;
        from_cube.restart_from(cube);
        *boards += 1;
        loop {
            // The sides were apart one layer ago, so any meeting lies on a shortest way.
            let to_goal = |&cube: &Cube| from_goal.distances.get(rank(cube));
            if let Some(rest) = from_cube.frontier().iter().find_map(to_goal) {
                return from_cube.radius + rest;
            }
            // Grow the cheaper side. The cost of the goal's is shared among all the boards.
            if from_goal.frontier().len() / *boards <= from_cube.frontier().len() {
                from_goal.grow();
            } else {
                from_cube.grow();
            }
        }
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
            writeln!(output, "{}", search.fewest_moves(pack(&tiles)))?;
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
