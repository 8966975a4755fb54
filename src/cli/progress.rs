//! The progress bar, and Ctrl+C.

use std::sync::Once;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

use crate::support::{Cancelled, Output, Watch, is_stream};

/// Quicker work shows no bar.
const NOTICEABLE: Duration = Duration::from_millis(500);
const STEPS: u64 = 10_000;

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// The first Ctrl+C lets work stop in good order, and a second ends the process.
pub(super) fn on_interrupt(react: impl Fn() + Send + 'static) {
    let handler = move || {
        if IS_INTERRUPTED.swap(true, SeqCst) {
            exit_at_once(1);
        }
        react();
    };
    static HANDLER: Once = Once::new();
    // This fails only if a program that embeds this one has a handler of its own.
    HANDLER.call_once(|| keeping_nohup(|| drop(ctrlc::set_handler(handler))));
}

/// `nohup` protects a program by starting it with SIGHUP ignored, which setting a handler would undo.
#[cfg(unix)]
fn keeping_nohup(set_handler: impl FnOnce()) {
    // SAFETY: ignoring a signal runs no code of ours.
    let ignore = || unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) };
    let was_ignored = ignore() == libc::SIG_IGN;
    set_handler();
    if was_ignored {
        ignore();
    }
}

#[cfg(not(unix))]
fn keeping_nohup(set_handler: impl FnOnce()) {
    set_handler();
}

/// Leaves out the handlers that run at exit, under which a driver that is still at work on another thread crashes.
pub(super) fn exit_at_once(status: u8) -> ! {
    #[cfg(unix)]
    // SAFETY: it only ends the process, and all that is printed has been flushed line by line.
    unsafe {
        libc::_exit(status.into())
    }
    #[cfg(not(unix))]
    std::process::exit(status.into())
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

/// Like `with_progress`, for work that follows an interruption. Only a second Ctrl+C stops it.
pub(super) fn finishing_up<T>(label: &'static str, work: impl FnOnce(Watch) -> T) -> T {
    let progress = Progress::new(label);
    work(&|fraction| {
        progress.show(fraction);
        Ok(())
    })
}
/// Saves under a progress bar. A result is worth more than a quick stop, so one Ctrl+C stops only a save to a stream,
/// which could block for ever.
pub(super) fn saving<T>(output: &Output, save: impl FnOnce(Watch) -> T) -> T {
    if is_stream(output.path()) { with_progress("Saving", save) } else { finishing_up("Saving", save) }
}

/// A watch that shows no progress, for work that prints its own.
pub(super) fn interruption() -> impl Fn(f64) -> Result<(), Cancelled> {
    on_interrupt(|| ());
    |_| if IS_INTERRUPTED.load(SeqCst) { Err(Cancelled) } else { Ok(()) }
}
