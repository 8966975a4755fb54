//! Counts the cells of a tree for a far view. The work follows the distinct squares in view, never the cells.

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::scene::Scene;
use super::tree_tints::{ColourSum, TreeTints, added};
use crate::gpu::{Gpu, shader_struct};
use crate::life::{LEAF_LEVEL, Node, Point, Quadtree, Rect, address, set_bits};

/// A tile is 2 to this power blocks wide.
const TILE_LEVELS: u8 = 4;
const SIDE: usize = 1 << TILE_LEVELS;
/// A view that would need more gets larger blocks.
const MAX_WORDS: usize = 8 << 20;

shader_struct! {
    /// See `shaders/view/tiles.wgsl`.
    pub(super) struct TileLayout {
        start: [f32; 2],
        tiles: [u32; 2],
        blocks_per_pixel: f32,
        padding: u32,
    }
}

pub(super) struct TreeTiles {
    tile_layout: TileLayout,
    words: Vec<u32>,
}

impl TreeTiles {
    /// Counts the occupied cells and the changing ones, which are the two `trees`. With `tints`, colours take the place
    /// of the second.
    pub fn of(trees: [&Quadtree; 2], mut tints: Option<&mut TreeTints>, scene: &Scene, pixels: [u32; 2]) -> Self {
        let finest = block_level(scene.camera.zoom);
        (finest..)
            .find_map(|level| Self::with_blocks(level, trees, tints.as_deref_mut(), scene, pixels).ok())
            .expect("large blocks are few")
    }

    /// The counts, and the uniform that describes them.
    pub fn upload(self, gpu: &Gpu) -> Result<(wgpu::Buffer, wgpu::Buffer)> {
        let counts = gpu.attempt(|| gpu.storage_buffer("tiles", size_of_val(&self.words[..]) as u64))?;
        gpu.queue.write_buffer(&counts, 0, bytemuck::cast_slice(&self.words));
        Ok((counts, gpu.uniform(&self.tile_layout)))
    }

    fn with_blocks(
        level: u8,
        trees: [&Quadtree; 2],
        mut tints: Option<&mut TreeTints>,
        scene: &Scene,
        pixels: [u32; 2],
    ) -> Result<Self, TooMany> {
        let tile_level = level + TILE_LEVELS;
        let top_left = scene.top_left();
        let block = f64::from(level).exp2();
        let [first, last] = [[0; 2], pixels].map(|pixel| {
            let [x, y] = [0, 1].map(|axis| (top_left[axis] + f64::from(pixel[axis]) / scene.camera.zoom).cell());
            Point::new(x, y)
        });
        let corner = Quadtree::corner_of_square(first, tile_level);
        let tile_at = |cell: Point| [cell.x - corner.x, cell.y - corner.y].map(|along| (along >> tile_level) as usize);
        let tiles = tile_at(last).map(|last| last + 1);

        let mut words = vec![0; 2 * tiles[0] * tiles[1]];
        let mut placed = FxHashMap::default();
        for (kind, tree) in trees.into_iter().enumerate() {
            tree.squares(tile_level, Rect::spanning(first, last), |square, place| {
                let start = *placed.entry(address(square)).or_insert(words.len());
                if let Some(node) = square.as_ref().filter(|_| start == words.len()) {
                    let mut blocks = [Block::default(); SIDE * SIDE];
                    count_blocks(node, level, &mut tints, &mut blocks);
                    words.extend(blocks.map(|block| block.cells.to_bits()));
                    if tints.is_some() {
                        words.extend(blocks.map(Block::mean_colour));
                    }
                }
                let [x, y] = tile_at(place.corner());
                words[2 * (y * tiles[0] + x) + kind] = start as u32;
                if tints.is_some() {
                    words[2 * (y * tiles[0] + x) + 1] = (start + SIDE * SIDE) as u32;
                }
                if words.len() > MAX_WORDS { Err(TooMany) } else { Ok(()) }
            })?;
        }
        let start = [top_left[0] - corner.x, top_left[1] - corner.y].map(|cells| (cells / block) as f32);
        let blocks_per_pixel = (scene.camera.zoom * block).recip() as f32;
        Ok(Self {
            tile_layout: TileLayout { start, tiles: tiles.map(|side| side as u32), blocks_per_pixel, padding: 0 },
            words,
        })
    }
}

struct TooMany;

/// The level of the largest blocks that are no wider than a pixel.
fn block_level(zoom: f64) -> u8 {
    zoom.recip().log2() as u8
}

#[derive(Clone, Copy, Default)]
struct Block {
    cells: f32,
    colours: ColourSum,
}

impl Block {
    fn mean_colour(self) -> u32 {
        let [red, green, blue] = self.colours.map(|sum| (sum / self.cells).round() as u8);
        u32::from_le_bytes([red, green, blue, 255])
    }
}

/// Adds a node's cells to the blocks of a tile, from that at its corner on.
fn count_blocks(node: &Node, level: u8, tints: &mut Option<&mut TreeTints>, blocks: &mut [Block]) {
    if node.level == level {
        blocks[0] = Block {
            cells: node.population as f32,
            colours: tints.as_mut().map(|tints| tints.of_node(node)).unwrap_or_default(),
        };
    } else if node.level == LEAF_LEVEL {
        for (y, row) in node.occupied().into_iter().enumerate() {
            for x in set_bits(row.into()).map(|x| x as usize) {
                let block = &mut blocks[(y >> level) * SIDE + (x >> level)];
                block.cells += 1.0;
                if let Some(tints) = tints {
                    block.colours = added(block.colours, tints.of_state(node.state(x, y)));
                }
            }
        }
    } else {
        let half = 1 << (node.level - 1 - level);
        for (at, quarter) in
            node.quarters().iter().enumerate().filter_map(|(at, quarter)| Some((at, quarter.as_ref()?)))
        {
            count_blocks(quarter, level, tints, &mut blocks[(at / 2 * SIDE + at % 2) * half..]);
        }
    }
}

/// What `shaders/view/exposure.wgsl` measures of textures, but from squares of a few pixels, so that the contrast
/// suits a pattern however sparse it is.
pub(super) fn typical_densities(trees: [&Quadtree; 2], scene: &Scene) -> [f32; 4] {
    let level = (block_level(scene.camera.zoom) + 3).max(LEAF_LEVEL + 1);
    let [first, last] =
        [[0.0; 2], scene.resolution.pixels()].map(|pixel| scene.camera.cell_at(pixel, scene.resolution));
    let [(occupied, cells), (changing, changes)] = trees.map(|tree| {
        // Each square counts by its own density, so empty space has no say.
        let mut squares = 0.0;
        let mut sum = 0.0;
        let Ok(()) = tree.squares::<std::convert::Infallible>(level, Rect::spanning(first, last), |square, place| {
            let density = square.as_ref().map_or(0.0, |node| node.population as f64 / place.area() as f64);
            squares += density * density;
            sum += density;
            Ok(())
        });
        (if sum > 0.0 { squares / sum } else { 1.0 }, sum)
    });
    [occupied, changing, changes / cells.max(f64::MIN_POSITIVE), 0.0].map(|figure| figure as f32)
}
