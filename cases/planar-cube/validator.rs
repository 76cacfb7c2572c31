//! Checks a planar-cube input on stdin: exits 0 if it is valid, or gives the reason and exits 1.

use std::io;
use std::process::ExitCode;

fn validate_board(rows: &[&str]) -> Result<(), String> {
    if rows.len() < 3 {
        return Err(format!("row {} is missing", rows.len() + 1));
    }
    for row in rows {
        if row.len() != 3 || !row.bytes().all(|tile| matches!(tile, b'1'..=b'9')) {
            return Err(format!("row {row:?} is not three digits from 1 to 9"));
        }
    }
    let tiles = rows.concat();
    match ('1'..='9').find(|&tile| tiles.matches(tile).count() > 1) {
        Some(tile) => Err(format!("tile {tile} is repeated")),
        None => Ok(()),
    }
}

fn validate(input: &str) -> Result<(), String> {
    let rows: Vec<&str> = input.split_ascii_whitespace().collect();
    if rows.is_empty() {
        return Err("the input has no board".into());
    }
    for (number, rows) in (1..).zip(rows.chunks(3)) {
        validate_board(rows).map_err(|reason| format!("board {number}: {reason}"))?;
    }
    Ok(())
}

fn main() -> ExitCode {
    let input = io::read_to_string(io::stdin()).map_err(|fault| fault.to_string());
    match input.and_then(|input| validate(&input)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(reason) => {
            eprintln!("{reason}");
            ExitCode::FAILURE
        }
    }
}
