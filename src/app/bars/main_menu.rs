//! The menu at the top left.

use egui::Ui;
use egui::containers::menu::SubMenu;

use crate::app::commands::{Action, Actions, DialogKind, FileAction, FilePurpose, Section, TabAction, ViewAction};
use crate::app::view_settings::ViewSettings;
use crate::app::widgets::menu_row;
use crate::view::Theme;

pub(super) const MENU_WIDTH: f32 = 300.0;

pub(super) fn main_menu(ui: &mut Ui, view: &ViewSettings, is_side_by_side: bool, actions: &mut Actions) {
    actions.menu_items(ui, [Action::Tabs(TabAction::New), Action::File(FileAction::Choose(FilePurpose::Open))]);
    actions.menu_items(
        ui,
        [Action::File(FileAction::OpenClipboard), Action::Show(Section::Recent), Action::Tabs(TabAction::Reopen)],
    );
    ui.separator();
    actions.menu_items(ui, [FileAction::Save, FileAction::Choose(FilePurpose::SaveWorld)].map(Action::File));
    actions.menu_items(ui, [Action::OpenDialog(DialogKind::Export), Action::Show(Section::About)]);
    ui.separator();
    let opener = menu_row(ui, "View", "›", false);
    SubMenu::new().show(ui, &opener, |ui| {
        ui.set_width(MENU_WIDTH - 30.0);
        ui.spacing_mut().item_spacing.y = 1.0;
        view_menu(ui, view, actions);
    });
    actions.menu_toggle(ui, is_side_by_side, Action::Tabs(TabAction::ToggleSideBySide));
    actions.menu_items(ui, [Action::Show(Section::Scripts), Action::File(FileAction::Choose(FilePurpose::Script))]);
    actions.menu_items(ui, [TabAction::NewSearch, TabAction::RunBenchmark].map(Action::Tabs));
    ui.separator();
    actions.menu_items(ui, [Action::OpenDialog(DialogKind::Keys), Action::Quit]);
}

pub(super) fn view_menu(ui: &mut Ui, view: &ViewSettings, actions: &mut Actions) {
    for theme in [Theme::Aurora, Theme::Dark, Theme::Light] {
        actions.menu_toggle(ui, view.look.theme == theme, Action::View(ViewAction::UseTheme(theme)));
    }
    ui.separator();
    for (is_on, view_action) in [
        (view.look.activity, ViewAction::ToggleActivity),
        (view.look.grid_lines, ViewAction::ToggleGridLines),
        (!view.look.keeps_squares, ViewAction::ToggleShapes),
        (view.minimap, ViewAction::ToggleMinimap),
        (view.soften_flashing, ViewAction::ToggleSoftening),
    ] {
        actions.menu_toggle(ui, is_on, Action::View(view_action));
    }
    ui.separator();
    actions.menu_items(ui, [Action::ToggleFullScreen, Action::View(ViewAction::ToggleControls)]);
}
