#![doc = include_str!("../docs/library.md")]
#![warn(missing_docs, clippy::undocumented_unsafe_blocks)]
// What only the program uses is left for the linker to drop.
#![cfg_attr(not(feature = "app"), allow(dead_code, unused_imports, unused_macros))]

#[cfg(feature = "world")]
mod analysis;
mod api;
#[cfg(feature = "app")]
mod app;
#[cfg(feature = "app")]
mod cli;
#[cfg(feature = "world")]
mod engine;
#[cfg(feature = "app")]
mod export;
mod formats;
#[cfg(feature = "world")]
mod gpu;
#[cfg(feature = "app")]
mod journal;
mod life;
#[cfg(feature = "app")]
mod runner;
#[cfg(feature = "app")]
mod script;
#[cfg(feature = "app")]
mod search;
mod support;
#[cfg(feature = "render")]
mod view;
#[cfg(feature = "world")]
mod world;

pub use api::{Cell, Error, Pattern, Rect, Rule};
#[cfg(feature = "world")]
pub use api::{Census, Device, Engine, Grid, Identity, ObjectCount, World};
#[cfg(feature = "render")]
pub use api::{Renderer, View};
#[cfg(feature = "app")]
pub use cli::main;
/// The version of wgpu that [`Device::from_wgpu`] takes.
#[cfg(feature = "world")]
pub use wgpu;
