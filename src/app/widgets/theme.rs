//! The spacing, type and colours of the window, each named once.

use std::sync::Arc;

use egui::{Color32, Context, FontData, FontDefinitions, FontFamily, FontId, Stroke, TextStyle, Visuals, vec2};

use crate::life::Rule;
use crate::view::Theme;

/// The space between things that belong together.
pub(crate) const TIGHT: f32 = 4.0;
/// The space between other things.
pub(crate) const GAP: f32 = 8.0;
/// The height of a button or a field.
pub(crate) const CONTROL: f32 = 26.0;
pub(crate) const RADIUS: u8 = 6;
pub(crate) const TEXT_FONT: &[u8] = include_bytes!("../../../assets/fonts/Inter-Regular.otf");
const BODY: f32 = 13.0;

pub(crate) struct Colours {
    /// The ground of the bars and the side panel.
    pub panel: Color32,
    /// The ground of menus, dialogs, and what floats over the cells.
    pub raised: Color32,
    pub border: Color32,
    pub control: Color32,
    pub hovered: Color32,
    /// The ground of fields and small pictures.
    pub sunken: Color32,
    pub text: Color32,
    pub weak: Color32,
    pub accent: Color32,
    pub on_accent: Color32,
    pub selected: Color32,
    pub warning: Color32,
    /// No theme gives a live cell the colour of a paste or of its ghost.
    pub paste: Color32,
    pub ghost: Color32,
}

const fn rgb(hex: u32) -> Color32 {
    let [_, red, green, blue] = hex.to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

const DARK: Colours = Colours {
    panel: rgb(0x151922),
    raised: rgb(0x1b202b),
    border: rgb(0x2b3242),
    control: rgb(0x272e3d),
    hovered: rgb(0x353e52),
    sunken: rgb(0x0b0e15),
    text: rgb(0xe2e7f0),
    weak: rgb(0x929bae),
    accent: rgb(0x4fd2f0),
    on_accent: rgb(0x06222b),
    selected: rgb(0x174252),
    warning: rgb(0xffb847),
    paste: rgb(0xffb847),
    ghost: rgb(0xff6ec7),
};

const LIGHT: Colours = Colours {
    panel: rgb(0xf0f2f5),
    raised: rgb(0xffffff),
    border: rgb(0xd3d8e0),
    control: rgb(0xe0e4eb),
    hovered: rgb(0xd0d6e0),
    sunken: rgb(0xffffff),
    text: rgb(0x171b24),
    weak: rgb(0x5d6678),
    accent: rgb(0x08708f),
    on_accent: rgb(0xffffff),
    selected: rgb(0xc6e8f3),
    warning: rgb(0xa33500),
    paste: rgb(0xc75a00),
    ghost: rgb(0xd0168a),
};

pub(crate) fn colours(context: &Context) -> &'static Colours {
    if context.theme() == egui::Theme::Dark { &DARK } else { &LIGHT }
}

pub(super) fn strong_font(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("strong".into()))
}

pub(super) fn icon_font(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("icons".into()))
}

pub(crate) fn install_style(context: &Context) {
    context.options_mut(|options| options.quit_shortcuts.clear());
    context.set_fonts(fonts());
    context.set_visuals_of(egui::Theme::Dark, visuals(Visuals::dark(), &DARK));
    context.set_visuals_of(egui::Theme::Light, visuals(Visuals::light(), &LIGHT));
    context.all_styles_mut(|style| {
        style.spacing.item_spacing = vec2(6.0, 6.0);
        style.spacing.button_padding = vec2(GAP, TIGHT);
        style.spacing.interact_size = vec2(CONTROL, CONTROL);
        style.spacing.slider_rail_height = TIGHT;
        style.spacing.menu_margin = egui::Margin::same(TIGHT as i8 + 2);
        style.spacing.icon_spacing = 6.0;
        style.interaction.selectable_labels = false;
        style.text_styles.extend([
            (TextStyle::Body, FontId::proportional(BODY)),
            (TextStyle::Button, FontId::proportional(BODY)),
            (TextStyle::Small, FontId::proportional(11.5)),
            (TextStyle::Heading, strong_font(15.0)),
            (TextStyle::Monospace, FontId::monospace(12.0)),
        ]);
    });
}

/// egui's own fonts stay behind ours, for the letters and symbols that those lack.
fn fonts() -> FontDefinitions {
    let mut fonts = FontDefinitions::default();
    let fallbacks = fonts.families[&FontFamily::Proportional].clone();
    for (name, family, bytes) in [
        ("Inter", FontFamily::Proportional, TEXT_FONT),
        ("Inter SemiBold", strong_font(BODY).family, include_bytes!("../../../assets/fonts/Inter-SemiBold.otf")),
        ("Lucide", icon_font(BODY).family, lucide_icons::LUCIDE_FONT_BYTES),
    ] {
        fonts.font_data.insert(name.to_owned(), Arc::new(FontData::from_static(bytes)));
        fonts.families.insert(family, [&[name.to_owned()], &fallbacks[..]].concat());
    }
    fonts
}

fn visuals(mut visuals: Visuals, colours: &Colours) -> Visuals {
    let border = Stroke::new(1.0, colours.border);
    visuals.panel_fill = colours.panel;
    visuals.window_fill = colours.raised;
    visuals.window_stroke = border;
    visuals.extreme_bg_color = colours.sunken;
    visuals.menu_corner_radius = (RADIUS + 2).into();
    visuals.window_corner_radius = (RADIUS + 4).into();
    let shadow = Color32::from_black_alpha(if visuals.dark_mode { 110 } else { 36 });
    visuals.popup_shadow = egui::Shadow { offset: [0, 4], blur: 14, spread: 0, color: shadow };
    visuals.selection.bg_fill = colours.selected;
    visuals.selection.stroke = Stroke::new(1.0, colours.accent);
    visuals.hyperlink_color = colours.accent;
    visuals.warn_fg_color = colours.warning;
    visuals.weak_text_color = Some(colours.weak);
    let widgets = &mut visuals.widgets;
    widgets.noninteractive.bg_stroke = border;
    widgets.noninteractive.fg_stroke.color = colours.text;
    for (widget, fill) in [
        (&mut widgets.inactive, colours.control),
        (&mut widgets.hovered, colours.hovered),
        (&mut widgets.active, colours.hovered),
        (&mut widgets.open, colours.hovered),
    ] {
        widget.bg_fill = fill;
        widget.weak_bg_fill = fill;
        widget.bg_stroke = Stroke::new(1.0, fill);
        widget.fg_stroke.color = colours.text;
        widget.corner_radius = RADIUS.into();
        widget.expansion = 0.0;
    }
    // An empty checkbox must show on a dialog too.
    widgets.inactive.bg_fill = colours.hovered;
    // The control that has the keyboard looks like this too.
    widgets.active.bg_stroke.color = colours.accent;
    visuals.slider_trailing_fill = true;
    visuals.handle_shape = egui::style::HandleShape::Circle;
    // A blinking cursor would keep a paused window drawing.
    visuals.text_cursor.blink = false;
    visuals
}

pub(crate) fn follow_theme(context: &Context, theme: Theme) {
    context.set_theme(if theme == Theme::Light { egui::Theme::Light } else { egui::Theme::Dark });
}

/// A state as previews and swatches show it, on a dark ground.
pub(crate) fn state_colour(rule: Rule, state: u8) -> Color32 {
    let own = rule.colour(state).map(|[red, green, blue]| Color32::from_rgb(red, green, blue));
    own.unwrap_or(match state {
        0 => DARK.sunken,
        1 => DARK.accent,
        _ => rgb(0x8256d8).gamma_multiply(1.0 - 0.7 * f32::from(state) / f32::from(rule.states())),
    })
}
