//! The symmetries that a soup can have, by Catagolue's names.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Result};

use crate::life::serde_text::serde_as_text;
use crate::life::{Orientation, Point, Rect};
use crate::support::quoted;

// Groups of orientations, with a bit for the number of each.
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
    /// The orientations that leave a soup unchanged, with a bit for the number of each.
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

    pub fn orientations(self) -> impl Iterator<Item = Orientation> {
        (0..8).filter(move |number| (self.maps >> number) & 1 == 1).map(Orientation::numbered)
    }

    pub(super) fn needs_a_square(self) -> bool {
        self.orientations().any(|orientation| orientation.swaps_axes)
    }

    pub(super) fn flips(self) -> [bool; 2] {
        [0, 1].map(|axis| self.orientations().any(|orientation| orientation.flips[axis]))
    }

    /// Whether a patch and its images fill only two opposite quarters of their bounds.
    pub(super) fn leaves_gaps(self) -> bool {
        self.maps == C2
    }

    /// The one of a cell's images that decides for all of them: the furthest to the south-east.
    pub(super) fn source(self, cell: Point, grid: Rect) -> Point {
        let image = |orientation: Orientation| {
            let turned = orientation.apply([cell.x, cell.y]);
            let [x, y] = [0, 1].map(|axis| {
                let [start, end] = grid.along(axis);
                let at = turned[axis] - if orientation.flips[axis] { self.offsets[axis].into() } else { 0 };
                start + (at - start).rem_euclid(end - start)
            });
            Point::new(x, y)
        };
        self.orientations().map(image).max_by_key(|image| (image.x + image.y, image.y)).unwrap_or(cell)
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
