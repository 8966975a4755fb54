//! The surroundings of one place, in which a cluster is run alone to find what it is a part of.
//!
//! The *envelope* is the cells that live now or in the next two generations. A *cluster* is a part of it
//! whose cells are near enough to affect each other, and is *quiet* if it is the same two generations on.

use std::cell::RefCell;
use std::sync::LazyLock;

use super::dead_ends::DeadEnds;
use crate::engine::{BITMAP_SIDE, Bitmap, CpuKernel, Scratch, StepReport};
use crate::life::{Cell, CellList, Rule};

/// A census finds no longer period.
pub(crate) const LONGEST_CENSUS_PERIOD: usize = 256;
/// From the middle of a window to its edge.
pub(super) const RADIUS: i32 = BITMAP_SIDE as i32 / 2;
/// The envelope is wrong in the two outermost cells, and a cluster needs two empty ones beyond it.
const RIM_WIDTH: usize = 4;

/// The cells that are too near the edge of a window.
pub(super) static RIM: LazyLock<Bitmap> = LazyLock::new(|| {
    let inside = RIM_WIDTH..BITMAP_SIDE - RIM_WIDTH;
    Bitmap::from_rows(|y| if inside.contains(&y) { !(u128::MAX >> (2 * RIM_WIDTH) << RIM_WIDTH) } else { u128::MAX })
});

/// What one thread needs of a rule that has a census.
pub(super) struct CensusRule {
    kernel: CpuKernel,
    scratch: RefCell<Scratch>,
    joins_corners: bool,
}

impl CensusRule {
    pub fn new(rule: Rule) -> Self {
        let kernel = CpuKernel::of(rule).expect("a rule that has a census has a circuit");
        Self { kernel, scratch: RefCell::default(), joins_corners: rule.joins_corners() }
    }

    fn stepped(&self, cells: &Bitmap) -> Bitmap {
        let mut next = cells.clone();
        next.step(&self.kernel, &mut self.scratch.borrow_mut());
        next
    }
}

pub(super) struct Surroundings<'a> {
    rule: &'a CensusRule,
    /// Its top-left cell.
    pub corner: [i32; 2],
    /// The cells now, and one generation on.
    phases: [Bitmap; 2],
    pub envelope: Bitmap,
    /// The cells that differ two generations on.
    pub restless: Bitmap,
}

/// What came of running some clusters alone.
pub(super) struct SoloRun {
    /// Those clusters, and the others that they reached.
    pub members: Bitmap,
    /// `None` if they did not come back.
    pub period: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum Failure {
    /// The run has come too near the edge.
    InThisWindow,
    Anywhere,
}

/// A phase that a run is compared with.
struct Landmark {
    cells: Bitmap,
    /// The columns that have cells, counted from the first. Few other phases have the same.
    columns: u128,
}

impl Landmark {
    fn new(cells: Bitmap) -> Self {
        Self { columns: from_the_first(cells.columns()), cells }
    }

    fn has_the_shape_of(&self, cells: &Bitmap, columns: u128) -> bool {
        self.columns == from_the_first(columns) && self.cells.is_shaped_like(cells)
    }
}

fn from_the_first(columns: u128) -> u128 {
    columns.unbounded_shr(columns.trailing_zeros())
}

impl<'a> Surroundings<'a> {
    /// `row` gives the 128 cells from a place eastward.
    pub fn around(rule: &'a CensusRule, middle: Cell, row: impl Fn(i32, i32) -> u128) -> Self {
        let corner = [middle.x - RADIUS, middle.y - RADIUS];
        Self::new(rule, corner, Bitmap::from_rows(|y| row(corner[0], corner[1] + y as i32)))
    }

    pub fn new(rule: &'a CensusRule, corner: [i32; 2], cells: Bitmap) -> Self {
        let next = rule.stepped(&cells);
        let mut envelope = rule.stepped(&next);
        let restless = envelope.difference(&cells);
        envelope.add(&cells);
        envelope.add(&next);
        Self { rule, corner, phases: [cells, next], envelope, restless }
    }

    /// The whole clusters that have some cell of `seeds`.
    pub fn clusters_of(&self, seeds: &Bitmap) -> Bitmap {
        let mut clusters = seeds.and(&self.envelope);
        let spread = |row: u128| row | row << 1 | row >> 1;
        let mut unspread_rows = clusters.used_rows();
        while unspread_rows != 0 {
            let y = unspread_rows.trailing_zeros() as usize;
            unspread_rows &= unspread_rows - 1;
            let within_one = spread(clusters.row(y));
            let near = spread(within_one);
            let far = if self.rule.joins_corners { near } else { within_one };
            // Rows beyond the edge wrap round to a number that is too large.
            for (row, reach) in [far, near, near, near, far]
                .into_iter()
                .enumerate()
                .map(|(at, reach)| ((y + at).wrapping_sub(2), reach))
            {
                if row < BITMAP_SIDE {
                    let added = reach & self.envelope.row(row) & !clusters.row(row);
                    clusters.add_to_row(row, added);
                    unspread_rows |= u128::from(added != 0) << row;
                }
            }
        }
        clusters
    }

    pub fn clusters_at(&self, cells: &[Cell]) -> Bitmap {
        self.clusters_of(&Bitmap::of(cells.iter().map(|cell| cell.shifted(self.corner.map(|along| -along)))))
    }

    /// Each of some clusters by itself.
    pub fn each_cluster(&self, mut clusters: Bitmap) -> impl Iterator<Item = Bitmap> {
        std::iter::from_fn(move || {
            let cluster = self.clusters_of(&Bitmap::of([clusters.first()?]));
            clusters = clusters.without(&cluster);
            Some(cluster)
        })
    }

    /// The live cells of some clusters, in the coordinates that `corner` is in.
    pub fn live_cells(&self, clusters: &Bitmap) -> CellList {
        clusters.and(&self.phases[0]).cells().shifted(self.corner)
    }

    /// Every cell that some clusters cover within so many generations, in the same coordinates.
    pub fn footprint(&self, clusters: &Bitmap, generations: usize) -> CellList {
        let mut footprint = clusters.clone();
        let mut cells = clusters.and(&self.phases[0]);
        for _ in 0..generations {
            cells = self.rule.stepped(&cells);
            footprint.add(&cells);
        }
        footprint.cells().shifted(self.corner)
    }

    /// Runs clusters alone, and takes in any other that they come near. It gives up on the one after
    /// `most_reached`, since that is what a burst of activity in ash does.
    pub fn run(&self, mut members: Bitmap, most_reached: usize) -> SoloRun {
        let period = self.find_period(&mut members, most_reached, |_, _| true).ok();
        SoloRun { members, period }
    }

    /// Like [`Self::run`], but stops as soon as it has the members with which another run has failed.
    pub fn run_avoiding(&self, mut members: Bitmap, most_reached: usize, dead_ends: &mut DeadEnds) -> SoloRun {
        let is_open = |members: &Bitmap, most_reached: usize| dead_ends.enter(members, self.corner, most_reached);
        let period = self.find_period(&mut members, most_reached, is_open);
        dead_ends.end_run(period == Err(Failure::Anywhere));
        SoloRun { members, period: period.ok() }
    }

    /// `may_start` is asked at each fresh start.
    fn find_period(
        &self,
        members: &mut Bitmap,
        mut most_reached: usize,
        mut may_start: impl FnMut(&Bitmap, usize) -> bool,
    ) -> Result<usize, Failure> {
        let CensusRule { kernel, scratch, joins_corners } = self.rule;
        let near_others_or_the_edge = |members: &Bitmap| {
            let mut danger = self.envelope.without(members).grown(*joins_corners);
            danger.add(&RIM);
            danger
        };
        'afresh: while !members.meets(&RIM) {
            if !members.meets(&self.restless) {
                return Ok(2);
            } else if !may_start(members, most_reached) {
                return Err(Failure::Anywhere);
            }
            let mut start = Landmark::new(members.and(&self.phases[0]));
            let mut earlier = None::<Landmark>;
            let mut cells = start.cells.clone();
            let mut danger = near_others_or_the_edge(members);
            for steps in 1..=LONGEST_CENSUS_PERIOD {
                let StepReport { mut columns, is_in_danger } =
                    cells.step_near(kernel, &mut scratch.borrow_mut(), &danger);
                if is_in_danger {
                    let reached = self.clusters_of(&cells.grown(*joins_corners).without(members));
                    let failure = if cells.meets(&RIM) { Failure::InThisWindow } else { Failure::Anywhere };
                    most_reached = most_reached.checked_sub(1).ok_or(failure)?;
                    members.add(&reached);
                    if reached.meets(&self.restless) || reached.meets(&RIM) {
                        continue 'afresh;
                    } else if failure == Failure::InThisWindow {
                        return Err(failure);
                    }
                    // A quiet cluster has only blinked until now, so the run need not start again.
                    cells.add(&reached.and(&self.phases[steps % 2]));
                    start = Landmark::new(members.and(&self.phases[0]));
                    columns = cells.columns();
                    danger = near_others_or_the_edge(members);
                }
                if start.has_the_shape_of(&cells, columns) {
                    return Ok(steps);
                } else if columns == 0
                    || earlier.as_ref().is_some_and(|earlier| earlier.has_the_shape_of(&cells, columns))
                {
                    // It has died, or become something else that is periodic.
                    return Err(Failure::Anywhere);
                } else if steps % 16 == 0 {
                    earlier = Some(Landmark::new(cells.clone()));
                }
            }
            return Err(Failure::Anywhere);
        }
        Err(Failure::InThisWindow)
    }
}
