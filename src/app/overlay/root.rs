//! Lays the parts of the overlay out, and carries their actions to each other and to the window.

use std::path::PathBuf;
use std::time::Instant;

use egui::{Context, Ui};

use super::action::Action;
use super::action::PanelKind;
use super::action::Tool;
use super::bottom_bar::{BottomBar, ViewFigures};
use super::chooser::FileChooser;
use super::comments::comments_card;
use super::editing_bar::editing_bar;
use super::editor::Editor;
use super::editor::arrow_of;
use super::explorer::{Explorer, Field};
use super::file_request::{Subjects, file_request};
use super::flight::{Controls, Flight, Progress};
use super::floating::Floating;
use super::identity_card::identity_card;
use super::keys::action_of;
use super::keys::as_punctuation;
use super::labels::label_the_rarest;
use super::marks::mark_the_grid;
use super::minimap::minimap;
use super::navigator::{Framing, Navigator, Tracking};
use super::notices::{NoticeKind, Notices};
use super::order::{Answer, Order};
use super::palette::Palette;
use super::panels::Panels;
use super::pointer::{Pointer, Reach};
use super::purpose::Purpose;
use super::quitting::Quitting;
use super::softening::frame_weight;
use super::steering::steer;
use super::style::follow_theme;
use super::toolbar::toolbar;
use super::widgets::GAP;
use super::wiring::Actions;
use crate::analysis::RecentFrames;
use crate::app::settings::Settings;
use crate::engine::EngineChoice;
use crate::formats::RuleFinder;
use crate::journal::PastJournal;
use crate::life::Cells;
use crate::life::rule_like;
use crate::life::{Generation, Point, Soup};
use crate::runner::{Event, Options, Request, Speed, Status};
use crate::view::SLANT;
use crate::view::{Camera, Look, Resolution, Scene};
use crate::world::{Change, Command};

pub(crate) struct Overlay {
    pub(super) navigator: Navigator,
    pub(super) panels: Panels,
    editor: Editor,
    explorer: Explorer,
    pointer: Pointer,
    notices: Notices,
    bottom_bar: BottomBar,
    quitting: Quitting,
    flight: Option<Flight>,
    chooser: FileChooser,
    palette: Option<Palette>,
    shows_comments: bool,
    speed: Speed,
    /// What the GPU has been found to have room for, whatever the budget.
    keyframe_limit: u64,
    is_hidden: bool,
    /// The cell under the keyboard's cursor, or else under the pointer.
    hovered: Option<Point>,
    has_many_states: bool,
    /// Text that is on its way to the clipboard.
    copied: Option<String>,
    frames: RecentFrames,
    blend: f32,
    minimap_texture: egui::TextureId,
    minimap_size: Option<Resolution>,
    /// What the runner was last told.
    told: Option<Options>,
    orders: Vec<Order>,
}

impl Overlay {
    pub fn new(settings: &Settings) -> Self {
        Self {
            navigator: Navigator::default(),
            panels: Panels::new(settings),
            editor: Editor::default(),
            explorer: Explorer::default(),
            pointer: Pointer::default(),
            notices: Notices::default(),
            bottom_bar: BottomBar::default(),
            quitting: Quitting::default(),
            flight: None,
            chooser: FileChooser::default(),
            palette: None,
            shows_comments: true,
            speed: Speed::default(),
            keyframe_limit: u64::MAX,
            is_hidden: false,
            hovered: None,
            has_many_states: false,
            copied: None,
            frames: RecentFrames::default(),
            blend: 1.0,
            minimap_texture: egui::TextureId::default(),
            minimap_size: None,
            told: None,
            orders: Vec::new(),
        }
    }

    /// For a picture or a benchmark: a given view, and no hint or comments in front of it.
    pub fn unattended(camera: Camera, look: Look, speed: Speed) -> Self {
        let mut overlay = Self {
            speed,
            ..Self::new(&Settings { theme: look.theme, grid_lines: look.grid_lines, ..Settings::default() })
        };
        overlay.panels.view.shows_activity = look.activity;
        overlay.panels.view.shows_hexagons = !look.keeps_squares;
        overlay.navigator.cut_to(Framing::Exactly(camera));
        overlay.notices.shows_hint = false;
        overlay.shows_comments = false;
        overlay
    }

    /// Puts what the panels have chosen into the settings.
    pub fn store_in(&self, settings: &mut Settings) {
        let Panels { view, world, file, .. } = &self.panels;
        settings.theme = view.theme;
        settings.grid_lines = view.grid_lines;
        settings.minimap = view.minimap;
        settings.soften_flashing = view.soften_flashing;
        settings.keyframe_mib = world.keyframe_mib;
        settings.recent_files.clone_from(&file.recent_files);
        settings.flights.clone_from(&self.panels.flights.results);
    }

    pub fn offer(&mut self, past_journals: Vec<PastJournal>, offers_newest: bool) {
        if offers_newest {
            self.notices.offer = past_journals.first().cloned();
        }
        self.panels.file.past_journals = past_journals;
    }

    /// Starts on the whole grid, and closes in on a place.
    pub fn glide_to(&mut self, cell: Point) {
        self.navigator.glide_to(cell);
    }

    pub fn choose_engine(&mut self, choice: EngineChoice) {
        self.panels.world.engine = choice;
    }

    pub fn set_rule_finder(&mut self, rules: RuleFinder) {
        self.panels.browse.rules = rules;
    }

    /// The window system passes no dropped file on.
    pub fn expect_no_drops(&mut self) {
        self.panels.file.takes_drops = false;
    }

    /// An error that stays until it is dismissed.
    pub fn warn(&mut self, text: String) {
        self.notices.add(text, NoticeKind::Lasting);
    }

    pub fn set_shader_error(&mut self, error: Option<String>) {
        self.notices.shader_error = error;
    }

    pub fn hear(&mut self, event: Event) {
        match event {
            Event::Note(text) => self.notices.add(text, NoticeKind::Note),
            Event::Dropped { message, loses_work: false } => self.notices.add(message, NoticeKind::Note),
            Event::Error(text) | Event::Dropped { message: text, .. } => {
                // Nobody could read it if the window went.
                self.quitting.call_off();
                self.panels.flights.unchecked = None;
                self.notices.add(text, NoticeKind::Error);
            }
            Event::Copied(text) => self.copied = Some(text),
            Event::Floating(pattern) => self.float(pattern),
            Event::Lifted(rect, cells) => self.editor.take_lifted(rect, cells),
            Event::Picked(state) => {
                self.editor.tool = Tool::Draw;
                if state > 0 {
                    self.editor.state = state;
                }
            }
            Event::FoundArchive(path) => {
                self.panels.browse.enter(path);
                self.panels.toggle(PanelKind::Browse, true);
            }
            Event::NotMoved(rect) | Event::Selected(rect) => self.editor.selection = Some(rect),
            Event::UsedFile(path) => {
                self.panels.file.note_file(&path);
                self.panels.browse.note_file(&path);
            }
            Event::Replaced => {
                self.notices.withdraw_undo();
                self.notices.add("That pattern has replaced the world.".to_owned(), NoticeKind::Undoable);
            }
            Event::Loaded(bounds) => {
                // Another pattern may be gone in a moment at the last one's step.
                self.speed = self.speed.min(Speed::FULL);
                self.editor.floating.take_if(|floating| floating.lifted_from.is_some());
                self.editor.selection = None;
                self.navigator.cut_to(bounds.map_or(Framing::Opening, Framing::Pattern));
            }
            Event::Resumed(camera, left) => {
                self.editor.selection = None;
                self.notices.offer = None;
                self.navigator.cut_to(camera.map_or(Framing::Opening, Framing::Exactly));
                if let Some(left) = left {
                    self.panels.file.note_left(left);
                }
            }
            Event::HotSpot(cell) => self.navigator.fly_to(Framing::Spot(cell)),
            Event::Identified(sighting) => self.explorer.sighting = sighting,
            Event::Counted(census) => self.explorer.set_census(census),
            Event::Picture(picture) => self.panels.world.soup.set_picture(picture),
            Event::Verified(cells) => {
                self.panels.frames.verified = Some(cells);
                self.panels.flights.cells_were_checked();
            }
        }
    }

    /// The system's file dialog has closed.
    pub fn answer(&mut self, answer: Answer, status: &Status) {
        if let Some((purpose, path)) = self.chooser.answer(answer) {
            self.use_file(purpose, path, status);
        }
    }

    /// Quits as soon as nothing would be lost, and asks meanwhile.
    pub fn ask_to_quit(&mut self) {
        if self.quitting.ask() {
            self.orders.push(Order::Quit);
        }
    }

    pub fn is_quitting(&self) -> bool {
        self.quitting.is_wanted()
    }

    pub fn set_surroundings(&mut self, view: Resolution, minimap_texture: egui::TextureId) {
        self.navigator.view = view;
        self.minimap_texture = minimap_texture;
    }

    pub fn show(&mut self, ui: &mut Ui, status: &Status) {
        let (context, actions) = (&ui.ctx().clone(), &mut Actions::default());
        follow_theme(context, self.panels.view.theme);
        self.panels.world.follow(status);
        self.speed = self.speed.min(Speed::fastest_on(status.grid));
        self.editor.follow(status);
        self.navigator.slant = if self.panels.view.look().shows_hexagons(status.rule) { SLANT } else { 0.0 };
        self.has_many_states = status.rule.states() > 2;
        if let Some(text) = self.copied.take() {
            context.copy_text(text);
        }

        self.hovered = self.editor.cursor.or(self.pointer.hovered_cell(context, &self.navigator));
        self.take_input(context, status);
        self.navigator.pans_with_arrows = !self.editor.takes_arrows();
        self.panels.browse.take_steps(context, actions);
        self.fly(context, status);
        self.explorer.advance(context, &mut self.navigator, status, actions);
        self.navigator.advance(context, status, self.pointer.drag.is_some());
        mark_the_grid(ui, &self.editor, self.explorer.sighting.as_deref(), &self.pointer, &self.navigator, status);
        let room = self.lay_out(context, status, actions);
        label_the_rarest(ui, &self.explorer, &self.navigator, status, room);
        self.panels.frames.keep_recording(context, status, actions);
        if self.navigator.tracking != Tracking::Ship && status.followed.is_some() && status.backlog.is_empty {
            actions.ask(Request::Follow(None));
        }
        // The status knows nothing yet of what this frame asks for.
        if self.orders.is_empty() && self.quitting.show(context, status, actions) {
            self.orders.push(Order::Quit);
        }
        if self.act_on(actions, status) || !self.orders.is_empty() {
            context.request_repaint();
        }

        self.blend = if self.panels.view.soften_flashing { frame_weight(context, self.speed, status) } else { 1.0 };
        let options = self.options();
        if self.told.replace(options) != Some(options) {
            self.orders.push(Order::Configure(options));
        }
    }

    pub fn scene(&self) -> Scene {
        Scene { blend: self.blend, ..Scene::new(self.navigator.camera, self.navigator.view, self.panels.view.look()) }
    }

    pub fn minimap_size(&self) -> Option<Resolution> {
        self.minimap_size
    }

    pub fn options(&self) -> Options {
        Options {
            speed: self.speed,
            is_suspended: self.chooser.is_for_saving_cells(),
            shows_activity: self.scene().needs_activity(),
            pauses_when_settled: self.panels.measure.pauses_when_settled,
            keyframe_budget: self.keyframe_limit.min(u64::from(self.panels.world.keyframe_mib) << 20),
            engine: self.panels.world.engine,
            pointed_at: self.hovered.filter(|_| self.has_many_states),
            selection: self.editor.selection.filter(|_| self.pointer.drag.is_none()),
            camera: self.navigator.settled_camera(),
        }
    }

    /// Has the runner drop half of its keyframes. Returns whether it has any.
    pub fn give_up_keyframes(&mut self, status: &Status) -> bool {
        let (count, bytes) = status.keyframe_usage;
        self.keyframe_limit = self.keyframe_limit.min(bytes / 2);
        count > 0
    }

    pub fn vsync(&self) -> bool {
        !self.panels.frames.ignores_vsync
    }

    pub fn presented(&mut self, now: Instant, generation: Generation) {
        self.frames.push(now);
        self.panels.frames.presented(now, generation);
        if let Some(flight) = &mut self.flight {
            flight.presented(now, generation);
        }
    }

    pub fn take_orders(&mut self) -> Vec<Order> {
        std::mem::take(&mut self.orders)
    }

    fn flight_and_controls(&mut self) -> (&mut Option<Flight>, Controls<'_>) {
        let vsync = self.vsync();
        (
            &mut self.flight,
            Controls { navigator: &mut self.navigator, speed: &mut self.speed, orders: &mut self.orders, vsync },
        )
    }

    fn toggle_flight(&mut self, status: &Status) {
        let (slot, controls) = self.flight_and_controls();
        match slot.take() {
            Some(flight) => flight.end(controls, status),
            None => *slot = Some(Flight::start(controls, status)),
        }
    }

    fn fly(&mut self, context: &Context, status: &Status) {
        let (time, (flight, controls)) = (context.input(|input| input.time), self.flight_and_controls());
        match flight.as_mut().map(|flight| flight.advance(time, &controls, status)) {
            Some(Progress::At(camera)) => {
                self.navigator.cut_to(Framing::Exactly(camera));
                context.request_repaint();
            }
            Some(Progress::Ended(result)) => {
                self.panels.flights.unchecked = Some(result);
                self.orders.push(Order::World(Request::Verify));
                self.toggle_flight(status);
            }
            Some(Progress::Disturbed) => {
                self.hear(Event::Note(
                    "The flight was stopped, because the world, its speed or the window changed.".to_owned(),
                ));
                self.toggle_flight(status);
            }
            None => {}
        }
        self.panels.flights.share_done = self.flight.as_ref().map(|flight| flight.share_done(time));
    }

    /// Takes keys and pointer in the order that they came, however slow the frame was.
    fn take_input(&mut self, context: &Context, status: &Status) {
        // While a control has the keyboard, the keys are its own.
        let (has_keyboard, actions) =
            (!context.egui_wants_keyboard_input() && self.palette.is_none(), &mut Actions::default());
        let events = context.input(|input| input.events.clone());
        for (index, event) in events.iter().enumerate() {
            if is_deliberate(event) {
                self.navigator.end_glide();
            }
            let punctuation = index.checked_sub(1).and_then(|before| as_punctuation(&events[before], event));
            let was_an_edit = has_keyboard && self.edit_by_key(event, context, status, actions);
            let reach =
                &mut Reach { navigator: &mut self.navigator, editor: &mut self.editor, grid: status.grid, actions };
            match action_of(punctuation.as_ref().unwrap_or(event)) {
                _ if was_an_edit => self.notices.shows_hint = false,
                Some(action)
                    if has_keyboard || action.is_global() || (action == Action::Escape && self.palette.is_some()) =>
                {
                    actions.push(action)
                }
                _ if self.pointer.take(event, context, reach) => {
                    self.notices.shows_hint = false;
                    self.explorer.interrupt();
                }
                _ => {}
            }
            self.act_on(actions, status);
        }
        if let Some(file) = context.input(|input| input.raw.dropped_files.last().map(|file| file.path().to_owned())) {
            self.use_file(Purpose::Open, file, status);
        }
    }

    /// Returns whether the event was an arrow or an Enter that the editor has taken.
    fn edit_by_key(&mut self, event: &egui::Event, context: &Context, status: &Status, actions: &mut Actions) -> bool {
        match (event, arrow_of(event)) {
            (_, Some((by, modifiers))) if self.editor.takes_arrows() => {
                let moved = self.editor.nudge(by, modifiers, self.navigator.middle(), status.grid, actions);
                self.navigator.keep_in_view(moved, context);
            }
            (egui::Event::Key { key: egui::Key::Enter, pressed: true, modifiers, repeat, .. }, _)
                if self.editor.awaits_confirming() && !repeat =>
            {
                self.editor.confirm(modifiers.shift, status.grid, actions)
            }
            _ => return false,
        }
        true
    }

    fn float(&mut self, cells: Cells) {
        self.editor.floating = Floating::paste(cells, self.hovered.unwrap_or(self.navigator.middle()));
    }

    /// Asks for another world, and says how to get this one back.
    fn replace_world(&mut self, order: Order, what: &str) {
        self.orders.push(order);
        self.notices.withdraw_undo();
        self.notices.add(what.to_owned(), NoticeKind::Undoable);
    }

    /// Returns the room that the bars leave.
    fn lay_out(&mut self, context: &Context, status: &Status, actions: &mut Actions) -> egui::Rect {
        self.minimap_size = None;
        self.panels.view.tracking = self.navigator.tracking;
        let mut room = context.content_rect().shrink(GAP);
        let mut notices_top = room.top();
        if !self.is_hidden {
            let figures =
                ViewFigures { zoom: self.navigator.camera.zoom, fps: self.frames.fps(), hovered: self.hovered };
            room.min.y =
                toolbar(context, &mut self.speed, self.editor.tool, self.panels.open, status, room, actions) + GAP;
            room.max.y = self.bottom_bar.show(context, &figures, status, room, actions) - GAP;
            room.max.x =
                self.panels.show(context, status, &self.explorer, self.editor.selection.is_some(), room, actions);
            if self.panels.view.minimap {
                self.minimap_size = minimap(context, self.minimap_texture, &mut self.navigator, status, room);
            }
            notices_top = editing_bar(context, &mut self.editor, self.pointer.drag.is_some(), status, room, actions);
            if self.shows_comments {
                room.min.x = comments_card(context, status, room.with_min_y(notices_top), actions);
            }
        }
        self.explorer.sighting.take_if(|sighting| !identity_card(context, &sighting.identity, room, actions));
        self.navigator.set_room(room, context);
        self.notices.show(context, status, !self.quitting.is_asking(), room.with_min_y(notices_top), actions);
        self.chooser.show(context, actions);
        self.palette.take_if(|palette| !palette.show(context, actions));
        room
    }

    /// Returns whether there were any.
    fn act_on(&mut self, actions: &mut Actions, status: &Status) -> bool {
        let mut has_acted = false;
        while let Some(action) = actions.pop() {
            self.act(action, status, actions);
            has_acted = true;
        }
        self.notices.shows_hint &= !has_acted;
        has_acted
    }

    fn act(&mut self, action: Action, status: &Status, actions: &mut Actions) {
        let (view, navigator, density) = (&mut self.panels.view, &mut self.navigator, self.panels.world.soup.density());

        match action {
            Action::PlayOrPause => self.orders.push(Order::PlayOrPause),
            Action::StepForward => actions.ask(Request::Apply(Command::Advance(1))),
            Action::StepBack => actions.ask(Request::StepBack),
            Action::Faster => self.speed = self.speed.faster().min(Speed::fastest_on(status.grid)),
            Action::ToggleHyperspeed if !status.grid.is_open() => {
                actions.push(Action::ShowNote("Hyperspeed needs an open plane.".to_owned()))
            }
            Action::ToggleHyperspeed => {
                self.speed = if self.speed == Speed::HYPER { Speed::default() } else { Speed::HYPER }
            }
            Action::Slower => self.speed = self.speed.slower(),
            Action::BackToStart => actions.ask(Request::Apply(Command::Seek(status.start))),
            Action::NewSoup => match self.panels.world.new_soup(status) {
                Ok(change) => self.replace_world(Order::World(change.into()), "A new soup has replaced the world."),
                Err(error) => actions.show_error(&error),
            },
            Action::ClearGrid => self.replace_world(
                Order::World(Change::uniform_soup(status.grid, status.rule, Soup::EMPTY).into()),
                "The grid has been cleared.",
            ),
            Action::Restart => {
                self.replace_world(Order::World(Request::Restart), "This is now generation 0 of a new run.")
            }
            Action::RandomRule => actions.ask(Change::SetRule(rule_like(status.rule, &mut fastrand::Rng::new()))),
            Action::SuggestDensity(density) => self.panels.world.soup.set_density(density),
            Action::OpenPalette | Action::AskForCell => self.palette = Some(Palette::new(action == Action::AskForCell)),
            Action::GoToCell(cell) => {
                self.editor.go_to(cell);
                navigator.fly_to(Framing::Spot(cell));
            }
            Action::ToggleComments if status.about.comments.is_empty() => {
                actions.push(Action::ShowNote("This world has no comments.".to_owned()))
            }
            Action::ToggleComments => self.shows_comments ^= true,
            Action::Browse(places) => self.panels.browse.step(places),

            Action::Steer(steering) => {
                self.explorer.interrupt();
                steer(steering, navigator, &mut self.editor.selection, status, actions);
            }
            Action::ToggleActivity => view.shows_activity ^= true,
            Action::NextTheme => view.theme = view.theme.next(),
            Action::ToggleGridLines => view.grid_lines ^= true,
            Action::ToggleOverlay => {
                self.is_hidden ^= true;
                if self.is_hidden {
                    self.hear(Event::Note("H brings the controls back.".to_owned()));
                }
            }
            Action::ToggleFullScreen => self.orders.push(Order::ToggleFullScreen),
            Action::TogglePanel(panel) | Action::ClickPanel(panel) => {
                self.panels.toggle(panel, action == Action::TogglePanel(panel));
                self.is_hidden = false;
            }

            Action::Edit(editing) => self.editor.act(editing, density, status, actions),
            Action::Explore(exploring) => {
                let field = Field {
                    navigator,
                    selection: &mut self.editor.selection,
                    hovered: self.hovered,
                    open_panel: &mut self.panels.open,
                    status,
                };
                self.explorer.act(exploring, field, actions);
            }
            Action::Undo => actions.ask(Request::Apply(Command::Undo)),
            Action::Redo => actions.ask(Request::Apply(Command::Redo)),
            Action::Paste => self.orders.push(Order::Paste),
            Action::Float(pattern) => self.float(pattern),
            Action::Escape if self.flight.is_some() => self.toggle_flight(status),
            Action::ToggleFlight => self.toggle_flight(status),
            Action::Escape => self.escape(status),
            Action::StopWork => self.orders.push(Order::StopWork),

            Action::Open => self.choose_file(Purpose::Open),
            Action::Save => self.choose_file(Purpose::SaveWorld),
            Action::ChooseFile(purpose) => self.choose_file(purpose),
            Action::UseFile(purpose, path) => {
                self.chooser.close_prompt();
                self.use_file(purpose, path, status);
            }
            Action::OpenClipboard => self.orders.push(Order::OpenClipboard),
            Action::Resume => match self.panels.file.other_journals(status).next() {
                Some(journal) => actions.ask(Request::Resume(journal.path.clone())),
                None => actions.push(Action::ShowNote("There is no earlier world.".to_owned())),
            },
            Action::Quit => self.ask_to_quit(),

            Action::Ask(request) => self.ask(request),
            Action::ShowNote(text) => self.hear(Event::Note(text)),
            Action::ShowError(text) => self.hear(Event::Error(text)),
        }
    }

    /// The strokes of one frame go out as one request.
    fn ask(&mut self, request: Request) {
        if matches!(
            request,
            Request::Apply(Command::Change(_) | Command::Undo | Command::Redo) | Request::Draw(_) | Request::Place(_)
        ) {
            self.notices.withdraw_undo();
        }
        let unabsorbed = match self.orders.last_mut() {
            Some(Order::World(last)) => last.absorb(request),
            _ => Some(request),
        };
        self.orders.extend(unabsorbed.map(Order::World));
    }

    /// Closes or stops whatever is foremost.
    fn escape(&mut self, status: &Status) {
        if self.palette.take().is_some() || self.quitting.call_off() || self.chooser.close_prompt() {
            return;
        }
        if status.backlog.busy.is_some() {
            self.orders.push(Order::StopWork);
        } else if !self.explorer.let_go() && !self.editor.let_go() {
            self.panels.open = None;
            self.is_hidden = false;
            self.notices.dismiss();
        }
    }

    fn choose_file(&mut self, purpose: Purpose) {
        if !self.chooser.begin(purpose) {
            return self.hear(Event::Note("A file dialog is open already, perhaps behind this window.".to_owned()));
        }

        self.orders.push(Order::Dialog(purpose));
    }

    fn use_file(&mut self, purpose: Purpose, chosen: PathBuf, status: &Status) {
        let subjects = Subjects {
            selection: self.editor.selection,
            scene: self.scene(),
            panels: &self.panels,
            explorer: &self.explorer,
            status,
        };
        match file_request(purpose, chosen, &subjects) {
            Ok(request) => self.ask(request),
            Err(error) => self.hear(Event::Error(format!("{error:#}"))),
        }
    }
}

/// Whether an event is the user's doing. Merely moving the pointer is not.
fn is_deliberate(event: &egui::Event) -> bool {
    use egui::Event::{Key, MouseWheel, PointerButton, Touch, Zoom};
    matches!(
        event,
        Key { pressed: true, .. } | PointerButton { pressed: true, .. } | MouseWheel { .. } | Zoom(_) | Touch { .. }
    )
}
