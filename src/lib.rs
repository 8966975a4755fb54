//! Conway's Game of Life, and other cellular automata, on the GPU.
//!
//! This is mainly the `torus-life` program. As a library it offers [`Simulation`], which runs a
//! world with no window:
//!
//! ```
//! let mut life = torus_life::Simulation::from_pattern(b"x = 3, y = 3, rule = B3/S23:T64,48\nb2o$2o$bo!")?;
//! life.advance(61)?;
//! assert_eq!((life.generation(), life.population()?), (61, 75));
//! # Ok::<(), torus_life::Error>(())
//! ```

#![warn(missing_docs, clippy::undocumented_unsafe_blocks)]

mod analysis;
mod app;
mod cli;
mod engine;
mod export;
mod formats;
mod gpu;
mod journal;
mod life;
mod runner;
mod simulation;
mod support;
mod view;
mod world;

pub use cli::main;
pub use simulation::{Error, Simulation};
