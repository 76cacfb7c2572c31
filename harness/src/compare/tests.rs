use std::io::{self, Read};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Comparison, Explanation, Numbers, Spacing, Tolerance, compare};

const SPACINGS: [Spacing; 3] = [Spacing::Lines, Spacing::Tokens, Spacing::Exact];

fn by(spacing: Spacing) -> Comparison {
    Comparison { spacing, ..Comparison::default() }
}

fn within(error: f64, numbers: Numbers) -> Comparison {
    Comparison { tolerance: Some(Tolerance { numbers, ..Tolerance::either(error) }), ..by(Spacing::Tokens) }
}

fn matches(mut answer: &[u8], mut output: &[u8], rules: Comparison) -> bool {
    compare(&mut answer, &mut output, rules).unwrap().is_none()
}

fn explained(answer: &str, output: &str, rules: Comparison) -> Explanation {
    compare(&mut answer.as_bytes(), &mut output.as_bytes(), rules).unwrap().expect("a difference")
}

/// The diff as `expected|actual` rows, with the marked parts in brackets.
fn sketch(explanation: &Explanation) -> Vec<String> {
    let side = |line: &Option<super::mismatch::DiffLine>| match line {
        Some(line) if line.marked.is_empty() => format!("{}{}", line.before, line.after),
        Some(line) => format!("{}[{}]{}", line.before, line.marked, line.after),
        None => "~".to_owned(),
    };
    explanation.diff.iter().map(|row| format!("{}|{}", side(&row.expected), side(&row.actual))).collect()
}

#[test]
fn each_mode_forgives_what_it_says_and_no_more() {
    // The three results are for `lines`, `tokens` and `exact`.
    for (answer, output, accepted) in [
        ("17\n", "17\n", [true, true, true]),
        ("17\n", "17", [true, true, false]),
        ("17\n", "17 \n", [true, true, false]),
        ("17\n", "17\r\n", [true, true, false]),
        ("17\n", "17\n\n \n", [true, true, false]),
        ("17\n", "17 \r\n\r\n", [true, true, false]),
        ("17\n", "17\r", [false, true, false]),
        ("17\n", "17\r\r\n", [false, true, false]),
        ("17\r\n", "17\r \n", [false, true, false]),
        ("17\n", "\n17\n", [false, true, false]),
        ("17\n", " 17\n", [false, true, false]),
        ("17\n", "17\t\n", [false, true, false]),
        ("1 2", "1\n2", [false, true, false]),
        ("1 2", "1  2", [false, true, false]),
        ("1\n2", "1\n\n2", [false, true, false]),
        ("1 2", "12", [false; 3]),
        ("17\n", "1", [false; 3]),
        ("17\n", "170\n", [false; 3]),
        ("17\n", "17\n\0", [false; 3]),
        ("17\n", "", [false; 3]),
        ("", "0", [false; 3]),
        ("yes", "YES", [false; 3]),
    ] {
        assert_eq!(
            SPACINGS.map(|spacing| matches(answer.as_bytes(), output.as_bytes(), by(spacing))),
            accepted,
            "{answer:?} {output:?}"
        );
    }
}

#[test]
fn a_tolerance_applies_to_finite_numbers_only() {
    for (answer, output, accepted) in [
        ("0.3", "0.300001", true),
        ("0.3", "0.3000011", false),
        ("1e9", "1000000900.0", true),
        ("1", "1.0000001", true),
        ("1000000000", "1000000001", false),
        ("0", "inf", false),
        ("inf", "0", false),
        ("inf", "inf", true),
        ("inf", "1e999", false),
        ("1.5", "nan", false),
        ("nan", "1.5", false),
        ("nan", "nan", true),
        ("1.5", "1.5x", false),
        ("0.0", "", false),
        ("16.0", "0x10", false),
    ] {
        assert_eq!(
            matches(answer.as_bytes(), output.as_bytes(), within(1e-6, Numbers::Fractions)),
            accepted,
            "{answer} {output}"
        );
    }
    assert!(matches(b"1000000000", b"1000000001", within(1e-6, Numbers::Decimal)));
    assert!(matches(b"-12", b"-0X1.8p3", within(0.0, Numbers::DecimalOrHexadecimal)));
    assert!(!matches(b"0", b"0x", within(0.0, Numbers::DecimalOrHexadecimal)));
}

#[test]
fn invisible_differences_are_drawn() {
    let exact = |output| sketch(&explained("17\n", output, by(Spacing::Exact)));
    assert_eq!(exact("17"), ["17[↵]|17"]);
    assert_eq!(exact("17 \n"), ["17[↵]|17[·↵]"]);
    assert_eq!(exact("17\r\n"), ["17[↵]|17[\\r↵]"]);
    let wrapped = explained("1 2", "1\n2", by(Spacing::Lines));
    assert_eq!(sketch(&wrapped)[0], "1[·]2|1[↵]");
    assert!(wrapped.hint.unwrap().contains("only white space differs"));
    assert!(explained("1 2", "1\n3", by(Spacing::Lines)).hint.is_none());
}

#[test]
fn missing_and_extra_lines_are_aligned() {
    let lines = |answer, output| explained(answer, output, by(Spacing::Lines));
    assert_eq!(sketch(&lines("a\nb\nc\n", "a\nc\n")), ["a|a", "[b]|~", "c|c"]);
    assert_eq!(sketch(&lines("a\nb\n", "a")), ["a|a", "[b]|~"]);
    assert_eq!(sketch(&lines("12\n17\n", "12\n12\n")), ["12|12", "[17]|[12]"]);
    let extra = lines("a", "a\nb\n").mismatch;
    assert_eq!((extra.line, &*extra.expected, &*extra.actual), (2, "", "b"));
    let short = explained("1 2 3\n", "1 2\n", by(Spacing::Tokens)).mismatch;
    assert_eq!((short.line, &*short.expected, &*short.actual), (1, "1 2 3", "1 2"));
}

#[test]
fn what_is_left_out_is_counted() {
    let numbers = |wrong: fn(u32) -> bool| {
        (1..=10_000).map(|n| format!("{}\n", if wrong(n) { 0 } else { n })).collect::<String>()
    };
    let one = explained(&numbers(|_| false), &numbers(|n| n == 4323), by(Spacing::Lines));
    assert_eq!(sketch(&one), ["4321|4321", "4322|4322", "[4323]|[0]", "4324|4324", "4325|4325"]);
    assert_eq!((one.mismatch.line, one.left_out.unwrap()), (4323, "5,675 more lines, none of them wrong".to_owned()));
    let many = explained(&numbers(|_| false), &numbers(|n| n <= 200), by(Spacing::Lines));
    assert_eq!(many.left_out.unwrap(), "9,994 more lines, 194 of them wrong");
}

#[test]
fn a_wrong_token_in_a_huge_line_is_given_by_position() {
    let line = |wrong| (1..=1_000_000).map(|n| format!("{} ", if n == wrong { 0 } else { n })).collect::<String>();
    let mismatch = explained(&line(0), &line(765_432), by(Spacing::Lines)).mismatch;
    assert_eq!((mismatch.line, mismatch.token), (1, Some(765_432)));
    assert!(mismatch.actual.contains("765431 0 765433") && mismatch.actual.len() < 250, "{}", mismatch.actual);
}

/// The rules as the manual states them, on whole texts.
fn naive(answer: &[u8], output: &[u8], rules: Comparison) -> bool {
    let is_space = |c: char| " \t\n\x0b\x0c\r".contains(c);
    let pieces = |bytes: &[u8]| {
        let mut text = String::from_utf8_lossy(bytes).into_owned();
        if rules.ignore_case {
            text.make_ascii_lowercase();
        }
        if rules.spacing == Spacing::Lines {
            let lines: Vec<_> = text.lines().map(|line| line.trim_end_matches(' ')).collect();
            text = lines.join("\n").trim_end_matches('\n').to_owned();
        }
        let chars: Vec<_> = text.chars().collect();
        let runs = chars.chunk_by(|a, b| is_space(*a) == is_space(*b)).map(String::from_iter);
        runs.filter(|run| rules.spacing != Spacing::Tokens || !run.starts_with(is_space)).collect::<Vec<_>>()
    };
    let near = |a: &str, b: &str| match (rules.tolerance, a.parse::<f64>(), b.parse::<f64>()) {
        (Some(tolerance), Ok(x), Ok(y)) if (a.contains('.') || b.contains('.')) && a.len().max(b.len()) < 4096 => {
            x.is_finite() && y.is_finite() && (x - y).abs() <= tolerance.absolute * x.abs().max(1.0)
        }
        _ => false,
    };
    let (answer, output) = (pieces(answer), pieces(output));
    answer.len() == output.len() && answer.iter().zip(&output).all(|(a, b)| a == b || near(a, b))
}

/// A reader that returns its bytes in pieces. If bit `n` of `cuts` is set, a piece ends after byte `n`, and the bits
/// repeat.
struct Chunked<'a> {
    bytes: &'a [u8],
    cuts: u64,
}

impl Read for Chunked<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let piece = if self.cuts == 0 { usize::MAX } else { self.cuts.trailing_zeros() as usize + 1 };
        let piece = piece.min(buffer.len());
        let length = self.bytes.read(&mut buffer[..piece])?;
        self.cuts = self.cuts.rotate_right(length as u32);
        Ok(length)
    }
}

fn streamed(answer: &[u8], output: &[u8], cuts: (u64, u64), rules: Comparison) -> Option<(u64, Vec<String>)> {
    let found =
        compare(&mut Chunked { bytes: answer, cuts: cuts.0 }, &mut Chunked { bytes: output, cuts: cuts.1 }, rules)
            .unwrap();
    found.map(|explanation| {
        assert!(explanation.diff.iter().any(|row| row.differs));
        (explanation.mismatch.line, sketch(&explanation))
    })
}

fn any_rules() -> impl Strategy<Value = Comparison> {
    (0..3usize, any::<bool>(), any::<bool>()).prop_map(|(spacing, ignore_case, tolerant)| Comparison {
        spacing: SPACINGS[spacing],
        ignore_case,
        tolerance: tolerant.then(|| Tolerance::either(0.0731)),
    })
}

/// Two texts that are mostly alike, because unrelated texts would differ at their first byte.
fn near_pair(most_pieces: usize) -> impl Strategy<Value = (Vec<u8>, Vec<u8>)> {
    let piece = || {
        prop::sample::select(&["", " ", " ", "\n", "\n", "\r", "\t", "\x0b", "\0", "1", "2", ".", "a", "A", "é"][..])
    };
    let pair = (piece(), prop::option::weighted(0.2, piece())).prop_map(|(a, b)| (a, b.unwrap_or(a)));
    prop::collection::vec(pair, 0..=most_pieces).prop_map(|pairs| {
        let (answer, output): (String, String) = pairs.into_iter().unzip();
        (answer.into(), output.into())
    })
}

/// The same tokens with different gaps, and an occasional typo.
fn respaced_pair() -> impl Strategy<Value = (String, String)> {
    let gap = || prop::sample::select(&[" ", " ", "\n", "\n", "\t", " \n"][..]);
    let typo = prop::option::weighted(0.03, prop::sample::select(&["1", "\0", "!"][..]));
    let pair = (any::<u64>(), 0..64u32, gap(), gap(), typo);
    let pair = pair.prop_map(|(n, shift, a, b, typo)| {
        (format!("{}{a}", n >> shift), format!("{}{}{b}", n >> shift, typo.unwrap_or("")))
    });
    prop::collection::vec(pair, 0..20).prop_map(|pairs| pairs.into_iter().unzip())
}

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(17), failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn every_split_of_short_streams_agrees_with_the_naive_comparison((answer, output) in near_pair(5), rules in any_rules()) {
        let whole = streamed(&answer, &output, (0, 0), rules);
        prop_assert_eq!(whole.is_none(), naive(&answer, &output, rules));
        for answer_cuts in 0..1 << answer.len().saturating_sub(1) {
            for output_cuts in 0..1 << output.len().saturating_sub(1) {
                prop_assert_eq!(&streamed(&answer, &output, (answer_cuts, output_cuts), rules), &whole);
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(20_000))]

    #[test]
    fn respaced_numbers_agree_with_the_naive_comparison((answer, output) in respaced_pair(), rules in any_rules()) {
        prop_assert_eq!(matches(answer.as_bytes(), output.as_bytes(), rules), naive(answer.as_bytes(), output.as_bytes(), rules));
    }

    #[test]
    fn longer_streams_agree_with_the_naive_comparison((answer, output) in near_pair(24), cuts: (u64, u64), rules in any_rules()) {
        let whole = streamed(&answer, &output, (0, 0), rules);
        prop_assert_eq!(whole.is_none(), naive(&answer, &output, rules));
        prop_assert_eq!(streamed(&answer, &output, cuts, rules), whole);
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn the_edges_of_the_buffer_make_no_difference(
        (answer, output) in near_pair(12),
        filler in prop::sample::select(&["x", "1 ", "\n", " "][..]),
        length in prop_oneof![4085..4100usize, 131_060..131_080usize],
        rules in any_rules(),
    ) {
        let [answer, output] = [answer, output].map(|end| filler.bytes().cycle().take(length).chain(end).collect::<Vec<_>>());
        prop_assert_eq!(streamed(&answer, &output, (0, 0), rules).is_none(), naive(&answer, &output, rules));
    }
}
