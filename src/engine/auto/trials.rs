//! Tries an idle engine on a copy of the world, with a share of the time that the active one has spent stepping.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::list::EngineList;
use super::ranking::Ranking;
use crate::engine::contract::{Engine, Inspect};
use crate::engine::messages::{Contents, EngineKind};
use crate::life::Point;
use crate::support::{Cancelled, TimeAllowance, Watch, within};

/// The share of the stepping that is earned for the trials of each rival.
const SHARE: f64 = 1.0 / 14.0;
const SHORTEST_TRIAL: Duration = Duration::from_millis(4);
/// HashLife starts slowly on a pattern whose order it has yet to find. While it is asked for steps of at least this
/// length, a rival must save up so much longer.
const SHORTEST_LEAP: u64 = 64;
const HEAD_START: Duration = Duration::from_millis(400);
/// Beside a window the world stands still during a trial, so one steps for no longer than this.
const LONGEST_TRIAL_IN_VIEW: Duration = Duration::from_millis(250);
const MAX_SAVED_IN_VIEW: Duration = Duration::from_secs(2);
const LONGEST_TRIAL: Duration = Duration::from_secs(1 << 20);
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

enum Outcome {
    Won,
    Lost,
    /// The trial costs more than has been earned so far.
    PutOff,
}

/// The time that one engine has for its trials.
#[derive(Clone, Copy)]
struct TrialBudget {
    allowance: TimeAllowance,
    /// What the next trial may spend on stepping. HashLife needs time to find a pattern's order, so each
    /// gets twice as much as the last.
    length: Duration,
    /// What the next trial is thought to cost besides.
    overhead: Duration,
}

impl TrialBudget {
    fn new() -> Self {
        Self { allowance: TimeAllowance::new(SHARE), length: SHORTEST_TRIAL, overhead: Duration::ZERO }
    }

    /// Whether the next trial has been paid for.
    fn is_due(&self) -> bool {
        self.allowance.covers(self.overhead + self.length)
    }
}

pub(super) struct EngineTrials {
    /// An account for each engine of the list.
    budgets: Vec<TrialBudget>,
    /// The active engine's recent steps.
    latest: Timing,
    pub is_in_view: bool,
}

impl EngineTrials {
    pub fn new(engines: usize, is_in_view: bool) -> Self {
        Self { budgets: vec![TrialBudget::new(); engines], latest: Timing::default(), is_in_view }
    }

    pub fn note_step(&mut self, generations: u64, time: Duration) {
        for budget in &mut self.budgets {
            budget.allowance.earn(time);
        }
        let kept = (MEASURED_TIME.saturating_sub(time).div_duration_f64(self.latest.time.max(Duration::from_nanos(1))))
            .min(1.0);
        let Timing { generations: earlier, time: before } = self.latest;
        self.latest = Timing { generations: earlier * kept + generations as f64, time: before.mul_f64(kept) + time };
    }

    pub fn is_any_due(&self, active: usize) -> bool {
        self.budgets.iter().enumerate().any(|(place, budget)| place != active && budget.is_due())
    }

    /// Holds one of the trials that are due, and moves the world if the rival wins. Steps are at most `limit` long. Only
    /// a cancellation is an error: an engine that cannot take the world has lost.
    pub fn hold(
        &mut self,
        list: &mut EngineList,
        rivals: &[usize],
        ranking: &Ranking,
        limit: u64,
        watch: Watch,
    ) -> Result<(), Cancelled> {
        for (_, budget) in self.budgets.iter_mut().enumerate().filter(|(place, _)| !rivals.contains(place)) {
            *budget = TrialBudget::new();
        }
        let Some(&rival) = rivals.iter().find(|&&rival| self.budgets[rival].is_due()) else { return Ok(()) };
        let started = Instant::now();
        let outcome = self.try_rival(list, rival, ranking, limit, &|_| watch(0.0));
        let budget = &mut self.budgets[rival];
        budget.allowance.spend(started.elapsed());
        match outcome {
            Ok(Outcome::PutOff) => {}
            Ok(Outcome::Won) => *self = Self::new(self.budgets.len(), self.is_in_view),
            Ok(Outcome::Lost) | Err(_) => {
                list.empty(rival);
                // A trial that is lost at once is paid for all the same, or the next would follow at once.
                budget.allowance.spend(budget.length.saturating_sub(started.elapsed()));
                budget.length = budget.length.saturating_mul(2).min(if self.is_in_view {
                    MAX_SAVED_IN_VIEW
                } else {
                    LONGEST_TRIAL
                });
                budget.overhead = Duration::ZERO;
            }
        }
        if outcome.is_err_and(|error| error.is::<Cancelled>()) { Err(Cancelled) } else { Ok(()) }
    }

    fn try_rival(
        &mut self,
        list: &mut EngineList,
        rival: usize,
        ranking: &Ranking,
        limit: u64,
        watch: Watch,
    ) -> Result<Outcome> {
        let info = list.engine.info();
        let count = list.engine.count(None, watch)?;
        let abilities = list.slots[rival].abilities;
        let budget = &mut self.budgets[rival];
        let Some(loading) = count.bounds.and_then(|bounds| (abilities.loading_time)(count.population, bounds)) else {
            return Ok(Outcome::Lost);
        };
        let start_up = if list.is_made(rival) { Duration::ZERO } else { abilities.start_up };
        let is_leaping = list.active_kind() == EngineKind::HashLife && limit >= SHORTEST_LEAP;
        // The cells are loaded twice if the trial is won.
        budget.overhead = 2 * loading + start_up.max(if is_leaping { HEAD_START } else { Duration::ZERO });
        if !budget.is_due() {
            return Ok(Outcome::PutOff);
        } else if !ranking.is_worth_a_trial(abilities.kind, info, count.population) {
            return Ok(Outcome::Lost);
        }

        let time = if self.is_in_view { budget.length.min(LONGEST_TRIAL_IN_VIEW) } else { budget.length };
        let cells = list.engine.tree(None, watch)?.into();
        let load = |engine: &mut dyn Engine| engine.reset(info, Contents::Cells(&cells, Point::default()), watch);
        let challenger = list.get(rival)?;
        load(challenger)?;
        challenger.gpu().map_or(Ok(()), |gpu| gpu.warm_up(limit, watch))?;
        let to_beat = MARGIN * self.latest.rate();
        match within(time, watch, |watch| outruns(challenger, to_beat, limit, watch))? {
            Some(Outcome::Won) => list.enter(rival, load).map(|()| Outcome::Won),
            _ => Ok(Outcome::Lost),
        }
    }
}

/// Takes ever longer steps until one is faster than `rate`, or it is plain that none will be.
fn outruns(engine: &mut dyn Engine, rate: f64, limit: u64, watch: Watch) -> Result<Outcome> {
    let longest = 1 << limit.ilog2();
    let is_hashlife = engine.details().engine == EngineKind::HashLife;
    let mut length = longest.min(16);
    let mut rounds_at_longest = 0;
    while rounds_at_longest < 8 {
        watch(0.0)?;
        let started = Instant::now();
        let generations = engine.step(length, watch)?.generations;
        <dyn Inspect>::finish(engine)?;
        if (Timing { generations: generations as f64, time: started.elapsed() }).rate() > rate {
            return Ok(Outcome::Won);
        }
        // Only HashLife gains from steps that are longer than a slice of time.
        if length == longest || (!is_hashlife && generations < length) {
            rounds_at_longest += 1;
        } else {
            length *= 2;
        }
    }
    Ok(Outcome::Lost)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::auto::list::EngineSlot;
    use crate::engine::{HashLife, TextureEngine, Tuning, WorldInfo};
    use crate::gpu::testing::gpu;
    use crate::life::{Edges, Grid, Rule};
    use crate::support::UNWATCHED;

    #[test]
    fn a_trial_waits_until_it_is_paid_for_and_only_a_faster_engine_takes_over() {
        let texture = EngineSlot::on_demand(TextureEngine::ABILITIES, || TextureEngine::new(gpu(), Tuning::default()));
        let mut list = EngineList::new((HashLife::ABILITIES, Box::new(HashLife::new(1 << 26))), vec![texture]);
        let grid = Grid { size: "64".parse().unwrap(), edges: Edges::Open };
        let cells = crate::life::testing::picture(".oo oo. .o.").into();
        let info = WorldInfo { grid, rule: Rule::life(), generation: 0 };
        list.engine.reset(info, Contents::Cells(&cells, Point::default()), UNWATCHED).unwrap();
        let before = list.engine.tree(None, UNWATCHED).unwrap();

        // The times are made up, so that the outcome does not depend on this machine.
        let mut trials = EngineTrials::new(2, false);
        let mut after = |generations, seconds| {
            trials.note_step(generations, Duration::from_secs_f64(seconds));
            let rivals = [1 - list.active()];
            if trials.is_any_due(list.active()) {
                trials.hold(&mut list, &rivals, &Ranking::drawn(), 64, UNWATCHED).unwrap();
            }
            assert_eq!(list.engine.tree(None, UNWATCHED).unwrap(), before);
            (list.engine.details().engine, trials.budgets[1].length == SHORTEST_TRIAL)
        };
        assert_eq!(after(0, 0.4), (EngineKind::HashLife, true));
        assert_eq!(after(1 << 60, 1e4), (EngineKind::HashLife, false));
        // Each lost trial gives the next more time, so that even a loaded machine gets there.
        assert!((0..8).any(|_| after(0, 1e4).0 == EngineKind::Gpu));
        assert!((0..8).any(|_| after(0, 1e4).0 == EngineKind::HashLife));
    }
}
