//! Chooses the numbers that say how large an input is, within the size and the `sum` lines.

use super::style::{Order, Zone};
use super::{Generator, LARGEST_INPUT, Size, Step, Stop, impossible, roles};
use crate::spec::syntax::{Bounds, Number, Repeat};

/// The most tests in an input that goes on until its end, since the spec gives no bound.
const MOST_OPEN_TURNS: i128 = 1000;

/// Which of every four extreme inputs has as many tests as it may. The others have as few as can fill the sums.
const MANY_TESTS: usize = 1;

impl Generator<'_> {
    pub(super) fn range(&self, bounds: &Bounds) -> Step<[i128; 2]> {
        match bounds.evaluate(&self.values) {
            Some([low, high]) if low <= high => Ok([low, high]),
            Some([low, high]) => impossible(
                &bounds.span,
                format!("the range is {low}..{high}, which is empty"),
                "check the bounds of the names in it",
            ),
            None => impossible(
                &bounds.span,
                "it divides by zero, or is too large".to_owned(),
                "check the bounds of the names in it",
            ),
        }
    }

    /// The length of a list, which must also be within `limits`.
    pub(super) fn count_within(&mut self, count: &Bounds, limits: [i128; 2], what: &str) -> Step<usize> {
        let [low, high] = self.range(count)?;
        if high < limits[0] || low > limits[1] {
            let (word, limit) = if high < limits[0] { ("least", limits[0]) } else { ("most", limits[1]) };
            let message =
                format!("there must be at {word} {limit} {what}, but this count is {}", limit.clamp(low, high));
            return impossible(
                &count.span,
                message,
                "change the count's range; it may depend on other names, as in m = n-1..n*(n-1)/2",
            );
        }
        let value = self.choose_count([low.max(limits[0]), high.min(limits[1])]);
        if value > LARGEST_INPUT as i128 { Err(Stop::TooLarge(count.span.clone())) } else { Ok(value as usize) }
    }

    pub(super) fn count(&mut self, count: &Bounds) -> Step<usize> {
        self.count_within(count, [0, i128::MAX], "items")
    }

    pub(super) fn turns(&mut self, repeat: &Repeat) -> Step<usize> {
        let range = match &repeat.count {
            Some(count) if count.is_fixed() => return self.count(count),
            Some(count) => self.range(count)?.map(|end| end.clamp(0, LARGEST_INPUT as i128)),
            None if self.size == Size::Max => [1, MOST_OPEN_TURNS],
            None => [1, LARGEST_INPUT as i128],
        };
        Ok(self.choose_turns(repeat, range) as usize)
    }

    fn choose_count(&mut self, [low, high]: [i128; 2]) -> i128 {
        let high = high.min(self.cap.into()).max(low);
        match (self.size, self.random.below(10)) {
            _ if self.is_retrying && self.random.one_in(2) => self.random.of_any_magnitude(low, high),
            (Size::UpTo(_), 0) => low,
            (Size::UpTo(_), 1..6) => self.random.between(low, high),
            _ => high,
        }
    }

    /// Tests are either one large test, a few, or many small ones.
    fn choose_turns(&mut self, repeat: &Repeat, [low, mut high]: [i128; 2]) -> i128 {
        let mut fewest_to_fill = None;
        for sum in 0..self.totals.len() {
            let [least, most] = [0, 1].map(|end| roles::use_of_sum(self.syntax, &repeat.body, sum, end));
            let room = self.room(sum).0;
            high = high.min(room.checked_div(least).unwrap_or(high)).max(low);
            fewest_to_fill = fewest_to_fill.max((most > 0).then(|| (room - 1).max(0) / most + 1));
        }
        if !roles::has_own_sizes(repeat) || self.is_retrying {
            return self.choose_count([low, high]);
        }
        let capped = high.min(self.cap.into()).max(low);
        match self.size {
            Size::Exactly(_) => 1.clamp(low, high),
            Size::UpTo(_) if self.random.one_in(2) => self.random.between(1.clamp(low, capped), 3.clamp(low, capped)),
            Size::UpTo(_) => self.choose_count([low, high]),
            Size::Max => {
                fewest_to_fill.filter(|_| self.variant % 4 != MANY_TESTS).map_or(high, |fewest| fewest.clamp(low, high))
            }
        }
    }

    /// How much more may be added to a sum now, and among how many turns that is to be shared.
    fn room(&self, sum: usize) -> (i128, i128) {
        let limit = self.syntax.sums[sum].limit.evaluate(&self.values).unwrap_or(0);
        let (mut room, mut turns) = (limit - self.totals[sum], 1i128);
        for (list, least) in self.loops.iter().filter_map(|list| Some((list, list.least_uses[sum]?))) {
            let later = (list.count - list.index - 1) as i128;
            (room, turns) = (room.saturating_sub(later.saturating_mul(least)), turns.saturating_mul(later + 1));
        }
        (room, turns)
    }

    pub(super) fn number(&mut self, id: usize, number: &Number) -> Step<i128> {
        let mut range = self.range(&number.bounds)?;
        let Some(name) = number.name else { return Ok(self.value(id, range)) };
        let sum = self.syntax.names[name].sum;
        if let Some(sum) = sum {
            range = self.within_sum(sum, name, range)?;
        }
        let value = if self.roles[name].is_count { self.named_count(name, range) } else { self.value(id, range) };
        self.values[name] = value;
        sum.iter().for_each(|&sum| self.totals[sum] += value);
        Ok(value)
    }

    fn within_sum(&mut self, sum: usize, name: usize, [low, high]: [i128; 2]) -> Step<[i128; 2]> {
        let ((room, turns), rule) = (self.room(sum), &self.syntax.sums[sum]);
        if room < low {
            let message = format!("the values of {} add up to more than this", rule.name);
            return impossible(&rule.span, message, "raise the limit, or lower the least value or the number of tests");
        }
        // The room leaves the least value for each later turn. What is above that is shared.
        let least = self.syntax.names[name].interval[0].clamp(0, room.max(0));
        let shares = match self.size {
            // If there are only a few large tests, the first ones are as large as a test may be.
            Size::Max if self.variant % 4 != MANY_TESTS => 1,
            Size::Max => turns,
            _ => (turns + 1) / 2,
        };
        Ok([low, high.min(least + (room - least) / shares).max(low)])
    }

    fn named_count(&mut self, name: usize, [mut low, mut high]: [i128; 2]) -> i128 {
        let role = self.roles[name].clone();
        if let Some(repeat) = role.repeat.filter(|_| role.counts.len() == 1) {
            return self.choose_turns(repeat, [low, high]);
        }
        let known = role
            .graph
            .filter(|graph| graph.vertices.is_fixed() && graph.vertices.low.names().iter().all(|&other| other < name));
        if let Some((graph, vertices)) =
            known.and_then(|graph| Some((graph, graph.vertices.low.evaluate(&self.values)?)))
        {
            let [fewest, most] = graph.rules.edge_limits(vertices);
            (low, high) = (fewest.clamp(low, high), most.clamp(low, high));
        }
        let is_known =
            |bounds: &&Bounds| [&bounds.low, &bounds.high].iter().flat_map(|end| end.names()).all(|other| other < name);
        if let Some([least, most]) = role.distinct.filter(is_known).and_then(|bounds| bounds.evaluate(&self.values)) {
            high = (most - least + 1).clamp(low, high);
        }
        // A count such as `2^n` must stay within the size too.
        high = high.min(self.cap.into()).max(low);
        let mut fits = |value: i128| {
            self.values[name] = value;
            role.counts.iter().all(|count| count.evaluate(&self.values).is_some_and(|count| count <= self.cap.into()))
        };
        let mut fitting = if fits(high) { high } else { low };
        while fitting < high {
            let middle = fitting + (high - fitting + 1) / 2;
            if fits(middle) { fitting = middle } else { high = middle - 1 }
        }
        self.choose_count([low, high])
    }

    /// A number that is not a count.
    pub(super) fn value(&mut self, id: usize, range: [i128; 2]) -> i128 {
        let (mut style, (index, count)) = (self.style(id), self.place());
        // An index must be able to reach both ends of its list.
        if range[1] - range[0] <= self.cap.into() && style.spread > 2 {
            style.zone = Zone::Anywhere;
        }
        if count == 1 && self.size == Size::Max && style.order == Order::Random && !self.is_retrying {
            style.order = Order::Highest;
        }
        style.value(&mut self.random, style.window(range), index, count)
    }
}
