// Counting cells for display. The host defines ACTIVITY.

@group(0) @binding(2) var other: texture_2d_array<u32>;

// The cells of a texel that are not dead, and those that differ in the other texture.
struct Seen { occupied: vec4u, changed: vec4u }

fn see(column: u32, y: u32) -> Seen {
    var seen = Seen(NONE, NONE);
    for (var plane = 0u; plane < grid.planes; plane++) {
        let cells = load_texel(column, y, plane);
        seen.occupied |= cells;
        if ACTIVITY { seen.changed |= cells ^ load_from(other, column, y, plane); }
    }
    return seen;
}

// How many cells under a mask are occupied, and how many have changed.
fn count(seen: Seen, mask: vec4u) -> vec2u {
    return vec2u(population(seen.occupied & mask), population(seen.changed & mask));
}

// The overview holds both counts for each square block of cells, 16 bits each, row by row.
fn block_index(column: u32, row: u32, block: u32) -> u32 {
    return row * grid.columns * (TEXEL / block) + column;
}
