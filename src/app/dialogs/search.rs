//! The one search, over commands, settings, rules, patterns and files. It also takes a cell, a generation, a rule or a
//! size as it is written.

use std::path::Path;

use egui::{Context, Ui};

use crate::app::commands::{
    Action, Actions, CameraAction, DialogKind, FileAction, FilePurpose, GROUPS, ScriptAction, SoupAction, Stencil,
};
use crate::app::panels::{ScriptFile, Stamp, open_document, stencil_of};
use crate::app::widgets::{
    FileEntry, GAP, ListFilter, Listing, PATTERN_EXTENSIONS, colours, has_shift, line_of, list_row, long_list,
    parse_generation, small_note,
};
use crate::formats::library::ENTRIES;
use crate::formats::{Document, golly_folder};
use crate::journal::PastJournal;
use crate::life::{Grid, GridSize, PRESETS, Point, Rect, Rule};
use crate::runner::{Beginning, EditRequest, Request, Status};
use crate::support::{grouped, printable};
use crate::world::{Change, Command};

const ROW_HEIGHT: f32 = 28.0;
const MAX_ROWS: f32 = 11.0;

/// An installed Golly's patterns and rules, which are listed at the first search.
#[derive(Default)]
pub(super) struct Collections(Option<[Option<Listing>; 2]>);

impl Collections {
    fn files(&mut self, context: &Context) -> [Vec<&FileEntry>; 2] {
        let list = |(name, extensions)| golly_folder(name).map(|folder| Listing::with_subfolders(folder, extensions));
        let listings =
            self.0.get_or_insert_with(|| [("Patterns", PATTERN_EXTENSIONS), ("Rules", &["rule"][..])].map(list));
        listings.each_ref().map(|listing| {
            let entries = listing.as_ref().and_then(|listing| listing.entries(context)?.as_ref().ok());
            entries.into_iter().flatten().filter(|entry| !entry.is_folder).collect()
        })
    }
}

/// Where the search looks, besides the commands and what is built in.
pub(super) struct Places<'a> {
    pub collections: &'a mut Collections,
    pub stamps: &'a [Stamp],
    pub scripts: Vec<ScriptFile<'a>>,
    pub recent_files: &'a [String],
    pub earlier: &'a [PastJournal],
}

struct Hit<'a> {
    label: String,
    /// Its keys, or what kind of thing it is.
    note: String,
    rank: u8,
    choice: Choice<'a>,
}

enum Choice<'a> {
    Do(Action),
    /// Enter opens it, and Shift+Enter places it.
    Pattern(&'a Document, Stencil),
}

pub(super) struct SearchDialog {
    search: ListFilter,
    asks_for_a_cell: bool,
}

impl SearchDialog {
    pub fn new(asks_for_a_cell: bool) -> Self {
        Self { search: ListFilter::default(), asks_for_a_cell }
    }

    /// Shows the search, and returns whether something was chosen.
    pub fn ui(&mut self, ui: &mut Ui, places: Places, status: Option<&Status>, actions: &mut Actions) -> bool {
        let label =
            if self.asks_for_a_cell { "Go to a cell, as in 100, -20" } else { "Search commands, rules and patterns" };
        let field = self.search.ui(ui, label, false);
        let mut hits = Vec::from_iter(cell_named(&self.search.text).map(|cell| {
            written(format!("Go to {},{}", cell.x, cell.y), "Cell", Action::Camera(CameraAction::GoToCell(cell)))
        }));
        if !self.asks_for_a_cell {
            hits.extend(status.into_iter().flat_map(|status| as_written(&self.search.text, status)));
            hits.extend(self.matches(ui.ctx(), places));
            hits.sort_by_key(|hit| hit.rank);
        }
        let mut chosen = self.search.entered(&field, &hits);
        if chosen.is_none() && !field.has_focus() {
            field.request_focus();
        }
        // A box that changed its height would move as it is typed in.
        let rows = if self.asks_for_a_cell {
            1.0
        } else {
            MAX_ROWS.min(((ui.ctx().content_rect().height() - 160.0) / ROW_HEIGHT).floor())
        };
        ui.allocate_ui(egui::vec2(ui.available_width(), rows * ROW_HEIGHT), |ui| {
            ui.set_min_height(rows * ROW_HEIGHT);
            if hits.is_empty() {
                small_note(
                    ui,
                    if self.asks_for_a_cell { "Two whole numbers. y grows downward." } else { "Nothing matches." },
                );
            }
            long_list(ui, ROW_HEIGHT, hits.len(), self.search.has_moved.then_some(self.search.chosen), |ui, index| {
                chosen =
                    row(ui, &hits[index], index == self.search.chosen).clicked().then_some(&hits[index]).or(chosen);
            });
        });
        match chosen.map(|hit| &hit.choice) {
            Some(Choice::Do(action)) => actions.push(action.clone()),
            Some(Choice::Pattern(_, stencil)) if has_shift(ui) => actions.push(Action::Float(stencil.clone())),
            Some(Choice::Pattern(document, _)) => actions.push(open_document(document)),
            None => {}
        }
        chosen.is_some()
    }

    fn matches<'a>(&self, context: &Context, places: Places<'a>) -> Vec<Hit<'a>> {
        const PATTERN: &str = "Pattern; Shift places it";
        let mut hits = Vec::new();
        // `words` find it too, but less well than its label.
        let mut offer = |label: &str, words: &str, note: &str, choice: &dyn Fn() -> Choice<'a>| {
            if self.search.matches(&format!("{label} {words}")) {
                let is_a_synonym = words.split(' ').any(|word| word.eq_ignore_ascii_case(self.search.text.trim()));
                let rank = self.search.rank(label).min(if is_a_synonym { 3 } else { u8::MAX });
                // Golly has hundreds of files, which would bury what is built in.
                let rank = if note.starts_with("Golly") && rank > 0 { rank + 2 } else { rank };
                hits.push(Hit { label: printable(label), note: printable(note), rank, choice: choice() });
            }
        };
        for binding in GROUPS.iter().flat_map(|(_, bindings)| *bindings) {
            if binding.action != Action::OpenDialog(DialogKind::Search) {
                offer(binding.label, binding.synonyms, &binding.keys(context).join(" or "), &|| {
                    Choice::Do(binding.action.clone())
                });
            }
        }
        let [patterns, rules] = places.collections.files(context);
        if self.search.is_empty() {
            return hits;
        }
        for (index, preset) in PRESETS.iter().enumerate() {
            offer(preset.name, &format!("{} rules", preset.notation), "Rule", &|| {
                Choice::Do(Action::Soup(SoupAction::Preset(index)))
            });
        }
        for (stamp, document) in places.stamps.iter().filter_map(|stamp| Some((stamp, stamp.document.as_ref().ok()?))) {
            let stencil = || Stencil::of(document);
            offer(&stamp.name, "stamps", "Stamp", &|| Choice::Do(Action::Float(stencil())));
        }
        for (index, entry) in ENTRIES.iter().enumerate() {
            let words = format!("{} {}", entry.kind, entry.description());
            offer(entry.name(), &words, PATTERN, &|| Choice::Pattern(&entry.document, stencil_of(index)));
        }
        let opening = |path: &Path| Choice::Do(Action::File(FileAction::Use(FilePurpose::Open, path.to_owned())));
        for path in places.recent_files.iter().map(Path::new) {
            offer(&path.file_name().unwrap_or_default().to_string_lossy(), "", "Recent file", &|| opening(path));
        }
        for script in &places.scripts {
            let run = || Choice::Do(Action::Script(ScriptAction::Run(script.path.to_owned())));
            offer(&format!("Run {}", script.name), "scripts", script.source, &run);
        }
        for world in places.earlier.iter().filter(|world| world.has_edits) {
            offer(&world.name, "", "Earlier world", &|| {
                Choice::Do(Action::open(Beginning::Journal(world.path.clone())))
            });
        }
        for name in rules.iter().filter_map(|file| file.path.file_stem()?.to_str()) {
            if !name.ends_with("-shared")
                && !PRESETS.iter().any(|preset| preset.notation == name || preset.name == name)
            {
                offer(name, "rules", "Golly's rule", &|| {
                    Choice::Do(Action::Ask(Request::Edit(EditRequest::UseRule(name.to_owned()))))
                });
            }
        }
        for file in patterns {
            let (folder, name) = file.name.rsplit_once('/').unwrap_or(("", &file.name));
            offer(name, &format!("{folder}/"), &format!("Golly: {folder}"), &|| opening(&file.path));
        }
        hits
    }
}

fn row(ui: &mut Ui, hit: &Hit, is_chosen: bool) -> egui::Response {
    let colours = colours(ui.ctx());
    let (row, _) = list_row(ui, ROW_HEIGHT, &format!("Choose {}", hit.label), is_chosen);
    let room = row.rect.shrink2(egui::vec2(GAP + 2.0, 0.0));
    let note = line_of(ui, &hit.note, egui::TextStyle::Small, room.width() * 0.45);
    let label = line_of(ui, &hit.label, egui::TextStyle::Body, room.width() - note.size().x - GAP);
    ui.painter().galley(room.left_center() - egui::vec2(0.0, label.size().y / 2.0), label, colours.text);
    ui.painter().galley(room.right_center() - note.size() * egui::vec2(1.0, 0.5), note, colours.weak);
    row
}

fn written<'a>(label: String, note: &str, action: Action) -> Hit<'a> {
    Hit { label, note: note.to_owned(), rank: 1, choice: Choice::Do(action) }
}

/// What the text means if it is read as a generation, a grid size or a rule.
fn as_written<'a>(text: &str, status: &Status) -> impl Iterator<Item = Hit<'a>> + use<'a> {
    let generation = parse_generation(text, status.time.start, status.generation()).ok().map(|generation| {
        written(
            format!("Go to generation {}", grouped(generation)),
            "Time",
            Action::Ask(Command::Seek(generation).into()),
        )
    });
    let size = text.parse::<GridSize>().ok().map(|size| {
        written(format!("A new soup on a {size} torus"), "Grid", Action::Soup(SoupAction::OnGrid(Grid::torus(size))))
    });
    let rule = Some(text).filter(|text| text.contains(['/', ','])).and_then(|text| Rule::from_notation(text).ok());
    let rule =
        rule.map(|rule| written(format!("Use the rule {rule}"), "Rule", Action::Ask(Change::SetRule(rule).into())));
    [generation, size, rule].into_iter().flatten()
}

fn cell_named(text: &str) -> Option<Point> {
    let words = Vec::from_iter(text.split([',', ' ']).filter(|word| !word.is_empty()));
    // The second half of 1,000 is no coordinate.
    let [x, y] = words[..] else { return None };
    let is_padded = y.len() > 1 && y.starts_with('0');
    Some(Point::new(x.parse().ok()?, y.parse().ok()?)).filter(|&cell| Rect::PLANE.holds(cell) && !is_padded)
}
