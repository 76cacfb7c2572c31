//! Plain text: escaping, units, names, globs and source code. Nothing here touches a file.

pub mod escape;
pub mod glob;
mod names;
mod searchable;
pub mod shell;
pub mod source;
pub mod syntax;
pub mod units;

pub use escape::shell_word;
pub use glob::{Glob, Mode, Pattern, Token};
pub use names::{
    fault_on_windows, folder_name, is_kattis_name, is_word_boundary, natural_order, nearest, nearest_few, program_name,
    some_of, without_ending,
};
pub use searchable::SearchableText;
pub use shell::END_OF_INPUT;
pub use source::{code_lines, file_names, has_word, replace_word, tests_for};
pub use syntax::{Piece, Syntax, pieces};
pub use units::{
    GIB, KIB, MIB, count, grouped, milliseconds, parse_size, parse_time, parse_tolerance, show_kib, show_limit_ms,
    show_ms, show_size, show_time, time_from_seconds,
};
