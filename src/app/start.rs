//! Opens the window, runs its event loop, and closes the journals after it.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop, EventLoopProxy};
use winit::monitor::MonitorHandle;
use winit::raw_window_handle::{HasDisplayHandle, RawDisplayHandle};
use winit::window::{Icon, Window, WindowId};

use super::allocator::limit_arenas;
use super::console::leave_own_console;
use super::display::Display;
use super::offscreen::measure_frames;
use super::places::Places;
use super::settings::{Settings, SettingsFile, SettingsWriter};
use super::shader_reload::ShaderReload;
use super::tab::{PendingWorld, Resources};
use super::window::{App, AppConfig, Signal, Waker};
use super::workspace::{EarlierWorlds, Workspace, first_islands};
use crate::engine::EngineSettings;
use crate::formats::ReadOptions;
use crate::gpu::{Gpu, GpuChoice};
use crate::runner::{Beginning, Event, Wake};
use crate::support::set_a_core_aside;
use crate::view::Shaders;
use crate::world::Change;

const SMALLEST: [u32; 2] = [480, 360];
/// What a title bar, borders and a task bar may take of the screen.
const SCREEN_FURNITURE: [u32; 2] = [16, 64];
const NO_DISPLAY: &str = "there is no display to open a window on; `torus-life run`, `render` and `bench` need none";

pub(crate) struct WindowOptions {
    pub beginning: Beginning,
    /// Notes from reading the pattern file.
    pub notes: Vec<String>,
    /// Whether the command line describes a world. If not, the window opens on islands of a size that suits the
    /// adapter.
    pub is_world_given: bool,
    pub is_paused: bool,
    pub shaders: Option<PathBuf>,
    pub choice: GpuChoice,
    pub engines: EngineSettings,
    pub reading: ReadOptions,
}

/// Opens the window and runs until it closes. `on_start` is given a way to close it from any thread.
pub(crate) fn open_window(options: WindowOptions, on_start: impl FnOnce(Box<dyn Fn() + Send>)) -> Result<()> {
    limit_arenas();
    let mut builder = EventLoop::with_user_event();
    // The menu's Quit would take Cmd+Q and end the process, with no question about unfinished work.
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
    let event_loop = builder.build().map_err(|_| anyhow!(NO_DISPLAY))?;
    let proxy = event_loop.create_proxy();
    let closer = event_loop.create_proxy();
    on_start(Box::new(move || drop(closer.send_event(Signal::Interrupted))));
    set_a_core_aside();

    let mut shell = Shell { options: Some(options), proxy, app: None, outcome: Ok(()) };
    event_loop.run_app(&mut shell).context("the window's event loop failed")?;
    shell.outcome
}

struct Shell {
    options: Option<WindowOptions>,
    proxy: EventLoopProxy<Signal>,
    app: Option<App>,
    outcome: Result<()>,
}

impl Shell {
    fn with_app(&mut self, event_loop: &ActiveEventLoop, act: impl FnOnce(&mut App) -> Result<()>) {
        let Some(mut app) = self.app.take() else { return };
        let outcome = act(&mut app);
        let next = match outcome {
            _ if app.has_lost_its_device() && !app.is_closing() => app.on_new_device().map(Some),
            Ok(()) if !app.is_closing() => Ok(Some(app)),
            outcome => outcome.and(app.close()).map(|()| None),
        };
        self.settle(event_loop, next);
    }

    fn settle(&mut self, event_loop: &ActiveEventLoop, app: Result<Option<App>>) {
        match app {
            Ok(app) => self.app = app,
            Err(error) => self.outcome = Err(error),
        }
        if self.app.is_none() {
            event_loop.exit();
        }
    }
}

impl ApplicationHandler<Signal> for Shell {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if let Some(options) = self.options.take() {
            let app = start(event_loop, options, self.proxy.clone());
            self.settle(event_loop, app.map(Some));
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        self.with_app(event_loop, |app| app.on_window_event(&event));
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, signal: Signal) {
        self.with_app(event_loop, |app| {
            app.on_signal(signal);
            Ok(())
        });
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if let Some(app) = &mut self.app {
            event_loop.set_control_flow(app.before_waiting());
        }
    }

    /// The system can end the loop without asking, as Quit in macOS's Dock does.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        if let Some(app) = self.app.take() {
            self.outcome = app.close();
        }
    }
}

fn start(event_loop: &ActiveEventLoop, options: WindowOptions, proxy: EventLoopProxy<Signal>) -> Result<App> {
    let places = Places::of_user();
    let (settings, problems) = SettingsFile::open(places.as_ref().ok().map(|places| places.settings.clone()));
    let is_wayland =
        event_loop.display_handle().is_ok_and(|handle| matches!(handle.as_raw(), RawDisplayHandle::Wayland(_)));
    // Wayland rounds a monitor's scale up, which makes it seem smaller, and its compositors limit windows themselves.
    let monitor = event_loop.primary_monitor().or(event_loop.available_monitors().next()).filter(|_| !is_wayland);
    let waker = Waker::new(proxy.clone());
    let wake: Wake = Arc::new({
        let waker = waker.clone();
        move || waker.wake()
    });
    let shaders = options.shaders.as_deref().map(|folder| ShaderReload::new(folder, wake.clone())).transpose()?;
    let window =
        Arc::new(event_loop.create_window(attributes(settings.values(), monitor)).context("cannot open a window")?);

    let (display, mut workspace) = options.choice.surviving_faults(|| {
        let display = Display::open(&window, &options.choice)?;
        let resources = Resources {
            gpu: display.surface.gpu.clone(),
            shaders: Shaders::built_in(),
            engines: options.engines,
            reading: options.reading.clone(),
            journals: places.as_ref().ok().map(|places| places.journals.clone()),
            stamps: places.as_ref().ok().map(|places| places.stamps.clone()),
            scripts: places.as_ref().ok().map(|places| places.scripts.clone()),
            searches: places.as_ref().ok().map(|places| places.searches.clone()),
            script_data: super::places::script_data_folder().ok(),
            wake: wake.clone(),
        };
        let first = first_tab(&options, &resources.gpu)?;
        let earlier = EarlierWorlds::find(resources.journals.as_ref(), settings.values());
        let was_asked_for =
            options.is_world_given || !matches!(options.beginning, Beginning::Change { journal: None, .. });
        let mut workspace = Workspace::new(resources, settings.values().clone(), measure_frames);
        match workspace.open_first(first, was_asked_for, earlier) {
            Ok(()) => Ok((display, workspace)),
            Err(error) => {
                workspace.close(Duration::ZERO).ok();
                Err(error)
            }
        }
    })?;
    if is_wayland {
        workspace.expect_no_drops();
    }
    let unkept = places.err().map(|error| Event::Warning(format!("{error:#}. No world is being kept.")));
    let events = options.notes.into_iter().map(Event::Note).chain(problems.into_iter().map(Event::Error)).chain(unkept);
    for event in events {
        workspace.tell(event);
    }

    let settings = SettingsWriter::start(settings, move |error| {
        drop(proxy.send_event(Signal::SettingsNotSaved(format!("{error:#}"))))
    });
    let mut app = App::new(AppConfig { window, waker, choice: options.choice, shaders, settings }, display, workspace);
    app.show(event_loop);
    leave_own_console();
    Ok(app)
}

fn first_tab(options: &WindowOptions, gpu: &Gpu) -> Result<PendingWorld> {
    let mut pending = PendingWorld::paused(options.beginning.clone());
    if let Beginning::Change { first, .. } = &mut pending.beginning {
        pending.is_running = !options.is_paused;
        pending.may_start_itself = !options.is_paused;
        if !options.is_world_given {
            *first = first_islands(gpu);
        }
        if let Change::Soup { grid, soup, shape, .. } = first
            && !options.is_world_given
        {
            pending.glides_to = Some(shape.on(*grid, *soup)?.lively_place());
        }
    }
    Ok(pending)
}

fn attributes(settings: &Settings, monitor: Option<MonitorHandle>) -> winit::window::WindowAttributes {
    let screen: [u32; 2] =
        monitor.map_or([8000; 2], |monitor| monitor.size().to_logical::<u32>(monitor.scale_factor()).into());
    let [width, height] = [0, 1].map(|axis| {
        settings.window_size[axis].min(screen[axis].saturating_sub(SCREEN_FURNITURE[axis])).max(SMALLEST[axis])
    });
    let attributes = Window::default_attributes()
        .with_title("torus-life")
        .with_visible(false)
        .with_window_icon(icon())
        .with_inner_size(winit::dpi::LogicalSize::new(width, height))
        .with_min_inner_size(winit::dpi::LogicalSize::new(SMALLEST[0], SMALLEST[1]));
    // The desktop entry is found by this name, on X11 and Wayland alike.
    #[cfg(all(unix, not(target_os = "macos")))]
    let attributes = winit::platform::x11::WindowAttributesExtX11::with_name(attributes, "torus-life", "torus-life");
    attributes
}

fn icon() -> Option<Icon> {
    let mut reader =
        png::Decoder::new(std::io::Cursor::new(include_bytes!("../../assets/torus-life.png"))).read_info().ok()?;
    let mut rgba = vec![0; reader.output_buffer_size()?];
    let frame = reader.next_frame(&mut rgba).ok()?;
    Icon::from_rgba(rgba, frame.width, frame.height).ok()
}
