//! A world: an engine's cells, kept in step with a history of commands.

mod command;
#[cfg(test)]
mod conformance;
mod draft;
mod excursion;
mod history;
mod keyframes;
mod overflow;
mod perform;
mod playhead;
mod speed;
#[cfg(test)]
pub(crate) mod tests;
mod undo;
#[expect(clippy::module_inception, reason = "the folder is named after its main type")]
mod world;

pub(crate) use command::{Change, ChangeId, Command};
pub(crate) use excursion::Excursion;
pub(crate) use history::{History, Moment};
pub(crate) use keyframes::DEFAULT_KEYFRAME_BUDGET;
pub(crate) use perform::{perform, selection};
pub(crate) use playhead::{Checkpoint, Playhead};
pub(crate) use speed::{Rate, Speed};
pub(crate) use undo::Timeline;
pub(crate) use world::{Listener, World};
