//! Quits once the user's work is safe, and asks in view while it is not.

use egui::{Context, Ui};

use super::action::Action;
use super::notices::{progress, waiting_list};
use super::widgets::modal;
use super::wiring::Actions;
use crate::runner::Status;
use crate::support::{printable, sentence};

#[derive(Default)]
pub(super) struct Quitting {
    is_wanted: bool,
    is_asking: bool,
}

impl Quitting {
    /// Returns true if the question was on show already, and so has been answered.
    pub fn ask(&mut self) -> bool {
        self.is_wanted = true;
        self.is_asking
    }

    /// Returns whether there was anything to call off.
    pub fn call_off(&mut self) -> bool {
        std::mem::take(self).is_wanted
    }

    pub fn is_wanted(&self) -> bool {
        self.is_wanted
    }

    pub fn is_asking(&self) -> bool {
        self.is_asking
    }

    /// Returns whether it is time to quit.
    pub fn show(&mut self, context: &Context, status: &Status, actions: &mut Actions) -> bool {
        if !self.is_wanted || status.allows_quitting() {
            return self.is_wanted;
        }
        // Quick work is over before anything could be read.
        self.is_asking = status.backlog.busy.is_some() || status.backlog.is_empty;
        if let Some(trouble) = status.files.journal_trouble.as_ref().filter(|_| self.is_asking) {
            modal(context, "This world is not safe", |ui| {
                ui.label(sentence(&printable(trouble)));
                ui.label(
                    "Quitting now loses what came after that. To keep the cells, stay and save them somewhere else.",
                );
                buttons(ui, "Quit anyway", actions);
            });
        } else if let Some(busy) = &status.backlog.busy {
            modal(context, "Finishing before quitting", |ui| {
                ui.add_space(2.0);
                ui.horizontal(|ui| progress(ui, busy));
                waiting_list(ui, busy);
                buttons(ui, "Quit without finishing", actions);
            });
        }
        false
    }
}

fn buttons(ui: &mut Ui, quit: &str, actions: &mut Actions) {
    ui.add_space(4.0);
    ui.horizontal(|ui| {
        actions.button(ui, "Stay", Action::Escape);
        actions.button(ui, quit, Action::Quit);
    });
}
