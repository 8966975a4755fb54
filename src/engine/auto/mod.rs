//! Both engines as one: it puts each world on the engine that suits it, and moves it when the other is faster.

mod contest;
mod engine;
mod pair;
mod settings;

pub(crate) use engine::AutoEngine;
pub(crate) use settings::EngineSettings;
