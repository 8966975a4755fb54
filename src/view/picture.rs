//! The coloured samples of one view, and what is remembered of them for ages, trails and softening.
//! Its memory follows the screen, never the grid.

use anyhow::Result;
use wgpu::TextureUsages;

use super::exposure::Exposure;
use super::margins::{MARGIN, Margins};
use super::overview::Overview;
use super::pipelines::{Features, Pipelines, Stage};
use super::placement::{Placement, Sampling};
use super::scene::{Look, Scene};
use super::tiles::{TreeTiles, typical_densities};
use super::tree_tints::TreeTints;
use crate::engine::{CellTextures, Frame, FrameCells, TextureFrame};
use crate::gpu::{Gpu, Resource};
use crate::life::{Generation, Quadtree, Rule};

/// After so many softened frames of a world that stands still, the exact picture is drawn.
const FADING_FRAMES: u32 = 40;
/// Cells age by no more than this from one picture to the next, so that they keep their colours at any speed.
const MAX_AGING: u64 = 3;

/// What the samples were last made from.
#[derive(Clone, Copy, PartialEq)]
struct SampledFrom {
    placement: Placement,
    look: Look,
    features: Features,
    shows_trails: bool,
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
    /// The part of a tree that was drawn last.
    window: Option<CellTextures>,
    tints: Option<TreeTints>,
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
            window: None,
            tints: None,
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

    /// Samples the cells again, unless nothing has changed. Returns whether it has.
    pub fn update(
        &mut self,
        context: &mut SamplingContext,
        encoder: &mut wgpu::CommandEncoder,
        scene: &Scene,
        placement: Placement,
    ) -> Result<bool> {
        let &mut SamplingContext { gpu, ref mut pipelines, frame, overview, palette, rule_look, features } = context;
        let overview = overview.filter(|_| placement.stage == Stage::Blocks);
        let edition = overview.map_or(0, |overview| overview.edition);
        let source = SampledFrom {
            placement,
            look: scene.look,
            features,
            shows_trails: scene.shows_trails,
            revision: frame.revision,
            edition,
            generation: frame.generation,
            rule: frame.rule,
        };
        let is_same_view = self.source.is_some_and(|before| (before.placement, before.look) == (placement, scene.look));
        if (is_same_view && !frame.is_steady) || (self.source == Some(source) && !self.is_fading()) {
            return Ok(false);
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
            sampling.generations = generations.min(MAX_AGING) as u32;
            self.margins = margins.aged(sampling.generations);
        }
        sampling.trails = if scene.shows_trails { self.margins.trail_strength() } else { 0.0 };
        let needs_exposure = features.landscape && placement.stage != Stage::Cells;
        let mut tiles = None;
        let cells = match &frame.cells {
            FrameCells::Textures(TextureFrame { cells, .. }) => {
                if needs_exposure {
                    self.exposure.measure(gpu, pipelines, encoder, cells, scene, features)?;
                }
                cells
            }
            FrameCells::Tree { tree, activity } => {
                let none = &Quadtree::default();
                let mut trees = [tree, if features.compares { activity } else { none }];
                if needs_exposure {
                    gpu.queue.write_buffer(
                        &self.exposure.typical,
                        0,
                        bytemuck::bytes_of(&typical_densities(trees, scene)),
                    );
                }
                if placement.stage == Stage::Tiles {
                    self.tints.take_if(|tints| tints.rule != frame.rule);
                    let tints = features
                        .coloured
                        .map(|_| self.tints.get_or_insert_with(|| TreeTints::new(frame.rule, &scene.look.style)));
                    tiles = Some(
                        TreeTiles::of(std::mem::replace(&mut trees, [none; 2]), tints, scene, self.pixels)
                            .upload(gpu)?,
                    );
                }
                let window = CellTextures::of_tree(
                    gpu,
                    self.window.take(),
                    trees,
                    placement.window(),
                    placement.grid(),
                    frame.rule,
                )?;
                &*self.window.insert(window)
            }
        };

        self.memories.swap(0, 1);
        let [remembered, memories] = &self.memories;
        let [counts, coarse] = overview.map_or([remembered; 2], |overview| [&overview.counts, &overview.coarse]);
        let counts = tiles.as_ref().map_or(counts, |(counts, _)| counts);
        let uniform = gpu.uniform(&sampling);
        let program = pipelines.compute(gpu, placement.stage, features)?;

        let sampled = (placement.stage == Stage::Areas).then(|| gpu.uniform(&placement.sampled));
        let mut resources: Vec<&dyn Resource> =
            vec![cells.uniform(), cells.current(), cells.other(), &uniform, palette, counts];
        resources.extend::<[&dyn Resource; 6]>([
            remembered,
            memories,
            &self.view,
            coarse,
            &self.exposure.typical,
            rule_look,
        ]);
        if let Some(last) = sampled.as_ref().or(tiles.as_ref().map(|(_, tile_layout)| tile_layout)) {
            resources.push(last);
        }
        let bound = program.bind(gpu, &resources);
        bound.run(encoder, placement.workgroups());
        Ok(true)
    }
}

/// What sampling needs from the renderer.
pub(super) struct SamplingContext<'a> {
    pub gpu: &'a Gpu,
    pub pipelines: &'a mut Pipelines,
    pub frame: &'a Frame,
    pub overview: Option<&'a Overview>,
    pub palette: &'a wgpu::Buffer,
    pub rule_look: &'a wgpu::Buffer,
    pub features: Features,
}
