//! Holds the tabs and the controls, and gives each action and each event to the part that it is for.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, bail, ensure};
use egui::{Context, Ui};

use super::chrome::Chrome;
use super::controls::{Contents, Controls};
use super::earlier::EarlierWorlds;
use super::files::{FileHandler, copied_file, note_recent};
use super::input::{Keyboard, route};
use super::leaving::Departure;
use super::opening::{open, seed};
use super::scripts::{Scripts, WorkspaceParts};
use super::tab_handler::TabHandler;
use super::window_request::WindowRequest;
use crate::app::benchmark::{BenchmarkTab, MeasureFrames};
use crate::app::commands::{
    Action, Actions, FileAction, FilePurpose, ScriptAction, Section, TabAction, TabId, TimeAction, ViewAction,
};
use crate::app::dialogs::DialogAnswer;
use crate::app::settings::Settings;
use crate::app::tab::{Content, FrameConditions, PendingWorld, Resources, SampleWait, Tab, Tabs, WorldTab};
use crate::app::widgets::follow_theme;
use crate::engine::Sharing;
use crate::gpu::Gpu;
use crate::life::Rule;
use crate::runner::{Beginning, Event, Query, Request, Stage, Status};
use crate::support::grouped;
use crate::view::{Look, Shaders};

pub(crate) struct Workspace {
    pub settings: Settings,
    resources: Resources,
    pub(super) tabs: Tabs,
    /// The world that the controls show. While a tab is being opened, it is still the one before.
    shown: Option<Status>,
    earlier: EarlierWorlds,
    pub(super) benchmark: BenchmarkTab,
    pub(super) scripts: Scripts,
    controls: Controls,
    /// The tab that a file was last asked for in. Not every system's dialog keeps a hand from going to another.
    choosing_for: TabId,
    sample_wait: SampleWait,
    /// What has come between two frames, and is done in the next.
    pending: Actions,
    window_requests: Vec<WindowRequest>,
}

/// The window's side.
impl Workspace {
    /// A workspace with no tab yet.
    pub fn new(resources: Resources, settings: Settings, measure_frames: MeasureFrames) -> Self {
        Self {
            controls: Controls::new(&settings, &resources),
            settings,
            scripts: Scripts::new(&resources),
            resources,
            tabs: Tabs::default(),
            shown: None,
            earlier: EarlierWorlds::default(),
            benchmark: BenchmarkTab::new(measure_frames),
            choosing_for: TabId::default(),
            sample_wait: SampleWait::Brief,
            pending: Actions::default(),
            window_requests: Vec::new(),
        }
    }

    /// Opens the first tab, and waits until it has its world. If that was not asked for, last time's tabs are offered.
    pub fn open_first(&mut self, first: PendingWorld, was_asked_for: bool, earlier: EarlierWorlds) -> Result<()> {
        self.earlier = earlier;
        open(&mut self.tabs, first, None);
        self.tabs.start_pending(&self.resources);
        self.earlier.uninvited = (!was_asked_for).then(|| self.tabs.active_id());
        self.controls.notices.offer = self.earlier.offer().filter(|_| !was_asked_for);
        self.controls.notices.shows_hint = true;
        let tab = self.tabs.world_mut().context("it did not start")?;
        while tab.latest_status().stage == Stage::Opening {
            self.resources.gpu.check()?;
            std::thread::sleep(Duration::from_millis(2));
        }
        if tab.latest_status().stage == Stage::NotOpened {
            let errors = tab
                .poll()
                .into_iter()
                .filter_map(|event| if let Event::Error(error) = event { Some(error) } else { None });
            bail!(Vec::from_iter(errors).join("; "));
        }
        Ok(())
    }

    /// Shows just this tab, for a picture or a benchmark. Each frame then waits for samples of its own.
    pub fn show_offscreen(&mut self, tab: WorldTab, look: Look) {
        let id = self.tabs.add(String::new(), Content::World(Box::new(tab))).id;
        self.tabs.show(id);
        self.controls.view.look = look;
        self.sample_wait = SampleWait::UntilDone;
    }

    pub fn into_world(mut self) -> Option<WorldTab> {
        if let Content::World(world) = self.tabs.list.pop()?.content { Some(*world) } else { None }
    }

    /// Closes every tab. Unfinished work gets up to `timeout`, and work that had to be dropped is an error.
    pub fn close(mut self, timeout: Duration) -> Result<()> {
        let searches = self.tabs.list.extract_if(.., |tab| tab.search_mut().is_some());
        let searches = searches
            .filter_map(|tab| if let Content::Search(search) = tab.content { search.close().err() } else { None });
        let mut failures = Vec::from_iter(searches.map(|error| format!("{error:#}")));
        self.benchmark.close();
        drop(self.scripts);
        failures.extend(self.tabs.close_all(timeout, &self.resources).into_iter().flat_map(|closed| closed.failures));
        ensure!(failures.is_empty(), failures.join("; "));
        Ok(())
    }

    /// Has every world rebuilt on another device.
    pub fn move_to_device(&mut self, gpu: Arc<Gpu>) {
        self.resources.gpu = gpu;
        self.controls.forget_textures();
        for event in self.tabs.move_to_device(&self.resources) {
            self.handle_event(None, event);
        }
    }

    pub fn resources(&self) -> &Resources {
        &self.resources
    }

    /// Uses shaders that have been edited, or shows why they cannot be used.
    pub fn set_shaders(&mut self, shaders: Result<Arc<Shaders>>) {
        self.controls.notices.shader_error =
            shaders.map(|shaders| self.resources.shaders = shaders).err().map(|error| format!("{error:#}"));
    }

    pub fn expect_no_drops(&mut self) {
        self.controls.chrome.side.recent.misses_drops = true;
    }

    /// Shows an event that comes from no tab.
    pub fn tell(&mut self, event: Event) {
        self.handle_event(None, event);
    }

    /// The system's file dialog has closed.
    pub fn answer(&mut self, answer: DialogAnswer) {
        let chosen = self.controls.chooser.answer(answer);
        if self.scripts.is_asking() {
            self.choosing_for = self.tabs.active_id();
        }
        if self.tabs.get(self.choosing_for).is_none() && chosen.as_ref().is_some_and(|(purpose, _)| !purpose.reads()) {
            return self.controls.notices.error("nothing was saved, because that tab has been closed");
        }
        if let Some((purpose, path)) = chosen {
            self.tabs.show(self.choosing_for);
            self.pending.push(Action::File(FileAction::Use(purpose, path)));
        }
    }

    /// Takes the text that [`WindowRequest::Paste`] found on the clipboard.
    pub fn paste(&mut self, text: String) {
        if self.scripts.running.as_mut().is_some_and(|script| script.take_clipboard(&text)) {
            return;
        }
        if let Some(world) = self.tabs.world() {
            world.send(Request::Query(Query::Float(text)));
        }
    }

    /// Takes the text that [`WindowRequest::OpenClipboard`] found on the clipboard.
    pub fn open_text(&mut self, text: String) {
        let file = copied_file(&text).map(|path| Action::File(FileAction::Use(FilePurpose::Open, path)));
        self.pending.push(file.unwrap_or_else(|| Action::open(Beginning::Clipboard(text))));
    }

    /// Starts quitting, and returns whether nothing would be lost. If something would, the next frames wait for it or
    /// ask.
    pub fn ask_to_quit(&mut self) -> bool {
        self.controls.leaving.wanted = Some(Departure::Quit);
        self.poll_tabs();
        self.controls.leaving.take_if_safe(&self.tabs).is_some()
    }

    pub fn presented(&mut self, now: Instant) {
        self.controls.presented(now, self.shown.as_ref());
    }

    pub fn take_window_requests(&mut self) -> Vec<WindowRequest> {
        std::mem::take(&mut self.window_requests)
    }

    pub fn tabs(&self) -> &Tabs {
        &self.tabs
    }

    pub fn worlds_in_view(&self) -> impl Iterator<Item = &WorldTab> {
        self.tabs.in_view().into_iter().filter_map(|id| self.tabs.get(id)?.world()).filter(|world| world.is_open())
    }

    pub fn benchmark_canvas(&self) -> Option<wgpu::TextureView> {
        self.benchmark.canvas()
    }

    pub fn look(&self) -> Look {
        self.controls.view.look
    }

    pub fn vsync(&self) -> bool {
        self.controls.view.vsync
    }

    pub fn error(&self) -> Option<&str> {
        self.controls.notices.latest_error()
    }

    pub fn title(&self) -> String {
        let Some(tab) = self.tabs.active() else { return "torus-life".to_owned() };
        let state = match tab.world().filter(|world| world.is_open()).map(|world| &world.status) {
            Some(status) if let Some(generation) = status.destination() => {
                format!(" (going to {})", grouped(generation))
            }
            Some(status) if !status.pace.is_running => format!(" (paused at {})", grouped(status.time.timeline.now)),
            _ => String::new(),
        };
        format!("{}{}{state} - torus-life", if tab.has_changes() { "*" } else { "" }, tab.title())
    }
}

/// One frame.
impl Workspace {
    /// Runs one frame. `inset` is the texture that shows the minimap, or what the benchmark draws.
    pub fn show(&mut self, ui: &mut Ui, inset: egui::TextureId) {
        let context = &ui.ctx().clone();
        self.poll_tabs();
        self.poll_others(context);
        self.take_input(context);
        follow_theme(context, self.controls.view.look.theme);
        self.tabs.start_pending(&self.resources);
        let Self { tabs, shown, settings, resources, scripts, earlier, benchmark, .. } = self;
        let contents = Contents {
            tabs,
            shown: shown.as_ref(),
            settings,
            resources,
            scripts,
            earlier: &earlier.worlds,
            benchmark,
            inset,
        };
        self.controls.lay_out(ui, contents, &mut self.pending);
        if self.act_on_pending(context) || !self.window_requests.is_empty() {
            context.request_repaint();
        }
        match self.controls.leaving.take_if_safe(&self.tabs) {
            Some(departure) => self.leave(departure, context),
            None => self.controls.leaving.show(context, &self.tabs, &mut self.pending),
        }
        self.act_on_pending(context);

        let conditions = FrameConditions {
            sharing: Sharing::Alone,
            keyframe_budget: u64::from(self.settings.keyframe_mib) << 20,
            is_held: self.controls.holds_the_world(),
            look: self.controls.view.look,
            softens: self.controls.view.soften_flashing,
            sample_wait: self.sample_wait,
        };
        self.tabs.end_frame(context, conditions, &self.resources);
        self.resources.gpu.frames_come_first.store(self.worlds_in_view().any(WorldTab::is_steered), Relaxed);
        self.controls.view.store_in(&mut self.settings);
        self.earlier.store_in(&mut self.settings, &self.tabs);
        self.controls.end_frame(context);
    }

    fn poll_tabs(&mut self) {
        for id in Vec::from_iter(self.tabs.list.iter().map(|tab| tab.id)) {
            let Some(world) = self.tabs.get_mut(id).and_then(Tab::world_mut) else { continue };
            let events = world.poll();
            let has_failed = world.status.stage == Stage::NotOpened;
            for event in events {
                self.handle_event(Some(id).filter(|_| !has_failed), event);
            }
            if has_failed {
                self.tab_handler().close(id);
            }
        }
        if let Some(world) = self.tabs.open_world() {
            self.controls.chrome.side.soup.follow(self.tabs.active_id(), &world.status);
            self.shown = Some(world.status.clone());
        }
    }

    fn poll_others(&mut self, context: &Context) {
        for closed in self.tabs.closing.take_finished(context) {
            if let Some(world) = closed.journal {
                self.earlier.note_closed(world);
            }
            for failure in &closed.failures {
                self.controls.notices.error(failure);
            }
        }
        self.earlier.forget_open(&self.tabs);
        if !self.tabs.shows_benchmark() {
            self.benchmark.stop();
        }
        self.benchmark.poll(context, &mut self.settings.benchmarks, &mut self.pending);
        for search in self.tabs.list.iter_mut().filter_map(Tab::search_mut) {
            search.poll(context, self.resources.for_a_search(), &mut self.pending);
        }
        self.controls.chrome.side.browse.take_steps(context, &mut self.pending);
        self.controls.chrome.side.frames.keep_recording(context, &mut self.pending);
        self.act_on_pending(context);

        let Self { tabs, controls: Controls { chooser, view, .. }, window_requests, pending: actions, .. } = self;
        if self.scripts.poll(context, WorkspaceParts { tabs, look: view.look, chooser, window_requests, actions }) {
            self.controls.chrome.side.show_script_output();
        }
        let is_listening = self.scripts.running.as_ref().is_some_and(|script| script.listens());
        if let Some(world) = self.tabs.world_mut() {
            world.leaves_arrows_alone = is_listening;
        }
        self.act_on_pending(context);
    }

    /// Takes keys and pointer in the order that they came, however slow the frame was.
    fn take_input(&mut self, context: &Context) {
        let (events, dropped) = context.input(|input| (input.events.clone(), input.raw.dropped_files.clone()));
        let is_a_control = self.controls.has_the_keyboard(context);
        for (index, event) in events.iter().enumerate() {
            let keyboard = if self.controls.has_a_dialog() || self.scripts.is_asking() {
                Keyboard::Dialog
            } else if is_a_control {
                Keyboard::Control
            } else {
                Keyboard::Cells
            };
            let script = self.scripts.running.as_ref().filter(|_| keyboard == Keyboard::Cells);
            if script.is_some_and(|script| script.take_event(event, context, self.tabs.world())) {
                continue;
            }
            let was_used =
                route([&events[index.saturating_sub(1)], event], keyboard, context, &mut self.tabs, &mut self.pending);
            self.controls.notices.shows_hint &= !(self.act_on_pending(context) || was_used);
        }
        for file in &dropped {
            self.pending.push(Action::File(FileAction::Use(FilePurpose::Open, file.path().to_owned())))
        }
    }
}

/// Actions and events.
impl Workspace {
    /// Carries out the actions that have gathered, and returns whether there were any.
    fn act_on_pending(&mut self, context: &Context) -> bool {
        let mut has_acted = false;
        while let Some(action) = self.pending.pop() {
            self.act(action, context).unwrap_or_else(|error| self.controls.notices.error(&format!("{error:#}")));
            self.tabs.start_pending(&self.resources);
            has_acted = true;
        }
        has_acted
    }

    fn act(&mut self, action: Action, context: &Context) -> Result<()> {
        let side = &mut self.controls.chrome.side;
        let actions = &mut self.pending;
        match action {
            Action::Soup(soup_action) => seed(
                soup_action,
                &mut side.soup,
                self.shown.as_ref().context("no world is open")?,
                &mut self.tabs,
                &self.resources,
            )?,
            Action::Tabs(TabAction::Close(id)) => {
                self.controls.leaving.wanted = Some(Departure::Close(id.unwrap_or(self.tabs.active_id())))
            }
            Action::Tabs(tab_action) => {
                if tab_action == TabAction::RunBenchmark {
                    self.benchmark.start(&self.resources);
                }
                self.tab_handler().act(tab_action);
                self.controls.notices.offer = self.controls.notices.offer.take().and(self.earlier.offer());
            }
            Action::File(file_action) => self.act_on_files(file_action)?,
            Action::Script(script_action) => match script_action {
                ScriptAction::Run(script) => self.scripts.start(Some(script), &self.tabs, &self.resources, context)?,
                ScriptAction::RunAgain => self.scripts.start(None, &self.tabs, &self.resources, context)?,
                ScriptAction::Offer(script) => self.controls.dialogs.ask_to_run(script)?,
                ScriptAction::Stop => _ = self.scripts.stop(),
                ScriptAction::Answer(answer) => self.scripts.answer(answer),
                ScriptAction::ReadClipboard => self.window_requests.push(WindowRequest::Paste),
            },
            Action::View(view_action) => {
                self.controls.view.act(view_action, self.tabs.world_mut().map(|world| &mut world.style));
                if view_action == ViewAction::ToggleControls && self.controls.view.hides_controls {
                    actions.note("H brings the controls back.");
                }
            }
            Action::Show(section) => self.reveal_chrome().side.show_section(section),
            Action::ToggleSide(tab) => self.reveal_chrome().side.toggle(tab),
            Action::Focus(control) => self.reveal_chrome().focus(control),
            Action::OpenDialog(kind) => self.controls.dialogs.open(kind, self.tabs.open_world(), actions),
            Action::ToggleRecording => {
                if let Some(status) = &self.shown {
                    side.frames.toggle_recording(status, actions);
                }
                actions.push(Action::Show(Section::Frames));
            }
            Action::ToggleFullScreen => self.window_requests.push(WindowRequest::ToggleFullScreen),
            Action::Paste => self.window_requests.push(WindowRequest::Paste),
            Action::CopyText(text) => {
                context.copy_text(text);
                actions.note("It is on the clipboard.");
            }
            Action::Escape => self.escape(),
            Action::Quit
                if self.controls.leaving.is_asking && self.controls.leaving.wanted == Some(Departure::Quit) =>
            {
                self.window_requests.push(WindowRequest::Quit)
            }
            Action::Quit => self.controls.leaving.wanted = Some(Departure::Quit),
            Action::LeaveAnyway => {
                if let Some(wanted) = std::mem::take(&mut self.controls.leaving).wanted {
                    self.leave(wanted, context);
                }
            }
            Action::ShowNote(text) => self.controls.notices.note(&text),
            Action::ShowError(text) => self.controls.notices.error(&text),
            Action::Time(TimeAction::Undo) if let Some(source) = self.tabs.undoes_to() => {
                let made = self.tabs.active_id();
                self.tab_handler().close(made);
                self.tabs.show(source);
            }
            Action::Time(TimeAction::PlayOrPause) if let Some(search) = self.tabs.search_mut() => {
                search.start_or_pause(self.resources.for_a_search())
            }
            for_a_world => {
                let density = side.soup.soup.density;
                if let Some(world) = self.tabs.world_mut() {
                    world.act(for_a_world, density, actions);
                }
            }
        }
        Ok(())
    }

    /// Brings the bars and the side panel into view. Only a tab with a world has them.
    fn reveal_chrome(&mut self) -> &mut Chrome {
        let is_elsewhere = self.tabs.active().is_some_and(|tab| !tab.is_for_a_world());
        if let Some(id) = self.tabs.previous_world().filter(|_| is_elsewhere) {
            self.tabs.show(id);
        }
        self.controls.view.hides_controls = false;
        &mut self.controls.chrome
    }

    fn tab_handler(&mut self) -> TabHandler<'_> {
        let rule = self.shown.as_ref().map_or(Rule::life(), |status| status.rule);
        let Self { tabs, earlier, resources, pending: actions, .. } = self;
        TabHandler { tabs, earlier, resources, rule, actions }
    }

    fn act_on_files(&mut self, file_action: FileAction) -> Result<()> {
        if !self.controls.chooser.is_open() {
            self.choosing_for = self.tabs.active_id();
        }
        match file_action {
            FileAction::Save if self.tabs.shows_benchmark() => {
                self.act_on_files(FileAction::Choose(FilePurpose::BenchmarkCard))?
            }
            FileAction::Use(purpose @ FilePurpose::BenchmarkCard, chosen) => {
                self.controls.chooser.close_prompt();
                let results = &self.settings.benchmarks;
                let theme = self.controls.view.look.theme;
                self.benchmark.save_picture(purpose.resolve(chosen)?, results, theme, &self.resources);
            }
            FileAction::Save if self.tabs.search_mut().is_some() => {
                self.act_on_files(FileAction::Choose(FilePurpose::SearchResult))?
            }
            FileAction::Use(purpose @ FilePurpose::SearchResult, chosen) => {
                self.controls.chooser.close_prompt();
                self.tabs.search_mut().context("this tab has no search")?.save(purpose.resolve(chosen)?)?
            }
            FileAction::TurnTo(path) => self.tab_handler().turn_to(path),
            file_action => {
                let Self {
                    tabs,
                    resources,
                    controls: Controls { chooser, dialogs, chrome, .. },
                    window_requests,
                    pending: actions,
                    ..
                } = self;
                FileHandler {
                    world: tabs.world(),
                    resources,
                    chooser,
                    dialogs,
                    side: &mut chrome.side,
                    window_requests,
                    actions,
                }
                .act(file_action)?
            }
        }
        Ok(())
    }

    fn leave(&mut self, departure: Departure, context: &Context) {
        context.request_repaint();
        match departure {
            Departure::Quit => self.window_requests.push(WindowRequest::Quit),
            Departure::Close(id) => self.tab_handler().put_away(id),
        }
    }

    /// Closes or stops whatever is foremost.
    fn escape(&mut self) {
        if self.controls.close_dialog() || self.scripts.stop() {
            return;
        }
        self.benchmark.stop();
        if self.tabs.world().is_some_and(|world| world.status.backlog.busy.is_some()) {
            return self.pending.push(Action::Time(TimeAction::StopWork));
        }
        let let_go = |world: &mut WorldTab| {
            world.editor.floating.take().is_some() || world.explorer.let_go() || world.editor.let_go()
        };
        let is_done = self.tabs.world_mut().is_some_and(let_go);
        if !is_done && !self.controls.notices.dismiss() {
            self.controls.chrome.side.open = None;
            self.controls.view.hides_controls = false;
        }
    }

    /// Handles an event. `from` is the tab whose runner sent it, if that is still there.
    fn handle_event(&mut self, from: Option<TabId>, event: Event) {
        let other_tab = from.filter(|&id| id != self.tabs.active_id()).and_then(|id| self.tabs.get(id)).map(Tab::title);
        match &event {
            Event::UsedFile(path) => {
                self.resources.reading.rules = self.resources.reading.rules.clone().beside(path);
                note_recent(&mut self.settings.recent_files, path);
            }
            Event::ChangedOnDisk(_) if let Some(id) = from => self.tabs.show(id),
            _ => {}
        }
        self.controls.show_event(event, other_tab, &mut self.pending);
    }
}
