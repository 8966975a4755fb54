//! Tabs that have been closed, while their journals are written out on other threads.

use std::time::Duration;

use super::resources::Resources;
use super::world_tab::WorldTab;
use crate::app::allocator::release_free_pages;
use crate::app::widgets::POLLING_INTERVAL;
use crate::journal::PastJournal;
use crate::runner::Event;
use crate::support::Background;

/// What is left of a tab.
pub(crate) struct Closed {
    pub journal: Option<PastJournal>,
    /// A message for each piece of work that was lost.
    pub failures: Vec<String>,
}

#[derive(Default)]
pub(crate) struct Closing(Vec<Background<Closed>>);

impl Closing {
    /// Starts closing a tab. Its unfinished work gets up to `timeout`.
    pub(super) fn add(&mut self, tab: Box<WorldTab>, timeout: Duration, resources: &Resources) {
        let gpu = resources.gpu.clone();
        self.0.push(Background::start(move || {
            let (handover, events) = tab.close(timeout);
            let path = handover.session.journal_path().map(ToOwned::to_owned);
            let unwritten = handover.session.close().err().map(|error| format!("{error:#}"));
            // Waiting hands the textures back to the driver.
            gpu.wait(None).ok();
            release_free_pages();
            let failure = |event| match event {
                Event::Error(message) | Event::Dropped { message, loses_work: true } => Some(message),
                _ => None,
            };
            let failures = events.into_iter().filter_map(failure).chain(unwritten).collect();
            Closed { journal: path.as_deref().and_then(PastJournal::at), failures }
        }));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The tabs that have finished closing. Call it once a frame.
    pub fn take_finished(&mut self, context: &egui::Context) -> Vec<Closed> {
        let finished = self.0.extract_if(.., |closing| closing.is_finished()).map(Background::result).collect();
        if !self.is_empty() {
            context.request_repaint_after_secs(POLLING_INTERVAL);
        }
        finished
    }

    pub fn wait(self) -> Vec<Closed> {
        self.0.into_iter().map(Background::result).collect()
    }
}
