//! Parses the items of a line.

use super::tokens::Token;
use super::{Parsed, Parser};
use crate::spec::syntax::{Array, Graph, GraphRules, Grid, Item, Kind, Mistake, Name, Number, Span};

const MOST_DIGITS: i128 = 18;

/// The items that have arguments, each with an example.
const EXAMPLES: [(&str, &str); 8] = [
    ("real", "real(0..1, 6)"),
    ("choice", "choice(\"add\", \"del\")"),
    ("string", "string(n, \"a-z\")"),
    ("array", "array(n, 1..100, distinct, sorted)"),
    ("permutation", "permutation(n)"),
    ("grid", "grid(n, m, \".#\", once = \"ST\")"),
    ("tree", "tree(n, weight = 1..100, base = 0)"),
    ("graph", "graph(n, m, connected, directed, acyclic, weight = 1..100, base = 0)"),
];

impl Parser {
    pub(super) fn item(&mut self) -> Parsed<Item> {
        let start = self.span().start;
        let kind = match (self.peek().clone(), self.peek_second()) {
            (Token::Word(name), Some(Token::Symbol("="))) => self.named(name)?,
            (Token::Text(_), _) => Kind::Choice(vec![self.word("write \"add\"")?]),
            (Token::Word(word), _) if self.visible.iter().all(|&name| self.syntax.names[name].text != word) => {
                match EXAMPLES.iter().find(|(name, _)| word.eq_ignore_ascii_case(name)) {
                    Some((name, example)) => self.call(name, &format!("write it as in {example}"))?,
                    None => self.integer()?,
                }
            }
            _ => self.integer()?,
        };
        Ok(Item { id: self.new_id(), kind, span: start..self.position })
    }

    fn integer(&mut self) -> Parsed<Kind> {
        Ok(Kind::Number(Number { name: None, bounds: self.bounds(0)?, digits: 0 }))
    }

    fn named(&mut self, text: String) -> Parsed<Kind> {
        let span = self.span();
        if self.visible.iter().any(|&name| self.syntax.names[name].text == text) {
            return Err(Mistake::new(&span, format!("the name {text} is already in use"))
                .help(format!("choose another, such as {text}2")));
        }
        self.tokens.truncate(self.tokens.len() - 2);
        if self.peek_second() == Some(&Token::Symbol("=")) {
            return Err(Mistake::new(&self.span(), "each name needs its own range").help("write n = 1..10, m = 1..10"));
        }
        match self.item()?.kind {
            Kind::Number(Number { name: None, bounds, digits: 0 }) => {
                self.visible.push(self.syntax.names.len());
                self.syntax.names.push(Name { text, interval: self.interval(&bounds), sum: None });
                Ok(Kind::Number(Number { name: self.visible.last().copied(), bounds, digits: 0 }))
            }
            // People name arrays and strings as the statement does. Such a name is only a comment.
            other => Ok(other),
        }
    }

    fn call(&mut self, name: &str, example: &str) -> Parsed<Kind> {
        self.take();
        self.expect("(", example)?;
        let kind = match name {
            "real" => self.real(example)?,
            "choice" => {
                let mut texts = vec![self.word(example)?];
                while self.accept(",") {
                    texts.push(self.word(example)?);
                }
                Kind::Choice(texts)
            }
            "string" => {
                let length = self.count()?;
                self.expect(",", example)?;
                let (span, alphabet) = (self.span(), self.alphabet(example)?);
                if alphabet.is_empty() {
                    return Err(Mistake::new(&span, "a string needs at least one letter to choose from").help(example));
                }
                Kind::String { length, alphabet }
            }
            "array" => self.array(example)?,
            "permutation" => Kind::Permutation(self.count()?),
            "grid" => self.grid(example)?,
            _ => self.graph(name == "tree", example)?,
        };
        self.expect(")", example).map(|()| kind)
    }

    fn real(&mut self, example: &str) -> Parsed<Kind> {
        // The bounds are read in units of the last digit, so the number of digits is needed first.
        let mut depth = 0;
        let ends_bounds = |token: &Token| {
            depth += i32::from(*token == Token::Symbol("(")) - i32::from(*token == Token::Symbol(")"));
            depth < 0 || depth == 0 && *token == Token::Symbol(",")
        };
        let mut tokens = self.tokens.iter().rev().map(|(token, _)| token);
        let digits = match (tokens.by_ref().any(ends_bounds), tokens.next()) {
            (true, Some(&Token::Number(digits @ 0..=MOST_DIGITS, 0))) => digits as u32,
            _ => {
                let message = format!("after its range, a decimal needs the number of digits, from 0 to {MOST_DIGITS}");
                return Err(Mistake::new(&self.span(), message).help(example));
            }
        };
        let bounds = self.bounds(digits)?;
        self.expect(",", example)?;
        self.take();
        Ok(Kind::Number(Number { name: None, bounds, digits }))
    }

    fn text(&mut self, example: &str) -> Parsed<String> {
        let missing = self.missing("text in quotes", example);
        if let Token::Text(text) = self.take() { Ok(text) } else { Err(missing) }
    }

    fn word(&mut self, example: &str) -> Parsed<String> {
        let (span, text) = (self.span(), self.text(example)?);
        if text.trim() != text {
            return Err(Mistake::new(&span, "a text cannot start or end with a space")
                .help("the judge puts one space between items"));
        }
        Ok(text)
    }

    /// `a-z` stands for a range of letters or digits. Any other `-` stands for itself.
    fn alphabet(&mut self, example: &str) -> Parsed<Vec<char>> {
        let (span, written) = (self.span(), Vec::from_iter(self.text(example)?.chars()));
        let (mut alphabet, mut rest) = (Vec::new(), &written[..]);
        let class = |c: char| {
            [c.is_ascii_lowercase(), c.is_ascii_uppercase(), c.is_ascii_digit(), c.is_alphabetic()]
                .iter()
                .position(|&is| is)
        };
        while let [first, after @ ..] = rest {
            let (last, after) = match after {
                ['-', last, after @ ..] if class(*first).is_some() && class(*first) == class(*last) => (*last, after),
                _ => (*first, after),
            };
            if last < *first {
                return Err(Mistake::new(&span, format!("{first}-{last} ends before it starts"))
                    .help(format!("write {last}-{first}")));
            }
            let known = std::collections::HashSet::<char>::from_iter(alphabet.iter().copied());
            alphabet.extend((*first..=last).filter(|letter| !known.contains(letter)));
            rest = after;
        }
        Ok(alphabet)
    }

    /// The next option, if there is one. It must be one of the `known`.
    fn option(&mut self, known: &[&'static str], example: &str) -> Parsed<Option<&'static str>> {
        if !self.accept(",") {
            return Ok(None);
        }
        let (span, token) = (self.span(), self.take());
        let found = known.iter().find(|option| token == Token::Word((**option).to_owned()));
        found
            .map(|&option| Some(option))
            .ok_or_else(|| Mistake::new(&span, format!("the options here are {}", known.join(", "))).help(example))
    }

    /// An item inside another. A name that it has is only for a `sum` line.
    fn inner_item(&mut self, example: &str) -> Parsed<Box<Item>> {
        let (outer_names, item) = (self.visible.len(), self.item()?);
        self.visible.truncate(outer_names);
        if item.has_own_lines() {
            return Err(
                Mistake::new(&item.span, "this takes several lines, so it cannot be inside another item").help(example)
            );
        }
        Ok(Box::new(item))
    }

    fn array(&mut self, example: &str) -> Parsed<Kind> {
        let count = self.count()?;
        self.expect(",", example)?;
        let mut array = Array { count, item: self.inner_item(example)?, distinct: false, sorted: false };
        while let Some(option) = self.option(&["distinct", "sorted"], example)? {
            *if option == "sorted" { &mut array.sorted } else { &mut array.distinct } = true;
        }
        if (array.distinct || array.sorted) && matches!(array.item.kind, Kind::Array(_) | Kind::Permutation(_)) {
            return Err(
                Mistake::new(&array.item.span, "only numbers and words can be distinct or sorted").help(example)
            );
        }
        Ok(Kind::Array(array))
    }

    fn grid(&mut self, example: &str) -> Parsed<Kind> {
        let rows = self.count()?;
        self.expect(",", example)?;
        let columns = self.count()?;
        self.expect(",", example)?;
        let (span, mut characters, mut once): (Span, _, _) = (self.span(), self.alphabet(example)?, Vec::new());
        while self.option(&["once"], example)?.is_some() {
            self.expect("=", example)?;
            once = self.alphabet(example)?;
        }
        characters.retain(|character| !once.contains(character));
        if characters.is_empty() && once.is_empty() {
            return Err(Mistake::new(&span, "a grid needs at least one character to choose from").help(example));
        }
        Ok(Kind::Grid(Grid { rows, columns, ordinary: characters.len(), characters: [characters, once].concat() }))
    }

    fn graph(&mut self, is_tree: bool, example: &str) -> Parsed<Kind> {
        let vertices = self.count()?;
        let edges = (!is_tree).then(|| self.expect(",", example).and_then(|()| self.count())).transpose()?;
        let rules = GraphRules { connected: is_tree, ..GraphRules::default() };
        let mut graph = Graph { vertices, edges, rules, weight: None, base: 1 };
        while let Some(option) = self.option(&["connected", "directed", "acyclic", "weight", "base"], example)? {
            match option {
                "connected" => graph.rules.connected = true,
                "directed" => graph.rules.directed = true,
                "acyclic" => graph.rules.acyclic = true,
                "weight" => graph.weight = Some(self.expect("=", example).and_then(|()| self.inner_item(example))?),
                _ => {
                    self.expect("=", example)?;
                    let span = self.span();
                    let Token::Number(base @ 0..=1, 0) = self.take() else {
                        return Err(Mistake::new(&span, "the first vertex is 0 or 1").help(example));
                    };
                    graph.base = base;
                }
            }
        }
        Ok(Kind::Graph(graph))
    }
}
