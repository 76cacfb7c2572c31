//! Writes an edited tree as an input. It mends what an edit commonly breaks: a number is moved into its range, and a
//! list is cut or filled to its count. The result may still not fit the spec, so it must be read again.

use std::collections::{HashMap, HashSet};

use super::syntax::{Bounds, Item, Kind, Line, Syntax, write_character, write_number};
use super::tree::{NodeId, Tree};

#[derive(Default)]
pub struct Edit {
    pub removed: HashSet<NodeId>,
    pub values: HashMap<NodeId, i128>,
}

struct Writer<'a> {
    tree: &'a Tree,
    edit: &'a Edit,
    values: Vec<i128>,
    out: Vec<u8>,
}

pub fn write(syntax: &Syntax, tree: &Tree, edit: &Edit) -> Option<String> {
    let mut writer = Writer { tree, edit, values: vec![0; syntax.names.len()], out: Vec::new() };
    writer.block(&syntax.lines, tree.root())?;
    String::from_utf8(writer.out).ok()
}

impl Writer<'_> {
    fn value(&self, node: NodeId) -> i128 {
        self.edit.values.get(&node).copied().unwrap_or_else(|| self.tree.value(node))
    }

    /// The children that are left, cut to the count or filled up with the last of the old ones.
    fn kept(&self, node: NodeId, count: Option<&Bounds>) -> Option<Vec<NodeId>> {
        let all = self.tree.children(node);
        let mut kept = Vec::from_iter(all.iter().copied().filter(|child| !self.edit.removed.contains(child)));
        let [low, high] = count.map_or(Some([0, i128::MAX]), |count| count.evaluate(&self.values))?;
        let length =
            usize::try_from((kept.len() as i128).min(high).max(low)).ok().filter(|&length| length <= all.len())?;
        kept.resize(length, all.last().copied().unwrap_or(0));
        Some(kept)
    }

    fn block(&mut self, lines: &[Line], node: NodeId) -> Option<()> {
        let tree = self.tree;
        lines.iter().zip(tree.children(node)).try_for_each(|(line, &node)| match line {
            Line::Items(items) => {
                let start = self.out.len();
                items
                    .iter()
                    .zip(tree.children(node))
                    .try_for_each(|(item, &node)| self.after_space(start, item, node))?;
                self.out.extend((!matches!(items[0].kind, Kind::Grid(_) | Kind::Graph(_))).then_some(b'\n'));
                Some(())
            }
            Line::Repeat(repeat) => {
                self.kept(node, repeat.count.as_ref())?.into_iter().try_for_each(|turn| self.block(&repeat.body, turn))
            }
            Line::Either { forms, .. } => {
                let &[index, form] = tree.children(node) else { return None };
                self.block(&forms[tree.value(index) as usize], form)
            }
        })
    }

    fn after_space(&mut self, start: usize, item: &Item, node: NodeId) -> Option<()> {
        let before = self.out.len();
        self.out.extend((before > start).then_some(b' '));
        let item_start = self.out.len();
        self.item(item, node)?;
        if self.out.len() == item_start {
            self.out.truncate(before);
        }
        Some(())
    }

    fn letters(&mut self, node: NodeId, count: &Bounds, alphabet: &[char]) -> Option<()> {
        for letter in self.kept(node, Some(count))? {
            let letter = *alphabet.get(self.value(letter) as usize)?;
            write_character(&mut self.out, letter);
        }
        Some(())
    }

    fn item(&mut self, item: &Item, node: NodeId) -> Option<()> {
        let start = self.out.len();
        match &item.kind {
            Kind::Number(number) => {
                let [low, high] = number.bounds.evaluate(&self.values)?;
                let value = self.value(node).min(high).max(low);
                number.name.iter().for_each(|&name| self.values[name] = value);
                write_number(&mut self.out, value, number.digits);
            }
            Kind::Choice(texts) => self.out.extend(texts.get(self.value(node) as usize)?.as_bytes()),
            Kind::String { length, alphabet } => self.letters(node, length, alphabet)?,
            Kind::Array(array) => {
                let mut elements = self.kept(node, Some(&array.count))?;
                if array.sorted && matches!(array.item.kind, Kind::Number(_)) {
                    elements.sort_by_key(|&element| self.value(element));
                }
                elements.into_iter().try_for_each(|element| self.after_space(start, &array.item, element))?;
            }
            Kind::Permutation(count) => {
                let values =
                    Vec::from_iter(self.kept(node, Some(count))?.into_iter().map(|element| self.value(element)));
                let mut sorted = values.clone();
                sorted.sort_unstable();
                let ranks = values.iter().map(|value| (sorted.partition_point(|other| other < value) + 1).to_string());
                self.out.extend(Vec::from_iter(ranks).join(" ").as_bytes());
            }
            Kind::Grid(grid) => {
                for row in self.kept(node, Some(&grid.rows))? {
                    self.letters(row, &grid.columns, &grid.characters)?;
                    self.out.push(b'\n');
                }
            }
            Kind::Graph(graph) => {
                for edge in self.kept(node, graph.edges.as_ref())? {
                    let (parts, start) = (self.tree.children(edge), self.out.len());
                    self.out.extend(format!("{} {}", self.value(parts[0]), self.value(parts[1])).as_bytes());
                    graph.weight.iter().try_for_each(|weight| self.after_space(start, weight, parts[2]))?;
                    self.out.push(b'\n');
                }
            }
        }
        Some(())
    }
}
