//! Records the presented frames, as `bench` records its own.

use std::time::Instant;

use egui::{Context, Ui};

use crate::analysis::{Recording, Summary};
use crate::app::overlay::action::Action;
use crate::app::overlay::plot::line_plot;
use crate::app::overlay::purpose::Purpose;
use crate::app::overlay::widgets::{aside, section};
use crate::app::overlay::wiring::Actions;
use crate::life::Generation;
use crate::runner::{Query, Request, Status};
use crate::support::{grouped, short};

/// The plot shows the latest frames, so that drawing it does not slow them.
const PLOTTED: usize = 600;

#[derive(Default)]
pub(crate) struct FramesPanel {
    pub ignores_vsync: bool,
    pub recording: Option<Recording>,
    /// The cells that agreed with the reference stepper when the recording ended.
    pub verified: Option<u64>,
    is_recording: bool,
    summary: Option<Summary>,
}

impl FramesPanel {
    pub fn presented(&mut self, now: Instant, generation: Generation) {
        if let Some(recording) = &mut self.recording
            && self.is_recording
        {
            recording.push(now, generation);
        }
    }

    /// A recording asks for frame after frame, whether or not its panel is open.
    pub fn keep_recording(&mut self, context: &Context, status: &Status, actions: &mut Actions) {
        if self.is_recording && self.recording.as_ref().is_some_and(Recording::is_full) {
            self.stop_recording(status, actions);
        } else if self.is_recording {
            context.request_repaint();
        }
    }

    fn stop_recording(&mut self, status: &Status, actions: &mut Actions) {
        self.is_recording = false;
        self.summary = self.recording.as_ref().and_then(Recording::summary);
        if status.pace.is_running {
            actions.ask(Request::Query(Query::Verify));
        }
    }

    pub fn ui(&mut self, ui: &mut Ui, status: &Status, actions: &mut Actions) {
        aside(ui, &*status.storage.adapter);
        ui.horizontal(|ui| {
            if !self.is_recording && ui.button("Record").clicked() {
                let recording = Some(Recording::new(Instant::now(), status.time.timeline.now));
                *self = Self { recording, is_recording: true, ignores_vsync: self.ignores_vsync, ..Self::default() };
            } else if self.is_recording && ui.button("Stop recording").clicked() {
                self.stop_recording(status, actions);
            }
            let mut vsync = !self.ignores_vsync;
            ui.checkbox(&mut vsync, "Vsync").on_hover_text("Off, frames come as fast as they can be drawn");
            self.ignores_vsync = !vsync;
        });

        let Some(recording) = &self.recording else {
            return aside(ui, "Records the time of every frame that is presented. ");
        };
        section(ui, "Milliseconds for each frame");
        let latest = &recording.frames()[recording.frames().len().saturating_sub(PLOTTED)..];
        line_plot(ui, "Frame time", latest.iter().map(|frame| [frame.seconds, frame.frame_ms]).collect());
        let Some(summary) = self.summary else { return };
        let rows = [
            ("Frames", grouped(summary.frames as u64)),
            ("Mean FPS", format!("{:.1}", summary.fps)),
            ("1% low FPS", format!("{:.1}", summary.fps_1_percent_low)),
            ("Frame time, p50", format!("{:.2} ms", summary.frame_ms_p50)),
            ("Frame time, p99", format!("{:.2} ms", summary.frame_ms_p99)),
            ("Generations/s", short(summary.generations_per_second)),
            ("Cells verified", self.verified.map_or("none".to_owned(), grouped)),
        ];
        egui::Grid::new("summary").min_row_height(16.0).show(ui, |ui| {
            for (name, value) in rows {
                ui.label(name);
                ui.monospace(value);
                ui.end_row();
            }
        });
        if ui.button("Save as CSV…").clicked() {
            actions.push(Action::ChooseFile(Purpose::FrameTimes));
        }
    }
}
