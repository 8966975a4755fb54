//! Soups whose density varies over the grid, or that are symmetric. `shaders/edit/shaped.wgsl` is the twin.

use std::fmt;
use std::sync::Arc;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::grey_picture::GreyPicture;
use super::islands::Islands;
use super::symmetry::Symmetry;
use super::uniform::{Density, Soup};
use crate::life::{Grid, GridSize, Point, Rect};

/// Where a soup has how much of its density.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Terrain {
    #[default]
    Uniform,
    Islands,
    /// From nothing at the left to all of it at the right.
    Ramp,
    /// A patch in the middle. A symmetry adds images of it, as on Catagolue.
    Patch(GridSize),
    /// A picture, as large as fits in its own proportions.
    Picture(Arc<GreyPicture>),
}

impl Terrain {
    pub fn usual_density(&self) -> Density {
        match self {
            Self::Uniform => Density::DEFAULT,
            Self::Islands => Density::nearest(0.4),
            Self::Ramp => Density::nearest(1.0),
            Self::Patch(_) | Self::Picture(_) => Density::nearest(0.5),
        }
    }
}

impl fmt::Display for Terrain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Uniform => f.write_str("uniform"),
            Self::Islands => f.write_str("islands"),
            Self::Ramp => f.write_str("ramp"),
            Self::Patch(size) => write!(f, "patch:{size}"),
            Self::Picture(_) => f.write_str("picture"),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct SoupShape {
    pub terrain: Terrain,
    pub symmetry: Symmetry,
}

impl SoupShape {
    pub const PLAIN: Self = Self { terrain: Terrain::Uniform, symmetry: Symmetry::NONE };

    pub fn is_plain(&self) -> bool {
        *self == Self::PLAIN
    }

    /// Lays a soup out on a grid, unless the grid cannot have this shape.
    pub fn on(&self, grid: Grid, soup: Soup) -> Result<ShapedSoup> {
        let symmetry = self.symmetry;
        let whole = grid.rect();
        let filled = if let Terrain::Patch(size) = self.terrain { self.patch(size, grid)? } else { self.whole(grid)? };
        let frame = match &self.terrain {
            Terrain::Picture(picture) => {
                let [width, height] = picture.size().map(u64::from);
                let across = (whole.width as u64).min((whole.height as u64) * width / height);
                let down = (whole.height as u64).min((whole.width as u64) * height / width);
                Rect::around(Point::default(), across.max(1) as u32, down.max(1) as u32)
            }
            Terrain::Patch(size) if symmetry.leaves_gaps() => Rect::new(Point::default(), size.width(), size.height()),
            _ => filled,
        };
        Ok(ShapedSoup { soup, shape: self.clone(), grid: whole, filled, frame, islands: Islands::new(grid.size) })
    }

    fn whole(&self, grid: Grid) -> Result<Rect> {
        let symmetry = self.symmetry;
        let rect = grid.rect();
        ensure!(
            rect.width == rect.height || !symmetry.needs_a_square(),
            "the symmetry {symmetry} needs a square grid, not the {grid}"
        );
        // A torus can be mirrored anywhere, but a plane only in its middle.
        for (axis, (side, name)) in [(rect.width, "width"), (rect.height, "height")].into_iter().enumerate() {
            let wants_even = symmetry.offsets[axis] == 1;
            ensure!(
                grid.wraps() || !symmetry.flips()[axis] || (side % 2 == 0) == wants_even,
                "the symmetry {symmetry} needs a torus or an {} {name}, not the {grid}",
                if wants_even { "even" } else { "odd" }
            );
        }
        Ok(rect)
    }

    fn patch(&self, size: GridSize, grid: Grid) -> Result<Rect> {
        let symmetry = self.symmetry;
        ensure!(
            size.width() == size.height() || !symmetry.needs_a_square(),
            "the symmetry {symmetry} needs a square patch, not one of {size}"
        );
        let [(x, width), (y, height)] = [(0, size.width()), (1, size.height())].map(|(axis, side): (usize, u32)| {
            let length = if symmetry.flips()[axis] { 2 * side - 1 + symmetry.offsets[axis] as u32 } else { side };
            (-i64::from(length / 2), length)
        });
        let rect = Rect::new(Point::new(x, y), width, height);
        ensure!(grid.rect().contains(rect), "the patch is {width}x{height}, too large for the {grid}");
        Ok(rect)
    }
}

/// A soup with a shape, on a grid that can have it.
#[derive(Clone, Debug)]
pub(crate) struct ShapedSoup {
    pub soup: Soup,
    pub shape: SoupShape,
    pub grid: Rect,
    /// No cell lives outside this.
    pub filled: Rect,
    /// What the terrain is stretched over.
    pub frame: Rect,
    pub islands: Islands,
}

impl ShapedSoup {
    pub fn is_live(&self, cell: Point) -> bool {
        let source = self.source(cell);
        self.filled.holds(cell) && self.soup.random(source) < self.threshold(source)
    }

    /// A cell's state, from 1 to `states`, or 0 if it does not live.
    pub fn state(&self, cell: Point, states: u32) -> u8 {
        if self.is_live(cell) { self.soup.live_state(self.source(cell), states) } else { 0 }
    }

    /// The cell that the symmetry makes this one a copy of.
    pub fn source(&self, cell: Point) -> Point {
        self.shape.symmetry.source(cell, self.grid)
    }

    /// A place near the middle where the soup is dense enough to be worth looking at.
    pub fn lively_place(&self) -> Point {
        let lattice = (0..64 * 64)
            .map(|at| self.grid.corner().offset(at % 64 * (self.grid.width / 64), at / 64 * (self.grid.height / 64)));
        lattice
            .filter(|&cell| self.level(cell) >= 110)
            .min_by_key(|cell| cell.x.pow(2) + cell.y.pow(2))
            .unwrap_or_default()
    }

    /// The share of the density that a cell has, from 0 to 256.
    pub fn level(&self, cell: Point) -> u32 {
        if !self.frame.holds(cell) {
            return 0;
        }
        let index = [cell.x - self.frame.x, cell.y - self.frame.y].map(|along| along as u32);
        let place = |bits: u32| {
            [0, 1].map(|axis| {
                let at = index[axis] >> bits << bits;
                let [whole, part] = self.steps()[axis];
                at * whole + ((at * part) >> 10) + whole / 2
            })
        };
        match &self.shape.terrain {
            Terrain::Uniform | Terrain::Patch(_) => 256,
            Terrain::Islands => self.islands.level(self.soup.keys()[1], place(self.islands.block_bits)),
            Terrain::Ramp => (place(0)[0] >> 23).div_ceil(2),
            Terrain::Picture(picture) => picture.level(place(0)),
        }
    }

    /// Along each axis, the length of a cell in 2^-32 of the frame, and ten more bits of that.
    pub fn steps(&self) -> [[u32; 2]; 2] {
        [self.frame.width, self.frame.height].map(|side| {
            let step = ((1 << 42) - 1) / side as u64;
            [(step >> 10) as u32, (step & 1023) as u32]
        })
    }

    fn threshold(&self, cell: Point) -> u32 {
        let full = self.soup.density.threshold();
        match self.level(cell) {
            256 => full,
            level => (full >> 8) * level,
        }
    }
}
