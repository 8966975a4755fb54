//! The public library: small types of its own round the program's, so that those are free to change.

mod error;
#[cfg(feature = "world")]
mod objects;
mod pattern;
#[cfg(feature = "render")]
mod renderer;
mod rule;
#[cfg(feature = "world")]
mod world;

pub use error::Error;
#[cfg(feature = "world")]
pub use objects::{Census, Identity, ObjectCount};
pub use pattern::{Cell, Pattern, Rect};
#[cfg(feature = "render")]
pub use renderer::{Renderer, View};
pub use rule::Rule;
#[cfg(feature = "world")]
pub use world::{Device, Engine, Grid, World};
