//! The files of a folder or the patterns of a zip archive, listed on a thread of their own.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result};

use crate::formats::patterns_in_zip;

/// How soon a thread that is at work is looked at again, in seconds.
pub(super) const POLLING_INTERVAL: f32 = 0.03;

pub(super) struct Entry {
    pub name: String,
    pub path: PathBuf,
    pub is_folder: bool,
}

pub(super) struct Listing {
    pub folder: PathBuf,
    entries: Arc<OnceLock<Result<Vec<Entry>>>>,
}

impl Listing {
    /// The folders first, and then the files that have one of some extensions. Hidden ones are left out.
    pub fn of(folder: PathBuf, extensions: &'static [&'static str]) -> Self {
        let listing = Self { folder: folder.clone(), entries: Arc::default() };
        let entries = listing.entries.clone();
        std::thread::spawn(move || {
            entries.set(list(&folder, extensions).with_context(|| format!("cannot list {}", folder.display()))).ok()
        });
        listing
    }

    /// `None` until they have been listed, which then brings another frame.
    pub fn entries(&self, context: &egui::Context) -> Option<&Result<Vec<Entry>>> {
        if self.entries.get().is_none() {
            context.request_repaint_after_secs(POLLING_INTERVAL);
        }
        self.entries.get()
    }
}

fn list(folder: &Path, extensions: &[&str]) -> Result<Vec<Entry>> {
    if folder.is_file() {
        return Ok(patterns_in_zip(folder)?
            .into_iter()
            .map(|name| Entry { path: folder.join(&name), name, is_folder: false })
            .collect());
    }
    let entry = |found: std::fs::DirEntry| {
        let (path, kind) = (found.path(), found.file_type().ok()?);
        let is_folder = kind.is_dir() || (kind.is_symlink() && path.is_dir());
        let is_wanted =
            path.extension().is_some_and(|own| extensions.iter().any(|wanted| own.eq_ignore_ascii_case(wanted)));
        let name = found.file_name().to_string_lossy().into_owned();
        ((is_folder || is_wanted) && !name.starts_with('.')).then_some(Entry { name, path, is_folder })
    };
    let mut entries: Vec<_> = folder.read_dir()?.flatten().filter_map(entry).collect();
    entries.sort_by_cached_key(|entry| (!entry.is_folder, entry.name.to_lowercase()));
    Ok(entries)
}
