//! Progress and cancellation, passed in by whoever asks for long work.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

/// Hears the fraction of the work that is done, and may call the rest off.
pub(crate) type Watch<'a> = &'a dyn Fn(f64) -> Result<(), Cancelled>;

/// For work that always runs to its end.
pub(crate) const UNWATCHED: Watch<'static> = &|_| Ok(());

#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
pub(crate) struct Cancelled;

/// Runs work that cannot be cancelled, such as reading from a pipe, on a thread that is left behind if it is.
pub(crate) fn interruptibly<T: Send + 'static>(
    watch: Watch,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Cancelled> {
    let (sender, result) = channel();
    let thread = std::thread::spawn(move || drop(sender.send(work())));
    loop {
        match result.recv_timeout(Duration::from_millis(50)) {
            Ok(result) => return Ok(result),
            Err(RecvTimeoutError::Timeout) => watch(0.0)?,
            Err(RecvTimeoutError::Disconnected) => {
                std::panic::resume_unwind(thread.join().expect_err("it sent nothing"))
            }
        }
    }
}

/// Runs work until it is done or its time is up, which gives `None`.
pub(crate) fn within<T>(
    time: Duration,
    watch: Watch,
    work: impl FnOnce(Watch) -> anyhow::Result<T>,
) -> anyhow::Result<Option<T>> {
    let (started, is_late) = (Instant::now(), std::cell::Cell::new(false));
    let outcome = work(&|fraction| {
        watch(fraction)?;
        is_late.set(started.elapsed() > time);
        if is_late.get() { Err(Cancelled) } else { Ok(()) }
    });
    match outcome {
        Err(error) if is_late.get() && error.is::<Cancelled>() => Ok(None),
        outcome => outcome.map(Some),
    }
}
