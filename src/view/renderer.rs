//! Draws a scene. The window, `render` and `bench` all use this.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::drawing::Drawing;
use super::overview::Overview;
use super::picture::{Context, Picture};
use super::pipelines::{Features, Magnified, Pipelines, Stage};
use super::placement::Placement;
use super::rule_look::{palette_for, rule_look};
use super::scene::Scene;
use super::slant::{SLANT, Unslanted};
use super::theme::Palette;
use super::{Camera, Resolution};
use crate::engine::{Frame, FrameCells};
use crate::gpu::{Gpu, bind};
use crate::life::Point;

/// The minimap reads the whole grid, so it does not do so on every frame.
const MINIMAP_INTERVAL: Duration = Duration::from_millis(250);
/// In pixels. A smaller cell is drawn as a slanted square, which is smoother.
const SMALLEST_HEXAGON: f64 = 4.0;

/// One picture to take of a frame: the main one or the minimap.
#[derive(Clone, Copy)]
struct Shot {
    scene: Scene,
    pixels: [u32; 2],
    placement: Placement,
}

impl Shot {
    fn new(gpu: &Gpu, frame: &Frame, scene: &Scene, pixels: [u32; 2], features: Features) -> Self {
        let has_textures = matches!(frame.cells, FrameCells::Textures(_));
        let scene = Scene { origin: if has_textures { frame.area.middle() } else { Point::default() }, ..*scene };
        let placement = if has_textures {
            Placement::new(gpu, &scene, pixels, frame.extent)
        } else {
            Placement::on_tree(gpu, &scene, pixels)
        };
        Self { scene, pixels, placement: if features.coloured.is_some() { placement.coloured() } else { placement } }
    }

    fn reads_the_overview(&self) -> bool {
        self.placement.stage == Stage::Blocks
    }
}

/// How far the overview is behind the cells.
#[derive(Default)]
struct Sweep {
    has_just_ended: bool,
    is_under_way: bool,
    is_stale: bool,
}

pub(crate) struct Renderer {
    gpu: Arc<Gpu>,
    format: wgpu::TextureFormat,
    pub(super) pipelines: Pipelines,
    sampler: wgpu::Sampler,
    overview: Option<Overview>,
    picture: Option<Picture>,
    minimap: Option<Picture>,
    minimap_refreshed: Option<Instant>,
    /// How soon another frame would show more, even if nothing changes.
    wants_frame_in: Option<Duration>,
}

impl Renderer {
    pub fn new(gpu: Arc<Gpu>, format: wgpu::TextureFormat) -> Result<Self> {
        let filter = wgpu::FilterMode::Linear;
        let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            label: Some("bilinear"),
            mag_filter: filter,
            min_filter: filter,
            ..Default::default()
        });
        let pipelines = Pipelines::new(&gpu, format, None)?;
        Ok(Self {
            gpu,
            format,
            pipelines,
            sampler,
            overview: None,
            picture: None,
            minimap: None,
            minimap_refreshed: None,
            wants_frame_in: None,
        })
    }

    /// From now on it compiles on another thread what other zooms and looks will need, so that no frame waits for that.
    pub fn compile_ahead(&mut self) {
        self.pipelines.compiles_ahead = true;
    }

    /// The longest side of a target.
    pub fn longest_side(gpu: &Gpu) -> u32 {
        gpu.limits.max_texture_dimension_2d - 1
    }

    /// Swaps in the drawing shaders of a folder, only if all of them compile.
    pub fn reload(&mut self, folder: &Path) -> Result<()> {
        self.pipelines = Pipelines::new(&self.gpu, self.format, Some(folder))?;
        (self.overview, self.minimap, self.minimap_refreshed) = (None, None, None);
        self.forget();
        Ok(())
    }

    /// Drops the ages and trails, which belong to another run.
    pub fn forget(&mut self) {
        if let Some(picture) = &mut self.picture {
            picture.forget();
        }
    }

    pub fn wants_frame_in(&self) -> Option<Duration> {
        self.wants_frame_in
    }

    /// Draws a scene. If a minimap of some size is asked for, this returns the whole grid in the
    /// top-left of a texture that is one texel larger each way.
    pub fn draw(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Frame,
        scene: &Scene,
        target: &wgpu::TextureView,
        minimap: Option<Resolution>,
    ) -> Result<Option<wgpu::TextureView>> {
        let gpu = &*self.gpu.clone();
        let scene = Scene { camera: scene.camera.on(frame.extent), ..*scene };
        let features = Features::of(frame, &scene);
        let pixels = [target.texture().width(), target.texture().height()];
        let unslanted = scene.look.shows_hexagons(frame.rule).then(|| Unslanted::of(&scene, pixels));
        let main = match &unslanted {
            Some(unslanted) => Shot::new(gpu, frame, &unslanted.scene, unslanted.pixels, features),
            None => Shot::new(gpu, frame, &scene, pixels, features),
        };
        let minimap = minimap.map(|size| {
            let whole = Scene::new(Camera::fitting(frame.area, size.pixels()), size, scene.look);
            Shot::new(gpu, frame, &whole, size.0, features)
        });
        let is_minimap_due = self.minimap_refreshed.is_none_or(|when| when.elapsed() >= MINIMAP_INTERVAL);

        let palette = palette_for(scene.look.theme, frame.rule, features.coloured.is_some());
        let rule_look = &gpu.uniform(&rule_look(frame, &palette));
        self.overview.take_if(|overview| overview.size != frame.extent.size);
        let sweep = if main.reads_the_overview() || minimap.is_some_and(|shot| shot.reads_the_overview()) {
            let is_wanted_afresh = main.reads_the_overview()
                || (is_minimap_due && !self.overview.as_ref().is_some_and(Overview::is_sweeping));
            self.sweep_overview(encoder, frame, features.for_counting(), rule_look, is_wanted_afresh)?
        } else {
            Sweep::default()
        };

        // In an endless direction the world goes on beyond the grid that it has grown so far.
        let outside = if frame.extent.can_grow() { palette.ground } else { palette.outside };
        let mut context = Context {
            gpu,
            pipelines: &mut self.pipelines,
            frame,
            overview: self.overview.as_ref(),
            palette: &gpu.uniform(&Palette { outside, ..palette }),
            rule_look,
            features,
        };
        let picture = Picture::sized(&mut self.picture, gpu, main.pixels)?;
        picture.update(&mut context, encoder, &main.scene, main.placement)?;
        let (samples, is_fading) = (picture.view.clone(), picture.is_fading());
        let mut small_picture = None;
        if let Some(shot) = minimap {
            let picture = small_picture.insert(Picture::sized(&mut self.minimap, gpu, shot.pixels)?);
            if is_minimap_due || sweep.has_just_ended {
                picture.update(&mut context, encoder, &shot.scene, shot.placement)?;
                self.minimap_refreshed = Some(Instant::now());
            }
        }
        let is_minimap_stale = small_picture.as_ref().is_some_and(|picture| !picture.shows(frame, scene.look));
        let minimap_view = small_picture.map(|picture| picture.view.clone());

        let is_compiling = self.pipelines.compile_ahead(&self.gpu, frame, &scene)?;
        self.wants_frame_in = match frame.is_steady {
            true if sweep.is_under_way || is_fading => Some(Duration::ZERO),
            true if sweep.is_stale || is_minimap_stale || is_compiling => Some(MINIMAP_INTERVAL),
            _ => None,
        };
        let drawing = Drawing::new(&main.scene, main.placement, frame.extent, self.format);
        let drawing = unslanted.map_or(drawing, |unslanted| Drawing {
            slant: SLANT as f32,
            slant_offset: unslanted.offset,
            ..drawing
        });
        self.present(encoder, &main, drawing, &palette, &samples, target);
        Ok(minimap_view)
    }

    /// Counts the next band of the overview, after starting a new sweep if that is wanted and the cells have changed.
    fn sweep_overview(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Frame,
        features: Features,
        rule_look: &wgpu::Buffer,
        is_wanted_afresh: bool,
    ) -> Result<Sweep> {
        let FrameCells::Textures(textures) = &frame.cells else { return Ok(Sweep::default()) };
        let overview = self.overview.take().map_or_else(|| Overview::new(&self.gpu, textures), Ok)?;
        let overview = self.overview.insert(overview);
        if !frame.is_steady {
            return Ok(Sweep::default());
        }
        if is_wanted_afresh {
            overview.invalidate(frame, features);
        }
        let was_under_way = overview.is_sweeping();
        overview.sweep(&self.gpu, &mut self.pipelines, encoder, textures, rule_look)?;
        let is_under_way = overview.is_sweeping();
        Ok(Sweep {
            has_just_ended: was_under_way && !is_under_way,
            is_under_way,
            is_stale: !overview.is_fresh(frame, features),
        })
    }

    /// The render pass, which spreads the samples over the target.
    fn present(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        shot: &Shot,
        drawing: Drawing,
        palette: &Palette,
        samples: &wgpu::TextureView,
        target: &wgpu::TextureView,
    ) {
        let magnified = match shot.placement.stage {
            Stage::Cells if drawing.slant != 0.0 && shot.scene.camera.zoom >= SMALLEST_HEXAGON => Magnified::Hexagon,
            Stage::Cells => Magnified::Square,
            _ => Magnified::Pixel,
        };
        let (gpu, pipeline) = (&self.gpu, &self.pipelines.draw[magnified as usize]);
        let (drawing, palette) = (gpu.uniform(&drawing), gpu.uniform(palette));
        let group =
            bind(gpu, "draw", &pipeline.get_bind_group_layout(0), &[&drawing, &palette, samples, &self.sampler]);
        let mut pass = render_pass(encoder, "grid", target, wgpu::LoadOp::Clear(wgpu::Color::BLACK));
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.draw(0..3, 0..1);
    }
}

pub(crate) fn render_pass(
    encoder: &mut wgpu::CommandEncoder,
    label: &str,
    view: &wgpu::TextureView,
    load: wgpu::LoadOp<wgpu::Color>,
) -> wgpu::RenderPass<'static> {
    let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
    let attachment = wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops };
    encoder
        .begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(label),
            color_attachments: &[Some(attachment)],
            ..Default::default()
        })
        .forget_lifetime()
}
