//! The surroundings of one place, in which a cluster is run alone to find what it is a part of.
//!
//! The *envelope* is the cells that live now or in the next two generations. A *cluster* is a part of it
//! whose cells are near enough to affect each other, and is *quiet* if it is the same two generations on.

use super::bitmap::{Bitmap, BitmapStepper, SIDE};
use crate::life::{Cell, CellList};

/// A census finds no longer period.
pub(crate) const LONGEST_CENSUS_PERIOD: usize = 256;
/// From the middle of a window to its edge.
pub(super) const RADIUS: i32 = SIDE as i32 / 2;
/// The envelope is wrong in the two outermost cells, and a cluster needs two empty ones beyond it.
pub(super) const RIM: usize = 4;

pub(super) struct Surroundings<'a> {
    stepper: &'a BitmapStepper,
    /// Its top-left cell.
    pub corner: [i32; 2],
    /// Now and one generation on.
    phases: [Bitmap; 2],
    pub envelope: Bitmap,
    /// The cells that differ two generations on.
    pub restless: Bitmap,
}

/// What came of running some clusters alone.
pub(super) struct SoloRun {
    /// Those clusters, and the others that they reached.
    pub members: Bitmap,
    /// Every cell that lived meanwhile.
    pub footprint: Bitmap,
    /// `None` if they did not come back.
    pub period: Option<usize>,
}

impl<'a> Surroundings<'a> {
    /// `row` gives the 128 cells from a place eastward.
    pub fn around(stepper: &'a BitmapStepper, middle: Cell, row: impl Fn(i32, i32) -> u128) -> Self {
        let corner = [middle.x - RADIUS, middle.y - RADIUS];
        Self::new(stepper, corner, Bitmap::from_rows(0..SIDE, |y| row(corner[0], corner[1] + y as i32)))
    }

    pub fn new(stepper: &'a BitmapStepper, corner: [i32; 2], cells: Bitmap) -> Self {
        let next = stepper.step(&cells);
        let mut envelope = stepper.step(&next);
        let mut restless = envelope.without(&cells);
        restless.add(&cells.without(&envelope));
        envelope.add(&cells);
        envelope.add(&next);
        Self { stepper, corner, phases: [cells, next], envelope, restless }
    }

    /// The whole clusters that have some cell of `seeds`.
    pub fn clusters_of(&self, seeds: &Bitmap) -> Bitmap {
        let (mut clusters, mut frontier) = (Bitmap::EMPTY, seeds.and(&self.envelope));
        while !frontier.is_empty() {
            clusters.add(&frontier);
            frontier = frontier.grown(self.stepper.joins_corners).and(&self.envelope).without(&clusters);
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

    /// In the coordinates that `corner` is in.
    pub fn placed(&self, bitmap: &Bitmap) -> CellList {
        bitmap.cells().shifted(self.corner)
    }

    pub fn live_cells(&self, clusters: &Bitmap) -> CellList {
        self.placed(&clusters.and(&self.phases[0]))
    }

    /// Runs clusters alone, and takes in any other that they come near. It gives up on the one after
    /// `most_reached`, since that is what a burst of activity in ash does.
    pub fn run(&self, mut members: Bitmap, most_reached: usize) -> SoloRun {
        let mut footprint = members.clone();
        let period = self.find_period(&mut members, &mut footprint, most_reached);
        SoloRun { members, footprint, period }
    }

    fn find_period(&self, members: &mut Bitmap, footprint: &mut Bitmap, mut most_reached: usize) -> Option<usize> {
        let joins_corners = self.stepper.joins_corners;
        let near_others = |members: &Bitmap| self.envelope.without(members).grown(joins_corners);
        'afresh: while !members.nears_the_edge(RIM) {
            let mut start = members.and(&self.phases[0]);
            if !members.meets(&self.restless) {
                return Some(2);
            }
            let (mut cells, mut earlier, mut danger) = (start.clone(), start.clone(), near_others(members));
            *footprint = members.clone();
            for steps in 1..=LONGEST_CENSUS_PERIOD {
                cells = self.stepper.step(&cells);
                if cells.meets(&danger) {
                    let reached = self.clusters_of(&cells.grown(joins_corners).without(members));
                    most_reached = most_reached.checked_sub(1)?;
                    members.add(&reached);
                    if reached.meets(&self.restless) || reached.nears_the_edge(RIM) {
                        continue 'afresh;
                    }
                    // A quiet cluster has only blinked until now, so the run need not start again.
                    start.add(&reached.and(&self.phases[0]));
                    cells.add(&reached.and(&self.phases[steps % 2]));
                    footprint.add(&reached);
                    danger = near_others(members);
                }
                footprint.add(&cells);
                if cells.is_empty() || cells.nears_the_edge(RIM) {
                    return None;
                } else if cells.is_shaped_like(&start) {
                    return Some(steps);
                } else if cells.is_shaped_like(&earlier) {
                    // It has become something else that is periodic.
                    return None;
                } else if steps % 16 == 0 {
                    earlier = cells.clone();
                }
            }
            break;
        }
        None
    }
}
