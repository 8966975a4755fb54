// A row as a closed ring of texels, so that a kernel never sees where a torus wraps.

#import cells
#const HAS_SEAM
#const PLANES
#const SPLICES

// What step/seam wrote.
@group(0) @binding(4) var<storage, read> seam: array<vec4u>;

// The texels round a row, with the bridge over the seam if there is one.
fn ring() -> u32 {
    return grid.columns + u32(HAS_SEAM || SPLICES);
}

fn load_ring(column: u32, y: u32, plane: u32) -> vec4u {
    if HAS_SEAM && column + 1u >= grid.columns {
        return seam[2u * (y * PLANES + plane) + column + 1u - grid.columns];
    }
    return load_texel(column, y, plane);
}
