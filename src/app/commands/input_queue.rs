//! Holds back what is typed just after a key that moves the focus, until the focus has moved. Otherwise, in a slow
//! frame, the word that was meant for a search field would be taken for commands.

use std::collections::VecDeque;

use egui::{Event, Key};

use super::table::action_of;

/// A new panel is measured in one frame, and takes the focus in the next.
const FRAMES_TO_FOCUS: u8 = 2;

#[derive(Default)]
pub(crate) struct InputQueue {
    waiting: VecDeque<Event>,
    frames_to_wait: u8,
}

impl InputQueue {
    /// Takes the new events, and leaves in their place those that are for this frame.
    pub fn pace(&mut self, events: &mut Vec<Event>) {
        self.waiting.extend(events.drain(..));
        if self.frames_to_wait > 0 {
            self.frames_to_wait -= 1;
            return;
        }
        while let Some(event) = self.waiting.pop_front() {
            let is_last = moves_focus(&event);
            events.push(event);
            if is_last {
                // The letter that the same key has typed goes with it.
                events.extend(self.waiting.pop_front_if(|next| matches!(next, Event::Text(_))));
                self.frames_to_wait = FRAMES_TO_FOCUS;
                return;
            }
        }
    }

    pub fn wants_a_frame(&self) -> bool {
        self.frames_to_wait > 0 || !self.waiting.is_empty()
    }
}

fn moves_focus(event: &Event) -> bool {
    matches!(event, Event::Key { key: Key::Enter | Key::Escape | Key::Tab, pressed: true, repeat: false, .. })
        || action_of(event).is_some_and(|action| action.moves_focus())
}
