//! Picks out the object at a place.

use anyhow::Result;

use super::bitmap::{Bitmap, BitmapStepper, SIDE};
use super::census::check_census_rule;
use super::cycle::{Cycle, travel};
use super::identify::{Identity, Nature, check_identifiable, identify, identify_briefly};
use super::split::split;
use super::window::{LONGEST_CENSUS_PERIOD, RADIUS, RIM, Trial, Window};
use crate::engine::{Inspect, Position};
use crate::life::{Cell, CellList, Generation, ListStepper, Point, Rect, Rule};
use crate::support::Watch;

/// A gun is many clusters, and so is its stream.
const MOST_REACHED: usize = 24;
/// How far from a cluster the activity may be that it is a part of, and how many such are tried.
const NEIGHBOURHOOD: u32 = 24;
const MOST_NEIGHBOURS: usize = 3;
/// The gaps, in cells, across which activity is taken to belong together.
const GAPS: [u32; 2] = [10, 30];
/// A click is answered quickly, even under a rule that explodes.
const MOST_WORK: usize = 4_000_000;
const MOST_CELLS: usize = 2000;
const MIDDLE: Cell = Cell { x: RADIUS, y: RADIUS, state: 1 };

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
        let (Identity { shift, period, .. }, later) = (&self.identity, generation as i64 - self.generation as i64);
        let [x, y] = travel(shift.unwrap_or_default(), period.unwrap_or(1), later);
        self.bounds.shifted(Point::new(x, y))
    }
}

/// The cells of a rectangle, taken as one thing. `None` if it has none.
pub(crate) fn identify_within(cells: &mut dyn Inspect, rect: Rect, watch: Watch) -> Result<Option<Sighting>> {
    let (Position { rule, generation, .. }, count) = (cells.position(), cells.count(Some(rect), watch)?);
    let Some(bounds) = count.bounds else { return Ok(None) };
    check_identifiable(count.population)?;
    Ok(Some(Sighting {
        identity: identify(&CellList::of(&cells.pattern(bounds, watch)?), rule, generation, watch)?,
        generation,
        bounds,
    }))
}

/// The object that has the nearest live cell to `at`, if one is within `reach`.
pub(crate) fn identify_at(cells: &mut dyn Inspect, at: Point, reach: u32, watch: Watch) -> Result<Option<Sighting>> {
    let Some((near, corner)) = surroundings(cells, at, watch)? else { return Ok(None) };
    let Some(nearest) = nearest(&near).filter(|cell| cell.distance(MIDDLE) <= reach) else { return Ok(None) };
    let Some((near, corner)) = surroundings(cells, corner.offset(nearest.x, nearest.y), watch)? else {
        return Ok(None);
    };
    let (rule, generation) = (cells.position().rule.unmarked(), cells.position().generation);
    let mut best = None;
    for (candidate, is_sure) in candidates(&near, rule) {
        let identity = identify_briefly(&candidate, rule, generation, MOST_WORK, watch)?;
        let is_found = is_sure || matches!(identity.nature, Nature::Gun | Nature::Puffer);
        best = candidate.bounds().map(|bounds| Sighting { identity, bounds: bounds.shifted(corner), generation });
        if is_found {
            break;
        }
    }
    Ok(best)
}

/// The apgcode of the object at a place, if it is periodic. It is far quicker than identifying.
pub(crate) fn apgcode_at(cells: &mut dyn Inspect, at: Point, watch: Watch) -> Result<Option<String>> {
    let rule = cells.position().rule.unmarked();
    let near = surroundings(cells, at, watch)?.filter(|_| check_census_rule(rule).is_ok());
    let object = near.and_then(|(near, _)| candidates(&near, rule).into_iter().find(|(_, is_sure)| *is_sure));
    let cycle = object.and_then(|(object, _)| Cycle::of(&ListStepper::new(rule), &object, 0, LONGEST_CENSUS_PERIOD));
    Ok(cycle.map(|cycle| cycle.apgcode(&rule.orientations())))
}

fn nearest(cells: &CellList) -> Option<Cell> {
    cells.iter().copied().min_by_key(|cell| (cell.x - RADIUS).pow(2) + (cell.y - RADIUS).pow(2))
}

/// The cells of a window, counted from its corner, and that corner. A torus that is smaller is not repeated.
fn surroundings(cells: &mut dyn Inspect, middle: Point, watch: Watch) -> Result<Option<(CellList, Point)>> {
    let (grid, corner) = (cells.details().extent, middle.offset(-RADIUS, -RADIUS));
    let side = |grid_side: u32| if grid.wraps() { grid_side.min(SIDE as u32) } else { SIDE as u32 };
    let rect = Rect::around(middle, side(grid.size.width()), side(grid.size.height()));
    let list = CellList::of(&cells.pattern(rect, watch)?)
        .unmarked(cells.position().rule)
        .shifted([(rect.x - corner.x) as i32, (rect.y - corner.y) as i32]);
    Ok((!list.is_empty()).then_some((list, corner)))
}

/// What the cell nearest to the middle may be a part of, the likeliest first, and whether each is known to be periodic.
fn candidates(cells: &CellList, rule: Rule) -> Vec<(CellList, bool)> {
    let Some(pointed) = nearest(cells) else { return Vec::new() };
    if check_census_rule(rule).is_err() {
        // Under this rule no cell dies and few are born, so clusters are simply cells that are near each other.
        let stepper = BitmapStepper::new("B2/S012345678".parse().expect("it is a rule"));
        let window = Window::new(&stepper, [0; 2], Bitmap::of(cells.iter().copied()));
        let cluster = window.placed(&window.clusters_at(&[pointed]));
        return vec![(cells.filtered(|cell| cluster.holds(Cell::live(cell.x, cell.y))), false)];
    }
    let (stepper, lists) = (BitmapStepper::new(rule), ListStepper::new(rule));
    let window = Window::new(&stepper, [0; 2], Bitmap::of(cells.iter().copied()));
    let own = window.clusters_at(&[pointed]);
    let active = Bitmap::of(
        window.restless.without(&own).cells().iter().copied().filter(|cell| cell.distance(pointed) <= NEIGHBOURHOOD),
    );
    let mut neighbours: Vec<_> = window.each_cluster(window.clusters_of(&active)).collect();
    neighbours.sort_by_key(|cluster| nearest(&cluster.cells()).map(|cell| cell.distance(pointed)));
    neighbours.truncate(MOST_NEIGHBOURS);

    // A part of a gun may die alone before it has reached the others, so all that is active nearby is tried together too.
    let together = GAPS.map(|gap| with_activity_near(&window, own.clone(), gap));
    let trials =
        neighbours.into_iter().chain(together).chain([own.clone()]).map(|cluster| window.run(cluster, MOST_REACHED));
    let candidate = |Trial { members, period, .. }| {
        let members = if period.is_some() { members } else { with_all_that_is_reached(&window, &lists, members) };
        let group = members.meets(&own).then(|| window.live_cells(&members))?;
        let objects = period.and_then(|period| Cycle::of(&lists, &group, 0, period)).map(|cycle| split(&lists, &cycle));
        Some(
            objects
                .into_iter()
                .flatten()
                .find(|object| object.holds(pointed))
                .map_or((group, false), |object| (object, true)),
        )
    };
    let mut candidates: Vec<_> = trials.filter_map(candidate).collect();
    // A ship is itself, whatever fired it.
    if own.meets(&window.restless) && candidates.last().is_some_and(|(_, is_sure)| *is_sure) {
        candidates.rotate_right(1);
    }
    candidates.push((window.live_cells(&own), false));
    candidates.dedup();
    candidates
}

/// With the restless clusters that are within `gap` of it, and those within `gap` of them.
fn with_activity_near(window: &Window, mut clusters: Bitmap, gap: u32) -> Bitmap {
    for _ in 0..2 {
        let near = (0..gap / 2).fold(clusters.clone(), |near, _| near.grown(true));
        clusters.add(&window.clusters_of(&near.and(&window.restless)));
    }
    clusters
}

/// A trial ends when a gun's stream leaves the window, which may be before it has reached all of the gun. This
/// runs on, and leaves out what the edge of the window has cut.
fn with_all_that_is_reached(window: &Window, stepper: &ListStepper, members: Bitmap) -> Bitmap {
    let mut uncut = Bitmap::EMPTY;
    for cluster in window.each_cluster(window.envelope.clone()).filter(|cluster| !cluster.nears_the_edge(RIM)) {
        uncut.add(&cluster);
    }
    let mut members = members.and(&uncut);
    for _ in 0..MOST_REACHED {
        let others = uncut.without(&members);
        let future = std::iter::successors(Some(window.live_cells(&members)), |cells| Some(stepper.step(cells, 0)));
        let near = |cells: CellList| Bitmap::of(cells.iter().copied()).grown(false).and(&others);
        let Some(reached) = future
            .take(LONGEST_CENSUS_PERIOD)
            .take_while(|cells| cells.len() <= MOST_CELLS)
            .map(near)
            .find(|reached| !reached.is_empty())
        else {
            break;
        };
        members.add(&window.clusters_of(&reached));
    }
    members
}
