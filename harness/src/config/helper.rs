//! The value of `checker` and of `interactor`.

use std::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::puzzle::Protocol;

/// Written as a table, or as only the path.
#[derive(PartialEq, Deserialize)]
// With `remote`, the derived code is a plain function, which reads the table for the impl below.
#[serde(remote = "Self", deny_unknown_fields)]
pub struct HelperSettings {
    pub source: String,
    #[serde(default)]
    pub protocol: Protocol,
}

impl<'de> Deserialize<'de> for HelperSettings {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct EitherForm;

        impl<'de> Visitor<'de> for EitherForm {
            type Value = HelperSettings;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str("a path, or a table such as { source = \"checker.cpp\", protocol = \"kattis\" }")
            }

            fn visit_str<E>(self, path: &str) -> Result<Self::Value, E> {
                Ok(HelperSettings { source: path.to_owned(), protocol: Protocol::default() })
            }

            fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<Self::Value, A::Error> {
                HelperSettings::deserialize(MapAccessDeserializer::new(table))
            }
        }

        deserializer.deserialize_any(EitherForm)
    }
}
