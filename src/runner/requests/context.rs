//! All that a request can work on.

use std::sync::Arc;

use crate::analysis::HotSpotTour;
use crate::gpu::Gpu;
use crate::journal::Session;
use crate::runner::edits::{LineDrawer, Seeder};
use crate::runner::event::Event;
use crate::runner::files::Files;
use crate::runner::monitor::Monitor;
use crate::runner::outbox::Outbox;

pub(in crate::runner) struct RequestContext {
    pub session: Session,
    pub gpu: Arc<Gpu>,
    pub outbox: Arc<Outbox>,
    /// Events for the window. They go out with the next status.
    pub events: Vec<Event>,
    pub monitor: Monitor,
    pub files: Files,
    pub brush: LineDrawer,
    pub seeder: Seeder,
    pub tour: HotSpotTour,
}
