// Makes the picture that the render pass magnifies: a sample for each cell when zoomed in, and for each
// pixel when zoomed out. Positions count cells from the grid's top-left corner, and run on past the seam.

struct Sampling {
    origin: vec2i,        // the cell in which the first sample starts
    fraction: vec2f,      // and how far into it
    visible_start: vec2i,
    visible_end: vec2i,
    size: vec2u,
    shift: vec2i,         // from a sample to its place in `remembered`
    remembered_size: vec2u,
    cells_per_sample: f32,
    block: u32,           // the side of the overview's blocks
    generations: u32,     // since the picture that is remembered
    blend: f32,           // the weight of the new picture against that one
}

@group(0) @binding(3) var<uniform> sampling: Sampling;
@group(0) @binding(4) var<uniform> palette: Palette;
@group(0) @binding(5) var<storage, read> overview: array<u32>;
@group(0) @binding(6) var<storage, read> remembered: array<u32>;
@group(0) @binding(7) var<storage, read_write> memories: array<u32>;
@group(0) @binding(8) var picture: texture_storage_2d<rgba8unorm, write>;

// The rows of blocks under one sample are thinned to keep within this many loads.
const MOST_BLOCKS = 16384u;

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

// The occupied and the changed cells in a box, each weighted by how much of it is inside.
fn count_cells(box: Box) -> vec2f {
    var sum = vec2f(0.0);
    var x = box.start.x;
    for (var done = 0u; done < box.size.x;) {
        let start = x % TEXEL;
        let taken = min(min(TEXEL - start, grid.width - x), box.size.x - done);
        let whole = cells_between(start, start + taken);
        let first = select(NONE, cells_between(start, start + 1u), done == 0u);
        let last = select(NONE, cells_between(start + taken - 1u, start + taken), done + taken == box.size.x);
        for (var row = 0u; row < box.size.y; row++) {
            let seen = see(x / TEXEL, wrap_once(box.start.y + row, grid.height));
            let weight = 1.0 - select(0.0, box.before.y, row == 0u) - select(0.0, box.after.y, row + 1u == box.size.y);
            let overhang = box.before.x * vec2f(count(seen, first)) + box.after.x * vec2f(count(seen, last));
            sum += weight * (vec2f(count(seen, whole)) - overhang);
        }
        done += taken;
        x = wrap_once(x + taken, grid.width);
    }
    return sum;
}

// Along one axis, the cells that a box takes from the block at `at`, and that block's length.
fn overlap(at: u32, remaining: u32, side: u32) -> vec2u {
    let start = at - at % sampling.block;
    let end = min(start + sampling.block, side);
    return vec2u(min(end - at, remaining), end - start);
}

// The same as count_cells, taking each block's cells as evenly spread.
fn count_blocks(box: Box) -> vec2f {
    let blocks = box.size / sampling.block + 2u;
    let stride = blocks.x * blocks.y / MOST_BLOCKS + 1u;
    var sum = vec2f(0.0);
    var rows = 0u;
    for (var down = 0u; down < box.size.y;) {
        let y = wrap_once(box.start.y + down, grid.height);
        let tall = overlap(y, box.size.y - down, grid.height);
        for (var across = 0u; across < box.size.x;) {
            let x = wrap_once(box.start.x + across, grid.width);
            let wide = overlap(x, box.size.x - across, grid.width);
            let counts = overview[block_index(x / sampling.block, y / sampling.block, sampling.block)];
            sum += vec2f(vec2u(counts & 0xffffu, counts >> 16u)) * f32(wide.x * tall.x) / f32(wide.y * tall.y);
            across += wide.x;
        }
        rows += tall.x;
        down += tall.x + (stride - 1u) * sampling.block;
    }
    return sum * area(box) / max(f32(rows) * f32(box.size.x), 1.0);
}

// What a sample looked like in the last picture.
struct Memory { is_known: bool, age: u32, trail: u32, level: f32 }

fn recall(sample: vec2u) -> Memory {
    let place = vec2u(vec2i(sample) + sampling.shift);
    if any(place >= sampling.remembered_size) { return Memory(); }
    let word = remembered[place.y * sampling.remembered_size.x + place.x];
    return Memory(true, word & 0xffu, (word >> 8u) & 0xffu, f32(word >> 16u) / 65535.0);
}

fn softened(level: f32, before: Memory) -> f32 {
    return select(level, mix(before.level, level, sampling.blend), before.is_known);
}

fn finish(sample: vec2u, box: Box, memory: Memory, colour: vec3f) {
    memories[sample.y * sampling.size.x + sample.x] = memory.age | (memory.trail << 8u) | (u32(memory.level * 65535.0) << 16u);
    let beyond = any(box.size == vec2u(0u));
    textureStore(picture, sample, vec4f(select(colour, palette.outside.rgb, beyond), 1.0));
}

@compute @workgroup_size(8, 8)
fn sample_cells(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= sampling.size) { return; }
    let box = box_of(id.xy);
    var state = 0u;
    for (var plane = 0u; plane < grid.planes; plane++) {
        let x = box.start.x % TEXEL;
        let word = rotate_channels(load_texel(box.start.x / TEXEL, box.start.y, plane), x).x;
        state |= ((word >> (x / 4u)) & 1u) << plane;
    }
    state = select(state, 0u, any(box.size == vec2u(0u)));

    let before = recall(id.xy);
    var memory = aged(before, state == 1u);
    memory.level = softened(f32(state == 1u), before);
    var is_changing = false;
    if ACTIVITY {
        is_changing = count_cells(box_between(vec2f(id.xy) - 2.0, vec2f(id.xy) + 3.0)).y > 0.0;
    }
    finish(id.xy, box, memory, cell_colour(state, memory, is_changing));
}

fn finish_density(sample: vec2u, box: Box, counts: vec2f) {
    let level = softened(brightness(counts.x, area(box)), recall(sample));
    finish(sample, box, Memory(true, 0u, 0u, level), density_colour(level, counts.y, area(box)));
}

@compute @workgroup_size(8, 8)
fn sample_areas(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= sampling.size) { return; }
    let box = box_of(id.xy);
    finish_density(id.xy, box, count_cells(box));
}

@compute @workgroup_size(8, 8)
fn sample_overview(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= sampling.size) { return; }
    let box = box_of(id.xy);
    finish_density(id.xy, box, count_blocks(box));
}
