//! Asks for a typed path, where the system has no file dialog.

use std::path::PathBuf;

use egui::Context;

use super::action::Action;
use super::purpose::Purpose;
use super::widgets::{aside, field, modal, was_entered};
use super::wiring::Actions;

pub(super) struct PathPrompt {
    purpose: Purpose,
    text: String,
}

impl PathPrompt {
    pub fn new(purpose: Purpose) -> Self {
        Self { purpose, text: String::new() }
    }

    pub fn show(&mut self, context: &Context, actions: &mut Actions) {
        let purpose = self.purpose;
        modal(context, purpose.title(), |ui| {
            let field = field(ui, "Path", &mut self.text);
            let typed = purpose.completed(PathBuf::from(self.text.trim()));
            let replaces = !purpose.reads() && typed.exists();
            let is_entered = was_entered(&field) && !replaces;
            if ui.memory(|memory| memory.focused().is_none()) && !is_entered {
                field.request_focus();
            }
            aside(ui, "This system has no file dialog; xdg-desktop-portal or zenity provides one.");
            ui.horizontal(|ui| {
                let verb = match purpose {
                    _ if purpose.reads() => "Open",
                    _ if replaces => "Replace",
                    _ => "Save",
                };
                if (ui.button(verb).clicked() || is_entered) && !self.text.trim().is_empty() {
                    actions.push(Action::UseFile(purpose, typed));
                }
                actions.button(ui, "Cancel", Action::Escape);
            });
        });
    }
}
