//! Generates trees and graphs.

use std::collections::HashSet;

use super::{Generator, Step, roles};
use crate::spec::syntax::{Graph, GraphRules, Span, write_number};

type Edge = [usize; 2];

#[derive(Clone, Copy, PartialEq)]
enum TreeShape {
    Random,
    Path,
    Star,
    Binary,
    /// A path, with the other vertices as leaves on it.
    Caterpillar,
    /// Random, but nearly as deep as a path.
    Deep,
}

const TREE_SHAPES: [TreeShape; 6] =
    [TreeShape::Random, TreeShape::Path, TreeShape::Star, TreeShape::Binary, TreeShape::Caterpillar, TreeShape::Deep];

impl Generator<'_> {
    pub(super) fn graph(&mut self, Graph { vertices, edges, rules, weight, base }: &Graph, span: &Span) -> Step {
        let vertices = self.count_within(vertices, [edges.is_none().into(), i128::MAX], "vertex")?;
        let count = match edges {
            Some(edges) => self.count_within(
                edges,
                rules.edge_limits(vertices as i128),
                &format!("edges for {vertices} vertices"),
            )?,
            None => vertices - 1,
        };
        self.check_room(count.max(vertices / 4), 2 * vertices.to_string().len(), span)?;
        let mut edges = self.edges(vertices, count, *rules);
        // The first vertex stays first, because searches start there and a path should then be deep.
        let (mut labels, is_shuffled) = (Vec::from_iter(0..vertices), !self.random.one_in(3));
        if is_shuffled && vertices > 1 {
            let keeps_first =
                self.size == super::Size::Max || rules.directed && count + 1 == vertices || self.random.one_in(2);
            self.random.shuffle(&mut labels[usize::from(keeps_first)..]);
            self.random.shuffle(&mut edges);
        }
        let syntax = self.syntax;
        let uses = |sum, end| weight.as_ref().map_or(0, |weight| roles::use_by_item(syntax, weight, sum, end));
        self.each(count, false, span, &uses, &mut |generator, index| {
            let ([mut from, mut to], start) = (edges[index], generator.out.len());
            if is_shuffled && !rules.directed && generator.random.one_in(2) {
                (from, to) = (to, from);
            }
            write_number(&mut generator.out, labels[from] as i128 + base, 0);
            generator.out.push(b' ');
            write_number(&mut generator.out, labels[to] as i128 + base, 0);
            weight.iter().try_for_each(|weight| generator.after_space(start, weight))?;
            generator.out.push(b'\n');
            Ok(())
        })
    }

    /// Unless the graph may have directed cycles, each edge leads to a later vertex.
    fn edges(&mut self, vertices: usize, count: usize, rules: GraphRules) -> Vec<Edge> {
        let (shape, is_forest) = (TREE_SHAPES[self.shape(TREE_SHAPES.len())], rules.acyclic && !rules.directed);
        let mut edges = Vec::new();
        if rules.connected || is_forest || shape != TreeShape::Random {
            edges.extend((1..vertices).map(|vertex| [self.parent(shape, vertex, vertices), vertex]));
            if count < edges.len() {
                self.random.shuffle(&mut edges);
                edges.truncate(count);
            }
        }
        let goes_both_ways = rules.directed && !rules.acyclic;
        let mut present: HashSet<Edge> = edges.iter().copied().filter(|_| edges.len() < count).collect();
        // In a dense graph most random pairs are taken, so the free ones are listed instead.
        if edges.len() < count && count as i128 > rules.edge_limits(vertices as i128)[1] / 2 {
            let pairs = (0..vertices).flat_map(|from| (0..vertices).map(move |to| [from, to]));
            let mut free =
                Vec::from_iter(pairs.filter(|&[from, to]| {
                    (from < to || goes_both_ways && from > to) && !present.contains(&[from, to])
                }));
            self.random.shuffle(&mut free);
            edges.extend(&free[..count - edges.len()]);
        }
        while edges.len() < count {
            let [from, to] = [0; 2].map(|_| self.random.below(vertices));
            let edge = if goes_both_ways { [from, to] } else { [from.min(to), from.max(to)] };
            if from != to && present.insert(edge) {
                edges.push(edge);
            }
        }
        edges
    }

    fn parent(&mut self, shape: TreeShape, vertex: usize, vertices: usize) -> usize {
        match shape {
            TreeShape::Random => self.random.below(vertex),
            TreeShape::Path => vertex - 1,
            TreeShape::Star => 0,
            TreeShape::Binary => (vertex - 1) / 2,
            TreeShape::Caterpillar if vertex <= vertices / 2 => vertex - 1,
            TreeShape::Caterpillar => self.random.below(vertices / 2 + 1),
            TreeShape::Deep => vertex - 1 - self.random.below(vertex.min(3)),
        }
    }
}
