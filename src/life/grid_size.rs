//! The size of a grid.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Result, ensure};

use super::rect::{Point, Rect};
use super::serde_text::serde_as_text;
use crate::support::quoted;

/// The longest side of a grid or a pattern, in cells.
pub(crate) const MAX_SIDE: u32 = 1 << 22;

/// The width and height of a grid. Both lie between 1 and [`MAX_SIDE`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct GridSize {
    width: u32,
    height: u32,
}

impl GridSize {
    pub const ONE: Self = Self { width: 1, height: 1 };
    pub const DEFAULT: Self = Self { width: 4096, height: 4096 };

    pub fn new(width: u64, height: u64) -> Result<Self> {
        let allowed = 1..=u64::from(MAX_SIDE);
        ensure!(
            allowed.contains(&width) && allowed.contains(&height),
            "a grid of {width}x{height} is not possible; each side must be from 1 to {MAX_SIDE} cells"
        );
        Ok(Self { width: width as u32, height: height as u32 })
    }

    /// The size of a rectangle, or as much of that as a grid can have.
    pub fn nearest_to(rect: Rect) -> Self {
        let [width, height] = rect.small_sides().map(|side| side.clamp(1, MAX_SIDE));
        Self { width, height }
    }

    pub fn width(self) -> u32 {
        self.width
    }

    pub fn height(self) -> u32 {
        self.height
    }

    pub fn sides(self) -> [u32; 2] {
        [self.width, self.height]
    }

    pub fn cells(self) -> u64 {
        u64::from(self.width) * u64::from(self.height)
    }

    pub fn rect(self) -> Rect {
        Rect::around(Point::default(), self.width, self.height)
    }
}

impl FromStr for GridSize {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
        let side = |side: &str| side.trim().parse::<u64>().ok();
        let (width, height) = side(width).zip(side(height)).with_context(|| {
            format!("{} is not a size; write it as 1920x1080, or as 4096 for a square", quoted(text))
        })?;
        Self::new(width, height)
    }
}

impl fmt::Display for GridSize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

serde_as_text!(GridSize);
