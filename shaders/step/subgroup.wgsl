// The lanes of a subgroup walk neighbouring columns and pass each other the cells at their borders.
// The last texel is the halo: the low half of its words continues the subgroup's cells to the right,
// and the high half precedes them on the left.

#import step/ring
#import step/stage
#import host/texel
#const PLANES

alias Rows = StatePair;
alias StageMemory = Above;

const LOW_HALF = vec4u(0xffffu);

struct Lane { index: u32, column: u32, writes: bool, is_halo: bool, halo_column: u32, left: u32, right: u32 }

fn load_row(lane: Lane, y: u32) -> State {
    var state: State;
    var texel: vec4u;
    #repeat BIT PLANES
    texel = load_ring(lane.column, y, BIT);
    if lane.is_halo {
        texel = (texel & LOW_HALF) | (load_ring(lane.halo_column, y, BIT) & ~LOW_HALF);
    }
    state[BIT] = share_of_texel(texel, lane.index);
    #end
    return state;
}

fn load_rows(lane: Lane, upper: u32, lower: u32) -> Rows {
    return StatePair(load_row(lane, upper), load_row(lane, lower));
}

fn with_neighbours(lane: Lane, state: State) -> Row {
    let cells = live_of(state);
    return make_row(west_of(cells, lane.left), cells, east_of(cells, lane.right));
}

// The rows that leave a stage, and what it remembers of those that entered.
struct Flow { rows: Rows, memory: StageMemory }

fn stage(lane: Lane, rows: Rows, memory: StageMemory, y: u32, is_odd: bool) -> Flow {
    let upper = with_neighbours(lane, rows.upper);
    let lower = with_neighbours(lane, rows.lower);
    return Flow(next_pair(memory, rows, upper, lower, is_odd), Above(upper, lower, rows.lower));
}

fn own_rows(rows: Rows) -> StatePair {
    return rows;
}

fn texel_to_store(lane: Lane, cells: Word) -> vec4u {
    return whole_texel(cells, lane.index);
}
