//! A pattern that comes back to its own shape: a still life, an oscillator or a spaceship.

use std::collections::BTreeMap;

use super::future::future;
use crate::life::{Cell, CellList, Generation, Orientation, Rule, apgcode};

/// The most cells in all the phases of something that may not be periodic, which bounds their memory.
const MAX_CELLS: usize = 20_000_000;

pub(super) struct Cycle {
    /// The cells at each generation of the period.
    pub phases: Vec<CellList>,
    /// How far it moves in a period.
    pub shift: [i32; 2],
}

impl Cycle {
    /// `None` unless the cells, which are at `generation`, come back within `longest` steps.
    pub fn of(rule: Rule, cells: &CellList, generation: Generation, longest: usize) -> Option<Self> {
        Self::among(rule, cells, future(cells, rule, generation).take(longest))
    }

    /// Like [`Self::of`], but gives up on cells that multiply or spread far, since those nearly never come back.
    pub fn unless_it_spreads(rule: Rule, cells: &CellList, longest: usize) -> Option<Self> {
        let side = |cells: &CellList| cells.bounds().map_or(0, |bounds| bounds.longer_side());
        let most_cells = 4 * cells.len() + 600;
        let longest_side = 2 * side(cells) + 200;
        let mut cells_left = MAX_CELLS;
        let is_modest = |next: &CellList| {
            cells_left = cells_left.saturating_sub(next.len());
            next.len() <= most_cells && side(next) <= longest_side && cells_left > 0
        };
        Self::among(rule, cells, future(cells, rule, 0).take(longest).take_while(is_modest))
    }

    fn among(rule: Rule, cells: &CellList, future: impl Iterator<Item = CellList>) -> Option<Self> {
        let mut phases = vec![cells.clone()];
        for (steps, next) in (1usize..).zip(future) {
            match next.shift_since(cells) {
                Some(shift) if steps.is_multiple_of(rule.time_period() as usize) && rule.allows_shift(shift) => {
                    return Some(Self { phases, shift });
                }
                _ => {}
            }
            // It has become something else that is periodic.
            let landmark = (steps - 1).checked_ilog2().map(|power| 1 << power).filter(|_| rule.time_period() == 1);
            if landmark.is_some_and(|landmark: usize| {
                next.shift_since(&phases[landmark]).is_some_and(|shift| rule.allows_shift(shift))
            }) {
                return None;
            }
            phases.push(next);
        }
        None
    }

    pub fn period(&self) -> usize {
        self.phases.len()
    }

    pub fn moves(&self) -> bool {
        self.shift != [0; 2]
    }

    /// The cells after some steps, up to a whole period.
    pub fn after(&self, steps: usize) -> CellList {
        self.phases.get(steps).cloned().unwrap_or_else(|| self.phases[0].shifted(self.shift))
    }

    pub fn apgcode(&self, orientations: &[Orientation]) -> String {
        apgcode(&self.phases, self.moves(), orientations)
    }

    /// Every cell that is ever alive.
    pub fn envelope(&self) -> CellList {
        self.phases.iter().flat_map(|phase| phase.iter().map(|cell| Cell::live(cell.x, cell.y))).collect()
    }

    /// The mean number of cells that change in a generation.
    pub fn heat(&self) -> f64 {
        let changes = self.phases.iter().enumerate().map(|(index, phase)| {
            let next = self.after(index + 1);
            let differing =
                phase.iter().filter(|&&cell| !next.holds(cell)).chain(next.iter().filter(|&&cell| !phase.holds(cell)));
            differing.map(|cell| Cell::live(cell.x, cell.y)).collect::<CellList>().len()
        });
        changes.sum::<usize>() as f64 / self.period() as f64
    }

    /// LifeViewer's mod: the steps until it has its shape again, though that be flipped or turned.
    pub fn modulus(&self, orientations: &[Orientation]) -> usize {
        let images = Vec::from_iter(orientations.iter().map(|&way| self.phases[0].oriented(way)));
        let is_an_image = |steps: &usize| images.iter().any(|image| self.phases[*steps].shift_since(image).is_some());
        (1..self.period())
            .filter(|&steps| self.period().is_multiple_of(steps))
            .find(is_an_image)
            .unwrap_or(self.period())
    }

    /// The number of cells that never change.
    pub fn stator(&self) -> usize {
        self.phases[0].iter().filter(|&&cell| self.phases.iter().all(|phase| phase.holds(cell))).count()
    }

    /// Each cell of the envelope, with the period of that cell alone.
    pub fn cell_periods(&self) -> Vec<(Cell, usize)> {
        let period = self.period();
        let mut histories = BTreeMap::<Cell, Vec<u8>>::new();
        for (index, phase) in self.phases.iter().enumerate() {
            for cell in phase.iter() {
                histories.entry(Cell::live(cell.x, cell.y)).or_insert_with(|| vec![0; period])[index] = cell.state;
            }
        }
        let own_period = |states: &[u8]| {
            (1..period).find(|&own| period.is_multiple_of(own) && states[own..] == states[..period - own])
        };
        histories.into_iter().map(|(cell, states)| (cell, own_period(&states).unwrap_or(period))).collect()
    }
}

/// How far something goes in some generations, if it moves by `shift` in each period.
pub(super) fn travel(shift: [i32; 2], period: usize, generations: i64) -> [i64; 2] {
    shift.map(|along| i64::from(along).saturating_mul(generations) / period as i64)
}

/// A velocity in the field's words, such as `c/4 diagonal` or `(2,1)c/6 oblique`.
pub(crate) fn speed_text(shift: [i32; 2], period: usize) -> String {
    let [x, y] = shift.map(|along| along.unsigned_abs() as usize);
    let far = x.max(y);
    let near = x.min(y);
    let common = (1..=far).rfind(|divisor| [far, near, period].iter().all(|number| number % divisor == 0)).unwrap_or(1);
    let far = far / common;
    let near = near / common;
    let period = period / common;
    let cells = if far == 1 { String::new() } else { far.to_string() };
    let over = if period == 1 { String::new() } else { format!("/{period}") };
    match near {
        0 => format!("{cells}c{over} orthogonal"),
        _ if near == far => format!("{cells}c{over} diagonal"),
        _ => format!("({far},{near})c{over} oblique"),
    }
}
