//! Writes the spec for a shape, from the values that its tests have.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::columns::{Column, FEWEST_EXAMPLES, Scalars, alphabet, ends, quoted, rounded_up};
use super::shape::{
    Count, Frame, Row, Section, Shape, Test, TextLine, WIDEST_HEADER, board_width, characters_once, integer,
};
use crate::spec::read::Components;

const SIZE_NAMES: [&str; 4] = ["n", "m", "k", "q"];
const VALUE_NAMES: [&str; 8] = ["a", "b", "c", "d", "x", "y", "z", "w"];
/// An order is believed only if this many neighbours keep to it.
const FEWEST_IN_ORDER: usize = 7;

/// The words of some lines, each line with the index of its test.
type Rows<'a> = Vec<(usize, &'a [&'a str])>;

struct Describer<'a> {
    scalars: Scalars<'a>,
    /// The number of scalars before the section that is being described.
    end: usize,
    /// Ranges that a later section needs, such as that of a graph's edge count.
    ranges: HashMap<usize, String>,
    /// The scalars that count vertices, and so are at least 2.
    vertices: HashSet<usize>,
}

pub fn describe(shape: &Shape, tests_by_input: &[Vec<Test>]) -> String {
    let tests = Vec::from_iter(tests_by_input.iter().flatten());
    let scalars = Scalars { tests: &tests, names: Vec::new(), is_size: Vec::new() };
    let mut describer = Describer { scalars, end: 0, ranges: HashMap::new(), vertices: HashSet::new() };
    let ends = describer.name_scalars(shape);
    // The lists come first, because they show what the numbers in the headers are for.
    let mut texts = vec![String::new(); shape.sections.len()];
    let (headers, mut lists): (Vec<_>, Vec<_>) = (0..texts.len()).partition(|&at| is_header(shape.sections[at]));
    lists.sort_by_key(|&at| matches!(shape.sections[at], Section::One(_)));
    for at in lists.into_iter().chain(headers.into_iter().rev()) {
        describer.end = ends[at];
        texts[at] = describer.section(shape.sections[at], at);
        // A program that reads line by line needs the blank lines that the format has.
        if describer.lines(at).all(|lines| lines.first().is_some_and(|line| line.follows_blank)) {
            texts[at].insert_str(0, "\"\"\n");
        }
    }
    let body = texts.join("\n");
    let most_tests = rounded_up(tests_by_input.iter().map(Vec::len).max().unwrap_or(1) as i128);
    match &shape.frame {
        Frame::OneTest => body + "\n",
        Frame::Counted => format!("t = 1..{most_tests}\n{}\n", block("repeat t", &body)),
        Frame::UntilEnd => block("repeat", &body) + "\n",
        Frame::UntilLine(words) => format!("{}\n{}\n", block("repeat", &body), quoted(&words.join(" "))),
    }
}

fn is_header(section: Section) -> bool {
    matches!(section, Section::One(Row::Words(..=WIDEST_HEADER)))
}

fn indented(text: &str) -> String {
    format!("    {}", text.replace('\n', "\n    "))
}

fn block(opening: &str, body: &str) -> String {
    format!("{opening}\n{}\nend", indented(body))
}

fn column<'a>(rows: &Rows<'a>, at: usize) -> Column<'a> {
    rows.iter().map(|(test, words)| (*test, words[at])).collect()
}

/// All the words from position `start` on.
fn cells<'a>(rows: &Rows<'a>, start: usize) -> Column<'a> {
    rows.iter().flat_map(|(test, words)| words[start..].iter().map(|word| (*test, *word))).collect()
}

impl<'a> Describer<'a> {
    fn lines(&self, section: usize) -> impl Iterator<Item = &'a [TextLine<'a>]> + Clone + use<'a> {
        self.scalars.tests.iter().map(move |test| test.sections[section])
    }

    fn rows(&self, section: usize) -> Rows<'a> {
        self.lines(section)
            .enumerate()
            .flat_map(|(test, lines)| lines.iter().map(move |line| (test, &line.words[..])))
            .collect()
    }

    /// Returns the number of scalars before each section.
    fn name_scalars(&mut self, shape: &Shape) -> Vec<usize> {
        let counts: HashSet<_> =
            shape.sections.iter().flat_map(|section| section.counts()).flat_map(Count::scalars).collect();
        let first_names = if shape.sections.len() > 1 { &SIZE_NAMES[..] } else { &[] };
        let usual = first_names.iter().chain(&VALUE_NAMES).map(|&name| name.to_owned());
        let (mut names, mut ends) = (usual.chain((1..).map(|number| format!("x{number}"))), Vec::new());
        for (at, &section) in shape.sections.iter().enumerate() {
            ends.push(self.scalars.names.len());
            let rows = if is_header(section) { self.rows(at) } else { continue };
            for position in 0..rows[0].1.len() {
                let scalar = self.scalars.names.len();
                let is_number =
                    counts.contains(&scalar) || self.scalars.integers(scalar, &column(&rows, position)).is_some();
                self.scalars.names.push(is_number.then(|| names.next()).flatten());
                self.scalars.is_size.push(counts.contains(&scalar));
            }
        }
        ends
    }

    fn count(&self, count: Count) -> String {
        match count {
            Count::Plus(scalar, 0) => self.scalars.name(scalar).to_owned(),
            Count::Plus(scalar, offset) => format!("{}{offset:+}", self.scalars.name(scalar)),
            Count::Twice(scalar) => format!("2*{}", self.scalars.name(scalar)),
            Count::Product(first, second) => format!("{}*{}", self.scalars.name(first), self.scalars.name(second)),
            Count::Constant(value) => value.to_string(),
        }
    }

    fn section(&mut self, section: Section, at: usize) -> String {
        let rows = self.rows(at);
        if let [Count::Plus(scalar, -1), ..] = section.counts()[..] {
            self.vertices.insert(scalar);
        }
        match section {
            Section::One(Row::Words(width)) if is_header(section) => self.header(&rows, width),
            Section::One(row) => self.row(row, &rows),
            Section::Many(count, row) => {
                let whole = match row {
                    Row::Words(1) => self.grid(count, at, &rows),
                    Row::Words(width @ 2..=3) => self.graph(count, width, &rows),
                    _ => None,
                };
                whole.unwrap_or_else(|| block(&format!("repeat {}", self.count(count)), &self.row(row, &rows)))
            }
            Section::Lists(count) => {
                let lists = Vec::from_iter(rows.into_iter().skip(1).step_by(2));
                let most = rounded_up(lists.iter().map(|(_, words)| words.len()).max().unwrap_or(1) as i128);
                block(
                    &format!("repeat {}", self.count(count)),
                    &format!("size = 1..{most}\n{}", self.array("size", &lists, 0)),
                )
            }
            Section::Board(height) => {
                let widths = BTreeSet::from_iter(self.lines(at).map(board_width));
                let (least, most) = (widths.first().unwrap_or(&1), widths.last().unwrap_or(&1));
                let width = if least == most { least.to_string() } else { format!("{least}..{most}") };
                self.picture(&height.to_string(), &width, at)
            }
        }
    }

    fn header(&mut self, rows: &Rows<'a>, width: usize) -> String {
        let mut items = Vec::new();
        for (position, scalar) in (0..width).zip(self.end..) {
            items.push(match self.scalars.names[scalar].clone() {
                Some(name) => {
                    format!("{name} = {}", self.ranges.get(&scalar).cloned().unwrap_or_else(|| self.range_of(scalar)))
                }
                None => self.scalars.item(scalar, &column(rows, position)),
            });
        }
        items.join(", ")
    }

    fn range_of(&self, scalar: usize) -> String {
        let Scalars { tests, is_size, .. } = &self.scalars;
        let values = Vec::from_iter((0..tests.len()).map(|test| (test, self.scalars.value(test, scalar))));
        let [mut low, mut high] = ends(&values);
        if is_size[scalar] {
            high = rounded_up(values.iter().map(|(_, value)| *value).max().unwrap_or(1));
        }
        if self.vertices.contains(&scalar) && values.iter().all(|(_, value)| *value >= 2) {
            low = "2".to_owned();
        }
        // In `n k`, where only one of the two is a size, k is nearly always at most n.
        let is_believed = |other: &usize| {
            if is_size[scalar] { !is_size[*other] } else { is_size[*other] || tests.len() > FEWEST_EXAMPLES }
        };
        let above = self.scalars.such_that(scalar, &values, |&value, other| (0..=other).contains(&value));
        let below = self.scalars.such_that(scalar, &values, |&value, other| other <= value);
        if let Some(&other) = above.iter().find(|other| is_believed(other) && !self.vertices.contains(&scalar)) {
            high = if is_size[scalar] {
                format!("min({}, {high})", self.scalars.name(other))
            } else {
                self.scalars.name(other).to_owned()
            };
        } else if let Some(&other) = below
            .iter()
            .rfind(|&&other| other + 1 == scalar && !is_size[other] && !is_size[scalar] && is_believed(&other))
        {
            low = self.scalars.name(other).to_owned();
        }
        format!("{low}..{high}")
    }

    fn row(&mut self, row: Row, rows: &Rows<'a>) -> String {
        match row {
            Row::Words(width) if width > WIDEST_HEADER => self.array(&width.to_string(), rows, 0),
            Row::Words(width) if !has_tags(rows, width) => self.words(rows, 0, width),
            Row::Words(_) | Row::Tagged => self.forms(rows),
            Row::Array(count) => self.array(&self.count(count), rows, 0),
            Row::Prefixed(width) => {
                let sizes = Vec::from_iter(rows.iter().map(|(test, words)| (*test, (words.len() - width) as i128)));
                let (least, most) =
                    (sizes.iter().map(|(_, size)| *size).min(), sizes.iter().map(|(_, size)| *size).max());
                let before = if width > 1 { self.words(rows, 0, width - 1) + ", " } else { String::new() };
                let name = format!(
                    "size{}",
                    Some(self.end).filter(|end| *end > 1).map_or(String::new(), |end| end.to_string())
                );
                format!(
                    "{before}{name} = {}..{}, {}",
                    least.unwrap_or(1).min(1),
                    rounded_up(most.unwrap_or(1)),
                    self.array(&name, rows, width)
                )
            }
            Row::Ragged => self.array(
                &format!("1..{}", rounded_up(rows.iter().map(|(_, words)| words.len()).max().unwrap_or(1) as i128)),
                rows,
                0,
            ),
        }
    }

    /// The items from position `start` to `end`. Two neighbours that are always in order are a range, such as `l r`.
    fn words(&mut self, rows: &Rows<'a>, start: usize, end: usize) -> String {
        let (mut items, mut at, mut has_range) = (Vec::new(), start, false);
        while at < end {
            let range = (at + 1 < end && !has_range).then(|| self.range_pair(rows, at)).flatten();
            (at, has_range) = (at + 1 + usize::from(range.is_some()), has_range || range.is_some());
            items.push(range.unwrap_or_else(|| self.scalars.item(self.end, &column(rows, at - 1))));
        }
        items.join(", ")
    }

    fn range_pair(&self, rows: &Rows<'a>, at: usize) -> Option<String> {
        let [firsts, seconds] = [at, at + 1].map(|at| self.scalars.integers(self.end, &column(rows, at)));
        let (firsts, seconds) = firsts.zip(seconds)?;
        let (both, pairs) = ([&firsts[..], &seconds].concat(), || {
            firsts.iter().zip(&seconds).map(|(first, second)| (first.1, second.1))
        });
        let bound = self.scalars.bound_of(self.end, &both);
        let is_believed = bound.is_some_and(|bound| self.scalars.is_size[bound]) || rows.len() >= FEWEST_EXAMPLES;
        let [low, high] = ends(&both);
        let high = bound.map_or(high, |bound| self.scalars.name(bound).to_owned());
        if !is_believed || rows.is_empty() {
            None
        } else if pairs().all(|(first, second)| first < second) && bound.is_none() {
            Some(format!("l = {low}..{high}-1, r = l+1..{high}"))
        } else if pairs().all(|(first, second)| first <= second) {
            Some(format!("l = {low}..{high}, r = l..{high}"))
        } else {
            bound.map(|_| format!("{low}..{high}, {low}..{high}"))
        }
    }

    fn forms(&mut self, rows: &Rows<'a>) -> String {
        let mut by_tag = BTreeMap::<_, Rows>::new();
        rows.iter().for_each(|row| by_tag.entry((row.1[0], row.1.len())).or_default().push(*row));
        let form = |((tag, _), rows): ((&str, usize), Rows<'a>)| {
            let rest = (rows[0].1.len() > 1).then(|| format!(", {}", self.words(&rows, 1, rows[0].1.len())));
            indented(&(quoted(tag) + &rest.unwrap_or_default()))
        };
        format!("either\n{}\nend", Vec::from_iter(by_tag.into_iter().map(form)).join("\nor\n"))
    }

    /// The words of each row from position `start` on.
    fn array(&mut self, count: &str, rows: &Rows<'a>, start: usize) -> String {
        let cells = cells(rows, start);
        let lists = self.scalars.integers(self.end, &cells).map(|_| {
            Vec::from_iter(
                rows.iter().map(|(_, words)| Vec::from_iter(words[start..].iter().filter_map(|word| integer(word)))),
            )
        });
        let lists = lists.unwrap_or_default();
        // Samples are often just 1 2 3, whatever the statement allows.
        let telling =
            || lists.iter().filter(|list| !list.windows(2).all(|pair| pair[1] == pair[0] + 1 || pair[1] == pair[0]));
        let is_permutation =
            |list: &Vec<i128>| BTreeSet::from_iter(list.iter().copied()).into_iter().eq(1..=list.len() as i128);
        if lists.iter().all(is_permutation) && telling().any(|list| list.len() >= 3) {
            return format!("permutation({count})");
        }
        let is_sorted = lists.iter().all(|list| list.is_sorted())
            && telling().map(|list| list.len() - 1).sum::<usize>() >= FEWEST_IN_ORDER;
        let is_rising = is_sorted && lists.iter().all(|list| list.windows(2).all(|pair| pair[0] < pair[1]));
        let options =
            [(is_rising, ", distinct"), (is_sorted, ", sorted")].map(|(holds, option)| if holds { option } else { "" });
        format!("array({count}, {}{})", self.scalars.item(self.end, &cells), options.concat())
    }

    fn grid(&mut self, count: Count, section: usize, rows: &Rows<'a>) -> Option<String> {
        let words = column(rows, 0);
        let is_even = |lines: &[TextLine]| lines.iter().all(|line| line.text.len() == lines[0].text.len());
        let has_counted_width =
            self.scalars.length_of(self.end, &words).is_some() && words.iter().any(|(_, word)| word.len() > 1);
        let is_picture = words.iter().any(|(_, word)| word.len() > 1 && word.contains(['#', '*']))
            && self.lines(section).all(is_even);
        let is_grid = self.scalars.integers(self.end, &words).is_none() && (has_counted_width || is_picture);
        is_grid
            .then(|| self.scalars.length(self.end, &words))
            .map(|width| self.picture(&self.count(count), &width, section))
    }

    fn picture(&self, height: &str, width: &str, section: usize) -> String {
        let (pictures, mut once) = (self.lines(section), characters_once(self.lines(section)));
        let cells = || pictures.clone().flatten().flat_map(|line| line.text.trim_end().chars());
        // With few examples, only a letter among signs or digits is likely to be a start or a goal.
        let has_signs = cells().any(|cell| !cell.is_alphabetic() && !once.contains(&cell));
        if pictures.clone().count() <= FEWEST_EXAMPLES && cells().any(|cell| !once.contains(&cell)) {
            once.retain(|&cell| has_signs && (cell.is_alphabetic() || " @".contains(cell)));
        }
        let option =
            if once.is_empty() { String::new() } else { format!(", once = {}", quoted(&String::from_iter(&once))) };
        format!("grid({height}, {width}, {}{option})", alphabet(cells().filter(|cell| !once.contains(cell))))
    }

    /// Only the first list of pairs can be a graph. A later one is a list of queries.
    fn graph(&mut self, count: Count, width: usize, rows: &Rows<'a>) -> Option<String> {
        let Count::Plus(counter, offset @ -1..=0) = count else { return None };
        let [froms, tos] = [0, 1].map(|at| self.scalars.integers(self.end, &column(rows, at)));
        let (froms, tos) = froms.zip(tos).filter(|_| !rows.is_empty() && self.ranges.is_empty())?;
        let both = [&froms[..], &tos].concat();
        let base = i128::from(both.iter().all(|(_, vertex)| *vertex > 0));
        let fitting =
            self.scalars.such_that(self.end, &both, |&vertex, vertices| (base..vertices + base).contains(&vertex));
        let vertices = fitting.into_iter().find(|&scalar| (scalar == counter) == (offset == -1))?;
        let edges = Vec::from_iter(froms.iter().zip(&tos).map(|(&(test, from), &(_, to))| (test, from, to)));
        let arcs: HashSet<_> = edges.iter().copied().collect();
        let mut components = Vec::from_iter(self.scalars.tests.iter().map(|_| Components::default()));
        edges.iter().for_each(|&(test, from, to)| _ = components[test].join([from, to]));
        let is_connected = components
            .iter()
            .enumerate()
            .all(|(test, joined)| joined.joins() == self.scalars.value(test, vertices) - 1);
        // After an array, pairs that are in order and leave some vertices out are ranges in it.
        let are_ranges =
            self.scalars.is_size[vertices] && !is_connected && edges.iter().all(|(_, from, to)| from <= to);
        if arcs.len() < edges.len()
            || edges.iter().any(|(_, from, to)| from == to)
            || are_ranges
            || offset == -1 && !is_connected
        {
            return None;
        }
        let is_directed = edges.iter().any(|&(test, from, to)| arcs.contains(&(test, to, from)));
        let weight = (width == 3).then(|| {
            let weights = column(rows, 2);
            let range = self.scalars.integers(self.end, &weights).map(|values| ends(&values).join(".."));
            format!(", weight = {}", range.unwrap_or_else(|| self.scalars.item(self.end, &weights)))
        });
        let options = weight.unwrap_or_default() + if base == 0 { ", base = 0" } else { "" };
        let (n, m) = (self.scalars.name(vertices).to_owned(), self.scalars.name(counter).to_owned());
        self.scalars.is_size[vertices] = true;
        self.vertices.insert(vertices);
        if offset == -1 {
            self.ranges.insert(vertices, self.range_of(vertices));
            return Some(format!("tree({n}{options})"));
        } else if vertices > counter {
            return None;
        }
        let sizes = || (0..components.len()).map(|test| self.scalars.value(test, counter));
        let least = if is_connected { format!("{n}-1") } else { sizes().min().unwrap_or(1).min(1).to_string() };
        let most = format!("{n}*({n}-1){}", if is_directed { "" } else { "/2" });
        self.ranges.insert(counter, format!("{least}..min({}, {most})", rounded_up(2 * sizes().max().unwrap_or(1))));
        let rules = [(is_connected, ", connected"), (is_directed, ", directed")]
            .map(|(holds, rule)| if holds { rule } else { "" });
        Some(format!("graph({n}, {m}{}{options})", rules.concat()))
    }
}

/// Whether the first word of each line says what kind of query it is.
fn has_tags(rows: &Rows, width: usize) -> bool {
    let tags = BTreeSet::from_iter(rows.iter().map(|(_, words)| words[0]));
    let are_types = width >= 3 && tags.iter().all(|tag| ["1", "2", "3"].contains(tag)) && rows.len() > tags.len();
    let are_words = tags.iter().all(|tag| integer(tag).is_none() && !tag.contains(|c: char| c.is_ascii_digit()))
        && rows.len() > tags.len();
    width > 1
        && (2..=4).contains(&tags.len())
        && (are_words || are_types && rows.iter().any(|(_, words)| !["1", "2", "3"].contains(&words[width - 1])))
}
