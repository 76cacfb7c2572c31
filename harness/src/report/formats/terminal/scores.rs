//! The tables of a scored puzzle.

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use crate::report::formats::page::Column::{Name, Right};
use crate::report::formats::page::{BAD, DIM, Detail, GOOD, NOTABLE, PLAIN, Page, Table};
use crate::report::formats::scores::{ScoreTable, Scores, Tone};
use crate::text::count;

const CASES_SHOWN: usize = 10;

/// The first column is clipped to this width before other columns move to a second table.
const ROOM_FOR_NAMES: usize = 24;

impl Page {
    pub(super) fn scores(&mut self, scores: &Scores, detail: Detail) {
        let most = if detail == Detail::Verbose { usize::MAX } else { CASES_SHOWN };
        if let Some(by_case) = scores.by_case(most) {
            self.score_table(&by_case);
            if scores.cases() > most {
                self.indented(&format!("… and {}; -v shows them all", count(scores.cases() - most, "more case")), DIM);
            }
        }
        scores.tables().iter().for_each(|table| self.score_table(table));
        scores.notes().iter().for_each(|note| self.indented(note, DIM));
    }

    /// Splits a table that is too wide into several, because a score must never be clipped.
    fn score_table(&mut self, ScoreTable { headings, rows }: &ScoreTable) {
        let width_of = |at: usize| 2 + rows.iter().map(|row| row[at].0.width()).fold(headings[at].width(), usize::max);
        let room = self.width().saturating_sub(width_of(0).min(2 + ROOM_FOR_NAMES));
        let mut rest = 1..headings.len();
        while !rest.is_empty() {
            let mut used = 0;
            let fitting = rest.clone().take_while(|&at| {
                used += width_of(at);
                used <= room
            });
            let shown = Vec::from_iter([0].into_iter().chain(rest.by_ref().take(fitting.count().max(1))));
            let mut table = Table::new([vec![Name], vec![Right; shown.len() - 1]].concat())
                .headed(shown.iter().map(|&at| headings[at].as_str()));
            rows.iter().for_each(|row| table.row(shown.iter().map(|&at| (row[at].0.clone(), style_of(row[at].1)))));
            self.blank();
            self.table(&table);
        }
    }
}

fn style_of(tone: Tone) -> Style {
    match tone {
        Tone::Plain => PLAIN,
        Tone::Full => GOOD,
        Tone::Part => NOTABLE,
        Tone::Nothing => BAD,
    }
}
