//! Collects the actions of one frame, and wires controls to them.

use std::collections::VecDeque;

use egui::{Response, Ui};

use super::action::Action;
use super::table::Binding;
use crate::app::widgets::{Icon, icon_button, menu_item};
use crate::runner::Request;

#[derive(Default)]
pub(crate) struct Actions(VecDeque<Action>);

impl Actions {
    pub fn push(&mut self, action: Action) {
        self.0.push_back(action);
    }

    pub fn pop(&mut self) -> Option<Action> {
        self.0.pop_front()
    }

    pub fn ask(&mut self, request: impl Into<Request>) {
        self.push(Action::Ask(request.into()));
    }

    pub fn note(&mut self, text: impl Into<String>) {
        self.push(Action::ShowNote(text.into()));
    }

    pub fn show_error(&mut self, error: &anyhow::Error) {
        self.push(Action::ShowError(format!("{error:#}")));
    }

    /// Gives a control the tooltip of an action's key, and does the action when it is clicked.
    pub fn wire(&mut self, mut control: Response, action: Action) {
        if let Some(binding) = Binding::of(&action).filter(|binding| binding.has_keys()) {
            control = control.on_hover_ui(|ui| tooltip(ui, binding));
        }
        if control.clicked() {
            self.push(action);
        }
    }

    pub fn button(&mut self, ui: &mut Ui, text: &str, action: Action) {
        self.wire(ui.button(text), action);
    }

    pub fn toggle(&mut self, ui: &mut Ui, text: &str, mut is_on: bool, action: Action) {
        self.wire(ui.checkbox(&mut is_on, text), action);
    }

    /// A button with an icon for a command of the table, which gives it its name.
    pub fn icon_button(&mut self, ui: &mut Ui, icon: Icon, is_lit: bool, action: Action) {
        let binding = Binding::of(&action).expect("an icon stands for a command");
        if icon_button(ui, icon, binding.label, is_lit).on_hover_ui(|ui| tooltip(ui, binding)).clicked() {
            self.push(action);
        }
    }

    /// A row of a menu for each of some commands of the table.
    pub fn menu_items(&mut self, ui: &mut Ui, actions: impl IntoIterator<Item = Action>) {
        for action in actions {
            self.menu_toggle(ui, false, action);
        }
    }

    pub fn menu_toggle(&mut self, ui: &mut Ui, is_on: bool, action: Action) {
        let binding = Binding::of(&action).expect("a menu holds commands");
        let keys = binding.keys(ui.ctx()).into_iter().next().unwrap_or_default();
        if menu_item(ui, binding.label, &keys, is_on).clicked() {
            self.push(action);
        }
    }
}

fn tooltip(ui: &mut Ui, binding: &Binding) {
    ui.horizontal(|ui| {
        ui.label(binding.label.trim_end_matches('…'));
        if binding.has_keys() {
            ui.weak(binding.keys(ui.ctx()).join(" or "));
        }
    });
}
