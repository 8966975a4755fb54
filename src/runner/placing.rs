//! Edits whose result depends on the cells that are there. Each is worked out here, and recorded as a plain paste.

use anyhow::{Result, ensure};

use crate::engine::SmallWorld;
use crate::engine::{Inspect, WorldInfo};
use crate::formats::Start;
use crate::life::{CellList, Cells, MAX_SIDE, Merge, Point, Quadtree, Rect, Rule, Transform};
use crate::support::{Watch, grouped};
use crate::world::{Change, World, selection};

/// One generation of so many takes about a second.
const MOST_ADVANCED_WORK: u128 = 20_000_000;

const MOST_TURNED_HEXAGONS: u128 = 2_000_000;

/// What a paste does with the cells under it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum PasteMode {
    /// It adds to them.
    #[default]
    Or,
    /// Cells that both have are cleared.
    Xor,
    /// It replaces its whole rectangle.
    Copy,
    /// Within its rectangle, only cells that both have are left.
    And,
}

impl PasteMode {
    pub const ALL: [(Self, &str); 4] = [(Self::Or, "Or"), (Self::Xor, "Xor"), (Self::Copy, "Copy"), (Self::And, "And")];

    pub fn next(self) -> Self {
        Self::ALL[(self as usize + 1) % Self::ALL.len()].0
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Placing {
    /// Counted from the corner of `frame`.
    pub cells: Cells,
    pub frame: Rect,
    pub mode: PasteMode,
    /// Where the cells were, if they are a selection that is being moved.
    pub lifted_from: Option<Rect>,
}

impl Placing {
    pub(super) fn change(self, world: &mut dyn Inspect, watch: Watch) -> Result<Change> {
        let Self { cells, frame, mode, lifted_from } = self;
        if mode == PasteMode::Or {
            return Ok(Change::Paste { pattern: cells, at: frame.corner(), cleared: Vec::from_iter(lifted_from) });
        }
        let origin = Point::default();
        let mut under = || -> Result<Quadtree> {
            let under = selection(world, frame, watch)?.tree_at(origin)?;
            Ok(lifted_from
                .map_or(under.clone(), |source| under.outside(source.shifted(Point::new(-frame.x, -frame.y)))))
        };
        let pattern = match mode {
            PasteMode::Or | PasteMode::Copy => cells,
            PasteMode::Xor => {
                let (under, over) = (under()?, cells.tree_at(origin)?);
                under.merged(&over, Merge::Erase).merged(&over.merged(&under, Merge::Erase), Merge::Add).into()
            }
            PasteMode::And => {
                let under = under()?;
                under.merged(&under.merged(&cells.tree_at(origin)?, Merge::Erase), Merge::Erase).into()
            }
        };
        Ok(Change::Paste { pattern, at: frame.corner(), cleared: lifted_from.into_iter().chain([frame]).collect() })
    }
}

/// The next generation of some cells by themselves, counted from the corner of its frame, and that frame. It holds the
/// `frame` that they are counted from now.
pub(crate) fn advanced(cells: &Cells, frame: Rect, rule: Rule) -> Result<(Cells, Rect)> {
    ensure!(
        rule.suits_endless_space(),
        "under the rule {rule} empty space changes, so no part can be advanced by itself"
    );
    let most = MOST_ADVANCED_WORK / u128::from(2 * rule.range() + 1).pow(2);
    ensure!(
        cells.population() <= most && frame.longer_side() < (MAX_SIDE / 2).into(),
        "at most {} cells can be advanced by themselves",
        grouped(most)
    );
    let (pattern, at) = cells.spans_at(Point::default())?;
    let next =
        SmallWorld::alone(&CellList::of(&pattern).shifted([at.x as i32, at.y as i32]), rule, 0).advance(1).cells();
    let grown = next.bounds().map_or(frame, |bounds| frame.union(bounds.shifted(frame.corner())));
    Ok((next.shifted([(frame.x - grown.x) as i32, (frame.y - grown.y) as i32]).pattern_from_origin().into(), grown))
}

/// Hexagonal cells after a flip or a sixth of a turn about the middle of their `frame`: trimmed, and with their bounds.
pub(crate) fn turned_as_hexagons(cells: &Cells, frame: Rect, transform: Transform) -> Result<(Cells, Rect)> {
    ensure!(
        cells.population() <= MOST_TURNED_HEXAGONS && frame.longer_side() < (MAX_SIDE / 2).into(),
        "at most {} hexagonal cells can be flipped or turned",
        grouped(MOST_TURNED_HEXAGONS)
    );
    let ((pattern, at), middle) = (cells.spans_at(frame.corner())?, frame.middle());
    let about_the_middle = CellList::of(&pattern).shifted([(at.x - middle.x) as i32, (at.y - middle.y) as i32]);
    let turned = CellList::from_iter(about_the_middle.iter().map(|&cell| transform.on_hexagons(cell)));
    // Turning about the middle of the bounds each time would make the pattern wander.
    let bounds = turned.bounds().map_or(frame, |bounds| Rect::around(middle, bounds.width, bounds.height));
    Ok((turned.pattern().into(), bounds))
}

/// Returns the rectangle that holds the result.
pub(super) fn turn_hexagons(world: &mut World, rect: Rect, transform: Transform, watch: Watch) -> Result<Rect> {
    let (pattern, frame) = turned_as_hexagons(&selection(world.cells(), rect, watch)?, rect, transform)?;
    world.apply(Change::Paste { pattern, at: frame.corner(), cleared: vec![rect] }.into(), watch)?;
    Ok(frame)
}

/// Returns the rectangle that holds the result.
pub(super) fn advance_selection(world: &mut World, rect: Rect, watch: Watch) -> Result<Rect> {
    let WorldInfo { grid, rule, .. } = world.info();
    let (cells, frame) = advanced(&selection(world.cells(), rect, watch)?, rect, rule)?;
    // What is born beyond an edge is lost, as it is when the whole world steps.
    let kept = grid.possible_part(frame).unwrap_or(rect);
    let pattern = if kept == frame {
        cells
    } else {
        cells.tree_at(Point::default())?.inside(kept.shifted(Point::new(-frame.x, -frame.y))).into()
    };
    world.apply(Change::Paste { pattern, at: frame.corner(), cleared: vec![rect] }.into(), watch)?;
    Ok(kept)
}

/// The present cells, as the start of a run at generation 0.
pub(super) fn restart(world: &mut World, watch: Watch) -> Result<Change> {
    let WorldInfo { grid, rule, generation } = world.info();
    ensure!(
        generation.is_multiple_of(rule.time_period().into()),
        "the rule {rule} alternates, so only an even generation can become generation 0"
    );
    let bounds = world.cells().count(None, watch)?.bounds;
    let pattern = bounds.map(|bounds| selection(world.cells(), bounds, watch)).transpose()?.unwrap_or_default();
    let (at, about) = (bounds.map(Rect::corner).unwrap_or_default(), world.history().about());
    Ok(Change::Load(Start { grid, rule, generation: 0, at, pattern, about, has_another_copy: false }))
}
