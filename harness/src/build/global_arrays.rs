//! How much memory a program's global variables take.

use std::fs::File;
use std::io::Read;

use super::Program;

const ELF_64: &[u8] = b"\x7fELF\x02\x01";
const LOADED_SEGMENT: u64 = 1;

impl Program {
    /// The size of all that is loaded before `main` starts. Known only for a 64-bit ELF file, as on Linux.
    pub fn loaded_size(&self) -> Option<u64> {
        let mut start = Vec::new();
        File::open(self.command.argv.first().filter(|_| !self.is_script)?)
            .ok()?
            .take(4096)
            .read_to_end(&mut start)
            .ok()?;
        let number = |at: u64, length: usize| {
            let bytes = start.get(usize::try_from(at).ok()?..)?.get(..length)?;
            Some(bytes.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte)))
        };
        // The file's header says where the table of segments is, how long a row is, and how many rows it has.
        let (table, row_length, rows) = (number(32, 8)?, number(54, 2)?, number(56, 2)?);
        let rows = (0..rows).map(|row| table.saturating_add(row * row_length));
        let sizes = rows.filter(|&row| number(row, 4) == Some(LOADED_SEGMENT)).filter_map(|row| number(row + 40, 8));
        start.starts_with(ELF_64).then(|| sizes.fold(0, u64::saturating_add))
    }
}
