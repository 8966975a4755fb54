//! All that a running script can reach: its layers, its options and the program round it.

use std::cell::{RefCell, RefMut};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Instant;

use anyhow::Result;

use super::frontend::Frontend;
use super::layer::{Layer, SharedWatch, start_with};
use super::viewport::Viewport;
use crate::engine::{Contents, Engine, WorldInfo};
use crate::formats::ReadOptions;
use crate::life::{Cells, Point, Quadtree};
use crate::world::{Change, World};

pub(super) const UNTITLED: &str = "untitled";

/// Why a script ends before its last line, if nothing has gone wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Stop {
    #[error("the script has exited")]
    Exit,
    #[error("the script was stopped")]
    ByTheUser,
}

/// A place in the list of layers. Clones share their layer, and each has its own name for it and view of it.
#[derive(Clone)]
pub(super) struct Slot {
    pub layer: Rc<RefCell<Layer>>,
    pub name: String,
    pub viewport: Viewport,
    pub cursor: &'static str,
}

pub(crate) struct Host {
    pub(super) frontend: Box<dyn Frontend>,
    pub(super) watch: SharedWatch,
    pub(super) slots: Vec<Slot>,
    pub(super) current: usize,
    pub(super) reading: ReadOptions,
    pub(super) clipboard: String,
    pub(super) view_pixels: [i64; 2],
    /// Those that the script has set, by their names in Golly.
    pub(super) options: HashMap<&'static str, i64>,
    pub(super) colours: HashMap<String, [i64; 3]>,
    pub(super) folders: HashMap<&'static str, PathBuf>,
    /// It is made when it is first asked for.
    pub(super) temporary_folder: Option<tempfile::TempDir>,
    pub(super) started: Instant,
    /// For cells that are stepped apart from any layer.
    scratch: Option<Box<dyn Engine>>,
}

impl Host {
    /// `data` is a folder in which scripts may keep files.
    pub fn new(
        frontend: Box<dyn Frontend>,
        first: Change,
        reading: ReadOptions,
        data: &Path,
        watch: SharedWatch,
    ) -> Result<Self> {
        let layer = Rc::new(RefCell::new(Layer::new(frontend.new_engine(), first, watch.clone())?));
        let mut host = Self {
            frontend,
            watch,
            slots: vec![Slot { layer, name: UNTITLED.to_owned(), viewport: Viewport::default(), cursor: "Draw" }],
            current: 0,
            reading,
            clipboard: String::new(),
            view_pixels: [1280, 720],
            options: HashMap::new(),
            colours: HashMap::new(),
            folders: HashMap::from([("data", data.to_owned()), ("download", data.join("Downloads"))]),
            temporary_folder: None,
            started: Instant::now(),
            scratch: None,
        };
        host.set_rules_folder(data.join("Rules"));
        Ok(host)
    }

    /// Where a script writes the rule files that it then asks for.
    pub(super) fn set_rules_folder(&mut self, folder: PathBuf) {
        self.reading.rules = self.reading.rules.clone().with_folder(&folder);
        self.folders.insert("rules", folder);
    }

    /// The current one.
    pub(super) fn layer(&self) -> RefMut<'_, Layer> {
        self.slots[self.current].layer.borrow_mut()
    }

    pub(super) fn slot(&mut self) -> &mut Slot {
        &mut self.slots[self.current]
    }

    /// Lends the current layer's world, with every edit made.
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
