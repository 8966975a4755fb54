//! Divides the room between the bars among the worlds that are in view.

use egui::{Sense, Ui, UiBuilder};

use crate::app::commands::{Action, Actions, TabAction};
use crate::app::pane::{PaneFacts, context_menu, mark_the_cells, pane_controls, pane_title};
use crate::app::tab::Tabs;
use crate::app::view_settings::ViewSettings;
use crate::app::widgets::{CONTROL, GAP, TIGHT, colours};
use crate::support::readable;

/// Shows the panes. `inset` is the texture of the minimap. Returns the room that a notice may take.
pub(super) fn show_panes(
    ui: &mut Ui,
    tabs: &mut Tabs,
    view: &ViewSettings,
    inset: egui::TextureId,
    shows_card: bool,
    actions: &mut Actions,
) -> egui::Rect {
    let whole = ui.available_rect_before_wrap();
    let in_view = tabs.in_view();
    let active = tabs.active_id();
    let links = [tabs.link.cameras, tabs.link.time];
    let middle = whole.center().x.round();
    let halves = [whole.with_max_x(middle - 1.0), whole.with_min_x(middle + 1.0)];
    let can_undo = tabs.undoes_to().is_some() || tabs.world().is_some_and(|world| world.status.time.can_undo);
    let facts = PaneFacts { map: view.minimap.then_some(inset), shows_card, can_undo };
    let mut for_notices = whole.shrink(GAP);
    for (&id, mut pane) in in_view.iter().zip(if in_view.len() == 1 { [whole; 2] } else { halves }) {
        let Some(tab) = tabs.get_mut(id) else { continue };
        if in_view.len() > 1 && !view.hides_controls {
            let header = pane.with_max_y(pane.top() + CONTROL + TIGHT);
            pane.min.y = header.bottom();
            if ui.interact(header, ui.scope_id().with(("header", id)), Sense::CLICK).clicked() {
                actions.push(Action::Tabs(TabAction::Show(id)));
            }
            let generation =
                tab.world().map(|world| format!("Gen {}", readable(world.status.generation()))).unwrap_or_default();
            let row =
                UiBuilder::new().id_salt(id).max_rect(header).layout(egui::Layout::left_to_right(egui::Align::Center));
            pane_title(&mut ui.new_child(row), &tab.title(), &generation, (id == active).then_some(links), actions);
        }
        if tab.world().is_none_or(|world| !world.is_open() || !world.has_samples()) {
            ui.painter().rect_filled(pane, 0.0, colours(ui.ctx()).sunken);
        }
        let Some(world) = tab.world_mut() else { continue };
        world.advance(ui.ctx(), pane, view.look, id == active, actions);
        if !world.is_open() {
            continue;
        }
        let mut marks = ui.new_child(UiBuilder::new().max_rect(pane));
        marks.set_clip_rect(pane);
        mark_the_cells(&marks, world);
        let cells = ui.interact(pane, ui.scope_id().with(("cells", id)), Sense::CLICK);
        cells.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Canvas, true, "Cells"));
        context_menu(&cells, world, actions);
        if id == active && !view.hides_controls {
            let room = pane_controls(ui.ctx(), world, pane, facts, actions);
            for_notices.max.y =
                if whole.width() > 950.0 && in_view.len() == 1 { for_notices.max.y } else { room.max.y };
        }
    }
    for_notices
}
