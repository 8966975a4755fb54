//! A whole tree, and where its squares lie.

use std::fmt;
use std::sync::Arc;

use anyhow::{Result, ensure};
use rustc_hash::FxHashSet;

use super::node::{LEAF_LEVEL, Node, Square, address};
use crate::life::rect::{Point, Rect};

/// The level of [`Rect::PLANE`].
pub(super) const HIGHEST_LEVEL: u8 = 62;

/// The cells of an open plane. The root is the smallest square round [`Quadtree::CENTRE`] that holds them all.
#[derive(Clone, Default)]
pub(crate) struct Quadtree {
    root: Square,
}

/// The four quarters of a square, in reading order.
pub(crate) fn quarters_in(square: Rect) -> [Rect; 4] {
    let half = square.width / 2;
    [0, 1, 2, 3].map(|place| Rect::new(square.corner().offset(place % 2 * half, place / 2 * half), half, half))
}

impl Quadtree {
    /// The first cell of the root's last quarter. Golly's trees lie just so, and are read and written without a shift.
    pub const CENTRE: Point = Point { x: 0, y: 1 };

    /// The tree with this root, less any empty border. The root is centred, and must not be a leaf.
    pub fn new(mut root: Square) -> Result<Self> {
        while root.as_ref().is_some_and(|root| root.level > LEAF_LEVEL + 1) {
            let quarters = Node::quarters_of(&root).each_ref().map(Node::quarters_of);
            if (0..4).any(|quarter| (0..4).any(|part| part != 3 - quarter && quarters[quarter][part].is_some())) {
                break;
            }
            root = Node::join([0, 1, 2, 3].map(|quarter| quarters[quarter][3 - quarter].clone()));
        }
        ensure!(root.as_ref().is_none_or(|root| root.level <= HIGHEST_LEVEL), Rect::beyond_the_plane());
        Ok(Self { root })
    }

    pub fn root(&self) -> &Square {
        &self.root
    }

    pub fn level(&self) -> u8 {
        self.root.as_ref().map_or(LEAF_LEVEL + 1, |root| root.level)
    }

    /// Where a root of some level lies.
    pub fn square_of(level: u8) -> Rect {
        Rect::around(Self::CENTRE, 1i64 << level, 1i64 << level)
    }

    /// The corner of the square of a level that a cell lies in.
    pub fn corner_of_square(cell: Point, level: u8) -> Point {
        Self::CENTRE.offset((cell.x - Self::CENTRE.x) >> level << level, (cell.y - Self::CENTRE.y) >> level << level)
    }

    /// The root with empty space round it, up to a level that is no lower than its own.
    pub fn root_at(&self, level: u8) -> Square {
        (self.level()..level).fold(self.root.clone(), |root, _| {
            let inward = |quarter: usize| {
                Node::join(
                    [3, 2, 1, 0].map(|part| Node::quarters_of(&root)[quarter].clone().filter(|_| part == quarter)),
                )
            };
            Node::join([0, 1, 2, 3].map(inward))
        })
    }

    pub fn population(&self) -> u128 {
        self.root.as_ref().map_or(0, |root| root.population)
    }

    pub fn hash(&self) -> u64 {
        self.root.as_ref().map_or(0, |root| root.hash)
    }

    pub fn highest_state(&self) -> u8 {
        self.root.as_ref().map_or(0, |root| root.highest_state)
    }

    /// The memory that it takes. Every node is visited.
    pub fn bytes(&self) -> u64 {
        let mut shared = FxHashSet::default();
        let mut waiting = vec![&self.root];
        let mut nodes = 0;
        while let Some(square) = waiting.pop() {
            if let Some(node) = square
                && (Arc::strong_count(node) == 1 || shared.insert(address(square)))
            {
                nodes += 1;
                waiting.extend(node.quarters());
            }
        }
        nodes * (size_of::<Node>() + 2 * size_of::<usize>()) as u64
    }
}

impl PartialEq for Quadtree {
    fn eq(&self, other: &Self) -> bool {
        fn same(a: &Square, b: &Square, seen: &mut FxHashSet<[usize; 2]>) -> bool {
            let Some((first, second)) = a.as_ref().zip(b.as_ref()) else { return a.is_none() && b.is_none() };
            !seen.insert([a, b].map(address))
                || (first.planes() == second.planes()
                    && first.quarters().iter().zip(second.quarters()).all(|(a, b)| same(a, b, seen)))
        }
        self.hash() == other.hash() && same(&self.root, &other.root, &mut FxHashSet::default())
    }
}

impl fmt::Debug for Quadtree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} cells in a tree of level {}", self.population(), self.level())
    }
}
