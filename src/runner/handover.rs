//! What passes between the window and a runner when one starts or ends.

use super::beginning::Beginning;
use super::files::Files;
use super::status::Stage;
use crate::formats::ReadOptions;
use crate::journal::{Folder, Session};

/// A world and its files, as a runner takes them over and hands them back. Another runner can go on with them, on a new
/// device.
pub(crate) struct Handover {
    pub session: Session,
    /// `None` once the world has been opened.
    pub(super) beginning: Option<Beginning>,
    pub(super) files: Files,
}

impl Handover {
    /// With no `beginning`, the session has its world already. An unnamed journal is kept in `journals`.
    pub fn new(session: Session, beginning: Option<Beginning>, reading: ReadOptions, journals: Option<Folder>) -> Self {
        Self { session, beginning, files: Files::new(reading, journals) }
    }

    pub(super) fn stage(&self) -> Stage {
        if self.beginning.is_some() { Stage::Opening } else { Stage::Open }
    }
}
