//! A rule as a decision tree with shared branches, read from a `@TREE` or compiled from a table.

use anyhow::{Context, Result, bail, ensure};
use rustc_hash::FxHashMap;

use super::masks::RowMasks;
use super::text::{Line, Neighbours, each_line, number, state_count};
use crate::support::quoted;

/// A table is left as masks if compiling it would touch more words than the first, or keep more than the second.
const MAX_WORK: usize = 60_000_000;
const MAX_WORDS: usize = 8_000_000;

pub(crate) struct DecisionTree {
    pub states: usize,
    /// The cells of the square, in the order that they are asked for. The middle is last.
    pub places: &'static [usize],
    /// One for each state of each node: where the next node starts, or after the last cell the result.
    pub entries: Vec<u32>,
    pub root: u32,
}

impl DecisionTree {
    pub fn node(&self, start: u32) -> &[u32] {
        &self.entries[start as usize..][..self.states]
    }

    #[inline]
    pub(super) fn next_state(&self, square: [u8; 9]) -> u8 {
        self.places.iter().fold(self.root, |node, &place| self.entries[node as usize + usize::from(square[place])])
            as u8
    }

    pub(super) fn read(lines: &[Line]) -> Result<Self> {
        let mut states = None;
        let mut places = None;
        let mut nodes = None;
        let mut levels = Vec::new();
        let mut entries = Vec::new();
        each_line(lines, |(_, line)| {
            if let Some((key, value)) = line.split_once('=').filter(|_| levels.is_empty()) {
                match (key.trim().to_ascii_lowercase().as_str(), value.trim()) {
                    ("num_states", _) => states = Some(state_count(value)?),
                    ("num_neighbors", "4") => places = Some(Neighbours::VonNeumann.in_tree_order()),
                    ("num_neighbors", "8") => places = Some(Neighbours::Moore.in_tree_order()),
                    ("num_neighbors", _) => bail!("a tree has 4 or 8 neighbours"),
                    ("num_nodes", _) => nodes = Some(number(value)?),
                    _ => bail!("{} is not num_states, num_neighbors or num_nodes", quoted(key)),
                }
                return Ok(());
            }
            let states = states.context("num_states must come first")?;
            let numbers = line.split_whitespace().map(number).collect::<Result<Vec<_>>>()?;
            ensure!(numbers.len() == states + 1, "a node is a level and {states} numbers");
            let level = numbers[0];
            for &entry in &numbers[1..] {
                ensure!(level != 1 || entry < states, "there is no state {entry} among {states}");
                ensure!(
                    level == 1 || levels.get(entry).is_some_and(|below| below + 1 == level),
                    "{entry} is not an earlier node of the level below"
                );
                entries.push(if level == 1 { entry } else { entry * states } as u32);
            }
            levels.push(level);
            Ok(())
        })?;
        let ((states, places), nodes) =
            states.zip(places).zip(nodes).context("the tree needs num_states, num_neighbors and num_nodes")?;
        ensure!(levels.len() == nodes, "the tree has {} nodes, and says that it has {nodes}", levels.len());
        ensure!(levels.last() == Some(&places.len()), "the last node must have level {}", places.len());
        Ok(Self { states, places, root: (entries.len() - states) as u32, entries })
    }

    /// `None` if it would be too large.
    pub(super) fn compile(masks: &RowMasks) -> Option<Self> {
        let RowMasks { states, places, words, .. } = *masks;
        let mut certain = vec![vec![!0; words]; places.len() + 1];
        for index in (0..places.len()).rev() {
            certain[index] = (0..words)
                .map(|word| {
                    (0..states).fold(certain[index + 1][word], |rows, state| rows & masks.mask(index, state)[word])
                })
                .collect();
        }
        let solved = vec![FxHashMap::default(); places.len()];
        let nodes = FxHashMap::default();
        let entries = Vec::new();
        let mut compiler = Compiler { masks, certain, solved, nodes, entries, work: 0, kept: 0 };
        let root = compiler.node(0, &vec![!0; words])?;
        Some(Self { states, places, entries: compiler.entries, root })
    }
}

struct Compiler<'a> {
    masks: &'a RowMasks,
    /// For each depth, the rows that allow anything in the cells from there on.
    certain: Vec<Vec<u32>>,
    /// For each depth, the node for the rows that still match.
    solved: Vec<FxHashMap<Vec<u32>, u32>>,
    nodes: FxHashMap<(usize, Vec<u32>), u32>,
    entries: Vec<u32>,
    work: usize,
    kept: usize,
}

impl Compiler<'_> {
    fn node(&mut self, depth: usize, rows: &[u32]) -> Option<u32> {
        if let Some(&node) = self.solved[depth].get(rows) {
            return Some(node);
        }
        let masks = self.masks;
        self.work += masks.states * (rows.len() + 8);
        self.kept += rows.len() + 2 * masks.states + 16;
        if self.work > MAX_WORK || self.kept > MAX_WORDS {
            return None;
        }
        let mut entries = Vec::with_capacity(masks.states);
        let mut left = Vec::new();
        for state in 0..masks.states {
            let matching = rows.iter().zip(masks.mask(depth, state)).map(|(rows, allowing)| rows & allowing);
            entries.push(if depth + 1 == masks.places.len() {
                masks.first_result(matching).map_or(state as u32, u32::from)
            } else {
                left.clear();
                left.extend(matching);
                self.drop_unreachable(depth + 1, &mut left);
                self.node(depth + 1, &left)?
            });
        }
        let node = *self.nodes.entry((depth, entries)).or_insert_with_key(|(_, entries)| {
            self.entries.extend(entries);
            (self.entries.len() - entries.len()) as u32
        });
        self.solved[depth].insert(rows.to_vec(), node);
        Some(node)
    }

    /// No row matters after one that is sure to match.
    fn drop_unreachable(&self, depth: usize, rows: &mut Vec<u32>) {
        if let Some(word) = rows.iter().zip(&self.certain[depth]).position(|(rows, certain)| rows & certain != 0) {
            let sure = rows[word] & self.certain[depth][word];
            rows[word] &= sure ^ (sure - 1);
            rows.truncate(word + 1);
        }
        rows.truncate(rows.iter().rposition(|&word| word != 0).map_or(0, |last| last + 1));
    }
}
