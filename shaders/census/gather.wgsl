// Copies the cells of a tile from the grid, 128 to an invocation.

#import cells
#import census/tile

fn cells_from(at: vec2i) -> vec4u {
    let side = vec2u(grid.width, grid.height);
    if tile.wraps == 1u {
        let start = (vec2u(at + i32(MARGIN)) + side - MARGIN % side) % side;
        return load_span(start.x, TEXEL, start.y, 0u);
    }
    let first = max(at.x, 0);
    let count = min(at.x + i32(TEXEL), i32(tile.area_size.x)) - first;
    if count <= 0 || u32(at.y) >= tile.area_size.y { return NONE; }
    let start = (tile.area_corner + vec2u(vec2i(first, at.y))) % side;
    return shift_right(load_span(start.x, u32(count), start.y, 0u), u32(first - at.x));
}

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let first_word = 4u * invocation(group, local, GROUP);
    if first_word >= tile.row_words * tile.rows { return; }
    let cells = cells_from(tile.start + vec2i(vec2u(first_word % tile.row_words * 32u, first_word / tile.row_words)));
    for (var word = 0u; word < 4u; word++) {
        bitmaps[first_word + word] = plain_word(cells >> vec4u(8u * word));
    }
}
