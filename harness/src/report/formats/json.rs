//! The JSON report, and the JSON form of `judge list`.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::{Value, json};

use crate::engine::plan::{Plan, SelectedPuzzle};
use crate::places::Places;
use crate::puzzle::{Case, Solution};
use crate::report::{Report, VERSION};

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    write_value(report, out)
}

pub fn write_list(plan: &Plan, places: &Places, out: &mut dyn Write) -> io::Result<()> {
    let puzzles: Vec<_> = plan.puzzles.iter().map(|selected| listed(selected, places)).collect();
    write_value(&json!({ "version": VERSION, "puzzles": puzzles }), out)
}

fn listed(selected: &SelectedPuzzle, places: &Places) -> Value {
    let solution = |solution: &Solution| json!({ "solution": solution.name, "path": places.show(&solution.source.path), "expect": solution.expect });
    let case = |case: &Case| {
        let answer = case.answer.as_ref().map(|answer| places.show(answer));
        let mut value = json!({ "case": case.name, "input": places.show(&case.input), "answer": answer });
        if let Some(generation) = case.generation() {
            value["generator_args"] = json!(generation.args);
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

pub fn write_value(value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    let mut out = io::BufWriter::new(out);
    serde_json::to_writer_pretty(&mut out, value)?;
    writeln!(out).and_then(|()| out.flush())
}
