//! Grows an open plane before its pattern can reach the edge.
//!
//! Growth is decided at fixed generations, so the grid's size depends on the commands alone and not
//! on how an advance was cut into pieces.

use anyhow::{Context, Result};

use crate::engine::TextureEngine;
use crate::life::{Edges, Generation, Grid, GridSize, Rect};
use crate::support::UNWATCHED;

/// A multiple of every depth of pass, so that stopping here wastes nothing.
const INTERVAL: u64 = 96;
/// The cells that are still left between the pattern and the edge at the next check.
const SPARE: u64 = 32;

#[derive(Default)]
pub(super) struct Growth {
    next_check: Option<Generation>,
}

impl Growth {
    /// The cells have changed other than by stepping.
    pub fn forget(&mut self) {
        self.next_check = None;
    }

    /// Grows the grid if it is due, and says how many steps are then safe.
    pub fn make_room(&mut self, engine: &mut TextureEngine) -> Result<u64> {
        let now = engine.generation();
        if engine.grid().edges != Edges::Open {
            return Ok(u64::MAX);
        } else if let Some(next_check) = self.next_check.filter(|&next_check| next_check > now) {
            return Ok(next_check - now);
        }
        let next_check = match engine.count(UNWATCHED)?.bounds {
            None => Generation::MAX,
            Some(bounds) => {
                include(engine, bounds.padded((INTERVAL - now % INTERVAL + SPARE) as u32))?;
                let (grid, end) = (engine.grid().rect(), bounds.end());
                let margins = [bounds.x - grid.x, bounds.y - grid.y, grid.end().x - end.x, grid.end().y - end.y];
                // Nothing moves faster than a cell a generation, so earlier checks would find room.
                (now + margins.into_iter().fold(i64::MAX, i64::min) as u64 - SPARE) / INTERVAL * INTERVAL
            }
        };
        self.next_check = Some(next_check);
        Ok(next_check - now)
    }
}

/// Grows an open plane to hold `rect`, by half at least so that it seldom has to.
pub(super) fn include(engine: &mut TextureEngine, rect: Rect) -> Result<()> {
    let grid = engine.grid();
    if grid.edges != Edges::Open || grid.rect().contains(rect) {
        return Ok(());
    }
    let side = |side: u32, from: i64, to: i64| match (
        u64::from(side),
        from.unsigned_abs().max(to.unsigned_abs()).min(1 << 40) * 2,
    ) {
        (side, needed) if needed < side => side,
        (side, needed) => needed.max(side * 3 / 2).next_multiple_of(256),
    };
    let size =
        GridSize::new(side(grid.size.width(), rect.x, rect.end().x), side(grid.size.height(), rect.y, rect.end().y));
    size.and_then(|size| engine.convert(Grid { size, ..grid }, engine.rule()))
        .with_context(|| format!("the open plane cannot grow past {} at generation {}", grid.size, engine.generation()))
}
