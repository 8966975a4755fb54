//! The patterns that the user has kept, each a file in one folder.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};

use crate::app::tab::Resources;
use crate::app::widgets::{PATTERN_EXTENSIONS, POLLING_INTERVAL};
use crate::formats::{Document, ReadOptions, open_with};
use crate::support::{Background, printable};

pub(crate) struct Stamp {
    pub path: PathBuf,
    pub name: String,
    /// The pattern with its cells trimmed, or the reason why it cannot be read.
    pub document: Result<Document, String>,
}

/// The list of stamps. It is read on another thread when it is first wanted.
pub(crate) struct Stamps {
    source: Option<(PathBuf, ReadOptions)>,
    list: Vec<Stamp>,
    reading: Option<Background<Vec<Stamp>>>,
    is_outdated: bool,
}

impl Stamps {
    pub fn of(resources: &Resources) -> Self {
        let source = resources.stamps.clone().map(|folder| (folder, resources.reading.clone()));
        Self { source, list: Vec::new(), reading: None, is_outdated: true }
    }

    pub fn note_change(&mut self) {
        self.is_outdated = true;
    }

    pub fn list(&mut self, context: &egui::Context) -> &[Stamp] {
        if let Some(reading) = self.reading.take_if(|reading| reading.is_finished()) {
            self.list = reading.result();
        }
        if self.reading.is_none()
            && std::mem::take(&mut self.is_outdated)
            && let Some((folder, options)) = self.source.clone()
        {
            self.reading = Some(Background::start(move || read_all(&folder, &options)));
        }
        if self.reading.is_some() {
            context.request_repaint_after_secs(POLLING_INTERVAL);
        }
        &self.list
    }

    /// Moves a stamp to a subfolder, from which it can be restored. Returns its new path.
    pub fn remove(&mut self, path: &Path) -> Result<PathBuf> {
        self.note_change();
        let folder = path.with_file_name("removed");
        let name = path.file_name().unwrap_or_default().display();
        let new =
            (1..).map(|number| folder.join(format!("{number}-{name}"))).find(|new| !new.exists()).expect("one is free");
        let moved = std::fs::create_dir_all(&folder).and_then(|()| std::fs::rename(path, &new));
        moved.map(|()| new).with_context(|| format!("cannot remove {}", path.display()))
    }
}

fn read_all(folder: &Path, options: &ReadOptions) -> Vec<Stamp> {
    let is_pattern = |path: &PathBuf| {
        path.is_file()
            && path
                .extension()
                .is_some_and(|own| PATTERN_EXTENSIONS.iter().any(|known| own.eq_ignore_ascii_case(known)))
    };
    let stamp = |path: PathBuf| {
        let document = open_with(&path, options)
            .and_then(|read| Ok(Document { pattern: read.pattern.trimmed()?, position: None, ..read }));
        let own_name = document.as_ref().ok().and_then(|document| document.remarks.about.name.clone());
        let name = printable(&own_name.unwrap_or_else(|| path.file_stem().unwrap_or_default().display().to_string()));
        Stamp { name, document: document.map_err(|error| printable(&error.root_cause().to_string())), path }
    };
    let paths = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let mut stamps = Vec::from_iter(paths.filter(is_pattern).map(stamp));
    stamps.sort_by_cached_key(|stamp| stamp.name.to_lowercase());
    stamps
}
