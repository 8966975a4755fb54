// Runs before each pass over a torus whose width is not a multiple of 128, so that the step kernel
// never sees where a row wraps. For each row it writes two texels: the last one, filled up with the
// cells that follow round the seam, and a bridge that holds the next 64 and then the 64 before cell 0.

#import cells
#const GROUP

const HALF = TEXEL / 2u;

@group(0) @binding(2) var<storage, read_write> seam: array<vec4u>;

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let y = invocation(group, local, GROUP);
    if y >= grid.height { return; }
    let last = (grid.columns - 1u) * TEXEL;
    let after = load_live_span((last + TEXEL) % grid.width, HALF, y);
    // 64 cells before cell 0, on a torus that may be narrower than that.
    let before = load_live_span((grid.width - HALF % grid.width) % grid.width, HALF, y);
    seam[2u * y] = load_live_span(last, TEXEL, y);
    seam[2u * y + 1u] = after | shift_right(before, HALF);
}
