//! Runs a pattern alone on an endless plane, until it is clear what becomes of it.

use std::hash::{BuildHasher, Hash, Hasher};

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::ash::{AshLimits, ash_of};
use super::classifier::Classifier;
use super::clusters::Clusters;
use super::cycle::Cycle;
use super::future::future;
use super::source::{Grown, Source};
use super::trend::Trend;
use crate::engine::SmallWorld;
use crate::life::{CellList, Generation, Phase, Rule};
use crate::support::{Cancelled, Watch};

/// The cells are compared for at least this many generations. Once they have grown, only the population is followed.
const COMPARED: usize = 4096;
/// The longest run, which is enough for six periods of 20,000.
const MAX_GENERATIONS: usize = 1 << 17;
/// The most work, in steps of one cell. It takes some seconds.
pub(super) const MAX_WORK: usize = 400_000_000;
/// Of that work, what a tile costs when no cells are listed.
const WORK_OF_A_TILE: usize = 8;

pub(super) enum Destiny {
    Dies {
        after: usize,
    },
    Repeats {
        after: usize,
        cycle: Cycle,
    },
    Grows {
        trend: Trend,
        source: Option<Source>,
    },
    /// Its population repeats, though ships may be leaving.
    Settles {
        after: usize,
        population: usize,
    },
    Unknown {
        after: usize,
    },
}

/// Runs some cells, which are at `generation` and must not be empty, until their end is clear.
pub(super) fn destiny_of(
    start: &CellList,
    rule: Rule,
    generation: Generation,
    most_work: usize,
    watch: Watch,
) -> Result<Destiny, Cancelled> {
    let mut run = Run { start, rule, generation, populations: Vec::new(), work: 0, most_work };
    let mut seen = FxHashMap::default();
    let mut last = CellList::default();
    for (steps, cells) in std::iter::once(start.clone()).chain(future(start, rule, generation)).enumerate() {
        let now = generation + steps as u64;
        let population = cells.iter().filter(|cell| rule.is_counted(cell.state)).count();
        if population == 0 {
            return Ok(Destiny::Dies { after: steps });
        } else if let Some(after) = seen.insert(shape_hash(&cells, rule, now), steps)
            && let Some(cycle) = Cycle::of(rule, if after == 0 { start } else { &cells }, now, steps - after)
        {
            return Ok(Destiny::Repeats { after, cycle });
        }
        if let Some(ending) =
            run.note(population, cells.len() * SmallWorld::effort_of_a_cell(rule), || cells.clone(), watch)?
        {
            return Ok(ending);
        }
        // A population that has not grown may be a large oscillator's.
        let has_grown = || run.populations[..steps / 2].iter().all(|&earlier| earlier < population as i64);
        if steps >= COMPARED && steps.is_power_of_two() && (has_grown() || steps >= 8 * COMPARED) {
            last = cells;
            break;
        }
    }
    let mut world = SmallWorld::alone(&last, rule, generation + run.populations.len() as u64 - 1);
    loop {
        let population = world.advance(1).population() as usize;
        let work = WORK_OF_A_TILE * world.effort_of_a_step();
        if let Some(ending) = run.note(population, work, || world.cells().without_marks(rule), watch)? {
            return Ok(ending);
        }
    }
}

struct Run<'a> {
    start: &'a CellList,
    rule: Rule,
    generation: Generation,
    populations: Vec<i64>,
    work: usize,
    most_work: usize,
}

impl Run<'_> {
    /// Takes the next generation. Whenever the time has doubled, it looks whether the populations tell the end.
    fn note(
        &mut self,
        population: usize,
        work: usize,
        cells: impl FnOnce() -> CellList,
        watch: Watch,
    ) -> Result<Option<Destiny>, Cancelled> {
        let steps = self.populations.len();
        self.populations.push(population as i64);
        self.work += work;
        watch((steps as f64 / MAX_GENERATIONS as f64).max(self.work as f64 / self.most_work as f64))?;
        let is_last = self.work > self.most_work || steps >= MAX_GENERATIONS;
        let is_due = steps.is_power_of_two() && steps >= 1024;
        // A gun may be filling a lane that ends within the pattern, so growth counts only long after that.
        let side = || self.start.bounds().map_or(0, |bounds| bounds.longer_side() as usize);
        let ending = match (is_last || is_due).then(|| Trend::of(&self.populations)).flatten() {
            Some(trend) if trend.growth > 0.0 && (is_last || steps >= 8 * side()) => {
                let cells = &cells();
                let Self { start, rule, generation: first_generation, .. } = &*self;
                let source = Grown { rule: *rule, start, first_generation: *first_generation, cells, steps, trend }
                    .source(watch)?;
                self.work += self.most_work / 5;
                (source.is_some() || is_last).then_some(Destiny::Grows { trend, source })
            }
            Some(Trend { growth: 0.0, onset, .. })
                if onset > 0 && steps >= COMPARED && self.has_settled(&cells(), is_last) =>
            {
                Some(Destiny::Settles { after: onset, population: self.populations[onset] as usize })
            }
            _ => None,
        };
        Ok(ending.or(is_last.then_some(Destiny::Unknown { after: steps })))
    }

    /// Whether the cells are ash, since a slow puffer's population can stand still for thousands of generations. Under
    /// a rule with no census, only a long wait tells.
    fn has_settled(&self, cells: &CellList, is_last: bool) -> bool {
        if self.rule.transitions().is_none() || self.rule.states() > 2 || self.rule.has_b0() {
            return is_last || self.populations.len() > 4 * COMPARED;
        }
        let mut clusters = Clusters::default();
        clusters.divide(cells, self.rule.joins_corners());
        ash_of(&clusters, &mut Classifier::new(self.rule), AshLimits::GENEROUS).is_ok()
    }
}

/// A hash that is the same wherever and whenever the cells are, as long as the rule steps them alike.
fn shape_hash(cells: &CellList, rule: Rule, generation: Generation) -> u64 {
    let mut hasher = FxBuildHasher.build_hasher();
    let phase = Phase::from(generation).moved(cells[0].x, cells[0].y);
    (rule.misalignment(phase), rule.relevant_part(phase).generation).hash(&mut hasher);
    for cell in cells.iter() {
        cell.shifted([-cells[0].x, -cells[0].y]).hash(&mut hasher);
    }
    hasher.finish()
}
