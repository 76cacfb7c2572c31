//! Removes tests, elements, rows, columns, vertices and edges, and keeps the counts and indices in step.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::Shrinker;
use crate::spec::tree::{Length, ListNode, NodeId, Tree};
use crate::spec::write::Edit;

/// Something whose positions can be removed.
#[derive(Clone, Copy, PartialEq)]
enum Dimension {
    /// A number, with all the lists and graphs that it counts.
    Counter(NodeId),
    /// A list whose length is not given by a number.
    List(NodeId),
    /// The columns of a grid whose width is not given by a number.
    Columns(NodeId),
}

pub fn counters(tree: &Tree) -> HashSet<NodeId> {
    let of_list = |(_, list): (NodeId, &ListNode)| {
        let of_length = if let Length::CountedBy(counter) = list.length { Some(counter) } else { None };
        of_length.into_iter().chain(list.vertices.map(|(counter, _)| counter))
    };
    tree.lists().flat_map(of_list).collect()
}

/// The removals are in the order of the input, so that whole tests come before their parts.
fn dimensions(tree: &Tree) -> Vec<(Dimension, usize)> {
    let (counters, mut found, mut pending) = (counters(tree), Vec::new(), vec![tree.root()]);
    let free: HashSet<_> = tree.lists().filter(|(_, list)| list.length == Length::Free).map(|(id, _)| id).collect();
    while let Some(node) = pending.pop() {
        let children = tree.children(node);
        if counters.contains(&node) {
            found.push((Dimension::Counter(node), tree.value(node).clamp(0, 1 << 40) as usize));
        } else if free.contains(&node) {
            found.push((Dimension::List(node), children.len()));
        }
        if children.len() > 1 && children.iter().all(|child| free.contains(child)) {
            found.push((Dimension::Columns(node), tree.children(children[0]).len()));
        }
        pending.extend(children.iter().rev());
    }
    found
}

impl Shrinker<'_> {
    /// Takes halves out of each dimension, then quarters, and so on down to single positions.
    pub(super) fn remove_parts(&mut self) -> Option<()> {
        let (mut at, mut all) = (0, dimensions(&self.tree));
        while at < all.len() {
            let mut size = all[at].1.div_ceil(2);
            while size > 0 {
                // Going backwards, a removal does not move the positions that are still to be tried.
                let mut end = all.get(at).map_or(0, |(_, length)| *length);
                while let Some(&(dimension, length)) = all.get(at).filter(|_| end > 0) {
                    let positions = end.min(length).saturating_sub(size)..end.min(length);
                    end = positions.start;
                    let has_graph = self.tree.lists().any(|(_, list)| list.vertices.is_some());
                    let mut remove = |merges| self.attempt(&without(&self.tree, dimension, positions.clone(), merges));
                    if remove(false)? || has_graph && remove(true)? {
                        all = dimensions(&self.tree);
                    }
                }
                size = if size == 1 {
                    0
                } else {
                    size.div_ceil(2).min(all.get(at).map_or(0, |(_, length)| length.div_ceil(2)))
                };
            }
            at += 1;
        }
        Some(())
    }
}

/// If it `merges`, a removed vertex gives its edges to a neighbour, so that the graph stays connected.
fn without(tree: &Tree, dimension: Dimension, positions: Range<usize>, merges: bool) -> Edit {
    let mut edit = Edit::default();
    let mut remove_from =
        |list: NodeId| edit.removed.extend(tree.children(list).iter().take(positions.end).skip(positions.start));
    let counter = match dimension {
        Dimension::List(list) => {
            remove_from(list);
            return edit;
        }
        Dimension::Columns(grid) => {
            tree.children(grid).iter().for_each(|&row| remove_from(row));
            return edit;
        }
        Dimension::Counter(counter) => counter,
    };
    tree.lists().filter(|(_, list)| list.length == Length::CountedBy(counter)).for_each(|(list, _)| remove_from(list));
    let (start, removed) = (positions.start as i128, positions.len() as i128);
    edit.values.insert(counter, tree.value(counter) - removed);
    // An index keeps pointing at the same element, or else at the nearest one.
    let counters = counters(tree);
    for (id, number) in tree.numbers().filter(|(id, number)| number.bound == Some(counter) && !counters.contains(id)) {
        let first = i128::from(number.simplest > 0);
        edit.values.insert(id, number.value - (number.value - first - start).clamp(0, removed));
    }
    for (_, list) in tree.lists() {
        if let Some((_, base)) = list.vertices.filter(|(vertices, _)| *vertices == counter) {
            remove_vertices(tree, list, start + base..start + base + removed, merges, &mut edit);
        }
    }
    edit
}

fn remove_vertices(tree: &Tree, graph: &ListNode, removed: Range<i128>, merges: bool, edit: &mut Edit) {
    let ends = |edge: NodeId| [0, 1].map(|end| tree.value(tree.children(edge)[end]));
    let heirs = if merges { heirs(graph.children.iter().map(|&edge| ends(edge)), &removed) } else { HashMap::new() };
    let renumbered = |vertex: i128| {
        let vertex = if removed.contains(&vertex) { *heirs.get(&vertex)? } else { vertex };
        Some(if vertex >= removed.end { vertex - (removed.end - removed.start) } else { vertex })
    };
    let mut kept = HashSet::new();
    for &edge in &graph.children {
        match ends(edge).map(renumbered) {
            [Some(from), Some(to)]
                if from != to && !(merges && kept.contains(&[to, from])) && kept.insert([from, to]) =>
            {
                edit.values.extend(tree.children(edge).iter().copied().zip([from, to]));
                edit.removed.remove(&edge);
            }
            _ => _ = edit.removed.insert(edge),
        }
    }
    // In `graph(n, n)` the count of edges is the count of vertices, which has been set already.
    if let Length::CountedBy(edges) = graph.length
        && graph.vertices.is_some_and(|(vertices, _)| vertices != edges)
    {
        edit.values.insert(edges, kept.len() as i128);
    }
}

/// For each removed vertex, the nearest vertex that stays.
fn heirs(edges: impl Iterator<Item = [i128; 2]>, removed: &Range<i128>) -> HashMap<i128, i128> {
    let (mut neighbours, mut pending) = (HashMap::<_, Vec<_>>::new(), Vec::new());
    for [from, to] in edges.flat_map(|[from, to]| [[from, to], [to, from]]).filter(|[_, to]| removed.contains(to)) {
        if removed.contains(&from) { neighbours.entry(from).or_default().push(to) } else { pending.push((to, from)) }
    }
    let mut heirs = HashMap::new();
    while let Some((vertex, heir)) = pending.pop() {
        if *heirs.entry(vertex).or_insert(heir) == heir {
            pending.extend(neighbours.remove(&vertex).unwrap_or_default().into_iter().map(|next| (next, heir)));
        }
    }
    heirs
}
