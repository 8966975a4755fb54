//! Several engines as one: it puts each world on the engine that suits it, and moves it when another is faster.

mod engine;
mod list;
mod ranking;
mod settings;
mod trials;

pub(crate) use engine::AutoEngine;
pub(crate) use settings::EngineSettings;
