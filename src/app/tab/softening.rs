//! How much of each frame is blended into the picture.

use crate::runner::Status;
use crate::world::Speed;

/// The weight of this frame against the last. Averaging over time keeps a strobing rule from
/// flashing the window, and turns the flicker of high speeds into a blur.
pub(super) fn frame_weight(context: &egui::Context, speed: Speed, status: &Status) -> f32 {
    let rate = speed.steps_per_second().unwrap_or(f64::INFINITY);
    let (seconds, most) = match status.pace.is_running {
        true if status.rule.can_flash() && rate > 2.0 => (0.35, 0.15),
        true if rate > 60.0 && status.pace.generations_per_second > 60.0 * speed.step as f64 => (0.05, 0.6),
        _ => return 1.0,
    };
    (1.0 - (-context.input(|input| input.stable_dt) / seconds).exp()).min(most)
}
