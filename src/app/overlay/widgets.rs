//! The bars, labels and fields that the parts of the overlay share.

use anyhow::{Result, anyhow};
use egui::{Align2, Color32, Context, Pos2, Response, RichText, Ui, vec2};

use super::style::accent;
use crate::life::{Generation, LAST_GENERATION};
use crate::support::{grouped, quoted, sentence};

/// Between bars and panels, and round them.
pub(super) const GAP: f32 = 8.0;

/// A translucent bar whose `pivot` is at `at`. Returns where it ended up.
pub(super) fn bar(
    context: &Context,
    name: &str,
    pivot: Align2,
    at: Pos2,
    contents: impl FnOnce(&mut Ui),
) -> egui::Rect {
    let area = egui::Area::new(egui::Id::unique(name)).pivot(pivot).fixed_pos(at).fade_in(false).constrain(false);
    let shown = area.show(context, |ui| {
        let frame =
            egui::Frame::new().fill(ui.visuals().window_fill.gamma_multiply(0.95)).stroke(ui.visuals().window_stroke);
        frame.corner_radius(8).inner_margin(egui::Margin::symmetric(8, 6)).show(ui, contents);
    });
    shown.response.rect
}

/// What a bar takes up round its contents, across and down.
pub(super) const BAR_MARGINS: egui::Vec2 = egui::vec2(18.0, 14.0);

pub(super) fn section(ui: &mut Ui, title: &str) {
    ui.add_space(4.0);
    ui.label(RichText::new(title).color(accent(ui)));
}

pub(super) fn aside(ui: &mut Ui, text: impl Into<String>) {
    ui.label(RichText::new(text).small().weak());
}

pub(super) fn problem(ui: &mut Ui, error: &anyhow::Error) {
    ui.label(RichText::new(sentence(&format!("{error:#}"))).small().color(ui.visuals().warn_fg_color));
}

/// A labelled line of text to edit.
pub(super) fn field(ui: &mut Ui, label: &str, text: &mut String) -> Response {
    let row = ui.horizontal(|ui| {
        let label = caption(ui, label);
        ui.add(egui::TextEdit::singleline(text).desired_width(f32::INFINITY).char_limit(1000)).labelled_by(label.id)
    });
    row.inner
}

/// A label at the start of a row, as wide as the others.
pub(super) fn caption(ui: &mut Ui, label: &str) -> Response {
    let layout = egui::Layout::left_to_right(egui::Align::Center);
    let caption = ui.allocate_ui_with_layout(vec2(66.0, ui.spacing().interact_size.y), layout, |ui| {
        ui.set_min_width(66.0);
        ui.label(label)
    });
    caption.inner
}

pub(super) fn was_entered(field: &Response) -> bool {
    field.lost_focus() && field.ctx.input(|input| input.key_pressed(egui::Key::Enter))
}

/// One button for each choice, of which one is lit.
pub(super) fn choices<T: Copy + PartialEq>(ui: &mut Ui, label: &str, chosen: &mut T, choices: &[(T, &str)]) {
    ui.horizontal(|ui| {
        caption(ui, label);
        for &(choice, name) in choices {
            ui.selectable_value(chosen, choice, name);
        }
    });
}

/// A field for a count of generations. It holds text, because egui's own number fields round above 2^53.
pub(super) struct GenerationField(String);

impl GenerationField {
    pub fn new(text: &str) -> Self {
        Self(text.to_owned())
    }

    pub fn is_empty(&self) -> bool {
        self.0.trim().is_empty()
    }

    pub fn value(&self) -> Result<Generation> {
        let number = self.0.replace([',', ' ', '_'], "").parse().ok().filter(|&number| number <= LAST_GENERATION);
        number
            .ok_or_else(|| anyhow!("{} is not a whole number from 0 to {}", quoted(&self.0), grouped(LAST_GENERATION)))
    }

    /// It widens with its text, and selects all of that when it gets the focus.
    pub fn ui(&mut self, ui: &mut Ui, hint: &str) -> Response {
        let width = 8.0 * self.0.len().max(hint.len()).clamp(6, 12) as f32;
        let mut output =
            egui::TextEdit::singleline(&mut self.0).hint_text(hint).desired_width(width).char_limit(30).show(ui);
        if output.response.gained_focus() {
            output.state.cursor.set_char_range(Some(egui::text::CCursorRange::select_all(&output.galley)));
            output.state.store(ui.ctx(), output.response.id);
        }
        output.response.response
    }
}

/// A box in the middle that takes the pointer. It dims nothing, which a software adapter would be slow at.
pub(super) fn modal(context: &Context, title: &str, contents: impl FnOnce(&mut Ui)) {
    egui::Modal::new(egui::Id::unique(title)).backdrop_color(Color32::TRANSPARENT).show(context, |ui| {
        ui.set_width(400.0);
        ui.heading(title);
        contents(ui);
    });
}
