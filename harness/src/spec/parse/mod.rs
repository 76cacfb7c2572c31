//! Parses a spec's lines and blocks. Each mistake is reported at its place, with an example.

mod expressions;
mod items;
mod tokens;

use super::syntax::{Item, Kind, Line, Mistake, Repeat, Span, Sum, Syntax};
use crate::text::nearest;
use tokens::Token;

const DEEPEST_BLOCK: usize = 16;
const SUM_EXAMPLE: &str = "write sum n <= 200000, with one name";

type Parsed<T> = Result<T, Mistake>;

struct Parser {
    syntax: Syntax,
    /// The lines that are still to be parsed, last first.
    lines: Vec<Vec<(Token, Span)>>,
    /// The rest of the current line, last first.
    tokens: Vec<(Token, Span)>,
    /// Where the last token that was taken ends.
    position: usize,
    /// The names that an expression may use here.
    visible: Vec<usize>,
    has_open_repeat: bool,
}

pub fn parse(text: &str) -> Parsed<Syntax> {
    let (mut lines, mut start) = (Vec::new(), 0);
    for line in text.split_inclusive(['\n', '\r']) {
        lines.push(tokens::tokens(line, start)?);
        start += line.len();
    }
    lines.retain(|tokens| tokens.len() > 1);
    lines.reverse();
    let mut parser = Parser {
        syntax: Syntax::default(),
        lines,
        tokens: Vec::new(),
        position: 0,
        visible: Vec::new(),
        has_open_repeat: false,
    };
    let (lines, ending) = parser.block(0)?;
    if let Some((word, span)) = ending {
        let opening = if word == "or" { "`either`" } else { "`repeat` or `either`" };
        return Err(Mistake::new(&span, format!("this `{word}` has no {opening} above it"))
            .help("remove it, or start a block, as with repeat n"));
    } else if lines.is_empty() {
        return Err(Mistake::new(&(0..0), "this spec describes no input yet")
            .help("write one line for each line of the input, such as n = 1..100"));
    }
    parser.attach_sums()?;
    Ok(Syntax { lines, ..parser.syntax })
}

/// `end` or `or`, and where it stands.
type ClosingWord = (String, Span);

impl Parser {
    fn peek(&self) -> &Token {
        self.tokens.last().map_or(&Token::End, |(token, _)| token)
    }

    fn peek_second(&self) -> Option<&Token> {
        self.tokens.iter().rev().nth(1).map(|(token, _)| token)
    }

    fn span(&self) -> Span {
        self.tokens.last().map_or(self.position..self.position, |(_, span)| span.clone())
    }

    fn take(&mut self) -> Token {
        self.position = self.span().end;
        self.tokens.pop().map_or(Token::End, |(token, _)| token)
    }

    fn accept(&mut self, symbol: &'static str) -> bool {
        *self.peek() == Token::Symbol(symbol) && self.take() != Token::End
    }

    fn expect(&mut self, symbol: &'static str, example: &str) -> Parsed<()> {
        if self.accept(symbol) { Ok(()) } else { Err(self.missing(&format!("`{symbol}`"), example)) }
    }

    fn missing(&self, what: &str, example: &str) -> Mistake {
        Mistake::new(&self.span(), format!("{what} is missing here")).help(example)
    }

    fn end_line(&mut self, example: &str) -> Parsed<()> {
        match self.peek() {
            Token::End => Ok(()),
            _ => Err(Mistake::new(&self.span(), "the line should end before this").help(example)),
        }
    }

    fn new_id(&mut self) -> usize {
        self.syntax.ids += 1;
        self.syntax.ids - 1
    }

    /// Parses lines up to `end`, `or` or the end of the text. Returns them, with the word that ended them.
    fn block(&mut self, depth: usize) -> Parsed<(Vec<Line>, Option<ClosingWord>)> {
        let (mut lines, outer_names) = (Vec::new(), self.visible.len());
        while let Some(tokens) = self.lines.pop() {
            self.tokens = tokens.into_iter().rev().collect();
            let (span, is_name) = (self.span(), self.peek_second() == Some(&Token::Symbol("=")));
            let keyword = match self.peek() {
                Token::Word(word) if !is_name => word.to_lowercase(),
                _ => String::new(),
            };
            if depth == DEEPEST_BLOCK {
                return Err(Mistake::new(&span, "there are too many blocks inside one another"));
            }
            match keyword.as_str() {
                "end" | "or" => {
                    self.take();
                    self.end_line(&format!("`{keyword}` stands alone on its line"))?;
                    self.visible.truncate(outer_names);
                    return Ok((lines, Some((keyword, span))));
                }
                "repeat" => lines.push(self.repeat(depth)?),
                "either" => lines.push(self.either(depth)?),
                "sum" => self.sum()?,
                _ => lines.push(self.items()?),
            }
        }
        Ok((lines, None))
    }

    /// Parses a block that `opening` starts. Returns its lines, and whether `or` ended it.
    fn inner_block(&mut self, opening: &Span, depth: usize) -> Parsed<(Vec<Line>, Option<Span>)> {
        match self.block(depth + 1)? {
            (_, None) => Err(Mistake::new(opening, "this block has no `end`")
                .help("write end on a line of its own, after the block's last line")),
            (lines, Some((_, span))) if lines.is_empty() => {
                Err(Mistake::new(&span, "there is no line in the block that ends here")
                    .help("put at least one line above it, such as 1..100"))
            }
            (lines, Some((word, span))) => Ok((lines, (word == "or").then_some(span))),
        }
    }

    fn repeat(&mut self, depth: usize) -> Parsed<Line> {
        let start = self.span().start;
        self.take();
        let count = (*self.peek() != Token::End).then(|| self.count()).transpose()?;
        let span = start..self.position;
        self.end_line("write repeat n, with the lines to repeat below it, and then end")?;
        if count.is_none() && (depth > 0 || std::mem::replace(&mut self.has_open_repeat, true)) {
            let message = "only one `repeat`, outside all blocks, can go on until the input ends";
            return Err(Mistake::new(&span, message).help("give this one a count, as in repeat n"));
        }
        match self.inner_block(&span, depth)? {
            (body, None) => Ok(Line::Repeat(Repeat { count, body, span })),
            (_, Some(or)) => Err(Mistake::new(&or, "this `or` is in a `repeat`, not in an `either`")
                .help("close the repeat with end first")),
        }
    }

    fn either(&mut self, depth: usize) -> Parsed<Line> {
        let (span, mut forms) = (self.span(), Vec::new());
        self.take();
        self.end_line("`either` stands alone on its line, with the first form below it")?;
        loop {
            let (form, or) = self.inner_block(&span, depth)?;
            forms.push(form);
            if or.is_none() {
                return Ok(Line::Either { id: self.new_id(), forms });
            }
        }
    }

    fn sum(&mut self) -> Parsed<()> {
        self.take();
        let span = self.span();
        let Token::Word(name) = self.take() else {
            return Err(Mistake::new(&span, "a name is missing here").help(SUM_EXAMPLE));
        };
        self.expect("<=", SUM_EXAMPLE)?;
        let limit = self.expression(0)?;
        self.end_line(SUM_EXAMPLE)?;
        if self.syntax.sums.iter().any(|sum| sum.name == name) {
            return Err(Mistake::new(&span, format!("the sum of {name} already has a limit"))
                .help("remove one of the two lines"));
        }
        self.syntax.sums.push(Sum { name, limit, span: span.start..self.position });
        Ok(())
    }

    /// A `sum` line may stand anywhere, so its name is looked up last.
    fn attach_sums(&mut self) -> Parsed<()> {
        let Syntax { names, sums, .. } = &mut self.syntax;
        for (index, Sum { name, limit, span }) in sums.iter().enumerate() {
            let Some(first) = names.iter().position(|known| known.text == *name) else {
                let help = match nearest(name, names.iter().map(|known| known.text.as_str())) {
                    Some(other) => format!("did you mean {other}?"),
                    None => format!("give a number this name, as in {name} = 1..100"),
                };
                return Err(Mistake::new(span, format!("no number is called {name}")).help(help));
            };
            if limit.names().iter().any(|used| *used >= first || !self.visible.contains(used)) {
                let message = format!("this limit may use only names that come before {name}, outside all blocks");
                return Err(Mistake::new(span, message).help(SUM_EXAMPLE));
            }
            names.iter_mut().filter(|known| known.text == *name).for_each(|known| known.sum = Some(index));
        }
        Ok(())
    }

    fn items(&mut self) -> Parsed<Line> {
        if self.tokens.iter().any(|(token, _)| matches!(token, Token::Symbol("<" | "<="))) {
            return Err(
                Mistake::new(&self.span(), "bounds are written as a range").help("for 1 <= n <= 100, write n = 1..100")
            );
        }
        let mut items = vec![self.item()?];
        while self.accept(",") {
            items.push(self.item()?);
        }
        if *self.peek() != Token::End {
            return Err(self.missing("a comma", "commas separate the items of a line, as in n = 1..10, m = 1..2*n"));
        }
        match items.iter().find(|item| item.has_own_lines()) {
            Some(item) if items.len() > 1 => {
                Err(Mistake::new(&item.span, "this takes several lines of input").help("put it on a line of its own"))
            }
            _ => Ok(Line::Items(items)),
        }
    }
}

impl Item {
    fn has_own_lines(&self) -> bool {
        matches!(self.kind, Kind::Grid(_) | Kind::Graph(_))
    }
}
