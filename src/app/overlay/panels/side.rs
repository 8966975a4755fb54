//! Holds the panels, and shows the one that is open.

use egui::{Align2, Context};

use super::browse::BrowsePanel;
use super::census::CensusPanel;
use super::file::FilePanel;
use super::flights::FlightsPanel;
use super::frames::FramesPanel;
use super::keys::list_keys;
use super::library::LibraryPanel;
use super::measure::MeasurePanel;
use super::rule::RulePanel;
use super::view::ViewPanel;
use super::world::WorldPanel;
use crate::app::overlay::action::PanelKind;
use crate::app::overlay::explorer::Explorer;
use crate::app::overlay::icons::Icon;
use crate::app::overlay::widgets::{BAR_MARGINS, GAP, bar};
use crate::app::overlay::wiring::Actions;
use crate::app::settings::Settings;
use crate::runner::Status;

const WIDTH: f32 = 296.0;

pub(crate) struct Panels {
    pub open: Option<PanelKind>,
    /// Whether the open panel is yet to take the keyboard.
    takes_focus: bool,
    pub browse: BrowsePanel,
    pub world: WorldPanel,
    pub file: FilePanel,
    pub view: ViewPanel,
    pub measure: MeasurePanel,
    pub frames: FramesPanel,
    pub flights: FlightsPanel,
    census: CensusPanel,
    rule: RulePanel,
    library: LibraryPanel,
}

impl Panels {
    pub fn new(settings: &Settings) -> Self {
        let (measure, frames, census, rule, library, browse) = Default::default();
        let (world, file) = (WorldPanel::new(settings.keyframe_mib), FilePanel::new(settings.recent_files.clone()));
        let flights = FlightsPanel { results: settings.flights.clone(), ..FlightsPanel::default() };
        Self {
            open: None,
            takes_focus: false,
            browse,
            world,
            file,
            view: ViewPanel::new(settings),
            measure,
            frames,
            flights,
            census,
            rule,
            library,
        }
    }

    /// A click opens a panel or closes it. Its key opens it and gives it the keyboard, which one that starts with a search
    /// takes in any case.
    pub fn toggle(&mut self, panel: PanelKind, is_by_key: bool) {
        self.open = (self.open != Some(panel) || (is_by_key && panel != PanelKind::Keys)).then_some(panel);
        self.takes_focus = is_by_key || matches!(panel, PanelKind::Library | PanelKind::Browse);
    }

    /// Returns the right edge of the room that is left.
    pub fn show(
        &mut self,
        context: &Context,
        status: &Status,
        explorer: &Explorer,
        has_selection: bool,
        room: egui::Rect,
        actions: &mut Actions,
    ) -> f32 {
        let Some(panel) = self.open else { return room.right() };
        let bar = bar(context, panel.name(), Align2::RIGHT_TOP, room.right_top(), |ui| {
            ui.set_width(WIDTH);
            let takes_focus = !ui.is_sizing_pass() && std::mem::take(&mut self.takes_focus);
            let has_a_field = matches!(panel, PanelKind::Rule | PanelKind::Library | PanelKind::Browse);
            ui.set_max_height(room.height() - BAR_MARGINS.y);
            ui.horizontal(|ui| {
                ui.heading(panel.name());
                let close = ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                    Icon::Close.button(ui, "Close the panel", false)
                });
                // Tab goes on from here.
                if takes_focus && !has_a_field && panel != PanelKind::Keys {
                    close.inner.request_focus();
                }
                if close.inner.on_hover_text("Close (Esc)").clicked() {
                    self.open = None;
                }
            });
            if panel == PanelKind::Census {
                return self.census.ui(ui, explorer, has_selection, status, actions);
            } else if panel == PanelKind::Browse {
                return self.browse.ui(ui, takes_focus, actions);
            }
            egui::ScrollArea::vertical().auto_shrink([false, true]).show(ui, |ui| {
                match panel {
                    PanelKind::World => self.world.ui(ui, status, actions),
                    PanelKind::Rule => self.rule.ui(ui, takes_focus, status, actions),
                    PanelKind::Library => self.library.ui(ui, takes_focus, status, actions),
                    PanelKind::File => self.file.ui(ui, status, actions),
                    PanelKind::View => self.view.ui(ui, status, actions),
                    PanelKind::Measure => self.measure.ui(ui, status, actions),
                    PanelKind::Frames => {
                        self.frames.ui(ui, status, actions);
                        self.flights.ui(ui, actions);
                    }
                    PanelKind::Keys => list_keys(ui),
                    PanelKind::Census | PanelKind::Browse => {}
                }
                scroll_to_focus(ui);
            });
        });
        bar.left() - GAP
    }
}

/// Brings the control that Tab has just reached into view.
fn scroll_to_focus(ui: &egui::Ui) {
    let focused = ui.memory(|memory| memory.focused()).and_then(|id| ui.ctx().read_response(id));
    if let Some(control) = focused.filter(|control| control.gained_focus() && control.layer_id == ui.layer_id()) {
        ui.scroll_to_rect(control.rect, None);
    }
}
