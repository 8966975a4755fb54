// Samples a far view of a tree. The host has counted the cells of its blocks, which are at most a pixel wide.
// A tile is 16 by 16 blocks, and equal squares of the tree share one.

#import view/sample
#import view/tints
#const COMPARES

struct TileLayout {
    start: vec2f,           // the corner of the first pixel, in blocks
    tiles: vec2u,
    blocks_per_pixel: f32,
    padding: u32,
}

@group(0) @binding(12) var<uniform> tile_layout: TileLayout;

fn word_in_tile(entry: u32, within: u32) -> u32 {
    let first = overview[entry];
    if first == 0u { return 0u; }
    return overview[first + within];
}

// `overview` starts with two words for each tile in view: where the counts of its occupied cells are, and of
// its changing ones or their colours. 0 stands for none.
fn counts_at(block: vec2i) -> vec4f {
    let tile = vec2u(block) / 16u;
    if any(tile >= tile_layout.tiles) { return vec4f(0.0); }
    let index = 2u * (tile.y * tile_layout.tiles.x + tile.x);
    let within = u32(block.y % 16 * 16 + block.x % 16);
    var words = vec2u(word_in_tile(index, within), 0u);
    if COMPARES || COLOURED {
        words.y = word_in_tile(index + 1u, within);
    }
    let counts = bitcast<vec2f>(words);
    return select(vec4f(counts, 0.0, 0.0), counts.x * vec4f(1.0, unpack4x8unorm(words.y).rgb), COLOURED);
}

@compute @workgroup_size(8, 8)
fn sample_tiles(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= sampling.size) { return; }
    let near = tile_layout.start + vec2f(id.xy) * tile_layout.blocks_per_pixel;
    let far = near + tile_layout.blocks_per_pixel;
    var counts = vec4f(0.0);
    for (var y = floor(near.y); y < far.y; y += 1.0) {
        for (var x = floor(near.x); x < far.x; x += 1.0) {
            let block = vec2f(x, y);
            let under = min(far, block + 1.0) - max(near, block);
            counts += under.x * under.y * counts_at(vec2i(block));
        }
    }
    // A box that has the area of the pixel.
    finish_sums(id.xy, Box(vec2u(0u), vec2u(1u), vec2f(0.0), vec2f(1.0 - sampling.cells_per_sample)), counts);
}
