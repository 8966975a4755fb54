//! Compiles the shaders of a pass, and trusts them only once they have agreed with the reference stepper.

use std::num::NonZero;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use lru::LruCache;

use super::batch::Programs;
use super::pass::Pass;
use super::self_check::check_pass;
use super::square_logic::SquareLogic;
use crate::engine::texture::dispatcher::Dispatcher;
use crate::engine::texture::shaders::engine_linker;
use crate::gpu::{Compiler, Gpu, Linker, Program, ShaderSource};
use crate::support::{Cancelled, Watch};

/// Toggling through rules must not hoard pipelines.
const MAX_PASSES: NonZero<usize> = NonZero::new(48).unwrap();

pub(crate) struct Kernels {
    pub linker: Linker,
    compiler: Compiler,
    /// The passes that were used lately. `None` is for one that failed its check.
    known: LruCache<Pass, Option<Programs>>,
    /// Whether a pass that fails its check gives way to another. In a test that would hide the failure.
    pub may_fall_back: bool,
    /// The longest that stepping has stood still for one kernel to be compiled and checked.
    pub slowest: Duration,
    /// How long it has stood still for all of them together.
    pub total: Duration,
}

impl Kernels {
    pub fn new() -> Self {
        Self {
            linker: engine_linker(),
            compiler: Compiler::default(),
            known: LruCache::new(MAX_PASSES),
            may_fall_back: !cfg!(test),
            slowest: Duration::ZERO,
            total: Duration::ZERO,
        }
    }

    /// `None` if the driver cannot compile the pass, or gets its cells wrong.
    pub(super) fn trusted(
        &mut self,
        dispatcher: &mut Dispatcher,
        pass: Pass,
        watch: Watch,
    ) -> Result<Option<Programs>> {
        if let Some(known) = self.known.get(&pass) {
            return Ok(known.clone());
        }
        let programs = self.compile_and_check(dispatcher, pass, watch)?;
        self.known.put(pass, programs.clone());
        Ok(programs)
    }

    /// Starts on a pass while stepping goes on, and says whether it is compiled.
    pub(super) fn compile_ahead(&mut self, gpu: &Arc<Gpu>, source: &ShaderSource) -> bool {
        self.compiler.start(gpu, source)
    }

    /// Compiles some shaders and has `check` try them, and counts that as time in which nothing was stepped.
    pub(super) fn prepare<T>(
        &mut self,
        dispatcher: &mut Dispatcher,
        sources: &[ShaderSource],
        watch: Watch,
        check: impl FnOnce(&mut Dispatcher, Vec<Program>) -> Result<T>,
    ) -> Result<T> {
        // Stepping that is under way must not pass for compiling.
        dispatcher.pacer.wait_for_all()?;
        let started = Instant::now();
        self.compiler.wait(&dispatcher.gpu, sources, watch)?;
        let programs = sources.iter().map(|source| self.compiler.take(&dispatcher.gpu, source)).collect::<Result<_>>();
        let checked = programs.and_then(|programs| check(dispatcher, programs));
        self.total += started.elapsed();
        self.slowest = self.slowest.max(started.elapsed());
        checked
    }

    fn compile_and_check(&mut self, dispatcher: &mut Dispatcher, pass: Pass, watch: Watch) -> Result<Option<Programs>> {
        let checked = self.prepare(dispatcher, &[pass.source(&self.linker)?], watch, |dispatcher, programs| {
            let table = SquareLogic::of(pass.rule).and_then(|logic| logic.table(&dispatcher.gpu));
            let programs = Programs { step: programs[0].clone(), table };
            check_pass(dispatcher, pass, &programs).map(|()| programs)
        });
        dispatcher.gpu.check()?;
        match checked {
            Err(error) if self.may_fall_back && !error.is::<Cancelled>() => {
                log::warn!("a step kernel is not used on this driver: {error:#}");
                Ok(None)
            }
            checked => checked.map(Some),
        }
    }
}
