//! Steps Larger than Life. `shaders/larger/blocks.wgsl` explains the method.

use std::ops::Range;

use anyhow::{Context, Result};

use super::batch::BegunStep;
use super::context::StepContext;
use super::kernels::Kernels;
use super::larger_shaders::{CountMethod, Counting};
use super::taps::{Tap, Taps};
use crate::engine::messages::Stepped;
use crate::engine::texture::cells::{CellTextures, TEXEL};
use crate::engine::texture::dispatcher::{Dispatcher, Work};
use crate::engine::texture::edit::{Target, Writer};
use crate::engine::texture::read::board_on;
use crate::gpu::{Bound, GROUP, Gpu, Program, Resource, Submission, folded, shader_struct};
use crate::life::{Density, Generation, Grid, GridSize, Rule, Soup};
use crate::support::{UNWATCHED, Watch};

const MAX_PASSES: u64 = 64;
/// A generation costs as much as so many of Life's.
const EFFORT: f64 = 30.0;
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
        points_up: u32,
        padding: u32,
    }
}

pub(crate) struct LargerStepper {
    pub rule: Rule,
    counting: Counting,
    /// The programs of [`Counting::sources`], once they have passed their check.
    programs: Vec<Program>,
    /// The buffers for the last grid that was counted from sums.
    buffers: Option<(Blocks, SumBuffers)>,
}

#[derive(Clone)]
struct SumBuffers {
    sums: wgpu::Buffer,
    taps: wgpu::Buffer,
    /// The stacks that `sums` has room for.
    room: u32,
}

/// The dispatches that step some stacks, each with its invocations.
type Dispatches = Vec<(Bound, u32)>;

impl LargerStepper {
    pub fn new(rule: Rule) -> Self {
        Self { rule, counting: Counting::of(rule), programs: Vec::new(), buffers: None }
    }

    /// Compiles it, and tries it against the reference stepper, unless that has been done.
    pub fn prepare(&mut self, context: &mut StepContext, kernels: &mut Kernels) -> Result<()> {
        if !self.programs.is_empty() {
            return Ok(());
        }
        kernels.prepare(context.dispatcher, &self.counting.sources()?, context.watch, |dispatcher, programs| {
            self.programs = programs;
            self.check(dispatcher).inspect_err(|_| self.programs.clear())
        })
    }

    pub fn begin_step(&mut self, context: &mut StepContext, kernels: &mut Kernels, limit: u64) -> Result<BegunStep> {
        self.prepare(context, kernels)?;
        let generations = context.info.generation..context.info.generation + limit.min(MAX_PASSES);
        let (last, passes) = self.submit_all_but_last(context.dispatcher, context.cells, generations, context.watch)?;
        let stepped = Stepped { generations: passes, effort: EFFORT * passes as f64 };
        Ok(BegunStep { last, passes, stepped, leaves_other_comparable: true })
    }

    fn check(&mut self, dispatcher: &mut Dispatcher) -> Result<()> {
        let grid = Grid::torus(GridSize::new(133, 5)?);
        let rule = self.rule;
        let first = self.counting.rules[0];
        let mut cells = CellTextures::new(&dispatcher.gpu, grid, rule)?;
        // About as dense as a birth needs, so that some cells are born and some are not.
        let density =
            first.birth.first().map_or(0.5, |counts| f64::from(*counts.start()) / f64::from(first.size().max(1)));
        let soup = Soup { seed: 1, density: Density::nearest(density.clamp(0.01, 0.99)) };
        Writer { dispatcher, cells: &cells, target: Target::Other, watch: UNWATCHED }.fill(grid.rect(), soup)?;
        cells.swap();
        for generation in 0..rule.time_period().into() {
            let expected = board_on(dispatcher, &cells)?.step(rule, grid.edges, generation);
            let (last, _) = self.submit_all_but_last(dispatcher, &cells, generation..generation + 1, UNWATCHED)?;
            dispatcher.pacer.submit(last)?;
            cells.swap();
            if board_on(dispatcher, &cells)? != expected {
                return Err(dispatcher.gpu.fail("the GPU gives wrong cells under Larger than Life"));
            }
        }
        Ok(())
    }

    /// Encodes one or more of some generations, and says how many. The current texture is untouched until the caller
    /// makes the last submission.
    fn submit_all_but_last(
        &mut self,
        dispatcher: &mut Dispatcher,
        cells: &CellTextures,
        generations: Range<Generation>,
        watch: Watch,
    ) -> Result<(Submission<Work>, u64)> {
        let gpu = dispatcher.gpu.clone();
        let blocks = self.blocks(&dispatcher.gpu, cells);
        let [width, height] = blocks.size.map(u64::from);
        let (stack_cost, stack_invocations) = match &self.counting.method {
            CountMethod::Sliced | CountMethod::Adders(_) => (SLICED_COST * width * height, 1),
            CountMethod::Summed { taps, .. } => {
                if self.buffers.as_ref().is_none_or(|(made_for, _)| *made_for != blocks) {
                    self.buffers = Some((blocks, SumBuffers::new(&gpu, blocks, taps)?));
                }
                (4 * stack_words(blocks) * taps.cost() as u64, width / u64::from(TEXEL) * height)
            }
        };
        let pass_cost = stack_cost * u64::from(blocks.stacks);
        let budget = dispatcher.budget_within(Work::Larger, pass_cost, stack_invocations * u64::from(blocks.stacks));
        // The textures change places as often as the rule changes, if it does.
        let bind = |pass: u64, stacks: Range<u32>| {
            let cells = if pass == 0 { cells } else { &cells.swapped() };
            self.dispatches(&gpu, cells, generations.start + pass, blocks, stacks)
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

        let passes = (budget / pass_cost).min(generations.end - generations.start);
        if passes > 1 {
            watch(0.0)?;
            let directions = [0, 1].map(|pass| bind(pass, 0..blocks.stacks));
            return Ok((encode(dispatcher, &directions, passes, blocks.stacks as usize), passes));
        }
        let mut done = 0;
        let band = (budget / stack_cost).clamp(1, blocks.stacks.into()) as u32;
        loop {
            watch(f64::from(done) / f64::from(blocks.stacks))?;
            let stacks = done..blocks.stacks.min(done + band);
            done = stacks.end;
            let submission = encode(dispatcher, &[bind(0, stacks.clone())], 1, stacks.len());
            if done == blocks.stacks {
                return Ok((submission, 1));
            }
            dispatcher.pacer.submit(submission)?;
        }
    }

    /// Cuts a grid into blocks. Large blocks waste less on their margins, and small ones give a GPU more to do at once.
    fn blocks(&self, gpu: &Gpu, cells: &CellTextures) -> Blocks {
        let range = self.rule.range();
        let layout = cells.layout();
        let grid = cells.grid();
        let (size, margin, lanes) = match &self.counting.method {
            CountMethod::Sliced | CountMethod::Adders(_) => {
                let rows = if gpu.is_software() { (layout.height / 8).min(8 * range) } else { 0 };
                ([TEXEL, rows.max(2 * range).max(32).min(layout.height)], range, 1)
            }
            CountMethod::Summed { taps, lanes } => {
                let margin = range + taps.directions.len() as u32;
                let side = (10 * margin).next_power_of_two().clamp(TEXEL, if taps.cost() > 100 { 512 } else { 2048 });
                let even_share = |length: u32| length.div_ceil(length.div_ceil(side));
                (
                    [even_share(layout.width).next_multiple_of(TEXEL), even_share(layout.height).next_multiple_of(2)],
                    margin,
                    *lanes,
                )
            }
        };
        let across = layout.width.div_ceil(size[0]);
        let stacks = (across * layout.height.div_ceil(size[1])).div_ceil(lanes);
        let padded = size.map(|side| (side + 2 * margin).next_multiple_of(4));
        let points_up = grid.phase_at(grid.rect().corner(), 0).points_up().into();
        Blocks { size, padded, margin, across, stacks, points_up, ..Blocks::default() }
    }

    fn dispatches(
        &self,
        gpu: &Gpu,
        cells: &CellTextures,
        generation: Generation,
        all: Blocks,
        stacks: Range<u32>,
    ) -> Dispatches {
        let (summing, deciding) = self.programs.split_at(self.programs.len() - self.counting.rules.len());
        let decide = &deciding[(generation % deciding.len() as u64) as usize];
        let bind = |program: &Program, blocks: Blocks, more: &[&dyn Resource]| {
            let shared: &[&dyn Resource] = &[cells.uniform(), cells.current(), &gpu.uniform(&blocks)];
            program.bind(gpu, &[shared, more].concat())
        };
        let (CountMethod::Summed { taps, .. }, [spread, sum], Some((_, buffers))) =
            (&self.counting.method, summing, &self.buffers)
        else {
            let blocks = Blocks { first_stack: stacks.start, stacks: stacks.len() as u32, ..all };
            return vec![(bind(decide, blocks, &[cells.other()]), blocks.stacks)];
        };
        let mut dispatches = Vec::new();
        for first_stack in stacks.clone().step_by(buffers.room as usize) {
            let blocks = Blocks { first_stack, stacks: buffers.room.min(stacks.end - first_stack), ..all };
            let texels = |[width, height]: [u32; 2]| width.div_ceil(TEXEL) * height * blocks.stacks;
            dispatches.push((bind(spread, blocks, &[&buffers.sums]), texels(blocks.padded)));
            for &direction in &taps.directions {
                let lines = blocks.padded[usize::from(direction[0] != 0)] * blocks.stacks;
                dispatches.push((bind(sum, Blocks { direction, ..blocks }, &[&buffers.sums]), lines));
            }
            dispatches
                .push((bind(decide, blocks, &[&buffers.sums, cells.other(), &buffers.taps]), texels(blocks.size)));
        }
        dispatches
    }
}

impl SumBuffers {
    fn new(gpu: &Gpu, blocks: Blocks, taps: &Taps) -> Result<Self> {
        let words = if gpu.is_software() { SUMS_IN_SOFTWARE } else { SUMS_ON_A_GPU };
        let room = (words / stack_words(blocks)).clamp(1, blocks.stacks.into());
        let sums = gpu.attempt(|| gpu.storage_buffer("sums", 4 * stack_words(blocks) * room));
        let sums = sums.with_context(|| format!("{} has no room to count neighbours in", gpu.info.name))?;
        let entry = |Tap { offset: [x, y], weight }: Tap| [x * blocks.padded[1] as i32 + y, weight];
        let pair = |list: &Vec<Tap>, first: usize| {
            [first, first + 1].map(|at| entry(list.get(at).copied().unwrap_or_default()))
        };
        let firsts = (0..taps.len()).step_by(2);
        let entries = Vec::from_iter(firsts.flat_map(|first| taps.lists.iter().map(move |list| pair(list, first))));
        let taps = gpu.buffer("taps", size_of_val(&entries[..]) as u64, wgpu::BufferUsages::UNIFORM);
        gpu.queue.write_buffer(&taps, 0, bytemuck::cast_slice(&entries));
        Ok(Self { sums, taps, room: room as u32 })
    }
}

fn stack_words(blocks: Blocks) -> u64 {
    u64::from(blocks.padded[0]) * u64::from(blocks.padded[1])
}
