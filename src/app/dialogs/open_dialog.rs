//! The dialog that is open, and the two that are only a question.

use std::path::{Path, PathBuf};

use egui::{Context, Ui};

use super::export::ExportDialog;
use super::keys::list_keys;
use super::script::ScriptOffer;
use super::search::{Collections, Places, SearchDialog};
use crate::app::commands::{Action, Actions, DialogKind, FileAction, FilePurpose};
use crate::app::panels::{ScriptFiles, Stamps};
use crate::app::tab::WorldTab;
use crate::app::widgets::{field, focus_and_select, modal, primary_button, was_entered};
use crate::journal::PastJournal;
use crate::runner::{FileRequest, Request};
use crate::support::shown_name;
use crate::view::Look;

enum Dialog {
    Search(SearchDialog),
    Keys,
    Export,
    /// Asks for a stamp's name. This is the text so far, once the field has had the keyboard.
    Stamp(Option<String>),
    ChangedOnDisk(PathBuf),
    Script(ScriptOffer),
}

pub(crate) struct DialogFacts<'a> {
    pub tab: Option<&'a WorldTab>,
    pub look: Look,
    pub stamps: &'a mut Stamps,
    pub scripts: &'a mut ScriptFiles,
    pub recent_files: &'a [String],
    pub earlier: &'a [PastJournal],
}

#[derive(Default)]
pub(crate) struct Dialogs {
    open: Option<Dialog>,
    /// This and `collections` are kept while their dialogs are closed.
    pub export: ExportDialog,
    collections: Collections,
}

impl Dialogs {
    pub fn open(&mut self, kind: DialogKind, tab: Option<&WorldTab>, actions: &mut Actions) {
        self.open = match (kind, tab) {
            (DialogKind::Search | DialogKind::GoToCell, _) => {
                Some(Dialog::Search(SearchDialog::new(kind == DialogKind::GoToCell)))
            }
            (DialogKind::Keys, _) => Some(Dialog::Keys).filter(|_| !matches!(self.open, Some(Dialog::Keys))),
            (DialogKind::Export, Some(_)) => {
                self.export.begin();
                Some(Dialog::Export)
            }
            (DialogKind::Stamp, Some(tab)) if tab.editor.selection.is_some() => Some(Dialog::Stamp(None)),
            (DialogKind::Stamp, Some(_)) => return actions.note("Select some cells first, with the select tool (F4)."),
            (_, None) => None,
        };
    }

    pub fn ask_to_overwrite(&mut self, path: PathBuf) {
        self.open = Some(Dialog::ChangedOnDisk(path));
    }

    pub fn ask_to_run(&mut self, script: PathBuf) -> anyhow::Result<()> {
        self.open = Some(Dialog::Script(ScriptOffer::of(script)?));
        Ok(())
    }

    pub fn is_open(&self) -> bool {
        self.open.is_some()
    }

    /// Whether the open dialog is about the cells of the present generation, so that the world must stand still.
    pub fn holds_the_world(&self) -> bool {
        matches!(self.open, Some(Dialog::Export | Dialog::Stamp(_) | Dialog::ChangedOnDisk(_)))
    }

    /// Closes the dialog, and returns whether one was open.
    pub fn close(&mut self) -> bool {
        self.open.take().is_some()
    }

    pub fn show(&mut self, context: &Context, facts: DialogFacts, actions: &mut Actions) {
        let mut is_done = false;
        let shown = match (&mut self.open, facts.tab) {
            (None, _) => return,
            (Some(Dialog::Search(search)), tab) => modal(context, "", 520.0, |ui| {
                let collections = &mut self.collections;
                let stamps = facts.stamps.list(context);
                let places = Places {
                    collections,
                    stamps,
                    scripts: facts.scripts.list(context),
                    recent_files: facts.recent_files,
                    earlier: facts.earlier,
                };
                is_done = search.ui(ui, places, tab.map(|tab| &tab.status), actions)
            }),
            (Some(Dialog::Keys), _) => modal(context, "Keys", 720.0, |ui| is_done = list_keys(ui)),
            (Some(Dialog::Export), Some(tab)) => {
                modal(context, "Export", 660.0, |ui| is_done = self.export.ui(ui, tab, facts.look, actions))
            }
            (Some(Dialog::Export), None) => return self.open = None,
            (Some(Dialog::Stamp(name)), _) => {
                modal(context, "Keep as a stamp", 360.0, |ui| is_done = name_a_stamp(ui, name, actions))
            }
            (Some(Dialog::Script(offer)), _) => {
                modal(context, "Run this script?", 640.0, |ui| is_done = offer.ui(ui, actions))
            }
            (Some(Dialog::ChangedOnDisk(path)), _) => {
                modal(context, "The file has changed on disk", 420.0, |ui| is_done = changed_on_disk(ui, path, actions))
            }
        };
        if is_done || shown.backdrop_response.clicked() {
            self.open = None;
        }
    }
}

/// Asks for a stamp's name, and returns whether the dialog should close.
fn name_a_stamp(ui: &mut Ui, name: &mut Option<String>, actions: &mut Actions) -> bool {
    let mut text = name.clone().unwrap_or("My stamp".to_owned());
    let field = field(ui, "Name", &mut text);
    if name.is_none() {
        focus_and_select(&field, &text);
    }
    *name = Some(text.clone()).filter(|_| !ui.is_sizing_pass());
    let buttons = ui.horizontal(|ui| {
        let is_kept = (primary_button(ui, "Keep").clicked() || was_entered(&field)) && !text.trim().is_empty();
        if is_kept {
            actions.push(Action::File(FileAction::KeepStamp(text)));
        }
        ui.button("Cancel").clicked() || is_kept
    });
    buttons.inner
}

/// Asks what to do about a file that has changed, and returns whether the dialog should close.
fn changed_on_disk(ui: &mut Ui, path: &Path, actions: &mut Actions) -> bool {
    let name = shown_name(path);
    ui.label(format!(
        "Something else has written to {name} since it was opened or saved here. Overwriting it loses that."
    ));
    let answers = ui.horizontal(|ui| {
        let other = primary_button(ui, "Save as…").clicked();
        let own = ui.button("Overwrite").clicked();
        if other {
            actions.push(Action::File(FileAction::Choose(FilePurpose::SaveWorld)));
        } else if own {
            actions.ask(Request::File(FileRequest::SaveAs(path.to_owned())));
        }
        ui.button("Cancel").clicked() || other || own
    });
    answers.inner
}
