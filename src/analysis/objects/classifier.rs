//! Splits shapes into objects and names those, and remembers what it has found. The census and the search share it.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::cycle::Cycle;
use super::split::split;
use crate::life::{Cell, CellList, Orientation, Pattern, Point, Rect, Rule, decode_apgcode};

/// Shapes are forgotten, and worked out again if need be, when they have this many cells in all.
const MAX_REMEMBERED_CELLS: usize = 1 << 20;

/// All the objects that have one apgcode.
pub(crate) struct Species {
    pub apgcode: Arc<str>,
    pub period: usize,
    /// The phase that its code spells.
    pub pattern: Arc<Pattern>,
}

/// Something periodic, placed from some origin.
pub(crate) struct Outline {
    pub cells: CellList,
    /// Every cell that lives within one period, and the bounds of those.
    pub envelope: CellList,
    pub bounds: Rect,
    pub period: usize,
    /// How far it moves in a period.
    pub shift: [i32; 2],
}

/// One object of a shape.
#[derive(Clone)]
pub(crate) struct Part {
    /// Its index in [`Classifier::species`].
    pub species: usize,
    pub outline: Arc<Outline>,
    /// Its origin, counted from the shape's.
    pub origin: Point,
}

/// A shape that comes back when it is run alone.
pub(crate) struct Periodic {
    pub outline: Arc<Outline>,
    pub parts: Vec<Part>,
}

enum Verdict {
    Returns(Arc<Periodic>),
    NotWithin(usize),
}

pub(crate) struct Classifier {
    pub rule: Rule,
    /// [`Rule::joins_corners`], kept because every soup asks for it.
    pub joins_corners: bool,
    pub species: Vec<Species>,
    orientations: Vec<Orientation>,
    by_code: FxHashMap<Arc<str>, usize>,
    shapes: FxHashMap<CellList, Verdict>,
    remembered_cells: usize,
}

impl Classifier {
    pub fn new(rule: Rule) -> Self {
        let by_code = FxHashMap::default();
        let shapes = FxHashMap::default();
        Self {
            rule,
            joins_corners: rule.joins_corners(),
            species: Vec::new(),
            orientations: rule.orientations(),
            by_code,
            shapes,
            remembered_cells: 0,
        }
    }

    /// Takes apart some cells that are in reading order and near the origin. `None` unless they return within `longest`
    /// steps.
    pub fn classify(&mut self, cells: &[Cell], longest: usize) -> Option<Arc<Periodic>> {
        match self.shapes.get(cells) {
            Some(Verdict::Returns(shape)) => return (shape.outline.period <= longest).then(|| shape.clone()),
            Some(&Verdict::NotWithin(tried)) if tried >= longest => return None,
            _ => {}
        }
        let cells = CellList::from_iter(cells.iter().copied());
        let shape = Cycle::unless_it_spreads(self.rule, &cells, longest)
            .and_then(|cycle| self.take_apart(&cycle))
            .map(Arc::new);
        self.remembered_cells += cells.len();
        if self.remembered_cells > MAX_REMEMBERED_CELLS {
            self.shapes = FxHashMap::default();
            self.remembered_cells = 0;
        }
        self.shapes.insert(cells, shape.clone().map_or(Verdict::NotWithin(longest), Verdict::Returns));
        shape
    }

    /// Whether it has been found to be periodic and not to move.
    pub fn is_known_to_stay(&self, cells: &[Cell]) -> bool {
        matches!(self.shapes.get(cells), Some(Verdict::Returns(shape)) if shape.outline.shift == [0; 2])
    }

    fn take_apart(&mut self, cycle: &Cycle) -> Option<Periodic> {
        let cells = cycle.phases[0].clone();
        let envelope = cycle.envelope();
        let bounds = envelope.bounds()?;
        let period = cycle.period();
        let shift = cycle.shift;
        let outline = Arc::new(Outline { cells, envelope, bounds, period, shift });
        let objects = split(self.rule, cycle);
        if objects.len() == 1 {
            let species = self.species_of(&cycle.apgcode(&self.orientations), period, &outline.cells);
            return Some(Periodic {
                parts: vec![Part { species, outline: outline.clone(), origin: Point::default() }],
                outline,
            });
        }
        let mut parts = Vec::new();
        for object in objects {
            let Cell { x, y, .. } = object[0];
            let placed = |part: &Part| Part { origin: part.origin.offset(x, y), ..part.clone() };
            parts.extend(self.classify(&object.shifted([-x, -y]), period)?.parts.iter().map(placed));
        }
        Some(Periodic { outline, parts })
    }

    /// The index of a code's species, which is added if it is new. `cells` stand for it if the code spells none.
    pub fn species_of(&mut self, apgcode: &str, period: usize, cells: &CellList) -> usize {
        *self.by_code.entry(apgcode.into()).or_insert_with_key(|apgcode| {
            let pattern = Arc::new(decode_apgcode(apgcode).as_ref().unwrap_or(cells).pattern());
            self.species.push(Species { apgcode: apgcode.clone(), period, pattern });
            self.species.len() - 1
        })
    }
}
