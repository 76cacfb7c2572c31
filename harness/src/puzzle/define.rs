//! A macro that solutions can test for, such as `ONLINE_JUDGE`.

use std::fmt;

use serde::Deserialize;

use crate::text::escape;

pub const ONLINE_JUDGE: &str = "ONLINE_JUDGE";

#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(try_from = "String")]
pub struct Define {
    pub name: String,
    pub value: Option<String>,
}

impl Define {
    /// Parses `NAME` or `NAME=VALUE`.
    pub fn parse(text: &str) -> Result<Self, String> {
        let (name, value) = text.split_once('=').map_or((text, None), |(name, value)| (name, Some(value)));
        let is_name = name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        if is_name && !text.contains(char::is_control) {
            Ok(Self { name: name.to_owned(), value: value.map(str::to_owned) })
        } else {
            Err(format!("`{}` cannot be defined; write NAME or NAME=VALUE, such as {ONLINE_JUDGE}", escape::line(text)))
        }
    }
}

impl TryFrom<String> for Define {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Self::parse(&text)
    }
}

impl fmt::Display for Define {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.name)?;
        self.value.iter().try_for_each(|value| write!(formatter, "={value}"))
    }
}
