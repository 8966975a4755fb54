// Copies a rectangle from one grid to another.

#import cells
#import edit/region

struct Copying {
    source: vec2u,   // the rectangle's corner in the grid that is read
    live_only: u32,  // whether dying cells are dropped
    padding: u32,
}

@group(0) @binding(5) var<uniform> copying: Copying;

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let site = site_of(group, local);
    if !site.exists { return; }
    let source = copying.source + vec2u(site.column * TEXEL + site.start, site.y) - region.corner;
    let count = site.end - site.start;
    for (var plane = 0u; plane < next_grid.planes; plane++) {
        var cells = NONE;
        if copying.live_only == 0u {
            cells = load_span(source.x, count, source.y, plane);
        } else if plane == 0u {
            cells = load_live_span(source.x, count, source.y);
        }
        store(site, plane, shift_right(cells, site.start), ALL);
    }
}
