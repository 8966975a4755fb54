// Steps a grid that fits one workgroup's memory by any number of generations in one dispatch. An
// invocation keeps two rows of one column in registers, and shows its live cells to the others.

#import cells
#import step/band
#import step/edges
#import step/stage
#import step/store
#const GROUP
#const PLANES
#const STARTS_ODD

// Two rows for each invocation, row by row.
var<workgroup> live: array<vec4u, 2u * GROUP>;

// Where a column's neighbours are, and masks of 0 where a dead edge is in the way.
struct Sides { column: u32, left: u32, left_cell: u32, has_left: u32, right: u32, last_cell: vec4u }

fn sides_of(column: u32) -> Sides {
    let is_last = column + 1u == grid.columns;
    let cells = min(grid.width - column * TEXEL, TEXEL);
    var sides: Sides;
    sides.column = column;
    sides.left = (column + grid.columns - 1u) % grid.columns;
    sides.left_cell = select(TEXEL - 1u, (grid.width - 1u) % TEXEL, column == 0u);
    sides.has_left = u32(column > 0u || grid.wraps == 1u);
    sides.right = select(column + 1u, 0u, is_last);
    sides.last_cell = select(cells_between(cells - 1u, cells), NONE, is_last && grid.wraps == 0u);
    return sides;
}

// The row that starts at `start` in the shared memory. `exists` is a mask of all or nothing.
fn shared_row(sides: Sides, start: u32, exists: u32) -> Row {
    let cells = live[start + sides.column] & vec4u(exists);
    let before = (live[start + sides.left][sides.left_cell % 4u] >> (sides.left_cell / 4u)) & sides.has_left & exists;
    let after = (0u - (live[start + sides.right].x & 1u)) & exists;
    let east = vec4u(cells.yzw, cells.x >> 1u) | (sides.last_cell & vec4u(after));
    return make_row(vec4u((cells.w << 1u) | before, cells.xyz), cells, east);
}

@compute @workgroup_size(GROUP)
fn main(@builtin(local_invocation_index) index: u32) {
    let sides = sides_of(index % grid.columns);
    let inside = inside_columns(sides.column);
    let y = index / grid.columns * 2u;
    // The row above the two, those two, and the row below. With an odd height the last pair has only one.
    let ys = (y + grid.height - 1u + vec4u(0u, 1u, 2u, 3u)) % grid.height;
    let starts = ys * grid.columns;
    let exist = select(NONE, ALL, (y - 1u + vec4u(0u, 1u, 2u, 3u) < vec4u(grid.height)) | vec4<bool>(grid.wraps == 1u));
    let owns = vec2(y < grid.height, y + 1u < grid.height);

    var own: StatePair;
    #repeat BIT PLANES
    own.upper[BIT] = load_texel(sides.column, ys.y, BIT);
    own.lower[BIT] = load_texel(sides.column, ys.z, BIT);
    #end
    for (var generation = 0u; generation < band.generations; generation++) {
        if owns.x { live[starts.y + sides.column] = live_of(own.upper); }
        if owns.y { live[starts.z + sides.column] = live_of(own.lower); }
        workgroupBarrier();
        let above = Above(shared_row(sides, starts.x, exist.x), shared_row(sides, starts.y, exist.y), own.upper);
        let lower = shared_row(sides, starts.z, exist.z);
        let below = shared_row(sides, starts.w, exist.w);
        workgroupBarrier();
        let next = next_pair(above, StatePair(own.lower, own.lower), lower, below, y + 1u, (generation % 2u == 1u) != STARTS_ODD);
        own = StatePair(masked(next.upper, inside), masked(next.lower, inside));
    }
    #repeat BIT PLANES
    if owns.x { store_texel(sides.column, y, BIT, own.upper[BIT]); }
    if owns.y { store_texel(sides.column, y + 1u, BIT, own.lower[BIT]); }
    #end
}
