//! A spec after it has been parsed.

use std::ops::Range;

use super::expression::{Expression, Interval};

/// A range of bytes in the spec's text.
pub type Span = Range<usize>;

/// Something that is wrong with a spec.
#[derive(Debug)]
pub struct Mistake {
    pub span: Span,
    pub message: String,
    pub help: Option<String>,
}

#[derive(Default)]
pub struct Syntax {
    pub lines: Vec<Line>,
    /// Expressions refer to a name by its index here.
    pub names: Vec<Name>,
    pub sums: Vec<Sum>,
    /// How many items and `either` blocks there are. Each has an id below this.
    pub ids: usize,
}

pub struct Name {
    pub text: String,
    /// All the values that it could ever have.
    pub interval: Interval,
    /// The index of the `sum` line that limits its total.
    pub sum: Option<usize>,
}

pub struct Sum {
    pub name: String,
    pub limit: Expression,
    pub span: Span,
}

pub enum Line {
    /// A grid or a graph is the only item of its line.
    Items(Vec<Item>),
    Repeat(Repeat),
    Either {
        id: usize,
        forms: Vec<Vec<Line>>,
    },
}

pub struct Repeat {
    /// `None` means until the input ends.
    pub count: Option<Bounds>,
    pub body: Vec<Line>,
    pub span: Span,
}

/// `LOW..HIGH`, or one expression that is both.
#[derive(Clone)]
pub struct Bounds {
    pub low: Expression,
    pub high: Expression,
    pub span: Span,
}

pub struct Item {
    pub id: usize,
    pub kind: Kind,
    pub span: Span,
}

pub enum Kind {
    Number(Number),
    Choice(Vec<String>),
    String { length: Bounds, alphabet: Vec<char> },
    Array(Array),
    Permutation(Bounds),
    Grid(Grid),
    Graph(Graph),
}

/// An integer or a decimal. A decimal is kept as an integer, in units of its last digit.
pub struct Number {
    pub name: Option<usize>,
    pub bounds: Bounds,
    pub digits: u32,
}

pub struct Array {
    pub count: Bounds,
    pub item: Box<Item>,
    pub distinct: bool,
    pub sorted: bool,
}

pub struct Grid {
    pub rows: Bounds,
    pub columns: Bounds,
    /// The ordinary characters, and then those that stand in exactly one cell.
    pub characters: Vec<char>,
    pub ordinary: usize,
}

pub struct Graph {
    pub vertices: Bounds,
    /// `None` for a tree.
    pub edges: Option<Bounds>,
    pub rules: GraphRules,
    pub weight: Option<Box<Item>>,
    /// The number of the first vertex.
    pub base: i128,
}

#[derive(Clone, Copy, Default)]
pub struct GraphRules {
    pub connected: bool,
    pub directed: bool,
    pub acyclic: bool,
}

impl Mistake {
    pub fn new(span: &Span, message: impl Into<String>) -> Self {
        Self { span: span.clone(), message: message.into(), help: None }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}

impl Bounds {
    pub fn is_fixed(&self) -> bool {
        self.low == self.high
    }

    /// The two ends, given the value of each name. `None` after a division by zero or an overflow.
    pub fn evaluate(&self, values: &[i128]) -> Option<[i128; 2]> {
        Some([self.low.evaluate(values)?, self.high.evaluate(values)?])
    }

    /// The name that gives this count all by itself, as in `n` or `n-1`.
    pub fn counter(&self) -> Option<usize> {
        self.low.only_name().filter(|_| self.is_fixed())
    }
}

impl Item {
    /// The counts of this item, and of the items in it.
    pub fn counts(&self) -> Vec<&Bounds> {
        let (own, inner) = match &self.kind {
            Kind::Number(_) | Kind::Choice(_) => (vec![], None),
            Kind::String { length: count, .. } | Kind::Permutation(count) => (vec![count], None),
            Kind::Array(Array { count, item, .. }) => (vec![count], Some(item)),
            Kind::Grid(Grid { rows, columns, .. }) => (vec![rows, columns], None),
            Kind::Graph(Graph { vertices, edges, weight, .. }) => {
                ([vertices].into_iter().chain(edges).collect(), weight.as_ref())
            }
        };
        own.into_iter().chain(inner.into_iter().flat_map(|item| item.counts())).collect()
    }
}

impl Line {
    /// Calls `visit` for each of the lines, and for each line in their blocks.
    pub fn walk<'a>(lines: &'a [Self], visit: &mut dyn FnMut(&'a Self)) {
        for line in lines {
            visit(line);
            match line {
                Self::Items(_) => {}
                Self::Repeat(Repeat { body, .. }) => Self::walk(body, visit),
                Self::Either { forms, .. } => forms.iter().for_each(|form| Self::walk(form, visit)),
            }
        }
    }

    /// The counts on this line itself.
    pub fn counts(&self) -> Vec<&Bounds> {
        match self {
            Self::Items(items) => items.iter().flat_map(Item::counts).collect(),
            Self::Repeat(Repeat { count, .. }) => count.iter().collect(),
            Self::Either { .. } => Vec::new(),
        }
    }
}

impl GraphRules {
    /// The fewest and the most edges that such a graph can have.
    pub fn edge_limits(self, vertices: i128) -> [i128; 2] {
        let spanning = (vertices - 1).max(0);
        let most = match (self.directed, self.acyclic) {
            (false, true) => spanning,
            (true, false) => vertices.saturating_mul(spanning),
            _ => vertices.saturating_mul(spanning) / 2,
        };
        [if self.connected { spanning } else { 0 }, most]
    }
}

/// Writes an integer, or a decimal that is given in units of its last digit.
pub fn write_number(out: &mut Vec<u8>, value: i128, digits: u32) {
    use std::io::Write;
    let (sign, unit) = (if value < 0 { "-" } else { "" }, 10u128.pow(digits));
    _ = match (digits, i64::try_from(value)) {
        // Printing 128 bits is slower.
        (0, Ok(small)) => write!(out, "{small}"),
        (0, Err(_)) => write!(out, "{value}"),
        _ => write!(out, "{sign}{}.{:02$}", value.unsigned_abs() / unit, value.unsigned_abs() % unit, digits as usize),
    };
}

pub fn write_character(out: &mut Vec<u8>, character: char) {
    out.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
}
