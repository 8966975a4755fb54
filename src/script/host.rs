//! All that a running script can reach: its layers, its options and the program round it.

use std::cell::{Cell, RefCell, RefMut};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::clipboard::Clipboard;
use super::frontend::{Frontend, KnownTab, TabKey};
use super::layer::{Layer, SharedWatch, start_with};
use super::viewport::Viewport;
use crate::engine::{Contents, Engine, WorldInfo};
use crate::formats::ReadOptions;
use crate::life::{Cells, Point, Quadtree};
use crate::support::Cancelled;
use crate::world::{Change, World};

/// Golly's limit. The other tabs of a window do not count towards it.
const MAX_LAYERS: usize = 10;
pub(super) const UNTITLED: &str = "untitled";

/// How long a script that the user has stopped may go on tidying up.
const GRACE: Duration = Duration::from_millis(500);

/// Why a script ends before its last line, if nothing has gone wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Stop {
    #[error("the script has exited")]
    Exit,
    #[error("the script was stopped")]
    ByTheUser,
}

/// A place in the list of layers. Clones share their layer, and each has its own name for it and view of it.
pub(super) struct LayerSlot {
    /// `None` while the slot stands for a tab that the script has not been to. Its world is borrowed at the first
    /// visit.
    pub layer: Option<SharedLayer>,
    /// The tab, until that visit.
    pub unvisited: Option<KnownTab>,
    pub name: String,
    pub viewport: Viewport,
    pub cursor: &'static str,
}

pub(super) type SharedLayer = Rc<RefCell<Layer>>;

impl LayerSlot {
    pub fn named(name: &str) -> Self {
        Self { layer: None, unvisited: None, name: name.to_owned(), viewport: Viewport::default(), cursor: "Draw" }
    }

    pub fn tab(&self) -> Option<TabKey> {
        self.layer.as_ref().map_or(self.unvisited.as_ref().map(|tab| tab.key), |layer| layer.borrow().tab)
    }
}

/// When the user's wish to stop was first noticed.
#[derive(Default)]
pub(super) struct StopTime(Cell<Option<Instant>>);

impl StopTime {
    pub fn has_been(&self) -> bool {
        self.0.get().is_some()
    }

    pub fn is_overdue(&self) -> bool {
        self.0.get().is_some_and(|when| when.elapsed() > GRACE)
    }
}

/// What a script that runs in a window keeps in order to stay in step with it.
pub(super) struct WindowLink {
    /// The order of the tabs, and the one to show, as the window was last told.
    pub order: Vec<TabKey>,
    pub shown: TabKey,
    pub next_commit: Instant,
    /// Whether every command that changes the cells is followed by an `update`.
    pub updates_by_itself: bool,
}

pub(crate) struct Host {
    pub(super) frontend: Box<dyn Frontend>,
    /// Reports `Cancelled` once when the user stops the script, and again after the time for tidying up.
    pub(super) watch: SharedWatch,
    pub(super) stopped: Rc<StopTime>,
    /// `None` with no window.
    pub(super) window_link: Option<WindowLink>,
    pub(super) most_layers: usize,
    pub(super) slots: Vec<LayerSlot>,
    pub(super) current: usize,
    pub(super) reading: ReadOptions,
    pub(super) clipboard: Clipboard,
    pub(super) view_pixels: [i64; 2],
    /// The options that the script has set, by their names in Golly.
    pub(super) options: HashMap<&'static str, i64>,
    pub(super) colours: HashMap<String, [i64; 3]>,
    pub(super) folders: HashMap<&'static str, PathBuf>,
    /// Made when the script first asks for it.
    pub(super) temporary_folder: Option<tempfile::TempDir>,
    pub(super) started: Instant,
    /// The engine for `evolve` and `advance`, which step cells outside any layer.
    scratch: Option<Box<dyn Engine>>,
}

impl Host {
    /// Makes a host with no layer. `data` is a folder in which scripts may keep files.
    pub fn new(frontend: Box<dyn Frontend>, reading: ReadOptions, data: &Path, watch: SharedWatch) -> Self {
        let stopped = Rc::new(StopTime::default());
        let noticed = stopped.clone();
        let watch = move |fraction: f64| match noticed.0.get() {
            None => watch(fraction).inspect_err(|_| noticed.0.set(Some(Instant::now()))),
            Some(_) if noticed.is_overdue() => Err(Cancelled),
            Some(_) => Ok(()),
        };
        let mut host = Self {
            frontend,
            watch: Rc::new(watch),
            stopped,
            window_link: None,
            most_layers: MAX_LAYERS,
            slots: Vec::new(),
            current: 0,
            reading,
            clipboard: Clipboard::default(),
            view_pixels: [1280, 720],
            options: HashMap::new(),
            colours: HashMap::new(),
            folders: HashMap::from([("data", data.to_owned()), ("download", data.join("Downloads"))]),
            temporary_folder: None,
            started: Instant::now(),
            scratch: None,
        };
        host.set_rules_folder(data.join("Rules"));
        host
    }

    /// Gives the host its first layer.
    pub fn start_with(&mut self, first: Change) -> Result<()> {
        let layer = Layer::new(self.frontend.new_engine(), first, self.watch.clone())?;
        self.slots = vec![LayerSlot { layer: Some(Rc::new(layer.into())), ..LayerSlot::named(UNTITLED) }];
        Ok(())
    }

    /// The layers that the script has visited. One that has clones is listed once for each.
    pub(super) fn layers(&self) -> Vec<SharedLayer> {
        self.slots.iter().filter_map(|slot| slot.layer.clone()).collect()
    }

    /// Where a script writes the rule files that it then asks for.
    pub(super) fn set_rules_folder(&mut self, folder: PathBuf) {
        self.reading.rules = self.reading.rules.clone().with_folder(&folder);
        self.folders.insert("rules", folder);
    }

    /// The current layer.
    pub(super) fn layer(&self) -> RefMut<'_, Layer> {
        self.slots[self.current].layer.as_ref().expect("the current one has been visited").borrow_mut()
    }

    pub(super) fn slot(&mut self) -> &mut LayerSlot {
        &mut self.slots[self.current]
    }

    /// Runs `work` on the current layer's world, once all waiting edits have been applied.
    pub fn with_world<T>(&self, work: impl FnOnce(&mut World) -> Result<T>) -> Result<T> {
        work(self.layer().world()?)
    }

    pub(super) fn new_layer(&self, info: WorldInfo, cells: Cells) -> Result<Layer> {
        Layer::new(self.frontend.new_engine(), Change::Load(start_with(info, cells)), self.watch.clone())
    }

    /// What some cells become when they are alone on the current layer's grid, under its rule.
    pub(super) fn evolved(&mut self, cells: Quadtree, generations: u64) -> Result<Quadtree> {
        let info = WorldInfo { generation: 0, ..self.layer().info() };
        cells.bounds().map_or(Ok(()), |bounds| self.layer().check_rect(bounds).map(drop))?;
        let engine = self.scratch.get_or_insert_with(|| self.frontend.new_engine());
        engine.reset(info, Contents::Cells(&cells.into(), Point::default()), &*self.watch)?;
        while engine.info().generation < generations {
            engine.step(generations - engine.info().generation, &*self.watch)?;
        }
        engine.tree(None, &*self.watch)
    }
}
