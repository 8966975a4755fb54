//! A world together with its journal: starting, resuming and snapshots.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};

use super::entry::{Bookmark, Entry, Snapshot};
use super::store::{Store, Stored};
use super::writer::Journal;
use crate::engine::Engine;
use crate::life::PatternBuilder;
use crate::support::{UNWATCHED, Watch};
use crate::world::{Change, Checkpoint, History, Moment, World};

/// A replay shorter than this is not worth a snapshot while the world runs.
const SHORTEST_REPLAY: Duration = Duration::from_secs(30);
/// Keeps snapshots to about 2% of the time.
const STEPPING_PER_SNAPSHOT: u32 = 50;
/// On closing, a snapshot may take this long, if it saves a replay of twice as long.
const LONGEST_CLOSING_SNAPSHOT: Duration = Duration::from_secs(1);
/// A snapshot of this many cells takes about 1 GiB of disk.
const MOST_SNAPSHOT_CELLS: u64 = 1 << 30;
/// Small parts keep the writer's queue small.
const RUNS_PER_PART: usize = 1 << 16;

/// How a session starts.
pub(crate) enum Opening {
    /// With a soup or a load, and an empty journal if one is to be kept.
    New(Change, Option<Store>),
    Resume(Stored),
}

impl Opening {
    pub fn journal_path(&self) -> Option<&Path> {
        match self {
            Self::New(_, store) => store.as_ref().map(Store::path),
            Self::Resume(stored) => Some(stored.store.path()),
        }
    }
}

pub(crate) struct Session {
    pub world: World,
    journal: Option<Journal>,
    /// The latest snapshot, and the world's working time when it was taken.
    snapshot: Option<(Moment, Duration)>,
    /// The replay that must build up before a snapshot is considered again.
    next_review: Duration,
}

impl Session {
    pub fn new(engine: Box<dyn Engine>) -> Self {
        Self { world: World::new(engine), journal: None, snapshot: None, next_review: SHORTEST_REPLAY }
    }

    /// Replaces the world and its journal; after an error both are as they were. A resumed world
    /// is left at its latest snapshot, for [`World::catch_up`] to bring to the present.
    pub fn open(&mut self, opening: Opening, watch: Watch) -> Result<()> {
        let journal = match opening {
            Opening::New(first, store) => {
                self.world.begin(first.clone(), watch)?;
                self.snapshot = None;
                store.map(Journal::start).inspect(|journal| journal.send(Entry::Command(first.into())))
            }
            Opening::Resume(stored) => {
                let Stored { store, history, .. } = stored;
                self.restore(Some(history), Some(&store), watch)?;
                Some(Journal::start(store))
            }
        };
        self.world.set_listener(journal.as_ref().map(Journal::listener));
        self.journal = journal;
        self.next_review = SHORTEST_REPLAY;
        Ok(())
    }

    /// Gives a world whose engine was replaced its cells again, and leaves it as `open` does.
    pub fn reload(&mut self, watch: Watch) -> Result<()> {
        let Some(journal) = self.journal.take() else { return self.restore(None, None, watch) };
        let (journal, restored) = journal.lend_store(|store| self.restore(None, Some(store), watch));
        self.world.set_listener(Some(journal.listener()));
        self.journal = Some(journal);
        restored.or_else(|_| self.restore(None, None, watch))
    }

    pub fn journal_path(&self) -> Option<&Path> {
        self.journal.as_ref().map(Journal::path)
    }

    /// Why the journal is behind, while it is.
    pub fn journal_trouble(&self) -> Option<String> {
        self.journal.as_ref()?.trouble()
    }

    pub fn bookmark(&self, bookmark: Bookmark) {
        if let Some(journal) = &self.journal {
            journal.send(Entry::Bookmark(bookmark));
        }
    }

    /// Stores the cells, if reading them back would be much quicker than replaying.
    pub fn snapshot_if_due(&mut self, watch: Watch) -> Result<()> {
        if self.journal.is_none() || self.replay_time() < self.next_review {
            return Ok(());
        }
        let worthwhile = self.snapshot_time()?.saturating_mul(STEPPING_PER_SNAPSHOT);
        let is_due = self.replay_time() >= worthwhile;
        // A soup thins out, so look again before the present estimate is reached.
        self.next_review = self.replay_time() + SHORTEST_REPLAY;
        if is_due {
            self.take_snapshot(watch)?;
        }
        Ok(())
    }

    /// Writes out the rest of the journal, and says if that failed.
    pub fn close(mut self) -> Result<()> {
        let is_worthwhile = self.journal.is_some() && self.replay_time() > 2 * LONGEST_CLOSING_SNAPSHOT;
        if is_worthwhile && self.snapshot_time().is_ok_and(|time| time < LONGEST_CLOSING_SNAPSHOT) {
            // The commands alone are enough to reopen it.
            self.take_snapshot(UNWATCHED).ok();
        }
        self.journal.take().map_or(Ok(()), Journal::close)
    }

    fn replay_time(&self) -> Duration {
        let usable =
            self.snapshot.filter(|(moment, _)| self.world.history().leads_to(*moment, self.world.history().moment()));
        self.world.playhead().working_time().saturating_sub(usable.map_or(Duration::ZERO, |(_, time)| time))
    }

    /// An estimate, from reading back the grid and packing its cells.
    fn snapshot_time(&mut self) -> Result<Duration> {
        let population = self.world.cells().count(None, UNWATCHED)?.population;
        let nanoseconds = self.world.details().extent.size.cells() / 4 + population * 30;
        Ok(if population > MOST_SNAPSHOT_CELLS { Duration::MAX } else { Duration::from_nanos(nanoseconds) })
    }

    pub(super) fn take_snapshot(&mut self, watch: Watch) -> Result<()> {
        let (Some(journal), Some(moment)) = (&self.journal, self.world.playhead().at()) else { return Ok(()) };
        let (grid, rule) = (self.world.details().extent, self.world.position().rule);
        let (mut part, mut runs, mut row, mut parts) = (PatternBuilder::default(), 0, 0, 0);
        let mut send = |part: &mut PatternBuilder| {
            journal.send(Entry::SnapshotPart(parts, std::mem::take(part).finish()));
            parts += 1;
        };
        self.world.cells().read(grid.rect(), watch, &mut |run| {
            if runs >= RUNS_PER_PART && run.y != row {
                send(&mut part);
                runs = 0;
            }
            part.push(run);
            (runs, row) = (runs + 1, run.y);
            Ok(())
        })?;
        send(&mut part);
        journal.send(Entry::Snapshot(Snapshot { moment, grid, rule, parts }));
        (self.snapshot, self.next_review) = (Some((moment, self.world.playhead().working_time())), SHORTEST_REPLAY);
        Ok(())
    }

    /// Loads the latest snapshot that leads to the present of a history, or else its soup or load.
    fn restore(&mut self, history: Option<History>, store: Option<&Store>, watch: Watch) -> Result<()> {
        let moment = self.world.reload(history, |playhead, history| {
            let snapshots = store.map(Store::snapshots).transpose()?.unwrap_or_default();
            let usable =
                snapshots.into_iter().filter(|(_, snapshot)| history.leads_to(snapshot.moment, history.moment()));
            let Some((store, (id, Snapshot { moment, grid, rule, parts }))) =
                store.zip(usable.max_by_key(|(_, snapshot)| snapshot.moment))
            else {
                return playhead.load_start(history, watch).map(|()| None);
            };
            let parts = &mut (0..parts).map(|part| store.snapshot_part(id, part));
            let loaded =
                playhead.load_checkpoint(history, Checkpoint { moment, extent: grid.size, rule, parts }, watch);
            loaded.with_context(|| format!("cannot resume {}", store.path().display())).map(|()| Some(moment))
        })?;
        self.snapshot = moment.map(|moment| (moment, Duration::ZERO));
        Ok(())
    }
}
