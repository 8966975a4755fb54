//! The files of a folder or the patterns of a zip archive, listed on a thread of their own.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result};

use crate::formats::patterns_in_zip;

/// How soon a thread that is at work is looked at again, in seconds.
pub(crate) const POLLING_INTERVAL: f32 = 0.03;
pub(crate) const PATTERN_EXTENSIONS: &[&str] = &["rle", "cells", "lif", "life", "l", "mc", "mcl", "gz", "zip"];
/// A search of a whole disk ends after so many folders, the nearest first.
const MAX_SUBFOLDERS: usize = 5000;

pub(crate) struct FileEntry {
    /// The path from the folder that is listed.
    pub name: String,
    pub path: PathBuf,
    pub is_folder: bool,
}

pub(crate) struct Listing {
    pub folder: PathBuf,
    entries: Arc<OnceLock<Result<Vec<FileEntry>>>>,
}

impl Listing {
    /// Lists the folders, and then the files that have one of the extensions, or all files if none is given. Hidden
    /// ones are left out.
    pub fn of(folder: PathBuf, extensions: &'static [&'static str]) -> Self {
        Self::start(folder, move |folder| list(folder, extensions))
    }

    /// Like [`Self::of`], followed by what is in the subfolders.
    pub fn with_subfolders(folder: PathBuf, extensions: &'static [&'static str]) -> Self {
        Self::start(folder, move |folder| list_deeply(folder, extensions))
    }

    fn start(folder: PathBuf, list: impl FnOnce(&Path) -> Result<Vec<FileEntry>> + Send + 'static) -> Self {
        let listing = Self { folder: folder.clone(), entries: Arc::default() };
        let entries = listing.entries.clone();
        std::thread::spawn(move || {
            entries.set(list(&folder).with_context(|| format!("cannot list {}", folder.display()))).ok()
        });
        listing
    }

    /// The entries, or `None` while they are being listed. Meanwhile it asks for further frames.
    pub fn entries(&self, context: &egui::Context) -> Option<&Result<Vec<FileEntry>>> {
        if self.entries.get().is_none() {
            context.request_repaint_after_secs(POLLING_INTERVAL);
        }
        self.entries.get()
    }
}

fn list_deeply(folder: &Path, extensions: &[&str]) -> Result<Vec<FileEntry>> {
    let mut all = Vec::new();
    let mut waiting = VecDeque::from(list(folder, extensions)?);
    let mut subfolders = 0..MAX_SUBFOLDERS;
    while let Some(entry) = waiting.pop_front() {
        // A link may lead in a circle.
        if entry.is_folder && !entry.path.is_symlink() && subfolders.next().is_some() {
            let inside = list(&entry.path, extensions).unwrap_or_default().into_iter();
            waiting.extend(inside.map(|inner| FileEntry { name: format!("{}/{}", entry.name, inner.name), ..inner }));
        }
        all.push(entry);
    }
    Ok(all)
}

fn list(folder: &Path, extensions: &[&str]) -> Result<Vec<FileEntry>> {
    if folder.is_file() {
        return Ok(patterns_in_zip(folder)?
            .into_iter()
            .map(|name| FileEntry { path: folder.join(&name), name, is_folder: false })
            .collect());
    }
    let entry = |found: std::fs::DirEntry| {
        let path = found.path();
        let kind = found.file_type().ok()?;
        let is_folder = kind.is_dir() || (kind.is_symlink() && path.is_dir());
        let is_wanted = extensions.is_empty()
            || path.extension().is_some_and(|own| extensions.iter().any(|wanted| own.eq_ignore_ascii_case(wanted)));
        let name = found.file_name().to_string_lossy().into_owned();
        ((is_folder || is_wanted) && !name.starts_with('.')).then_some(FileEntry { name, path, is_folder })
    };
    let mut entries: Vec<_> = folder.read_dir()?.flatten().filter_map(entry).collect();
    entries.sort_by_cached_key(|entry| (!entry.is_folder, entry.name.to_lowercase()));
    Ok(entries)
}
