//! Opens, shows, closes and brings back tabs.

use std::path::PathBuf;
use std::time::Duration;

use super::earlier::{EarlierWorlds, Reopening};
use super::opening::{blank_plane, open};
use crate::app::commands::{Actions, TabAction, TabId};
use crate::app::search::SearchTab;
use crate::app::tab::{Content, PendingWorld, Resources, Tab, Tabs};
use crate::life::Rule;
use crate::runner::Beginning;

pub(super) struct TabHandler<'a> {
    pub tabs: &'a mut Tabs,
    pub earlier: &'a mut EarlierWorlds,
    pub resources: &'a Resources,
    /// The rule for a new tab.
    pub rule: Rule,
    pub actions: &'a mut Actions,
}

impl TabHandler<'_> {
    pub fn act(&mut self, tab_action: TabAction) {
        let tabs = &mut *self.tabs;
        match tab_action {
            TabAction::New => open(tabs, blank_plane(self.rule), Some("Untitled".to_owned())),
            TabAction::Open(beginning) => {
                let name = if let Beginning::Journal(path) = &*beginning { self.earlier.name_of(path) } else { None };
                open(tabs, PendingWorld::paused(*beginning), name)
            }
            TabAction::OpenAt(beginning, visits) => {
                open(tabs, PendingWorld { visits, ..PendingWorld::paused(*beginning) }, None)
            }
            TabAction::NewSearch => {
                let search = SearchTab::new(self.rule, self.resources.searches.clone());
                let id = tabs.add("Soup search".to_owned(), Content::Search(Box::new(search))).id;
                tabs.show(id);
            }
            TabAction::Close(_) => unreachable!("that waits until the tab's work is safe"),
            TabAction::PutAway(id) => self.put_away(id),
            TabAction::Show(id) => tabs.show(id),
            TabAction::Step(places) => tabs.step(places),
            TabAction::Move(id, place_of) => tabs.move_to(id, place_of),
            TabAction::Reopen => self.reopen(EarlierWorlds::take_latest),
            TabAction::Restore => self.reopen(EarlierWorlds::take_last_time),
            TabAction::ToggleSideBySide if tabs.in_view().len() > 1 => tabs.show_beside(None),
            TabAction::ToggleSideBySide if tabs.previous_world().is_none() => {
                self.actions.note("Open another tab first.")
            }
            TabAction::ToggleSideBySide => tabs.show_beside(tabs.previous_world()),
            TabAction::ShowBeside(id) => tabs.show_beside(Some(id)),
            TabAction::ToggleLinkedCameras => tabs.link.cameras ^= true,
            TabAction::ToggleLinkedTime => tabs.link.time ^= true,
            TabAction::ShowBenchmark | TabAction::RunBenchmark => {
                let known = tabs.list.iter().find(|tab| matches!(tab.content, Content::Benchmark)).map(|tab| tab.id);
                let id = known.unwrap_or_else(|| tabs.add("Benchmark".to_owned(), Content::Benchmark).id);
                tabs.show(id);
            }
        }
    }

    /// Brings tabs back. Only the one that is shown is opened now. They take the place of a soup that nobody asked for.
    fn reopen(&mut self, take: fn(&mut EarlierWorlds) -> Reopening) {
        let Reopening { tabs: journals, active } = take(self.earlier);
        let mut shown = None;
        for (path, name) in journals {
            let is_active = active.as_ref() == Some(&path);
            let id = self.tabs.add(name, Content::Pending(Box::new(PendingWorld::paused(Beginning::Journal(path))))).id;
            shown = if is_active { Some(id) } else { shown.or(Some(id)) };
        }
        let Some(shown) = shown else { return self.actions.note("There is no earlier world.") };
        self.tabs.show(shown);
        let is_unwanted = |id: &TabId| active.is_some() && self.tabs.get(*id).is_some_and(Tab::is_only_soups);
        if let Some(id) = self.earlier.uninvited.filter(is_unwanted) {
            self.close(id);
        }
    }

    /// Opens a file, in the place of the active tab if that is of a file which has only been looked at.
    pub fn turn_to(&mut self, path: PathBuf) {
        let is_only_looked_at = |tab: &&Tab| {
            !tab.has_changes()
                && tab.world().is_some_and(|world| !world.is_open() || world.status.files.opened_name.is_some())
        };
        let before = self.tabs.active().filter(is_only_looked_at).map(|tab| tab.id);
        open(self.tabs, PendingWorld::paused(Beginning::File(path)), None);
        if let Some(before) = before.filter(|&before| before != self.tabs.active_id()) {
            self.tabs.move_to(self.tabs.active_id(), before);
            self.close(before);
        }
    }

    /// Closes a tab so that one key brings it back.
    pub fn put_away(&mut self, id: TabId) {
        if let Some((tab, journal)) = self.tabs.get(id).and_then(|tab| Some((tab, tab.journal()?))) {
            self.earlier.note_closing(journal.to_owned(), tab.title());
            if tab.has_changes() {
                self.actions.note(format!("{} is kept under Patterns, Recent.", tab.title()));
            }
        }
        self.close(id);
    }

    /// Closes a tab without asking. If it was the last, an empty one takes its place.
    pub fn close(&mut self, id: TabId) {
        self.tabs.close(id, Duration::ZERO, self.resources);
        if self.tabs.list.is_empty() {
            self.act(TabAction::New);
        }
    }
}
