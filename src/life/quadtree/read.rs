//! Finds the cells of a tree.

use std::sync::Arc;

use anyhow::Result;

use super::node::{LEAF_LEVEL, Node, Square};
use super::tree::{Quadtree, quarters_in};
use crate::life::pattern::{Pattern, PatternBuilder, Span};
use crate::life::rect::{Point, Rect};

impl Quadtree {
    pub fn bounds(&self) -> Option<Rect> {
        let root = self.root().as_ref()?;
        let corner = Self::square_of(self.level()).corner();
        let [first, last] =
            [false, true].map(|is_last| corner.offset(extreme(root, 0, is_last), extreme(root, 1, is_last)));
        Some(Rect::spanning(first, last))
    }

    /// Visits the squares of a level that have cells and touch a rectangle, each with its place, until
    /// `visit` fails. A square of a level above the root's is a quarter of a larger root.
    pub fn squares<E>(
        &self,
        level: u8,
        within: Rect,
        mut visit: impl FnMut(&Square, Rect) -> Result<(), E>,
    ) -> Result<(), E> {
        let top = self.level().max(level + 1);
        let root = self.root_at(top);
        let mut waiting = vec![(&root, Self::square_of(top))];
        while let Some((square, place)) = waiting.pop() {
            match square {
                Some(_) if place.intersection(within).is_none() => {}
                Some(node) if node.level == level => visit(square, place)?,
                Some(node) => waiting.extend(node.quarters().iter().zip(quarters_in(place)).rev()),
                None => {}
            }
        }
        Ok(())
    }

    /// Gives `sink` the spans of a rectangle in reading order, counted from its corner. Its sides fit 32 bits.
    pub fn read(&self, within: Rect, sink: &mut dyn FnMut(Span) -> Result<()>) -> Result<()> {
        let part = self.inside(within);
        let mut open = None::<Span>;
        let Some(root) = part.root() else { return Ok(()) };
        let corner = Self::square_of(part.level()).corner().offset(-within.x, -within.y);
        read_strip(&[(corner.x, root)], corner.y, &mut |next| match &mut open {
            Some(span) if (span.y, span.end(), span.state) == (next.y, next.x, next.state) => {
                span.length += next.length;
                Ok(())
            }
            _ => open.replace(next).map_or(Ok(()), &mut *sink),
        })?;
        open.map_or(Ok(()), sink)
    }

    /// The cells of a rectangle that a grid could hold, counted from its corner.
    pub fn pattern(&self, within: Rect) -> Pattern {
        let mut pattern = PatternBuilder::default();
        let read = self.read(within, &mut |span| {
            pattern.push(span);
            Ok(())
        });
        read.expect("only the sink can fail");
        pattern.finish()
    }
}

impl Node {
    /// Some cell that is not dead, counted from the corner.
    pub fn any_cell(&self) -> Point {
        if let Some((quarter, place)) =
            self.quarters().iter().zip(0..).find_map(|(node, at)| Some((node.as_ref()?, at)))
        {
            return quarter.any_cell().offset((place % 2i64) << quarter.level, (place / 2) << quarter.level);
        }
        let (row, y) = self.occupied().into_iter().zip(0..).find(|(row, _)| *row != 0).expect("a node has cells");
        Point::new(row.trailing_zeros().into(), y)
    }
}

/// The first or last column (axis 0) or row (axis 1) that has a cell. It goes down a level at a time,
/// with the distinct nodes that reach furthest.
fn extreme(root: &Arc<Node>, axis: usize, is_last: bool) -> i64 {
    let mut nodes = vec![root];
    let mut offset = 0;
    while nodes[0].level > LEAF_LEVEL {
        let in_half = |half: usize| {
            let places = if axis == 0 { [half, half + 2] } else { [2 * half, 2 * half + 1] };
            let mut quarters: Vec<_> =
                nodes.iter().flat_map(|node| places.map(|at| &node.quarters()[at])).flatten().collect();
            quarters.sort_unstable_by_key(|node| Arc::as_ptr(node));
            quarters.dedup_by_key(|node| Arc::as_ptr(node));
            (half as i64, quarters)
        };
        let outer = Some(in_half(is_last.into())).filter(|(_, quarters)| !quarters.is_empty());
        let (half, quarters) = outer.unwrap_or_else(|| in_half((!is_last).into()));
        offset += half << quarters[0].level;
        nodes = quarters;
    }
    let rows = nodes.iter().flat_map(|leaf| leaf.occupied().into_iter().zip(0..));
    let lines = rows.fold(0u16, |lines, (row, y)| lines | if axis == 0 { row } else { u16::from(row != 0) << y });
    offset + i64::from(if is_last { lines.ilog2() } else { lines.trailing_zeros() })
}

/// Gives `sink` the spans of a strip: nodes of one level that share their rows, from left to right, each with its x.
fn read_strip(strip: &[(i64, &Arc<Node>)], top: i64, sink: &mut impl FnMut(Span) -> Result<()>) -> Result<()> {
    let Some((_, first)) = strip.first() else { return Ok(()) };
    if first.level > LEAF_LEVEL {
        let half = 1 << (first.level - 1);
        return [0, 1].into_iter().try_for_each(|down| {
            let quarters =
                strip.iter().flat_map(|&(x, node)| [x, x + half].into_iter().zip(&node.quarters()[2 * down..]));
            let lower: Vec<_> = quarters.filter_map(|(x, node)| Some((x, node.as_ref()?))).collect();
            read_strip(&lower, top + down as i64 * half, sink)
        });
    }
    for y in 0..16 {
        for &(left, leaf) in strip {
            let mut unread = leaf.planes().iter().fold(0, |any, plane| any | u32::from(plane[y]));
            while unread != 0 {
                let x = unread.trailing_zeros();
                let length = if leaf.highest_state == 1 { (unread >> x).trailing_ones() } else { 1 };
                unread &= u32::MAX << (x + length);
                let state = leaf.state(x as usize, y);
                sink(Span { x: (left + i64::from(x)) as u32, y: (top + y as i64) as u32, length, state })?;
            }
        }
    }
    Ok(())
}
