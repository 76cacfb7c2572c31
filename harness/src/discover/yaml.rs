//! Reading a package's YAML files, whose values take many shapes.

use std::fmt;
use std::path::Path;

use serde::de::{DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::model::constants::Constants;
use crate::model::error::{Error, Result};
use crate::model::units::{MIB, show_size};
use crate::text;

/// Both as it is written, and with its constants and aliases filled in.
const SIZE_LIMIT: u64 = MIB;

/// The file's map, with the package's constants filled in. A missing or empty file is `Null`. Every other scalar is the
/// text that was written, since `N`, `1e9` and `007` must reach a program as they are.
pub fn read(path: &Path, constants: &Constants) -> Result<Value> {
    if path.symlink_metadata().is_err() {
        return Ok(Value::Null);
    }
    let too_large = || Error::invalid(path, format!("it expands past the limit of {}", show_size(SIZE_LIMIT)));
    let text = constants.fill(text::read_string(path, SIZE_LIMIT)?.as_bytes(), SIZE_LIMIT).ok_or_else(too_large)?;
    let text = String::from_utf8_lossy(&text);
    let options = || {
        serde_saphyr::options! {
            budget: serde_saphyr::budget! { max_total_scalar_bytes: SIZE_LIMIT as usize },
            reject_non_finite_typeless_float: false,
        }
    };
    match serde_saphyr::from_str_with_options(&text, options()).map_err(|error| unreadable(path, &error))? {
        Value::Null => Ok(Value::Null),
        shape @ Value::Object(_) => serde_saphyr::with_deserializer_from_str_with_options(&text, options(), |yaml| {
            AsWritten(&shape).deserialize(yaml)
        })
        .map_err(|error| unreadable(path, &error)),
        _ => Err(Error::invalid(path, "it must be a map of keys to values")),
    }
}

/// Reads a value whose shape is known from a first reading.
struct AsWritten<'a>(&'a Value);

impl<'de> DeserializeSeed<'de> for AsWritten<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, yaml: D) -> Result<Value, D::Error> {
        match self.0 {
            Value::Object(_) => yaml.deserialize_map(self),
            Value::Array(_) => yaml.deserialize_seq(self),
            // YAML lets a number's digits be grouped, and few languages do.
            Value::Number(_) => Ok(String::deserialize(yaml)?.replace('_', "").into()),
            Value::Bool(_) => String::deserialize(yaml).map(Value::String),
            Value::Null | Value::String(_) => Value::deserialize(yaml),
        }
    }
}

impl<'de> Visitor<'de> for AsWritten<'_> {
    type Value = Value;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a map or a list")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        let mut read = serde_json::Map::new();
        while let Some(key) = map.next_key::<String>()? {
            let value = map.next_value_seed(AsWritten(&self.0[&key]))?;
            read.insert(key, value);
        }
        Ok(read.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Value, A::Error> {
        let mut read = Vec::new();
        while let Some(item) = list.next_element_seed(AsWritten(&self.0[read.len()]))? {
            read.push(item);
        }
        Ok(read.into())
    }
}

/// In any of YAML's spellings.
pub fn truth(value: &Value) -> Option<bool> {
    match scalar(value).to_lowercase().as_str() {
        "true" | "yes" | "on" => Some(true),
        "false" | "no" | "off" => Some(false),
        _ => None,
    }
}

/// How many values it holds, itself included.
pub fn size(value: &Value) -> u64 {
    1 + value.as_array().into_iter().flatten().chain(entries(value).map(|(_, value)| value)).map(size).sum::<u64>()
}

pub fn entries(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

pub fn scalar(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

pub fn number(value: &Value) -> Option<f64> {
    scalar(value).parse().ok().filter(|number: &f64| number.is_finite())
}

/// A list, or one text that is split at its spaces. `None` if the key is not there.
pub fn words(value: &Value) -> Option<Vec<String>> {
    match value {
        Value::Null => None,
        Value::Array(items) => Some(items.iter().map(scalar).collect()),
        other => Some(scalar(other).split_whitespace().map(str::to_owned).collect()),
    }
}

fn unreadable(path: &Path, error: &serde_saphyr::Error) -> Error {
    match error.without_snippet() {
        serde_saphyr::Error::Budget { .. } | serde_saphyr::Error::AliasError { .. } => {
            let limits = format!("{} of text and 250,000 values", show_size(SIZE_LIMIT));
            Error::invalid(
                path,
                format!("{}; with its aliases filled in, the limit is {limits}", error.without_snippet()),
            )
        }
        _ => Error::invalid(path, error),
    }
}
