//! A private X server with a window manager, and the program's window on it.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use crate::{Process, Sandbox, wait_for};

pub struct Desktop {
    _processes: [Process; 2],
    display: String,
    pub sandbox: Sandbox,
}

impl Desktop {
    pub fn new() -> Self {
        let sandbox = Sandbox::new();
        let mut xvfb = Command::new("Xvfb");
        xvfb.args(["-displayfd", "1", "-screen", "0", "1400x1000x24", "-nolisten", "tcp", "-noreset", "-fbdir"])
            .arg(sandbox.path(""));
        let mut server = Process(xvfb.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("Xvfb is needed"));
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let display = format!(":{number}");

        let mut openbox = Command::new("openbox");
        openbox
            .args(["--config-file", concat!(env!("CARGO_MANIFEST_DIR"), "/tests/openbox.xml"), "--startup"])
            .arg(format!("touch '{}'", sandbox.path("managed").display()))
            .env("DISPLAY", &display)
            .stderr(Stdio::null());
        let manager = Process(openbox.spawn().expect("openbox is needed"));
        wait_for("the window manager", || sandbox.path("managed").exists());
        std::fs::create_dir_all(sandbox.path("config/torus-life")).unwrap();
        sandbox.write(
            "config/torus-life/settings.json",
            r#"{"window_size": [800, 600], "theme": "dark", "minimap": false}"#,
        );
        Self { _processes: [manager, server], display, sandbox }
    }

    fn xdotool(&self, arguments: &str) -> String {
        let output = Command::new("xdotool")
            .args(arguments.split(' '))
            .env("DISPLAY", &self.display)
            .output()
            .expect("xdotool is needed");
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    }

    pub fn open(&self, arguments: &str, scale: f64) -> Window<'_> {
        self.open_by(self.sandbox.command(arguments), scale)
    }

    pub fn open_by(&self, mut command: Command, scale: f64) -> Window<'_> {
        command.env("DISPLAY", &self.display).env("WINIT_X11_SCALE_FACTOR", scale.to_string());
        // With no zenity to be found, the window asks for a typed path.
        command.env("PATH", "");
        let process =
            Process(command.stderr(std::fs::File::create(self.sandbox.path("stderr")).unwrap()).spawn().unwrap());
        // A search finds nothing if any window closes during it, and a graphics driver opens and closes some.
        let search = format!("search --all --onlyvisible --pid {} --name [-].torus-life", process.0.id());
        let mut id = String::new();
        wait_for("the window", || {
            id = self.xdotool(&search);
            !id.is_empty()
        });
        let window = Window { id, desktop: self, process };
        window.send("windowactivate --sync %");
        window
    }
}

impl Drop for Desktop {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("The program said: {:?}", std::fs::read_to_string(self.sandbox.path("stderr")));
        }
    }
}

pub struct Window<'a> {
    desktop: &'a Desktop,
    process: Process,
    id: String,
}

impl Window<'_> {
    /// Runs xdotool, with `%` standing for this window.
    pub fn send(&self, arguments: &str) -> String {
        self.desktop.xdotool(&arguments.replace('%', &self.id))
    }

    pub fn title(&self) -> String {
        self.send("getwindowname %")
    }

    #[track_caller]
    pub fn wait_for_title(&self, part: &str) {
        wait_for(part, || self.title().contains(part));
    }

    pub fn drag(&self, button: u8, from: (i64, i64), to: (i64, i64)) {
        self.send(&format!(
            "mousemove --window % {} {} mousedown {button} mousemove --window % {} {} mouseup {button}",
            from.0, from.1, to.0, to.1
        ));
    }

    /// The red channel of the whole screen, row by row, from Xvfb's file in XWD format.
    fn screen(&self) -> Vec<u8> {
        let file = std::fs::read(self.desktop.sandbox.path("Xvfb_screen0")).unwrap();
        file[file.len() - 1400 * 1000 * 4..].iter().skip(2).step_by(4).copied().collect()
    }

    /// Whether each of some pixels of the window shows a live cell.
    pub fn lit(&self, pixels: &[(i64, i64)]) -> Vec<bool> {
        let place = self.send("mousemove --window % 0 0 getmouselocation --shell");
        let [left, top] = [0, 1].map(|line| place.lines().nth(line).unwrap()[2..].parse::<i64>().unwrap());
        let screen = self.screen();
        pixels.iter().map(|(x, y)| screen[((top + y) * 1400 + left + x) as usize] > 200).collect()
    }

    /// How often the process has been given the CPU, over all its threads.
    pub fn wakeups(&self) -> u64 {
        let threads = std::fs::read_dir(format!("/proc/{}/task", self.process.0.id())).unwrap();
        let statuses: String =
            threads.filter_map(|thread| std::fs::read_to_string(thread.ok()?.path().join("status")).ok()).collect();
        statuses.lines().filter_map(|line| line.split_once("ctxt_switches:")?.1.trim().parse::<u64>().ok()).sum()
    }

    /// Quits by the keyboard, and checks that all went well.
    pub fn quit(self) {
        self.send("key ctrl+q");
        let (status, messages) = self.exit();
        assert!(status == Some(0) && messages.lines().all(|line| line.starts_with("note: ")), "{status:?}: {messages}");
    }

    /// Waits for the process to end, and returns its status and its standard error.
    pub fn exit(mut self) -> (Option<i32>, String) {
        wait_for("the exit", || self.process.0.try_wait().unwrap().is_some());
        (self.process.0.wait().unwrap().code(), self.desktop.sandbox.read("stderr"))
    }

    pub fn terminate(&self) {
        crate::signal(&self.process.0, "-TERM");
    }

    /// Whether a window of 800x600 that shows no cells has the title of a dialog.
    pub fn has_a_box(&self) -> bool {
        let title: Vec<_> = (190..260).flat_map(|x| (64..84).map(move |y| (x, y))).collect();
        self.lit(&title).contains(&true)
    }

    /// Saves the world under a name, through the typed path.
    pub fn save_as(&self, name: &str) {
        self.send("key ctrl+s");
        wait_for("the prompt", || self.has_a_box());
        self.send(&format!("type {name}"));
        self.send("key Return");
        wait_for("the prompt to close", || !self.has_a_box());
    }
}
