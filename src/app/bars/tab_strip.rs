//! The row of tabs.

use egui::{Rect, Sense, TextStyle, Ui, vec2};

use crate::app::commands::{Action, Actions, Section, TabAction, TabId};
use crate::app::tab::{Tab, Tabs};
use crate::app::widgets::{CONTROL, GAP, Icon, RADIUS, TIGHT, colours, icon_button, line_of, menu, menu_item};

const WIDEST: f32 = 176.0;
/// Tabs get no narrower than this; the row scrolls instead.
const NARROWEST: f32 = 92.0;

#[derive(Default)]
pub(super) struct TabStrip {
    /// The tab that was last scrolled into view.
    shown: TabId,
}

impl TabStrip {
    /// Shows the tabs, in at most the width that `ui` has left.
    pub fn ui(&mut self, ui: &mut Ui, tabs: &Tabs, actions: &mut Actions) {
        let room = (ui.available_width() - CONTROL - TIGHT).max(NARROWEST);
        let width = (room / tabs.list.len().max(1) as f32 - 2.0).clamp(NARROWEST, WIDEST).floor();
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.style_mut().always_scroll_the_only_direction = true;
        let area = egui::ScrollArea::horizontal().max_width(room).animated(false);
        area.scroll_bar_visibility(egui::scroll_area::ScrollBarVisibility::AlwaysHidden).show(ui, |ui| {
            for tab in &tabs.list {
                let rect = ui.push_id(tab.id, |ui| one_tab(ui, tab, tabs, width, actions)).inner;
                if tab.id == tabs.active_id() && std::mem::replace(&mut self.shown, tab.id) != tab.id {
                    ui.scroll_to_rect(rect, None);
                }
            }
        });
        actions.icon_button(ui, Icon::Plus, false, Action::Tabs(TabAction::New));
    }
}

fn one_tab(ui: &mut Ui, tab: &Tab, tabs: &Tabs, width: f32, actions: &mut Actions) -> Rect {
    let colours = colours(ui.ctx());
    let title = tab.title();
    let is_active = tab.id == tabs.active_id();
    let (rect, response) = ui.allocate_exact_size(vec2(width, CONTROL), Sense::click_and_drag());
    response.widget_info(|| egui::WidgetInfo::selected(egui::Role::Tab, true, is_active, &title));
    let is_in_view = tabs.in_view().contains(&tab.id);
    if is_in_view || response.contains_pointer() || response.has_focus() {
        ui.painter().rect_filled(rect, RADIUS, if is_active { colours.hovered } else { colours.control });
    }
    let mut left = rect.left() + GAP + 2.0;
    if tab.has_changes() {
        ui.painter().circle_filled(egui::pos2(left + 2.0, rect.center().y), 3.0, colours.accent);
        left += 11.0;
    }
    let can_close = is_active || response.contains_pointer();
    let text =
        line_of(ui, &title, TextStyle::Body, rect.right() - left - if can_close { CONTROL - TIGHT } else { TIGHT });
    let ink = if is_in_view { colours.text } else { colours.weak };
    ui.painter().galley(egui::pos2(left, rect.center().y - text.size().y / 2.0), text, ink);

    let close = Action::Tabs(TabAction::Close(Some(tab.id)));
    let mut corner = ui.new_child(egui::UiBuilder::new().max_rect(rect.with_min_x(rect.right() - CONTROL)));
    corner.set_opacity(if can_close { 0.7 } else { 0.0 });
    if icon_button(&mut corner, Icon::X, &format!("Close {title}"), false).clicked() || response.middle_clicked() {
        actions.push(close.clone());
    } else if response.clicked() || response.drag_started_by(egui::PointerButton::Primary) {
        actions.push(Action::Tabs(TabAction::Show(tab.id)));
    }
    if response.double_clicked() {
        actions.push(Action::Show(Section::About));
    }
    response.dnd_set_drag_payload(tab.id);
    if let Some(dragged) = response.dnd_hover_payload::<TabId>().filter(|dragged| **dragged != tab.id) {
        actions.push(Action::Tabs(TabAction::Move(*dragged, tab.id)));
    }
    menu(egui::Popup::context_menu(&response), 220.0, |ui| {
        if !is_in_view && menu_item(ui, "Show beside the present tab", "", false).clicked() {
            actions.push(Action::Tabs(TabAction::ShowBeside(tab.id)));
        }
        if menu_item(ui, "Rename…", "", false).clicked() {
            actions.push(Action::Tabs(TabAction::Show(tab.id)));
            actions.push(Action::Show(Section::About));
        }
        if menu_item(ui, "Close", "", false).clicked() {
            actions.push(close);
        }
    });
    let file = tab.world().and_then(|world| world.status.files.own.as_ref());
    response.on_hover_text(file.map_or(title, |path| crate::support::printable(&path.display().to_string())));
    rect
}
