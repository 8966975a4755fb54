//! Holds the panels, and shows the one that is open.

use egui::{Align2, Context};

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
        let (measure, frames, census, rule, library) = Default::default();
        let (world, file) = (WorldPanel::new(settings.keyframe_mib), FilePanel::new(settings.recent_files.clone()));
        let flights = FlightsPanel { results: settings.flights.clone(), ..FlightsPanel::default() };
        Self {
            open: None,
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
            ui.set_max_height(room.height() - BAR_MARGINS.y);
            ui.horizontal(|ui| {
                ui.heading(panel.name());
                let close = ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                    Icon::Close.button(ui, "Close the panel", false)
                });
                if close.inner.on_hover_text("Close (Esc)").clicked() {
                    self.open = None;
                }
            });
            if panel == PanelKind::Census {
                return self.census.ui(ui, explorer, has_selection, status, actions);
            }
            egui::ScrollArea::vertical().auto_shrink([false, true]).show(ui, |ui| match panel {
                PanelKind::World => self.world.ui(ui, status, actions),
                PanelKind::Rule => self.rule.ui(ui, status, actions),
                PanelKind::Library => self.library.ui(ui, actions),
                PanelKind::File => self.file.ui(ui, status, actions),
                PanelKind::View => self.view.ui(ui, status, actions),
                PanelKind::Measure => self.measure.ui(ui, status, actions),
                PanelKind::Frames => {
                    self.frames.ui(ui, status, actions);
                    self.flights.ui(ui, actions);
                }
                PanelKind::Keys => list_keys(ui),
                PanelKind::Census => {}
            });
        });
        bar.left() - GAP
    }
}
