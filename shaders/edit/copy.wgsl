// Copies a rectangle from one grid to another.

#import cells
#import edit/region

struct CopyParameters {
    source: vec2u,   // the rectangle's corner in the grid that is read
    planes: u32,     // how many of its bit planes are read; the others count as empty
    states: u32,     // cells in this state or a higher one are dropped; 0 drops none
}

@group(0) @binding(5) var<uniform> copying: CopyParameters;

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let destination = destination_of(group, local);
    if !destination.exists { return; }
    let source = copying.source + vec2u(destination.column * TEXEL + destination.start, destination.y) - region.corner;
    let count = destination.end - destination.start;
    // The cells whose state is below the limit, found from the lowest bit up.
    var is_kept = select(NONE, ALL, copying.states == 0u);
    for (var plane = 0u; plane < select(copying.planes, 0u, copying.states == 0u); plane++) {
        let is_clear = ~load_span(source.x, count, source.y, plane);
        is_kept = select(is_clear & is_kept, is_clear | is_kept, ((copying.states >> plane) & 1u) == 1u);
    }
    for (var plane = 0u; plane < next_grid.planes; plane++) {
        let cells = load_span(source.x, select(0u, count, plane < copying.planes), source.y, plane);
        store(destination, plane, shift_right(cells & is_kept, destination.start), ALL);
    }
}
