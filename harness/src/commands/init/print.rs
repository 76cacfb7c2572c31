//! What `judge init --adopt` shows.

use super::adopt::{Adoption, Omission};
use crate::report::formats::{BOLD, DIM, NOTABLE, PLAIN, Page};
use crate::text::{count, escape, some_of};

const WARNINGS_SHOWN: usize = 5;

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
        let text =
            format!("{} may use files instead of stdin and stdout", count(adoption.with_named_files, "solution"));
        page.labelled("named files  ", BOLD, &text, PLAIN);
        page.blank();
    }
    for (&omission, paths) in &adoption.left_out {
        let (noun, reason) = match omission {
            Omission::SourceWithoutCases => ("source", "with no cases"),
            Omission::Tool => ("source", "named or written like a test, a generator, a checker or a similar tool"),
            Omission::Module => ("source", "with no entry point, such as `main`"),
            Omission::SharedCode => ("source", "with cases, under a name that starts with _"),
            Omission::AmongSeveralProblems => ("source", "in a folder that several problems share"),
            Omission::Unsupported => {
                ("source", "whose puzzle needs a checker, an interactor or a setting that the judge lacks")
            }
            Omission::OtherLanguage => ("source", "in a language that must first be added to judge.toml"),
            Omission::CasesWithoutSource => ("set", "of cases with no solution"),
        };
        page.labelled("left out ", NOTABLE, &format!("{} {reason}", count(paths.len(), noun)), PLAIN);
        page.indented(&listed(paths.clone()), DIM);
    }
    let shown = if lists_all { adoption.warnings.len() } else { adoption.warnings.len().min(WARNINGS_SHOWN) };
    adoption.warnings[..shown]
        .iter()
        .for_each(|warning| page.labelled("warning: ", NOTABLE, &escape::block(warning), PLAIN));
    if shown < adoption.warnings.len() {
        page.paragraph(
            &format!("… and {}; -v lists them", count(adoption.warnings.len() - shown, "more warning")),
            DIM,
        );
    }
    if !adoption.left_out.is_empty() || shown > 0 {
        page.blank();
    }
}
