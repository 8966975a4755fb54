//! Labels, and the boxes that hold controls.

use std::sync::Arc;

use egui::{Align, Align2, Color32, Context, Galley, Layout, Pos2, Response, RichText, TextStyle, Ui, vec2};

use super::theme::{CONTROL, GAP, RADIUS, TIGHT, colours, strong_font};
use crate::support::{printable, sentence};

/// The width of the label at the start of a form's row.
const CAPTION_WIDTH: f32 = 70.0;

pub(crate) fn strong(text: impl Into<String>) -> RichText {
    RichText::new(text).family(strong_font(0.0).family)
}

/// A small heading over a few rows of a list or a form.
pub(crate) fn heading(ui: &mut Ui, title: &str) {
    ui.add_space(TIGHT);
    ui.label(strong(title).small().weak());
}

/// A line of small, faint text.
pub(crate) fn small_note(ui: &mut Ui, text: impl Into<String>) {
    ui.add(egui::Label::new(RichText::new(text).small().weak()).wrap());
}

pub(crate) fn error_label(ui: &mut Ui, error: &anyhow::Error) {
    let text = RichText::new(sentence(&printable(&format!("{error:#}")))).small().color(colours(ui.ctx()).warning);
    ui.add(egui::Label::new(text).wrap());
}

/// A label at the start of a row, as wide as the others.
pub(crate) fn caption(ui: &mut Ui, label: &str) -> Response {
    let caption =
        ui.allocate_ui_with_layout(vec2(CAPTION_WIDTH, CONTROL), Layout::left_to_right(Align::Center), |ui| {
            ui.set_min_width(CAPTION_WIDTH);
            ui.weak(label)
        });
    caption.inner
}

/// Text that is cut short to fit a width, and gets its colour when it is painted.
pub(crate) fn line_of(ui: &Ui, text: &str, style: TextStyle, width: f32) -> Arc<Galley> {
    let mut job =
        egui::text::LayoutJob::simple_singleline(text.to_owned(), style.resolve(ui.style()), Color32::PLACEHOLDER);
    job.wrap = egui::text::TextWrapping::truncate_at_width(width.max(1.0));
    ui.painter().layout_job(job)
}

/// A figure and its name, in a room of one width so that nothing moves when it changes.
pub(crate) fn readout(ui: &mut Ui, name: &str, value: &str, width: f32) -> Response {
    let colours = colours(ui.ctx());
    let (rect, response) = ui.allocate_exact_size(vec2(width, CONTROL), egui::Sense::hover());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, format!("{name} {value}").trim()));
    let name = line_of(ui, name, TextStyle::Body, width);
    let indent = if name.is_empty() { 0.0 } else { name.size().x + 6.0 };
    let value = line_of(ui, value, TextStyle::Body, width - indent);
    ui.painter().galley(rect.left_center() + vec2(indent, -value.size().y / 2.0), value, colours.text);
    ui.painter().galley(rect.left_center() - vec2(0.0, name.size().y / 2.0), name, colours.weak);
    response
}

/// A box over the cells whose `pivot` is at `at`, as far as it then stays `within`. Returns where it ended up.
pub(crate) fn floating(
    context: &Context,
    name: &str,
    (pivot, at): (Align2, Pos2),
    within: egui::Rect,
    contents: impl FnOnce(&mut Ui),
) -> egui::Rect {
    let area = egui::Area::new(egui::Id::unique(name)).pivot(pivot).fixed_pos(at).fade_in(false).constrain_to(within);
    let shown = area.show(context, |ui| {
        let frame = egui::Frame::new().fill(colours(context).raised).stroke((1.0, colours(context).border));
        frame.corner_radius(RADIUS + 3).inner_margin(3).show(ui, |ui| {
            ui.spacing_mut().item_spacing = vec2(2.0, 2.0);
            contents(ui)
        });
    });
    shown.response.rect
}

/// Shows a menu of one width, while it is open. Its rows close it, and its other controls do not.
pub(crate) fn menu(popup: egui::Popup, width: f32, contents: impl FnOnce(&mut Ui)) -> bool {
    let popup = popup.gap(TIGHT).close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside).width(width);
    let shown = popup.show(|ui| {
        ui.set_width(width);
        ui.spacing_mut().item_spacing.y = 1.0;
        let height = ui.ctx().content_rect().height() - 4.0 * CONTROL;
        egui::ScrollArea::vertical().min_scrolled_height(height).max_height(height).show(ui, contents);
    });
    shown.is_some()
}

/// A box near the top that takes the pointer. It dims nothing, which a software adapter would be slow at.
pub(crate) fn modal(
    context: &Context,
    title: &str,
    width: f32,
    contents: impl FnOnce(&mut Ui),
) -> egui::ModalResponse<()> {
    let id = egui::Id::unique(("modal", title));
    let window = context.content_rect();
    let area =
        egui::Modal::default_area(id).anchor(Align2::CENTER_TOP, [0.0, (window.height() / 4.0 - 100.0).max(GAP)]);
    let frame = egui::Frame::popup(&context.global_style()).inner_margin(2.0 * GAP).corner_radius(RADIUS + 4);
    egui::Modal::new(id).area(area.fade_in(false)).frame(frame).backdrop_color(Color32::TRANSPARENT).show(
        context,
        |ui| {
            ui.set_width(width.min(window.width() - 6.0 * GAP));
            if !title.is_empty() {
                ui.heading(title);
                ui.add_space(TIGHT);
            }
            contents(ui);
        },
    )
}
