//! The window's end of a script that is running.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::thread::JoinHandle;

use anyhow::{Context as _, Result, anyhow};
use crossbeam_channel::{Receiver, Sender, unbounded};
use egui::{Context, Event, Key};
use parking_lot::Mutex;

use super::bridge::{Bridge, Call, Shared};
use super::output::ScriptOutput;
use super::{events, views};
use crate::app::commands::{Action, Actions, ScriptAction, TabAction, TabId, action_of};
use crate::app::tab::{Content, PendingWorld, Resources, Tab, Tabs, WorldTab, arrow_of};
use crate::runner::{Loan, Request};
use crate::script::{Host, KnownTab, Language, Lease, Prompt, TabKey, finish, start_in_tabs};
use crate::support::{Cancelled, shown_name};
use crate::view::Look;
use crate::world::Change;

/// A script that has stopped asking for events must not gather them for ever.
const MAX_EVENTS: usize = 1000;
/// The pixels by which an arrow key pans, when the script hands it back.
const PAN_STEP: f64 = 60.0;
/// As much as the main thread has, which runs scripts on the command line.
const STACK_BYTES: usize = 8 << 20;

/// What a script can reach of the window.
pub(crate) struct ScriptContext<'a> {
    pub context: &'a Context,
    pub tabs: &'a mut Tabs,
    pub look: Look,
    pub output: &'a mut ScriptOutput,
    pub actions: &'a mut Actions,
}

/// A running script. Dropping this stops it.
pub(crate) struct ScriptRun {
    pub name: String,
    /// The last message that it has shown.
    pub message: String,
    calls: Receiver<Call>,
    shared: Arc<Mutex<Shared>>,
    stop: Arc<AtomicBool>,
    thread: Option<JoinHandle<Result<()>>>,
    /// What it waits for, if anything: a tab that is still being opened, an answer, or the clipboard.
    wanted_tab: Option<(TabId, Sender<Lease>)>,
    answer: Option<Sender<Option<String>>>,
    clipboard: Option<Sender<String>>,
}

impl ScriptRun {
    pub fn start(script: PathBuf, tabs: &Tabs, resources: &Resources) -> Result<Self> {
        let language = Language::of(&script)?;
        let data = resources.script_data.clone().context("there is no folder for scripts to keep their files in")?;
        let known = |tab: &Tab| KnownTab {
            key: tab.id.0,
            name: tab.title(),
            path: tab.world().and_then(|world| world.status.files.own.clone()),
        };
        let worlds = Vec::from_iter(tabs.list.iter().filter(|tab| tab.is_for_a_world()).map(known));
        let current = worlds.iter().position(|tab| tab.key == tabs.active_id().0).context("this tab has no world")?;

        let (sender, calls) = unbounded();
        let shared = Arc::default();
        let stop = Arc::<AtomicBool>::default();
        let bridge =
            Bridge { resources: resources.clone(), calls: sender, shared: Arc::clone(&shared), stop: stop.clone() };
        let name = shown_name(&script);
        let work = move || run(language, &script, bridge, &data, (worlds, current));
        let thread = Some(std::thread::Builder::new().stack_size(STACK_BYTES).spawn(work)?);
        Ok(Self {
            name,
            message: String::new(),
            calls,
            shared,
            stop,
            thread,
            wanted_tab: None,
            answer: None,
            clipboard: None,
        })
    }

    pub fn stop(&self) {
        self.stop.store(true, SeqCst);
    }

    pub fn answer(&mut self, answer: Option<String>) {
        self.answer.take().map(|sender| sender.send(answer));
    }

    /// Gives the script the clipboard's text. Returns whether it was waiting for that.
    pub fn take_clipboard(&mut self, text: &str) -> bool {
        self.clipboard.take().map(|sender| sender.send(text.to_owned())).is_some()
    }

    /// Whether keys and clicks are the script's.
    pub fn listens(&self) -> bool {
        self.shared.lock().events.is_some()
    }

    /// Gives the script an event, if it listens. Returns whether the window should do nothing else with it.
    pub fn take_event(&self, event: &Event, context: &Context, world: Option<&WorldTab>) -> bool {
        let Some(queue) = &mut self.shared.lock().events else { return false };
        let cell_at = |position: egui::Pos2| world?.cell_at(position, context);
        let described = events::describe(event, cell_at);
        let is_taken = match event {
            // A drag that the script has handed back ends with this.
            Event::PointerButton { pressed: false, .. } | Event::Key { key: Key::Escape, .. } => false,
            Event::Key { .. } | Event::Text(_) => true,
            _ => described.is_some(),
        };
        queue.extend(described.filter(|_| queue.len() < MAX_EVENTS));
        is_taken
    }

    /// Does what the script has asked for since the last frame. Returns a prompt that it has begun to wait for.
    pub fn serve(&mut self, around: &mut ScriptContext) -> Option<Prompt> {
        let mut prompt = None;
        // Only the calls that have come already, since the script may be making more.
        for call in Vec::from_iter(self.calls.try_iter().take(self.calls.len())) {
            match call {
                Call::Ask(asked, reply) => {
                    prompt = Some(asked);
                    self.answer = Some(reply);
                }
                Call::Borrow(tab, reply) => self.wanted_tab = Some((TabId(tab), reply)),
                Call::OpenTab(start, reply) => {
                    let pending =
                        PendingWorld { may_start_itself: false, ..PendingWorld::paused(Change::Load(start).into()) };
                    reply.send(around.tabs.add("Layer".to_owned(), Content::Pending(Box::new(pending))).id.0).ok();
                }
                Call::CloseTab(tab) => around.actions.push(Action::Tabs(TabAction::PutAway(TabId(tab)))),
                Call::Arrange(order, shown) => arrange(around.tabs, &order, shown),
                Call::DoEvent(event) => do_event(&event, around),
                Call::ReadClipboard(reply) => {
                    self.clipboard = Some(reply);
                    around.actions.push(Action::Script(ScriptAction::ReadClipboard));
                }
                Call::SetClipboard(text) => around.context.copy_text(text),
            }
        }
        self.share(around);
        self.lend(around.tabs);
        prompt
    }

    fn share(&mut self, around: &mut ScriptContext) {
        let shared = &mut *self.shared.lock();
        for tab in &mut around.tabs.list {
            let key = tab.id.0;
            let Some(world) = tab.world_mut().filter(|world| world.is_open()) else { continue };
            if let Some([from, to]) = shared.view_changes.remove(&key) {
                views::change_view(world, &from, &to);
            }
            shared.views.insert(key, views::view_of(world, around.look));
        }
        if let Some(world) = around.tabs.world() {
            shared.view_pixels = world.navigator.view.0.map(i64::from);
            shared.pointed_at = world.hovered;
        }
        for line in shared.printed.lines.drain(..) {
            around.output.add(&line);
        }
        self.message.clone_from(&shared.message);
    }

    /// Lends the script the world that it waits for. A tab is opened only once it is in view, so that may come first.
    fn lend(&mut self, tabs: &mut Tabs) {
        let Some((id, to)) = self.wanted_tab.take() else { return };
        match tabs.get(id).map(Tab::world) {
            Some(Some(world)) if world.is_open() && !(tabs.active_id() == id && world.navigator.is_about_to_open()) => {
                world.send(Request::Lend(Loan { name: self.name.clone(), to, stop: self.stop.clone() }))
            }
            Some(_) => {
                tabs.show(id);
                self.wanted_tab = Some((id, to));
            }
            None => {}
        }
    }

    pub fn is_finished(&self) -> bool {
        self.thread.as_ref().is_none_or(JoinHandle::is_finished)
    }

    pub fn outcome(&mut self) -> Result<()> {
        self.thread.take().map_or(Ok(()), |thread| thread.join().unwrap_or_else(|_| Err(anyhow!("it has crashed"))))
    }
}

impl Drop for ScriptRun {
    fn drop(&mut self) {
        self.stop();
    }
}

/// The work of the script's thread.
fn run(
    language: Language,
    script: &Path,
    bridge: Bridge,
    data: &Path,
    (tabs, current): (Vec<KnownTab>, usize),
) -> Result<()> {
    let stop = bridge.stop.clone();
    let reading = bridge.resources.reading.clone();
    let watch = move |_| if stop.load(SeqCst) { Err(Cancelled) } else { Ok(()) };
    let mut host = Host::new(Box::new(bridge), reading, data, Rc::new(watch));
    start_in_tabs(&mut host, tabs, current)?;
    let outcome = language.run(&mut host, script);
    outcome.and(finish(host))
}

/// Puts the script's tabs in order, within the places that they have among any others.
fn arrange(tabs: &mut Tabs, order: &[TabKey], shown: TabKey) {
    let order = Vec::from_iter(order.iter().map(|&key| TabId(key)).filter(|&id| tabs.get(id).is_some()));
    let places = Vec::from_iter((0..tabs.list.len()).filter(|&place| order.contains(&tabs.list[place].id)));
    for (place, id) in places.into_iter().zip(order) {
        let now = tabs.list.iter().position(|tab| tab.id == id).expect("it is there");
        tabs.list.swap(place, now);
    }
    tabs.show(TabId(shown));
}

/// Handles an event that the script has handed back. The script has the cells, so only what moves the view or the
/// selection is done.
fn do_event(event: &str, ScriptContext { context, tabs, actions, .. }: &mut ScriptContext) {
    let Some(world) = tabs.world_mut().filter(|world| world.is_open()) else { return };
    let position_of = |cell| world.navigator.position_of(cell, world.status.storage.extent, context);
    let Some(event) = events::parse(event, position_of) else { return };
    if let Some((by, _)) = arrow_of(&event) {
        world.navigator.pan([by.x, by.y].map(|along| -PAN_STEP * along as f64));
    } else if let Some(action) = action_of(&event).filter(Action::needs_no_cells) {
        actions.push(action);
    } else if let Event::PointerButton { pos, button, modifiers, .. } = event {
        world.take_pointer(&event, context, &mut Actions::default());
        // The script may have taken longer than the click.
        if !context.input(|input| input.pointer.button_down(button)) {
            world.take_pointer(
                &Event::PointerButton { pos, button, pressed: false, modifiers },
                context,
                &mut Actions::default(),
            );
        }
    }
}
