//! Counts the objects of a world. The engine sifts it a tile at a time, and threads name what it finds.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use anyhow::{Result, ensure};
use crossbeam_channel::{SendTimeoutError, bounded};
use serde::Serialize;

use super::cycle::travel;
use super::names::known;
use super::tally::{Counted, MOST_PLACES, Place, Tally};
use crate::engine::{Inspect, Position, SiftedTile};
use crate::life::{Generation, Pattern, Point, Rect, Rule};
use crate::support::{Cancelled, Watch, grouped};

/// How often a wait for the threads looks whether it has been cancelled.
const POLL: Duration = Duration::from_millis(20);

/// A kind is rare if no more than one object in this many is of it.
const RARE: u64 = 500;
/// No texture holds so many, but HashLife can.
const MOST_CELLS: u64 = 1 << 40;

/// All the objects that have one apgcode.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Kind {
    pub apgcode: String,
    pub name: Option<&'static str>,
    pub period: usize,
    pub pattern: Arc<Pattern>,
    pub count: u64,
    /// In a million objects of Catagolue's census, where that is known.
    pub occurrences: Option<f64>,
    /// Some or all of them, from the middle outward.
    pub places: Vec<Place>,
}

impl Kind {
    pub fn title(&self) -> &str {
        self.name.unwrap_or(&self.apgcode)
    }

    /// Where one of them is some generations later, if nothing has got in its way.
    pub fn place_after(&self, index: usize, generations: i64) -> Point {
        let Place { x, y, shift, .. } = self.places[index];
        let [across, down] = travel(shift, self.period, generations);
        Point::new(x, y).offset(across, down)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Census {
    pub generation: Generation,
    pub population: u64,
    pub objects: u64,
    /// The live cells that are in no object.
    pub unsettled_cells: u64,
    /// The commonest first.
    pub kinds: Vec<Kind>,
}

impl Census {
    /// Whether a kind is worth pointing out.
    pub fn is_rare(&self, kind: &Kind) -> bool {
        kind.count <= 2 || kind.count * RARE <= self.objects
    }

    /// For CSV and JSON.
    pub fn rows(&self) -> impl Iterator<Item = impl Serialize> {
        #[derive(Serialize)]
        struct Row<'a> {
            apgcode: &'a str,
            name: Option<&'a str>,
            count: u64,
            period: usize,
            x: i64,
            y: i64,
        }
        self.kinds.iter().map(|Kind { apgcode, name, count, period, places, .. }| Row {
            apgcode,
            name: *name,
            count: *count,
            period: *period,
            x: places[0].x,
            y: places[0].y,
        })
    }

    pub const COLUMNS: [&str; 6] = ["apgcode", "name", "count", "period", "x", "y"];
}

pub(crate) fn check_census_rule(rule: Rule) -> Result<()> {
    ensure!(rule.transitions().is_some(), "the rule {rule} has no census, because it is not Life-like");
    ensure!(rule.unmarked().states() == 2, "the rule {rule} has no census, because it has more than two states");
    ensure!(!rule.has_b0(), "the rule {rule} has no census, because with B0 empty space does not stay empty");
    Ok(())
}

/// Of a rectangle as if it were alone, or of the whole world.
pub(crate) fn take_census(cells: &mut dyn Inspect, within: Option<Rect>, watch: Watch) -> Result<Census> {
    let (Position { rule, generation, .. }, grid) = (cells.position(), cells.details().extent);
    check_census_rule(rule)?;
    let rule = rule.unmarked();
    let count = cells.count(within, &|_| watch(0.0))?;
    ensure!(
        count.population <= MOST_CELLS.into(),
        "a census counts at most {} live cells; select a part",
        grouped(MOST_CELLS)
    );
    let population = count.population as u64;
    let mut census = Census { generation, population, objects: 0, unsettled_cells: population, kinds: Vec::new() };
    let Some(bounds) = count.bounds else { return Ok(census) };
    let middle = within.map(Rect::middle).and_then(|middle| grid.locate(middle)).unwrap_or_default();

    // Objects go on across the seam only where the cells come near it.
    let is_whole = within.is_none_or(|rect| grid.clip(rect).is_some_and(|rect| rect.area() == grid.rect().area()));
    let wraps = grid.wraps() && is_whole && !grid.rect().contains(bounds.padded(64));
    let area = if wraps { None } else { Some(bounds) };
    let tallies = in_threads(|| Tally::new(rule, grid, middle), watch, |watch, sink| cells.sift(area, watch, sink))?;

    census.unsettled_cells -= tallies.iter().map(|tally| tally.cells).sum::<u64>();
    census.kinds = merged(tallies.into_iter().flat_map(|tally| tally.kinds), rule);
    census.objects = census.kinds.iter().map(|kind| kind.count).sum();
    Ok(census)
}

/// Gives the tiles that `sift` makes to a tally on each thread. Only a few wait at a time, which bounds the memory.
fn in_threads(
    new_tally: impl Fn() -> Tally + Sync,
    watch: Watch,
    sift: impl FnOnce(Watch, &mut dyn FnMut(SiftedTile) -> Result<()>) -> Result<()>,
) -> Result<Vec<Tally>> {
    let (sender, tiles) = bounded::<SiftedTile>(1);
    let (is_stopped, progress) = (&AtomicBool::new(false), std::cell::Cell::new(0.0));
    let work = || {
        let (mut tally, watch) = (new_tally(), |_| if is_stopped.load(Relaxed) { Err(Cancelled) } else { Ok(()) });
        // A thread that is stopped has nothing to add, since the whole census fails.
        tiles.iter().try_for_each(|tile| tally.add_tile(&tile, &watch)).ok();
        tally
    };
    std::thread::scope(|scope| {
        let (most_threads, mut threads) = (std::thread::available_parallelism().map_or(1, usize::from), Vec::new());
        let mut outcome = sift(
            &|fraction| {
                progress.set(fraction);
                watch(fraction)
            },
            &mut |mut tile| {
                if threads.len() < most_threads {
                    threads.push(scope.spawn(work));
                }
                while let Err(SendTimeoutError::Timeout(unsent)) = sender.send_timeout(tile, POLL) {
                    watch(progress.get())?;
                    tile = unsent;
                }
                Ok(())
            },
        );
        drop(sender);
        while outcome.is_ok() && !threads.iter().all(|thread| thread.is_finished()) {
            std::thread::sleep(Duration::from_millis(1));
            outcome = watch(progress.get()).map_err(Into::into);
        }
        is_stopped.store(true, Relaxed);
        let tallies =
            threads.into_iter().map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        outcome.map(|()| tallies.collect())
    })
}

fn merged(counted: impl Iterator<Item = Counted>, rule: Rule) -> Vec<Kind> {
    let mut kinds = BTreeMap::new();
    for Counted { apgcode, period, pattern, count, places } in counted.filter(|counted| counted.count > 0) {
        let known = known(&apgcode);
        let (name, occurrences) = (
            known.map(|known| &*known.name),
            known.filter(|_| rule == Rule::life()).and_then(|known| known.occurrences),
        );
        let kind = kinds.entry(apgcode.clone()).or_insert(Kind {
            apgcode,
            name,
            period,
            pattern,
            count: 0,
            occurrences,
            places: Vec::new(),
        });
        kind.count += count;
        kind.places.extend(places);
        kind.places.sort_unstable();
        kind.places.truncate(MOST_PLACES);
    }
    let mut kinds: Vec<Kind> = kinds.into_values().collect();
    // Of kinds that were found equally often, the rarer is the one that Catagolue finds less, or else the more intricate.
    kinds.sort_by(|a, b| {
        let intricacy = |kind: &Kind| (kind.period, kind.pattern.population());
        let by_catagolue = b.occurrences.unwrap_or(0.0).total_cmp(&a.occurrences.unwrap_or(0.0));
        b.count.cmp(&a.count).then(by_catagolue).then(intricacy(a).cmp(&intricacy(b)))
    });
    kinds
}
