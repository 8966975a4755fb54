//! The rule and the soup that a preset stands for.

use super::grid_size::GridSize;
use super::rule::{Preset, Rule};
use super::soup::{Density, SoupShape, Terrain};

const LARGEST_PATCH: u32 = 64;

impl Preset {
    pub fn rule(&self) -> Rule {
        self.notation.parse().expect("a test reads each")
    }

    /// The shape of soup that suits it. A Margolus rule gets a patch, since a grid full of noise would stay noise.
    pub fn shape(&self, grid: GridSize) -> SoupShape {
        let side = (grid.width().min(grid.height()) / 3).min(LARGEST_PATCH).into();
        let patch = GridSize::new(side, side).ok().filter(|_| self.rule().has_blocks());
        SoupShape { terrain: patch.map_or(Terrain::Uniform, Terrain::Patch), ..SoupShape::PLAIN }
    }

    pub fn density(&self) -> Density {
        Density::nearest(self.percent / 100.0)
    }
}
