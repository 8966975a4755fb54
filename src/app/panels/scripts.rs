//! The scripts that the user can run, and what the last one has printed.

use std::path::{Path, PathBuf};

use egui::{Context, Ui};

use crate::app::commands::{Action, Actions, FileAction, FilePurpose, ScriptAction};
use crate::app::scripting::ScriptOutput;
use crate::app::widgets::{
    Icon, ListFilter, Listing, code_lines, icon_button, list_row, long_list, paint_icon_in, picture_row, small_note,
    strong,
};
use crate::formats::golly_folder;
use crate::script::Language;
use crate::support::printable;

const ROW_HEIGHT: f32 = 36.0;
/// A user's folder of scripts starts with these.
const EXAMPLES: [(&str, &str); 4] = [
    ("glider-ring.lua", include_str!("../../../assets/scripts/glider-ring.lua")),
    ("growth.py", include_str!("../../../assets/scripts/growth.py")),
    ("longest-lived.lua", include_str!("../../../assets/scripts/longest-lived.lua")),
    ("throw-gliders.lua", include_str!("../../../assets/scripts/throw-gliders.lua")),
];
/// These folders of Golly's hold modules, and nothing to run.
const MODULES: [&str; 3] = ["gplus", "oplus", "glife"];

pub(crate) struct ScriptFile<'a> {
    pub name: &'a str,
    pub path: &'a Path,
    pub source: &'static str,
}

/// The scripts in the user's folder, and then an installed Golly's. They are listed when they are first wanted.
pub(crate) struct ScriptFiles {
    folder: Option<PathBuf>,
    listings: Option<[Option<Listing>; 2]>,
}

impl ScriptFiles {
    pub fn in_folder(folder: Option<PathBuf>) -> Self {
        Self { folder, listings: None }
    }

    pub fn list(&mut self, context: &Context) -> Vec<ScriptFile<'_>> {
        let listings = self.listings.get_or_insert_with(|| {
            // With no such folder the list is merely shorter.
            self.folder.iter().filter(|folder| !folder.exists()).for_each(|folder| _ = write_examples(folder));
            [self.folder.clone(), golly_folder("Scripts")]
                .map(|folder| Some(Listing::with_subfolders(folder?, Language::EXTENSIONS)))
        });
        let mut files = Vec::new();
        for (listing, source) in listings.iter().zip(["Your script", "Golly's script"]) {
            let entries = listing.as_ref().and_then(|listing| listing.entries(context)?.as_ref().ok());
            for entry in entries.into_iter().flatten().filter(|entry| !entry.is_folder) {
                if !entry.name.split('/').any(|part| MODULES.contains(&part)) {
                    let name = entry.name.trim_start_matches("Lua/").trim_start_matches("Python/");
                    files.push(ScriptFile { name, path: &entry.path, source });
                }
            }
        }
        files
    }
}

fn write_examples(folder: &Path) -> std::io::Result<()> {
    std::fs::create_dir_all(folder)?;
    EXAMPLES.iter().try_for_each(|(name, text)| std::fs::write(folder.join(name), text))
}

pub(crate) struct ScriptFacts<'a> {
    pub files: &'a mut ScriptFiles,
    pub output: &'a ScriptOutput,
}

#[derive(Default)]
pub(super) struct ScriptsPanel {
    search: ListFilter,
}

impl ScriptsPanel {
    pub fn ui(
        &mut self,
        ui: &mut Ui,
        takes_focus: bool,
        ScriptFacts { files, output }: ScriptFacts,
        actions: &mut Actions,
    ) {
        let field = self.search.ui(ui, "Search scripts", takes_focus);
        ui.horizontal(|ui| {
            actions.button(ui, "Run a file…", Action::File(FileAction::Choose(FilePurpose::Script)));
            if let Some(folder) = files.folder.as_ref().map(|folder| folder.display().to_string()) {
                let button = ui.button("Copy the folder's path").on_hover_text(printable(&folder));
                actions.wire(button, Action::CopyText(folder));
            }
            if icon_button(ui, Icon::RefreshCw, "List the folder again", false).clicked() || takes_focus {
                files.listings = None;
            }
        });
        let mut scripts = files.list(ui.ctx());
        scripts.retain(|script| self.search.matches(script.name));
        let mut picked = self.search.entered(&field, &scripts);
        let height = ui.available_height() * if output.lines.is_empty() { 1.0 } else { 0.45 };
        ui.allocate_ui(egui::vec2(ui.available_width(), height), |ui| {
            if scripts.is_empty() {
                small_note(ui, "No script matches.");
            }
            long_list(
                ui,
                ROW_HEIGHT,
                scripts.len(),
                self.search.has_moved.then_some(self.search.chosen),
                |ui, index| {
                    let name = printable(scripts[index].name);
                    let is_chosen = field.has_focus() && index == self.search.chosen;
                    let (row, mut inside) = list_row(ui, ROW_HEIGHT, &format!("Run {name}"), is_chosen);
                    let icon = |ui: &Ui, frame| paint_icon_in(ui, Icon::Play, frame);
                    picture_row(&mut inside, [&name, scripts[index].source], icon, |_| ());
                    picked = row.clicked().then_some(&scripts[index]).or(picked);
                },
            );
        });
        if let Some(script) = picked {
            actions.push(Action::Script(ScriptAction::Run(script.path.to_owned())));
        }
        if !output.lines.is_empty() {
            ui.separator();
            ui.horizontal(|ui| {
                ui.label(strong("Output"));
                if icon_button(ui, Icon::Copy, "Copy the output", false).clicked() {
                    actions.push(Action::CopyText(output.lines.iter().map(String::as_str).collect()));
                }
            });
            code_lines(ui, ui.available_height() - 20.0, output.lines.len(), true, |index| &output.lines[index]);
        }
    }
}
