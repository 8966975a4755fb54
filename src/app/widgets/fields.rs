//! Fields to type in. One that cannot be read says why beside it, and changes nothing.

use anyhow::Result;
use egui::{Align2, Key, Response, TextEdit, Ui, vec2};

use super::buttons::{dropdown, menu_item, segments};
use super::layout::{caption, error_label, floating, menu};
use super::theme::{CONTROL, GAP, TIGHT, colours};
use crate::life::Symmetry;

/// A line of text to edit, as high as a button.
pub(crate) fn text_edit(text: &mut String) -> TextEdit<'_> {
    TextEdit::singleline(text).min_size(vec2(0.0, CONTROL)).margin(vec2(6.0, 5.0)).char_limit(1000)
}

/// A slider in a low row, since egui makes the handle as large as the row is high.
pub(crate) fn slider(ui: &mut Ui, slider: egui::Slider) -> Response {
    let scope = ui.scope(|ui| {
        ui.spacing_mut().interact_size.y = 18.0;
        ui.visuals_mut().widgets.inactive.fg_stroke.color = colours(ui.ctx()).weak;
        ui.visuals_mut().selection.bg_fill = colours(ui.ctx()).accent.gamma_multiply(0.6);
        ui.add(slider)
    });
    scope.inner
}

/// A row of a form.
pub(crate) fn field(ui: &mut Ui, label: &str, text: &mut String) -> Response {
    optional_field(ui, label, text, "")
}

/// A row of a form that may be left empty. `hint` says what it then stands for.
pub(crate) fn optional_field(ui: &mut Ui, label: &str, text: &mut String, hint: &str) -> Response {
    let row = ui.horizontal(|ui| {
        let label = caption(ui, label);
        ui.add(text_edit(text).hint_text(hint.to_owned()).desired_width(f32::INFINITY)).labelled_by(label.id)
    });
    row.inner
}

/// A row of a form with one button for each choice, of which one is lit.
pub(crate) fn choices<T: Copy + PartialEq>(ui: &mut Ui, label: &str, chosen: &mut T, choices: &[(T, &str)]) {
    ui.horizontal(|ui| {
        caption(ui, label);
        *chosen = segments(ui, ui.available_width(), Some(*chosen), choices).unwrap_or(*chosen);
    });
}

/// A button that opens the list of Catagolue's symmetries.
pub(crate) fn symmetry_menu(ui: &mut Ui, chosen: &mut Symmetry, width: f32) {
    let button = dropdown(ui, "Symmetry", &chosen.to_string(), width).on_hover_text("By Catagolue's names; C1 is none");
    menu(egui::Popup::menu(&button), 140.0, |ui| {
        for symmetry in Symmetry::ALL {
            if menu_item(ui, &symmetry.to_string(), "", symmetry == *chosen).clicked() {
                *chosen = symmetry;
            }
        }
    });
}

/// Whether Shift is held, or was with a key of this frame. In a slow frame it may have been let go of since.
pub(crate) fn has_shift(ui: &Ui) -> bool {
    let is_shifted = |event: &egui::Event| matches!(event, egui::Event::Key { modifiers, .. } if modifiers.shift);
    ui.input(|input| input.modifiers.shift || input.events.iter().any(is_shifted))
}

pub(crate) fn was_entered(field: &Response) -> bool {
    field.lost_focus() && field.ctx.input(|input| input.key_pressed(Key::Enter))
}

pub(crate) fn focus_and_select(field: &Response, text: &str) {
    field.request_focus();
    let mut state = TextEdit::load_state(&field.ctx, field.id).unwrap_or_default();
    let [start, end] = [0, text.chars().count()].map(egui::text::CCursor::new);
    state.cursor.set_char_range(Some(egui::text::CCursorRange::two(start, end)));
    state.store(&field.ctx, field.id);
}

/// A field that shows a value which changes by itself, until somebody types another.
#[derive(Default)]
pub(crate) struct ValueField {
    /// What has been typed, while the field has the keyboard.
    typing: Option<Typing>,
    pub wants_focus: bool,
}

struct Typing {
    text: String,
    is_changed: bool,
}

impl ValueField {
    /// Returns the field, and what `read` makes of its text once that is entered or left.
    pub fn ui<T>(
        &mut self,
        ui: &mut Ui,
        name: &str,
        (shown, width): (&str, f32),
        read: impl Fn(&str) -> Result<T>,
    ) -> (Response, Option<T>) {
        let mut typing = self.typing.take().unwrap_or(Typing { text: shown.to_owned(), is_changed: false });
        let edit = text_edit(&mut typing.text).id_salt(name).desired_width(width).char_limit(40);
        let field = ui.add_sized([width, CONTROL], edit).accessible_name(name);
        if std::mem::take(&mut self.wants_focus) || (field.gained_focus() && !typing.is_changed) {
            focus_and_select(&field, &typing.text);
        }
        typing.is_changed |= field.changed();
        let value = typing.is_changed.then(|| read(&typing.text));
        if let Some(Err(error)) = &value {
            if was_entered(&field) {
                field.request_focus();
            }
            let above = field.rect.center_top() - vec2(0.0, TIGHT);
            let window = ui.ctx().content_rect();
            floating(ui.ctx(), name, (Align2::CENTER_BOTTOM, above), window, |ui| {
                ui.ctx().move_to_top(ui.layer_id());
                ui.set_max_width(260.0);
                egui::Frame::new().inner_margin(vec2(GAP, TIGHT)).show(ui, |ui| error_label(ui, error));
            });
        }
        if field.has_focus() {
            self.typing = Some(typing);
            return (field, None);
        }
        let was_called_off = ui.input(|input| input.key_pressed(Key::Escape));
        (field, value.and_then(Result::ok).filter(|_| !was_called_off))
    }
}
