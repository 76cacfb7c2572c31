//! Card swap by depth-first backtracking with a bound.
//!
//! Idea: follow one line of play as far as it is worth following, then back up and try the next.
//! The first solution found is seldom the shortest, so the search goes on, and drops a line when
//!
//! - it could not beat the best solution even if `A` and `B` walked straight to their goals, or
//! - it comes to a board that was already reached in as few moves, which also ends every cycle.
//!
//! Complexity: there are V = 120 boards, and each is entered again only by a shorter line, so
//! O(V^2) time a board at worst, and O(V) memory.

use std::error::Error;
use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

/// Cells are numbered 0 1 2 in the top row and 3 4 5 below.
const NEIGHBOURS: [&[u8]; 6] = [&[1, 3], &[0, 2, 4], &[1, 5], &[0, 4], &[1, 3, 5], &[2, 4]];
const STATES: usize = 6 * 6 * 6;

/// The three `*` cards are alike, so these cells say everything about a board.
#[derive(Clone, Copy)]
struct Board {
    a: u8,
    b: u8,
    empty: u8,
}

impl Board {
    fn index(self) -> usize {
        usize::from(self.a * 36 + self.b * 6 + self.empty)
    }

    /// Every board that is one move away.
    fn successors(self) -> impl Iterator<Item = Board> {
        let cards = NEIGHBOURS[usize::from(self.empty)].iter();
        cards.map(move |&card| Board {
            a: if card == self.a { self.empty } else { self.a },
            b: if card == self.b { self.empty } else { self.b },
            empty: card,
        })
    }
}

fn steps_between(from: u8, to: u8) -> u32 {
    u32::from((from / 3).abs_diff(to / 3) + (from % 3).abs_diff(to % 3))
}

struct Search {
    start: Board,
    best: u32,
    reached_in: [u32; STATES],
}

impl Search {
    /// Never too high, because a move takes one card one step.
    fn moves_still_needed(&self, board: Board) -> u32 {
        steps_between(board.a, self.start.b) + steps_between(board.b, self.start.a)
    }

    fn explore(&mut self, board: Board, moves: u32) {
        let still_needed = self.moves_still_needed(board);
        if moves + still_needed >= self.best || moves >= self.reached_in[board.index()] {
            return;
        }
        if still_needed == 0 {
            self.best = moves;
            return;
        }
        self.reached_in[board.index()] = moves;
        for next in board.successors() {
            self.explore(next, moves + 1);
        }
    }
}

fn fewest_moves(start: Board) -> u32 {
    // A fresh search for each board: a `best` left from an easier one would hide the answer.
    let mut search = Search {
        start,
        best: u32::MAX,
        reached_in: [u32::MAX; STATES],
    };
    search.explore(start, 0);
    search.best
}

fn parse_board(rows: &[&str]) -> Result<Board, String> {
    if rows.len() < 2 {
        return Err("the second row is missing".into());
    }
    // Editors strip a space at the end of a line, so a short row ends with the empty cell.
    let mut cells = [b' '; 6];
    for (row, cells) in rows.iter().zip(cells.chunks_mut(3)) {
        if let Some(stray) = row.chars().find(|&card| !"AB* ".contains(card)) {
            return Err(format!("{stray:?} is not a card"));
        }
        if !(2..=3).contains(&row.len()) {
            return Err(format!("row {row:?} is not three characters long"));
        }
        cells[..row.len()].copy_from_slice(row.as_bytes());
    }
    let only_cell_with = |card: u8| {
        let mut found = (0..6).filter(|&cell| cells[usize::from(cell)] == card);
        match (found.next(), found.next()) {
            (Some(cell), None) => Ok(cell),
            _ => Err(format!("expected exactly one {:?}", char::from(card))),
        }
    };
    Ok(Board {
        a: only_cell_with(b'A')?,
        b: only_cell_with(b'B')?,
        empty: only_cell_with(b' ')?,
    })
}

fn run() -> Result<(), Box<dyn Error>> {
    let input = io::read_to_string(io::stdin())?;
    let rows: Vec<&str> = input
        .trim_start_matches('\u{feff}')
        .split(['\r', '\n'])
        .filter(|row| !row.trim().is_empty())
        .collect();
    let mut output = BufWriter::new(io::stdout().lock());
    for (number, rows) in (1..).zip(rows.chunks(2)) {
        let board = parse_board(rows).map_err(|fault| format!("board {number}: {fault}"))?;
        writeln!(output, "{}", fewest_moves(board))?;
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
