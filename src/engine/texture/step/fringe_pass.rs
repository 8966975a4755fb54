//! The dispatches that mend a pass near twisted joins. `shaders/fringe/layout.wgsl` explains the method.

use anyhow::Result;

use super::square_logic::SquareLogic;
use crate::engine::texture::cells::CellTextures;
use crate::engine::texture::dispatcher::Dispatcher;
use crate::engine::texture::shaders::Shader;
use crate::gpu::Slot::{Buffer, BufferOut, Uniform, WordArray};
use crate::gpu::{Bound, GROUP, Linker, Program, Resource, ShaderSource, folded};
use crate::life::Rule;

/// The shader that steps the fringe.
pub(crate) fn fringe_source(linker: &Linker, rule: Rule) -> Result<ShaderSource> {
    let (logic, label, mut slots) =
        (SquareLogic::of(rule), "fringe/step", vec![Uniform, WordArray, Uniform, Buffer, BufferOut]);
    let text = logic.link(linker.clone().with_number("REGIONS", 9), rule, slots.len()).link(label)?.text;
    slots.extend(logic.has_table().then_some(Buffer));
    Ok(ShaderSource::new(label, text, &slots))
}

pub(super) struct FringePass {
    load: Bound,
    /// From one buffer to the other, and back.
    steps: [Bound; 2],
    merge: Bound,
    store: Bound,
    depth: usize,
    runs: u32,
    texels: u32,
}

impl FringePass {
    /// For a pass of `depth` generations from the current texture. `None` if the grid has no twist.
    pub fn bind(
        dispatcher: &mut Dispatcher,
        step: &Program,
        table: Option<&wgpu::Buffer>,
        cells: &CellTextures,
        depth: u32,
        starts_odd: bool,
    ) -> Result<Option<Self>> {
        let (Some(fringe), gpu, depth) = (cells.fringe(), dispatcher.gpu.clone(), depth as usize) else {
            return Ok(None);
        };
        // `done` is how many times the buffers have changed places.
        let bind = |program: &Program, texture: &wgpu::TextureView, done: usize, last: Option<&dyn Resource>| {
            let uniform = &fringe.uniforms[(done + usize::from(starts_odd)) % 2];
            let mut resources: Vec<&dyn Resource> =
                vec![cells.uniform(), texture, uniform, &fringe.words[done % 2], &fringe.words[1 - done % 2]];
            resources.extend(last);
            program.bind(&gpu, &resources)
        };
        Ok(Some(Self {
            load: bind(&dispatcher.program(Shader::LoadFringe)?, cells.current(), 1, None),
            steps: [0, 1].map(|done| bind(step, cells.current(), done, table.map(|table| table as &dyn Resource))),
            merge: bind(&dispatcher.program(Shader::MergeFringe)?, cells.other(), depth, None),
            store: bind(&dispatcher.program(Shader::StoreFringe)?, cells.current(), depth + 1, Some(cells.other())),
            depth,
            runs: fringe.runs,
            texels: fringe.texels,
        }))
    }

    pub fn dispatch(&self, pass: &mut wgpu::ComputePass) {
        for bound in [&self.load].into_iter().chain(self.steps.iter().cycle().take(self.depth)) {
            bound.dispatch(pass, folded(self.runs, GROUP));
        }
        self.merge.dispatch(pass, folded(self.texels, GROUP));
        self.store.dispatch(pass, folded(self.texels, GROUP));
    }
}
