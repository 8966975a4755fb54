//! What is remembered between starts.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Sender, channel};
use std::thread::JoinHandle;
use std::time::Duration;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::benchmark::{BenchmarkResult, FlightResult, MAX_RESULTS};
use crate::support::{FileFormat, Output, UNWATCHED, decode, quoted};
use crate::view::Theme;
use crate::world::DEFAULT_KEYFRAME_BUDGET;

pub(super) const MAX_RECENT_FILES: usize = 8;
/// The file is written once the settings have stayed the same for this long, since a resize comes in many steps.
const QUIET_PERIOD: Duration = Duration::from_millis(150);

/// A key that is missing has its default, so older files keep opening.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Settings {
    /// In logical pixels.
    pub window_size: [u32; 2],
    #[serde(deserialize_with = "theme_in_any_case")]
    pub theme: Theme,
    pub grid_lines: bool,
    pub minimap: bool,
    pub soften_flashing: bool,
    pub keyframe_mib: u32,
    /// Paths, the latest first.
    pub recent_files: Vec<String>,
    /// The journals of the last window's tabs, from the left, and that of its active one.
    pub open_tabs: Vec<String>,
    pub last_journal: Option<String>,
    /// Results, the latest first.
    pub benchmarks: Vec<BenchmarkResult>,
    pub flights: Vec<FlightResult>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            window_size: [1280, 800],
            theme: Theme::default(),
            grid_lines: true,
            minimap: true,
            soften_flashing: true,
            keyframe_mib: (DEFAULT_KEYFRAME_BUDGET >> 20) as u32,
            recent_files: Vec::new(),
            open_tabs: Vec::new(),
            last_journal: None,
            benchmarks: Vec::new(),
            flights: Vec::new(),
        }
    }
}

impl Settings {
    /// Reads the settings, and returns them with a list of what was wrong. A value that cannot be used gets its
    /// default, and a file that is no JSON object is moved aside.
    pub(super) fn load(path: &Path) -> (Self, Vec<String>) {
        let Ok(bytes) = std::fs::read(path) else { return (Self::default(), Vec::new()) };
        let mut values: Map<String, Value> = match serde_json::from_str(&decode(&bytes).0) {
            Ok(values) => values,
            Err(error) => return (Self::default(), vec![set_aside(path, &error)]),
        };
        let mut problems = Vec::new();
        values.retain(|key, value| {
            let Err(error) = Self::deserialize(json!({ key: value })) else { return true };
            problems.push(format!("the setting {} was reset: {error}", quoted(key)));
            false
        });
        (Self::deserialize(Value::Object(values)).unwrap_or_default(), problems)
    }

    /// Applies to these settings whatever differs between `before` and `after`.
    fn with_changes(self, before: &Self, after: &Self) -> Result<Self> {
        let recent_files =
            with_new_entries(&self.recent_files, [before, after].map(|of| &of.recent_files[..]), MAX_RECENT_FILES);
        let benchmarks = with_new_entries(&self.benchmarks, [before, after].map(|of| &of.benchmarks[..]), MAX_RESULTS);
        let [mut merged, before, after] = [&self, before, after].map(|settings| json!(settings));
        for (key, value) in after.as_object().into_iter().flatten().filter(|(key, value)| before[key] != **value) {
            merged[key] = value.clone();
        }
        Ok(Self { recent_files, benchmarks, ..Self::deserialize(merged)? })
    }

    fn save(&self, path: &Path) -> Result<()> {
        Output::new(path, FileFormat::Json)?
            .write(UNWATCHED, |file| Ok(writeln!(file, "{}", serde_json::to_string_pretty(self)?)?))
    }
}

/// Applies to a stored list what one window has added to its own copy or cleared from it. All lists have the latest
/// first.
fn with_new_entries<T: Clone + PartialEq>(stored: &[T], [before, after]: [&[T]; 2], most: usize) -> Vec<T> {
    // What is left of the earlier list is at the end, in its order.
    let is_old = |entries: &[T]| {
        let mut earlier = before.iter();
        entries.iter().all(|entry| earlier.any(|old| old == entry))
    };
    let new = &after[..(0..after.len()).find(|&at| is_old(&after[at..])).unwrap_or(after.len())];
    let was_cleared = |entry: &T| after.len() < most && before.contains(entry) && !after.contains(entry);
    new.iter()
        .chain(stored.iter().filter(|entry| !new.contains(entry) && !was_cleared(entry)))
        .take(most)
        .cloned()
        .collect()
}

/// The settings in force, and the file that follows them. Other windows write to it too.
pub(super) struct SettingsFile {
    values: Settings,
    /// `None` where there is no place for the file, or once writing it has failed.
    path: Option<PathBuf>,
    /// The values when they were last read or written.
    saved: Settings,
}

impl SettingsFile {
    pub fn open(path: Option<PathBuf>) -> (Self, Vec<String>) {
        let (values, problems) = path.as_deref().map(Settings::load).unwrap_or_default();
        (Self { saved: values.clone(), values, path }, problems)
    }

    pub fn values(&self) -> &Settings {
        &self.values
    }

    /// Writes only what this window has changed.
    fn save(&mut self) -> Result<()> {
        let before = std::mem::replace(&mut self.saved, self.values.clone());
        let Some(path) = self.path.take() else { return Ok(()) };
        let lock = || {
            path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
            File::create(path.with_extension("lock"))
        };
        let lock = lock().with_context(|| format!("cannot write {}", path.display()))?;
        // Where files cannot be locked, the worst is that one of two changes in the same instant is lost.
        lock.lock().ok();
        Settings::load(&path).0.with_changes(&before, &self.values)?.save(&path)?;
        self.path = Some(path);
        Ok(())
    }
}

/// Writes the file on a thread of its own. Dropping it waits for the last change to be written.
pub(super) struct SettingsWriter {
    sent: Settings,
    changes: Option<Sender<Settings>>,
    thread: Option<JoinHandle<()>>,
}

impl SettingsWriter {
    pub fn start(mut file: SettingsFile, on_error: impl Fn(anyhow::Error) + Send + 'static) -> Self {
        let (changes, received) = channel();
        let sent = file.values.clone();
        let thread = std::thread::spawn(move || {
            while let Ok(first) = received.recv() {
                file.values = std::iter::from_fn(|| received.recv_timeout(QUIET_PERIOD).ok()).last().unwrap_or(first);
                file.save().unwrap_or_else(&on_error);
            }
        });
        Self { sent, changes: Some(changes), thread: Some(thread) }
    }

    pub fn keep(&mut self, settings: &Settings) {
        if let Some(changes) = self.changes.as_ref().filter(|_| self.sent != *settings) {
            self.sent = settings.clone();
            changes.send(settings.clone()).ok();
        }
    }
}

impl Drop for SettingsWriter {
    fn drop(&mut self) {
        self.changes = None;
        self.thread.take().map(JoinHandle::join);
    }
}

fn theme_in_any_case<'de, D: serde::Deserializer<'de>>(input: D) -> Result<Theme, D::Error> {
    Theme::deserialize(Value::String(String::deserialize(input)?.to_lowercase())).map_err(serde::de::Error::custom)
}

fn set_aside(path: &Path, error: &serde_json::Error) -> String {
    let mut names = (1..).map(|number| path.with_extension(format!("broken-{number}.json")));
    let aside = names.find(|name| !name.exists()).expect("some name is free");
    match std::fs::rename(path, &aside) {
        Ok(()) => format!("the settings were broken ({error}), so they were set aside as {}", aside.display()),
        Err(_) => format!("the settings in {} are broken ({error})", path.display()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// As the first release wrote it.
    const FIRST_RELEASE: &str = r#"{"window_size": [900, 700], "theme": "light", "grid_lines": false, "minimap": true,
        "soften_flashing": true, "keyframe_mib": 64, "recent_files": ["/a b.rle"], "last_journal": null}"#;

    #[test]
    fn settings_come_back_and_a_broken_file_is_set_aside() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("settings.json");
        std::fs::write(&path, format!("\u{feff}{FIRST_RELEASE}\r\n")).unwrap();
        let (settings, _) = Settings::load(&path);
        assert_eq!((settings.window_size, settings.theme, settings.keyframe_mib), ([900, 700], Theme::Light, 64));
        settings.save(&path).unwrap();
        assert_eq!(Settings::load(&path), (settings.clone(), vec![]));

        std::fs::write(&path, FIRST_RELEASE.replace("light", "LIGHT").replace("64", "-1")).unwrap();
        let (mended, problems) = Settings::load(&path);
        assert_eq!(mended, Settings { keyframe_mib: Settings::default().keyframe_mib, ..settings });
        assert!(problems.len() == 1 && problems[0].contains("keyframe_mib"), "{problems:?}");

        std::fs::write(&path, "{\"theme\": ").unwrap();
        assert!(Settings::load(&path).1[0].contains("settings.broken-1.json"));
        assert_eq!(std::fs::read(folder.path().join("settings.broken-1.json")).unwrap(), b"{\"theme\": ");
        assert_eq!(Settings::load(&path).0, Settings::default());
    }

    #[test]
    fn two_windows_keep_each_others_settings_and_recent_files() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("settings.json");
        std::fs::write(&path, FIRST_RELEASE).unwrap();
        let [mut one, mut other] = [(); 2].map(|()| SettingsFile::open(Some(path.clone())).0);
        one.values.theme = Theme::default();
        one.values.recent_files.insert(0, "/one.rle".to_owned());
        other.values.minimap = false;
        other.values.recent_files.insert(0, "/other.rle".to_owned());
        one.save().and_then(|()| other.save()).and_then(|()| one.save()).unwrap();
        let merged = Settings::load(&path).0;
        assert_eq!((merged.theme, merged.minimap, merged.keyframe_mib), (Theme::default(), false, 64));
        assert_eq!(merged.recent_files, ["/other.rle", "/one.rle", "/a b.rle"]);

        one.values.recent_files.reverse();
        one.save().unwrap();
        assert_eq!(Settings::load(&path).0.recent_files, ["/a b.rle", "/other.rle", "/one.rle"]);
    }
}
