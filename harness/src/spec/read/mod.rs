//! Reads an input by a spec, which also checks it.
//!
//! People's files differ in ways that no solution notices, so blank lines, extra spaces and CRLF are allowed. Where the
//! spec leaves a length open, the longest is tried first, and the input is read again if that leads nowhere.

mod graphs;
mod items;

use super::syntax::{Bounds, Line, Repeat, Span, Syntax};
use super::tree::{Length, ListNode, Node, NodeId, NumberNode, Tree};
use crate::text::grouped;

pub use graphs::Components;
pub use items::parse_number;

/// Other readings are tried until this many nodes have been made in all.
const MOST_WORK: usize = 2_000_000;

/// Where an input does not fit its spec.
#[derive(Clone, Debug)]
pub struct Misfit {
    pub line: usize,
    pub column: usize,
    pub message: String,
    /// The position in the spec of the rule that is broken.
    pub(super) rule: Option<usize>,
}

/// The reading has failed. The reason is in [`Reader::farthest`].
struct Failed;

type Read<T = NodeId> = Result<T, Failed>;

struct Reader<'a> {
    syntax: &'a Syntax,
    text: &'a str,
    position: usize,
    tree: Tree,
    values: Vec<i128>,
    /// The node that last gave each name its value.
    nodes: Vec<NodeId>,
    totals: Vec<i128>,
    /// Each choice among several readings: the one that is taken, and how many there are.
    choices: Vec<[usize; 2]>,
    next_choice: usize,
    /// The failure that came farthest into the input, which is most likely the real one.
    farthest: Option<(usize, String, Option<usize>)>,
    depth: usize,
}

/// What is needed to undo a part of a reading.
struct Mark {
    position: usize,
    nodes: usize,
    totals: Vec<i128>,
    next_choice: usize,
}

pub fn read(syntax: &Syntax, input: &[u8]) -> Result<Tree, Misfit> {
    let (text, is_text) = match std::str::from_utf8(input) {
        Ok(text) => (text, true),
        Err(error) => (std::str::from_utf8(&input[..error.valid_up_to()]).unwrap_or_default(), false),
    };
    let mut reader = Reader {
        syntax,
        text,
        position: if text.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 },
        tree: Tree::default(),
        values: vec![0; syntax.names.len()],
        nodes: vec![0; syntax.names.len()],
        totals: vec![0; syntax.sums.len()],
        choices: Vec::new(),
        next_choice: 0,
        farthest: (!is_text).then(|| (text.len(), "this is not UTF-8 text".to_owned(), None)),
        depth: 0,
    };
    let (start, mut work) = (reader.mark(), 0);
    while is_text && work < MOST_WORK {
        if reader.block(&syntax.lines).and_then(|_| reader.end()).is_ok() {
            return Ok(reader.tree);
        }
        work += reader.tree.nodes.len() + 1;
        // The last choice that has another reading is changed, and the later ones are forgotten.
        reader.choices.truncate(reader.next_choice);
        let Some(last) = reader.choices.iter().rposition(|[taken, options]| taken + 1 < *options) else { break };
        reader.choices.truncate(last + 1);
        reader.choices[last][0] += 1;
        reader.undo(&start);
        (reader.tree.turns, reader.depth) = (Vec::new(), 0);
    }
    let (position, message, rule) = reader.farthest.unwrap_or_default();
    let line_start = text[..position].rfind('\n').map_or(0, |at| at + 1);
    let (line, column) = (text[..position].matches('\n').count() + 1, text[line_start..position].chars().count() + 1);
    Err(Misfit { line, column, message, rule })
}

impl<'a> Reader<'a> {
    fn fail_at<T>(&mut self, position: usize, rule: &Span, message: impl FnOnce() -> String) -> Read<T> {
        if self.farthest.as_ref().is_none_or(|(farthest, ..)| position > *farthest) {
            self.farthest = Some((position, message(), Some(rule.start)));
        }
        Err(Failed)
    }

    fn mark(&self) -> Mark {
        Mark {
            position: self.position,
            nodes: self.tree.nodes.len(),
            totals: self.totals.clone(),
            next_choice: self.next_choice,
        }
    }

    fn undo(&mut self, mark: &Mark) {
        self.tree.nodes.truncate(mark.nodes);
        self.totals.clone_from(&mark.totals);
        (self.position, self.next_choice) = (mark.position, mark.next_choice);
    }

    /// Reads a part that may not be there. If it is not, nothing has changed.
    fn optional<T>(&mut self, part: impl FnOnce(&mut Self) -> Read<T>) -> Option<T> {
        let (mark, depth) = (self.mark(), self.depth);
        let outcome = part(self).ok();
        if outcome.is_none() {
            self.undo(&mark);
            self.choices.truncate(mark.next_choice);
            self.depth = depth;
        }
        outcome
    }

    /// Which of so many readings to take here.
    fn choose(&mut self, options: usize) -> usize {
        if self.next_choice == self.choices.len() {
            self.choices.push([0, options]);
        }
        self.next_choice += 1;
        self.choices[self.next_choice - 1][0].min(options - 1)
    }

    fn rest_of_line(&self) -> &'a str {
        let rest = &self.text[self.position..];
        let line = rest.find('\n').map_or(rest, |end| &rest[..end]);
        line.strip_suffix('\r').unwrap_or(line)
    }

    fn skip_spaces(&mut self) {
        self.position += self.text[self.position..].bytes().take_while(|byte| b" \t\r".contains(byte)).count();
    }

    fn is_at_line_end(&self) -> bool {
        self.text[self.position..].bytes().find(|byte| !b" \t\r".contains(byte)).is_none_or(|byte| byte == b'\n')
    }

    fn next_line(&mut self) {
        self.position = self.text[self.position..].find('\n').map_or(self.text.len(), |end| self.position + end + 1);
    }

    fn skip_blank_lines(&mut self) {
        while self.position < self.text.len() && self.is_at_line_end() {
            self.next_line();
        }
    }

    fn end_line(&mut self, rule: &Span) -> Read<()> {
        self.skip_spaces();
        if !self.is_at_line_end() {
            return self.fail_at(self.position, rule, || "the line should end here".to_owned());
        }
        self.next_line();
        Ok(())
    }

    fn end(&mut self) -> Read<()> {
        self.skip_blank_lines();
        if self.position == self.text.len() {
            return Ok(());
        } else if self.farthest.as_ref().is_none_or(|(farthest, ..)| self.position > *farthest) {
            self.farthest = Some((self.position, "the input should end before this line".to_owned(), None));
        }
        Err(Failed)
    }

    fn range(&mut self, bounds: &Bounds) -> Read<[i128; 2]> {
        match bounds.evaluate(&self.values) {
            Some(range) => Ok(range),
            None => {
                self.fail_at(self.position, &bounds.span, || "a bound divides by zero here, or is too large".to_owned())
            }
        }
    }

    fn length_of(&self, count: Option<&Bounds>) -> Length {
        match count {
            Some(count) if count.is_fixed() => {
                count.counter().map_or(Length::Fixed, |name| Length::CountedBy(self.nodes[name]))
            }
            _ => Length::Free,
        }
    }

    /// A number that is part of the structure, such as a vertex.
    fn plain_number(&mut self, value: i128) -> NodeId {
        self.tree.add(Node::Number(NumberNode { value, simplest: value, item: None, bound: None }))
    }

    /// Reads from `low` to `high` elements.
    fn elements(
        &mut self,
        [low, high]: [i128; 2],
        rule: &Span,
        element: &mut dyn FnMut(&mut Self) -> Read,
    ) -> Read<Vec<NodeId>> {
        // An element can be empty, so the input's length alone does not limit the work.
        if high < low.max(0) || low > (self.text.len() + MOST_WORK) as i128 {
            return self.fail_at(self.position, rule, || {
                format!("the count is {} here, which cannot be", grouped(low.min(high)))
            });
        }
        let mut children = (0..low).map(|_| element(self)).collect::<Read<Vec<_>>>()?;
        while (children.len() as i128) < high && self.choose(2) == 0 {
            let start = self.position;
            let Some(child) = self.optional(|reader| {
                element(reader).and_then(|child| if reader.position > start { Ok(child) } else { Err(Failed) })
            }) else {
                self.choices[self.next_choice - 1][0] = 1;
                break;
            };
            children.push(child);
        }
        Ok(children)
    }

    fn list(&mut self, count: &Bounds, element: &mut dyn FnMut(&mut Self) -> Read) -> Read {
        let (range, length) = (self.range(count)?, self.length_of(Some(count)));
        let children = self.elements(range, &count.span, element)?;
        Ok(self.tree.add(Node::List(ListNode { children, length, vertices: None })))
    }

    fn block(&mut self, lines: &[Line]) -> Read {
        let line = |line: &Line| match line {
            Line::Items(items) => self.line(items),
            Line::Repeat(repeat) => self.repeat(repeat),
            Line::Either { forms, .. } => self.either(forms),
        };
        let children = lines.iter().map(line).collect::<Read<_>>()?;
        Ok(self.tree.add(Node::Fixed(children)))
    }

    fn repeat(&mut self, Repeat { count, body, span }: &Repeat) -> Read {
        let range = count.as_ref().map_or(Ok([1, i128::MAX]), |count| self.range(count))?;
        let (length, mut turns) = (self.length_of(count.as_ref()), Vec::new());
        self.depth += 1;
        let children = self.elements(range, span, &mut |reader| {
            let start = reader.position;
            reader.block(body).inspect(|_| turns.extend((reader.depth == 1).then_some(start..reader.position)))
        })?;
        self.depth -= 1;
        turns.truncate(children.len());
        self.tree.turns.extend(turns);
        Ok(self.tree.add(Node::List(ListNode { children, length, vertices: None })))
    }

    fn either(&mut self, forms: &[Vec<Line>]) -> Read {
        // Trying a form must not disturb the choices that are being replayed.
        let (mark, later_choices) = (self.mark(), self.choices.split_off(self.next_choice));
        let mut fitting = Vec::new();
        for (index, form) in forms.iter().enumerate() {
            fitting
                .extend(self.optional(|reader| reader.block(form)).map(|_| (std::cmp::Reverse(self.position), index)));
            self.undo(&mark);
            self.choices.truncate(mark.next_choice);
        }
        self.choices.extend(later_choices);
        fitting.sort_unstable();
        let taken = if fitting.len() > 1 { self.choose(fitting.len()) } else { 0 };
        let &(_, index) = fitting.get(taken).ok_or(Failed)?;
        let children = vec![self.plain_number(index as i128), self.block(&forms[index])?];
        Ok(self.tree.add(Node::Fixed(children)))
    }
}
