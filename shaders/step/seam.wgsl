// Runs before a pass, and writes what is seen beyond the ends of the grid, so that the step kernel need not know how
// those are joined. step/ring reads it. An invocation writes one texel of each bit plane, in this order:
//
// - If the top and the bottom are joined with a twist, the outer rows: those below the grid, and then those above it.
// - If the sides are, or the last texel of a row is not full, two texels for each row, the outer ones included. One is
//   the last, filled up with the cells that follow it. The other is a bridge, which starts with the rest of those and
//   ends with the cells before cell 0.

#import cells
#const GROUP

// Joined edges fill the plane with copies of the grid, and every second one in either direction is alike.
struct Seam {
    // For each of those four: the cell at its top-left corner, and whether its x and its y count up or down.
    copies: array<vec4i, 4>,
    drift: vec2i,     // how far x moves with each copy down, and y with each copy across
    turns: u32,       // whether neighbouring copies are a quarter turn apart
    outer_rows: u32,
    reach: u32,       // how far beyond an end the cells matter
    first: u32,       // the texels that this dispatch writes
    count: u32,
    padding: u32,
}

@group(0) @binding(2) var<uniform> seam: Seam;
@group(0) @binding(3) var<storage, read_write> texels: array<vec4u>;

// Cells that lie side by side in one texel of the grid.
struct Stretch { first: vec2u, length: u32, is_mirrored: bool }

// The longest stretch that is seen from a place on.
fn stretch_at(place: vec2i) -> Stretch {
    let size = vec2u(grid.width, grid.height);
    // Adding whole grids keeps every division to numbers that are not negative.
    let copy = vec2i((vec2u(place) + seam.reach * size) / size - seam.reach);
    let within = place - copy * vec2i(size);
    let is_odd = (copy & vec2i(1)) == vec2i(1);
    let view = select(select(seam.copies[0], seam.copies[1], is_odd.x), select(seam.copies[2], seam.copies[3], is_odd.x), is_odd.y);
    let is_turned = seam.turns == 1u && is_odd.x != is_odd.y;
    let unwrapped = view.xy + view.zw * select(within, within.yx, is_turned) + seam.drift * copy.yx;
    let cell = (vec2u(unwrapped) + (seam.reach + 2u) * size) % size;

    let in_texel = select(min(TEXEL - cell.x % TEXEL, grid.width - cell.x), cell.x % TEXEL + 1u, view.z < 0);
    return Stretch(cell, select(min(in_texel, grid.width - u32(within.x)), 1u, is_turned), view.z < 0);
}

// Up to 128 cells, as they are seen from a place on.
fn seen(place: vec2i, count: u32, plane: u32) -> vec4u {
    var cells = NONE;
    for (var done = 0u; done < count;) {
        let stretch = stretch_at(place + vec2i(i32(done), 0));
        let texel = load_texel(stretch.first.x / TEXEL, stretch.first.y, plane);
        let skipped = select(stretch.first.x, ~stretch.first.x, stretch.is_mirrored) % TEXEL;
        let part = shift_left(select(texel, reverseBits(texel.wzyx), stretch.is_mirrored), skipped);
        cells |= shift_right(part & first_cells(stretch.length), done);
        done += stretch.length;
    }
    return cells & first_cells(count);
}

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let number = invocation(group, local, GROUP);
    if number >= seam.count { return; }
    let index = seam.first + number;
    let at_side = index - seam.outer_rows * grid.columns;
    let is_at_side = index >= seam.outer_rows * grid.columns;
    let column = select(index % grid.columns, grid.columns - 1u + at_side % 2u, is_at_side);
    let row = select(grid.height + index / grid.columns, at_side / 2u, is_at_side);
    let y = i32(select(row, row - grid.height - seam.outer_rows, row >= grid.height + seam.outer_rows / 2u));
    if u32(y) + seam.reach >= grid.height + 2u * seam.reach { return; }

    let end = max(grid.width + select(0u, seam.reach, is_at_side), column * TEXEL);
    let before = select(0u, seam.reach, column == grid.columns);
    for (var plane = 0u; plane < grid.planes; plane++) {
        let cells = seen(vec2i(i32(column * TEXEL), y), min(end - column * TEXEL, TEXEL), plane);
        texels[index * grid.planes + plane] = cells | shift_right(seen(vec2i(-i32(before), y), before, plane), TEXEL - seam.reach);
    }
}
