//! A folder of patterns, with previews.

use std::path::{Path, PathBuf};

use egui::{ColorImage, Context, Ui};

use crate::app::commands::{Action, Actions, FileAction, FilePurpose};
use crate::app::widgets::{
    FileEntry, Icon, ListFilter, Listing, PATTERN_EXTENSIONS, Preview, Previews, error_label, field, icon_button,
    image, list_row, long_list, paint_icon_in, picture_row, small_note, state_colour, was_entered,
};
use crate::formats::{RuleFinder, SeveralPatterns, golly_folder, open_with};
use crate::life::Rule;
use crate::support::{byte_size, counted, printable, sentence};

const ROW_HEIGHT: f32 = 54.0;
const PREVIEW_CELLS: u32 = 40;
const LARGEST_PREVIEWED: u64 = 8 << 20;

#[derive(Default)]
pub(crate) struct BrowsePanel {
    listing: Option<Listing>,
    /// The listing with the subfolders, which is made once something has been searched for.
    deep_listing: Option<Listing>,
    typed_folder: String,
    search: ListFilter,
    previews: Previews<PathBuf>,
    /// The file that was opened last.
    current: Option<PathBuf>,
    /// Presses of Next and Previous that wait for the folder to be listed.
    steps: isize,
    /// Golly's collection, once it has been looked for.
    collection: Option<Option<PathBuf>>,
}

impl BrowsePanel {
    pub fn enter(&mut self, folder: PathBuf) {
        self.typed_folder = folder.display().to_string();
        self.listing = Some(Listing::of(folder, PATTERN_EXTENSIONS));
        self.deep_listing = None;
        self.search = ListFilter { has_moved: true, ..ListFilter::default() };
    }

    /// Next and previous go on from a file that has been opened.
    pub fn note_file(&mut self, path: &Path) {
        let Ok(path) = std::path::absolute(path) else { return };
        if let Some(folder) = path.ancestors().skip(1).find(|folder| folder.exists())
            && self.current.as_ref() != Some(&path)
            && self.listing.as_ref().is_none_or(|listing| listing.folder != folder)
        {
            self.enter(folder.to_owned());
        }
        self.current = Some(path);
    }

    pub fn step(&mut self, places: isize) {
        self.steps += places;
    }

    /// Opens the next or the previous file, if that was asked for. Call it once a frame, also while the panel is
    /// closed.
    pub fn take_steps(&mut self, context: &Context, actions: &mut Actions) {
        if self.steps == 0 {
            return;
        }
        self.start();
        let searched = self.deep_listing.as_ref().filter(|_| !self.search.is_empty());
        let Some(entries) = searched.or(self.listing.as_ref()).and_then(|listing| listing.entries(context)) else {
            return;
        };
        let files: Vec<_> =
            entries.iter().flatten().filter(|entry| !entry.is_folder && self.search.matches(&entry.name)).collect();
        let now = files
            .iter()
            .position(|file| Some(&file.path) == self.current.as_ref())
            .map_or(-isize::from(self.steps > 0), |now| now as isize);
        match files.get((now + std::mem::take(&mut self.steps)).rem_euclid(files.len().max(1) as isize) as usize) {
            Some(file) => {
                actions.push(Action::File(FileAction::TurnTo(self.current.insert(file.path.clone()).clone())))
            }
            None => actions.note("This folder has no patterns; choose another under Patterns."),
        }
    }

    fn collection(&mut self) -> Option<PathBuf> {
        self.collection.get_or_insert_with(|| golly_folder("Patterns")).clone()
    }

    fn start(&mut self) {
        if self.listing.is_none() {
            let folder = self.collection().or_else(|| std::env::current_dir().ok());
            self.enter(folder.unwrap_or_default());
        }
    }

    pub fn ui(&mut self, ui: &mut Ui, takes_focus: bool, rules: &RuleFinder, actions: &mut Actions) {
        self.start();
        let mut next_folder =
            was_entered(&field(ui, "Folder", &mut self.typed_folder)).then(|| PathBuf::from(self.typed_folder.trim()));
        let (collection, Some(listing)) = (self.collection(), &self.listing) else { return };
        ui.horizontal(|ui| {
            if icon_button(ui, Icon::ArrowUp, "Up", false).on_hover_text("Up a folder (Alt+Up)").clicked() {
                next_folder = listing.folder.parent().map(Path::to_owned);
            }
            let golly = ui.add_enabled(collection.is_some(), egui::Button::new("Golly's patterns"));
            if golly.on_disabled_hover_text("No installed Golly was found").clicked() {
                next_folder = collection;
            }
            actions.icon_button(ui, Icon::ChevronLeft, false, Action::File(FileAction::Browse(-1)));
            actions.icon_button(ui, Icon::ChevronRight, false, Action::File(FileAction::Browse(1)));
            actions.icon_button(ui, Icon::FolderOpen, false, Action::File(FileAction::Choose(FilePurpose::Open)));
        });
        let has_moved = self.search.has_moved;
        let filter = self.search.ui(ui, "Search it and its subfolders", takes_focus);
        let deeply = || Listing::with_subfolders(listing.folder.clone(), PATTERN_EXTENSIONS);
        let searched = if self.search.is_empty() { listing } else { self.deep_listing.get_or_insert_with(deeply) };
        let entries: Vec<_> = match searched.entries(ui.ctx()) {
            Some(Ok(entries)) => entries.iter().filter(|entry| self.search.matches(&entry.name)).collect(),
            Some(Err(error)) => {
                error_label(ui, error);
                Vec::new()
            }
            None => Vec::new(),
        };
        small_note(ui, counted(entries.len() as u64, "item"));
        if filter.has_focus() && ui.input(|input| input.modifiers.alt && input.key_pressed(egui::Key::ArrowUp)) {
            next_folder = listing.folder.parent().map(Path::to_owned);
        }
        let mut picked = self.search.entered(&filter, &entries).copied();
        long_list(
            ui,
            ROW_HEIGHT,
            entries.len(),
            (has_moved || self.search.has_moved).then_some(self.search.chosen),
            |ui, index| {
                let entry = entries[index];
                let is_chosen = if filter.has_focus() {
                    index == self.search.chosen
                } else {
                    Some(&entry.path) == self.current.as_ref()
                };
                if row(ui, entry, is_chosen, &mut self.previews).clicked() {
                    picked = Some(entry);
                }
            },
        );
        self.search.has_moved = false;
        match picked {
            Some(entry) if entry.is_folder => {
                next_folder = Some(entry.path.clone());
                filter.request_focus();
            }
            Some(entry) => actions.push(Action::File(FileAction::Use(
                FilePurpose::Open,
                self.current.insert(entry.path.clone()).clone(),
            ))),
            None => {}
        }
        let rules = rules.clone();
        self.previews.make_wanted(ui.ctx(), move |path| preview(path, &rules));
        if let Some(folder) = next_folder {
            self.enter(folder);
            ui.ctx().request_repaint();
        }
    }
}

fn row(ui: &mut Ui, entry: &FileEntry, is_chosen: bool, previews: &mut Previews<PathBuf>) -> egui::Response {
    let whole = printable(&entry.name);
    let name = whole.rsplit('/').next().unwrap_or_default();
    let (response, mut inside) = list_row(ui, ROW_HEIGHT, &format!("Open {name}"), is_chosen);
    let caption = previews.caption(&entry.path);
    let picture = |ui: &Ui, frame| {
        if entry.is_folder { paint_icon_in(ui, Icon::Folder, frame) } else { previews.paint(ui, &entry.path, frame) }
    };
    picture_row(&mut inside, [name, &caption], picture, |_| ());
    response.on_hover_text(&whole)
}

fn preview(path: &Path, rules: &RuleFinder) -> Preview<ColorImage> {
    let in_words = |caption: String| Preview { picture: None, ground: state_colour(Rule::life(), 0), caption };
    // What is no ordinary file, such as a pipe, could keep this thread for ever.
    match path.metadata() {
        Ok(metadata) if !metadata.is_file() || metadata.len() > LARGEST_PREVIEWED => {
            return in_words(byte_size(metadata.len()));
        }
        _ => {}
    }
    match open_with(path, &rules.clone().into()) {
        Ok(document) => {
            let rule = document.rule;
            let cells = &document.pattern;
            let caption = printable(&format!(
                "{}, {}",
                rule.name().map_or_else(|| rule.to_string(), str::to_owned),
                counted(cells.population(), "cell")
            ));
            Preview {
                picture: Some(image(cells, PREVIEW_CELLS, rule.tiling(), |state| state_colour(rule, state))),
                ground: state_colour(rule, 0),
                caption,
            }
        }
        Err(error) => in_words(match error.downcast_ref() {
            Some(SeveralPatterns(names)) => counted(names.len() as u64, "pattern"),
            None => sentence(&printable(&error.root_cause().to_string())),
        }),
    }
}
