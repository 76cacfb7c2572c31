//! Checks a card-swap input on stdin: exits 0 if it is valid, or gives the reason and exits 1.

use std::io;
use std::process::ExitCode;

fn validate_board(rows: [&str; 2]) -> Result<(), String> {
    let mut cells = String::new();
    for row in rows {
        if let Some(stray) = row.chars().find(|&card| !"AB* ".contains(card)) {
            return Err(format!("{stray:?} is not a card"));
        }
        if !(2..=3).contains(&row.len()) {
            return Err(format!("row {row:?} is not three characters long"));
        }
        // Padding restores a stripped space.
        cells += &format!("{row:3}");
    }
    match ['A', 'B', ' ']
        .into_iter()
        .find(|&card| cells.matches(card).count() != 1)
    {
        Some(card) => Err(format!("expected exactly one {card:?}")),
        None => Ok(()),
    }
}

fn validate(input: &str) -> Result<(), String> {
    let is_blank = |line: &str| line.trim().is_empty();
    if is_blank(input) {
        return Err("the input has no board".into());
    }
    let mut lines = (1..).zip(input.lines());
    while let Some((number, first_row)) = lines.find(|&(_, line)| !is_blank(line)) {
        match lines.next() {
            Some((_, second_row)) if !is_blank(second_row) => {
                validate_board([first_row, second_row])
            }
            _ => Err("the second row is missing".into()),
        }
        .map_err(|reason| format!("board at line {number}: {reason}"))?;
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
