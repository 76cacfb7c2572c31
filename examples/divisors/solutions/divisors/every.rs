//! Tries every number up to n, which is too slow beyond the small group.

fn main() {
    let n: u64 = std::io::read_to_string(std::io::stdin())
        .unwrap()
        .trim()
        .parse()
        .unwrap();
    println!(
        "{}",
        (1..=n).filter(|&divisor| n.is_multiple_of(divisor)).count()
    );
}
