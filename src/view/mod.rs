//! Draws a world into any texture view, or into an image file.

mod camera;
mod canvas;
mod coordinate;
mod course;
mod drawing;
mod exposure;
mod lattice;
mod margins;
mod overview;
mod patches;
mod picture;
mod pipelines;
mod placement;
mod presenter;
mod renderer;
mod rule_look;
mod sampler;
mod scene;
mod square_picture;
#[cfg(test)]
mod tests;
mod theme;
mod tiles;
mod tree_tints;
mod zoom_path;

pub(crate) use camera::{Camera, Resolution};
pub(crate) use canvas::{Canvas, Image};
pub(crate) use coordinate::Coordinate;
pub(crate) use course::CameraCourse;
pub(crate) use lattice::Lattice;
pub(crate) use pipelines::Shaders;
pub(crate) use presenter::{Presenter, Viewport, render_pass};
pub(crate) use renderer::Renderer;
pub(crate) use sampler::{Sampler, Samples};
pub(crate) use scene::{Look, Scene};
pub(crate) use theme::Theme;
pub(crate) use zoom_path::ZoomPath;
