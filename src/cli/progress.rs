//! The progress bar, and Ctrl+C.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

use crate::support::{Cancelled, Watch};

/// Quicker work shows no bar.
const NOTICEABLE: Duration = Duration::from_millis(500);
const STEPS: u64 = 10_000;

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// The first Ctrl+C lets work stop in good order, and a second ends the process.
pub(super) fn on_interrupt(react: impl Fn() + Send + 'static) {
    let handler = move || {
        if IS_INTERRUPTED.swap(true, SeqCst) {
            std::process::exit(1);
        }
        react();
    };
    // This fails only if a handler is set already.
    ctrlc::set_handler(handler).ok();
}

struct Progress {
    bar: ProgressBar,
    started: Instant,
}

impl Progress {
    fn new(label: &'static str) -> Self {
        on_interrupt(|| ());
        let style =
            ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}%  {eta} left").expect("the template is valid");
        let bar = ProgressBar::with_draw_target(Some(STEPS), ProgressDrawTarget::stderr_with_hz(10));
        Self {
            bar: bar.with_style(style).with_message(label).with_finish(ProgressFinish::AndClear),
            started: Instant::now(),
        }
    }

    fn show(&self, fraction: f64) {
        if self.started.elapsed() > NOTICEABLE {
            self.bar.set_position((fraction * STEPS as f64) as u64);
        }
    }
}

/// Runs work under a progress bar of its own.
pub(super) fn with_progress<T>(label: &'static str, work: impl FnOnce(Watch) -> T) -> T {
    let progress = Progress::new(label);
    work(&|fraction| {
        progress.show(fraction);
        if IS_INTERRUPTED.load(SeqCst) { Err(Cancelled) } else { Ok(()) }
    })
}

/// For work that follows an interruption, and so heeds only a second one.
pub(super) fn finishing_up<T>(label: &'static str, work: impl FnOnce(Watch) -> T) -> T {
    let progress = Progress::new(label);
    work(&|fraction| {
        progress.show(fraction);
        Ok(())
    })
}
