//! Fits text to a terminal. Widths are display widths, so that Chinese text is aligned.

use anstyle::{AnsiColor, Style};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::scoring::Verdict;

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const NOTABLE: Style = AnsiColor::Yellow.on_default().bold();

const MIN_WIDTH: usize = 6;

pub fn paint(style: Style, text: impl std::fmt::Display) -> String {
    format!("{style}{text}{style:#}")
}

pub fn verdict_style(verdict: Verdict, as_expected: bool) -> Style {
    match verdict {
        Verdict::Skip | Verdict::Je | Verdict::NoAns => NOTABLE,
        _ if as_expected => GOOD,
        _ => BAD,
    }
}

/// The longest start of `text` that fits.
fn fitting(text: &str, width: usize) -> &str {
    let mut used = 0;
    let overflow = text.char_indices().find(|(_, c)| {
        used += c.width().unwrap_or(0);
        used > width
    });
    overflow.map_or(text, |(at, _)| &text[..at])
}

pub fn clip_end(text: &str, width: usize) -> String {
    match width {
        _ if text.width() <= width => text.to_owned(),
        0 => String::new(),
        _ => format!("{}…", fitting(text, width - 1)),
    }
}

pub fn clip_start(text: &str, width: usize) -> String {
    clip_end(&text.chars().rev().collect::<String>(), width).chars().rev().collect()
}

/// Breaks a line at spaces where it can, and anywhere where it must.
pub fn wrap(mut text: &str, width: usize) -> Vec<&str> {
    let mut lines = Vec::new();
    while text.width() > width.max(MIN_WIDTH) {
        let most = fitting(text, width.max(MIN_WIDTH));
        let end = if text[most.len()..].starts_with(' ') {
            None
        } else {
            most.rfind(' ').filter(|&space| !most[..space].trim().is_empty())
        };
        let (line, rest) = text.split_at(end.unwrap_or(most.len()));
        lines.push(line.trim_end());
        text = rest.trim_start();
    }
    lines.push(text);
    lines
}

#[derive(Clone, Copy, PartialEq)]
pub enum Column {
    Left,
    Right,
    /// Aligned left, and clipped if the table is too wide.
    Name,
    /// Like `Name`, but close to the column before it, whose heading it shares.
    Remark,
}

pub struct Table {
    columns: Vec<Column>,
    rows: Vec<Vec<(String, Style)>>,
}

impl Table {
    pub fn new(columns: impl Into<Vec<Column>>) -> Self {
        Self { columns: columns.into(), rows: Vec::new() }
    }

    pub fn headed<'a>(mut self, headings: impl IntoIterator<Item = &'a str>) -> Self {
        self.row(headings.into_iter().map(|heading| (heading.to_owned(), DIM)));
        self
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = (String, Style)>) {
        self.rows.push(cells.into_iter().collect());
    }

    fn gap(column: Column) -> usize {
        if column == Column::Remark { 1 } else { 2 }
    }

    /// If the table is too wide, remarks are clipped first, then names, and then columns are dropped from the right.
    fn widths(&self, available: usize) -> Vec<usize> {
        let width_of = |at: usize| self.rows.iter().map(|row| row[at].0.width()).max().unwrap_or(0);
        let mut widths = Vec::from_iter((0..self.columns.len()).map(width_of));
        let is_too_wide = |widths: &[usize]| {
            widths.iter().zip(&self.columns).map(|(width, &column)| width + Self::gap(column)).sum::<usize>()
                > available
        };
        for (kind, least) in [
            (Column::Remark, 2 * MIN_WIDTH),
            (Column::Name, 4 * MIN_WIDTH),
            (Column::Remark, 0),
            (Column::Name, MIN_WIDTH),
        ] {
            while is_too_wide(&widths)
                && let Some(widest) = (0..widths.len())
                    .filter(|&at| self.columns[at] == kind && widths[at] > least)
                    .max_by_key(|&at| widths[at])
            {
                widths[widest] -= 1;
            }
        }
        while is_too_wide(&widths) && widths.len() > 2 {
            widths.pop();
        }
        widths
    }

    pub fn render(&self, available: usize) -> String {
        let widths = self.widths(available);
        let mut text = String::new();
        for row in &self.rows {
            // Spaces are written only before the next text, so that no line ends with spaces.
            let mut pending_spaces = 0;
            for (((cell, style), &width), &column) in row.iter().zip(&widths).zip(&self.columns) {
                // Similar names usually differ at the end, so the end is kept.
                let cell = if column == Column::Name { clip_start(cell, width) } else { clip_end(cell, width) };
                let padding = width.saturating_sub(cell.width());
                pending_spaces += Self::gap(column) + if column == Column::Right { padding } else { 0 };
                if !cell.is_empty() {
                    text += &(" ".repeat(std::mem::take(&mut pending_spaces)) + &paint(*style, cell));
                }
                pending_spaces += if column == Column::Right { 0 } else { padding };
            }
            text.push('\n');
        }
        text
    }
}

/// Text for a terminal or a pipe. In a pipe, only diffs are limited in width.
pub struct Page {
    pub text: String,
    width: Option<usize>,
    /// Nothing is cut to save rows.
    pub shows_all: bool,
}

impl Page {
    pub fn new(width: Option<usize>) -> Self {
        Self { text: String::new(), width, shows_all: false }
    }

    pub fn width(&self) -> usize {
        self.width.unwrap_or(usize::MAX)
    }

    pub fn blank(&mut self) {
        self.text.push('\n');
    }

    pub fn paragraph(&mut self, text: &str, style: Style) {
        self.labelled("", PLAIN, text, style);
    }

    /// Writes `text` after a label, and indents its later lines to match.
    pub fn labelled(&mut self, label: &str, label_style: Style, text: &str, style: Style) {
        let indent = if label.width() * 2 > self.width() { 2 } else { label.width() };
        let mut lead = paint(label_style, label);
        if indent < label.width() {
            self.text += &format!("{}\n", paint(label_style, clip_end(label.trim_end(), self.width())));
            lead = " ".repeat(indent);
        }
        let width = self.width().saturating_sub(indent);
        for line in text.split('\n').flat_map(|line| wrap(line, width)) {
            let lead = std::mem::replace(&mut lead, " ".repeat(indent));
            self.text += &if line.is_empty() { lead.trim_end().to_owned() } else { lead + &paint(style, line) };
            self.blank();
        }
    }

    /// Drops rows above the last few, so that the start and the summary are both on a screen of this height.
    pub fn fit(&mut self, rows: usize, how_to_see_all: &str) {
        const ROWS_AT_END: usize = 2;
        let lines = Vec::from_iter(self.text.lines());
        if self.rows() > rows && rows > 2 * ROWS_AT_END {
            // An indented line goes on from the line above it, and makes no sense without that line's label.
            let is_a_start = |at: &usize| !anstream::adapter::strip_str(lines[*at]).to_string().starts_with(' ');
            let last_rows = lines.len().saturating_sub(ROWS_AT_END);
            let first =
                (0..=last_rows).rev().take(ROWS_AT_END).find(is_a_start).or((last_rows..lines.len()).find(is_a_start));
            let end = &lines[first.unwrap_or(lines.len())..];
            let mut room = rows.saturating_sub(1 + end.iter().map(|line| self.rows_of(line)).sum::<usize>());
            let start =
                lines.iter().take_while(|line| room.checked_sub(self.rows_of(line)).map(|left| room = left).is_some());
            let gap = paint(DIM, clip_end(&format!("… {how_to_see_all} shows the rest"), self.width()));
            self.text =
                start.copied().chain([gap.as_str()]).chain(end.iter().copied()).flat_map(|line| [line, "\n"]).collect();
        }
    }

    pub fn rows(&self) -> usize {
        self.text.lines().map(|line| self.rows_of(line)).sum()
    }

    fn rows_of(&self, line: &str) -> usize {
        anstream::adapter::strip_str(line).to_string().width().div_ceil(self.width()).max(1)
    }

    pub fn indented(&mut self, text: &str, style: Style) {
        self.labelled("  ", PLAIN, text, style);
    }

    pub fn table(&mut self, table: &Table) {
        self.text += &table.render(self.width());
    }
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Detail {
    Quiet,
    Normal,
    Verbose,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wide_characters_count_double() {
        assert_eq!((clip_end("卡片换位", 6), clip_start("卡片换位", 7)), ("卡片…".to_owned(), "…片换位".to_owned()));
        assert_eq!(wrap("三阶平面魔方 and more", 8), ["三阶平面", "魔方 and", "more"]);
    }
}
