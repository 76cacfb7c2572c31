//! Reading a package's YAML files, whose values take many shapes.

use std::path::Path;

use serde_json::Value;

use crate::model::error::{Error, Result};
use crate::model::units::MIB;
use crate::text;

const SIZE_LIMIT: u64 = MIB;

/// The file's map, with the package's constants filled in. A missing or empty file is `Null`.
pub fn read(path: &Path, constants: &[(String, String)]) -> Result<Value> {
    if path.symlink_metadata().is_err() {
        return Ok(Value::Null);
    }
    let text =
        constants.iter().fold(text::read_string(path, SIZE_LIMIT)?, |text, (name, value)| text.replace(name, value));
    match serde_saphyr::from_str(&text).map_err(|error| Error::invalid(path, error))? {
        value @ (Value::Object(_) | Value::Null) => Ok(value),
        _ => Err(Error::invalid(path, "it must be a map of keys to values")),
    }
}

pub fn entries(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

pub fn scalar(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// A list, or one text that is split at its spaces. `None` if the key is not there.
pub fn words(value: &Value) -> Option<Vec<String>> {
    match value {
        Value::Null => None,
        Value::Array(items) => Some(items.iter().map(scalar).collect()),
        other => Some(scalar(other).split_whitespace().map(str::to_owned).collect()),
    }
}
