//! What each change does to an engine. A change that is refused touches no cell.

use anyhow::{Result, ensure};

use super::command::Change;
use crate::engine::{Contents, Edit, Engine, Inspect, Position};
use crate::life::{Edges, MAX_SIDE, Pattern, Point, Rect, Stroke};
use crate::support::{Watch, grouped};

/// A selection passes through the host's memory to be copied, moved or turned. Journals replay their
/// moves under this limit, so it can never be lowered.
const MOST_SELECTED_CELLS: u64 = 100_000_000;

/// Makes one change, or several strokes with the same ink.
pub(super) fn perform(engine: &mut dyn Engine, changes: &[Change], watch: Watch) -> Result<()> {
    let Position { grid, rule, .. } = engine.position();
    match &changes[0] {
        &Change::Soup { grid, rule, soup, ref shape } => {
            grid.check_rule(rule)?;
            engine.reset(Position { grid, rule, generation: 0 }, Contents::Soup(soup, shape), watch)
        }
        Change::Load(start) => {
            let position = Position { grid: start.grid, rule: start.rule, generation: start.generation };
            let parts = &mut std::iter::once(Ok((start.pattern.clone(), start.at)));
            engine.reset(position, Contents::Patterns { extent: start.grid.size, parts }, watch)
        }
        &Change::SetRule(rule) => grid.check_rule(rule).and_then(|()| engine.edit(Edit::SetRule(rule))),
        &Change::SetGrid(grid) => grid.check_rule(rule).and_then(|()| engine.edit(Edit::SetGrid(grid))),
        &Change::Fill { rect, soup } => engine.edit(Edit::Fill { rect, soup }),
        &Change::Paint { erases, .. } => {
            let stroke = |change: &Change| if let Change::Paint { stroke, .. } = change { Some(*stroke) } else { None };
            paint(engine, &changes.iter().filter_map(stroke).collect::<Vec<_>>(), erases)
        }
        Change::Paste { pattern, at } => add(engine, pattern, *at, None),
        &Change::Move { rect, transform, to } => {
            let mut pattern = selection(engine, rect, watch)?;
            if let Some(transform) = transform {
                pattern = transform.apply(&pattern, rect.small_sides());
            }
            add(engine, &pattern, to, Some(rect))
        }
    }
}

/// What replaying an edit costs, roughly, in the unit of [`Stepped::effort`](crate::engine::Stepped).
pub(super) fn effort_of(change: &Change) -> f64 {
    match change {
        // Its cells pass through the host, so a large move earns a keyframe by itself.
        Change::Move { rect, .. } => 2.0 + rect.area() as f64 / 1000.0,
        _ => 2.0,
    }
}

/// The cells of a rectangle, unless there are too many to hold.
pub(crate) fn selection(cells: &mut dyn Inspect, rect: Rect, watch: Watch) -> Result<Pattern> {
    let population = cells.count(Some(rect), watch)?.population;
    ensure!(
        population <= MOST_SELECTED_CELLS.into(),
        "the selection has {} live cells, and at most {} can be copied, moved or turned",
        grouped(population),
        grouped(MOST_SELECTED_CELLS),
    );
    cells.pattern(rect, watch)
}

fn paint(engine: &mut dyn Engine, strokes: &[Stroke], erases: bool) -> Result<()> {
    let grid = engine.position().grid;
    let reach = grid.reach();
    for bounds in strokes.iter().map(|stroke| stroke.bounds()) {
        ensure!(bounds.longer_side() <= MAX_SIDE.into(), "a stroke can be at most {MAX_SIDE} cells long");
        let is_lost = !erases && grid.edges == Edges::Open && !reach.rect().contains(bounds);
        ensure!(!is_lost, "the open plane cannot grow past {}", reach.size);
    }
    let (pattern, at) = (&Stroke::cells(strokes, reach), reach.rect().corner());
    engine.edit(if erases { Edit::Erase { pattern, at } } else { Edit::Add { pattern, at, cleared: None } })
}

fn add(engine: &mut dyn Engine, pattern: &Pattern, at: Point, cleared: Option<Rect>) -> Result<()> {
    let Position { grid, rule, .. } = engine.position();
    rule.check_states(pattern)?;
    if grid.edges != Edges::Open
        && let Some(bounds) = pattern.bounds().map(|bounds| bounds.shifted(at))
    {
        grid.check_room_for(bounds)?;
        ensure!(grid.clip(bounds) == Some(bounds), "the pattern would lie over the edge of the {grid}");
    }
    engine.edit(Edit::Add { pattern, at, cleared })
}
