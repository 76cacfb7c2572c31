//! The JSON form of `judge list`.

use std::io::{self, Write};

use serde_json::{Value, json};

use crate::engine::{Plan, SelectedPuzzle};
use crate::places::Places;
use crate::puzzle::{Case, Solution};
use crate::report::VERSION;
use crate::report::formats::json::write_value;

pub fn write_list(plan: &Plan, places: &Places, out: &mut dyn Write) -> io::Result<()> {
    let puzzles: Vec<_> = plan.puzzles.iter().map(|selected| listed(selected, places)).collect();
    write_value(&json!({ "version": VERSION, "puzzles": puzzles }), out)
}

fn listed(selected: &SelectedPuzzle, places: &Places) -> Value {
    let solution = |solution: &Solution| json!({ "solution": solution.name, "path": places.show(&solution.source.path), "expect": solution.expect });
    let case = |case: &Case| {
        let answer = case.answer.as_ref().map(|answer| places.show(answer));
        let mut value = json!({ "case": case.name, "input": places.show(&case.input), "answer": answer });
        if let Some(generator_call) = case.generator_call() {
            value["generator_args"] = json!(generator_call.args);
        }
        value
    };
    let (puzzle, mut value) = (&selected.puzzle, json!(selected.describe()));
    value["solutions"] = puzzle.solutions.iter().map(solution).collect();
    value["cases"] = puzzle.cases.iter().map(case).collect();
    if puzzle.inference.is_some() {
        value["time_limit_ms"] = Value::Null;
    }
    value
}
