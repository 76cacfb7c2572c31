//! Planted bugs, and how small their inputs get. Each test reads an input as a strict validator
//! would (`None` is invalid) and says whether the bug shows.

use std::str::Lines;

use super::shrink;

struct Random(u64);

impl Random {
    fn below(&mut self, bound: i64) -> i64 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as i64 % bound
    }

    fn row(&mut self, length: i64, bound: i64) -> String {
        (0..length).map(|_| (1 + self.below(bound)).to_string()).collect::<Vec<_>>().join(" ") + "\n"
    }

    fn word(&mut self, length: i64, letters: &[u8]) -> String {
        (0..length).map(|_| char::from(letters[self.below(letters.len() as i64) as usize])).collect::<String>() + "\n"
    }
}

/// One line of exactly `length` positive numbers.
fn row(lines: &mut Lines, length: i64) -> Option<Vec<i64>> {
    let numbers: Vec<i64> =
        lines.next()?.split(' ').map(|token| token.parse().ok().filter(|&number| number > 0)).collect::<Option<_>>()?;
    (numbers.len() as i64 == length).then_some(numbers)
}

fn array(lines: &mut Lines) -> Option<Vec<i64>> {
    let length = row(lines, 1)?[0];
    row(lines, length)
}

fn word<'a>(lines: &mut Lines<'a>, length: i64) -> Option<&'a str> {
    lines.next().filter(|word| word.len() as i64 == length && !word.contains(' '))
}

fn edges(lines: &mut Lines, vertices: i64, count: i64) -> Option<Vec<(i64, i64)>> {
    (0..count)
        .map(|_| row(lines, 2).map(|ends| (ends[0], ends[1])).filter(|&(a, b)| a != b && a.max(b) <= vertices))
        .collect()
}

fn shrunk(input: String, bug: impl Fn(&mut Lines) -> Option<bool>) -> String {
    let mut fails = |text: &str| {
        let mut lines = text.lines();
        Some(bug(&mut lines) == Some(true) && lines.next().is_none() && text.ends_with('\n'))
    };
    assert_eq!(fails(&input), Some(true), "the planted input must fail:\n{input}");
    shrink(input, 3000, &mut fails).0
}

#[test]
fn one_large_value_among_200() {
    let input = format!("200\n{}", Random(1).row(200, 1_000_000));
    assert_eq!(shrunk(input, |lines| Some(array(lines)?.iter().any(|&value| value >= 990_001))), "1\n990001\n");
}

#[test]
fn a_value_with_a_certain_remainder() {
    let input = format!("200\n{}", Random(2).row(200, 1_000_000));
    assert_eq!(shrunk(input, |lines| Some(array(lines)?.iter().any(|value| value % 97 == 41))), "1\n41\n");
}

#[test]
fn a_repeated_value() {
    let input = format!("100\n{}", Random(3).row(100, 2000));
    let repeats = |values: Vec<i64>| (1..values.len()).any(|at| values[..at].contains(&values[at]));
    assert_eq!(shrunk(input, |lines| array(lines).map(repeats)), "2\n1 1\n");
}

#[test]
fn a_sum_that_overflows() {
    let input = format!("60\n{}", Random(4).row(60, 1_000_000_000));
    let small = shrunk(input, |lines| {
        Some(
            array(lines).filter(|values| values.iter().all(|&value| value <= 1_000_000_000))?.iter().sum::<i64>()
                > i32::MAX.into(),
        )
    });
    let values = array(&mut small.lines()).unwrap();
    assert_eq!((values.len(), values.iter().sum::<i64>()), (3, 1 << 31));
}

#[test]
fn two_arrays_that_share_a_count() {
    let mut random = Random(5);
    let input = format!("80\n{}{}", random.row(80, 100), random.row(80, 100));
    let bug = |lines: &mut Lines| {
        let first = array(lines)?;
        Some(row(lines, first.len() as i64)?.iter().zip(first).any(|(&b, a)| a > 80 && b > 50))
    };
    assert_eq!(shrunk(input, bug), "1\n81\n51\n");
}

#[test]
fn a_pattern_in_a_counted_string() {
    let input = format!("300\n{}", Random(6).word(300, b"abc"));
    let bug = |lines: &mut Lines| {
        let length = row(lines, 1)?[0];
        Some(word(lines, length)?.contains("cbc"))
    };
    assert_eq!(shrunk(input, bug), "3\ncbc\n");
}

#[test]
fn brackets_that_nest_deeply() {
    let bug = |lines: &mut Lines| {
        let mut depths = vec![0];
        for bracket in lines.next()?.chars() {
            depths.push(Some(depths.last()? + if bracket == '(' { 1 } else { -1 }).filter(|&depth| depth >= 0)?);
        }
        Some(depths.last() == Some(&0) && depths.contains(&3))
    };
    assert_eq!(shrunk("()(()(()(())())())(())()\n".to_owned(), bug), "((()))\n");
}

#[test]
fn a_wall_under_a_wall_in_a_grid() {
    let mut random = Random(7);
    let input = format!("20 30\n{}", (0..20).map(|_| random.word(30, b".......#")).collect::<String>());
    let bug = |lines: &mut Lines| {
        let size = row(lines, 2)?;
        let grid: Vec<_> = (0..size[0]).map(|_| word(lines, size[1])).collect::<Option<_>>()?;
        Some(grid.windows(2).any(|pair| pair[0].chars().zip(pair[1].chars()).any(|cells| cells == ('#', '#'))))
    };
    assert_eq!(shrunk(input, bug), "2 1\n#\n#\n");
}

#[test]
fn a_square_matrix_that_is_not_symmetric() {
    let mut random = Random(8);
    let input = format!("12\n{}", (0..12).map(|_| random.row(12, 50)).collect::<String>());
    let bug = |lines: &mut Lines| {
        let size = row(lines, 1)?[0];
        let matrix: Vec<_> = (0..size).map(|_| row(lines, size)).collect::<Option<_>>()?;
        Some((0..matrix.len()).any(|i| (0..i).any(|j| matrix[i][j] > matrix[j][i])))
    };
    assert_eq!(shrunk(input, bug), "2\n1 1\n2 1\n");
}

#[test]
fn a_triangle_in_a_graph() {
    let mut random = Random(9);
    let edge = |_| (1 + random.below(30), 1 + random.below(29));
    let input: String = (0..90).map(edge).map(|(a, step)| format!("{a} {}\n", (a - 1 + step) % 30 + 1)).collect();
    let bug = |lines: &mut Lines| {
        let size = row(lines, 2)?;
        let edges = edges(lines, size[0], size[1])?;
        let joined = |a, b| edges.contains(&(a, b)) || edges.contains(&(b, a));
        Some(edges.iter().any(|&(a, b)| (1..=size[0]).any(|c| joined(a, c) && joined(b, c))))
    };
    assert!(shrunk(format!("30 90\n{input}"), bug).starts_with("3 3\n"));
}

#[test]
fn a_tree_with_a_vertex_of_three_children() {
    let mut random = Random(10);
    let input: String = (2..=60).map(|child| format!("{} {child}\n", 1 + random.below(child - 1))).collect();
    let bug = |lines: &mut Lines| {
        let vertices = row(lines, 1)?[0];
        let edges = edges(lines, vertices, vertices - 1)
            .filter(|edges| edges.iter().zip(2..).all(|(&(a, b), child)| a < b && b == child))?;
        Some((1..=vertices).any(|parent| edges.iter().filter(|edge| edge.0 == parent).count() >= 3))
    };
    assert_eq!(shrunk(format!("60\n{input}"), bug), "4\n1 2\n1 3\n1 4\n");
}

#[test]
fn state_left_over_from_an_earlier_test() {
    let mut random = Random(11);
    let input: String = (0..25).map(|test| format!("{}\n{}", 3 + test % 7, random.row(3 + test % 7, 1000))).collect();
    let bug = |lines: &mut Lines| {
        let largest: Vec<_> = (0..row(lines, 1)?[0]).map(|_| array(lines)?.into_iter().max()).collect::<Option<_>>()?;
        Some(largest.windows(2).any(|pair| pair[0] > pair[1]))
    };
    assert_eq!(shrunk(format!("25\n{input}"), bug), "2\n1\n2\n1\n1\n");
}

#[test]
fn one_of_several_tests_of_varying_length() {
    let mut random = Random(12);
    let mut test = |pairs| format!("{pairs}\n{}", (0..pairs).map(|_| random.row(2, 100)).collect::<String>());
    let input: String = [4, 9, 2, 7, 12, 5, 8].map(&mut test).concat();
    let bug = |lines: &mut Lines| {
        let mut shows = false;
        for _ in 0..row(lines, 1)?[0] {
            for _ in 0..row(lines, 1)?[0] {
                shows |= row(lines, 2)?[1] > 95;
            }
        }
        Some(shows)
    };
    assert_eq!(shrunk(format!("7\n{input}"), bug), "1\n1\n1 96\n");
}
