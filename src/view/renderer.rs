//! Draws a scene. The window, `render` and `bench` all use this.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::overview::Overview;
use super::picture::{Context, Picture};
use super::pipelines::Magnified;
use super::pipelines::{Features, Pipelines, Stage};
use super::placement::Placement;
use super::rule_look::{palette_for, rule_look};
use super::scene::Scene;
use super::slant::{SLANT, Unslanted};
use super::theme::Palette;
use super::{Camera, Resolution};
use crate::engine::{Frame, FrameCells};
use crate::gpu::{Gpu, bind, shader_struct};
use crate::life::Ending;
use crate::life::Grid;

/// The minimap reads the whole grid, so it does not do so on every frame.
const MINIMAP_INTERVAL: Duration = Duration::from_millis(250);
/// Grid lines fade in between these zooms.
const LINES_FROM: [f64; 2] = [7.0, 14.0];
/// In pixels. A smaller cell is drawn as a slanted square, which is smoother.
const SMALLEST_HEXAGON: f64 = 4.0;

shader_struct! {
    /// See `shaders/view/draw.wgsl`.
    pub(super) struct Drawing {
        fraction: [f32; 2],
        seam: [f32; 2],
        period: [f32; 2],
        bright_start: [f32; 2],
        bright_end: [f32; 2],
        pixels_per_sample: f32,
        line_opacity: f32,
        seam_opacity: f32,
        linear_output: u32, sampled_once: [f32; 2], slant_offset: [f32; 2], first_in_ten: [f32; 2], slant: f32, padding: u32, }
}

impl Drawing {
    fn new(scene: &Scene, placement: Placement, grid: Grid, format: wgpu::TextureFormat) -> Self {
        /// Off any screen, and still exact to a fraction of a pixel in `f32`.
        const FAR: f64 = 1e5;
        let (zoom, start) = (scene.camera.zoom, scene.start(grid));
        let sides = [grid.size.width(), grid.size.height()].map(f64::from);
        let pixel = |at: [f64; 2], round: fn(f64) -> f64| {
            [0, 1].map(|axis| round(((at[axis] - start[axis]) * zoom).clamp(-FAR, FAR)) as f32)
        };
        let [mut first, mut last] = scene.extent(grid, 1.0);
        for axis in (0..2).filter(|&axis| grid.edges.endings()[axis] == Ending::Endless) {
            (first[axis], last[axis]) = (f64::MIN, f64::MAX);
        }
        let lines = ((zoom - LINES_FROM[0]) / (LINES_FROM[1] - LINES_FROM[0])).clamp(0.0, 1.0);
        Self {
            fraction: scene.top_left().map(|at| if zoom >= 1.0 { (at - at.cell()) as f32 } else { 0.0 }),
            seam: pixel([0, 1].map(|axis| (start[axis] / sides[axis]).round() * sides[axis]), f64::round),
            period: sides.map(|side| if grid.is_open() { 4.0 * FAR } else { (side * zoom).min(4.0 * FAR) } as f32),
            bright_start: pixel(first, |at| (at + 1e-6).floor()),
            bright_end: pixel(last, |at| (at - 1e-6).ceil()),
            pixels_per_sample: zoom.max(1.0) as f32,
            line_opacity: if scene.look.grid_lines { 0.7 * lines as f32 } else { 0.0 },
            seam_opacity: if grid.wraps() && sides.iter().all(|side| side * zoom > 8.0) { 0.2 } else { 0.0 },
            linear_output: format.is_srgb().into(),
            sampled_once: placement.is_sampled_once().map(f32::from),
            first_in_ten: scene.top_left().map(|at| at.cell().rem_euclid(10) as f32),
            ..Self::default()
        }
    }
}

pub(crate) struct Renderer {
    gpu: Arc<Gpu>,
    format: wgpu::TextureFormat,
    pipelines: Pipelines,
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
        let (gpu, grid, pixels) = (&*self.gpu, frame.extent, [target.texture().width(), target.texture().height()]);
        let scene = &Scene { camera: scene.camera.on(grid), ..*scene };
        let (features, look) = (Features::of(frame, scene), scene.look);
        let unslanted = look.shows_hexagons(frame.rule).then(|| Unslanted::of(scene, pixels));
        let (scene, pixels) =
            unslanted.as_ref().map_or((scene, pixels), |unslanted| (&unslanted.scene, unslanted.pixels));
        let textures = if let FrameCells::Textures(textures) = &frame.cells { Some(textures) } else { None };
        let place = |scene: &Scene, pixels| {
            let placement = if textures.is_some() {
                Placement::new(gpu, scene, pixels, grid)
            } else {
                Placement::on_tree(gpu, scene, pixels)
            };
            if features.coloured.is_some() { placement.coloured() } else { placement }
        };
        let placement = place(scene, pixels);
        // An edited render pass may not know how to draw the repeats from the bright copy.
        let placement = if self.pipelines.is_edited { placement.sampled_fully() } else { placement };
        let palette = palette_for(look.theme, frame.rule, features.coloured.is_some());
        let rule_look = &gpu.uniform(&rule_look(frame, &palette));
        let minimap = minimap.map(|size| {
            let scene = Scene::new(Camera::fitting(frame.area, size.pixels()), size, scene.look);
            (scene, place(&scene, size.0))
        });
        let minimap_is_due =
            minimap.is_some() && self.minimap_refreshed.is_none_or(|when| when.elapsed() >= MINIMAP_INTERVAL);

        self.overview.take_if(|overview| overview.size != grid.size);
        let (mut was_sweeping, mut is_sweeping, mut is_stale) = (false, false, false);
        if let Some(textures) = textures
            && (placement.stage == Stage::Blocks
                || minimap.is_some_and(|(_, placement)| placement.stage == Stage::Blocks))
        {
            let overview = self.overview.take().map_or_else(|| Overview::new(gpu, textures), Ok)?;
            let overview = self.overview.insert(overview);
            if frame.is_steady {
                if placement.stage == Stage::Blocks || (minimap_is_due && !overview.is_sweeping()) {
                    overview.invalidate(frame, features.for_counting());
                }
                was_sweeping = overview.is_sweeping();
                overview.sweep(gpu, &mut self.pipelines, encoder, textures, rule_look)?;
                (is_sweeping, is_stale) = (overview.is_sweeping(), !overview.is_fresh(frame, features.for_counting()));
            }
        }

        // In an endless direction the world goes on beyond the grid that it has grown so far.
        let sampled_palette =
            Palette { outside: if grid.can_grow() { palette.ground } else { palette.outside }, ..palette };
        let (drawn_palette, palette) = (&gpu.uniform(&palette), &gpu.uniform(&sampled_palette));
        let mut context = Context {
            gpu,
            pipelines: &mut self.pipelines,
            frame,
            overview: self.overview.as_ref(),
            palette,
            rule_look,
            features,
        };
        let picture = Picture::sized(&mut self.picture, gpu, pixels)?;
        picture.update(&mut context, encoder, scene, placement)?;
        let mut minimap_view = None;
        if let Some((scene, placement)) = minimap {
            let picture = Picture::sized(&mut self.minimap, gpu, scene.resolution.0)?;
            if minimap_is_due || (was_sweeping && !is_sweeping) {
                picture.update(&mut context, encoder, &scene, placement)?;
                self.minimap_refreshed = Some(Instant::now());
            }
            is_stale |= !picture.shows(frame, scene.look);
            minimap_view = Some(picture.view.clone());
        }
        let wishes = [(is_sweeping || picture.is_fading(), Duration::ZERO), (is_stale, MINIMAP_INTERVAL)];
        self.wants_frame_in =
            wishes.into_iter().find(|(is_wanted, _)| *is_wanted && frame.is_steady).map(|(_, delay)| delay);

        let (slant, slant_offset) =
            unslanted.as_ref().map_or((0.0, [0.0; 2]), |unslanted| (SLANT as f32, unslanted.offset));
        let drawing =
            gpu.uniform(&Drawing { slant, slant_offset, ..Drawing::new(scene, placement, grid, self.format) });
        let magnified = match placement.stage {
            Stage::Cells if unslanted.is_some() && scene.camera.zoom >= SMALLEST_HEXAGON => Magnified::Hexagon,
            Stage::Cells => Magnified::Square,
            _ => Magnified::Pixel,
        };
        let pipeline = &self.pipelines.draw[magnified as usize];
        let group = bind(
            gpu,
            "draw",
            &pipeline.get_bind_group_layout(0),
            &[&drawing, drawn_palette, &picture.view, &self.sampler],
        );
        let mut pass = render_pass(encoder, "grid", target, wgpu::LoadOp::Clear(wgpu::Color::BLACK));
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.draw(0..3, 0..1);
        Ok(minimap_view)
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
