//! Holds the tabs and the controls, and gives each action and each event to the part that it is for.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, bail, ensure};
use egui::{Context, Ui};

use super::chrome::Chrome;
use super::earlier::Earlier;
use super::files::{Filer, copied_file, note_recent};
use super::input::{Keyboard, route};
use super::leaving::{Departure, Leaving};
use super::notices::Notices;
use super::opening::{open, seed, spare_bytes};
use super::order::Order;
use super::panes::show_panes;
use super::scripts::{Helpers, Scripts};
use super::tab_keeper::TabKeeper;
use crate::analysis::RecentFrames;
use crate::app::bars::{TopFacts, WorldFacts};
use crate::app::benchmark::{BenchmarkTab, MeasureFrames};
use crate::app::commands::{
    Action, Actions, Filing, Playing, Purpose, Scripting, Section, Seeding, TabId, Tabbing, Viewing,
};
use crate::app::dialogs::{Answer, DialogFacts, Dialogs, FileChooser};
use crate::app::panels::{SideFacts, Stamps};
use crate::app::settings::Settings;
use crate::app::tab::{Conditions, Content, Patience, Resources, Tab, Tabs, Waiting, WorldTab};
use crate::app::view_settings::ViewSettings;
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
    earlier: Earlier,
    pub(super) benchmark: BenchmarkTab,
    stamps: Stamps,
    pub(super) scripts: Scripts,
    view: ViewSettings,
    chrome: Chrome,
    dialogs: Dialogs,
    chooser: FileChooser,
    /// The tab that a file was last asked for in. Not every system's dialog keeps a hand from going to another.
    choosing_for: TabId,
    notices: Notices,
    leaving: Leaving,
    /// Whether a control had the keyboard at the end of the last frame. Escape has taken that away before this one begins.
    had_focus: bool,
    frames: RecentFrames,
    patience: Patience,
    /// What has come between two frames, and is done in the next.
    pending: Actions,
    orders: Vec<Order>,
}

/// The window's side.
impl Workspace {
    /// It has no tab yet.
    pub fn new(resources: Resources, settings: Settings, measure_frames: MeasureFrames) -> Self {
        Self {
            view: ViewSettings::of(&settings),
            settings,
            stamps: Stamps::of(&resources),
            scripts: Scripts::new(&resources),
            resources,
            tabs: Tabs::default(),
            shown: None,
            earlier: Earlier::default(),
            benchmark: BenchmarkTab::new(measure_frames),
            chrome: Chrome::default(),
            dialogs: Dialogs::default(),
            chooser: FileChooser::default(),
            choosing_for: TabId::default(),
            notices: Notices::default(),
            leaving: Leaving::default(),
            had_focus: false,
            frames: RecentFrames::default(),
            patience: Patience::Brief,
            pending: Actions::default(),
            orders: Vec::new(),
        }
    }

    /// Opens the first tab, and waits until it has its world. If that was not asked for, last time's tabs are offered.
    pub fn open_first(&mut self, first: Waiting, was_asked_for: bool, earlier: Earlier) -> Result<()> {
        self.earlier = earlier;
        open(&mut self.tabs, first, None);
        self.tabs.start_waiting(&self.resources);
        self.earlier.uninvited = (!was_asked_for).then(|| self.tabs.active_id());
        self.notices.offer = self.earlier.offer().filter(|_| !was_asked_for);
        self.notices.shows_hint = true;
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

    /// For a picture or a benchmark: it shows this one tab, and each frame has samples of its own.
    pub fn leave_unattended(&mut self, tab: WorldTab, look: Look) {
        let id = self.tabs.add(String::new(), Content::World(Box::new(tab))).id;
        self.tabs.show(id);
        (self.view.look, self.patience) = (look, Patience::UntilDone);
    }

    pub fn into_world(mut self) -> Option<WorldTab> {
        if let Content::World(world) = self.tabs.list.pop()?.content { Some(*world) } else { None }
    }

    /// Unfinished work gets up to `timeout`. Work that had to be dropped is an error.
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

    /// Has every world rebuilt on another device. The controls start afresh, since their textures were on the old one.
    pub fn move_to_device(&mut self, gpu: Arc<Gpu>) {
        self.resources.gpu = gpu;
        let before = std::mem::take(&mut self.chrome);
        self.chrome.side.recent = before.side.recent;
        self.dialogs = Dialogs::default();
        self.tabs.move_to_device(&self.resources).into_iter().for_each(|event| self.hear(None, event));
    }

    pub fn resources(&self) -> &Resources {
        &self.resources
    }

    /// Or why the edited ones cannot be used.
    pub fn set_shaders(&mut self, shaders: Result<Arc<Shaders>>) {
        self.notices.shader_error =
            shaders.map(|shaders| self.resources.shaders = shaders).err().map(|error| format!("{error:#}"));
    }

    pub fn expect_no_drops(&mut self) {
        self.chrome.side.recent.misses_drops = true;
    }

    /// From outside the tabs.
    pub fn tell(&mut self, event: Event) {
        self.hear(None, event);
    }

    /// The system's file dialog has closed.
    pub fn answer(&mut self, answer: Answer) {
        let chosen = self.chooser.answer(answer);
        if self.scripts.is_asking() {
            self.choosing_for = self.tabs.active_id();
        }
        if self.tabs.get(self.choosing_for).is_none() && chosen.as_ref().is_some_and(|(purpose, _)| !purpose.reads()) {
            return self.notices.error("nothing was saved, because that tab has been closed");
        }
        if let Some((purpose, path)) = chosen {
            self.tabs.show(self.choosing_for);
            self.pending.push(Action::File(Filing::Use(purpose, path)));
        }
    }

    /// What [`Order::Paste`] found on the clipboard.
    pub fn paste(&mut self, text: String) {
        if self.scripts.running.as_mut().is_some_and(|script| script.take_clipboard(&text)) {
            return;
        }
        self.tabs.world().into_iter().for_each(|world| world.send(Request::Query(Query::Float(text.clone()))));
    }

    /// What [`Order::OpenClipboard`] found there.
    pub fn open_text(&mut self, text: String) {
        let file = copied_file(&text).map(|path| Action::File(Filing::Use(Purpose::Open, path)));
        self.pending.push(file.unwrap_or_else(|| Action::open(Beginning::Clipboard(text))));
    }

    /// Returns whether nothing would be lost. If something would, the next frames wait for it or ask.
    pub fn ask_to_quit(&mut self) -> bool {
        self.leaving.wanted = Some(Departure::Quit);
        self.poll_tabs();
        self.leaving.take_if_safe(&self.tabs).is_some()
    }

    pub fn presented(&mut self, now: Instant) {
        self.frames.push(now);
        self.shown.iter().for_each(|status| self.chrome.side.frames.presented(now, status.time.timeline.now));
    }

    pub fn take_orders(&mut self) -> Vec<Order> {
        std::mem::take(&mut self.orders)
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
        self.view.look
    }

    pub fn vsync(&self) -> bool {
        self.view.vsync
    }

    pub fn error(&self) -> Option<&str> {
        self.notices.latest_error()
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
    /// `inset` is the texture that shows the minimap, or what the benchmark draws.
    pub fn show(&mut self, ui: &mut Ui, inset: egui::TextureId) {
        let context = &ui.ctx().clone();
        self.poll_tabs();
        self.poll_others(context);
        self.take_input(context);
        follow_theme(context, self.view.look.theme);
        self.tabs.start_waiting(&self.resources);
        self.lay_out(ui, inset);
        if self.act_on_pending(context) || !self.orders.is_empty() {
            context.request_repaint();
        }
        match self.leaving.take_if_safe(&self.tabs) {
            Some(departure) => self.leave(departure, context),
            None => self.leaving.show(context, &self.tabs, &mut self.pending),
        }
        self.act_on_pending(context);

        let conditions = Conditions {
            sharing: Sharing::Alone,
            keyframe_budget: u64::from(self.settings.keyframe_mib) << 20,
            is_held: self.chooser.is_for_saving_cells() || self.dialogs.holds_the_world(),
            look: self.view.look,
            softens: self.view.soften_flashing,
            patience: self.patience,
        };
        self.tabs.settle(context, conditions, &self.resources);
        self.resources.gpu.frames_come_first.store(self.worlds_in_view().any(WorldTab::is_steered), Relaxed);
        self.view.store_in(&mut self.settings);
        self.earlier.store_in(&mut self.settings, &self.tabs);
        self.had_focus = context.text_edit_focused();
    }

    fn poll_tabs(&mut self) {
        for id in Vec::from_iter(self.tabs.list.iter().map(|tab| tab.id)) {
            let Some(world) = self.tabs.get_mut(id).and_then(Tab::world_mut) else { continue };
            let (events, has_failed) = (world.poll(), world.status.stage == Stage::NotOpened);
            events.into_iter().for_each(|event| self.hear(Some(id).filter(|_| !has_failed), event));
            if has_failed {
                self.tab_keeper().close(id);
            }
        }
        if let Some(world) = self.tabs.world().filter(|world| world.is_open()) {
            self.chrome.side.soup.follow(self.tabs.active_id(), &world.status);
            self.shown = Some(world.status.clone());
        }
    }

    fn poll_others(&mut self, context: &Context) {
        for closed in self.tabs.closing.take_finished(context) {
            closed.journal.into_iter().for_each(|world| self.earlier.note_closed(world));
            closed.failures.iter().for_each(|failure| self.notices.error(failure));
        }
        self.earlier.forget_open(&self.tabs);
        if !self.shows_benchmark() {
            self.benchmark.stop();
        }
        self.benchmark.poll(context, &mut self.settings.benchmarks, &mut self.pending);
        for search in self.tabs.list.iter_mut().filter_map(Tab::search_mut) {
            search.poll(context, self.resources.for_a_search(), &mut self.pending);
        }
        self.chrome.side.browse.take_steps(context, &mut self.pending);
        self.chrome.side.frames.keep_recording(context, &mut self.pending);
        self.act_on_pending(context);

        let Self { tabs, chooser, orders, pending: actions, .. } = self;
        if self.scripts.poll(context, Helpers { tabs, look: self.view.look, chooser, orders, actions }) {
            self.chrome.side.show_script_output();
        }
        let is_listening = self.scripts.running.as_ref().is_some_and(|script| script.listens());
        self.tabs.world_mut().into_iter().for_each(|world| world.leaves_arrows_alone = is_listening);
        self.act_on_pending(context);
    }

    fn shows_benchmark(&self) -> bool {
        self.tabs.active().is_some_and(|tab| matches!(tab.content, Content::Benchmark))
    }

    /// Takes keys and pointer in the order that they came, however slow the frame was.
    fn take_input(&mut self, context: &Context) {
        let (events, dropped) = context.input(|input| (input.events.clone(), input.raw.dropped_files.clone()));
        let is_a_control = egui::Popup::is_any_open(context) || context.egui_wants_keyboard_input() || self.had_focus;
        for (index, event) in events.iter().enumerate() {
            let keyboard = match () {
                () if self.dialogs.is_open()
                    || self.chooser.is_open()
                    || self.leaving.is_asking
                    || self.scripts.is_asking() =>
                {
                    Keyboard::Dialog
                }
                () if is_a_control => Keyboard::Control,
                () => Keyboard::Cells,
            };
            let script = self.scripts.running.as_ref().filter(|_| keyboard == Keyboard::Cells);
            if script.is_some_and(|script| script.take_event(event, context, self.tabs.world())) {
                continue;
            }
            let was_used =
                route([&events[index.saturating_sub(1)], event], keyboard, context, &mut self.tabs, &mut self.pending);
            self.notices.shows_hint &= !(self.act_on_pending(context) || was_used);
        }
        dropped
            .iter()
            .for_each(|file| self.pending.push(Action::File(Filing::Use(Purpose::Open, file.path().to_owned()))));
    }

    fn lay_out(&mut self, ui: &mut Ui, inset: egui::TextureId) {
        let (shows_benchmark, shows_a_world) =
            (self.shows_benchmark(), self.tabs.active().is_none_or(Tab::is_for_a_world));
        let Self { tabs, chrome, view, settings, resources, stamps, scripts, earlier, pending: actions, .. } = self;
        let world = tabs.world().filter(|world| world.is_open());
        if !view.hides_controls || !shows_a_world {
            let is_recording = chrome.side.frames.is_recording;
            let is_moving = is_recording
                || world.is_some_and(|world| {
                    world.status.pace.is_running || world.is_steered() || world.navigator.is_gliding()
                });
            let facts = TopFacts {
                tabs,
                view,
                side: chrome.side.open,
                fps: is_moving.then(|| self.frames.fps()),
                is_recording,
            };
            chrome.top_bar(ui, &facts, actions);
        }
        if let Some(status) = self.shown.as_ref().filter(|_| !view.hides_controls && shows_a_world) {
            let (density, hovered) = (chrome.side.soup.soup.density, world.and_then(|world| world.hovered));
            let facts = WorldFacts { gpu: &resources.gpu, spare_bytes: spare_bytes(tabs), density, hovered };
            chrome.bottom_bars(ui, status, world.map(|world| world.speed).unwrap_or_default(), &facts, actions);
        }
        if !view.hides_controls && shows_a_world {
            let tab = world.map(|world| (tabs.active_id(), world));
            chrome.side_panel(
                ui,
                SideFacts {
                    tab,
                    resources,
                    settings,
                    stamps,
                    scripts: scripts.facts(),
                    earlier: &earlier.worlds,
                    vsync: view.vsync,
                },
                actions,
            );
        }
        let mut room = ui.available_rect_before_wrap().shrink(8.0);
        if shows_benchmark {
            self.benchmark.ui(ui, &settings.benchmarks, &settings.flights, inset, actions);
        } else if let Some(search) = tabs.search_mut() {
            self.notices.shows_hint = false;
            search.ui(ui, resources.for_a_search(), actions);
        } else {
            room = show_panes(ui, tabs, view, inset, chrome.side.shows(Section::Object), actions);
        }
        let world = tabs.world();
        self.notices.show(
            ui.ctx(),
            world.map(|world| &world.status),
            scripts.running.as_ref(),
            !self.leaving.is_asking,
            room,
            actions,
        );
        let (tab, recent_files) = (world.filter(|world| world.is_open()), &settings.recent_files[..]);
        self.dialogs.show(
            ui.ctx(),
            DialogFacts {
                tab,
                look: tab.map_or(view.look, |tab| view.look.with_style(tab.style)),
                stamps,
                scripts: &mut scripts.files,
                recent_files,
                earlier: &earlier.worlds,
            },
            actions,
        );
        scripts.show_question(ui.ctx(), actions);
        self.chooser.show(ui.ctx(), actions);
    }
}

/// Actions and events.
impl Workspace {
    /// Returns whether there were any.
    fn act_on_pending(&mut self, context: &Context) -> bool {
        let mut has_acted = false;
        while let Some(action) = self.pending.pop() {
            self.act(action, context).unwrap_or_else(|error| self.notices.error(&format!("{error:#}")));
            self.tabs.start_waiting(&self.resources);
            has_acted = true;
        }
        has_acted
    }

    fn act(&mut self, action: Action, context: &Context) -> Result<()> {
        let (side, actions) = (&mut self.chrome.side, &mut self.pending);
        match action {
            Action::Seed(seeding) => seed(
                seeding,
                &mut side.soup,
                self.shown.as_ref().context("no world is open")?,
                &mut self.tabs,
                &self.resources,
            )?,
            Action::Tabs(Tabbing::Close(id)) => {
                self.leaving.wanted = Some(Departure::Close(id.unwrap_or(self.tabs.active_id())))
            }
            Action::Tabs(tabbing) => {
                if tabbing == Tabbing::RunBenchmark {
                    self.benchmark.start(&self.resources);
                }
                self.tab_keeper().act(tabbing);
                self.notices.offer = self.notices.offer.take().and(self.earlier.offer());
            }
            Action::File(filing) => self.act_on_files(filing)?,
            Action::Script(scripting) => match scripting {
                Scripting::Run(script) => self.scripts.start(Some(script), &self.tabs, &self.resources, context)?,
                Scripting::RunAgain => self.scripts.start(None, &self.tabs, &self.resources, context)?,
                Scripting::Offer(script) => self.dialogs.ask_to_run(script)?,
                Scripting::Stop => _ = self.scripts.stop(),
                Scripting::Answer(answer) => self.scripts.answer(answer),
                Scripting::ReadClipboard => self.orders.push(Order::Paste),
            },
            Action::View(viewing) => {
                self.view.act(viewing, self.tabs.world_mut().map(|world| &mut world.style));
                if viewing == Viewing::ToggleControls && self.view.hides_controls {
                    actions.note("H brings the controls back.");
                }
            }
            Action::Show(_) | Action::ToggleSide(_) | Action::Focus(_) => {
                // Only a world has a side panel and bars.
                let world = self.tabs.previous_world();
                let is_elsewhere = self.tabs.active().is_some_and(|tab| !tab.is_for_a_world());
                world.filter(|_| is_elsewhere).into_iter().for_each(|id| self.tabs.show(id));
                self.view.hides_controls = false;
                match action {
                    Action::Show(section) => side.show_section(section),
                    Action::ToggleSide(tab) => side.toggle(tab),
                    Action::Focus(control) => self.chrome.focus(control),
                    _ => {}
                }
            }
            Action::OpenDialog(kind) => {
                self.dialogs.open(kind, self.tabs.world().filter(|world| world.is_open()), actions)
            }
            Action::ToggleRecording => {
                self.shown.iter().for_each(|status| side.frames.toggle_recording(status, actions));
                actions.push(Action::Show(Section::Frames));
            }
            Action::ToggleFullScreen => self.orders.push(Order::ToggleFullScreen),
            Action::Paste => self.orders.push(Order::Paste),
            Action::CopyText(text) => {
                context.copy_text(text);
                actions.note("It is on the clipboard.");
            }
            Action::Escape => self.escape(),
            Action::Quit if self.leaving.is_asking && self.leaving.wanted == Some(Departure::Quit) => {
                self.orders.push(Order::Quit)
            }
            Action::Quit => self.leaving.wanted = Some(Departure::Quit),
            Action::LeaveAnyway => {
                std::mem::take(&mut self.leaving).wanted.into_iter().for_each(|wanted| self.leave(wanted, context))
            }
            Action::ShowNote(text) => self.notices.note(&text),
            Action::ShowError(text) => self.notices.error(&text),
            Action::Play(Playing::Undo) if let Some(source) = self.tabs.undoes_to() => {
                let made = self.tabs.active_id();
                self.tab_keeper().close(made);
                self.tabs.show(source);
            }
            Action::Play(Playing::PlayOrPause) if let Some(search) = self.tabs.search_mut() => {
                search.start_or_pause(self.resources.for_a_search())
            }
            for_a_world => {
                let density = side.soup.soup.density;
                self.tabs.world_mut().into_iter().for_each(|world| world.act(for_a_world.clone(), density, actions));
            }
        }
        Ok(())
    }

    fn tab_keeper(&mut self) -> TabKeeper<'_> {
        let rule = self.shown.as_ref().map_or(Rule::life(), |status| status.rule);
        let Self { tabs, earlier, resources, pending: actions, .. } = self;
        TabKeeper { tabs, earlier, resources, rule, actions }
    }

    fn act_on_files(&mut self, filing: Filing) -> Result<()> {
        if !self.chooser.is_open() {
            self.choosing_for = self.tabs.active_id();
        }
        match filing {
            Filing::Save if self.shows_benchmark() => self.act_on_files(Filing::Choose(Purpose::BenchmarkCard))?,
            Filing::Use(purpose @ Purpose::BenchmarkCard, chosen) => {
                self.chooser.close_prompt();
                let (results, theme) = (&self.settings.benchmarks, self.view.look.theme);
                self.benchmark.save_picture(purpose.resolve(chosen)?, results, theme, &self.resources);
            }
            Filing::Save if self.tabs.search_mut().is_some() => {
                self.act_on_files(Filing::Choose(Purpose::SearchResult))?
            }
            Filing::Use(purpose @ Purpose::SearchResult, chosen) => {
                self.chooser.close_prompt();
                self.tabs.search_mut().context("this tab has no search")?.save(purpose.resolve(chosen)?)?
            }
            Filing::TurnTo(path) => self.tab_keeper().turn_to(path),
            filing => {
                let Self { tabs, resources, chooser, dialogs, chrome, orders, pending: actions, .. } = self;
                Filer { world: tabs.world(), resources, chooser, dialogs, side: &mut chrome.side, orders, actions }
                    .act(filing)?
            }
        }
        Ok(())
    }

    fn leave(&mut self, departure: Departure, context: &Context) {
        context.request_repaint();
        match departure {
            Departure::Quit => self.orders.push(Order::Quit),
            Departure::Close(id) => self.tab_keeper().put_away(id),
        }
    }

    /// Closes or stops whatever is foremost.
    fn escape(&mut self) {
        if self.dialogs.close() || self.leaving.call_off() || self.chooser.close_prompt() || self.scripts.stop() {
            return;
        }
        self.benchmark.stop();
        if self.tabs.world().is_some_and(|world| world.status.backlog.busy.is_some()) {
            return self.pending.push(Action::Play(Playing::StopWork));
        }
        let let_go = |world: &mut WorldTab| {
            world.editor.floating.take().is_some() || world.explorer.let_go() || world.editor.let_go()
        };
        let is_done = self.tabs.world_mut().is_some_and(let_go);
        if !is_done && !self.notices.dismiss() {
            (self.chrome.side.open, self.view.hides_controls) = (None, false);
        }
    }

    /// `from` is the tab whose runner it came from, if that is still there.
    fn hear(&mut self, from: Option<TabId>, event: Event) {
        let other_tab = from.filter(|&id| id != self.tabs.active_id()).and_then(|id| self.tabs.get(id));
        let named = |text: String| other_tab.map_or(text.clone(), |tab| format!("{}: {text}", tab.title()));
        match event {
            Event::Note(text) | Event::Dropped { message: text, loses_work: false } => self.notices.note(&named(text)),
            Event::Error(text) | Event::Dropped { message: text, .. } => {
                // Nobody could read it if the window went.
                self.leaving.call_off();
                self.notices.error(&named(text));
            }
            Event::Warning(text) => self.notices.warning(&named(text)),
            Event::Copied(text) => self.pending.push(Action::CopyText(text)),
            Event::FoundArchive(path) => {
                self.chrome.side.browse.enter(path);
                self.pending.push(Action::Show(Section::Folder));
            }
            Event::UsedFile(path) => {
                self.resources.reading.rules = self.resources.reading.rules.clone().beside(&path);
                note_recent(&mut self.settings.recent_files, &path);
                self.chrome.side.browse.note_file(&path);
            }
            Event::ChangedOnDisk(path) => {
                self.leaving.call_off();
                from.into_iter().for_each(|id| self.tabs.show(id));
                self.dialogs.ask_to_overwrite(path);
            }
            Event::StampKept => {
                self.stamps.note_change();
                self.notices.note("The stamp is at the top of the library.");
            }
            Event::Picture(picture) => {
                self.chrome.side.soup.set_picture(picture);
                self.pending.push(Action::Seed(Seeding::AsSet));
            }
            Event::Preview(images) => self.dialogs.export.set_preview(images),
            Event::Measured(sighting) => self.dialogs.export.set_sighting(sighting),
            Event::Verified(cells) => self.chrome.side.frames.verified = Some(cells),
            // A tab takes the others itself.
            _ => {}
        }
    }
}
