//! `[[puzzle.NAME.generate]]`.

use std::ops::RangeInclusive;
use std::sync::Arc;

use serde::Deserialize;
use toml::{Spanned, Value};

use super::{ConfigError, as_list};
use crate::puzzle::{Case, GeneratorCall, Source};
use crate::text::{escape, grouped};

/// The limit for all the tables of one judge.toml together.
const MAX_SEEDS: u64 = 100_000;
const MAX_NAME_LENGTH: usize = 200;

#[derive(PartialEq, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table such as [[puzzle.NAME.generate]]")]
pub struct GenerateTable {
    name: Spanned<String>,
    seeds: Spanned<Value>,
    size: u64,
}

/// Checks the number of seeds before any case is made, since too many would exhaust memory.
pub(super) fn check_total<'a>(tables: impl Iterator<Item = &'a GenerateTable>) -> Result<(), ConfigError> {
    let mut total = 0u64;
    for table in tables {
        for range in table.seeds()? {
            total = total.saturating_add(range.end() - range.start()).saturating_add(1);
        }
        if total > MAX_SEEDS {
            let message = format!("with these, judge.toml has more than the limit of {} seeds", grouped(MAX_SEEDS));
            return Err(ConfigError::new(table.seeds.span(), message));
        }
    }
    Ok(())
}

impl GenerateTable {
    fn seeds(&self) -> Result<Vec<RangeInclusive<u64>>, ConfigError> {
        seeds(self.seeds.get_ref()).ok_or_else(|| {
            ConfigError::new(self.seeds.span(), format!("these are not from 1 to {} seeds", grouped(MAX_SEEDS)))
                .help("write a range such as \"1..20\", which has both ends, or a number, or a list of those")
        })
    }

    /// The cases get their generator later, since it may be a file among the stored cases.
    pub(super) fn cases(&self) -> Result<Vec<Case>, ConfigError> {
        let name = escape::prose(self.name.get_ref());
        if name.split('/').any(|part| ["", ".", ".."].contains(&part)) {
            return Err(ConfigError::new(self.name.span(), "`name` must be a folder name, such as \"large\""));
        } else if self.name.get_ref().len() > MAX_NAME_LENGTH {
            return Err(ConfigError::new(
                self.name.span(),
                format!("it is longer than the limit of {MAX_NAME_LENGTH} bytes"),
            ));
        }
        let generator = Arc::<Source>::default();
        let case = |seed: u64| {
            let args = vec![seed.to_string(), self.size.to_string()];
            Case::generated(
                format!("{name}/{seed}"),
                GeneratorCall { generator: Arc::clone(&generator), args, file: None },
            )
        };
        Ok(self.seeds()?.into_iter().flatten().map(case).collect())
    }
}

fn seeds(value: &Value) -> Option<Vec<RangeInclusive<u64>>> {
    let range = |value: &Value| {
        let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let (first, last) = text.split_once("..").unwrap_or((&text, &text));
        Some(first.trim().parse().ok()?..=last.trim_start_matches('=').trim().parse().ok()?)
            .filter(|range| !range.is_empty())
    };
    let ranges: Vec<RangeInclusive<u64>> = as_list(value).iter().map(range).collect::<Option<_>>()?;
    let total =
        ranges.iter().try_fold(0u64, |total, range| total.checked_add(range.end() - range.start())?.checked_add(1))?;
    (1..=MAX_SEEDS).contains(&total).then_some(ranges)
}
