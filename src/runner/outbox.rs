//! What the runner has to show, and how the window is woken to show it.

use std::sync::Arc;

use parking_lot::Mutex;

use super::event::Event;
use super::status::{Measured, Status};
use crate::life::Generation;
use crate::world::{ChangeId, History};

/// Asks the window for a frame, from any thread.
pub(crate) type Wake = Arc<dyn Fn() + Send + Sync>;

/// Shared by both threads. An event goes out with the status that it belongs to.
pub(super) struct Outbox {
    contents: Mutex<(Status, Vec<Event>)>,
    /// Called when there is something new to draw.
    pub wake: Wake,
}

impl Outbox {
    pub fn new(status: Status, wake: Wake) -> Self {
        Self { contents: Mutex::new((status, Vec::new())), wake }
    }

    pub fn status(&self) -> Status {
        self.contents.lock().0.clone()
    }

    pub fn take(&self) -> (Status, Vec<Event>) {
        let (status, events) = &mut *self.contents.lock();
        (status.clone(), std::mem::take(events))
    }

    /// Replaces the status and adds some events. Returns whether the window would look any different.
    pub fn publish(&self, status: Status, events: &mut Vec<Event>) -> bool {
        let essence = |of: &Status| {
            let Measured { count, present_count, fate, followed, pointed_at, selected, .. } = of.measured;
            let measured = (count, present_count, fate, followed, pointed_at, selected);
            let addresses = (Arc::as_ptr(&of.origin.about), of.measured.forecast.as_ref().map(Arc::as_ptr));
            (of.time.timeline, of.stage, of.pace.is_running, of.storage.keyframe_usage, measured, addresses)
        };
        let (shown, unheard) = &mut *self.contents.lock();
        let is_news = essence(&status) != essence(shown) || !events.is_empty();
        *shown = status;
        unheard.append(events);
        is_news
    }
}

/// The generations of a timeline's edits, which are listed again only when it changes.
#[derive(Default)]
pub(super) struct EditGenerations {
    listed_for: Option<ChangeId>,
    generations: Arc<[Generation]>,
}

impl EditGenerations {
    pub fn of(&mut self, history: &History) -> Arc<[Generation]> {
        let timeline = Some(history.timeline().tip);
        if self.listed_for != timeline {
            let mut generations: Vec<_> = history.edit_generations().collect();
            generations.dedup();
            *self = Self { listed_for: timeline, generations: generations.into() };
        }
        self.generations.clone()
    }
}
