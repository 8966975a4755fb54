//! The few controls that float over the active pane: the tools, the zoom and the map.

use egui::{Align2, Context, Ui, vec2};

use super::editing_bar::{editing_bar, paste_items, selection_items};
use super::minimap::minimap;
use crate::app::commands::{
    Action, Actions, CameraAction, DialogKind, EditAction, ExploreAction, Section, TabAction, TimeAction, Tool,
};
use crate::app::tab::{Tracking, WorldTab};
use crate::app::widgets::{CONTROL, GAP, Icon, TIGHT, colours, floating, menu, menu_item, strong};
use crate::support::{sentence, short};

/// What the controls show, besides their tab.
#[derive(Clone, Copy)]
pub(crate) struct PaneFacts {
    /// The texture of the minimap, unless that is switched off.
    pub map: Option<egui::TextureId>,
    /// Whether the side panel has the card of what was identified.
    pub shows_card: bool,
    pub can_undo: bool,
}

/// Shows the controls, and returns the room that is left in the pane.
pub(crate) fn pane_controls(
    context: &Context,
    tab: &mut WorldTab,
    pane: egui::Rect,
    PaneFacts { map, shows_card, can_undo }: PaneFacts,
    actions: &mut Actions,
) -> egui::Rect {
    let room = pane.shrink(GAP);
    let tools =
        floating(context, "tools", (Align2::LEFT_TOP, room.left_top()), pane, |ui| tools(ui, tab, can_undo, actions));
    let zoom = floating(context, "zoom", (Align2::RIGHT_BOTTOM, room.right_bottom()), pane, |ui| {
        ui.horizontal(|ui| zoom(ui, tab, actions));
    });
    if let Some(texture) = map {
        tab.minimap = minimap(context, texture, &mut tab.navigator, &tab.status, room.with_min_y(tools.bottom()));
    }
    let rest = room.with_min_x(tools.right() + GAP).with_max_y(zoom.top() - GAP);
    editing_bar(context, tab, rest, actions);
    if !shows_card {
        name_tag(context, tab, rest, actions);
    }
    rest
}

fn tools(ui: &mut Ui, tab: &WorldTab, can_undo: bool, actions: &mut Actions) {
    ui.set_width(CONTROL);
    let all = [
        (Icon::Hand, Tool::Pan),
        (Icon::Pencil, Tool::Draw),
        (Icon::Pipette, Tool::Pick),
        (Icon::SquareDashed, Tool::Select),
    ];
    for (icon, tool) in all.into_iter().filter(|&(_, tool)| tool != Tool::Pick || tab.status.rule.states() > 2) {
        actions.icon_button(ui, icon, tab.editor.tool == tool, Action::Edit(EditAction::UseTool(tool)));
    }
    ui.separator();
    let can_redo = tab.status.time.can_redo;
    for (icon, can, time_action) in
        [(Icon::Undo2, can_undo, TimeAction::Undo), (Icon::Redo2, can_redo, TimeAction::Redo)]
    {
        ui.add_enabled_ui(can, |ui| actions.icon_button(ui, icon, false, Action::Time(time_action)));
    }
}

fn zoom(ui: &mut Ui, tab: &WorldTab, actions: &mut Actions) {
    let ratio = match tab.navigator.camera.zoom {
        zoom if zoom >= 0.95 => format!("{}:1", short((zoom * 10.0).round() / 10.0)),
        zoom if zoom > 0.01 => format!("1:{}", short((10.0 / zoom).round() / 10.0)),
        zoom => format!("1:{}", short(zoom.recip().round())),
    };
    actions.icon_button(ui, Icon::Minus, false, Action::Camera(CameraAction::ZoomOut));
    let ratio = egui::Button::new(ratio).frame_when_inactive(false).truncate();
    ui.spacing_mut().button_padding.x = 0.0;
    let button = ui.add_sized([60.0, CONTROL], ratio).accessible_name("Camera").on_hover_text("Pixels to cells");
    menu(egui::Popup::menu(&button).align(egui::RectAlign::TOP_END), 230.0, |ui| {
        use CameraAction::{ActualSize, FitGrid, FollowShip, GoToOrigin, NextHotSpot, ToggleKeepFitted};
        actions.menu_items(ui, [ActualSize, FitGrid, GoToOrigin, NextHotSpot].map(Action::Camera));
        actions.menu_items(ui, [Action::OpenDialog(DialogKind::GoToCell)]);
        actions.menu_toggle(ui, tab.navigator.tracking == Tracking::KeepFitted, Action::Camera(ToggleKeepFitted));
        actions.menu_toggle(ui, tab.navigator.tracking == Tracking::Ship, Action::Camera(FollowShip));
    });
    actions.icon_button(ui, Icon::Plus, false, Action::Camera(CameraAction::ZoomIn));
    actions.icon_button(
        ui,
        Icon::Maximize,
        tab.navigator.tracking == Tracking::KeepFitted,
        Action::Camera(CameraAction::Fit),
    );
}

/// Names what was identified, beside it. A click opens its card.
fn name_tag(context: &Context, tab: &WorldTab, room: egui::Rect, actions: &mut Actions) {
    let Some(sighting) = &tab.explorer.sighting else { return };
    let bounds = sighting.bounds_at(tab.status.time.timeline.now);
    let middle = tab.navigator.position_of(bounds.middle(), tab.status.storage.extent, context);
    let below = (bounds.height as f64 / 2.0 + 2.5) * tab.navigator.camera.zoom / f64::from(context.pixels_per_point());
    if room.contains(middle) {
        floating(context, "name tag", (Align2::CENTER_TOP, middle + vec2(0.0, below as f32 + TIGHT)), room, |ui| {
            let name = sentence(&sighting.identity.name.clone().unwrap_or_else(|| sighting.identity.to_string()));
            let button = egui::Button::new(format!("{}  ›", name.trim_end_matches('.'))).frame_when_inactive(false);
            if ui.add(button.wrap_mode(egui::TextWrapMode::Extend)).on_hover_text("Show its card").clicked() {
                actions.push(Action::Show(Section::Object));
            }
        });
    }
}

/// What a right click on the cells offers.
pub(crate) fn context_menu(cells: &egui::Response, tab: &WorldTab, actions: &mut Actions) {
    let id = cells.id.with("clicked cell");
    if let Some(pointer) = cells.interact_pointer_pos().filter(|_| cells.secondary_clicked()) {
        let cell = tab.navigator.cell_at(tab.navigator.pixel_at(pointer, &cells.ctx));
        cells.ctx.data_mut(|data| data.insert_temp(id, cell));
    }
    menu(egui::Popup::context_menu(cells), 250.0, |ui| {
        if tab.editor.floating.is_some() {
            return paste_items(ui, actions);
        } else if tab.editor.selection.is_some() {
            return selection_items(ui, actions);
        }
        if let Some(cell) = ui.data(|data| data.get_temp(id))
            && menu_item(ui, "What is this?", "", false).clicked()
        {
            actions.push(Action::Explore(ExploreAction::IdentifyAt(cell)));
            actions.push(Action::Show(Section::Object));
        }
        actions.menu_items(ui, [Action::Paste, Action::Edit(EditAction::SelectAll), Action::Camera(CameraAction::Fit)]);
    });
}

/// The title of a pane that is beside another. The active one is given `links`: whether the cameras and the time are
/// linked.
pub(crate) fn pane_title(ui: &mut Ui, title: &str, generation: &str, links: Option<[bool; 2]>, actions: &mut Actions) {
    let colours = colours(ui.ctx());
    ui.add_space(GAP);
    let ink = if links.is_some() { colours.accent } else { colours.weak };
    ui.scope(|ui| {
        ui.set_max_width((ui.available_width() - 200.0).max(40.0));
        ui.add(egui::Label::new(strong(title).color(ink)).truncate());
    });
    ui.weak(generation);
    let Some([cameras, time]) = links else { return };
    ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.add_space(TIGHT);
        actions.icon_button(ui, Icon::Columns2, true, Action::Tabs(TabAction::ToggleSideBySide));
        actions.icon_button(ui, Icon::Clock, time, Action::Tabs(TabAction::ToggleLinkedTime));
        actions.icon_button(ui, Icon::Link, cameras, Action::Tabs(TabAction::ToggleLinkedCameras));
    });
}
