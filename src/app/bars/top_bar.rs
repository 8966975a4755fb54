//! The menu, the tabs, the search, the frame rate and the side panel's three tabs.

use egui::{Align, Layout, Ui};

use super::main_menu::{MENU_WIDTH, main_menu, view_menu};
use super::tab_strip::TabStrip;
use crate::app::commands::{Action, Actions, DialogKind, SideTab, TabAction, ViewAction};
use crate::app::tab::Tabs;
use crate::app::view_settings::ViewSettings;
use crate::app::widgets::{CONTROL, Icon, colours, dropdown, icon_button, icon_text, menu, segments};

/// In a narrower window, an icon takes the place of the search field.
const WIDTH_FOR_SEARCH: f32 = 1000.0;
/// In a narrower window, icons take the place of the side panel's tabs.
const WIDTH_FOR_TABS: f32 = 700.0;
const SIDE_TABS: [(SideTab, &str); 3] =
    [(SideTab::Patterns, "Patterns"), (SideTab::World, "World"), (SideTab::Analyse, "Analyse")];

pub(crate) struct TopFacts<'a> {
    pub tabs: &'a Tabs,
    pub view: &'a ViewSettings,
    pub side: Option<SideTab>,
    /// `None` while frames are drawn only now and then.
    pub fps: Option<f64>,
    pub is_recording: bool,
}

#[derive(Default)]
pub(crate) struct TopBar {
    strip: TabStrip,
    pub opens_view_menu: bool,
}

impl TopBar {
    pub fn ui(&mut self, ui: &mut Ui, facts: &TopFacts, actions: &mut Actions) {
        let width = ui.available_width();
        let is_side_by_side = facts.tabs.in_view().len() > 1;
        let opener = icon_button(ui, Icon::Menu, "Menu", false);
        menu(egui::Popup::menu(&opener), MENU_WIDTH, |ui| main_menu(ui, facts.view, is_side_by_side, actions));
        let is_opened = std::mem::take(&mut self.opens_view_menu).then_some(egui::SetOpenCommand::Bool(true));
        let view = egui::Popup::menu(&opener).id(opener.id.with("view")).open_memory(is_opened);
        menu(view, MENU_WIDTH, |ui| view_menu(ui, facts.view, actions));

        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            side_tabs(ui, facts.side, width >= WIDTH_FOR_TABS, actions);
            frame_rate(ui, facts, actions);
            if width >= WIDTH_FOR_SEARCH {
                search_button(ui, actions);
            } else {
                actions.icon_button(ui, Icon::Search, false, Action::OpenDialog(DialogKind::Search));
            }
            if facts.tabs.list.len() > 1 {
                actions.icon_button(ui, Icon::Columns2, is_side_by_side, Action::Tabs(TabAction::ToggleSideBySide));
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| self.strip.ui(ui, facts.tabs, actions));
        });
    }
}

fn side_tabs(ui: &mut Ui, open: Option<SideTab>, has_room: bool, actions: &mut Actions) {
    if has_room {
        if let Some(tab) = segments(ui, 210.0, open, &SIDE_TABS) {
            actions.push(Action::ToggleSide(tab));
        }
        return;
    }
    for ((tab, name), icon) in SIDE_TABS.into_iter().zip([Icon::Shapes, Icon::Globe, Icon::ChartLine]).rev() {
        actions.wire(icon_button(ui, icon, name, open == Some(tab)).on_hover_text(name), Action::ToggleSide(tab));
    }
}

fn frame_rate(ui: &mut Ui, facts: &TopFacts, actions: &mut Actions) {
    let fps = facts.fps.map_or("– FPS".to_owned(), |fps| format!("{fps:.0} FPS"));
    let button = dropdown(ui, "Frames a second", &fps, 92.0).on_hover_text("Frames a second, and the benchmark");
    if facts.is_recording {
        ui.painter().circle_filled(button.rect.left_top(), 4.0, colours(ui.ctx()).warning);
    }
    menu(egui::Popup::menu(&button), 210.0, |ui| {
        actions.menu_items(ui, [TabAction::RunBenchmark, TabAction::ShowBenchmark].map(Action::Tabs));
        ui.separator();
        actions.menu_toggle(ui, facts.is_recording, Action::ToggleRecording);
        actions.menu_toggle(ui, facts.view.vsync, Action::View(ViewAction::ToggleVsync));
    });
}

/// A button that looks like the search field that it opens.
fn search_button(ui: &mut Ui, actions: &mut Actions) {
    let colours = colours(ui.ctx());
    let keys = egui::KeyboardShortcut::new(egui::Modifiers::COMMAND, egui::Key::K);
    let text = (icon_text(Icon::Search).weak(), egui::RichText::new("Search").weak());
    let button =
        egui::Button::new(text).right_text(egui::RichText::new(ui.ctx().format_shortcut(&keys)).small().weak());
    let button = ui.add_sized([180.0, CONTROL], button.fill(colours.sunken).stroke((1.0, colours.border)));
    if button.accessible_name("Search").clicked() {
        actions.push(Action::OpenDialog(DialogKind::Search));
    }
}
