//! `[[puzzle.NAME.group]]`.

use serde::Deserialize;
use toml::{Spanned, Value};

use super::{ConfigError, as_list};
use crate::puzzle::Subtask;
use crate::scoring::{Aggregation, dependency_order};
use crate::text::escape;

const MAX_POINTS: f64 = 1e12;

#[derive(PartialEq, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table such as [[puzzle.NAME.group]]")]
pub struct GroupTable {
    name: Spanned<String>,
    cases: Option<Spanned<Value>>,
    points: Spanned<f64>,
    #[serde(default)]
    scoring: GroupScoring,
    #[serde(default)]
    needs: Vec<Spanned<String>>,
}

#[derive(Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum GroupScoring {
    #[default]
    Min,
    Sum,
}

/// Each group in the result comes after the groups that it needs.
pub(super) fn subtasks(tables: &[GroupTable]) -> Result<Vec<Subtask>, ConfigError> {
    let index_of = |name: &Spanned<String>| {
        let unknown = || {
            ConfigError::new(name.span(), format!("there is no group `{name}`"))
                .suggest(name.get_ref(), tables.iter().map(|table| table.name.get_ref().as_str()))
        };
        tables.iter().position(|table| table.name == *name).ok_or_else(unknown)
    };
    for (index, GroupTable { name, .. }) in tables.iter().enumerate() {
        if name.get_ref().is_empty() || index_of(name)? != index {
            return Err(ConfigError::new(name.span(), "each group needs a name of its own"));
        }
    }
    let needs: Vec<Vec<_>> =
        tables.iter().map(|table| table.needs.iter().map(index_of).collect()).collect::<Result<_, _>>()?;
    let order = dependency_order(&needs).map_err(|index| {
        let name = &tables[index].name;
        ConfigError::new(name.span(), format!("the group `{name}` needs itself, directly or through others"))
    })?;
    order.into_iter().map(|(index, needs)| tables[index].subtask(needs)).collect()
}

impl GroupTable {
    fn subtask(&self, needs: Vec<usize>) -> Result<Subtask, ConfigError> {
        let points = *self.points.get_ref();
        if !(0.0..=MAX_POINTS).contains(&points) {
            return Err(ConfigError::new(self.points.span(), format!("points are a number from 0 to {MAX_POINTS:e}")));
        }
        let cases = match &self.cases {
            None => vec![self.name.get_ref().clone()],
            Some(cases) => {
                let texts =
                    Option::from_iter(as_list(cases.get_ref()).iter().map(|text| text.as_str().map(str::to_owned)));
                texts.ok_or_else(|| {
                    ConfigError::new(cases.span(), "`cases` must be a name or a glob in quotes, or a list of them")
                })?
            }
        };
        let aggregation = match self.scoring {
            GroupScoring::Min => Aggregation::Min,
            GroupScoring::Sum => Aggregation::Mean,
        };
        Ok(Subtask { name: escape::prose(self.name.get_ref()), cases, points, aggregation, needs })
    }
}
