//! Where a user's settings, journals, stamps and tuning are kept.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use etcetera::BaseStrategy;
use etcetera::base_strategy::choose_native_strategy;

use crate::engine::ShapeRecords;
use crate::journal::Folder;

const JOURNALS: &str = "torus-life/journals";

pub(super) struct Places {
    pub settings: PathBuf,
    pub journals: Folder,
    pub stamps: PathBuf,
    pub scripts: PathBuf,
    pub searches: PathBuf,
}

impl Places {
    pub fn of_user() -> Result<Self> {
        let base = choose_native_strategy().context("cannot find a home folder to keep a journal in")?;
        let journals = Folder(moved(&base.data_dir().join(JOURNALS), local_data(&base).join(JOURNALS)));
        Ok(Self {
            settings: base.config_dir().join("torus-life/settings.json"),
            journals,
            stamps: base.data_dir().join("torus-life/stamps"),
            scripts: base.data_dir().join("torus-life/scripts"),
            searches: local_data(&base).join("torus-life/searches"),
        })
    }
}

/// Where scripts keep their own files.
pub(crate) fn script_data_folder() -> Result<PathBuf> {
    Ok(choose_native_strategy().context("cannot find a home folder")?.data_dir().join("torus-life/script-data"))
}

/// What the tuner has found on this machine.
pub(crate) fn shape_records() -> ShapeRecords {
    ShapeRecords::open(choose_native_strategy().ok().map(|base| local_data(&base).join("torus-life/tuning.json")))
}

/// On Windows the folder for data follows a user from machine to machine, and what etcetera calls the cache is local.
fn local_data(base: &impl BaseStrategy) -> PathBuf {
    if cfg!(windows) { base.cache_dir() } else { base.data_dir() }
}

/// Moves a folder from where earlier releases kept it, and returns where it is afterwards.
fn moved(old: &Path, new: PathBuf) -> PathBuf {
    let make_way = || new.parent().map_or(Ok(()), std::fs::create_dir_all);
    let is_stuck = old.exists() && !new.exists() && make_way().and_then(|()| std::fs::rename(old, &new)).is_err();
    if is_stuck { old.to_owned() } else { new }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn journals_are_moved_to_their_new_folder_or_else_used_where_they_are() {
        let home = tempfile::tempdir().unwrap();
        let [old, new, blocked] = ["roaming", "local/journals", "file/journals"].map(|name| home.path().join(name));
        std::fs::create_dir(&old).unwrap();
        std::fs::write(old.join("a.journal"), "work").unwrap();
        std::fs::write(home.path().join("file"), "").unwrap();
        assert_eq!(moved(&old, blocked), old);
        assert_eq!(std::fs::read(moved(&old, new.clone()).join("a.journal")).unwrap(), b"work");
        assert_eq!((moved(&old, new.clone()), old.exists()), (new, false));
    }
}
