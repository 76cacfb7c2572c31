//! Opening a saved report.

use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use super::{Report, VERSION};
use crate::error::{Error, Result};
use crate::files;
use crate::text::{GIB, escape};

const SIZE_LIMIT: u64 = GIB;

pub fn load(path: &Path) -> Result<Report> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    let text = files::read_string(path, SIZE_LIMIT)?;
    let invalid = |error: serde_json::Error| Error::invalid(path, format!("it is not a judge report: {error}"));
    let Versioned { version } = serde_json::from_str(&text).map_err(invalid)?;
    if version != VERSION {
        let cause = format!("it is a version {version} report, and this judge reads version {VERSION}");
        return Err(Error::invalid(path, cause));
    }
    // The judge writes no control characters, but a file can come from anywhere.
    let has_escapes = ["\\u", "\\r", "\\b", "\\f"].iter().any(|escape| text.contains(escape));
    let is_unsafe = has_escapes || text.chars().any(|c| !c.is_ascii_whitespace() && escape::is_invisible(c));
    let mut report: Report = if is_unsafe {
        let mut value = serde_json::from_str(&text).map_err(invalid)?;
        make_safe(&mut value);
        serde_json::from_value(value).map_err(invalid)?
    } else {
        serde_json::from_str(&text).map_err(invalid)?
    };
    for result in report.solutions.iter_mut().flat_map(|solution| &mut solution.cases) {
        result.ran = result.wall_ms > 0.0;
    }
    Ok(report)
}

fn make_safe(value: &mut Value) {
    match value {
        Value::String(text) => *text = text.split('\n').map(escape::prose).collect::<Vec<_>>().join("\n"),
        Value::Array(items) => items.iter_mut().for_each(make_safe),
        Value::Object(fields) => fields.values_mut().for_each(make_safe),
        _ => {}
    }
}
