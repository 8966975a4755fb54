//! What the user can set of the engines, and the list of them that this makes.

use std::sync::Arc;

use anyhow::Result;

use super::engine::AutoEngine;
use super::list::EngineSlot;
use super::ranking::{Graphics, Ranking};
use crate::engine::cpu::CpuEngine;
use crate::engine::hashlife::HashLife;
use crate::engine::messages::EngineChoice;
use crate::engine::texture::{ShapeRecords, TextureEngine, Tuning};
use crate::gpu::{Gpu, GpuChoice, adapters};
use crate::life::{Grid, Rule};
use crate::support::host_memory;

/// HashLife's memo cannot number more entries than fit in so many bytes.
const MAX_BY_DEFAULT: u64 = 128 << 30;

#[derive(Clone, Copy, Default)]
pub(crate) struct EngineSettings {
    pub choice: EngineChoice,
    pub tuning: Tuning,
    /// The most bytes that HashLife or the CPU engine uses; by default, a quarter or half of the machine's.
    pub memory: Option<u64>,
    /// What the tuner starts from. With none, no other shapes are tried.
    pub shape_records: Option<fn() -> ShapeRecords>,
}

impl EngineSettings {
    /// Refuses a world that the chosen engine cannot run.
    pub fn check(self, grid: Grid, rule: Rule) -> Result<()> {
        let all = [HashLife::ABILITIES, CpuEngine::ABILITIES, TextureEngine::ABILITIES];
        let chosen = all.into_iter().find(|engine| Some(engine.kind) == self.choice.kind());
        chosen.map_or_else(|| grid.check_rule(rule), |engine| (engine.check)(grid, rule))
    }

    /// The engine for a world that is not drawn. It opens the best adapter that works when it first needs one.
    pub fn engine(self, choice: GpuChoice) -> AutoEngine {
        let asked = choice.clone();
        let ranking = Ranking::undrawn(move || match adapters(&asked) {
            _ if asked.adapter.is_some() => Graphics::Hardware,
            Ok(found) if found[0].get_info().device_type == wgpu::DeviceType::Cpu => Graphics::Software,
            Ok(_) => Graphics::Hardware,
            Err(_) => Graphics::Absent,
        });
        self.listing(ranking, move || choice.surviving_faults(|| self.texture_engine(Gpu::headless(&choice)?)))
    }

    /// The engine for a world that is drawn with this device.
    pub fn engine_on(self, gpu: Arc<Gpu>) -> AutoEngine {
        self.listing(Ranking::drawn(), move || self.texture_engine(gpu.clone()))
    }

    pub fn texture_engine(self, gpu: Arc<Gpu>) -> Result<TextureEngine> {
        let engine = TextureEngine::new(gpu, self.tuning)?;
        Ok(if let Some(records) = self.shape_records { engine.with_tuner(records()) } else { engine })
    }

    pub fn cpu_engine(self) -> CpuEngine {
        // The other half is for keyframes, for growing, and for all else.
        CpuEngine::new(self.memory.unwrap_or_else(|| host_memory() / 2), self.tuning.skipping)
    }

    fn listing(
        self,
        ranking: Ranking,
        texture_engine: impl FnMut() -> Result<TextureEngine> + Send + 'static,
    ) -> AutoEngine {
        let bytes = self.memory.unwrap_or_else(|| (host_memory() / 4).min(MAX_BY_DEFAULT));
        let hashlife = HashLife::new(bytes.try_into().unwrap_or(usize::MAX));
        let others = vec![
            EngineSlot::on_demand(TextureEngine::ABILITIES, texture_engine),
            EngineSlot::on_demand(CpuEngine::ABILITIES, move || Ok(self.cpu_engine())),
        ];
        AutoEngine::new(self.choice, ranking, (HashLife::ABILITIES, Box::new(hashlife)), others)
    }
}
