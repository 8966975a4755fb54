//! The files that were used last, and the worlds of tabs that have been closed.

use std::path::Path;

use egui::Ui;

use crate::app::commands::{Action, Actions, FileAction, FilePurpose};
use crate::app::widgets::{Icon, ListFilter, heading, list_row, paint_icon_in, picture_row, small_note, thumbnail};
use crate::journal::{KEPT_UNTOUCHED, PastJournal};
use crate::life::Rule;
use crate::runner::Beginning;
use crate::support::printable;

const FILE_ROW_HEIGHT: f32 = 36.0;
const WORLD_ROW_HEIGHT: f32 = 60.0;

#[derive(Default)]
pub(crate) struct RecentPanel {
    search: ListFilter,
    /// Wayland tells of no file that is dropped on a window.
    pub misses_drops: bool,
}

impl RecentPanel {
    /// Shows the lists. Both `files` and `worlds` have the latest first.
    pub fn ui(
        &mut self,
        ui: &mut Ui,
        takes_focus: bool,
        files: &[String],
        worlds: &[PastJournal],
        actions: &mut Actions,
    ) {
        let field = self.search.ui(ui, "Search files and worlds", takes_focus);
        let files = Vec::from_iter(files.iter().filter(|path| self.search.matches(path)).map(Path::new));
        let mut worlds = Vec::from_iter(worlds.iter().filter(|world| self.search.matches(&world.summary)));
        worlds.sort_by_key(|world| !world.has_edits);
        let opening_files = files.iter().map(|path| Action::File(FileAction::Use(FilePurpose::Open, path.into())));
        let all = Vec::from_iter(
            opening_files.chain(worlds.iter().map(|world| Action::open(Beginning::Journal(world.path.clone())))),
        );
        let mut picked = self.search.entered(&field, &all);
        let is_chosen = |index: usize| field.has_focus() && index == self.search.chosen;

        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            for (index, path) in files.iter().enumerate() {
                if index == 0 {
                    heading(ui, "Files");
                }
                picked = file_row(ui, path, is_chosen(index)).clicked().then_some(&all[index]).or(picked);
            }
            for (place, world) in worlds.iter().enumerate() {
                if place == 0 || worlds[place - 1].has_edits != world.has_edits {
                    heading(
                        ui,
                        if world.has_edits {
                            "Earlier worlds with edits"
                        } else {
                            "Earlier worlds that were only watched"
                        },
                    );
                }
                let index = files.len() + place;
                picked = world_row(ui, world, is_chosen(index)).clicked().then_some(&all[index]).or(picked);
            }
            ui.add_space(8.0);
            small_note(
                ui,
                format!("A closed tab comes here. All with edits are kept, and the last {KEPT_UNTOUCHED} without."),
            );
            if self.misses_drops {
                small_note(
                    ui,
                    "Wayland passes no dropped file to this window. Copy the file, and choose Open the clipboard.",
                );
            }
        });
        if let Some(action) = picked {
            actions.push(action.clone());
        }
    }
}

fn file_row(ui: &mut Ui, path: &Path, is_chosen: bool) -> egui::Response {
    let [name, folder] = [path.file_name(), path.parent().map(Path::as_os_str)]
        .map(|part| printable(&part.unwrap_or_default().to_string_lossy()));
    let (row, mut inside) = list_row(ui, FILE_ROW_HEIGHT, &format!("Open {name}"), is_chosen);
    picture_row(&mut inside, [&name, &folder], |ui, frame| paint_icon_in(ui, Icon::File, frame), |_| ());
    row
}

fn world_row(ui: &mut Ui, world: &PastJournal, is_chosen: bool) -> egui::Response {
    let (row, mut inside) = list_row(ui, WORLD_ROW_HEIGHT, &format!("Resume {}", world.name), is_chosen);
    let age = indicatif::HumanDuration(world.modified.elapsed().unwrap_or_default());
    let rest = world.summary.rsplit(", ").next().unwrap_or_default();
    let picture = |ui: &Ui, frame| match &world.picture {
        Some(cells) => thumbnail(ui, &world.path.to_string_lossy(), cells, Rule::life(), frame),
        None => paint_icon_in(ui, Icon::History, frame),
    };
    picture_row(&mut inside, [&world.name, &format!("{age} ago, {rest}")], picture, |_| ());
    row.on_hover_text(&world.summary)
}
