//! Icon buttons, drawn as shapes so that they need no font and are sharp at any scale.

use egui::{Color32, Painter, Pos2, Response, Shape, Stroke, Ui, vec2};

#[derive(Clone, Copy)]
pub(super) enum Icon {
    Start,
    Back,
    Play,
    Pause,
    Forward,
    Pan,
    Draw,
    Pick,
    Select,
    Undo,
    Redo,
    ZoomOut,
    ZoomIn,
    Fit,
    Close,
}

/// Points on a square from -7 to 7.
type Path = &'static [(i8, i8)];

impl Icon {
    /// Its filled shapes and its lines.
    #[rustfmt::skip]
    fn paths(self) -> (&'static [Path], &'static [Path]) {
        match self {
            Self::Start => (&[&[(0, -5), (0, 5), (-6, 0)], &[(6, -5), (6, 5), (0, 0)]], &[&[(-6, -5), (-6, 5)]]),
            Self::Back => (&[&[(2, -5), (2, 5), (-5, 0)]], &[&[(5, -5), (5, 5)]]),
            Self::Play => (&[&[(-4, -7), (7, 0), (-4, 7)]], &[]),
            Self::Pause => (&[&[(-5, -6), (-1, -6), (-1, 6), (-5, 6)], &[(1, -6), (5, -6), (5, 6), (1, 6)]], &[]),
            Self::Forward => (&[&[(-2, -5), (5, 0), (-2, 5)]], &[&[(-5, -5), (-5, 5)]]),
            Self::Pan => (
                &[&[(0, -8), (3, -4), (-3, -4)], &[(0, 8), (-3, 4), (3, 4)], &[(-8, 0), (-4, -3), (-4, 3)], &[(8, 0), (4, 3), (4, -3)]],
                &[&[(0, -5), (0, 5)], &[(-5, 0), (5, 0)]],
            ),
            Self::Draw => (&[&[(-7, 7), (-6, 3), (-3, 6)], &[(-5, 2), (4, -7), (7, -4), (-2, 5)]], &[]),
            Self::Pick => (&[&[(1, -4), (4, -7), (7, -4), (4, -1)]], &[&[(-1, -5), (5, 1)], &[(0, -3), (-6, 3), (-6, 6), (-3, 6), (3, 0)]]),
            Self::Select => (&[], &[
                &[(-6, -3), (-6, -6), (-3, -6)], &[(3, -6), (6, -6), (6, -3)], &[(6, 3), (6, 6), (3, 6)], &[(-3, 6), (-6, 6), (-6, 3)],
                &[(-1, -6), (1, -6)], &[(-1, 6), (1, 6)], &[(-6, -1), (-6, 1)], &[(6, -1), (6, 1)],
            ]),
            Self::Undo => (&[&[(-7, -2), (-2, -6), (-2, 2)]], &[&[(-3, -2), (3, -2), (5, -1), (6, 1), (6, 3), (5, 5), (3, 6), (-1, 6)]]),
            Self::Redo => (&[&[(7, -2), (2, 2), (2, -6)]], &[&[(3, -2), (-3, -2), (-5, -1), (-6, 1), (-6, 3), (-5, 5), (-3, 6), (1, 6)]]),
            Self::ZoomOut => (&[], &[&[(-6, 0), (6, 0)]]),
            Self::ZoomIn => (&[], &[&[(-6, 0), (6, 0)], &[(0, -6), (0, 6)]]),
            Self::Fit => (&[&[(-3, -2), (3, -2), (3, 2), (-3, 2)]], &[&[(-7, -6), (7, -6), (7, 6), (-7, 6), (-7, -6)]]),
            Self::Close => (&[], &[&[(-4, -4), (4, 4)], &[(4, -4), (-4, 4)]]),
        }
    }

    fn paint(self, painter: &Painter, middle: Pos2, colour: Color32) {
        let points = |path: &Path| path.iter().map(|&(x, y)| middle + vec2(x.into(), y.into())).collect();
        let (fills, lines) = self.paths();
        painter.extend(fills.iter().map(|path| Shape::convex_polygon(points(path), colour, Stroke::NONE)));
        painter.extend(lines.iter().map(|path| Shape::line(points(path), Stroke::new(1.6, colour))));
    }

    /// `label` is what a screen reader or a test calls it.
    pub fn button(self, ui: &mut Ui, label: &str, is_lit: bool) -> Response {
        let (rect, response) = ui.allocate_exact_size(vec2(26.0, 24.0), egui::Sense::click());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, ui.is_enabled(), label));
        let visuals = ui.style().interact_selectable(&response, is_lit);
        if is_lit || response.hovered() || response.has_focus() {
            ui.painter().rect_filled(rect, visuals.corner_radius, visuals.weak_bg_fill);
        }
        self.paint(ui.painter(), rect.center(), visuals.fg_stroke.color);
        response
    }
}
