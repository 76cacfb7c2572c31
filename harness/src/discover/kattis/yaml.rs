//! Reading a package's YAML files, whose values take many shapes.

use std::path::Path;

use serde_json::Value;

use crate::model::constants::Constants;
use crate::model::error::{Error, Result};
use crate::model::units::{MIB, show_size};
use crate::text;

/// Both as it is written, and with its constants and aliases filled in.
const SIZE_LIMIT: u64 = MIB;

/// The file's map, with the package's constants filled in. A missing or empty file is `Null`.
pub fn read(path: &Path, constants: &Constants) -> Result<Value> {
    if path.symlink_metadata().is_err() {
        return Ok(Value::Null);
    }
    let too_large = || Error::invalid(path, format!("it expands past the limit of {}", show_size(SIZE_LIMIT)));
    let text = constants.fill(text::read_string(path, SIZE_LIMIT)?.as_bytes(), SIZE_LIMIT).ok_or_else(too_large)?;
    let options =
        serde_saphyr::options! { budget: serde_saphyr::budget! { max_total_scalar_bytes: SIZE_LIMIT as usize } };
    let parsed = serde_saphyr::from_str_with_options(&String::from_utf8_lossy(&text), options);
    match parsed.map_err(|error| unreadable(path, &error))? {
        value @ (Value::Object(_) | Value::Null) => Ok(value),
        _ => Err(Error::invalid(path, "it must be a map of keys to values")),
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
