//! Divisors come in pairs, one of them at most the square root of n.

fn main() {
    let n: u64 = std::io::read_to_string(std::io::stdin())
        .unwrap()
        .trim()
        .parse()
        .unwrap();
    let lower = (1..=n.isqrt()).filter(|&divisor| n.is_multiple_of(divisor));
    println!(
        "{}",
        lower
            .map(|divisor| if divisor * divisor == n { 1 } else { 2 })
            .sum::<u32>()
    );
}
