//! Searches for the shapes that fit some inputs. It builds the first test of each input, one section at a time, and
//! tries the plainest shapes first.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::shape::{Count, Frame, Input, Row, Section, Shape, Test, TextLine, integer};

const MOST_SECTIONS: usize = 10;
/// The search ends after so many steps, or after reading so many lines.
const MOST_STEPS: usize = 1500;
const MOST_LINES_READ: usize = 3_000_000;
/// Only the latest numbers are tried as counts.
const SCALARS_TRIED: usize = 10;
const TALLEST_BOARD: usize = 30;
const LAST_WORDS: [&str; 7] = ["0", "-1", "#", "*", ".", "end", "endofinput"];

/// The start of a test's shape, and how far it gets in each input.
struct Start<'a> {
    is_counted: bool,
    sections: Vec<Section>,
    progress: Vec<(Test<'a>, &'a [TextLine<'a>])>,
}

/// The likeliest comes first.
pub fn shapes(inputs: &[Input]) -> Vec<Shape> {
    let start = |is_counted: bool| {
        let progress = inputs.iter().map(|input| (Test::default(), &input.lines[usize::from(is_counted)..]));
        Start { is_counted, sections: Vec::new(), progress: progress.collect() }
    };
    let (mut starts, mut queue) =
        (vec![start(false), start(true)], BinaryHeap::from([Reverse((0, 0)), Reverse((0, 1))]));
    let (mut found, lines) = (Vec::new(), inputs.iter().map(|input| input.lines.len()).sum::<usize>());
    for _ in 0..MOST_STEPS.min(MOST_LINES_READ / lines).max(MOST_SECTIONS * 3) {
        let Some(Reverse((cost, index))) = queue.pop() else { break };
        for frame in frames(&starts[index], inputs) {
            let shape = Shape { frame, sections: starts[index].sections.clone() };
            let tests: Option<Vec<_>> = inputs.iter().map(|input| shape.tests_in(input)).collect();
            found.extend(tests.map(|tests| (shape.cost(inputs, &tests), shape)));
        }
        for section in next_sections(&starts[index]) {
            if let Some(longer) = starts[index].with(section) {
                queue.push(Reverse((cost + section.cost(), starts.len())));
                starts.push(longer);
            }
        }
    }
    found.sort_by_key(|(cost, _)| *cost);
    found.into_iter().map(|(_, shape)| shape).collect()
}

impl Start<'_> {
    fn with(&self, section: Section) -> Option<Self> {
        let mut progress = self.progress.clone();
        for (test, lines) in &mut progress {
            *lines = section.take(lines, test)?;
        }
        let sections = [&self.sections[..], &[section]].concat();
        let has_moved = progress.iter().zip(&self.progress).any(|(now, before)| now.1.len() < before.1.len());
        has_moved.then_some(Self { is_counted: self.is_counted, sections, progress })
    }
}

fn frames(start: &Start, inputs: &[Input]) -> Vec<Frame> {
    let last = inputs[0].lines.last().map_or(&[][..], |line| &line.words);
    let is_last_line = last.iter().all(|word| LAST_WORDS.contains(&word.to_lowercase().as_str()));
    match (start.sections.is_empty(), start.is_counted) {
        (true, _) => Vec::new(),
        (_, true) => vec![Frame::Counted],
        _ => {
            let until_line = is_last_line.then(|| Frame::UntilLine(last.iter().map(|&word| word.to_owned()).collect()));
            [Frame::OneTest, Frame::UntilEnd].into_iter().chain(until_line).collect()
        }
    }
}

fn next_sections(start: &Start) -> Vec<Section> {
    let with_lines = start.progress.iter().find(|(_, lines)| !lines.is_empty());
    let Some((test, lines)) = with_lines.filter(|_| start.sections.len() < MOST_SECTIONS) else { return Vec::new() };
    let scalars = (0..test.scalars.len()).rev().filter(|&at| test.scalars[at].is_some()).take(SCALARS_TRIED);
    let forms = |at: usize| {
        [
            Count::Plus(at, 0),
            Count::Plus(at, -1),
            Count::Plus(at, 1),
            Count::Twice(at),
            Count::Product(at.max(1) - 1, at),
        ]
    };
    let counts = Vec::from_iter(scalars.flat_map(forms));

    let width = lines[0].words.len();
    let mut rows = vec![Row::Words(width)];
    rows.extend(
        counts.iter().filter(|count| count.value(&test.scalars) == Some(width)).map(|&count| Row::Array(count)),
    );
    rows.extend(
        (1..=width.min(3))
            .filter(|&at| lines[0].words.get(at - 1).and_then(|word| integer(word)) == Some((width - at) as i128))
            .map(Row::Prefixed),
    );
    let mut sections = Vec::from_iter(rows.iter().map(|&row| Section::One(row)));
    // A first test may have an empty list, which shows nothing of its lines.
    sections.extend(
        counts
            .iter()
            .filter(|count| count.value(&test.scalars) == Some(0))
            .map(|&count| Section::One(Row::Array(count))),
    );
    if start.sections.is_empty() {
        sections.extend(
            [Row::Tagged, Row::Ragged]
                .map(Section::One)
                .into_iter()
                .filter(|_| start.is_counted || integer(lines[0].words[0]).is_none()),
        );
    }
    let alike = lines.iter().take_while(|line| line.words.len() == width).count();
    let constants = [alike, width].into_iter().filter(|rows| (3..=TALLEST_BOARD).contains(rows) && width > 1);
    sections.extend(constants.map(|rows| Section::Many(Count::Constant(rows), Row::Words(width))));
    rows.extend([Row::Tagged, Row::Ragged]);
    for &count in counts.iter().filter(|count| count.value(&test.scalars).is_some_and(|length| length <= lines.len())) {
        sections.extend(rows.iter().map(|&row| Section::Many(count, row)).chain([Section::Lists(count)]));
    }
    sections.extend((2..=lines.len().min(TALLEST_BOARD)).map(Section::Board));
    sections
}
