//! Proves that cells have settled: each cluster comes back when it is run alone, and no two will ever meet.

use std::sync::Arc;

use super::classifier::{Classifier, Outline, Periodic};
use super::clusters::{Clusters, are_near};
use crate::life::{Cell, CellList, Rect};

/// How much work may go into proving that cells are ash.
#[derive(Clone, Copy)]
pub(crate) struct AshLimits {
    pub longest_period: usize,
    /// A piece is a cluster that does not come back by itself. With more of them, the cells are taken for chaos.
    most_pieces: usize,
    /// The widest gap between the pieces of one object.
    widest_gap: i64,
}

impl AshLimits {
    pub const USUAL: Self = Self { longest_period: 256, most_pieces: 64, widest_gap: 16 };
    pub const GENEROUS: Self = Self { longest_period: 4096, most_pieces: 1024, widest_gap: 64 };
}

/// One object, or several that lie close together and move alike.
#[derive(Clone)]
pub(crate) struct Placed {
    pub shape: Arc<Periodic>,
    pub origin: Cell,
}

impl Placed {
    pub fn outline(&self) -> &Outline {
        &self.shape.outline
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.outline().cells.iter().map(|cell| cell.shifted([self.origin.x, self.origin.y]))
    }

    /// The bounds of all that it covers in the next period.
    pub fn bounds(&self) -> Rect {
        self.outline().bounds.shifted(self.origin.point())
    }

    pub fn moves(&self) -> bool {
        self.outline().shift != [0; 2]
    }

    fn moves_like(&self, other: &Self) -> bool {
        let ours = self.outline();
        let theirs = other.outline();
        ours.shift.map(|along| along as isize * theirs.period as isize)
            == theirs.shift.map(|along| along as isize * ours.period as isize)
    }

    /// If the two can ever come near each other, in how many generations at the soonest.
    pub fn may_meet(&self, other: &Self) -> Option<f64> {
        self.track().may_meet(other.track())
    }

    /// A rectangle that always holds it. A ship moves by jerks, so this allows for a period's travel.
    fn track(&self) -> Track {
        let Outline { shift, period, .. } = self.outline();
        let bounds = self.bounds();
        let along = |axis: usize| {
            let [start, end] = bounds.along(axis);
            let shift = i64::from(shift[axis]);
            ([(start - shift.max(0)) as f64, (end - shift.min(0)) as f64], shift as f64 / *period as f64)
        };
        Track([along(0), along(1)])
    }

    /// Whether two that stay where they are can affect each other.
    fn touches(&self, other: &Self, joins_corners: bool) -> bool {
        let across = other.origin.x - self.origin.x;
        let down = other.origin.y - self.origin.y;
        let is_near = |ours: &Cell| {
            other
                .outline()
                .envelope
                .iter()
                .any(|theirs| are_near(theirs.x + across - ours.x, theirs.y + down - ours.y, joins_corners))
        };
        self.outline().envelope.iter().any(is_near)
    }
}

/// A rectangle that moves evenly: along each axis, its ends and its speed.
#[derive(Clone, Copy)]
struct Track([([f64; 2], f64); 2]);

impl Track {
    fn standing(bounds: Rect) -> Self {
        Self([0, 1].map(|axis| (bounds.along(axis).map(|end| end as f64), 0.0)))
    }

    /// When fewer than two columns and rows first lie between them.
    fn may_meet(self, other: Self) -> Option<f64> {
        let mut from = 0.0;
        let mut until = f64::INFINITY;
        for ((ours, our_speed), (theirs, their_speed)) in self.0.into_iter().zip(other.0) {
            let near = theirs[0] - ours[1] - 1.5;
            let far = theirs[1] - ours[0] + 1.5;
            let closing = our_speed - their_speed;
            if closing != 0.0 {
                let (a, b) = (near / closing, far / closing);
                from = a.min(b).max(from);
                until = a.max(b).min(until);
            } else if near > 0.0 || far < 0.0 {
                return None;
            }
        }
        (from <= until).then_some(from)
    }
}

/// Why cells are not yet ash.
pub(crate) enum Unsettled {
    Active,
    /// A ship may hit something, though not before so many generations have passed.
    MayCollide(u64),
}

/// The cells as a placed object, if they come back when they are run alone.
pub(crate) fn place(cells: &CellList, classifier: &mut Classifier, longest: usize) -> Option<Placed> {
    let origin = *cells.first()?;
    Some(Placed { shape: classifier.classify(&cells.shifted([-origin.x, -origin.y]), longest)?, origin })
}

/// Divides clusters into objects. `None` if some cells are in no object.
pub(crate) fn objects_of(clusters: &Clusters, classifier: &mut Classifier, limits: AshLimits) -> Option<Vec<Placed>> {
    let mut ash = Vec::with_capacity(64);
    let mut pieces = Vec::new();
    for cluster in clusters.iter() {
        match classifier.classify(cluster.shape, AshLimits::USUAL.longest_period) {
            Some(shape) => ash.push(Placed { shape, origin: cluster.origin }),
            None if pieces.len() > limits.most_pieces => return None,
            None => pieces.push(CellList::from_iter(cluster.cells())),
        }
    }
    loop {
        while let Some(piece) = pieces.pop() {
            let whole = complete(piece, &mut pieces, &mut ash, classifier, limits)?;
            ash.push(whole);
        }
        // Those that could affect each other are run together, and are split again if they do not.
        while let Some([first, second]) = neighbours(&ash, classifier.joins_corners) {
            let cells = CellList::from_iter(ash.swap_remove(second).cells().chain(ash.swap_remove(first).cells()));
            match place(&cells, classifier, limits.longest_period) {
                Some(both) => ash.push(both),
                None => pieces.push(cells),
            }
        }
        if pieces.is_empty() {
            return Some(ash);
        }
    }
}

/// The objects that some clusters are, if those are there for good.
pub(crate) fn ash_of(
    clusters: &Clusters,
    classifier: &mut Classifier,
    limits: AshLimits,
) -> Result<Vec<Placed>, Unsettled> {
    let ash = objects_of(clusters, classifier, limits).ok_or(Unsettled::Active)?;
    let all_that_stays = ash.iter().filter(|placed| !placed.moves()).map(Placed::bounds).reduce(Rect::union);
    let meetings = ash.iter().filter(|ship| ship.moves()).flat_map(|ship| {
        let may_hit_ash = all_that_stays.is_some_and(|bounds| ship.track().may_meet(Track::standing(bounds)).is_some());
        let others = ash.iter().filter(move |other| if other.moves() { !ship.moves_like(other) } else { may_hit_ash });
        others.filter_map(|other| ship.may_meet(other))
    });
    match meetings.reduce(f64::min) {
        Some(soonest) => Err(Unsettled::MayCollide(soonest as u64)),
        None => Ok(ash),
    }
}

/// Adds ever more of what is near a piece, until together they come back. So a shuttle finds its blocks.
fn complete(
    first: CellList,
    pieces: &mut Vec<CellList>,
    ash: &mut Vec<Placed>,
    classifier: &mut Classifier,
    limits: AshLimits,
) -> Option<Placed> {
    let mut active = vec![first.bounds()?];
    let mut cells = first.to_vec();
    let mut gap = 2;
    while gap <= limits.widest_gap {
        let is_near = |active: &[Rect], other: Rect| active.iter().any(|&member| gap_between(member, other) <= gap);
        let mut known = 0;
        while std::mem::replace(&mut known, active.len()) < active.len() {
            let mut more = Vec::new();
            for piece in pieces.extract_if(.., |piece| piece.bounds().is_some_and(|bounds| is_near(&active, bounds))) {
                more.extend(piece.bounds());
                cells.extend_from_slice(&piece);
            }
            // A stream of ships may lead to the rest of it.
            for placed in ash.extract_if(.., |placed| is_near(&active, placed.bounds())) {
                more.extend(placed.moves().then(|| placed.bounds()));
                cells.extend(placed.cells());
            }
            active.extend(more);
        }
        if let Some(whole) = place(&cells.iter().copied().collect(), classifier, limits.longest_period) {
            return Some(whole);
        }
        gap *= 2;
    }
    None
}

/// The empty columns or rows between two rectangles, whichever are more.
pub(crate) fn gap_between(a: Rect, b: Rect) -> i64 {
    (a.x - b.end().x).max(b.x - a.end().x).max(a.y - b.end().y).max(b.y - a.end().y)
}

/// The indices, in order, of two objects that move alike and are near enough to affect each other.
fn neighbours(ash: &[Placed], joins_corners: bool) -> Option<[usize; 2]> {
    let mut ships = Vec::new();
    let mut staying = Vec::with_capacity(ash.len());
    for (index, placed) in ash.iter().enumerate() {
        if placed.moves() { ships.push(index) } else { staying.push((placed.bounds(), index)) }
    }
    staying.sort_unstable_by_key(|(bounds, index)| (bounds.y, *index));
    for (at, &(bounds, first)) in staying.iter().enumerate() {
        let below = staying[at + 1..].iter().take_while(|(other, _)| other.y < bounds.end().y + 2);
        let mut near = below.filter(|(other, _)| gap_between(bounds, *other) < 2).map(|&(_, second)| second);
        if let Some(second) = near.find(|&second| ash[first].touches(&ash[second], joins_corners)) {
            return Some([first.min(second), first.max(second)]);
        }
    }
    let mut pairs =
        ships.iter().enumerate().flat_map(|(at, &first)| ships[at + 1..].iter().map(move |&second| [first, second]));
    pairs.find(|&[first, second]| ash[first].moves_like(&ash[second]) && ash[first].may_meet(&ash[second]).is_some())
}
