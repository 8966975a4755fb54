//! How the cells and the controls are shown, which is the same for every tab.

use super::commands::ViewAction;
use super::settings::Settings;
use crate::formats::Style;
use crate::view::Look;

pub(crate) struct ViewSettings {
    pub look: Look,
    pub minimap: bool,
    pub soften_flashing: bool,
    pub vsync: bool,
    pub hides_controls: bool,
}

impl ViewSettings {
    pub fn of(settings: &Settings) -> Self {
        let Settings { theme, grid_lines, minimap, soften_flashing, .. } = *settings;
        Self {
            look: Look { theme, grid_lines, ..Look::default() },
            minimap,
            soften_flashing,
            vsync: true,
            hides_controls: false,
        }
    }

    /// Stores the settings that outlast the window.
    pub fn store_in(&self, settings: &mut Settings) {
        settings.theme = self.look.theme;
        settings.grid_lines = self.look.grid_lines;
        settings.minimap = self.minimap;
        settings.soften_flashing = self.soften_flashing;
    }

    /// Carries out an action. The user's choice replaces what a pattern or a script has set in the active tab's
    /// `style`.
    pub fn act(&mut self, view_action: ViewAction, style: Option<&mut Style>) {
        match (view_action, style) {
            (ViewAction::NextTheme | ViewAction::UseTheme(_), Some(style)) => *style = style.without_colours(),
            (ViewAction::ToggleGridLines, Some(style)) => {
                self.look.grid_lines = style.grid_lines.take().unwrap_or(self.look.grid_lines)
            }
            _ => {}
        }
        match view_action {
            ViewAction::NextTheme => self.look.theme = self.look.theme.next(),
            ViewAction::UseTheme(theme) => self.look.theme = theme,
            ViewAction::ToggleActivity => self.look.activity ^= true,
            ViewAction::ToggleGridLines => self.look.grid_lines ^= true,
            ViewAction::ToggleShapes => self.look.keeps_squares ^= true,
            ViewAction::ToggleMinimap => self.minimap ^= true,
            ViewAction::ToggleSoftening => self.soften_flashing ^= true,
            ViewAction::ToggleVsync => self.vsync ^= true,
            ViewAction::ToggleControls => self.hides_controls ^= true,
        }
    }
}
