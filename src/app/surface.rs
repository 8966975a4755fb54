//! The window's surface, and all that can go wrong with getting a frame from it.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use wgpu::{CurrentSurfaceTexture, PresentMode};
use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
use winit::window::Window;

use crate::gpu::{Gpu, GpuChoice, instance};
use crate::view::Renderer;

/// A resize can spoil one attempt to make a swapchain. So many in a row take about a second, and are the adapter's fault.
const MAX_REFUSALS: u32 = 30;

pub(super) struct Surface {
    pub gpu: Arc<Gpu>,
    instance: wgpu::Instance,
    window: Arc<Window>,
    /// `None` after it was lost, until it is made again.
    surface: Option<wgpu::Surface<'static>>,
    wanted: wgpu::SurfaceConfiguration,
    configured: Option<wgpu::SurfaceConfiguration>,
    next_due: Option<Instant>,
    has_mailbox: bool,
    refusals: u32,
}

impl Surface {
    /// Opens a device that can draw to the window.
    pub fn new(window: Arc<Window>, choice: &GpuChoice) -> Result<Self> {
        let instance = instance(wgpu::InstanceDescriptor::new_with_display_handle(Box::new(window.clone())));
        let surface = instance.create_surface(window.clone());
        // With no driver at all there is no surface either, and the missing adapter is the better message.
        let gpu = Gpu::open(&instance, choice, surface.as_ref().ok())?;
        let surface = surface.context("cannot draw to the window")?;
        let mut wanted =
            surface.get_default_config(&gpu.adapter, 1, 1).context("the adapter cannot draw to the window")?;
        // egui blends in sRGB, so it wants a target that converts nothing.
        let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
        wanted.format = surface
            .get_capabilities(&gpu.adapter)
            .formats
            .into_iter()
            .find(|format| plain.contains(format))
            .unwrap_or(wanted.format);
        let has_mailbox = surface.get_capabilities(&gpu.adapter).present_modes.contains(&PresentMode::Mailbox);
        let surface = Some(surface);
        let mut opened =
            Self { has_mailbox, gpu, instance, window, surface, wanted, configured: None, next_due: None, refusals: 0 };
        // Only a swapchain shows that an adapter can really draw here.
        opened.configure(true).map_err(|_| opened.give_up())?;
        Ok(opened)
    }

    /// wgpu's own error says no more than "invalid surface".
    fn give_up(&self) -> anyhow::Error {
        self.gpu.fail("the GPU cannot draw to the window")
    }

    pub fn format(&self) -> wgpu::TextureFormat {
        self.wanted.format
    }

    /// When the next frame may start, if that is still to come.
    pub fn not_before(&self) -> Option<Instant> {
        self.next_due.filter(|&due| due > Instant::now())
    }

    /// On X11 a driver may block in `present` while the swapchain is full, and wgpu then holds up the
    /// engine's submissions too. So frames there come no faster than the display takes them.
    fn refresh_period(&self) -> Option<Duration> {
        let is_x11 =
            matches!(self.window.window_handle().ok()?.as_raw(), RawWindowHandle::Xlib(_) | RawWindowHandle::Xcb(_));
        let millihertz = is_x11.then(|| self.window.current_monitor()?.refresh_rate_millihertz())??;
        Duration::from_secs(1000).checked_div(millihertz)
    }

    /// Makes the swapchain suit the window.
    fn configure(&mut self, vsync: bool) -> Result<()> {
        let size = self.window.inner_size();
        let longest = Renderer::longest_side(&self.gpu);
        self.wanted.width = size.width.clamp(1, longest);
        self.wanted.height = size.height.clamp(1, longest);
        let period = self.refresh_period().filter(|_| vsync);
        self.wanted.present_mode = match (vsync, period) {
            // It neither tears nor blocks, and the period keeps the frames to the display's rate.
            (true, Some(_)) if self.has_mailbox => PresentMode::Mailbox,
            (true, _) => PresentMode::AutoVsync,
            (false, _) => PresentMode::AutoNoVsync,
        };
        let surface = self.surface.take().map_or_else(|| self.instance.create_surface(self.window.clone()), Ok)?;
        let surface = self.surface.insert(surface);
        if self.configured.as_ref() != Some(&self.wanted) {
            // Configuring waits for an idle GPU, which it would never be while the engine submits.
            let configure = || surface.configure(&self.gpu.device, &self.wanted);
            self.gpu.without_submissions(|| self.gpu.attempt(configure))?;
            self.configured = Some(self.wanted.clone());
        }
        Ok(())
    }

    /// The next frame, or `None` if there is none to be had just now.
    pub fn acquire(&mut self, vsync: bool) -> Result<Option<wgpu::SurfaceTexture>> {
        let now = Instant::now();
        // Counting from when the last was due keeps a timer that is late from lowering the rate.
        self.next_due =
            self.refresh_period().filter(|_| vsync).map(|period| (self.next_due.unwrap_or(now) + period).max(now));
        if self.configure(vsync).is_err() {
            self.lose();
            self.refusals += 1;
            return if self.refusals < MAX_REFUSALS { Ok(None) } else { Err(self.give_up()) };
        }
        self.refusals = 0;
        match self.surface.as_ref().expect("it is configured").get_current_texture() {
            CurrentSurfaceTexture::Success(frame) => return Ok(Some(frame)),
            CurrentSurfaceTexture::Suboptimal(frame) => {
                self.configured = None;
                return Ok(Some(frame));
            }
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => {}
            CurrentSurfaceTexture::Outdated => self.configured = None,
            CurrentSurfaceTexture::Lost => self.lose(),
            CurrentSurfaceTexture::Validation => return Err(self.give_up()),
        }
        Ok(None)
    }

    /// Shows a frame, unless the device has failed since it was acquired.
    pub fn present(&self, frame: wgpu::SurfaceTexture) {
        if self.gpu.check().is_ok() {
            return self.gpu.queue.present(frame);
        }
        // On a lost device, wgpu lets go of a frame only if it is dropped while unwinding. Until then, dropping the
        // surface panics.
        catch_unwind(AssertUnwindSafe(|| {
            let _dropped_while_unwinding = frame;
            resume_unwind(Box::new(()))
        }))
        .ok();
    }

    fn lose(&mut self) {
        // Dropping a swapchain waits for an idle GPU too.
        self.gpu.without_submissions(|| self.surface = None);
        self.configured = None;
    }
}

impl Drop for Surface {
    /// The device may have been lost just as a frame was presented.
    fn drop(&mut self) {
        let surface = self.surface.take();
        catch_unwind(AssertUnwindSafe(|| drop(surface))).ok();
    }
}
