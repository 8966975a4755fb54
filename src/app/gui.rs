//! egui on a GPU device: runs a pass, and draws its shapes over whatever else a target gets.

use std::sync::Arc;
use std::time::Duration;

use egui::epaint::ClippedShape;

use super::widgets::{colours, install_style};
use crate::gpu::Gpu;
use crate::view::{Canvas, render_pass};

pub(super) struct Gui {
    gpu: Arc<Gpu>,
    pub context: egui::Context,
    renderer: egui_wgpu::Renderer,
    /// The one texture of ours that egui can show, such as the minimap, with egui's id for it.
    inset: (egui::TextureId, wgpu::TextureView),
    /// Textures to free before the next pass. The last one still used them.
    unwanted: Vec<egui::TextureId>,
}

pub(super) struct GuiOutput {
    pub shapes: Vec<ClippedShape>,
    pub platform_output: egui::PlatformOutput,
    /// How soon another pass is wanted, even if nothing happens.
    pub again_in: Duration,
}

impl Gui {
    pub fn new(gpu: Arc<Gpu>, format: wgpu::TextureFormat) -> Self {
        let context = egui::Context::default();
        install_style(&context);
        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        let mut renderer = egui_wgpu::Renderer::new(&gpu.device, format, options);
        let blank = gpu.texture("blank", [1; 3], Canvas::FORMAT, wgpu::TextureUsages::TEXTURE_BINDING);
        let blank = blank.create_view(&Default::default());
        let inset = (renderer.register_native_texture(&gpu.device, &blank, wgpu::FilterMode::Nearest), blank);
        Self { gpu, context, renderer, inset, unwanted: Vec::new() }
    }

    pub fn inset(&self) -> egui::TextureId {
        self.inset.0
    }

    pub fn set_inset(&mut self, view: wgpu::TextureView) {
        if view != self.inset.1 {
            self.renderer.update_egui_texture_from_wgpu_texture(
                &self.gpu.device,
                &view,
                wgpu::FilterMode::Nearest,
                self.inset.0,
            );
            self.inset.1 = view;
        }
    }

    pub fn run(&mut self, input: egui::RawInput, contents: impl FnMut(&mut egui::Ui)) -> GuiOutput {
        for id in self.unwanted.drain(..) {
            self.renderer.free_texture(&id);
        }
        let mut output = self.context.run_ui(input, contents);
        for (id, deltas) in output.textures_delta.set.drain() {
            for delta in &deltas {
                self.renderer.update_texture(&self.gpu.device, &self.gpu.queue, id, delta);
            }
        }
        self.unwanted.extend(std::mem::take(&mut output.textures_delta.free));
        let again_in = output.viewport_output.values().map(|viewport| viewport.repaint_delay).min();
        GuiOutput {
            shapes: output.shapes,
            platform_output: output.platform_output,
            again_in: again_in.unwrap_or(Duration::MAX),
        }
    }

    /// Draws a frame. The target is cleared to the colour of the panels, so they need no fill. `beneath` draws the
    /// cells before egui draws.
    pub fn draw(
        &mut self,
        shapes: Vec<ClippedShape>,
        target: &wgpu::TextureView,
        beneath: impl FnOnce(&mut wgpu::RenderPass),
    ) -> wgpu::SubmissionIndex {
        let pixels_per_point = self.context.pixels_per_point();
        let size_in_pixels = [target.texture().width(), target.texture().height()];
        let screen = egui_wgpu::ScreenDescriptor { size_in_pixels, pixels_per_point };
        let meshes = self.context.tessellate(shapes, pixels_per_point);
        let mut encoder = self.gpu.encoder("frame");
        let uploads = self.renderer.update_buffers(&self.gpu.device, &self.gpu.queue, &mut encoder, &meshes, &screen);
        let panel = colours(&self.context).panel;
        let levels = if target.texture().format().is_srgb() {
            egui::Rgba::from(panel).to_array()
        } else {
            panel.to_normalized_gamma_f32()
        };
        let [r, g, b, a] = levels.map(f64::from);
        let mut pass = render_pass(&mut encoder, "frame", target, wgpu::Color { r, g, b, a });
        beneath(&mut pass);
        self.renderer.render(&mut pass, &meshes, &screen);
        drop(pass);
        self.gpu.submit(uploads.into_iter().chain([encoder.finish()]))
    }
}
