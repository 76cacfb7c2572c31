//! What `judge stress` shows.

use std::time::Duration;

use super::report::{Counterexample, Coverage, Round, Survival};
use super::sizes::Bounds;
use crate::cases::unconfigured;
use crate::context::ProjectAdvice;
use crate::engine::Advice;
use crate::places::Places;
use crate::puzzle::{Case, Puzzle};
use crate::report::formats::{BAD, DIM, GOOD, NOTABLE, PLAIN, Page, again};
use crate::scoring::Verdict;
use crate::search::shrink::Ending;
use crate::text::{count, escape, grouped, shell_word, show_size};

pub struct Printer<'a> {
    pub puzzle: &'a Puzzle,
    pub places: &'a Places,
    pub advice: &'a ProjectAdvice,
    pub has_sizes: bool,
    /// The path of the spec, if it is a guess.
    pub guess: Option<String>,
}

impl Printer<'_> {
    pub fn counterexample(&self, page: &mut Page, found: &Counterexample) {
        let Counterexample { disagreement, round: Round { number, seed, size }, .. } = found;
        disagreement.show(page);
        if let Some(stored) = &found.also_fails {
            page.indented(&format!("it also fails the stored case {stored}"), DIM);
        } else if found.is_undecided {
            page.indented("either may be the wrong one; --reference NAME says which to trust", DIM);
        }
        let size = if self.has_sizes { format!(" and size {size}") } else { String::new() };
        let origin = match found.is_extreme {
            true => format!("with the largest input for seed {seed}"),
            false => format!("in round {}, with seed {seed}{size}", number + 1),
        };
        page.field("found", &(origin + if found.needs_debug { ", in a build with run-time checks" } else { "" }));
        page.field("shrunk", &self.shrinking(found));
        if let Some(path) = &self.guess {
            page.field("guess", &format!("this input comes from a guess, so check that the statement allows it. If it does not, put the right rules in {path}"));
        }
        if found.is_in_cache { self.kept(page, found) } else { self.saved(page, found) }
    }

    fn shrinking(&self, found: &Counterexample) -> String {
        let [from, to] = [found.first_length, found.length].map(|length| show_size(length as u64));
        let progress = if found.length < found.first_length {
            format!("from {from} to {to}")
        } else {
            format!("it stays at {to}")
        };
        match found.shrinking {
            Ending::CutShort => format!("{progress}; shrinking was cut short, so a smaller input may fail too"),
            Ending::Impossible if self.places.is_writable() && self.puzzle.all_validators().next().is_none() => {
                let unset = unconfigured(self.puzzle, "validator", self.places)
                    .map(|path| format!(", and {path} is not yet set as one"));
                format!(
                    "{progress}; with input.spec, or with a validator, the input itself could be made smaller{}",
                    unset.unwrap_or_default()
                )
            }
            _ => progress,
        }
    }

    fn kept(&self, page: &mut Page, Counterexample { disagreement, case, .. }: &Counterexample) {
        let (puzzle, input) = (self.puzzle, shell_word(&escape::path(&case.input)));
        let selector = self.advice.selector(puzzle, &disagreement.label);
        if self.places.is_writable() {
            page.command("save", &self.advice.add(puzzle, case));
        } else {
            page.field("kept", &format!("{}, in the cache; nothing is saved in a package", escape::path(&case.input)));
        }
        page.command("exec", &format!("{} --input {input}", self.advice.exec(&selector)));
    }

    fn saved(&self, page: &mut Page, Counterexample { disagreement, case, is_new, .. }: &Counterexample) {
        let Self { puzzle, advice, .. } = *self;
        let note = match case {
            _ if !is_new => "was there already".to_owned(),
            Case { answer: Some(_), .. } => "with its answer".to_owned(),
            _ if !puzzle.rules.needs_answers() && puzzle.rules.interactor.is_some() => "for the interactor".to_owned(),
            _ if !puzzle.rules.needs_answers() => "needs no answer".to_owned(),
            _ => format!(
                "has no answer, since no second solution confirmed one; after the fix, {}",
                advice.write_answer(puzzle, case)
            ),
        };
        page.field("saved", &format!("{} {note}", self.places.show(&case.input)));
        let selector = advice.selector(puzzle, &disagreement.label);
        // Without an answer, a wrong answer would come back as NOANS.
        let fails_again =
            case.answer.is_some() || !puzzle.rules.needs_answers() || disagreement.result.verdict != Verdict::Wa;
        if fails_again {
            page.command("again", &again(&advice.again(&selector), &case.name));
        }
        page.command("exec", &again(&advice.exec(&selector), &case.name));
        if fails_again {
            page.command("why", &again(&advice.why(&selector), &case.name));
        }
    }
}

pub fn survival(page: &mut Page, Survival { inputs, was_checked }: &Survival) {
    let checks = if *was_checked { ", and a build with run-time checks found no overflow or bad index" } else { "" };
    page.paragraph(&format!("no crash, TLE or MLE on the {inputs} largest inputs of the spec{checks}"), GOOD);
}

/// Says what the rounds showed, and what they could not.
pub fn coverage(page: &mut Page, coverage: &Coverage, solutions: usize, elapsed: Duration, bounds: &Bounds) {
    let Coverage { rounds, largest_size, rounds_compared, largest_size_compared, .. } = *coverage;
    let sized = |words: &str, size: u64| if coverage.has_sizes { format!("{words} {size}") } else { String::new() };
    let mut say = |style, text: &str| page.paragraph(text, style);
    let all = count(rounds, "round");
    for (solution, absence) in &coverage.absences {
        let (missed, size) = (grouped(absence.rounds), sized(", from size", absence.least_size));
        say(
            NOTABLE,
            &format!(
                "{solution} was not compared in {missed} of {all}{size}: it failed as expected, or as a brute force may"
            ),
        );
    }
    for (solution, &wrong) in &coverage.expected_wrong_answers {
        say(NOTABLE, &format!("{solution} was wrong in {} of {all}, which `expect` allows", grouped(wrong)));
    }
    let figures = format!("{} · {:.2} s", count(solutions, "solution"), elapsed.as_secs_f64());
    if let Some(cause) = why_nothing_compared(coverage, solutions) {
        say(BAD, &format!("nothing was compared in {all}{} · {figures}", sized(", up to size", largest_size)));
        return say(PLAIN, cause);
    }
    if rounds_compared < rounds {
        let missed = count(rounds - rounds_compared, "round");
        let size = sized("; the largest size compared was", largest_size_compared);
        say(NOTABLE, &format!("in {missed} no output was compared, so a wrong answer would not be noticed{size}"));
    }
    let (compared, size) = (count(rounds_compared, "round"), sized(", up to size", largest_size_compared));
    say(GOOD, &format!("no failure in {compared}{size} · {figures}"));
    let (max_size, seed) = (bounds.max_size, bounds.seed.wrapping_add(rounds as u64));
    if coverage.has_sizes && largest_size < max_size {
        say(DIM, &format!("the time ran out before size {max_size}; try --seed {seed} with a longer --duration"));
    } else {
        say(DIM, &format!("--seed {seed} continues from here"));
    }
}

/// Why a run without a failure proves nothing.
pub fn why_nothing_compared(coverage: &Coverage, solutions: usize) -> Option<&'static str> {
    const EMPTY_INPUTS: &str = "the generator printed nothing; it must print one input to stdout";
    Some(match coverage.rounds_compared {
        0 if coverage.rounds > 0 && coverage.empty_inputs == coverage.rounds => EMPTY_INPUTS,
        0 if solutions == 1 && coverage.absences.is_empty() => {
            "the answers were not checked: there is no second solution to compare with, so a wrong answer would not be noticed; add a brute force"
        }
        0 => {
            "two solutions must finish on the same input, and one of them must be trusted; \
             try a smaller --max-size or a larger --time-limit"
        }
        _ if !coverage.has_input => EMPTY_INPUTS,
        _ if coverage.rounds > 1 && !coverage.inputs_differ => {
            "every round had the same input, or was not compared; the generator is run as `generator SEED SIZE`, \
             and must give different inputs for different seeds"
        }
        _ if !coverage.has_answer => {
            "every answer was empty; if the solutions write to a file, give its name with --output-file"
        }
        _ if coverage.misses_named_solution => {
            "the solution that you named did not finish on any input; try a smaller --max-size or a larger --time-limit"
        }
        _ => return None,
    })
}
