//! Frame times: the live figure, recordings, their statistics and their CSV.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use serde::Serialize;

use crate::life::Generation;
use crate::support::figure;

/// With fewer frames than this, the slowest hundredth of them is less than one frame.
pub(crate) const FEWEST_FRAMES: usize = 100;
/// The footnote for a 1% low that rests on too few frames.
pub(crate) const FEW_FRAMES: &str = "† The slowest frame, since there were fewer than 100.";
const RECENT_FRAMES: usize = 240;
/// Over four hours at 60 frames a second; a recording stops there.
const MAX_FRAMES: usize = 1_000_000;

/// A row of the CSV.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct FrameTime {
    pub frame: usize,
    /// When it ended, from the start of the recording.
    pub seconds: f64,
    pub frame_ms: f64,
    pub generation: Generation,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Summary {
    pub frames: usize,
    pub fps: f64,
    /// The mean rate of the slowest hundredth of the frames.
    pub fps_1_percent_low: f64,
    pub frame_ms_p50: f64,
    pub frame_ms_p99: f64,
    pub generations_per_second: f64,
}

/// The 1% low as text, with a dagger if it rests on too few frames.
pub(crate) fn one_percent_low(fps: f64, frames: usize) -> String {
    format!("{}{}", figure(fps), if frames < FEWEST_FRAMES { "†" } else { "" })
}

pub(crate) struct Recording {
    started: Instant,
    first_generation: Generation,
    frames: Vec<FrameTime>,
}

impl Recording {
    pub fn new(started: Instant, first_generation: Generation) -> Self {
        Self { started, first_generation, frames: Vec::new() }
    }

    pub fn frames(&self) -> &[FrameTime] {
        &self.frames
    }

    pub fn seconds(&self) -> f64 {
        self.frames.last().map_or(0.0, |frame| frame.seconds)
    }

    pub fn is_full(&self) -> bool {
        self.frames.len() >= MAX_FRAMES
    }

    pub fn push(&mut self, now: Instant, generation: Generation) {
        let seconds = now.duration_since(self.started).as_secs_f64();
        self.frames.push(FrameTime {
            frame: self.frames.len(),
            seconds,
            frame_ms: (seconds - self.seconds()) * 1e3,
            generation,
        });
    }

    pub fn summary(&self) -> Option<Summary> {
        let last = self.frames.last()?;
        let frames = self.frames.len();
        let mut times: Vec<f64> = self.frames.iter().map(|frame| frame.frame_ms).collect();
        times.sort_by(f64::total_cmp);
        let percentile = |percent: usize| times[(frames * percent).div_ceil(100) - 1];
        let slowest = &times[frames - frames.div_ceil(100)..];
        Some(Summary {
            frames,
            fps: frames as f64 / last.seconds,
            fps_1_percent_low: 1e3 * slowest.len() as f64 / slowest.iter().sum::<f64>(),
            frame_ms_p50: percentile(50),
            frame_ms_p99: percentile(99),
            generations_per_second: last.generation.saturating_sub(self.first_generation) as f64 / last.seconds,
        })
    }
}

/// When the latest frames were presented.
#[derive(Default)]
pub(crate) struct RecentFrames(VecDeque<Instant>);

impl RecentFrames {
    pub fn push(&mut self, now: Instant) {
        self.0.push_back(now);
        while self.0.len() > RECENT_FRAMES
            || (self.0.len() > 2 && now.duration_since(self.0[0]) > Duration::from_secs(1))
        {
            self.0.pop_front();
        }
    }

    pub fn fps(&self) -> f64 {
        let span =
            self.0.front().zip(self.0.back()).map_or(0.0, |(first, last)| last.duration_since(*first).as_secs_f64());
        if span > 0.0 { (self.0.len() - 1) as f64 / span } else { 0.0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn statistics_of_a_known_run() {
        let mut now = Instant::now();
        let mut recording = Recording::new(now, 100);
        for (milliseconds, generation) in [10; 197].into_iter().chain([30, 200, 300]).zip(101..) {
            now += Duration::from_millis(milliseconds);
            recording.push(now, generation);
        }
        let Summary { frames, fps, fps_1_percent_low, frame_ms_p50, frame_ms_p99, generations_per_second } =
            recording.summary().unwrap();
        let figures = [fps, fps_1_percent_low, frame_ms_p50, frame_ms_p99, generations_per_second].map(f64::round);
        assert_eq!((frames, figures), (200, [80.0, 4.0, 10.0, 30.0, 80.0]));
    }
}
