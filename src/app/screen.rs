//! One whole frame, grid and overlay, into any texture view.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::overlay::{self, InputQueue, Order, Overlay};
use crate::engine::FrameSlot;
use crate::gpu::Gpu;
use crate::runner::{RunId, Status};
use crate::view::{Canvas, Renderer, Resolution, render_pass};

pub(crate) struct Screen {
    gpu: Arc<Gpu>,
    pub renderer: Renderer,
    pub context: egui::Context,
    painter: egui_wgpu::Renderer,
    minimap: (egui::TextureId, wgpu::TextureView),
    /// The run that the renderer's ages and trails belong to.
    run: RunId,
    opened: Instant,
    input_queue: InputQueue,
}

pub(crate) struct Drawn {
    pub platform_output: egui::PlatformOutput,
    /// How soon another frame is wanted, even if nothing happens.
    pub wants_frame_in: Duration,
    pub submission: wgpu::SubmissionIndex,
}

impl Screen {
    pub fn new(gpu: Arc<Gpu>, format: wgpu::TextureFormat) -> Result<Self> {
        let context = egui::Context::default();
        overlay::install_style(&context);
        let mut painter = egui_wgpu::Renderer::new(
            &gpu.device,
            format,
            egui_wgpu::RendererOptions { dithering: false, ..Default::default() },
        );
        let blank = gpu
            .texture("no minimap", [1; 3], Canvas::FORMAT, wgpu::TextureUsages::TEXTURE_BINDING)
            .create_view(&Default::default());
        let minimap = (painter.register_native_texture(&gpu.device, &blank, wgpu::FilterMode::Nearest), blank);
        Ok(Self {
            renderer: Renderer::new(gpu.clone(), format)?,
            gpu,
            context,
            painter,
            minimap,
            run: RunId::default(),
            opened: Instant::now(),
            input_queue: InputQueue::default(),
        })
    }

    /// The input of a window of this size that nobody touches.
    pub fn idle_input(&self, size: Resolution) -> egui::RawInput {
        let screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, size.0.map(|side| side as f32).into()));
        egui::RawInput { screen_rect, time: Some(self.opened.elapsed().as_secs_f64()), ..Default::default() }
    }

    /// `on_orders` gets the overlay's orders before the grid is drawn, so that the runner starts on them at once.
    pub fn draw(
        &mut self,
        mut input: egui::RawInput,
        overlay: &mut Overlay,
        status: &Status,
        slot: &FrameSlot,
        target: &wgpu::TextureView,
        on_orders: impl FnOnce(Vec<Order>),
    ) -> Result<Drawn> {
        let (device, queue) = (&self.gpu.device, &self.gpu.queue);
        let size_in_pixels = [target.texture().width(), target.texture().height()];
        overlay.set_surroundings(Resolution(size_in_pixels), self.minimap.0);
        self.input_queue.pace(&mut input.events);
        let mut output = self.context.run_ui(input, |ui| overlay.show(ui, status));
        on_orders(overlay.take_orders());
        let screen = egui_wgpu::ScreenDescriptor { size_in_pixels, pixels_per_point: output.pixels_per_point };
        let meshes = self.context.tessellate(output.shapes, output.pixels_per_point);
        for (id, deltas) in output.textures_delta.set.drain() {
            deltas.iter().for_each(|delta| self.painter.update_texture(device, queue, id, delta));
        }
        let unwanted = std::mem::take(&mut output.textures_delta.free);
        if std::mem::replace(&mut self.run, status.run) != status.run {
            self.renderer.forget();
        }

        self.gpu.check()?;
        let mut encoder = self.gpu.encoder("frame");
        let uploads = self.painter.update_buffers(device, queue, &mut encoder, &meshes, &screen);
        let submission = slot.draw(|frame| -> Result<_> {
            let minimap = self.renderer.draw(&mut encoder, frame, &overlay.scene(), target, overlay.minimap_size())?;
            if let Some(view) = minimap.filter(|view| *view != self.minimap.1) {
                self.painter.update_egui_texture_from_wgpu_texture(
                    device,
                    &view,
                    wgpu::FilterMode::Nearest,
                    self.minimap.0,
                );
                self.minimap.1 = view;
            }
            self.painter.render(
                &mut render_pass(&mut encoder, "overlay", target, wgpu::LoadOp::Load),
                &meshes,
                &screen,
            );
            Ok(self.gpu.submit(uploads.into_iter().chain([encoder.finish()])))
        })?;
        unwanted.iter().for_each(|id| self.painter.free_texture(id));

        let delays = output
            .viewport_output
            .values()
            .map(|viewport| viewport.repaint_delay)
            .chain(self.renderer.wants_frame_in())
            .chain(self.input_queue.wants_a_frame().then_some(Duration::ZERO));
        Ok(Drawn {
            platform_output: output.platform_output,
            wants_frame_in: delays.min().unwrap_or(Duration::MAX),
            submission,
        })
    }
}
