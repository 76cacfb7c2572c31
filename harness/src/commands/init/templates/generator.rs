//! `generator SEED SIZE` prints one input, the same one for the same arguments.

fn main() {
    let arguments: Vec<u64> = std::env::args().skip(1).map(|word| word.parse().unwrap()).collect();
    let (mut state, size) = (arguments[0], arguments[1]);
    // SplitMix64: neighbouring seeds give unrelated numbers.
    let mut below = |bound: u64| {
        state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (state ^ (state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        (mixed ^ (mixed >> 31)) % bound
    };
    let count = 1 + below(size);
    let numbers: Vec<String> = (0..count).map(|_| below(1_000_000_000).to_string()).collect();
    println!("{count}\n{}", numbers.join(" "));
}
