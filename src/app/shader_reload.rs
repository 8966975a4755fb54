//! Compiles the drawing shaders of a folder on another thread, whenever they are saved.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::tab::{FileWatch, Resources};
use super::widgets::POLLING_INTERVAL;
use crate::runner::Wake;
use crate::support::Background;
use crate::view::{Presenter, Shaders};

/// The shaders for sampling and the pipeline for presenting, or the reason why they cannot be used.
type Compiled = Result<(Arc<Shaders>, Presenter)>;

pub(super) struct ShaderReload {
    folder: PathBuf,
    watch: FileWatch,
    is_due: bool,
    compiling: Option<Background<Compiled>>,
}

impl ShaderReload {
    pub fn new(folder: &Path, wake: Wake) -> Result<Self> {
        Ok(Self { folder: folder.to_owned(), watch: FileWatch::folder(folder, wake)?, is_due: true, compiling: None })
    }

    /// Returns new shaders when they are ready. Call it once a frame.
    pub fn poll(
        &mut self,
        context: &egui::Context,
        resources: &Resources,
        format: wgpu::TextureFormat,
    ) -> Option<Compiled> {
        self.is_due |= self.watch.has_changed(context);
        let compiled = self.compiling.take_if(|compiling| compiling.is_finished()).map(Background::result);
        if self.compiling.is_none() && std::mem::take(&mut self.is_due) {
            let gpu = resources.gpu.clone();
            let folder = self.folder.clone();
            self.compiling = Some(Background::start(move || {
                let shaders = Shaders::edited(&gpu, &folder)?;
                Presenter::new(gpu, format, &shaders).map(|presenter| (shaders, presenter))
            }));
        }
        if self.compiling.is_some() {
            context.request_repaint_after_secs(POLLING_INTERVAL);
        }
        compiled
    }

    /// Compiles them again for a new device, and drops what was under way for the old one.
    pub fn start_again(&mut self) {
        self.compiling = None;
        self.is_due = true;
    }
}
