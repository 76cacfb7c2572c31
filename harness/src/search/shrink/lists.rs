//! Guesses the lists in an input, and the numbers that count them. A wrong guess costs only one run of the validator.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;

use crate::spec::{self, Sample};

pub type Span = Range<usize>;

/// A header such as `n m k` has at most this many numbers.
const WIDEST_HEADER: usize = 5;

/// How many lines may stand between a count and the list that it counts.
const LOOKAHEAD: usize = 3;
/// With no more lines than this, removing lines is quick enough without knowing the tests.
const FEW_LINES: usize = 20;

pub struct TokenLine {
    /// The span includes the line feed.
    pub span: Span,
    pub tokens: Vec<Span>,
}

pub struct Document<'a> {
    pub text: &'a str,
    pub lines: Vec<TokenLine>,
}

#[derive(Clone)]
pub struct Count {
    pub span: Span,
    pub value: usize,
}

/// Items that can be removed. An item has several parts when it is, say, a column of a grid.
pub struct List {
    pub count: Option<Count>,
    pub items: Vec<Vec<Span>>,
}

impl<'a> Document<'a> {
    pub fn new(text: &'a str) -> Self {
        let span = |part: &str| {
            let start = part.as_ptr().addr() - text.as_ptr().addr();
            start..start + part.len()
        };
        let line =
            |line: &str| TokenLine { span: span(line), tokens: line.split_ascii_whitespace().map(span).collect() };
        Self { text, lines: text.split_inclusive('\n').map(line).collect() }
    }

    pub fn number(&self, token: &Span) -> Option<i128> {
        self.text[token.clone()].parse::<i128>().ok().filter(|number| *number != i128::MIN)
    }

    pub fn count(&self, token: &Span) -> Option<Count> {
        let value = self.number(token)?.try_into().ok()?;
        (1..=self.text.len()).contains(&value).then(|| Count { span: token.clone(), value })
    }

    /// The text with each span replaced. Spans may overlap if they are removed.
    pub fn edited(&self, mut edits: Vec<(Span, String)>) -> String {
        edits.sort_by_key(|(span, _)| span.start);
        let (mut text, mut copied) = (String::new(), 0);
        for (span, replacement) in edits {
            text.push_str(&self.text[copied..span.start.max(copied)]);
            text.push_str(&replacement);
            copied = copied.max(span.end);
        }
        text + &self.text[copied..]
    }

    pub fn without(&self, list: &List, removed: Range<usize>) -> String {
        self.cut(list, removed, None)
    }

    /// The text with one number of a list added into another.
    pub fn merged(&self, list: &List, from: usize, to: usize) -> Option<String> {
        let number = |item: usize| {
            let [part] = &list.items[item][..] else { return None };
            let token = self.text[part.clone()].trim();
            let start = part.start + self.text[part.clone()].find(token)?;
            Some((start..start + token.len(), token.parse::<i128>().ok()?))
        };
        let ((_, given), (span, held)) = (number(from)?, number(to)?);
        Some(self.cut(list, from..from + 1, Some((span, given.checked_add(held)?.to_string()))))
    }

    fn cut(&self, list: &List, removed: Range<usize>, also: Option<(Span, String)>) -> String {
        let recount =
            list.count.iter().map(|count| (count.span.clone(), count.value.saturating_sub(removed.len()).to_string()));
        let cuts = list.items[removed.clone()].iter().flatten().map(|span| (span.clone(), String::new()));
        let text = self.edited(recount.chain(cuts).chain(also).collect());
        // A token is removed with the space before it, so removing a line's first token leaves a leading space.
        let had_indent = self.text.starts_with(' ') || self.text.contains("\n ");
        if had_indent { text } else { text.split_inclusive('\n').map(|line| line.trim_start_matches(' ')).collect() }
    }

    /// All possible lists, the most promising first: whole tests, then counted lists, then any lines, tokens or
    /// letters.
    pub fn lists(&self) -> Vec<List> {
        let mut lists = Vec::new();
        let mut headers: BTreeSet<_> = (0..self.lines.len())
            .filter(|&at| at < 2 || self.lines[at].tokens.len() != self.lines[at - 1].tokens.len())
            .collect();
        for (count, starts) in self.tests() {
            headers.extend(&starts[..starts.len() - 1]);
            lists.push(self.list_of_tests(Some(count), &starts));
        }
        for &header in &headers {
            let tokens = &self.lines[header].tokens;
            let first = tokens.first().and_then(|token| self.count(token));
            if let Some(count) = first.filter(|count| count.value == tokens.len() - 1) {
                lists.push(List { count: Some(count), items: token_items(&self.lines[header]).split_off(1) });
            }
            for count in tokens.iter().filter(|_| tokens.len() <= WIDEST_HEADER).filter_map(|token| self.count(token)) {
                let counted = self.counted(header, count.value);
                lists.extend(counted.into_iter().map(|items| List { count: Some(count.clone()), items }));
            }
        }
        let uncounted = |items| List { count: None, items };
        lists.push(uncounted(self.lines.iter().map(|line| single_part(line.span.clone())).collect()));
        lists.extend(self.lines.iter().map(token_items).map(uncounted));
        let words = self.lines.iter().flat_map(|line| &line.tokens).filter(|token| self.number(token).is_none());
        lists.extend(words.map(|word| self.letter_items(word)).map(uncounted));
        lists.retain(|list| list.items.len() > usize::from(list.count.is_none()));
        lists
    }

    /// Ways to split the text into several tests. Without a count, they come from a guessed spec.
    pub fn lists_of_tests(&self) -> Vec<List> {
        let mut lists =
            Vec::from_iter(self.tests().into_iter().map(|(count, starts)| self.list_of_tests(Some(count), &starts)));
        if lists.is_empty() && self.lines.len() > FEW_LINES {
            let guess =
                spec::guess(&[Sample { input: self.text.into(), answer_lines: None }], Path::new(spec::FILE_NAME));
            lists.extend(guess.and_then(|guess| guess.split(self.text.as_bytes())).map(|tests| List {
                count:
                    self.count(&self.lines[0].tokens.first().cloned().unwrap_or_default()).filter(|_| tests.is_counted),
                items: tests.ranges.iter().cloned().map(single_part).collect(),
            }));
        }
        lists.retain(|list| list.items.len() > 1);
        lists
    }

    /// `starts` has the first line of each test, and then the number of lines.
    fn list_of_tests(&self, count: Option<Count>, starts: &[usize]) -> List {
        let item = |pair: &[usize]| single_part(self.lines[pair[0]].span.start..self.lines[pair[1] - 1].span.end);
        List { count, items: starts.windows(2).map(item).collect() }
    }

    /// Ways to split the text after the first line into as many tests as that line says. Each test has a fixed number
    /// of lines, plus a weighted sum of the numbers on its own first line.
    fn tests(&self) -> Vec<(Count, Vec<usize>)> {
        let Some(count) = self.lines.first().and_then(|line| self.count(line.tokens.first()?)) else {
            return Vec::new();
        };
        let cut = |fixed: usize, weights: [usize; 3]| {
            let mut starts = vec![1];
            for _ in 0..count.value {
                let start = *starts.last()?;
                let tokens = &self.lines.get(start)?.tokens;
                let stated = (0..3)
                    .filter(|&at| weights[at] > 0)
                    .map(|at| Some(weights[at] * u32::try_from(self.number(tokens.get(at)?)?).ok()? as usize));
                starts.push(start + Some(fixed + stated.sum::<Option<usize>>()?).filter(|&length| length > 0)?);
            }
            (starts.last() == Some(&self.lines.len())).then_some(starts)
        };
        let weights = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0], [2, 0, 0], [0, 0, 1], [0, 1, 1]];
        let cuts: BTreeSet<_> =
            weights.into_iter().flat_map(|weights| (0..=4).filter_map(move |fixed| cut(fixed, weights))).collect();
        cuts.into_iter().map(|starts| (count.clone(), starts)).collect()
    }

    /// The lists after `header` that have `length` items: rows, columns, or both at once.
    fn counted(&self, header: usize, length: usize) -> Vec<Vec<Vec<Span>>> {
        let below = &self.lines[header + 1..];
        let mut found = Vec::new();
        // A tree on n vertices has n - 1 edges.
        for length in [length, length - 1].into_iter().filter(|&length| length > 0) {
            let starts: BTreeSet<_> = (0..LOOKAHEAD).chain(below.len().checked_sub(length)).collect();
            let runs = starts.into_iter().filter_map(|start| below.get(start..start + length));
            let rows: Vec<Vec<_>> = runs
                .filter(|run| run.iter().all(|line| line.tokens.len() == run[0].tokens.len()))
                .map(|run| run.iter().map(|line| single_part(line.span.clone())).collect())
                .collect();

            let cells = |line: &TokenLine| match &line.tokens[..] {
                tokens if tokens.len() == length && length > 1 => Some(token_items(line)),
                [word] if self.text[word.clone()].chars().count() == length && length > 1 => {
                    Some(self.letter_items(word))
                }
                _ => None,
            };
            let first = below.iter().take(LOOKAHEAD).position(|line| cells(line).is_some()).unwrap_or(below.len());
            let table: Vec<_> = below[first..].iter().map_while(cells).collect();
            let columns = table.iter().cloned().reduce(side_by_side);
            found.extend(rows.first().cloned().zip(columns.clone()).map(|(rows, columns)| side_by_side(rows, columns)));
            let alone = if table.len() > 1 { table.into_iter().take(2).collect() } else { Vec::new() };
            found.extend(rows.into_iter().chain(columns).chain(alone));
        }
        found
    }

    fn letter_items(&self, word: &Span) -> Vec<Vec<Span>> {
        self.text[word.clone()]
            .char_indices()
            .map(|(at, letter)| single_part(word.start + at..word.start + at + letter.len_utf8()))
            .collect()
    }
}

fn single_part(span: Span) -> Vec<Span> {
    vec![span]
}

fn token_items(line: &TokenLine) -> Vec<Vec<Span>> {
    let starts =
        line.tokens.first().map(|first| first.start).into_iter().chain(line.tokens.iter().map(|token| token.end));
    starts.zip(&line.tokens).map(|(start, token)| single_part(start..token.end)).collect()
}

fn side_by_side(mut left: Vec<Vec<Span>>, right: Vec<Vec<Span>>) -> Vec<Vec<Span>> {
    left.iter_mut().zip(right).for_each(|(item, more)| item.extend(more));
    left
}
