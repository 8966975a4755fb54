//! The bars and the side panel, which are docked round the cells.

use egui::{Align, Frame, Layout, Margin, Panel, Ui};

use crate::app::bars::{TimeBar, TopBar, TopFacts, WorldBar, WorldFacts};
use crate::app::commands::{Actions, Control};
use crate::app::panels::{SideFacts, SidePanel};
use crate::app::widgets::{CONTROL, GAP, TIGHT};
use crate::runner::Status;
use crate::world::Speed;

/// Above and below a row of controls.
const PADDING: f32 = 6.0;
const SIDE_WIDTH: f32 = 310.0;

#[derive(Default)]
pub(super) struct Chrome {
    top: TopBar,
    time: TimeBar,
    world: WorldBar,
    pub side: SidePanel,
}

impl Chrome {
    pub fn focus(&mut self, control: Control) {
        self.top.opens_view_menu |= control == Control::ViewMenu;
        self.time.focus(control);
        self.world.focus(control);
    }

    pub fn top_bar(&mut self, ui: &mut Ui, facts: &TopFacts, actions: &mut Actions) {
        let panel = Panel::top("top").resizable(false).exact_size(CONTROL + 2.0 * PADDING).frame(margins(PADDING));
        panel.show(ui, |ui| row(ui, |ui| self.top.ui(ui, facts, actions)));
    }

    pub fn bottom_bars(
        &mut self,
        ui: &mut Ui,
        status: &Status,
        speed: Speed,
        facts: &WorldFacts,
        actions: &mut Actions,
    ) {
        let panel =
            Panel::bottom("bottom").resizable(false).exact_size(2.0 * CONTROL + 3.0 * PADDING).frame(margins(PADDING));
        panel.show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = PADDING;
            row(ui, |ui| self.time.ui(ui, status, speed, actions));
            row(ui, |ui| self.world.ui(ui, status, facts, actions));
        });
    }

    pub fn side_panel(&mut self, ui: &mut Ui, facts: SideFacts, actions: &mut Actions) {
        if self.side.open.is_some() {
            let widest = (ui.available_width() - 160.0).clamp(SIDE_WIDTH - 10.0, 2.0 * SIDE_WIDTH);
            let panel =
                Panel::right("side").resizable(true).default_size(SIDE_WIDTH).size_range(SIDE_WIDTH - 10.0..=widest);
            panel.frame(margins(TIGHT + 2.0)).show(ui, |ui| self.side.ui(ui, facts, actions));
        }
    }
}

/// With no fill, since a frame starts in the colour of the panels.
fn margins(above: f32) -> Frame {
    Frame::new().inner_margin(Margin { left: GAP as i8, right: GAP as i8, top: above as i8, bottom: 0 })
}

fn row(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    ui.allocate_ui_with_layout(
        egui::vec2(ui.available_width(), CONTROL),
        Layout::left_to_right(Align::Center),
        contents,
    );
}
