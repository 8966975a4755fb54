//! What the user can set of the engines.

use crate::engine::messages::EngineChoice;
use crate::engine::texture::Tuning;
use crate::gpu::total_memory;

/// The memo cannot number more entries than fit in this.
const MOST_BY_DEFAULT: u64 = 128 << 30;

#[derive(Clone, Copy, Default)]
pub(crate) struct EngineSettings {
    pub choice: EngineChoice,
    pub tuning: Tuning,
    /// The most bytes that HashLife uses.
    pub memory: Option<u64>,
}

impl EngineSettings {
    /// By default, a quarter of the machine's.
    pub fn hashlife_bytes(self) -> usize {
        self.memory.unwrap_or_else(|| (total_memory() / 4).min(MOST_BY_DEFAULT)).try_into().unwrap_or(usize::MAX)
    }
}
