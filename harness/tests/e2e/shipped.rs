//! The shipped cases catch the faults that published solutions have.

use std::path::Path;

use crate::support::{Fixture, link_or_copy};

/// A right card-swap solution, unless `FAULT` names a way to be wrong.
const CARD_SWAP: &str = r#"
use std::collections::{HashSet, VecDeque};

fn fewest_moves(start: Vec<u8>) -> usize {
    let at = |board: &[u8], card| board.iter().position(|&cell| cell == card).unwrap();
    let (mut seen, mut queue) = (HashSet::new(), VecDeque::from([(start.clone(), 0)]));
    loop {
        let (board, moves) = queue.pop_front().unwrap();
        if (at(&board, b'A'), at(&board, b'B')) == (at(&start, b'B'), at(&start, b'A')) {
            return moves;
        }
        for next in [[1, 3, 9], [0, 2, 4], [1, 5, 9], [0, 4, 9], [1, 3, 5], [2, 4, 9]][at(&board, b' ')] {
            if next != 9 || FAULT == "marker-as-index" {
                let mut moved = board.clone();
                moved.swap(at(&board, b' '), next);
                queue.extend(seen.insert(moved.clone()).then_some((moved, moves + 1)));
            }
        }
    }
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let rows: Vec<String> = match FAULT {
        "three-characters" => input.split('\n').filter(|row| !row.is_empty()).map(String::from).collect(),
        _ => input.lines().filter(|row| !row.trim().is_empty()).map(|row| format!("{row:3}")).collect(),
    };
    let mut best = usize::MAX;
    for board in rows.chunks(2) {
        let moves = fewest_moves(board.concat().into());
        best = if FAULT == "keeps-its-best" { best.min(moves) } else { moves };
        println!("{best}");
    }
}
"#;

#[test]
fn card_swaps_cases_catch_each_known_fault() {
    let project = Fixture::new("[defaults]\ninput = 'raw'");
    std::fs::create_dir(project.path("cases")).unwrap();
    link_or_copy(Path::new(env!("CARGO_MANIFEST_DIR")).join("../cases/card-swap"), project.path("cases/p"));
    for fault in ["none", "keeps-its-best", "marker-as-index", "three-characters"] {
        project.solution(&format!("{fault}.rs"), format!("const FAULT: &str = {fault:?};{CARD_SWAP}"));
    }
    project.run("p/none").exits(0);
    for (fault, case) in [
        ("keeps-its-best", "two-boards"),
        ("marker-as-index", "sample-1"),
        ("three-characters", "crlf"),
        ("three-characters", "stripped-space"),
    ] {
        project.run(&format!("p/{fault} --case {case}")).exits(1).never_says("does not compile");
    }
    project.run("p/keeps-its-best p/three-characters --case sample-?").exits(0);
}
