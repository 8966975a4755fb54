//! The drawing pipelines, from the built-in shaders or from a folder of edited ones.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, bail};

use crate::gpu::{CELLS_WGSL, Gpu, Program, ShaderSource, Slot, shader};

/// The files that may be reloaded. None of them can change a cell.
const FILES: [(&str, &str); 6] = [
    ("palette.wgsl", shader!("view/palette.wgsl")),
    ("count.wgsl", shader!("view/count.wgsl")),
    ("overview.wgsl", shader!("view/overview.wgsl")),
    ("sample.wgsl", shader!("view/sample.wgsl")),
    ("colour.wgsl", shader!("view/colour.wgsl")),
    ("draw.wgsl", shader!("view/draw.wgsl")),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Stage {
    Overview,
    Cells,
    Areas,
    Blocks,
    Draw,
}

impl Stage {
    pub const COMPUTE: [Self; 4] = [Self::Overview, Self::Cells, Self::Areas, Self::Blocks];

    fn files(self) -> &'static [&'static str] {
        match self {
            Self::Overview => &["count.wgsl", "overview.wgsl"],
            Self::Cells | Self::Areas | Self::Blocks => &["palette.wgsl", "count.wgsl", "sample.wgsl", "colour.wgsl"],
            Self::Draw => &["palette.wgsl", "draw.wgsl"],
        }
    }
}

pub(super) struct Shaders(HashMap<&'static str, Cow<'static, str>>);

impl Shaders {
    /// Takes each file from `folder` or its `view` subfolder if it is there, and the built-in one if not.
    pub fn load(folder: Option<&Path>) -> Result<Self> {
        let load = |(name, built_in): (&'static str, &'static str)| {
            let mut places = folder.into_iter().flat_map(|folder| [folder.join(name), folder.join("view").join(name)]);
            let Some(path) = places.find(|path| path.exists()) else { return Ok((name, built_in.into())) };
            let text = std::fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()))?;
            Ok((name, (text.trim_start_matches('\u{feff}').to_owned() + "\n").into()))
        };
        FILES.into_iter().map(load).collect::<Result<_>>().map(Self)
    }

    pub fn source(&self, stage: Stage, activity: bool) -> ShaderSource {
        use Slot::{Buffer, BufferOut, Image, ImageOut, Sampler, Uniform, WordArray};
        let sampling: &[Slot] = &[Uniform, WordArray, WordArray, Uniform, Uniform, Buffer, Buffer, BufferOut, ImageOut];
        let (entry, slots): (_, &[Slot]) = match stage {
            Stage::Overview => ("main", &[Uniform, WordArray, WordArray, Uniform, BufferOut]),
            Stage::Cells => ("sample_cells", sampling),
            Stage::Areas => ("sample_areas", sampling),
            Stage::Blocks => ("sample_overview", sampling),
            Stage::Draw => ("fragment", &[Uniform, Uniform, Image, Sampler]),
        };
        let mut text: String = stage.files().iter().map(|name| &*self.0[name]).collect();
        if stage != Stage::Draw {
            text += &format!("const ACTIVITY = {activity};\n{CELLS_WGSL}");
        }
        ShaderSource { text, entry, slots }
    }

    /// Reports a compile error with its file and its line there.
    fn check(&self, stage: Stage) -> Result<()> {
        use wgpu::naga::valid::{Capabilities, ValidationFlags, Validator};
        let text = self.source(stage, true).text;
        let (message, location) = match wgpu::naga::front::wgsl::parse_str(&text) {
            Err(error) => (error.message().to_owned(), error.location(&text)),
            Ok(module) => match Validator::new(ValidationFlags::all(), Capabilities::default()).validate(&module) {
                Ok(_) => return Ok(()),
                Err(error) => {
                    let location = error.spans().last().map(|(span, _)| span.location(&text));
                    (format!("{:#}", anyhow::Error::new(error.into_inner())), location)
                }
            },
        };
        let mut line = location.map_or(usize::MAX, |location| location.line_number as usize);
        for name in stage.files() {
            match self.0[name].lines().count() {
                lines if line <= lines => bail!("{name}, line {line}: {message}"),
                lines => line -= lines,
            }
        }
        bail!("{}: {message}", stage.files().join(" or "))
    }
}

pub(super) struct Pipelines {
    shaders: Shaders,
    pub draw: wgpu::RenderPipeline,
    compute: HashMap<(Stage, bool), Program>,
}

impl Pipelines {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat, folder: Option<&Path>) -> Result<Self> {
        let shaders = Shaders::load(folder)?;
        // Edited shaders are all tried now, so that none fails later. The built-in ones wait until they are used.
        let edited = if folder.is_some() { &Stage::COMPUTE[..] } else { &[] };
        edited.iter().chain(folder.map(|_| &Stage::Draw)).try_for_each(|&stage| shaders.check(stage))?;
        let draw = draw_pipeline(gpu, format, &shaders.source(Stage::Draw, false))?;
        let mut pipelines = Self { shaders, draw, compute: HashMap::new() };
        for (&stage, activity) in edited.iter().flat_map(|stage| [(stage, false), (stage, true)]) {
            pipelines.compute(gpu, stage, activity)?;
        }
        Ok(pipelines)
    }

    pub fn compute(&mut self, gpu: &Gpu, stage: Stage, activity: bool) -> Result<&Program> {
        if !self.compute.contains_key(&(stage, activity)) {
            self.compute.insert((stage, activity), self.shaders.source(stage, activity).compute(gpu)?);
        }
        Ok(&self.compute[&(stage, activity)])
    }
}

fn draw_pipeline(gpu: &Gpu, format: wgpu::TextureFormat, source: &ShaderSource) -> Result<wgpu::RenderPipeline> {
    let pipeline = gpu.attempt(|| {
        let module = &gpu.device.create_shader_module(source.descriptor());
        gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("draw"),
            layout: Some(&source.layout(gpu, wgpu::ShaderStages::FRAGMENT)),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some("vertex"),
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(source.entry),
                compilation_options: Default::default(),
                targets: &[Some(format.into())],
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        })
    });
    pipeline.context("draw.wgsl cannot be used")
}
