//! The copies of the world that seeks replay from: within a budget, and denser near the present.

use std::time::{Duration, Instant};

use super::command::ChangeId;
use super::history::{History, Moment};
use crate::engine::{Engine, Keyframe};
use crate::life::Generation;

pub(crate) const DEFAULT_KEYFRAME_BUDGET: u64 = 2 << 30;
const MAX_KEYFRAMES: usize = 64;
/// Stepping back this far should be quick even when only four keyframes fit.
const RECENT: u64 = 1000;
const LONGEST_RECENT_GAP: u64 = 600;

/// What must pass between two keyframes.
#[derive(Clone, Copy)]
pub(crate) struct Spacing {
    /// The work, in generations of dense stepping. A copy costs about four, so this keeps the loss under 2%.
    pub effort: f64,
    /// The time. A small grid does all that work in less than one submission.
    pub time: Duration,
}

pub(crate) struct Keyframes {
    frames: Vec<(Moment, Keyframe)>,
    /// Where an excursion will return to. It is outside the budget, and is never given up for another.
    pinned: Option<(Moment, Keyframe)>,
    budget: u64,
    pub spacing: Spacing,
    effort_since_last: f64,
    last: Instant,
}

impl Keyframes {
    pub fn new() -> Self {
        let spacing = Spacing { effort: 240.0, time: Duration::from_millis(25) };
        Self {
            frames: Vec::new(),
            pinned: None,
            budget: DEFAULT_KEYFRAME_BUDGET,
            spacing,
            effort_since_last: 0.0,
            last: Instant::now(),
        }
    }

    /// How many there are, and their bytes.
    pub fn usage(&self) -> (usize, u64) {
        (self.frames.len(), self.frames.iter().map(|(_, frame)| frame.bytes).sum())
    }

    pub fn set_budget(&mut self, budget: u64, history: &History) {
        self.budget = budget;
        while self.usage().1 > budget || self.frames.len() > MAX_KEYFRAMES {
            self.evict(history, history.moment());
        }
    }

    pub fn clear(&mut self) {
        self.frames.clear();
    }

    /// Drops the keyframes of a change and of all later ones.
    pub fn forget_from(&mut self, first: ChangeId) {
        self.frames.retain(|(moment, _)| moment.change < first);
    }

    pub fn has_room_for(&self, bytes: u64) -> bool {
        bytes <= self.budget
    }

    /// Keeps the engine's present state until [`Keyframes::unpin`], if the engine has the memory.
    pub fn pin(&mut self, engine: &mut dyn Engine, moment: Moment) {
        self.pinned = match self.frames.iter().position(|(kept, _)| *kept == moment) {
            Some(index) => Some(self.frames.remove(index)),
            None => engine.keep(None).ok().map(|frame| (moment, frame)),
        };
    }

    pub fn unpin(&mut self, history: &History) {
        self.frames.extend(self.pinned.take());
        self.set_budget(self.budget, history);
    }

    /// The latest keyframe from which `target` can be reached.
    pub fn nearest(&self, history: &History, target: Moment) -> Option<&(Moment, Keyframe)> {
        self.frames
            .iter()
            .chain(&self.pinned)
            .filter(|(moment, _)| history.leads_to(*moment, target))
            .max_by_key(|(moment, _)| *moment)
    }

    /// Called when the engine has been set to a state that is quick to reach again.
    pub fn note_restart(&mut self) {
        self.effort_since_last = 0.0;
    }

    /// Counts work done, and copies the world once enough has been.
    pub fn offer(&mut self, effort: f64, engine: &mut dyn Engine, history: &History, moment: Moment) {
        self.effort_since_last += effort;
        if self.effort_since_last >= self.spacing.effort && self.last.elapsed() >= self.spacing.time {
            self.keep(engine, history, moment);
        }
    }

    /// Copies the world, if the budget has room for even one copy.
    fn keep(&mut self, engine: &mut dyn Engine, history: &History, moment: Moment) {
        let bytes = engine.details().keyframe_bytes;
        if bytes > self.budget || self.frames.iter().chain(&self.pinned).any(|(kept, _)| *kept == moment) {
            return;
        }
        let mut unwanted = None;
        while self.frames.len() >= MAX_KEYFRAMES || self.usage().1 + bytes > self.budget {
            unwanted = Some(self.evict(history, moment));
        }
        match engine.keep(unwanted) {
            Ok(frame) => self.frames.push((moment, frame)),
            // The GPU has less room than the budget.
            Err(_) => self.budget = self.usage().1,
        }
        self.effort_since_last = 0.0;
        self.last = Instant::now();
    }

    fn evict(&mut self, history: &History, present: Moment) -> Keyframe {
        let timeline = history.timeline();
        let end = Moment { change: timeline.tip, generation: timeline.end };
        self.frames.sort_by_key(|(moment, _)| *moment);
        let is_wanted = |moment| history.leads_to(moment, present) || history.leads_to(moment, end);
        let index = self.frames.iter().position(|(moment, _)| !is_wanted(*moment)).unwrap_or_else(|| {
            let generations: Vec<_> = self.frames.iter().map(|(moment, _)| moment.generation).collect();
            least_missed(&generations, history.start(), present.generation)
        });
        self.frames.remove(index).1
    }
}

/// The index of the keyframe whose loss leaves the smallest gap for its distance from the present.
fn least_missed(generations: &[Generation], start: Generation, present: Generation) -> usize {
    let loss = |index: usize| {
        let before = index.checked_sub(1).map_or(start, |before| generations[before]);
        let after = generations.get(index + 1).copied().unwrap_or(present.max(generations[index]));
        let gap = after.saturating_sub(before);
        let gap_is_recent = after.saturating_add(RECENT) > present && before < present;
        let distance = generations[index].abs_diff(present) + LONGEST_RECENT_GAP;
        // A long gap in the recent past is worse than any other.
        (gap_is_recent && gap > LONGEST_RECENT_GAP, gap as f64 / distance as f64)
    };
    (0..generations.len()).min_by(|&a, &b| loss(a).partial_cmp(&loss(b)).expect("losses are finite")).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The keyframes left after a long run, checking on the way that the recent past stays near one.
    fn thinned(room: usize) -> Vec<Generation> {
        let mut kept = Vec::new();
        for present in (240..100_000).step_by(240) {
            if kept.len() == room {
                kept.remove(least_missed(&kept, 0, present));
            }
            kept.push(present);
            for target in present.saturating_sub(RECENT)..present {
                let from = kept.iter().rfind(|&&kept| kept <= target).unwrap_or(&0);
                assert!(target - from <= LONGEST_RECENT_GAP, "{kept:?}");
            }
        }
        kept
    }

    #[test]
    fn keyframes_are_denser_near_the_present() {
        assert!(thinned(4)[0] < 99_000, "even four keep one from before the recent past");
        let kept = thinned(MAX_KEYFRAMES);
        let gaps: Vec<_> = kept.windows(2).map(|pair| pair[1] - pair[0]).collect();
        assert!(kept[0] < 20_000 && gaps[0] > 10 * gaps[gaps.len() - 1], "{kept:?}");
    }
}
