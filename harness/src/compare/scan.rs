//! Finds the first difference. Both streams are read as gaps of white space and tokens, in turn.

use std::io;

use super::comparison::{Comparison, Spacing};
use super::cursor::Cursor;
use super::token::{
    LONGEST_NUMBER, common_prefix, gap_end, is_space, same_short_token, same_text, same_token, token_end,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Difference {
    Gap,
    Token,
}

/// Leaves both cursors at the difference. Neither may start inside a token.
pub fn scan(answer: &mut Cursor, output: &mut Cursor, rules: Comparison) -> io::Result<Option<Difference>> {
    loop {
        let identical = &answer.ahead()[..common_prefix(answer.ahead(), output.ahead())];
        // What a CR means depends on the byte after it.
        let whole_tokens =
            identical.iter().rposition(|&byte| is_space(byte) && byte != b'\r').map_or(0, |space| space + 1);
        answer.advance_with(output, whole_tokens);

        let (in_answer, in_output) = matching_prefix(answer.ahead(), output.ahead(), &rules);
        answer.advance(in_answer);
        output.advance(in_output);

        if !match_gap(answer, output, rules.spacing)? {
            return Ok(Some(Difference::Gap));
        }
        if (answer.peek()?, output.peek()?) == (None, None) {
            return Ok(None);
        }
        if !match_token(answer, output, &rules)? {
            return Ok(Some(Difference::Token));
        }
    }
}

/// The fast path: how many of the buffered bytes of each side certainly match. It stops before anything that needs more
/// input or the full rules.
fn matching_prefix(answer: &[u8], output: &[u8], rules: &Comparison) -> (usize, usize) {
    let (mut a, mut b) = (0, 0);
    loop {
        while rules.spacing == Spacing::Tokens
            && let Some(length) = same_short_token(&answer[a..], &output[b..])
        {
            (a, b) = (a + length, b + length);
        }
        let (a_start, b_start) = (gap_end(answer, a), gap_end(output, b));
        let (a_end, b_end) = (token_end(answer, a_start), token_end(output, b_start));
        let matching = a_end < answer.len()
            && b_end < output.len()
            && (rules.spacing == Spacing::Tokens || answer[a..a_start] == output[b..b_start])
            && same_token(&answer[a_start..a_end], &output[b_start..b_end], rules);
        if !matching {
            return (a, b);
        }
        (a, b) = (a_end, b_end);
    }
}

fn match_gap(answer: &mut Cursor, output: &mut Cursor, spacing: Spacing) -> io::Result<bool> {
    if spacing == Spacing::TokensByLine {
        return match_line_ends(answer, output);
    } else if spacing == Spacing::Tokens {
        answer.skip_while(is_space)?;
        output.skip_while(is_space)?;
    }
    loop {
        if spacing == Spacing::Lines {
            skip_cr_of_crlf(answer)?;
            skip_cr_of_crlf(output)?;
        }
        let (expected, actual) = (answer.peek()?, output.peek()?);
        if !expected.is_some_and(is_space) && !actual.is_some_and(is_space) {
            return Ok(true);
        } else if expected == actual {
            let rest = answer.ahead().iter().zip(output.ahead()).skip(1);
            let same = 1 + rest.take_while(|&(&a, &b)| a == b && is_space(a) && a != b'\r').count();
            answer.advance(same);
            output.advance(same);
        } else if spacing == Spacing::Exact || !reach_line_ends(answer, output)? {
            return Ok(false);
        }
    }
}

/// Whether two gaps have the same number of line ends. At the end of a stream, the number does not matter.
fn match_line_ends(answer: &mut Cursor, output: &mut Cursor) -> io::Result<bool> {
    loop {
        answer.skip_while(|byte| byte != b'\n' && is_space(byte))?;
        output.skip_while(|byte| byte != b'\n' && is_space(byte))?;
        match (answer.peek()?, output.peek()?) {
            (Some(b'\n'), Some(b'\n')) => {
                answer.advance(1);
                output.advance(1);
            }
            (None, _) | (_, None) => return match_gap(answer, output, Spacing::Tokens),
            (expected, actual) => return Ok(expected != Some(b'\n') && actual != Some(b'\n')),
        }
    }
}

/// Returns whether a CR was skipped. A CR without an LF is not a line end, and is not ignored.
fn skip_cr_of_crlf(cursor: &mut Cursor) -> io::Result<bool> {
    cursor.read_until(|ahead| !matches!(ahead, [] | [b'\r']))?;
    let found = cursor.ahead().starts_with(b"\r\n");
    cursor.advance(found.into());
    Ok(found)
}

/// Skips what `lines` ignores. Returns whether both cursors are then at a line end, or both at the very end.
fn reach_line_ends(answer: &mut Cursor, output: &mut Cursor) -> io::Result<bool> {
    skip_padding(answer, |byte| byte == b' ')?;
    skip_padding(output, |byte| byte == b' ')?;
    if answer.peek()?.is_none() || output.peek()?.is_none() {
        skip_padding(answer, |byte| byte == b' ' || byte == b'\n')?;
        skip_padding(output, |byte| byte == b' ' || byte == b'\n')?;
    }
    Ok(matches!((answer.peek()?, output.peek()?), (Some(b'\n'), Some(b'\n')) | (None, None)))
}

fn skip_padding(cursor: &mut Cursor, is_padding: impl Fn(u8) -> bool) -> io::Result<()> {
    loop {
        cursor.skip_while(&is_padding)?;
        if !skip_cr_of_crlf(cursor)? {
            return Ok(());
        }
    }
}

fn match_token(answer: &mut Cursor, output: &mut Cursor, rules: &Comparison) -> io::Result<bool> {
    let length = |ahead: &[u8]| token_end(&ahead[..ahead.len().min(LONGEST_NUMBER)], 0);
    let enough = |ahead: &[u8]| ahead.len() >= LONGEST_NUMBER || length(ahead) < ahead.len();
    answer.read_until(enough)?;
    output.read_until(enough)?;
    let (a, b) = (length(answer.ahead()), length(output.ahead()));
    if a.max(b) == LONGEST_NUMBER {
        return match_long_token(answer, output, rules.ignore_case);
    }
    let same = same_token(&answer.ahead()[..a], &output.ahead()[..b], rules);
    if same {
        answer.advance(a);
        output.advance(b);
    }
    Ok(same)
}

fn match_long_token(answer: &mut Cursor, output: &mut Cursor, ignore_case: bool) -> io::Result<bool> {
    loop {
        let ended = (answer.peek()?.is_none_or(is_space), output.peek()?.is_none_or(is_space));
        if ended.0 || ended.1 {
            return Ok(ended.0 && ended.1);
        }
        let (expected, actual) = (answer.ahead(), output.ahead());
        let length = token_end(&expected[..expected.len().min(actual.len())], 0);
        let same = if same_text(&expected[..length], &actual[..length], ignore_case) {
            length
        } else {
            (0..length).take_while(|&at| same_text(&expected[at..=at], &actual[at..=at], ignore_case)).count()
        };
        answer.advance(same);
        output.advance(same);
        if same < length {
            return Ok(false);
        }
    }
}
