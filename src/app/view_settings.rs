//! How the cells and the controls are shown, which is the same for every tab.

use super::commands::Viewing;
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

    /// Those that outlast the window.
    pub fn store_in(&self, settings: &mut Settings) {
        (settings.theme, settings.grid_lines) = (self.look.theme, self.look.grid_lines);
        (settings.minimap, settings.soften_flashing) = (self.minimap, self.soften_flashing);
    }

    /// The user's choice takes the place of what a pattern or a script has set for the active tab, in `style`.
    pub fn act(&mut self, viewing: Viewing, style: Option<&mut Style>) {
        match (viewing, style) {
            (Viewing::NextTheme | Viewing::UseTheme(_), Some(style)) => *style = style.without_colours(),
            (Viewing::ToggleGridLines, Some(style)) => {
                self.look.grid_lines = style.grid_lines.take().unwrap_or(self.look.grid_lines)
            }
            _ => {}
        }
        match viewing {
            Viewing::NextTheme => self.look.theme = self.look.theme.next(),
            Viewing::UseTheme(theme) => self.look.theme = theme,
            Viewing::ToggleActivity => self.look.activity ^= true,
            Viewing::ToggleGridLines => self.look.grid_lines ^= true,
            Viewing::ToggleShapes => self.look.keeps_squares ^= true,
            Viewing::ToggleMinimap => self.minimap ^= true,
            Viewing::ToggleSoftening => self.soften_flashing ^= true,
            Viewing::ToggleVsync => self.vsync ^= true,
            Viewing::ToggleControls => self.hides_controls ^= true,
        }
    }
}
