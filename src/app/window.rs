//! The open window: draws a frame when there is something new, and carries out the overlay's orders.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use winit::event::WindowEvent;
use winit::event_loop::{ControlFlow, EventLoopProxy};
use winit::window::{Fullscreen, Window};

use super::dialogs::{self, Answer};
use super::overlay::{Order, Overlay, Purpose};
use super::screen::Screen;
use super::settings::Settings;
use super::surface::Surface;
use crate::engine::{TextureEngine, Tuning};
use crate::gpu::GpuChoice;
use crate::runner::{Event, Launch, Request, Runner, Status};
use crate::support::grouped;

/// How soon to ask again when the surface has no frame.
const RETRY: Duration = Duration::from_millis(30);
/// Editors save in several steps, and a resize comes in many.
const QUIET_PERIOD: Duration = Duration::from_millis(150);
/// A device that fails again this soon is not worth replacing.
const SHORTEST_DEVICE_LIFE: Duration = Duration::from_secs(5);

/// What other threads tell the event loop.
#[derive(Debug)]
pub(super) enum Signal {
    WorldChanged,
    ShadersChanged,
    Dialog(Purpose, Answer),
    Quit,
}

/// What outlives a GPU device.
pub(super) struct AppConfig {
    pub window: Arc<Window>,
    pub proxy: EventLoopProxy<Signal>,
    pub choice: GpuChoice,
    pub tuning: Tuning,
    pub shaders: Option<PathBuf>,
    pub settings_path: Option<PathBuf>,
}

pub(super) struct App {
    config: AppConfig,
    surface: Surface,
    screen: Screen,
    input: egui_winit::State,
    overlay: Overlay,
    runner: Runner,
    /// Whether the runner has signalled since the last frame. It signals only once for each.
    is_signalled: Arc<AtomicBool>,
    is_occluded: bool,
    has_dialog: bool,
    pub is_closing: bool,
    next_frame: Option<Instant>,
    next_reload: Option<Instant>,
    next_save: Option<Instant>,
    saved_settings: Option<Settings>,
    title: String,
    last_replacement: Option<Instant>,
}

impl App {
    pub fn new(config: AppConfig, surface: Surface, overlay: Overlay, launch: Launch) -> Result<Self> {
        let (window, screen) = (&config.window, Screen::new(surface.gpu.clone(), surface.format())?);
        let (scale, longest) = (window.scale_factor() as f32, surface.gpu.limits.max_texture_dimension_2d as usize);
        let input = egui_winit::State::new(
            screen.context.clone(),
            egui::ViewportId::ROOT,
            window,
            Some(scale),
            None,
            Some(longest),
        );
        let is_signalled = Arc::new(AtomicBool::new(false));
        let (signalled, proxy) = (is_signalled.clone(), config.proxy.clone());
        let runner = Runner::start(launch, move || {
            if !signalled.swap(true, SeqCst) {
                proxy.send_event(Signal::WorldChanged).ok();
            }
        });
        window.set_visible(true);
        Ok(Self {
            next_frame: Some(Instant::now()),
            next_reload: config.shaders.as_ref().map(|_| Instant::now()),
            next_save: None,
            config,
            surface,
            screen,
            input,
            overlay,
            runner,
            is_signalled,
            is_occluded: false,
            has_dialog: false,
            is_closing: false,
            saved_settings: None,
            title: String::new(),
            last_replacement: None,
        })
    }

    pub fn has_lost_its_device(&self) -> bool {
        self.surface.gpu.check().is_err()
    }

    /// Opens a new device, and has the world rebuilt on it.
    pub fn on_new_device(self) -> Result<Self> {
        let Self { config, surface, screen, input, mut overlay, runner, last_replacement, .. } = self;
        let fault = surface.gpu.check().err().map(|fault| fault.to_string()).unwrap_or_default();
        let (is_running, mut session) = (runner.status().is_running, runner.stop());
        // A window can have only one surface at a time.
        drop((surface, screen, input));
        let is_hopeless = last_replacement.is_some_and(|when| when.elapsed() < SHORTEST_DEVICE_LIFE);
        ensure!(!is_hopeless, "{fault}, twice in a row; the next start offers to resume this world");

        let surface = Surface::new(config.window.clone(), &config.choice)?;
        session.world.replace_engine(Box::new(TextureEngine::new(surface.gpu.clone(), config.tuning)?));
        log::warn!("{fault}");
        overlay.hear(Event::Error("the GPU device was lost, so the world was rebuilt on a new one".to_owned()));
        let launch = Launch { session, gpu: surface.gpu.clone(), options: overlay.options(), is_running };
        Ok(Self { last_replacement: Some(Instant::now()), ..Self::new(config, surface, overlay, launch)? })
    }

    pub fn close(mut self) -> Result<()> {
        self.config.window.set_visible(false);
        self.save_settings();
        self.runner.send(Request::LookingAt(self.overlay.scene().camera));
        self.runner.stop().close()
    }

    pub fn on_window_event(&mut self, event: &WindowEvent) -> Result<()> {
        match event {
            WindowEvent::RedrawRequested => return self.surface.gpu.clone().surviving_loss(|| self.frame()),
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.is_closing = true,
            WindowEvent::Occluded(is_occluded) => self.is_occluded = *is_occluded,
            WindowEvent::Resized(size) => {
                let window = &self.config.window;
                if size.width > 0 && size.height > 0 && window.fullscreen().is_none() && !window.is_maximized() {
                    self.overlay.settings.window_size = size.to_logical::<u32>(window.scale_factor()).into();
                }
            }
            _ => {}
        }
        if self.input.on_window_event(&self.config.window, event).repaint {
            self.config.window.request_redraw();
        }
        Ok(())
    }

    pub fn on_signal(&mut self, signal: Signal) {
        match signal {
            Signal::WorldChanged => {}
            Signal::ShadersChanged => self.next_reload = Some(Instant::now() + QUIET_PERIOD),
            Signal::Quit => self.is_closing = true,
            Signal::Dialog(purpose, answer) => {
                self.has_dialog = false;
                match answer {
                    Answer::Chosen(path) => self.overlay.chosen(purpose, path, &self.runner.status()),
                    Answer::Unavailable => self.overlay.prompt_for(purpose),
                    Answer::Cancelled => {}
                }
            }
        }
        self.config.window.request_redraw();
    }

    /// Does what has fallen due, and says how long the loop may sleep.
    pub fn before_waiting(&mut self) -> ControlFlow {
        let now = Instant::now();
        let is_due = |time: &mut Option<Instant>| time.take_if(|time| *time <= now).is_some();
        if is_due(&mut self.next_reload)
            && let Some(folder) = &self.config.shaders
        {
            self.overlay.shader_error = self.screen.renderer.reload(folder).err().map(|error| format!("{error:#}"));
            self.next_frame = Some(now);
        }
        if is_due(&mut self.next_save) {
            self.save_settings();
        }
        if is_due(&mut self.next_frame) {
            self.config.window.request_redraw();
        }
        [self.next_frame, self.next_reload, self.next_save]
            .into_iter()
            .flatten()
            .min()
            .map_or(ControlFlow::Wait, ControlFlow::WaitUntil)
    }

    fn frame(&mut self) -> Result<()> {
        let (window, size) = (self.config.window.clone(), self.config.window.inner_size());
        if self.is_occluded || size.width == 0 || size.height == 0 {
            return Ok(());
        }
        let Some(frame) = self.surface.acquire(self.overlay.vsync())? else {
            self.next_frame = Some(Instant::now() + RETRY);
            return Ok(());
        };

        self.is_signalled.store(false, SeqCst);
        self.runner.events().for_each(|event| self.overlay.hear(event));
        let (status, target) = (self.runner.status(), frame.texture.create_view(&Default::default()));
        let drawn = self.screen.draw(
            self.input.take_egui_input(&window),
            &mut self.overlay,
            &status,
            &self.runner.slot,
            &target,
        )?;
        // On Wayland this ties frames to the display.
        if self.overlay.vsync() {
            window.pre_present_notify();
        }
        self.surface.gpu.queue.present(frame);
        self.overlay.presented(Instant::now(), status.timeline.now);

        self.input.handle_platform_output(&window, drawn.platform_output);
        self.next_frame = Instant::now().checked_add(drawn.wants_frame_in);
        self.overlay.take_orders().into_iter().for_each(|order| self.carry_out(order));
        self.describe(&status);
        Ok(())
    }

    fn carry_out(&mut self, order: Order) {
        let window = &self.config.window;
        match order {
            Order::World(request) => self.runner.send(request),
            Order::Cancel => self.runner.cancel(),
            Order::OpenClipboard => {
                self.runner.send(Request::OpenText(self.input.clipboard_text().unwrap_or_default()))
            }
            Order::Paste => self.runner.send(Request::Float(self.input.clipboard_text().unwrap_or_default())),
            Order::ToggleFullScreen => {
                window.set_fullscreen(window.fullscreen().is_none().then_some(Fullscreen::Borderless(None)))
            }
            Order::Quit => self.is_closing = true,
            Order::Dialog(_) if self.has_dialog => {
                self.overlay.hear(Event::Note("A file dialog is open already, perhaps behind this window.".to_owned()));
                window.request_redraw();
            }
            Order::Dialog(purpose) => {
                let proxy = self.config.proxy.clone();
                self.has_dialog = true;
                dialogs::ask(window, purpose, move |answer| drop(proxy.send_event(Signal::Dialog(purpose, answer))));
            }
        }
    }

    /// Keeps the title and the settings in step with the world.
    fn describe(&mut self, status: &Status) {
        let state =
            if status.is_running { String::new() } else { format!(" (paused at {})", grouped(status.timeline.now)) };
        let title = format!("{}{state} - torus-life", status.name());
        if title != self.title {
            self.config.window.set_title(&title);
            self.title = title;
        }
        if let Some(path) = status.journal.as_deref().and_then(|path| path.to_str()) {
            self.overlay.settings.last_journal = Some(path.to_owned());
        }
        if self.saved_settings.as_ref() != Some(&self.overlay.settings) {
            self.next_save.get_or_insert(Instant::now() + QUIET_PERIOD);
        }
    }

    fn save_settings(&mut self) {
        let settings = self.saved_settings.insert(self.overlay.settings.clone());
        if let Some(Err(error)) = self.config.settings_path.as_ref().map(|path| settings.save(path)) {
            self.config.settings_path = None;
            self.overlay.hear(Event::Error(format!("{error:#}")));
            self.config.window.request_redraw();
        }
    }
}
