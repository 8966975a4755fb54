//! Watches the files that are reloaded when they are saved.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use parking_lot::Mutex;

use crate::runner::Wake;

/// A file counts as saved once it has stayed the same for this long, since editors write in several steps.
const QUIET_PERIOD: Duration = Duration::from_millis(150);

/// Watches a file or a folder until it is dropped.
pub(crate) struct FileWatch {
    changed_at: Arc<Mutex<Option<Instant>>>,
    _watcher: RecommendedWatcher,
}

impl FileWatch {
    /// `wake` is called, on another thread, at each change.
    pub fn folder(folder: &Path, wake: Wake) -> Result<Self> {
        Self::start(folder, RecursiveMode::Recursive, wake, |_| true)
    }

    /// Editors save by replacing a file, so it is the folder that is watched.
    pub fn file(path: &Path, wake: Wake) -> Result<Self> {
        let target = path.canonicalize()?;
        let (folder, name) = target.parent().zip(target.file_name().map(ToOwned::to_owned)).context("it is no file")?;
        let is_it = move |event: &notify::Event| event.paths.iter().any(|path| path.file_name() == Some(&name));
        Self::start(folder, RecursiveMode::NonRecursive, wake, is_it)
    }

    fn start(
        folder: &Path,
        mode: RecursiveMode,
        wake: Wake,
        matters: impl Fn(&notify::Event) -> bool + Send + 'static,
    ) -> Result<Self> {
        let changed_at = Arc::new(Mutex::new(None));
        let time = changed_at.clone();
        let watcher = watch(folder, mode, move |event| {
            if matters(event) {
                *time.lock() = Some(Instant::now());
                wake();
            }
        })?;
        Ok(Self { changed_at, _watcher: watcher })
    }

    /// True once for each change, when the writing has ended. Call it once a frame.
    pub fn has_changed(&self, context: &egui::Context) -> bool {
        let mut changed_at = self.changed_at.lock();
        let has_changed = changed_at.take_if(|time| time.elapsed() >= QUIET_PERIOD).is_some();
        if changed_at.is_some() {
            context.request_repaint_after(QUIET_PERIOD);
        }
        has_changed
    }
}

fn watch(
    folder: &Path,
    mode: RecursiveMode,
    changed: impl Fn(&notify::Event) + Send + 'static,
) -> Result<RecommendedWatcher> {
    let on_event = move |event: notify::Result<notify::Event>| {
        event.iter().filter(|event| !event.kind.is_access()).for_each(&changed)
    };
    let watching =
        notify::recommended_watcher(on_event).and_then(|mut watcher| watcher.watch(folder, mode).map(|()| watcher));
    watching.ok().filter(|_| folder.is_dir()).with_context(|| format!("cannot watch the folder {}", folder.display()))
}
