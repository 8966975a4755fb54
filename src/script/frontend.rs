//! What a script needs of the program round it.

use std::path::PathBuf;

use anyhow::Result;

use super::lease::Lease;
use super::viewport::Viewport;
use crate::engine::Engine;
use crate::formats::Start;
use crate::life::{Point, Rect};

pub(crate) trait Frontend {
    /// An engine for a new layer, or for cells that are stepped outside any layer.
    fn new_engine(&self) -> Box<dyn Engine>;

    /// What the script prints, with its own line ends.
    fn print(&mut self, text: &str) -> Result<()>;

    /// A message for the user, who need not answer.
    fn tell(&mut self, message: &str);

    /// Waits for the user's answer. Returns `None` if the user cancels.
    fn ask(&mut self, prompt: Prompt) -> Result<Option<String>>;

    fn window(&mut self) -> Option<&mut dyn Window>;
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Prompt {
    pub message: String,
    pub wants: Wanted,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Wanted {
    /// No answer: the user only confirms having read the message.
    Nothing,
    /// A line of text. This is its default.
    Text(String),
    /// One of these labels, of which the first is the default.
    OneOf(Vec<String>),
    File {
        default: String,
        is_written: bool,
    },
}

/// Names a tab of the window.
pub(crate) type TabKey = u64;

/// A tab that was there before the script.
pub(crate) struct KnownTab {
    pub key: TabKey,
    pub name: String,
    pub path: Option<PathBuf>,
}

/// What both a script and the user can set of how a tab is shown.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct TabView {
    pub viewport: Viewport,
    pub selection: Option<Rect>,
    /// The tool, by its name in Golly.
    pub cursor: &'static str,
    /// The generations in one step.
    pub step: u64,
    /// The colour of each state, if the script has set any.
    pub colours: Vec<[u8; 3]>,
    pub drawing_state: u8,
    pub shows_grid: bool,
    pub keeps_fitted: bool,
}

/// What a script can ask of the window. The calls that return a `Result` wait for the window's answer.
pub(crate) trait Window {
    fn borrow(&mut self, tab: TabKey) -> Result<Lease>;

    fn open_tab(&mut self, start: Start) -> Result<TabKey>;

    fn close_tab(&mut self, tab: TabKey);

    /// Puts some tabs in order, and shows one.
    fn arrange(&mut self, order: Vec<TabKey>, shown: TabKey);

    /// `None` until the window has made the changes that it was asked for.
    fn view(&self, tab: TabKey) -> Option<TabView>;

    /// Sets what differs between `from` and `to`, and leaves the rest as the user has it.
    fn change_view(&mut self, tab: TabKey, from: TabView, to: TabView);

    fn view_pixels(&self) -> [i64; 2];

    fn pointed_at(&self) -> Option<Point>;

    /// The next key or click, in Golly's notation. From the first call on, the window leaves them all to the script.
    fn next_event(&mut self) -> Option<String>;

    /// Lets the window handle an event as it usually would.
    fn do_event(&mut self, event: String);

    fn clipboard(&mut self) -> Result<String>;

    fn set_clipboard(&mut self, text: String);
}
