//! When the cells are worth storing in the journal, and how they get there and back.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::entry::{Entry, Snapshot};
use super::store::Store;
use super::writer::Journal;
use crate::engine::Details;
use crate::life::PatternBuilder;
use crate::support::{Cancelled, Watch};
use crate::world::{Checkpoint, History, Moment, Playhead, World};

/// A replay shorter than this is not worth a snapshot while the world runs.
const SHORTEST_REPLAY: Duration = Duration::from_secs(30);

/// Keeps snapshots to about 2% of the time.
const STEPPING_PER_SNAPSHOT: u32 = 50;

/// On closing, a snapshot may take this long, if it saves a replay of twice as long.
const LONGEST_CLOSING_SNAPSHOT: Duration = Duration::from_secs(1);

/// A snapshot of this many cells takes about 1 GiB of disk.
const MAX_SNAPSHOT_CELLS: u64 = 1 << 30;

/// Small parts keep the writer's queue small.
const SPANS_PER_PART: usize = 1 << 16;

/// Decides when the next snapshot is due.
pub(super) struct SnapshotSchedule {
    /// The latest snapshot, and the world's working time when it was taken.
    latest: Option<(Moment, Duration)>,
    /// The replay that must build up before a snapshot is considered again.
    next_review: Duration,
}

impl SnapshotSchedule {
    /// The schedule for a world whose cells are those of the snapshot, if there is one.
    pub fn after(snapshot: Option<Moment>, world: &World) -> Self {
        Self { latest: snapshot.map(|moment| (moment, world.playhead().working_time())), next_review: SHORTEST_REPLAY }
    }

    /// Whether reading the cells back would be much quicker than replaying.
    pub fn is_due(&mut self, world: &mut World, watch: Watch) -> Result<bool> {
        let replay = self.replay_time(world);
        if replay < self.next_review {
            return Ok(false);
        }
        let worthwhile = snapshot_time(world, watch)?.saturating_mul(STEPPING_PER_SNAPSHOT);
        // A soup thins out, so look again before the present estimate is reached.
        self.next_review = replay + SHORTEST_REPLAY;
        Ok(replay >= worthwhile)
    }

    /// Takes a last snapshot, if that is quick and saves a longer replay.
    pub fn close(&self, world: &mut World, journal: &Journal) {
        let deadline = Instant::now() + 2 * LONGEST_CLOSING_SNAPSHOT;
        let in_time: Watch = &|_| if Instant::now() < deadline { Ok(()) } else { Err(Cancelled) };
        if self.replay_time(world) > 2 * LONGEST_CLOSING_SNAPSHOT
            && snapshot_time(world, in_time).is_ok_and(|time| time < LONGEST_CLOSING_SNAPSHOT)
        {
            // The commands alone are enough to reopen it.
            take_snapshot(world, journal, in_time).ok();
        }
    }

    fn replay_time(&self, world: &World) -> Duration {
        let usable = self.latest.filter(|(moment, _)| world.history().leads_to(*moment, world.history().moment()));
        world.playhead().working_time().saturating_sub(usable.map_or(Duration::ZERO, |(_, time)| time))
    }
}

fn is_kept_as_a_tree(world: &mut World) -> bool {
    world.info().grid.is_open() && world.cells().gpu().is_none()
}

/// An estimate of how long a snapshot takes: packing a tree, or reading back the grid and packing its cells.
fn snapshot_time(world: &mut World, watch: Watch) -> Result<Duration> {
    if is_kept_as_a_tree(world) {
        return Ok(Duration::from_nanos(8 * world.cells().tree(None, watch)?.bytes()));
    }
    let population = world.cells().count(None, watch)?.population.min(2 * u128::from(MAX_SNAPSHOT_CELLS)) as u64;
    let nanoseconds = world.details().extent.size.cells() / 4 + population * 30;
    Ok(if population > MAX_SNAPSHOT_CELLS { Duration::MAX } else { Duration::from_nanos(nanoseconds) })
}

pub(super) fn take_snapshot(world: &mut World, journal: &Journal, watch: Watch) -> Result<()> {
    let Some(moment) = world.playhead().at() else { return Ok(()) };
    let Details { extent: grid, area, .. } = world.details();
    let rule = world.info().rule;
    // Rows are counted from the corner of a grid about the origin, and a tree can lie anywhere.
    if is_kept_as_a_tree(world) || area != grid.rect() {
        journal.send(Entry::SnapshotPart(0, world.cells().tree(None, watch)?.into()));
        journal.send(Entry::Snapshot(Snapshot { moment, grid, rule, parts: 1 }));
        return Ok(());
    }
    let mut part = PatternBuilder::default();
    let mut spans = 0;
    let mut row = 0;
    let mut parts = 0;
    let mut send = |part: &mut PatternBuilder| {
        journal.send(Entry::SnapshotPart(parts, std::mem::take(part).finish().into()));
        parts += 1;
    };
    world.cells().read(grid.rect(), watch, &mut |span| {
        if spans >= SPANS_PER_PART && span.y != row {
            send(&mut part);
            spans = 0;
        }
        part.push(span);
        spans += 1;
        row = span.y;
        Ok(())
    })?;
    send(&mut part);
    journal.send(Entry::Snapshot(Snapshot { moment, grid, rule, parts }));
    Ok(())
}

/// Where a replay starts from.
pub(super) struct Restored {
    pub snapshot: Option<Moment>,
    pub passed_over_damage: bool,
}

#[derive(Debug, thiserror::Error)]
#[error("the snapshot is damaged")]
struct Damaged;

/// Loads the latest sound snapshot that leads to a history's present, or else its soup or load.
pub(super) fn restore(
    playhead: &mut Playhead,
    history: &History,
    store: Option<&Store>,
    watch: Watch,
) -> Result<Restored> {
    let mut passed_over_damage = false;
    if let Some(store) = store {
        let stored = store.snapshots();
        passed_over_damage = stored.iter().any(Result::is_err);
        let mut usable: Vec<_> = stored.into_iter().flatten().collect();
        usable.retain(|(_, snapshot)| history.leads_to(snapshot.moment, history.moment()));
        usable.sort_by_key(|(_, snapshot)| std::cmp::Reverse(snapshot.moment));
        for (id, Snapshot { moment, grid, rule, parts }) in usable {
            let loaded = store.snapshot_parts(id, parts).context(Damaged).and_then(|parts| {
                let parts = &mut parts.map(|part| part.context(Damaged));
                playhead.load_checkpoint(history, Checkpoint { moment, extent: grid.size, rule, parts }, watch)
            });
            match loaded {
                Err(error) if error.is::<Damaged>() => passed_over_damage = true,
                loaded => return loaded.map(|()| Restored { snapshot: Some(moment), passed_over_damage }),
            }
        }
    }
    playhead.load_start(history, watch)?;
    Ok(Restored { snapshot: None, passed_over_damage })
}
