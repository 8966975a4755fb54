//! The sections of a panel, which fold.

use std::collections::HashSet;

use egui::{Event, Ui, vec2};

use crate::app::commands::Section;
use crate::app::widgets::{CONTROL, GAP, Icon, RADIUS, TIGHT, colours, icon_text, strong};

/// A field that takes the keyboard scrolls to itself, so one frame is not enough.
const SCROLLS: u8 = 4;

pub(super) struct Folds {
    open: HashSet<Section>,
    /// A section that is yet to be scrolled into view, and to get the keyboard.
    pub wanted: Option<Section>,
    /// A section that is kept at the top while the panel's contents arrive, until the user scrolls or clicks.
    pinned: Option<Section>,
    /// The height of all the sections in the last frame, and the frames in which to scroll since that changed.
    height: f32,
    scrolls_left: u8,
    scrolled_away: HashSet<Section>,
}

impl Default for Folds {
    fn default() -> Self {
        use Section::{Census, Grid, Object, Population, Soup};
        let open = [Soup, Grid, Population, Object, Census].into();
        Self { open, wanted: None, pinned: None, height: 0.0, scrolls_left: 0, scrolled_away: HashSet::new() }
    }
}

impl Folds {
    fn is_open(&self, section: Section) -> bool {
        self.open.contains(&section)
    }

    pub fn is_in_view(&self, section: Section) -> bool {
        self.is_open(section) && !self.scrolled_away.contains(&section)
    }

    /// Call this after the last section.
    pub fn end(&mut self, ui: &Ui) {
        let is_by_hand = |event: &Event| {
            matches!(
                event,
                Event::MouseWheel { .. }
                    | Event::PointerButton { pressed: true, .. }
                    | Event::Key { key: egui::Key::Tab, .. }
            )
        };
        self.pinned.take_if(|_| self.scrolls_left < SCROLLS && ui.input(|input| input.events.iter().any(is_by_hand)));
        let has_grown = (std::mem::replace(&mut self.height, ui.min_rect().height()) - self.height).abs() > 1.0;
        self.scrolls_left = if has_grown { SCROLLS - 1 } else { self.scrolls_left.saturating_sub(1) };
        if self.pinned.is_some() && self.scrolls_left > 0 {
            ui.ctx().request_repaint();
        }
    }

    /// Shows one section. `contents` is told whether to take the keyboard.
    pub fn show(&mut self, ui: &mut Ui, section: Section, title: &str, contents: impl FnOnce(&mut Ui, bool)) {
        let is_wanted = self.wanted.take_if(|wanted| *wanted == section && !ui.is_sizing_pass()).is_some();
        let (rect, header) = ui.allocate_exact_size(vec2(ui.available_width(), CONTROL), egui::Sense::click());
        if is_wanted {
            self.open.insert(section);
            self.pinned = Some(section);
            self.scrolls_left = SCROLLS;
        } else if header.clicked() && !self.open.remove(&section) {
            self.open.insert(section);
        }
        if self.pinned == Some(section) && self.scrolls_left > 0 {
            header.scroll_to_me_animation(Some(egui::Align::TOP), egui::style::ScrollAnimation::none());
        }
        if ui.clip_rect().contains(rect.center()) {
            self.scrolled_away.remove(&section);
        } else {
            self.scrolled_away.insert(section);
        }
        let colours = colours(ui.ctx());
        let is_open = self.is_open(section);
        header
            .widget_info(|| egui::WidgetInfo::selected(egui::Role::Button, true, is_open, format!("{title} section")));
        if header.hovered() || header.has_focus() {
            ui.painter().rect_filled(rect, RADIUS, colours.control);
        }
        let mut row = ui
            .new_child(egui::UiBuilder::new().max_rect(rect).layout(egui::Layout::left_to_right(egui::Align::Center)));
        row.label(icon_text(if is_open { Icon::ChevronDown } else { Icon::ChevronRight }).weak());
        row.label(strong(title));
        if is_open {
            let margin = egui::Margin { left: TIGHT as i8, right: TIGHT as i8, top: 0, bottom: GAP as i8 };
            ui.push_id(section, |ui| egui::Frame::new().inner_margin(margin).show(ui, |ui| contents(ui, is_wanted)));
        }
        ui.add(egui::Separator::default().spacing(1.0));
    }
}
