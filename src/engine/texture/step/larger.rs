//! Steps Larger than Life. `shaders/larger/blocks.wgsl` explains the method.

use std::ops::Range;

use anyhow::{Context, Result, ensure};

use super::larger_shaders::{is_sliced, lanes, larger_sources};
use super::taps::{Tap, Taps};
use crate::engine::texture::cells::{CellTextures, Layout, TEXEL};
use crate::engine::texture::dispatcher::{Dispatcher, Work};
use crate::engine::texture::edit::{Target, Writer};
use crate::engine::texture::read::board_on;
use crate::gpu::{Bound, GROUP, Gpu, Program, Resource, ShaderSource, Submission, folded, shader_struct};
use crate::life::{Density, Grid, GridSize, Larger, Rule, Soup};
use crate::support::{UNWATCHED, Watch};

const MOST_PASSES: u64 = 64;
/// The words of sums that are worked on at once, unless one stack needs more. A CPU wants them in its cache, and a
/// GPU wants many invocations.
const SUMS_IN_SOFTWARE: u64 = 1 << 19;
const SUMS_ON_A_GPU: u64 = 1 << 24;
/// What a cell costs with bit-sliced counts, where a load of a sum costs 4.
const SLICED_COST: u64 = 3;

shader_struct! {
    pub(crate) struct Blocks {
        size: [u32; 2],
        padded: [u32; 2],
        direction: [i32; 2],
        margin: u32,
        across: u32,
        first_stack: u32,
        stacks: u32,
    }
}

pub(super) struct LargerKernel {
    pub rule: &'static Larger,
    taps: Taps,
    lanes: u32,
    /// Those of `larger_sources`.
    programs: Vec<Program>,
    sums: Option<wgpu::Buffer>,
}

/// The dispatches that step some stacks, each with its invocations.
type Dispatches = Vec<(Bound, u32)>;

impl LargerKernel {
    /// Compiles it, and tries it against the reference stepper.
    pub fn new(dispatcher: &mut Dispatcher, rule: &'static Larger) -> Result<Self> {
        let taps = Taps::of(rule);
        // SAFETY: their loops count up to the side of a block or to the taps, and the margins hold every tap.
        let compile = |source: &ShaderSource| unsafe { source.compute_unchecked(&dispatcher.gpu) };
        let programs = larger_sources(rule, &taps)?.iter().map(compile).collect::<Result<_>>()?;
        let mut kernel = Self { rule, taps, lanes: lanes(rule), programs, sums: None };
        kernel.check(dispatcher)?;
        Ok(kernel)
    }

    fn check(&mut self, dispatcher: &mut Dispatcher) -> Result<()> {
        let (grid, rule) = (Grid::torus(GridSize::new(133, 5)?), Rule::Larger(self.rule));
        let mut cells = CellTextures::new(&dispatcher.gpu, grid, rule)?;
        // About as dense as a birth needs, so that some cells are born and some are not.
        let density =
            self.rule.birth.first().map_or(0.5, |counts| f64::from(*counts.start()) / f64::from(self.rule.size()));
        let soup = Soup { seed: 1, density: Density::nearest(density.clamp(0.01, 0.99)) };
        Writer { dispatcher, cells: &cells, target: Target::Other, watch: UNWATCHED }.fill(grid.rect(), soup)?;
        cells.swap();
        let expected = board_on(dispatcher, &cells)?.step(rule, grid.edges, 0);
        let (last, _) = self.submit_all_but_last(dispatcher, &cells, 1, UNWATCHED)?;
        dispatcher.pacer.submit(last)?;
        let name = dispatcher.gpu.info.name.clone();
        ensure!(
            board_on(dispatcher, &cells.swapped())? == expected,
            "the driver of {name} gives wrong cells under Larger than Life; choose another adapter"
        );
        Ok(())
    }

    /// Takes up to `limit` generations, and returns how many. Until the last submission, which the caller makes, the
    /// current texture is untouched.
    pub fn submit_all_but_last(
        &mut self,
        dispatcher: &mut Dispatcher,
        cells: &CellTextures,
        limit: u64,
        watch: Watch,
    ) -> Result<(Submission<Work>, u64)> {
        let (gpu, blocks) = (dispatcher.gpu.clone(), self.blocks(cells.layout()));
        let stack_words = (u64::from(blocks.padded[0]) * u64::from(blocks.padded[1])).max(1);
        let sliced_cost = SLICED_COST * u64::from(TEXEL * blocks.size[1]);
        let stack_cost = if is_sliced(self.rule) { sliced_cost } else { 4 * stack_words * self.taps.cost() as u64 };
        let budget = dispatcher.budget(Work::Larger);
        let room = if gpu.is_software() { SUMS_IN_SOFTWARE } else { SUMS_ON_A_GPU } / stack_words;
        let at_once = room.min(budget / stack_cost).clamp(1, blocks.stacks.into()) as u32;
        let sums = self.sums(&gpu, 4 * stack_words * room.clamp(1, blocks.stacks.into()))?;
        let taps = self.tap_buffer(&gpu, blocks);
        let bind = |cells: &CellTextures, stacks: Range<u32>| -> Dispatches {
            let batch =
                |first_stack: u32| Blocks { first_stack, stacks: at_once.min(stacks.end - first_stack), ..blocks };
            stacks
                .clone()
                .step_by(at_once as usize)
                .flat_map(|first| self.dispatches(&gpu, cells, batch(first), &sums, &taps))
                .collect()
        };
        let encode = |dispatcher: &Dispatcher, directions: &[Dispatches], passes: u64, stacks: usize| {
            let mut encoder = gpu.encoder("step");
            dispatcher.receipts.pass(&mut encoder, "step", |pass| {
                for (bound, invocations) in directions.iter().cycle().take(passes as usize).flatten() {
                    bound.dispatch(pass, folded(*invocations, GROUP));
                }
            });
            Submission { encoder, work: Work::Larger, units: passes * stacks as u64 * stack_cost, progress: 0.0 }
        };

        let passes = (budget / (stack_cost * u64::from(blocks.stacks))).min(limit).min(MOST_PASSES);
        if passes > 1 {
            watch(0.0)?;
            let directions = [bind(cells, 0..blocks.stacks), bind(&cells.swapped(), 0..blocks.stacks)];
            return Ok((encode(dispatcher, &directions, passes, blocks.stacks as usize), passes));
        }
        let (mut done, band) = (0, (budget / stack_cost).clamp(1, blocks.stacks.into()) as u32);
        loop {
            watch(f64::from(done) / f64::from(blocks.stacks))?;
            let stacks = done..blocks.stacks.min(done + band);
            done = stacks.end;
            let submission = encode(dispatcher, &[bind(cells, stacks.clone())], 1, stacks.len());
            if done == blocks.stacks {
                return Ok((submission, 1));
            }
            dispatcher.pacer.submit(submission)?;
        }
    }

    /// All those of a grid. Large blocks waste less on their margins, and small ones give a GPU more to do at once.
    fn blocks(&self, layout: Layout) -> Blocks {
        let margin = u32::from(self.rule.range) + self.taps.directions.len() as u32;
        let longest = if self.taps.cost() > 100 { 512 } else { 2048 };
        let side = (10 * margin).next_power_of_two().clamp(TEXEL, longest);
        let even_share = |length: u32| length.div_ceil(length.div_ceil(side));
        let size = if is_sliced(self.rule) {
            [TEXEL, (2 * margin).max(32).min(layout.height)]
        } else {
            [even_share(layout.width).next_multiple_of(TEXEL), even_share(layout.height)]
        };
        let across = layout.width.div_ceil(size[0]);
        let stacks = (across * layout.height.div_ceil(size[1])).div_ceil(self.lanes);
        Blocks {
            size,
            padded: if is_sliced(self.rule) {
                [0; 2]
            } else {
                size.map(|side| (side + 2 * margin).next_multiple_of(4))
            },
            direction: [0; 2],
            margin,
            across,
            first_stack: 0,
            stacks,
        }
    }

    fn sums(&mut self, gpu: &Gpu, bytes: u64) -> Result<wgpu::Buffer> {
        let known = self.sums.take().filter(|sums| sums.size() == bytes);
        let sums = known.map_or_else(|| gpu.attempt(|| gpu.storage_buffer("sums", bytes)), Ok);
        Ok(self
            .sums
            .insert(sums.with_context(|| format!("{} has no room to count neighbours in", gpu.info.name))?)
            .clone())
    }

    fn tap_buffer(&self, gpu: &Gpu, blocks: Blocks) -> wgpu::Buffer {
        let entry = |&Tap { offset: [x, y], weight }: &Tap| [x * blocks.padded[1] as i32 + y, weight];
        let entries: Vec<[i32; 2]> = self.taps.taps.iter().map(entry).collect();
        let buffer =
            gpu.buffer("taps", (size_of_val(&entries[..]) as u64).next_multiple_of(16), wgpu::BufferUsages::UNIFORM);
        gpu.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(&entries));
        buffer
    }

    fn dispatches(
        &self,
        gpu: &Gpu,
        cells: &CellTextures,
        blocks: Blocks,
        sums: &wgpu::Buffer,
        taps: &wgpu::Buffer,
    ) -> Dispatches {
        let bind = |program: &Program, direction: [i32; 2], more: &[&dyn Resource]| {
            let shared: &[&dyn Resource] =
                &[cells.uniform(), cells.current(), &gpu.uniform(&Blocks { direction, ..blocks }), sums];
            program.bind(gpu, &[shared, more].concat())
        };
        let [spread, sum, decide] = &self.programs[..] else {
            return vec![(bind(&self.programs[0], [0; 2], &[cells.other()]), blocks.stacks)];
        };
        let texels = |[width, height]: [u32; 2]| width.div_ceil(TEXEL) * height * blocks.stacks;
        let lines = |[across, _]: [i32; 2]| blocks.padded[usize::from(across != 0)] * blocks.stacks;
        let mut dispatches = vec![(bind(spread, [0; 2], &[]), texels(blocks.padded))];
        dispatches.extend(self.taps.directions.iter().map(|&direction| (bind(sum, direction, &[]), lines(direction))));
        dispatches.push((bind(decide, [0; 2], &[cells.other(), taps]), texels(blocks.size)));
        dispatches
    }
}
