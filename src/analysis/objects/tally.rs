//! What one thread has counted, and the shapes that it has named on the way.

use std::collections::BinaryHeap;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::courses::{Course, Courses};
use super::cycle::Cycle;
use super::groups::groups_of;
use super::scope::{Outline, Scope};
use super::split::split;
use super::surroundings::CensusRule;
use crate::engine::SiftedTile;
use crate::life::{Cell, CellList, Orientation, Pattern, Point, Rule, decode_apgcode};
use crate::support::{Cancelled, Watch};

/// The places that are kept of each kind: those nearest to the middle.
pub(super) const MOST_PLACES: usize = 1000;
/// Shapes are forgotten, and named again if need be, when there are this many.
const MOST_SHAPES: usize = 100_000;

/// Where an object was. Places sort by their distance from the middle of the census.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place {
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
    pub places: BinaryHeap<Place>,
}

/// One object of a shape, placed from the shape's origin.
#[derive(Clone)]
struct Part {
    kind: usize,
    outline: Arc<Outline>,
    origin: Point,
    /// Of its present cells, from its own origin.
    middle: Point,
    shift: [i32; 2],
}

/// What has been counted.
#[derive(Default)]
pub(super) struct Findings {
    pub kinds: Vec<Counted>,
    /// The live cells of all the objects.
    pub cells: u64,
    pub courses: Courses,
}

pub(super) struct Tally<'a> {
    pub found: Findings,
    rule: Rule,
    census_rule: CensusRule,
    orientations: Vec<Orientation>,
    scope: &'a Scope<'a>,
    middle: Point,
    by_code: FxHashMap<String, usize>,
    small_shapes: FxHashMap<u64, Arc<[Part]>>,
    shapes: FxHashMap<CellList, Arc<[Part]>>,
}

impl<'a> Tally<'a> {
    pub fn new(rule: Rule, scope: &'a Scope, middle: Point) -> Self {
        Self {
            found: Findings::default(),
            rule,
            census_rule: CensusRule::new(rule),
            orientations: rule.orientations(),
            scope,
            middle,
            by_code: FxHashMap::default(),
            small_shapes: FxHashMap::default(),
            shapes: FxHashMap::default(),
        }
    }

    pub fn add_tile(&mut self, tile: &SiftedTile, watch: Watch) -> Result<(), Cancelled> {
        if self.shapes.len() > MOST_SHAPES {
            self.shapes.clear();
            self.small_shapes.clear();
        }
        let groups = groups_of(tile, &self.census_rule, watch)?;
        for group in groups.iter().filter(|group| tile.owns(group.leaders[0])) {
            let first = group.cells[0];
            let parts = self.parts_of(&group.cells.shifted([-first.x, -first.y]), group.period);
            self.count(&parts, tile.corner.offset(first.x, first.y));
        }

        // A quiet cluster may belong to something larger, as a queen bee's blocks do.
        let taken: FxHashSet<Cell> = groups.iter().flat_map(|group| group.leaders.iter().copied()).collect();
        let mut small_shapes = std::mem::take(&mut self.small_shapes);
        for small in tile.small.iter().filter(|small| !taken.contains(&small.leader())) {
            let parts = small_shapes.entry(small.shape()).or_insert_with(|| self.parts_of(&small.cells(), 2));
            self.count(parts, tile.corner.offset(small.corner().x, small.corner().y));
        }
        self.small_shapes = small_shapes;
        Ok(())
    }

    fn count(&mut self, parts: &[Part], origin: Point) {
        for part in parts {
            let origin = origin.offset(part.origin.x, part.origin.y);
            if !self.scope.counts(&part.outline, origin) {
                continue;
            }
            let (kind, middle) = (&mut self.found.kinds[part.kind], origin.offset(part.middle.x, part.middle.y));
            let at = self.scope.grid.source(middle).unwrap_or(middle);
            let distance =
                u128::from(at.x.abs_diff(self.middle.x)).pow(2) + u128::from(at.y.abs_diff(self.middle.y)).pow(2);
            let place = Place { distance, x: at.x, y: at.y, shift: part.shift };
            if kind.places.len() < MOST_PLACES {
                kind.places.push(place);
            } else if let Some(mut furthest) = kind.places.peek_mut().filter(|furthest| place < **furthest) {
                *furthest = place;
            }
            kind.count += 1;
            self.found.cells += part.outline.cells.len() as u64;
            let bounds = part.outline.bounds.shifted(origin);
            self.found.courses.add(Course { bounds, shift: part.shift, period: kind.period });
        }
    }

    fn parts_of(&mut self, cells: &CellList, longest: usize) -> Arc<[Part]> {
        if let Some(parts) = self.shapes.get(cells) {
            return parts.clone();
        }
        // Whatever does not come back after all is left as unsettled.
        let cycle = Cycle::of(self.rule, cells, 0, longest).filter(|_| !cells.is_empty());
        let objects = cycle.as_ref().map(|cycle| split(self.rule, cycle)).unwrap_or_default();
        let parts: Arc<[Part]> = match (cycle, cells.bounds()) {
            (Some(cycle), Some(bounds)) if objects.len() == 1 => {
                let envelope = cycle.envelope();
                let outline = Outline { cells: cells.clone(), bounds: envelope.bounds().unwrap_or(bounds), envelope };
                let (kind, outline) = (self.kind_of(&cycle), Arc::new(outline));
                [Part { kind, outline, origin: Point::default(), middle: bounds.middle(), shift: cycle.shift }].into()
            }
            _ => {
                let mut parts = Vec::new();
                for object in objects {
                    let Cell { x, y, .. } = object[0];
                    let placed = |part: &Part| Part { origin: part.origin.offset(x, y), ..part.clone() };
                    parts.extend(self.parts_of(&object.shifted([-x, -y]), longest).iter().map(placed));
                }
                parts.into()
            }
        };
        self.shapes.insert(cells.clone(), parts.clone());
        parts
    }

    fn kind_of(&mut self, cycle: &Cycle) -> usize {
        *self.by_code.entry(cycle.apgcode(&self.orientations)).or_insert_with_key(|apgcode| {
            let pattern = Arc::new(decode_apgcode(apgcode).as_ref().unwrap_or(&cycle.phases[0]).pattern());
            self.found.kinds.push(Counted {
                apgcode: apgcode.clone(),
                period: cycle.period(),
                pattern,
                count: 0,
                places: BinaryHeap::new(),
            });
            self.found.kinds.len() - 1
        })
    }
}
