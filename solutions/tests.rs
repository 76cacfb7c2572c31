//! Drives the shipped programs as a judge would, and holds them to the known tables and to naive
//! searches that share no code with them. This is one file because a folder here is a puzzle.

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};
use std::fs;
use std::hash::Hash;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::LazyLock;
use std::thread;

macro_rules! program {
    ($name:literal) => {
        env!(concat!("CARGO_BIN_EXE_", $name))
    };
}

const CARD_SOLUTIONS: [&str; 2] = [program!("card-swap-bfs"), program!("card-swap-dfs")];
const CUBE_SOLUTIONS: [&str; 3] = [
    program!("planar-cube-bfs"),
    program!("planar-cube-dfs"),
    program!("planar-cube-bidirectional"),
];
const MOVES_SOLUTIONS: [&str; 2] = [
    program!("planar-cube-moves-bfs"),
    program!("planar-cube-moves-dfs"),
];
const GREEDY: &str = program!("planar-cube-moves-greedy");

struct Run {
    code: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Run {
    #[track_caller]
    fn assert_ends(&self, code: i32, reason: &str) {
        assert!(
            self.code == Some(code) && self.stderr.contains(reason),
            "expected exit {code} with {reason:?}, got {:?} with {:?}",
            self.code,
            self.stderr
        );
    }
}

fn run(command: &mut Command, input: &[u8]) -> Run {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut stdin = child.stdin.take().unwrap();
    // Feeding from another thread keeps a large input and a large output from blocking each other.
    let output = thread::scope(|scope| {
        scope.spawn(move || stdin.write_all(input));
        child.wait_with_output().unwrap()
    });
    Run {
        code: output.status.code(),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

#[track_caller]
fn output_of(program: &str, input: &str) -> String {
    let run = run(&mut Command::new(program), input.as_bytes());
    assert_eq!(run.code, Some(0), "{program}: {}", run.stderr);
    run.stdout
}

#[track_caller]
fn answers_of(program: &str, input: &str) -> Vec<i32> {
    let output = output_of(program, input);
    output.lines().map(|line| line.parse().unwrap()).collect()
}

fn assert_all_reject(programs: &[&str], faults: &[(&[u8], &str)]) {
    for program in programs {
        for (input, reason) in faults {
            run(&mut Command::new(program), input).assert_ends(1, reason);
        }
    }
}

fn tally(answers: &[i32]) -> Vec<(i32, usize)> {
    let mut counts = BTreeMap::new();
    for &answer in answers {
        *counts.entry(answer).or_default() += 1;
    }
    counts.into_iter().collect()
}

/// Every distinct ordering of the characters.
fn arrangements(characters: &str) -> Vec<String> {
    if characters.is_empty() {
        return vec![String::new()];
    }
    BTreeSet::from_iter(characters.chars())
        .into_iter()
        .flat_map(|first| {
            let rests = arrangements(&characters.replacen(first, "", 1));
            rests.into_iter().map(move |rest| format!("{first}{rest}"))
        })
        .collect()
}

fn distances<S: Clone + Eq + Hash>(start: S, moves: impl Fn(&S) -> Vec<S>) -> HashMap<S, i32> {
    let mut distances = HashMap::from([(start.clone(), 0)]);
    let mut queue = VecDeque::from([(start, 0)]);
    while let Some((state, distance)) = queue.pop_front() {
        for next in moves(&state) {
            if !distances.contains_key(&next) {
                distances.insert(next.clone(), distance + 1);
                queue.push_back((next, distance + 1));
            }
        }
    }
    distances
}

struct Case {
    path: PathBuf,
    input: String,
    answer: String,
}

fn cases_of(puzzle: &str) -> Vec<Case> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../cases")
        .join(puzzle);
    let cases: Vec<Case> = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|ending| ending == "in"))
        .filter_map(|path| {
            // A case that someone has just added may have no answer yet.
            let answer = fs::read_to_string(path.with_extension("out")).ok()?;
            let input = fs::read_to_string(&path).unwrap();
            Some(Case {
                path,
                input,
                answer,
            })
        })
        .collect();
    assert!(cases.len() >= 10, "cases of {puzzle} are missing");
    cases
}

fn assert_all_pass(puzzle: &str, solutions: &[&str]) {
    for Case {
        path,
        input,
        answer,
    } in cases_of(puzzle)
    {
        for solution in solutions {
            let output = output_of(solution, &input);
            assert!(
                output.split_whitespace().eq(answer.split_whitespace()),
                "{solution} on {path:?}"
            );
        }
    }
}

mod card_swap {
    use super::*;

    fn slides(board: &[u8; 6]) -> Vec<[u8; 6]> {
        let empty = board.iter().position(|&card| card == b' ').unwrap();
        (0..6)
            .filter(|cell| {
                empty.abs_diff(*cell) == 3 || (empty.abs_diff(*cell) == 1 && empty / 3 == cell / 3)
            })
            .map(|cell| {
                let mut next = *board;
                next.swap(cell, empty);
                next
            })
            .collect()
    }

    fn naive(board: &str) -> i32 {
        let (a, b) = (board.find('A').unwrap(), board.find('B').unwrap());
        distances(board.as_bytes().try_into().unwrap(), slides)
            .into_iter()
            .filter(|(end, _)| end[a] == b'B' && end[b] == b'A')
            .map(|(_, moves)| moves)
            .min()
            .unwrap()
    }

    #[test]
    fn all_boards_match_the_table_in_every_input_form() {
        let boards = arrangements("AB*** ");
        let expected: Vec<i32> = boards.iter().map(|board| naive(board)).collect();
        let table = [
            (6, 16),
            (7, 8),
            (8, 8),
            (10, 8),
            (12, 28),
            (13, 36),
            (17, 8),
            (18, 8),
        ];
        assert_eq!(tally(&expected), table);

        let texts: Vec<String> = boards
            .iter()
            .map(|board| format!("{}\n{}\n", &board[..3], &board[3..]))
            .collect();
        let plain = texts.concat();
        let stripped = plain.replace(" \n", "\n");
        let forms = [
            ("plain", plain.clone()),
            ("CRLF", plain.replace('\n', "\r\n")),
            ("stripped", stripped.clone()),
            ("stripped CRLF", stripped.replace('\n', "\r\n")),
            ("blank lines", texts.join("\n")),
            ("lines of spaces", texts.join("   \r\n")),
            ("no final newline", plain.trim_end_matches('\n').into()),
            ("stripped at the very end", plain.trim_end().into()),
            ("byte-order mark", format!("\u{feff}{plain}")),
        ];
        for solution in CARD_SOLUTIONS {
            for (form, input) in &forms {
                assert_eq!(answers_of(solution, input), expected, "{solution}: {form}");
            }
            assert_eq!(output_of(solution, "\n"), "");
        }
    }

    #[test]
    fn the_shipped_cases_pass() {
        assert_all_pass("card-swap", &CARD_SOLUTIONS);
    }

    #[test]
    fn the_shipped_cases_keep_their_white_space() {
        let cases = cases_of("card-swap");
        let input = |name| {
            &cases
                .iter()
                .find(|case| case.path.ends_with(name))
                .unwrap()
                .input
        };
        assert!(input("crlf.in").ends_with("\r\n"));
        assert!(input("trailing-space.in").ends_with(" \n"));
        assert!(!input("no-final-newline.in").ends_with('\n'));
    }

    #[test]
    fn malformed_input_is_named() {
        let faults: [(&[u8], &str); 10] = [
            (b"A B\n", "second row is missing"),
            (b"A B\n***\nA B\n", "second row is missing"),
            (b"A B*\n**\n", "not three characters"),
            (b"A\nB**\n", "not three characters"),
            (b"A B\n*x*\n", "'x' is not a card"),
            ("A B\n*卡*\n".as_bytes(), "'卡' is not a card"),
            (b"A A\n**B\n", "exactly one 'A'"),
            (b"A *\n***\n", "exactly one 'B'"),
            (b"A*B\n***\n", "exactly one ' '"),
            (b"A B\n*\xff*\n", "UTF-8"),
        ];
        assert_all_reject(&CARD_SOLUTIONS, &faults);
        assert_all_reject(&[program!("card-swap-validator")], &faults);
    }
}

mod planar_cube {
    use super::*;

    fn shifts(cube: &[u8; 9]) -> Vec<[u8; 9]> {
        let lines = [
            [0, 1, 2],
            [3, 4, 5],
            [6, 7, 8],
            [0, 3, 6],
            [1, 4, 7],
            [2, 5, 8],
        ];
        let mut shifted = Vec::new();
        for [a, b, c] in lines {
            let mut next = *cube;
            for _ in 0..2 {
                (next[a], next[b], next[c]) = (next[b], next[c], next[a]);
                shifted.push(next);
            }
        }
        shifted
    }

    /// All 9! boards as lines of input, with their answers.
    static ALL_BOARDS: LazyLock<Vec<(String, i32)>> = LazyLock::new(|| {
        let depths = distances(*b"123456789", shifts);
        let with_answer = |tiles: String| {
            let line = format!("{} {} {}\n", &tiles[..3], &tiles[3..6], &tiles[6..]);
            (line, *depths.get(tiles.as_bytes()).unwrap_or(&-1))
        };
        arrangements("123456789")
            .into_iter()
            .map(with_answer)
            .collect()
    });

    /// A seeded draw of `each` boards at every depth, unsolvable ones included.
    pub fn sample(each: usize) -> Vec<(String, i32)> {
        let mut state: u64 = 2024;
        let mut sample = Vec::new();
        for depth in -1..=8 {
            let boards: Vec<_> = ALL_BOARDS.iter().filter(|board| board.1 == depth).collect();
            for _ in 0..each {
                state = state
                    .wrapping_mul(6_364_136_223_846_793_005)
                    .wrapping_add(1);
                sample.push(boards[(state >> 33) as usize % boards.len()].clone());
            }
        }
        sample
    }

    #[test]
    fn all_boards_match_the_depth_distribution() {
        let (input, expected): (String, Vec<i32>) = ALL_BOARDS.iter().cloned().unzip();
        let counts = [
            181_440, 1, 12, 96, 736, 5_208, 28_674, 89_497, 54_741, 2_475,
        ];
        assert_eq!(tally(&expected), Vec::from_iter((-1..).zip(counts)));
        for solution in CUBE_SOLUTIONS {
            let answers = answers_of(solution, &input);
            assert_eq!(answers.len(), expected.len(), "{solution}");
            for ((board, expected), answer) in ALL_BOARDS.iter().zip(answers) {
                assert_eq!(answer, *expected, "{solution} on {board}");
            }
        }
    }

    /// Two of the solutions carry work between boards, so a board alone takes another path.
    #[test]
    fn algorithms_agree_on_lone_boards_of_every_depth() {
        for (board, expected) in sample(10) {
            for solution in CUBE_SOLUTIONS {
                assert_eq!(
                    answers_of(solution, &board),
                    [expected],
                    "{solution} on {board}"
                );
            }
        }
    }

    #[test]
    fn any_white_space_separates_rows() {
        for solution in CUBE_SOLUTIONS {
            for separator in [" ", "\n", "\r\n", "\t", " \r\n\r\n"] {
                let input = "412 756 389 163 978 245 213 456 789".replace(' ', separator);
                assert_eq!(output_of(solution, &input), "2\n8\n-1\n", "{solution}");
            }
            assert_eq!(output_of(solution, "\n"), "");
        }
    }

    #[test]
    fn the_shipped_cases_pass() {
        assert_all_pass("planar-cube", &CUBE_SOLUTIONS);
    }

    #[test]
    fn malformed_input_is_named() {
        let faults: [(&[u8], &str); 9] = [
            (b"123 456", "board 1: row 3 is missing"),
            (b"123 456 789 123", "board 2: row 2 is missing"),
            (b"1234 56 789", "\"1234\" is not three digits"),
            (b"123 456 780", "\"780\" is not three digits"),
            (b"123 456 -78", "\"-78\" is not three digits"),
            ("123 456 九".as_bytes(), "is not three digits"),
            (b"123 456 788", "tile 8 is repeated"),
            (b"123 456 781", "tile 1 is repeated"),
            (b"123 456 78\xff", "UTF-8"),
        ];
        assert_all_reject(&CUBE_SOLUTIONS, &faults);
        assert_all_reject(&MOVES_SOLUTIONS, &faults);
        assert_all_reject(&[GREEDY, program!("planar-cube-validator")], &faults);
    }
}

mod planar_cube_moves {
    use super::*;

    /// Solved by `L1 R3` and by `R3 L1`.
    const TWO_MOVES: &str = "312 456 897\n";
    const UNSOLVABLE: &str = "213 456 789\n";

    fn checker() -> Command {
        Command::new(program!("planar-cube-moves-checker"))
    }

    fn check(input: &str, output: impl AsRef<[u8]>, answer: &str) -> Run {
        static CALLS: AtomicUsize = AtomicUsize::new(0);
        let call = CALLS.fetch_add(1, Ordering::Relaxed);
        let stem = Path::new(env!("CARGO_TARGET_TMPDIR"))
            .join(format!("checker-{}-{call}", std::process::id()));
        let paths = ["in", "out", "ans"].map(|ending| stem.with_extension(ending));
        for (path, content) in
            paths
                .iter()
                .zip([input.as_bytes(), output.as_ref(), answer.as_bytes()])
        {
            fs::write(path, content).unwrap();
        }
        let run = run(checker().args(&paths), b"");
        for path in paths {
            fs::remove_file(path).unwrap();
        }
        run
    }

    #[test]
    fn solutions_find_shortest_moves_at_every_depth() {
        let (input, expected): (String, Vec<i32>) = planar_cube::sample(200).into_iter().unzip();
        for solution in MOVES_SOLUTIONS {
            let output = output_of(solution, &input);
            let count = |line: &str| line.split(' ').next().unwrap().parse::<i32>().unwrap();
            assert_eq!(
                Vec::from_iter(output.lines().map(count)),
                expected,
                "{solution}"
            );
            check(&input, &output, &output).assert_ends(0, "");
        }
    }

    #[test]
    fn the_shipped_cases_pass_only_thanks_to_the_checker() {
        for solution in MOVES_SOLUTIONS {
            let mut differs = false;
            for case in cases_of("planar-cube-moves") {
                let output = output_of(solution, &case.input);
                check(&case.input, &output, &case.answer).assert_ends(0, "");
                differs |= output != case.answer;
            }
            assert!(differs, "{solution}");
        }
    }

    #[test]
    fn greedy_passes_some_cases_and_takes_too_many_moves_on_the_rest() {
        let mut codes = BTreeSet::new();
        for case in cases_of("planar-cube-moves") {
            let run = check(&case.input, output_of(GREEDY, &case.input), &case.answer);
            if run.code != Some(0) {
                run.assert_ends(1, "but the fewest is");
            }
            codes.insert(run.code);
        }
        assert_eq!(codes, BTreeSet::from([Some(0), Some(1)]));
    }

    #[test]
    fn the_checker_judges_outputs() {
        let outputs: [(&[u8], i32, &str); 14] = [
            (b"2 L1 R3\n", 0, ""),
            (b"2 R3 L1", 0, ""),
            (b"\r\n 2  R3\tL1 \r\n\r\n", 0, ""),
            (b"3 R1 R1 R3\n", 1, "in 3 moves, but the fewest is 2"),
            (b"2 L1 L3\n", 1, "end at 123 456 978"),
            (b"1 L1\n", 1, "end at 123 456 897"),
            (b"-1\n", 1, "cube 1 (312 456 897): found -1"),
            (b"", 2, "no line for cube 1"),
            (b"L1 R3\n", 2, "expected a count"),
            (b"-1 L1\n", 2, "expected a count"),
            (b"18446744073709551615 L1\n", 2, "the line lists 1"),
            (b"2 L1 R4\n", 2, "\"R4\" is not a move"),
            (b"2 L1 R\xff\n", 2, "is not a move"),
            (b"2 L1 R3\n0\n", 2, "line 2: \"0\" follows the last cube"),
        ];
        for (output, code, reason) in outputs {
            check(TWO_MOVES, output, "2 L1 R3\n").assert_ends(code, reason);
        }
        check(UNSOLVABLE, "-1\n", "-1\n").assert_ends(0, "");
        check(UNSOLVABLE, "1 L1\n", "-1\n").assert_ends(1, "unsolvable");
    }

    #[test]
    fn the_checker_keeps_its_message_short() {
        let run = check(TWO_MOVES, "卡".repeat(100_000), "2 L1 R3\n");
        run.assert_ends(2, "expected a count");
        assert!(run.stderr.len() < 200);
    }

    #[test]
    fn the_checker_blames_a_broken_case_on_the_case() {
        let cases = [
            (TWO_MOVES, "3 R1 R1 R3\n", "the output needs only 2"),
            (TWO_MOVES, "2 L1 L3\n", "answer file: cube 1"),
            (TWO_MOVES, "-1\n", "answer file: cube 1"),
            (TWO_MOVES, "", "answer file: there is no line"),
            ("312 456\n", "2 L1 R3\n", "input file: cube 1 is malformed"),
            (
                "312 456 899\n",
                "2 L1 R3\n",
                "input file: cube 1 is malformed",
            ),
            ("", "", "input file: there is no cube"),
        ];
        for (input, answer, reason) in cases {
            check(input, "2 L1 R3\n", answer).assert_ends(3, reason);
        }
        run(&mut checker(), b"").assert_ends(3, "usage");
        run(checker().args(["no-such-file"; 3]), b"").assert_ends(3, "cannot read");
    }
}

mod generators_and_validators {
    use super::*;

    const CARD_VALIDATOR: &str = program!("card-swap-validator");
    const CUBE_VALIDATOR: &str = program!("planar-cube-validator");
    const CARD_GENERATOR: &str = program!("card-swap-generator");
    const CUBE_GENERATOR: &str = program!("planar-cube-generator");

    fn generate(generator: &str, seed: u64, size: u64) -> String {
        let run = run(
            Command::new(generator).args([seed.to_string(), size.to_string()]),
            b"",
        );
        run.assert_ends(0, "");
        run.stdout
    }

    #[test]
    fn validators_accept_the_shipped_cases() {
        for (puzzle, validator) in [
            ("card-swap", CARD_VALIDATOR),
            ("planar-cube", CUBE_VALIDATOR),
            ("planar-cube-moves", CUBE_VALIDATOR),
        ] {
            for case in cases_of(puzzle) {
                output_of(validator, &case.input);
            }
        }
    }

    #[test]
    fn validators_reject_an_input_with_no_board() {
        let faults: [(&[u8], &str); 2] = [(b"", "no board"), (b" \r\n\n", "no board")];
        assert_all_reject(&[CARD_VALIDATOR, CUBE_VALIDATOR], &faults);
    }

    #[test]
    fn generated_inputs_are_valid_repeatable_and_as_small_as_asked() {
        for (generator, validator, solution, least_bound) in [
            (CARD_GENERATOR, CARD_VALIDATOR, CARD_SOLUTIONS[0], 1),
            (CUBE_GENERATOR, CUBE_VALIDATOR, CUBE_SOLUTIONS[2], 100),
        ] {
            for size in [0, 1, 2, 10, 100, u64::MAX] {
                for seed in (0..15).chain([u64::MAX]) {
                    let input = generate(generator, seed, size);
                    assert_eq!(input, generate(generator, seed, size));
                    output_of(validator, &input);
                    let boards = answers_of(solution, &input).len() as u64;
                    assert!((1..=size.clamp(least_bound, 1000)).contains(&boards));
                }
            }
        }
    }

    #[test]
    fn a_small_size_is_the_depth_of_every_cube() {
        for depth in 1..=8 {
            let input = generate(CUBE_GENERATOR, depth, depth);
            assert_eq!(answers_of(CUBE_SOLUTIONS[2], &input), [depth as i32; 100]);
        }
    }

    #[test]
    fn generators_reach_every_answer() {
        let answers = |generator, solution| -> Vec<i32> {
            let inputs = (0..30).map(|seed| generate(generator, seed, 100));
            let answers = inputs.flat_map(|input| answers_of(solution, &input));
            BTreeSet::from_iter(answers).into_iter().collect()
        };
        assert_eq!(
            answers(CARD_GENERATOR, CARD_SOLUTIONS[0]),
            [6, 7, 8, 10, 12, 13, 17, 18]
        );
        assert_eq!(
            answers(CUBE_GENERATOR, CUBE_SOLUTIONS[2]),
            Vec::from_iter(-1..=8)
        );
    }

    #[test]
    fn generators_explain_bad_arguments() {
        for generator in [CARD_GENERATOR, CUBE_GENERATOR] {
            for arguments in [&[][..], &["1"], &["1", "-1"], &["x", "1"], &["1", "2", "3"]] {
                run(Command::new(generator).args(arguments), b"").assert_ends(1, "usage");
            }
        }
    }
}
