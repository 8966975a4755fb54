//! The way that a pattern's own commands take the camera.

use std::sync::Arc;

use super::camera::Camera;
use crate::formats::Presentation;
use crate::life::Generation;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct CameraCourse {
    presentation: Arc<Presentation>,
    /// The camera that fits the pattern as it starts, and the generation at which it does.
    fitted: Camera,
    start: Generation,
}

impl CameraCourse {
    /// `None` if the commands say nothing of the camera.
    pub fn new(presentation: Arc<Presentation>, fitted: Camera, start: Generation) -> Option<Self> {
        (!presentation.waypoints.is_empty()).then_some(Self { presentation, fitted, start })
    }

    /// The camera once the run has stood still at a generation for so many seconds.
    pub fn camera_at(&self, generation: Generation, seconds: f64) -> Camera {
        let Presentation { waypoints, tracks, .. } = &*self.presentation;
        let time = generation.saturating_sub(self.start);
        let passed = waypoints.partition_point(|waypoint| (waypoint.generation, waypoint.seconds) <= (time, seconds));
        let from = waypoints[passed - 1];
        let to = waypoints[passed.min(waypoints.len() - 1)];
        let share = match to.generation - from.generation {
            0 if to.seconds > from.seconds => (seconds - from.seconds) / (to.seconds - from.seconds),
            0 => 1.0,
            generations => (time - from.generation) as f64 / generations as f64,
        };
        // It sets off and arrives gently.
        let share = share * share * (3.0 - 2.0 * share);
        let [first, last] = [from, to]
            .map(|waypoint| waypoint.zoom.unwrap_or(self.fitted.zoom).clamp(Camera::FURTHEST, Camera::CLOSEST));
        let offset = |axis: usize| {
            from.offset[axis] + (to.offset[axis] - from.offset[axis]) * share + tracks[axis] * time as f64
        };
        Camera {
            center: [0, 1].map(|axis| self.fitted.center[axis] + offset(axis).clamp(-1e18, 1e18)),
            zoom: first * (last / first).powf(share),
        }
    }
}
