//! Moves the camera: smoothly, to fit things, or after a ship.

use std::sync::Arc;

use egui::{Context, Key};

use super::easing::{approach, eased, fly, follow, way_between};
use super::framing::{Framer, Framing, OPENING_ZOOM};
use crate::formats::Presentation;
use crate::life::{Generation, Grid, Point, Rect};
use crate::runner::Status;
use crate::view::{Camera, CameraCourse, Coordinate, Lattice, Resolution};

/// The camera covers two thirds of the way to its goal in this many seconds.
const EASING: f64 = 0.07;
/// In points a second.
const ARROW_SPEED: f64 = 900.0;
/// The opening glide rests on the whole grid for this many seconds, and then takes this many to close in.
const GLIDE_REST: f64 = 2.0;
const GLIDE_DESCENT: f64 = 8.0;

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
    /// Follows the course that the pattern's own commands set.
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
            self.tracking = Tracking::Course;
            self.presented = Some((presentation.into(), bounds));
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

    /// Zooms in or out to the next power of two, at which the edges of cells are sharp.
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

    /// Zooms about a pixel, or about the middle of the view.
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
        self.camera = camera;
        self.motion = None;
        self.tracking = Tracking::Off;
    }

    /// Says where in the window the pane is, in points.
    pub fn place(&mut self, pane: egui::Rect, context: &Context) {
        let [first, end] = [pane.min, pane.max]
            .map(|at| <[f32; 2]>::from(at * context.pixels_per_point()).map(|along| along.round() as u32));
        self.corner = first;
        self.view = Resolution([0, 1].map(|axis| end[axis].saturating_sub(first[axis]).max(1)));
    }

    /// Where the pane is in the window, in points.
    pub fn pane(&self, context: &Context) -> egui::Rect {
        egui::Rect::from_min_max(self.point_at([0.0; 2], context), self.point_at(self.view.pixels(), context))
    }

    /// The pixel of the pane at a point of the window. egui counts in the one, and the camera in the other.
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
        let top_left = self.corner_of(cell, context);
        let bottom_right = self.corner_of(cell.offset(1, 1), context);
        let middle = top_left.x.midpoint(bottom_right.x);
        let width = bottom_right.x - top_left.x;
        let (apex, base) =
            if self.lattice.points_up(cell) { (top_left.y, bottom_right.y) } else { (bottom_right.y, top_left.y) };
        [egui::pos2(middle, apex), egui::pos2(middle - width, base), egui::pos2(middle + width, base)]
    }

    /// Where the top-left corner of a cell is on the screen, in points.
    pub fn corner_of(&self, cell: Point, context: &Context) -> egui::Pos2 {
        self.point_at(self.lattice.screen_pixel(self.camera.pixel_of(cell, self.view), self.view), context)
    }

    /// A rectangle that holds every cell on the screen.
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
        let seconds = f64::from(context.input(|input| input.stable_dt)).min(0.1);
        let share = 1.0 - (-seconds / EASING).exp();
        let framer = Framer {
            view: self.view,
            lattice: self.lattice,
            grid: status.storage.extent,
            area: status.storage.area,
            scale: context.pixels_per_point().into(),
        };
        let arrows = self.held_arrows(context);
        self.pan(arrows.map(|direction| direction * ARROW_SPEED * framer.scale * seconds));

        let before = self.camera;
        self.track(&framer, status, share / 3.0);
        self.motion = self.motion.and_then(|motion| self.go_on_with(motion, &framer, seconds, share));
        if self.tracking == Tracking::Course && self.presented.is_some() {
            self.follow_course(context, &framer, status, seconds);
        } else if let Some(Motion::Zoom { zoom, pixel }) = self.motion {
            let goal = zoom.clamp(framer.furthest().min(self.camera.zoom), Camera::CLOSEST);
            let next = eased(self.camera.zoom, goal, share);
            self.camera = self.camera.zoomed_about(next, pixel, self.view);
            self.motion = (next != goal).then_some(Motion::Zoom { zoom: goal, pixel });
        } else if self.motion.is_none() && self.camera.zoom < framer.furthest() / 4.0 && !framer.grid.can_grow() {
            self.motion = Some(Motion::Flight { from: self.camera, to: Framing::Grid, seconds: 0.0 });
        }
        if self.camera != before || self.motion.is_some() || arrows != [0.0; 2] {
            context.request_repaint();
        }
        if !is_dragging || !framer.grid.wraps() {
            self.camera = self.camera.on(framer.grid);
        }
    }

    /// The direction in which the arrow keys are panning, as -1, 0 or 1 along each axis.
    fn held_arrows(&self, context: &Context) -> [f64; 2] {
        if !self.pans_with_arrows || context.egui_wants_keyboard_input() {
            return [0.0; 2];
        }
        let held = |key| f64::from(context.input(|input| input.key_down(key) || input.key_pressed(key)));
        [held(Key::ArrowRight) - held(Key::ArrowLeft), held(Key::ArrowDown) - held(Key::ArrowUp)]
    }

    /// Goes a share of the way after the ship that is followed, or the pattern that is kept fitted.
    fn track(&mut self, framer: &Framer, status: &Status, share: f64) {
        match (self.tracking, status.measured.followed, status.measured.count.and_then(|count| count.bounds)) {
            (Tracking::Ship, Some(ship), _) => follow(&mut self.camera, ship, framer, share),
            (Tracking::KeepFitted, _, Some(bounds)) => {
                approach(&mut self.camera, framer.fitting(Some(bounds)), framer.grid, share);
            }
            _ => {}
        }
    }

    /// Takes a motion on by so many seconds, and returns what is left of it.
    fn go_on_with(&mut self, motion: Motion, framer: &Framer, elapsed: f64, share: f64) -> Option<Motion> {
        match motion {
            Motion::Cut(framing) => {
                self.camera = framer.camera(framing, self.camera.zoom);
                None
            }
            Motion::Flight { from, to, seconds } => {
                let seconds = seconds + elapsed;
                let share_of = |length: f64| seconds / (0.25 + 0.2 * length).min(2.5);
                let has_arrived = fly(&mut self.camera, [from, framer.camera(to, from.zoom)], framer, share_of);
                (!has_arrived).then_some(Motion::Flight { from, to, seconds })
            }
            Motion::Glide { to, seconds } => {
                let seconds = seconds + elapsed;
                let ends = [Framing::Grid, Framing::Spot(to)].map(|framing| framer.camera(framing, 0.0));
                let has_arrived =
                    fly(&mut self.camera, ends, framer, |_| (seconds - GLIDE_REST).max(0.0) / GLIDE_DESCENT);
                (!has_arrived).then_some(Motion::Glide { to, seconds })
            }
            Motion::Drift(center) => {
                let goal = Camera { center, ..self.camera };
                (!approach(&mut self.camera, goal, framer.grid, share)).then_some(motion)
            }
            Motion::Zoom { .. } => Some(motion),
        }
    }

    /// Puts the camera where the pattern's own commands want it at this generation.
    fn follow_course(&mut self, context: &Context, framer: &Framer, status: &Status, elapsed: f64) {
        let Some((presentation, bounds)) = &self.presented else { return };
        let now = status.time.timeline.now;
        let (played_at, played) = self.played;
        let played = if played_at == now { played } else { 0.0 } + if status.pace.is_running { elapsed } else { 0.0 };
        self.played = (now, played);
        if let Some(course) = CameraCourse::new(presentation.clone(), framer.fitting(Some(*bounds)), status.time.start)
        {
            self.camera = course.camera_at(now, played);
        }
        if status.pace.is_running && played < presentation.pause_at(now.saturating_sub(status.time.start)) {
            context.request_repaint();
        }
    }
}
