//! The buffers for the cells near twisted joins. `shaders/fringe/layout.wgsl` explains them.

use anyhow::Result;

use crate::gpu::{Gpu, shader_struct};
use crate::life::Grid;

/// How far in from an edge it reaches: twice the depth of the deepest pass.
pub(super) const FRINGE: u32 = 32;
/// In cells. A narrower grid is all fringe, since its sides would share texels.
const NARROWEST_WITH_A_MIDDLE: u32 = 512;

shader_struct! {
    pub(super) struct Fringe {
        joins: [[i32; 4]; 9],
        top_rows: u32,
        bottom_start: u32,
        sides: u32,
        run_rows: u32,
        twists: [u32; 2],
        is_odd: u32,
        padding: u32,
    }
}

#[derive(Clone)]
pub(super) struct FringeBuffers {
    pub words: [wgpu::Buffer; 2],
    /// For even and for odd generations.
    pub uniforms: [wgpu::Buffer; 2],
    /// The invocations that take its words a run at a time, and those that take a texel each.
    pub runs: u32,
    pub texels: u32,
}

impl FringeBuffers {
    /// `None` for a grid with no twist.
    pub fn new(gpu: &Gpu, grid: Grid, planes: u32) -> Result<Option<Self>> {
        let (width, height, twists) = (grid.size.width(), grid.size.height(), grid.edges.twists());
        let (top_rows, bottom_start) = match twists {
            [false, false] => return Ok(None),
            _ if width < NARROWEST_WITH_A_MIDDLE || height <= 2 * FRINGE => (height, height),
            [true, _] => (FRINGE, height - FRINGE),
            [false, _] => (0, height),
        };
        let fringe = Fringe {
            joins: std::array::from_fn(|region| join(grid, [region % 3, region / 3])),
            top_rows,
            bottom_start,
            sides: 3 * u32::from(twists[1]),
            // A GPU would rather have many short runs, and a CPU would rather load less.
            run_rows: if gpu.is_software() { 8 } else { 1 },
            twists: twists.map(u32::from),
            is_odd: 0,
            padding: 0,
        };
        let runs = |across: u32, rows: u32| {
            (top_rows.div_ceil(rows) + (height - bottom_start).div_ceil(rows)) * across
                + (bottom_start - top_rows).div_ceil(rows) * fringe.sides
        };
        let texels = runs(width.div_ceil(4 * 32), 1);
        let words =
            gpu.attempt(|| [(); 2].map(|()| gpu.storage_buffer("fringe", 16 * u64::from(texels) * u64::from(planes))))?;
        let uniforms = [0, 1].map(|is_odd| gpu.uniform(&Fringe { is_odd, ..fringe }));
        Ok(Some(Self { words, uniforms, runs: runs(width.div_ceil(32), fringe.run_rows), texels }))
    }
}

/// The cell that is read at the start of a region round the grid, and the step from there to the next.
fn join(grid: Grid, region: [usize; 2]) -> [i32; 4] {
    let size = [grid.size.width(), grid.size.height()].map(i64::from);
    let source = |along: i64| {
        let place = [0, 1].map(|axis| [-1, along.min(size[axis] - 1), size[axis]][region[axis]]);
        grid.edges.source(size, place).expect("every edge is joined")
    };
    let (first, second) = (source(0), source(1));
    let step = |axis: usize| match second[axis] - first[axis] {
        step if step.abs() > 1 => -step.signum(),
        step => step,
    };
    [first[0], first[1], step(0), step(1)].map(|number| number as i32)
}
