//! Lists, and the field that filters one.

use egui::{Align, Key, Layout, Rect, Response, TextStyle, Ui, Vec2, vec2};

use super::buttons::{Icon, icon_text};
use super::fields::{focus_and_select, text_edit, was_entered};
use super::layout::line_of;
use super::theme::{GAP, RADIUS, TIGHT, colours};

/// A field that filters a list, of which one row is chosen with the arrows while the field has the keyboard.
#[derive(Default)]
pub(crate) struct ListFilter {
    pub text: String,
    pub chosen: usize,
    /// Whether the chosen row should be scrolled into view in this frame.
    pub has_moved: bool,
}

impl ListFilter {
    /// Shows the field. It selects all of its text when it takes the focus.
    pub fn ui(&mut self, ui: &mut Ui, label: &str, takes_focus: bool) -> Response {
        let edit = text_edit(&mut self.text).prefix(icon_text(Icon::Search).weak()).hint_text(label.to_owned());
        let field = ui.add(edit.desired_width(f32::INFINITY)).accessible_name(label);
        if takes_focus {
            focus_and_select(&field, &self.text);
        }
        let pressed = |key| if field.has_focus() { ui.input(|input| input.num_presses(key)) } else { 0 };
        let before = std::mem::take(&mut self.chosen);
        if !field.changed() {
            self.chosen = (before + pressed(Key::ArrowDown)).saturating_sub(pressed(Key::ArrowUp));
        }
        self.has_moved = self.chosen != before;
        field
    }

    pub fn is_empty(&self) -> bool {
        self.text.trim().is_empty()
    }

    /// Whether every word of the search is in a text.
    pub fn matches(&self, text: &str) -> bool {
        let text = text.to_lowercase();
        self.text.to_lowercase().split_whitespace().all(|word| text.contains(word))
    }

    /// Lower for a name that matches better, so that "glider" finds the glider before the guns that fire it.
    pub fn rank(&self, name: &str) -> u8 {
        let name = name.to_lowercase();
        let wanted = self.text.trim().to_lowercase();
        let starts_a_word = name.split([' ', '-', '/']).any(|word| word.starts_with(&wanted));
        let tests = [name == wanted, name.starts_with(&wanted), starts_a_word, self.matches(&name)];
        tests.into_iter().take_while(|passes| !passes).count() as u8
    }

    /// The chosen one of the rows that match, if Enter was pressed. With no row to choose, the field keeps the
    /// keyboard, or the next letters would be taken for commands.
    pub fn entered<'a, T>(&mut self, field: &Response, rows: &'a [T]) -> Option<&'a T> {
        self.chosen = self.chosen.min(rows.len().saturating_sub(1));
        if was_entered(field) && rows.is_empty() {
            field.request_focus();
        }
        rows.get(self.chosen).filter(|_| was_entered(field))
    }
}

/// A row of a list, which is lit while it is chosen. Returns it, and the room for its contents.
pub(crate) fn list_row(ui: &mut Ui, height: f32, name: &str, is_chosen: bool) -> (Response, Ui) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), height), egui::Sense::click());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, name));
    if is_chosen || response.contains_pointer() || response.has_focus() {
        let colours = colours(ui.ctx());
        ui.painter().rect_filled(rect, RADIUS, if is_chosen { colours.selected } else { colours.control });
    }
    let inside = egui::UiBuilder::new().id_salt(response.id).max_rect(rect.shrink2(vec2(TIGHT, 0.0)));
    (response, ui.new_child(inside.layout(Layout::left_to_right(Align::Center))))
}

/// Fills a row: a square that `picture` paints, two lines of text, and whatever `at_the_right` adds.
pub(crate) fn picture_row(
    row: &mut Ui,
    [title, detail]: [&str; 2],
    picture: impl FnOnce(&Ui, Rect),
    at_the_right: impl FnOnce(&mut Ui),
) {
    let room = row.max_rect();
    let colours = colours(row.ctx());
    if !row.is_rect_visible(room) {
        return;
    }
    let square = Rect::from_min_size(room.min + vec2(0.0, TIGHT), Vec2::splat(room.height() - 2.0 * TIGHT));
    picture(row, square);
    let added = row.with_layout(Layout::right_to_left(Align::Center), |ui| {
        at_the_right(ui);
        ui.cursor().right()
    });
    let left = square.right() + GAP;
    let middle = room.center().y;
    let title = line_of(row, title, TextStyle::Body, added.inner - left);
    let top = middle - title.size().y / if detail.is_empty() { 2.0 } else { 1.0 };
    row.painter().galley(egui::pos2(left, top), title, colours.text);
    row.painter().galley(
        egui::pos2(left, middle + 1.0),
        line_of(row, detail, TextStyle::Small, added.inner - left),
        colours.weak,
    );
}

/// Somebody's text, in a box that scrolls both ways. It can keep to the end as lines are added.
pub(crate) fn code_lines<'a>(
    ui: &mut Ui,
    height: f32,
    lines: usize,
    keeps_to_the_end: bool,
    line: impl Fn(usize) -> &'a str,
) {
    egui::Frame::new().fill(colours(ui.ctx()).sunken).corner_radius(RADIUS).inner_margin(TIGHT).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let area =
            egui::ScrollArea::both().id_salt("code").max_height(height).min_scrolled_height(height).auto_shrink(false);
        let line_height = ui.text_style_height(&TextStyle::Monospace);
        area.stick_to_bottom(keeps_to_the_end).show_rows(ui, line_height, lines, |ui, visible| {
            for index in visible {
                let text = crate::support::printable(&line(index).trim_end().replace('\t', "    "));
                ui.add(egui::Label::new(egui::RichText::new(text).monospace()).extend());
            }
        });
    });
}

/// Rows of one height, of which only those in view are made.
pub(crate) fn long_list(
    ui: &mut Ui,
    height: f32,
    rows: usize,
    scroll_to: Option<usize>,
    mut row: impl FnMut(&mut Ui, usize),
) {
    ui.spacing_mut().item_spacing.y = 0.0;
    let mut area = egui::ScrollArea::vertical().auto_shrink([false, true]);
    if let Some(index) = scroll_to {
        area = area.vertical_scroll_offset(index.saturating_sub(3) as f32 * height);
    }
    area.show_rows(ui, height, rows, |ui, visible| visible.for_each(|index| row(ui, index)));
}
