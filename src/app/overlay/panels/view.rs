//! Colours and the camera.

use egui::Ui;

use crate::app::overlay::action::Action;
use crate::app::overlay::navigator::Tracking;
use crate::app::overlay::{Overlay, style};
use crate::runner::Status;
use crate::view::Theme;

impl Overlay {
    pub(super) fn view_panel(&mut self, ui: &mut Ui, status: &Status) {
        style::choices(
            ui,
            "Theme",
            &mut self.settings.theme,
            &[(Theme::Aurora, "Aurora"), (Theme::Dark, "Dark"), (Theme::Light, "Light")],
        );
        self.toggle(ui, "Dim the ash, light up activity", self.shows_activity, Action::ToggleActivity, status);
        self.toggle(ui, "Grid lines when close", self.settings.grid_lines, Action::ToggleGridLines, status);
        ui.checkbox(&mut self.settings.minimap, "Minimap when zoomed in");
        ui.checkbox(&mut self.settings.soften_flashing, "Soften flashing")
            .on_hover_text("Blends frames at high speeds and under rules that strobe");

        style::section(ui, "Camera");
        ui.horizontal_wrapped(|ui| {
            self.button(ui, "Whole grid", Action::FitGrid, status);
            self.button(ui, "Origin", Action::GoToOrigin, status);
            self.button(ui, "Next active spot", Action::NextHotSpot, status);
        });
        let is_following = self.navigator.tracking == Tracking::Ship && status.followed.is_some();
        self.toggle(ui, "Follow the selected or central ship", is_following, Action::FollowShip, status);
        let mut keeps_fitted = self.navigator.tracking == Tracking::KeepFitted;
        if ui.checkbox(&mut keeps_fitted, "Keep the pattern fitted").changed() {
            self.navigator.tracking = if keeps_fitted { Tracking::KeepFitted } else { Tracking::Off };
        }

        style::section(ui, "Window");
        ui.horizontal(|ui| {
            self.button(ui, "Full screen", Action::ToggleFullScreen, status);
            self.button(ui, "Hide the overlay", Action::ToggleOverlay, status);
        });
    }
}
