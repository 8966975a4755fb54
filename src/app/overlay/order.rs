//! What the overlay wants of the window and the runner.

use std::path::PathBuf;

use super::purpose::Purpose;
use crate::runner::{Options, Request};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Order {
    World(Request),
    Configure(Options),
    PlayOrPause,
    StopWork,
    Dialog(Purpose),
    OpenClipboard,
    Paste,
    ToggleFullScreen,
    /// At once, dropping whatever is unfinished.
    Quit,
}

/// How an [`Order::Dialog`] ended.
#[derive(Debug)]
pub(crate) enum Answer {
    Chosen(PathBuf),
    Cancelled,
    Unavailable,
}
