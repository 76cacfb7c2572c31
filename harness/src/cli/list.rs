//! `judge list`.

use serde_json::{Value, json};

use super::Status;
use super::args::List;
use super::context::Context;
use super::publish::{deliver, is_stdout, write_json};
use crate::discover::{Places, Project};
use crate::judging::plan::{Entry, Plan};
use crate::model::error::{Error, Result};
use crate::model::puzzle::Solution;
use crate::model::report::VERSION;
use crate::model::units::show_time;
use crate::model::verdict::Verdict;
use crate::output::terminal::layout::{DIM, PLAIN, Page};
use crate::output::terminal::{Detail, terms_with_time};
use crate::work::run::describe;

const CASES_NAMED: usize = 100;

pub fn list(context: &Context, List { selection, json, judging }: &List) -> Result<Status> {
    let console = &context.console;
    let Project { places, mut puzzles, warnings, .. } = Project::read(context.places()?)?;
    puzzles.iter_mut().for_each(|puzzle| judging.overrides().apply(puzzle));
    let mut plan = Plan::select(puzzles, &selection.selectors, &selection.cases.globs, &places)?;
    if plan.entries.is_empty() {
        return Err(Error::invalid(&places.root, "it has no puzzles; `judge new NAME` starts one"));
    }
    let mut page = console.page();
    for (at, entry) in plan.entries.iter().enumerate() {
        if at > 0 {
            page.blank();
        }
        show(&mut page, entry, &places, console.detail);
    }
    if let Some(path) = json {
        let puzzles: Vec<_> = plan.entries.iter().map(|entry| as_json(entry, &places)).collect();
        deliver(console, path, |out| write_json(&json!({ "version": VERSION, "puzzles": puzzles }), out))?;
    }
    plan.keep_runnable();
    console.warn(&[warnings, plan.warnings].concat());
    if !json.as_deref().is_some_and(is_stdout) {
        console.show(&page.text);
    }
    Ok(Status::AsExpected)
}

fn show(page: &mut Page, entry: &Entry, places: &Places, detail: Detail) {
    let puzzle = &entry.puzzle;
    let time =
        if puzzle.inference.is_some() { "time limit to be inferred".to_owned() } else { show_time(puzzle.limits.time) };
    page.heading(&puzzle.name, &terms_with_time(&describe(entry), puzzle.cases.len(), time));
    let mut field = |name: &str, items: Vec<String>| {
        if !items.is_empty() {
            page.labelled(&format!("  {name:<12}"), DIM, &items.join(", "), PLAIN);
        }
    };
    let remark = |solution: &Solution| {
        let required = solution.expect.iter().map(|rule| &rule.required).find(|required| !required.is_empty());
        let expected = required.map(|required| format!("expects {}", Verdict::any_of(required)));
        let reference = (puzzle.reference.as_ref() == Some(&solution.name)).then(|| "reference".to_owned());
        solution
            .skip
            .as_ref()
            .map(|why| format!("skipped: {why}"))
            .or(expected)
            .or(reference)
            .map_or_else(String::new, |remark| format!(" ({remark})"))
    };
    field("solutions", puzzle.solutions.iter().map(|solution| solution.name.clone() + &remark(solution)).collect());
    let shown = if detail == Detail::Verbose { usize::MAX } else { CASES_NAMED };
    let needs_answers = puzzle.interactor.is_none();
    let names = puzzle.cases.iter().take(shown).map(|case| {
        format!("{}{}", case.name, if needs_answers && case.answer.is_none() { " (no answer)" } else { "" })
    });
    field("cases", names.chain((puzzle.cases.len() > shown).then(|| "… (-v lists them all)".to_owned())).collect());
    field("checker", puzzle.checkers.iter().map(|checker| places.show(&checker.source.path)).collect());
    let interactor = puzzle.interactor.as_ref().map(|interactor| &interactor.source);
    for (name, source) in
        [("interactor", interactor), ("generator", puzzle.generator.as_ref()), ("validator", puzzle.validator.as_ref())]
    {
        field(name, source.iter().map(|source| places.show(&source.path)).collect());
    }
}

fn as_json(entry: &Entry, places: &Places) -> Value {
    let puzzle = &entry.puzzle;
    let solutions = puzzle.solutions.iter().map(|solution| json!({ "solution": solution.name, "path": places.show(&solution.source.path), "expect": solution.expect }));
    let cases = puzzle.cases.iter().map(|case| json!({ "case": case.name, "input": places.show(&case.input), "answer": case.answer.as_ref().map(|answer| places.show(answer)) }));
    let mut value = json!(describe(entry));
    value["solutions"] = solutions.collect();
    value["cases"] = cases.collect();
    if puzzle.inference.is_some() {
        value["time_limit_ms"] = Value::Null;
    }
    value
}
