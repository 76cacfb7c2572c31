//! Reads the edges of a tree or a graph, and checks its shape.

use std::collections::{HashMap, HashSet};

use super::{Read, Reader};
use crate::spec::syntax::{Graph, Span};
use crate::spec::tree::{Length, ListNode, Node};

/// Disjoint sets of vertices.
#[derive(Default)]
pub struct Components(HashMap<i128, i128>);

impl Components {
    fn leader(&mut self, mut vertex: i128) -> i128 {
        while let Some(&parent) = self.0.get(&vertex) {
            let Some(&grandparent) = self.0.get(&parent) else { return parent };
            self.0.insert(vertex, grandparent);
            vertex = grandparent;
        }
        vertex
    }

    /// Returns false if the ends were already connected.
    pub fn join(&mut self, edge: [i128; 2]) -> bool {
        let [first, second] = edge.map(|vertex| self.leader(vertex));
        first != second && self.0.insert(first, second).is_none()
    }

    /// How many edges have joined two sets. A connected graph has one fewer than it has vertices.
    pub fn joins(&self) -> i128 {
        self.0.len() as i128
    }
}

impl Reader<'_> {
    pub(super) fn graph(&mut self, Graph { vertices, edges, rules, weight, base }: &Graph, rule: &Span) -> Read {
        let [fewest, most] = self.range(vertices)?;
        let count = edges.as_ref().map_or(Ok([fewest - 1, most - 1]), |edges| self.range(edges))?;
        let forbids_cycles = edges.is_none() || rules.acyclic && !rules.directed;
        let (mut pairs, mut components) = (HashSet::new(), Components::default());
        let children = self.elements(count, rule, &mut |reader| {
            reader.skip_blank_lines();
            let (start, range) = (reader.position, [*base, most + base - 1]);
            let [from, to] = [reader.number_in(range, 0, rule)?, reader.number_in(range, 0, rule)?];
            let mut parts = vec![reader.plain_number(from), reader.plain_number(to)];
            parts.extend(weight.as_ref().map(|weight| reader.item(weight)).transpose()?);
            reader.end_line(rule)?;
            let fault = if from == to {
                "this edge is a loop"
            } else if !pairs.insert(if rules.directed { [from, to] } else { [from.min(to), from.max(to)] }) {
                "this edge is there twice"
            } else if !components.join([from, to]) && forbids_cycles {
                "this edge closes a cycle"
            } else {
                return Ok(reader.tree.add(Node::Fixed(parts)));
            };
            reader.fail_at(start, rule, || fault.to_owned())
        })?;
        let end = self.text[..self.position].trim_end().len();
        let in_use = pairs.iter().flatten().map(|vertex| vertex - base + 1).max().unwrap_or(0).max(fewest);
        if rules.connected && components.joins() < in_use - 1 {
            return self.fail_at(end, rule, || "the graph that ends here is not connected".to_owned());
        } else if rules.directed && rules.acyclic && has_cycle(&pairs) {
            return self.fail_at(end, rule, || "the graph that ends here has a cycle".to_owned());
        }
        let length = edges.as_ref().map_or(Length::Fixed, |edges| self.length_of(Some(edges)));
        let vertices = vertices.counter().map(|name| (self.nodes[name], *base));
        Ok(self.tree.add(Node::List(ListNode { children, length, vertices })))
    }
}

/// Removes vertices that no edge leads to. In a graph with a cycle, some edges are left.
fn has_cycle(edges: &HashSet<[i128; 2]>) -> bool {
    let (mut targets, mut entering) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, usize>::new());
    for &[from, to] in edges {
        targets.entry(from).or_default().push(to);
        *entering.entry(to).or_default() += 1;
    }
    let mut free = Vec::from_iter(targets.keys().copied().filter(|vertex| !entering.contains_key(vertex)));
    while let Some(vertex) = free.pop() {
        for target in targets.remove(&vertex).unwrap_or_default() {
            let left = entering.entry(target).or_default();
            *left -= 1;
            free.extend((*left == 0).then_some(target));
        }
    }
    !targets.is_empty()
}
