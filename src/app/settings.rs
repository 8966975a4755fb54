//! What is remembered between starts, and where it and the journals are kept.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use etcetera::BaseStrategy;
use serde::{Deserialize, Serialize};

use crate::journal::Folder;
use crate::support::{FileFormat, Output, UNWATCHED};
use crate::view::Theme;
use crate::world::DEFAULT_KEYFRAME_BUDGET;

const MOST_RECENT_FILES: usize = 8;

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
    pub theme: Theme,
    pub grid_lines: bool,
    pub minimap: bool,
    pub soften_flashing: bool,
    pub keyframe_mib: u32,
    pub recent_files: Vec<String>,
    /// The journal that the last window wrote, named or not.
    pub last_journal: Option<String>,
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
        }
    }
}

impl Settings {
    /// A broken file is moved aside, and the error says where to.
    pub(super) fn load(path: &Path) -> Result<Self> {
        let Ok(bytes) = std::fs::read(path) else { return Ok(Self::default()) };
        serde_json::from_slice(bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&bytes)).or_else(|error| {
            let names = (1..).map(|number| path.with_extension(format!("broken-{number}.json")));
            let aside = names.into_iter().find(|name| !name.exists()).expect("some name is free");
            std::fs::rename(path, &aside)
                .with_context(|| format!("the settings in {} are broken ({error})", path.display()))?;
            anyhow::bail!("the settings were broken ({error}), so they were set aside as {}", aside.display())
        })
    }

    pub(super) fn save(&self, path: &Path) -> Result<()> {
        path.parent()
            .map_or(Ok(()), std::fs::create_dir_all)
            .with_context(|| format!("cannot write {}", path.display()))?;
        Output::new(path, FileFormat::Json)?
            .write(UNWATCHED, |file| Ok(writeln!(file, "{}", serde_json::to_string_pretty(self)?)?))
    }

    pub fn note_file(&mut self, path: &Path) {
        if let Some(path) = path.canonicalize().ok().as_deref().and_then(Path::to_str) {
            self.recent_files.retain(|recent| recent != path);
            self.recent_files.insert(0, path.to_owned());
            self.recent_files.truncate(MOST_RECENT_FILES);
        }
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
        let settings = Settings::load(&path).unwrap();
        assert_eq!((settings.window_size, settings.theme, settings.keyframe_mib), ([900, 700], Theme::Light, 64));
        settings.save(&path).unwrap();
        assert_eq!(Settings::load(&path).unwrap(), settings);

        std::fs::write(&path, "{\"theme\": ").unwrap();
        assert!(Settings::load(&path).unwrap_err().to_string().contains("settings.broken-1.json"));
        assert_eq!(std::fs::read(folder.path().join("settings.broken-1.json")).unwrap(), b"{\"theme\": ");
        assert_eq!(Settings::load(&path).unwrap(), Settings::default());
    }
}
