//! The second half of drawing: spreads samples over a target. They may have been taken for another camera.

use std::sync::Arc;

use anyhow::{Context, Result};

use super::drawing::{Drawing, axes};
use super::patches::{Patch, patches};
use super::pipelines::{Magnified, Shaders, Stage};
use super::sampler::Samples;
use super::scene::Scene;
use super::square_picture::SquarePicture;
use crate::gpu::{Gpu, ShaderSource, bind};
use crate::life::Tiling;

/// The least zoom for true hexagons and triangles. Below it they are drawn as slanted or stretched squares, which is
/// smoother.
const SMALLEST_HEXAGON: f64 = 4.0;
const SMALLEST_TRIANGLE: f64 = 2.0;

/// A rectangle of a target, in pixels.
#[derive(Clone, Copy)]
pub(crate) struct Viewport {
    pub corner: [u32; 2],
    pub size: [u32; 2],
}

/// A corner of a patch, as `vertex` in the shader takes it.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Vertex {
    place: [f32; 2],
    first_sample: [f32; 2],
    veil: [f32; 4],
}

pub(crate) struct Presenter {
    gpu: Arc<Gpu>,
    /// A pipeline for each of [`Magnified::ALL`].
    pipelines: Vec<wgpu::RenderPipeline>,
    bilinear: wgpu::Sampler,
}

impl Presenter {
    pub fn new(gpu: Arc<Gpu>, format: wgpu::TextureFormat, shaders: &Shaders) -> Result<Self> {
        let filter = wgpu::FilterMode::Linear;
        let bilinear = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            label: Some("bilinear"),
            mag_filter: filter,
            min_filter: filter,
            ..Default::default()
        });
        let pipeline = |magnified| draw_pipeline(&gpu, format, &shaders.for_drawing(magnified, format.is_srgb())?);
        Ok(Self { pipelines: Magnified::ALL.into_iter().map(pipeline).collect::<Result<_>>()?, gpu, bilinear })
    }

    /// What the samples do not cover is drawn as empty.
    pub fn draw(&self, pass: &mut wgpu::RenderPass, samples: &Samples, scene: &Scene, viewport: Viewport) {
        let scene = Scene { camera: scene.camera.on(samples.extent), origin: samples.scene.origin, ..*scene };
        let lattice = samples.lattice;
        let tiling = samples.lattice.tiling;
        let SquarePicture { scene, pixels, offset } = SquarePicture::of(lattice, &scene, viewport.size);
        let on_screen = |step: [f32; 2]| lattice.screen_step(step.map(f64::from)).map(|along| along as f32);
        // Within the viewport.
        let origin = on_screen(offset).map(|along| -along);
        let in_target = [0, 1].map(|axis| viewport.corner[axis] as f32 + origin[axis]);
        let drawing = Drawing { origin: in_target, ..Drawing::new(&scene, samples) };
        let vertices = triangles(&patches(&axes(&scene, samples, pixels), &samples.palette), |place| {
            let [x, y] = on_screen(place);
            let [width, height] = viewport.size.map(|side| side as f32 / 2.0);
            [(origin[0] + x) / width - 1.0, 1.0 - (origin[1] + y) / height]
        });

        let zoom = scene.camera.zoom;
        // Filtering is slow in software, and is not missed in the middle of a zoom.
        let is_hurried = self.gpu.is_software() && zoom != samples.scene.camera.zoom;
        let magnified = match samples.placement.stage {
            Stage::Cells if tiling == Tiling::Hexagons && zoom >= SMALLEST_HEXAGON => Magnified::Hexagon,
            Stage::Cells if tiling == Tiling::Triangles && zoom >= SMALLEST_TRIANGLE => Magnified::Triangle,
            Stage::Cells if drawing.line_opacity > 0.0 => Magnified::Lined,
            Stage::Cells if is_hurried => Magnified::Nearest,
            Stage::Cells if zoom > 1.0 && (zoom.fract() != 0.0 || tiling != Tiling::Squares) => Magnified::Smooth,
            _ => Magnified::Nearest,
        };
        let gpu = &self.gpu;
        let pipeline = &self.pipelines[magnified as usize];
        let drawing = gpu.uniform(&drawing);
        let palette = gpu.uniform(&samples.palette);
        let layout = pipeline.get_bind_group_layout(0);
        let buffer = gpu.buffer("patches", size_of_val(&vertices[..]) as u64, wgpu::BufferUsages::VERTEX);
        gpu.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(&vertices));
        let Viewport { corner: [x, y], size: [width, height] } = viewport;
        pass.set_viewport(x as f32, y as f32, width as f32, height as f32, 0.0, 1.0);
        pass.set_scissor_rect(x, y, width, height);
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &bind(gpu, "draw", &layout, &[&drawing, &palette, &samples.view, &self.bilinear]), &[]);
        pass.set_vertex_buffer(0, buffer.slice(..));
        pass.draw(0..vertices.len() as u32, 0..1);
    }
}

/// The corners of two triangles for each patch. `place_of` gives a corner's place in clip space.
fn triangles(patches: &[Patch], place_of: impl Fn([f32; 2]) -> [f32; 2]) -> Vec<Vertex> {
    let corners = |&Patch { ends: [across, down], first_sample, veil }: &Patch| {
        [(0, 0), (1, 0), (0, 1), (0, 1), (1, 0), (1, 1)].map(|(x, y)| Vertex {
            place: place_of([across[x] as f32, down[y] as f32]),
            first_sample,
            veil,
        })
    };
    patches.iter().flat_map(corners).collect()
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
                buffers: &[Some(wgpu::VertexBufferLayout {
                    array_stride: size_of::<Vertex>() as u64,
                    step_mode: wgpu::VertexStepMode::Vertex,
                    attributes: &wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x2, 2 => Float32x4],
                })],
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

/// Begins a render pass that first fills the target with one colour.
pub(crate) fn render_pass(
    encoder: &mut wgpu::CommandEncoder,
    label: &str,
    view: &wgpu::TextureView,
    ground: wgpu::Color,
) -> wgpu::RenderPass<'static> {
    let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(ground), store: wgpu::StoreOp::Store };
    let attachment = wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops };
    encoder
        .begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(label),
            color_attachments: &[Some(attachment)],
            ..Default::default()
        })
        .forget_lifetime()
}
