//! Fills the buffer of what is seen beyond the ends of a grid. `shaders/step/seam.wgsl` explains it.

use std::ops::Range;

use anyhow::Result;

use super::pass::{Ends, Pass};
use crate::engine::texture::cells::{CellTextures, outer_rows};
use crate::engine::texture::dispatcher::{Dispatcher, Work};
use crate::engine::texture::shaders::Shader;
use crate::gpu::{Bound, GROUP, Gpu, Program, folded, shader_struct};
use crate::life::{Edges, Grid};
use crate::support::Watch;

/// A texel of the seam is about as much work as stepping this many cells.
const TEXEL_COST: u64 = 512;

shader_struct! {
    pub(crate) struct Seam {
        copies: [[i32; 4]; 4],
        drift: [i32; 2],
        turns: u32,
        outer_rows: u32,
        reach: u32,
        first: u32,
        count: u32,
        padding: u32,
    }
}

impl Seam {
    /// The whole seam of a grid.
    fn of(grid: Grid, pass: Pass, columns: u32) -> Self {
        let size = [grid.size.width(), grid.size.height()].map(i64::from);
        // A tube's endless ends are never reached.
        let edges = if grid.edges.is_twisted() { grid.edges } else { Edges::Wrap };
        let cell = |copy, place| edges.cell_in_copy(size, copy, place).expect("every edge is joined");
        let drift = [cell([0, 2], [0; 2])[0] / 2, cell([2, 0], [0; 2])[1] / 2];
        let copies = [[0, 0], [1, 0], [0, 1], [1, 1]].map(|copy| {
            let [x, y] = cell(copy, [0; 2]);
            let next = cell(copy, [1; 2]);
            [x - drift[0] * copy[1], y - drift[1] * copy[0], next[0] - x, next[1] - y].map(|number| number as i32)
        });
        let outer_rows = outer_rows(grid.edges);
        let at_sides = if pass.ends == Ends::Seam { 2 * (grid.size.height() + outer_rows) } else { 0 };
        Self {
            copies,
            drift: [0, 1].map(|axis| drift[axis].rem_euclid(size[axis]) as i32),
            turns: (cell([1, 0], [0, 0])[0] == cell([1, 0], [1, 0])[0]).into(),
            outer_rows,
            reach: pass.depth * pass.rule.range(),
            first: 0,
            count: outer_rows * columns + at_sides,
            padding: 0,
        }
    }
}

/// The dispatch that goes before a pass from the current texture.
pub(super) struct SeamPass {
    bound: Bound,
    texels: u32,
}

impl SeamPass {
    /// `None` if the pass reads no seam.
    pub fn bind(dispatcher: &mut Dispatcher, cells: &CellTextures, pass: Pass) -> Result<Option<Self>> {
        if !pass.reads_the_seam() {
            return Ok(None);
        }
        let program = dispatcher.program(Shader::Seam)?;
        let seam = Seam::of(cells.grid(), pass, cells.layout().columns);
        Ok(Some(Self::of_part(&dispatcher.gpu, &program, cells, seam, 0..seam.count)))
    }

    /// Fills it in submissions of its own, since on a very narrow grid it costs more than the pass.
    pub fn submit_in_bands(dispatcher: &mut Dispatcher, cells: &CellTextures, pass: Pass, watch: Watch) -> Result<()> {
        if !pass.reads_the_seam() {
            return Ok(());
        }
        let program = dispatcher.program(Shader::Seam)?;
        let seam = Seam::of(cells.grid(), pass, cells.layout().columns);
        dispatcher.in_bands(Work::Shader(Shader::Seam), seam.count, TEXEL_COST, watch, |gpu, pass, texels| {
            Self::of_part(gpu, &program, cells, seam, texels).dispatch(pass);
        })
    }

    fn of_part(gpu: &Gpu, program: &Program, cells: &CellTextures, seam: Seam, texels: Range<u32>) -> Self {
        let part = Seam { first: texels.start, count: texels.len() as u32, ..seam };
        let bound = program.bind(gpu, &[cells.uniform(), cells.current(), &gpu.uniform(&part), cells.seam()]);
        Self { bound, texels: part.count }
    }

    pub fn dispatch(&self, pass: &mut wgpu::ComputePass) {
        self.bound.dispatch(pass, folded(self.texels, GROUP));
    }
}
