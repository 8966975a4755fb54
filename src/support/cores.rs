//! How many threads a piece of work may use.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

static SET_ASIDE: AtomicUsize = AtomicUsize::new(0);

/// From now on, work leaves one core for drawing a window's frames.
pub(crate) fn set_a_core_aside() {
    SET_ASIDE.store(1, Relaxed);
}

pub(crate) fn working_cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from).saturating_sub(SET_ASIDE.load(Relaxed)).max(1)
}
