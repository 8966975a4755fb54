//! Holds the parts of the overlay, and lays them out.

mod acting;
mod flying;
mod hearing;
mod input;

use std::time::Instant;

use egui::{Context, Ui};

use super::bottom_bar::{BottomBar, ViewFigures};
use super::chooser::FileChooser;
use super::comments::comments_card;
use super::editing_bar::editing_bar;
use super::editor::Editor;
use super::explorer::Explorer;
use super::flight::Flight;
use super::highlights::mark_the_grid;
use super::identity_card::identity_card;
use super::labels::label_the_rarest;
use super::minimap::minimap;
use super::navigator::{Framing, Navigator, Tracking};
use super::notices::{NoticeKind, Notices};
use super::order::{Answer, Order};
use super::palette::Palette;
use super::panels::Panels;
use super::pointer::Pointer;
use super::quitting::Quitting;
use super::softening::frame_weight;
use super::style::follow_theme;
use super::toolbar::toolbar;
use super::widgets::GAP;
use super::wiring::Actions;
use crate::analysis::RecentFrames;
use crate::app::settings::Settings;
use crate::engine::EngineChoice;
use crate::formats::RuleFinder;
use crate::journal::PastJournal;
use crate::life::{Generation, Point};
use crate::runner::{Options, Query, Request, Speed, Status};
use crate::view::{Camera, Look, Resolution, SLANT, Scene};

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
        if self.navigator.tracking != Tracking::Ship && status.measured.followed.is_some() && status.backlog.is_empty {
            actions.ask(Request::Query(Query::Follow(None)));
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
        let (count, bytes) = status.storage.keyframe_usage;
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
                // A short card leaves the cells under it in view, and notices go there too.
                match comments_card(context, status, room.with_min_y(notices_top), actions) {
                    Some(card) if card.height() > room.height() / 4.0 => room.min.x = card.right() + GAP,
                    Some(card) => notices_top = card.bottom() + GAP,
                    None => {}
                }
            }
        }
        self.explorer.sighting.take_if(|sighting| !identity_card(context, &sighting.identity, room, actions));
        self.navigator.set_room(room, context);
        self.notices.show(context, status, !self.quitting.is_asking(), room.with_min_y(notices_top), actions);
        self.chooser.show(context, actions);
        self.palette.take_if(|palette| !palette.show(context, actions));
        room
    }
}
