//! All that the window has on one GPU device, which is made afresh when that fails.

use std::sync::Arc;

use anyhow::Result;
use winit::window::Window;

use super::screen::Screen;
use super::surface::Surface;
use crate::engine::{Engine, EngineSettings};
use crate::gpu::GpuChoice;

pub(super) struct Display {
    pub surface: Surface,
    pub screen: Screen,
}

impl Display {
    /// On the best adapter that gives a device, a swapchain and the first pipelines. With it, an engine on that device.
    pub fn open(window: &Arc<Window>, choice: &GpuChoice, engines: EngineSettings) -> Result<(Self, Box<dyn Engine>)> {
        choice.surviving_faults(|| {
            let surface = Surface::new(window.clone(), choice)?;
            let gpu = surface.gpu.clone();
            let mut screen =
                Screen::new(gpu.clone(), surface.format()).map_err(|error| gpu.fail(&format!("{error:#}")))?;
            // lavapipe compiles on the cores that step and draw.
            if !gpu.is_software() {
                screen.renderer.compile_ahead();
            }
            let mut engine = engines.engine_on(gpu);
            engine.open_gpu()?;
            Ok((Self { surface, screen }, Box::new(engine) as Box<dyn Engine>))
        })
    }
}
