//! Shrinks an input by its structure. Each candidate is read by the spec before it is tried, so every step is valid.

mod removal;

use std::collections::{BTreeMap, BTreeSet, HashSet};

use xxhash_rust::xxh3::xxh3_64;

use super::read::read;
use super::syntax::Syntax;
use super::tree::{NodeId, NumberNode, Tree};
use super::write::{Edit, write};

/// Candidates that are not valid cost no run, but still take time in a large input. This limits their bytes.
const MOST_WASTE: usize = 1 << 28;
/// Small values are tried one by one only if the input has this few numbers.
const FEW_NUMBERS: usize = 6;
const SMALL_VALUES: i128 = 20;

struct Shrinker<'a> {
    syntax: &'a Syntax,
    tree: Tree,
    /// What must fall with each step, so that shrinking ends: the number of nodes, and then the size of the numbers.
    cost: (usize, u128),
    still_fails: &'a mut dyn FnMut(&str) -> Option<bool>,
    tried: HashSet<u64>,
    waste: usize,
}

pub fn shrink(syntax: &Syntax, input: &[u8], still_fails: &mut dyn FnMut(&str) -> Option<bool>) -> Option<bool> {
    let tree = read(syntax, input).ok()?;
    Some(Shrinker { syntax, cost: cost(&tree), tree, still_fails, tried: HashSet::new(), waste: 0 }.run().is_some())
}

fn cost(tree: &Tree) -> (usize, u128) {
    let size = |(_, number): (NodeId, &NumberNode)| 2 * number.value.unsigned_abs() + u128::from(number.value < 0);
    (tree.nodes.len(), tree.numbers().map(size).fold(0, u128::saturating_add))
}

/// Throughout, `None` means that shrinking must stop.
impl Shrinker<'_> {
    fn run(&mut self) -> Option<()> {
        loop {
            let before = self.cost;
            self.remove_parts()?;
            self.lower_together()?;
            // Removal gains the most, so it comes again before the slow steps.
            if self.cost == before {
                self.lower_each()?;
            }
            if self.cost == before {
                return Some(());
            }
        }
    }

    /// Keeps the edit if the input is then valid, smaller, and still fails.
    fn attempt(&mut self, edit: &Edit) -> Option<bool> {
        self.waste = Some(self.waste + self.tree.nodes.len()).filter(|&waste| waste < MOST_WASTE)?;
        let Some(text) =
            write(self.syntax, &self.tree, edit).filter(|text| self.tried.insert(xxh3_64(text.as_bytes())))
        else {
            return Some(false);
        };
        let Some(tree) = read(self.syntax, text.as_bytes()).ok().filter(|tree| cost(tree) < self.cost) else {
            return Some(false);
        };
        let still_fails = (self.still_fails)(&text)?;
        if still_fails {
            (self.cost, self.tree) = (cost(&tree), tree);
        }
        Some(still_fails)
    }

    fn set(&mut self, values: impl IntoIterator<Item = (NodeId, i128)>) -> Option<bool> {
        self.attempt(&Edit { values: values.into_iter().collect(), ..Edit::default() })
    }

    /// The numbers that may be lowered. A count falls only when its list is shortened.
    fn free_numbers(&self) -> Vec<(NodeId, NumberNode)> {
        let counters = removal::counters(&self.tree);
        let free = self.tree.numbers().filter(|(id, number)| number.item.is_some() && !counters.contains(id));
        free.map(|(id, number)| (id, *number)).collect()
    }

    /// Changes many numbers at once: all of them, and then those of each item.
    fn lower_together(&mut self) -> Option<()> {
        let items = BTreeSet::from_iter(self.free_numbers().iter().map(|(_, number)| number.item));
        for item in [None].into_iter().chain(items) {
            let of_item = |shrinker: &Self| {
                Vec::from_iter(
                    shrinker.free_numbers().into_iter().filter(|(_, number)| item.is_none() || number.item == item),
                )
            };
            let numbers = of_item(self);
            let values = Vec::from_iter(BTreeSet::from_iter(numbers.iter().map(|(_, number)| number.value)));
            // Ranks keep the order, the ties and the signs, which is often all that a failure depends on.
            let rank = |value: i128| values.partition_point(|&other| other < value) as i128;
            let ranked = |number: &NumberNode| match number.value - number.simplest {
                0 => number.value,
                offset => {
                    number.simplest + rank(number.value) - rank(number.simplest + i128::from(offset > 0))
                        + i128::from(offset > 0)
                }
            };
            let _ = self.set(numbers.iter().map(|(id, number)| (*id, number.simplest)))?
                || self.set(numbers.iter().map(|(id, number)| (*id, ranked(number))))?;
            while self.set(
                of_item(self).iter().map(|(id, number)| (*id, number.simplest + (number.value - number.simplest) / 2)),
            )? {}
        }
        Some(())
    }

    /// Equal numbers are lowered together first, because the failure may depend on their being equal.
    fn lower_each(&mut self) -> Option<()> {
        let (numbers, nodes) = (self.free_numbers(), self.tree.nodes.len());
        let mut equal = BTreeMap::<_, Vec<_>>::new();
        numbers.iter().for_each(|(id, number)| equal.entry(number.value).or_default().push(*id));
        let groups = equal.into_values().filter(|ids| ids.len() > 1).chain(numbers.iter().map(|(id, _)| vec![*id]));
        for ids in Vec::from_iter(groups) {
            self.lower(&ids, numbers.len() <= FEW_NUMBERS)?;
            // A lower bound may have shortened a list. The ids then mean other nodes.
            if self.tree.nodes.len() != nodes {
                break;
            }
        }
        Some(())
    }

    fn lower(&mut self, ids: &[NodeId], tries_all_small: bool) -> Option<()> {
        let Some((_, &NumberNode { value, simplest, .. })) = self.tree.numbers().find(|(id, _)| *id == ids[0]) else {
            return Some(());
        };
        let (nodes, sign) = (self.tree.nodes.len(), (value - simplest).signum());
        let mut set = |value: i128| {
            if self.tree.nodes.len() == nodes { self.set(ids.iter().map(|&id| (id, value))) } else { Some(false) }
        };
        let sign = if sign < 0 && simplest == 0 && set(-value)? { 1 } else { sign };
        let (mut low, mut high) = (0, (value - simplest).abs());
        // Most numbers do not matter, so the least are tried before bisecting.
        let tried_in_order = if tries_all_small { SMALL_VALUES } else { 2 };
        while low < high {
            let middle = if low < tried_in_order { low } else { low + (high - low) / 2 };
            if set(simplest + sign * middle)? { high = middle } else { low = middle + 1 }
        }
        Some(())
    }
}
