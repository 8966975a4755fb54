//! A world together with its journal.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::entry::{Bookmark, Entry};
use super::health::Health;
use super::snapshots::{Restored, SnapshotSchedule, restore, take_snapshot};
use super::store::{Store, Stored};
use super::writer::Journal;
use crate::engine::Engine;
use crate::support::Watch;
use crate::world::{Change, History, World};

/// How a session starts.
#[expect(clippy::large_enum_variant, reason = "it is used up as soon as it is made")]
pub(crate) enum Opening {
    /// A new world from a soup or a load, with an empty journal if one is to be kept.
    New(Change, Option<Store>),
    Resume(Box<Stored>),
}

pub(crate) struct Session {
    pub world: World,
    journal: Option<Journal>,
    schedule: SnapshotSchedule,
    health: Arc<Health>,
}

impl Session {
    pub fn new(engine: Box<dyn Engine>) -> Self {
        let world = World::new(engine);
        Self { schedule: SnapshotSchedule::after(None, &world), world, journal: None, health: Arc::default() }
    }

    /// Replaces the world and its journal; after an error both are as they were. A resumed world is
    /// left at its latest snapshot, for [`World::catch_up`]. Returns what the user should be told.
    pub fn open(&mut self, opening: Opening, watch: Watch) -> Result<Vec<String>> {
        // Closing that journal would lose the commands that wait for it.
        if let Some(trouble) = self.health.trouble() {
            bail!("this world cannot be left while it is not safe: {trouble}");
        }
        let mut notes = Vec::new();
        match opening {
            Opening::New(first, mut store) => self.begin(&first, &mut store, watch)?,
            Opening::Resume(stored) => {
                let Stored { store, history, .. } = *stored;
                let restored = self.restore(Some(history), Some(&store), watch);
                if restored.with_context(|| format!("cannot resume {}", store.path().display()))?.passed_over_damage {
                    notes.push(
                        "A damaged snapshot in the journal was passed over; its commands give the same world."
                            .to_owned(),
                    );
                }
                let now = self.world.history().timeline().now;
                self.keep_in(Some(Journal::start(store, Some(now), self.health.clone())));
            }
        }
        Ok(notes)
    }

    /// Opens a new world. The store is taken only once that has worked, so that the caller can try again.
    pub fn begin(&mut self, first: &Change, store: &mut Option<Store>, watch: Watch) -> Result<()> {
        self.world.begin(first.clone(), watch)?;
        self.schedule = SnapshotSchedule::after(None, &self.world);
        let journal = store.take().map(|store| Journal::start(store, None, self.health.clone()));
        if let Some(journal) = &journal {
            journal.send(Entry::Command(first.clone().into(), self.world.generation()));
        }
        self.keep_in(journal);
        Ok(())
    }

    fn keep_in(&mut self, journal: Option<Journal>) {
        self.journal = journal;
        self.world.set_listener(self.journal.as_ref().map(Journal::listener));
    }

    /// Gives a world whose engine was replaced its cells again, and leaves it as `open` does.
    pub fn reload(&mut self, watch: Watch) -> Result<()> {
        let Some(journal) = self.journal.take() else { return self.restore(None, None, watch).map(drop) };
        let (journal, restored) = journal.lend_store(|store| self.restore(None, Some(store), watch));
        self.world.set_listener(Some(journal.listener()));
        self.journal = Some(journal);
        restored.map(drop)
    }

    pub fn journal_path(&self) -> Option<&Path> {
        self.journal.as_ref().map(Journal::path)
    }

    pub fn health(&self) -> &Arc<Health> {
        &self.health
    }

    pub fn bookmark(&self, bookmark: Bookmark) {
        if let Some(journal) = &self.journal {
            journal.send(Entry::Bookmark(bookmark));
        }
    }

    pub fn snapshot_if_due(&mut self, watch: Watch) -> Result<()> {
        if self.journal.is_some() && self.schedule.is_due(&mut self.world, watch)? {
            self.take_snapshot(watch)?;
        }
        Ok(())
    }

    /// Writes out the rest of the journal, and says if that failed.
    pub fn close(mut self) -> Result<()> {
        let Some(journal) = self.journal.take() else { return Ok(()) };
        self.schedule.close(&mut self.world, &journal);
        journal.close()
    }

    pub(super) fn take_snapshot(&mut self, watch: Watch) -> Result<()> {
        if let Some(journal) = &self.journal {
            take_snapshot(&mut self.world, journal, watch)?;
            self.schedule = SnapshotSchedule::after(self.world.playhead().at(), &self.world);
        }
        Ok(())
    }

    fn restore(&mut self, history: Option<History>, store: Option<&Store>, watch: Watch) -> Result<Restored> {
        let restored = self.world.reload(history, |playhead, history| restore(playhead, history, store, watch))?;
        self.schedule = SnapshotSchedule::after(restored.snapshot, &self.world);
        Ok(restored)
    }
}
