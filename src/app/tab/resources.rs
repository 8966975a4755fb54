//! What all the tabs of a window share.

use std::path::PathBuf;
use std::sync::Arc;

use crate::app::search::SearchContext;
use crate::engine::EngineSettings;
use crate::formats::ReadOptions;
use crate::gpu::Gpu;
use crate::journal::Folder;
use crate::runner::Wake;
use crate::view::Shaders;

#[derive(Clone)]
pub(crate) struct Resources {
    /// The device, with its pipelines and the budget of its memory.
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
    pub wake: Wake,
}

impl Resources {
    pub fn for_a_search(&self) -> SearchContext<'_> {
        SearchContext { gpu: &self.gpu, engine: self.engines.choice, folder: self.searches.as_ref() }
    }

    /// Resources for a window that keeps nothing on disk, and draws without being woken.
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
