//! Reads the items of a line.

use std::collections::HashSet;

use super::{Read, Reader};
use crate::spec::syntax::{Array, Bounds, Grid, Item, Kind, Number, Span, write_number};
use crate::spec::tree::{ListNode, Node, NodeId, NumberNode};
use crate::text::{count, escape};

const LONGEST_QUOTE: usize = 30;

fn quoted(text: &str) -> String {
    let shown = escape::line(String::from_iter(text.chars().take(LONGEST_QUOTE)));
    format!("`{shown}{}`", if text.chars().nth(LONGEST_QUOTE).is_some() { "…" } else { "" })
}

/// The number in units of the last of so many `digits`. It must be written as programs print it.
pub fn parse_number(token: &str, digits: u32) -> Option<i128> {
    let magnitude = token.strip_prefix('-').unwrap_or(token);
    let (whole, fraction) = magnitude.split_once('.').unwrap_or((magnitude, ""));
    let is_plain = !whole.is_empty() && (whole == "0" || !whole.starts_with('0')) && !magnitude.ends_with('.');
    let mut value = 0i128;
    for byte in whole.bytes().chain(fraction.bytes()) {
        value = value.checked_mul(10)?.checked_add(char::from(byte).to_digit(10)?.into())?;
    }
    let value = value.checked_mul(10i128.pow(digits.checked_sub(fraction.len() as u32)?)).filter(|_| is_plain)?;
    Some(if token.starts_with('-') { -value } else { value })
}

impl<'a> Reader<'a> {
    pub(super) fn line(&mut self, items: &[Item]) -> Read {
        let children = match &items[0].kind {
            Kind::Grid(grid) => vec![self.grid(items[0].id, grid, &items[0].span)?],
            Kind::Graph(graph) => vec![self.graph(graph, &items[0].span)?],
            _ => self.items(items)?,
        };
        Ok(self.tree.add(Node::Fixed(children)))
    }

    /// A blank line is the line itself if all the items can be empty. Such a line may also be left out.
    fn items(&mut self, items: &[Item]) -> Read<Vec<NodeId>> {
        let read = |reader: &mut Self| {
            let start = reader.position;
            let children = items.iter().map(|item| reader.item(item)).collect::<Read<Vec<_>>>()?;
            if reader.position > start || reader.is_at_line_end() {
                reader.end_line(&items[items.len() - 1].span)?;
            }
            Ok(children)
        };
        if self.is_at_line_end() {
            let farthest = self.farthest.take();
            let children = self.optional(read);
            self.farthest = farthest;
            if let Some(children) = children {
                return Ok(children);
            }
            self.skip_blank_lines();
        }
        read(self)
    }

    pub(super) fn item(&mut self, item: &Item) -> Read {
        match &item.kind {
            Kind::Number(number) => self.number(item.id, number),
            Kind::Choice(texts) => self.choice(item, texts),
            Kind::String { length, alphabet } => self.string(item, length, alphabet),
            Kind::Array(array) => self.array(array, &item.span),
            Kind::Permutation(count) => self.permutation(count, &item.span),
            Kind::Grid(_) | Kind::Graph(_) => unreachable!("these have their own lines"),
        }
    }

    /// The next word of the line, and where it starts. `what` is for the message if there is none.
    fn token(&mut self, what: &str, rule: &Span) -> Read<(&'a str, usize)> {
        self.skip_spaces();
        let (start, rest) = (self.position, &self.text[self.position..]);
        let token = &rest[..rest.bytes().take_while(|byte| !byte.is_ascii_whitespace()).count()];
        self.position += token.len();
        let ended = if rest.is_empty() { "input" } else { "line" };
        if token.is_empty() {
            self.fail_at(start, rule, || format!("the {ended} ends where {what} should be"))
        } else {
            Ok((token, start))
        }
    }

    pub(super) fn number_in(&mut self, [low, high]: [i128; 2], digits: u32, rule: &Span) -> Read<i128> {
        let (token, start) = self.token("a number", rule)?;
        let shown = |value: i128| {
            let mut text = Vec::new();
            write_number(&mut text, value, digits);
            escape::line(text)
        };
        match parse_number(token, digits) {
            Some(value) if (low..=high).contains(&value) => Ok(value),
            Some(_) => {
                self.fail_at(start, rule, || format!("{} is not in {}..{}", quoted(token), shown(low), shown(high)))
            }
            None if digits == 0 => self.fail_at(start, rule, || format!("{} is not a plain integer", quoted(token))),
            None => self.fail_at(start, rule, || {
                format!("{} is not a decimal with at most {} after the point", quoted(token), count(digits, "digit"))
            }),
        }
    }

    fn number(&mut self, id: usize, Number { name, bounds, digits }: &Number) -> Read {
        let ([low, high], start) = (self.range(bounds)?, self.position);
        let value = self.number_in([low, high], *digits, &bounds.span)?;
        let bound = bounds.high.only_name().map(|name| self.nodes[name]);
        let node =
            self.tree.add(Node::Number(NumberNode { value, simplest: 0.clamp(low, high), item: Some(id), bound }));
        let Some(name) = *name else { return Ok(node) };
        (self.values[name], self.nodes[name]) = (value, node);
        if let Some(sum) = self.syntax.names[name].sum {
            self.totals[sum] += value;
            let (rule, total) = (&self.syntax.sums[sum], self.totals[sum]);
            let limit = rule.limit.evaluate(&self.values).unwrap_or(0);
            if total > limit {
                let start = self.position - self.text[start..self.position].trim_start().len();
                return self.fail_at(start, &rule.span, || {
                    format!("the sum of {} is now {total}, which is more than {limit}", rule.name)
                });
            }
        }
        Ok(node)
    }

    fn index(&mut self, id: usize, index: usize) -> NodeId {
        self.tree.add(Node::Number(NumberNode { value: index as i128, simplest: 0, item: Some(id), bound: None }))
    }

    fn choice(&mut self, item: &Item, texts: &[String]) -> Read {
        self.skip_spaces();
        let rest = &self.text[self.position..];
        let fits = |text: &str| {
            text.is_empty()
                || rest
                    .strip_prefix(text)
                    .is_some_and(|after| after.bytes().next().is_none_or(|byte| byte.is_ascii_whitespace()))
        };
        if let Some(index) =
            (0..texts.len()).filter(|&index| fits(&texts[index])).max_by_key(|&index| texts[index].len())
        {
            self.position += texts[index].len();
            return Ok(self.index(item.id, index));
        }
        let wanted = Vec::from_iter(texts.iter().map(|text| quoted(text))).join(" or ");
        let (token, start) = self.token(&wanted, &item.span)?;
        self.fail_at(start, &item.span, || format!("{} is not {wanted}", quoted(token)))
    }

    /// The letters of a word or a row. Editors remove spaces at the end of a line, so those are put back.
    fn letters(&mut self, id: usize, text: &str, start: usize, length: &Bounds, alphabet: &[char]) -> Read {
        let ([low, high], mut children) = (self.range(length)?, Vec::new());
        for (at, letter) in text.char_indices() {
            let Some(index) = alphabet.iter().position(|&known| known == letter) else {
                return self.fail_at(start + at, &length.span, || {
                    format!("{} is not one of the characters here", quoted(&letter.to_string()))
                });
            };
            children.push(self.index(id, index));
        }
        if let Some(space) =
            alphabet.iter().position(|&letter| letter == ' ').filter(|_| low < super::MOST_WORK as i128)
        {
            children.extend(Vec::from_iter((children.len() as i128..low).map(|_| self.index(id, space))));
        }
        if !(low..=high).contains(&(children.len() as i128)) {
            let wanted = if low == high { low.to_string() } else { format!("{low} to {high}") };
            return self.fail_at(start, &length.span, || {
                format!("{} has {}, not {wanted}", quoted(text), count(children.len(), "character"))
            });
        }
        Ok(self.tree.add(Node::List(ListNode { children, length: self.length_of(Some(length)), vertices: None })))
    }

    fn string(&mut self, item: &Item, length: &Bounds, alphabet: &[char]) -> Read {
        let [low, high] = self.range(length)?;
        let (text, start) = if high == 0 || low <= 0 && (self.is_at_line_end() || self.choose(2) == 1) {
            ("", self.position)
        } else if alphabet.contains(&' ') {
            self.skip_spaces();
            let (line, start) = (self.rest_of_line().trim_end(), self.position);
            let text = line
                .char_indices()
                .nth(high.clamp(0, line.len() as i128) as usize)
                .map_or(line, |(end, _)| &line[..end]);
            self.position += text.len();
            (text, start)
        } else {
            self.token("a word", &item.span)?
        };
        self.letters(item.id, text, start, length, alphabet)
    }

    fn array(&mut self, Array { count, item, distinct, sorted }: &Array, rule: &Span) -> Read {
        let (mut seen, mut last) = (HashSet::new(), None);
        self.list(count, &mut |reader| {
            let (before, node) = (reader.position, reader.item(item)?);
            let text = reader.text[before..reader.position].trim_start();
            let key = if matches!(item.kind, Kind::Number(_)) { (reader.tree.value(node), "") } else { (0, text) };
            let start = reader.position - text.len();
            if *distinct && !seen.insert(key) {
                return reader.fail_at(start, rule, || format!("{} is in the array twice", quoted(text)));
            } else if *sorted && last.replace(key).is_some_and(|last| last > key) {
                return reader.fail_at(start, rule, || format!("{} is less than the item before it", quoted(text)));
            }
            Ok(node)
        })
    }

    fn permutation(&mut self, count: &Bounds, rule: &Span) -> Read {
        let (most, mut seen) = (self.range(count)?[1], HashSet::new());
        let list = self.list(count, &mut |reader| {
            let value = reader.number_in([1, most], 0, rule)?;
            if !seen.insert(value) {
                return reader.fail_at(reader.position - value.to_string().len(), rule, || {
                    format!("{value} is in the permutation twice")
                });
            }
            Ok(reader.plain_number(value))
        })?;
        match (1..=self.tree.children(list).len() as i128).find(|value| !seen.contains(value)) {
            Some(missing) => self.fail_at(self.position, rule, || format!("the permutation lacks {missing}")),
            None => Ok(list),
        }
    }

    fn grid(&mut self, id: usize, Grid { rows, columns, characters, ordinary }: &Grid, rule: &Span) -> Read {
        let (start, mut found, mut width) = (self.position, HashSet::new(), None);
        let (fewest_columns, has_spaces) = (self.range(columns)?[0], characters.contains(&' '));
        let can_be_blank = fewest_columns <= i128::from(has_spaces) || characters[..*ordinary].contains(&' ');
        let grid = self.list(rows, &mut |reader| {
            if !can_be_blank || width.is_none() && fewest_columns > 0 && !has_spaces {
                reader.skip_blank_lines();
            }
            if reader.position == reader.text.len() && fewest_columns > 0 {
                return reader
                    .fail_at(reader.position, rule, || "the input ends where a row of the grid should be".to_owned());
            } else if !has_spaces {
                reader.skip_spaces();
            }
            let (start, text) = (reader.position, reader.rest_of_line().trim_end());
            let row = reader.letters(id, text, start, columns, characters)?;
            let cells = Vec::from_iter(reader.tree.children(row).iter().map(|&cell| reader.tree.value(cell) as usize));
            if *width.get_or_insert(cells.len()) != cells.len() && !has_spaces {
                return reader.fail_at(start, rule, || "this row is not as long as the first".to_owned());
            }
            for (column, &cell) in cells.iter().enumerate().filter(|(_, cell)| *cell >= ordinary) {
                if !found.insert(cell) {
                    let at = start + text.char_indices().nth(column).map_or(text.len(), |(at, _)| at);
                    return reader.fail_at(at, rule, || {
                        format!("{} is in the grid twice", quoted(&characters[cell].to_string()))
                    });
                }
            }
            reader.next_line();
            Ok(row)
        })?;
        match (*ordinary..characters.len()).find(|cell| !found.contains(cell)) {
            Some(cell) => {
                let end = self.text[..self.position].trim_end_matches(['\n', '\r']).len().max(start);
                self.fail_at(end, rule, || format!("the grid has no {}", quoted(&characters[cell].to_string())))
            }
            None => Ok(grid),
        }
    }
}
