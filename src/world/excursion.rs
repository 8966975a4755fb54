//! Visits to other moments that are neither seen nor recorded.

use anyhow::Result;

use super::history::{History, Moment};
use super::playhead::Playhead;
use crate::engine::Inspect;
use crate::life::Generation;
use crate::support::Watch;

/// What [`World::excursion`](super::World::excursion) lends out.
pub(crate) struct Excursion<'a> {
    pub history: &'a History,
    pub(super) playhead: &'a mut Playhead,
    /// Whether the present is still to be copied before it is left, so that coming back is immediate.
    pub(super) must_keep_present: bool,
}

impl Excursion<'_> {
    /// Sets the cells to a moment, which may lie beyond the end of the timeline.
    pub fn visit(&mut self, moment: Moment, watch: Watch) -> Result<&mut dyn Inspect> {
        let playhead = &mut *self.playhead;
        let present = self.history.moment();
        if moment != present && std::mem::take(&mut self.must_keep_present) {
            playhead.keyframes.pin(&mut *playhead.engine, present);
        }
        playhead.visit(self.history, moment, watch)?;
        Ok(&mut *playhead.engine)
    }

    /// The earliest generation that is not worth avoiding as too slow to reach.
    pub fn earliest_within_reach(&self) -> Generation {
        if self.playhead.can_rewind() { self.history.start() } else { self.history.timeline().now }
    }
}
