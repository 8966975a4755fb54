//! A folder of patterns, with previews.

use std::path::{Path, PathBuf};

use egui::{ColorImage, Context, RichText, Ui, vec2};

use crate::app::overlay::action::Action;
use crate::app::overlay::listing::{Entry, Listing};
use crate::app::overlay::previews::{Preview, Previews};
use crate::app::overlay::purpose::Purpose;
use crate::app::overlay::style::state_colour;
use crate::app::overlay::thumbnail::{image, sketch};
use crate::app::overlay::widgets::{Search, aside, field, list_row, long_list, problem, was_entered};
use crate::app::overlay::wiring::Actions;
use crate::formats::{RuleFinder, SeveralPatterns, golly_folder, open_with};
use crate::life::Rule;
use crate::support::{byte_size, counted, printable, sentence};

const EXTENSIONS: &[&str] = &["rle", "cells", "lif", "life", "l", "mc", "mcl", "gz", "zip"];
const ROW_HEIGHT: f32 = 54.0;
const PREVIEW_CELLS: u32 = 44;
const LARGEST_PREVIEWED: u64 = 8 << 20;

#[derive(Default)]
pub(crate) struct BrowsePanel {
    pub rules: RuleFinder,
    listing: Option<Listing>,
    typed_folder: String,
    search: Search,
    previews: Previews<PathBuf>,
    /// The file that was opened last.
    current: Option<PathBuf>,
    /// Steps through the folder that wait for it to be listed.
    steps: isize,
    /// Golly's collection, once it has been looked for.
    collection: Option<Option<PathBuf>>,
}

impl BrowsePanel {
    pub fn enter(&mut self, folder: PathBuf) {
        self.typed_folder = folder.display().to_string();
        self.listing = Some(Listing::of(folder, EXTENSIONS));
        self.search = Search { has_moved: true, ..Search::default() };
    }

    /// Next and previous go on from a file that has been opened.
    pub fn note_file(&mut self, path: &Path) {
        let Ok(path) = std::path::absolute(path) else { return };
        if let Some(folder) = path.ancestors().skip(1).find(|folder| folder.exists())
            && self.listing.as_ref().is_none_or(|listing| listing.folder != folder)
        {
            self.enter(folder.to_owned());
        }
        self.current = Some(path);
    }

    pub fn step(&mut self, places: isize) {
        self.steps += places;
    }

    /// Once a frame, whether or not the panel is open.
    pub fn take_steps(&mut self, context: &Context, actions: &mut Actions) {
        if self.steps == 0 {
            return;
        }
        self.start();
        let Some(entries) = self.listing.as_ref().and_then(|listing| listing.entries(context)) else { return };
        let files: Vec<_> =
            entries.iter().flatten().filter(|entry| !entry.is_folder && self.search.matches(&entry.name)).collect();
        let now = files
            .iter()
            .position(|file| Some(&file.path) == self.current.as_ref())
            .map_or(-isize::from(self.steps > 0), |now| now as isize);
        match files.get((now + std::mem::take(&mut self.steps)).rem_euclid(files.len().max(1) as isize) as usize) {
            Some(file) => actions.push(Action::UseFile(Purpose::Open, self.current.insert(file.path.clone()).clone())),
            None => actions
                .push(Action::ShowNote("This folder has no patterns; choose another in the Browse panel.".to_owned())),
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

    /// It scrolls its own list, so that the controls stay in view.
    pub fn ui(&mut self, ui: &mut Ui, takes_focus: bool, actions: &mut Actions) {
        self.start();
        let mut next_folder =
            was_entered(&field(ui, "Folder", &mut self.typed_folder)).then(|| PathBuf::from(self.typed_folder.trim()));
        let (collection, Some(listing)) = (self.collection(), &self.listing) else { return };
        ui.horizontal(|ui| {
            let mut way_to = |text: &str, folder: Option<PathBuf>, why_not: &str| {
                if ui.add_enabled(folder.is_some(), egui::Button::new(text)).on_disabled_hover_text(why_not).clicked() {
                    next_folder = folder;
                }
            };
            way_to("Up", listing.folder.parent().map(Path::to_owned), "This is the top");
            way_to("Golly's", collection, "No installed Golly was found");
            actions.button(ui, "Previous", Action::Browse(-1));
            actions.button(ui, "Next", Action::Browse(1));
        });
        let has_moved = self.search.has_moved;
        let filter = self.search.ui(ui, "Filter", takes_focus);
        let entries: Vec<_> = match listing.entries(ui.ctx()) {
            Some(Ok(entries)) => {
                entries.iter().filter(|entry| self.search.text.is_empty() || self.search.matches(&entry.name)).collect()
            }
            Some(Err(error)) => {
                problem(ui, error);
                Vec::new()
            }
            None => Vec::new(),
        };
        aside(ui, format!("{}. Enter opens one, and Alt+Up goes up.", counted(entries.len() as u64, "item")));
        if filter.has_focus() && ui.input(|input| input.modifiers.alt && input.key_pressed(egui::Key::ArrowUp)) {
            next_folder = listing.folder.parent().map(Path::to_owned);
        }
        let mut picked = self.search.choice(&entries).copied().filter(|_| was_entered(&filter));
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
            Some(entry) => {
                actions.push(Action::UseFile(Purpose::Open, self.current.insert(entry.path.clone()).clone()))
            }
            None => {}
        }
        let rules = self.rules.clone();
        self.previews.make_wanted(ui.ctx(), move |path| preview(path, &rules));
        if let Some(folder) = next_folder {
            self.enter(folder);
            ui.ctx().request_repaint();
        }
    }
}

fn row(ui: &mut Ui, entry: &Entry, is_chosen: bool, previews: &mut Previews<PathBuf>) -> egui::Response {
    let name = printable(&entry.name);
    let (response, mut inside) = list_row(ui, ROW_HEIGHT, &format!("Open {name}"), is_chosen);
    let (frame, _) = inside.allocate_exact_size(vec2(ROW_HEIGHT - 4.0, ROW_HEIGHT - 4.0), egui::Sense::hover());
    let caption = if entry.is_folder {
        paint_folder(&inside, frame);
        ""
    } else {
        previews.paint(&inside, &entry.path, frame).unwrap_or_default()
    };
    inside.vertical(|ui| {
        ui.add_space(if entry.is_folder { 16.0 } else { 7.0 });
        ui.add(egui::Label::new(RichText::new(name).strong()).truncate());
        ui.add(egui::Label::new(RichText::new(caption).small().weak()).truncate());
    });
    response
}

fn paint_folder(ui: &Ui, frame: egui::Rect) {
    let (body, colour) = (
        egui::Rect::from_center_size(frame.center() + vec2(0.0, 2.0), vec2(30.0, 20.0)),
        ui.visuals().weak_text_color().to_opaque(),
    );
    ui.painter().rect_filled(egui::Rect::from_min_size(body.min - vec2(0.0, 4.0), vec2(13.0, 10.0)), 2.0, colour);
    ui.painter().rect_filled(body, 2.0, colour);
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
            let (rule, cells) = (document.rule, &document.pattern);
            let caption = printable(&format!(
                "{}, {}",
                rule.name().map_or_else(|| rule.to_string(), str::to_owned),
                counted(cells.population(), "cell")
            ));
            Preview {
                picture: Some(image(&sketch(cells), PREVIEW_CELLS, |state| state_colour(rule, state))),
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
