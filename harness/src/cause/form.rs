//! Recognises right values in the wrong form.

use encoding_rs::{BIG5, EUC_KR, Encoding, GBK, SHIFT_JIS, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};

use super::finding::{Finding, Kind, Notes};
use super::subject::{Attempt, Build, Subject};
use crate::error::Result;
use crate::judging::Example;
use crate::report::formats::clip_end;
use crate::scoring::Verdict;
use crate::text::{count, escape};

/// The encodings in which old editors on Windows save a source file.
const OLD_ENCODINGS: [&Encoding; 7] = [GBK, BIG5, SHIFT_JIS, EUC_KR, WINDOWS_1251, WINDOWS_1252, WINDOWS_1250];

/// Returns whether the form is the cause.
pub fn look(subject: &Subject, build: &Build, first: &Attempt, notes: &mut Notes) -> Result<bool> {
    let texts = subject.whole.answer.as_deref().zip(first.output.as_deref());
    let of_output = || texts.and_then(|(answer, output)| fault_of_output(str::from_utf8(answer).ok()?, output));
    let message = fault_of_case(subject, build)?.or_else(of_output);
    let is_found = message.is_some();
    notes.add(message.map(|message| Finding::new(Kind::Format, message)));
    if !is_found && texts.is_some() {
        notes
            .ruled_out
            .push("the form of the output: it is not only spacing, letter case, rounding or extra lines".to_owned());
    }
    Ok(is_found)
}

/// Runs the solution on a copy of the case that has no odd characters.
fn fault_of_case(subject: &Subject, build: &Build) -> Result<Option<String>> {
    let Example { input, answer } = &subject.whole;
    let (clean_input, clean_answer) = (cleaned(input), answer.as_deref().and_then(cleaned));
    for (file, found) in [("input", &clean_input), ("answer", &clean_answer)] {
        let Some((_, line, odd)) = found else { continue };
        let text = |clean: &Option<(String, _, _)>| clean.as_ref().map(|(text, ..)| text.clone().into_bytes());
        let example = Example {
            input: text(&clean_input).unwrap_or_else(|| input.clone()),
            answer: text(&clean_answer).or_else(|| answer.clone()),
        };
        let looks = plain_form(*odd).map_or("cannot be seen".to_owned(), |plain| format!("only looks like `{plain}`"));
        return Ok((subject.run_alone(build, &example)?.judgement.verdict() == Verdict::Ac).then(|| {
            format!(
                "The case is at fault. Line {line} of its {file} has the character U+{:04X}, which {looks}.\n\
                 The solution passes when such characters are replaced. Type that part of the case again.",
                u32::from(*odd)
            )
        }));
    }
    Ok(None)
}

/// The ASCII character for a look-alike, or for any full-width one.
fn plain_form(c: char) -> Option<char> {
    let narrow = ('！'..='～').contains(&c).then(|| char::from_u32(u32::from(c) - 0xfee0)).flatten();
    escape::look_alike(c).or(narrow).or(['–', '—'].contains(&c).then_some('-'))
}

/// The text without odd characters, and the line and the character of the first. `None` if there is none.
fn cleaned(text: &[u8]) -> Option<(String, usize, char)> {
    let text = str::from_utf8(text).ok()?;
    let is_odd = |c: char| !c.is_ascii() && (escape::is_invisible(c) || plain_form(c).is_some());
    let (at, odd) = text.char_indices().find(|&(_, c)| is_odd(c))?;
    let clean = text.chars().filter_map(|c| if is_odd(c) { plain_form(c) } else { Some(c) }).collect();
    Some((clean, text[..at].matches('\n').count() + 1, odd))
}

fn fault_of_output(answer: &str, output: &[u8]) -> Option<String> {
    let Ok(output) = str::from_utf8(output) else {
        let is_it =
            |encoding: &&'static Encoding| words(&encoding.decode_without_bom_handling(output).0) == words(answer);
        let name = OLD_ENCODINGS.into_iter().find(is_it)?.name();
        return Some(format!(
            "The text is right, but it is in the encoding {name}, and the answer is in UTF-8. Save the source file as UTF-8."
        ));
    };
    let (expected, printed) = (words(answer), words(output));
    if expected.is_empty() || printed.is_empty() {
        return None;
    }
    let right = |fault: &str| Some(format!("The values are right, but {fault}"));
    if expected == printed {
        return right("the spaces or the line ends between them are not.");
    } else if expected.concat() == printed.concat()
        && (printed.len() == output.lines().count() || expected.len() == answer.lines().count())
        && expected.len() != printed.len()
    {
        return match printed.len() < expected.len() {
            true => right("the spaces between them are missing."),
            false => Some(
                "The characters are right, but there are spaces or line ends where the answer has none.".to_owned(),
            ),
        };
    } else if pieces_by_line(answer) == pieces_by_line(output) {
        return right("the spaces around the punctuation are not.");
    } else if let Some((_, line, odd)) = cleaned(output.as_bytes()).filter(|(clean, ..)| words(clean) == expected) {
        return right(&format!(
            "line {line} of the output has the character U+{:04X}. Look for it in the source.",
            u32::from(odd)
        ));
    } else if let Some(fault) = fault_in_each_word(&expected, &printed) {
        return right(&fault);
    } else if without_punctuation(answer) == without_punctuation(output) {
        return right("the brackets, commas or quotes around them are not.");
    }
    extra_lines(answer, output)
        .or_else(|| extra_words(&expected, &printed))
        .map(|extra| format!("The whole answer is in the output, but {extra}"))
}

fn words(text: &str) -> Vec<&str> {
    text.split_ascii_whitespace().collect()
}

/// Each line as its words, numbers and punctuation marks, so that `Case #1: 5` and `Case #1:5` are the same.
fn pieces_by_line(text: &str) -> Vec<Vec<&[u8]>> {
    let is_in_a_word = |byte: &u8| !byte.is_ascii_punctuation() || b"+-.".contains(byte);
    let pieces = |line| {
        let words = words(line).into_iter();
        Vec::from_iter(words.flat_map(|word| word.as_bytes().chunk_by(|a, b| is_in_a_word(a) && is_in_a_word(b))))
    };
    text.lines().map(pieces).filter(|line| !line.is_empty()).collect()
}

fn without_punctuation(text: &str) -> Vec<&str> {
    text.split(|c: char| c.is_ascii_whitespace() || "[](){},'\"".contains(c)).filter(|word| !word.is_empty()).collect()
}

fn fault_in_each_word(expected: &[&str], printed: &[&str]) -> Option<String> {
    let differing = Vec::from_iter(expected.iter().zip(printed).filter(|(expected, printed)| expected != printed));
    let is_of_case = |(expected, printed): &(&&str, &&str)| expected.to_lowercase() == printed.to_lowercase();
    let is_of_form = |pair: &(&&str, &&str)| is_of_case(pair) || are_same_when_rounded(pair.0, pair.1);
    let first @ (one, other) =
        differing.first().filter(|_| expected.len() == printed.len() && differing.iter().all(is_of_form))?;
    let what = if is_of_case(first) { "the capital and small letters are not" } else { "the number of digits is not" };
    Some(format!("{what}. The answer has `{}` where the output has `{}`.", clip_end(one, 30), clip_end(other, 30)))
}

/// Whether two numbers have different numbers of digits, and the longer one rounds to the shorter one.
fn are_same_when_rounded(one: &str, other: &str) -> bool {
    let last_place = |number: &str| {
        let (digits, exponent) = number.split_once(['e', 'E']).unwrap_or((number, "0"));
        let decimals = digits.split_once('.').map_or(0, |(_, decimals)| decimals.len() as i32);
        Some((number.parse::<f64>().ok()?, exponent.parse::<i32>().ok()?.checked_sub(decimals)?))
    };
    let Some(((one, place), (other, other_place))) = last_place(one).zip(last_place(other)) else { return false };
    // Above this, a floating-point number has lost digits, and no format brings them back.
    if one.abs() >= 2f64.powi(53) {
        return false;
    }
    let allowed = 0.500_001 * 10f64.powi(place.max(other_place));
    // An integer that is far from the fraction is more likely the result of an integer division.
    let is_near = place.max(other_place) < 0 || (one - other).abs() <= one.abs() * 1e-5;
    one == other && (place != other_place || one == 0.0)
        || place != other_place && (one - other).abs() <= allowed && is_near
}

/// The items of `printed` that are left over, if it holds all of `expected` in order.
fn left_over<'a, T: PartialEq>(expected: &[T], printed: &'a [T]) -> Option<Vec<(usize, &'a T)>> {
    let mut expected = expected.iter().peekable();
    let extra = Vec::from_iter(printed.iter().enumerate().filter(|(_, item)| expected.next_if_eq(item).is_none()));
    (expected.next().is_none() && !extra.is_empty()).then_some(extra)
}

fn extra_lines(answer: &str, output: &str) -> Option<String> {
    let lines = |text| Vec::from_iter(str::lines(text).map(words).filter(|line| !line.is_empty()));
    let (expected, printed) = (lines(answer), lines(output));
    let extra = left_over(&expected, &printed)?;
    // Among many numbers, the few of a short answer can turn up by chance.
    let has_words = |(_, line): &(usize, &Vec<&str>)| line.iter().any(|word| word.parse::<f64>().is_err());
    let is_at_the_end = printed.ends_with(&expected) && expected.len() > 1;
    let is_clear =
        extra.iter().all(has_words) || is_at_the_end || expected.len() >= 5 && extra.len() <= expected.len() * 2;
    let example = clip_end(&extra[0].1.join(" "), 40);
    is_clear.then(|| {
        format!(
            "the output also has {}, such as `{example}`. Print debug lines to stderr, or remove them.",
            count(extra.len(), "more line")
        )
    })
}

/// A prompt such as `Enter n:`, or a label before the answer.
fn extra_words(expected: &[&str], printed: &[&str]) -> Option<String> {
    let extra = left_over(expected, printed)?;
    let is_word = |(_, word): &(usize, &&str)| !word.contains(|c: char| c.is_ascii_digit()) && !expected.contains(word);
    let example = Vec::from_iter(extra.iter().take(4).map(|(_, word)| **word)).join(" ");
    extra.iter().all(is_word).then(|| {
        format!("the output also has other words, such as `{}`. Print only the answer.", clip_end(&example, 40))
    })
}

#[cfg(test)]
mod tests {
    use super::fault_of_output;

    #[test]
    fn right_values_in_the_wrong_form_are_recognised() {
        for (answer, output, wanted) in [
            ("1 2\n", &b"1\n2\n"[..], "spaces or the line ends"),
            ("1 2 3\n", b"123\n", "spaces between them are missing"),
            ("Case #1: 5\n", b"Case #1:5\n", "spaces around the punctuation"),
            ("YES\nNO\n", b"Yes\nNO\n", "capital and small letters"),
            ("1234.567891\n", b"1234.57\n", "number of digits"),
            ("1234567.00\n", b"1.23457e+06\n", "number of digits"),
            ("3\n", b"3.0\n", "number of digits"),
            ("1 2\n", b"[1, 2]\n", "brackets"),
            ("5\n", b"n = 3\n5\n", "1 more line, such as `n = 3`"),
            ("5\n", b"Enter n: 5\n", "other words, such as `Enter n:`"),
            ("无解\n", b"\xce\xde\xbd\xe2\n", "GBK"),
            ("-1\n", "\u{2212}1\n".as_bytes(), "U+2212"),
        ] {
            let found = fault_of_output(answer, output).unwrap_or_default();
            assert!(found.contains(wanted), "{answer:?}: {found}");
        }
    }

    #[test]
    fn wrong_values_are_not_taken_for_a_wrong_form() {
        for (answer, output) in [
            ("1.50\n", "1.49\n"),
            ("2.4\n", "2\n"),
            ("0.333333\n", "0.34\n"),
            ("12 3\n", "1 23\n"),
            ("-1\n", "1\n"),
            ("2\n", "1\n2\n3\n"),
            ("1 2\n", "1 5 2\n"),
            ("1000000000000000001\n", "1000000000000000000\n"),
            ("1000000000000000001\n", "1e+18\n"),
            ("5\n", ""),
        ] {
            assert_eq!(fault_of_output(answer, output.as_bytes()), None, "{answer:?} against {output:?}");
        }
    }
}
