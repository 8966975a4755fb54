//! What a preset stands for.

use super::grid::GridSize;
use super::rule::{Preset, Rule};
use super::soup::{Density, SoupShape, Terrain};

const LARGEST_PATCH: u32 = 64;

impl Preset {
    pub fn rule(&self) -> Rule {
        self.notation.parse().expect("a test reads each")
    }

    /// Under a Margolus rule noise stays noise, but a patch of it has empty space to spread into.
    pub fn shape(&self, grid: GridSize) -> SoupShape {
        let side = (grid.width().min(grid.height()) / 3).min(LARGEST_PATCH).into();
        let patch = GridSize::new(side, side).ok().filter(|_| self.rule().has_blocks());
        SoupShape { terrain: patch.map_or(Terrain::Uniform, Terrain::Patch), ..SoupShape::PLAIN }
    }

    pub fn density(&self) -> Density {
        Density::nearest(self.percent / 100.0)
    }
}
