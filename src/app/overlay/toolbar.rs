//! The bar at the top.

use egui::{Align2, Context, Ui};

use super::action::{Action, Editing, PanelKind, Steering, Tool};
use super::icons::Icon;
use super::widgets::bar;
use super::wiring::{Actions, with_key_hint};
use crate::runner::{Speed, Status};

/// In a narrower window the panels' buttons take a second row.
const ONE_ROW: f32 = 1170.0;
/// In a narrower one still, the buttons that only repeat the wheel or a common key are left out.
const ALL_BUTTONS: f32 = 590.0;

/// Returns the bottom of the bar.
pub(super) fn toolbar(
    context: &Context,
    speed: &mut Speed,
    tool: Tool,
    open: Option<PanelKind>,
    status: &Status,
    room: egui::Rect,
    actions: &mut Actions,
) -> f32 {
    let bar = bar(context, "toolbar", Align2::CENTER_TOP, room.center_top(), |ui| {
        ui.spacing_mut().item_spacing = egui::vec2(3.0, 4.0);
        ui.horizontal(|ui| {
            time_controls(ui, speed, status, actions);
            ui.separator();
            tool_controls(ui, tool, status, actions, room.width() >= ALL_BUTTONS);
            if room.width() >= ONE_ROW {
                ui.separator();
                panel_buttons(ui, open, actions);
            }
        });
        if room.width() < ONE_ROW {
            ui.horizontal(|ui| {
                if room.width() < ALL_BUTTONS {
                    ui.spacing_mut().button_padding.x = 1.5;
                }
                panel_buttons(ui, open, actions)
            });
        }
    });
    bar.bottom()
}

fn time_controls(ui: &mut Ui, speed: &mut Speed, status: &Status, actions: &mut Actions) {
    actions.icon_button(ui, Icon::Start, false, Action::BackToStart);
    actions.icon_button(ui, Icon::Back, false, Action::StepBack);
    actions.icon_button(ui, if status.pace.is_running { Icon::Pause } else { Icon::Play }, true, Action::PlayOrPause);
    actions.icon_button(ui, Icon::Forward, false, Action::StepForward);
    ui.add_space(4.0);
    ui.spacing_mut().slider_width = 90.0;
    let slider = ui.add(egui::Slider::new(&mut speed.0, 0..=Speed::fastest_on(status.grid).0).show_value(false));
    slider.accessible_name("Speed").on_hover_text(if status.grid.is_open() {
        "Generations a second; past Max, generations a step (+ or -)"
    } else {
        "Generations a second (+ or -)"
    });
    ui.add_sized([56.0, 24.0], egui::Label::new(speed.to_string()));
}

fn tool_controls(ui: &mut Ui, in_use: Tool, status: &Status, actions: &mut Actions, has_room: bool) {
    for (icon, tool) in
        [(Icon::Pan, Tool::Pan), (Icon::Draw, Tool::Draw), (Icon::Pick, Tool::Pick), (Icon::Select, Tool::Select)]
    {
        if tool == Tool::Pick && status.rule.states() == 2 {
            continue;
        }
        actions.icon_button(ui, icon, in_use == tool, Action::Edit(Editing::UseTool(tool)));
    }
    ui.separator();
    if has_room {
        for (icon, can, action) in
            [(Icon::Undo, status.time.can_undo, Action::Undo), (Icon::Redo, status.time.can_redo, Action::Redo)]
        {
            ui.add_enabled_ui(can, |ui| actions.icon_button(ui, icon, false, action));
        }
        ui.separator();
        actions.icon_button(ui, Icon::ZoomOut, false, Action::Steer(Steering::ZoomOut));
        actions.icon_button(ui, Icon::ZoomIn, false, Action::Steer(Steering::ZoomIn));
    }
    actions.icon_button(ui, Icon::Fit, false, Action::Steer(Steering::Fit));
}

fn panel_buttons(ui: &mut Ui, open: Option<PanelKind>, actions: &mut Actions) {
    for panel in PanelKind::ALL {
        let button = with_key_hint(ui.selectable_label(open == Some(panel), panel.name()), &Action::TogglePanel(panel));
        if button.clicked() {
            actions.push(Action::ClickPanel(panel));
        }
    }
}
