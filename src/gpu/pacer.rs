//! Keeps the GPU fed with short submissions, sized by how long earlier ones took.

use std::collections::{HashMap, VecDeque};
use std::hash::Hash;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::device::Gpu;

/// One runs while the next waits, so the GPU is never idle and a frame never queues for long.
const MOST_UNFINISHED: usize = 2;

/// Commands, with the kind of work that they do and how many units of it.
pub(crate) struct Submission<Work> {
    pub encoder: wgpu::CommandEncoder,
    pub work: Work,
    pub units: u64,
}

struct Unfinished<Work> {
    index: wgpu::SubmissionIndex,
    submitted: Instant,
    work: Work,
    units: u64,
}

/// `Work` tells apart the kinds of work, each of which has a rate of its own.
pub(crate) struct Pacer<Work> {
    gpu: Arc<Gpu>,
    /// How long one submission should take.
    pub slice: Duration,
    /// The units a second that work is taken to do until it has been timed.
    first_rate: f64,
    rates: HashMap<Work, f64>,
    unfinished: VecDeque<Unfinished<Work>>,
    last_finish: Instant,
}

impl<Work: Copy + Eq + Hash> Pacer<Work> {
    pub fn new(gpu: Arc<Gpu>, slice: Duration, first_rate: f64) -> Self {
        Self { gpu, slice, first_rate, rates: HashMap::new(), unfinished: VecDeque::new(), last_finish: Instant::now() }
    }

    pub fn forget_rates(&mut self, is_outdated: impl Fn(Work) -> bool) {
        self.rates.retain(|&work, _| !is_outdated(work));
    }

    /// How many units one submission should take on.
    pub fn budget(&self, work: Work) -> u64 {
        (self.rate(work) * self.slice.as_secs_f64()) as u64 + 1
    }

    /// Submits, and waits until there is room for the next submission.
    pub fn submit(&mut self, submission: Submission<Work>) -> Result<()> {
        self.submit_without_waiting(submission);
        self.wait_for_room()
    }

    pub fn submit_without_waiting(&mut self, Submission { encoder, work, units }: Submission<Work>) {
        let commands = encoder.finish();
        let submitted = Instant::now();
        self.unfinished.push_back(Unfinished { index: self.gpu.submit([commands]), submitted, work, units });
    }

    pub fn wait_for_room(&mut self) -> Result<()> {
        // lavapipe waits for the last submission inside the next, with wgpu's queue locked against every other thread.
        self.wait_until(if self.gpu.is_software() { 0 } else { MOST_UNFINISHED - 1 })
    }

    pub fn wait_for_all(&mut self) -> Result<()> {
        self.wait_until(0)
    }

    fn rate(&self, work: Work) -> f64 {
        self.rates.get(&work).copied().unwrap_or(self.first_rate)
    }

    fn wait_until(&mut self, left_unfinished: usize) -> Result<()> {
        while self.unfinished.len() > left_unfinished
            && let Some(Unfinished { index, submitted, work, units }) = self.unfinished.pop_front()
        {
            self.gpu.wait(Some(index))?;
            let started = submitted.max(self.last_finish);
            self.last_finish = Instant::now();
            let observed = units as f64 / (self.last_finish - started).as_secs_f64();
            let is_full = units * 2 > self.budget(work);
            self.rates.insert(work, revised(self.rate(work), observed, is_full));
        }
        self.gpu.check()
    }
}

/// A frame in between makes any submission look slow, so an estimate is quick to rise and slow to
/// fall. One that was far from full mostly measures latency, and cannot lower it at all.
fn revised(rate: f64, observed: f64, is_full: bool) -> f64 {
    let lowest = if is_full { 0.9 * rate } else { rate };
    observed.max(lowest).min(2.0 * rate)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_estimate_rises_quickly_and_falls_only_on_good_evidence() {
        let after = |observed, is_full| revised(100.0, observed, is_full);
        assert_eq!([after(150.0, false), after(f64::INFINITY, true)], [150.0, 200.0]);
        assert_eq!([after(95.0, true), after(1.0, true), after(1.0, false)], [95.0, 90.0, 100.0]);
    }
}
