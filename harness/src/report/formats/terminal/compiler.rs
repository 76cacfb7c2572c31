//! A compiler's errors and warnings.

use crate::report::SolutionReport;
use crate::report::formats::page::{DIM, NOTABLE, PLAIN, Page, clip_end, wrap};
use crate::text::count;

/// With a table and the summary around them, these fit a screen of 24 rows.
const ERROR_ROWS: usize = 12;
const ROWS_OF_FIRST_ERROR: usize = 4;

const WARNINGS_SHOWN: usize = 4;

impl Page {
    /// A terminal shows only the start of the message, so that the first error does not scroll away.
    pub fn compiler_error(&mut self, message: &str) {
        if self.shows_all || self.width() == usize::MAX {
            return self.indented(message, PLAIN);
        }
        let (lines, hint) =
            message.rsplit_once("\nhint: ").map_or((message, None), |(lines, hint)| (lines, Some(hint)));
        let (lines, width) = (Vec::from_iter(lines.lines()), self.width().saturating_sub(2));
        let (mut rows, mut shown) = (Vec::new(), 0);
        for line in lines.iter().take(ERROR_ROWS) {
            // A quoted line must stay above its caret.
            let is_prose = !line.starts_with(' ') && rows.len() < ROWS_OF_FIRST_ERROR;
            let mut own = if is_prose {
                Vec::from_iter(wrap(line, width).into_iter().map(str::to_owned))
            } else {
                vec![clip_end(line, width)]
            };
            own.truncate(ROWS_OF_FIRST_ERROR);
            if rows.len() + own.len() > ERROR_ROWS {
                break;
            }
            rows.extend(own);
            shown += 1;
        }
        self.indented(&rows.join("\n"), PLAIN);
        if shown < lines.len() {
            self.indented("… -v shows more", DIM);
        }
        hint.iter().for_each(|hint| self.field("hint", hint));
    }

    /// Shows one line for each warning, unless `shows_all` is set.
    pub fn compiler_warnings(&mut self, solution: &SolutionReport) {
        let Some(text) = &solution.compiler_warnings else { return };
        self.labelled("compiler warnings  ", NOTABLE, &solution.label(), PLAIN);
        if self.shows_all {
            self.indented(text, PLAIN);
        } else {
            let warnings = headlines(text);
            warnings.iter().take(WARNINGS_SHOWN).for_each(|warning| self.indented(warning, PLAIN));
            if warnings.len() > WARNINGS_SHOWN {
                let more = count(warnings.len() - WARNINGS_SHOWN, "more warning");
                self.indented(&format!("… and {more}; -v shows them"), DIM);
            }
        }
        self.blank();
    }
}

/// Each warning's location and first line. Warnings about unused names are rarely the bug, so they come last.
fn headlines(text: &str) -> Vec<String> {
    let lines = Vec::from_iter(text.lines());
    let headline = |at: usize| {
        let line = lines[at];
        let location = lines.get(at + 1).and_then(|next| next.trim_start().strip_prefix("--> "));
        match (line.strip_prefix("warning: "), location) {
            (Some(message), Some(location)) => Some(format!("{location}: {message}")),
            (Some(_), None) if line.ends_with("emitted") => None,
            _ => (!line.starts_with(' ') && line.contains("arning: ")).then(|| line.replacen(": warning: ", ": ", 1)),
        }
    };
    let mut headlines = Vec::from_iter((0..lines.len()).filter_map(headline));
    headlines.sort_by_key(|line| line.contains("unused") || line.contains("never used"));
    headlines
}
