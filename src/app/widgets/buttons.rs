//! Buttons of the kinds that egui lacks.

use egui::{Align2, Color32, Rect, Response, RichText, Role, Sense, StrokeKind, TextStyle, Ui, Vec2, WidgetInfo, vec2};
pub(crate) use lucide_icons::Icon;

use super::layout::line_of;
use super::theme::{CONTROL, GAP, RADIUS, TIGHT, colours, icon_font};

const ICON_SIZE: f32 = 15.0;

pub(crate) fn icon_text(icon: Icon) -> RichText {
    RichText::new(icon.unicode()).font(icon_font(ICON_SIZE))
}

fn paint_icon(ui: &Ui, icon: Icon, middle: egui::Pos2, colour: Color32) {
    ui.painter().text(middle, Align2::CENTER_CENTER, icon.unicode(), icon_font(ICON_SIZE), colour);
}

/// Paints an icon in a frame, in the place of a picture.
pub(crate) fn paint_icon_in(ui: &Ui, icon: Icon, frame: Rect) {
    ui.painter().text(frame.center(), Align2::CENTER_CENTER, icon.unicode(), icon_font(18.0), colours(ui.ctx()).weak);
}

/// Takes room for a button and paints its ground. `label` is what a screen reader or a test calls it.
fn blank_button(ui: &mut Ui, size: Vec2, label: &str, is_lit: bool, at_rest: Color32) -> (Rect, Response) {
    let colours = colours(ui.ctx());
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Button, ui.is_enabled(), is_lit, label));
    let fill = if is_lit {
        colours.selected
    } else if response.hovered() {
        colours.hovered
    } else {
        at_rest
    };
    let outline = if response.has_focus() { colours.accent } else { Color32::TRANSPARENT };
    ui.painter().rect(rect, RADIUS, fill, (1.0, outline), StrokeKind::Inside);
    (rect, response)
}

fn ink(ui: &Ui, is_lit: bool) -> Color32 {
    if is_lit { colours(ui.ctx()).accent } else { colours(ui.ctx()).text }
}

pub(crate) fn icon_button(ui: &mut Ui, icon: Icon, label: &str, is_lit: bool) -> Response {
    let (rect, response) = blank_button(ui, Vec2::splat(CONTROL), label, is_lit, Color32::TRANSPARENT);
    paint_icon(ui, icon, rect.center(), ink(ui, is_lit));
    response
}

/// The one button of a form or a bar that does its main work.
pub(crate) fn primary_button(ui: &mut Ui, text: &str) -> Response {
    let colours = colours(ui.ctx());
    let text = super::layout::strong(text).color(colours.on_accent);
    ui.add(egui::Button::new(text).fill(colours.accent).stroke((1.0, colours.accent)))
}

/// A button that opens a menu. It has one width, whatever it reads.
pub(crate) fn dropdown(ui: &mut Ui, label: &str, value: &str, width: f32) -> Response {
    let colours = colours(ui.ctx());
    let (rect, response) = blank_button(ui, vec2(width, CONTROL), label, false, colours.control);
    ui.ctx().accesskit_node_builder(response.id, |node| node.set_value(value));
    let text = line_of(ui, value, TextStyle::Body, width - GAP - 22.0);
    ui.painter().galley(rect.left_center() + vec2(GAP, -text.size().y / 2.0), text, colours.text);
    paint_icon(ui, Icon::ChevronDown, rect.right_center() - vec2(12.0, 0.0), colours.weak);
    response
}

/// A row of a menu that closes it.
pub(crate) fn menu_item(ui: &mut Ui, label: &str, note: &str, is_on: bool) -> Response {
    let row = menu_row(ui, label, note, is_on);
    if row.clicked() {
        ui.close();
    }
    row
}

/// A row of a menu. It has a tick if it is on, and a note such as its key at the right.
pub(crate) fn menu_row(ui: &mut Ui, label: &str, note: &str, is_on: bool) -> Response {
    let colours = colours(ui.ctx());
    let size = vec2(ui.available_width(), CONTROL - 2.0);
    let (rect, response) = blank_button(ui, size, label, false, Color32::TRANSPARENT);
    response.widget_info(|| WidgetInfo::selected(Role::MenuItem, ui.is_enabled(), is_on, label));
    if is_on {
        paint_icon(ui, Icon::Check, rect.left_center() + vec2(12.0, 0.0), colours.accent);
    }
    let note = line_of(ui, note, TextStyle::Small, size.x / 2.0 + 20.0);
    let text = line_of(ui, label, TextStyle::Body, size.x - note.size().x - CONTROL - 2.0 * GAP);
    ui.painter().galley(rect.left_center() + vec2(CONTROL, -text.size().y / 2.0), text, colours.text);
    ui.painter().galley(rect.right_center() - vec2(GAP + note.size().x, note.size().y / 2.0), note, colours.weak);
    response
}

/// Buttons of equal width that fill `width`, of which at most one is lit. Returns the one that was clicked.
pub(crate) fn segments<T: Copy + PartialEq>(
    ui: &mut Ui,
    width: f32,
    chosen: Option<T>,
    all: &[(T, &str)],
) -> Option<T> {
    let colours = colours(ui.ctx());
    let mut clicked = None;
    let ground = egui::Frame::new().fill(colours.control).corner_radius(RADIUS);
    ground.show(ui, |ui| {
        ui.allocate_ui_with_layout(vec2(width, CONTROL), egui::Layout::left_to_right(egui::Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            for &(choice, name) in all {
                let size = vec2(width / all.len() as f32, CONTROL);
                let is_lit = chosen == Some(choice);
                let (rect, response) = blank_button(ui, size, name, is_lit, Color32::TRANSPARENT);
                let text = line_of(ui, name, TextStyle::Body, size.x - TIGHT);
                ui.painter().galley(rect.center() - text.size() / 2.0, text, ink(ui, is_lit));
                clicked = response.clicked().then_some(choice).or(clicked);
            }
        })
    });
    clicked
}
