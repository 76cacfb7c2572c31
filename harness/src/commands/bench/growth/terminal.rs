//! Shows the times by size in the terminal, as a table and a small log-log chart.

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use super::table::{Axis, Growths};
use crate::report::formats::Column::Right;
use crate::report::formats::{DIM, PLAIN, Page, Table, paint};
use crate::text::{grouped, show_limit_ms};

const MARKS: [(char, AnsiColor); 6] = [
    ('o', AnsiColor::Cyan),
    ('x', AnsiColor::Yellow),
    ('+', AnsiColor::Magenta),
    ('#', AnsiColor::Green),
    ('@', AnsiColor::Blue),
    ('%', AnsiColor::Red),
];
const OVERLAP: char = '*';

const MOST_ROWS: usize = 12;
const WIDEST_CHART: usize = 56;
const LABEL_WIDTH: usize = 8;

pub fn growths(page: &mut Page, growths: &Growths) {
    times_by_size(page, growths);
    page.indented(&growths.method(), DIM);
    if let Some(axes) = growths.axes().filter(|_| growths.solutions.len() <= MARKS.len()) {
        page.blank();
        chart(page, growths, axes);
    }
    page.blank();
    for finding in growths.findings() {
        page.labelled("  - ", DIM, &finding, PLAIN);
    }
}

/// Splits the table into several if the terminal is too narrow.
fn times_by_size(page: &mut Page, growths: &Growths) {
    let (headings, rows) = (growths.headings(), growths.rows());
    let width_of =
        |column: usize| 2 + rows.iter().map(|row| row[column].width()).fold(headings[column].width(), usize::max);
    let widest = (1..headings.len()).map(width_of).max().unwrap_or(1);
    let columns = Vec::from_iter(1..headings.len());
    for group in columns.chunks((page.width().saturating_sub(width_of(0)) / widest).max(1)) {
        let shown = || [&0].into_iter().chain(group);
        let mut table = Table::new(vec![Right; 1 + group.len()]).headed(shown().map(|&column| headings[column]));
        rows.iter().for_each(|row| table.row(shown().map(|&column| (row[column].clone(), PLAIN))));
        page.table(&table);
    }
}

fn chart(page: &mut Page, growths: &Growths, (sizes, times): (Axis, Axis)) {
    let decades = times.powers_of_ten().count() - 1;
    let rows_each = (MOST_ROWS / decades).clamp(1, 4);
    let (top, right) = (decades * rows_each, page.width().saturating_sub(LABEL_WIDTH + 4).clamp(2, WIDEST_CHART) - 1);
    let mut cells = vec![vec![(' ', Style::new()); right + 1]; top + 1];
    for ((growth, _), (mark, colour)) in growths.solutions.iter().zip(MARKS) {
        for point in &growth.points {
            let row = (times.position_of(point.median_ms) * top as f64).round() as usize;
            let cell = &mut cells[row.min(top)][(sizes.position_of(point.size as f64) * right as f64).round() as usize];
            *cell = if [' ', mark].contains(&cell.0) { (mark, colour.on_default()) } else { (OVERLAP, PLAIN) };
        }
    }

    let labels = Vec::from_iter(times.powers_of_ten().map(show_limit_ms));
    for (row, cells) in cells.iter().enumerate().rev() {
        let (label, tick) = if row % rows_each == 0 { (labels[row / rows_each].as_str(), '┤') } else { ("", '│') };
        let drawn = cells.iter().map(|&(mark, style)| if mark == ' ' { " ".to_owned() } else { paint(style, mark) });
        let line = paint(DIM, format!("{label:>LABEL_WIDTH$} {tick}")) + " " + &String::from_iter(drawn);
        page.text += &format!("{}\n", line.trim_end());
    }
    let (first, last) = (grouped(sizes.low), grouped(sizes.high));
    let gap = " ".repeat((right + 1).saturating_sub(first.len() + last.len()).max(1));
    let margin = " ".repeat(LABEL_WIDTH + 1);
    page.text += &format!("{}\n", paint(DIM, format!("{margin}└{}", "─".repeat(right + 2))));
    page.text += &format!("{}\n", paint(DIM, format!("{margin}  {first}{gap}{last}")));

    let mut legend = Vec::from_iter(
        growths.solutions.iter().zip(MARKS).map(|((growth, _), (mark, _))| format!("{mark} {}", growth.solution)),
    );
    legend.extend(cells.iter().flatten().any(|cell| cell.0 == OVERLAP).then(|| format!("{OVERLAP} several")));
    page.labelled(&format!("{margin}  "), PLAIN, &format!("{}  (log-log)", legend.join("  ")), DIM);
}
