//! Compiles the shaders of a pass, and trusts them only once they have agreed with the reference stepper.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::batch::Programs;
use super::fringe_pass::fringe_source;
use super::self_check::check_pass;
use super::square_logic::SquareLogic;
use super::variant::{Pass, Variant};
use crate::engine::texture::dispatcher::Dispatcher;
use crate::engine::texture::shaders::engine_linker;
use crate::gpu::Linker;

/// Toggling through rules must not hoard pipelines.
const MOST_PASSES: usize = 48;

pub(crate) struct Kernels {
    pub linker: Linker,
    /// The latest to be used is last. `None` is for one that failed its check.
    known: Vec<(Pass, Option<Programs>)>,
    /// The longest that compiling and checking one has taken.
    pub slowest: Duration,
    /// What all of them have taken together.
    pub total: Duration,
}

impl Kernels {
    pub fn new() -> Self {
        Self { linker: engine_linker(), known: Vec::new(), slowest: Duration::ZERO, total: Duration::ZERO }
    }

    /// `None` if the driver cannot compile the pass, or gets its cells wrong.
    pub(super) fn trusted(&mut self, dispatcher: &mut Dispatcher, pass: Pass) -> Result<Option<Programs>> {
        let programs = match self.known.iter().position(|(known, _)| *known == pass) {
            Some(index) => self.known.remove(index).1,
            None => {
                // Stepping that is under way must not pass for compiling.
                dispatcher.pacer.wait_for_all()?;
                let started = Instant::now();
                let programs = compile_and_check(dispatcher, &self.linker, pass)?;
                self.total += started.elapsed();
                self.slowest = self.slowest.max(started.elapsed());
                programs
            }
        };
        self.remember(pass, programs.clone());
        Ok(programs)
    }

    pub(super) fn remember(&mut self, pass: Pass, programs: Option<Programs>) {
        self.known.push((pass, programs));
        if self.known.len() > MOST_PASSES {
            self.known.remove(0);
        }
    }
}

pub(super) fn compile_and_check(dispatcher: &mut Dispatcher, linker: &Linker, pass: Pass) -> Result<Option<Programs>> {
    let gpu = dispatcher.gpu.clone();
    // SAFETY: the loops of a step shader count up to the height of a strip, to a number of generations
    // or to small constants, and its indices are reduced modulo the grid or checked against a count.
    let compile = |variant: Variant| unsafe { variant.source(linker)?.compute_unchecked(&gpu) };
    let checked = compile(pass.main).and_then(|main| {
        let rule = pass.main.rule;
        // SAFETY: its loops count up to a few rows or cells, and its indices are those of cells that the fringe holds.
        let fringe =
            pass.has_fringe.then(|| unsafe { fringe_source(linker, rule)?.compute_unchecked(&gpu) }).transpose()?;
        let programs = Programs {
            main,
            border: pass.border().map(compile).transpose()?,
            fringe,
            table: SquareLogic::of(rule).table(&gpu),
        };
        check_pass(dispatcher, pass, &programs).map(|()| programs)
    });
    gpu.check()?;
    let warn = |error: &anyhow::Error| log::warn!("A step kernel is not used on this driver: {error:#}");
    Ok(checked.inspect_err(warn).ok())
}
