//! What a viewer on another thread may draw, and the lock that orders its frames among the engine's passes.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::CellTextures;
use crate::life::{Generation, Rule};

/// How long the engine holds back so that a viewer sees the last finished state.
const DRAW_TIMEOUT: Duration = Duration::from_millis(50);

#[derive(Clone)]
pub(crate) struct Frame {
    pub cells: CellTextures,
    pub rule: Rule,
    pub generation: Generation,
    /// Rises with every change.
    pub revision: u64,
    /// False while the cells pass through states that nobody asked to see, as in a seek.
    pub is_steady: bool,
    /// About how many cells the GPU reads in the time of one submission.
    pub cells_per_slice: u64,
    /// The last revision that a viewer drew, if there is a viewer.
    pub drawn: Option<u64>,
}

impl Frame {
    pub(super) fn update(&mut self, cells: &CellTextures, rule: Rule, generation: Generation) {
        (self.cells, self.rule, self.generation) = (cells.clone(), rule, generation);
        self.revision += 1;
    }
}

pub(crate) struct FrameSlot {
    frame: Mutex<Frame>,
    was_drawn: Condvar,
}

impl FrameSlot {
    pub(super) fn new(cells: CellTextures, rule: Rule) -> Self {
        let frame =
            Frame { cells, rule, generation: 0, revision: 0, is_steady: true, cells_per_slice: 1 << 28, drawn: None };
        Self { frame: Mutex::new(frame), was_drawn: Condvar::new() }
    }

    /// While the guard lives the engine submits nothing, so a frame that is submitted under it
    /// reads just what it describes.
    pub fn lock(&self) -> MutexGuard<'_, Frame> {
        self.frame.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether a viewer has yet to draw the present cells.
    pub fn is_undrawn(&self) -> bool {
        let frame = self.lock();
        frame.drawn != Some(frame.revision)
    }

    pub fn mark_drawn(&self, mut frame: MutexGuard<'_, Frame>) {
        frame.drawn = Some(frame.revision);
        self.was_drawn.notify_all();
    }

    /// Asks viewers to keep their last picture. It first lets them catch up, or a stream of
    /// commands would freeze that picture.
    pub fn hold(&self) {
        let is_behind = |frame: &mut Frame| frame.is_steady && frame.drawn.is_some_and(|drawn| drawn < frame.revision);
        let waited = self.was_drawn.wait_timeout_while(self.lock(), DRAW_TIMEOUT, is_behind);
        waited.unwrap_or_else(PoisonError::into_inner).0.is_steady = false;
    }

    pub fn release(&self) {
        let mut frame = self.lock();
        frame.revision += u64::from(!frame.is_steady);
        frame.is_steady = true;
    }
}
