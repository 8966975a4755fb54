//! How a tab is shown, in a script's terms.

use crate::app::commands::Tool;
use crate::app::tab::{Framing, Tracking, WorldTab};
use crate::life::Point;
use crate::script::{TabView, Viewport};
use crate::view::{Camera, Look};

const CURSORS: [(Tool, &str); 4] =
    [(Tool::Pan, "Move"), (Tool::Draw, "Draw"), (Tool::Pick, "Pick"), (Tool::Select, "Select")];

pub(super) fn view_of(tab: &WorldTab, look: Look) -> TabView {
    let Camera { center: [x, y], zoom } = tab.navigator.settled_camera().unwrap_or(tab.navigator.camera);
    TabView {
        viewport: Viewport::near(Point::new(x.cell(), y.cell()), zoom),
        selection: tab.editor.selection,
        cursor: CURSORS.iter().find(|(tool, _)| *tool == tab.editor.tool).map_or("Move", |(_, name)| name),
        step: tab.speed.step,
        colours: Vec::new(),
        drawing_state: tab.editor.state,
        shows_grid: tab.style.grid_lines.unwrap_or(look.grid_lines),
        keeps_fitted: tab.navigator.tracking == Tracking::KeepFitted,
    }
}

/// Sets what differs, and leaves the rest as the user has it.
pub(super) fn change_view(tab: &mut WorldTab, from: &TabView, to: &TabView) {
    if from.viewport != to.viewport {
        let Viewport { middle, magnification } = to.viewport;
        let zoom = (magnification as f64).exp2().clamp(Camera::FURTHEST, Camera::CLOSEST);
        tab.navigator.cut_to(Framing::Exactly(Camera::near(middle, [0.5; 2], zoom)));
    }
    if (from.keeps_fitted, from.viewport) != (to.keeps_fitted, to.viewport) {
        tab.navigator.tracking = if to.keeps_fitted { Tracking::KeepFitted } else { Tracking::Off };
    }
    if from.selection != to.selection {
        tab.editor.selection = to.selection;
    }
    if from.cursor != to.cursor {
        tab.editor.tool = CURSORS.iter().find(|(_, name)| *name == to.cursor).map_or(Tool::Pan, |(tool, _)| *tool);
    }
    if from.step != to.step {
        tab.speed.step = to.step;
    }
    if from.colours != to.colours {
        tab.style.states = std::array::from_fn(|state| to.colours.get(state).copied());
    }
    if from.drawing_state != to.drawing_state {
        tab.editor.state = to.drawing_state.max(1);
    }
    if from.shows_grid != to.shows_grid {
        tab.style.grid_lines = Some(to.shows_grid);
    }
}
