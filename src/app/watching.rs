//! Watches the files that are reloaded when they are saved.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use notify::{RecommendedWatcher, RecursiveMode, Watcher};

/// Calls `changed`, on another thread, whenever something in a folder is written. It stops when it is dropped.
pub(super) fn watch_folder(folder: &Path, changed: impl Fn() + Send + 'static) -> Result<RecommendedWatcher> {
    watch(folder, RecursiveMode::Recursive, move |_| changed())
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

/// One file at a time.
#[derive(Default)]
pub(super) struct FileWatch {
    pub path: Option<PathBuf>,
    watcher: Option<RecommendedWatcher>,
}

impl FileWatch {
    /// Editors save by replacing a file, so it is the folder that is watched.
    pub fn turn_to(&mut self, path: Option<&Path>, changed: impl Fn() + Send + 'static) -> Result<()> {
        *self = Self { path: path.map(Path::to_owned), watcher: None };
        let target = path.and_then(|path| path.canonicalize().ok());
        if let Some((folder, name)) =
            target.as_deref().and_then(|path| path.parent().zip(path.file_name().map(ToOwned::to_owned)))
        {
            let is_it = move |event: &notify::Event| event.paths.iter().any(|path| path.file_name() == Some(&name));
            self.watcher = Some(watch(folder, RecursiveMode::NonRecursive, move |event| {
                if is_it(event) {
                    changed()
                }
            })?);
        }
        Ok(())
    }
}
