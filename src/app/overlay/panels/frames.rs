//! Records the presented frames, as `bench` records its own.

use std::time::Instant;

use egui::{Context, Ui};

use crate::app::frame_log::{Recording, Summary};
use crate::app::overlay::{Order, Overlay, Purpose, style};
use crate::life::Generation;
use crate::runner::{Request, Status};
use crate::support::grouped;

/// The plot shows the latest frames, so that drawing it does not slow them.
const PLOTTED: usize = 600;

#[derive(Default)]
pub(in crate::app::overlay) struct Form {
    pub ignores_vsync: bool,
    pub recording: Option<Recording>,
    /// The cells that agreed with the reference stepper when the recording ended.
    pub verified: Option<u64>,
    is_recording: bool,
    summary: Option<Summary>,
}

impl Form {
    pub fn presented(&mut self, now: Instant, generation: Generation) {
        if let Some(recording) = self.recording.as_mut().filter(|_| self.is_recording) {
            recording.push(now, generation);
        }
    }
}

impl Overlay {
    /// A recording asks for frame after frame, whether or not its panel is open.
    pub(in crate::app::overlay) fn keep_recording(&mut self, context: &Context, status: &Status) {
        let form = &self.forms.frames;
        if form.is_recording && form.recording.as_ref().is_some_and(Recording::is_full) {
            self.stop_recording(status);
        } else if form.is_recording {
            context.request_repaint();
        }
    }

    fn stop_recording(&mut self, status: &Status) {
        let form = &mut self.forms.frames;
        (form.is_recording, form.summary) = (false, form.recording.as_ref().and_then(Recording::summary));
        if status.is_running {
            self.ask(Request::Verify);
        }
    }

    pub(super) fn frames_panel(&mut self, ui: &mut Ui, status: &Status) {
        style::aside(ui, &*status.adapter);
        ui.horizontal(|ui| {
            let form = &mut self.forms.frames;
            if !form.is_recording && ui.button("Record").clicked() {
                let recording = Some(Recording::new(Instant::now(), status.timeline.now));
                *form = Form { recording, is_recording: true, ignores_vsync: form.ignores_vsync, ..Form::default() };
            } else if form.is_recording && ui.button("Stop recording").clicked() {
                self.stop_recording(status);
            }
            let mut vsync = self.vsync();
            ui.checkbox(&mut vsync, "Vsync").on_hover_text("Off, frames come as fast as they can be drawn");
            self.forms.frames.ignores_vsync = !vsync;
        });

        let form = &self.forms.frames;
        let Some(recording) = &form.recording else {
            return style::aside(
                ui,
                "Records the time of every frame that is presented. For a benchmark, set the speed to Max first.",
            );
        };
        style::section(ui, "Milliseconds for each frame");
        let latest = &recording.frames()[recording.frames().len().saturating_sub(PLOTTED)..];
        style::plot(ui, "Frame time", latest.iter().map(|frame| [frame.seconds, frame.frame_ms]).collect());
        let Some(summary) = form.summary else { return };
        let rows = [
            ("Frames", grouped(summary.frames as u64)),
            ("Mean FPS", format!("{:.1}", summary.fps)),
            ("1% low FPS", format!("{:.1}", summary.fps_1_percent_low)),
            ("Frame time, p50", format!("{:.2} ms", summary.frame_ms_p50)),
            ("Frame time, p99", format!("{:.2} ms", summary.frame_ms_p99)),
            ("Generations/s", style::short(summary.generations_per_second)),
            ("Cells verified", form.verified.map_or("none".to_owned(), grouped)),
        ];
        egui::Grid::new("summary").min_row_height(16.0).show(ui, |ui| {
            for (name, value) in rows {
                ui.label(name);
                ui.monospace(value);
                ui.end_row();
            }
        });
        if ui.button("Save as CSV…").clicked() {
            self.orders.push(Order::Dialog(Purpose::FrameTimes));
        }
    }
}
