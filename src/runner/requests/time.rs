//! The requests that go to another generation, and so pause the world.

use anyhow::{Context, Result};

use super::context::RequestContext;
use super::info::{Effect, RequestInfo};
use crate::runner::event::Event;
use crate::support::Watch;
use crate::world::{Command, History};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum TimeRequest {
    /// Any command but a change.
    Go(Command),
    /// Goes back by so many generations, but not past the start.
    StepBack(u64),
    /// Takes back the run since the last change, or else that change.
    Undo,
    Redo,
}

impl TimeRequest {
    pub(super) fn info(&self) -> RequestInfo {
        let label = match self {
            Self::Go(Command::Advance(_)) => "stepping",
            Self::Undo => "undoing",
            Self::Redo => "redoing",
            Self::Go(_) | Self::StepBack(_) => "replaying",
        };
        RequestInfo::new(label, Effect::MovesTime)
    }

    pub(in crate::runner) fn command(&self, history: &History) -> Result<Command> {
        match *self {
            Self::Go(ref command) => Ok(command.clone()),
            Self::StepBack(by) => Ok(Command::Seek(history.timeline().now.saturating_sub(by).max(history.start()))),
            Self::Undo => history.step_of_undo().context("there is nothing to undo"),
            Self::Redo => history.step_of_redo().context("there is nothing to redo"),
        }
    }

    pub(super) fn carry_out(self, context: &mut RequestContext, watch: Watch) -> Result<()> {
        let world = &mut context.session.world;
        let command = self.command(world.history())?;
        let steps = world.history().after(&command)?.now.saturating_sub(world.generation());
        if steps > 1 {
            context.monitor.before_steps(world, steps as f64, watch)?;
        }
        let selected = world.history().selection_after(&command);
        world.apply(command, watch)?;
        context.events.extend(selected.map(Event::Selected));
        Ok(())
    }
}
