//! A whole workspace, with real worlds and journals, driven by the labels of its controls.

mod bars;
mod benchmark;
mod building;
mod editing;
mod exploring;
mod files;
mod panels;
mod scripts;
mod search;
mod tabs;

use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::{Key, Modifiers, Pos2, Role};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};
use tempfile::TempDir;

use super::{EarlierWorlds, WindowRequest, Workspace};
use crate::app::commands::FilePurpose;
use crate::app::dialogs::DialogAnswer;
use crate::app::settings::Settings;
use crate::app::tab::{Content, PendingWorld, Resources, WorldTab};
use crate::app::widgets::install_style;
use crate::formats::{library, start_of};
use crate::gpu::Gpu;
use crate::gpu::testing::{gpu, own_gpu};
use crate::journal::Folder;
use crate::life::{Grid, Point, Rect, Rule, Soup};
use crate::runner::{FileRequest, Request, Status};
use crate::world::{Change, Command};

const CTRL: Modifiers = Modifiers::COMMAND;
const SHIFT: Modifiers = Modifiers::SHIFT;

struct Rig {
    /// The workspace is taken out only to be closed.
    harness: Harness<'static, Option<Workspace>>,
    home: Rc<TempDir>,
    clipboard: String,
    window_requests: Vec<WindowRequest>,
}

fn soup(size: &str) -> Change {
    Change::uniform_soup(
        Grid::torus(size.parse().unwrap()),
        Rule::life(),
        Soup { seed: 7, density: "0.3".parse().unwrap() },
    )
}

/// A pattern on an open plane, with its corner at 0,0.
fn pattern(rule: &str, body: &str) -> Change {
    Change::Load(start_of(format!("#CXRLE Pos=0,0\nx = 0, y = 0, rule = {rule}\n{body}")))
}

fn blank() -> Change {
    Change::uniform_soup(Grid::DEFAULT_PLANE, Rule::life(), Soup::EMPTY)
}

/// Whether every request is done, and a paused world has been counted since.
fn is_at_rest(status: &Status) -> bool {
    status.backlog.is_empty && (status.pace.is_running || status.measured.present_count.is_some())
}

/// Starting a rig, and letting time pass.
impl Rig {
    fn new(first: Change) -> Self {
        Self::on(gpu(), first)
    }

    fn on(gpu: Arc<Gpu>, first: Change) -> Self {
        Self::start(gpu, Rc::new(tempfile::tempdir().unwrap()), Settings::default(), first, true)
    }

    fn start(gpu: Arc<Gpu>, home: Rc<TempDir>, settings: Settings, first: Change, was_asked_for: bool) -> Self {
        let journals = Some(Folder(home.path().join("journals")));
        let stamps = Some(home.path().join("stamps"));
        let earlier = EarlierWorlds::find(journals.as_ref(), &settings);
        let [scripts, script_data, searches] =
            ["scripts", "script-data", "searches"].map(|name| Some(home.path().join(name)));
        let resources = Resources { journals, stamps, scripts, script_data, searches, ..Resources::on(gpu) };
        let mut workspace = Workspace::new(resources, settings, crate::app::measure_frames);
        workspace.open_first(PendingWorld::paused(first.into()), was_asked_for, earlier).unwrap();
        let harness = Harness::builder().with_size([800.0, 600.0]).with_step_dt(0.05).with_context_setup(install_style);
        let show = |ui: &mut egui::Ui, workspace: &mut Option<Workspace>| {
            workspace.as_mut().unwrap().show(ui, egui::TextureId::default())
        };
        let harness = harness.build_ui_state(show, Some(workspace));
        let mut rig = Self { harness, home, clipboard: String::new(), window_requests: Vec::new() };
        rig.settle();
        rig
    }

    /// Another window for the same user, which opens on a soup that was not asked for.
    fn restarted(self) -> Self {
        let home = self.home.clone();
        let settings = self.workspace().settings.clone();
        drop(self);
        Self::start(gpu(), home, settings, soup("64"), false)
    }

    fn frame(&mut self) {
        self.harness.step();
        for command in &self.harness.output().platform_output.commands {
            if let egui::OutputCommand::CopyText(text) = command {
                self.clipboard.clone_from(text);
            }
        }
        let window_requests = self.workspace_mut().take_window_requests();
        self.window_requests.extend(window_requests);
    }

    fn frames(&mut self, count: usize) {
        for _ in 0..count {
            self.frame();
        }
    }

    #[track_caller]
    fn until(&mut self, holds: impl Fn(&Self) -> bool) {
        let started = Instant::now();
        while !holds(self) {
            assert!(started.elapsed() < Duration::from_secs(60), "it never happened among {:?}", self.labels());
            std::thread::sleep(Duration::from_millis(2));
            self.frame();
        }
    }

    /// Runs frames until all that has been asked for is done, and what that asks for in turn. A running script only
    /// needs to have shown or asked something.
    #[track_caller]
    fn settle(&mut self) {
        for _ in 0..3 {
            self.frames(2);
            self.until(|rig| {
                let tabs = &rig.workspace().tabs;
                let is_waiting = |id| matches!(tabs.get(id).unwrap().content, Content::Pending(_));
                let are_idle = tabs.worlds().all(|world| world.is_open() && is_at_rest(&world.status));
                let scripts = &rig.workspace().scripts;
                match &scripts.running {
                    Some(script) => scripts.is_asking() || script.listens() || !script.message.is_empty(),
                    None => are_idle && tabs.closing.is_empty() && !tabs.in_view().into_iter().any(is_waiting),
                }
            });
        }
    }
}

/// Looking.
impl Rig {
    fn workspace(&self) -> &Workspace {
        self.harness.state().as_ref().unwrap()
    }

    fn workspace_mut(&mut self) -> &mut Workspace {
        self.harness.state_mut().as_mut().unwrap()
    }

    fn world(&self) -> &WorldTab {
        self.workspace().tabs.world().unwrap()
    }

    fn status(&self) -> &Status {
        &self.world().status
    }

    fn generation(&self) -> u64 {
        self.status().time.timeline.now
    }

    fn titles(&self) -> Vec<String> {
        self.workspace().tabs.list.iter().map(|tab| tab.title()).collect()
    }

    fn path(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    fn shows(&self, part: &str) -> bool {
        self.harness.query_all_by_label_contains(part).next().is_some()
    }

    /// All the words on show.
    fn labels(&self) -> Vec<String> {
        let words = |node: egui_kittest::Node| node.accesskit_node().label().or(node.accesskit_node().value());
        self.harness.query_all_by(|_| true).filter_map(words).collect()
    }

    /// The live cells of the active world near 0,0, row by row.
    fn cells(&mut self) -> Vec<(i64, i64)> {
        let grid = self.status().grid;
        let near = if grid.is_open() { Rect::around(Point::default(), 1000, 1000) } else { grid.rect() };
        let path = self.path("cells.rle");
        self.world().send(Request::File(FileRequest::SaveSelection(path.clone(), near)));
        self.settle();
        let document = crate::formats::read(&std::fs::read(path).unwrap()).unwrap();
        let (pattern, corner) = document.pattern.spans_at(document.position.unwrap_or_default()).unwrap();
        let cells = pattern.spans().flat_map(|span| (span.x..span.end()).map(move |x| corner.offset(x, span.y)));
        cells.map(|cell| (cell.x, cell.y)).collect()
    }

    /// Where the middle of a cell is in the window.
    fn at(&self, x: i64, y: i64) -> Pos2 {
        self.world().navigator.position_of(Point::new(x, y), self.status().storage.extent, &self.harness.ctx)
    }
}

/// Acting as a user does. Each waits for what it has caused.
impl Rig {
    #[track_caller]
    fn click(&mut self, label: &str) {
        // A caption may read as its control does.
        let is_a_control = |node: &egui_kittest::Node| node.accesskit_node().role() != Role::Label;
        let control = || self.harness.query_all_by_label(label).rfind(is_a_control);
        control().unwrap_or_else(|| panic!("no control is called {label}")).scroll_to_me();
        self.frames(8);
        self.harness.query_all_by_label(label).rfind(is_a_control).unwrap().click();
        self.settle();
    }

    fn press(&mut self, modifiers: Modifiers, keys: &[Key]) {
        for &key in keys {
            self.harness.key_press_modifiers(modifiers, key);
            self.settle();
        }
    }

    fn key(&mut self, key: Key) {
        self.press(Modifiers::NONE, &[key]);
    }

    fn write(&mut self, text: &str) {
        self.harness.event(egui::Event::Text(text.to_owned()));
        self.settle();
    }

    #[track_caller]
    fn fill_in(&mut self, label: &str, text: &str) {
        let is_a_field = |node: &egui_kittest::Node| {
            matches!(node.accesskit_node().role(), Role::TextInput | Role::MultilineTextInput)
        };
        self.harness.query_all_by_label(label).find(is_a_field).unwrap_or_else(|| panic!("no field {label}")).focus();
        self.frames(2);
        self.harness.key_press_modifiers(CTRL, Key::A);
        self.write(text);
    }

    #[track_caller]
    fn enter(&mut self, label: &str, text: &str) {
        self.fill_in(label, text);
        self.key(Key::Enter);
    }

    /// Searches for some text, and takes the first hit.
    fn search(&mut self, text: &str) {
        self.press(CTRL, &[Key::K]);
        self.write(text);
        self.key(Key::Enter);
    }

    fn go_to_cell(&mut self, cell: &str) {
        self.key(Key::G);
        self.write(cell);
        self.key(Key::Enter);
        self.until(|rig| !rig.world().navigator.is_flying());
    }

    fn drag(&mut self, from: Pos2, to: Pos2) {
        self.harness.hover_at(from);
        self.harness.drag_at(from);
        self.harness.hover_at(to);
        self.settle();
        self.harness.drop_at(to);
        self.settle();
    }

    fn click_cell(&mut self, x: i64, y: i64) {
        self.drag(self.at(x, y), self.at(x, y));
    }

    /// Floats a pattern of the library, with its top-left corner at a cell.
    fn float(&mut self, name: &str, cell: &str) {
        self.press(SHIFT, &[Key::L]);
        self.write(name);
        self.key(Key::Enter);
        self.go_to_cell(cell);
    }

    fn place(&mut self, name: &str, cell: &str) {
        self.float(name, cell);
        self.key(Key::Enter);
    }

    /// Answers the system's file dialog.
    #[track_caller]
    fn choose(&mut self, purpose: FilePurpose, name: &str) {
        assert!(matches!(self.window_requests.pop(), Some(WindowRequest::Dialog(asked, _)) if asked == purpose));
        let path = self.path(name);
        self.workspace_mut().answer(DialogAnswer::Chosen(path));
        self.settle();
    }

    fn open(&mut self, name: &str) {
        self.press(CTRL, &[Key::O]);
        self.choose(FilePurpose::Open, name);
    }
}

impl Drop for Rig {
    fn drop(&mut self) {
        self.harness.state_mut().take().map(|workspace| workspace.close(Duration::ZERO));
    }
}
