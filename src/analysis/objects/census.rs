//! Counts the objects of a world. The engine sifts it a tile at a time, and threads name what it finds.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::{Result, ensure};
use crossbeam_channel::{SendTimeoutError, bounded};
use serde::Serialize;

use super::courses::Courses;
use super::cycle::travel;
use super::names::known;
use super::scope::{Scope, Share};
use super::seams::unfold;
use super::sift::sift;
use super::tally::{Counted, Findings, MOST_PLACES, Place, Tally};
use crate::engine::{Inspect, SIFTING_MARGIN, SiftedTile, WorldInfo};
use crate::life::{
    CellList, Conversion, Edges, Generation, Grid, GridSize, MAX_SIDE, Merge, Pattern, Point, Quadtree, Rect, Rule,
    TreeBuilder,
};
use crate::support::{Cancelled, Watch, grouped, interruptibly, working_cores};

/// How often a wait for the threads looks whether it has been cancelled.
const POLL: Duration = Duration::from_millis(20);

/// A kind is rare if no more than one object in this many is of it.
const RARE: u64 = 500;
/// No texture holds so many, but HashLife can.
const MOST_CELLS: u64 = 1 << 40;
const MOST_CELLS_TAKEN_WHOLE: u64 = 100_000;
/// No object of a tile reaches further than this from its present cells.
const REACH: u32 = 64;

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
    courses: Courses,
}

impl Census {
    /// If a later census, at least so many generations on, finds the same objects, then they are there for good.
    /// `None` if that takes more than `longest`, or if something is unsettled or heading for a crash.
    pub fn time_to_be_sure(&self, grid: Grid, longest: u64, watch: Watch) -> Result<Option<u64>, Cancelled> {
        if self.unsettled_cells > 0 {
            return Ok(None);
        }
        // A ship that comes round again may find an oscillator in another phase.
        let with_every_phase = |lap: u64| {
            let mut periods = self.kinds.iter().map(|kind| kind.period as u64);
            periods.try_fold(lap, |lap, period| lap.checked_mul(period / num_integer::gcd(lap, period)))
        };
        Ok(self
            .courses
            .lap(grid, longest, watch)?
            .and_then(|lap| if lap > 1 { with_every_phase(lap) } else { Some(1) }))
    }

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
    let WorldInfo { rule, generation, .. } = cells.info();
    check_census_rule(rule)?;
    let count = cells.count(within, &|_| watch(0.0))?;
    ensure!(
        count.population <= MOST_CELLS.into(),
        "a census counts at most {} live cells; select a part",
        grouped(MOST_CELLS)
    );
    let population = count.population as u64;
    let mut found = count.bounds.map_or(Ok(Vec::new()), |bounds| find_objects(cells, within, bounds, watch))?;
    let is_complete = found.iter().map(|found| found.cells).sum::<u64>() >= population;
    if let Some(bounds) = count.bounds.filter(|_| !is_complete && population <= MOST_CELLS_TAKEN_WHOLE) {
        let whole = find_large_objects(cells, within, bounds, watch)?;
        found = whole.filter(|whole| whole.cells == population).map_or(found, |whole| vec![whole]);
    }
    let unsettled_cells = population.saturating_sub(found.iter().map(|found| found.cells).sum());
    let courses = found.iter().flat_map(|found| found.courses.all()).collect();
    let kinds = merged(found.into_iter().flat_map(|found| found.kinds), rule.unmarked());
    let objects = kinds.iter().map(|kind| kind.count).sum();
    Ok(Census { generation, population, objects, unsettled_cells, kinds, courses })
}

/// The tiles have no room for these, so all the cells are taken together.
fn find_large_objects(
    cells: &mut dyn Inspect,
    within: Option<Rect>,
    bounds: Rect,
    watch: Watch,
) -> Result<Option<Findings>> {
    let WorldInfo { grid, rule, .. } = cells.info();
    if !grid.room().contains(bounds.padded(REACH)) || bounds.longer_side() > MAX_SIDE.into() {
        return Ok(None);
    }
    let marked = rule.has_marks().then(|| cells.tree(within, watch)).transpose()?;
    let list = CellList::of(&cells.pattern(bounds, watch)?).without_marks(rule).filtered(|cell| cell.state == 1);
    let middle = within.and_then(|rect| grid.source(rect.middle())).unwrap_or_default();
    interruptibly(watch, move || {
        let scope = Scope::new(grid, rule, Share::All, marked.as_ref());
        let mut tally = Tally::new(rule.unmarked(), &scope, middle);
        tally.add_whole(&list, bounds.corner());
        Some(tally.found)
    })
    .map_err(Into::into)
}

fn find_objects(cells: &mut dyn Inspect, within: Option<Rect>, bounds: Rect, watch: Watch) -> Result<Vec<Findings>> {
    let WorldInfo { mut grid, rule, .. } = cells.info();
    let middle = within.and_then(|rect| grid.source(rect.middle())).unwrap_or_default();
    let is_whole = within.is_none_or(|rect| rect.contains(grid.room()) || grid.wraps() && covers(rect, grid.size));
    let crosses = |axis: usize| {
        let ([start, end], [first, last]) = (grid.room().along(axis), bounds.padded(REACH).along(axis));
        is_whole && grid.edges.joins()[axis] && (first < start || last > end)
    };
    let crosses = [crosses(0), crosses(1)];
    if !is_whole && !grid.wraps() {
        grid.edges = Edges::Open;
    }

    let marked = rule.has_marks().then(|| cells.tree(within, watch)).transpose()?;
    let tally = |share: Share, sift: &mut dyn FnMut(Watch, &mut Sink) -> Result<()>| {
        let scope = Scope::new(grid, rule, share, marked.as_ref());
        in_threads(|| Tally::new(rule.unmarked(), &scope, middle), watch, sift)
    };
    let sift_tree = |tree: &Quadtree, area: Rect, watch: Watch, sink: &mut Sink| {
        sift(&tree.converted(Conversion::between(rule, rule.unmarked())), area, rule.unmarked(), watch, sink)
    };
    let is_on_a_gpu = cells.gpu().is_some();
    let mut sift_area = |area: Option<Rect>, watch: Watch, sink: &mut Sink| match cells.gpu() {
        Some(gpu) => gpu.sift(area, watch, sink),
        None => sift_tree(&cells.tree(area, watch)?, Rect::PLANE.padded(SIFTING_MARGIN), watch, sink),
    };
    if crosses == [false; 2] || (grid.wraps() && is_on_a_gpu) {
        let area = (crosses == [false; 2]).then_some(bounds);
        return tally(Share::All, &mut |watch, sink| sift_area(area, watch, sink));
    }

    // The GPU goes round no other join, so it counts the inside, and the host lays the rim out flat. With no GPU, the
    // rim is laid round all the cells.
    let margin = i64::from(SIFTING_MARGIN);
    let rect = grid.room_along(bounds);
    let inset = |by: i64| {
        [0, 1].map(|axis| {
            let ([start, end], by) = (rect.along(axis), if grid.edges.joins()[axis] { by } else { 0 });
            [start + by, end - by]
        })
    };
    let inside = Some(inset(margin))
        .filter(|axes| is_on_a_gpu && axes.iter().all(|[start, end]| start < end))
        .map(Rect::of_axes);
    let mut found = match inside {
        Some(inside) => tally(Share::Within(inside), &mut |watch, sink| sift_area(Some(bounds), watch, sink))?,
        None => Vec::new(),
    };
    let (outer, inner, mut rim) =
        (inset(-margin), inset(if is_on_a_gpu { 2 * margin } else { 0 }), TreeBuilder::default());
    for axis in (0..2).filter(|&axis| grid.edges.joins()[axis]) {
        let middle = rect.along(axis)[0].midpoint(rect.along(axis)[1]);
        for side in [[outer[axis][0], inner[axis][0].min(middle)], [inner[axis][1].max(middle), outer[axis][1]]] {
            let strip = Rect::of_axes([0, 1].map(|along| if along == axis { side } else { outer[along] }));
            unfold(cells, strip, &mut rim, &|_| watch(0.0))?;
        }
    }
    let rim = if is_on_a_gpu { rim.finish() } else { rim.finish().merged(&cells.tree(None, watch)?, Merge::Add) };
    let (share, area) =
        if grid.wraps() { (Share::All, rect) } else { (Share::Outside(inside), Rect::of_axes(outer).padded(margin)) };
    found.extend(tally(share, &mut |watch, sink| sift_tree(&rim, area, watch, sink))?);
    Ok(found)
}

fn covers(rect: Rect, size: GridSize) -> bool {
    rect.width >= size.width().into() && rect.height >= size.height().into()
}

type Sink<'a> = dyn FnMut(SiftedTile) -> Result<()> + 'a;

/// Gives the tiles that `sift` makes to a tally on each thread. Only a few wait at a time, which bounds the memory.
fn in_threads<'a>(
    new_tally: impl Fn() -> Tally<'a> + Sync,
    watch: Watch,
    sift: impl FnOnce(Watch, &mut Sink) -> Result<()>,
) -> Result<Vec<Findings>> {
    let (sender, tiles) = bounded::<SiftedTile>(1);
    let (is_stopped, progress) = (&AtomicBool::new(false), std::cell::Cell::new(0.0));
    let work = || {
        let (mut tally, watch) = (new_tally(), |_| if is_stopped.load(Relaxed) { Err(Cancelled) } else { Ok(()) });
        // A thread that is stopped has nothing to add, since the whole census fails.
        tiles.iter().try_for_each(|tile| tally.add_tile(&tile, &watch)).ok();
        tally.found
    };
    std::thread::scope(|scope| {
        let (most_threads, mut threads) = (working_cores(), Vec::new());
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
