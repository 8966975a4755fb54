//! Progress and cancellation, passed in by whoever asks for long work.

/// Hears the fraction of the work that is done, and may call the rest off.
pub(crate) type Watch<'a> = &'a dyn Fn(f64) -> Result<(), Cancelled>;

/// For work that always runs to its end.
pub(crate) const UNWATCHED: Watch<'static> = &|_| Ok(());

#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
pub(crate) struct Cancelled;
