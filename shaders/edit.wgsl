// Writes a rectangle of cells into the other texture. One invocation writes one texel of every plane.

const GROUP = 64u;

struct Edit {
    corner: vec2u,  // of the rectangle, which does not cross the seam
    size: vec2u,
    source: vec2u,  // fill: the corner's world coordinates; copy: its place in the source
    keys: vec2u,    // of the soup
    threshold: u32,
    keeps: u32,     // whether the other cells of a texel come from `current`, or are dead
    live_only: u32, // copy: whether dying cells are dropped
    erases: u32,    // stamp: whether the marked cells are cleared, and not set
}

@group(0) @binding(2) var<uniform> edit: Edit;
@group(0) @binding(3) var<uniform> next_grid: Layout;
@group(0) @binding(4) var next: texture_storage_2d_array<rgba32uint, write>;
// For each texel of the rectangle and each plane, 128 cells in plain order.
@group(0) @binding(5) var<storage, read> marks: array<vec4u>;

// An invocation's texel, and the cells of it that are inside the rectangle.
struct Site { column: u32, y: u32, start: u32, end: u32, exists: bool }

fn site_of(index: u32) -> Site {
    let end = edit.corner.x + edit.size.x;
    let first_column = edit.corner.x / TEXEL;
    let columns = (end - 1u) / TEXEL + 1u - first_column;
    let column = first_column + index % columns;
    let left = column * TEXEL;
    let row = index / columns;
    return Site(column, edit.corner.y + row, max(edit.corner.x, left) - left, min(end - left, TEXEL), row < edit.size.y);
}

fn store(site: Site, plane: u32, cells: vec4u, mask: vec4u) {
    var kept = NONE;
    if edit.keeps != 0u {
        kept = load_texel(site.column, site.y, plane) & ~mask;
    }
    let at = address(next_grid, site.column, site.y, plane);
    textureStore(next, at.xy, at.z, kept | (cells & mask));
}

// The twin of `Soup::is_live`. Saved journals depend on it, so it must never change.
fn soup(corner: vec2u) -> vec4u {
    let row = mix_bits(vec4u(corner.y + edit.keys.x));
    let salt = mix_bits(row ^ vec4u(edit.keys.y));
    var cells = NONE;
    for (var bit = 0u; bit < select(32u, 0u, edit.threshold == 0u); bit++) {
        let x = corner.x + bit * 4u + vec4u(0u, 1u, 2u, 3u);
        let random = mix_bits(mix_bits(x + row) ^ salt) >> vec4u(1u);
        cells |= vec4u(random < vec4u(edit.threshold)) << vec4u(bit);
    }
    return cells;
}

@compute @workgroup_size(GROUP)
fn fill(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let site = site_of(invocation(group, local, GROUP));
    if !site.exists { return; }
    let cells = soup(edit.source + vec2u(site.column * TEXEL, site.y) - edit.corner);
    for (var plane = 0u; plane < next_grid.planes; plane++) {
        store(site, plane, select(NONE, cells, plane == 0u), cells_between(site.start, site.end));
    }
}

fn load_marks(index: u32, plane: u32) -> vec4u {
    let plain = marks[index * next_grid.planes + plane];
    return interleaved_bytes(plain.x) | (interleaved_bytes(plain.y) << vec4u(8u))
        | (interleaved_bytes(plain.z) << vec4u(16u)) | (interleaved_bytes(plain.w) << vec4u(24u));
}

@compute @workgroup_size(GROUP)
fn stamp(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let index = invocation(group, local, GROUP);
    let site = site_of(index);
    if !site.exists { return; }
    var marked = NONE;
    for (var plane = 0u; plane < next_grid.planes; plane++) {
        marked |= load_marks(index, plane);
    }
    for (var plane = 0u; plane < next_grid.planes; plane++) {
        store(site, plane, select(load_marks(index, plane), NONE, edit.erases != 0u), marked);
    }
}

@compute @workgroup_size(GROUP)
fn copy(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let site = site_of(invocation(group, local, GROUP));
    if !site.exists { return; }
    let source = edit.source + vec2u(site.column * TEXEL + site.start, site.y) - edit.corner;
    let count = site.end - site.start;
    for (var plane = 0u; plane < next_grid.planes; plane++) {
        var cells = NONE;
        if edit.live_only == 0u {
            cells = load_span(source.x, count, source.y, plane);
        } else if plane == 0u {
            cells = load_live_span(source.x, count, source.y);
        }
        store(site, plane, shift_right(cells, site.start), ALL);
    }
}
