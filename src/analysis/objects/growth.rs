//! Tells what makes a pattern grow steadily: a gun, which stays where it is, or a puffer, which moves.

use std::ops::RangeInclusive;

use super::future::future;
use crate::life::{CellList, Generation, Rect, Rule};

/// A puffer is still recognised with this many cells astray, which is three gliders.
const MOST_STRAYS: usize = 15;
/// The period of the population may be this much shorter than that of the cells.
const MOST_MULTIPLE: usize = 4;
const MARGINS: RangeInclusive<u32> = 6..=40;

/// The population changes by the same number of cells in every period.
#[derive(Clone, Copy)]
pub(super) struct Trend {
    pub period: usize,
    pub growth: i64,
    /// The generation from which that holds.
    pub onset: usize,
}

impl Trend {
    /// It must hold for the whole later half of the populations, and for three periods.
    pub fn of(populations: &[i64]) -> Option<Self> {
        (1..=populations.len() / 6).find_map(|period| {
            let growth_to = |end: usize| populations[end] - populations[end - period];
            let growth = growth_to(populations.len() - 1);
            let onset =
                (period..populations.len()).rfind(|&end| growth_to(end) != growth).map_or(0, |end| end + 1 - period);
            (onset <= populations.len() / 2).then_some(Self { period, growth, onset })
        })
    }
}

/// A pattern that has been growing for a long time.
pub(super) struct Grown<'a> {
    pub rule: Rule,
    pub cells: &'a CellList,
    pub generation: Generation,
    /// Where it began.
    pub start: Rect,
    pub trend: Trend,
}

impl Grown<'_> {
    /// The phases of the gun, if what is still at the start goes on growing by itself.
    pub fn gun(&self) -> Option<Vec<CellList>> {
        let within = |margin: u32| self.cells.filtered(|cell| self.start.padded(margin).holds(cell.point()));
        // A cut through empty space breaks no glider.
        let core = MARGINS.clone().find(|&margin| within(margin).len() == within(margin + 2).len()).map(within)?;
        let mut phases = vec![core.clone()];
        for next in self.future(&core) {
            if next.holds_all(&core) {
                return (next.len() > core.len()).then_some(phases);
            }
            phases.push(next);
        }
        None
    }

    /// The period and the shift of a puffer. Seen from its engine, all that it has left behind is renewed in each period.
    pub fn puffer(&self) -> Option<(usize, [i32; 2])> {
        let before = self.cells.bounds()?;
        let surroundings = self.start.padded(*MARGINS.end());
        let wake = self.cells.filtered(|cell| !surroundings.holds(cell.point()));
        let periods = self.future(self.cells).zip(1usize..);
        periods
            .filter(|(_, period)| period % self.trend.period == 0 || self.trend.period.is_multiple_of(*period))
            .find_map(|(later, period)| {
                let after = later.bounds()?;
                let (across, down) = (
                    [0, after.x - before.x, after.end().x - before.end().x],
                    [0, after.y - before.y, after.end().y - before.end().y],
                );
                let shifts = across
                    .into_iter()
                    .flat_map(|x| down.map(|y| [x as i32, y as i32]))
                    .filter(|&shift| shift != [0; 2]);
                let astray = |shift: &[i32; 2]| {
                    wake.iter().filter(|cell| !later.holds(cell.shifted(*shift))).take(MOST_STRAYS + 1).count()
                };
                let shift =
                    shifts.min_by_key(astray).filter(|shift| astray(shift) <= MOST_STRAYS.min(wake.len() / 10))?;
                Some((period, shift))
            })
    }

    fn future(&self, cells: &CellList) -> impl Iterator<Item = CellList> {
        future(cells, self.rule, self.generation).take(MOST_MULTIPLE * self.trend.period.max(30))
    }
}
