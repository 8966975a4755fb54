//! The benchmark in the window: the camera follows a script for a fixed time, while the world runs at full speed.

use std::f64::consts::TAU;
use std::time::Instant;

use super::navigator::{Framing, Navigator};
use super::order::Order;
use crate::analysis::Recording;
use crate::app::flight_result::FlightResult;
use crate::life::{Generation, Grid, Rect, Rule};
use crate::runner::{RunId, Speed, Status};
use crate::support::grouped;
use crate::view::{Camera, Resolution};

/// When the zoom starts, when the pan starts, and when the flight ends.
const ZOOM_AT: f64 = 5.0;
const PAN_AT: f64 = 12.0;
pub(super) const FLIGHT_SECONDS: f64 = 20.0;
const CLOSE_ZOOM: f64 = 8.0;
/// The pan is one circle of this radius, in pixels, so that it stays on a bounded grid.
const PAN_RADIUS: f64 = 800.0;

/// A flight counts only if these stay as they were.
#[derive(Clone, Copy, PartialEq)]
struct Conditions {
    view: Resolution,
    vsync: bool,
    speed: Speed,
    world: (RunId, Grid, Rule),
}

/// What a flight steers.
pub(super) struct Controls<'a> {
    pub navigator: &'a mut Navigator,
    pub speed: &'a mut Speed,
    pub orders: &'a mut Vec<Order>,
    pub vsync: bool,
}

impl Controls<'_> {
    fn conditions(&self, status: &Status) -> Conditions {
        let world = (status.run, status.grid, status.rule);
        Conditions { view: self.navigator.view, vsync: self.vsync, speed: *self.speed, world }
    }
}

/// What a flight changes, and puts back.
struct Before {
    camera: Camera,
    speed: Speed,
    was_running: bool,
}

pub(super) enum Progress {
    At(Camera),
    Ended(FlightResult),
    Disturbed,
}

pub(super) struct Flight {
    before: Before,
    conditions: Conditions,
    /// From the moment that the world runs: egui's time then, the generation, and the frames since.
    under_way: Option<(f64, Generation, Recording)>,
}

impl Flight {
    pub fn start(controls: Controls, status: &Status) -> Self {
        let speed = std::mem::replace(controls.speed, Speed::FULL);
        let before = Before { camera: controls.navigator.camera, speed, was_running: status.pace.is_running };
        controls.orders.extend((!status.pace.is_running).then_some(Order::PlayOrPause));
        Self { before, conditions: controls.conditions(status), under_way: None }
    }

    pub fn end(self, controls: Controls, status: &Status) {
        *controls.speed = self.before.speed;
        controls.navigator.cut_to(Framing::Exactly(self.before.camera));
        controls.orders.extend((status.pace.is_running && !self.before.was_running).then_some(Order::PlayOrPause));
    }

    pub fn presented(&mut self, now: Instant, generation: Generation) {
        if let Some((_, _, recording)) = &mut self.under_way {
            recording.push(now, generation);
        }
    }

    pub fn share_done(&self, time: f64) -> f32 {
        self.under_way.as_ref().map_or(0.0, |(started, ..)| ((time - started) / FLIGHT_SECONDS) as f32)
    }

    pub fn advance(&mut self, time: f64, controls: &Controls, status: &Status) -> Progress {
        let conditions = controls.conditions(status);
        if conditions != self.conditions || (self.under_way.is_some() && !status.pace.is_running) {
            return Progress::Disturbed;
        }
        let (rect, now) =
            (status.storage.extent.rect().shifted(status.storage.area.middle()), status.time.timeline.now);
        if !status.pace.is_running {
            return Progress::At(camera_at(0.0, rect, conditions.view));
        }
        let (started, first, recording) =
            self.under_way.get_or_insert_with(|| (time, now, Recording::new(Instant::now(), now)));
        if time - *started < FLIGHT_SECONDS {
            return Progress::At(camera_at(time - *started, rect, conditions.view));
        }
        let Some(summary) = recording.summary() else { return Progress::Disturbed };
        Progress::Ended(FlightResult {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            adapter: status.storage.adapter.to_string(),
            world: format!("{}, {}, from generation {}", status.grid, status.rule, grouped(*first)),
            resolution: conditions.view.to_string(),
            vsync: conditions.vsync,
            frames: summary.frames as u64,
            fps: summary.fps,
            fps_1_percent_low: summary.fps_1_percent_low,
            generations_per_second: summary.generations_per_second,
        })
    }
}

fn camera_at(seconds: f64, grid: Rect, view: Resolution) -> Camera {
    let whole = Camera::fitting(grid, view.pixels());
    let share = |from: f64, to: f64| ((seconds - from) / (to - from)).clamp(0.0, 1.0);
    let zoom = whole.zoom * (CLOSE_ZOOM / whole.zoom).max(1.0).powf(share(ZOOM_AT, PAN_AT));
    let radius = PAN_RADIUS.min(grid.width.min(grid.height) as f64 * zoom / 4.0);
    let (sine, cosine) = (TAU * share(PAN_AT, FLIGHT_SECONDS)).sin_cos();
    Camera { zoom, ..whole }.panned([radius * sine, radius * (1.0 - cosine)])
}
