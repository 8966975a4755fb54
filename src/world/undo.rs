//! The timelines that undo and redo go to.

use super::command::ChangeId;
use crate::life::Generation;

/// A run from its soup or load to the furthest generation that it reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Timeline {
    /// Its last change.
    pub tip: ChangeId,
    pub now: Generation,
    pub end: Generation,
}

#[derive(Clone, Copy)]
pub(super) struct UndoStep {
    pub leads_to: Timeline,
    /// For a group of commands, the generations at which it began and ended.
    pub group: Option<[Generation; 2]>,
}

/// The two stacks. The next step of each is its last.
#[derive(Default)]
pub(super) struct UndoStacks {
    pub undo: Vec<UndoStep>,
    pub redo: Vec<UndoStep>,
    /// The steps of undo that there were when the latest group began, and the timeline then.
    group_start: Option<(usize, Timeline)>,
}

impl UndoStacks {
    pub fn note_change(&mut self, before: Timeline, joins_the_last: bool) {
        if !joins_the_last {
            self.undo.push(UndoStep { leads_to: before, group: None });
        }
        self.redo.clear();
    }

    pub fn note_undo(&mut self, before: Timeline) {
        self.redo.extend(self.undo.pop().map(|step| UndoStep { leads_to: before, ..step }));
        self.group_start = None;
    }

    pub fn note_redo(&mut self, before: Timeline) {
        self.undo.extend(self.redo.pop().map(|step| UndoStep { leads_to: before, ..step }));
        self.group_start = None;
    }

    pub fn begin_group(&mut self, present: Timeline) {
        self.group_start = Some((self.undo.len(), present));
    }

    pub fn end_group(&mut self, present: Timeline) {
        let Some((steps, start)) = self.group_start else { return };
        self.undo.truncate(steps);
        if start != present {
            self.undo.push(UndoStep { leads_to: start, group: Some([start.now, present.now]) });
        }
    }
}
