//! What is known of a request without carrying it out.

use crate::life::Rect;

/// What a request means to the user, which decides what happens while it waits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::runner) enum Effect {
    /// Goes to another generation, and so pauses the world.
    MovesTime,
    /// Changes or saves the cells that were seen. Losing it would lose the user's work.
    KeepsWork,
    /// Reads the cells that were seen.
    Looks,
    /// Keeps something that does not depend on the generation.
    KeepsFigures,
    /// Depends on no cells, and can be asked for again.
    Other,
}

impl Effect {
    /// Whether dropping it would lose something that the user made or asked to keep.
    pub fn keeps(self) -> bool {
        matches!(self, Self::KeepsWork | Self::KeepsFigures)
    }
}

/// What the user is told of a request while it waits, or if it is not done.
pub(in crate::runner) struct RequestInfo {
    /// The words on the progress bar, and in the list of what waits.
    pub label: String,
    pub effect: Effect,
    /// If the request moves cells, where they are now.
    pub moved_from: Option<Rect>,
}

impl RequestInfo {
    pub(super) fn new(label: impl Into<String>, effect: Effect) -> Self {
        Self { label: label.into(), effect, moved_from: None }
    }
}
