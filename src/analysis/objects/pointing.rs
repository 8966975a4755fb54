//! Picks out the object at a place.

use anyhow::Result;

use super::census::check_census_rule;
use super::cycle::{Cycle, travel};
use super::future::future;
use super::identify::{Identity, Nature, check_identifiable, identify, identify_briefly};
use super::seams::unfold;
use super::split::split;
use super::surroundings::{CensusRule, LONGEST_CENSUS_PERIOD, RADIUS, RIM, SoloRun, Surroundings};
use crate::engine::{BITMAP_SIDE as SIDE, Bitmap, Inspect, WorldInfo};
use crate::life::{Cell, CellList, Generation, Phase, Point, Rect, Rule, TreeBuilder};
use crate::support::Watch;

/// The most clusters that a run may take in. A gun is many clusters, and so is its stream.
const MAX_REACHED: usize = 24;
/// How far from a cluster the activity may be that it is a part of, and how many such are tried.
const NEIGHBOURHOOD: u32 = 24;
const MAX_NEIGHBOURS: usize = 3;
/// The gaps, in cells, across which activity is taken to belong together.
const GAPS: [u32; 2] = [10, 30];
/// A click is answered quickly, even under a rule that explodes.
const MAX_WORK: usize = 4_000_000;
const MAX_CELLS: usize = 2000;
const MIDDLE: Cell = Cell { x: RADIUS, y: RADIUS, state: 1 };

/// Something that the cell that was pointed at may be a part of.
#[derive(PartialEq)]
struct Candidate {
    cells: CellList,
    is_periodic: bool,
}

/// Something in the world, and where it is.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Sighting {
    pub identity: Identity,
    pub bounds: Rect,
    pub generation: Generation,
}

impl Sighting {
    /// Where it is at another generation, if nothing has got in its way.
    pub fn bounds_at(&self, generation: Generation) -> Rect {
        let Identity { shift, period, .. } = &self.identity;
        let later = generation as i64 - self.generation as i64;
        let [x, y] = travel(shift.unwrap_or_default(), period.unwrap_or(1), later);
        self.bounds.shifted(Point::new(x, y))
    }
}

/// The cells of a rectangle, taken as one thing. `None` if it has none.
pub(crate) fn identify_within(cells: &mut dyn Inspect, rect: Rect, watch: Watch) -> Result<Option<Sighting>> {
    let WorldInfo { grid, rule, generation } = cells.info();
    let count = cells.count(Some(rect), watch)?;
    let Some(bounds) = count.bounds else { return Ok(None) };
    check_identifiable(count.population)?;
    let phase = rule.relevant_part(grid.phase_at(bounds.corner(), generation));
    Ok(Some(Sighting {
        identity: identify(&CellList::in_phase(&cells.pattern(bounds, watch)?, phase), rule, generation, watch)?,
        generation,
        bounds,
    }))
}

/// The object that has the nearest live cell to `at`, if one is within `reach`.
pub(crate) fn identify_at(cells: &mut dyn Inspect, at: Point, reach: u32, watch: Watch) -> Result<Option<Sighting>> {
    let WorldInfo { grid, rule, generation } = cells.info();
    let live = |cells: &CellList| cells.filtered(|cell| rule.is_counted(cell.state));
    let Some(nearest) = nearest(&live(&cells_round(cells, at, watch)?)).filter(|cell| cell.distance(MIDDLE) <= reach)
    else {
        return Ok(None);
    };
    let middle = at.offset(nearest.x - RADIUS, nearest.y - RADIUS);
    let near = cells_round(cells, middle, watch)?;
    let mut best = None;
    for candidate in candidates(&live(&near), rule.unmarked()) {
        let Some(bounds) = candidate.cells.bounds() else { continue };
        let is_its_boundary = |cell: Cell| !rule.is_counted(cell.state) && bounds.padded(2).holds(cell.point());
        let object = near.filtered(|cell| candidate.cells.holds(cell) || is_its_boundary(cell));
        let Phase { column, row, .. } = rule.relevant_part(grid.phase_at(middle.offset(-RADIUS, -RADIUS), generation));
        let identity =
            identify_briefly(&object.shifted([column.into(), row.into()]), rule, generation, MAX_WORK, watch)?;
        let is_found = candidate.is_periodic || matches!(identity.nature, Nature::Gun | Nature::Puffer);
        best = Some(Sighting { identity, bounds: bounds.shifted(middle.offset(-RADIUS, -RADIUS)), generation });
        if is_found {
            break;
        }
    }
    Ok(best)
}

/// The apgcode of the object at a place, if it is periodic. It is far quicker than identifying.
pub(crate) fn apgcode_at(cells: &mut dyn Inspect, at: Point, watch: Watch) -> Result<Option<String>> {
    let marked = cells.info().rule;
    let rule = cells.info().rule.unmarked();
    if check_census_rule(rule).is_err() {
        return Ok(None);
    }
    let near = cells_round(cells, at, watch)?.filtered(|cell| marked.is_counted(cell.state));
    let object = candidates(&near, rule).into_iter().find(|candidate| candidate.is_periodic);
    let cycle = object.and_then(|object| Cycle::of(rule, &object.cells, 0, LONGEST_CENSUS_PERIOD));
    Ok(cycle.map(|cycle| cycle.apgcode(&rule.orientations())))
}

fn nearest(cells: &CellList) -> Option<Cell> {
    cells.iter().copied().min_by_key(|cell| (cell.x - RADIUS).pow(2) + (cell.y - RADIUS).pow(2))
}

/// The surroundings of a place, which is at [`MIDDLE`] among them. A grid that is smaller is not repeated.
fn cells_round(cells: &mut dyn Inspect, middle: Point, watch: Watch) -> Result<CellList> {
    let WorldInfo { grid, rule, .. } = cells.info();
    let side =
        |axis: usize| if grid.edges.joins()[axis] { grid.size.sides()[axis].min(SIDE as u32) } else { SIDE as u32 };
    let mut flat = TreeBuilder::default();
    if let Some(region) = Rect::around(middle, side(0), side(1)).intersection(Rect::PLANE) {
        unfold(cells, region, &mut flat, watch)?;
    }
    let whole = Rect::new(middle.offset(-RADIUS, -RADIUS), SIDE as i64, SIDE as i64);
    Ok(CellList::of(&flat.finish().pattern(whole)).without_marks(rule))
}

/// The cells that are linked to one by gaps of up to four cells, which is all that can be said under any rule.
fn cluster_of(pointed: Cell, cells: &CellList) -> CellList {
    let all = Bitmap::of(cells.iter().copied());
    let mut cluster = Bitmap::EMPTY;
    let mut frontier = Bitmap::of([pointed]);
    while !frontier.is_empty() {
        cluster.add(&frontier);
        frontier = frontier.grown(true).grown(true).and(&all).without(&cluster);
    }
    let cluster = cluster.cells();
    cells.filtered(|cell| cluster.holds(Cell::live(cell.x, cell.y)))
}

/// What the cell nearest to the middle may be a part of, the likeliest first.
fn candidates(cells: &CellList, rule: Rule) -> Vec<Candidate> {
    let Some(pointed) = nearest(cells) else { return Vec::new() };
    if check_census_rule(rule).is_err() {
        return vec![Candidate { cells: cluster_of(pointed, cells), is_periodic: false }];
    }
    let census_rule = CensusRule::new(rule);
    let window = Surroundings::new(&census_rule, [0; 2], Bitmap::of(cells.iter().copied()));
    let own = window.clusters_at(&[pointed]);
    let active = Bitmap::of(
        window.restless.without(&own).cells().iter().copied().filter(|cell| cell.distance(pointed) <= NEIGHBOURHOOD),
    );
    let mut neighbours: Vec<_> = window.each_cluster(window.clusters_of(&active)).collect();
    neighbours.sort_by_key(|cluster| nearest(&cluster.cells()).map(|cell| cell.distance(pointed)));
    neighbours.truncate(MAX_NEIGHBOURS);

    // A part of a gun may die alone before it has reached the others, so all that is active nearby is tried together too.
    let together = GAPS.map(|gap| with_activity_near(&window, own.clone(), gap));
    let candidate = |cluster: Bitmap| {
        let SoloRun { members, period } = window.run(cluster, MAX_REACHED);
        let members = if period.is_some() { members } else { with_all_that_is_reached(&window, rule, members) };
        let group = members.meets(&own).then(|| window.live_cells(&members))?;
        let objects = period.and_then(|period| Cycle::of(rule, &group, 0, period)).map(|cycle| split(rule, &cycle));
        let object = objects.into_iter().flatten().find(|object| object.holds(pointed));
        Some(Candidate { is_periodic: object.is_some(), cells: object.unwrap_or(group) })
    };
    let mut candidates: Vec<_> = neighbours.into_iter().chain(together).filter_map(candidate).collect();
    if let Some(alone) = candidate(own.clone()) {
        // A ship is itself, whatever fired it.
        let comes_first = alone.is_periodic && own.meets(&window.restless);
        candidates.insert(if comes_first { 0 } else { candidates.len() }, alone);
    }
    candidates.push(Candidate { cells: window.live_cells(&own), is_periodic: false });
    candidates.dedup();
    candidates
}

/// Adds the restless clusters that are within `gap` of some clusters, and those within `gap` of them.
fn with_activity_near(window: &Surroundings, mut clusters: Bitmap, gap: u32) -> Bitmap {
    for _ in 0..2 {
        let near = (0..gap / 2).fold(clusters.clone(), |near, _| near.grown(true));
        clusters.add(&window.clusters_of(&near.and(&window.restless)));
    }
    clusters
}

/// A trial ends when a gun's stream leaves the window, which may be before it has reached all of the gun. This
/// runs on, and leaves out what the edge of the window has cut.
fn with_all_that_is_reached(window: &Surroundings, rule: Rule, members: Bitmap) -> Bitmap {
    let mut uncut = Bitmap::EMPTY;
    for cluster in window.each_cluster(window.envelope.clone()).filter(|cluster| !cluster.meets(&RIM)) {
        uncut.add(&cluster);
    }
    let mut members = members.and(&uncut);
    for _ in 0..MAX_REACHED {
        let others = uncut.without(&members);
        let start = window.live_cells(&members);
        let future = std::iter::once(start.clone()).chain(future(&start, rule, 0));
        let near = |cells: CellList| Bitmap::of(cells.iter().copied()).grown(false).and(&others);
        let Some(reached) = future
            .take(LONGEST_CENSUS_PERIOD)
            .take_while(|cells| cells.len() <= MAX_CELLS)
            .map(near)
            .find(|reached| !reached.is_empty())
        else {
            break;
        };
        members.add(&window.clusters_of(&reached));
    }
    members
}
