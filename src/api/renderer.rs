//! Draws a world inside another wgpu program.

use std::sync::Arc;

use super::error::{Classify, Error};
use super::world::{Device, World};
use crate::engine::{ActivityWait, FrameCells, Inspect};
use crate::support::UNWATCHED;
use crate::view::{self, Camera, Look, Resolution, Scene};

/// The part of a world that is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    /// The point in the middle of the target, in cells. Cell 0 reaches from 0 to 1.
    pub center: [f64; 2],
    /// Pixels for each cell, up to 64.
    pub zoom: f64,
}

/// Draws worlds as the window does. It remembers the cells' ages and trails from one call to the next.
pub struct Renderer {
    renderer: view::Renderer,
    device: Device,
}

impl Renderer {
    /// Makes a renderer for targets of one format.
    pub fn new(device: &Device, format: wgpu::TextureFormat) -> Result<Self, Error> {
        Ok(Self {
            renderer: view::Renderer::new(device.0.clone(), format).classify(Error::Engine)?,
            device: device.clone(),
        })
    }

    /// Fills the whole of `target`, which must be a render attachment. The world must be on HashLife or on this
    /// renderer's [`Device`], and `encoder` must be submitted before the world is changed again.
    ///
    /// A far view of a huge grid is brought up to date over several calls, so that no one of them takes long.
    pub fn draw(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        world: &mut World,
        view: View,
        target: &wgpu::TextureView,
    ) -> Result<(), Error> {
        if !(view.zoom > 0.0 && view.center.iter().all(|along| along.is_finite())) {
            return Err(Error::Invalid("a view needs a zoom above 0, and a centre that is a number".to_owned()));
        }
        let resolution = Resolution([target.texture().width(), target.texture().height()]);
        let scene =
            Scene::new(Camera::new(view.center, view.zoom), resolution, Look { grid_lines: true, ..Look::default() });
        if scene.needs_activity() {
            world.engine.mark_activity(ActivityWait::IfQuick, UNWATCHED).classify(Error::Engine)?;
        }
        let frame = world.engine.frame();
        let is_here = world.device.as_ref().is_some_and(|device| Arc::ptr_eq(&device.0, &self.device.0));
        if matches!(frame.cells, FrameCells::Textures(_)) && !is_here {
            return Err(Error::Invalid(
                "the world is on another device; give it Engine::Gpu with the renderer's".to_owned(),
            ));
        }
        self.renderer.draw(encoder, &frame, &scene, target).classify(Error::Engine)
    }
}
