// The lanes of a subgroup walk neighbouring columns and pass each other the cells at their borders.
// The last texel is the halo: the low half of its words continues the subgroup's cells to the right,
// and the high half precedes them on the left.
//
// Where the last texel of a torus's row is not full, the lanes beside it can splice the row themselves. That texel is
// filled up from the first one, and the bridge after it holds the rest of the first and then the end of the last.

#import step/edges
#import step/ring
#import step/stage
#import host/texel
#const BOUNDED
#const FAR_COLUMNS
#const PLANES
#const SPLICES

alias Rows = StatePair;
alias StageMemory = Above;

const LOW_HALF = vec4u(0xffffu);

struct Lane {
    index: u32,
    column: u32,
    writes: bool,
    left: u32,
    right: u32,
    // The columns that it loads. Only a lane that mixes two loads the second.
    first_source: u32,
    second_source: u32,
    mixes: bool,
    // For a splice: the cells that the first moves left and the second right, and those that are kept of the first.
    shifts: vec2u,
    kept: u32,
    // Between dead edges, its cells that exist.
    inside: Word,
}

// Works out which columns a lane loads. `before` is the column to the left of the subgroup.
fn with_sources(plain: Lane, is_halo: bool, before: u32) -> Lane {
    var lane = plain;
    lane.first_source = lane.column;
    lane.second_source = before;
    lane.mixes = is_halo;
    if !SPLICES { return lane; }

    let last = grid.columns - 1u;
    let held = grid.width - last * TEXEL;
    let is_bridge = lane.column == grid.columns;
    lane.kept = TEXEL / 2u;
    if is_bridge {
        lane.first_source = 0u;
        lane.shifts.x = TEXEL - held;
    }
    if select(is_bridge, before == grid.columns, is_halo) {
        lane.second_source = last;
        lane.shifts.y = TEXEL - held;
    } else if !is_halo && lane.column == last {
        lane.second_source = 0u;
        lane.shifts.y = held;
        lane.kept = held;
    }
    lane.mixes = is_halo || lane.column >= last;
    return lane;
}

// The cells of a lane that lie within dead edges. `column` is not wrapped, and `first` is the subgroup's first.
fn cells_inside(lane: Lane, column: u32, first: u32) -> Word {
    let own = inside_columns(column);
    return share_of_texel(select(own, (own & LOW_HALF) | (inside_columns(first - 1u) & ~LOW_HALF), lane.mixes), lane.index);
}

fn mixed(lane: Lane, first: vec4u, second: vec4u) -> vec4u {
    if SPLICES && any(lane.shifts != vec2u(0u)) {
        let kept = first_cells(lane.kept);
        return (shift_left(first, lane.shifts.x) & kept) | (shift_right(second, lane.shifts.y) & ~kept);
    }
    return (first & LOW_HALF) | (second & ~LOW_HALF);
}

fn load_row(lane: Lane, y: u32) -> State {
    var state: State;
    var texel: vec4u;
    #repeat BIT PLANES
    texel = load_ring(lane.first_source, y, BIT);
    if lane.mixes {
        texel = mixed(lane, texel, load_ring(lane.second_source, y, BIT));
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
    var row = make_row(west_of(cells, lane.left), cells, east_of(cells, lane.right));
    #repeat NTH FAR_COLUMNS
    row = with_far_columns(row, west_of(row.west, lane.left), east_of(row.east, lane.right));
    #end
    return row;
}

// The rows that leave a stage, and what it remembers of those that entered.
struct Flow { rows: Rows, memory: StageMemory }

// Beyond a dead edge nothing may live in any generation, so each stage masks what enters it.
fn within_edges(lane: Lane, rows: Rows, y: u32) -> Rows {
    if !BOUNDED { return rows; }
    return StatePair(masked(rows.upper, lane.inside & Word(inside_row(y))), masked(rows.lower, lane.inside & Word(inside_row(y + 1u))));
}

fn stage(lane: Lane, unmasked: Rows, memory: StageMemory, y: u32, is_odd: bool) -> Flow {
    let rows = within_edges(lane, unmasked, y);
    let upper = with_neighbours(lane, rows.upper);
    let lower = with_neighbours(lane, rows.lower);
    return Flow(next_pair(memory, rows, upper, lower, y, is_odd), Above(upper, lower, rows.lower));
}

fn own_rows(rows: Rows) -> StatePair {
    return rows;
}

fn texel_to_store(lane: Lane, cells: Word) -> vec4u {
    return whole_texel(cells, lane.index);
}
