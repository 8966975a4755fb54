//! Counts, bounds, hashes and searches the cells on the GPU.

use anyhow::Result;

use super::TextureEngine;
use super::cells::TEXEL;
use super::pacer::Work;
use super::step::GROUP;
use crate::gpu::{CELLS_WGSL, ShaderSource, Slot, folded, shader, shader_struct};
use crate::life::{Generation, Point, Rect};
use crate::support::Watch;

// As in `shaders/inspect.wgsl`.
const BLOCK: u32 = 64;
const TALLIES: u64 = 64;
const REGIONS: u64 = 64;

shader_struct! {
    pub(super) struct Area {
        corner: [u32; 2],
        size: [u32; 2],
        band: [u32; 2],
    }
}

shader_struct! {
    pub(super) struct Tally {
        population_low: u32,
        population_high: u32,
        not_left: u32,
        not_top: u32,
        right: u32,
        bottom: u32,
        hash_low: u32,
        hash_high: u32,
    }
}

impl Tally {
    fn population(&self) -> u64 {
        (u64::from(self.population_high) << 32) | u64::from(self.population_low)
    }
}

pub(super) fn source(entry: &'static str) -> ShaderSource {
    let slots = &[Slot::Uniform, Slot::WordArray, Slot::Uniform, Slot::WordArray, Slot::BufferOut, Slot::BufferOut];
    ShaderSource { text: [CELLS_WGSL, shader!("inspect.wgsl")].concat(), entry, slots }
}

/// The cells of a rectangle that are not dead, at one generation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Count {
    pub generation: Generation,
    pub population: u64,
    pub bounds: Option<Rect>,
    /// Of the cells and their places within the rectangle.
    pub hash: u64,
}

/// A region in which cells are changing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct HotSpot {
    /// Regions are numbered in reading order.
    pub region: usize,
    pub cell: Point,
}

impl TextureEngine {
    pub fn count(&mut self, watch: Watch) -> Result<Count> {
        self.count_of(self.grid().rect(), watch)
    }

    pub fn count_of(&mut self, rect: Rect, watch: Watch) -> Result<Count> {
        let mut count = Count { generation: self.generation, population: 0, bounds: None, hash: 0 };
        let Some(rect) = self.grid().clip(rect) else { return Ok(count) };
        let tallies = self.tally("count", rect, TALLIES, watch)?;
        let most = |field: fn(&Tally) -> u32| tallies.iter().map(field).max().unwrap_or_default();
        let sum = |field: fn(&Tally) -> u32| u64::from(tallies.iter().map(field).fold(0, u32::wrapping_add));

        count.population = tallies.iter().map(Tally::population).sum();
        count.hash = (sum(|tally| tally.hash_high) << 32) | sum(|tally| tally.hash_low);
        count.bounds = (count.population > 0).then(|| {
            let first = rect.corner().offset(!most(|tally| tally.not_left), !most(|tally| tally.not_top));
            Rect::spanning(first, rect.corner().offset(most(|tally| tally.right), most(|tally| tally.bottom)))
        });
        Ok(count)
    }

    /// Where the cells do more than stand still or blink, in reading order.
    pub fn hot_spots(&mut self, watch: Watch) -> Result<Vec<HotSpot>> {
        self.look_ahead(watch)?;
        let rect = self.grid().rect();
        let tallies = self.tally("activity", rect, REGIONS * REGIONS, watch)?;
        let active = tallies.iter().enumerate().filter(|(_, tally)| tally.population() > 0);
        Ok(active
            .map(|(region, tally)| HotSpot { region, cell: rect.corner().offset(tally.right, tally.bottom) })
            .collect())
    }

    fn tally(&mut self, entry: &'static str, rect: Rect, count: u64, watch: Watch) -> Result<Vec<Tally>> {
        let program = self.program(entry, source)?;
        let (gpu, cells) = (&self.gpu, &self.cells);
        let (tallies, unused) = (gpu.storage_buffer(count * size_of::<Tally>() as u64), gpu.storage_buffer(16));
        let spans = rect.width.div_ceil(TEXEL);
        let block_cells = u64::from(spans * TEXEL * BLOCK);
        self.pacer.in_bands(
            Work::Shader(entry),
            rect.height.div_ceil(BLOCK),
            block_cells,
            watch,
            |encoder, blocks| {
                let (top, bottom) = (blocks.start * BLOCK, rect.height.min(blocks.end * BLOCK));
                let area = Area {
                    corner: cells.grid().index(rect.corner()),
                    size: [rect.width, rect.height],
                    band: [top, bottom - top],
                };
                let bound = program.bind(
                    gpu,
                    &[cells.uniform(), cells.current(), &gpu.uniform(&area), cells.other(), &tallies, &unused],
                );
                bound.run(encoder, folded(spans * blocks.len() as u32, GROUP));
            },
        )?;
        self.pacer.download(&tallies, tallies.size())
    }
}
