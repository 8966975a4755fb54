//! The thread that owns a world, so that no frame ever waits for a step, a file or a read-back.
//! Requests go in, and a status and events come out. Nothing here knows of egui or winit.

mod beginning;
mod bookmarks;
mod clock;
mod cues;
mod edits;
mod event;
mod files;
mod forecaster;
mod handle;
mod handover;
mod inbox;
mod monitor;
mod options;
mod outbox;
mod placing;
mod player;
mod probe;
mod requests;
mod status;
mod strides;
#[cfg(test)]
mod tests;
mod worker;

pub(crate) use beginning::Beginning;
pub(crate) use edits::{Ink, Line};
pub(crate) use event::Event;
pub(crate) use forecaster::ForecastRequest;
pub(crate) use handle::Runner;
pub(crate) use handover::Handover;
pub(crate) use options::Options;
pub(crate) use outbox::Wake;
pub(crate) use placing::{PasteMode, Placing, advanced, turned_on_lattice};
pub(crate) use requests::{EditRequest, FileRequest, Loan, Query, Request, Target, TimeRequest};
pub(crate) use status::{Busy, RunId, Stage, Status};
