// Advances the grid by DEPTH generations in one pass. An invocation walks down one column of texels
// and feeds two rows at a time through DEPTH stages, one for each generation.
//
// The host defines DEPTH, GROUP, PLANES, STATES, RAGGED (the width is not a multiple of 128),
// BOUNDED (the edges do not wrap), STARTS_ODD and TRACKS_CHANGE. The other files of this folder supply:
//   subgroup or portable:        Lane, Rows, StageMemory, load_rows, stage and own_rows
//   two_states or generations:   load_live and store_next
//   life, totalistic or map:     Row, make_row and evolve

alias Word = vec4u;

const HAS_SEAM = RAGGED && !BOUNDED;

@group(0) @binding(3) var next: texture_storage_2d_array<rgba32uint, write>;
@group(0) @binding(4) var<storage, read> seam: array<vec4u>;

// The texels round a row, with the bridge over the seam if there is one.
fn ring() -> u32 {
    return grid.columns + u32(HAS_SEAM);
}

fn load_ring(column: u32, y: u32) -> vec4u {
    if HAS_SEAM && column + 1u >= grid.columns {
        return seam[2u * y + column + 1u - grid.columns];
    }
    return load_live(column, y);
}

// A mask of the cells of a column that exist. Column -1 has none.
fn inside_columns(column: u32) -> vec4u {
    return select(NONE, first_cells(grid.width - column * TEXEL), column < grid.columns);
}

fn inside_row(y: u32) -> u32 {
    return select(0u, 0xffffffffu, y < grid.height);
}

fn below(y: u32) -> u32 {
    return select(y + 1u, 0u, y + 1u == grid.height);
}

fn store_texel(column: u32, y: u32, plane: u32, cells: vec4u) {
    let at = address(grid, column, y, plane);
    textureStore(next, at.xy, at.z, cells);
}

// Where a strip differs from what it was: a mask of columns, and the first and last rows.
struct ChangedArea { columns: vec4u, top: u32, bottom: u32 }

fn store_row(column: u32, y: u32, live: vec4u, so_far: ChangedArea) -> ChangedArea {
    let changed = store_next(column, y, select(live, live & inside_columns(column), RAGGED));
    if !TRACKS_CHANGE || all(changed == NONE) { return so_far; }
    return ChangedArea(so_far.columns | changed, min(so_far.top, y), y);
}

// The rows that leave a stage, and what it remembers of those that entered.
struct Flow { rows: Rows, memory: StageMemory }

fn walk(lane: Lane, top: u32) -> ChangedArea {
    let height = min(band.strip_rows, grid.height - top);
    var change = ChangedArea(NONE, grid.height, 0u);
    var memory: array<StageMemory, DEPTH>;
    var flow: Flow;

    var y = (top + grid.height * DEPTH - DEPTH) % grid.height;
    var ahead = load_rows(lane, y, below(y));
    for (var fed = 0u; fed < height + 2u * DEPTH; fed += 2u) {
        flow.rows = ahead;
        y = below(below(y));
        ahead = load_rows(lane, y, below(y));

        // The host repeats the next line for each STAGE, because drivers do not reliably unroll a loop.
        flow = stage(lane, flow.rows, memory[STAGE], top + fed - DEPTH - STAGE, (STAGE % 2u == 1u) != STARTS_ODD); memory[STAGE] = flow.memory;

        // Underflows, and so writes nothing, while the stages are still filling.
        let row = fed - 2u * DEPTH;
        if lane.writes && row < height {
            let done = own_rows(flow.rows);
            change = store_row(lane.column, top + row, done.upper, change);
            if row + 1u < height {
                change = store_row(lane.column, top + row + 1u, done.lower, change);
            }
        }
    }
    return change;
}
