//! The system's dialogs. Those for files are awaited on a thread of their own.

use std::path::Path;
use std::time::{Duration, Instant};

use winit::window::Window;

use super::chooser::DialogAnswer;
use crate::app::commands::FilePurpose;
use crate::app::console::is_anybody_reading;
use crate::support::{printable, sentence};

/// Nobody cancels a dialog this quickly, so it never appeared.
const QUICKEST_ANSWER: Duration = Duration::from_millis(400);

/// Opens the system's file dialog, and calls `done` on another thread. It starts at `own_file`, if there is one.
pub(crate) fn ask(
    window: &Window,
    purpose: FilePurpose,
    own_file: Option<&Path>,
    done: impl FnOnce(DialogAnswer) + Send + 'static,
) {
    let (kind, extensions) = purpose.filter();
    let dialog = rfd::AsyncFileDialog::new().set_parent(window).set_title(purpose.title());
    let dialog = own_file.and_then(Path::parent).into_iter().fold(dialog, rfd::AsyncFileDialog::set_directory);
    let own_name = own_file.and_then(|path| path.file_name()?.to_str());
    let dialog = if extensions.is_empty() || (purpose.reads() && cfg!(target_os = "macos")) {
        // macOS merges all filters and has no "any file", though a pattern is known by its content.
        dialog
    } else {
        dialog.add_filter(kind, extensions)
    };
    // macOS needs the dialog to be started on the main thread.
    let choice: std::pin::Pin<Box<dyn Future<Output = _> + Send>> = match purpose.suggested_name() {
        Some(name) => Box::pin(dialog.set_file_name(own_name.unwrap_or(name)).save_file()),
        None if cfg!(target_os = "macos") => Box::pin(dialog.pick_file()),
        None => Box::pin(dialog.add_filter("All files", &["*"]).pick_file()),
    };
    let started = Instant::now();
    std::thread::spawn(move || {
        done(match pollster::block_on(choice) {
            Some(file) => DialogAnswer::Chosen(file.path().to_owned()),
            None if started.elapsed() < QUICKEST_ANSWER => DialogAnswer::Unavailable,
            None => DialogAnswer::Cancelled,
        });
    });
}

/// A program that was started from its icon would otherwise vanish with no word.
pub(crate) fn show_failure(error: &anyhow::Error) {
    if !is_anybody_reading() {
        let dialog = rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error).set_title("torus-life");
        dialog.set_description(sentence(&printable(&format!("{error:#}")))).show();
    }
}
