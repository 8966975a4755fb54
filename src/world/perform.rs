//! What each change does to the engine. A change that is refused touches no cell.

use anyhow::{Result, ensure};

use super::{Change, growth};
use crate::engine::{Contents, TextureEngine};
use crate::life::{Grid, MAX_SIDE, Pattern, Point, Rect, Rule, Soup};
use crate::support::{Watch, grouped};

/// A selection passes through the host's memory to be copied, moved or turned. Journals replay their
/// moves under this limit, so it can never be lowered.
const MOST_SELECTED_CELLS: u64 = 100_000_000;

pub(super) fn perform(engine: &mut TextureEngine, change: &Change, watch: Watch) -> Result<()> {
    let convert = |engine: &mut TextureEngine, grid: Grid, rule: Rule| {
        grid.check_rule(rule).and_then(|()| engine.convert(grid, rule))
    };
    match change {
        &Change::Soup { grid, rule, soup } => {
            grid.check_rule(rule)?;
            engine.reset(grid, rule, 0, Contents::Soup(soup), watch)
        }
        Change::Load(start) => {
            let mut patterns = std::iter::once(Ok((start.pattern.clone(), start.at)));
            engine.reset(start.grid, start.rule, start.generation, Contents::Patterns(&mut patterns), watch)
        }
        &Change::SetRule(rule) => convert(engine, engine.grid(), rule),
        &Change::SetGrid(grid) => convert(engine, grid, engine.rule()),
        &Change::Fill { rect, soup } => {
            if soup.density != Soup::EMPTY.density {
                growth::include(engine, rect)?;
            }
            engine.fill(rect, soup)
        }
        &Change::Paint { stroke, erases, .. } => {
            let bounds = stroke.bounds();
            ensure!(bounds.width.max(bounds.height) <= MAX_SIDE, "a stroke can be at most {MAX_SIDE} cells long");
            if !erases {
                growth::include(engine, bounds)?;
            }
            engine.stamp(&stroke.cells(engine.grid()), engine.grid().rect().corner(), erases)
        }
        Change::Paste { pattern, at } => {
            make_room_for(engine, pattern, *at)?;
            engine.stamp(pattern, *at, false)
        }
        &Change::Move { rect, transform, to } => {
            let mut pattern = selection(engine, rect, watch)?;
            if let Some(transform) = transform {
                pattern = transform.apply(&pattern, rect.width, rect.height);
            }
            make_room_for(engine, &pattern, to)?;
            engine.fill(rect, Soup::EMPTY)?;
            engine.stamp(&pattern, to, false)
        }
    }
}

/// What replaying an edit costs, roughly, in generations of dense stepping.
pub(super) fn effort(change: &Change) -> f64 {
    match change {
        // Its cells pass through the host, so a large move earns a keyframe by itself.
        Change::Move { rect, .. } => 2.0 + f64::from(rect.width) * f64::from(rect.height) / 1000.0,
        _ => 2.0,
    }
}

pub(super) fn selection(engine: &mut TextureEngine, rect: Rect, watch: Watch) -> Result<Pattern> {
    let population = engine.count_of(rect, watch)?.population;
    ensure!(
        population <= MOST_SELECTED_CELLS,
        "the selection has {} live cells, and at most {} can be copied, moved or turned",
        grouped(population),
        grouped(MOST_SELECTED_CELLS),
    );
    engine.pattern(rect, watch)
}

fn make_room_for(engine: &mut TextureEngine, pattern: &Pattern, at: Point) -> Result<()> {
    engine.rule().check_states(pattern)?;
    let Some(bounds) = pattern.bounds().map(|bounds| bounds.shifted(at)) else { return Ok(()) };
    growth::include(engine, bounds)?;
    let grid = engine.grid();
    grid.check_room_for(bounds)?;
    ensure!(grid.clip(bounds) == Some(bounds), "the pattern would lie over the edge of the {grid}");
    Ok(())
}
