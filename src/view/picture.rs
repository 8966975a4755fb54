//! The coloured samples of one view, and what is remembered of them for ages, trails and softening.
//! Its memory follows the screen, never the grid.

use anyhow::Result;
use wgpu::TextureUsages;

use super::exposure::Exposure;
use super::margins::{MARGIN, Margins};
use super::overview::{Level, Overview};
use super::pipelines::{Features, Pipelines, RUN, Stage};
use super::scene::{Look, Scene};
use crate::engine::Frame;
use crate::gpu::{Gpu, shader_struct};
use crate::life::{Generation, Grid, Rule};

/// After so many softened frames of a world that stands still, the exact picture is drawn.
const FADING_FRAMES: u32 = 40;
/// Cells age by no more than this from one picture to the next, so that they keep their colours at any speed.
const MOST_AGING: u64 = 3;

shader_struct! {
    /// See `shaders/view/sample.wgsl`.
    pub(super) struct Sampling {
        origin: [i32; 2],
        fraction: [f32; 2],
        visible_start: [i32; 2],
        visible_end: [i32; 2],
        size: [u32; 2],
        shift: [i32; 2],
        remembered_size: [u32; 2],
        cells_per_sample: f32,
        block: u32,
        generations: u32,
        blend: f32,
        level_block: u32,
        level_start: u32,
        level_width: u32,
        margin: u32, trails: f32, padding: u32,
    }
}

/// Which cells the samples of a scene cover. Two scenes with the same placement share a picture.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Placement {
    pub stage: Stage,
    sampling: Sampling,
    grid: Grid,
}

impl Placement {
    /// `pixels` is the size of the target, which may be one tile of the scene.
    pub fn new(gpu: &Gpu, scene: &Scene, pixels: [u32; 2], grid: Grid) -> Self {
        let zoom = scene.camera.zoom;
        let (start, visible) = (scene.start(grid), scene.extent(grid, 3.0));
        let whole = |at: f64| at.floor().clamp(-1e9, 1e9) as i32;
        let levels = Level::all(grid.size);
        // Blocks of at most half a pixel blur no more than the finest do at their closest zoom.
        let level = levels.into_iter().rfind(|level| f64::from(2 * level.block) <= zoom.recip()).unwrap_or(levels[0]);
        let block = levels[0].block;
        let mut sampling = Sampling {
            origin: start.map(whole),
            visible_start: visible[0].map(whole),
            visible_end: visible[1].map(whole),
            block,
            level_block: level.block,
            level_start: level.start,
            level_width: level.size[0],
            ..Sampling::default()
        };
        let stage = if zoom >= 1.0 {
            sampling.size = pixels.map(|side| (f64::from(side) / zoom).ceil() as u32 + 1);
            sampling.cells_per_sample = 1.0;
            sampling.margin = if scene.look.theme.has_ages() { MARGIN } else { 0 };
            Stage::Cells
        } else {
            sampling.size = pixels;
            sampling.cells_per_sample = zoom.recip() as f32;
            sampling.fraction = start.map(|at| (at - at.floor()) as f32);
            // A small GPU cannot read every cell under a large screen in one frame, and takes to the blocks sooner.
            let affordable = if gpu.info.device_type == wgpu::DeviceType::DiscreteGpu { 8e9 } else { 1e9 };
            let seen = f64::from(pixels[0]) * f64::from(pixels[1]) / (zoom * zoom);
            let closest = f64::from(block) / if seen > affordable { 3.0 } else { 1.0 };
            if zoom.recip() > closest { Stage::Blocks } else { Stage::Areas }
        };
        Self { stage, sampling, grid }
    }

    /// How far the samples have moved since `earlier`, if they cover the same cells as they did.
    fn shift_since(&self, earlier: &Self) -> Option<[i32; 2]> {
        if self.stage != Stage::Cells || earlier.stage != Stage::Cells {
            return (self == earlier).then_some([0, 0]);
        }
        let corner = |of: &Self| of.grid.rect().corner().offset(of.sampling.origin[0], of.sampling.origin[1]);
        let (now, then) = (corner(self), corner(earlier));
        let shortest = |moved: i64, side: u32| match i64::from(side) {
            side if self.grid.wraps() => (moved + side / 2).rem_euclid(side) - side / 2,
            _ => moved,
        };
        Some([
            shortest(now.x - then.x, self.grid.size.width()) as i32,
            shortest(now.y - then.y, self.grid.size.height()) as i32,
        ])
    }
}

/// What the samples were last made from.
#[derive(Clone, Copy, PartialEq)]
struct SampledFrom {
    placement: Placement,
    look: Look,
    features: Features,
    revision: u64,
    edition: u64,
    generation: Generation,
    rule: Rule,
}

pub(super) struct Picture {
    pixels: [u32; 2],
    pub view: wgpu::TextureView,
    memories: [wgpu::Buffer; 2],
    exposure: Exposure,
    margins: Margins,
    source: Option<SampledFrom>,
    fading_frames: u32,
}

impl Picture {
    /// The picture in `slot`, made anew if it is not of this size.
    pub fn sized<'a>(slot: &'a mut Option<Self>, gpu: &Gpu, pixels: [u32; 2]) -> Result<&'a mut Self> {
        let picture =
            slot.take().filter(|picture| picture.pixels == pixels).map_or_else(|| Self::new(gpu, pixels), Ok)?;
        Ok(slot.insert(picture))
    }

    pub fn shows(&self, frame: &Frame, look: Look) -> bool {
        self.source.is_some_and(|source| (source.revision, source.look) == (frame.revision, look))
    }

    fn new(gpu: &Gpu, pixels: [u32; 2]) -> Result<Self> {
        let [width, height] = pixels.map(|side| side + 1);
        let usage = TextureUsages::STORAGE_BINDING | TextureUsages::TEXTURE_BINDING;
        gpu.attempt(|| Self {
            pixels,
            view: gpu
                .texture("picture", [width, height, 1], wgpu::TextureFormat::Rgba8Unorm, usage)
                .create_view(&Default::default()),
            memories: [(); 2].map(|()| {
                gpu.storage_buffer(
                    "sample memories",
                    4 * u64::from(width + 2 * MARGIN) * u64::from(height + 2 * MARGIN),
                )
            }),
            exposure: Exposure::new(gpu),
            margins: Margins::WHOLE,
            source: None,
            fading_frames: 0,
        })
    }

    pub fn forget(&mut self) {
        self.source = None;
    }

    /// Whether softening has left it short of the exact picture.
    pub fn is_fading(&self) -> bool {
        self.fading_frames > 0
    }

    /// Samples the cells again, unless nothing has changed.
    pub fn update(
        &mut self,
        context: &mut Context,
        encoder: &mut wgpu::CommandEncoder,
        scene: &Scene,
        placement: Placement,
    ) -> Result<()> {
        let &mut Context { gpu, ref mut pipelines, frame, overview, palette, features } = context;
        let overview = overview.filter(|_| placement.stage == Stage::Blocks);
        let edition = overview.map_or(0, |overview| overview.edition);
        let source = SampledFrom {
            placement,
            look: scene.look,
            features,
            revision: frame.revision,
            edition,
            generation: frame.generation,
            rule: frame.rule,
        };
        let is_same_view = self.source.is_some_and(|before| (before.placement, before.look) == (placement, scene.look));
        if (is_same_view && !frame.is_steady) || (self.source == Some(source) && !self.is_fading()) {
            return Ok(());
        }

        self.fading_frames = match scene.blend < 1.0 {
            true if self.source != Some(source) => FADING_FRAMES,
            true => self.fading_frames - 1,
            false => 0,
        };
        let mut sampling = Sampling { blend: if self.is_fading() { scene.blend } else { 1.0 }, ..placement.sampling };
        let margins = std::mem::replace(&mut self.margins, Margins::WHOLE);
        if let Some(before) =
            self.source.replace(source).filter(|before| (before.rule, before.look) == (source.rule, source.look))
            && let Some(generations) = source.generation.checked_sub(before.generation)
            && let Some(shift) = placement.shift_since(&before.placement)
            && let Some(margins) = margins.moved(shift, [before.placement.sampling.size, sampling.size])
        {
            sampling.shift = shift;
            sampling.remembered_size = before.placement.sampling.size;
            sampling.generations = generations.min(MOST_AGING) as u32;
            self.margins = margins.aged(sampling.generations);
        }
        sampling.trails = self.margins.trail_strength();
        if features.landscape && placement.stage != Stage::Cells {
            self.exposure.measure(gpu, pipelines, encoder, frame, scene, features)?;
        }

        self.memories.swap(0, 1);
        let (cells, [remembered, memories]) = (&frame.cells, &self.memories);
        let [counts, coarse] = overview.map_or([remembered; 2], |overview| [&overview.counts, &overview.coarse]);
        let uniform = gpu.uniform(&sampling);
        let program = pipelines.compute(gpu, placement.stage, features)?;
        let bound = program.bind(
            gpu,
            &[
                cells.uniform(),
                cells.current(),
                cells.other(),
                &uniform,
                palette,
                counts,
                remembered,
                memories,
                &self.view,
                coarse,
                &self.exposure.typical,
                &gpu.uniform(&frame.rule.shown_transitions(frame.generation).words()),
            ],
        );
        let [across, down] = sampling.size.map(|side| side + 2 * sampling.margin);
        let run = if placement.stage == Stage::Areas { RUN } else { 1 };
        bound.run(encoder, [across.div_ceil(8 * run), down.div_ceil(8)]);
        Ok(())
    }
}

/// What sampling needs from the renderer.
pub(super) struct Context<'a> {
    pub gpu: &'a Gpu,
    pub pipelines: &'a mut Pipelines,
    pub frame: &'a Frame,
    pub overview: Option<&'a Overview>,
    pub palette: &'a wgpu::Buffer,
    pub features: Features,
}
