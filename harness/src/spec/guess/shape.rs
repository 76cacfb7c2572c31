//! The shape of an input: which numbers count what, without the bounds of the values.

use std::collections::{BTreeSet, HashMap};

use super::Sample;
use crate::spec::read::parse_number;

/// A line with more words is a list, and its numbers count nothing.
pub const WIDEST_HEADER: usize = 6;
const MOST_TAGS: usize = 6;

pub struct Input<'a> {
    /// Blank lines are left out.
    pub lines: Vec<TextLine<'a>>,
    pub bytes: usize,
    answer_lines: Option<usize>,
}

pub struct TextLine<'a> {
    pub text: &'a str,
    pub words: Vec<&'a str>,
    pub follows_blank: bool,
}

#[derive(Clone)]
pub struct Shape {
    pub frame: Frame,
    /// The parts of one test.
    pub sections: Vec<Section>,
}

#[derive(Clone, PartialEq)]
pub enum Frame {
    OneTest,
    /// The first line is the number of tests.
    Counted,
    UntilEnd,
    /// The tests end at a last line with these words, such as `0 0`.
    UntilLine(Vec<String>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Section {
    One(Row),
    Many(Count, Row),
    /// So many pairs of lines: a count, and that many words.
    Lists(Count),
    /// A picture with this many lines, in which a space is a cell too.
    Board(usize),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Row {
    Words(usize),
    Array(Count),
    /// A line that starts with this many words. The last of them counts the rest of the line.
    Prefixed(usize),
    /// The first word says what kind of line it is.
    Tagged,
    /// Any number of words.
    Ragged,
}

/// The numbers are indexes into the words of the test's earlier headers.
#[derive(Clone, Copy, PartialEq)]
pub enum Count {
    Plus(usize, i128),
    Twice(usize),
    Product(usize, usize),
    Constant(usize),
}

/// One test, as a shape divides it.
#[derive(Clone, Default)]
pub struct Test<'a> {
    /// The value of each word in the headers, if it is an integer.
    pub scalars: Vec<Option<i128>>,
    /// The lines of each section.
    pub sections: Vec<&'a [TextLine<'a>]>,
}

pub fn integer(word: &str) -> Option<i128> {
    parse_number(word, 0).filter(|value| value.abs() <= 1 << 64)
}

/// Whether there are both numbers and other words.
fn is_mixed<'a>(words: impl Iterator<Item = &'a str>) -> bool {
    let is_number = |word: &str| {
        word.bytes().any(|byte| byte.is_ascii_digit())
            && word.bytes().all(|byte| byte.is_ascii_digit() || b"-.".contains(&byte))
    };
    BTreeSet::from_iter(words.map(is_number)).len() > 1
}

impl<'a> Input<'a> {
    /// `None` if the input is empty, or is not text.
    pub fn of(sample: &'a Sample) -> Option<Self> {
        let text = std::str::from_utf8(&sample.input).ok()?.trim_start_matches('\u{feff}');
        let before = ["-"].into_iter().chain(text.lines());
        let lines = text.lines().zip(before).map(|(text, before)| TextLine {
            text,
            words: text.split_ascii_whitespace().collect(),
            follows_blank: before.trim().is_empty(),
        });
        let lines = Vec::from_iter(lines.filter(|line| !line.words.is_empty()));
        (!lines.is_empty()).then_some(Self { lines, bytes: text.len(), answer_lines: sample.answer_lines })
    }
}

impl Count {
    pub fn value(self, scalars: &[Option<i128>]) -> Option<usize> {
        let value = match self {
            Self::Plus(scalar, offset) => scalars[scalar]? + offset,
            Self::Twice(scalar) => 2 * scalars[scalar]?,
            Self::Product(first, second) => scalars[first]?.checked_mul(scalars[second]?)?,
            Self::Constant(value) => return Some(value),
        };
        value.try_into().ok()
    }

    pub fn scalars(self) -> Vec<usize> {
        match self {
            Self::Plus(scalar, _) | Self::Twice(scalar) => vec![scalar],
            Self::Product(first, second) => vec![first, second],
            Self::Constant(_) => Vec::new(),
        }
    }

    fn cost(self) -> i32 {
        match self {
            Self::Plus(_, 0) => 0,
            Self::Plus(_, -1) => 15,
            Self::Plus(..) | Self::Twice(_) => 40,
            Self::Product(..) => 45,
            Self::Constant(_) => 70,
        }
    }
}

impl Row {
    fn fits(self, TextLine { words, .. }: &TextLine, scalars: &[Option<i128>]) -> bool {
        match self {
            Self::Words(width) => words.len() == width,
            Self::Array(count) => count.value(scalars) == Some(words.len()) && !is_mixed(words.iter().copied()),
            Self::Prefixed(width) => {
                words.len() >= width && integer(words[width - 1]) == Some((words.len() - width) as i128)
            }
            Self::Tagged => true,
            Self::Ragged => !is_mixed(words.iter().copied()),
        }
    }

    fn cost(self) -> i32 {
        match self {
            Self::Words(width) => 20 + 20 * width.min(5) as i32,
            Self::Array(count) => 35 + count.cost(),
            Self::Prefixed(width) => 85 + 15 * width as i32,
            Self::Tagged => 135,
            Self::Ragged => 220,
        }
    }
}

impl Section {
    /// Adds the section's lines to the test, and returns the lines that are left.
    pub fn take<'a>(self, lines: &'a [TextLine<'a>], test: &mut Test<'a>) -> Option<&'a [TextLine<'a>]> {
        let scalars = &test.scalars;
        let length = match self {
            Self::One(Row::Array(count)) if count.value(scalars) == Some(0) => 0,
            Self::One(_) => 1,
            Self::Many(count, _) => count.value(scalars)?,
            Self::Lists(count) => count.value(scalars)?.checked_mul(2)?,
            Self::Board(rows) => rows,
        };
        let (own, rest) = lines.split_at_checked(length)?;
        let fits = match self {
            Self::One(row) | Self::Many(_, row) => own.iter().all(|line| row.fits(line, scalars)),
            Self::Lists(_) => own.chunks(2).all(|pair| pair[0].words == [pair[1].words.len().to_string()]),
            Self::Board(_) => is_board(own),
        };
        if let (true, Self::One(Row::Words(..=WIDEST_HEADER))) = (fits, self) {
            test.scalars.extend(own[0].words.iter().map(|word| integer(word)));
        }
        test.sections.push(own);
        fits.then_some(rest)
    }

    pub fn counts(self) -> Vec<Count> {
        match self {
            Self::Many(rows, Row::Array(columns)) => vec![rows, columns],
            Self::One(Row::Array(count)) | Self::Many(count, _) | Self::Lists(count) => vec![count],
            Self::One(_) | Self::Board(_) => Vec::new(),
        }
    }

    /// How unusual such a section is.
    pub fn cost(self) -> i32 {
        match self {
            Self::One(row) => row.cost(),
            Self::Many(count, row) => 25 + count.cost() + row.cost(),
            Self::Lists(count) => 100 + count.cost(),
            Self::Board(_) => 105,
        }
    }
}

/// The lines are equally long, except for spaces at their ends, and are not just numbers.
fn is_board(lines: &[TextLine]) -> bool {
    let (width, cells) = (board_width(lines), || lines.iter().flat_map(|line| line.text.chars()));
    let has_spaces = cells().any(|cell| cell == ' ');
    let is_picture = cells().any(|cell| !cell.is_ascii_digit() && !" -.".contains(cell) || cell == '.' && !has_spaces);
    let is_even = |line: &TextLine| (width - usize::from(is_picture)..=width).contains(&line.text.chars().count());
    let has_distinct_digits =
        || !has_spaces && cells().count() >= 6 && BTreeSet::from_iter(cells()).len() == cells().count();
    let is_of_words = has_spaces && cells().any(|cell| cell.is_ascii_digit());
    lines.iter().all(is_even) && (is_picture && !is_of_words || has_distinct_digits())
}

pub fn board_width(lines: &[TextLine]) -> usize {
    lines.iter().map(|line| line.text.chars().count()).max().unwrap_or(0)
}

/// The characters that stand in exactly one cell of each picture. A short line is filled up with spaces.
pub fn characters_once<'a>(pictures: impl Iterator<Item = &'a [TextLine<'a>]>) -> BTreeSet<char> {
    let once = |lines: &[TextLine]| {
        let (width, mut times) = (board_width(lines), HashMap::<_, usize>::new());
        let cells = lines.iter().flat_map(|line| line.text.chars().chain(std::iter::repeat(' ')).take(width));
        cells.for_each(|cell| *times.entry(cell).or_default() += 1);
        BTreeSet::from_iter(times.into_iter().filter(|(_, times)| *times == 1).map(|(cell, _)| cell))
    };
    pictures.map(once).reduce(|first, second| &first & &second).unwrap_or_default()
}

impl Shape {
    /// `None` unless the whole input has this shape.
    pub fn tests_in<'a>(&self, input: &'a Input<'a>) -> Option<Vec<Test<'a>>> {
        let (mut lines, wanted) = match (&self.frame, &input.lines[..]) {
            (Frame::OneTest, lines) => (lines, Some(1)),
            (Frame::Counted, [first, lines @ ..]) if first.words.len() == 1 => (lines, Some(integer(first.words[0])?)),
            (Frame::UntilEnd, lines) => (lines, None),
            (Frame::UntilLine(words), [lines @ .., last]) if last.words == *words && !lines.is_empty() => (lines, None),
            _ => return None,
        };
        let mut tests = Vec::new();
        while !lines.is_empty() && wanted.is_none_or(|wanted| (tests.len() as i128) < wanted) {
            let mut test = Test::default();
            lines = self.sections.iter().try_fold(lines, |lines, section| section.take(lines, &mut test))?;
            tests.push(test);
        }
        let has_sound_tags = |(at, section): (usize, &Section)| {
            let mut widths = HashMap::new();
            let mut lines = tests.iter().flat_map(|test| test.sections[at]);
            !matches!(section, Section::Many(_, Row::Tagged) | Section::One(Row::Tagged))
                || lines.all(|line| {
                    *widths.entry(line.words[0]).or_insert(line.words.len()) == line.words.len()
                        && widths.len() <= MOST_TAGS
                })
        };
        let is_whole = lines.is_empty() && wanted.is_none_or(|wanted| tests.len() as i128 == wanted);
        (is_whole && self.sections.iter().enumerate().all(has_sound_tags)).then_some(tests)
    }

    /// How unlikely the shape is: what is unusual in it, less the coincidences that it explains. `tests` has the
    /// tests of each input.
    pub fn cost(&self, inputs: &[Input], tests: &[Vec<Test>]) -> i32 {
        let all = || tests.iter().flatten();
        // A count of 0 or 1 fits too easily to show anything.
        let explained = |values: &mut dyn Iterator<Item = usize>| {
            25 * BTreeSet::from_iter(values.filter(|&value| value > 1)).len().min(3) as i32
        };
        let has_a_line_each = inputs.iter().zip(tests).all(|(input, tests)| input.answer_lines == Some(tests.len()));
        let has_too_few_lines = inputs
            .iter()
            .zip(tests)
            .any(|(input, tests)| input.answer_lines.is_some_and(|lines| (1..tests.len()).contains(&lines)));
        let of_tests = explained(&mut tests.iter().map(Vec::len));
        let of_answers = match (has_a_line_each, has_too_few_lines) {
            (true, _) => 2 * of_tests,
            (_, true) => -100,
            _ => 0,
        };
        let mut cost = match self.frame {
            Frame::OneTest => 0,
            // One line for each test is an ordinary list, unless the answers say otherwise.
            Frame::Counted if self.sections.len() == 1 && of_answers == 0 && of_tests > 0 => 70 - of_tests,
            Frame::Counted => 30 - of_tests - of_answers,
            Frame::UntilEnd => 130 - 2 * of_answers.min(50),
            Frame::UntilLine(_) => 35 - of_answers,
        };
        let mut used = Vec::new();
        for (at, section) in self.sections.iter().enumerate() {
            cost += section.cost();
            for count in section.counts().into_iter().filter(|count| !matches!(count, Count::Constant(_))) {
                // A number that has counted one thing is less of a coincidence the next time.
                let is_first_use = count.scalars().iter().any(|scalar| !used.contains(scalar));
                cost -= explained(&mut all().filter_map(|test| count.value(&test.scalars)))
                    / if is_first_use { 1 } else { 2 };
                // Where two numbers are equal, each most likely counts its own thing, and edges are counted last.
                let is_of_pairs = matches!(section, Section::Many(_, Row::Words(2..)));
                for scalar in count.scalars() {
                    cost += 6 * i32::from(used.contains(&scalar))
                        + i32::from(scalar == 0 && is_of_pairs) * 2
                        + i32::from(scalar > 0);
                    // Things mostly follow in the order of their counts.
                    cost += 8 * i32::from(!used.contains(&scalar) && used.iter().any(|&earlier| earlier > scalar));
                    used.push(scalar);
                }
            }
            let lines = || all().flat_map(|test| test.sections[at]);
            match section {
                Section::One(Row::Words(width)) | Section::Many(_, Row::Words(width)) => {
                    cost += 120 * (0..*width).filter(|&at| is_mixed(lines().map(|line| line.words[at]))).count() as i32;
                }
                // Lines of two or three words are mostly pairs and triples, even if some number is 2 or 3.
                Section::Many(rows, Row::Array(columns)) if lines().all(|line| line.words.len() <= 3) => {
                    let is_of_first = |count: &Count| *count == Count::Plus(0, 0);
                    let is_matrix = is_of_first(rows)
                        && (*columns == Count::Plus(1, 0)
                            || is_of_first(columns) && lines().any(|line| line.words.len() == 3));
                    cost += if is_matrix { 15 } else { 90 };
                }
                Section::One(Row::Array(_)) if at > 1 && lines().all(|line| line.words.len() <= 3) => cost += 8,
                Section::One(Row::Tagged) | Section::Many(_, Row::Tagged)
                    if lines().all(|line| line.words.len() == 1) || is_mixed(lines().map(|line| line.words[0])) =>
                {
                    cost += 100
                }
                Section::Board(_) => {
                    let has_spaces = lines().any(|line| line.text.contains(' '));
                    let once = characters_once(all().map(|test| test.sections[at])).len().min(3) as i32;
                    cost -= once * if all().count() > 2 || has_spaces { 15 } else { 5 };
                }
                Section::One(Row::Prefixed(_)) | Section::Many(_, Row::Prefixed(_)) | Section::Lists(_) => {
                    cost -= explained(&mut lines().map(|line| line.words.len() - 1)) - 25;
                }
                _ => {}
            }
        }
        cost
    }
}
