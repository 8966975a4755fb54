//! Tries the idle engine on a copy of the world, with a share of the time that the other has spent stepping.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::pair::Pair;
use crate::engine::contract::Engine;
use crate::engine::messages::{Contents, EngineKind};
use crate::life::Point;
use crate::support::{Cancelled, Watch, within};

/// One part in so many of the stepping is earned for trials.
const SHARE: u32 = 14;
const SHORTEST_TRIAL: Duration = Duration::from_millis(30);
/// Beside a window, where the world stands still during a trial: how long one steps, and the most that is
/// saved up for it.
const LONGEST_IN_VIEW: [Duration; 2] = [Duration::from_millis(250), Duration::from_secs(2)];
/// Starting a driver and compiling a kernel.
const FIRST_USE_OF_GPU: Duration = Duration::from_millis(400);
/// How much faster the other engine must be.
const MARGIN: f64 = 1.5;
/// The active engine's rate is taken over at least this long.
const MEASURED_TIME: Duration = Duration::from_millis(100);

#[derive(Clone, Copy, Default)]
struct Timing {
    generations: f64,
    time: Duration,
}

impl Timing {
    fn rate(self) -> f64 {
        self.generations / self.time.as_secs_f64().max(1e-6)
    }
}

#[derive(Default)]
pub(super) struct Contest {
    /// Earned by stepping, and spent on trials.
    earned: Duration,
    spent: Duration,
    /// What the next trial may spend on stepping. HashLife needs time to find a pattern's order, so each
    /// gets twice as much as the last.
    allowance: Duration,
    /// What the next trial is thought to cost besides.
    overhead: Duration,
    latest: Timing,
    pub is_in_view: bool,
}

impl Contest {
    /// For another world.
    pub fn restart(&mut self) {
        *self = Self { is_in_view: self.is_in_view, ..Self::default() };
    }

    pub fn note_step(&mut self, generations: u64, time: Duration) {
        self.earned += time / SHARE;
        let kept = (MEASURED_TIME.saturating_sub(time).div_duration_f64(self.latest.time.max(Duration::from_nanos(1))))
            .min(1.0);
        let Timing { generations: earlier, time: before } = self.latest;
        self.latest = Timing { generations: earlier * kept + generations as f64, time: before.mul_f64(kept) + time };
    }

    /// Holds a trial if one has been paid for, and moves the world if the idle engine wins it. Steps are at most
    /// `limit` long. Only a cancellation is an error: an engine that cannot take the world has lost.
    pub fn hold_if_due(&mut self, pair: &mut Pair, limit: u64, watch: Watch) -> Result<(), Cancelled> {
        self.allowance = self.allowance.max(SHORTEST_TRIAL);
        if !self.is_paid_for() {
            return Ok(());
        }
        let started = Instant::now();
        let outcome = self.hold(pair, limit, &|_| watch(0.0));
        self.spent += started.elapsed();
        match outcome {
            Ok(None) => return Ok(()),
            Ok(Some(true)) => (self.allowance, self.latest) = (SHORTEST_TRIAL, Timing::default()),
            _ => {
                pair.empty_idle();
                self.allowance =
                    (2 * self.allowance).min(if self.is_in_view { LONGEST_IN_VIEW[1] } else { Duration::MAX });
            }
        }
        self.overhead = Duration::ZERO;
        if outcome.is_err_and(|error| error.is::<Cancelled>()) { Err(Cancelled) } else { Ok(()) }
    }

    fn is_paid_for(&self) -> bool {
        self.earned >= self.spent + self.overhead + self.allowance
    }

    /// Whether the world was moved, or `None` if more must be earned first.
    fn hold(&mut self, pair: &mut Pair, limit: u64, watch: Watch) -> Result<Option<bool>> {
        let count = pair.engine_mut().count(None, watch)?;
        let Some(bounds) = count.bounds else { return Ok(Some(false)) };
        let area = bounds.union(pair.engine().position().grid.rect()).area() as f64;
        ensure!(area < 1e13 && count.population < 1 << 32, "no GPU holds it");
        // The cells pass through the host twice if the trial is won.
        self.overhead = Duration::from_secs_f64(count.population as f64 * 6e-8 + area * 2e-10);
        if pair.compiling().is_zero() {
            self.overhead += FIRST_USE_OF_GPU;
        }
        if !self.is_paid_for() {
            return Ok(None);
        }

        let (position, cells) = (pair.engine().position(), pair.engine_mut().tree(None, watch)?.into());
        let load = |engine: &mut dyn Engine| engine.reset(position, Contents::Cells(&cells, Point::default()), watch);
        let (kind, to_beat) = (pair.idle(), MARGIN * self.latest.rate());
        let challenger = pair.get(kind)?;
        load(challenger)?;
        challenger.warm_up(limit)?;
        let time = if self.is_in_view { self.allowance.min(LONGEST_IN_VIEW[0]) } else { self.allowance };
        let wins = within(time, watch, |watch| outruns(challenger, to_beat, limit, watch))? == Some(true);
        if wins {
            pair.enter(kind, load)?;
        }
        Ok(Some(wins))
    }
}

/// Takes ever longer steps until one is faster than `rate`, or it is plain that none will be.
fn outruns(engine: &mut dyn Engine, rate: f64, limit: u64, watch: Watch) -> Result<bool> {
    let (longest, is_gpu) = (1 << limit.ilog2(), engine.details().engine == EngineKind::Gpu);
    let (mut length, mut rounds_at_longest) = (longest.min(16), 0);
    while rounds_at_longest < 8 {
        watch(0.0)?;
        let started = Instant::now();
        let generations = engine.step(length, watch)?.generations;
        engine.finish()?;
        if (Timing { generations: generations as f64, time: started.elapsed() }).rate() > rate {
            return Ok(true);
        }
        // The GPU gains nothing from steps that are longer than its slice of time.
        if length == longest || (is_gpu && generations < length) {
            rounds_at_longest += 1;
        } else {
            length *= 2;
        }
    }
    Ok(false)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{HashLife, Position, TextureEngine, Tuning};
    use crate::gpu::testing::gpu;
    use crate::life::{Edges, Grid, Rule};
    use crate::support::UNWATCHED;

    #[test]
    fn a_trial_waits_until_it_is_paid_for_and_only_a_faster_engine_takes_over() {
        let mut pair = Pair::new(HashLife::new(1 << 26), Box::new(|| TextureEngine::new(gpu(), Tuning::default())));
        let grid = Grid { size: "64".parse().unwrap(), edges: Edges::Open };
        let cells = crate::life::testing::picture(".oo oo. .o.").into();
        let position = Position { grid, rule: Rule::life(), generation: 0 };
        pair.engine_mut().reset(position, Contents::Cells(&cells, Point::default()), UNWATCHED).unwrap();
        let before = pair.engine_mut().tree(None, UNWATCHED).unwrap();

        // The times are made up, so that the outcome does not depend on this machine.
        let mut contest = Contest::default();
        let mut after = |generations, seconds| {
            contest.note_step(generations, Duration::from_secs_f64(seconds));
            contest.hold_if_due(&mut pair, 64, UNWATCHED).unwrap();
            assert_eq!(pair.engine_mut().tree(None, UNWATCHED).unwrap(), before);
            (pair.active(), contest.spent.is_zero())
        };
        assert_eq!(after(0, 0.4), (EngineKind::HashLife, true));
        assert_eq!(after(1 << 60, 1e4), (EngineKind::HashLife, false));
        // Each lost trial gives the next more time, so that even a loaded machine gets there.
        assert!((0..8).any(|_| after(0, 1e4).0 == EngineKind::Gpu));
        assert!((0..8).any(|_| after(0, 1e4).0 == EngineKind::HashLife));
    }
}
