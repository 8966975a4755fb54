//! The symmetries that a soup can have, by Catagolue's names.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Result};

use crate::life::serde_text::serde_as_text;
use crate::life::{Point, Rect};
use crate::support::quoted;

// The eight maps of a square are numbered by these bits. The axes are swapped before they are flipped.
const FLIPS_X: u32 = 1;
const FLIPS_Y: u32 = 2;
const SWAPS: u32 = 4;

// Groups of maps, with a bit for each.
const C2: u8 = 0b0000_1001;
const C4: u8 = 0b0110_1001;
const D2_STRAIGHT: u8 = 0b0000_0101;
const D2_DIAGONAL: u8 = 0b0001_0001;
const D4_STRAIGHT: u8 = 0b0000_1111;
const D4_DIAGONAL: u8 = 0b1001_1001;
const D8: u8 = 0b1111_1111;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Symmetry {
    name: &'static str,
    pub maps: u8,
    /// Along each axis, 0 if the mirror runs through cell 0, and 1 if it runs between that and cell -1.
    pub offsets: [i32; 2],
}

impl Symmetry {
    pub const NONE: Self = Self::new("C1", 1, [0, 0]);
    #[rustfmt::skip]
    pub const ALL: [Self; 16] = [
        Self::NONE,
        Self::new("C2_1", C2, [0, 0]), Self::new("C2_2", C2, [0, 1]), Self::new("C2_4", C2, [1, 1]),
        Self::new("C4_1", C4, [0, 0]), Self::new("C4_4", C4, [1, 1]),
        Self::new("D2_+1", D2_STRAIGHT, [0, 0]), Self::new("D2_+2", D2_STRAIGHT, [0, 1]),
        Self::new("D2_x", D2_DIAGONAL, [0, 0]),
        Self::new("D4_+1", D4_STRAIGHT, [0, 0]), Self::new("D4_+2", D4_STRAIGHT, [1, 0]),
        Self::new("D4_+4", D4_STRAIGHT, [1, 1]),
        Self::new("D4_x1", D4_DIAGONAL, [0, 0]), Self::new("D4_x4", D4_DIAGONAL, [1, 1]),
        Self::new("D8_1", D8, [0, 0]), Self::new("D8_4", D8, [1, 1]),
    ];

    const fn new(name: &'static str, maps: u8, offsets: [i32; 2]) -> Self {
        Self { name, maps, offsets }
    }

    fn each_map(self) -> impl Iterator<Item = u32> {
        (0..8).filter(move |map| (self.maps >> map) & 1 == 1)
    }

    pub(super) fn needs_a_square(self) -> bool {
        self.each_map().any(|map| map & SWAPS != 0)
    }

    pub(super) fn flips(self) -> [bool; 2] {
        [FLIPS_X, FLIPS_Y].map(|flip| self.each_map().any(|map| map & flip != 0))
    }

    /// Whether a patch and its images fill only two opposite quarters of their bounds.
    pub(super) fn leaves_gaps(self) -> bool {
        self.maps == C2
    }

    /// The one of a cell's images that decides for all of them: the furthest to the south-east.
    pub(super) fn source(self, cell: Point, grid: Rect) -> Point {
        let image = |map: u32| {
            let (x, y) = if map & SWAPS != 0 { (cell.y, cell.x) } else { (cell.x, cell.y) };
            let place = |at: i64, flip: u32, offset: i32, start: i64, side: i64| {
                let at = if map & flip != 0 { -at - i64::from(offset) } else { at };
                start + (at - start).rem_euclid(side)
            };
            Point::new(
                place(x, FLIPS_X, self.offsets[0], grid.x, grid.width),
                place(y, FLIPS_Y, self.offsets[1], grid.y, grid.height),
            )
        };
        self.each_map().map(image).max_by_key(|image| (image.x + image.y, image.y)).unwrap_or(cell)
    }
}

impl Default for Symmetry {
    fn default() -> Self {
        Self::NONE
    }
}

impl FromStr for Symmetry {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::ALL.into_iter().find(|symmetry| symmetry.name.eq_ignore_ascii_case(text.trim())).with_context(|| {
            format!(
                "{} is not a symmetry; choose from {}",
                quoted(text),
                Self::ALL.map(|symmetry| symmetry.name).join(", ")
            )
        })
    }
}

impl fmt::Display for Symmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}

serde_as_text!(Symmetry);
