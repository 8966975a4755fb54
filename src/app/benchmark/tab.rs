//! The benchmark's tab: runs the ladder on another thread, and shows the results.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use egui::Ui;
use parking_lot::Mutex;

use super::card::{CARD_WIDTH, card, save_card};
use super::flights::FlightResult;
use super::result::{BenchmarkResult, MAX_RESULTS, Row};
use super::suite::{MeasureFrames, STANDARD_DENSITY, STANDARD_SEED, Suite};
use crate::app::commands::{Action, Actions, FileAction, FilePurpose, TabAction};
use crate::app::tab::Resources;
use crate::app::widgets::{
    GAP, POLLING_INTERVAL, RADIUS, colours, dropdown, heading, menu, menu_item, primary_button, small_note,
};
use crate::engine::TooLarge;
use crate::gpu::Machine;
use crate::life::{Density, Grid, GridSize, Rule, Soup};
use crate::support::{Background, Cancelled, printable};
use crate::view::Theme;
use crate::world::Change;

/// Progress is drawn seldom, since the window's own frames would slow what is measured.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(500);

#[derive(Default)]
struct Progress {
    rows: Vec<Row>,
    /// The size that is being measured, and how far that has got.
    size: Option<GridSize>,
    fraction: f64,
    canvas: Option<wgpu::TextureView>,
    is_stopped: bool,
}

struct Run {
    /// The result, still without its rows.
    result: BenchmarkResult,
    progress: Arc<Mutex<Progress>>,
    thread: Background<Result<()>>,
}

pub(crate) struct BenchmarkTab {
    /// How long each measurement lasts.
    pub duration: Duration,
    /// The sizes to try, in order.
    pub sizes: Vec<GridSize>,
    measure_frames: MeasureFrames,
    run: Option<Run>,
    saving: Option<Background<Result<PathBuf>>>,
    /// The index of the result on show. The latest is 0.
    shown: usize,
}

impl BenchmarkTab {
    pub fn new(measure_frames: MeasureFrames) -> Self {
        Self {
            duration: Duration::from_secs(1),
            sizes: Suite::sizes().into(),
            measure_frames,
            run: None,
            saving: None,
            shown: 0,
        }
    }

    pub fn start(&mut self, resources: &Resources) {
        if self.run.is_some() {
            return;
        }
        let gpu = resources.gpu.clone();
        let duration = self.duration;
        let measure_frames = self.measure_frames;
        let seconds = duration.as_secs_f64();
        let command =
            format!("torus-life bench --suite --seed {STANDARD_SEED} --density {STANDARD_DENSITY} --seconds {seconds}");
        let result = BenchmarkResult { machine: Machine::of(&gpu.info), command, rows: Vec::new(), was_stopped: false };
        let suite = Suite { gpu, engines: resources.engines, duration, measure_frames };
        let progress = Arc::default();
        let sizes = self.sizes.clone();
        let theirs = Arc::clone(&progress);
        let thread = Background::start(move || suite.gpu.surviving_loss(|| climb(&suite, &sizes, &theirs)));
        self.run = Some(Run { result, progress, thread });
    }

    /// Stops the run. The sizes that are done are kept.
    pub fn stop(&self) {
        if let Some(run) = &self.run {
            run.progress.lock().is_stopped = true;
        }
    }

    /// Stops the run, and waits for the threads to end.
    pub fn close(self) {
        self.stop();
        if let Some(run) = self.run {
            run.thread.result().ok();
        }
        if let Some(saving) = self.saving {
            saving.result().ok();
        }
    }

    /// What is being drawn off screen.
    pub fn canvas(&self) -> Option<wgpu::TextureView> {
        self.run.as_ref()?.progress.lock().canvas.clone()
    }

    /// Collects finished work, and puts a new result at the front of `results`. Call it once a frame, also while the
    /// tab is hidden.
    pub fn poll(&mut self, context: &egui::Context, results: &mut Vec<BenchmarkResult>, actions: &mut Actions) {
        if let Some(Run { result, progress, thread }) = self.run.take_if(|run| run.thread.is_finished()) {
            let outcome = thread.result();
            let rows = std::mem::take(&mut progress.lock().rows);
            match outcome {
                Err(error) if !error.is::<Cancelled>() => {
                    actions.show_error(&error.context("the benchmark has no result"))
                }
                _ if rows.is_empty() => {}
                outcome => results.insert(0, BenchmarkResult { rows, was_stopped: outcome.is_err(), ..result }),
            }
            results.truncate(MAX_RESULTS);
            self.shown = 0;
        }
        match self.saving.take_if(|saving| saving.is_finished()).map(Background::result) {
            Some(Ok(path)) => actions.note(format!("Saved {}.", path.display())),
            Some(Err(error)) => actions.show_error(&error),
            None if self.saving.is_some() => context.request_repaint_after_secs(POLLING_INTERVAL),
            None if self.run.is_some() => context.request_repaint_after(PROGRESS_INTERVAL),
            None => {}
        }
    }

    pub fn save_picture(&mut self, path: PathBuf, results: &[BenchmarkResult], theme: Theme, resources: &Resources) {
        let (gpu, Some(result)) = (resources.gpu.clone(), results.get(self.shown).cloned()) else { return };
        self.saving = Some(Background::start(move || {
            gpu.surviving_loss(|| save_card(&gpu, &result, theme, &path)).map(|()| path)
        }));
    }

    /// `canvas` is the texture that shows [`BenchmarkTab::canvas`].
    pub fn ui(
        &mut self,
        ui: &mut Ui,
        results: &[BenchmarkResult],
        flights: &[FlightResult],
        canvas: egui::TextureId,
        actions: &mut Actions,
    ) {
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            let room = ui.max_rect();
            let width = CARD_WIDTH.min(ui.available_width() - 4.0 * GAP);
            let column = egui::Rect::from_min_size(
                room.center_top() + egui::vec2(-width / 2.0, 2.0 * GAP),
                egui::vec2(width, 0.0),
            );
            ui.scope_builder(egui::UiBuilder::new().max_rect(column), |ui| {
                match &self.run {
                    Some(run) => running(ui, run, canvas),
                    None => self.finished(ui, results, actions),
                }
                if !flights.is_empty() && self.run.is_none() {
                    earlier_flights(ui, flights, actions);
                }
                ui.add_space(2.0 * GAP);
            });
        });
    }

    fn finished(&mut self, ui: &mut Ui, results: &[BenchmarkResult], actions: &mut Actions) {
        let Some(result) = results.get(self.shown) else {
            ui.heading("The standard benchmark");
            ui.label("It steps and draws the same soup on ever larger grids, up to what this GPU holds, and checks the cells.");
            return actions.wire(primary_button(ui, "Run it"), Action::Tabs(TabAction::RunBenchmark));
        };
        ui.horizontal_wrapped(|ui| {
            if primary_button(ui, "Copy as Markdown").clicked() {
                actions.push(Action::CopyText(result.markdown()));
            }
            actions.button(ui, "Save as a picture…", Action::File(FileAction::Choose(FilePurpose::BenchmarkCard)));
            actions.button(ui, "Run it again", Action::Tabs(TabAction::RunBenchmark));
            if results.len() > 1 {
                let name =
                    |place: usize| if place == 0 { "The latest".to_owned() } else { format!("{place} before that") };
                let button = dropdown(ui, "Result", &name(self.shown), 130.0);
                menu(egui::Popup::menu(&button), 260.0, |ui| {
                    for (place, result) in results.iter().enumerate() {
                        let [.., updates] = result.best().map(Row::cells).unwrap_or_default();
                        if menu_item(ui, &name(place), &updates, place == self.shown).clicked() {
                            self.shown = place;
                        }
                    }
                });
            }
        });
        ui.add_space(GAP / 2.0);
        card(ui, result);
    }
}

/// Measures each size in turn, until one does not fit.
fn climb(suite: &Suite, sizes: &[GridSize], progress: &Mutex<Progress>) -> Result<()> {
    let watch = |fraction: f64| {
        let mut progress = progress.lock();
        progress.fraction = fraction;
        if progress.is_stopped { Err(Cancelled) } else { Ok(()) }
    };
    let soup = Soup { seed: STANDARD_SEED, density: Density::nearest(STANDARD_DENSITY) };
    for &size in sizes {
        progress.lock().size = Some(size);
        let soup = Change::uniform_soup(Grid::torus(size), Rule::life(), soup);
        match suite.measure(&soup, &|canvas| progress.lock().canvas = Some(canvas.clone()), &watch) {
            Ok(row) => progress.lock().rows.push(row),
            Err(error) if error.is::<TooLarge>() => break,
            Err(error) => return Err(error),
        }
    }
    Ok(())
}

fn running(ui: &mut Ui, run: &Run, canvas: egui::TextureId) {
    let (rows, size, fraction, has_canvas) = {
        let progress = run.progress.lock();
        (progress.rows.clone(), progress.size, progress.fraction, progress.canvas.is_some())
    };
    ui.horizontal(|ui| {
        let (picture, _) = ui.allocate_exact_size(egui::vec2(128.0, 72.0), egui::Sense::hover());
        if has_canvas {
            let middle =
                egui::Rect::from_center_size(egui::pos2(0.5, 0.5), picture.size() / egui::vec2(1920.0, 1080.0));
            egui::Image::new((canvas, picture.size())).uv(middle).corner_radius(RADIUS).paint_at(ui, picture);
        }
        ui.vertical(|ui| {
            ui.label(format!("Measuring {}", size.map(|size| size.to_string()).unwrap_or_default()));
            ui.add(egui::ProgressBar::new(fraction as f32).desired_height(6.0).fill(colours(ui.ctx()).accent));
            ui.horizontal(|ui| {
                run.progress.lock().is_stopped |= ui.button("Stop").clicked();
                small_note(ui, "Going to another tab stops it too. The sizes that are done are kept.");
            });
        });
    });
    card(ui, &BenchmarkResult { rows, ..run.result.clone() });
}

fn earlier_flights(ui: &mut Ui, flights: &[FlightResult], actions: &mut Actions) {
    heading(ui, "Flights from an earlier version");
    for [resolution, _, fps, low, .., world, _, _] in flights.iter().map(FlightResult::cells) {
        small_note(ui, printable(&format!("{fps} FPS, 1% low {low}, at {resolution}: {world}")));
    }
    actions.button(ui, "Copy the flights", Action::CopyText(FlightResult::markdown(flights)));
}
