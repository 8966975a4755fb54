//! What is to be drawn: the view of the grid, and its look.

use super::camera::{Camera, Resolution};
use super::coordinate::Coordinate;
use super::lattice::Lattice;
use super::theme::Theme;
use crate::formats::Style;
use crate::life::{Grid, Point, Rule, Tiling};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Look {
    pub theme: Theme,
    /// Dim the ash and light up what changes, at any zoom.
    pub activity: bool,
    pub grid_lines: bool,
    /// Draw squares even under a rule of hexagons or triangles.
    pub keeps_squares: bool,
    pub style: Style,
}

impl Look {
    /// A style that has colours takes the place of the theme, and has ages only if it has colours for them.
    pub fn with_style(self, style: Style) -> Self {
        let is_recoloured = [style.ground, style.alive, style.states[0], style.states[1]].iter().any(Option::is_some);
        let theme = match self.theme {
            _ if style.trail.or(style.old).is_some() => Theme::Aurora,
            Theme::Aurora if is_recoloured => Theme::Dark,
            theme => theme,
        };
        Self { theme, grid_lines: style.grid_lines.unwrap_or(self.grid_lines), style, ..self }
    }

    pub fn lattice(self, rule: Rule, grid: Grid) -> Lattice {
        Lattice::new(if self.keeps_squares { Tiling::Squares } else { rule.tiling() }, grid)
    }

    /// Whether a far view tells ash from activity by itself.
    pub(super) fn is_landscape(self) -> bool {
        self.theme == Theme::Aurora && !self.activity
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Scene {
    pub camera: Camera,
    pub resolution: Resolution,
    /// Where the target lies within the whole picture, when that is drawn in tiles.
    pub tile: [u32; 2],
    pub look: Look,
    /// The weight of this frame against the last; below 1 it softens flashes.
    pub blend: f32,
    /// Off while a world stands still, where a trail could be taken for an object.
    pub shows_trails: bool,
    /// Set for a view that moves faster than it can be sampled. The samples then reach beyond it, and from afar are
    /// coarser.
    pub is_draft: bool,
    /// Where the middle of the textures lies in the world, when they hold only a window on it.
    pub origin: Point,
}

impl Scene {
    pub fn new(camera: Camera, resolution: Resolution, look: Look) -> Self {
        Self {
            camera,
            resolution,
            tile: [0, 0],
            look,
            blend: 1.0,
            shows_trails: true,
            is_draft: false,
            origin: Point::default(),
        }
    }

    /// Whether the world must mark its activity for this to be drawn.
    pub fn needs_activity(&self) -> bool {
        self.look.activity || (self.look.is_landscape() && self.camera.zoom < 1.0)
    }

    /// The target's top-left corner, in cells from that of the grid.
    pub(super) fn start(&self, grid: Grid) -> [f64; 2] {
        let at = self.top_left();
        let corner = grid.rect().shifted(self.origin).corner();
        [at[0] - corner.x, at[1] - corner.y]
    }

    /// The top-left corner of the target, in the world.
    pub(super) fn top_left(&self) -> [Coordinate; 2] {
        self.camera.world_at(self.tile.map(f64::from), self.resolution)
    }

    /// The first and last corners of so many copies of a torus round the view's centre, or of a plane.
    pub(super) fn extent(&self, grid: Grid, copies: f64) -> [[f64; 2]; 2] {
        let rect = grid.rect();
        let sides = rect.small_sides().map(f64::from);
        if !grid.wraps() {
            return [[0.0; 2], sides];
        }
        let center = [self.camera.center[0] - rect.x, self.camera.center[1] - rect.y];
        let start = [0, 1].map(|axis| (center[axis] - copies * sides[axis] / 2.0).round());
        [start, [0, 1].map(|axis| start[axis] + copies * sides[axis])]
    }
}
