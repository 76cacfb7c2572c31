//! An input that has been read by a spec. It has the shape of the spec, so that an edit can keep it valid.
//!
//! | part of the spec | node |
//! |---|---|
//! | a block, or a line of items | a fixed list, with a node for each line or item |
//! | `either` | a fixed list of the form's index and its block |
//! | `repeat`, an array, a permutation, a string, a grid, a row, a graph | a list that can be shortened |
//! | an edge | a fixed list of its two ends and any weight |
//! | a number, a choice, a letter, a cell | a number; for the last three, an index |

use std::ops::Range;

pub type NodeId = usize;

#[derive(Default)]
pub struct Tree {
    /// A node's children come before it, so the root is last.
    pub nodes: Vec<Node>,
    /// Where each turn of each outermost `repeat` lies in the input.
    pub turns: Vec<Range<usize>>,
}

pub enum Node {
    Number(NumberNode),
    Fixed(Vec<NodeId>),
    List(ListNode),
}

#[derive(Clone, Copy)]
pub struct NumberNode {
    pub value: i128,
    /// The value nearest to zero that the spec allows here.
    pub simplest: i128,
    /// The id of its item in the spec. `None` for a number that only an edit of its list may change.
    pub item: Option<usize>,
    /// The number that gives its upper bound. If that counts a list, this number may be an index into the list.
    pub bound: Option<NodeId>,
}

#[derive(Default)]
pub struct ListNode {
    pub children: Vec<NodeId>,
    pub length: Length,
    /// For a graph, what gives its number of vertices, and the number of the first vertex.
    pub vertices: Option<(NodeId, i128)>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Length {
    /// The spec gives a range, or no count at all.
    Free,
    /// This earlier number gives the length.
    CountedBy(NodeId),
    #[default]
    Fixed,
}

impl Tree {
    pub fn add(&mut self, node: Node) -> NodeId {
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    pub fn root(&self) -> NodeId {
        self.nodes.len() - 1
    }

    pub fn value(&self, node: NodeId) -> i128 {
        if let Node::Number(number) = &self.nodes[node] { number.value } else { 0 }
    }

    pub fn children(&self, node: NodeId) -> &[NodeId] {
        match &self.nodes[node] {
            Node::Number(_) => &[],
            Node::Fixed(children) | Node::List(ListNode { children, .. }) => children,
        }
    }

    pub fn lists(&self) -> impl DoubleEndedIterator<Item = (NodeId, &ListNode)> {
        self.nodes
            .iter()
            .enumerate()
            .filter_map(|(id, node)| if let Node::List(list) = node { Some((id, list)) } else { None })
    }

    pub fn numbers(&self) -> impl Iterator<Item = (NodeId, &NumberNode)> {
        self.nodes
            .iter()
            .enumerate()
            .filter_map(|(id, node)| if let Node::Number(number) = node { Some((id, number)) } else { None })
    }
}
