//! What the tuner has found, kept between runs. The file only saves time, so no trouble with it is an error.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::engine::shape::Shape;
use crate::support::{FileFormat, Output, UNWATCHED, decode};

/// A timing can be wrong by chance, and Metal does not say when its driver changes, so a search starts afresh in time.
const LIFETIME_IN_DAYS: u64 = 30;

/// The search for one class of workload on one driver.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Record {
    pub best: Shape,
    /// The shapes that have lost, and need not be timed again.
    pub beaten: Vec<Shape>,
    /// When it began, in days since 1970.
    #[serde(default)]
    pub day: u64,
}

impl Record {
    pub fn new(best: Shape) -> Self {
        Self { best, beaten: Vec::new(), day: today() }
    }
}

fn today() -> u64 {
    std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs() / (24 * 60 * 60)
}

#[derive(Clone, Default)]
pub(crate) struct ShapeRecords {
    path: Option<PathBuf>,
    records: BTreeMap<String, Record>,
}

impl ShapeRecords {
    /// With no path, nothing outlives the process.
    pub fn open(path: Option<PathBuf>) -> Self {
        let bytes = path.as_ref().and_then(|path| std::fs::read(path).ok()).unwrap_or_default();
        Self { records: serde_json::from_str(&decode(&bytes).0).unwrap_or_default(), path }
    }

    pub(super) fn get(&self, key: &str) -> Option<&Record> {
        self.records.get(key).filter(|record| record.day.abs_diff(today()) <= LIFETIME_IN_DAYS)
    }

    pub(super) fn set(&mut self, key: String, record: Record) {
        // Another process may have written since.
        self.records.extend(Self::open(self.path.clone()).records);
        self.records.insert(key, record);
        if let Some(path) = &self.path
            && let Err(error) = self.save(path)
        {
            log::info!("The tuner's results are not kept: {error:#}");
        }
    }

    fn save(&self, path: &Path) -> Result<()> {
        path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
        Output::new(path, FileFormat::Json)?.write(UNWATCHED, |out| Ok(serde_json::to_writer(out, &self.records)?))
    }
}
