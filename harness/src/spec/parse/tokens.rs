//! Splits one line of a spec into tokens.

use crate::spec::syntax::{Mistake, Span};
use crate::text::escape;

/// The limit on tokens also limits how deep an expression can be.
const MOST_TOKENS: usize = 300;
const SYMBOLS: [&str; 13] = ["..", "<=", "<", "=", ",", "(", ")", "+", "-", "**", "*", "/", "^"];

#[derive(Clone, PartialEq)]
pub enum Token {
    /// The digits as one integer, and the power of ten to multiply it by.
    Number(i128, i32),
    Word(String),
    Text(String),
    Symbol(&'static str),
    End,
}

/// Chinese and Japanese keyboards, and pasted statements, have other forms of the usual signs.
fn plain_form(character: char) -> char {
    match character {
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(u32::from(character) - 0xfee0).unwrap_or(character),
        '“' | '”' => '"',
        '‘' | '’' => '\'',
        '−' | '–' => '-',
        '×' | '·' | '⋅' => '*',
        _ => character,
    }
}

/// `start` is the line's position in the spec. The last token is always [`Token::End`].
pub fn tokens(line: &str, start: usize) -> Result<Vec<(Token, Span)>, Mistake> {
    let (mut tokens, mut rest) = (Vec::new(), line);
    loop {
        let end_of_last = start + line.len() - rest.len();
        rest = rest.trim_start_matches(|c: char| c.is_whitespace() || ['\u{feff}', '\u{200b}'].contains(&c));
        let at = start + line.len() - rest.len();
        let Some(first) = rest.chars().next().filter(|&first| plain_form(first) != '#') else {
            tokens.push((Token::End, end_of_last..end_of_last));
            return Ok(tokens);
        };
        let (token, length) =
            token(rest, first).map_err(|mistake| Mistake { span: at..at + mistake.span.end, ..mistake })?;
        tokens.push((token, at..at + length));
        rest = &rest[length..];
        if tokens.len() > MOST_TOKENS {
            return Err(Mistake::new(&(at..at + length), "this line is too long")
                .help("for many items alike, write array(100, 1..9)"));
        }
    }
}

/// The token at the start of `rest`, and its length in bytes.
fn token(rest: &str, first: char) -> Result<(Token, usize), Mistake> {
    let plain = String::from_iter(rest.chars().take(64).map(plain_form));
    let bytes_of = |characters: usize| rest.chars().take(characters).map(char::len_utf8).sum();
    if plain.starts_with(['"', '\'']) {
        return text(rest, first);
    } else if plain.starts_with(|c: char| c.is_ascii_digit()) {
        let (token, length) = number(&plain);
        return token
            .map(|token| (token, bytes_of(length)))
            .map_err(|mistake| Mistake { span: 0..bytes_of(length), ..mistake });
    } else if plain.starts_with(|c: char| c.is_alphabetic() || c == '_') {
        let word = String::from_iter(plain.chars().take_while(|&c| c.is_alphanumeric() || c == '_'));
        let length = bytes_of(word.chars().count());
        return Ok((Token::Word(word), length));
    } else if first == '≤' {
        return Ok((Token::Symbol("<="), first.len_utf8()));
    }
    match SYMBOLS.into_iter().find(|symbol| plain.starts_with(symbol)) {
        Some("**") => Ok((Token::Symbol("^"), bytes_of(2))),
        Some(symbol) if !plain.starts_with("...") => Ok((Token::Symbol(symbol), bytes_of(symbol.len()))),
        _ => {
            let message = format!("`{}` has no meaning here", escape::line(first.to_string()));
            Err(Mistake::new(&(0..first.len_utf8()), message)
                .help("a range is written as 1..100, and text goes in quotes, as in \"add\""))
        }
    }
}

fn text(rest: &str, quote: char) -> Result<(Token, usize), Mistake> {
    let (mut text, mut characters) = (String::new(), rest.char_indices().skip(1).peekable());
    let is_end = |c: char| c == quote || !quote.is_ascii() && plain_form(c) == plain_form(quote);
    while let Some((at, character)) = characters.next() {
        if is_end(character) {
            return Ok((Token::Text(text), at + character.len_utf8()));
        } else if character.is_control() {
            break;
        }
        let escaped = characters.next_if(|&(_, next)| character == '\\' && (next == '\\' || is_end(next)));
        text.push(escaped.map_or(character, |(_, next)| next));
    }
    Err(Mistake::new(&(0..quote.len_utf8()), "this quote is never closed")
        .help("write text as \"add\"; a backslash in it is \\\\"))
}

/// Also returns how many characters the number has. A mistake's span is left to the caller.
fn number(plain: &str) -> (Result<Token, Mistake>, usize) {
    let digits_from =
        |start: usize| start + plain[start..].bytes().take_while(|&byte| byte.is_ascii_digit() || byte == b'_').count();
    let part_after = |end: usize, marks: &[&str]| {
        let mark = marks.iter().find(|mark| {
            plain[end..].strip_prefix(**mark).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
        });
        mark.map_or(end, |mark| digits_from(end + mark.len()))
    };
    let whole_end = digits_from(0);
    let fraction_end = part_after(whole_end, &["."]);
    let end = part_after(fraction_end, &["e", "E", "e-", "E-", "e+", "E+"]);
    let (whole, fraction) =
        (plain[..whole_end].replace('_', ""), plain[whole_end..fraction_end].replace(['_', '.'], ""));
    let power = if end > fraction_end { plain[fraction_end + 1..end].parse::<i8>().ok() } else { Some(0) };
    let token = match format!("{whole}{fraction}").parse().ok().zip(power) {
        _ if whole.len() > 1 && whole.starts_with('0') => Err(Mistake::new(&(0..0), "a number cannot start with 0")
            .help("a comma separates items, so write 100000 or 1e5, not 100,000")),
        Some((digits, power)) => Ok(Token::Number(digits, i32::from(power) - fraction.len() as i32)),
        None => Err(Mistake::new(&(0..0), "this number is too large")
            .help("the largest number is 2^64; for a longer one, write string(100, \"0-9\")")),
    };
    (token, end)
}
