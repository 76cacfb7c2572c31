//! Reading a package's YAML files, whose values take many shapes.

use std::fmt;
use std::path::Path;

use serde::de::{DeserializeOwned, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_saphyr::budget::BudgetBreach;

use crate::error::{Error, Result};
use crate::files;
use crate::puzzle::Constants;
use crate::text::{MIB, grouped, show_size};

const MAX_DEPTH: usize = 64;

/// Limits on a file, both as it is written and with its constants and aliases filled in.
#[derive(Clone, Copy)]
pub struct YamlLimits {
    pub bytes: u64,
    pub values: usize,
}

const PACKAGE_LIMITS: YamlLimits = YamlLimits { bytes: MIB, values: 250_000 };

impl YamlLimits {
    /// The parser's other limits are lifted, since these two and the depth already bound its work.
    pub fn options(self) -> serde_saphyr::Options {
        serde_saphyr::options! {
            budget: serde_saphyr::budget! {
                max_total_scalar_bytes: self.bytes as usize,
                max_nodes: self.values,
                max_depth: MAX_DEPTH,
                flow_nesting_limit: usize::MAX,
                max_events: usize::MAX,
                max_aliases: usize::MAX,
                max_anchors: usize::MAX,
                max_documents: usize::MAX,
                max_merge_keys: usize::MAX,
                max_total_comment_bytes: usize::MAX,
                max_buffered_comment_events: usize::MAX,
                enforce_alias_anchor_ratio: false,
            },
            alias_limits: serde_saphyr::alias_limits! { max_total_replayed_events: usize::MAX },
            reject_non_finite_typeless_float: false,
        }
    }

    /// The judge's own message if the file is over a limit.
    pub fn limit_message(self, error: &serde_saphyr::Error) -> Option<String> {
        match error.without_snippet() {
            serde_saphyr::Error::Budget { breach: BudgetBreach::Depth { .. }, .. } => {
                Some(format!("its lists and maps are nested deeper than the limit of {MAX_DEPTH} levels"))
            }
            // Inside an alias, the parser reports a limit only as text.
            serde_saphyr::Error::AliasError { msg, .. } if !msg.contains("budget") => None,
            serde_saphyr::Error::Budget { .. } | serde_saphyr::Error::AliasError { .. } => Some(format!(
                "it is too large; with its aliases filled in, the limit is {} of text, {} values and {MAX_DEPTH} levels",
                show_size(self.bytes),
                grouped(self.values)
            )),
            _ => None,
        }
    }
}

/// The file's map, with the package's constants filled in. A missing or empty file is `Null`. Every other scalar is the
/// text that was written, since `N`, `1e9` and `007` must reach a program as they are.
pub fn read(path: &Path, constants: &Constants) -> Result<Value> {
    let text = filled_text(path, constants)?;
    match parse(&text, path)? {
        Value::Null => Ok(Value::Null),
        shape @ Value::Object(_) => {
            log::debug!("{} has the settings {shape}", path.display());
            serde_saphyr::with_deserializer_from_str_with_options(&text, PACKAGE_LIMITS.options(), |yaml| {
                AsWritten(&shape).deserialize(yaml)
            })
            .map_err(|error| unreadable(path, &error))
        }
        _ => Err(Error::invalid(path, "it must be a map of keys to values")),
    }
}

/// The file as a `T`. In a [`Value`] that is read this way, `10` is a number and only `"10"` is a text.
pub fn read_as<T: DeserializeOwned + Default>(path: &Path) -> Result<T> {
    parse(&filled_text(path, &Constants::default())?, path)
}

fn filled_text(path: &Path, constants: &Constants) -> Result<String> {
    if path.symlink_metadata().is_err() {
        return Ok(String::new());
    }
    let limit = PACKAGE_LIMITS.bytes;
    let too_large = || Error::invalid(path, format!("it expands past the limit of {}", show_size(limit)));
    let text = constants.fill(files::read_string(path, limit)?.as_bytes(), limit).ok_or_else(too_large)?;
    Ok(String::from_utf8_lossy(&text).into_owned())
}

fn parse<T: DeserializeOwned + Default>(text: &str, path: &Path) -> Result<T> {
    if text.is_empty() {
        return Ok(T::default());
    }
    serde_saphyr::from_str_with_options(text, PACKAGE_LIMITS.options()).map_err(|error| unreadable(path, &error))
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

/// A boolean, in any of YAML's spellings.
pub fn truth(value: &Value) -> Option<bool> {
    match scalar(value).to_lowercase().as_str() {
        "true" | "yes" | "on" => Some(true),
        "false" | "no" | "off" => Some(false),
        _ => None,
    }
}

/// The number of values in `value`, itself included.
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
    Error::invalid(path, PACKAGE_LIMITS.limit_message(error).unwrap_or_else(|| error.to_string()))
}
