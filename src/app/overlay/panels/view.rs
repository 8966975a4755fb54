//! Colours and the camera.

use egui::Ui;

use crate::app::overlay::action::{Action, Steering};
use crate::app::overlay::navigator::Tracking;
use crate::app::overlay::widgets::{choices, section};
use crate::app::overlay::wiring::Actions;
use crate::app::settings::Settings;
use crate::runner::Status;
use crate::view::{Look, Theme};

pub(crate) struct ViewPanel {
    pub theme: Theme,
    pub grid_lines: bool,
    pub minimap: bool,
    pub soften_flashing: bool,
    pub shows_activity: bool,
    pub shows_hexagons: bool,
    /// What the camera is doing, for the check boxes.
    pub tracking: Tracking,
}

impl ViewPanel {
    pub fn new(settings: &Settings) -> Self {
        let Settings { theme, grid_lines, minimap, soften_flashing, .. } = *settings;
        Self {
            theme,
            grid_lines,
            minimap,
            soften_flashing,
            shows_activity: false,
            shows_hexagons: true,
            tracking: Tracking::Off,
        }
    }

    pub fn look(&self) -> Look {
        Look {
            theme: self.theme,
            activity: self.shows_activity,
            grid_lines: self.grid_lines,
            keeps_squares: !self.shows_hexagons,
        }
    }

    pub fn ui(&mut self, ui: &mut Ui, status: &Status, actions: &mut Actions) {
        choices(
            ui,
            "Theme",
            &mut self.theme,
            &[(Theme::Aurora, "Aurora"), (Theme::Dark, "Dark"), (Theme::Light, "Light")],
        );
        actions.toggle(ui, "Dim the ash, light up activity", self.shows_activity, Action::ToggleActivity);
        actions.toggle(ui, "Grid lines when close", self.grid_lines, Action::ToggleGridLines);
        if status.rule.is_hexagonal() {
            ui.checkbox(&mut self.shows_hexagons, "Draw hexagons");
        }
        ui.checkbox(&mut self.minimap, "Minimap when zoomed in");
        ui.checkbox(&mut self.soften_flashing, "Soften flashing")
            .on_hover_text("Blends frames at high speeds and under rules that strobe");

        section(ui, "Camera");
        ui.horizontal_wrapped(|ui| {
            actions.button(ui, "Whole grid", Action::Steer(Steering::FitGrid));
            actions.button(ui, "Origin", Action::Steer(Steering::GoToOrigin));
            actions.button(ui, "1:1", Action::Steer(Steering::ActualSize));
            actions.button(ui, "Go to…", Action::AskForCell);
            actions.button(ui, "Next active spot", Action::Steer(Steering::NextHotSpot));
        });
        let is_following = self.tracking == Tracking::Ship && status.measured.followed.is_some();
        actions.toggle(ui, "Follow the selected or central ship", is_following, Action::Steer(Steering::FollowShip));
        actions.toggle(
            ui,
            "Keep the pattern fitted",
            self.tracking == Tracking::KeepFitted,
            Action::Steer(Steering::ToggleKeepFitted),
        );

        section(ui, "Window");
        ui.horizontal(|ui| {
            actions.button(ui, "Full screen", Action::ToggleFullScreen);
            actions.button(ui, "Hide the overlay", Action::ToggleOverlay);
        });
    }
}
