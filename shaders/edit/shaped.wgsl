// Fills a rectangle with a soup that has a shape. It is the twin of `life/soup/shaped.rs`, and saved
// journals depend on it, so the cells that it gives must never change.

#import cells
#import edit/islands
#import edit/random
#import edit/region

const ISLANDS = 1u;
const RAMP = 2u;
const PICTURE = 3u;

struct ShapeParameters {
    keys: vec2u,
    offsets: vec2i,
    frame_corner: vec2i,
    frame_size: vec2u,
    whole_steps: vec2u,
    part_steps: vec2u,
    hills: vec2u,
    picture_size: vec2u,
    threshold: u32,
    maps: u32,
    terrain: u32,      // 0 where the density is even
    layers: u32,
    block_bits: u32,   // the level is the same over blocks whose side is 2 to this power
    padding: u32,
}

@group(0) @binding(5) var<uniform> shaping: ShapeParameters;
@group(0) @binding(6) var<storage, read> picture: array<u32>;

fn grid_corner() -> vec2i {
    return -vec2i(vec2u(next_grid.width, next_grid.height) / 2u);
}

fn source_of(cell: vec2i) -> vec2i {
    let side = vec2i(vec2u(next_grid.width, next_grid.height));
    var source = cell;
    for (var maps = shaping.maps & ~1u; maps != 0u; maps &= maps - 1u) {
        let map = firstTrailingBit(maps);
        var image = select(cell, cell.yx, (map & 4u) != 0u);
        image = select(image, -image - shaping.offsets, (vec2u(map) & vec2u(1u, 2u)) != vec2u(0u));
        image += side * (vec2i(image < grid_corner()) - vec2i(image >= grid_corner() + side));
        let lead = image.x + image.y - source.x - source.y;
        if lead > 0 || (lead == 0 && image.y > source.y) { source = image; }
    }
    return source;
}

fn level_of(block: vec2u) -> u32 {
    let at = block << vec2u(shaping.block_bits);
    let place = at * shaping.whole_steps + ((at * shaping.part_steps) >> vec2u(10u)) + shaping.whole_steps / 2u;
    switch shaping.terrain {
        case ISLANDS: { return island_level(shaping.keys.y, shaping.hills, shaping.layers, place); }
        case RAMP: { return ((place.x >> 23u) + 1u) / 2u; }
        case PICTURE: {
            let pixel = ((place >> vec2u(12u)) * shaping.picture_size) >> vec2u(20u);
            let index = pixel.y * shaping.picture_size.x + pixel.x;
            let grey = (picture[index / 4u] >> (index % 4u * 8u)) & 0xffu;
            return grey + (grey >> 7u);
        }
        default: { return 256u; }
    }
}

fn soup(first: vec2i, plane: u32) -> vec4u {
    var cells = NONE;
    var block = vec2u(0xffffffffu);
    var threshold = 0u;
    for (var x = 0u; x < select(TEXEL, 0u, (next_grid.soup_states >> plane) == 0u); x++) {
        let source = source_of(first + vec2i(i32(x), 0));
        let index = vec2u(source - shaping.frame_corner);
        let is_framed = all(index < shaping.frame_size);
        // A loop, since a CPU would run through a mere branch for every cell.
        while is_framed && any(block != index >> vec2u(shaping.block_bits)) {
            block = index >> vec2u(shaping.block_bits);
            let level = level_of(block);
            threshold = select((shaping.threshold >> 8u) * level, shaping.threshold, level == 256u);
        }
        let random = random_bits(vec4u(u32(source.x)), vec4u(u32(source.y)), shaping.keys);
        var lives = is_framed && random.x < threshold;
        for (var turn = 1u; turn < min(next_grid.soup_states, 2u); turn++) {
            lives &= state_bit(random, next_grid.soup_states, plane).x == 1u;
        }
        cells |= vec4u(vec4u(0u, 1u, 2u, 3u) == vec4u(x % 4u)) * (u32(lives) << (x / 4u));
    }
    return cells;
}

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let destination = destination_of(group, local);
    if !destination.exists { return; }
    let first = grid_corner() + vec2i(vec2u(destination.column * TEXEL, destination.y));
    for (var plane = 0u; plane < next_grid.planes; plane++) {
        store(destination, plane, soup(first, plane), cells_between(destination.start, destination.end));
    }
}
