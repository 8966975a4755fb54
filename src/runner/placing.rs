//! Edits whose result depends on the cells that are there. Each is worked out here, and recorded as a plain paste.

use anyhow::{Result, ensure};

use crate::engine::SmallWorld;
use crate::engine::{Inspect, WorldInfo};
use crate::formats::Start;
use crate::life::{CellList, Cells, MAX_SIDE, Merge, Phase, Point, Quadtree, Rect, Rule, Transform};
use crate::support::{Watch, grouped};
use crate::world::{Change, World, selection};

/// Cells times the area of their neighbourhood. One generation of this much takes about a second.
const MAX_ADVANCED_WORK: u128 = 20_000_000;

const MAX_TURNED_CELLS: u128 = 2_000_000;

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

/// Cells that are about to be pasted, and where and how.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Placing {
    /// Counted from the corner of `frame`.
    pub cells: Cells,
    pub frame: Rect,
    pub mode: PasteMode,
    /// Where the cells were, if they are a selection that is being moved.
    pub lifted_from: Option<Rect>,
    /// The phase that the frame's corner must have for blocks and triangles to keep their meaning.
    pub phase: Phase,
}

impl Placing {
    pub(super) fn change(self, world: &mut dyn Inspect, watch: Watch) -> Result<Change> {
        let Self { cells, frame, mode, lifted_from, phase } = self;
        let WorldInfo { grid, rule, generation } = world.info();
        // The blocks of a running world may have moved since the user saw them.
        let [x, y] = rule.realignment(grid.phase_at(frame.corner(), generation), phase);
        let frame = frame.shifted(Point::new(x, y));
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
                let under = under()?;
                let over = cells.tree_at(origin)?;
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

/// Steps some cells once, by themselves. They are counted from the corner of `frame`, which has the `phase`. Returns
/// the new cells, and the frame that they are counted from, which has grown to hold them.
pub(crate) fn advanced(cells: &Cells, frame: Rect, rule: Rule, phase: Phase) -> Result<(Cells, Rect)> {
    ensure!(
        !rule.fills_empty_space(),
        "under the rule {rule} empty space changes, so no part can be advanced by itself"
    );
    let most = MAX_ADVANCED_WORK / u128::from(2 * rule.range() + 1).pow(2);
    ensure!(
        cells.population() <= most && frame.longer_side() < (MAX_SIDE / 2).into(),
        "at most {} cells can be advanced by themselves",
        grouped(most)
    );
    let (pattern, at) = cells.spans_at(Point::default())?;
    let [x, y] = [phase.column, phase.row].map(i32::from);
    let start = CellList::of(&pattern).shifted([at.x as i32 + x, at.y as i32 + y]);
    let next = SmallWorld::alone(&start, rule, phase.generation.into()).advance(1).cells().shifted([-x, -y]);
    let grown = next.bounds().map_or(frame, |bounds| frame.union(bounds.shifted(frame.corner())));
    Ok((next.shifted([(frame.x - grown.x) as i32, (frame.y - grown.y) as i32]).pattern_from_origin().into(), grown))
}

/// Flips or turns hexagons, triangles or blocks about the middle of their `frame`, whose corner has the `phase`.
/// Returns the new cells, trimmed, and their bounds.
pub(crate) fn turned_on_lattice(
    cells: &Cells,
    frame: Rect,
    transform: Transform,
    rule: Rule,
    phase: Phase,
) -> Result<(Cells, Rect)> {
    ensure!(
        cells.population() <= MAX_TURNED_CELLS && frame.longer_side() < (MAX_SIDE / 2).into(),
        "under the rule {rule} at most {} cells can be flipped or turned",
        grouped(MAX_TURNED_CELLS)
    );
    let (pattern, at) = cells.spans_at(Point::default())?;
    let [x, y] = rule.misalignment(phase);
    let aligned = CellList::of(&pattern).shifted([(at.x + x) as i32, (at.y + y) as i32]);
    let turned = CellList::from_iter(aligned.iter().map(|&cell| transform.on_lattice(cell, rule.tiling())));
    let Some(bounds) = turned.bounds() else { return Ok((Cells::default(), frame)) };
    let centred = Rect::around(frame.middle(), bounds.width, bounds.height);
    let found = phase.moved(centred.x - frame.x, centred.y - frame.y);
    let [x, y] = rule.realignment(found, Phase::EVEN.moved(bounds.x, bounds.y));
    Ok((turned.pattern().into(), centred.shifted(Point::new(x, y))))
}

/// Flips or turns a selection of hexagons, triangles or blocks. Returns the rectangle that holds the result.
pub(super) fn turn_on_lattice(world: &mut World, rect: Rect, transform: Transform, watch: Watch) -> Result<Rect> {
    let WorldInfo { grid, rule, generation } = world.info();
    let cells = selection(world.cells(), rect, watch)?;
    let (pattern, frame) = turned_on_lattice(&cells, rect, transform, rule, grid.phase_at(rect.corner(), generation))?;
    world.apply(Change::Paste { pattern, at: frame.corner(), cleared: vec![rect] }.into(), watch)?;
    Ok(frame)
}

/// Steps a selection once, by itself. Returns the rectangle that holds the result.
pub(super) fn advance_selection(world: &mut World, rect: Rect, watch: Watch) -> Result<Rect> {
    let WorldInfo { grid, rule, generation } = world.info();
    ensure!(
        rule.time_period() == 1,
        "the rule {rule} steps odd generations differently, so a part cannot be one generation ahead of the rest"
    );
    let (cells, frame) =
        advanced(&selection(world.cells(), rect, watch)?, rect, rule, grid.phase_at(rect.corner(), generation))?;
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
    let at = bounds.map(Rect::corner).unwrap_or_default();
    let about = world.history().about();
    Ok(Change::Load(Start { grid, rule, generation: 0, at, pattern, about, has_another_copy: false }))
}
