//! Tries the subgroup kernel against the reference stepper before trusting a driver with it.

use anyhow::Result;

use super::{Kernel, Skipping, Tuning};
use crate::engine::texture::TextureEngine;
use crate::engine::texture::cells::TEXEL;
use crate::engine::texture::edit::Contents;
use crate::life::reference::Board;
use crate::life::{Density, Grid, GridSize, Rule, Soup};
use crate::support::UNWATCHED;

impl TextureEngine {
    pub(super) fn check_subgroups(&mut self) -> Result<Kernel> {
        let tuning = Tuning { kernel: Some(Kernel::Subgroup), skipping: Skipping::Never, ..self.stepper.tuning };
        let mut trial = Self::new(self.gpu.clone(), tuning)?;
        let agrees = trial.agrees_with_reference();
        // The trial has compiled what Life on most grids needs.
        self.stepper.pipelines.extend(trial.stepper.pipelines);
        self.programs.extend(trial.programs);
        self.gpu.check()?;
        if agrees.unwrap_or(false) {
            return Ok(Kernel::Subgroup);
        }
        log::warn!("The subgroup kernel gives wrong cells on this driver, so the portable one is used.");
        Ok(Kernel::Portable)
    }

    fn agrees_with_reference(&mut self) -> Result<bool> {
        // Wide enough for a second workgroup, so that every kind of border is crossed.
        let tuning = self.stepper.tuning;
        let (width, height, rule) = ((tuning.workgroup(&self.gpu) + 1) * TEXEL, 6, Rule::life());
        let grid = Grid::torus(GridSize::new(width.into(), height.into())?);
        self.reset(grid, rule, 0, Contents::Soup(Soup { seed: 1, density: Density::nearest(0.4) }), UNWATCHED)?;
        let before = Board::new(width, height, &self.pattern(grid.rect(), UNWATCHED)?);
        let steps = tuning.depth(rule).into();
        self.step_all(steps)?;
        Ok(Board::new(width, height, &self.pattern(grid.rect(), UNWATCHED)?) == before.advance(rule, true, 0, steps))
    }
}
