//! Takes the ships that are leaving out of a soup, so that they need no stepping.
//!
//! What stays is given a fence, which those ships are beyond and are moving away from. While it keeps within that, the
//! two cannot meet. Whenever the soup is examined the ships are put back, so none is ever lost too soon.

use super::quiet::STRIDE;
use crate::analysis::{Classifier, Clusters, Placed};
use crate::engine::SmallWorld;
use crate::life::{Cell, CellList, Generation, Rect, Rule};

/// Ships are taken only from beyond so many empty bins, each of so many columns or rows.
const EMPTY_BINS: usize = 7;
const BIN: i64 = 8;
/// Fleets of more cells, and ships of a longer period, are left to be stepped.
const LARGEST_BAND: usize = 200;
const LONGEST_PERIOD: usize = 12;
/// Between two looks, cells can get this near to affecting what is beyond the fence.
const FENCE_MARGIN: i64 = STRIDE as i64 + 3;

#[derive(Clone)]
pub(super) struct Escapes {
    /// The ships, as they were at `generation`.
    pub ships: Vec<Placed>,
    pub generation: Generation,
    pub fence: Rect,
}

impl Escapes {
    pub const NONE: Self = Self { ships: Vec::new(), generation: 0, fence: Rect::PLANE };

    /// Adds the ships, as they are by then, to cells that are in reading order.
    pub fn put_back(&self, cells: &mut Vec<Cell>, generation: Generation, rule: Rule) {
        for ship in &self.ships {
            let time = generation - self.generation;
            let outline = ship.outline();
            let periods = (time / outline.period as u64) as i32;
            let rest = time % outline.period as u64;
            let by = [ship.origin.x + periods * outline.shift[0], ship.origin.y + periods * outline.shift[1]];
            let later = (rest > 0).then(|| SmallWorld::alone(&outline.cells, rule, 0).advance(rest).cells());
            cells.extend(later.as_ref().unwrap_or(&outline.cells).iter().map(|cell| cell.shifted(by)));
        }
        if !self.ships.is_empty() {
            cells.sort();
        }
    }

    /// Finds the ships that are leaving some cells in reading order. Also returns the cells that stay.
    pub fn among(
        cells: &[Cell],
        generation: Generation,
        clusters: &mut Clusters,
        classifier: &mut Classifier,
    ) -> (Self, CellList) {
        let mut kept = cells.to_vec();
        let mut ships = Vec::new();
        let mut fence = [0, 1].map(|axis| Rect::PLANE.along(axis));
        for (axis, end) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            let sign = if end == 0 { -1 } else { 1 };
            let outward = |cell: &Cell| sign * i64::from(if axis == 0 { cell.x } else { cell.y });
            for gap in gaps(kept.iter().map(outward)) {
                let band = Vec::from_iter(kept.iter().copied().filter(|cell| outward(cell) > gap).take(LARGEST_BAND));
                let leaves = |ship: &Placed| sign * i64::from(ship.outline().shift[axis]) > 0;
                let Some(band) = ships_of(&band, clusters, classifier).filter(|band| band.iter().all(leaves)) else {
                    break;
                };
                let nearest = band.iter().map(|ship| sign * ship.bounds().along(axis)[1 - end] - FENCE_MARGIN);
                fence[axis][end] = sign * nearest.fold(sign * fence[axis][end], i64::min);
                kept.retain(|cell| outward(cell) < gap);
                ships.extend(band);
            }
        }

        let kept = CellList::from_iter(kept);
        let may_collide = |(at, ship): (usize, &Placed)| ships[..at].iter().any(|other| ship.may_meet(other).is_some());
        let is_inside = |bounds: Rect| {
            (0..2).all(|axis| fence[axis][0] <= bounds.along(axis)[0] && bounds.along(axis)[1] <= fence[axis][1])
        };
        if kept.bounds().is_some_and(is_inside) && !ships.iter().enumerate().any(may_collide) {
            (Self { ships, generation, fence: Rect::of_axes(fence) }, kept)
        } else {
            (Self::NONE, cells.iter().copied().collect())
        }
    }
}

/// A place in each wide gap between some places, from the greatest down.
fn gaps(places: impl Iterator<Item = i64> + Clone) -> Vec<i64> {
    let (least, most) =
        places.clone().fold((i64::MAX, i64::MIN), |(least, most), place| (least.min(place), most.max(place)));
    let mut is_used = vec![false; (most.saturating_sub(least).max(0) / BIN) as usize + 1];
    for place in places {
        is_used[((place - least) as u64 / BIN as u64) as usize] = true;
    }
    let starts = is_used.windows(1 + EMPTY_BINS).enumerate().filter(|(_, bins)| bins[0] && !bins[1..].contains(&true));
    starts.rev().map(|(bin, _)| least + BIN * (bin as i64 + 1)).collect()
}

/// `None` unless the cells are all ships.
fn ships_of(band: &[Cell], clusters: &mut Clusters, classifier: &mut Classifier) -> Option<Vec<Placed>> {
    clusters.divide(Some(band).filter(|band| band.len() < LARGEST_BAND)?, classifier.joins_corners);
    // This only saves running chaos, which nearly always has some ash beside it.
    if clusters.iter().any(|cluster| classifier.is_known_to_stay(cluster.shape)) {
        return None;
    }
    clusters
        .iter()
        .map(|cluster| {
            Some(Placed { shape: classifier.classify(cluster.shape, LONGEST_PERIOD)?, origin: cluster.origin })
        })
        .collect()
}
