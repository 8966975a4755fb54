//! The drawing pipelines, from the built-in shaders or from a folder of edited ones.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::camera::Camera;
use super::scene::{Look, Scene};
use super::theme::Theme;
use crate::engine::{Frame, cells_linker};
use crate::gpu::{Compiler, Gpu, Linked, Linker, Program, ShaderSource, Slot, file_name, shader_files};
use crate::support::decode;

/// The files that may be reloaded. None of them can change a cell.
#[rustfmt::skip]
const FILES: [(&str, &str); 15] = shader_files![
    "view/coarsen", "view/colour", "view/count", "view/draw", "view/exposure", "view/guess", "view/landscape",
    "view/overview", "view/palette", "view/rule", "view/runs", "view/sample", "view/states", "view/tiles", "view/tints",
];
/// The pixels that one invocation of [`Stage::Areas`] samples.
pub(super) const RUN: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Stage {
    Overview,
    Coarsen,
    Exposure,
    Cells,
    Areas,
    /// Takes the place of `Areas` under a rule whose states have colours.
    States,
    Blocks,
    Tiles,
    /// The render pass.
    Draw(Magnified),
}

/// What the render pass makes of a sample.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Magnified {
    /// Each pixel takes one sample, which is exact for a far view and at a whole zoom.
    Nearest,
    /// A pixel on the edge between two cells is a mix of them.
    Smooth,
    /// Like `Smooth`, with grid lines.
    Lined,
    Hexagon,
    Triangle,
}

impl Magnified {
    pub const ALL: [Self; 5] = [Self::Nearest, Self::Smooth, Self::Lined, Self::Hexagon, Self::Triangle];
}

impl Stage {
    pub const COMPUTE: [Self; 8] = [
        Self::States,
        Self::Overview,
        Self::Coarsen,
        Self::Exposure,
        Self::Cells,
        Self::Areas,
        Self::Blocks,
        Self::Tiles,
    ];

    fn module(self) -> &'static str {
        match self {
            Self::Overview => "view/overview",
            Self::Coarsen => "view/coarsen",
            Self::Exposure => "view/exposure",
            Self::Cells | Self::Blocks => "view/sample",
            Self::Areas => "view/runs",
            Self::States => "view/states",
            Self::Tiles => "view/tiles",
            Self::Draw(_) => "view/draw",
        }
    }
}

/// What a drawing shader is compiled for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Features {
    /// Whether the other texture is read too, to find the cells that change.
    pub compares: bool,
    pub activity: bool,
    pub landscape: bool,
    /// Whether the rule has more than one bit plane.
    pub has_planes: bool,
    /// The bit planes, if cells are drawn in the colours of their states.
    pub coloured: Option<u32>,
}

impl Features {
    pub const NONE: Self =
        Self { compares: false, activity: false, landscape: false, has_planes: false, coloured: None };
    pub const ALL: Self = Self { compares: true, activity: true, landscape: true, has_planes: true, coloured: None };

    pub fn of(frame: &Frame, scene: &Scene) -> Self {
        let coloured = (frame.rule.has_colours() && !scene.look.activity).then(|| frame.rule.bit_planes());
        Self {
            coloured,
            compares: scene.needs_activity() && frame.shows_activity && coloured.is_none(),
            activity: scene.look.activity,
            landscape: scene.look.is_landscape() && coloured.is_none(),
            has_planes: frame.rule.bit_planes() > 1,
        }
    }

    /// The features that matter to the coarser levels of the overview.
    pub fn for_coarsening(self) -> Self {
        Self { coloured: self.coloured, ..Self::NONE }
    }

    /// The features that matter to a shader that only counts.
    pub fn for_counting(self) -> Self {
        Self { activity: self.compares, landscape: false, ..self }
    }
}

pub(crate) struct Shaders(Linker);

impl Shaders {
    pub fn built_in() -> Arc<Self> {
        Arc::new(Self(cells_linker().with_files(&FILES).with_flag("LINEAR_OUTPUT", false)))
    }

    /// Takes each file from `folder` or its `view` subfolder if it is there, and the built-in one if not. All are
    /// tried now, so that none fails later.
    pub fn edited(gpu: &Gpu, folder: &Path) -> Result<Arc<Self>> {
        let mut linker = Self::built_in().0.clone();
        for (module, _) in FILES {
            let places = [folder.to_owned(), folder.join("view")].map(|folder| folder.join(file_name(module)));
            let Some(path) = places.iter().find(|path| path.exists()) else { continue };
            let bytes = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
            linker = linker.with_module(module, decode(&bytes).0.into_owned());
        }
        let shaders = Self(linker);
        Stage::COMPUTE.into_iter().chain([Stage::Draw(Magnified::Lined)]).try_for_each(|stage| shaders.check(stage))?;
        for (stage, features) in
            Stage::COMPUTE.into_iter().flat_map(|stage| [(stage, Features::NONE), (stage, Features::ALL)])
        {
            shaders.source(stage, features)?.try_compute(gpu)?;
        }
        Ok(Arc::new(shaders))
    }

    /// The shader of the render pass. `is_linear` is for a target that converts to sRGB by itself.
    pub(super) fn for_drawing(&self, magnified: Magnified, is_linear: bool) -> Result<ShaderSource> {
        Self(self.0.clone().with_flag("LINEAR_OUTPUT", is_linear)).source(Stage::Draw(magnified), Features::NONE)
    }

    fn link(&self, stage: Stage, features: Features) -> Result<Linked> {
        self.0
            .clone()
            .with_flag("COMPARES", features.compares)
            .with_flag("ACTIVITY", features.activity)
            .with_flag("LANDSCAPE", features.landscape)
            .with_flag("MAGNIFIES", stage != Stage::Draw(Magnified::Nearest))
            .with_flag("LINES", stage == Stage::Draw(Magnified::Lined))
            .with_flag("HEXAGONS", stage == Stage::Draw(Magnified::Hexagon))
            .with_flag("TRIANGLES", stage == Stage::Draw(Magnified::Triangle))
            .with_flag("COLOURED", features.coloured.is_some())
            .with_number("COLOURED_PLANES", features.coloured.unwrap_or(1))
            .with_number("RULE_BINDING", if stage == Stage::Overview { 7 } else { 11 })
            .with_number("RUN", RUN)
            .with_flag("HAS_PLANES", features.has_planes)
            .link(stage.module())
    }

    pub(super) fn source(&self, stage: Stage, features: Features) -> Result<ShaderSource> {
        use Slot::{Buffer, BufferOut, Image, ImageOut, Sampler, Uniform, WordArray};
        #[rustfmt::skip]
        let sampling: &[Slot] = &[
            Uniform, WordArray, WordArray, Uniform, Uniform, Buffer, Buffer, BufferOut, ImageOut, Buffer, Uniform, Uniform,
            Uniform,
        ];
        let (entry, slots): (_, &[Slot]) = match stage {
            Stage::Overview => ("main", &[Uniform, WordArray, WordArray, Uniform, BufferOut, Buffer, Uniform, Uniform]),
            Stage::Coarsen => ("main", &[Uniform, WordArray, Uniform, Buffer, BufferOut]),
            Stage::Exposure => ("main", &[Uniform, WordArray, WordArray, Uniform, BufferOut]),
            Stage::Cells => ("sample_cells", &sampling[..12]),
            Stage::Areas => ("sample_runs", sampling),
            Stage::States => ("sample_states", &sampling[..12]),
            Stage::Tiles => ("sample_tiles", sampling),
            Stage::Blocks => ("sample_overview", &sampling[..12]),
            Stage::Draw(_) => ("fragment", &[Uniform, Uniform, Image, Sampler]),
        };
        Ok(ShaderSource::new(stage.module(), self.link(stage, features)?.text, slots).entered_at(entry))
    }

    /// Reports a compile error with its file and its line there.
    fn check(&self, stage: Stage) -> Result<()> {
        use wgpu::naga::valid::{Capabilities, ValidationFlags, Validator};
        let linked = self.link(stage, Features::ALL)?;
        let text = &linked.text;
        let (message, location) = match wgpu::naga::front::wgsl::parse_str(text) {
            Err(error) => (error.message().to_owned(), error.location(text)),
            Ok(module) => match Validator::new(ValidationFlags::all(), Capabilities::default()).validate(&module) {
                Ok(_) => return Ok(()),
                Err(error) => {
                    let location = error.spans().last().map(|(span, _)| span.location(text));
                    (format!("{:#}", anyhow::Error::new(error.into_inner())), location)
                }
            },
        };
        match location.and_then(|location| linked.origin(location.line_number as usize)) {
            Some((module, line)) => bail!("{}, line {line}: {message}", file_name(module)),
            None => bail!("{}: {message}", file_name(stage.module())),
        }
    }
}

pub(super) struct Pipelines {
    shaders: Arc<Shaders>,
    pub compute: HashMap<(Stage, Features), Program>,
    pub compiles_ahead: bool,
    compiler: Compiler,
}

impl Pipelines {
    /// Each pipeline is compiled when it is first used.
    pub fn new(shaders: Arc<Shaders>) -> Self {
        Self { shaders, compute: HashMap::new(), compiles_ahead: false, compiler: Compiler::default() }
    }

    pub fn compute(&mut self, gpu: &Gpu, stage: Stage, features: Features) -> Result<&Program> {
        if !self.compute.contains_key(&(stage, features)) {
            let program = self.compiler.take(gpu, &self.shaders.source(stage, features)?);
            self.compute.insert((stage, features), program.map_err(|error| gpu.fail(&format!("{error:#}")))?);
        }
        Ok(&self.compute[&(stage, features)])
    }

    /// Keeps one shader compiling until all that the frame may need are ready. Returns whether one is.
    pub fn compile_ahead(&mut self, gpu: &Arc<Gpu>, frame: &Frame, scene: &Scene) -> Result<bool> {
        if !self.compiles_ahead {
            return Ok(false);
        }
        for (stage, features) in needed_ahead(frame, scene) {
            if !self.compute.contains_key(&(stage, features)) {
                if !self.compiler.start(gpu, &self.shaders.source(stage, features)?) {
                    return Ok(true);
                }
                self.compute(gpu, stage, features)?;
            }
        }
        Ok(false)
    }
}

/// What is needed at every zoom, under the present look and then under the others.
fn needed_ahead(frame: &Frame, scene: &Scene) -> impl Iterator<Item = (Stage, Features)> {
    let Scene { camera, look, .. } = *scene;
    let frame = Frame { shows_activity: true, ..frame.clone() };
    let themes = [Theme::Aurora, Theme::Dark].map(|theme| Look { theme, ..look });
    let looks = [look, Look { activity: !look.activity, ..look }].into_iter().chain(themes);
    looks.flat_map(move |look| {
        let at = |zoom: f64| Features::of(&frame, &Scene { camera: Camera { zoom, ..camera }, look, ..*scene });
        let near = at(1.0);
        let far = at(0.5);
        let areas = if far.coloured.is_some() { Stage::States } else { Stage::Areas };
        let stages = [(Stage::Cells, near), (areas, far), (Stage::Blocks, far), (Stage::Tiles, far)];
        let counting = [(Stage::Overview, far.for_counting()), (Stage::Coarsen, far.for_coarsening())];
        stages.into_iter().chain(counting).chain(far.landscape.then_some((Stage::Exposure, far.for_counting())))
    })
}
