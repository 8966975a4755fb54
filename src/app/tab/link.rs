//! Keeps the tab that is beside the active one at its view and its time.

use super::world_tab::WorldTab;
use crate::life::{Generation, LAST_GENERATION};
use crate::world::Command;

#[derive(Default)]
pub(crate) struct Link {
    pub cameras: bool,
    pub time: bool,
    /// How many generations the follower is ahead. They keep the difference that they had when they were linked, since
    /// one might take for ever to reach the other.
    lead: Option<i128>,
    /// The leader's generation in the last frame.
    seen: Option<Generation>,
}

impl Link {
    /// Brings the follower to the leader's view and time, once a frame. Returns whether the leader should wait for it.
    pub(super) fn keep(&mut self, leader: &WorldTab, follower: &mut WorldTab) -> bool {
        if self.cameras && !leader.navigator.is_about_to_cut() {
            follower.navigator.mirror(leader.navigator.camera);
        }
        if !self.time {
            self.forget();
            return false;
        }
        let ours = &leader.status.time;
        let theirs = &follower.status.time;
        let ahead = |generation: Generation| i128::from(generation) - i128::from(ours.timeline.now);
        if follower.status.pace.is_running {
            follower.set_running(false);
        }
        // Going back to the start takes both there.
        if self.seen.replace(ours.timeline.now).is_some_and(|seen| seen != ours.start)
            && ours.timeline.now == ours.start
        {
            self.lead = Some(ahead(theirs.start));
        }
        let lead = *self.lead.get_or_insert(ahead(theirs.timeline.now));
        let goal =
            (i128::from(ours.timeline.now) + lead).clamp(theirs.start.into(), LAST_GENERATION.into()) as Generation;
        if goal != theirs.timeline.now && follower.status.backlog.is_empty && follower.is_idle() {
            follower.send(Command::Seek(goal));
        }
        follower.status.backlog.busy.is_some()
    }

    /// The follower takes the lead, and goes on as the leader was going.
    pub(super) fn hand_over(&mut self, leader: &WorldTab, follower: &mut WorldTab) {
        if self.time {
            follower.speed = leader.speed;
            follower.set_running(leader.status.pace.is_running);
            leader.set_running(false);
        }
        self.lead = self.lead.map(|lead| -lead);
        self.seen = None;
    }

    /// Forgets how the two were related, because one of them is another tab now.
    pub(super) fn forget(&mut self) {
        self.lead = None;
        self.seen = None;
    }
}
