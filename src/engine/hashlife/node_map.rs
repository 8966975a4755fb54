//! Carries squares between a tree and the memo. It remembers which node stands for which, so that a step
//! costs only what it has changed.

use std::sync::{Arc, Weak};

use rustc_hash::FxHashMap;

use super::entry::{MemoKey, leaf_of, rows_of};
use super::solver::{Solver, Stopped};
use super::table::Id;
use crate::life::{LEAF_LEVEL, LeafRows, Node, Square, address};

/// About how much memory a tree's node takes, with its two entries here.
const BYTES_PER_NODE: usize = 160;

#[derive(Default)]
pub(super) struct NodeMap {
    /// The id for a node's address. The weak reference in `nodes` keeps an address from being used again.
    ids: FxHashMap<usize, Id>,
    /// The node for a level and an id.
    nodes: FxHashMap<(u8, Id), Weak<Node>>,
    /// Nodes that equal one in `nodes`.
    copies: Vec<Weak<Node>>,
    len_when_pruned: usize,
}

impl NodeMap {
    /// The memory of the trees' nodes that are known here.
    pub fn bytes(&self) -> usize {
        self.ids.len() * BYTES_PER_NODE
    }

    /// Forgets the nodes that no tree holds any more, if there can be many or it is `urgent`.
    pub fn prune(&mut self, urgent: bool) {
        if urgent || self.ids.len() > 2 * self.len_when_pruned + 10_000 {
            let mut is_held =
                |node: &Weak<Node>| node.strong_count() > 0 || self.ids.remove(&node.as_ptr().addr()).is_none();
            self.nodes.retain(|_, node| is_held(node));
            self.copies.retain(is_held);
            self.len_when_pruned = self.ids.len();
        }
    }

    pub fn import(&mut self, square: &Square, solver: &mut Solver) -> Result<Id, Stopped> {
        let Some(node) = square else { return Ok(0) };
        if let Some(&id) = self.ids.get(&address(square)) {
            return Ok(id);
        }
        solver.poll()?;
        let id = if node.level > LEAF_LEVEL {
            let mut quarters = [0; 4];
            for (id, quarter) in quarters.iter_mut().zip(node.quarters()) {
                *id = self.import(quarter, solver)?;
            }
            solver.intern([quarters], node.level, node.level - 2)?[0]
        } else if solver.base_level == LEAF_LEVEL {
            solver.base.intern(leaf_of(node.planes()[0]))?
        } else {
            import_states(node, [0, 0], LEAF_LEVEL, solver)?
        };
        self.pair(node, id);
        Ok(id)
    }

    pub fn export(&mut self, id: Id, level: u8, solver: &mut Solver) -> Result<Square, Stopped> {
        if id == 0 {
            return Ok(None);
        } else if let Some(node) = self.nodes.get(&(level, id)).and_then(Weak::upgrade) {
            return Ok(Some(node));
        }
        solver.poll()?;
        let square = if level > LEAF_LEVEL {
            let mut quarters: [Square; 4] = Default::default();
            for (quarter, id) in quarters.iter_mut().zip(MemoKey::of(solver.nodes.get(id)).quarters) {
                *quarter = self.export(id, level - 1, solver)?;
            }
            Node::join(quarters)
        } else if solver.base_level == LEAF_LEVEL {
            Node::leaf(&[rows_of(solver.base.leaves.get(id))])
        } else {
            let mut planes = [LeafRows::default(); 8];
            export_states(id, [0, 0], LEAF_LEVEL, solver, &mut planes);
            Node::leaf(&planes)
        };
        Ok(square.inspect(|node| self.pair(node, id)))
    }

    fn pair(&mut self, node: &Arc<Node>, id: Id) {
        self.ids.insert(Arc::as_ptr(node).addr(), id);
        self.copies.extend(self.nodes.insert((node.level, id), Arc::downgrade(node)));
    }
}

fn quarter_corner([x, y]: [usize; 2], level: u8, at: usize) -> [usize; 2] {
    [x + ((at % 2) << (level - 1)), y + ((at / 2) << (level - 1))]
}

/// A square within a leaf.
fn import_states(leaf: &Node, corner: [usize; 2], level: u8, solver: &mut Solver) -> Result<Id, Stopped> {
    let corners = [0, 1, 2, 3].map(|at| quarter_corner(corner, level, at));
    if level == 1 {
        return Ok(Id::from_le_bytes(corners.map(|[x, y]| leaf.state(x, y))));
    }
    let mut quarters = [0; 4];
    for (id, corner) in quarters.iter_mut().zip(corners) {
        *id = import_states(leaf, corner, level - 1, solver)?;
    }
    Ok(solver.intern([quarters], level, level - 2)?[0])
}

fn export_states(id: Id, corner: [usize; 2], level: u8, solver: &Solver, planes: &mut [LeafRows; 8]) {
    let parts = if level == 1 { id.to_le_bytes().map(Id::from) } else { MemoKey::of(solver.nodes.get(id)).quarters };
    for (at, part) in parts.into_iter().enumerate().filter(|(_, part)| *part != 0) {
        let [x, y] = quarter_corner(corner, level, at);
        if level > 1 {
            export_states(part, [x, y], level - 1, solver, planes);
        } else {
            for (bit, plane) in planes.iter_mut().enumerate() {
                plane[y] |= ((part >> bit) as u16 & 1) << x;
            }
        }
    }
}
