//! Writing JSON.

use std::io::{self, Write};

use serde::Serialize;

use crate::report::Report;

/// Writes one object with the fields of both values.
pub fn write_joined(report: &Report, more: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    #[derive(Serialize)]
    struct Joined<'a, T> {
        #[serde(flatten)]
        report: &'a Report,
        #[serde(flatten)]
        more: T,
    }
    write_value(&Joined { report, more }, out)
}

pub fn write_value(value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    let mut out = io::BufWriter::new(out);
    serde_json::to_writer_pretty(&mut out, value)?;
    writeln!(out).and_then(|()| out.flush())
}
