// A rectangle of cells that is written into the other texture. One invocation writes one texel of every bit plane.

#import cells
#const GROUP

struct Region {
    corner: vec2u,    // the rectangle does not cross the seam
    size: vec2u,
    first_row: u32,   // of the band that this dispatch writes, within the rectangle
    rows: u32,
    keeps_rest: u32,  // whether the other cells of a texel come from `current`, or are dead
    padding: u32,
}

@group(0) @binding(2) var<uniform> region: Region;
@group(0) @binding(3) var<uniform> next_grid: Layout;
@group(0) @binding(4) var next: texture_storage_2d_array<rgba32uint, write>;

// An invocation's texel, its number within the rectangle, and the cells of it that are inside.
struct Destination { column: u32, y: u32, number: u32, start: u32, end: u32, exists: bool }

fn destination_of(group: vec3u, local: u32) -> Destination {
    let index = invocation(group, local, GROUP);
    let end = region.corner.x + region.size.x;
    let first_column = region.corner.x / TEXEL;
    let columns = (end - 1u) / TEXEL + 1u - first_column;
    let column = first_column + index % columns;
    let left = column * TEXEL;
    let row = index / columns;
    let y = region.corner.y + region.first_row + row;
    let number = region.first_row * columns + index;
    return Destination(column, y, number, max(region.corner.x, left) - left, min(end - left, TEXEL), row < region.rows);
}

fn store(destination: Destination, plane: u32, cells: vec4u, mask: vec4u) {
    var kept = NONE;
    if region.keeps_rest != 0u {
        kept = load_texel(destination.column, destination.y, plane) & ~mask;
    }
    let at = address(next_grid, destination.column, destination.y, plane);
    textureStore(next, at.xy, at.z, kept | (cells & mask));
}
