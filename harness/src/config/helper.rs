//! The value of `checker` and of `interactor`.

use std::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::puzzle::Protocol;

/// Written as a table, or as only the path.
#[derive(PartialEq)]
pub struct HelperSettings {
    pub source: String,
    pub protocol: Protocol,
}

impl<'de> Deserialize<'de> for HelperSettings {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Table {
            source: String,
            #[serde(default)]
            protocol: Protocol,
        }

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
                let Table { source, protocol } = Table::deserialize(MapAccessDeserializer::new(table))?;
                Ok(HelperSettings { source, protocol })
            }
        }

        deserializer.deserialize_any(EitherForm)
    }
}
