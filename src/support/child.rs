//! A child process that cannot outlive the work that started it.

use std::process::Child;

/// Kills its process when it is dropped, however the work has ended.
pub(crate) struct KillOnDrop(pub Child);

impl Drop for KillOnDrop {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}
