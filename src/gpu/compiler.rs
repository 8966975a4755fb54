//! Compiles pipelines on other threads. A driver can take a minute over one, and cannot be interrupted.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;

use anyhow::Result;

use super::device::Gpu;
use super::program::{Program, ShaderSource};
use crate::support::{Background, Cancelled, Watch};

static UNDER_WAY: AtomicUsize = AtomicUsize::new(0);

/// A driver that is still compiling does not survive the handlers that run when a process exits.
pub(crate) fn is_compiling() -> bool {
    UNDER_WAY.load(SeqCst) > 0
}

/// Compiles shaders in the background. A compilation outlives a cancelled wait, and is there for the next.
#[derive(Default)]
pub(crate) struct Compiler(HashMap<ShaderSource, Background<Result<Program>>>);

impl Compiler {
    /// Starts on a shader, unless it has already, and says whether that is ready.
    pub fn start(&mut self, gpu: &Arc<Gpu>, source: &ShaderSource) -> bool {
        let start = || {
            let gpu = gpu.clone();
            let source = source.clone();
            UNDER_WAY.fetch_add(1, SeqCst);
            Background::start(move || {
                let program = source.try_compute(&gpu);
                drop(gpu);
                UNDER_WAY.fetch_sub(1, SeqCst);
                program
            })
        };
        self.0.entry(source.clone()).or_insert_with(start).is_finished()
    }

    /// Waits until [`Compiler::take`] would not have to.
    pub fn wait(&mut self, gpu: &Arc<Gpu>, sources: &[ShaderSource], watch: Watch) -> Result<(), Cancelled> {
        for source in sources {
            self.start(gpu, source);
        }
        sources.iter().try_for_each(|source| self.0[source].wait(watch))
    }

    /// The compiled program. A shader that was not started is compiled on this thread.
    pub fn take(&mut self, gpu: &Gpu, source: &ShaderSource) -> Result<Program> {
        self.0.remove(source).map_or_else(|| source.try_compute(gpu), Background::result)
    }
}
