//! Card swap by breadth-first search.
//!
//! Idea: boards are the nodes of a graph and moves are its edges. A queue visits the boards in
//! order of their distance from the start, so the first with `A` and `B` swapped is the nearest.
//!
//! Complexity: O(V) time and memory a board, for V = 6 * 5 * 4 = 120 boards of at most 3 moves.

use std::collections::VecDeque;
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

fn fewest_moves(start: Board) -> u32 {
    let mut seen = [false; STATES];
    seen[start.index()] = true;
    let mut queue = VecDeque::from([(start, 0)]);
    while let Some((board, moves)) = queue.pop_front() {
        if (board.a, board.b) == (start.b, start.a) {
            return moves;
        }
        for next in board.successors() {
            // Marking a board as it joins the queue keeps it from joining twice.
            if !seen[next.index()] {
                seen[next.index()] = true;
                queue.push_back((next, moves + 1));
            }
        }
    }
    unreachable!("all 120 boards are solvable")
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
