//! A tab that has a world.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use egui::Context;
use parking_lot::MutexGuard;

use super::camera_history::{CameraHistory, lively_place};
use super::editor::Editor;
use super::explorer::{ExploredWorld, Explorer};
use super::framing::Framing;
use super::navigator::{Navigator, Tracking};
use super::painter::{Painter, SampleRequest, SampleWait};
use super::pointer::{Pointer, PointerTargets, on_the_cells};
use super::resources::Resources;
use super::softening::frame_weight;
use super::steering::steer;
use super::watching::FileWatch;
use crate::app::commands::{Action, Actions, Stencil, TimeAction, Tool};
use crate::engine::{EngineChoice, Sharing};
use crate::formats::{Label, Presentation, Style};
use crate::life::{Density, Point, Rect, random_rule_like};
use crate::runner::{
    EditRequest, Event, FileRequest, Handover, Options, Query, Request, RunId, Runner, Stage, Status, TimeRequest,
};
use crate::search::Appearance;
use crate::view::{Camera, Look, Resolution, Samples, Scene};
use crate::world::{Change, Command, Rate, Speed};

/// How often the progress of long work is drawn.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(60);
/// The same in software, where each frame takes from that work.
const SLOW_PROGRESS_INTERVAL: Duration = Duration::from_millis(200);
/// A hand that rests for less than this, as between two notches of the wheel, is still steering.
const SHORTEST_REST: Duration = Duration::from_millis(200);

/// What the window decides for a tab, in each frame.
#[derive(Clone, Copy)]
pub(crate) struct FrameConditions {
    pub sharing: Sharing,
    pub keyframe_budget: u64,
    /// Keeps a running world at its generation.
    pub is_held: bool,
    pub look: Look,
    pub softens: bool,
    pub sample_wait: SampleWait,
}

pub(crate) struct WorldTab {
    runner: Runner,
    painter: Painter,
    /// The runner's status at the start of this frame.
    pub status: Status,
    pub navigator: Navigator,
    pub editor: Editor,
    pub explorer: Explorer,
    pub pointer: Pointer,
    /// The labels of the pattern that was opened, with its run.
    pub labels: Option<(RunId, Vec<Label>)>,
    /// What the pattern or a script has set of its look.
    pub style: Style,
    /// Set while a script takes the keys.
    pub leaves_arrows_alone: bool,
    pub speed: Speed,
    pub engine: EngineChoice,
    pub pauses_when_settled: bool,
    pub(super) may_start_itself: bool,
    pub(super) visits: Option<Appearance>,
    /// The cell under the keyboard's cursor, or else under the pointer.
    pub hovered: Option<Point>,
    /// The size of the minimap that this frame shows.
    pub minimap: Option<Resolution>,
    cameras: CameraHistory,
    /// The camera of the last frame, and when a hand or a flight last moved it.
    last_camera: Camera,
    steered_at: Option<Instant>,
    rule_file: Option<(PathBuf, Option<FileWatch>)>,
    /// What the GPU has been found to have room for, whatever the budget.
    keyframe_limit: u64,
    /// What the runner was last told.
    told: Options,
}

impl WorldTab {
    pub fn start(resources: &Resources, handover: Handover, is_running: bool) -> Self {
        let slot = handover.session.world.slot().clone();
        let engine = resources.engines.choice;
        // The world stands still until a frame has said how it is to run.
        let told = Options { engine, is_suspended: true, ..Options::default() };
        let painter = Painter::start(resources, slot);
        let runner = Runner::start(handover, resources.gpu.clone(), told.clone(), is_running, painter.on_change());
        let navigator = Navigator::default();
        Self {
            status: runner.status(),
            runner,
            painter,
            last_camera: navigator.camera,
            steered_at: None,
            navigator,
            editor: Editor::default(),
            explorer: Explorer::default(),
            pointer: Pointer::default(),
            labels: None,
            style: Style::default(),
            leaves_arrows_alone: false,
            speed: Speed::default(),
            engine,
            pauses_when_settled: false,
            may_start_itself: true,
            visits: None,
            hovered: None,
            minimap: None,
            cameras: CameraHistory::default(),
            rule_file: None,
            keyframe_limit: u64::MAX,
            told,
        }
    }

    /// Gives unfinished work up to `timeout`. Returns the world, and the last events.
    pub fn close(self, timeout: Duration) -> (Handover, Vec<Event>) {
        self.runner.close(timeout)
    }

    /// Has the world rebuilt on another device.
    pub fn moved_to(self, resources: &Resources) -> (Self, Vec<Event>) {
        let is_running = self.runner.status().pace.is_running;
        drop(self.painter);
        let (mut handover, events) = self.runner.close(Duration::ZERO);
        handover.session.world.replace_engine(Box::new(resources.engines.engine_on(resources.gpu.clone())));
        let painter = Painter::start(resources, handover.session.world.slot().clone());
        let runner = Runner::start(handover, resources.gpu.clone(), self.told.clone(), is_running, painter.on_change());
        (Self { runner, painter, ..self }, events)
    }

    pub fn is_open(&self) -> bool {
        self.status.stage == Stage::Open
    }

    pub fn send(&self, request: impl Into<Request>) {
        self.runner.send(request.into());
    }

    pub fn set_running(&self, is_running: bool) {
        self.runner.set_running(is_running);
    }

    /// A fresh status, which knows of the requests of this frame.
    pub fn latest_status(&self) -> Status {
        self.runner.status()
    }

    pub fn glide_with_the_next_soup(&mut self, place: Option<Point>) {
        self.cameras.glides_to = place;
    }

    /// Whether nothing is waiting to be done, counting what this frame has asked for.
    pub fn is_idle(&self) -> bool {
        self.runner.backlog().is_empty
    }

    /// Takes up the runner's status and its events. Returns those events that are the window's.
    pub fn poll(&mut self) -> Vec<Event> {
        let (status, events) = self.runner.poll();
        self.status = status;
        let mut others = Vec::from_iter(events.into_iter().filter_map(|event| self.handle_event(event)));
        if let Some(error) = self.painter.take_error() {
            // A picture that finds no memory is tried again once keyframes have given way.
            let (count, bytes) = self.status.storage.keyframe_usage;
            self.keyframe_limit = self.keyframe_limit.min(bytes / 2);
            others.extend((count == 0).then(|| Event::Error(format!("the cells cannot be drawn: {error:#}"))));
        }
        if self.is_open() {
            self.speed = self.speed.on(self.status.grid);
            self.editor.follow(&self.status);
            self.cameras.follow(&self.status, &mut self.navigator);
        }
        others
    }

    fn handle_event(&mut self, event: Event) -> Option<Event> {
        match event {
            Event::Floating(cells, corner) => self.float(Stencil { cells, with_input: None, corner }),
            Event::Lifted(rect, cells) => self.editor.take_lifted(rect, cells),
            Event::Picked(state) => {
                self.editor.tool = Tool::Draw;
                self.editor.state = if state > 0 { state } else { self.editor.state };
            }
            Event::NotMoved(rect) | Event::Selected(rect) => self.editor.selection = Some(rect),
            Event::Loaded(Some(bounds)) => self.present(bounds),
            Event::Loaded(None) => {
                let place = lively_place(&self.status, &self.navigator).filter(|_| !self.navigator.is_gliding());
                if let Some(place) = place {
                    self.navigator.cut_to(Framing::Spot(place));
                }
            }
            Event::Resumed(camera, speed) => {
                self.navigator.cut_to(camera.map_or(Framing::Opening, Framing::Exactly));
                self.speed = speed;
            }
            Event::HotSpot(cell) => self.navigator.fly_to(Framing::Spot(cell)),
            Event::Identified(sighting) => self.explorer.sighting = sighting,
            Event::Counted(census) => self.explorer.set_census(census),
            other => return Some(other),
        }
        None
    }

    /// Follows the commands of a pattern that has just been opened.
    fn present(&mut self, bounds: Rect) {
        let mut presentation = Presentation::of(&self.status.origin.about);
        self.labels = Some((self.status.run, std::mem::take(&mut presentation.labels)));
        self.style = presentation.style;
        self.speed.rate = presentation.steps_per_second.map_or(self.speed.rate, Rate::PerSecond);
        self.speed.step = presentation.step.unwrap_or(self.speed.step);
        if presentation.starts_at_once && self.may_start_itself {
            self.set_running(true);
        }
        self.navigator.present(presentation, bounds);
        if let Some(Appearance { generation, bounds }) = self.visits.take() {
            self.send(Command::Seek(generation));
            self.navigator.cut_to(Framing::Object(bounds.middle()));
            self.editor.selection = Some(bounds);
        }
    }

    fn float(&mut self, stencil: Stencil) {
        self.editor.paste(stencil, self.hovered.unwrap_or(self.navigator.middle()));
    }

    /// Carries out an action that is for a world. A fill takes `density`.
    pub fn act(&mut self, action: Action, density: Density, actions: &mut Actions) {
        let status = &self.status;
        let navigator = &mut self.navigator;
        match action {
            Action::Time(time_action) => self.play(time_action, actions),
            Action::Camera(camera_action) => {
                self.explorer.interrupt();
                steer(camera_action, navigator, &mut self.editor, status, actions);
            }
            Action::Edit(edit_action) => self.editor.act(edit_action, density, status, actions),
            Action::Explore(explore_action) => {
                let explored =
                    ExploredWorld { navigator, selection: &mut self.editor.selection, hovered: self.hovered, status };
                self.explorer.act(explore_action, explored, actions);
            }
            Action::Ask(request) => self.send(request),
            Action::Float(stencil) => self.float(stencil),
            Action::RandomRule => {
                self.send(Change::SetRule(random_rule_like(self.status.rule, &mut fastrand::Rng::new())))
            }
            Action::Restart => {
                self.send(Request::Edit(EditRequest::Restart));
                actions.note("This is now generation 0. Undo takes that back.");
            }
            Action::UseEngine(engine) => self.engine = engine,
            other => unreachable!("{other:?} is not for a world"),
        }
    }

    fn play(&mut self, time_action: TimeAction, actions: &mut Actions) {
        let grid = self.status.grid;
        let before = self.speed;
        match time_action {
            TimeAction::PlayOrPause => self.runner.play_or_pause(),
            TimeAction::StepForward => self.send(Command::Advance(self.speed.step)),
            TimeAction::StepBack => self.send(Request::Time(TimeRequest::StepBack(self.speed.step))),
            TimeAction::Faster => self.speed = self.speed.faster(grid),
            TimeAction::Slower => self.speed = self.speed.slower(grid),
            TimeAction::ToggleHyperspeed if !grid.is_open() => actions.note("Hyperspeed needs an open plane."),
            TimeAction::ToggleHyperspeed if self.speed.rate == Rate::Hyper => self.speed = Speed::default(),
            TimeAction::ToggleHyperspeed => self.speed.rate = Rate::Hyper,
            TimeAction::SetSpeed(speed) => self.speed = speed,
            TimeAction::BackToStart => self.send(Command::Seek(self.status.time.start)),
            TimeAction::Undo => self.send(Request::Time(TimeRequest::Undo)),
            TimeAction::Redo => self.send(Request::Time(TimeRequest::Redo)),
            TimeAction::StopWork => self.runner.stop_work(),
            TimeAction::TogglePausingWhenSettled => self.pauses_when_settled ^= true,
        }
        // At hyperspeed a pattern that grows is out of any view in a moment.
        if self.speed.rate == Rate::Hyper && before.rate != Rate::Hyper {
            self.navigator.tracking = Tracking::KeepFitted;
        }
    }

    /// The cell at a place in the window, or `None` if a control is in the way.
    pub fn cell_at(&self, position: egui::Pos2, context: &Context) -> Option<Point> {
        let cell = self.navigator.cell_at(on_the_cells(context, position, &self.navigator)?);
        self.status.grid.locate(cell)
    }

    /// Handles an event, and returns whether it was a press or a scroll on the cells.
    pub fn take_pointer(&mut self, event: &egui::Event, context: &Context, actions: &mut Actions) -> bool {
        let targets = &mut PointerTargets {
            navigator: &mut self.navigator,
            editor: &mut self.editor,
            grid: self.status.grid,
            actions,
        };
        let is_taken = self.pointer.take(event, context, targets);
        if is_taken {
            self.explorer.interrupt();
        }
        if is_taken && self.is_steered() {
            self.steered_at = Some(Instant::now());
        }
        is_taken
    }

    /// Moves the camera for one frame, in a pane of the window.
    pub fn advance(&mut self, context: &Context, pane: egui::Rect, look: Look, is_active: bool, actions: &mut Actions) {
        self.navigator.place(pane, context);
        self.minimap = None;
        if !self.is_open() {
            return;
        }
        self.navigator.lattice = look.lattice(self.status.rule, self.status.grid);
        self.navigator.pans_with_arrows = is_active && !self.editor.takes_arrows() && !self.leaves_arrows_alone;
        if is_active {
            self.explorer.advance(context, &mut self.navigator, &self.status, actions);
        }
        let is_by_itself =
            self.navigator.is_gliding() || self.navigator.is_about_to_cut() || self.navigator.tracking != Tracking::Off;
        self.navigator.advance(context, &self.status, self.pointer.drag.is_some());
        if std::mem::replace(&mut self.last_camera, self.navigator.camera) != self.last_camera && !is_by_itself {
            self.steered_at = Some(Instant::now());
        }
        if self.is_steered() {
            context.request_repaint_after(SHORTEST_REST);
        }
        self.hovered = self.editor.cursor.or(self.pointer.hovered_cell(context, &self.navigator));
        if self.navigator.tracking != Tracking::Ship && self.status.measured.followed.is_some() && self.is_idle() {
            self.send(Request::Query(Query::Follow(None)));
        }
    }

    /// Whether a hand or a flight is moving the view.
    pub fn is_steered(&self) -> bool {
        self.steered_at.is_some_and(|time| time.elapsed() < SHORTEST_REST)
    }

    pub fn scene(&self, look: Look) -> Scene {
        Scene::new(self.navigator.camera, self.navigator.view, look.with_style(self.style))
    }

    /// At the end of a frame: tells the runner and the painter what has come of it.
    pub fn end_frame(&mut self, context: &Context, conditions: FrameConditions, resources: &Resources) {
        let FrameConditions { sharing, keyframe_budget, is_held, look, softens, sample_wait } = conditions;
        let is_hidden = sharing == Sharing::Hidden;
        let scene = self.scene(look);
        let options = Options {
            speed: self.speed,
            is_suspended: is_hidden || is_held,
            sharing,
            shows_activity: scene.needs_activity() && self.is_open(),
            pauses_when_settled: self.pauses_when_settled,
            keyframe_budget: self.keyframe_limit.min(keyframe_budget),
            engine: self.engine,
            pointed_at: self.hovered.filter(|_| self.status.rule.states() > 2 && !is_hidden),
            selection: self.editor.selection.filter(|_| self.pointer.drag.is_none()),
            forecast_request: self.editor.forecast_request().filter(|_| !is_hidden),
            camera: self.navigator.settled_camera().filter(|_| self.is_open()),
        };
        if self.told != options {
            self.told = options.clone();
            self.runner.configure(options);
        }
        self.watch_rule_file(context, resources);
        if is_hidden {
            return self.painter.rest();
        }
        let is_busy = !self.is_idle();
        if is_busy {
            let is_long = self.status.backlog.busy.is_some() && resources.gpu.is_software();
            context.request_repaint_after(if is_long { SLOW_PROGRESS_INTERVAL } else { PROGRESS_INTERVAL });
        }
        if self.is_open() && !self.navigator.is_about_to_cut() {
            let blend = if softens { frame_weight(context, self.speed, &self.status) } else { 1.0 };
            let scene = Scene { blend, shows_trails: self.status.pace.is_running, ..scene };
            let request =
                SampleRequest { scene, minimap: self.minimap, run: self.status.run, is_steered: self.is_steered() };
            self.painter.use_shaders(&resources.shaders);
            if let Some(time) = self.painter.ask(request, is_busy, sample_wait) {
                context.request_repaint_after(time.saturating_duration_since(Instant::now()));
            }
        }
    }

    fn watch_rule_file(&mut self, context: &Context, resources: &Resources) {
        let wanted = self.status.files.rule_file.as_ref();
        if self.rule_file.as_ref().map(|(path, _)| path) != wanted {
            let watch =
                |path| FileWatch::file(path, resources.wake.clone()).inspect_err(|error| log::warn!("{error:#}"));
            self.rule_file = wanted.map(|path| (path.clone(), watch(path).ok()));
        }
        if let Some((path, Some(watch))) = &self.rule_file
            && watch.has_changed(context)
        {
            self.send(Request::File(FileRequest::ReloadRule(path.clone())));
        }
    }

    pub fn has_samples(&self) -> bool {
        self.painter.has_samples()
    }

    /// Whatever is submitted while this is held reads just these samples.
    pub fn samples(&self) -> MutexGuard<'_, Option<Samples>> {
        self.painter.samples()
    }
}
