//! What the workspace wants of the system's window.

use std::path::PathBuf;

use crate::app::commands::FilePurpose;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum WindowRequest {
    /// A file dialog, and the file that it starts from.
    Dialog(FilePurpose, Option<PathBuf>),
    OpenClipboard,
    Paste,
    ToggleFullScreen,
    /// Quits at once, and drops whatever is unfinished.
    Quit,
}
