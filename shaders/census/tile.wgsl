// A copy of part of the grid for a census, at 32 cells a word with the leftmost lowest, and what is found in it.

#import cells
#const GROUP
#const MARGIN

struct Tile {
    start: vec2i,        // its first cell, counted from the area's
    size: vec2u,         // without the margin
    area_corner: vec2u,
    area_size: vec2u,
    reach: vec2u,        // how far into the margin clusters are looked for
    wraps: u32,          // whether the area repeats, or is alone
    row_words: u32,
    rows: u32,
    padding: u32,
}

struct Counts { candidates: atomic<u32>, small: atomic<u32>, leftovers: atomic<u32> }

// The copy is four bitmaps.
const NOW = 0u;
const NEXT = 1u;
const ENVELOPE = 2u;   // the cells that live now or in the next two generations
const RESTLESS = 3u;   // the cells that differ two generations on

// Not a uniform, for each value of which lavapipe would compile the shader anew.
@group(0) @binding(2) var<storage, read> tile: Tile;
@group(0) @binding(3) var<storage, read_write> bitmaps: array<u32>;
@group(0) @binding(4) var<storage, read_write> counts: Counts;
// The places of cells that may be the first of their cluster: x in 14 bits, and y in the next 14.
@group(0) @binding(5) var<storage, read_write> candidates: array<u32>;

fn word_index(bitmap: u32, column: u32, y: u32) -> u32 {
    return (bitmap * tile.rows + y) * tile.row_words + column;
}

// Beyond the margin this gives other cells, on which nothing that is counted depends.
fn word_at(bitmap: u32, column: u32, y: u32) -> u32 {
    return bitmaps[word_index(bitmap, min(column, tile.row_words - 1u), min(y, tile.rows - 1u))];
}

// The words to the west of a place, at it and to its east.
fn three_words(bitmap: u32, column: u32, y: u32) -> vec3u {
    return vec3u(word_at(bitmap, column - 1u, y), word_at(bitmap, column, y), word_at(bitmap, column + 1u, y));
}

// For each cell of the middle word, the one that is `by` cells to its west.
fn from_west(words: vec3u, by: u32) -> u32 {
    return (words.y << by) | (words.x >> (32u - by));
}

fn from_east(words: vec3u, by: u32) -> u32 {
    return (words.y >> by) | (words.z << (32u - by));
}
