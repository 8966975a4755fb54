//! What each change does to the engine. A change that is refused touches no cell.

use anyhow::{Result, ensure};

use super::{Change, plane};
use crate::engine::{Contents, Engine};
use crate::life::{Grid, MAX_SIDE, Rule, Soup, Watch};

pub(super) fn perform(engine: &mut Engine, change: &Change, watch: Watch) -> Result<()> {
    let convert =
        |engine: &mut Engine, grid: Grid, rule: Rule| grid.check_rule(rule).and_then(|()| engine.convert(grid, rule));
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
                plane::include(engine, rect)?;
            }
            engine.fill(rect, soup)
        }
        &Change::Paint { stroke, erases, .. } => {
            let bounds = stroke.bounds();
            ensure!(bounds.width.max(bounds.height) <= MAX_SIDE, "a stroke can be at most {MAX_SIDE} cells long");
            if !erases {
                plane::include(engine, bounds)?;
            }
            engine.stamp(&stroke.cells(engine.grid()), engine.grid().rect().corner(), erases)
        }
        Change::Paste { pattern, at, replaces } => {
            engine.rule().check_states(pattern)?;
            if let Some(bounds) = pattern.bounds().map(|bounds| bounds.shifted(*at)) {
                plane::include(engine, bounds)?;
                engine.grid().check_room_for(bounds)?;
                ensure!(
                    engine.grid().clip(bounds) == Some(bounds),
                    "the pattern would lie over the edge of the {}",
                    engine.grid()
                );
            }
            replaces.map_or(Ok(()), |rect| engine.fill(rect, Soup::EMPTY))?;
            engine.stamp(pattern, *at, false)
        }
    }
}
