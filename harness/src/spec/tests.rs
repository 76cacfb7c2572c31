use std::path::Path;

use proptest::prelude::*;

use super::{Sample, Size, Spec, guess};
use crate::error::Error;

const SPECS: [&str; 14] = [
    "t = 1..10000\nrepeat t\nn = 2..200000, m = n-1..min(200000, n*(n-1)/2)\narray(n, -1e9..1e9)\n\
     graph(n, m, connected, weight = 1..100)\nend\nsum n <= 200000",
    "repeat\ngrid(2, 3, \"*\", once = \"AB \")\nend",
    "grid(3, 3, \"\", once = \"123456789\")",
    "n = 1..50, q = 1..50\narray(n, 1..2^64, sorted)\nrepeat q\neither\n\"add\", l = 1..n-1, r = l+1..n\nor\n\"ask\", 1..n\nor\n\"undo\"\nend\nend",
    "n = 0..9\narray(n, 1..10, distinct)\npermutation(n)\nstring(n, \"a-c\")\narray(0..2, string(1..2, \"xy\"), distinct, sorted)",
    "n = 1..30\ntree(n, base = 0, weight = real(-0.5..n, 2))\nm = 0..500\ngraph(n, m, directed, acyclic)",
    "n = 1..20, m = 0..n*n\ngraph(n, m, directed, connected)\ngraph(n, 0..n, acyclic)\n\"end\"",
    "r = 1..9, c = 2..9\ngrid(r, c, \".# \", once = \"ST\")\nchoice(\"go left\", \"go\", \"stop\")",
    "repeat\nn = 1..5\narray(2*n, x = 0..100)\nend\n0\nsum x <= 300",
    "repeat 1..4\n1..9\nend\n1..9\narray(1..3, 5..9), array(1..2, 1..6)",
    "k = 0..10\narray(2^k, 0..1)\ntree(2..6)\ngrid(1..3, 1..3, \"01\")",
    "t = 1..50\nrepeat t\nn = 1..9, m = 1..9\nrepeat n\nk = 0..m, array(k, 1..m, distinct, sorted)\nend\nend\nsum n <= 60\nsum k <= 70",
    "n = 1..1e18, k = 1..n\nstring(1..20, \"a-z \")",
    "n = 3..6\nrepeat n\narray(n, -5..5)\nend\neither\n1\nor\n1\n2..3\nend",
];

fn parse(text: &str) -> Result<Spec, Error> {
    Spec::parse(Path::new("input.spec"), text.to_owned())
}

fn spec(text: &str) -> Spec {
    parse(text).unwrap()
}

fn generated(spec: &Spec, seed: u64, size: Size) -> String {
    String::from_utf8(spec.generate(seed, size).unwrap()).unwrap()
}

fn numbers(text: &str) -> Vec<i128> {
    text.split_whitespace().filter_map(|word| word.parse().ok()).collect()
}

/// The smallest input that the shrinker finds, and how many it tried.
fn shrunk(spec: &Spec, input: &str, fails: impl Fn(&str) -> bool) -> (String, usize) {
    let (mut smallest, mut tries) = (input.to_owned(), 0);
    let finished = spec.shrink(input.as_bytes(), &mut |candidate| {
        assert!(spec.check(candidate.as_bytes()).is_ok(), "{candidate}");
        tries += 1;
        Some(fails(candidate).then(|| candidate.clone_into(&mut smallest)).is_some())
    });
    assert_eq!(finished, Some(true));
    (smallest, tries)
}

proptest! {
#[test]
fn whatever_is_generated_is_accepted(text in prop::sample::select(&SPECS[..]), seed: u64, size in 1u64..60) {
    let spec = spec(text);
    for size in [Size::UpTo(size), Size::Exactly(size)] {
        let input = generated(&spec, seed, size);
        prop_assert!(spec.check(input.as_bytes()).is_ok(), "{:?} in\n{input}", spec.check(input.as_bytes()));
    }
}

#[test]
fn whatever_it_shrinks_to_is_accepted(text in prop::sample::select(&SPECS[..]), seed: u64, size in 1u64..12) {
    let (spec, fails) = (spec(text), |text: &str| !xxhash_rust::xxh3::xxh3_64_with_seed(text.as_bytes(), seed).is_multiple_of(3));
    let smallest = shrunk(&spec, &generated(&spec, seed, Size::UpTo(size)), fails).0;
    prop_assert!(spec.check(smallest.as_bytes()).is_ok());
}

/// Pieces of specs are swapped into one another. `PROPTEST_CASES` makes this a long search for a panic.
#[test]
fn a_damaged_spec_is_refused_or_works(
    texts in prop::array::uniform2(prop::sample::select(&SPECS[..])),
    cuts in prop::collection::vec((any::<prop::sample::Index>(), any::<prop::sample::Index>(), 0usize..6, 0usize..6), 1..3),
    seed: u64,
) {
    let [mut text, other] = texts.map(|text| Vec::from_iter(text.chars()));
    for (at, from, removed, added) in cuts {
        let (at, from) = (at.index(text.len()), from.index(other.len()));
        text.splice(at..text.len().min(at + removed), other[from..].iter().copied().take(added));
    }
    if let Ok(spec) = parse(&String::from_iter(text))
        && let Ok(input) = spec.generate(seed, Size::UpTo(4))
    {
        _ = spec.check(&input[..input.len() / 2]);
        _ = spec.check(&input);
    }
}

}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(24))]

    #[test]
    fn a_guess_fits_what_it_was_made_from(text in prop::sample::select(&SPECS[..]), seed: u64) {
        let sample = |turn: u64| Sample { input: generated(&spec(text), seed ^ turn, Size::UpTo(4)).into(), answer_lines: None };
        let samples = [0, 1].map(sample);
        if let Some(guess) = guess(&samples, Path::new("input.spec")) {
            prop_assert!(samples.iter().all(|sample| guess.check(&sample.input).is_ok()));
        }
    }
}

#[test]
fn an_input_depends_only_on_the_spec_the_seed_and_the_size() {
    let all = SPECS.map(|text| generated(&spec(text), 7, Size::UpTo(30))).concat();
    assert_eq!(xxhash_rust::xxh3::xxh3_64(all.as_bytes()), 9_658_763_007_238_535_515);
}

#[test]
fn the_size_caps_counts_and_keeps_values_close() {
    let spec = spec("n = 1..1e5\narray(2*n, -1e9..1e9)");
    for seed in 0..200 {
        let values = numbers(&generated(&spec, seed, Size::UpTo(8)));
        assert!(
            values[0] <= 4 && values[1..].iter().max().unwrap() - values[1..].iter().min().unwrap() < 20,
            "{values:?}"
        );
    }
}

#[test]
fn max_reaches_the_bounds_and_the_sums_in_one_test_or_in_many() {
    let spec = spec("t = 1..100\nrepeat t\nn = 1..700\narray(n, 1..9)\nend\nsum n <= 2000");
    let shape = |seed| {
        let input = generated(&spec, seed, Size::Max);
        let sizes = Vec::from_iter(input.lines().skip(1).step_by(2).map(|line| numbers(line)[0]));
        (sizes.len(), sizes.iter().sum::<i128>(), *sizes.iter().max().unwrap())
    };
    assert_eq!([1, 2].map(shape), [(3, 2000, 700), (100, 2000, 20)]);
    for text in &SPECS[1..] {
        (1..=12).for_each(|seed| {
            assert!(self::spec(text).check(&self::spec(text).generate(seed, Size::Max).unwrap()).is_ok(), "{text}")
        });
    }
}

#[test]
fn inputs_vary_as_a_setter_would_vary_them() {
    let has = |text: &str, test: &dyn Fn(&str) -> bool| {
        (0..300).any(|seed| test(&generated(&spec(text), seed, Size::UpTo(20))))
    };
    let array_is = |test: fn(Vec<i128>) -> bool| has("array(12, 1..1000)", &|input| test(numbers(input)));
    assert!(array_is(|values| values == [1; 12]) && array_is(|values| values == [1000; 12]));
    assert!(array_is(|values| values.is_sorted() && values[11] - values[0] > 9));
    assert!(array_is(|values| values.iter().rev().is_sorted() && values[0] - values[11] > 9));
    let degree = |input: &str| (1..=12).map(|vertex| numbers(input).iter().filter(|&&end| end == vertex).count()).max();
    assert!(has("tree(12)", &|input| degree(input) == Some(2)) && has("tree(12)", &|input| degree(input) == Some(11)));
    assert!(['.', '#'].iter().all(|cell| has("grid(5, 5, \".#\")", &|input| !input.contains(*cell))));
    assert!([0, 15].iter().all(|edges| has("m = 0..15\ngraph(6, m)", &|input| numbers(input)[0] == *edges)));
}

#[test]
fn one_wrong_test_among_500_shrinks_to_a_few_small_values() {
    let spec = spec("t = 1..500\nrepeat t\nn = 1..100\narray(n, -1e9..1e9)\nend");
    let test = |index: usize| if index == 316 { "4\n-70 -5000 -123456 -9\n" } else { "3\n5 -8 900\n" };
    let input = format!("500\n{}", String::from_iter((0..500).map(test)));
    let fails = |input: &str| {
        input
            .lines()
            .skip(2)
            .step_by(2)
            .any(|line| numbers(line).len() > 1 && numbers(line).iter().all(|value| *value < 0))
    };
    let (smallest, tries) = shrunk(&spec, &input, fails);
    assert!(smallest == "1\n2\n-1 -1\n" && tries < 60, "{smallest} after {tries}");
}

#[test]
fn shrinking_keeps_graphs_grids_and_indices_whole() {
    let has_degree_3 =
        |input: &str| (1..40).any(|vertex| numbers(input)[1..].iter().filter(|&&end| end == vertex).count() > 2);
    let trees = spec("n = 1..100\ntree(n)");
    assert_eq!(numbers(&shrunk(&trees, &generated(&trees, 1, Size::Exactly(39)), has_degree_3).0)[0], 4);
    let graphs = spec("n = 1..30, m = n-1..n*(n-1)/2\ngraph(n, m, connected, weight = 1..99)");
    let has_cycle = |input: &str| numbers(input)[1] >= numbers(input)[0];
    assert_eq!(numbers(&shrunk(&graphs, &generated(&graphs, 1, Size::Exactly(20)), has_cycle).0)[..2], [3, 3]);
    let grids = spec("r = 1..9, c = 1..9\ngrid(r, c, \".#\", once = \"S\")");
    assert_eq!(shrunk(&grids, "3 4\n.#..\n#.S#\n..#.\n", |input| input.contains("S#")).0, "1 2\nS#\n");
    let queries = spec("n = 1..9\narray(n, 0..99)\ni = 1..n");
    assert_eq!(
        shrunk(&queries, "5\n3 9 77 4 8\n3\n", |input| numbers(input)[*numbers(input).last().unwrap() as usize] > 50).0,
        "1\n51\n1\n"
    );
}

#[test]
fn a_spec_may_be_typed_in_any_way() {
    let clean = generated(&spec("n = 1..200000, k = 1..n\nstring(n, \"a#\")"), 3, Size::UpTo(9));
    for text in [
        "\u{feff}n=1..2e5,k=1..n # sizes\r\n\r\n\tstring( n,'a#' )\r\n",
        "n\u{a0}= 1 .. 2*10^5， k = 1..n\rs = string（n，“a#”）",
        "n = 1..200_000, k = 1..min(n, 2×10**5)\nstring(n, \"a#\")",
    ] {
        assert_eq!(generated(&spec(text), 3, Size::UpTo(9)), clean, "{text}");
    }
}

#[test]
fn a_mistake_is_shown_at_its_line_with_an_example() {
    for (text, line, words) in [
        ("n = 1..9\narray(m, 1..9)", 2, "`m` is not known"),
        ("1 <= n <= 9", 1, "written as a range"),
        ("n = 1..100,000", 1, "cannot start with 0"),
        ("n = 1..9 m = 1..9", 1, "a comma is missing"),
        ("n = 9..1", 1, "range is empty"),
        ("n = 1..2^65", 1, "larger than 2^64"),
        ("n = 1..9\nrepeat n\n1..9", 2, "no `end`"),
        ("repeat 2\nn = 1..9\nend\narray(n, 0)", 4, "`n` is not known"),
        ("n = 1..9, tree(n)", 1, "several lines"),
        ("n = 1..9\n\ngraph(n, n, conected)", 3, "the options here"),
        ("n = 1..9\nsum m <= 5", 2, "no number is called m"),
        ("# nothing", 1, "no input yet"),
        ("n = 5..9\narray(n, 1..3, distinct)", 2, "at most 3"),
        ("t = 5..9\nrepeat t\nn = 3..9\nend\nsum n <= 10", 5, "add up to more"),
        ("graph(3, 1, connected)", 1, "at least 2 edges"),
        ("array(1e12, 1..9)", 1, "256 MiB"),
        ("repeat 1e8\narray(1000, 1..9)\nend", 1, "256 MiB"),
        ("grid(1e5, 1e5, \".\")", 1, "256 MiB"),
    ] {
        let Err(Error::Located(mistake)) = parse(text).and_then(|spec| spec.generate(1, Size::UpTo(5))) else {
            panic!("{text}")
        };
        let found = text[..mistake.span.start].matches('\n').count() + 1;
        assert!(found == line && mistake.message.contains(words) && mistake.help.is_some(), "{text}: {mistake:?}");
    }
}

#[test]
fn a_misfit_has_its_line_and_column() {
    let spec = spec("t = 1..9\nrepeat t\nn = 1..4\narray(n, 1..9, distinct)\ntree(n)\nend\nsum n <= 5");
    assert!(spec.check(b"2 \r\n\r\n1\r\n7\r\n2\r\n 3  4\r\n2 1").is_ok());
    for (input, expected) in [
        ("1\n2\n3 10\n1 2\n", "line 3, column 3: `10` is not in 1..9 (input.spec:4)"),
        ("1\n2\n3 3\n1 2\n", "line 3, column 3: `3` is in the array twice"),
        ("1\n2\n3\n4\n1 2\n", "line 3, column 2: the line ends where a number should be"),
        ("1\n1\n3 4\n", "line 3, column 3: the line should end here"),
        ("1\n3\n1 2 3\n1 2\n2 1\n", "line 5, column 1: this edge is there twice"),
        ("1\n1\n03\n", "line 3, column 1: `03` is not a plain integer"),
        ("2\n1\n3\n", "line 4, column 1: the input ends"),
        ("1\n1\n3\n1\n", "line 4, column 1: the input should end"),
        ("2\n2\n1 2\n1 2\n4\n", "line 5, column 1: the sum of n is now 6"),
    ] {
        let message = spec.explain(&spec.check(input.as_bytes()).unwrap_err());
        assert!(message.starts_with(expected), "{message}");
    }
}

#[test]
fn each_usual_format_is_guessed() {
    for (inputs, answer_lines, expected) in [
        (&["5\n3 -1 4 1 50\n"][..], 1, "n = 1..10; array(n, -100..100)"),
        (&["2\n3\n7 2 9\n2\n40 4\n"], 2, "t = 1..10; repeat t; n = 1..10; array(n, 1..100); end"),
        (&["10 20\n7 3\n5 55\n"], 3, "repeat; a = 1..10, b = 1..100; end"),
        (&["2\n15 6\n3\n7 8 9\n0\n"], 2, "repeat; n = 1..10; array(n, 1..100); end; \"0\""),
        (&["4\n2 4 1 3\n"], 1, "n = 1..10; permutation(n)"),
        (&["6\n011010\n", "2\n11\n"], 1, "n = 1..10; string(n, \"01\")"),
        (&["hello\n", "competitive\n"], 1, "string(1..100, \"a-z\")"),
        (&["3 4\nS..#\n.#..\n...T\n"], 1, "n = 1..10, m = 1..10; grid(n, m, \".#\", once = \"ST\")"),
        (&["* A\n**B\n", "A B\n***\n"], 1, "grid(2, 3, \"*\", once = \" AB\")"),
        (&["* A\n**B\n", "A B\n***\nB*\n*A*\n"], 0, "repeat; grid(2, 3, \"*\", once = \" AB\"); end"),
        (&["4\n1 2 50\n3 1 7\n3 4 9\n"], 1, "n = 2..10; tree(n, weight = 1..100)"),
        (&["4 4\n1 2\n2 3\n3 1\n3 4\n"], 1, "n = 2..10, m = n-1..min(10, n*(n-1)/2); graph(n, m, connected)"),
        (
            &["5 3\n9 20 3 7 7\n1 3\n2 2\n4 5\n"],
            3,
            "n = 1..10, m = 1..10; array(n, 1..100); repeat m; l = 1..n, r = l..n; end",
        ),
        (
            &["4 3\n9 20 3 7\nadd 2 50\nask 4\nadd 1 7\n"],
            1,
            "n = 1..10, m = 1..10; array(n, 1..100); repeat m; either; \"add\", 1..n, 1..100; or; \"ask\", 1..n; end; end",
        ),
    ] {
        let samples = Vec::from_iter(
            inputs.iter().map(|input| Sample { input: input.as_bytes().into(), answer_lines: Some(answer_lines) }),
        );
        let guess = guess(&samples, Path::new("input.spec")).unwrap();
        let lines = Vec::from_iter(guess.text.lines().filter(|line| !line.starts_with('#')).map(str::trim));
        assert!(guess.is_guessed() && lines.join("; ") == expected, "{inputs:?} gave\n{}", guess.text);
    }
}

#[test]
fn tests_can_be_taken_out_as_whole_inputs() {
    let counted = spec("t = 1..9\nrepeat t\nn = 1..3\narray(n, 1..9)\nend");
    let tests = counted.split(b"3\n1\n5\n\n2\n6 7\n1\n8").unwrap();
    assert_eq!((tests.count(), tests.text(1)), (3, &b"2\n6 7\n"[..]));
    assert_eq!(tests.only(&[1, 2]), b"2\n2\n6 7\n1\n8\n");
    assert_eq!(spec("repeat\n1..9\nend\n0").split(b"4\n5\n0\n").unwrap().only(&[1]), b"5\n0\n");
    assert!(spec("n = 1..3\nrepeat n\narray(n, 0..1)\nend").split(b"2\n0 1\n1 0\n").is_none());
}
