//! Makes an input as small as possible while it still fails. Every step shortens the text or lowers a number or letter
//! in it, so shrinking always ends.

mod lists;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64;

use crate::spec::Spec;
use lists::{Document, Span};

/// With at most this many numbers left, every small value is tried. Bisection finds the least failing value only when
/// all larger values fail too.
const FEW_NUMBERS: usize = 4;
const SMALL_VALUES: i128 = 100;

/// Each value costs a run, so only a lone large number is worth a search this long.
const VALUES_FOR_ONE: i128 = 1000;

/// Merging tries every pair, so it waits until a list is this short.
const FEW_ITEMS: usize = 8;

/// Says whether a candidate still fails, or `None` to end the shrinking.
pub type StillFails<'a> = dyn FnMut(&str) -> Option<bool> + 'a;

struct Shrinker<'a, 't> {
    text: String,
    test: &'a mut StillFails<'t>,
    tried: HashSet<u64>,
    attempts_left: usize,
}

/// How shrinking ended.
#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    /// Nothing smaller that was tried fails.
    Finished,
    CutShort,
    /// Nothing can say whether an edited input is valid.
    Impossible,
}

/// Shrinks by the spec if the input fits it, and otherwise edits the text for a validator to check. The caller keeps
/// the last candidate that failed.
pub fn shrink_input(
    input: &[u8],
    spec: Option<&Spec>,
    has_validator: bool,
    most_attempts: usize,
    test: &mut StillFails,
) -> Ending {
    let mut attempts = 0..most_attempts;
    let by_spec =
        spec.and_then(|spec| spec.shrink(input, &mut |candidate| attempts.next().and_then(|_| test(candidate))));
    let text = String::from_utf8(input.to_vec()).ok().filter(|_| has_validator);
    match by_spec.or_else(|| text.map(|text| shrink(text, most_attempts, test).1)) {
        Some(true) => Ending::Finished,
        Some(false) => Ending::CutShort,
        None => Ending::Impossible,
    }
}

/// Also returns whether it finished.
fn shrink(text: String, most_attempts: usize, test: &mut StillFails) -> (String, bool) {
    let mut shrinker =
        Shrinker { tried: HashSet::from([xxh3_64(text.as_bytes())]), text, test, attempts_left: most_attempts };
    let has_finished = shrinker.run().is_some();
    (shrinker.text, has_finished)
}

/// Throughout, `None` means that there are no attempts left.
impl Shrinker<'_, '_> {
    fn run(&mut self) -> Option<()> {
        let steps = [
            Self::remove_tests,
            Self::remove_items,
            Self::remove_vertices,
            Self::merge_items,
            Self::lower_numbers,
            Self::lower_letters,
            Self::try_small_values,
        ];
        // Removal gains the most, so any progress starts again from there.
        'again: loop {
            for step in steps {
                let before = self.text.clone();
                step(self)?;
                if self.text != before {
                    continue 'again;
                }
            }
            return Some(());
        }
    }

    fn attempt(&mut self, candidate: String) -> Option<bool> {
        if !self.tried.insert(xxh3_64(candidate.as_bytes())) {
            return Some(false);
        }
        self.attempts_left = self.attempts_left.checked_sub(1)?;
        let still_fails = (self.test)(&candidate)?;
        if still_fails {
            self.text = candidate;
        }
        Some(still_fails)
    }

    /// The index of the first candidate that still fails.
    fn first_of(&mut self, candidates: impl Iterator<Item = String>) -> Option<Option<usize>> {
        for (index, candidate) in candidates.enumerate() {
            if self.attempt(candidate)? {
                return Some(Some(index));
            }
        }
        Some(None)
    }

    /// Takes out half of the tests, and then smaller shares. One wrong test among many needs only a few runs.
    fn remove_tests(&mut self) -> Option<()> {
        loop {
            let text = self.text.clone();
            let document = Document::new(&text);
            let lists = document.lists_of_tests();
            let mut cuts =
                Vec::from_iter(lists.iter().flat_map(|list| chunks(list.items.len()).map(move |cut| (cut, list))));
            cuts.retain(|((depth, _), _)| *depth < 3);
            cuts.sort_by_key(|((depth, _), _)| *depth);
            if self.first_of(cuts.into_iter().map(|((_, range), list)| document.without(list, range)))?.is_none() {
                return Some(());
            }
        }
    }

    /// Takes halves out of each list, then quarters, and so on down to single items.
    fn remove_items(&mut self) -> Option<()> {
        let mut resume = 0;
        loop {
            let text = self.text.clone();
            let document = Document::new(&text);
            let lists = document.lists();
            let mut cuts: Vec<_> = lists
                .iter()
                .flat_map(|list| chunks(list.items.len()).map(move |(depth, range)| (depth, list, range)))
                .collect();
            cuts.sort_by_key(|(depth, ..)| *depth);
            match self.first_of(cuts.into_iter().skip(resume).map(|(_, list, range)| document.without(list, range)))? {
                Some(index) => resume += index,
                None => return Some(()),
            }
        }
    }

    fn remove_vertices(&mut self) -> Option<()> {
        loop {
            let text = self.text.clone();
            let document = Document::new(&text);
            // The header is the first line, or the second after a count of tests.
            let headers = (0..2).filter_map(|header| {
                Some((header, document.count(document.lines.get(header)?.tokens.first()?)?.value))
            });
            let vertices =
                headers.flat_map(|(header, vertices)| (0..=vertices as i128).rev().map(move |vertex| (header, vertex)));
            let candidates = vertices.filter_map(|(header, vertex)| without_vertex(&document, header, vertex));
            if self.first_of(candidates)?.is_none() {
                return Some(());
            }
        }
    }

    /// Removes an item and adds its value to another, for failures that depend on a sum.
    fn merge_items(&mut self) -> Option<()> {
        let text = self.text.clone();
        let document = Document::new(&text);
        let lists = document.lists();
        let pairs = lists.iter().filter(|list| list.items.len() <= FEW_ITEMS).flat_map(|list| {
            (0..list.items.len()).flat_map(move |from| (0..list.items.len()).map(move |to| (list, from, to)))
        });
        let pairs = pairs.filter(|(_, from, to)| from != to);
        self.first_of(pairs.filter_map(|(list, from, to)| document.merged(list, from, to))).map(drop)
    }

    fn numbers(&self) -> Vec<i128> {
        numbers(&Document::new(&self.text)).map(|(_, value)| value).collect()
    }

    fn set(&mut self, indexes: &[usize], value: i128) -> Option<bool> {
        let document = Document::new(&self.text);
        let spans: Vec<_> = numbers(&document).map(|(span, _)| span).collect();
        let candidate =
            document.edited(indexes.iter().map(|&index| (spans[index].clone(), value.to_string())).collect());
        self.attempt(candidate)
    }

    /// Equal numbers are lowered together first, because the failure may depend on their being equal.
    fn lower_numbers(&mut self) -> Option<()> {
        let mut equal: BTreeMap<i128, Vec<usize>> = BTreeMap::new();
        let values = self.numbers();
        values.iter().enumerate().for_each(|(index, &value)| equal.entry(value).or_default().push(index));
        for indexes in
            equal.into_values().filter(|indexes| indexes.len() > 1).chain((0..values.len()).map(|index| vec![index]))
        {
            let value = self.numbers()[indexes[0]];
            let sign = if value < 0 && !self.set(&indexes, -value)? { -1 } else { 1 };
            let (mut low, mut high) = (0, value.abs());
            while low < high {
                // Most numbers do not matter, so try the very least before bisecting.
                let middle = if low < 2 { low } else { low + (high - low) / 2 };
                if self.set(&indexes, sign * middle)? { high = middle } else { low = middle + 1 }
            }
        }
        Some(())
    }

    fn try_small_values(&mut self) -> Option<()> {
        let values = self.numbers();
        let large = values.iter().filter(|value| value.abs() > SMALL_VALUES).count();
        let bound = if large == 1 { VALUES_FOR_ONE } else { SMALL_VALUES };
        for (index, value) in values.iter().enumerate().filter(|_| values.len() <= FEW_NUMBERS) {
            for smaller in 0..value.abs().min(bound) {
                if self.set(&[index], value.signum() * smaller)? {
                    break;
                }
            }
        }
        Some(())
    }

    /// Turns each letter into `a` or `A`.
    fn lower_letters(&mut self) -> Option<()> {
        for at in 0..self.text.len() {
            let least = match self.text.as_bytes()[at] {
                b'b'..=b'z' => "a",
                b'B'..=b'Z' => "A",
                _ => continue,
            };
            self.attempt([&self.text[..at], least, &self.text[at + 1..]].concat())?;
        }
        Some(())
    }
}

fn numbers<'a>(document: &'a Document) -> impl Iterator<Item = (Span, i128)> + 'a {
    let tokens = document.lines.iter().flat_map(|line| &line.tokens);
    tokens.filter_map(|token| Some((token.clone(), document.number(token)?)))
}

/// Ranges of items to remove, each with the number of halvings that gave its size.
fn chunks(length: usize) -> impl Iterator<Item = (usize, Range<usize>)> {
    let sizes = std::iter::successors(Some(length.div_ceil(2)), |&size| (size > 1).then(|| size.div_ceil(2)));
    let aligned = sizes.enumerate().flat_map(move |(depth, size)| {
        (0..length).step_by(size).map(move |start| (depth, start..length.min(start + size)))
    });
    // Records of two or three lines, and matching brackets, can only be removed together.
    let sliding = [2, 3]
        .into_iter()
        .flat_map(move |size| (0..length.saturating_sub(size - 1)).map(move |start| (usize::MAX, start..start + size)));
    aligned.chain(sliding)
}

/// Reads what follows `header` (`n` or `n m`) as edges, drops a vertex with its edges, and renumbers the rest.
fn without_vertex(document: &Document, header: usize, vertex: i128) -> Option<String> {
    let counts = &document.lines[header].tokens;
    let vertices = document.number(&counts[0])?;
    let (mut edits, mut dropped) = (vec![(counts[0].clone(), (vertices - 1).to_string())], 0);
    let edges = document.lines.get(header + 1..).filter(|edges| !edges.is_empty())?;
    for edge in edges {
        let ends = edge.tokens.get(..2).filter(|_| edge.tokens.len() <= 3)?;
        let ends = ends
            .iter()
            .map(|end| Some((end.clone(), document.number(end).filter(|end| (0..=vertices).contains(end))?)))
            .collect::<Option<Vec<_>>>()?;
        if ends.iter().any(|(_, end)| *end == vertex) {
            edits.push((edge.span.clone(), String::new()));
            dropped += 1;
        } else {
            let later = ends.into_iter().filter(|(_, end)| *end > vertex);
            edits.extend(later.map(|(span, end)| (span, (end - 1).to_string())));
        }
    }
    let edge_count = counts.get(1).and_then(|token| document.count(token));
    if let Some(count) = edge_count.filter(|count| count.value == edges.len()) {
        edits.push((count.span, (count.value - dropped).to_string()));
    }
    Some(document.edited(edits))
}
