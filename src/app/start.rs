//! Opens the window, runs its event loop, and closes the journal after it.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop, EventLoopProxy};
use winit::monitor::MonitorHandle;
use winit::raw_window_handle::{HasDisplayHandle, RawDisplayHandle};
use winit::window::{Icon, Window, WindowId};

use super::console::leave_own_console;
use super::display::Display;
use super::overlay::Overlay;
use super::places::Places;
use super::settings::{Settings, SettingsFile};
use super::watching::watch_folder;
use super::window::{App, AppConfig, Signal};
use crate::engine::{EngineSettings, memory_needed};
use crate::formats::ReadOptions;
use crate::gpu::{Gpu, GpuChoice};
use crate::journal::{Opening, PastJournal, Session};
use crate::life::{Grid, GridSize, Point, Rule, Soup, SoupShape, Terrain};
use crate::runner::Event;
use crate::support::{Input, UNWATCHED};
use crate::view::Camera;
use crate::world::Change;

const SMALLEST: [u32; 2] = [480, 360];
/// What a title bar, borders and a task bar may take of the screen.
const SCREEN_FURNITURE: [u32; 2] = [16, 64];
const NO_DISPLAY: &str = "there is no display to open a window on; `torus-life run`, `render` and `bench` need none";

pub(crate) struct WindowOptions {
    pub opening: Opening,
    /// The file that the world came from, and what its reader had to say.
    pub input: Option<Input>,
    pub notes: Vec<String>,
    /// Whether nothing was asked for, so that an earlier world may be offered.
    pub offers_resume: bool,
    /// If not, a new world is islands of a size that suits the adapter.
    pub is_world_given: bool,
    pub is_paused: bool,
    pub shaders: Option<PathBuf>,
    pub choice: GpuChoice,
    pub engines: EngineSettings,
    pub reading: ReadOptions,
}

/// `on_start` is given a way to close the window from any thread.
pub(crate) fn open_window(options: WindowOptions, on_start: impl FnOnce(Box<dyn Fn() + Send>)) -> Result<()> {
    let mut builder = EventLoop::with_user_event();
    // The menu's Quit would take Cmd+Q and end the process, with no question about unfinished work.
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
    let event_loop = builder.build().map_err(|_| anyhow!(NO_DISPLAY))?;
    let (proxy, closer) = (event_loop.create_proxy(), event_loop.create_proxy());
    on_start(Box::new(move || drop(closer.send_event(Signal::Interrupted))));
    let shaders_changed = event_loop.create_proxy();
    let _watcher = options
        .shaders
        .as_deref()
        .map(|folder| watch_folder(folder, move || drop(shaders_changed.send_event(Signal::ShadersChanged))))
        .transpose()?;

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
    let WindowOptions {
        mut opening,
        input,
        notes,
        offers_resume,
        is_world_given,
        is_paused,
        shaders,
        choice,
        engines,
        reading,
    } = options;
    let places = Places::of_user();
    let (settings, problems) = SettingsFile::open(places.as_ref().ok().map(|places| places.settings.clone()));
    let is_wayland =
        event_loop.display_handle().is_ok_and(|handle| matches!(handle.as_raw(), RawDisplayHandle::Wayland(_)));
    // Wayland rounds a monitor's scale up, which makes it seem smaller, and its compositors limit windows themselves.
    let monitor = event_loop.primary_monitor().or(event_loop.available_monitors().next()).filter(|_| !is_wayland);
    let window =
        Arc::new(event_loop.create_window(attributes(&settings.values, monitor)).context("cannot open a window")?);
    let (mut display, engine) = Display::open(&window, &choice, engines)?;

    let mut earlier = places.as_ref().map(|places| places.journals.tidy()).unwrap_or_default();
    let last = settings.values.last_journal.as_ref().map(PathBuf::from);
    if let Some(last) = last.and_then(|last| PastJournal::at(&last)) {
        earlier.retain(|journal| journal.path != last.path);
        earlier.insert(0, last);
    }

    let mut overlay = Overlay::new(&settings.values);
    overlay.choose_engine(engines.choice);
    overlay.set_rule_finder(reading.rules.clone());
    if is_wayland {
        overlay.expect_no_drops();
    }
    overlay.offer(earlier, offers_resume);
    let events =
        notes.into_iter().map(Event::Note).chain(input.as_ref().map(|input| Event::UsedFile(input.path.clone())));
    events.chain(problems.into_iter().map(Event::Error)).for_each(|event| overlay.hear(event));
    match &mut opening {
        Opening::Resume(stored) => overlay.hear(Event::Resumed(
            stored.bookmark.as_ref().map(|bookmark| Camera::near(bookmark.origin, bookmark.center, bookmark.zoom)),
            None,
        )),
        Opening::New(first, store) => {
            if !is_world_given {
                let (islands, place) = islands_for(&display.surface.gpu)?;
                *first = islands;
                overlay.glide_to(place);
            }
            if let Change::Load(start) = first {
                overlay.hear(Event::Loaded(start.bounds()));
            }
            if store.is_none() {
                let created =
                    places.as_ref().map_err(|error| anyhow!("{error}")).and_then(|places| places.journals.create());
                *store =
                    created.map_err(|error| overlay.warn(format!("{error:#}. This world is not being kept."))).ok();
            }
        }
    }

    let is_running = !is_paused && matches!(opening, Opening::New(..));
    let mut session = Session::new(engine);
    if let Opening::New(first, store) = &mut opening {
        // This ends, as an adapter whose devices keep failing is given up.
        while let Err(error) = session.begin(first, store, UNWATCHED) {
            let Err(fault) = display.surface.gpu.check() else { return Err(error) };
            log::warn!("{fault}; starting it again");
            // A window can have only one surface at a time.
            drop(display);
            let engine;
            (display, engine) = Display::open(&window, &choice, engines)?;
            session.world.replace_engine(engine);
        }
    } else {
        session.open(opening, UNWATCHED)?.into_iter().for_each(|note| overlay.hear(Event::Note(note)));
    }
    let config = AppConfig { window, proxy, choice, engines, shaders, input, reading, settings };
    let mut app = App::new(config, display, overlay, session, is_running);
    app.show(event_loop);
    leave_own_console();
    Ok(app)
}

/// A world of a size that the adapter seeds and steps with ease, and a place in it that is worth a close look.
fn islands_for(gpu: &Gpu) -> Result<(Change, Point)> {
    let largest = match gpu.info.device_type {
        _ if gpu.is_software() => 2048,
        wgpu::DeviceType::DiscreteGpu => 16_384,
        _ => 8192,
    };
    let mut size = GridSize::new(largest, largest)?;
    // The pictures need memory too.
    while size.width() > 256 && 4 * memory_needed(size, Rule::life()) > gpu.memory.free() {
        size = GridSize::new((size.width() / 2).into(), (size.height() / 2).into())?;
    }
    let grid = Grid::torus(size);
    let shape = SoupShape { terrain: Terrain::Islands, ..SoupShape::PLAIN };
    let soup = Soup { seed: Soup::random_seed(), density: shape.terrain.usual_density() };
    let place = shape.on(grid, soup)?.lively_place();
    Ok((Change::Soup { grid, rule: Rule::life(), soup, shape }, place))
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
