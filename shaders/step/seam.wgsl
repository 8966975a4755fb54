// Runs before each pass over a torus whose width is not a multiple of 128, so that the step kernel
// never sees where a row wraps. For each row and bit plane it writes two texels: the last one, filled up with the
// cells that follow round the seam, and a bridge that holds the next 64 and then the 64 before cell 0.

#import cells
#const GROUP

const HALF = TEXEL / 2u;

struct SeamRows { first: u32, count: u32 }

@group(0) @binding(2) var<uniform> rows: SeamRows;
@group(0) @binding(3) var<storage, read_write> seam: array<vec4u>;

// A torus narrower than `count` repeats, so it is loaded once and then doubled.
fn load_repeating(start: u32, count: u32, y: u32, plane: u32) -> vec4u {
    var cells = load_span(start, min(count, grid.width), y, plane);
    for (var loaded = grid.width; loaded < count; loaded *= 2u) {
        cells |= shift_right(cells, loaded);
    }
    return cells & first_cells(count);
}

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let row = invocation(group, local, GROUP);
    if row >= rows.count { return; }
    let y = rows.first + row;
    let last = (grid.columns - 1u) * TEXEL;
    // 64 cells before cell 0, on a torus that may be narrower than that.
    let before_start = (grid.width - HALF % grid.width) % grid.width;
    for (var plane = 0u; plane < grid.planes; plane++) {
        let at = 2u * (y * grid.planes + plane);
        let after = load_repeating((last + TEXEL) % grid.width, HALF, y, plane);
        seam[at] = load_repeating(last, TEXEL, y, plane);
        seam[at + 1u] = after | shift_right(load_repeating(before_start, HALF, y, plane), HALF);
    }
}
