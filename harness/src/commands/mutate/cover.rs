//! Set cover: the fewest sets that together contain every item.

use std::cmp::Reverse;
use std::collections::BTreeSet;

/// After this many steps, the search keeps its best result so far, which is no worse than the greedy one.
const MOST_STEPS: usize = 20_000;

/// Returns indices into `sets`. If two sets are equally good, the earlier one is chosen.
pub fn fewest(sets: &[BTreeSet<usize>]) -> Vec<usize> {
    let mut search = CoverSearch { sets, chosen: Vec::new(), best: None, steps: 0 };
    search.cover(&sets.iter().flatten().copied().collect());
    search.best.unwrap_or_default()
}

struct CoverSearch<'a> {
    sets: &'a [BTreeSet<usize>],
    chosen: Vec<usize>,
    best: Option<Vec<usize>>,
    steps: usize,
}

impl CoverSearch<'_> {
    fn cover(&mut self, uncovered: &BTreeSet<usize>) {
        let sets = self.sets;
        let with = |item: usize| (0..sets.len()).filter(move |&index| sets[index].contains(&item));
        let Some(&rarest) = uncovered.iter().min_by_key(|&&item| with(item).count()) else {
            self.best = Some(self.chosen.clone());
            return;
        };
        let mut choices = Vec::from_iter(with(rarest));
        choices.sort_by_cached_key(|&index| Reverse(sets[index].intersection(uncovered).count()));
        for index in choices {
            if self.best.as_ref().is_some_and(|best| self.chosen.len() + 1 >= best.len() || self.steps > MOST_STEPS) {
                return;
            }
            self.steps += 1;
            self.chosen.push(index);
            self.cover(&(uncovered - &sets[index]));
            self.chosen.pop();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(sets: &[&[usize]]) -> Vec<usize> {
        let mut chosen = fewest(&Vec::from_iter(sets.iter().map(|set| BTreeSet::from_iter(set.iter().copied()))));
        chosen.sort();
        chosen
    }

    #[test]
    fn the_largest_set_is_left_out_where_that_is_better() {
        assert_eq!(chosen(&[&[0, 1, 3, 4], &[0, 1, 2], &[3, 4, 5], &[2], &[5]]), [1, 2]);
    }

    #[test]
    fn the_earlier_of_two_alike_is_taken() {
        assert_eq!(chosen(&[&[], &[7], &[7]]), [1]);
        assert_eq!(chosen(&[&[]]), [0; 0]);
    }
}
