//! The value of one solution's key in `expect`.

use toml::{Spanned, Value};

use super::{ConfigError, as_list};
use crate::scoring::{ExpectRule, Score, Verdict};

/// Returns `None` for AC, which is the default.
pub(super) fn rule(value: &Spanned<Value>, is_scored: bool) -> Result<Option<ExpectRule>, ConfigError> {
    let Some(table) = value.get_ref().as_table() else {
        let verdicts = expected_verdicts(value)?;
        return Ok((verdicts != [Verdict::Ac]).then(|| ExpectRule::expecting(&verdicts)));
    };
    let number = |value: &Value| {
        value.as_float().or(value.as_integer().map(|whole| whole as f64)).filter(|number| number.is_finite())
    };
    let ends = match table.get("score").filter(|_| table.len() == 1) {
        Some(Value::Array(ends)) if ends.len() == 2 => number(&ends[0]).zip(number(&ends[1])),
        score => score.and_then(number).map(|score| (score, score)),
    };
    match ends.filter(|(least, most)| least <= most) {
        None => Err(ConfigError::new(value.span(), "this is not a score that can be expected")
            .help("write { score = 30 }, or { score = [10, 60] } with the lower end first")),
        Some(_) if !is_scored => Err(ConfigError::new(value.span(), "the puzzle has no scores")
            .help("give it groups, as [[puzzle.NAME.group]], or an objective")),
        Some((least, most)) => {
            Ok(Some(ExpectRule { score: Some([Score(least), Score(most)]), ..ExpectRule::anything() }))
        }
    }
}

fn expected_verdicts(value: &Spanned<Value>) -> Result<Vec<Verdict>, ConfigError> {
    let valid = [&[Verdict::Ac, Verdict::Ce][..], &Verdict::REJECTIONS].concat();
    let fault = |given: &Value| {
        ConfigError::new(value.span(), format!("{given} is not a verdict that can be expected"))
            .help(format!("write {}, or a list of them", Verdict::any_of(&valid)))
    };
    let list = Some(as_list(value.get_ref())).filter(|list| !list.is_empty()).ok_or_else(|| fault(value.get_ref()))?;
    let find = |given: &Value| {
        let name = given.as_str()?;
        valid.iter().copied().find(|verdict| verdict.to_string().eq_ignore_ascii_case(name))
    };
    list.iter().map(|given| find(given).ok_or_else(|| fault(given))).collect()
}
