//! What a renderer draws, and the slot through which it reaches another thread.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use anyhow::Result;
use parking_lot::{Condvar, Mutex};

use super::texture::{CellTextures, WakeLog};
use crate::gpu::Gpu;
use crate::life::{Generation, Grid, GridSize, Quadtree, Rect, Rule};

/// How long a hold waits for a viewer that missed the last picture.
const DRAW_TIMEOUT: Duration = Duration::from_millis(50);

/// The cells at one generation. It is valid until the engine next changes them.
#[derive(Clone)]
pub(crate) struct Frame {
    pub cells: FrameCells,
    /// The grid, with the size of the textures if there are any.
    pub extent: Grid,
    /// A rectangle that holds every live cell.
    pub area: Rect,
    pub rule: Rule,
    pub generation: Generation,
    /// Differs between any two frames that could look different.
    pub revision: u64,
    /// False while the cells pass through states that nobody asked to see, as in a seek.
    pub is_steady: bool,
    /// Whether it is known which cells do more than stand still or blink.
    pub shows_activity: bool,
}

impl Frame {
    /// The same frame with its whole area in textures. `earlier` is the last result, whose textures are used again if
    /// they can be.
    pub fn in_textures(&self, gpu: &Gpu, earlier: Option<Self>) -> Result<Self> {
        let FrameCells::Tree { tree, activity } = &self.cells else { return Ok(self.clone()) };
        let Rect { x, y, width, height } = self.area;
        let extent = Grid { size: GridSize::new(width as u64, height as u64)?, ..self.extent };
        let cells = match earlier.map(|earlier| (earlier.revision, earlier.cells)) {
            Some((revision, FrameCells::Textures(same))) if revision == self.revision => same.cells,
            earlier => {
                let unwanted = if let Some((_, FrameCells::Textures(old))) = earlier { Some(old.cells) } else { None };
                // The window must start at the corner of a leaf.
                let window = Rect::new(Quadtree::CENTRE, width, height);
                let by = Quadtree::CENTRE.offset(-x, -y);
                CellTextures::of_tree(
                    gpu,
                    unwanted,
                    [&tree.shifted(by)?, &activity.shifted(by)?],
                    window,
                    extent,
                    self.rule,
                )?
            }
        };
        let textures = TextureFrame { cells, cells_per_slice: u64::from(u32::MAX), wake_log: None };
        Ok(Self { cells: FrameCells::Textures(textures), extent, ..self.clone() })
    }
}

#[derive(Clone)]
#[expect(clippy::large_enum_variant, reason = "there are only ever a few frames")]
pub(crate) enum FrameCells {
    Textures(TextureFrame),
    Tree { tree: Quadtree, activity: Quadtree },
}

#[derive(Clone)]
pub(crate) struct TextureFrame {
    /// The two textures. The active cells are those in which they differ.
    pub cells: CellTextures,
    /// About how many cells the GPU reads in the time of one submission.
    pub cells_per_slice: u64,
    /// Which tiles have changed, while settled ones are being skipped.
    pub wake_log: Option<WakeLog>,
}

/// A revision that no frame of any engine has had.
pub(super) fn new_revision() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

struct OnShow {
    frame: Frame,
    /// The revision that a viewer drew last.
    drawn: Option<u64>,
    /// Whether the viewer last came during a hold, and so had to keep an older picture.
    was_missed: bool,
}

/// The frame on show. Its lock orders a viewer's submissions among the engine's.
pub(crate) struct FrameSlot {
    on_show: Mutex<OnShow>,
    was_drawn: Condvar,
}

impl FrameSlot {
    pub fn new(frame: Frame) -> Self {
        Self { on_show: Mutex::new(OnShow { frame, drawn: None, was_missed: false }), was_drawn: Condvar::new() }
    }

    /// For an engine: `change` submits the work that outdates the old frame, and returns the new one.
    pub(super) fn replace(&self, change: impl FnOnce() -> Frame) {
        let mut on_show = self.on_show.lock();
        on_show.frame = Frame { is_steady: on_show.frame.is_steady, ..change() };
    }

    /// For a viewer: whatever `draw` submits reads just the frame that it is given.
    pub fn draw<T>(&self, draw: impl FnOnce(&Frame) -> T) -> T {
        let mut on_show = self.on_show.lock();
        let drawn = draw(&on_show.frame);
        on_show.drawn = Some(on_show.frame.revision);
        on_show.was_missed = !on_show.frame.is_steady;
        self.was_drawn.notify_all();
        drawn
    }

    /// Whether a viewer has yet to draw the present cells.
    pub fn is_undrawn(&self) -> bool {
        let on_show = self.on_show.lock();
        on_show.was_missed || on_show.drawn != Some(on_show.frame.revision)
    }

    /// Asks viewers to keep their last picture. One that missed a picture in the last hold gets a
    /// moment to draw first, or a stream of holds could freeze it.
    pub fn hold(&self) {
        let mut on_show = self.on_show.lock();
        self.was_drawn.wait_while_for(
            &mut on_show,
            |on_show| on_show.was_missed && on_show.frame.is_steady,
            DRAW_TIMEOUT,
        );
        on_show.was_missed = false;
        on_show.frame.is_steady = false;
    }

    pub fn release(&self) {
        self.on_show.lock().frame.is_steady = true;
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::engine::Preferences;
    use crate::engine::testing::test_engine;
    use crate::support::UNWATCHED;

    #[test]
    fn a_viewer_sees_each_step_and_is_owed_the_picture_that_a_hold_kept_from_it() {
        let mut engine = test_engine();
        let slot = Arc::new(FrameSlot::new(engine.frame()));
        engine.configure(&Preferences { slot: Some(slot.clone()), ..Preferences::default() });
        let draw = || (slot.draw(|frame| (frame.generation, frame.is_steady)), slot.is_undrawn());
        assert_eq!(draw(), ((0, true), false));
        slot.hold();
        engine.step(1, UNWATCHED).unwrap();
        assert_eq!(draw(), ((1, false), true));
        slot.release();
        assert!(slot.is_undrawn());
        assert_eq!(draw(), ((1, true), false));
    }
}
