//! Draws a world into any texture view, or into an image file.

mod camera;
mod canvas;
mod coordinate;
mod drawing;
mod exposure;
mod margins;
mod overview;
mod picture;
mod pipelines;
mod placement;
mod renderer;
mod rule_look;
mod scene;
mod slant;
#[cfg(test)]
mod tests;
mod theme;
mod tiles;
mod tree_tints;
mod zoom_path;

pub(crate) use camera::{Camera, Resolution};
pub(crate) use canvas::{Canvas, Image};
pub(crate) use coordinate::Coordinate;
pub(crate) use renderer::{Renderer, render_pass};
pub(crate) use scene::{Look, Scene};
pub(crate) use slant::{SLANT, hexagon_at, unslanted};
pub(crate) use theme::Theme;
pub(crate) use zoom_path::ZoomPath;
