//! Parses expressions and ranges.

use super::tokens::Token;
use super::{Parsed, Parser};
use crate::spec::expression::{Expression, Interval, Operator};
use crate::spec::syntax::{Bounds, Mistake, Span};
use crate::text::nearest;

const LARGEST_INTEGER: i128 = 1 << 64;
const WORDS: [&str; 14] = [
    "repeat",
    "either",
    "end",
    "sum",
    "real",
    "choice",
    "string",
    "array",
    "permutation",
    "grid",
    "tree",
    "graph",
    "min",
    "max",
];

impl Parser {
    /// An expression, or a range of two. Its numbers are in units of the last of so many `digits`.
    pub(super) fn bounds(&mut self, digits: u32) -> Parsed<Bounds> {
        let start = self.span().start;
        let low = self.bound(digits)?;
        let high = if self.accept("..") { self.bound(digits)? } else { low.clone() };
        let bounds = Bounds { low, high, span: start..self.position };
        let [least, greatest] = self.interval(&bounds);
        if least > greatest {
            let mistake = Mistake::new(&bounds.span, "this range is empty, because it ends before it starts");
            return Err(mistake.help("the smaller end comes first, as in 1..100"));
        }
        Ok(bounds)
    }

    pub(super) fn count(&mut self) -> Parsed<Bounds> {
        let count = self.bounds(0)?;
        if self.interval(&count)[1] < 0 {
            return Err(Mistake::new(&count.span, "a count cannot be negative")
                .help("write a number, a name or a range, such as 1..10"));
        }
        Ok(count)
    }

    pub(super) fn interval(&self, bounds: &Bounds) -> Interval {
        let of_name = |name: usize| self.syntax.names[name].interval;
        [bounds.low.interval(&of_name)[0], bounds.high.interval(&of_name)[1]]
    }

    fn bound(&mut self, digits: u32) -> Parsed<Expression> {
        let start = self.span().start;
        let bound = self.expression(digits)?;
        let (span, largest) = (start..self.position, LARGEST_INTEGER.saturating_mul(10i128.pow(digits)));
        let is_constant = bound.names().is_empty();
        if is_constant && bound.evaluate(&[]).is_none_or(|value| value.abs() > largest) {
            let mistake = Mistake::new(&span, "this is larger than 2^64, has too many digits, or divides by zero");
            return Err(mistake.help("for a longer number, write string(100, \"0-9\")"));
        }
        Ok(bound)
    }

    pub(super) fn expression(&mut self, digits: u32) -> Parsed<Expression> {
        let mut sum = self.product(digits)?;
        while let Some(operator) = self.operator([("+", Operator::Add), ("-", Operator::Subtract)]) {
            sum = Expression::binary(operator, sum, self.product(digits)?);
        }
        Ok(sum)
    }

    fn operator(&mut self, choices: [(&'static str, Operator); 2]) -> Option<Operator> {
        choices.into_iter().find(|(symbol, _)| self.accept(symbol)).map(|(_, operator)| operator)
    }

    /// Only the first factor is in units of the last digit, so that the product is too.
    fn product(&mut self, digits: u32) -> Parsed<Expression> {
        let mut product = self.power(digits)?;
        while let Some(operator) = self.operator([("*", Operator::Multiply), ("/", Operator::Divide)]) {
            product = Expression::binary(operator, product, self.power(0)?);
        }
        Ok(product)
    }

    fn power(&mut self, digits: u32) -> Parsed<Expression> {
        if self.accept("-") {
            return Ok(Expression::binary(Operator::Subtract, Expression::Number(0), self.power(digits)?));
        } else if self.peek_second() != Some(&Token::Symbol("^")) && digits > 0 {
            return self.operand(digits);
        }
        let base = self.operand(0)?;
        let power = if self.accept("^") { Expression::binary(Operator::Power, base, self.power(0)?) } else { base };
        Ok(scaled(power, digits))
    }

    fn operand(&mut self, digits: u32) -> Parsed<Expression> {
        let span = self.span();
        match self.take() {
            Token::Number(value, power) => number(value, power + digits as i32, digits, &span).map(Expression::Number),
            Token::Symbol("(") => {
                let inner = self.expression(digits)?;
                self.expect(")", "each ( needs a ), as in n*(n-1)/2").map(|()| inner)
            }
            Token::Word(word) if ["min", "max"].contains(&word.as_str()) && self.accept("(") => {
                let operator = if word == "min" { Operator::Min } else { Operator::Max };
                let mut extreme = self.expression(digits)?;
                while self.accept(",") {
                    extreme = Expression::binary(operator, extreme, self.expression(digits)?);
                }
                self.expect(")", &format!("write {word}(n, 100)")).map(|()| extreme)
            }
            Token::Word(word) => Ok(scaled(Expression::Name(self.name(&word, &span)?), digits)),
            _ => Err(Mistake::new(&span, "a number or a name is missing here")
                .help("write a range with both its ends, as in 1..100 or 1..n")),
        }
    }

    fn name(&self, word: &str, span: &Span) -> Parsed<usize> {
        let names = &self.syntax.names;
        if let Some(&name) = self.visible.iter().find(|&&name| names[name].text == word) {
            return Ok(name);
        }
        let visible = self.visible.iter().map(|&name| names[name].text.as_str());
        let similar = visible.clone().find(|name| name.eq_ignore_ascii_case(word));
        let help = match similar.or_else(|| nearest(word, visible.chain(WORDS)).filter(|_| word.len() > 2)) {
            _ if names.iter().any(|name| name.text == word) => {
                "a name can be used only inside the block that gives it".to_owned()
            }
            _ if WORDS.contains(&word) => {
                format!("`{word}` cannot stand in a range or a count; an example is array(n, 1..100)")
            }
            Some(other) => format!("did you mean {other}?"),
            None if *self.peek() == Token::Symbol("(") => format!("the items are {}", WORDS[4..12].join(", ")),
            None => format!("give it a range first, as in {word} = 1..100; or for the text itself, write \"{word}\""),
        };
        Err(Mistake::new(span, format!("`{word}` is not known here")).help(help))
    }
}

fn scaled(integer: Expression, digits: u32) -> Expression {
    if digits == 0 {
        integer
    } else {
        Expression::binary(Operator::Multiply, integer, Expression::Number(10i128.pow(digits)))
    }
}

/// The value times ten to the `power`, which must be whole.
fn number(value: i128, power: i32, digits: u32, span: &Span) -> Parsed<i128> {
    let factor = 10i128.saturating_pow(power.unsigned_abs());
    match power {
        0.. => Ok(value.saturating_mul(factor)),
        _ if value % factor == 0 => Ok(value / factor),
        _ if digits == 0 => {
            Err(Mistake::new(span, "this is not a whole number").help("for decimals, write real(0.5..9.5, 2)"))
        }
        _ => Err(Mistake::new(span, format!("this has more than {digits} digits after the point"))
            .help("write real(0.001..1, 3)")),
    }
}
