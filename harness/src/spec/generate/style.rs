//! How the values of one input are varied, as a setter would vary them.

use super::Size;
use super::random::Random;

/// Below this size all values are small, since a brute force may take time in proportion to them.
const LEAST_SIZE_FOR_BOUNDS: u64 = 5;
/// Below this size the values stay close together.
const LEAST_SIZE_FOR_ANY: u64 = 12;

/// The part of its range that each value of an input comes from.
#[derive(Clone, Copy, PartialEq)]
pub enum Zone {
    NearZero,
    NearLowest,
    NearHighest,
    Anywhere,
}

/// How the values of a list follow one another.
#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    Random,
    Highest,
    Lowest,
    Ascending,
    Descending,
    Equal,
    /// Each value is at one end or the other.
    Ends,
    /// A few values, in a cycle.
    Periodic,
    /// Random, but with any number of digits.
    Magnitudes,
}

/// The extreme inputs go through these in turn, so that a few seeds cover them all.
pub const ORDERS: [Order; 9] = [
    Order::Random,
    Order::Highest,
    Order::Ascending,
    Order::Descending,
    Order::Lowest,
    Order::Equal,
    Order::Ends,
    Order::Periodic,
    Order::Magnitudes,
];

impl Zone {
    pub fn of(seed: u64, size: Size) -> Self {
        let Size::UpTo(size) = size else { return Self::Anywhere };
        match Random::new(!seed).below(if size > 1000 { 40 } else { 16 }) {
            _ if size < LEAST_SIZE_FOR_BOUNDS => Self::NearZero,
            0..9 => Self::NearZero,
            9..11 => Self::NearHighest,
            11..13 => Self::NearLowest,
            _ if size < LEAST_SIZE_FOR_ANY => Self::NearZero,
            _ => Self::Anywhere,
        }
    }
}

/// The style of one item within one test.
#[derive(Clone, Copy)]
pub struct Style {
    pub order: Order,
    pub zone: Zone,
    /// How far apart two values may be, unless the zone is the whole range.
    pub spread: i128,
    /// Chooses the values that repeat.
    pub salt: u64,
}

impl Style {
    /// The part of a range that is used.
    pub fn window(&self, [low, high]: [i128; 2]) -> [i128; 2] {
        let start = match self.zone {
            Zone::Anywhere => return [low, high],
            Zone::NearZero => -(self.spread + 1) / 2,
            Zone::NearLowest => low,
            Zone::NearHighest => high,
        };
        let start = start.min(high - self.spread).max(low);
        [start, (start + self.spread).min(high)]
    }

    /// The value at `index` in a list of `count`. The range must already be the window.
    pub fn value(&self, random: &mut Random, [low, high]: [i128; 2], index: usize, count: usize) -> i128 {
        let step = |index: usize| low + (high - low) * index as i128 / count as i128;
        let repeated = |turn: usize| Random::new(self.salt.wrapping_add(turn as u64)).between(low, high);
        match self.order {
            Order::Random => random.between(low, high),
            Order::Highest => high,
            Order::Lowest => low,
            Order::Ascending => random.between(step(index), step(index + 1)),
            Order::Descending => random.between(step(count - 1 - index), step(count - index)),
            Order::Equal => repeated(0),
            Order::Ends => random.pick(&[low, high]),
            Order::Periodic => repeated(index % (2 + self.salt as usize % 2)),
            Order::Magnitudes => random.of_any_magnitude(low, high),
        }
    }
}
