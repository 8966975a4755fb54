// Advances the grid by DEPTH generations in one pass. An invocation walks down one column of texels
// and feeds two rows at a time through DEPTH stages, one for each generation.
//
// The host chooses what these imports stand for:
//   host/lanes:   step/subgroup or step/portable
//   host/states:  step/two_states or step/generations
//   host/rule:    step/life, step/totalistic or step/map

#import cells
#import step/band
#import step/edges
#import host/lanes
#import host/states
#const DEPTH
#const RAGGED
#const STARTS_ODD
#const TRACKS_CHANGE

fn below(y: u32) -> u32 {
    return select(y + 1u, 0u, y + 1u == grid.height);
}

// Where a strip differs from what it was: a mask of columns, and the first and last rows.
struct ChangedArea { columns: vec4u, top: u32, bottom: u32 }

fn store_row(column: u32, y: u32, live: vec4u, so_far: ChangedArea) -> ChangedArea {
    let changed = store_next(column, y, select(live, live & inside_columns(column), RAGGED));
    if !TRACKS_CHANGE || all(changed == NONE) { return so_far; }
    return ChangedArea(so_far.columns | changed, min(so_far.top, y), y);
}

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

        // Written out, because drivers do not reliably unroll a loop.
        #repeat STAGE DEPTH
        flow = stage(lane, flow.rows, memory[STAGE], top + fed - DEPTH - STAGE, (STAGE % 2u == 1u) != STARTS_ODD);
        memory[STAGE] = flow.memory;
        #end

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
