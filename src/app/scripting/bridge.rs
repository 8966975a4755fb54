//! What passes between a script's thread and the window, and the script's end of that.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use crossbeam_channel::{RecvTimeoutError, Sender, bounded};
use parking_lot::Mutex;

use super::output::ScriptOutput;
use crate::app::tab::Resources;
use crate::engine::Engine;
use crate::formats::Start;
use crate::life::Point;
use crate::script::{Frontend, Lease, Prompt, TabKey, TabView, Window};
use crate::support::Cancelled;

const POLL: Duration = Duration::from_millis(20);
/// A script that has been stopped still waits this long for a tab, so that the layers it has made are kept.
const PATIENCE_FOR_TABS: Duration = Duration::from_millis(800);

/// What a script asks of the window, which does these in order.
pub(super) enum Call {
    Ask(Prompt, Sender<Option<String>>),
    Borrow(TabKey, Sender<Lease>),
    OpenTab(Start, Sender<TabKey>),
    CloseTab(TabKey),
    Arrange(Vec<TabKey>, TabKey),
    DoEvent(String),
    ReadClipboard(Sender<String>),
    SetClipboard(String),
}

/// What either side reads or writes without waiting for the other.
#[derive(Default)]
pub(super) struct Shared {
    /// The view of each tab, as the window last showed it.
    pub views: HashMap<TabKey, TabView>,
    /// For each tab whose view the script has changed, the old view and the new. Such a tab is not in `views`.
    pub view_changes: HashMap<TabKey, [TabView; 2]>,
    pub view_pixels: [i64; 2],
    pub pointed_at: Option<Point>,
    /// Keys and clicks for the script. `None` until it first asks for one.
    pub events: Option<VecDeque<String>>,
    pub printed: ScriptOutput,
    pub message: String,
}

pub(super) struct Bridge {
    pub resources: Resources,
    pub calls: Sender<Call>,
    pub shared: Arc<Mutex<Shared>>,
    pub stop: Arc<AtomicBool>,
}

impl Bridge {
    fn send(&self, call: Call) {
        self.calls.send(call).ok();
        (self.resources.wake)();
    }

    /// Sends a call and waits for the reply. A script that has been stopped waits for no longer than `patience`.
    fn call<T>(&self, call: impl FnOnce(Sender<T>) -> Call, patience: Duration) -> Result<T> {
        let (sender, reply) = bounded(1);
        let started = Instant::now();
        self.send(call(sender));
        loop {
            match reply.recv_timeout(POLL) {
                Ok(reply) => return Ok(reply),
                Err(_) if self.stop.load(SeqCst) && started.elapsed() >= patience => return Err(Cancelled.into()),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) if self.stop.load(SeqCst) => return Err(Cancelled.into()),
                Err(RecvTimeoutError::Disconnected) => bail!("that tab has been closed, or has no world"),
            }
        }
    }
}

impl Frontend for Bridge {
    fn new_engine(&self) -> Box<dyn Engine> {
        Box::new(self.resources.engines.engine_on(self.resources.gpu.clone()))
    }

    fn print(&mut self, text: &str) -> Result<()> {
        self.shared.lock().printed.add(text);
        Ok(())
    }

    fn tell(&mut self, message: &str) {
        message.clone_into(&mut self.shared.lock().message);
    }

    fn ask(&mut self, prompt: Prompt) -> Result<Option<String>> {
        self.call(|reply| Call::Ask(prompt, reply), Duration::ZERO)
    }

    fn window(&mut self) -> Option<&mut dyn Window> {
        Some(self)
    }
}

impl Window for Bridge {
    fn borrow(&mut self, tab: TabKey) -> Result<Lease> {
        self.call(|reply| Call::Borrow(tab, reply), PATIENCE_FOR_TABS)
    }

    fn open_tab(&mut self, start: Start) -> Result<TabKey> {
        self.call(|reply| Call::OpenTab(start, reply), PATIENCE_FOR_TABS)
    }

    fn close_tab(&mut self, tab: TabKey) {
        self.send(Call::CloseTab(tab));
    }

    fn arrange(&mut self, order: Vec<TabKey>, shown: TabKey) {
        self.send(Call::Arrange(order, shown));
    }

    fn view(&self, tab: TabKey) -> Option<TabView> {
        self.shared.lock().views.get(&tab).cloned()
    }

    fn change_view(&mut self, tab: TabKey, from: TabView, to: TabView) {
        let mut shared = self.shared.lock();
        shared.views.remove(&tab);
        let from = shared.view_changes.remove(&tab).map_or(from, |[earlier, _]| earlier);
        shared.view_changes.insert(tab, [from, to]);
        (self.resources.wake)();
    }

    fn view_pixels(&self) -> [i64; 2] {
        self.shared.lock().view_pixels
    }

    fn pointed_at(&self) -> Option<Point> {
        self.shared.lock().pointed_at
    }

    fn next_event(&mut self) -> Option<String> {
        let event = self.shared.lock().events.get_or_insert_default().pop_front();
        // Scripts ask in a tight loop.
        std::thread::yield_now();
        event
    }

    fn do_event(&mut self, event: String) {
        self.send(Call::DoEvent(event));
    }

    fn clipboard(&mut self) -> Result<String> {
        self.call(Call::ReadClipboard, Duration::ZERO)
    }

    fn set_clipboard(&mut self, text: String) {
        self.send(Call::SetClipboard(text));
    }
}
