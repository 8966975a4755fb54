//! A world with no window, which outlives a GPU that fails under it.

use anyhow::Result;

use super::args::GpuArgs;
use super::console::print_notes;
use super::progress::with_progress;
use crate::engine::{AutoEngine, EngineSettings};
use crate::gpu::GpuChoice;
use crate::journal::{Opening, Session};
use crate::support::Watch;
use crate::world::World;

pub(super) struct Headless {
    pub session: Session,
    settings: EngineSettings,
    choice: GpuChoice,
}

impl Headless {
    /// The GPU is opened only once a world needs it, unless an adapter is named, which must then be there.
    pub fn new(args: &GpuArgs) -> Result<Self> {
        Self::opening_gpu_early(args, false)
    }

    /// Like `new`, but can open the GPU now, while another thread reads a file. It is no error if there is none.
    pub fn opening_gpu_early(args: &GpuArgs, is_wanted: bool) -> Result<Self> {
        let settings = args.settings();
        let choice = args.choice();
        let mut engine = settings.engine(choice.clone());
        if is_wanted || choice.adapter.is_some() {
            engine.open_gpu().or_else(|error| if choice.adapter.is_some() { Err(error) } else { Ok(()) })?;
        }
        Ok(Self { session: forward_session(engine), settings, choice })
    }

    pub fn open(&mut self, opening: Opening) -> Result<()> {
        with_progress("Starting", |watch| self.session.open(opening, watch)).map(|notes| print_notes(&notes))
    }

    pub fn world(&mut self) -> &mut World {
        &mut self.session.world
    }

    /// Runs `work`. If the device fails, the world is rebuilt on a new one, and `work` is called again to go on from
    /// its present.
    pub fn surviving<T>(&mut self, watch: Watch, mut work: impl FnMut(&mut Session) -> Result<T>) -> Result<T> {
        let mut has_failed = false;
        self.choice.surviving_faults(|| {
            if std::mem::replace(&mut has_failed, true) {
                self.session.world.replace_engine(Box::new(self.settings.engine(self.choice.clone())));
                self.session.reload(watch)?;
                self.session.world.catch_up(watch)?;
            }
            work(&mut self.session)
        })
    }
}

/// A session with no keyframes, which a command that only goes forward has no use for.
pub(super) fn forward_session(engine: AutoEngine) -> Session {
    let mut session = Session::new(Box::new(engine));
    session.world.set_keyframe_budget(0);
    session
}
