//! Counts, bounds, hashes and searches the cells on the GPU.

use std::ops::Range;

use anyhow::Result;

use super::cells::{CellTextures, TEXEL};
use super::changes::{ChangeBindings, WakeLog};
use super::dispatcher::{Dispatcher, Work};
use super::shaders::{BLOCK_ROWS, REGIONS, Shader, TALLIES};
use crate::engine::messages::{Count, HotSpot};
use crate::gpu::{GROUP, Gpu, Resource, folded, shader_struct};
use crate::life::{Generation, Rect};
use crate::support::Watch;

/// What `shaders/inspect/count.wgsl` keeps of a block.
const BLOCK_BYTES: u64 = 16;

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

shader_struct! {
    pub(super) struct Sighting {
        is_found: u32,
        x: u32,
        y: u32,
    }
}

/// Holds the buffers that the sums go into.
pub(super) struct Counter {
    tallies: wgpu::Buffer,
    sightings: wgpu::Buffer,
    /// Stands in for `blocks` when nothing is kept.
    no_blocks: wgpu::Buffer,
    /// The figures of each block of the whole grid, while tiles are being skipped, and when they were right.
    blocks: Option<(wgpu::Buffer, WakeLog)>,
}

impl Counter {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            no_blocks: gpu.storage_buffer("no block counts", BLOCK_BYTES),
            blocks: None,
            tallies: gpu.storage_buffer("tallies", u64::from(TALLIES) * size_of::<Tally>() as u64),
            sightings: gpu.storage_buffer("sightings", u64::from(REGIONS * REGIONS) * size_of::<Sighting>() as u64),
        }
    }

    pub fn count(
        &mut self,
        dispatcher: &mut Dispatcher,
        cells: &CellTextures,
        wake_log: Option<&WakeLog>,
        generation: Generation,
        rect: Rect,
        watch: Watch,
    ) -> Result<Count> {
        let mut count = Count { generation, population: 0, bounds: None, hash: 0 };
        let Some(rect) = cells.extent().clip(rect) else { return Ok(count) };
        let gpu = &dispatcher.gpu;
        let is_whole = rect == cells.extent().rect();
        let (blocks, earlier) = self.blocks.take_if(|_| is_whole).unzip();
        let blocks = wake_log.filter(|_| is_whole).and_then(|_| block_buffer(gpu, rect, blocks));
        let changes = ChangeBindings::between(gpu, earlier.as_ref().filter(|_| blocks.is_some()), wake_log);
        let arguments: [&dyn Resource; 3] =
            [blocks.as_ref().unwrap_or(&self.no_blocks), &changes.woken_by, &changes.uniform];
        let tallies: Vec<Tally> = gather(dispatcher, Shader::Count, cells, rect, &self.tallies, &arguments, watch)?;
        if is_whole {
            self.blocks = blocks.zip(wake_log.cloned());
        }
        let most = |field: fn(&Tally) -> u32| tallies.iter().map(field).max().unwrap_or_default();
        let sum = |field: fn(&Tally) -> u32| u64::from(tallies.iter().map(field).fold(0, u32::wrapping_add));

        count.population = tallies.iter().map(Tally::population).sum::<u64>().into();
        count.hash = (sum(|tally| tally.hash_high) << 32) | sum(|tally| tally.hash_low);
        count.bounds = (most(|tally| tally.not_left) > 0).then(|| {
            let first = rect.corner().offset(!most(|tally| tally.not_left), !most(|tally| tally.not_top));
            Rect::spanning(first, rect.corner().offset(most(|tally| tally.right), most(|tally| tally.bottom)))
        });
        Ok(count)
    }

    /// A cell from each region in which the two textures differ.
    pub fn differences(&self, dispatcher: &mut Dispatcher, cells: &CellTextures, watch: Watch) -> Result<Vec<HotSpot>> {
        let rect = cells.extent().rect();
        let sightings: Vec<Sighting> =
            gather(dispatcher, Shader::Activity, cells, rect, &self.sightings, &[cells.other()], watch)?;
        let found = sightings.iter().enumerate().filter(|(_, sighting)| sighting.is_found != 0);
        Ok(found
            .map(|(region, sighting)| HotSpot { region, cell: rect.corner().offset(sighting.x, sighting.y) })
            .collect())
    }
}

/// A buffer for the figures of each block: the old one if it has the right size. `None` if there is no room, which only
/// makes counting slower.
fn block_buffer(gpu: &Gpu, rect: Rect, old: Option<wgpu::Buffer>) -> Option<wgpu::Buffer> {
    let [width, height] = rect.small_sides();
    let bytes = BLOCK_BYTES * u64::from(width.div_ceil(TEXEL)) * u64::from(height.div_ceil(BLOCK_ROWS));
    let fits = bytes <= gpu.limits.max_storage_buffer_binding_size;
    old.filter(|old| old.size() == bytes)
        .or_else(|| fits.then(|| gpu.attempt(|| gpu.storage_buffer("block counts", bytes)).ok())?)
}

/// Runs a shader over a rectangle, and returns what it has put into `results`, which start as zeros.
fn gather<T: bytemuck::Pod>(
    dispatcher: &mut Dispatcher,
    shader: Shader,
    cells: &CellTextures,
    rect: Rect,
    results: &wgpu::Buffer,
    arguments: &[&dyn Resource],
    watch: Watch,
) -> Result<Vec<T>> {
    let [width, height] = rect.small_sides();
    let program = dispatcher.program(shader)?;
    let columns = width.div_ceil(TEXEL);
    let blocks = height.div_ceil(BLOCK_ROWS);
    let block_cells = u64::from(columns * TEXEL * BLOCK_ROWS);
    dispatcher.gpu.queue.write_buffer(results, 0, &vec![0; results.size() as usize]);
    dispatcher.in_bands(Work::Shader(shader), blocks, block_cells, watch, |gpu, pass, blocks| {
        let area = gpu.uniform(&Area::new(cells, rect, blocks.start * BLOCK_ROWS..height.min(blocks.end * BLOCK_ROWS)));
        let shared: &[&dyn Resource] = &[cells.uniform(), cells.current(), &area, results];
        program.bind(gpu, &[shared, arguments].concat()).dispatch(pass, folded(columns * blocks.len() as u32, GROUP));
    })?;
    dispatcher.download(results)
}

impl Area {
    pub fn new(cells: &CellTextures, rect: Rect, rows: Range<u32>) -> Self {
        Self {
            corner: cells.extent().index(rect.corner()),
            size: rect.small_sides(),
            band: [rows.start, rows.len() as u32],
        }
    }
}
