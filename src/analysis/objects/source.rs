//! Finds the gun or the puffer that makes a pattern grow, and its true period.
//!
//! Seen from its source, such a pattern repeats, and only its far ends are new. So a period and a shift are believed when
//! all the cells round the source return exactly, nearly all the others do, and the source grows as much by itself.

use rustc_hash::FxHashMap;

use super::trend::Trend;
use crate::engine::SmallWorld;
use crate::life::{Cell, CellList, Generation, Point, Rect, Rule};
use crate::support::{Cancelled, Watch};

/// The sum of the populations that are compared, which takes some seconds.
const MAX_WORK: usize = 100_000_000;
/// The population's period is taken to divide this many of the source's, since what that makes has periods too.
const LARGEST_RATIO: usize = 120;
/// A patch that comes more often than this tells nothing of a shift.
const MAX_COPIES: usize = 4;
/// The shifts that are tried for each period, besides none.
const MAX_SHIFTS: usize = 3;

/// A pattern that has been growing for a long time.
pub(super) struct Grown<'a> {
    pub rule: Rule,
    /// The cells as they began, at `first_generation`.
    pub start: &'a CellList,
    pub first_generation: Generation,
    /// The cells after `steps` generations.
    pub cells: &'a CellList,
    pub steps: usize,
    pub trend: Trend,
}

pub(super) struct Source {
    pub period: usize,
    /// How far it moves in a period. A gun does not.
    pub shift: [i32; 2],
    /// Its cells, with those that it has made last.
    pub cells: CellList,
}

impl Grown<'_> {
    pub fn source(&self, watch: Watch) -> Result<Option<Source>, Cancelled> {
        let stride = num_integer::lcm(
            self.trend.period / num_integer::gcd(self.trend.period, LARGEST_RATIO),
            self.rule.time_period() as usize,
        );
        let landmarks = rare_patches(self.cells);
        let mut world = self.world(self.cells, self.steps);
        let mut work = 0;
        // One that is no source at some period is none at its multiples.
        let mut refuted: Vec<(usize, [i32; 2])> = Vec::new();
        for period in (stride..=self.steps / 4).step_by(stride) {
            watch(1.0)?;
            let later = self.cells_after(&mut world, stride);
            work += later.len();
            if work > MAX_WORK {
                break;
            }
            for shift in [[0; 2]]
                .into_iter()
                .chain(likely_shifts(&landmarks, &later, period))
                .filter(|&shift| self.rule.allows_shift(shift))
            {
                let is_alike = |&(other, by): &(usize, [i32; 2])| {
                    (0..2).all(|axis| i64::from(by[axis]) * period as i64 == i64::from(shift[axis]) * other as i64)
                };
                let window = self.window(period, shift);
                let cells = self.cells.filtered(|cell| window.holds(cell.point()));
                let returned = later.filtered(|cell| window.holds(cell.point().offset(-shift[0], -shift[1])));
                if cells.is_empty() || cells.shifted(shift) != returned || refuted.iter().any(is_alike) {
                    continue;
                }
                work += MAX_WORK / 64 + self.steps * later.len() / 64;
                if !self.is_the_source(window, period, shift, watch)? {
                    refuted.push((period, shift));
                } else if self.repeats_throughout(period, shift, &later) {
                    return Ok(Some(Source { period, shift, cells }));
                }
            }
        }
        Ok(None)
    }

    fn world(&self, cells: &CellList, steps: usize) -> SmallWorld {
        SmallWorld::alone(cells, self.rule, self.first_generation + steps as u64)
    }

    fn cells_after(&self, world: &mut SmallWorld, steps: usize) -> CellList {
        world.advance(steps as u64).cells().without_marks(self.rule)
    }

    /// A rectangle round where the pattern would be by now, if it had always moved so. It is wider the later that is.
    fn window(&self, period: usize, shift: [i32; 2]) -> Rect {
        let [x, y] = shift.map(|along| i64::from(along) * self.steps as i64 / period as i64);
        self.start.bounds().expect("it has cells").shifted(Point::new(x, y)).padded(16 + self.steps as i64 / 128)
    }

    /// Whether the cells of a window, by themselves, make nearly all that the whole pattern does. A cut through its
    /// output may spoil that, so a few are tried. No cut may suit a gun of large ships, but without it nothing grows.
    fn is_the_source(&self, window: Rect, period: usize, shift: [i32; 2], watch: Watch) -> Result<bool, Cancelled> {
        let steps = (self.steps / 4).next_multiple_of(num_integer::lcm(period, self.trend.period)).min(self.steps);
        let mut whole = self.world(self.cells, self.steps);
        let truth = [(); 2].map(|()| self.cells_after(&mut whole, steps));
        let share_made_by = |is_kept: &dyn Fn(Cell) -> bool| {
            let mut part = self.world(&self.cells.filtered(is_kept), self.steps);
            let [first, second] = truth
                .each_ref()
                .map(|truth| self.cells_after(&mut part, steps).filtered(|cell| truth.holds(cell)).len() as f64);
            (second - first) / (self.trend.growth * steps as f64 / self.trend.period as f64)
        };
        for margin in [0, 3, 7, 12, 18, 25] {
            watch(1.0)?;
            if share_made_by(&|cell| window.padded(margin).holds(cell.point())) >= 0.8 {
                return Ok(true);
            }
        }
        Ok(shift == [0; 2] && share_made_by(&|cell| !window.holds(cell.point())).abs() <= 0.05)
    }

    /// With too short a period, the cells that do not return become ever more. With the true one they are only those
    /// that it left in starting up.
    fn repeats_throughout(&self, period: usize, shift: [i32; 2], later: &CellList) -> bool {
        let astray =
            |cells: &CellList, later: &CellList| cells.iter().filter(|cell| !later.holds(cell.shifted(shift))).count();
        let mut world = self.world(self.start, 0);
        let halfway = self.cells_after(&mut world, self.steps - self.steps / 2 / period * period);
        let earlier = astray(&halfway, &self.cells_after(&mut world, period));
        astray(self.cells, later) <= earlier + earlier / 8 + 12
    }
}

/// Each cell with the 7x4 cells round it and above it, as bits.
fn patches(cells: &CellList) -> impl Iterator<Item = (u32, Cell)> {
    let mut passed = [0; 4];
    cells.iter().map(move |&cell| {
        let mut patch = 0;
        for (up, passed) in (0..).zip(&mut passed) {
            while (cells[*passed].y, cells[*passed].x) < (cell.y - up, cell.x - 3) {
                *passed += 1;
            }
            let near = cells[*passed..].iter().take_while(|other| other.y == cell.y - up && other.x <= cell.x + 3);
            for other in near {
                patch |= 1 << (7 * up + other.x + 3 - cell.x);
            }
        }
        (patch, cell)
    })
}

/// The patches that come only a few times. What a source makes comes many times, so these are mostly its own.
fn rare_patches(cells: &CellList) -> FxHashMap<u32, Vec<Cell>> {
    let mut places = FxHashMap::<u32, Vec<Cell>>::default();
    for (patch, cell) in patches(cells) {
        places.entry(patch).or_default().push(cell);
    }
    places.retain(|_, places| places.len() <= MAX_COPIES);
    places
}

/// The shifts by which the most landmarks have moved, no faster than light.
fn likely_shifts(landmarks: &FxHashMap<u32, Vec<Cell>>, later: &CellList, steps: usize) -> Vec<[i32; 2]> {
    let mut votes = FxHashMap::<[i32; 2], usize>::default();
    for (patch, cell) in patches(later) {
        let sources = landmarks
            .get(&patch)
            .into_iter()
            .flatten()
            .filter(|from| (1..=steps as u32).contains(&from.distance(cell)));
        for from in sources {
            *votes.entry([cell.x - from.x, cell.y - from.y]).or_default() += 1;
        }
    }
    let mut votes = Vec::from_iter(votes);
    votes.sort_unstable_by_key(|&(shift, count)| (std::cmp::Reverse(count), shift));
    votes.into_iter().take(MAX_SHIFTS).map(|(shift, _)| shift).collect()
}
