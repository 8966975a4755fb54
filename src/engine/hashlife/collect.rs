//! Garbage collection: marks what is still needed, and slides that to the front of its table.

use anyhow::Result;

use super::entry::{IS_DONE, LeafTable, MemoKey, NodeTable};
use super::table::Id;
use crate::life::LEAF_LEVEL;
use crate::support::{Cancelled, Watch};

/// How many entries are dealt with between two looks at the watch.
const POLLING_INTERVAL: usize = 1 << 14;

/// A bit for each entry of a table.
struct Kept {
    bits: Vec<u64>,
    /// For each word of `bits`, how many bits are set in the words before it.
    before: Vec<Id>,
    count: usize,
}

impl Kept {
    fn new(entries: usize) -> Self {
        let mut kept_set = Self { bits: vec![0; entries.div_ceil(64)], before: Vec::new(), count: 0 };
        kept_set.add(0);
        kept_set
    }

    fn has(&self, id: Id) -> bool {
        (self.bits[id as usize / 64] >> (id % 64)) & 1 == 1
    }

    /// Returns whether it is new.
    fn add(&mut self, id: Id) -> bool {
        let is_new = !self.has(id);
        self.bits[id as usize / 64] |= 1 << (id % 64);
        self.count += usize::from(is_new);
        is_new
    }

    fn number(&mut self) {
        self.before =
            self.bits.iter().scan(0, |sum, word| Some(std::mem::replace(sum, *sum + word.count_ones()))).collect();
    }

    fn new_id(&self, id: Id) -> Id {
        self.before[id as usize / 64] + (self.bits[id as usize / 64] & ((1 << (id % 64)) - 1)).count_ones()
    }

    fn slide<T: Copy>(&self, entries: &mut [T], watch: Watch, renumbered: impl Fn(T) -> T) -> Result<(), Cancelled> {
        for (new, old) in (0..entries.len()).filter(|&old| self.has(old as Id)).enumerate().skip(1) {
            if new % POLLING_INTERVAL == 0 {
                watch(0.0)?;
            }
            entries[new] = renumbered(entries[old]);
        }
        Ok(())
    }
}

/// The entries that are to stay.
pub(super) struct Survivors {
    nodes: Kept,
    leaves: Kept,
    base_level: u8,
}

impl Survivors {
    /// Finds the `roots`, their results, and all that those are made of. With `all_results`, it keeps the result of
    /// every node that it finds.
    pub fn find(
        (nodes, leaves): (&mut NodeTable, &LeafTable),
        base_level: u8,
        roots: &[Id],
        all_results: bool,
        watch: Watch,
    ) -> Result<Self, Cancelled> {
        let mut found = Self { nodes: Kept::new(nodes.len()), leaves: Kept::new(leaves.len()), base_level };
        let mut waiting: Vec<_> =
            roots.iter().filter(|&&root| found.nodes.add(root)).map(|&root| (root, true)).collect();
        let entries = nodes.entries();
        let mut visited = 0usize;
        while let Some((node, keeps_result)) = waiting.pop() {
            visited += 1;
            if visited.is_multiple_of(POLLING_INTERVAL) {
                watch(0.0)?;
            }
            let key = MemoKey::of(entries[node as usize]);
            let last = entries[node as usize][2];
            for part in key.quarters.into_iter().chain([if keeps_result { last as Id } else { 0 }]) {
                if key.level > base_level + 1 {
                    waiting.extend(found.nodes.add(part).then_some((part, all_results)));
                } else if base_level == LEAF_LEVEL {
                    found.leaves.add(part);
                }
            }
        }
        Ok(found)
    }

    /// The share that they take of the fuller table.
    pub fn share_of(&self, nodes: &NodeTable, leaves: &LeafTable) -> f64 {
        (self.nodes.count as f64 / nodes.capacity() as f64).max(self.leaves.count as f64 / leaves.capacity() as f64)
    }

    /// Drops all else, and returns the new id of `root`. After an error the tables are of no use.
    pub fn compact(mut self, nodes: &mut NodeTable, leaves: &mut LeafTable, root: Id, watch: Watch) -> Result<Id> {
        self.nodes.number();
        self.leaves.number();
        self.leaves.slide(leaves.entries(), watch, |leaf| leaf)?;
        self.nodes.slide(nodes.entries(), watch, |node| self.renumbered(node))?;
        leaves.truncate(self.leaves.count)?;
        nodes.truncate(self.nodes.count)?;
        Ok(self.nodes.new_id(root))
    }

    fn renumbered(&self, node: [u64; 3]) -> [u64; 3] {
        let key = MemoKey::of(node);
        let answer = node[2] as Id;
        let kept_set = match key.level - 1 {
            level if level > self.base_level => &self.nodes,
            LEAF_LEVEL => &self.leaves,
            _ => return node,
        };
        let mut key = MemoKey { quarters: key.quarters.map(|id| kept_set.new_id(id)), ..key }.words();
        if node[2] & IS_DONE != 0 && kept_set.has(answer) {
            key[2] |= IS_DONE | u64::from(kept_set.new_id(answer));
        }
        key
    }
}
