// Makes the picture that the render pass magnifies: a sample for each cell when zoomed in, and for each
// pixel when zoomed out. Positions count cells from the grid's top-left corner, and run on past the seam.

#import cells
#import view/colour
#import view/count
#import view/guess
#import view/landscape
#import view/palette
#import view/rule
#const ACTIVITY
#const LANDSCAPE

struct Sampling {
    origin: vec2i,        // the cell in which the first sample starts
    fraction: vec2f,      // and how far into it
    visible_start: vec2i,
    visible_end: vec2i,
    size: vec2u,
    shift: vec2i,         // from a sample to its place in `remembered`
    remembered_size: vec2u,
    cells_per_sample: f32,
    block: u32,           // the side of the overview's finest blocks
    generations: u32,     // by which cells age since the picture that is remembered
    blend: f32,           // the weight of the new picture against that one
    level_block: u32,     // the side of the blocks that are read
    level_start: u32,     // where those are in `coarse`, unless they are the finest
    level_width: u32,
    margin: u32,          // the cells beyond each side of the view that are remembered too
    trails: f32,          // how strongly trails show
    padding: u32,
}

@group(0) @binding(3) var<uniform> sampling: Sampling;
@group(0) @binding(4) var<uniform> palette: Palette;
@group(0) @binding(5) var<storage, read> overview: array<u32>;
@group(0) @binding(6) var<storage, read> remembered: array<u32>;
@group(0) @binding(7) var<storage, read_write> memories: array<u32>;
@group(0) @binding(8) var picture: texture_storage_2d<rgba8unorm, write>;
@group(0) @binding(9) var<storage, read> coarse: array<vec2u>;

// The rows of blocks under one sample are thinned to keep within this many loads.
const MAX_BLOCKS = 16384u;

// The cells under a sample, wrapped, and how much of the first and last column and row is not under it.
struct Box { start: vec2u, size: vec2u, before: vec2f, after: vec2f }

fn box_between(near: vec2f, far: vec2f) -> Box {
    let side = vec2u(grid.width, grid.height);
    let first = sampling.origin + vec2i(floor(min(near, vec2f(1e9))));
    let last = sampling.origin + vec2i(ceil(min(far, vec2f(1e9))));
    let start = max(first, sampling.visible_start);
    let size = min(vec2u(max(min(last, sampling.visible_end) - start, vec2i(0))), side);
    let before = select(vec2f(0.0), fract(near), start == first);
    let after = select(vec2f(0.0), ceil(far) - far, start + vec2i(size) == last);
    return Box(vec2u(start + 4 * vec2i(side)) % side, size, before, after);
}

fn box_of(sample: vec2u) -> Box {
    let near = sampling.fraction + vec2f(sample) * sampling.cells_per_sample;
    return box_between(near, near + sampling.cells_per_sample);
}

fn area(box: Box) -> f32 {
    let sides = vec2f(box.size) - box.before - box.after;
    return max(sides.x * sides.y, 1e-6);
}

// The columns of a box that lie in one texel, from `done` columns in. The first and the last may overhang the box.
struct Slice { column: u32, width: u32, whole: vec4u, first: vec4u, last: vec4u }

fn slice_of(box: Box, done: u32) -> Slice {
    let x = wrap_once(box.start.x + done, grid.width);
    let start = x % TEXEL;
    let width = min(min(TEXEL - start, grid.width - x), box.size.x - done);
    let first = select(NONE, cells_between(start, start + 1u), done == 0u);
    let last = select(NONE, cells_between(start + width - 1u, start + width), done + width == box.size.x);
    return Slice(x / TEXEL, width, cells_between(start, start + width), first, last);
}

// How much of one of its rows is inside a box.
fn row_weight(box: Box, row: u32) -> f32 {
    return 1.0 - select(0.0, box.before.y, row == 0u) - select(0.0, box.after.y, row + 1u == box.size.y);
}

// The occupied and the changed cells in a box, each weighted by how much of it is inside.
fn count_cells(box: Box) -> vec2f {
    var sum = vec2f(0.0);
    for (var done = 0u; done < box.size.x;) {
        let slice = slice_of(box, done);
        for (var row = 0u; row < box.size.y; row++) {
            let seen = see(slice.column, wrap_once(box.start.y + row, grid.height));
            let overhang = box.before.x * vec2f(count(seen, slice.first)) + box.after.x * vec2f(count(seen, slice.last));
            sum += row_weight(box, row) * (vec2f(count(seen, slice.whole)) - overhang);
        }
        done += slice.width;
    }
    return sum;
}

fn counts_of_block(block: vec2u) -> vec2u {
    let index = sampling.level_start + block.y * sampling.level_width + block.x;
    if sampling.level_block > sampling.block { return coarse[index]; }
    return vec2u(overview[index] & 0xffffu, overview[index] >> 16u);
}

// Along one axis, the cells that a box takes from the block at `at`, and that block's length.
fn overlap(at: u32, remaining: u32, side: u32) -> vec2u {
    let start = at - at % sampling.level_block;
    let end = min(start + sampling.level_block, side);
    return vec2u(min(end - at, remaining), end - start);
}

// The sums of the blocks in a box, taking each block's cells as evenly spread.
fn count_blocks(box: Box) -> vec4f {
    let blocks = box.size / sampling.level_block + 2u;
    let stride = blocks.x * blocks.y / MAX_BLOCKS + 1u;
    var sum = vec4f(0.0);
    var rows = 0u;
    for (var down = 0u; down < box.size.y;) {
        let y = wrap_once(box.start.y + down, grid.height);
        let tall = overlap(y, box.size.y - down, grid.height);
        for (var across = 0u; across < box.size.x;) {
            let x = wrap_once(box.start.x + across, grid.width);
            let wide = overlap(x, box.size.x - across, grid.width);
            let counts = counts_of_block(vec2u(x, y) / sampling.level_block);
            sum += summable(counts) * f32(wide.x * tall.x) / f32(wide.y * tall.y);
            across += wide.x;
        }
        rows += tall.x;
        down += tall.x + (stride - 1u) * sampling.level_block;
    }
    return sum * area(box) / max(f32(rows) * f32(box.size.x), 1.0);
}

// What a cell looked like in the last picture.
struct Memory { is_known: bool, age: u32, trail: u32, level: f32 }

// A sample's word in the last picture, and whether it had one. Here samples count from the margin's corner.
fn recall(sample: vec2u) -> vec2u {
    let place = vec2u(vec2i(sample) + sampling.shift);
    let size = select(sampling.remembered_size + 2u * sampling.margin, vec2u(0u), sampling.remembered_size.x == 0u);
    if any(place >= size) { return vec2u(0u); }
    return vec2u(remembered[place.y * size.x + place.x], 1u);
}

fn remember(sample: vec2u, word: u32) {
    memories[sample.y * (sampling.size.x + 2u * sampling.margin) + sample.x] = word;
}

fn paint(sample: vec2u, box: Box, colour: vec3f) {
    textureStore(picture, sample, vec4f(select(colour, palette.outside.rgb, any(box.size == vec2u(0u))), 1.0));
}

@compute @workgroup_size(8, 8)
fn sample_cells(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= sampling.size + 2u * sampling.margin) { return; }
    let cell = vec2f(id.xy) - f32(sampling.margin);
    let box = box_between(cell, cell + 1.0);
    var state = 0u;
    for (var plane = 0u; plane < grid.planes; plane++) {
        let x = box.start.x % TEXEL;
        let word = rotate_channels(load_texel(box.start.x / TEXEL, box.start.y, plane), x).x;
        state |= ((word >> (x / 4u)) & 1u) << plane;
    }
    state = select(state, 0u, any(box.size == vec2u(0u)));

    let kept = recall(id.xy);
    let before = Memory(kept.y == 1u, kept.x & 0xffu, (kept.x >> 8u) & 0xffu, f32(kept.x >> 16u) / 65535.0);
    var memory = aged(before, state == 1u);
    let is_stranger = state == 1u && !before.is_known && palette.trail.a > 0.0 && !COLOURED;
    memory.age = select(memory.age, guessed_age(box.start, is_stranger), is_stranger);
    memory.level = mix(before.level, f32(state == 1u), select(1.0, sampling.blend, before.is_known));
    remember(id.xy, memory.age | (memory.trail << 8u) | (u32(memory.level * 65535.0) << 16u));

    let sample = id.xy - sampling.margin;
    if any(sample >= sampling.size) { return; }
    memory.trail = u32(f32(memory.trail) * sampling.trails);
    var is_changing = false;
    if ACTIVITY {
        is_changing = count_cells(box_between(cell - 2.0, cell + 3.0)).y > 0.0;
    }
    paint(sample, box, select(cell_colour(state, memory, is_changing), state_colour(state), COLOURED));
}

// Paints a pixel that covers many cells. `counts` are the occupied and the changed cells in its box.
fn finish_density(sample: vec2u, box: Box, counts: vec2f) {
    if sample.x >= sampling.size.x { return; }
    let under = area(box);
    let exact = select(vec2f(brightness(counts.x, under), 0.0), tones(counts, under), LANDSCAPE);
    let kept = recall(sample);
    let levels = mix(vec2f(vec2u(kept.x & 0xffffu, kept.x >> 16u)) / 65535.0, exact, select(1.0, sampling.blend, kept.y == 1u));
    remember(sample, u32(levels.x * 65535.0) | (u32(levels.y * 65535.0) << 16u));
    paint(sample, box, select(density_colour(levels.x, counts.y, under), landscape_colour(levels), LANDSCAPE));
}

// Paints a pixel from `sums` such as `summable` gives.
fn finish_sums(sample: vec2u, box: Box, sums: vec4f) {
    if COLOURED {
        paint(sample, box, mix(palette.ground.rgb, sums.yzw / max(sums.x, 1e-6), brightness(sums.x, area(box))));
    } else {
        finish_density(sample, box, sums.xy);
    }
}

@compute @workgroup_size(8, 8)
fn sample_overview(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= sampling.size) { return; }
    let box = box_of(id.xy);
    finish_sums(id.xy, box, count_blocks(box));
}
