//! What `judge bless` shows.

use std::path::Path;

use crate::places::Places;
use crate::text::count;

pub fn written(path: &Path, authors: &[String], is_changed: bool, places: &Places) -> String {
    let origin = match authors {
        [author] => author.clone(),
        _ => format!("{} solutions that agree", authors.len()),
    };
    format!(
        "wrote {}, from {origin}{}",
        places.show(path),
        if is_changed { "; the old answer was different" } else { "" }
    )
}

/// `all_went_well` is also false if a solution did not compile.
pub fn summary(written: usize, refused: usize, all_went_well: bool) -> String {
    match (written, refused) {
        (0, 0) if all_went_well => "no answer is missing".to_owned(),
        (_, 0) => format!("{} written", count(written, "answer")),
        _ => format!("{} written · {refused} not written, for the reasons above", count(written, "answer")),
    }
}
