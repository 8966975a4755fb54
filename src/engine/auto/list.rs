//! The engines, and which of them has the world. The others show nothing, and hold no cells for long.

use std::time::Duration;

use anyhow::{Result, bail};

use crate::engine::contract::{Abilities, Engine, Inspect, Preferences};
use crate::engine::messages::{Contents, EngineKind, WorldInfo};
use crate::life::{Cells, Point};
use crate::support::{UNWATCHED, Watch};

type MakeEngine = Box<dyn FnMut() -> Result<Box<dyn Engine>> + Send>;

pub(super) struct EngineSlot {
    pub abilities: Abilities,
    make: MakeEngine,
    /// The engine while it is idle. `None` before it is made, and while it is the active one.
    engine: Option<Box<dyn Engine>>,
}

impl EngineSlot {
    /// An engine that is made when it is first needed.
    pub fn on_demand<E: Engine + 'static>(
        abilities: Abilities,
        mut make: impl FnMut() -> Result<E> + Send + 'static,
    ) -> Self {
        Self { abilities, make: Box::new(move || Ok(Box::new(make()?))), engine: None }
    }
}

/// All the engines. Each is known by its place in the list.
pub(super) struct EngineList {
    pub slots: Vec<EngineSlot>,
    /// The engine that has the world. `active` is its place.
    pub engine: Box<dyn Engine>,
    active: usize,
    preferences: Preferences,
}

impl EngineList {
    pub fn new((abilities, engine): (Abilities, Box<dyn Engine>), mut others: Vec<EngineSlot>) -> Self {
        others.insert(0, EngineSlot { abilities, make: Box::new(|| bail!("it has been made")), engine: None });
        Self { slots: others, engine, active: 0, preferences: Preferences::default() }
    }

    pub fn active(&self) -> usize {
        self.active
    }

    pub fn place_of(&self, kind: EngineKind) -> Option<usize> {
        self.slots.iter().position(|slots| slots.abilities.kind == kind)
    }

    pub fn is_made(&self, place: usize) -> bool {
        place == self.active || self.slots[place].engine.is_some()
    }

    pub fn get(&mut self, place: usize) -> Result<&mut dyn Engine> {
        if place == self.active {
            return Ok(&mut *self.engine);
        }
        let EngineSlot { make, engine, .. } = &mut self.slots[place];
        let made = engine.take().map_or_else(make, Ok)?;
        let engine = engine.insert(made);
        engine.configure(&Preferences { slot: None, ..self.preferences.clone() });
        Ok(&mut **engine)
    }

    /// The time that the texture engine has stood still for kernels.
    pub fn compiling(&self) -> Duration {
        let on_the_gpu =
            |place: usize| if place == self.active { Some(&self.engine) } else { self.slots[place].engine.as_ref() };
        self.place_of(EngineKind::Gpu).and_then(on_the_gpu).map_or(Duration::ZERO, |engine| engine.details().compiling)
    }

    pub fn active_kind(&self) -> EngineKind {
        self.slots[self.active].abilities.kind
    }

    /// Calls `fill` to put a world into one of the engines, which then becomes the active one.
    pub fn enter(&mut self, place: usize, fill: impl FnOnce(&mut dyn Engine) -> Result<()>) -> Result<()> {
        fill(self.get(place)?)?;
        if let Some(next) = self.slots[place].engine.take() {
            let left = std::mem::replace(&mut self.active, place);
            self.slots[left].engine = Some(std::mem::replace(&mut self.engine, next));
            self.engine.configure(&self.preferences);
            self.empty(left);
        }
        Ok(())
    }

    pub fn move_to(&mut self, place: usize, watch: Watch) -> Result<()> {
        let info = self.engine.info();
        let cells = self.engine.tree(None, watch)?.into();
        self.enter(place, |engine| engine.reset(info, Contents::Cells(&cells, Point::default()), watch))
    }

    /// Frees the cells of an idle engine. HashLife keeps its memo, which may serve again.
    pub fn empty(&mut self, place: usize) {
        if self.slots[place].engine.is_some()
            && let Ok(idle) = self.get(place)
        {
            let info = WorldInfo::empty_plane();
            // If even this fails, so will the next real use, which reports it.
            let emptied = idle.reset(info, Contents::Cells(&Cells::default(), Point::default()), UNWATCHED);
            emptied.and_then(|()| <dyn Inspect>::finish(idle)).ok();
        }
    }

    pub fn configure(&mut self, preferences: &Preferences) {
        self.preferences = preferences.clone();
        self.engine.configure(preferences);
        for idle in self.slots.iter_mut().filter_map(|slots| slots.engine.as_mut()) {
            idle.configure(&Preferences { slot: None, ..preferences.clone() });
        }
    }
}
