//! What is remembered between starts, and where it and the journals are kept.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use etcetera::BaseStrategy;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::flight_result::FlightResult;
use crate::engine::ShapeRecords;
use crate::journal::Folder;
use crate::support::{FileFormat, Output, UNWATCHED, decode, quoted};
use crate::view::Theme;
use crate::world::DEFAULT_KEYFRAME_BUDGET;

/// What the tuner has found on this machine.
pub(crate) fn shape_records() -> ShapeRecords {
    let base = etcetera::base_strategy::choose_native_strategy().ok();
    ShapeRecords::open(base.map(|base| base.data_dir().join("torus-life/tuning.json")))
}

pub(super) struct Places {
    pub settings: PathBuf,
    pub journals: Folder,
}

impl Places {
    pub fn of_user() -> Result<Self> {
        let base = etcetera::base_strategy::choose_native_strategy()
            .context("cannot find a home folder to keep a journal in")?;
        let journals = Folder(base.data_dir().join("torus-life/journals"));
        Ok(Self { settings: base.config_dir().join("torus-life/settings.json"), journals })
    }
}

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
    pub recent_files: Vec<String>,
    /// The journal that the last window wrote, named or not.
    pub last_journal: Option<String>,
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
            last_journal: None,
            flights: Vec::new(),
        }
    }
}

impl Settings {
    /// Returns what was wrong with the file too. A value that cannot be used gets its default, and a
    /// file that is no JSON object is moved aside.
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

    pub(super) fn save(&self, path: &Path) -> Result<()> {
        path.parent()
            .map_or(Ok(()), std::fs::create_dir_all)
            .with_context(|| format!("cannot write {}", path.display()))?;
        Output::new(path, FileFormat::Json)?
            .write(UNWATCHED, |file| Ok(writeln!(file, "{}", serde_json::to_string_pretty(self)?)?))
    }
}

/// The settings in force, and the file that follows them.
pub(super) struct SettingsFile {
    pub values: Settings,
    /// `None` where there is no place for the file, or once writing it has failed.
    path: Option<PathBuf>,
    saved: Option<Settings>,
}

impl SettingsFile {
    pub fn open(path: Option<PathBuf>) -> (Self, Vec<String>) {
        let (values, problems) = path.as_deref().map(Settings::load).unwrap_or_default();
        (Self { values, path, saved: None }, problems)
    }

    pub fn is_saved(&self) -> bool {
        self.saved.as_ref() == Some(&self.values)
    }

    pub fn save(&mut self) -> Result<()> {
        self.saved = Some(self.values.clone());
        self.path.as_ref().map_or(Ok(()), |path| self.values.save(path)).inspect_err(|_| self.path = None)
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
}
