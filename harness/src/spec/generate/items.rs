//! Generates the items of a line.

use std::collections::HashSet;

use super::style::{Order, Style};
use super::{Generator, LARGEST_INPUT, Step, Stop, impossible, roles};
use crate::spec::syntax::{Array, Grid, Item, Kind, Number, Span, write_character, write_number};

/// How often a word is chosen again if a distinct array already has it.
const TRIES_FOR_NEW_WORD: usize = 200;
/// The percentage of cells that get the grid's first character: mixed, open, blocked, and nearly so.
const OPEN_CELLS: [Option<usize>; 6] = [None, Some(100), Some(0), Some(90), Some(70), Some(15)];

impl Generator<'_> {
    pub(super) fn line(&mut self, items: &[Item]) -> Step {
        match &items[0].kind {
            Kind::Grid(grid) => return self.grid(grid, &items[0].span),
            Kind::Graph(graph) => return self.graph(graph, &items[0].span),
            _ => {}
        }
        let start = self.out.len();
        items.iter().try_for_each(|item| self.after_space(start, item))?;
        self.out.push(b'\n');
        Ok(())
    }

    /// Puts a space before the item, unless the item is empty or nothing has been written since `start`.
    pub(super) fn after_space(&mut self, start: usize, item: &Item) -> Step {
        let before = self.out.len();
        self.out.extend((before > start).then_some(b' '));
        let item_start = self.out.len();
        self.item(item)?;
        if self.out.len() == item_start {
            self.out.truncate(before);
        }
        Ok(())
    }

    fn item(&mut self, item: &Item) -> Step {
        match &item.kind {
            Kind::Number(number) => {
                let value = self.number(item.id, number)?;
                write_number(&mut self.out, value, number.digits);
            }
            Kind::Choice(texts) => {
                let index = self.form(item.id, texts.len());
                self.out.extend(texts[index].as_bytes());
            }
            Kind::String { length, alphabet } => {
                let length = self.count(length)?;
                self.string(item.id, length, alphabet);
            }
            Kind::Array(array) => self.array(array, &item.span)?,
            Kind::Permutation(count) => {
                let count = self.count(count)?;
                self.check_room(count, count.to_string().len(), &item.span)?;
                let values = self.in_style(item.id, (1..=count as i128).collect());
                self.numbers(&values, 0);
            }
            Kind::Grid(_) | Kind::Graph(_) => unreachable!("these have their own lines"),
        }
        Ok(())
    }

    pub(super) fn check_room(&self, count: usize, bytes_each: usize, span: &Span) -> Step {
        let is_too_large = self.out.len().saturating_add(count.saturating_mul(bytes_each)) > LARGEST_INPUT;
        if is_too_large { Err(Stop::TooLarge(span.clone())) } else { Ok(()) }
    }

    fn numbers(&mut self, values: &[i128], digits: u32) {
        for (index, &value) in values.iter().enumerate() {
            self.out.extend((index > 0).then_some(b' '));
            write_number(&mut self.out, value, digits);
        }
    }

    fn string(&mut self, id: usize, length: usize, alphabet: &[char]) {
        // Words in a list would all be the same if they shared what repeats in them.
        let mut style = self.style(id);
        style.salt = if style.order == Order::Equal { style.salt } else { self.random.bits() };
        let (window, is_palindrome) = (style.window([0, alphabet.len() as i128 - 1]), style.order == Order::Magnitudes);
        let mut letters =
            Vec::from_iter((0..length).map(|at| alphabet[style.value(&mut self.random, window, at, length) as usize]));
        (0..length / 2).filter(|_| is_palindrome).for_each(|at| letters[length - 1 - at] = letters[at]);
        // A space at either end would be lost, so it becomes the first letter that is not one.
        let first_letter = alphabet.iter().find(|&&letter| letter != ' ');
        for at in [0, length.saturating_sub(1)].into_iter().filter(|_| length > 0) {
            letters[at] = *first_letter.filter(|_| letters[at] == ' ').unwrap_or(&letters[at]);
        }
        letters.into_iter().for_each(|letter| write_character(&mut self.out, letter));
    }

    /// Arranges values that are sorted and distinct.
    fn in_style(&mut self, id: usize, mut values: Vec<i128>) -> Vec<i128> {
        let length = values.len().max(1);
        match self.style(id).order {
            Order::Ascending | Order::Lowest => {}
            Order::Descending | Order::Highest => values.reverse(),
            Order::Periodic => values.rotate_left(1 % length),
            Order::Equal if length > 1 => values.swap(self.random.below(length), self.random.below(length)),
            _ => self.random.shuffle(&mut values),
        }
        values
    }

    fn array(&mut self, array: &Array, span: &Span) -> Step {
        let Array { count, item, distinct, sorted } = array;
        let range = if let Kind::Number(number) = &item.kind { self.range(&number.bounds).ok() } else { None };
        let most = range.filter(|_| *distinct).map_or(i128::MAX, |[low, high]| high - low + 1);
        let count = self.count_within(count, [0, most], "items, since they are distinct")?;
        self.check_room(count, 2, span)?;
        // Each array has its own style, also as a row of a matrix, unless the style is one for all values alike.
        if self.styles[item.id].is_some_and(|style| style.order != Order::Equal) && self.random.one_in(4) {
            self.styles[item.id] = None;
        }
        if let (Kind::Number(number @ Number { name: None, .. }), Some(range), true) = (&item.kind, range, *distinct) {
            self.check_room(count, count.to_string().len(), span)?;
            let values = self.distinct_values(item.id, range, count);
            let values = if *sorted { values } else { self.in_style(item.id, values) };
            self.numbers(&values, number.digits);
            return Ok(());
        }
        let (syntax, start) = (self.syntax, self.out.len());
        let (mut elements, mut seen) = (Vec::new(), HashSet::new());
        self.each(count, false, span, &|sum, end| roles::use_by_item(syntax, item, sum, end), &mut |generator, _| {
            if *distinct || *sorted {
                elements.push(generator.element(item, distinct.then_some(&mut seen))?);
                Ok(())
            } else {
                generator.after_space(start, item)
            }
        })?;
        if *distinct || *sorted {
            if *sorted {
                elements.sort_unstable();
            }
            self.out.truncate(start);
            self.out.extend(
                Vec::from_iter(elements.into_iter().map(|(_, text)| text).filter(|text| !text.is_empty())).join(&b' '),
            );
        }
        Ok(())
    }

    /// An element that has not been `seen`, as its value and its text. It is also left in the output.
    fn element(&mut self, item: &Item, mut seen: Option<&mut HashSet<Vec<u8>>>) -> Step<(i128, Vec<u8>)> {
        let (start, totals, was_retrying) = (self.out.len(), self.totals.clone(), self.is_retrying);
        for tries in 0..TRIES_FOR_NEW_WORD {
            // A small size has few different words, so the size grows while they are taken.
            let cap = self.cap;
            (self.is_retrying, self.cap) = (was_retrying || tries > 0, cap.saturating_add(tries as u64 / 4));
            let outcome = match &item.kind {
                Kind::Number(number) => {
                    self.number(item.id, number).inspect(|&value| write_number(&mut self.out, value, number.digits))
                }
                _ => self.item(item).map(|()| 0),
            };
            (self.is_retrying, self.cap) = (was_retrying, cap);
            let (value, text) = (outcome?, self.out[start..].to_vec());
            if seen.as_mut().is_none_or(|seen| seen.insert(text.clone())) {
                return Ok((value, text));
            }
            self.waste += text.len();
            self.out.truncate(start);
            self.totals.clone_from(&totals);
        }
        impossible(
            &item.span,
            "there are too few different values for a distinct array".to_owned(),
            "lower the array's count",
        )
    }

    /// The numbers are in ascending order.
    fn distinct_values(&mut self, id: usize, range: [i128; 2], count: usize) -> Vec<i128> {
        let (style, count) = (self.style(id), count as i128);
        let [mut low, mut high] = Style { spread: style.spread + count, ..style }.window(range);
        match style.order {
            Order::Lowest => high = low + count - 1,
            Order::Highest => low = high - count + 1,
            _ => {}
        }
        // Sorted values that may repeat become distinct when each is raised by its index.
        let mut values = Vec::from_iter((0..count).map(|_| self.random.between(low, high - count + 1)));
        values.sort_unstable();
        values.iter().zip(0..).map(|(value, index)| value + index).collect()
    }

    fn grid(&mut self, Grid { rows, columns, characters, ordinary }: &Grid, span: &Span) -> Step {
        let (rows, columns, once) = (self.count(rows)?, self.count(columns)?, &characters[*ordinary..]);
        self.check_room(rows, columns + 1, span)?;
        let cells = rows * columns;
        if cells < once.len() || *ordinary == 0 && cells > once.len() {
            let message = format!("a grid of {rows} by {columns} does not fit the {} characters in `once`", once.len());
            return impossible(
                span,
                message,
                "change its size, or give characters for the other cells, as in grid(3, 3, \".\", once = \"ST\")",
            );
        }
        let open = OPEN_CELLS[self.shape(OPEN_CELLS.len())];
        let mut cell = || match open {
            Some(open) if *ordinary > 1 && self.random.below(100) >= open => {
                characters[1 + self.random.below(ordinary - 1)]
            }
            Some(_) => characters[0],
            None => characters[self.random.below(*ordinary)],
        };
        let mut grid = Vec::from_iter((0..cells).map(|_| cell()));
        // A start and a goal in opposite corners give the longest search.
        let mut places =
            if once.len() == 2 && cells > 2 && self.random.one_in(3) { vec![0, cells - 1] } else { Vec::new() };
        while places.len() < once.len() {
            places.extend(Some(self.random.below(cells)).filter(|place| !places.contains(place)));
        }
        places.into_iter().zip(once).for_each(|(place, &character)| grid[place] = character);
        for row in 0..rows {
            grid[row * columns..][..columns].iter().for_each(|&character| write_character(&mut self.out, character));
            self.out.push(b'\n');
        }
        Ok(())
    }
}
