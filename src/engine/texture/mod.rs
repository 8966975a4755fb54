//! The cells on the GPU, and all that is done to them. Nothing here knows of windows or files.

mod cells;
mod count;
mod edit;
mod frame;
mod keyframe;
mod pacer;
mod read;
mod step;
#[cfg(test)]
pub(crate) mod testing;
#[cfg(test)]
mod tests;
mod tutorial;

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;

use crate::gpu::{Gpu, Program, ShaderSource};
use crate::life::{Generation, Grid, GridSize, Rule};
use pacer::Pacer;
use step::Stepper;

pub(crate) use cells::{CellTextures, TooLarge, memory_needed};
pub(crate) use count::{Count, HotSpot};
pub(crate) use edit::Contents;
pub(crate) use frame::{Frame, FrameSlot};
pub(crate) use keyframe::Keyframe;
pub(crate) use step::{Kernel, Shape, Skipping, Tuning};
pub(crate) use tutorial::Tutorial;

/// A grid of cells, a rule and a generation. Calls return once their work is submitted, and
/// [`TextureEngine::finish`] waits for it.
pub(crate) struct TextureEngine {
    gpu: Arc<Gpu>,
    pacer: Pacer,
    cells: CellTextures,
    rule: Rule,
    generation: Generation,
    stepper: Stepper,
    /// The editing and inspecting pipelines, by entry point, made when first needed.
    programs: HashMap<&'static str, Program>,
}

impl TextureEngine {
    /// Starts as one dead cell.
    pub fn new(gpu: Arc<Gpu>, tuning: Tuning) -> Result<Self> {
        let rule = Rule::life();
        let cells = CellTextures::new(&gpu, Grid::torus(GridSize::new(1, 1)?), rule)?;
        let slot = Arc::new(FrameSlot::new(cells.clone(), rule));
        let stepper = Stepper::new(&gpu, tuning)?;
        Ok(Self {
            pacer: Pacer::new(gpu.clone(), slot),
            gpu,
            cells,
            rule,
            generation: 0,
            stepper,
            programs: HashMap::new(),
        })
    }

    pub fn gpu(&self) -> &Arc<Gpu> {
        &self.gpu
    }

    pub fn slot(&self) -> &Arc<FrameSlot> {
        self.pacer.slot()
    }

    pub fn grid(&self) -> Grid {
        self.cells.grid()
    }

    pub fn rule(&self) -> Rule {
        self.rule
    }

    pub fn generation(&self) -> Generation {
        self.generation
    }

    /// Waits until the GPU has done all that was submitted.
    pub fn finish(&mut self) -> Result<()> {
        self.pacer.drain()
    }

    /// Makes submissions short enough for frames to be drawn between them.
    pub fn share_with_frames(&mut self) {
        self.pacer.share_with_frames();
    }

    /// Shows viewers the cells after a change that was not a step.
    fn publish_edit(&mut self) {
        self.stepper.forget();
        self.slot().lock().update(&self.cells, self.rule, self.generation);
    }

    fn program(&mut self, entry: &'static str, source: fn(&'static str) -> ShaderSource) -> Result<Program> {
        if !self.programs.contains_key(entry) {
            self.programs.insert(entry, source(entry).compute(&self.gpu)?);
        }
        Ok(self.programs[entry].clone())
    }
}
