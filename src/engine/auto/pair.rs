//! The two engines, and which of them has the world. The other shows nothing, and holds no cells for long.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use crate::engine::contract::Engine;
use crate::engine::frame::FrameSlot;
use crate::engine::hashlife::HashLife;
use crate::engine::messages::{Contents, EngineKind, Position, Preference};
use crate::engine::texture::TextureEngine;
use crate::life::{Cells, Edges, Grid, GridSize, Point};
use crate::support::{UNWATCHED, Watch};

use crate::engine::contract::Inspect;

/// Called when the GPU is first needed.
pub(super) type OpenGpu = Box<dyn FnMut() -> Result<TextureEngine> + Send>;

pub(super) struct Pair {
    hashlife: HashLife,
    gpu: Option<TextureEngine>,
    open_gpu: OpenGpu,
    /// For a GPU engine that is yet to be opened.
    preferences: Vec<Preference>,
    active: EngineKind,
    slot: Option<Arc<FrameSlot>>,
}

impl Pair {
    pub fn new(hashlife: HashLife, open_gpu: OpenGpu) -> Self {
        Self { hashlife, gpu: None, open_gpu, preferences: Vec::new(), active: EngineKind::HashLife, slot: None }
    }

    pub fn active(&self) -> EngineKind {
        self.active
    }

    pub fn idle(&self) -> EngineKind {
        if self.active == EngineKind::Gpu { EngineKind::HashLife } else { EngineKind::Gpu }
    }

    /// The one that has the world.
    pub fn engine(&self) -> &dyn Engine {
        match &self.gpu {
            Some(gpu) if self.active == EngineKind::Gpu => gpu,
            _ => &self.hashlife,
        }
    }

    pub fn engine_mut(&mut self) -> &mut dyn Engine {
        match &mut self.gpu {
            Some(gpu) if self.active == EngineKind::Gpu => gpu,
            _ => &mut self.hashlife,
        }
    }

    pub fn get(&mut self, kind: EngineKind) -> Result<&mut dyn Engine> {
        if kind == EngineKind::HashLife {
            return Ok(&mut self.hashlife);
        }
        let gpu = self.gpu.take().map_or_else(&mut self.open_gpu, Ok)?;
        let gpu = self.gpu.insert(gpu);
        self.preferences.drain(..).for_each(|preference| gpu.prefer(preference));
        Ok(gpu)
    }

    pub fn compiling(&self) -> Duration {
        self.gpu.as_ref().map_or(Duration::ZERO, |gpu| gpu.details().compiling)
    }

    /// Has `fill` put a world into one of them, which then takes over.
    pub fn enter(&mut self, kind: EngineKind, fill: impl FnOnce(&mut dyn Engine) -> Result<()>) -> Result<()> {
        fill(self.get(kind)?)?;
        if kind != self.active {
            self.engine_mut().show_in(None);
            self.active = kind;
            self.show_in(self.slot.clone());
            self.empty_idle();
        }
        Ok(())
    }

    /// Moves the world to the other engine.
    pub fn switch(&mut self, watch: Watch) -> Result<()> {
        let (position, cells) = (self.engine().position(), self.engine_mut().tree(None, watch)?.into());
        self.enter(self.idle(), |engine| engine.reset(position, Contents::Cells(&cells, Point::default()), watch))
    }

    /// Frees its cells. HashLife keeps its memo, which may serve again.
    pub fn empty_idle(&mut self) {
        let position = Position { grid: Grid { size: GridSize::ONE, edges: Edges::Open }, ..self.hashlife.position() };
        if self.gpu.is_some()
            && let Ok(idle) = self.get(self.idle())
        {
            // If even this fails, so will the next real use, which reports it.
            idle.reset(position, Contents::Cells(&Cells::default(), Point::default()), UNWATCHED)
                .and_then(|()| idle.finish())
                .ok();
        }
    }

    pub fn prefer(&mut self, preference: Preference) {
        self.hashlife.prefer(preference);
        match &mut self.gpu {
            Some(gpu) => gpu.prefer(preference),
            None => self.preferences.push(preference),
        }
    }

    pub fn show_in(&mut self, slot: Option<Arc<FrameSlot>>) {
        self.slot = slot.clone();
        self.engine_mut().show_in(slot);
    }
}
