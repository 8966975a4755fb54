//! What the camera can be asked to show, and the camera that shows it.

use crate::life::{Edges, Grid, Point, Rect, Tiling};
use crate::view::{Camera, Lattice, Resolution};

/// Points for each cell when a soup opens: close enough to watch single cells.
pub(super) const OPENING_ZOOM: f64 = 4.0;
/// Points for each cell when the view flies to one object.
const OBJECT_ZOOM: f64 = 10.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Framing {
    Opening,
    Grid,
    Pattern(Rect),
    /// Close enough to see what is there.
    Spot(Point),
    /// Close enough to study it.
    Object(Point),
    /// At the present zoom.
    Centre(Point),
    Exactly(Camera),
}

/// What it takes to turn a [`Framing`] into a camera.
pub(super) struct Framer {
    pub view: Resolution,
    pub lattice: Lattice,
    pub grid: Grid,
    /// The grid's rectangle, or as much of an open plane as has been needed.
    pub area: Rect,
    /// Pixels for each point.
    pub scale: f64,
}

impl Framer {
    /// `zoom` is the one that the camera starts from.
    pub fn camera(&self, framing: Framing, zoom: f64) -> Camera {
        let on = |cell: Point, zoom: f64| Camera::near(cell, [0.5; 2], zoom);
        let whole = self.fitting(None);
        let watchable = (OPENING_ZOOM * self.scale).round();
        match framing {
            Framing::Opening if self.grid.is_open() => on(Point::default(), 2.0 * watchable),
            Framing::Opening if whole.zoom < watchable => on(Point::default(), watchable),
            Framing::Opening | Framing::Grid => whole,
            Framing::Pattern(bounds) => self.fitting(Some(bounds)),
            Framing::Spot(cell) => on(cell, zoom.max(watchable)),
            Framing::Object(cell) => on(cell, (OBJECT_ZOOM * self.scale).round()),
            Framing::Centre(cell) => on(cell, zoom),
            Framing::Exactly(camera) => camera,
        }
    }

    /// The camera that has a pattern, or else the grid, in its middle.
    pub fn fitting(&self, pattern: Option<Rect>) -> Camera {
        let room = self.view.pixels();
        // A slanted torus fills the view with its repeats.
        let fits_as_squares = self.lattice.slant() != 0.0 && self.grid.wraps() && pattern.is_none();
        if self.lattice.tiling != Tiling::Squares && !fits_as_squares {
            let rect = self.lattice.room_for(pattern.unwrap_or(self.area));
            Camera::framing(Some(rect), Grid { edges: Edges::Open, ..self.grid }, room)
        } else if pattern.is_none() && self.grid.is_open() {
            Camera::fitting(self.area, room)
        } else {
            Camera::framing(pattern, self.grid, room)
        }
    }

    /// The smallest zoom that the wheel goes to.
    pub fn furthest(&self) -> f64 {
        (self.fitting(None).zoom / if self.grid.can_grow() { 64.0 } else { 2.0 }).clamp(Camera::FURTHEST, 1.0)
    }
}
