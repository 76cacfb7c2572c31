//! Checks a planar-cube-moves output by replaying it: `checker INPUT OUTPUT ANSWER`.
//!
//! A cube has many shortest solutions, so the answer file settles only how long one may be.
//! The exit codes are testlib's, and the reason goes to stderr.

use std::cmp::Ordering;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

/// The tiles as ASCII digits, in reading order.
type Cube = [u8; 9];

const GOAL: Cube = *b"123456789";

enum Rejection {
    WrongAnswer(String),
    MalformedOutput(String),
    /// The input, the answer or the call is at fault, and the solution may well be right.
    JudgeFault(String),
}

use Rejection::{JudgeFault, MalformedOutput, WrongAnswer};

/// Three cells: each takes the tile of the next, and the last takes that of the first.
type Move = [usize; 3];

/// What a line says of its cube: the moves, or `None` for unsolvable.
type Claim = Option<Vec<Move>>;

/// Quotes a word, cut short so that a runaway output cannot flood the report.
fn quote(word: &str) -> String {
    match word.char_indices().nth(20) {
        Some((end, _)) => format!("{:?}...", &word[..end]),
        None => format!("{word:?}"),
    }
}

fn show(cube: &Cube) -> String {
    let rows: Vec<_> = cube.chunks(3).map(String::from_utf8_lossy).collect();
    rows.join(" ")
}

fn parse_cube(rows: &[&str]) -> Option<Cube> {
    let cube = Cube::try_from(rows.concat().as_bytes()).ok()?;
    let well_formed =
        rows.iter().all(|row| row.len() == 3) && GOAL.iter().all(|tile| cube.contains(tile));
    well_formed.then_some(cube)
}

fn parse_cubes(input: &str) -> Result<Vec<Cube>, String> {
    let rows: Vec<&str> = input.split_whitespace().collect();
    if rows.is_empty() {
        return Err("there is no cube".into());
    }
    (1..)
        .zip(rows.chunks(3))
        .map(|(number, rows)| parse_cube(rows).ok_or_else(|| format!("cube {number} is malformed")))
        .collect()
}

fn parse_move(word: &str) -> Option<Move> {
    let &[direction, digit @ b'1'..=b'3'] = word.as_bytes() else {
        return None;
    };
    let line = usize::from(digit - b'1');
    match direction {
        b'L' => Some([0, 1, 2].map(|column| 3 * line + column)),
        b'R' => Some([2, 1, 0].map(|column| 3 * line + column)),
        b'U' => Some([0, 1, 2].map(|row| 3 * row + line)),
        b'D' => Some([2, 1, 0].map(|row| 3 * row + line)),
        _ => None,
    }
}

fn parse_claim(line: &str) -> Result<Claim, String> {
    if line.trim() == "-1" {
        return Ok(None);
    }
    let mut words = line.split_whitespace();
    let count = words.next().and_then(|word| word.parse::<usize>().ok());
    let count = count.ok_or_else(|| {
        format!(
            "expected a count and its moves, or -1 alone, but found {}",
            quote(line)
        )
    })?;
    let moves = words
        .map(|word| {
            parse_move(word).ok_or_else(|| {
                format!(
                    "{} is not a move: L, R, U or D, then 1, 2 or 3",
                    quote(word)
                )
            })
        })
        .collect::<Result<Vec<_>, _>>()?;
    if moves.len() != count {
        return Err(format!(
            "the count is {count}, but the line lists {}",
            moves.len()
        ));
    }
    Ok(Some(moves))
}

fn parse_claims(text: &str, cubes: usize) -> Result<Vec<Claim>, String> {
    let mut lines = (1..)
        .zip(text.lines())
        .filter(|(_, line)| !line.trim().is_empty());
    let claims = (1..=cubes)
        .map(|cube| match lines.next() {
            Some((number, line)) => {
                parse_claim(line).map_err(|why| format!("line {number}: {why}"))
            }
            None => Err(format!("there is no line for cube {cube} of {cubes}")),
        })
        .collect::<Result<_, _>>()?;
    match lines.next() {
        Some((number, line)) => Err(format!(
            "line {number}: {} follows the last cube",
            quote(line)
        )),
        None => Ok(claims),
    }
}

/// A move is an even permutation, and every even permutation is solvable.
fn is_solvable(cube: &Cube) -> bool {
    let smaller_after = |cell: usize| cube[cell..].iter().filter(|&&t| t < cube[cell]).count();
    (0..9).map(smaller_after).sum::<usize>() % 2 == 0
}

/// Checks all that can be checked of a claim without knowing the fewest moves.
fn replay(mut cube: Cube, claim: &Claim) -> Result<(), String> {
    match (claim, is_solvable(&cube)) {
        (None, false) => Ok(()),
        (None, true) => Err("found -1, but the cube is solvable".into()),
        (Some(_), false) => Err("found moves, but the cube is unsolvable".into()),
        (Some(moves), true) => {
            for &[first, middle, last] in moves {
                cube.swap(first, middle);
                cube.swap(middle, last);
            }
            if cube != GOAL {
                return Err(format!("the moves end at {}, not at the goal", show(&cube)));
            }
            Ok(())
        }
    }
}

fn read(path: &Path) -> Result<String, Rejection> {
    let bytes = fs::read(path)
        .map_err(|fault| JudgeFault(format!("cannot read {}: {fault}", path.display())))?;
    // Invalid UTF-8 is left for the parser, which knows whose fault it is.
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn check(input: &Path, output: &Path, answer: &Path) -> Result<(), Rejection> {
    // The case is checked in full first, so that a broken one is never blamed on the solution.
    let bad_input = |why| JudgeFault(format!("input file: {why}"));
    let bad_answer = |why| JudgeFault(format!("answer file: {why}"));
    let cubes = parse_cubes(&read(input)?).map_err(bad_input)?;
    let about = |index: usize, why| format!("cube {} ({}): {why}", index + 1, show(&cubes[index]));
    let expected = parse_claims(&read(answer)?, cubes.len()).map_err(bad_answer)?;
    for (index, &cube) in cubes.iter().enumerate() {
        replay(cube, &expected[index]).map_err(|why| bad_answer(about(index, why)))?;
    }

    let actual = parse_claims(&read(output)?, cubes.len()).map_err(MalformedOutput)?;
    for (index, &cube) in cubes.iter().enumerate() {
        replay(cube, &actual[index]).map_err(|why| WrongAnswer(about(index, why)))?;
        let (Some(actual), Some(expected)) = (&actual[index], &expected[index]) else {
            continue;
        };
        let (taken, fewest) = (actual.len(), expected.len());
        match taken.cmp(&fewest) {
            Ordering::Equal => {}
            Ordering::Greater => {
                let why = format!("reaches the goal in {taken} moves, but the fewest is {fewest}");
                return Err(WrongAnswer(about(index, why)));
            }
            Ordering::Less => {
                let why = format!("takes {fewest} moves, but the output needs only {taken}");
                return Err(bad_answer(about(index, why)));
            }
        }
    }
    Ok(())
}

fn main() -> ExitCode {
    let paths: Vec<PathBuf> = env::args_os().skip(1).map(PathBuf::from).collect();
    let outcome = match &paths[..] {
        [input, output, answer] => check(input, output, answer),
        _ => Err(JudgeFault("usage: checker INPUT OUTPUT ANSWER".into())),
    };
    let (code, message) = match outcome {
        Ok(()) => (0, "every line is right".into()),
        Err(WrongAnswer(why)) => (1, why),
        Err(MalformedOutput(why)) => (2, why),
        Err(JudgeFault(why)) => (3, why),
    };
    eprintln!("{message}");
    ExitCode::from(code)
}
