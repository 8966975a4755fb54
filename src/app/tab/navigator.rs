//! Moves the camera: smoothly, to fit things, or after a ship.

use std::sync::Arc;

use egui::{Context, Key};

use crate::formats::Presentation;
use crate::life::{Edges, Generation, Grid, GridSize, Point, Rect, Tiling};
use crate::runner::Status;
use crate::view::{Camera, Coordinate, Course, Lattice, Resolution, ZoomPath};

/// The camera covers two thirds of the way to its goal in this many seconds.
const EASING: f64 = 0.07;
/// In points a second.
const ARROW_SPEED: f64 = 900.0;
/// Points for each cell when a soup opens: close enough to watch single cells.
const OPENING_ZOOM: f64 = 4.0;
/// And when the view flies to one object.
const OBJECT_ZOOM: f64 = 10.0;
/// The opening glide rests on the whole grid for the first of these many seconds, and ends at the second.
const GLIDE_SECONDS: [f64; 2] = [2.0, 10.0];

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

#[derive(Clone, Copy, Debug, PartialEq)]
enum Motion {
    /// At once, in the next frame.
    Cut(Framing),
    Flight {
        from: Camera,
        to: Framing,
        seconds: f64,
    },
    /// Toward a goal that may change in every frame.
    Drift([Coordinate; 2]),
    /// From the whole grid down to the cells at a place.
    Glide {
        to: Point,
        seconds: f64,
    },
    Zoom {
        zoom: f64,
        pixel: [f64; 2],
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tracking {
    Off,
    Ship,
    KeepFitted,
    /// The one that the pattern's own commands set.
    Course,
}

pub(crate) struct Navigator {
    pub camera: Camera,
    /// The size of the pane, and its corner within the window, in pixels.
    pub view: Resolution,
    pub corner: [u32; 2],
    pub tracking: Tracking,
    /// What the pattern's commands say, with its bounds as it starts.
    presented: Option<(Arc<Presentation>, Rect)>,
    /// The generation on show, and for how many seconds the world has been playing at it.
    played: (Generation, f64),
    pub lattice: Lattice,
    pub pans_with_arrows: bool,
    motion: Option<Motion>,
    /// As much of an open plane as has been needed.
    area: Rect,
}

impl Default for Navigator {
    fn default() -> Self {
        let camera = Camera::new([0.0; 2], OPENING_ZOOM);
        Self {
            camera,
            view: Resolution::FULL_HD,
            tracking: Tracking::Off,
            presented: None,
            played: (0, 0.0),
            lattice: Lattice::default(),
            pans_with_arrows: true,
            motion: Some(Motion::Cut(Framing::Opening)),
            corner: [0, 0],
            area: GridSize::DEFAULT.rect(),
        }
    }
}

impl Navigator {
    pub fn cut_to(&mut self, framing: Framing) {
        self.motion = Some(Motion::Cut(framing));
        self.tracking = Tracking::Off;
    }

    /// Shows a pattern that has just been opened as its commands say, until a hand moves the view.
    pub fn present(&mut self, presentation: Presentation, bounds: Rect) {
        self.cut_to(Framing::Pattern(bounds));
        if presentation.keeps_fitted {
            self.tracking = Tracking::KeepFitted;
        } else if !presentation.waypoints.is_empty() {
            (self.tracking, self.presented) = (Tracking::Course, Some((presentation.into(), bounds)));
        }
    }

    pub fn fly_to(&mut self, framing: Framing) {
        self.motion = Some(Motion::Flight { from: self.camera, to: framing, seconds: 0.0 });
        self.tracking = Tracking::Off;
    }

    pub fn drift_to(&mut self, center: [Coordinate; 2]) {
        self.motion = Some(Motion::Drift(center));
        self.tracking = Tracking::Off;
    }

    pub fn glide_to(&mut self, cell: Point) {
        self.motion = Some(Motion::Glide { to: cell, seconds: 0.0 });
    }

    pub fn end_glide(&mut self) {
        self.motion.take_if(|motion| matches!(motion, Motion::Glide { seconds, .. } if *seconds > 0.0));
    }

    pub fn is_gliding(&self) -> bool {
        matches!(self.motion, Some(Motion::Glide { .. }))
    }

    pub fn is_about_to_cut(&self) -> bool {
        matches!(self.motion, Some(Motion::Cut(_)))
    }

    /// Whether it has yet to find its first view of the world.
    pub fn is_about_to_open(&self) -> bool {
        self.settled_camera().is_none()
    }

    pub fn is_flying(&self) -> bool {
        matches!(self.motion, Some(Motion::Flight { .. }))
    }

    /// Points a flight that is under way at a goal that has moved.
    pub fn steer(&mut self, framing: Framing) {
        if let Some(Motion::Flight { to, .. }) = &mut self.motion {
            *to = framing;
        }
    }

    /// To the next power of two, inward or outward, where the edges of cells are sharp.
    pub fn zoom_a_step(&mut self, is_inward: bool) {
        let from = self.zoom_goal();
        // A step of a few percent would seem to do nothing.
        let power = if is_inward { (from.log2() + 0.3).ceil() } else { (from.log2() - 0.3).floor() };
        self.zoom_to(power.exp2(), None);
    }

    fn zoom_goal(&self) -> f64 {
        if let Some(Motion::Zoom { zoom, .. }) = self.motion { zoom } else { self.camera.zoom }
    }

    pub fn zoom_by(&mut self, factor: f64, pixel: Option<[f64; 2]>) {
        self.zoom_to(self.zoom_goal() * factor, pixel);
    }

    /// About a pixel, or about the middle of the view.
    pub fn zoom_to(&mut self, zoom: f64, pixel: Option<[f64; 2]>) {
        let middle = self.view.pixels().map(|side| side / 2.0);
        let pixel = if self.tracking == Tracking::Ship {
            middle
        } else {
            self.lattice.square_pixel(pixel.unwrap_or(middle), self.view)
        };
        self.motion = Some(Motion::Zoom { zoom, pixel });
        if matches!(self.tracking, Tracking::KeepFitted | Tracking::Course) {
            self.tracking = Tracking::Off;
        }
    }

    pub fn pan(&mut self, pixels: [f64; 2]) {
        if pixels != [0.0; 2] {
            self.camera = self.camera.panned(self.lattice.square_step(pixels));
            self.tracking = Tracking::Off;
            self.motion.take_if(|motion| matches!(motion, Motion::Flight { .. } | Motion::Drift(_)));
        }
    }

    /// Takes the view of another tab.
    pub fn mirror(&mut self, camera: Camera) {
        (self.camera, self.motion, self.tracking) = (camera, None, Tracking::Off);
    }

    /// `pane` is in points.
    pub fn place(&mut self, pane: egui::Rect, context: &Context) {
        let [first, end] = [pane.min, pane.max]
            .map(|at| <[f32; 2]>::from(at * context.pixels_per_point()).map(|along| along.round() as u32));
        (self.corner, self.view) = (first, Resolution([0, 1].map(|axis| end[axis].saturating_sub(first[axis]).max(1))));
    }

    /// In points.
    pub fn pane(&self, context: &Context) -> egui::Rect {
        egui::Rect::from_min_max(self.point_at([0.0; 2], context), self.point_at(self.view.pixels(), context))
    }

    /// egui counts in points of the window, and the camera in pixels of the pane.
    pub fn pixel_at(&self, point: egui::Pos2, context: &Context) -> [f64; 2] {
        // The nudge undoes the rounding of the division that made points of whole pixels.
        [0, 1].map(|axis| {
            f64::from(point[axis]) * f64::from(context.pixels_per_point()) + 1e-3 - f64::from(self.corner[axis])
        })
    }

    fn point_at(&self, pixel: [f64; 2], context: &Context) -> egui::Pos2 {
        egui::Pos2::from([0, 1].map(|axis| (pixel[axis] + f64::from(self.corner[axis])) as f32))
            / context.pixels_per_point()
    }

    /// The camera, unless it has yet to jump to the view of a world that was just opened.
    pub fn settled_camera(&self) -> Option<Camera> {
        match self.motion {
            Some(Motion::Cut(Framing::Exactly(camera))) => Some(camera),
            Some(Motion::Cut(_)) => None,
            _ => Some(self.camera),
        }
    }

    pub fn cell_at(&self, pixel: [f64; 2]) -> Point {
        self.lattice.cell_at(self.camera, pixel, self.view)
    }

    /// The corners of a cell on the screen, in points, if cells are triangles.
    pub fn triangle_of(&self, cell: Point, context: &Context) -> [egui::Pos2; 3] {
        let (top_left, bottom_right) = (self.corner_of(cell, context), self.corner_of(cell.offset(1, 1), context));
        let (middle, width) = (top_left.x.midpoint(bottom_right.x), bottom_right.x - top_left.x);
        let (apex, base) =
            if self.lattice.points_up(cell) { (top_left.y, bottom_right.y) } else { (bottom_right.y, top_left.y) };
        [egui::pos2(middle, apex), egui::pos2(middle - width, base), egui::pos2(middle + width, base)]
    }

    /// Where the top-left corner of a cell is on the screen, in points.
    pub fn corner_of(&self, cell: Point, context: &Context) -> egui::Pos2 {
        self.point_at(self.lattice.screen_pixel(self.camera.pixel_of(cell, self.view), self.view), context)
    }

    /// It holds every cell that is on the screen.
    pub fn cells_in_view(&self) -> Rect {
        Rect::spanning(self.cell_at([0.0; 2]), self.cell_at(self.view.pixels()))
    }

    /// Moves the view after a cell that is leaving it.
    pub fn keep_in_view(&mut self, cell: Point, context: &Context) {
        if !self.pane(context).shrink(30.0).contains(self.corner_of(cell, context)) {
            self.drift_to(Camera::near(cell, [0.5; 2], self.camera.zoom).center);
        }
    }

    /// Where the middle of a cell is on the screen, in points. On a torus that is its nearest repeat.
    pub fn position_of(&self, cell: Point, grid: Grid, context: &Context) -> egui::Pos2 {
        let way = way_between(self.camera.center, [cell.x, cell.y].map(|along| Coordinate::of_cell(along) + 0.5), grid);
        let pixel = [0, 1].map(|axis| self.view.pixels()[axis] / 2.0 + way[axis] * self.camera.zoom);
        self.point_at(self.lattice.screen_pixel(pixel, self.view), context)
    }

    pub fn middle(&self) -> Point {
        self.cell_at(self.view.pixels().map(|side| side / 2.0))
    }

    pub fn middle_third(&self) -> Rect {
        let [first, last] = [1.0, 2.0].map(|thirds| self.cell_at(self.view.pixels().map(|side| side * thirds / 3.0)));
        Rect::spanning(first, last)
    }

    /// Moves the camera for one frame. A drag needs the coordinates not to wrap under it.
    pub fn advance(&mut self, context: &Context, status: &Status, is_dragging: bool) {
        let (seconds, scale) =
            (f64::from(context.input(|input| input.stable_dt)).min(0.1), f64::from(context.pixels_per_point()));
        let is_held = |key| {
            f64::from(u8::from(
                self.pans_with_arrows
                    && !context.egui_wants_keyboard_input()
                    && context.input(|input| input.key_down(key) || input.key_pressed(key)),
            ))
        };
        let arrows =
            [is_held(Key::ArrowRight) - is_held(Key::ArrowLeft), is_held(Key::ArrowDown) - is_held(Key::ArrowUp)];
        self.pan(arrows.map(|direction| direction * ARROW_SPEED * scale * seconds));

        let (grid, share) = (status.storage.extent, 1.0 - (-seconds / EASING).exp());
        self.area = status.storage.area;
        let before = self.camera;
        match (self.tracking, status.measured.followed, status.measured.count.and_then(|count| count.bounds)) {
            (Tracking::Ship, Some(ship), _) => self.follow(ship, grid, share / 3.0),
            (Tracking::KeepFitted, _, Some(bounds)) => {
                _ = self.approach(self.goal(Framing::Pattern(bounds), grid, scale), grid, share / 3.0)
            }
            _ => {}
        }
        self.motion = self.motion.and_then(|motion| match motion {
            Motion::Cut(framing) => {
                self.camera = self.goal(framing, grid, scale);
                None
            }
            Motion::Flight { from, to, seconds: flown } => {
                let seconds = flown + seconds;
                let has_arrived =
                    self.fly(from, self.goal(to, grid, scale), grid, |length| seconds / (0.25 + 0.2 * length).min(2.5));
                (!has_arrived).then_some(Motion::Flight { from, to, seconds })
            }
            Motion::Glide { to, seconds: flown } => {
                let (seconds, [start, end]) = (flown + seconds, GLIDE_SECONDS);
                let [from, goal] = [Framing::Grid, Framing::Spot(to)].map(|framing| self.goal(framing, grid, scale));
                let has_arrived = self.fly(from, goal, grid, |_| (seconds - start).max(0.0) / (end - start));
                (!has_arrived).then_some(Motion::Glide { to, seconds })
            }
            Motion::Drift(center) => (!self.approach(Camera { center, ..self.camera }, grid, share)).then_some(motion),
            Motion::Zoom { .. } => Some(motion),
        });
        if let (Tracking::Course, Some((presentation, bounds))) = (self.tracking, &self.presented) {
            let course =
                Course::new(presentation.clone(), self.goal(Framing::Pattern(*bounds), grid, scale), status.time.start);
            let (now, is_running) = (status.time.timeline.now, status.pace.is_running);
            let played =
                if self.played.0 == now { self.played.1 } else { 0.0 } + if is_running { seconds } else { 0.0 };
            self.played = (now, played);
            self.camera = course.map_or(self.camera, |course| course.camera_at(now, played));
            if is_running && played < presentation.pause_at(now.saturating_sub(status.time.start)) {
                context.request_repaint();
            }
        } else if let Some(Motion::Zoom { zoom, pixel }) = self.motion {
            let goal = zoom.clamp(self.furthest(grid).min(self.camera.zoom), Camera::CLOSEST);
            let next = eased(self.camera.zoom, goal, share);
            self.camera = self.camera.zoomed_about(next, pixel, self.view);
            self.motion = (next != goal).then_some(Motion::Zoom { zoom: goal, pixel });
        } else if self.motion.is_none() && self.camera.zoom < self.furthest(grid) / 4.0 && !grid.can_grow() {
            self.motion = Some(Motion::Flight { from: self.camera, to: Framing::Grid, seconds: 0.0 });
        }

        if self.camera != before || self.motion.is_some() || arrows != [0.0; 2] {
            context.request_repaint();
        }
        if !is_dragging || !grid.wraps() {
            self.camera = self.camera.on(grid);
        }
    }

    /// The view that has a pattern, or the grid, in its middle.
    fn fitting(&self, pattern: Option<Rect>, grid: Grid) -> Camera {
        let room = self.view.pixels();
        // A slanted torus fills the view with its repeats.
        let fits_as_squares = self.lattice.slant() != 0.0 && grid.wraps() && pattern.is_none();
        if self.lattice.tiling != Tiling::Squares && !fits_as_squares {
            Camera::framing(
                Some(self.lattice.room_for(pattern.unwrap_or(self.area))),
                Grid { edges: Edges::Open, ..grid },
                room,
            )
        } else if pattern.is_none() && grid.is_open() {
            Camera::fitting(self.area, room)
        } else {
            Camera::framing(pattern, grid, room)
        }
    }

    fn furthest(&self, grid: Grid) -> f64 {
        (self.fitting(None, grid).zoom / if grid.can_grow() { 64.0 } else { 2.0 }).clamp(Camera::FURTHEST, 1.0)
    }

    fn goal(&self, framing: Framing, grid: Grid, scale: f64) -> Camera {
        let on = |cell: Point, zoom: f64| Camera::near(cell, [0.5; 2], zoom);
        let zoom = match self.motion {
            Some(Motion::Flight { from, .. }) => from.zoom,
            Some(Motion::Glide { .. }) => 0.0,
            _ => self.camera.zoom,
        };
        let (whole, watchable) = (self.fitting(None, grid), (OPENING_ZOOM * scale).round());
        match framing {
            Framing::Opening if grid.is_open() => on(Point::default(), 2.0 * watchable),
            Framing::Opening if whole.zoom < watchable => on(Point::default(), watchable),
            Framing::Opening | Framing::Grid => whole,
            Framing::Pattern(bounds) => self.fitting(Some(bounds), grid),
            Framing::Spot(cell) => on(cell, zoom.max(watchable)),
            Framing::Object(cell) => on(cell, (OBJECT_ZOOM * scale).round()),
            Framing::Centre(cell) => on(cell, zoom),
            Framing::Exactly(camera) => camera,
        }
    }

    /// Goes to a point of the smooth path between two views, and says whether that is its end. `share_of`
    /// gives the share of the time that has passed, for a path of some length.
    fn fly(&mut self, from: Camera, goal: Camera, grid: Grid, share_of: impl Fn(f64) -> f64) -> bool {
        let way = way_between(from.center, goal.center, grid);
        let center = if grid.wraps() { [0, 1].map(|axis| from.center[axis] + way[axis]) } else { goal.center };
        let path = ZoomPath::new(from, Camera { center, ..goal }, self.view.pixels()[0]);
        let share = share_of(path.length());
        self.camera = if share < 1.0 { path.at(share * share * (3.0 - 2.0 * share)) } else { goal };
        share >= 1.0
    }

    /// Goes a share of the way, and says whether it has arrived.
    fn approach(&mut self, goal: Camera, grid: Grid, share: f64) -> bool {
        let (way, zoom) =
            (way_between(self.camera.center, goal.center, grid), eased(self.camera.zoom, goal.zoom, share));
        if zoom == goal.zoom && way[0].hypot(way[1]) * zoom < 1.0 {
            self.camera = goal.on(grid);
            return true;
        }
        // The goal glides across the screen, however the zoom changes meanwhile.
        let left = ((1.0 - share) * self.camera.zoom / zoom).min(1.0 - share);
        self.camera = Camera { center: [0, 1].map(|axis| self.camera.center[axis] + way[axis] * (1.0 - left)), zoom };
        false
    }

    fn follow(&mut self, ship: Rect, grid: Grid, share: f64) {
        let way = way_between(self.camera.center, Camera::fitting(ship, [1.0; 2]).center, grid);
        let pixels = way[0].hypot(way[1]) * self.camera.zoom;
        // A fast ship must not get away.
        let share = share.max(1.0 - self.view.pixels()[1] / 6.0 / pixels);
        if pixels >= 1.0 {
            self.camera.center = [0, 1].map(|axis| self.camera.center[axis] + way[axis] * share);
        }
    }
}

/// A share of the way from one zoom to another, and all of it once the rest could not be seen.
fn eased(zoom: f64, goal: f64, share: f64) -> f64 {
    let way = (goal / zoom).ln();
    if way.abs() < 0.004 { goal } else { zoom * (way * share).exp() }
}

/// By the shortest way round a torus.
fn way_between(from: [Coordinate; 2], to: [Coordinate; 2], grid: Grid) -> [f64; 2] {
    let sides = [grid.size.width(), grid.size.height()].map(f64::from);
    [0, 1].map(|axis| match to[axis] - from[axis] {
        way if grid.wraps() => way - (way / sides[axis]).round() * sides[axis],
        way => way,
    })
}
