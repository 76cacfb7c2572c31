//! `[[puzzle.NAME.group]]`.

use serde::Deserialize;
use toml::{Spanned, Value};

use super::Fault;
use crate::puzzle::Subtask;
use crate::scoring::{Aggregation, in_order_of_need};
use crate::text::escape;

const MOST_POINTS: f64 = 1e12;

#[derive(PartialEq, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table such as [[puzzle.NAME.group]]")]
pub struct GroupTable {
    name: Spanned<String>,
    cases: Option<Spanned<Value>>,
    points: Spanned<f64>,
    #[serde(default)]
    scoring: Sharing,
    #[serde(default)]
    needs: Vec<Spanned<String>>,
}

#[derive(Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Sharing {
    #[default]
    Min,
    Sum,
}

/// Each comes after those that it needs.
pub(super) fn subtasks(tables: &[GroupTable]) -> Result<Vec<Subtask>, Fault> {
    let place_of = |name: &Spanned<String>| {
        let unknown = || {
            Fault::new(name.span(), format!("there is no group `{name}`"))
                .suggest(name.get_ref(), tables.iter().map(|table| table.name.get_ref().as_str()))
        };
        tables.iter().position(|table| table.name == *name).ok_or_else(unknown)
    };
    for (place, GroupTable { name, .. }) in tables.iter().enumerate() {
        if name.get_ref().is_empty() || place_of(name)? != place {
            return Err(Fault::new(name.span(), "each group needs a name of its own"));
        }
    }
    let needs: Vec<Vec<_>> =
        tables.iter().map(|table| table.needs.iter().map(place_of).collect()).collect::<Result<_, _>>()?;
    let order = in_order_of_need(&needs).map_err(|place| {
        let name = &tables[place].name;
        Fault::new(name.span(), format!("the group `{name}` needs itself, directly or through others"))
    })?;
    order.into_iter().map(|(place, needs)| tables[place].subtask(needs)).collect()
}

impl GroupTable {
    fn subtask(&self, needs: Vec<usize>) -> Result<Subtask, Fault> {
        let points = *self.points.get_ref();
        if !(0.0..=MOST_POINTS).contains(&points) {
            return Err(Fault::new(self.points.span(), format!("points are a number from 0 to {MOST_POINTS:e}")));
        }
        let cases = match &self.cases {
            None => vec![self.name.get_ref().clone()],
            Some(cases) => {
                let list = cases.get_ref().as_array().map_or(std::slice::from_ref(cases.get_ref()), Vec::as_slice);
                let texts = Option::from_iter(list.iter().map(|text| text.as_str().map(str::to_owned)));
                texts.ok_or_else(|| {
                    Fault::new(cases.span(), "`cases` is a text as --case takes it, or a list of them")
                })?
            }
        };
        let aggregation = match self.scoring {
            Sharing::Min => Aggregation::Min,
            Sharing::Sum => Aggregation::Mean,
        };
        Ok(Subtask { name: escape::prose(self.name.get_ref()), cases, points, aggregation, needs })
    }
}
