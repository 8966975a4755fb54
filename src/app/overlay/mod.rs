//! The egui overlay. It reads a [`Status`], keeps the state of the view, and returns [`Order`]s;
//! it never touches the GPU or the world.

mod action;
mod bottom_bar;
mod files;
mod icons;
mod keys;
mod marks;
mod minimap;
mod navigator;
mod notices;
mod panels;
mod pointer;
mod style;
#[cfg(test)]
mod tests;
mod thumbnail;
mod toolbar;

use std::sync::Arc;
use std::time::Instant;

use super::frame_log::RecentFrames;
use super::settings::Settings;
use crate::journal::PastJournal;
use crate::life::{Generation, Pattern, Rect};
use crate::runner::{Event, Options, Request, Speed, Status};
use crate::view::{Camera, Look, Resolution, Scene};
use navigator::{Framing, Navigator, Tracking};
use notices::Notices;
use panels::{Forms, Panel};
use pointer::{Drag, Tool};

pub(crate) use files::Purpose;
pub(crate) use style::install_style;

/// What the overlay wants done.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Order {
    World(Request),
    Cancel,
    Dialog(Purpose),
    OpenClipboard,
    Paste,
    ToggleFullScreen,
    Quit,
}

pub(crate) struct Overlay {
    pub settings: Settings,
    pub speed: Speed,
    pub shows_activity: bool,
    pub shader_error: Option<String>,
    navigator: Navigator,
    is_hidden: bool,
    panel: Option<Panel>,
    forms: Forms,
    notices: Notices,
    /// Earlier journals, newest first.
    earlier: Vec<PastJournal>,
    /// The file that is being asked for, where the system has no dialog, and the path so far.
    prompt: Option<(Purpose, String)>,

    tool: Tool,
    brush: u16,
    drag: Option<Drag>,
    selection: Option<Rect>,
    floating: Option<Arc<Pattern>>,
    copied: Option<String>,

    frames: RecentFrames,
    blend: f32,
    minimap_texture: egui::TextureId,
    minimap_size: Option<Resolution>,
    /// What the runner was last told.
    told: (Option<Options>, Option<Camera>),
    orders: Vec<Order>,
}

impl Overlay {
    pub fn new(settings: Settings) -> Self {
        Self {
            settings,
            speed: Speed::default(),
            shows_activity: false,
            shader_error: None,
            navigator: Navigator::default(),
            is_hidden: false,
            panel: None,
            forms: Forms::default(),
            notices: Notices::default(),
            earlier: Vec::new(),
            prompt: None,
            tool: Tool::Pan,
            brush: 1,
            drag: None,
            selection: None,
            floating: None,
            copied: None,
            frames: RecentFrames::default(),
            blend: 1.0,
            minimap_texture: egui::TextureId::default(),
            minimap_size: None,
            told: (None, None),
            orders: Vec::new(),
        }
    }

    /// For a picture or a benchmark: a given view, and no hint for a newcomer.
    pub fn look_through(&mut self, camera: Camera) {
        self.navigator.cut_to(Framing::Exactly(camera));
        self.notices.shows_hint = false;
    }

    pub fn offer(&mut self, earlier: Vec<PastJournal>, offers_newest: bool) {
        self.notices.offer = earlier.first().filter(|_| offers_newest).cloned();
        self.earlier = earlier;
    }

    /// An error that stays until it is dismissed.
    pub fn warn(&mut self, text: String) {
        self.notices.add(text, notices::NoticeKind::Lasting);
    }

    pub fn hear(&mut self, event: Event) {
        match event {
            Event::Note(text) => self.notices.add(text, notices::NoticeKind::Note),
            Event::Error(text) => self.notices.add(text, notices::NoticeKind::Error),
            Event::Copied(text) => self.copied = Some(text),
            Event::Floating(pattern) => self.floating = Some(pattern),
            Event::UsedFile(path) => self.settings.note_file(&path),
            Event::Loaded(bounds) => {
                self.selection = None;
                self.navigator.cut_to(bounds.map_or(Framing::Opening, Framing::Pattern));
            }
            Event::Resumed(camera) => {
                (self.selection, self.notices.offer) = (None, None);
                self.navigator.cut_to(camera.map_or(Framing::Opening, Framing::Exactly));
            }
            Event::HotSpot(cell) => self.navigator.fly_to(Framing::Spot(cell)),
            Event::Verified(cells) => self.forms.frames.verified = Some(cells),
        }
    }

    pub fn set_surroundings(&mut self, view: Resolution, minimap_texture: egui::TextureId) {
        (self.navigator.view, self.minimap_texture) = (view, minimap_texture);
    }

    pub fn show(&mut self, ui: &mut egui::Ui, status: &Status) {
        let context = &ui.ctx().clone();
        style::follow_theme(context, self.settings.theme);
        self.forms.follow(status);
        self.selection = self.selection.and_then(|rect| pointer::selectable(rect, status.grid));
        if let Some(text) = self.copied.take() {
            context.copy_text(text);
        }

        self.take_input(context, status);
        self.navigator.advance(context, status, self.drag.is_some());
        self.mark_the_grid(ui, status);

        self.minimap_size = None;
        let mut room = context.content_rect().shrink(style::GAP);
        if !self.is_hidden {
            room.min.y = self.toolbar(context, status, room) + style::GAP;
            room.max.y = self.bottom_bar(context, status, room) - style::GAP;
            room.max.x = self.side_panel(context, status, room);
            self.minimap(context, status, room);
        }
        self.navigator.set_room(room, context);
        self.show_notices(context, status, room);
        self.path_prompt(context, status);
        self.keep_recording(context, status);

        self.blend = self.softening(context, status);
        self.tell_the_runner(context, status);
    }

    pub fn scene(&self) -> Scene {
        let look =
            Look { theme: self.settings.theme, activity: self.shows_activity, grid_lines: self.settings.grid_lines };
        Scene { blend: self.blend, ..Scene::new(self.navigator.camera, self.navigator.view, look) }
    }

    pub fn minimap_size(&self) -> Option<Resolution> {
        self.minimap_size
    }

    pub fn options(&self) -> Options {
        Options {
            speed: self.speed,
            shows_activity: self.shows_activity,
            pauses_when_settled: self.forms.measure.pauses_when_settled,
            keyframe_budget: u64::from(self.settings.keyframe_mib) << 20,
        }
    }

    pub fn vsync(&self) -> bool {
        !self.forms.frames.ignores_vsync
    }

    pub fn presented(&mut self, now: Instant, generation: Generation) {
        self.frames.push(now);
        self.forms.frames.presented(now, generation);
    }

    pub fn take_orders(&mut self) -> Vec<Order> {
        std::mem::take(&mut self.orders)
    }

    /// Takes keys and pointer in the order that they came, however slow the frame was.
    fn take_input(&mut self, context: &egui::Context, status: &Status) {
        // While a control has the keyboard, the keys are its own.
        let has_keyboard = !context.egui_wants_keyboard_input();
        for event in context.input(|input| input.events.clone()) {
            match keys::action_of(&event) {
                Some(action) if has_keyboard => self.act(action, status),
                _ => self.use_pointer(event, context, status),
            }
        }
        if let Some(file) = context.input(|input| input.raw.dropped_files.last().map(|file| file.path().to_owned())) {
            self.chosen(Purpose::Open, file, status);
        }
    }

    fn ask(&mut self, request: impl Into<Request>) {
        self.orders.push(Order::World(request.into()));
    }

    /// The weight of this frame against the last. Averaging over time keeps a strobing rule from
    /// flashing the window, and turns the flicker of high speeds into a blur.
    fn softening(&self, context: &egui::Context, status: &Status) -> f32 {
        let rate = self.speed.rate().unwrap_or(f64::INFINITY);
        let (seconds, most) = match status.is_running && self.settings.soften_flashing {
            true if status.rule.can_flash() && rate > 2.0 => (0.35, 0.15),
            true if rate > 60.0 && status.generations_per_second > 60.0 => (0.05, 0.6),
            _ => return 1.0,
        };
        (1.0 - (-context.input(|input| input.stable_dt) / seconds).exp()).min(most)
    }

    fn tell_the_runner(&mut self, context: &egui::Context, status: &Status) {
        if self.navigator.tracking != Tracking::Ship && status.followed.is_some() {
            self.ask(Request::Follow(None));
        }
        let (options, camera) = (self.options(), self.navigator.camera);
        if self.told.0.replace(options) != Some(options) {
            self.ask(Request::Configure(options));
            context.request_repaint();
        }
        if self.told.1.replace(camera) != Some(camera) {
            self.ask(Request::LookingAt(camera));
        }
    }
}
