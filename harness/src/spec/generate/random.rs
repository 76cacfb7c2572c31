//! Random numbers that are the same on every system.

/// SplitMix64, which gives unrelated numbers for neighbouring seeds.
pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.bits()) * bound as u128) >> 64) as usize
    }

    pub fn one_in(&mut self, chances: usize) -> bool {
        self.below(chances) == 0
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// Both ends are included.
    pub fn between(&mut self, low: i128, high: i128) -> i128 {
        let (choices, bits) = ((high - low + 1) as u128, u128::from(self.bits()));
        let offset =
            if choices < 1 << 48 { (bits * choices) >> 64 } else { (bits << 64 | u128::from(self.bits())) % choices };
        low + offset as i128
    }

    /// Each number of digits is about as likely as any other.
    pub fn of_any_magnitude(&mut self, low: i128, high: i128) -> i128 {
        let (centre, bits) = (0.clamp(low, high), 128 - (high - low).leading_zeros() as usize);
        let reach = 1i128 << self.below(bits + 1);
        self.between((centre - reach).max(low), (centre + reach).min(high))
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).rev().for_each(|last| items.swap(last, self.below(last + 1)));
    }
}
