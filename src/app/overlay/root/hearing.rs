//! Passes the runner's events on to the parts that they concern.

use super::Overlay;
use crate::app::overlay::action::{PanelKind, Tool};
use crate::app::overlay::navigator::Framing;
use crate::app::overlay::notices::NoticeKind;
use crate::runner::{Event, Speed};

impl Overlay {
    pub fn hear(&mut self, event: Event) {
        match event {
            Event::Note(text) => self.notices.add(text, NoticeKind::Note),
            Event::Dropped { message, loses_work: false } => self.notices.add(message, NoticeKind::Note),
            Event::Error(text) | Event::Dropped { message: text, .. } => {
                // Nobody could read it if the window went.
                self.quitting.call_off();
                self.panels.flights.unchecked = None;
                self.notices.add(text, NoticeKind::Error);
            }
            Event::Copied(text) => self.copied = Some(text),
            Event::Floating(pattern) => self.float(pattern),
            Event::Lifted(rect, cells) => self.editor.take_lifted(rect, cells),
            Event::Picked(state) => {
                self.editor.tool = Tool::Draw;
                if state > 0 {
                    self.editor.state = state;
                }
            }
            Event::FoundArchive(path) => {
                self.panels.browse.enter(path);
                self.panels.toggle(PanelKind::Browse, true);
            }
            Event::NotMoved(rect) | Event::Selected(rect) => self.editor.selection = Some(rect),
            Event::UsedFile(path) => {
                self.panels.file.note_file(&path);
                self.panels.browse.note_file(&path);
            }
            Event::Replaced => {
                self.notices.withdraw_undo();
                self.notices.add("That pattern has replaced the world.".to_owned(), NoticeKind::Undoable);
            }
            Event::Loaded(bounds) => {
                // Another pattern may be gone in a moment at the last one's step.
                self.speed = self.speed.min(Speed::FULL);
                self.editor.floating.take_if(|floating| floating.lifted_from.is_some());
                self.editor.selection = None;
                self.navigator.cut_to(bounds.map_or(Framing::Opening, Framing::Pattern));
            }
            Event::Resumed(camera, left) => {
                self.editor.selection = None;
                self.notices.offer = None;
                self.navigator.cut_to(camera.map_or(Framing::Opening, Framing::Exactly));
                if let Some(left) = left {
                    self.panels.file.note_left(left);
                }
            }
            Event::HotSpot(cell) => self.navigator.fly_to(Framing::Spot(cell)),
            Event::Identified(sighting) => self.explorer.sighting = sighting,
            Event::Counted(census) => self.explorer.set_census(census),
            Event::Picture(picture) => self.panels.world.soup.set_picture(picture),
            Event::Verified(cells) => {
                self.panels.frames.verified = Some(cells);
                self.panels.flights.cells_were_checked();
            }
        }
    }
}
