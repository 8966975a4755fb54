//! All that the window has on one GPU device, which is made afresh when that fails.

use std::sync::Arc;

use anyhow::Result;
use winit::window::Window;

use super::screen::Screen;
use super::surface::Surface;
use crate::gpu::GpuChoice;
use crate::view::Shaders;

pub(super) struct Display {
    pub surface: Surface,
    pub screen: Screen,
    pub input: egui_winit::State,
}

impl Display {
    /// Opens the best adapter that gives a device, a swapchain and the first pipelines.
    pub fn open(window: &Arc<Window>, choice: &GpuChoice) -> Result<Self> {
        choice.surviving_faults(|| {
            let surface = Surface::new(window.clone(), choice)?;
            let gpu = surface.gpu.clone();
            let screen = Screen::new(gpu.clone(), surface.format(), &Shaders::built_in())
                .map_err(|error| gpu.fail(&format!("{error:#}")))?;
            let scale = window.scale_factor() as f32;
            let longest = gpu.limits.max_texture_dimension_2d as usize;
            let input = egui_winit::State::new(
                screen.gui.context.clone(),
                egui::ViewportId::ROOT,
                window,
                Some(scale),
                None,
                Some(longest),
            );
            Ok(Self { surface, screen, input })
        })
    }
}
