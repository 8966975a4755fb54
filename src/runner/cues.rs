//! The generations at which a pattern's own commands pause it, or start it again.

use std::sync::Arc;

use crate::formats::{About, Presentation};
use crate::life::Generation;
use crate::world::History;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cue {
    Stop,
    Loop,
}

#[derive(Default)]
pub(super) struct Cues {
    /// What they were read from.
    about: Arc<About>,
    presentation: Presentation,
}

impl Cues {
    /// The first after the present, with its generation.
    pub fn next(&mut self, history: &History) -> Option<(Generation, Cue)> {
        if !Arc::ptr_eq(&self.about, &history.about()) {
            *self = Self { about: history.about(), presentation: Presentation::of(&history.about()) };
        }
        let all = [(self.presentation.stops_at, Cue::Stop), (self.presentation.loops_at, Cue::Loop)];
        let timed = all.into_iter().filter_map(|(after, cue)| Some((history.start().checked_add(after?)?, cue)));
        timed.filter(|&(generation, _)| generation > history.timeline().now).min_by_key(|&(generation, _)| generation)
    }
}
