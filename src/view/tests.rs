//! Pixels against cells, and the worlds and pictures that those tests share.

mod moving;
mod sampling;
mod shaders;
mod themes;
mod trees;

use std::sync::Arc;

use super::pipelines::{Features, Magnified, Shaders, Stage};
use super::*;
use crate::engine::testing::{test_engine, tuned_engine};
use crate::engine::{ActivityWait, Contents, Edit, Engine, FrameCells, HashLife, TextureFrame, Tuning, WorldInfo};
use crate::formats::library;
use crate::gpu::testing::{ShaderStruct, assert_translates, gpu};
use crate::gpu::{Gpu, GpuChoice};
use crate::life::reference::Board;
use crate::life::testing::{picture, random_board};
use crate::life::{Edges, Grid, Node, Pattern, Point, Quadtree, Rule, Soup, Span};
use crate::support::UNWATCHED;

const PLAIN: Look = Look {
    theme: Theme::Dark,
    activity: false,
    grid_lines: false,
    keeps_squares: false,
    style: crate::formats::Style::NONE,
};
/// The dark theme's red channel.
const GROUND: f64 = 11.0;
const LIVE: f64 = 238.0;

impl Image {
    fn at(&self, x: u32, y: u32) -> [u8; 3] {
        self.rgb[3 * (y * self.size.0[0] + x) as usize..][..3].try_into().unwrap()
    }

    /// 0 for the ground and 1 for a live cell.
    fn level(&self, x: u32, y: u32) -> f64 {
        (f64::from(self.at(x, y)[0]) - GROUND) / (LIVE - GROUND)
    }

    fn levels(&self) -> impl Iterator<Item = (u32, u32, f64)> + '_ {
        let [width, height] = self.size.0;
        (0..width * height).map(move |i| (i % width, i / width, self.level(i % width, i / width)))
    }
}

fn renderer() -> Renderer {
    Renderer::new(gpu(), Canvas::FORMAT).unwrap()
}

fn shoot(renderer: &mut Renderer, engine: &dyn Engine, scene: &Scene) -> Image {
    shoot_on(gpu(), renderer, engine, scene)
}

fn shoot_on(gpu: Arc<Gpu>, renderer: &mut Renderer, engine: &dyn Engine, scene: &Scene) -> Image {
    let canvas = Canvas::new(gpu, scene.resolution).unwrap();
    canvas.draw(renderer, &engine.frame(), scene, UNWATCHED).unwrap();
    canvas.image().unwrap()
}

fn with_board(board: &Board, rule: Rule) -> Box<dyn Engine> {
    let mut engine = test_engine();
    engine.set_board(board, rule, Edges::Wrap, 0);
    engine
}

fn empty(size: &str) -> Box<dyn Engine> {
    let mut engine = test_engine();
    engine.set_soup(Grid::torus(size.parse().unwrap()), Soup::EMPTY);
    engine
}
