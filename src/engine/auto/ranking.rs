//! Which engines may have a world when none has been chosen, and which of them is likely to be the fastest.

use std::sync::LazyLock;

use crate::engine::cpu::CpuEngine;
use crate::engine::messages::EngineKind::{Cpu, Gpu, HashLife};
use crate::engine::messages::{Contents, EngineKind, WorldInfo};
use crate::life::{Cells, Density};

/// A pattern that takes fewer bytes is small, and so is a soup of fewer cells.
const FEWEST_LARGE_BYTES: usize = 100_000;
const SMALLEST_LARGE_SOUP: u128 = 1 << 18;
/// A large pattern that has this share of its bounds alive is taken to be a soup.
const MIN_CHAOTIC_DENSITY: f64 = 0.02;
/// The CPU engine's frames are made anew for each step, so it takes over no larger world that is being drawn.
const MAX_DRAWN_CELLS: u128 = 100_000;

/// What the texture engine would run on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Graphics {
    /// A real GPU, or any adapter that has been asked for by name.
    Hardware,
    Software,
    Absent,
}

/// What a world looks like before it has run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PatternKind {
    Small,
    Chaotic,
    Ordered,
}

impl PatternKind {
    pub fn of(info: WorldInfo, contents: &Contents) -> Self {
        match contents {
            Contents::Soup(soup, _) if soup.density == Density::EMPTY => Self::Small,
            Contents::Soup(soup, shape) => match shape.on(info.grid, *soup) {
                Ok(shaped) if shaped.filled.area() >= SMALLEST_LARGE_SOUP => Self::Chaotic,
                _ => Self::Small,
            },
            Contents::Cells(Cells::Tree { .. }, _) => Self::Ordered,
            Contents::Cells(cells, _) => match cells.bounds().filter(|_| cells.bytes() >= FEWEST_LARGE_BYTES) {
                None => Self::Small,
                Some(bounds) if cells.population() as f64 >= MIN_CHAOTIC_DENSITY * bounds.area() as f64 => {
                    Self::Chaotic
                }
                Some(_) => Self::Ordered,
            },
            // HashLife writes no snapshot in parts.
            Contents::Patterns { .. } => Self::Chaotic,
        }
    }
}

pub(super) struct Ranking {
    /// Whether the world is drawn with the texture engine's device.
    is_drawn: bool,
    /// Found only when it is needed, since that takes longer than a small world does to run.
    graphics: LazyLock<Graphics, Box<dyn FnOnce() -> Graphics + Send>>,
}

impl Ranking {
    pub fn drawn() -> Self {
        Self { is_drawn: true, graphics: LazyLock::new(Box::new(|| Graphics::Hardware)) }
    }

    pub fn undrawn(graphics: impl FnOnce() -> Graphics + Send + 'static) -> Self {
        Self { is_drawn: false, graphics: LazyLock::new(Box::new(graphics)) }
    }

    pub fn has_hardware(&self) -> bool {
        *self.graphics == Graphics::Hardware
    }

    /// The engines to try for a world, the likeliest to be fastest first. Some may be unable to run it.
    pub fn engines(&self, info: WorldInfo, pattern_kind: PatternKind) -> &'static [EngineKind] {
        match (info.grid.is_open(), pattern_kind) {
            (true, PatternKind::Small) => &[Cpu, HashLife, Gpu],
            (true, PatternKind::Ordered) if self.is_drawn => &[HashLife, Gpu, Cpu],
            (true, PatternKind::Ordered) => &[HashLife, Cpu, Gpu],
            (true, PatternKind::Chaotic) if self.gpu_is_faster(info) => &[Gpu, HashLife, Cpu],
            (true, PatternKind::Chaotic) => &[Cpu, HashLife, Gpu],
            (false, _) if self.gpu_is_faster(info) => &[Gpu],
            (false, _) if *self.graphics == Graphics::Absent => &[Cpu],
            // Textures take less memory.
            (false, _) => &[Cpu, Gpu],
        }
    }

    /// Whether an engine could be faster than the one that has a plane of so many cells.
    pub fn is_worth_a_trial(&self, rival: EngineKind, info: WorldInfo, population: u128) -> bool {
        match rival {
            Gpu => self.gpu_is_faster(info),
            Cpu => !self.is_drawn || population <= MAX_DRAWN_CELLS,
            HashLife => true,
        }
    }

    /// Whether the texture engine beats the CPU engine at stepping many cells, and at showing them if they are drawn.
    fn gpu_is_faster(&self, info: WorldInfo) -> bool {
        match *self.graphics {
            Graphics::Hardware => true,
            Graphics::Software => !CpuEngine::outruns_a_software_adapter(info),
            Graphics::Absent => false,
        }
    }
}
