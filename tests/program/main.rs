//! The program from outside.

// The tests that need a shell or signals are left out on Windows.
#![cfg_attr(not(unix), allow(unused))]

mod command_line;
mod cpu_engine;
mod families;
#[cfg(target_os = "linux")]
mod faulty_gpu;
mod golly;
mod journal;
#[cfg(unix)]
mod limits;
#[cfg(target_os = "linux")]
mod manual;
mod objects;
mod opening;
#[cfg(unix)]
mod outputs;
mod plane;
#[cfg(unix)]
mod rules;
#[cfg(unix)]
mod safety;
mod scripts;
mod search;
mod sharing;
#[cfg(target_os = "linux")]
mod wayland;
#[cfg(target_os = "linux")]
mod window;
#[cfg(target_os = "linux")]
mod x11;

use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::{Duration, Instant};

use serde_json::Value;

const GUN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/patterns/gosper-gun.rle");

/// A folder to run the program in, which also holds its settings and journals.
struct Sandbox(tempfile::TempDir);

impl Sandbox {
    fn new() -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap());
        std::fs::copy(GUN, sandbox.path("gun.rle")).unwrap();
        sandbox
    }

    fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    /// The program, with arguments that are split at spaces.
    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_torus-life"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command.env("XDG_DATA_HOME", self.path("data")).env("XDG_CONFIG_HOME", self.path("config"));
        for name in ["DISPLAY", "WAYLAND_DISPLAY", "DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR"] {
            command.env_remove(name);
        }
        command
    }

    #[track_caller]
    fn ok(&self, arguments: &str) -> String {
        let output = self.command(arguments).output().unwrap();
        let messages = String::from_utf8_lossy(&output.stderr);
        // A warning means that a kernel, an engine or an adapter has stood in for another.
        assert!(output.status.success() && !messages.contains("warning: "), "{arguments}: {messages}");
        String::from_utf8(output.stdout).unwrap()
    }

    #[track_caller]
    fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("{arguments} --json"))).unwrap()
    }

    /// Runs a world on the GPU and on the CPU engine, which must agree, and saves it as `ours.rle`.
    #[track_caller]
    fn run_on_both_engines(&self, arguments: &str) {
        for (engine, file) in [("gpu", "ours.rle"), ("cpu", "cpu.rle")] {
            assert_eq!(self.json(&format!("run {arguments} --engine {engine} -o {file}"))["engine"], engine);
        }
        assert!(self.read("ours.rle") == self.read("cpu.rle"), "the engines differ on {arguments}");
    }

    #[track_caller]
    fn refuses(&self, arguments: &str, status: i32, cause: &str) {
        assert_refusal(&self.command(arguments).output().unwrap(), status, cause);
    }
}

#[cfg(unix)]
impl Sandbox {
    /// Runs a line of shell, in which `life` is the program.
    fn shell(&self, script: &str) -> Output {
        self.shell_command(script).output().unwrap()
    }

    fn shell_command(&self, script: &str) -> Command {
        let mut shell = Command::new("sh");
        shell.arg("-c").arg(format!("life() {{ \"$PROGRAM\" \"$@\"; }}; {script}")).current_dir(self.0.path());
        shell.env("PROGRAM", env!("CARGO_BIN_EXE_torus-life")).env("XDG_DATA_HOME", self.path("data"));
        shell
    }
}

#[cfg(unix)]
fn signal(child: &std::process::Child, name: &str) {
    assert!(Command::new("kill").args([name, &child.id().to_string()]).status().unwrap().success());
}

/// One line on standard error beside any notes, and nothing on standard output.
#[track_caller]
fn assert_refusal(output: &Output, status: i32, cause: &str) {
    let messages = String::from_utf8_lossy(&output.stderr);
    let error = Vec::from_iter(messages.lines().filter(|line| !line.starts_with("note: "))).join("\n");
    assert!(error.starts_with("error: ") && error.contains(cause) && error.lines().count() == 1, "{cause}: {error}");
    assert_eq!((output.status.code(), output.stdout.len()), (Some(status), 0), "{error}");
}

/// The limit only ends a test that has hung; nothing is timed.
#[track_caller]
fn wait_for(what: &str, mut has_happened: impl FnMut() -> bool) {
    let started = Instant::now();
    while !has_happened() {
        assert!(started.elapsed() < Duration::from_secs(120), "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(30));
    }
}

/// The cells of an RLE file that are not dead, as x, y and state, placed by its `#CXRLE` line if it has one.
fn cells_of(rle: &str) -> Vec<(i64, i64, u32)> {
    let position = rle.split_once("Pos=").and_then(|(_, rest)| rest.split_whitespace().next()?.split_once(','));
    let (left, top) = position.map_or((0, 0), |(x, y)| (x.parse().unwrap(), y.parse().unwrap()));
    let mut cells = Vec::new();
    let mut x = 0;
    let mut y = 0;
    let mut count = 0;
    let mut prefix = 0;
    for item in rle.lines().filter(|line| !line.starts_with(['#', 'x'])).flat_map(str::bytes) {
        match item {
            b'0'..=b'9' => count = count * 10 + i64::from(item - b'0'),
            b'p'..=b'y' => prefix = u32::from(item - b'o') * 24,
            b'!' => break,
            b'$' => {
                x = 0;
                y += count.max(1);
                count = 0;
            }
            _ => {
                if !b"b.".contains(&item) {
                    let state = if item == b'o' { 1 } else { prefix + u32::from(item - b'A') + 1 };
                    cells.extend((x..x + count.max(1)).map(|x| (left + x, top + y, state)));
                }
                x += count.max(1);
                count = 0;
                prefix = 0;
            }
        }
    }
    cells
}

/// Killed when the test ends, however it ends.
struct Process(std::process::Child);

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

impl Process {
    /// Waits for the process to end. It must print little, since nothing is read until then.
    fn output(&mut self) -> Output {
        let status = self.0.wait().unwrap();
        let mut stdout = Vec::new();
        let mut stderr = Vec::new();
        if let Some(pipe) = &mut self.0.stdout {
            pipe.read_to_end(&mut stdout).unwrap();
        }
        if let Some(pipe) = &mut self.0.stderr {
            pipe.read_to_end(&mut stderr).unwrap();
        }
        Output { status, stdout, stderr }
    }
}
