//! What all the tabs of a window share.

use std::path::PathBuf;
use std::sync::Arc;

use crate::app::search::Surroundings;
use crate::engine::EngineSettings;
use crate::formats::ReadOptions;
use crate::gpu::Gpu;
use crate::journal::Folder;
use crate::view::Shaders;

#[derive(Clone)]
pub(crate) struct Resources {
    /// It has the pipelines, and the budget of its memory.
    pub gpu: Arc<Gpu>,
    pub shaders: Arc<Shaders>,
    pub engines: EngineSettings,
    pub reading: ReadOptions,
    pub journals: Option<Folder>,
    pub stamps: Option<PathBuf>,
    /// The user's folder of scripts, and the one in which scripts keep files.
    pub scripts: Option<PathBuf>,
    pub script_data: Option<PathBuf>,
    /// Where searches keep their states.
    pub searches: Option<PathBuf>,
    /// Asks for a frame, from any thread.
    pub wake: Arc<dyn Fn() + Send + Sync>,
}

impl Resources {
    pub fn for_a_search(&self) -> Surroundings<'_> {
        Surroundings { gpu: &self.gpu, engine: self.engines.choice, folder: self.searches.as_ref() }
    }

    /// For a window that keeps nothing on disk, and draws whether or not it is asked to.
    pub fn on(gpu: Arc<Gpu>) -> Self {
        Self {
            gpu,
            shaders: Shaders::built_in(),
            engines: EngineSettings::default(),
            reading: ReadOptions::default(),
            journals: None,
            stamps: None,
            scripts: None,
            searches: None,
            script_data: None,
            wake: Arc::new(|| ()),
        }
    }
}
