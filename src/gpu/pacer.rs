//! Keeps the GPU fed with short submissions, sized by how long earlier ones took.

use std::collections::{HashMap, VecDeque};
use std::hash::Hash;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::device::Gpu;

/// One runs while the next waits, so the GPU is never idle and a frame never queues for long.
const MAX_UNFINISHED: usize = 2;
const SPEEDS_KEPT: usize = 4;
/// The slice of a software adapter while a hand moves the view, since each frame waits for one.
const HURRIED_SLICE: Duration = Duration::from_millis(5);

/// Commands, with the kind of work that they do and how many units of it.
pub(crate) struct Submission<Work> {
    pub encoder: wgpu::CommandEncoder,
    pub work: Work,
    pub units: u64,
    /// What it achieves in the caller's own terms, by which kinds of work can be compared.
    pub progress: f64,
}

struct Unfinished<Work> {
    index: wgpu::SubmissionIndex,
    /// Just before and just after it was handed to the driver.
    submitted: [Instant; 2],
    work: Work,
    units: u64,
    progress: f64,
}

/// Sizes and submits work. `Work` tells apart the kinds of work, each of which has a rate of its own.
pub(crate) struct Pacer<Work> {
    gpu: Arc<Gpu>,
    /// How long one submission should take.
    pub slice: Duration,
    /// The units a second that work is taken to do until it has been timed.
    first_rate: f64,
    rates: HashMap<Work, f64>,
    /// The progress a second of the latest submissions of each kind.
    speeds: HashMap<Work, VecDeque<f64>>,
    overruns: HashMap<Work, Overruns>,
    unfinished: VecDeque<Unfinished<Work>>,
    last_finish: Instant,
}

impl<Work: Copy + Eq + Hash> Pacer<Work> {
    pub fn new(gpu: Arc<Gpu>, slice: Duration, first_rate: f64) -> Self {
        Self {
            gpu,
            slice,
            first_rate,
            rates: HashMap::new(),
            speeds: HashMap::new(),
            overruns: HashMap::new(),
            unfinished: VecDeque::new(),
            last_finish: Instant::now(),
        }
    }

    pub fn forget_rates(&mut self, is_outdated: impl Fn(Work) -> bool) {
        self.rates.retain(|&work, _| !is_outdated(work));
        self.overruns.retain(|&work, _| !is_outdated(work));
        self.forget_speeds(is_outdated);
    }

    pub fn forget_speeds(&mut self, is_outdated: impl Fn(Work) -> bool) {
        self.speeds.retain(|&work, _| !is_outdated(work));
    }

    /// The best progress a second of late, once that has been measured often enough. Whatever else the
    /// GPU does can only make a submission look slower.
    pub fn speed(&self, work: Work) -> Option<f64> {
        self.speeds.get(&work).filter(|speeds| speeds.len() == SPEEDS_KEPT)?.iter().copied().reduce(f64::max)
    }

    /// How many units one submission should take on.
    pub fn budget(&self, work: Work) -> u64 {
        let is_hurried = self.gpu.is_software() && self.gpu.frames_come_first.load(Relaxed);
        let slice = if is_hurried { self.slice.min(HURRIED_SLICE) } else { self.slice };
        (self.rate(work) * slice.as_secs_f64()) as u64 + 1
    }

    /// Whether smaller submissions have turned out to be no quicker. One lasts at least as long as a single invocation,
    /// so a slow kernel overruns its slice at any size.
    pub fn is_too_slow_to_slice(&self, work: Work) -> bool {
        self.overruns.get(&work).is_some_and(|overruns| overruns.are_incurable())
    }

    /// Submits, and waits until there is room for the next submission.
    pub fn submit(&mut self, submission: Submission<Work>) -> Result<()> {
        self.submit_without_waiting(submission);
        self.wait_for_room()
    }

    pub fn submit_without_waiting(&mut self, Submission { encoder, work, units, progress }: Submission<Work>) {
        let commands = encoder.finish();
        let before = Instant::now();
        let index = self.gpu.submit([commands]);
        self.unfinished.push_back(Unfinished { index, submitted: [before, Instant::now()], work, units, progress });
    }

    pub fn wait_for_room(&mut self) -> Result<()> {
        // A frame should not wait behind two submissions that each had to be far over the budget.
        let is_long = self.unfinished.back().is_some_and(|last| last.units > 2 * self.budget(last.work));
        // lavapipe waits for the last submission inside the next, with wgpu's queue locked against every other thread.
        self.wait_until(if is_long || self.gpu.is_software() { 0 } else { MAX_UNFINISHED - 1 })
    }

    pub fn wait_for_all(&mut self) -> Result<()> {
        self.wait_until(0)
    }

    fn rate(&self, work: Work) -> f64 {
        self.rates.get(&work).copied().unwrap_or(self.first_rate)
    }

    fn wait_until(&mut self, left_unfinished: usize) -> Result<()> {
        while self.unfinished.len() > left_unfinished
            && let Some(Unfinished { index, submitted, work, units, progress }) = self.unfinished.pop_front()
        {
            let waited_from = Instant::now();
            self.gpu.wait(Some(index))?;
            let was_running = waited_from.elapsed() > Duration::from_micros(50);
            let started = submitted.map(|time| time.max(self.last_finish));
            self.last_finish = Instant::now();
            let [longest, shortest] = started.map(|time| (self.last_finish - time).as_secs_f64());
            let seconds = likeliest_seconds(units as f64 / self.rate(work), shortest, longest);
            let is_full = units * 2 > self.budget(work);
            let slices = seconds / self.slice.as_secs_f64();
            self.rates.insert(work, revised(self.rate(work), units as f64 / seconds, is_full, slices));
            if is_full {
                self.overruns.entry(work).or_default().note(slices);
            }
            // One that had ended before anybody looked says nothing of its length.
            if progress > 0.0 && was_running {
                let speeds = self.speeds.entry(work).or_default();
                speeds.push_front(progress / shortest);
                speeds.truncate(SPEEDS_KEPT);
            }
        }
        self.gpu.check()
    }
}

/// The submissions in a row that took longer than a slice, while the budget fell with each.
#[derive(Clone, Copy, Default)]
struct Overruns {
    /// The length of the quickest of them, in slices.
    quickest: Option<f64>,
    since_the_quickest: u32,
}

impl Overruns {
    /// After so many, the budget has fallen to less than half.
    const MAX: u32 = 8;

    fn are_incurable(self) -> bool {
        self.since_the_quickest >= Self::MAX
    }

    fn note(&mut self, slices: f64) {
        if self.are_incurable() {
            return;
        }
        if slices <= 1.0 {
            *self = Self::default();
        } else if self.quickest.is_none_or(|quickest| slices < 0.9 * quickest) {
            *self = Self { quickest: Some(slices), since_the_quickest: 0 };
        } else {
            self.since_the_quickest += 1;
        }
    }
}

/// Submitting can wait for another thread, before the work starts or after, so the work's length is known only within
/// limits. What was expected stands unless they rule it out.
fn likeliest_seconds(expected: f64, shortest: f64, longest: f64) -> f64 {
    expected.min(longest).max(shortest)
}

/// A frame in between makes any submission look slow, so an estimate is quick to rise and slow to
/// fall. One that was far from full mostly measures latency, and cannot lower it at all.
fn revised(rate: f64, observed: f64, is_full: bool, slices: f64) -> f64 {
    let lowest = match is_full {
        true if slices > 4.0 => rate / 2.0,
        true => 0.9 * rate,
        false => rate,
    };
    observed.max(lowest).min(2.0 * rate)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_estimate_rises_quickly_and_falls_only_on_good_evidence() {
        let after = |observed, is_full| revised(100.0, observed, is_full, 1.0);
        assert_eq!(revised(100.0, 1.0, true, 100.0), 50.0);
        assert_eq!([after(150.0, false), after(f64::INFINITY, true)], [150.0, 200.0]);
        assert_eq!([after(95.0, true), after(1.0, true), after(1.0, false)], [95.0, 90.0, 100.0]);
    }

    #[test]
    fn work_that_was_done_while_its_submission_waited_is_not_taken_to_be_quick() {
        let limits = [(0.002, 0.06), (0.002, 0.01), (0.1, 0.2)];
        assert_eq!(limits.map(|(shortest, longest)| likeliest_seconds(0.04, shortest, longest)), [0.04, 0.01, 0.1]);
    }

    #[test]
    fn shrinking_is_given_up_only_where_it_makes_nothing_quicker() {
        let is_given_up = |slices_for: fn(f64) -> f64| {
            let mut budget = 100.0;
            let mut overruns = Overruns::default();
            for _ in 0..200 {
                let slices = slices_for(budget);
                overruns.note(slices);
                budget = revised(budget, budget / slices, true, slices);
            }
            overruns.are_incurable()
        };
        assert!(is_given_up(|_| 1.2) && is_given_up(|budget| budget.max(3.0)));
        assert!(!is_given_up(|budget| budget));
    }
}
