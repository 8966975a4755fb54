//! The GPU's share of a census: it copies a tile of the grid, steps that twice, and sorts its clusters.

use anyhow::{Context, Result};

use super::cells::{CellTextures, TEXEL};
use super::dispatcher::{Dispatcher, Work};
use super::shaders::engine_linker;
use super::step::with_rule_logic;
use crate::engine::census_tile::{CENSUS_MARGIN, CENSUS_REACH, CensusTile, SmallCluster, cell_at};
use crate::engine::shape::GateForm;
use crate::gpu::{GROUP, Gpu, Program, Readback, Resource, ShaderSource, Slot, Submission, folded, shader_struct};
use crate::life::{Phase, Rect, Rule};
use crate::support::Watch;

/// The invocations that share out the candidates of a tile.
const INVOCATIONS: u32 = 1 << 16;
/// No two candidates lie within one block of 3 by 2 cells.
const CELLS_PER_CANDIDATE: u64 = 6;

shader_struct! {
    /// See `shaders/census/tile.wgsl`.
    pub(super) struct Tile {
        start: [i32; 2],
        size: [u32; 2],
        area_corner: [u32; 2],
        area_size: [u32; 2],
        reach: [u32; 2],
        wraps: u32,
        row_words: u32,
        rows: u32,
        padding: u32,
    }
}

impl Tile {
    fn sized(size: [u32; 2]) -> Self {
        let [width, height] = size.map(|side| side + 2 * CENSUS_MARGIN);
        Self { size, row_words: 4 * width.div_ceil(TEXEL), rows: height.next_multiple_of(2), ..Self::default() }
    }

    fn words(self) -> u32 {
        self.row_words * self.rows
    }
}

/// The shaders, in the order that they run.
pub(super) fn sorter_sources(rule: Rule) -> Result<Vec<ShaderSource>> {
    use Slot::{Buffer, BufferOut, Uniform, WordArray};
    const SLOTS: &[Slot] = &[Uniform, WordArray, Buffer, BufferOut, BufferOut, BufferOut, BufferOut, BufferOut];
    let linker = with_rule_logic(engine_linker(), rule, Phase::EVEN, GateForm::TwoInput)
        .with_number("MARGIN", CENSUS_MARGIN)
        .with_number("INVOCATIONS", INVOCATIONS)
        .with_number("ROWS", 12)
        .with_flag("JOINS_CORNERS", rule.joins_corners())
        .with_module("host/word", "#import step/single_word");
    let stages = [
        ("census/gather", "main", 6),
        ("census/evolve", "first_step", 6),
        ("census/evolve", "second_step", 6),
        ("census/leaders", "main", 6),
        ("census/sort", "main", 8),
    ];
    stages
        .into_iter()
        .map(|(label, entry, slots)| {
            Ok(ShaderSource::new(label, linker.link(label)?.text, &SLOTS[..slots]).entered_at(entry))
        })
        .collect()
}

pub(super) struct ClusterSorter {
    pub rule: Rule,
    programs: Vec<Program>,
}

/// The buffers that serve every tile of one census.
struct Buffers {
    tile: wgpu::Buffer,
    bitmaps: wgpu::Buffer,
    counts: wgpu::Buffer,
    candidates: wgpu::Buffer,
    small: wgpu::Buffer,
    leftovers: wgpu::Buffer,
}

impl Buffers {
    fn new(gpu: &Gpu, largest: Tile) -> Result<Self> {
        let words = u64::from(largest.words());
        let most = 32 * u64::from(largest.words()) / CELLS_PER_CANDIDATE;
        let buffers = gpu.attempt(|| Self {
            tile: gpu.storage_buffer("census tile", size_of::<Tile>() as u64),
            bitmaps: gpu.storage_buffer("census bitmaps", 16 * words),
            counts: gpu.storage_buffer("census counts", 12),
            candidates: gpu.storage_buffer("census candidates", 4 * most),
            small: gpu.storage_buffer("small clusters", size_of::<SmallCluster>() as u64 * most),
            leftovers: gpu.storage_buffer("leftover clusters", 4 * most),
        });
        buffers.with_context(|| format!("{} has no room for a census", gpu.info.name))
    }
}

impl ClusterSorter {
    pub fn new(gpu: &Gpu, rule: Rule) -> Result<Self> {
        Ok(Self {
            rule,
            programs: sorter_sources(rule)?.iter().map(|source| source.compute(gpu)).collect::<Result<_>>()?,
        })
    }

    pub fn sort_clusters(
        &self,
        dispatcher: &mut Dispatcher,
        cells: &CellTextures,
        within: Option<Rect>,
        watch: Watch,
        sink: &mut dyn FnMut(CensusTile) -> Result<()>,
    ) -> Result<()> {
        let grid = cells.extent();
        let side = dispatcher.census_tile_side();
        let area = within.unwrap_or(grid.rect());
        // An envelope reaches two cells beyond what is alive.
        let searched = if within.is_some() { area.padded(2) } else { area };
        let [width, height] = searched.small_sides();
        // Further out, a narrow torus would only repeat itself. Across, the reach is in whole words.
        let reach = [(2 * width + 8).next_multiple_of(32), 2 * height + 8].map(|reach| reach.min(CENSUS_REACH));
        let buffers = Buffers::new(&dispatcher.gpu, Tile::sized([width.min(side), height.min(side)]))?;
        let (across, down) = (width.div_ceil(side), height.div_ceil(side));
        for number in 0..across * down {
            watch(f64::from(number) / f64::from(across * down))?;
            let (x, y) = (number % across * side, number / across * side);
            let corner = searched.padded(CENSUS_MARGIN).corner().offset(x, y);
            let tile = Tile {
                start: [(corner.x - area.x) as i32, (corner.y - area.y) as i32],
                area_corner: grid.index(area.corner()),
                area_size: area.small_sides(),
                reach,
                wraps: within.is_none().into(),
                ..Tile::sized([side.min(width - x), side.min(height - y)])
            };
            self.run(dispatcher, cells, &buffers, tile)?;

            let counts: Vec<u32> = dispatcher.download(&buffers.counts)?;
            let mut encoder = dispatcher.gpu.encoder("census");
            let mut fetch = |buffer, words: u32| {
                (words > 0).then(|| dispatcher.readbacks.buffer(&mut encoder, buffer, 4 * u64::from(words))).transpose()
            };
            let small = fetch(&buffers.small, 3 * counts[1])?;
            let leftovers = fetch(&buffers.leftovers, counts[2])?;
            let bitmap = fetch(&buffers.bitmaps, if counts[2] > 0 { tile.words() } else { 0 })?;
            dispatcher.finish_with(encoder)?;
            let leftovers = arrived(leftovers)?.into_iter().map(cell_at).collect();
            sink(CensusTile { corner, size: tile.size, small: arrived(small)?, leftovers, cells: arrived(bitmap)? })?;
        }
        Ok(())
    }

    fn run(&self, dispatcher: &mut Dispatcher, cells: &CellTextures, buffers: &Buffers, tile: Tile) -> Result<()> {
        let gpu = &dispatcher.gpu;
        let Buffers { bitmaps, counts, candidates, small, leftovers, .. } = buffers;
        let mut encoder = gpu.encoder("census");
        gpu.queue.write_buffer(&buffers.tile, 0, bytemuck::bytes_of(&tile));
        let resources: [&dyn Resource; 8] =
            [cells.uniform(), cells.current(), &buffers.tile, bitmaps, counts, candidates, small, leftovers];
        let work =
            [(tile.words() / 4, 6), (tile.words() / 2, 6), (tile.words() / 2, 6), (tile.words(), 6), (INVOCATIONS, 8)];
        encoder.clear_buffer(counts, 0, None);
        dispatcher.receipts.pass(&mut encoder, "census", |pass| {
            for (program, (invocations, slots)) in self.programs.iter().zip(work) {
                program.bind(gpu, &resources[..slots]).dispatch(pass, folded(invocations, GROUP));
            }
        });
        dispatcher.pacer.submit(Submission { encoder, work: Work::Transfer, units: 0, progress: 0.0 })
    }
}

fn arrived<T: bytemuck::Pod>(readback: Option<Readback>) -> Result<Vec<T>> {
    readback.map_or(Ok(Vec::new()), Readback::wait)
}
