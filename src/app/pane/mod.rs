//! All that is drawn over the cells of a world.

mod controls;
mod editing_bar;
mod ghost;
mod highlights;
mod joins;
mod labels;
mod minimap;
mod pattern_labels;

pub(super) use controls::{PaneFacts, context_menu, pane_controls, pane_title};
pub(super) use editing_bar::state_label;
pub(super) use highlights::mark_the_cells;
