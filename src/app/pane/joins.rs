//! Shows how the edges of a grid join: the two of a pair have one colour, and a letter stands at both sides of a crossing.

use egui::{Align2, Ui};

use crate::app::tab::Navigator;
use crate::app::widgets::colours;
use crate::life::{Edges, Ending, Grid, Point};

/// How far along an edge its letters stand. They are uneven, so that a mirroring shows.
const PLACES: [f64; 3] = [0.12, 0.32, 0.62];
/// An edge that is shorter than this many points gets no letters.
const SHORTEST_LETTERED_EDGE: f64 = 120.0;

pub(super) fn mark_joins(ui: &Ui, navigator: &Navigator, grid: Grid) {
    // A plain torus shows its repeats instead.
    if grid.edges == grid.edges.plain() {
        return;
    }
    let rect = grid.rect();
    let view = navigator.cells_in_view().padded(2);
    let painter = ui.painter();
    let size = [rect.width, rect.height];
    let at = |[x, y]: [i64; 2]| navigator.corner_of(Point::new(x, y), ui.ctx());
    for along in 0..2 {
        let across = 1 - along;
        if !grid.edges.is_twisted() && grid.edges.endings()[across] != Ending::Wraps {
            continue;
        }
        let point = |length: i64, depth: i64| if along == 0 { [length, depth] } else { [depth, length] };
        let is_endless = grid.edges.endings()[along] == Ending::Endless;
        let [first, last] = view.along(along);
        let ends = if is_endless { [first, last] } else { rect.along(along).map(|end| end.clamp(first, last)) };
        for (side, depth) in rect.along(across).into_iter().enumerate() {
            // A sphere's top joins its left; on any other grid, opposite edges join.
            let pair = if grid.edges == Edges::Sphere { side } else { along };
            let colour = [colours(ui.ctx()).accent, ui.visuals().warn_fg_color][pair];
            if (view.along(across)[0]..=view.along(across)[1]).contains(&depth) {
                painter.line_segment(ends.map(|end| at(point(end, depth))), (2.0, colour));
            }
            let is_first_of_pair = if grid.edges == Edges::Sphere { along == 0 } else { side == 0 };
            if !is_first_of_pair
                || size[along] as f64 * navigator.camera.zoom
                    < SHORTEST_LETTERED_EDGE * f64::from(ui.pixels_per_point())
            {
                continue;
            }
            for (share, letter) in PLACES.into_iter().zip(["ABC", "DEF"][pair].chars()) {
                let outside = point((share * size[along] as f64) as i64, [-1, size[across]][side]);
                let Some(partner) = grid.edges.source(size, outside) else { continue };
                let own = [0, 1].map(|axis| outside[axis].clamp(0, size[axis] - 1));
                for cell in
                    [own, partner].map(|[x, y]| rect.corner().offset(x, y)).into_iter().filter(|&cell| view.holds(cell))
                {
                    let middle = at([cell.x, cell.y]).lerp(at([cell.x + 1, cell.y + 1]), 0.5);
                    painter.circle(middle, 9.0, ui.visuals().window_fill, (1.5, colour));
                    painter.text(
                        middle,
                        Align2::CENTER_CENTER,
                        letter,
                        egui::TextStyle::Small.resolve(ui.style()),
                        colour,
                    );
                }
            }
        }
    }
}
