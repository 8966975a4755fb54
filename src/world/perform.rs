//! What each change does to an engine. A change that is refused touches no cell.

use anyhow::{Result, ensure};

use super::command::Change;
use crate::engine::{Contents, Edit, Engine, Inspect, WorldInfo};
use crate::life::{Cells, Edges, Ending, Grid, MAX_SIDE, Point, Rect, Soup, Stroke};
use crate::support::{Watch, grouped};

/// A selection passes through the host's memory to be copied, moved or turned. Journals replay their
/// moves under this limit, so it can never be lowered.
const MAX_SELECTED_CELLS: u64 = 100_000_000;
/// On an open plane, a selection with more is taken as a tree, and has no limit.
const MAX_LISTED_CELLS: u128 = 1_000_000;

/// Makes one change, or several strokes with the same ink.
pub(crate) fn perform(engine: &mut dyn Engine, changes: &[Change], watch: Watch) -> Result<()> {
    let WorldInfo { grid, rule, .. } = engine.info();
    match &changes[0] {
        &Change::Soup { grid, rule, soup, ref shape } => {
            grid.check_rule(rule)?;
            engine.reset(WorldInfo { grid, rule, generation: 0 }, Contents::Soup(soup, shape), watch)
        }
        Change::Load(start) => {
            start.check()?;
            let info = WorldInfo { grid: start.grid, rule: start.rule, generation: start.generation };
            engine.reset(info, Contents::Cells(&start.pattern, start.at), watch)
        }
        &Change::SetRule(rule) => grid.check_rule(rule).and_then(|()| engine.edit(Edit::SetRule(rule))),
        &Change::SetGrid(grid) => grid.check_rule(rule).and_then(|()| engine.edit(Edit::SetGrid(grid))),
        &Change::Fill { rect, soup } => engine.edit(Edit::Fill { rect, soup }),
        first @ Change::Paint { .. } => {
            let stroke = |change: &Change| if let Change::Paint { stroke, .. } = change { Some(*stroke) } else { None };
            paint(engine, &changes.iter().filter_map(stroke).collect::<Vec<_>>(), first.ink().unwrap_or(0))
        }
        Change::Paste { pattern, at, cleared } => add(engine, pattern, *at, cleared),
        &Change::ClearOutside(rect) => {
            outside(rect, grid).try_for_each(|rect| engine.edit(Edit::Fill { rect, soup: Soup::EMPTY }))
        }
        &Change::Move { rect, transform, to } => {
            let mut pattern = selection(engine, rect, watch)?;
            if let Some(transform) = transform {
                pattern = pattern.transformed(transform, rect)?;
            }
            add(engine, &pattern, to, &[rect])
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

/// The cells of a rectangle, counted from its corner, unless a grid has too many there to hold.
pub(crate) fn selection(cells: &mut dyn Inspect, rect: Rect, watch: Watch) -> Result<Cells> {
    let population = cells.count(Some(rect), watch)?.population;
    if cells.info().grid.is_open() && (population > MAX_LISTED_CELLS || rect.longer_side() > MAX_SIDE.into()) {
        return Ok(cells.tree(Some(rect), watch)?.shifted(Point::new(-rect.x, -rect.y))?.into());
    }
    ensure!(
        population <= MAX_SELECTED_CELLS.into(),
        "the selection has {} live cells, and at most {} can be copied, moved or turned",
        grouped(population),
        grouped(MAX_SELECTED_CELLS),
    );
    cells.pattern(rect, watch).map(Cells::from)
}

fn paint(engine: &mut dyn Engine, strokes: &[Stroke], state: u8) -> Result<()> {
    let is_short = |bounds: Rect| bounds.longer_side() <= MAX_SIDE.into();
    ensure!(
        strokes.iter().map(|stroke| stroke.bounds()).all(is_short),
        "a stroke can be at most {MAX_SIDE} cells long"
    );
    let WorldInfo { grid, rule, .. } = engine.info();
    rule.check_state(state)?;
    let mut draw = |strokes: &[Stroke]| {
        let (pattern, at) = Stroke::cells(strokes, state.max(1), grid);
        if state == 0 {
            engine.edit(Edit::Erase { pattern: &pattern, at })
        } else {
            engine.edit(Edit::Add { cells: &pattern.into(), at, cleared: &[] })
        }
    };
    if grid.can_grow() {
        let all = Stroke::bounds_of(strokes);
        ensure!(Rect::PLANE.contains(all), Rect::beyond_the_plane());
        if !is_short(all) {
            return strokes.chunks(1).try_for_each(draw);
        }
    }
    draw(strokes)
}

fn add(engine: &mut dyn Engine, pattern: &Cells, at: Point, cleared: &[Rect]) -> Result<()> {
    let WorldInfo { grid, rule, .. } = engine.info();
    rule.check_state(pattern.highest_state())?;
    if grid.edges != Edges::Open
        && let Some(bounds) = pattern.bounds().map(|bounds| bounds.shifted(at))
    {
        grid.check_room_for(bounds)?;
        ensure!(grid.possible_part(bounds) == Some(bounds), "the pattern would lie over the edge of the {grid}");
    }
    engine.edit(Edit::Add { cells: pattern, at, cleared })
}

/// The rest of a grid, as rectangles. On a torus they go on round the seam.
fn outside(rect: Rect, grid: Grid) -> impl Iterator<Item = Rect> {
    let whole = [0, 1].map(|axis| match grid.edges.endings()[axis] {
        Ending::Wraps => Rect::new(rect.corner(), grid.size.width(), grid.size.height()).along(axis),
        Ending::Stops | Ending::Endless => Rect::PLANE.along(axis),
    });
    let cuts = [0, 1].map(|axis| [whole[axis][0], rect.along(axis)[0], rect.along(axis)[1], whole[axis][1]]);
    let part = move |at: usize| {
        let (across, down) = (&cuts[0][at % 3..], &cuts[1][at / 3..]);
        Rect::new(Point::new(across[0], down[0]), across[1] - across[0], down[1] - down[0])
    };
    (0..9).filter(|&at| at != 4).map(part).filter(|part| part.width > 0 && part.height > 0)
}
