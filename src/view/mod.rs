//! Draws a world into any texture view, or into an image file.

mod camera;
mod canvas;
mod export;
mod overview;
mod picture;
mod pipelines;
mod renderer;
#[cfg(test)]
mod tests;
mod theme;

pub(crate) use camera::{Camera, Resolution};
pub(crate) use canvas::{Canvas, Image};
pub(crate) use export::{Export, Frames, LEAD_IN, save_png};
pub(crate) use renderer::{Look, Renderer, Scene, render_pass};
pub(crate) use theme::Theme;
