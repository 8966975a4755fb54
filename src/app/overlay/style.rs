//! The colours, fonts and spacing of the overlay.

use egui::{Color32, Context, FontId, Stroke, TextStyle, Ui, Visuals, vec2};

use crate::life::Rule;
use crate::view::Theme;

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
    visuals.window_fill = ground;
    visuals.window_stroke = Stroke::new(1.0, control);
    visuals.window_shadow = egui::Shadow::NONE;
    visuals.selection.bg_fill = selected;
    visuals.selection.stroke = Stroke::new(1.0, accent);
    visuals.hyperlink_color = accent;
    visuals.widgets.noninteractive.bg_stroke.color = control;
    visuals.widgets.noninteractive.fg_stroke.color = text;
    let widgets = &mut visuals.widgets;
    for (widget, fill) in [
        (&mut widgets.inactive, control),
        (&mut widgets.hovered, hovered),
        (&mut widgets.active, hovered),
        (&mut widgets.open, hovered),
    ] {
        widget.bg_fill = fill;
        widget.weak_bg_fill = fill;
        widget.fg_stroke.color = text;
        widget.corner_radius = 5.into();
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

/// A state as previews and swatches show it, on a dark ground.
pub(super) fn state_colour(rule: Rule, state: u8) -> Color32 {
    let own = rule.colour(state).map(|[red, green, blue]| Color32::from_rgb(red, green, blue));
    own.unwrap_or(match state {
        0 => Color32::from_rgb(0x0b, 0x0e, 0x15),
        1 => Color32::from_rgb(0x4f, 0xd2, 0xf0),
        _ => {
            Color32::from_rgb(0x82, 0x56, 0xd8).gamma_multiply(1.0 - 0.7 * f32::from(state) / f32::from(rule.states()))
        }
    })
}
