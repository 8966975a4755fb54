//! All that a window shows besides the cells: the bars, the side panel, the dialogs and the notices.

use std::time::Instant;

use egui::{Context, Ui};

use super::chrome::Chrome;
use super::leaving::Leaving;
use super::notices::Notices;
use super::opening::spare_bytes;
use super::panes::show_panes;
use super::scripts::Scripts;
use crate::analysis::RecentFrames;
use crate::app::bars::{TopFacts, WorldFacts};
use crate::app::benchmark::BenchmarkTab;
use crate::app::commands::{Action, Actions, Section, SoupAction};
use crate::app::dialogs::{DialogFacts, Dialogs, FileChooser};
use crate::app::panels::{SideFacts, Stamps};
use crate::app::settings::Settings;
use crate::app::tab::{Resources, Tab, Tabs, WorldTab};
use crate::app::view_settings::ViewSettings;
use crate::app::widgets::GAP;
use crate::journal::PastJournal;
use crate::runner::{Event, Status};

pub(super) struct Controls {
    pub view: ViewSettings,
    pub chrome: Chrome,
    pub dialogs: Dialogs,
    pub chooser: FileChooser,
    pub notices: Notices,
    pub leaving: Leaving,
    stamps: Stamps,
    frames: RecentFrames,
    /// Whether a field had the keyboard at the end of the last frame. By the start of this one, Escape has taken it away.
    had_focus: bool,
}

/// What the controls show and work on.
pub(super) struct Contents<'a> {
    pub tabs: &'a mut Tabs,
    /// The world that the bars show.
    pub shown: Option<&'a Status>,
    pub settings: &'a mut Settings,
    pub resources: &'a Resources,
    pub scripts: &'a mut Scripts,
    pub earlier: &'a [PastJournal],
    pub benchmark: &'a mut BenchmarkTab,
    /// The texture of the minimap, or of what the benchmark draws.
    pub inset: egui::TextureId,
}

impl Controls {
    pub fn new(settings: &Settings, resources: &Resources) -> Self {
        Self {
            view: ViewSettings::of(settings),
            chrome: Chrome::default(),
            dialogs: Dialogs::default(),
            chooser: FileChooser::default(),
            notices: Notices::default(),
            leaving: Leaving::default(),
            stamps: Stamps::of(resources),
            frames: RecentFrames::default(),
            had_focus: false,
        }
    }

    /// Starts the panels and the dialogs afresh, because their textures were on a device that has been lost.
    pub fn forget_textures(&mut self) {
        let before = std::mem::take(&mut self.chrome);
        self.chrome.side.recent = before.side.recent;
        self.dialogs = Dialogs::default();
    }

    pub fn has_a_dialog(&self) -> bool {
        self.dialogs.is_open() || self.chooser.is_open() || self.leaving.is_asking
    }

    /// Closes the foremost dialog, and returns whether there was one.
    pub fn close_dialog(&mut self) -> bool {
        self.dialogs.close() || self.leaving.call_off() || self.chooser.close_prompt()
    }

    /// Whether a dialog is about the present cells, so that the world must stand still.
    pub fn holds_the_world(&self) -> bool {
        self.chooser.is_for_saving_cells() || self.dialogs.holds_the_world()
    }

    /// Whether a field or a menu has the keyboard.
    pub fn has_the_keyboard(&self, context: &Context) -> bool {
        egui::Popup::is_any_open(context) || context.egui_wants_keyboard_input() || self.had_focus
    }

    pub fn end_frame(&mut self, context: &Context) {
        self.had_focus = context.text_edit_focused();
    }

    /// Counts a frame that has reached the screen.
    pub fn presented(&mut self, now: Instant, shown: Option<&Status>) {
        self.frames.push(now);
        if let Some(status) = shown {
            self.chrome.side.frames.presented(now, status.time.timeline.now);
        }
    }

    /// Lays out the whole window: the bars first, the active tab in the room that is left, and the dialogs on top.
    pub fn lay_out(&mut self, ui: &mut Ui, mut contents: Contents, actions: &mut Actions) {
        let shows_a_world = contents.tabs.active().is_none_or(Tab::is_for_a_world);
        if !self.view.hides_controls || !shows_a_world {
            self.top_bar(ui, contents.tabs, actions);
        }
        if !self.view.hides_controls && shows_a_world {
            self.world_controls(ui, &mut contents, actions);
        }
        let room = self.active_tab(ui, &mut contents, actions);
        self.overlays(ui.ctx(), room, contents, actions);
    }

    fn top_bar(&mut self, ui: &mut Ui, tabs: &Tabs, actions: &mut Actions) {
        let is_recording = self.chrome.side.frames.is_recording;
        let is_moving =
            |world: &WorldTab| world.status.pace.is_running || world.is_steered() || world.navigator.is_gliding();
        let fps = (is_recording || tabs.open_world().is_some_and(is_moving)).then(|| self.frames.fps());
        let facts = TopFacts { tabs, view: &self.view, side: self.chrome.side.open, fps, is_recording };
        self.chrome.top_bar(ui, &facts, actions);
    }

    /// The bars at the bottom, and the side panel.
    fn world_controls(&mut self, ui: &mut Ui, contents: &mut Contents, actions: &mut Actions) {
        let Contents { tabs, shown, settings, resources, scripts, earlier, .. } = contents;
        let world = tabs.open_world();
        if let Some(status) = shown {
            let facts = WorldFacts {
                gpu: &resources.gpu,
                spare_bytes: spare_bytes(tabs),
                density: self.chrome.side.soup.soup.density,
                hovered: world.and_then(|world| world.hovered),
            };
            self.chrome.bottom_bars(ui, status, world.map(|world| world.speed).unwrap_or_default(), &facts, actions);
        }
        let facts = SideFacts {
            tab: world.map(|world| (tabs.active_id(), world)),
            resources,
            settings,
            stamps: &mut self.stamps,
            scripts: scripts.facts(),
            earlier,
            vsync: self.view.vsync,
        };
        self.chrome.side_panel(ui, facts, actions);
    }

    /// Returns the room that a notice may take.
    fn active_tab(&mut self, ui: &mut Ui, contents: &mut Contents, actions: &mut Actions) -> egui::Rect {
        let Contents { tabs, settings, resources, benchmark, inset, .. } = contents;
        let room = ui.available_rect_before_wrap().shrink(GAP);
        if tabs.shows_benchmark() {
            benchmark.ui(ui, &settings.benchmarks, &settings.flights, *inset, actions);
        } else if let Some(search) = tabs.search_mut() {
            self.notices.shows_hint = false;
            search.ui(ui, resources.for_a_search(), actions);
        } else {
            return show_panes(ui, tabs, &self.view, *inset, self.chrome.side.shows(Section::Object), actions);
        }
        room
    }

    /// The notices, and whichever dialog is open.
    fn overlays(&mut self, context: &Context, room: egui::Rect, contents: Contents, actions: &mut Actions) {
        let Contents { tabs, settings, scripts, earlier, .. } = contents;
        let status = tabs.world().map(|world| &world.status);
        self.notices.show(context, status, scripts.running.as_ref(), !self.leaving.is_asking, room, actions);
        let tab = tabs.open_world();
        let facts = DialogFacts {
            tab,
            look: tab.map_or(self.view.look, |tab| self.view.look.with_style(tab.style)),
            stamps: &mut self.stamps,
            scripts: &mut scripts.files,
            recent_files: &settings.recent_files,
            earlier,
        };
        self.dialogs.show(context, facts, actions);
        scripts.show_question(context, actions);
        self.chooser.show(context, actions);
    }

    /// Shows what a runner has reported. `other_tab` is the title of its tab, unless that is the active one.
    pub fn show_event(&mut self, event: Event, other_tab: Option<String>, actions: &mut Actions) {
        let named = |text: String| other_tab.as_ref().map_or(text.clone(), |title| format!("{title}: {text}"));
        match event {
            Event::Note(text) | Event::Dropped { message: text, loses_work: false } => self.notices.note(&named(text)),
            Event::Error(text) | Event::Dropped { message: text, .. } => {
                // Nobody could read it if the window went.
                self.leaving.call_off();
                self.notices.error(&named(text));
            }
            Event::Warning(text) => self.notices.warning(&named(text)),
            Event::Copied(text) => actions.push(Action::CopyText(text)),
            Event::FoundArchive(path) => {
                self.chrome.side.browse.enter(path);
                actions.push(Action::Show(Section::Folder));
            }
            Event::UsedFile(path) => {
                self.chrome.side.browse.note_file(&path);
            }
            Event::ChangedOnDisk(path) => {
                self.leaving.call_off();
                self.dialogs.ask_to_overwrite(path);
            }
            Event::StampKept => {
                self.stamps.note_change();
                self.notices.note("The stamp is at the top of the library.");
            }
            Event::Picture(picture) => {
                self.chrome.side.soup.set_picture(picture);
                actions.push(Action::Soup(SoupAction::AsSet));
            }
            Event::Preview(images) => self.dialogs.export.set_preview(images),
            Event::Measured(sighting) => self.dialogs.export.set_sighting(sighting),
            Event::Verified(cells) => self.chrome.side.frames.verified = Some(cells),
            // A tab takes the others itself.
            _ => {}
        }
    }
}
