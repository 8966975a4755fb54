//! The smooth ways in which a camera goes toward a goal, one frame at a time.

use super::framing::Framer;

use crate::life::{Grid, Rect};
use crate::view::{Camera, Coordinate, ZoomPath};

/// Goes to a point of the smooth path between two views, and says whether that is its end. `share_of` gives the share
/// of the time that has passed, for a path of some length.
pub(super) fn fly(
    camera: &mut Camera,
    [from, goal]: [Camera; 2],
    framer: &Framer,
    share_of: impl Fn(f64) -> f64,
) -> bool {
    let way = way_between(from.center, goal.center, framer.grid);
    let center = if framer.grid.wraps() { [0, 1].map(|axis| from.center[axis] + way[axis]) } else { goal.center };
    let path = ZoomPath::new(from, Camera { center, ..goal }, framer.view.pixels()[0]);
    let share = share_of(path.length());
    *camera = if share < 1.0 { path.at(share * share * (3.0 - 2.0 * share)) } else { goal };
    share >= 1.0
}

/// Goes a share of the way, and says whether it has arrived.
pub(super) fn approach(camera: &mut Camera, goal: Camera, grid: Grid, share: f64) -> bool {
    let way = way_between(camera.center, goal.center, grid);
    let zoom = eased(camera.zoom, goal.zoom, share);
    if zoom == goal.zoom && way[0].hypot(way[1]) * zoom < 1.0 {
        *camera = goal.on(grid);
        return true;
    }
    // The goal glides across the screen, however the zoom changes meanwhile.
    let left = ((1.0 - share) * camera.zoom / zoom).min(1.0 - share);
    *camera = Camera { center: [0, 1].map(|axis| camera.center[axis] + way[axis] * (1.0 - left)), zoom };
    false
}

/// Goes a share of the way to a ship, or further if that is getting away.
pub(super) fn follow(camera: &mut Camera, ship: Rect, framer: &Framer, share: f64) {
    let way = way_between(camera.center, Camera::fitting(ship, [1.0; 2]).center, framer.grid);
    let pixels = way[0].hypot(way[1]) * camera.zoom;
    let share = share.max(1.0 - framer.view.pixels()[1] / 6.0 / pixels);
    if pixels >= 1.0 {
        camera.center = [0, 1].map(|axis| camera.center[axis] + way[axis] * share);
    }
}

/// A share of the way from one zoom to another, and all of it once the rest could not be seen.
pub(super) fn eased(zoom: f64, goal: f64, share: f64) -> f64 {
    let way = (goal / zoom).ln();
    if way.abs() < 0.004 { goal } else { zoom * (way * share).exp() }
}

/// The cells from one point to another, by the shortest way round a torus.
pub(super) fn way_between(from: [Coordinate; 2], to: [Coordinate; 2], grid: Grid) -> [f64; 2] {
    let sides = grid.size.sides().map(f64::from);
    [0, 1].map(|axis| match to[axis] - from[axis] {
        way if grid.wraps() => way - (way / sides[axis]).round() * sides[axis],
        way => way,
    })
}
