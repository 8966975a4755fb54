//! Finds the objects of a world for a census. The engine sorts its clusters a tile at a time, and threads name them.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::Result;
use crossbeam_channel::{SendTimeoutError, bounded};

use super::counter::{Findings, ObjectCounter};
use super::scope::{Scope, Share};
use super::seams::unfold;
use super::tree_tiles::sort_tree_clusters;
use crate::engine::{CENSUS_MARGIN, CensusTile, Inspect, WorldInfo};
use crate::life::{CellList, Conversion, Edges, GridSize, MAX_SIDE, Merge, Quadtree, Rect, TreeBuilder};
use crate::support::{Cancelled, Watch, interruptibly, working_cores};

/// How often a wait for the threads looks whether it has been cancelled.
const POLL: Duration = Duration::from_millis(20);

/// No object of a tile reaches further than this from its present cells.
const REACH: u32 = 64;

/// Finds objects that are too large for a tile, by taking all the cells together.
pub(super) fn find_large_objects(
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
        let mut tally = ObjectCounter::new(rule.unmarked(), &scope, middle);
        tally.add_whole(&list, bounds.corner());
        Some(tally.found)
    })
    .map_err(Into::into)
}

/// Finds the objects tile by tile. `bounds` are those of the live cells.
pub(super) fn find_objects(
    cells: &mut dyn Inspect,
    within: Option<Rect>,
    bounds: Rect,
    watch: Watch,
) -> Result<Vec<Findings>> {
    let WorldInfo { mut grid, rule, .. } = cells.info();
    let middle = within.and_then(|rect| grid.source(rect.middle())).unwrap_or_default();
    let is_whole = within.is_none_or(|rect| rect.contains(grid.room()) || grid.wraps() && covers(rect, grid.size));
    let crosses = |axis: usize| {
        let [start, end] = grid.room().along(axis);
        let [first, last] = bounds.padded(REACH).along(axis);
        is_whole && grid.edges.joins()[axis] && (first < start || last > end)
    };
    let crosses = [crosses(0), crosses(1)];
    if !is_whole && !grid.wraps() {
        grid.edges = Edges::Open;
    }

    let marked = rule.has_marks().then(|| cells.tree(within, watch)).transpose()?;
    let tally = |share: Share, sort_clusters: &mut dyn FnMut(Watch, &mut Sink) -> Result<()>| {
        let scope = Scope::new(grid, rule, share, marked.as_ref());
        in_threads(|| ObjectCounter::new(rule.unmarked(), &scope, middle), watch, sort_clusters)
    };
    let sort_tree = |tree: &Quadtree, area: Rect, watch: Watch, sink: &mut Sink| {
        sort_tree_clusters(
            &tree.converted(Conversion::between(rule, rule.unmarked())),
            area,
            rule.unmarked(),
            watch,
            sink,
        )
    };
    let is_on_a_gpu = cells.gpu().is_some();
    let mut sort_area = |area: Option<Rect>, watch: Watch, sink: &mut Sink| match cells.gpu() {
        Some(gpu) => gpu.sort_clusters(area, watch, sink),
        None => sort_tree(&cells.tree(area, watch)?, Rect::PLANE.padded(CENSUS_MARGIN), watch, sink),
    };
    if crosses == [false; 2] || (grid.wraps() && is_on_a_gpu) {
        let area = (crosses == [false; 2]).then_some(bounds);
        return tally(Share::All, &mut |watch, sink| sort_area(area, watch, sink));
    }

    // The GPU goes round no other join, so it counts the inside, and the host lays the rim out flat. With no GPU, the
    // rim is laid round all the cells.
    let margin = i64::from(CENSUS_MARGIN);
    let rect = grid.room_along(bounds);
    let inset = |by: i64| {
        [0, 1].map(|axis| {
            let [start, end] = rect.along(axis);
            let by = if grid.edges.joins()[axis] { by } else { 0 };
            [start + by, end - by]
        })
    };
    let inside = Some(inset(margin))
        .filter(|axes| is_on_a_gpu && axes.iter().all(|[start, end]| start < end))
        .map(Rect::of_axes);
    let mut found = match inside {
        Some(inside) => tally(Share::Within(inside), &mut |watch, sink| sort_area(Some(bounds), watch, sink))?,
        None => Vec::new(),
    };
    let outer = inset(-margin);
    let inner = inset(if is_on_a_gpu { 2 * margin } else { 0 });
    let mut rim = TreeBuilder::default();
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
    found.extend(tally(share, &mut |watch, sink| sort_tree(&rim, area, watch, sink))?);
    Ok(found)
}

fn covers(rect: Rect, size: GridSize) -> bool {
    rect.width >= size.width().into() && rect.height >= size.height().into()
}

type Sink<'a> = dyn FnMut(CensusTile) -> Result<()> + 'a;

/// Gives the tiles that `sort_clusters` makes to a counter on each thread. Only a few wait at a time, which bounds the
/// memory.
fn in_threads<'a>(
    new_counter: impl Fn() -> ObjectCounter<'a> + Sync,
    watch: Watch,
    sort_clusters: impl FnOnce(Watch, &mut Sink) -> Result<()>,
) -> Result<Vec<Findings>> {
    let (sender, tiles) = bounded::<CensusTile>(1);
    let is_stopped = &AtomicBool::new(false);
    let progress = std::cell::Cell::new(0.0);
    let work = || {
        let mut tally = new_counter();
        let watch = |_| if is_stopped.load(Relaxed) { Err(Cancelled) } else { Ok(()) };
        // A thread that is stopped has nothing to add, since the whole census fails.
        tiles.iter().try_for_each(|tile| tally.add_tile(&tile, &watch)).ok();
        tally.found
    };
    std::thread::scope(|scope| {
        let most_threads = working_cores();
        let mut threads = Vec::new();
        let mut outcome = sort_clusters(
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
