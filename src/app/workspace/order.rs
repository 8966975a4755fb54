//! What the workspace wants of the system's window.

use std::path::PathBuf;

use crate::app::commands::Purpose;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Order {
    /// A file dialog, and the file that it starts from.
    Dialog(Purpose, Option<PathBuf>),
    OpenClipboard,
    Paste,
    ToggleFullScreen,
    /// At once, dropping whatever is unfinished.
    Quit,
}
