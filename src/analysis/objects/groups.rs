//! Finds what is periodic among the clusters that the engine could not settle by itself.
//!
//! The answer for a place depends only on the cells within `CENSUS_MARGIN` of it, so neighbouring tiles agree.

use rustc_hash::FxHashSet;
use union_find::{QuickUnionUf, UnionBySize, UnionFind};

use super::dead_ends::DeadEnds;
use super::surroundings::{CensusRule, SoloRun, Surroundings};
use crate::engine::CensusTile;
use crate::life::{Cell, CellList, Rect};
use crate::support::{Cancelled, Watch};

/// The other clusters that a trial may run into.
const MAX_REACHED: usize = 10;
/// Groups that touch are tried together only if they fit a window.
const LONGEST_SIDE: u32 = 120;

/// Clusters that are periodic together.
pub(super) struct Group {
    pub cells: CellList,
    /// The first cell of each cluster.
    pub leaders: CellList,
    /// A multiple of the period.
    pub period: usize,
    footprint: CellList,
    bounds: Rect,
}

impl Group {
    fn of(window: &Surroundings, SoloRun { members, period }: SoloRun) -> Option<Self> {
        let period = period?;
        let cells = window.live_cells(&members);
        let footprint = window.footprint(&members, period);
        let leaders =
            window.each_cluster(members).filter_map(|cluster| Some(cluster.first()?.shifted(window.corner))).collect();
        Some(Self { cells, leaders, period, bounds: footprint.bounds()?, footprint })
    }

    fn touches(&self, other: &Self) -> bool {
        self.bounds.padded(2).intersection(other.bounds).is_some()
            && self.footprint.iter().any(|own| other.footprint.iter().any(|theirs| own.distance(*theirs) <= 2))
    }
}

/// The groups of a tile. No two share a cluster.
pub(super) fn groups_of(tile: &CensusTile, rule: &CensusRule, watch: Watch) -> Result<Vec<Group>, Cancelled> {
    let window_at = |middle: Cell| Surroundings::around(rule, middle, |x, y| tile.row(x, y));
    let mut groups = Vec::new();
    let mut seen = FxHashSet::default();
    let mut dead_ends = DeadEnds::default();
    for &seed in &tile.leftovers {
        watch(0.0)?;
        let window = window_at(seed);
        let cluster = window.clusters_at(&[seed]);
        if cluster.first().map(|first| first.shifted(window.corner)) == Some(seed) {
            let group = Group::of(&window, window.run_avoiding(cluster, MAX_REACHED, &mut dead_ends));
            groups.extend(group.filter(|group| seen.insert(group.leaders.clone())));
        }
    }

    let together = |touching: &[Group]| {
        let bounds = touching.iter().map(|group| group.bounds).reduce(Rect::union)?;
        let middle =
            Some(bounds.middle()).filter(|_| touching.len() > 1 && bounds.longer_side() <= LONGEST_SIDE.into())?;
        let window = window_at(Cell::live(middle.x as i32, middle.y as i32));
        let leaders: CellList = touching.iter().flat_map(|group| group.leaders.iter().copied()).collect();
        Group::of(&window, window.run(window.clusters_at(&leaders), 0))
    };
    let mut distinct = Vec::new();
    for touching in touching_sets(groups) {
        watch(0.0)?;
        match together(&touching) {
            Some(group) => distinct.push(group),
            None => distinct.extend(unshared(touching)),
        }
    }
    Ok(distinct)
}

/// Where two groups claim one cluster, neither can be trusted.
fn unshared(groups: Vec<Group>) -> impl Iterator<Item = Group> {
    let mut seen = FxHashSet::default();
    let shared: CellList =
        groups.iter().flat_map(|group| group.leaders.iter().copied()).filter(|&leader| !seen.insert(leader)).collect();
    groups.into_iter().filter(move |group| !group.leaders.iter().any(|&leader| shared.holds(leader)))
}

fn touching_sets(mut groups: Vec<Group>) -> Vec<Vec<Group>> {
    groups.sort_by_key(|group| group.bounds.y);
    let mut sets = QuickUnionUf::<UnionBySize>::new(groups.len());
    for (index, group) in groups.iter().enumerate() {
        let below = groups
            .iter()
            .enumerate()
            .skip(index + 1)
            .take_while(|(_, other)| other.bounds.y <= group.bounds.end().y + 1);
        for (other, _) in below.filter(|(_, other)| group.touches(other)) {
            sets.union(index, other);
        }
    }
    let mut touching: Vec<Vec<Group>> = groups.iter().map(|_| Vec::new()).collect();
    for (index, group) in groups.into_iter().enumerate() {
        touching[sets.find(index)].push(group);
    }
    touching
}
