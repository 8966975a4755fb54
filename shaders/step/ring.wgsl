// A row as a closed ring of texels, and a column as a closed ring of rows, so that a kernel never sees where they end.

#import cells
#const HAS_SEAM
#const OUTER_ROWS
#const PLANES
#const SPLICES

// What step/seam wrote.
@group(0) @binding(4) var<storage, read> seam: array<vec4u>;

// The texels round a row, with the bridge over the seam if there is one.
fn ring() -> u32 {
    return grid.columns + u32(HAS_SEAM || SPLICES);
}

fn rows_round() -> u32 {
    return grid.height + OUTER_ROWS;
}

fn load_ring(column: u32, y: u32, plane: u32) -> vec4u {
    let is_at_side = HAS_SEAM && column + 1u >= grid.columns;
    if is_at_side || (OUTER_ROWS > 0u && y >= grid.height) {
        let at_side = OUTER_ROWS * grid.columns + 2u * y + column + 1u - grid.columns;
        return seam[select((y - grid.height) * grid.columns + column, at_side, is_at_side) * PLANES + plane];
    }
    return load_texel(column, y, plane);
}
