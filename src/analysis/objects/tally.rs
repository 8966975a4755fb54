//! What one thread has counted, and the shapes that it has named on the way.

use std::collections::BinaryHeap;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::bitmap::BitmapStepper;
use super::cycle::Cycle;
use super::groups::groups_of;
use super::split::split;
use crate::engine::SiftedTile;
use crate::life::{Cell, CellList, Grid, ListStepper, Pattern, Point, Rule, decode_apgcode};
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
#[derive(Clone, Copy)]
struct Part {
    kind: usize,
    middle: Point,
    shift: [i32; 2],
    population: u64,
}

pub(super) struct Tally {
    lists: ListStepper,
    bitmaps: BitmapStepper,
    orientations: Vec<u32>,
    grid: Grid,
    middle: Point,
    pub kinds: Vec<Counted>,
    /// The live cells of all that has been counted.
    pub cells: u64,
    by_code: FxHashMap<String, usize>,
    small_shapes: FxHashMap<u64, Arc<[Part]>>,
    shapes: FxHashMap<CellList, Arc<[Part]>>,
}

impl Tally {
    pub fn new(rule: Rule, grid: Grid, middle: Point) -> Self {
        let (kinds, by_code, small_shapes, shapes) = Default::default();
        let (lists, bitmaps) = (ListStepper::new(rule), BitmapStepper::new(rule));
        Self {
            lists,
            bitmaps,
            orientations: rule.orientations(),
            grid,
            middle,
            kinds,
            cells: 0,
            by_code,
            small_shapes,
            shapes,
        }
    }

    pub fn add_tile(&mut self, tile: &SiftedTile, watch: Watch) -> Result<(), Cancelled> {
        if self.shapes.len() > MOST_SHAPES {
            self.shapes.clear();
            self.small_shapes.clear();
        }
        let groups = groups_of(tile, &self.bitmaps, watch)?;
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
            let (kind, mut at) = (&mut self.kinds[part.kind], origin.offset(part.middle.x, part.middle.y));
            if !self.grid.rect().holds(at) {
                at = self.grid.locate(at).unwrap_or(at);
            }
            let distance =
                u128::from(at.x.abs_diff(self.middle.x)).pow(2) + u128::from(at.y.abs_diff(self.middle.y)).pow(2);
            let place = Place { distance, x: at.x, y: at.y, shift: part.shift };
            if kind.places.len() < MOST_PLACES {
                kind.places.push(place);
            } else if let Some(mut furthest) = kind.places.peek_mut().filter(|furthest| place < **furthest) {
                *furthest = place;
            }
            kind.count += 1;
            self.cells += part.population;
        }
    }

    fn parts_of(&mut self, cells: &CellList, longest: usize) -> Arc<[Part]> {
        if let Some(parts) = self.shapes.get(cells) {
            return parts.clone();
        }
        // Whatever does not come back after all is left as unsettled.
        let cycle = Cycle::of(&self.lists, cells, 0, longest).filter(|_| !cells.is_empty());
        let objects = cycle.as_ref().map(|cycle| split(&self.lists, cycle)).unwrap_or_default();
        let parts: Arc<[Part]> = match (cycle, cells.bounds()) {
            (Some(cycle), Some(bounds)) if objects.len() == 1 => {
                let (middle, population) = (bounds.middle(), cells.len() as u64);
                [Part { kind: self.kind_of(&cycle), middle, shift: cycle.shift, population }].into()
            }
            _ => {
                let mut parts = Vec::new();
                for object in objects {
                    let Cell { x, y, .. } = object[0];
                    let placed = |part: &Part| Part { middle: part.middle.offset(x, y), ..*part };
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
            self.kinds.push(Counted {
                apgcode: apgcode.clone(),
                period: cycle.period(),
                pattern,
                count: 0,
                places: BinaryHeap::new(),
            });
            self.kinds.len() - 1
        })
    }
}
