//! The open window. It draws a frame when there is something new, and does what the workspace asks of it.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use egui_winit::accesskit_winit;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoopProxy};
use winit::window::{Fullscreen, Window};

use super::dialogs::{self, DialogAnswer};
use super::display::Display;
use super::settings::SettingsWriter;
use super::shader_reload::ShaderReload;
use super::workspace::{WindowRequest, Workspace};
use crate::gpu::GpuChoice;
use crate::runner::Event;

/// How soon to ask again when the surface has no frame.
const RETRY: Duration = Duration::from_millis(30);
/// A device that fails sooner counts against its adapter.
const SHORTEST_DEVICE_LIFE: Duration = Duration::from_secs(5);
/// How long unfinished work gets when the program must end and nobody can be asked.
const CLOSING_TIMEOUT: Duration = Duration::from_secs(1);

/// What other threads tell the event loop.
#[derive(Debug)]
pub(super) enum Signal {
    Redraw,
    /// From a screen reader.
    Accessibility(accesskit_winit::WindowEvent),
    Dialog(DialogAnswer),
    SettingsNotSaved(String),
    /// Ctrl+C in the terminal, or a request to end from the system.
    Interrupted,
}

impl From<accesskit_winit::Event> for Signal {
    fn from(event: accesskit_winit::Event) -> Self {
        Self::Accessibility(event.window_event)
    }
}

/// Asks for a frame from any thread, with one signal for each frame at most.
#[derive(Clone)]
pub(super) struct Waker {
    pub proxy: EventLoopProxy<Signal>,
    is_signalled: Arc<AtomicBool>,
}

impl Waker {
    pub fn new(proxy: EventLoopProxy<Signal>) -> Self {
        Self { proxy, is_signalled: Arc::default() }
    }

    pub fn wake(&self) {
        if !self.is_signalled.swap(true, SeqCst) {
            self.proxy.send_event(Signal::Redraw).ok();
        }
    }
}

/// What outlives a GPU device, besides the workspace.
pub(super) struct AppConfig {
    pub window: Arc<Window>,
    pub waker: Waker,
    pub choice: GpuChoice,
    pub shaders: Option<ShaderReload>,
    pub settings: SettingsWriter,
}

pub(super) struct App {
    config: AppConfig,
    display: Display,
    workspace: Workspace,
    is_occluded: bool,
    /// Once the window is to close: how long unfinished work still gets.
    closing: Option<Duration>,
    next_frame: Option<Instant>,
    title: String,
    device_opened: Instant,
}

impl App {
    pub fn new(config: AppConfig, display: Display, mut workspace: Workspace) -> Self {
        if let Some(passed_over) = &display.surface.gpu.passed_over {
            workspace.tell(Event::Error(passed_over.clone()));
        }
        let next_frame = Some(Instant::now());
        let device_opened = Instant::now();
        Self {
            config,
            display,
            workspace,
            is_occluded: false,
            closing: None,
            next_frame,
            title: String::new(),
            device_opened,
        }
    }

    /// Screen readers must be told of a window before it is first seen.
    pub fn show(&mut self, event_loop: &ActiveEventLoop) {
        self.display.input.init_accesskit(event_loop, &self.config.window, self.config.waker.proxy.clone());
        self.config.window.set_visible(true);
    }

    pub fn is_closing(&self) -> bool {
        self.closing.is_some()
    }

    pub fn has_lost_its_device(&self) -> bool {
        self.display.surface.gpu.check().is_err()
    }

    /// Opens a new device, and has the worlds rebuilt on it.
    pub fn on_new_device(self) -> Result<Self> {
        let Self { mut config, mut display, mut workspace, device_opened, .. } = self;
        let gpu = &display.surface.gpu;
        log::warn!("{}", gpu.check().err().map(|fault| fault.to_string()).unwrap_or_default());
        if device_opened.elapsed() > SHORTEST_DEVICE_LIFE {
            config.choice.forgive(&gpu.info);
        }
        // A window can have only one surface at a time.
        let accesskit = display.input.accesskit.take();
        drop(display);
        let mut display = match Display::open(&config.window, &config.choice) {
            Ok(display) => display,
            Err(error) => {
                workspace.close(Duration::ZERO).ok();
                return Err(error).context("the window cannot go on; the next start offers to bring its tabs back");
            }
        };
        display.input.accesskit = accesskit;
        display.screen.gui.context.enable_accesskit();
        config.shaders.iter_mut().for_each(ShaderReload::start_again);
        workspace.move_to_device(display.surface.gpu.clone());
        workspace.tell(Event::Error("the GPU device was lost, so the worlds were rebuilt on a new one".to_owned()));
        Ok(Self::new(config, display, workspace))
    }

    /// Closes the journals while the window is still in view. Work that had to be dropped is an error.
    pub fn close(mut self) -> Result<()> {
        self.config.settings.keep(&self.workspace.settings);
        self.workspace.close(self.closing.unwrap_or(CLOSING_TIMEOUT))
    }

    /// Quits if that loses nothing. Otherwise it brings the window up, since a minimised one could not show the
    /// question.
    fn ask_to_quit(&mut self) {
        if self.workspace.ask_to_quit() {
            self.closing = Some(CLOSING_TIMEOUT);
        } else {
            self.config.window.set_minimized(false);
            self.config.window.focus_window();
            self.config.window.request_redraw();
        }
    }

    pub fn on_window_event(&mut self, event: &WindowEvent) -> Result<()> {
        match event {
            WindowEvent::RedrawRequested => return self.display.surface.gpu.clone().surviving_loss(|| self.frame()),
            WindowEvent::CloseRequested => self.ask_to_quit(),
            WindowEvent::Destroyed => self.closing = Some(CLOSING_TIMEOUT),
            WindowEvent::Occluded(is_occluded) => self.is_occluded = *is_occluded,
            WindowEvent::Resized(size) => {
                let window = &self.config.window;
                if size.width > 0 && size.height > 0 && window.fullscreen().is_none() && !window.is_maximized() {
                    self.workspace.settings.window_size = size.to_logical::<u32>(window.scale_factor()).into();
                }
            }
            _ => {}
        }
        if self.display.input.on_window_event(&self.config.window, event).repaint {
            self.config.window.request_redraw();
        }
        Ok(())
    }

    pub fn on_signal(&mut self, signal: Signal) {
        use accesskit_winit::WindowEvent::{AccessibilityDeactivated, ActionRequested, InitialTreeRequested};
        let Display { screen, input, .. } = &mut self.display;
        match signal {
            Signal::Redraw => {}
            Signal::Accessibility(InitialTreeRequested) => screen.gui.context.enable_accesskit(),
            Signal::Accessibility(ActionRequested(request)) => input.on_accesskit_action_request(request),
            Signal::Accessibility(AccessibilityDeactivated) => screen.gui.context.disable_accesskit(),
            Signal::Interrupted => self.closing = Some(CLOSING_TIMEOUT),
            Signal::Dialog(answer) => self.workspace.answer(answer),
            Signal::SettingsNotSaved(error) => self.workspace.tell(Event::Error(error)),
        }
        self.config.window.request_redraw();
    }

    /// Says how long the loop may sleep.
    pub fn before_waiting(&mut self) -> ControlFlow {
        if self.next_frame.take_if(|time| *time <= Instant::now()).is_some() {
            self.config.window.request_redraw();
        }
        self.next_frame.map_or(ControlFlow::Wait, ControlFlow::WaitUntil)
    }

    fn frame(&mut self) -> Result<()> {
        let window = self.config.window.clone();
        let size = self.config.window.inner_size();
        let Display { surface, screen, input } = &mut self.display;
        if self.is_occluded || size.width == 0 || size.height == 0 {
            return Ok(());
        }
        if let Some(due) = surface.not_before() {
            self.next_frame = Some(due);
            return Ok(());
        }
        let Some(frame) = surface.acquire(self.workspace.vsync())? else {
            self.next_frame = Some(Instant::now() + RETRY);
            return Ok(());
        };

        self.config.waker.is_signalled.store(false, SeqCst);
        let reload = self.config.shaders.as_mut();
        if let Some(reloaded) =
            reload.and_then(|reload| reload.poll(&screen.gui.context, self.workspace.resources(), surface.format()))
        {
            self.workspace.set_shaders(reloaded.map(|(shaders, presenter)| {
                screen.presenter = presenter;
                shaders
            }));
        }
        let drawn = screen.draw(
            input.take_egui_input(&window),
            &mut self.workspace,
            &frame.texture.create_view(&Default::default()),
        );
        // On Wayland this ties frames to the display.
        if self.workspace.vsync() {
            window.pre_present_notify();
        }
        surface.present(frame);
        let drawn = drawn?;
        self.workspace.presented(Instant::now());
        input.handle_platform_output(&window, drawn.platform_output);
        self.next_frame = Instant::now().checked_add(drawn.wants_frame_in);

        for request in self.workspace.take_window_requests() {
            self.carry_out(request);
        }
        self.config.settings.keep(&self.workspace.settings);
        let title = self.workspace.title();
        if title != self.title {
            window.set_title(&title);
            self.title = title;
        }
        Ok(())
    }

    fn carry_out(&mut self, request: WindowRequest) {
        let window = &self.config.window;
        let input = &mut self.display.input;
        match request {
            WindowRequest::OpenClipboard => self.workspace.open_text(input.clipboard_text().unwrap_or_default()),
            WindowRequest::Paste => self.workspace.paste(input.clipboard_text().unwrap_or_default()),
            WindowRequest::ToggleFullScreen => {
                window.set_fullscreen(window.fullscreen().is_none().then_some(Fullscreen::Borderless(None)))
            }
            WindowRequest::Quit => self.closing = Some(Duration::ZERO),
            WindowRequest::Dialog(purpose, own_file) => {
                let proxy = self.config.waker.proxy.clone();
                dialogs::ask(window, purpose, own_file.as_deref(), move |answer| {
                    drop(proxy.send_event(Signal::Dialog(answer)))
                });
            }
        }
    }
}
