//! Progress and cancellation, passed in by whoever asks for long work.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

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
