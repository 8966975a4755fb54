// Invocations that share nothing. Each evolves a fifth word, the rim, beside its texel: the 16 cells
// to the right in the low half and the 16 to the left in the high half, in plain order.

#import cells
#import step/edges
#import step/ring
#import step/stage
#import step/stage as rim with host/word = step/single_word
#const BOUNDED
#const FAR_COLUMNS
#const PLANES

struct Rows { own: StatePair, rim: rim::StatePair }
struct StageMemory { own: Above, rim: rim::Above }
struct Lane { column: u32, writes: bool, left: u32, right: u32, inside: vec4u, rim_inside: u32 }

fn rim_between(left: vec4u, right: vec4u) -> u32 {
    return plain_word((right & vec4u(0x0fu)) | ((left >> vec4u(24u)) & vec4u(0xf0u)));
}

fn lane_for(column: u32) -> Lane {
    let rim_inside = rim_between(inside_columns(column - 1u), inside_columns(column + 1u));
    return Lane(column, true, (column + ring() - 1u) % ring(), (column + 1u) % ring(), inside_columns(column), rim_inside);
}

fn load_rows(lane: Lane, upper: u32, lower: u32) -> Rows {
    var rows: Rows;
    #repeat BIT PLANES
    rows.own.upper[BIT] = load_ring(lane.column, upper, BIT);
    rows.own.lower[BIT] = load_ring(lane.column, lower, BIT);
    rows.rim.upper[BIT] = rim_between(load_ring(lane.left, upper, BIT), load_ring(lane.right, upper, BIT));
    rows.rim.lower[BIT] = rim_between(load_ring(lane.left, lower, BIT), load_ring(lane.right, lower, BIT));
    #end
    return rows;
}

// The live cells of one row.
struct Rimmed { own: vec4u, rim: u32 }

// Each cell's neighbour to the west.
fn western(cells: Rimmed) -> Rimmed {
    return Rimmed(vec4u((cells.own.w << 1u) | (cells.rim >> 31u), cells.own.xyz), (cells.rim << 1u) | (cells.own.w >> 31u));
}

fn eastern(cells: Rimmed) -> Rimmed {
    return Rimmed(vec4u(cells.own.yzw, (cells.own.x >> 1u) | (cells.rim << 31u)), (cells.rim >> 1u) | (cells.own.x << 31u));
}

struct RimmedRow { own: Row, rim: rim::Row }

fn with_neighbours(cells: Rimmed) -> RimmedRow {
    let west = western(cells);
    let east = eastern(cells);
    var row = RimmedRow(make_row(west.own, cells.own, east.own), rim::make_row(west.rim, cells.rim, east.rim));
    #repeat NTH FAR_COLUMNS
    row.own = with_far_columns(row.own, western(west).own, eastern(east).own);
    row.rim = rim::with_far_columns(row.rim, western(west).rim, eastern(east).rim);
    #end
    return row;
}

// Beyond a dead edge nothing may live in any generation, so each stage masks what enters it.
fn within_edges(lane: Lane, rows: Rows, y: u32) -> Rows {
    if !BOUNDED { return rows; }
    let upper = inside_row(y);
    let lower = inside_row(y + 1u);
    return Rows(
        StatePair(masked(rows.own.upper, lane.inside & vec4u(upper)), masked(rows.own.lower, lane.inside & vec4u(lower))),
        rim::StatePair(rim::masked(rows.rim.upper, lane.rim_inside & upper), rim::masked(rows.rim.lower, lane.rim_inside & lower)),
    );
}

// The rows that leave a stage, and what it remembers of those that entered.
struct Flow { rows: Rows, memory: StageMemory }

fn stage(lane: Lane, unmasked: Rows, memory: StageMemory, y: u32, is_odd: bool) -> Flow {
    let rows = within_edges(lane, unmasked, y);
    let upper = with_neighbours(Rimmed(live_of(rows.own.upper), rim::live_of(rows.rim.upper)));
    let lower = with_neighbours(Rimmed(live_of(rows.own.lower), rim::live_of(rows.rim.lower)));
    let entered = StageMemory(Above(upper.own, lower.own, rows.own.lower), rim::Above(upper.rim, lower.rim, rows.rim.lower));
    let leaving = Rows(
        next_pair(memory.own, rows.own, upper.own, lower.own, y, is_odd),
        rim::next_pair(memory.rim, rows.rim, upper.rim, lower.rim, y, is_odd),
    );
    return Flow(leaving, entered);
}

fn own_rows(rows: Rows) -> StatePair {
    return rows.own;
}

fn texel_to_store(lane: Lane, cells: Word) -> vec4u {
    return cells;
}
