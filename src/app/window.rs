//! The open window: draws a frame when there is something new, and carries out the overlay's orders.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use egui_winit::accesskit_winit;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoopProxy};
use winit::window::{Fullscreen, Window};

use super::dialogs;
use super::display::Display;
use super::overlay::{Answer, Order, Overlay};
use super::screen::Screen;
use super::settings::SettingsFile;
use super::surface::Surface;
use super::watching::FileWatch;
use crate::engine::EngineSettings;
use crate::formats::ReadOptions;
use crate::gpu::GpuChoice;
use crate::journal::Session;
use crate::runner::{Event, FileRequest, Launch, Query, Request, Runner, Status};
use crate::support::{Input, grouped};

/// How soon to ask again when the surface has no frame.
const RETRY: Duration = Duration::from_millis(30);
/// Editors save in several steps, and a resize comes in many.
const QUIET_PERIOD: Duration = Duration::from_millis(150);
/// A device that fails sooner counts against its adapter.
const SHORTEST_DEVICE_LIFE: Duration = Duration::from_secs(5);

/// How often the progress of long work is drawn.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(60);
/// How long unfinished work gets when the program must end and nobody can be asked.
const CLOSING_TIMEOUT: Duration = Duration::from_secs(1);

/// What other threads tell the event loop.
#[derive(Debug)]
pub(super) enum Signal {
    WorldChanged,
    ShadersChanged,
    RuleFileChanged,
    /// From a screen reader.
    Accessibility(accesskit_winit::WindowEvent),
    Dialog(Answer),
    /// Ctrl+C in the terminal, or a request to end from the system.
    Interrupted,
}

impl From<accesskit_winit::Event> for Signal {
    fn from(event: accesskit_winit::Event) -> Self {
        Self::Accessibility(event.window_event)
    }
}

/// What outlives a GPU device.
pub(super) struct AppConfig {
    pub window: Arc<Window>,
    pub proxy: EventLoopProxy<Signal>,
    pub choice: GpuChoice,
    pub engines: EngineSettings,
    pub shaders: Option<PathBuf>,
    pub input: Option<Input>,
    pub reading: ReadOptions,
    pub settings: SettingsFile,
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
    /// Once the window is to close: how long unfinished work still gets.
    closing: Option<Duration>,
    next_frame: Option<Instant>,
    next_reload: Option<Instant>,
    next_save: Option<Instant>,
    rule_file: FileWatch,
    next_rule_reload: Option<Instant>,

    title: String,
    device_opened: Instant,
}

impl App {
    pub fn new(
        config: AppConfig,
        Display { surface, screen }: Display,
        mut overlay: Overlay,
        session: Session,
        is_running: bool,
    ) -> Self {
        let window = &config.window;
        if let Some(passed_over) = &surface.gpu.passed_over {
            overlay.hear(Event::Error(passed_over.clone()));
        }
        let launch = Launch {
            session,
            gpu: surface.gpu.clone(),
            input: config.input.clone(),
            reading: config.reading.clone(),
            options: overlay.options(),
            is_running,
        };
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

        Self {
            next_frame: Some(Instant::now()),
            next_reload: config.shaders.as_ref().map(|_| Instant::now()),
            next_save: None,
            rule_file: FileWatch::default(),
            next_rule_reload: None,
            config,
            surface,
            screen,
            input,
            overlay,
            runner,
            is_signalled,
            is_occluded: false,
            closing: None,
            title: String::new(),
            device_opened: Instant::now(),
        }
    }

    /// Screen readers must be told of a window before it is first seen.
    pub fn show(&mut self, event_loop: &ActiveEventLoop) {
        self.input.init_accesskit(event_loop, &self.config.window, self.config.proxy.clone());
        self.config.window.set_visible(true);
    }

    pub fn is_closing(&self) -> bool {
        self.closing.is_some()
    }

    pub fn has_lost_its_device(&self) -> bool {
        self.surface.gpu.check().is_err()
    }

    /// Opens a new device, and has the world rebuilt on it.
    pub fn on_new_device(self) -> Result<Self> {
        let Self { config, surface, screen, mut input, mut overlay, runner, device_opened, .. } = self;
        let fault = surface.gpu.check().err().map(|fault| fault.to_string()).unwrap_or_default();
        let is_running = runner.status().pace.is_running;
        let (mut session, events) = runner.close(Duration::ZERO);
        events.into_iter().for_each(|event| overlay.hear(event));
        if device_opened.elapsed() > SHORTEST_DEVICE_LIFE {
            config.choice.forgive(&surface.gpu.info);
        }
        // A window can have only one surface at a time.
        let accesskit = input.accesskit.take();
        drop((surface, screen, input));
        log::warn!("{fault}");
        let opened = Display::open(&config.window, &config.choice, config.engines);
        let (display, engine) =
            opened.context("the window cannot go on; the next start offers to resume this world")?;
        session.world.replace_engine(engine);
        overlay.hear(Event::Error("the GPU device was lost, so the world was rebuilt on a new one".to_owned()));
        let mut app = Self::new(config, display, overlay, session, is_running);
        app.input.accesskit = accesskit;
        app.screen.context.enable_accesskit();
        Ok(app)
    }

    /// The window stays in view until the journal is closed. Work that had to be dropped is an error.
    pub fn close(mut self) -> Result<()> {
        self.save_settings();
        self.runner.configure(self.overlay.options());
        let (session, events) = self.runner.close(self.closing.unwrap_or(CLOSING_TIMEOUT));
        let failure = |event| match event {
            Event::Error(message) | Event::Dropped { message, loses_work: true } => Some(message),
            _ => None,
        };
        let unwritten = session.close().err().map(|error| format!("{error:#}"));
        let failures: Vec<_> = events.into_iter().filter_map(failure).chain(unwritten).collect();
        ensure!(failures.is_empty(), failures.join("; "));
        Ok(())
    }

    /// The question needs a frame, and a minimised window draws none.
    fn ask_to_quit(&mut self) {
        let (status, events) = self.runner.poll();
        self.overlay.ask_to_quit();
        events.into_iter().for_each(|event| self.overlay.hear(event));
        if status.allows_quitting() && self.overlay.is_quitting() {
            self.closing = Some(CLOSING_TIMEOUT);
        } else {
            self.config.window.set_minimized(false);
            self.config.window.focus_window();
            self.config.window.request_redraw();
        }
    }

    pub fn on_window_event(&mut self, event: &WindowEvent) -> Result<()> {
        match event {
            WindowEvent::RedrawRequested => return self.surface.gpu.clone().surviving_loss(|| self.frame()),
            WindowEvent::CloseRequested => self.ask_to_quit(),
            WindowEvent::Destroyed => self.closing = Some(CLOSING_TIMEOUT),
            WindowEvent::Occluded(is_occluded) => self.is_occluded = *is_occluded,
            WindowEvent::Resized(size) => {
                let window = &self.config.window;
                if size.width > 0 && size.height > 0 && window.fullscreen().is_none() && !window.is_maximized() {
                    self.config.settings.values.window_size = size.to_logical::<u32>(window.scale_factor()).into();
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
            Signal::RuleFileChanged => self.next_rule_reload = Some(Instant::now() + QUIET_PERIOD),
            Signal::Accessibility(accesskit_winit::WindowEvent::InitialTreeRequested) => {
                self.screen.context.enable_accesskit()
            }
            Signal::Accessibility(accesskit_winit::WindowEvent::ActionRequested(request)) => {
                self.input.on_accesskit_action_request(request)
            }
            Signal::Accessibility(accesskit_winit::WindowEvent::AccessibilityDeactivated) => {
                self.screen.context.disable_accesskit()
            }
            Signal::Interrupted => self.closing = Some(CLOSING_TIMEOUT),
            Signal::Dialog(answer) => self.overlay.answer(answer, &self.runner.status()),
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
            self.overlay.set_shader_error(self.screen.renderer.reload(folder).err().map(|error| format!("{error:#}")));
            self.next_frame = Some(now);
        }
        if is_due(&mut self.next_rule_reload)
            && let Some(path) = &self.rule_file.path
        {
            self.runner.send(Request::File(FileRequest::ReloadRule(path.clone())));
        }
        if is_due(&mut self.next_save) {
            self.save_settings();
        }
        if is_due(&mut self.next_frame) {
            self.config.window.request_redraw();
        }
        [self.next_frame, self.next_reload, self.next_rule_reload, self.next_save]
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
        if let Some(due) = self.surface.not_before() {
            self.next_frame = Some(due);
            return Ok(());
        }
        let Some(frame) = self.surface.acquire(self.overlay.vsync())? else {
            self.next_frame = Some(Instant::now() + RETRY);
            return Ok(());
        };

        self.is_signalled.store(false, SeqCst);
        let (status, events) = self.runner.poll();
        events.into_iter().for_each(|event| self.overlay.hear(event));
        let (input, target) = (self.input.take_egui_input(&window), frame.texture.create_view(&Default::default()));
        let mut controls =
            Controls { config: &self.config, runner: &self.runner, input: &mut self.input, closing: &mut self.closing };
        let on_orders = |orders: Vec<Order>| orders.into_iter().for_each(|order| controls.carry_out(order));
        let drawn = self.screen.draw(input, &mut self.overlay, &status, &self.runner.slot, &target, on_orders);
        // A picture that finds no memory is tried again once keyframes have given way.
        let drawn = match drawn {
            Ok(drawn) => drawn,
            Err(error) => {
                self.surface.present(frame);
                self.next_frame = Some(Instant::now() + RETRY);
                let may_try_again = !self.has_lost_its_device() && self.overlay.give_up_keyframes(&status);
                return if may_try_again { Ok(()) } else { Err(error) };
            }
        };
        // On Wayland this ties frames to the display.
        if self.overlay.vsync() {
            window.pre_present_notify();
        }
        self.surface.present(frame);
        self.overlay.presented(Instant::now(), status.time.timeline.now);

        self.input.handle_platform_output(&window, drawn.platform_output);
        let progress = if self.runner.backlog().is_empty { Duration::MAX } else { PROGRESS_INTERVAL };
        self.next_frame = Instant::now().checked_add(drawn.wants_frame_in.min(progress));
        self.describe(&status);
        Ok(())
    }

    /// Keeps the title, the settings and the watch on the rule file in step with the world.
    fn describe(&mut self, status: &Status) {
        let state = match status.destination() {
            Some(generation) => format!(" (going to {})", grouped(generation)),
            None if status.pace.is_running => String::new(),
            None => format!(" (paused at {})", grouped(status.time.timeline.now)),
        };
        let title = format!("{}{state} - torus-life", status.name());
        if title != self.title {
            self.config.window.set_title(&title);
            self.title = title;
        }
        if let Some(path) = status.files.journal.as_deref().and_then(|path| path.to_str()) {
            self.config.settings.values.last_journal = Some(path.to_owned());
        }
        if self.rule_file.path != status.files.rule_file {
            let proxy = self.config.proxy.clone();
            if let Err(error) = self
                .rule_file
                .turn_to(status.files.rule_file.as_deref(), move || drop(proxy.send_event(Signal::RuleFileChanged)))
            {
                log::warn!("{error:#}");
            }
        }
        self.overlay.store_in(&mut self.config.settings.values);
        if !self.config.settings.is_saved() {
            self.next_save.get_or_insert(Instant::now() + QUIET_PERIOD);
        }
    }

    fn save_settings(&mut self) {
        if let Err(error) = self.config.settings.save() {
            self.overlay.hear(Event::Error(format!("{error:#}")));
            self.config.window.request_redraw();
        }
    }
}

/// What the overlay's orders act on.
struct Controls<'a> {
    config: &'a AppConfig,
    runner: &'a Runner,
    input: &'a mut egui_winit::State,
    closing: &'a mut Option<Duration>,
}

impl Controls<'_> {
    fn carry_out(&mut self, order: Order) {
        let (window, runner) = (&self.config.window, self.runner);
        match order {
            Order::World(request) => runner.send(request),
            Order::Configure(options) => runner.configure(options),
            Order::PlayOrPause => runner.play_or_pause(),
            Order::StopWork => runner.stop_work(),
            Order::OpenClipboard => {
                runner.send(Request::File(FileRequest::OpenText(self.input.clipboard_text().unwrap_or_default())))
            }
            Order::Paste => runner.send(Request::Query(Query::Float(self.input.clipboard_text().unwrap_or_default()))),
            Order::ToggleFullScreen => {
                window.set_fullscreen(window.fullscreen().is_none().then_some(Fullscreen::Borderless(None)))
            }
            Order::Quit => *self.closing = Some(Duration::ZERO),
            Order::Dialog(purpose) => {
                let proxy = self.config.proxy.clone();
                dialogs::ask(window, purpose, move |answer| drop(proxy.send_event(Signal::Dialog(answer))));
            }
        }
    }
}
