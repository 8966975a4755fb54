//! Tells from where the objects of a census are heading whether any of them can still crash.

use num_integer::lcm;

use crate::life::{Ending, Grid, Point, Rect};
use crate::support::{Cancelled, Watch};

/// With more ships than this, nothing is foretold.
const MAX_SHIPS: usize = 100_000;
/// Cells this near each other can affect the same cell.
const TOUCHING: i64 = 2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Course {
    /// The bounds of all its phases in the next period.
    pub bounds: Rect,
    pub shift: [i32; 2],
    pub period: usize,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Courses {
    /// The bounds of everything that stays where it is.
    staying: Option<Rect>,
    ships: Vec<Course>,
}

/// Sorts the ships, so that the result does not depend on which thread found which.
impl FromIterator<Course> for Courses {
    fn from_iter<I: IntoIterator<Item = Course>>(all: I) -> Self {
        let mut courses = Self::default();
        for course in all {
            courses.add(course);
        }
        courses.ships.sort_by_key(|ship| (ship.shift, ship.period, ship.bounds.y, ship.bounds.x));
        courses
    }
}

impl Courses {
    pub fn add(&mut self, course: Course) {
        if course.shift == [0; 2] {
            self.staying = Some(self.staying.map_or(course.bounds, |staying| staying.union(course.bounds)));
        } else if self.ships.len() <= MAX_SHIPS {
            self.ships.push(course);
        }
    }

    pub fn all(&self) -> impl Iterator<Item = Course> {
        self.staying
            .map(|bounds| Course { bounds, shift: [0; 2], period: 1 })
            .into_iter()
            .chain(self.ships.iter().copied())
    }

    /// The generations after which every ship that goes round the surface is back where it is now, which is 1 if
    /// there is none. `None` if that is more than `longest`, or if a crash may be ahead all the same.
    pub fn lap(&self, grid: Grid, longest: u64, watch: Watch) -> Result<Option<u64>, Cancelled> {
        if self.ships.len() > MAX_SHIPS {
            return Ok(None);
        }
        let endless = grid.edges.endings().map(|ending| ending == Ending::Endless);
        let courses = Vec::from_iter(self.all());
        let mut lap = 1;
        let mut passed = 0;
        for fleet in courses.chunk_by(|a, b| (a.shift, a.period) == (b.shift, b.period)) {
            let hits_an_edge =
                (0..2).any(|axis| fleet[0].shift[axis] != 0 && !endless[axis] && !grid.edges.joins()[axis]);
            if hits_an_edge {
                return Ok(None);
            }
            if !fleet[0].leaves(endless) {
                match fleet[0].lap(grid, longest).map(|own| lcm(u128::from(lap), own.into()).try_into()) {
                    Some(Ok(both)) if both <= longest => lap = both,
                    _ => return Ok(None),
                }
            }
            passed += fleet.len();
            for one in fleet {
                watch(0.0)?;
                let may_crash =
                    |other: &Course| (one.leaves(endless) || other.leaves(endless)) && one.nears(other, endless);
                if courses[passed..].iter().any(may_crash) {
                    return Ok(None);
                }
            }
        }
        Ok(Some(lap))
    }
}

impl Course {
    fn leaves(&self, endless: [bool; 2]) -> bool {
        (0..2).any(|axis| endless[axis] && self.shift[axis] != 0)
    }

    /// The generations until it is back where it is now. A cell and two of its neighbours are followed, so that coming
    /// back mirrored or turned does not count.
    fn lap(&self, grid: Grid, longest: u64) -> Option<u64> {
        let cells = [[0, 0], [1, 0], [0, 1]].map(|[x, y]| Point::new(x, y));
        let is_back = |&periods: &u64| {
            let [x, y] = self.shift.map(|along| i64::from(along) * periods as i64);
            cells.iter().all(|&cell| grid.source(cell.offset(x, y)) == grid.source(cell))
        };
        (1..=longest.min(u32::MAX.into()) / self.period as u64)
            .find(is_back)
            .map(|periods| periods * self.period as u64)
    }

    /// Whether the two are ever near each other along every endless axis at once.
    fn nears(&self, other: &Self, endless: [bool; 2]) -> bool {
        let speed = |course: &Self, axis: usize| f64::from(course.shift[axis]) / course.period as f64;
        let mut from = 0.0;
        let mut until = f64::INFINITY;
        let mut is_closing = false;
        for axis in (0..2).filter(|&axis| endless[axis]) {
            // Within a period, each is up to one shift off the straight line.
            let slack = TOUCHING + i64::from(self.shift[axis].abs() + other.shift[axis].abs());
            let [start, end] = self.bounds.along(axis);
            let [other_start, other_end] = other.bounds.along(axis);
            let [least, most] = [other_start - end - slack, other_end - start + slack].map(|gap| gap as f64);
            let gain = speed(self, axis) - speed(other, axis);
            if gain != 0.0 {
                from = (least / gain).min(most / gain).max(from);
                until = (least / gain).max(most / gain).min(until);
                is_closing = true;
            } else if least > 0.0 || most < 0.0 {
                return false;
            }
        }
        let keep_their_distance = !is_closing && (0..2).all(|axis| speed(self, axis) == speed(other, axis));
        from <= until && !keep_their_distance
    }
}
