//! The engines, and the shorthands for driving one, that tests share.

use std::sync::Arc;

use super::contract::{Engine, Inspect};
use super::cpu::CpuEngine;
use super::messages::{Contents, Edit, Skipping, WorldInfo};
use super::texture::{TextureEngine, Tuning};
use crate::gpu::Gpu;
use crate::gpu::testing::gpu;
use crate::life::reference::Board;
use crate::life::{Edges, Generation, Grid, GridSize, Pattern, Point, Rect, Rule, Soup, SoupShape};
use crate::support::UNWATCHED;

pub(crate) fn test_engine() -> Box<dyn Engine> {
    tuned_engine(gpu(), Tuning::default())
}

pub(crate) fn tuned_engine(gpu: Arc<Gpu>, tuning: Tuning) -> Box<dyn Engine> {
    Box::new(TextureEngine::new(gpu, tuning).unwrap())
}

pub(crate) fn cpu_engine() -> Box<dyn Engine> {
    Box::new(CpuEngine::new(1 << 30, Skipping::Automatic))
}

/// Every cell of the extent.
pub(crate) fn board_of(cells: &mut dyn Inspect) -> Board {
    let rect = cells.details().area;
    Board::filling(rect, &cells.pattern(rect, UNWATCHED).unwrap())
}

impl dyn Engine {
    pub(crate) fn set_board(&mut self, board: &Board, rule: Rule, edges: Edges, generation: Generation) {
        let grid = Grid { size: GridSize::new(board.width.into(), board.height.into()).unwrap(), edges };
        let parts = &mut std::iter::once(Ok((Arc::new(board.pattern()), grid.rect().corner())));
        self.reset(WorldInfo { grid, rule, generation }, Contents::Patterns { extent: grid.size, parts }, UNWATCHED)
            .unwrap();
    }

    pub(crate) fn set_soup(&mut self, grid: Grid, soup: Soup) {
        self.reset(
            WorldInfo { grid, rule: Rule::life(), generation: 0 },
            Contents::Soup(soup, &SoupShape::PLAIN),
            UNWATCHED,
        )
        .unwrap();
    }

    pub(crate) fn add(&mut self, pattern: &Pattern, at: Point) {
        self.edit(Edit::Add { cells: &pattern.clone().into(), at, cleared: &[] }).unwrap();
    }

    pub(crate) fn advance(&mut self, mut generations: u64) {
        while generations > 0 {
            generations -= self.step(generations, UNWATCHED).unwrap().generations;
        }
        <dyn Inspect>::finish(self).unwrap();
    }

    pub(crate) fn pattern(&mut self, within: Rect) -> Pattern {
        <dyn Inspect>::pattern(self, within, UNWATCHED).unwrap()
    }

    pub(crate) fn board(&mut self) -> Board {
        board_of(self)
    }

    pub(crate) fn grid(&self) -> Grid {
        self.info().grid
    }
}
