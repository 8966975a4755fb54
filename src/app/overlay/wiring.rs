//! Collects the actions of one frame, and wires controls to them.

use std::collections::VecDeque;

use egui::{Response, Ui};

use super::action::Action;
use super::icons::Icon;
use super::keys::Binding;
use crate::runner::Request;

#[derive(Default)]
pub(super) struct Actions(VecDeque<Action>);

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

    pub fn show_error(&mut self, error: &anyhow::Error) {
        self.push(Action::ShowError(format!("{error:#}")));
    }

    /// Gives a control the tooltip of an action's key, and does the action when it is clicked.
    pub fn wire(&mut self, control: Response, action: Action) {
        if with_key_hint(control, &action).clicked() {
            self.push(action);
        }
    }

    pub fn button(&mut self, ui: &mut Ui, text: &str, action: Action) {
        self.wire(ui.button(text), action);
    }

    pub fn toggle(&mut self, ui: &mut Ui, text: &str, mut is_on: bool, action: Action) {
        self.wire(ui.checkbox(&mut is_on, text), action);
    }

    pub fn icon_button(&mut self, ui: &mut Ui, icon: Icon, is_lit: bool, action: Action) {
        self.wire(icon.button(ui, Binding::of(&action).map_or("", |binding| binding.label), is_lit), action);
    }
}

pub(super) fn with_key_hint(control: Response, action: &Action) -> Response {
    match Binding::of(action).filter(|binding| binding.has_keys()) {
        Some(binding) => {
            control.on_hover_ui(|ui| drop(ui.label(format!("{} ({})", binding.label, binding.keys(ui.ctx())))))
        }
        None => control,
    }
}
