//! What `judge init --adopt` shows.

use super::adopt::{Adoption, Omission};
use crate::report::formats::{BOLD, DIM, NOTABLE, PLAIN, Page};
use crate::text::{count, some_of};

pub fn adoption(page: &mut Page, adoption: &Adoption, lists_all: bool) {
    let listed = |names: Vec<String>| if lists_all { names.join(", ") } else { some_of(names.into_iter()) };
    for (layout, puzzles) in &adoption.layouts {
        if puzzles.is_empty() {
            page.heading("also", &format!("cases in {}, for {}", layout.cases, layout.solutions));
            page.blank();
            continue;
        }
        let solutions: usize = puzzles.iter().map(|puzzle| puzzle.solutions.len()).sum();
        let cases: usize = puzzles.iter().map(|puzzle| puzzle.cases.len()).sum();
        page.heading(
            &format!("found {}", count(puzzles.len(), "puzzle")),
            &format!("{} · {}", count(solutions, "solution"), count(cases, "case")),
        );
        let names = listed(puzzles.iter().map(|puzzle| puzzle.name.clone()).collect());
        for (label, text) in [("solutions", &layout.solutions), ("cases", &layout.cases), ("puzzles", &names)] {
            page.labelled(&format!("  {label:<11}"), DIM, text, PLAIN);
        }
        page.blank();
    }
    if adoption.with_named_files > 0 {
        let puzzles = count(adoption.with_named_files, "puzzle");
        let text = format!("input_file or output_file is set for {puzzles}, as found in the sources");
        page.labelled("named files  ", BOLD, &text, PLAIN);
        page.blank();
    }
    for (&omission, paths) in &adoption.left_out {
        let (noun, reason) = match omission {
            Omission::SourceWithoutCases => ("source", "with no cases"),
            Omission::Tool => ("source", "named like a generator, a checker or a similar tool"),
            Omission::Module => ("source", "that another source includes or imports"),
            Omission::AmongSeveralProblems => ("source", "in a folder that several problems share"),
            Omission::Unsupported => ("source", "whose puzzle needs an interactor or a checker in judge.toml"),
            Omission::OtherLanguage => ("source", "in a language that must first be added to judge.toml"),
            Omission::CasesWithoutSource => ("set", "of cases with no solution"),
        };
        page.labelled("left out ", NOTABLE, &format!("{} {reason}", count(paths.len(), noun)), PLAIN);
        page.indented(&listed(paths.clone()), DIM);
    }
    if !adoption.left_out.is_empty() {
        page.blank();
    }
}
