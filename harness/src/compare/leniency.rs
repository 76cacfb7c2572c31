//! Finds whether looser rules would accept an output, so that the report can name the settings.

use std::io;

use super::comparison::{Comparison, Spacing, Tolerance};
use super::cursor::Cursor;
use super::scan::{Difference, scan};

/// The tolerances that problems commonly use, strictest first. A larger error is more likely a wrong answer.
const TOLERANCES: [f64; 8] = [1e-9, 1e-8, 1e-7, 1e-6, 1e-5, 1e-4, 1e-3, 1e-2];

/// Both cursors must be at `difference`. They are left at the first difference that no rule accepts, or at the end.
pub fn looser_rules(
    answer: &mut Cursor,
    output: &mut Cursor,
    mut rules: Comparison,
    mut difference: Difference,
) -> io::Result<Option<Comparison>> {
    loop {
        let offsets = (answer.offset(), output.offset());
        let mut candidates = looser_than(rules, difference).into_iter();
        // A candidate is useless if it stops at this same difference.
        (rules, difference) = loop {
            let Some(candidate) = candidates.next() else { return Ok(None) };
            match scan(answer, output, candidate)? {
                None => return Ok(Some(candidate)),
                Some(next) if next != difference || offsets != (answer.offset(), output.offset()) => {
                    break (candidate, next);
                }
                Some(_) => {}
            }
        };
    }
}

fn looser_than(rules: Comparison, difference: Difference) -> Vec<Comparison> {
    if difference == Difference::Gap {
        return vec![Comparison { spacing: Spacing::Tokens, ..rules }];
    }
    let allowed = rules.tolerance.map_or(-1.0, |tolerance| tolerance.absolute.max(tolerance.relative));
    let tolerant = |error| Comparison { tolerance: Some(Tolerance::either(error)), ..rules };
    let in_any_case = (!rules.ignore_case).then_some(Comparison { ignore_case: true, ..rules });
    in_any_case.into_iter().chain(TOLERANCES.into_iter().filter(|&error| error > allowed).map(tolerant)).collect()
}

/// Says which settings would change `rules` into `looser`.
pub fn hint(rules: Comparison, looser: Comparison) -> String {
    let tolerance = looser.tolerance.filter(|_| looser.tolerance != rules.tolerance);
    let changes = [
        (looser.spacing != rules.spacing).then(|| ("white space", "compare = \"tokens\"".to_owned())),
        (looser.ignore_case != rules.ignore_case).then(|| ("letter case", "ignore_case = true".to_owned())),
    ];
    let (what, mut settings): (Vec<_>, Vec<_>) = changes.into_iter().flatten().unzip();
    let difference = match tolerance {
        // A real bug can give a close number too, so this is not called rounding.
        Some(tolerance) => {
            settings.push(format!("tolerance = {:e}", tolerance.absolute));
            "the numbers are close; if the statement allows that,".to_owned()
        }
        None => format!("only {} {};", what.join(" and "), if what.len() == 1 { "differs" } else { "differ" }),
    };
    format!("{difference} {} would accept it", settings.join(" with "))
}
