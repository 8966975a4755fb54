//! What has changed while tiles were being skipped. Counts and overviews refresh only that.

use crate::gpu::{Gpu, shader_struct};

shader_struct! {
    /// See `shaders/changes.wgsl`.
    pub(super) struct Changes {
        since: u32,
        tile_rows: u32,
    }
}

/// A point in an unbroken series of sparse passes.
#[derive(Clone)]
pub(crate) struct WakeLog {
    /// For each tile, the pass that woke it last. Each series has a buffer of its own.
    pub(super) woken_by: wgpu::Buffer,
    pub(super) tile_rows: u32,
    pub(super) pass: u32,
    pub awake_share: f64,
}

/// The two bindings of `shaders/changes.wgsl`.
pub(crate) struct ChangeBindings {
    pub woken_by: wgpu::Buffer,
    pub uniform: wgpu::Buffer,
    /// The share of the tiles that are awake, or `None` if anything may have changed.
    pub awake_share: Option<f64>,
}

impl ChangeBindings {
    pub fn between(gpu: &Gpu, earlier: Option<&WakeLog>, now: Option<&WakeLog>) -> Self {
        match earlier.zip(now).filter(|(earlier, now)| earlier.woken_by == now.woken_by) {
            Some((earlier, now)) => Self {
                woken_by: now.woken_by.clone(),
                uniform: gpu.uniform(&Changes { since: earlier.pass, tile_rows: now.tile_rows }),
                awake_share: Some(now.awake_share),
            },
            None => Self {
                woken_by: gpu.storage_buffer("no wake log", 4),
                uniform: gpu.uniform(&Changes::default()),
                awake_share: None,
            },
        }
    }
}
