//! What one thread has counted.

use std::collections::BinaryHeap;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::ash::{AshLimits, objects_of};
use super::classifier::{Classifier, Part, Periodic};
use super::clusters::Clusters;
use super::courses::{Course, Courses};
use super::groups::groups_of;
use super::scope::Scope;
use super::surroundings::CensusRule;
use crate::engine::CensusTile;
use crate::life::{Cell, CellList, Pattern, Point, Rule};
use crate::support::{Cancelled, Watch};

/// The places that are kept of each kind: those nearest to the middle.
pub(super) const MAX_PLACES: usize = 1000;
/// The small shapes are forgotten when there are this many.
const MAX_SHAPES: usize = 100_000;

/// Where an object was. Places sort by their distance from the middle of the census.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ObjectPlace {
    distance: u128,
    /// The middle of its bounds.
    pub y: i64,
    pub x: i64,
    /// How far it moves in a period.
    pub shift: [i32; 2],
}

pub(super) struct Counted {
    pub apgcode: String,
    pub period: usize,
    /// The phase that its code spells.
    pub pattern: Arc<Pattern>,
    pub count: u64,
    pub places: BinaryHeap<ObjectPlace>,
}

/// What has been counted.
#[derive(Default)]
pub(super) struct Findings {
    /// What was counted of each species, in the classifier's order.
    pub kinds: Vec<Counted>,
    /// The live cells of all the objects.
    pub cells: u64,
    pub courses: Courses,
}

pub(super) struct ObjectCounter<'a> {
    pub found: Findings,
    classifier: Classifier,
    census_rule: CensusRule,
    scope: &'a Scope<'a>,
    middle: Point,
    small_shapes: FxHashMap<u64, Option<Arc<Periodic>>>,
}

impl<'a> ObjectCounter<'a> {
    pub fn new(rule: Rule, scope: &'a Scope, middle: Point) -> Self {
        Self {
            found: Findings::default(),
            classifier: Classifier::new(rule),
            census_rule: CensusRule::new(rule),
            scope,
            middle,
            small_shapes: FxHashMap::default(),
        }
    }

    pub fn add_tile(&mut self, tile: &CensusTile, watch: Watch) -> Result<(), Cancelled> {
        if self.small_shapes.len() > MAX_SHAPES {
            self.small_shapes.clear();
        }
        let groups = groups_of(tile, &self.census_rule, watch)?;
        for group in groups.iter().filter(|group| tile.owns(group.leaders[0])) {
            let first = group.cells[0];
            let shape = self.classifier.classify(&group.cells.shifted([-first.x, -first.y]), group.period);
            self.count(shape.as_deref(), tile.corner.offset(first.x, first.y));
        }

        // A quiet cluster may belong to something larger, as a queen bee's blocks do.
        let taken: FxHashSet<Cell> = groups.iter().flat_map(|group| group.leaders.iter().copied()).collect();
        let mut small_shapes = std::mem::take(&mut self.small_shapes);
        for small in tile.small.iter().filter(|small| !taken.contains(&small.leader())) {
            let shape =
                small_shapes.entry(small.shape()).or_insert_with(|| self.classifier.classify(&small.cells(), 2));
            self.count(shape.as_deref(), tile.corner.offset(small.corner().x, small.corner().y));
        }
        self.small_shapes = small_shapes;
        Ok(())
    }

    /// Counts all of some cells as whole objects, however large, or else none of them.
    pub fn add_whole(&mut self, cells: &CellList, corner: Point) {
        let mut clusters = Clusters::default();
        clusters.divide(cells, self.classifier.joins_corners);
        for placed in objects_of(&clusters, &mut self.classifier, AshLimits::GENEROUS).unwrap_or_default() {
            self.count(Some(&placed.shape), corner.offset(placed.origin.x, placed.origin.y));
        }
    }

    /// What does not come back after all is left as unsettled.
    fn count(&mut self, shape: Option<&Periodic>, origin: Point) {
        let new = self.classifier.species[self.found.kinds.len()..].iter().map(|species| Counted {
            apgcode: species.apgcode.to_string(),
            period: species.period,
            pattern: species.pattern.clone(),
            count: 0,
            places: BinaryHeap::new(),
        });
        self.found.kinds.extend(new);
        for Part { species, outline, origin: within } in shape.iter().flat_map(|shape| &shape.parts) {
            let origin = origin.offset(within.x, within.y);
            let Some(bounds) = outline.cells.bounds().filter(|_| self.scope.counts(outline, origin)) else { continue };
            let kind = &mut self.found.kinds[*species];
            let middle = bounds.shifted(origin).middle();
            let at = self.scope.grid.source(middle).unwrap_or(middle);
            let distance =
                u128::from(at.x.abs_diff(self.middle.x)).pow(2) + u128::from(at.y.abs_diff(self.middle.y)).pow(2);
            let place = ObjectPlace { distance, x: at.x, y: at.y, shift: outline.shift };
            if kind.places.len() < MAX_PLACES {
                kind.places.push(place);
            } else if let Some(mut furthest) = kind.places.peek_mut().filter(|furthest| place < **furthest) {
                *furthest = place;
            }
            kind.count += 1;
            self.found.cells += outline.cells.len() as u64;
            let bounds = outline.bounds.shifted(origin);
            self.found.courses.add(Course { bounds, shift: outline.shift, period: kind.period });
        }
    }
}
