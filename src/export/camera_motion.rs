//! How the camera moves during an animation.

use anyhow::Result;

use crate::analysis::{FOLLOW_STRIDE, live_bounds};
use crate::engine::Inspect;
use crate::life::Rect;
use crate::support::Watch;
use crate::view::{Camera, CameraCourse};

/// The share of the way to its subject that the camera goes in a frame, which hides the wobble of a ship's phases.
const EASING: f64 = 0.25;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct CameraMotion {
    /// The course that the pattern's own commands give. It overrides all else.
    pub course: Option<CameraCourse>,
    /// Keeps all the cells within so many pixels. It overrides the two below.
    pub keeps_fitted_in: Option<[f64; 2]>,
    /// The zoom of the last frame, as a multiple of the first's.
    pub zoom_factor: Option<f64>,
    pub follows: Option<Subject>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Subject {
    /// The middle of all the cells.
    Everything,
    /// The cells that are in a rectangle in the first frame.
    Within(Rect),
}

pub(super) struct MovingCamera {
    work: CameraMotion,
    first_zoom: f64,
    camera: Camera,
    has_begun: bool,
}

impl MovingCamera {
    pub fn new(work: CameraMotion, camera: Camera) -> Self {
        Self { work, first_zoom: camera.zoom, camera, has_begun: false }
    }

    /// The camera for the next frame, which is a `share` of the way through and so many `generations` after the last.
    pub fn next(&mut self, cells: &mut dyn Inspect, share: f64, generations: u64, watch: Watch) -> Result<Camera> {
        if let Some(course) = &self.work.course {
            return Ok(course.camera_at(cells.info().generation, f64::INFINITY));
        }
        if let Some(pixels) = self.work.keeps_fitted_in {
            let fitted = Camera::framing(cells.count(None, watch)?.bounds, cells.details().extent, pixels);
            let part = if std::mem::replace(&mut self.has_begun, true) { EASING } else { 1.0 };
            let center =
                [0, 1].map(|axis| self.camera.center[axis] + (fitted.center[axis] - self.camera.center[axis]) * part);
            self.camera = Camera { center, zoom: self.camera.zoom * (fitted.zoom / self.camera.zoom).powf(part) };
            return Ok(self.camera);
        }
        let zoom = self.first_zoom * self.work.zoom_factor.unwrap_or(1.0).powf(share);
        self.camera.zoom = zoom.clamp(Camera::FURTHEST, Camera::CLOSEST);
        let is_first = !std::mem::replace(&mut self.has_begun, true);
        let bounds = match &mut self.work.follows {
            None => None,
            Some(Subject::Everything) => cells.count(None, watch)?.bounds,
            Some(Subject::Within(rect)) => {
                let reach = (generations.min(1 << 30) * u64::from(cells.info().rule.range())).max(FOLLOW_STRIDE.into());
                let bounds = live_bounds(cells, if is_first { *rect } else { rect.padded(reach as i64) }, watch)?;
                *rect = bounds.unwrap_or(*rect);
                bounds
            }
        };
        if let Some(bounds) = bounds {
            let goal = Camera::fitting(bounds, [1.0; 2]).center;
            let part = if is_first { 1.0 } else { EASING };
            // A fast subject must not get far from the middle.
            let way = [0, 1].map(|axis| goal[axis] - self.camera.center[axis]);
            let part = part.max(1.0 - 40.0 / (way[0].hypot(way[1]) * self.camera.zoom));
            self.camera.center = [0, 1].map(|axis| self.camera.center[axis] + way[axis] * part);
        }
        Ok(self.camera)
    }
}
