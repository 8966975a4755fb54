//! All that is remembered of how squares evolve under one rule, within a limit on memory. It never holds the
//! only copy of a world, so any of it may be dropped.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::base::Base;
use super::collect::Survivors;
use super::entry::{LeafTable, NodeTable};
use super::node_map::NodeMap;
use super::solver::{Solver, Stopped};
use super::table::{Id, MAX_ENTRIES};
use crate::life::{Node, Quadtree, Rule};
use crate::support::{Cancelled, Watch, byte_size};

/// A step runs on one thread for this long before others join it.
const TIME_ON_ONE_THREAD: Duration = Duration::from_micros(500);
/// The largest share of a table that may be left after a collection that keeps every result that can be reached.
const MAX_LEFT_WITH_RESULTS: f64 = 0.6;
/// The same limit for a collection that drops results. Above it, nearly all the time would go into collecting.
const MAX_LEFT: f64 = 0.85;
const FIRST_CAPACITY: usize = 1 << 15;

#[derive(Debug, thiserror::Error)]
#[error("the pattern needs more than the {} that HashLife may use; give it more with --memory", byte_size(*.0 as u64))]
pub(super) struct OutOfMemory(usize);

pub(super) struct Memo {
    rule: Rule,
    base: Base,
    nodes: NodeTable,
    leaves: LeafTable,
    node_map: NodeMap,
    /// The limit for the tables and the world's tree together.
    most_bytes: usize,
    pub collections: u64,
}

impl Memo {
    pub fn new(rule: Rule, most_bytes: usize) -> Result<Self> {
        let capacity = (most_bytes / 512).clamp(64, FIRST_CAPACITY);
        let nodes = NodeTable::new(capacity)?;
        let leaves = LeafTable::new(capacity)?;
        Ok(Self {
            rule,
            base: Base::new(rule),
            nodes,
            leaves,
            node_map: NodeMap::default(),
            most_bytes,
            collections: 0,
        })
    }

    pub fn rule(&self) -> Rule {
        self.rule
    }

    pub fn bytes(&self) -> usize {
        self.table_bytes() + self.node_map.bytes()
    }

    /// The world after 2 to the power of `exponent` generations. What a cancelled call has found is kept.
    pub fn step(&mut self, world: &Quadtree, exponent: u8, threads: usize, watch: Watch) -> Result<Quadtree> {
        // With this much space round it, nothing can leave the middle half.
        let level = (world.level() + 2).max(exponent + 3);
        let padded = world.root_at(level);
        let mut root_node = 0;
        let mut world_bytes = None;
        let answer = loop {
            self.nodes.reindex(watch)?;
            self.leaves.reindex(watch)?;
            let unfinished = if root_node == 0 {
                let asked = self.alone(watch, |node_map, solver| {
                    let mut quarters = [0; 4];
                    for (id, quarter) in quarters.iter_mut().zip(Node::quarters_of(&padded)) {
                        *id = node_map.import(quarter, solver)?;
                    }
                    Ok(solver.intern([quarters], level, exponent)?[0])
                })?;
                match asked {
                    Some(0) => return Ok(Quadtree::default()),
                    Some(asked) => {
                        root_node = asked;
                        continue;
                    }
                    None => Vec::new(),
                }
            } else {
                match self.solve(root_node, threads, watch)? {
                    Ok(answer) => break answer,
                    Err(unfinished) => unfinished,
                }
            };
            // A collection forgets the node map, but the tree is still there.
            let is_first_collection = world_bytes.is_none();
            if !self.grow(world_bytes.unwrap_or(0)) {
                ensure!(root_node != 0 || is_first_collection, OutOfMemory(self.most_bytes));
                world_bytes.get_or_insert_with(|| world.bytes() as usize);
                root_node = self.collect(root_node, unfinished, watch)?;
            }
        };
        let root = self.alone(watch, |node_map, solver| node_map.export(answer, level - 1, solver))?;
        let stepped = Quadtree::new(root.expect("an export adds nothing to the tables"))?;
        self.make_room_for(&stepped)?;
        Ok(stepped)
    }

    /// Runs work on this thread alone. `None` if a table is full.
    fn alone<T>(
        &mut self,
        watch: Watch,
        work: impl FnOnce(&mut NodeMap, &mut Solver) -> Result<T, Stopped>,
    ) -> Result<Option<T>, Cancelled> {
        let mut watched = Ok(());
        let goes_on = &mut || {
            watched = watch(0.0);
            watched.is_ok()
        };
        let done =
            work(&mut self.node_map, &mut Solver::new(&self.base, self.nodes.share(), self.leaves.share(), goes_on));
        watched.map(|()| done.ok())
    }

    /// The answer, or the unfinished nodes if a table is full.
    fn solve(&mut self, root_node: Id, threads: usize, watch: Watch) -> Result<Result<Id, Vec<Id>>, Cancelled> {
        let base = &self.base;
        let nodes = self.nodes.share();
        let leaves = self.leaves.share();
        let is_over = &AtomicBool::new(false);
        let started = Instant::now();
        let mut watched = Ok(());
        let attempt = &move |goes_on: &mut dyn FnMut() -> bool| {
            let mut solver = Solver::new(base, nodes, leaves, goes_on);
            let answer = solver.answer(root_node).map_err(|_| std::mem::take(&mut solver.unfinished));
            is_over.store(true, Relaxed);
            answer
        };
        let outcome = std::thread::scope(|scope| {
            let mut helpers = Vec::new();
            let own = attempt(&mut || {
                while helpers.len() + 1 < threads && started.elapsed() > TIME_ON_ONE_THREAD {
                    helpers.push(scope.spawn(|| attempt(&mut || !is_over.load(Relaxed))));
                }
                watched = watch(0.0);
                watched.is_ok() && !is_over.load(Relaxed)
            });
            let theirs = helpers
                .into_iter()
                .map(|helper| helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            theirs.fold(own, |all, next| all.or_else(|some| next.map_err(|more| [some, more].concat())))
        });
        watched.map(|()| outcome)
    }

    fn table_bytes(&self) -> usize {
        self.nodes.capacity() * NodeTable::ENTRY_BYTES + self.leaves.capacity() * LeafTable::ENTRY_BYTES
    }

    /// Enlarges the table that is full, if the limit and the system allow a worthwhile amount.
    fn grow(&mut self, other_bytes: usize) -> bool {
        let room = self.most_bytes.saturating_sub(self.bytes() + other_bytes);
        let larger = |capacity: usize, entry_bytes: usize| {
            // Half of the room is left for the other table.
            let wanted = if capacity < 1 << 19 { 3 * capacity } else { capacity };
            let added = wanted.min(room / 2 / entry_bytes).min(MAX_ENTRIES - capacity);
            (added > capacity / 16).then_some(capacity + added)
        };
        let grown = if self.nodes.len() == self.nodes.capacity() {
            larger(self.nodes.capacity(), NodeTable::ENTRY_BYTES).map(|capacity| self.nodes.grow_to(capacity))
        } else {
            larger(self.leaves.capacity(), LeafTable::ENTRY_BYTES).map(|capacity| self.leaves.grow_to(capacity))
        };
        grown.is_some_and(|grown| grown.is_ok())
    }

    /// Collects garbage, and returns the root node's new id.
    fn collect(&mut self, root_node: Id, mut roots: Vec<Id>, watch: Watch) -> Result<Id> {
        roots.push(root_node);
        for (all_results, most) in [(true, MAX_LEFT_WITH_RESULTS), (false, MAX_LEFT)] {
            let survivors =
                Survivors::find((&mut self.nodes, &self.leaves), self.base.level(), &roots, all_results, watch)?;
            if survivors.share_of(&self.nodes, &self.leaves) <= most {
                self.node_map = NodeMap::default();
                self.collections += 1;
                let compacted = survivors.compact(&mut self.nodes, &mut self.leaves, root_node, watch);
                return compacted.or_else(|error| self.forget().and(Err(error)));
            }
        }
        Err(OutOfMemory(self.most_bytes).into())
    }

    /// The tables give way to a tree that has grown.
    fn make_room_for(&mut self, world: &Quadtree) -> Result<()> {
        let is_over = |memo: &Self| memo.bytes() > memo.most_bytes;
        self.node_map.prune(is_over(self));
        if is_over(self) {
            let world_bytes = world.bytes() as usize;
            self.node_map = NodeMap::default();
            if self.table_bytes() + world_bytes > self.most_bytes {
                self.forget()?;
            }
            ensure!(world_bytes <= self.most_bytes / 2, OutOfMemory(self.most_bytes));
        }
        Ok(())
    }

    fn forget(&mut self) -> Result<()> {
        *self = Self { collections: self.collections + 1, ..Self::new(self.rule, self.most_bytes)? };
        Ok(())
    }
}
