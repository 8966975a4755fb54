//! New trees from old. Each edit works on a repeated square only once, so its cost follows the nodes and not the cells.

use anyhow::{Result, ensure};
use rustc_hash::FxHashMap;

use super::node::{LEAF_LEVEL, LeafRows, Node, Square, address};
use super::tree::{Quadtree, quarters_in};
use crate::life::Conversion;
use crate::life::rect::{Point, Rect};
use crate::life::transform::Transform;

/// What the cells of a second tree do to those of a first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Merge {
    /// They replace them, wherever they are not dead.
    Add,
    /// They clear them.
    Erase,
    /// Only the cells that differ are left.
    Difference,
}

impl Quadtree {
    pub fn merged(&self, other: &Self, how: Merge) -> Self {
        let level = self.level().max(other.level());
        Self::within_range(merge(&self.root_at(level), &other.root_at(level), how, &mut FxHashMap::default()))
    }

    pub fn inside(&self, rect: Rect) -> Self {
        Self::within_range(cut(self.root(), Self::square_of(self.level()), rect, true, &mut FxHashMap::default()))
    }

    pub fn outside(&self, rect: Rect) -> Self {
        Self::within_range(cut(self.root(), Self::square_of(self.level()), rect, false, &mut FxHashMap::default()))
    }

    pub fn converted(&self, conversion: Conversion) -> Self {
        match conversion {
            Conversion::All => self.clone(),
            Conversion::Odd => self.rearranged([0, 1, 2, 3], |leaf| Node::leaf(&leaf.planes()[..1])),
            _ => self.rearranged([0, 1, 2, 3], |leaf| {
                let kept: LeafRows = std::array::from_fn(|y| {
                    (0..16).map(|x| u16::from(conversion.apply(leaf.state(x, y)) != 0) << x).sum()
                });
                each_plane(leaf, |rows| std::array::from_fn(|y| rows[y] & kept[y]))
            }),
        }
    }

    pub fn shifted(&self, by: Point) -> Result<Self> {
        let Some(bounds) = self.bounds().filter(|_| by != Point::default()) else { return Ok(self.clone()) };
        let moved = bounds.shifted(by);
        ensure!(Rect::PLANE.contains(moved), Rect::beyond_the_plane());
        // The new root is cut from the middle of one that is twice as wide, and no shift is longer than half its side.
        let holds = |level: &u8| Self::square_of(*level).contains(moved);
        let level = (self.level()..).find(holds).expect("the plane holds it") + 1;
        let corner = [by.x, by.y].map(|by| ((1i128 << (level - 1)) - i128::from(by)) as u64);
        let source = self.root_at(level + 1);
        Self::new(window(Node::quarters_of(&source).each_ref(), corner, &mut FxHashMap::default()))
    }

    /// Transforms it within a frame of the given size, whose corner is the origin.
    pub fn transformed(&self, transform: Transform, [width, height]: [i64; 2]) -> Result<Self> {
        // Each is done about the centre, and the frame is then brought back.
        let mirror = |tree: &Self, width: i64| {
            let mirrored = tree.rearranged([1, 0, 3, 2], |leaf| each_plane(leaf, |rows| rows.map(u16::reverse_bits)));
            mirrored.shifted(Point::new(width, 0))
        };
        let transpose = |tree: &Self| {
            let column = |rows: LeafRows, x: usize| (0..16).map(|y| ((rows[y] >> x) & 1) << y).sum();
            let leaf = |leaf: &Node| each_plane(leaf, |rows| std::array::from_fn(|x| column(rows, x)));
            tree.rearranged([0, 2, 1, 3], leaf).shifted(Point::new(1, -1))
        };
        match transform {
            Transform::FlipLeftRight => mirror(self, width),
            Transform::FlipTopBottom => {
                let upside_down = |rows: LeafRows| std::array::from_fn(|y| rows[15 - y]);
                self.rearranged([2, 3, 0, 1], |leaf| each_plane(leaf, upside_down)).shifted(Point::new(0, height - 2))
            }
            Transform::Clockwise => mirror(&transpose(self)?, height),
            Transform::Anticlockwise => transpose(&mirror(self, width)?),
        }
    }

    /// Takes the quarters of every node in another order, and changes every leaf.
    fn rearranged(&self, order: [usize; 4], leaf: impl Fn(&Node) -> Square) -> Self {
        Self::within_range(rearrange(self.root(), order, &leaf, &mut FxHashMap::default()))
    }

    fn within_range(root: Square) -> Self {
        Self::new(root).expect("the root is no larger than it was")
    }
}

fn leaf_from(planes: impl IntoIterator<Item = LeafRows>) -> Square {
    let mut all = [LeafRows::default(); 8];
    let used = all.iter_mut().zip(planes).map(|(slot, plane)| *slot = plane).count();
    Node::leaf(&all[..used])
}

fn each_plane(leaf: &Node, change: impl Fn(LeafRows) -> LeafRows) -> Square {
    leaf_from(leaf.planes().iter().copied().map(change))
}

fn rearrange(
    square: &Square,
    order: [usize; 4],
    leaf: &dyn Fn(&Node) -> Square,
    done: &mut FxHashMap<usize, Square>,
) -> Square {
    let node = square.as_ref()?;
    if let Some(known) = done.get(&address(square)) {
        return known.clone();
    }
    let result = match node.level {
        LEAF_LEVEL => leaf(node),
        _ => Node::join(order.map(|place| rearrange(&node.quarters()[place], order, leaf, done))),
    };
    done.insert(address(square), result.clone());
    result
}

fn merge(a: &Square, b: &Square, how: Merge, done: &mut FxHashMap<[usize; 2], Square>) -> Square {
    let key = [a, b].map(address);
    let (first, second) = match (a, b) {
        (_, None) => return a.clone(),
        (None, _) => return b.clone().filter(|_| how != Merge::Erase),
        _ if key[0] == key[1] => return a.clone().filter(|_| how == Merge::Add),
        (Some(first), Some(second)) => (first, second),
    };
    if let Some(known) = done.get(&key) {
        return known.clone();
    }
    let result = if first.level == LEAF_LEVEL {
        let covered = second.occupied();
        leaf_from((0..first.planes().len().max(second.planes().len())).map(|bit| {
            let under = Node::plane_of(a, bit);
            let over = Node::plane_of(b, bit);
            std::array::from_fn(|y| match how {
                Merge::Add => under[y] & !covered[y] | over[y],
                Merge::Erase => under[y] & !covered[y],
                Merge::Difference => under[y] ^ over[y],
            })
        }))
    } else {
        Node::join([0, 1, 2, 3].map(|place| merge(&first.quarters()[place], &second.quarters()[place], how, done)))
    };
    done.insert(key, result.clone());
    result
}

/// Keeps what a square that lies at `place` has inside a rectangle, or else what it has outside.
fn cut(
    square: &Square,
    place: Rect,
    rect: Rect,
    keeps_inside: bool,
    done: &mut FxHashMap<(usize, Rect), Square>,
) -> Square {
    let node = square.as_ref()?;
    let part = match place.intersection(rect) {
        None => return square.clone().filter(|_| !keeps_inside),
        Some(part) if part == place => return square.clone().filter(|_| keeps_inside),
        Some(part) => part.shifted(Point::new(-place.x, -place.y)),
    };
    if let Some(known) = done.get(&(address(square), part)) {
        return known.clone();
    }
    let result = if node.level == LEAF_LEVEL {
        let columns = (((1u32 << part.width) - 1) << part.x) as u16;
        let inside = |y: usize| if (part.y..part.end().y).contains(&(y as i64)) { columns } else { 0 };
        each_plane(node, |rows| std::array::from_fn(|y| rows[y] & if keeps_inside { inside(y) } else { !inside(y) }))
    } else {
        let places = quarters_in(place);
        Node::join([0, 1, 2, 3].map(|at| cut(&node.quarters()[at], places[at], rect, keeps_inside, done)))
    };
    done.insert((address(square), part), result.clone());
    result
}

/// The square that starts at `corner` within the first of four, and is as large as one of them. Only the
/// bits of `corner` that lie within a square count.
fn window(squares: [&Square; 4], corner: [u64; 2], done: &mut FxHashMap<[usize; 4], Square>) -> Square {
    let level = squares.iter().copied().flatten().next()?.level;
    let [x, y] = corner.map(|along| along & ((1 << level) - 1));
    if [x, y] == [0, 0] {
        return squares[0].clone();
    } else if let Some(known) = done.get(&squares.map(address)) {
        return known.clone();
    }
    let result = if level == LEAF_LEVEL {
        let planes = squares.iter().copied().flatten().map(|leaf| leaf.planes().len()).fold(0, usize::max);
        leaf_from((0..planes).map(|bit| {
            let bitmaps = squares.map(|leaf| Node::plane_of(leaf, bit));
            std::array::from_fn(|row| {
                let west = (row + y as usize) / 16 * 2;
                let row = (row + y as usize) % 16;
                ((u32::from(bitmaps[west + 1][row]) << 16 | u32::from(bitmaps[west][row])) >> x) as u16
            })
        }))
    } else {
        let part = |x: usize, y: usize| &Node::quarters_of(squares[y / 2 * 2 + x / 2])[y % 2 * 2 + x % 2];
        let [left, top] = [x, y].map(|along| (along >> (level - 1)) as usize);
        let four_from = |x: usize, y: usize| [part(x, y), part(x + 1, y), part(x, y + 1), part(x + 1, y + 1)];
        Node::join([0, 1, 2, 3].map(|at| window(four_from(left + at % 2, top + at / 2), corner, done)))
    };
    done.insert(squares.map(address), result.clone());
    result
}
