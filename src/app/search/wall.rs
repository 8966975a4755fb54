//! A few of the soups that are being searched, run again at a speed that can be watched.

use egui::{Color32, ColorImage, Rect, Sense, TextureHandle, TextureOptions, Ui, vec2};

use crate::app::widgets::{GAP, RADIUS, WHOLE_TEXTURE, colours};
use crate::engine::SmallWorld;
use crate::life::CellList;
use crate::search::{SoupLayout, Soups};
use crate::support::printable;

/// The side of a tile, in cells.
const SIDE: usize = 72;
/// The least size of a cell, in points.
const MIN_ZOOM: f32 = 2.0;
const MAX_TILES: usize = 48;
const GENERATIONS_A_SECOND: f64 = 60.0;
/// A soup gives way to the next when it has been ash for this many generations.
const LONGEST_STILL: u64 = 40;
const LONGEST_SHOWN: u64 = 900;

struct Tile {
    number: u64,
    world: SmallWorld,
    /// Now, and one and two generations before.
    phases: [CellList; 3],
    /// The generations for which nothing in view has changed but blinkers.
    still_for: u64,
    texture: Option<TextureHandle>,
}

#[derive(Default)]
pub(super) struct Wall {
    tiles: Vec<Tile>,
    /// The part of a generation that is yet to be stepped.
    owed: f64,
    /// The first soup that has not been shown, so that none is shown twice.
    next_number: u64,
}

impl Wall {
    /// Shows the wall. `reached` is the soup that the search has got to. Returns the number of a soup that was clicked.
    pub fn ui(&mut self, ui: &mut Ui, soups: &Soups, reached: u64, is_running: bool) -> Option<u64> {
        let room = ui.available_rect_before_wrap();
        let least = (MIN_ZOOM * SIDE as f32 + GAP).max((room.area() / MAX_TILES as f32).sqrt());
        let [columns, rows] = [room.width(), room.height()].map(|side| (((side + GAP) / least) as usize).max(1));
        let pitch = (room.size() + vec2(GAP, GAP)) / vec2(columns as f32, rows as f32);
        self.owed +=
            if is_running { f64::from(ui.input(|input| input.stable_dt).min(0.1)) * GENERATIONS_A_SECOND } else { 0.0 };
        let steps = self.owed as u64;
        let mut clicked = None;
        self.owed = self.owed.fract();
        self.tiles.truncate(columns * rows);
        for index in 0..columns * rows {
            let is_over = |tile: &Tile| tile.still_for > LONGEST_STILL || tile.world.generation() > LONGEST_SHOWN;
            if self.tiles.get(index).is_none_or(is_over) {
                self.next_number = self.next_number.max(reached) + 1;
                self.tiles.splice(index..(index + 1).min(self.tiles.len()), [Tile::new(soups, self.next_number - 1)]);
            }
            let corner = room.min + pitch * vec2((index % columns) as f32, (index / columns) as f32);
            let tile = &mut self.tiles[index];
            let frame = Rect::from_min_size(corner.round(), (pitch - vec2(GAP, GAP)).floor());
            tile.advance(steps);
            tile.paint(ui, frame);
            let response = ui.interact(frame, ui.scope_id().with(("soup", index)), Sense::CLICK);
            let seed = printable(&soups.seed(tile.number));
            response
                .widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, format!("Open the soup {seed}")));
            clicked = response
                .on_hover_text(format!("{seed}\nClick to open it"))
                .clicked()
                .then_some(tile.number)
                .or(clicked);
        }
        clicked
    }
}

impl Tile {
    fn new(soups: &Soups, number: u64) -> Self {
        let cells = SoupLayout::of(soups.symmetry).soup(&soups.seed(number));
        let middle = cells.bounds().map(|bounds| bounds.middle()).unwrap_or_default();
        let cells = cells.shifted([middle.x, middle.y].map(|at| SIDE as i32 / 2 - at as i32));
        let world = SmallWorld::alone(&cells, soups.rule, 0);
        Self { number, world, phases: [cells, CellList::default(), CellList::default()], still_for: 0, texture: None }
    }

    fn advance(&mut self, steps: u64) {
        for _ in 0..steps {
            self.phases.rotate_right(1);
            self.phases[0] =
                self.world.advance(1).cells().filtered(|cell| (cell.x as usize).max(cell.y as usize) < SIDE);
            self.still_for = if self.phases[0] == self.phases[2] { self.still_for + 1 } else { 0 };
            self.texture = None;
        }
    }

    /// What is changing is bright, and the ash is dim.
    fn paint(&mut self, ui: &Ui, frame: Rect) {
        let colours = colours(ui.ctx());
        let texture = self.texture.get_or_insert_with(|| {
            let mut image = ColorImage::filled([SIDE; 2], colours.sunken);
            for &cell in self.phases[0].iter() {
                let is_ash = self.phases[2].holds(cell);
                image[(cell.x as usize, cell.y as usize)] =
                    if is_ash { colours.sunken.lerp_to_gamma(colours.accent, 0.6) } else { colours.text };
            }
            ui.ctx().load_texture("soup", image, TextureOptions::NEAREST)
        });
        let zoom =
            (frame.size().min_elem() * ui.pixels_per_point() / SIDE as f32).floor().max(1.0) / ui.pixels_per_point();
        let size = egui::Vec2::splat(zoom * SIDE as f32);
        ui.painter().rect_filled(frame, RADIUS, colours.sunken);
        let place = Rect::from_min_size((frame.center() - size / 2.0).round(), size);
        ui.painter().image(texture.id(), place, WHOLE_TEXTURE, Color32::WHITE);
    }
}
