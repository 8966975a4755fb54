//! The bars, labels and fields that the parts of the overlay share.

use anyhow::{Result, anyhow};
use egui::{Align2, Color32, Context, Pos2, Response, RichText, Ui, vec2};

use super::style::accent;
use crate::life::{Generation, LAST_GENERATION};
use crate::support::{grouped, quoted, sentence};

/// Between bars and panels, and round them.
pub(super) const GAP: f32 = 8.0;

/// A bar whose `pivot` is at `at`. Returns where it ended up.
pub(super) fn bar(
    context: &Context,
    name: &str,
    pivot: Align2,
    at: Pos2,
    contents: impl FnOnce(&mut Ui),
) -> egui::Rect {
    let area = egui::Area::new(egui::Id::unique(name)).pivot(pivot).fixed_pos(at).fade_in(false).constrain(false);
    let shown = area.show(context, |ui| {
        let frame = egui::Frame::new().fill(ui.visuals().window_fill).stroke(ui.visuals().window_stroke);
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

/// A field that filters a list, of which one row is chosen with the arrows while the field has the keyboard.
#[derive(Default)]
pub(super) struct Search {
    pub text: String,
    pub chosen: usize,
    /// Whether the chosen row should be scrolled into view in this frame.
    pub has_moved: bool,
}

impl Search {
    /// Returns the field. It selects all of its text when it takes the focus.
    pub fn ui(&mut self, ui: &mut Ui, label: &str, takes_focus: bool) -> Response {
        let field = field(ui, label, &mut self.text);
        if takes_focus {
            focus_and_select(&field, &self.text);
        }
        let pressed = |key| if field.has_focus() { ui.input(|input| input.num_presses(key)) } else { 0 };
        let before = std::mem::take(&mut self.chosen);
        if !field.changed() {
            self.chosen = (before + pressed(egui::Key::ArrowDown)).saturating_sub(pressed(egui::Key::ArrowUp));
        }
        self.has_moved = self.chosen != before;
        field
    }

    /// Whether every word of the search is in a text.
    pub fn matches(&self, text: &str) -> bool {
        let text = text.to_lowercase();
        self.text.to_lowercase().split_whitespace().all(|word| text.contains(word))
    }

    /// The chosen one of the rows that match.
    pub fn choice<'a, T>(&mut self, rows: &'a [T]) -> Option<&'a T> {
        self.chosen = self.chosen.min(rows.len().saturating_sub(1));
        rows.get(self.chosen)
    }
}

pub(super) fn focus_and_select(field: &Response, text: &str) {
    field.request_focus();
    let mut state = egui::TextEdit::load_state(&field.ctx, field.id).unwrap_or_default();
    let [start, end] = [0, text.chars().count()].map(egui::text::CCursor::new);
    state.cursor.set_char_range(Some(egui::text::CCursorRange::two(start, end)));
    state.store(&field.ctx, field.id);
}

/// A row of a list, which is lit while it is chosen. Returns it, and the room for its contents.
pub(super) fn list_row(ui: &mut Ui, height: f32, name: &str, is_chosen: bool) -> (Response, Ui) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), height), egui::Sense::click());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, name));
    if is_chosen || response.hovered() || response.has_focus() {
        let fill = if is_chosen { ui.visuals().selection.bg_fill } else { ui.visuals().widgets.inactive.bg_fill };
        ui.painter().rect_filled(rect, 5.0, fill);
    }
    (
        response,
        ui.new_child(
            egui::UiBuilder::new().max_rect(rect.shrink(2.0)).layout(egui::Layout::left_to_right(egui::Align::Center)),
        ),
    )
}

/// Rows of one height, of which only those in view are made.
pub(super) fn long_list(
    ui: &mut Ui,
    height: f32,
    rows: usize,
    scroll_to: Option<usize>,
    mut row: impl FnMut(&mut Ui, usize),
) {
    ui.spacing_mut().item_spacing.y = 2.0;
    let mut area = egui::ScrollArea::vertical().auto_shrink([false, true]);
    if let Some(index) = scroll_to {
        area = area.vertical_scroll_offset(index.saturating_sub(3) as f32 * (height + 2.0));
    }
    area.show_rows(ui, height, rows, |ui, visible| visible.for_each(|index| row(ui, index)));
}
