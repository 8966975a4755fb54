//! One square of a tree.

use std::sync::Arc;

/// A node of level n is 2^n cells wide, and the smallest is 16.
pub(crate) const LEAF_LEVEL: u8 = 4;

/// One bit of each cell of a leaf, row by row, with the leftmost cell lowest.
pub(crate) type LeafRows = [u16; 16];

/// A square of any level. `None` is an empty one.
pub(crate) type Square = Option<Arc<Node>>;

pub(crate) enum Content {
    /// A leaf with no state above 1.
    Live(LeafRows),
    /// A leaf, with a bitmap for each bit of its states. The last is not empty.
    Planes(Box<[LeafRows]>),
    /// The four quarters, in reading order.
    Quarters([Square; 4]),
}

/// A square that has cells.
pub(crate) struct Node {
    pub population: u128,
    /// A hash of the cells and their places in the square.
    pub hash: u64,
    pub level: u8,
    pub highest_state: u8,
    pub content: Content,
}

/// A node's address in memory, which identifies it for as long as it exists. An empty square has 0.
pub(crate) fn address(square: &Square) -> usize {
    square.as_ref().map_or(0, |node| Arc::as_ptr(node).addr())
}

fn mixed(hash: u64, word: u64) -> u64 {
    let product = u128::from(hash.rotate_left(23) ^ word ^ 0x9e37_79b9_7f4a_7c15) * 0xd1b5_4a32_d192_ed03;
    product as u64 ^ (product >> 64) as u64
}

impl Node {
    pub fn leaf(planes: &[LeafRows]) -> Square {
        let planes = &planes[..=planes.iter().rposition(|plane| *plane != [0; 16])?];
        let words = planes.iter().flat_map(|&plane| bytemuck::cast::<LeafRows, [u64; 4]>(plane));
        let content = if let [live] = planes { Content::Live(*live) } else { Content::Planes(planes.into()) };
        let mut leaf = Self { population: 0, hash: words.fold(0, mixed), level: LEAF_LEVEL, highest_state: 1, content };
        let occupied: [u64; 4] = bytemuck::cast(leaf.occupied());
        leaf.population = occupied.map(u64::count_ones).iter().sum::<u32>().into();
        if planes.len() > 1 {
            leaf.highest_state = (0..256).map(|cell| leaf.state(cell % 16, cell / 16)).fold(0, u8::max);
        }
        Some(Arc::new(leaf))
    }

    /// The square that four of one level make.
    pub fn join(quarters: [Square; 4]) -> Square {
        let nodes = || quarters.iter().flatten();
        Some(Arc::new(Self {
            level: nodes().next()?.level + 1,
            // Only a square that is too large for the plane, and is about to be refused, can overflow.
            population: nodes().map(|node| node.population).fold(0, u128::saturating_add),
            hash: quarters.iter().map(|quarter| quarter.as_ref().map_or(0, |node| node.hash)).fold(1, mixed),
            highest_state: nodes().map(|node| node.highest_state).fold(0, u8::max),
            content: Content::Quarters(quarters),
        }))
    }

    /// The quarters of any square. Those of an empty one are empty.
    pub fn quarters_of(square: &Square) -> &[Square; 4] {
        square.as_deref().map_or(const { &[None, None, None, None] }, Self::quarters)
    }

    /// Its quarters, which for a leaf are all empty.
    pub fn quarters(&self) -> &[Square; 4] {
        if let Content::Quarters(quarters) = &self.content { quarters } else { const { &[None, None, None, None] } }
    }

    /// The bit planes of a leaf. Any other node has none.
    pub fn planes(&self) -> &[LeafRows] {
        match &self.content {
            Content::Live(plane) => std::slice::from_ref(plane),
            Content::Planes(planes) => planes,
            Content::Quarters(_) => &[],
        }
    }

    /// One bit of the states of a leaf, which may be empty.
    pub fn plane_of(leaf: &Square, bit: usize) -> LeafRows {
        leaf.as_ref().and_then(|leaf| leaf.planes().get(bit).copied()).unwrap_or_default()
    }

    /// The cells of a leaf that are not dead.
    pub fn occupied(&self) -> LeafRows {
        self.planes().iter().fold([0; 16], |any, plane| std::array::from_fn(|y| any[y] | plane[y]))
    }

    /// The state of a cell of a leaf.
    pub fn state(&self, x: usize, y: usize) -> u8 {
        self.planes().iter().rfold(0, |state, plane| state << 1 | (plane[y] >> x) as u8 & 1)
    }
}
