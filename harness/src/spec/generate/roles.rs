//! What each name is used for later in the spec. The generator needs this when it chooses the name's value.

use crate::spec::expression::Expression;
use crate::spec::syntax::{Array, Bounds, Graph, Item, Kind, Line, Repeat, Syntax};

#[derive(Clone, Default)]
pub struct Role<'a> {
    pub is_count: bool,
    /// The counts that depend on this name alone, such as `2*n`.
    pub counts: Vec<&'a Expression>,
    /// The block that it is the count of.
    pub repeat: Option<&'a Repeat>,
    /// The graph whose edges it counts.
    pub graph: Option<&'a Graph>,
    /// The range of the distinct numbers that it counts.
    pub distinct: Option<&'a Bounds>,
}

pub fn roles(syntax: &Syntax) -> Vec<Role<'_>> {
    let (mut roles, mut lows) = (vec![Role::default(); syntax.names.len()], Vec::new());
    let plain_name = |count: &Option<Bounds>| {
        count.as_ref().and_then(|count| count.counter().filter(|&name| count.low == Expression::Name(name)))
    };
    Line::walk(&syntax.lines, &mut |line| {
        for count in line.counts() {
            count.low.names().into_iter().for_each(|name| roles[name].is_count = true);
            count.low.only_name().into_iter().for_each(|name| roles[name].counts.push(&count.low));
        }
        match line {
            Line::Repeat(repeat) => {
                plain_name(&repeat.count).into_iter().for_each(|name| roles[name].repeat = Some(repeat))
            }
            Line::Items(items) => {
                for item in items {
                    match &item.kind {
                        Kind::Graph(graph) => {
                            plain_name(&graph.edges).into_iter().for_each(|name| roles[name].graph = Some(graph))
                        }
                        Kind::Array(Array { count, item, distinct: true, .. }) => {
                            if let (Expression::Name(name), Kind::Number(number)) = (&count.low, &item.kind) {
                                roles[*name].distinct = Some(&number.bounds);
                            }
                        }
                        Kind::Number(number) => lows.extend(number.name.map(|name| (name, &number.bounds.low))),
                        _ => {}
                    }
                }
            }
            Line::Either { .. } => {}
        }
    });
    // A count cannot be small unless its lower bound is.
    for (name, low) in lows.into_iter().rev() {
        if roles[name].is_count {
            low.names().into_iter().for_each(|other| roles[other].is_count = true);
        }
    }
    roles
}

/// Whether each turn of the block chooses a size of its own, as a test does.
pub fn has_own_sizes(repeat: &Repeat) -> bool {
    let (mut own_names, mut found) = (Vec::new(), false);
    Line::walk(&repeat.body, &mut |line| {
        if let Line::Items(items) = line {
            own_names.extend(
                items.iter().filter_map(|item| if let Kind::Number(number) = &item.kind { number.name } else { None }),
            );
        }
        let is_own =
            |count: &&Bounds| !count.is_fixed() || count.low.names().iter().any(|name| own_names.contains(name));
        found |= line.counts().iter().any(is_own);
    });
    found
}

/// The least (`end` 0) or the most (`end` 1) that the lines can add to a sum.
pub fn use_of_sum(syntax: &Syntax, lines: &[Line], sum: usize, end: usize) -> i128 {
    let of_line = |line: &Line| match line {
        Line::Items(items) => {
            items.iter().map(|item| use_by_item(syntax, item, sum, end)).fold(0, i128::saturating_add)
        }
        Line::Repeat(Repeat { count, body, .. }) => count
            .as_ref()
            .map_or(1, |count| times(syntax, count, end))
            .saturating_mul(use_of_sum(syntax, body, sum, end)),
        Line::Either { forms, .. } => {
            let uses = forms.iter().map(|form| use_of_sum(syntax, form, sum, end));
            if end == 0 { uses.min() } else { uses.max() }.unwrap_or(0)
        }
    };
    lines.iter().map(of_line).fold(0, i128::saturating_add)
}

pub fn use_by_item(syntax: &Syntax, item: &Item, sum: usize, end: usize) -> i128 {
    match &item.kind {
        Kind::Number(number) => {
            let name = number.name.map(|name| &syntax.names[name]).filter(|name| name.sum == Some(sum));
            name.map_or(0, |name| name.interval[end].max(0))
        }
        Kind::Array(Array { count, item, .. }) => {
            times(syntax, count, end).saturating_mul(use_by_item(syntax, item, sum, end))
        }
        _ => 0,
    }
}

fn times(syntax: &Syntax, count: &Bounds, end: usize) -> i128 {
    [&count.low, &count.high][end].interval(&|name| syntax.names[name].interval)[end].max(0)
}
