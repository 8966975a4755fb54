//! The look of the overlay, and the small pieces that its parts share.

use egui::{Align2, Color32, Context, FontId, Pos2, Response, RichText, Stroke, TextStyle, Ui, Visuals, vec2};

use crate::view::Theme;

/// Between bars and panels, and round them.
pub(super) const GAP: f32 = 8.0;

pub(crate) fn install_style(context: &Context) {
    context.options_mut(|options| options.quit_shortcuts.clear());
    context.set_visuals_of(
        egui::Theme::Dark,
        visuals(Visuals::dark(), [0x12161f, 0x262d3d, 0x343e54, 0xdde3ee, 0x4fd2f0, 0x15495a]),
    );
    context.set_visuals_of(
        egui::Theme::Light,
        visuals(Visuals::light(), [0xf3f4f6, 0xdde1e8, 0xcbd1dc, 0x14171e, 0x0a6c8a, 0xb9e4f0]),
    );
    context.all_styles_mut(|style| {
        style.spacing.item_spacing = vec2(6.0, 6.0);
        style.spacing.button_padding = vec2(7.0, 3.0);
        style.spacing.interact_size = vec2(40.0, 22.0);
        style.spacing.slider_rail_height = 4.0;
        style.interaction.selectable_labels = false;
        style.text_styles.extend([
            (TextStyle::Body, FontId::proportional(14.0)),
            (TextStyle::Button, FontId::proportional(14.0)),
            (TextStyle::Small, FontId::proportional(12.0)),
            (TextStyle::Heading, FontId::proportional(17.0)),
            (TextStyle::Monospace, FontId::monospace(12.5)),
        ]);
    });
}

fn visuals(mut visuals: Visuals, colours: [u32; 6]) -> Visuals {
    let [ground, control, hovered, text, accent, selected] = colours.map(|hex| {
        let [_, red, green, blue] = hex.to_be_bytes();
        Color32::from_rgb(red, green, blue)
    });
    (visuals.window_fill, visuals.window_stroke, visuals.window_shadow) =
        (ground, Stroke::new(1.0, control), egui::Shadow::NONE);
    (visuals.selection.bg_fill, visuals.selection.stroke, visuals.hyperlink_color) =
        (selected, Stroke::new(1.0, accent), accent);
    visuals.widgets.noninteractive.bg_stroke.color = control;
    visuals.widgets.noninteractive.fg_stroke.color = text;
    let widgets = &mut visuals.widgets;
    for (widget, fill) in [
        (&mut widgets.inactive, control),
        (&mut widgets.hovered, hovered),
        (&mut widgets.active, hovered),
        (&mut widgets.open, hovered),
    ] {
        (widget.bg_fill, widget.weak_bg_fill, widget.fg_stroke.color, widget.corner_radius) =
            (fill, fill, text, 5.into());
    }
    visuals.warn_fg_color =
        if visuals.dark_mode { Color32::from_rgb(0xff, 0xb8, 0x47) } else { Color32::from_rgb(0xa3, 0x35, 0) };
    visuals.weak_text_alpha = 0.66;
    visuals.slider_trailing_fill = true;
    // A blinking cursor would keep a paused window drawing.
    visuals.text_cursor.blink = false;
    visuals
}

pub(super) fn follow_theme(context: &Context, theme: Theme) {
    context.set_theme(if theme == Theme::Light { egui::Theme::Light } else { egui::Theme::Dark });
}

pub(super) fn accent(ui: &Ui) -> Color32 {
    ui.visuals().hyperlink_color
}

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
pub(super) const BAR_MARGINS: egui::Vec2 = vec2(18.0, 14.0);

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

/// Errors are written to follow a colon; alone, they need a capital and a full stop.
pub(super) fn sentence(text: &str) -> String {
    let mut letters = text.trim().chars();
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(letters).chain((!text.trim().ends_with('.')).then_some('.')).collect()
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

/// A small plot that takes no gestures, so that the panel round it still scrolls.
pub(super) fn plot(ui: &mut Ui, name: &str, points: Vec<[f64; 2]>) {
    let line = egui_plot::Line::new(name, points).color(accent(ui)).width(1.5);
    let plot =
        egui_plot::Plot::new(name).height(150.0).include_y(0.0).allow_zoom(false).allow_drag(false).allow_scroll(false);
    let plot = plot
        .allow_boxed_zoom(false)
        .x_axis_formatter(|mark, _| short(mark.value))
        .y_axis_formatter(|mark, _| short(mark.value));
    let plot =
        plot.x_grid_spacer(ticks).y_grid_spacer(ticks).grid_color(ui.visuals().weak_text_color().gamma_multiply(0.4));
    plot.show(ui, |plot| plot.line(line)).response.accessible_name(name);
}

/// Three or four round values, each of which gets a label.
fn ticks(input: egui_plot::GridInput) -> Vec<egui_plot::GridMark> {
    let (low, high) = input.bounds;
    let power = 10f64.powf(((high - low) / 4.0).log10().floor());
    let step = [1.0, 2.0, 5.0]
        .map(|factor| factor * power)
        .into_iter()
        .find(|step| high - low <= 4.0 * step)
        .unwrap_or(10.0 * power);
    let values = (0..5).map(|tick| ((low / step).ceil() + f64::from(tick)) * step).filter(|value| *value <= high);
    values.map(|value| egui_plot::GridMark { value, step_size: high - low }).collect()
}

/// A number in a few characters, as 1.2M.
pub(super) fn short(number: f64) -> String {
    let (scale, unit) = [(1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")]
        .into_iter()
        .find(|(scale, _)| number.abs() >= *scale)
        .unwrap_or((1.0, ""));
    format!("{}{unit}", (number / scale * 100.0).round() / 100.0)
}
