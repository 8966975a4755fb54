//! Records the presented frames, as `bench` records its own.

use std::time::Instant;

use egui::{Context, Ui};

use crate::analysis::{FEW_FRAMES, FEWEST_FRAMES, Recording, Summary, one_percent_low};
use crate::app::commands::{Action, Actions, FileAction, FilePurpose, TabAction, ViewAction};
use crate::app::widgets::{heading, line_plot, small_note};
use crate::life::Generation;
use crate::runner::{Query, Request, Status};
use crate::support::{grouped, short};

/// The plot shows the latest frames, so that drawing it does not slow them.
const PLOTTED: usize = 600;

#[derive(Default)]
pub(crate) struct FramesPanel {
    pub recording: Option<Recording>,
    /// The cells that agreed with the reference stepper when the recording ended.
    pub verified: Option<u64>,
    pub is_recording: bool,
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
    pub fn keep_recording(&mut self, context: &Context, actions: &mut Actions) {
        if self.is_recording && self.recording.as_ref().is_some_and(Recording::is_full) {
            actions.push(Action::ToggleRecording);
        } else if self.is_recording {
            context.request_repaint();
        }
    }

    pub fn toggle_recording(&mut self, status: &Status, actions: &mut Actions) {
        if !self.is_recording {
            let recording = Some(Recording::new(Instant::now(), status.time.timeline.now));
            *self = Self { recording, is_recording: true, ..Self::default() };
            return;
        }
        self.is_recording = false;
        self.summary = self.recording.as_ref().and_then(Recording::summary);
        if status.pace.is_running {
            actions.ask(Request::Query(Query::Verify));
        }
    }

    pub fn ui(&mut self, ui: &mut Ui, adapter: &str, vsync: bool, actions: &mut Actions) {
        small_note(ui, format!("Times every frame of this world, on {adapter}."));
        ui.horizontal(|ui| {
            actions.button(ui, if self.is_recording { "Stop recording" } else { "Record" }, Action::ToggleRecording);
            actions.toggle(ui, "Vsync", vsync, Action::View(ViewAction::ToggleVsync));
        });
        let Some(recording) = &self.recording else {
            return actions.button(ui, "Run the standard benchmark", Action::Tabs(TabAction::RunBenchmark));
        };
        heading(ui, "Milliseconds for each frame");
        let latest = &recording.frames()[recording.frames().len().saturating_sub(PLOTTED)..];
        line_plot(ui, "Frame time", latest.iter().map(|frame| [frame.seconds, frame.frame_ms]).collect());
        let Some(summary) = self.summary else { return };
        let rows = [
            ("Frames", grouped(summary.frames as u64)),
            ("Mean FPS", format!("{:.1}", summary.fps)),
            ("1% low FPS", one_percent_low(summary.fps_1_percent_low, summary.frames)),
            ("Frame time, p50", format!("{:.2} ms", summary.frame_ms_p50)),
            ("Frame time, p99", format!("{:.2} ms", summary.frame_ms_p99)),
            ("Generations/s", short(summary.generations_per_second)),
            ("Cells verified", self.verified.map_or("none".to_owned(), grouped)),
        ];
        egui::Grid::new("summary").min_row_height(16.0).show(ui, |ui| {
            for (name, value) in rows {
                ui.weak(name);
                ui.label(value);
                ui.end_row();
            }
        });
        if summary.frames < FEWEST_FRAMES {
            small_note(ui, FEW_FRAMES);
        }
        if ui.button("Save as CSV…").clicked() {
            actions.push(Action::File(FileAction::Choose(FilePurpose::FrameTimes)));
        }
    }
}
