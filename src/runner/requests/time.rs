//! The requests that go to another generation, and so pause the world.

use std::path::PathBuf;

use anyhow::Result;

use super::asked::{Asked, Effect};
use super::desk::Desk;
use crate::runner::event::Event;
use crate::support::Watch;
use crate::world::{Command, History};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum TimeRequest {
    /// Any command but a change.
    Go(Command),
    StepBack,
    /// Opens another journal, which is then replayed to its present.
    Resume(PathBuf),
}

impl TimeRequest {
    pub(super) fn asked(&self) -> Asked {
        let label = match self {
            Self::Go(Command::Advance(_)) => "stepping",
            Self::Go(Command::Undo) => "undoing",
            Self::Go(Command::Redo) => "redoing",
            Self::Go(_) | Self::StepBack => "replaying",
            Self::Resume(_) => "resuming a world",
        };
        Asked::new(label, Effect::MovesTime)
    }

    /// Unless it leaves this history.
    pub(in crate::runner) fn command(&self, history: &History) -> Option<Command> {
        match self {
            Self::Go(command) => Some(command.clone()),
            Self::StepBack => Some(Command::Seek(history.timeline().now.saturating_sub(1).max(history.start()))),
            Self::Resume(_) => None,
        }
    }

    pub(super) fn carry_out(self, desk: &mut Desk, watch: Watch) -> Result<()> {
        if let Self::Resume(path) = &self {
            return desk.files.resume(&mut desk.session, path, &mut desk.events, watch);
        }
        let world = &mut desk.session.world;
        let command = self.command(world.history()).expect("it stays in this history");
        let steps = world.history().after(&command)?.now.saturating_sub(world.generation());
        if steps > 1 {
            desk.monitor.before_steps(world, steps as f64, watch)?;
        }
        let selected = world.history().selection_after(&command);
        world.apply(command, watch)?;
        desk.events.extend(selected.map(Event::Selected));
        Ok(())
    }
}
