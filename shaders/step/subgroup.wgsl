// The lanes of a subgroup walk neighbouring columns and pass each other the cells at their borders.
// The last lane is the halo: the low half of its words continues the subgroup's cells to the right,
// and the high half precedes them on the left.

#import step/ring
#import step/stage

alias Rows = Pair;
alias StageMemory = Above;

const LOW_HALF = vec4u(0xffffu);

struct Lane { column: u32, writes: bool, is_halo: bool, halo_column: u32, left: u32, right: u32, inside: vec4u }

fn load_row(lane: Lane, y: u32) -> vec4u {
    var cells = load_ring(lane.column, y);
    if lane.is_halo {
        cells = (cells & LOW_HALF) | (load_ring(lane.halo_column, y) & ~LOW_HALF);
    }
    return cells;
}

fn load_rows(lane: Lane, upper: u32, lower: u32) -> Rows {
    return Pair(load_row(lane, upper), load_row(lane, lower));
}

fn with_neighbours(lane: Lane, cells: vec4u) -> Row {
    let west = vec4u((cells.w << 1u) | (subgroupShuffle(cells.w, lane.left) >> 31u), cells.xyz);
    let east = vec4u(cells.yzw, (cells.x >> 1u) | (subgroupShuffle(cells.x, lane.right) << 31u));
    return make_row(west, cells, east);
}

// The rows that leave a stage, and what it remembers of those that entered.
struct Flow { rows: Rows, memory: StageMemory }

fn stage(lane: Lane, rows: Rows, memory: StageMemory, y: u32, is_odd: bool) -> Flow {
    let pair = within_edges(rows, lane.inside, y);
    let upper = with_neighbours(lane, pair.upper);
    let lower = with_neighbours(lane, pair.lower);
    return Flow(next_pair(memory, upper, lower, is_odd), Above(upper, lower));
}

fn own_rows(rows: Rows) -> Pair {
    return rows;
}
