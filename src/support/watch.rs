//! Progress and cancellation, passed in by whoever asks for long work.

use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// Hears the fraction of the work that is done, and may call the rest off.
pub(crate) type Watch<'a> = &'a dyn Fn(f64) -> Result<(), Cancelled>;

/// For work that always runs to its end.
pub(crate) const UNWATCHED: Watch<'static> = &|_| Ok(());

#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
pub(crate) struct Cancelled;

/// Work that cannot be cancelled, on a thread of its own so that the wait for it can be.
pub(crate) struct Background<T> {
    /// Nothing is sent. It closes when the work ends.
    running: Receiver<()>,
    thread: JoinHandle<T>,
}

impl<T: Send + 'static> Background<T> {
    pub fn start(work: impl FnOnce() -> T + Send + 'static) -> Self {
        let (sender, running) = channel();
        let thread = std::thread::spawn(move || {
            let _until_the_end = sender;
            work()
        });
        Self { running, thread }
    }

    pub fn is_finished(&self) -> bool {
        self.thread.is_finished()
    }

    pub fn wait(&self, watch: Watch) -> Result<(), Cancelled> {
        while self.running.recv_timeout(Duration::from_millis(50)) == Err(RecvTimeoutError::Timeout) {
            watch(0.0)?;
        }
        Ok(())
    }

    pub fn result(self) -> T {
        self.thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

/// Runs work that cannot be cancelled, such as reading from a pipe. If the wait is cancelled, the work is left behind.
pub(crate) fn interruptibly<T: Send + 'static>(
    watch: Watch,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Cancelled> {
    let work = Background::start(work);
    work.wait(watch).map(|()| work.result())
}

/// Runs work until it is done or its time is up, which gives `None`.
pub(crate) fn within<T>(
    time: Duration,
    watch: Watch,
    work: impl FnOnce(Watch) -> anyhow::Result<T>,
) -> anyhow::Result<Option<T>> {
    let started = Instant::now();
    let is_late = std::cell::Cell::new(false);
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
