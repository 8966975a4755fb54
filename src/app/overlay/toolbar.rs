//! The bar at the top, and the one under it for the selection or the floating paste.

use egui::{Align2, Context, Ui, pos2};

use super::action::Action;
use super::icons::Icon;
use super::panels::Panel;
use super::pointer::Tool;
use super::{Order, Overlay, Purpose, style};
use crate::life::Transform;
use crate::runner::{Speed, Status};
use crate::support::grouped;

/// In a narrower window the panels' buttons take a second row.
const ONE_ROW: f32 = 1000.0;
/// In a narrower one still, the buttons that only repeat the wheel or a common key are left out.
const ALL_BUTTONS: f32 = 590.0;

impl Overlay {
    /// Returns the bottom of the bar.
    pub(super) fn toolbar(&mut self, context: &Context, status: &Status, room: egui::Rect) -> f32 {
        let bar = style::bar(context, "toolbar", Align2::CENTER_TOP, room.center_top(), |ui| {
            ui.spacing_mut().item_spacing = egui::vec2(3.0, 4.0);
            ui.horizontal(|ui| {
                self.time_controls(ui, status);
                ui.separator();
                self.tool_controls(ui, status, room.width() >= ALL_BUTTONS);
                if room.width() >= ONE_ROW {
                    ui.separator();
                    self.panel_buttons(ui, status);
                }
            });
            if room.width() < ONE_ROW {
                ui.horizontal(|ui| self.panel_buttons(ui, status));
            }
        });
        bar.bottom()
    }

    /// The controls of whatever is being edited. Returns the bottom of their bar.
    pub(super) fn editing_bar(&mut self, context: &Context, status: &Status, room: egui::Rect) -> f32 {
        if self.is_hidden
            || (self.floating.is_none() && self.tool != Tool::Draw && (self.selection.is_none() || self.drag.is_some()))
        {
            return room.top();
        }
        let bar = style::bar(context, "editing", Align2::CENTER_TOP, pos2(room.center().x, room.top()), |ui| {
            ui.set_max_width(room.width() - style::BAR_MARGINS.x);
            ui.horizontal_wrapped(|ui| match (self.floating.is_some(), self.selection) {
                (true, _) => {
                    ui.label("Click to place");
                    self.transform_buttons(ui, status);
                    self.button(ui, "Cancel", Action::Escape, status);
                }
                (false, Some(rect)) if self.tool != Tool::Draw => {
                    ui.weak(format!("{} × {}", grouped(rect.width), grouped(rect.height)));
                    let edits = [
                        ("Copy", Action::Copy),
                        ("Cut", Action::Cut),
                        ("Clear", Action::ClearSelection),
                        ("Fill", Action::FillSelection),
                    ];
                    edits.into_iter().for_each(|(text, action)| self.button(ui, text, action, status));
                    self.transform_buttons(ui, status);
                    if ui.button("Save…").on_hover_text("Save the selection as a pattern").clicked() {
                        self.orders.push(Order::Dialog(Purpose::SaveSelection));
                    }
                }
                _ => {
                    let label = ui.label("Brush");
                    ui.add(egui::Slider::new(&mut self.brush, 1..=1024).logarithmic(true)).labelled_by(label.id);
                    ui.weak("Shift erases");
                }
            });
        });
        bar.bottom() + style::GAP
    }

    fn transform_buttons(&mut self, ui: &mut Ui, status: &Status) {
        for (text, transform) in [
            ("Flip X", Transform::FlipLeftRight),
            ("Flip Y", Transform::FlipTopBottom),
            ("Rotate", Transform::Clockwise),
        ] {
            self.button(ui, text, Action::Transform(transform), status);
        }
    }

    fn time_controls(&mut self, ui: &mut Ui, status: &Status) {
        self.icon_button(ui, Icon::Start, false, Action::BackToStart, status);
        self.icon_button(ui, Icon::Back, false, Action::StepBack, status);
        self.icon_button(
            ui,
            if status.is_running { Icon::Pause } else { Icon::Play },
            true,
            Action::PlayOrPause,
            status,
        );
        self.icon_button(ui, Icon::Forward, false, Action::StepForward, status);
        ui.add_space(4.0);
        ui.spacing_mut().slider_width = 90.0;
        let slider = ui.add(egui::Slider::new(&mut self.speed.0, 0..=Speed::FULL.0).show_value(false));
        slider.accessible_name("Speed").on_hover_text("Generations a second (+ or -)");
        ui.add_sized([56.0, 24.0], egui::Label::new(self.speed.to_string()));
    }

    fn tool_controls(&mut self, ui: &mut Ui, status: &Status, has_room: bool) {
        for (icon, tool) in [(Icon::Pan, Tool::Pan), (Icon::Draw, Tool::Draw), (Icon::Select, Tool::Select)] {
            self.icon_button(ui, icon, self.tool == tool, Action::UseTool(tool), status);
        }
        ui.separator();
        if has_room {
            for (icon, can, action) in
                [(Icon::Undo, status.can_undo, Action::Undo), (Icon::Redo, status.can_redo, Action::Redo)]
            {
                ui.add_enabled_ui(can, |ui| self.icon_button(ui, icon, false, action, status));
            }
            ui.separator();
            self.icon_button(ui, Icon::ZoomOut, false, Action::ZoomOut, status);
            self.icon_button(ui, Icon::ZoomIn, false, Action::ZoomIn, status);
        }
        self.icon_button(ui, Icon::Fit, false, Action::Fit, status);
    }

    fn panel_buttons(&mut self, ui: &mut Ui, status: &Status) {
        for panel in Panel::ALL {
            self.wire(ui.selectable_label(self.panel == Some(panel), panel.name()), Action::TogglePanel(panel), status);
        }
    }
}
