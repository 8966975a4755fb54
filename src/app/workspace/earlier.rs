//! The worlds that have no tab: those that were open last time, and all that have been closed.

use std::path::{Path, PathBuf};

use crate::app::commands::TabId;
use crate::app::settings::Settings;
use crate::app::tab::{Tab, Tabs};
use crate::journal::{Folder, PastJournal};
use crate::support::counted;

#[derive(Default)]
pub(crate) struct EarlierWorlds {
    /// The worlds that can be brought back, the latest first.
    pub worlds: Vec<PastJournal>,
    /// The tabs of the last window, from the left, until they are brought back.
    last_time: Vec<PastJournal>,
    last_active: Option<PathBuf>,
    /// The journals of the tabs that this window has closed, with their names. The latest is last.
    closed: Vec<(PathBuf, String)>,
    /// The tab that the window opened on by itself, if it did.
    pub(super) uninvited: Option<TabId>,
}

/// Journals with their names, and which of them to show.
pub(super) struct Reopening {
    pub tabs: Vec<(PathBuf, String)>,
    pub active: Option<PathBuf>,
}

impl EarlierWorlds {
    /// Finds the earlier worlds, and deletes the oldest journals of those that have no edits.
    pub fn find(journals: Option<&Folder>, settings: &Settings) -> Self {
        let listed = if settings.open_tabs.is_empty() { settings.last_journal.as_slice() } else { &settings.open_tabs };
        let paths = Vec::from_iter(listed.iter().map(PathBuf::from));
        let last_time = Vec::from_iter(paths.iter().filter_map(|path| PastJournal::at(path)));
        let worlds = [last_time.clone(), journals.map(|folder| folder.tidy(&paths)).unwrap_or_default()].concat();
        Self { worlds, last_time, last_active: settings.last_journal.as_ref().map(PathBuf::from), ..Self::default() }
    }

    /// Notes the open tabs for the next start. Last time's stay there while the window has only the soup that it opened on.
    pub(super) fn store_in(&self, settings: &mut Settings, tabs: &Tabs) {
        let is_uninvited = |tab: &Tab| Some(tab.id) == self.uninvited && tab.is_only_soups();
        if self.last_time.is_empty() || !tabs.list.iter().all(is_uninvited) {
            let journal = |tab: &Tab| tab.journal()?.to_str().map(str::to_owned);
            settings.open_tabs = tabs.list.iter().filter_map(journal).collect();
            settings.last_journal = tabs.active().and_then(journal).or(settings.last_journal.take());
        }
    }

    /// What bringing last time's tabs back would bring.
    pub(super) fn offer(&self) -> Option<String> {
        match &self.last_time[..] {
            [] => None,
            [only] => Some(only.summary.clone()),
            [first, others @ ..] => Some(format!("{} and {}", first.name, counted(others.len() as u64, "other tab"))),
        }
    }

    pub(super) fn note_closing(&mut self, journal: PathBuf, name: String) {
        self.closed.push((journal, name));
    }

    pub(super) fn note_closed(&mut self, world: PastJournal) {
        self.worlds.retain(|known| known.path != world.path);
        self.worlds.insert(0, world);
    }

    pub(super) fn name_of(&self, journal: &Path) -> Option<String> {
        self.worlds.iter().find(|world| world.path == journal).map(|world| world.name.clone())
    }

    /// Drops the worlds that have a tab again. Call it once a frame.
    pub(super) fn forget_open(&mut self, tabs: &Tabs) {
        let has_no_tab = |path: &Path| !tabs.list.iter().any(|tab| tab.journal() == Some(path));
        self.worlds.retain(|world| has_no_tab(&world.path));
        self.last_time.retain(|world| has_no_tab(&world.path));
        self.closed.retain(|(path, _)| has_no_tab(path));
    }

    /// The tab that was closed last, or else all of last time's, or else the latest world.
    pub(super) fn take_latest(&mut self) -> Reopening {
        let named = |world: &PastJournal| (world.path.clone(), world.name.clone());
        if self.closed.is_empty() && !self.last_time.is_empty() {
            return self.take_last_time();
        }
        Reopening { tabs: Vec::from_iter(self.closed.pop().or(self.worlds.first().map(named))), active: None }
    }

    pub(super) fn take_last_time(&mut self) -> Reopening {
        Reopening {
            tabs: self.last_time.drain(..).map(|world| (world.path, world.name)).collect(),
            active: self.last_active.take(),
        }
    }
}
