//! The engines that tests share.

use std::sync::Arc;

use super::{Contents, TextureEngine, Tuning};
use crate::gpu::testing::gpu;
use crate::life::reference::Board;
use crate::life::{Edges, Generation, Grid, GridSize, Rule};
use crate::support::UNWATCHED;

impl TextureEngine {
    pub(crate) fn for_test() -> Self {
        Self::new(gpu(), Tuning::default()).unwrap()
    }

    pub(crate) fn set_board(&mut self, board: &Board, rule: Rule, edges: Edges, generation: Generation) {
        let grid = Grid { size: GridSize::new(board.width.into(), board.height.into()).unwrap(), edges };
        let mut patterns = std::iter::once(Ok((Arc::new(board.pattern()), grid.rect().corner())));
        self.reset(grid, rule, generation, Contents::Patterns(&mut patterns), UNWATCHED).unwrap();
    }

    pub(crate) fn board(&mut self) -> Board {
        let rect = self.grid().rect();
        Board::new(rect.width, rect.height, &self.pattern(rect, UNWATCHED).unwrap())
    }
}
