//! The real window under a Wayland compositor.

use std::os::unix::fs::{MetadataExt, chown};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use crate::{Process, Sandbox, cells_of, wait_for};

const NOBODY: u32 = 65534;

/// A private sway with no screen.
struct Compositor {
    _process: Process,
    folder: tempfile::TempDir,
}

impl Compositor {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let config = folder.path().join("config");
        std::fs::write(&config, "xwayland disable\ndefault_border none\noutput * resolution 800x600\n").unwrap();
        let mut sway = Command::new("sway");
        sway.arg("--config").arg(config).env_clear().env("XDG_RUNTIME_DIR", folder.path()).stderr(Stdio::null());
        sway.envs([("WLR_BACKENDS", "headless"), ("WLR_RENDERER", "pixman"), ("WLR_LIBINPUT_NO_DEVICES", "1")]);
        // sway will not run as root.
        if folder.path().metadata().unwrap().uid() == 0 {
            chown(folder.path(), Some(NOBODY), Some(NOBODY)).unwrap();
            sway.uid(NOBODY).gid(NOBODY);
        }
        let compositor = Self { _process: Process(sway.spawn().expect("sway is needed")), folder };
        wait_for("sway", || compositor.socket("wayland-").is_some() && compositor.socket("sway-ipc").is_some());
        compositor
    }

    fn socket(&self, prefix: &str) -> Option<PathBuf> {
        let names =
            self.folder.path().read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
        names.filter(|name| name.starts_with(prefix)).min().map(|name| self.folder.path().join(name))
    }

    fn connect(&self, mut client: Command) -> Command {
        client.env("XDG_RUNTIME_DIR", self.folder.path()).env("WAYLAND_DISPLAY", self.socket("wayland-").unwrap());
        client.env("SWAYSOCK", self.socket("sway-ipc").unwrap());
        client
    }

    fn tool(&self, line: &str) -> Command {
        let mut words = line.split(' ');
        let mut tool = self.connect(Command::new(words.next().unwrap()));
        tool.args(words);
        tool
    }

    fn run(&self, line: &str) -> Vec<u8> {
        self.tool(line).output().expect("sway, wtype and grim are needed").stdout
    }

    fn wait_for_title(&self, part: &str) {
        wait_for(part, || String::from_utf8_lossy(&self.run("swaymsg -t get_tree")).contains(part));
    }
}

#[test]
fn the_window_draws_and_takes_keys_on_wayland() {
    let compositor = Compositor::new();
    let sandbox = Sandbox::new();
    // With no keyboard that stays, the window would be given one only as each key is already going by.
    let _keyboard = Process(compositor.tool("wtype -k Shift_L -s 600000").spawn().unwrap());
    std::fs::create_dir_all(sandbox.path("config/torus-life")).unwrap();
    sandbox.write("config/torus-life/settings.json", r#"{"theme": "light"}"#);
    let mut window =
        Process(compositor.connect(sandbox.command("gun.rle --paused --journal a.journal")).spawn().unwrap());
    compositor.wait_for_title("(paused at 0)");
    wait_for("dark cells on a light ground", || {
        let screen = compositor.run("grim -t ppm -");
        let middle: Vec<_> = screen.iter().rev().step_by(3).skip(800 * 280).take(800 * 40).collect();
        middle.iter().filter(|&&&level| level > 200).count() > 20_000 && middle.iter().any(|&&level| level < 60)
    });
    compositor.run("wtype nnnnb");
    compositor.wait_for_title("(paused at 3)");
    compositor.run("swaymsg kill");
    wait_for("the exit", || window.0.try_wait().unwrap().is_some());
    assert!(window.0.wait().unwrap().success());
    assert_eq!(cells_of(&sandbox.ok("replay a.journal -o -")), cells_of(&sandbox.ok("run gun.rle -g 3 -o -")));
}
