//! Moves the camera: smoothly, to fit things, or after a ship.

use egui::{Context, Key};

use crate::life::{Edges, Grid, Point, Rect};
use crate::runner::Status;
use crate::view::{Camera, Resolution};

/// The camera covers two thirds of the way to its goal in this many seconds.
const EASING: f64 = 0.07;
/// egui learns the sizes of the bars only by drawing them, and the room between them a pass later.
const PASSES_TO_MEASURE: u64 = 3;
/// In points a second.
const ARROW_SPEED: f64 = 900.0;
/// Points for each cell when a soup opens: close enough to watch single cells.
const OPENING_ZOOM: f64 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Framing {
    Opening,
    Grid,
    Pattern(Rect),
    /// Close enough to see what is there.
    Spot(Point),
    /// At the present zoom.
    Centre(Point),
    Exactly(Camera),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Motion {
    /// At once, in the next frame that knows the size of the window.
    Cut(Framing),
    Flight(Framing),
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
}

pub(super) struct Navigator {
    pub camera: Camera,
    pub view: Resolution,
    pub tracking: Tracking,
    motion: Option<Motion>,
    /// The part of the view that no bar covers, in pixels.
    room: Option<egui::Rect>,
}

impl Default for Navigator {
    fn default() -> Self {
        let camera = Camera { center: [0.0; 2], zoom: OPENING_ZOOM };
        Self {
            camera,
            view: Resolution::FULL_HD,
            tracking: Tracking::Off,
            motion: Some(Motion::Cut(Framing::Opening)),
            room: None,
        }
    }
}

impl Navigator {
    pub fn cut_to(&mut self, framing: Framing) {
        self.motion = Some(Motion::Cut(framing));
        self.tracking = Tracking::Off;
    }

    pub fn fly_to(&mut self, framing: Framing) {
        self.motion = Some(Motion::Flight(framing));
        self.tracking = Tracking::Off;
    }

    /// About a pixel, or about the middle of the view.
    pub fn zoom_by(&mut self, factor: f64, pixel: Option<[f64; 2]>) {
        let from = if let Some(Motion::Zoom { zoom, .. }) = self.motion { zoom } else { self.camera.zoom };
        let middle = self.view.pixels().map(|side| side / 2.0);
        let pixel = if self.tracking == Tracking::Ship { middle } else { pixel.unwrap_or(middle) };
        self.motion = Some(Motion::Zoom { zoom: from * factor, pixel });
        if self.tracking == Tracking::KeepFitted {
            self.tracking = Tracking::Off;
        }
    }

    pub fn pan(&mut self, pixels: [f64; 2]) {
        if pixels != [0.0; 2] {
            self.camera = self.camera.panned(pixels);
            self.tracking = Tracking::Off;
            self.motion.take_if(|motion| matches!(motion, Motion::Flight(_)));
        }
    }

    pub fn set_room(&mut self, room: egui::Rect, context: &Context) {
        self.room = Some(room * context.pixels_per_point()).filter(|room| room.size().min_elem() > 50.0);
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
        self.camera.cell_at(pixel, self.view)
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
                !context.egui_wants_keyboard_input()
                    && context.input(|input| input.key_down(key) || input.key_pressed(key)),
            ))
        };
        let arrows =
            [is_held(Key::ArrowRight) - is_held(Key::ArrowLeft), is_held(Key::ArrowDown) - is_held(Key::ArrowUp)];
        self.pan(arrows.map(|direction| direction * ARROW_SPEED * scale * seconds));

        let (grid, share) = (status.extent, 1.0 - (-seconds / EASING).exp());
        let before = self.camera;
        let bars_are_measured = context.cumulative_pass_nr() >= PASSES_TO_MEASURE;
        match (self.tracking, status.followed, status.count.and_then(|count| count.bounds)) {
            (Tracking::Ship, Some(ship), _) => self.follow(ship, grid, share / 3.0),
            (Tracking::KeepFitted, _, Some(bounds)) => {
                _ = self.approach(self.goal(Framing::Pattern(bounds), grid, scale), grid, share / 3.0)
            }
            _ => {}
        }
        self.motion = self.motion.filter(|&motion| match motion {
            Motion::Cut(framing) => {
                self.camera = self.goal(framing, grid, scale);
                !bars_are_measured
            }
            Motion::Flight(framing) => !self.approach(self.goal(framing, grid, scale), grid, share),
            Motion::Zoom { .. } => true,
        });
        if let Some(Motion::Zoom { zoom, pixel }) = self.motion {
            let goal = zoom.clamp(self.furthest(grid).min(self.camera.zoom), Camera::CLOSEST);
            let next = eased(self.camera.zoom, goal, share);
            self.camera = self.camera.zoomed_about(next, pixel, self.view);
            self.motion = (next != goal).then_some(Motion::Zoom { zoom: goal, pixel });
        } else if self.motion.is_none()
            && self.camera.zoom < self.furthest(grid) / 4.0
            && self.room.is_some()
            && grid.edges != Edges::Open
            && bars_are_measured
        {
            self.motion = Some(Motion::Flight(Framing::Grid));
        }

        if self.camera != before || self.motion.is_some() || arrows != [0.0; 2] {
            context.request_repaint();
        }
        if !is_dragging || !grid.wraps() {
            self.camera = self.camera.on(grid);
        }
    }

    fn room(&self) -> egui::Rect {
        self.room.unwrap_or(egui::Rect::from_min_size(egui::Pos2::ZERO, self.view.0.map(|side| side as f32).into()))
    }

    /// The view that has a pattern, or the grid, in the middle of the room between the bars.
    fn fitting(&self, pattern: Option<Rect>, grid: Grid) -> Camera {
        let room = self.room();
        let off_centre = [0, 1].map(|axis| self.view.pixels()[axis] / 2.0 - f64::from(room.center()[axis]));
        let (width, height) = (f64::from(room.width()), f64::from(room.height()));
        match Camera::framing(pattern, grid, [width, height]) {
            // A torus is lit round the middle of the view, so as a whole it must stay there.
            camera if grid.wraps() && camera == Camera::framing(None, grid, [width, height]) => {
                Camera::fitting(grid.rect(), [width, (height - 2.0 * off_centre[1].abs()).max(1.0)])
            }
            camera => camera.panned(off_centre),
        }
    }

    fn furthest(&self, grid: Grid) -> f64 {
        (self.fitting(None, grid).zoom / 2.0).min(1.0)
    }

    fn goal(&self, framing: Framing, grid: Grid, scale: f64) -> Camera {
        let on = |cell: Point, zoom: f64| Camera { center: [cell.x as f64 + 0.5, cell.y as f64 + 0.5], zoom };
        let (whole, watchable) = (self.fitting(None, grid), (OPENING_ZOOM * scale).round());
        match framing {
            Framing::Opening if whole.zoom < watchable => on(Point::default(), watchable),
            Framing::Opening | Framing::Grid => whole,
            Framing::Pattern(bounds) => self.fitting(Some(bounds), grid),
            Framing::Spot(cell) => on(cell, self.camera.zoom.max(watchable)),
            Framing::Centre(cell) => on(cell, self.camera.zoom),
            Framing::Exactly(camera) => camera,
        }
    }

    /// From the camera's centre to a place, by the shortest way round a torus.
    fn way_to(&self, center: [f64; 2], grid: Grid) -> [f64; 2] {
        let sides = [grid.size.width(), grid.size.height()].map(f64::from);
        [0, 1].map(|axis| match center[axis] - self.camera.center[axis] {
            way if grid.wraps() => way - (way / sides[axis]).round() * sides[axis],
            way => way,
        })
    }

    /// Goes a share of the way, and says whether it has arrived.
    fn approach(&mut self, goal: Camera, grid: Grid, share: f64) -> bool {
        let (way, zoom) = (self.way_to(goal.center, grid), eased(self.camera.zoom, goal.zoom, share));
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
        let way = self.way_to(Camera::fitting(ship, [1.0; 2]).center, grid);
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
