//! Shows the times by size as an HTML table and a log-log chart.

use maud::{Markup, html};

use super::report::Point;
use super::table::{Axis, Growths};
use crate::report::formats::html::table;
use crate::report::formats::{colour, rules, y};
use crate::text::{grouped, show_limit_ms, show_ms};

/// The least distance between two labels of sizes, as a fraction of the width.
const LABEL_ROOM: f64 = 0.2;

pub fn section(growths: &Growths) -> Markup {
    html! {
        h3 { "Growth " small { (growths.method()) } }
        (table(&growths.headings(), growths.rows().into_iter()))
        ul { @for finding in growths.findings() { li { (finding) } } }
        @if let Some(axes) = growths.axes() { (chart(growths, axes)) }
    }
}

fn chart(growths: &Growths, (sizes, times): (Axis, Axis)) -> Markup {
    let x = |size: u64| format!("{:.2}%", 100.0 * sizes.position_of(size as f64));
    let height = |point: &Point| y(times.position_of(point.median_ms));
    let lines = Vec::from_iter(times.powers_of_ten().map(|ms| (times.position_of(ms), show_limit_ms(ms))));
    let limit = Some(growths.puzzle.time_limit_ms).filter(|&ms| ms <= times.high);
    let limit = limit.map(|ms| (times.position_of(ms), format!("limit {}", show_limit_ms(ms))));
    let mut labelled = Vec::from_iter(
        growths.sizes.iter().rev().copied().filter(|&size| (sizes.low..=sizes.high).contains(&(size as f64))),
    );
    labelled.dedup_by(|size, kept| sizes.position_of(*kept as f64) - sizes.position_of(*size as f64) < LABEL_ROOM);
    html! {
        h3 { "Time by size " small { "log-log" } }
        ul.legend { @for (series, (growth, _)) in growths.solutions.iter().enumerate() { li class=(colour(series)) { (growth.solution) } } }
        .chart.by-size { svg role="img" aria-label={ "Time by size on a log-log scale, for each solution of " (growths.puzzle.name) } {
            (rules(&lines, limit.as_ref()))
            @for size in labelled { text x=(x(size)) y="100%" dy="18" text-anchor="middle" { (grouped(size)) } }
            @for (series, (growth, _)) in growths.solutions.iter().enumerate() { g class=(colour(series)) {
                @for step in growth.points.windows(2) {
                    line.course x1=(x(step[0].size)) y1=(height(&step[0])) x2=(x(step[1].size)) y2=(height(&step[1])) {}
                }
                @for point in &growth.points { circle cx=(x(point.size)) cy=(height(point)) r="3" {
                    title { (growth.solution) " at size " (grouped(point.size)) ": " (show_ms(point.median_ms)) }
                } }
            } }
        } }
    }
}
