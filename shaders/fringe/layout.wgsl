// The fringe of a grid whose edges are joined with a twist: a copy of the cells near those edges, as words of 32 in
// plain order. A pass takes the grid for a torus. The fringe then takes the same generations one at a time, reading
// across the joins as they really are, and its outer half replaces what the pass made there.

#import cells
#const FRINGE
#const GROUP

struct Fringe {
    // For the nine regions in and round the grid: the cell that is read first along that edge, and the step to the next.
    joins: array<vec4i, 9>,
    top_rows: u32,      // these rows, and those from `bottom_start` on, are held whole
    bottom_start: u32,
    sides: u32,         // 3 if each other row has its first word and its last two, and else 0
    run_rows: u32,      // the rows that an invocation of fringe/step takes
    twists: vec2u,      // whether the top and the bottom need mending, and whether the sides do
    is_odd: u32,
    padding: u32,
}

@group(0) @binding(2) var<uniform> fringe: Fringe;
@group(0) @binding(3) var<storage, read> before: array<u32>;
@group(0) @binding(4) var<storage, read_write> after: array<u32>;

const NOT_HELD = 0xffffffffu;

fn words_across() -> u32 {
    return (grid.width + 31u) / 32u;
}

// Where a word or a texel is kept, if a row has `across` of them.
fn slot(across: u32, column: u32, y: u32) -> u32 {
    let middle_rows = fringe.bottom_start - fringe.top_rows;
    let in_whole_rows = (y - select(0u, middle_rows, y >= fringe.bottom_start)) * across + column;
    let side = select(column + 3u - across, 0u, column == 0u);
    let at_side = (grid.height - middle_rows) * across + side * middle_rows + y - fringe.top_rows;
    let is_at_side = fringe.sides > 0u && (column == 0u || column + 2u >= across);
    return select(select(NOT_HELD, at_side, is_at_side), in_whole_rows, y - fringe.top_rows >= middle_rows);
}

// Some rows of one column of words or texels. Past the last, it has none.
struct Run { column: u32, top: u32, bottom: u32 }

fn run_of(index: u32, across: u32, rows: u32) -> Run {
    let ends = vec3u(fringe.top_rows, grid.height, fringe.bottom_start);
    let starts = vec3u(0u, fringe.bottom_start, fringe.top_rows);
    let runs = (ends - starts + rows - 1u) / rows * vec3u(across, across, fringe.sides);
    if index < runs.x + runs.y {
        let is_low = index >= runs.x;
        let top = select(index, index - runs.x, is_low) / across * rows + select(starts.x, starts.y, is_low);
        return Run(index % across, top, min(top + rows, select(ends.x, ends.y, is_low)));
    }
    let nth = index - runs.x - runs.y;
    let top = starts.z + nth / 3u * rows;
    return Run(select(across + nth % 3u - 3u, 0u, nth % 3u == 0u), top, select(0u, min(top + rows, ends.z), nth < runs.z));
}

// The cells of a texel that are taken from the fringe.
fn mended_cells(column: u32, y: u32) -> vec4u {
    const REACH = FRINGE / 2u;
    let first_right = u32(max(i32(grid.width - column * TEXEL) - i32(REACH), 0));
    let at_sides = select(NONE, first_cells(REACH), column == 0u) | ~first_cells(first_right);
    let is_outer_row = y < REACH || y + REACH >= grid.height;
    return select(select(NONE, at_sides, fringe.twists.y == 1u), ALL, is_outer_row && fringe.twists.x == 1u);
}
