//! The tabs of a window: which there are, which are in view, and how they share the memory.

use std::path::Path;
use std::time::Duration;

use egui::Context;

use super::closing::{Closed, Closing};
use super::link::Link;
use super::resources::Resources;
use super::world_tab::{FrameConditions, WorldTab};
use crate::app::commands::TabId;
use crate::app::search::SearchTab;
use crate::app::widgets::POLLING_INTERVAL;
use crate::engine::{Sharing, memory_needed};
use crate::journal::Session;
use crate::life::Point;
use crate::runner::{Beginning, Event, Handover};
use crate::search::Appearance;
use crate::world::Change;

/// Of the budget for keyframes, the hidden tabs together have one part in so many.
const HIDDEN_SHARE: u64 = 4;

pub(crate) struct Tab {
    pub id: TabId,
    pub content: Content,
    /// The tab that a soup was asked for in, which undoing that goes back to.
    pub made_from: Option<TabId>,
    /// The title, until its world is open and has a name.
    pub name: String,
    /// Whether it began as a soup.
    began_as_soup: bool,
}

pub(crate) enum Content {
    Pending(Box<PendingWorld>),
    World(Box<WorldTab>),
    Search(Box<SearchTab>),
    Benchmark,
}

/// A world that is opened once its tab is in view, and other tabs have made room. Until then it costs nothing.
pub(crate) struct PendingWorld {
    pub beginning: Beginning,
    pub is_running: bool,
    /// Whether a pattern's own commands can set it running.
    pub may_start_itself: bool,
    /// The view starts on the whole grid, and closes in on this place.
    pub glides_to: Option<Point>,
    /// The world goes there once it is open.
    pub visits: Option<Appearance>,
}

impl PendingWorld {
    pub fn paused(beginning: Beginning) -> Self {
        Self { beginning, is_running: false, may_start_itself: true, glides_to: None, visits: None }
    }

    /// The GPU memory that it will need, as far as that is known.
    pub fn bytes(&self) -> u64 {
        match &self.beginning {
            Beginning::Change { first: Change::Soup { grid, rule, .. }, .. } if !grid.is_open() => {
                memory_needed(grid.size, *rule)
            }
            _ => 0,
        }
    }

    fn start(&self, resources: &Resources) -> WorldTab {
        let session = Session::new(Box::new(resources.engines.engine_on(resources.gpu.clone())));
        let handover =
            Handover::new(session, Some(self.beginning.clone()), resources.reading.clone(), resources.journals.clone());
        let mut tab = WorldTab::start(resources, handover, self.is_running);
        tab.may_start_itself = self.may_start_itself;
        tab.visits = self.visits;
        if let Some(place) = self.glides_to {
            tab.navigator.glide_to(place);
        }
        tab
    }
}

impl Tab {
    pub fn world(&self) -> Option<&WorldTab> {
        if let Content::World(world) = &self.content { Some(world) } else { None }
    }

    pub fn world_mut(&mut self) -> Option<&mut WorldTab> {
        if let Content::World(world) = &mut self.content { Some(world) } else { None }
    }

    pub fn search_mut(&mut self) -> Option<&mut SearchTab> {
        if let Content::Search(search) = &mut self.content { Some(search) } else { None }
    }

    /// Whether it has a world, or will have once it is shown.
    pub fn is_for_a_world(&self) -> bool {
        matches!(self.content, Content::World(_) | Content::Pending(_))
    }

    pub fn title(&self) -> String {
        self.world().filter(|world| world.is_open()).map_or_else(|| self.name.clone(), |world| world.status.name())
    }

    pub fn has_changes(&self) -> bool {
        self.world().is_some_and(|world| world.status.files.has_changes)
    }

    /// Whether another soup can take the place of its world with nothing lost.
    pub fn is_only_soups(&self) -> bool {
        let is_untouched = |world: &WorldTab| world.status.origin.is_only_soups && !world.status.backlog.holds_work;
        self.began_as_soup && self.world().is_some_and(is_untouched)
    }

    pub fn journal(&self) -> Option<&Path> {
        match &self.content {
            Content::World(world) => world.status.files.journal.as_deref(),
            Content::Pending(pending) if let Beginning::Journal(path) = &pending.beginning => Some(path),
            _ => None,
        }
    }
}

#[derive(Default)]
pub(crate) struct Tabs {
    pub list: Vec<Tab>,
    /// The active tab is last, and before it the one that was active before.
    visited: Vec<TabId>,
    /// The tab that is in view beside the active one.
    beside: Option<TabId>,
    is_active_on_the_right: bool,
    pub link: Link,
    pub closing: Closing,
    made: u64,
}

impl Tabs {
    pub fn get(&self, id: TabId) -> Option<&Tab> {
        self.list.iter().find(|tab| tab.id == id)
    }

    pub fn get_mut(&mut self, id: TabId) -> Option<&mut Tab> {
        self.list.iter_mut().find(|tab| tab.id == id)
    }

    pub fn active_id(&self) -> TabId {
        self.visited.last().copied().unwrap_or_default()
    }

    pub fn active(&self) -> Option<&Tab> {
        self.get(self.active_id())
    }

    pub fn world(&self) -> Option<&WorldTab> {
        self.active()?.world()
    }

    /// The active world, once it has been opened.
    pub fn open_world(&self) -> Option<&WorldTab> {
        self.world().filter(|world| world.is_open())
    }

    pub fn shows_benchmark(&self) -> bool {
        self.active().is_some_and(|tab| matches!(tab.content, Content::Benchmark))
    }

    pub fn world_mut(&mut self) -> Option<&mut WorldTab> {
        self.get_mut(self.active_id())?.world_mut()
    }

    pub fn search_mut(&mut self) -> Option<&mut SearchTab> {
        self.get_mut(self.active_id())?.search_mut()
    }

    pub fn worlds(&self) -> impl Iterator<Item = &WorldTab> {
        self.list.iter().filter_map(Tab::world)
    }

    /// The tabs that are in view, from the left. A search or the benchmark has the window to itself.
    pub fn in_view(&self) -> Vec<TabId> {
        let is_world = |id: &TabId| self.get(*id).is_some_and(Tab::is_for_a_world);
        match self.beside.filter(|beside| is_world(beside) && is_world(&self.active_id())) {
            Some(beside) if self.is_active_on_the_right => vec![beside, self.active_id()],
            Some(beside) => vec![self.active_id(), beside],
            None => vec![self.active_id()],
        }
    }

    /// Adds a tab at the end of the row, without showing it.
    pub fn add(&mut self, name: String, content: Content) -> &mut Tab {
        self.made += 1;
        let is_soup = |pending: &PendingWorld| {
            !matches!(
                pending.beginning,
                Beginning::File(_) | Beginning::Clipboard(_) | Beginning::Change { first: Change::Load(_), .. }
            )
        };
        let began_as_soup = matches!(&content, Content::Pending(pending) if is_soup(pending));
        self.visited.insert(0, TabId(self.made));
        self.list.push_mut(Tab { id: TabId(self.made), content, made_from: None, name, began_as_soup })
    }

    /// Makes a tab the active one. If it is not in view, it takes the place of the active one.
    pub fn show(&mut self, id: TabId) {
        let before = self.active_id();
        if id == before || self.get(id).is_none() {
            return;
        } else if self.beside == Some(id) {
            if let Some((link, leader, follower)) = self.pair() {
                link.hand_over(leader, follower);
            }
            self.beside = Some(before);
            self.is_active_on_the_right = !self.is_active_on_the_right;
        } else {
            self.link.forget();
        }
        self.visited.retain(|&visited| visited != id);
        self.visited.push(id);
    }

    pub fn step(&mut self, places: isize) {
        let now = self.list.iter().position(|tab| tab.id == self.active_id()).unwrap_or(0);
        self.show(self.list[(now as isize + places).rem_euclid(self.list.len() as isize) as usize].id);
    }

    pub fn move_to(&mut self, id: TabId, place_of: TabId) {
        if let [Some(from), Some(to)] = [id, place_of].map(|id| self.list.iter().position(|tab| tab.id == id)) {
            let tab = self.list.remove(from);
            self.list.insert(to, tab);
        }
    }

    /// Shows a tab beside the active one, in the order of the row. `None` leaves the active tab alone in view.
    pub fn show_beside(&mut self, id: Option<TabId>) {
        self.beside = id.filter(|&id| id != self.active_id());
        let place = |id: Option<TabId>| self.list.iter().position(|tab| Some(tab.id) == id);
        self.is_active_on_the_right = place(self.beside) < place(Some(self.active_id()));
        self.link.forget();
    }

    /// The world that was active last before this one.
    pub fn previous_world(&self) -> Option<TabId> {
        let is_world = |id: &&TabId| self.get(**id).is_some_and(Tab::is_for_a_world);
        self.visited.iter().rev().skip(1).find(is_world).copied()
    }

    /// The tab that the active one was made from, if that is a soup with nothing left to undo.
    pub fn undoes_to(&self) -> Option<TabId> {
        let tab = self.active().filter(|tab| tab.is_only_soups())?;
        tab.made_from.filter(|&source| {
            self.get(source).is_some() && tab.world().is_some_and(|world| !world.status.time.can_undo)
        })
    }

    /// Closes a tab. Its unfinished work gets up to `timeout`.
    pub fn close(&mut self, id: TabId, timeout: Duration, resources: &Resources) {
        let Some(tab) = self.list.extract_if(.., |tab| tab.id == id).next() else { return };
        let was_active = id == self.active_id();
        self.visited.retain(|&visited| visited != id);
        if let Some(beside) = self.beside.take_if(|beside| was_active || *beside == id).filter(|&beside| beside != id) {
            self.show(beside);
        }
        if let Content::World(world) = tab.content {
            self.closing.add(world, timeout, resources);
        }
    }

    /// Closes them all, and waits for that.
    pub fn close_all(mut self, timeout: Duration, resources: &Resources) -> Vec<Closed> {
        while let Some(id) = self.list.last().map(|tab| tab.id) {
            self.close(id, timeout, resources);
        }
        self.closing.wait()
    }

    /// Rebuilds every world on the device that `resources` now has. Returns the last events of the old one.
    pub fn move_to_device(&mut self, resources: &Resources) -> Vec<Event> {
        let mut events = Vec::new();
        for tab in &mut self.list {
            tab.content = match std::mem::replace(&mut tab.content, Content::Benchmark) {
                Content::World(world) => {
                    let (moved, last) = world.moved_to(resources);
                    events.extend(last);
                    Content::World(Box::new(moved))
                }
                other => other,
            };
        }
        events
    }

    /// Opens the worlds that are in view. One waits while a journal is still being closed, and while keyframes take the
    /// memory that it needs.
    pub fn start_pending(&mut self, resources: &Resources) {
        let can_make_room =
            self.worlds().any(|world| world.status.storage.keyframe_usage.0 > 0 && world.status.backlog.is_empty);
        let is_closing = !self.closing.is_empty();
        for id in self.in_view() {
            let Some(Tab { content, .. }) = self.get_mut(id) else { continue };
            let Content::Pending(pending) = content else { continue };
            let is_short = pending.bytes() > 0
                && resources.gpu.poll(wgpu::PollType::Poll).is_ok()
                && pending.bytes() > resources.gpu.memory.free();
            let needs_closing = is_short || matches!(pending.beginning, Beginning::Journal(_));
            let must_wait = (is_short && can_make_room) || (needs_closing && is_closing);
            if !must_wait {
                *content = Content::World(Box::new(pending.start(resources)));
            }
        }
    }

    /// Ends the frame for each world, and gives each its share of the budget in `whole`.
    pub fn end_frame(&mut self, context: &Context, whole: FrameConditions, resources: &Resources) {
        let must_wait = self.pair().is_some_and(|(link, leader, follower)| link.keep(leader, follower));
        let in_view = self.in_view();
        let active = self.active_id();
        let is_making_room =
            self.list.iter().any(|tab| in_view.contains(&tab.id) && matches!(tab.content, Content::Pending(_)));
        if is_making_room {
            context.request_repaint_after_secs(POLLING_INTERVAL);
        }
        let is_short = self.list.iter().any(|tab| {
            matches!(&tab.content, Content::Pending(pending) if in_view.contains(&tab.id) && pending.bytes() > resources.gpu.memory.free())
        });
        let budget = if is_short { 0 } else { whole.keyframe_budget };
        let hidden = self.list.iter().filter(|tab| tab.world().is_some() && !in_view.contains(&tab.id)).count() as u64;
        let for_the_hidden = if hidden > 0 { budget / HIDDEN_SHARE } else { 0 };
        for tab in &mut self.list {
            let (sharing, keyframe_budget) = match in_view.len() {
                _ if !in_view.contains(&tab.id) => (Sharing::Hidden, for_the_hidden / hidden.max(1)),
                1 => (Sharing::Alone, budget - for_the_hidden),
                _ => (Sharing::SideBySide, (budget - for_the_hidden) / 2),
            };
            let is_held = tab.id == active && (whole.is_held || must_wait);
            if let Some(world) = tab.world_mut() {
                world.end_frame(context, FrameConditions { sharing, keyframe_budget, is_held, ..whole }, resources);
            }
        }
    }

    /// The active world and the one beside it, once both are open.
    fn pair(&mut self) -> Option<(&mut Link, &mut WorldTab, &mut WorldTab)> {
        let places = [self.active_id(), self.beside?].map(|id| self.list.iter().position(|tab| tab.id == id));
        let [leader, follower] = self.list.get_disjoint_mut([places[0]?, places[1]?]).ok()?;
        let [leader, follower] = [leader, follower].map(|tab| tab.world_mut().filter(|world| world.is_open()));
        Some((&mut self.link, leader?, follower?))
    }
}
