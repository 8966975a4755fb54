//! Lua's `os.execute`, in a form that can be stopped.

use std::process::{Child, Command};
use std::time::Duration;

use anyhow::Result;

use crate::support::{Cancelled, Watch};

/// Runs a line in the system's shell. Returns its status, unless a signal ended it.
pub(super) fn execute(line: &str, has_window: bool, watch: Watch) -> Result<Option<i32>> {
    let mut child = shell(line, has_window).spawn()?;
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok(status.code());
        } else if watch(0.0).is_err() {
            kill(&mut child)?;
            return Err(Cancelled.into());
        }
        std::thread::sleep(Duration::from_millis(2));
    }
}

/// In a terminal, Ctrl+C reaches all that the shell has started. In a window they get a group, to be killed together.
#[cfg(unix)]
fn shell(line: &str, has_window: bool) -> Command {
    let mut shell = Command::new("sh");
    shell.args(["-c", line]);
    if has_window {
        std::os::unix::process::CommandExt::process_group(shell.stdin(std::process::Stdio::null()), 0);
    }
    shell
}

#[cfg(windows)]
fn shell(line: &str, _: bool) -> Command {
    let mut shell = Command::new("cmd");
    std::os::windows::process::CommandExt::raw_arg(shell.arg("/C"), line);
    shell
}

fn kill(shell: &mut Child) -> std::io::Result<()> {
    // It fails if the shell has no group of its own.
    #[cfg(unix)]
    rustix::process::kill_process_group(rustix::process::Pid::from_child(shell), rustix::process::Signal::KILL).ok();
    shell.kill().and_then(|()| shell.wait().map(drop))
}
