//! A pattern of any size on the host.

use std::sync::Arc;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::grid_size::MAX_SIDE;
use super::pattern::{Pattern, Span};
use super::quadtree::{Quadtree, address};
use super::rect::{Point, Rect};
use super::rule::Conversion;
use super::transform::Transform;
use crate::support::grouped;

/// A few nodes can describe more cells than any memory holds as spans.
const MAX_EXPANDED_CELLS: u128 = 200_000_000;

/// A pattern, held as spans or as a quadtree. Cloning it is cheap, because the clones share the cells.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum Cells {
    Spans(Arc<Pattern>),
    Tree { tree: Quadtree },
}

impl Default for Cells {
    fn default() -> Self {
        Pattern::default().into()
    }
}

impl From<Pattern> for Cells {
    fn from(pattern: Pattern) -> Self {
        Self::Spans(Arc::new(pattern))
    }
}

impl From<Quadtree> for Cells {
    fn from(tree: Quadtree) -> Self {
        Self::Tree { tree }
    }
}

impl Cells {
    pub fn bounds(&self) -> Option<Rect> {
        match self {
            Self::Spans(pattern) => pattern.bounds(),
            Self::Tree { tree } => tree.bounds(),
        }
    }

    pub fn population(&self) -> u128 {
        match self {
            Self::Spans(pattern) => pattern.population().into(),
            Self::Tree { tree } => tree.population(),
        }
    }

    pub fn highest_state(&self) -> u8 {
        match self {
            Self::Spans(pattern) => pattern.highest_state(),
            Self::Tree { tree } => tree.highest_state(),
        }
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        match self {
            Self::Spans(pattern) => pattern.bytes(),
            Self::Tree { tree } => tree.bytes() as usize,
        }
    }

    /// Whether one is a copy of the other, which is quicker to tell than whether they are equal.
    pub fn is_copy_of(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Spans(one), Self::Spans(other)) => Arc::ptr_eq(one, other),
            (Self::Tree { tree }, Self::Tree { tree: other }) => address(tree.root()) == address(other.root()),
            _ => false,
        }
    }

    /// Refuses what is too large for any grid.
    pub fn check_expandable(&self) -> Result<()> {
        let Self::Tree { tree } = self else { return Ok(()) };
        let Rect { width, height, .. } = tree.bounds().unwrap_or(Rect::new(Point::default(), 0, 0));
        ensure!(
            width.max(height) <= MAX_SIDE.into() && tree.population() <= MAX_EXPANDED_CELLS,
            "the pattern has {} cells within {width}x{height}, and only HashLife holds a macrocell pattern of more than {} \
             cells, or {MAX_SIDE} a side",
            grouped(tree.population()),
            grouped(MAX_EXPANDED_CELLS),
        );
        Ok(())
    }

    /// The cells as spans, and where the spans' origin lies when the origin of these cells is at `at`.
    pub fn spans_at(&self, at: Point) -> Result<(Arc<Pattern>, Point)> {
        self.check_expandable()?;
        Ok(match self {
            Self::Spans(pattern) => (pattern.clone(), at),
            Self::Tree { tree } => tree
                .bounds()
                .map_or((Arc::default(), at), |bounds| (Arc::new(tree.pattern(bounds)), bounds.shifted(at).corner())),
        })
    }

    /// The cells as a tree, with their origin moved to `at`.
    pub fn tree_at(&self, at: Point) -> Result<Quadtree> {
        match self {
            Self::Spans(pattern) => Quadtree::of(pattern, at),
            Self::Tree { tree } => tree.shifted(at),
        }
    }

    /// The same cells, with the corner of their bounds at the origin.
    pub fn trimmed(&self) -> Result<Self> {
        let corner = self.bounds().map(Rect::corner).unwrap_or_default();
        Ok(match self {
            Self::Spans(pattern) => pattern.trimmed().into(),
            Self::Tree { tree } => tree.shifted(Point::new(-corner.x, -corner.y))?.into(),
        })
    }

    /// The same cells, with a few more empty columns to their left and rows above them.
    pub fn indented(self, [left, top]: [i64; 2]) -> Result<Self> {
        Ok(match self {
            _ if [left, top] == [0; 2] => self,
            Self::Spans(pattern) => Pattern::from_iter(pattern.spans().map(|span| Span {
                x: span.x + left as u32,
                y: span.y + top as u32,
                ..span
            }))
            .into(),
            Self::Tree { tree } => tree.shifted(Point::new(left, top))?.into(),
        })
    }

    pub fn converted(&self, conversion: Conversion) -> Self {
        match self {
            Self::Spans(pattern) => {
                let spans = pattern.spans().map(|span| Span { state: conversion.apply(span.state), ..span });
                spans.filter(|span| span.state != 0).collect::<Pattern>().into()
            }
            Self::Tree { tree } => tree.converted(conversion).into(),
        }
    }

    /// Transforms them within a frame of the size of `frame`, whose corner is the origin.
    pub fn transformed(&self, transform: Transform, frame: Rect) -> Result<Self> {
        Ok(match self {
            Self::Spans(pattern) => transform.apply(pattern, frame.small_sides()).into(),
            Self::Tree { tree } => tree.transformed(transform, [frame.width, frame.height])?.into(),
        })
    }
}
