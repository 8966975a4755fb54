// Invocations that share nothing. Each evolves a fifth word, the rim, beside its texel: the 16 cells
// to the right in the low half and the 16 to the left in the high half, in plain order.
//
// WGSL has no generics, so host/rim is a copy of step/word, step/stage and the rule for single
// words, with `rim_` before each name.

#import cells
#import step/edges
#import step/ring
#import step/stage
#import host/rim

struct Rows { own: Pair, rim: rim_Pair }
struct StageMemory { own: Above, rim: rim_Above }
struct Lane { column: u32, writes: bool, left: u32, right: u32, inside: vec4u, rim_inside: u32 }

fn rim_between(left: vec4u, right: vec4u) -> u32 {
    return plain_word((right & vec4u(0x0fu)) | ((left >> vec4u(24u)) & vec4u(0xf0u)));
}

fn lane_for(column: u32) -> Lane {
    let rim_inside = rim_between(inside_columns(column - 1u), inside_columns(column + 1u));
    return Lane(column, true, (column + ring() - 1u) % ring(), (column + 1u) % ring(), inside_columns(column), rim_inside);
}

fn load_rim(lane: Lane, y: u32) -> u32 {
    return rim_between(load_ring(lane.left, y), load_ring(lane.right, y));
}

fn load_rows(lane: Lane, upper: u32, lower: u32) -> Rows {
    let own = Pair(load_ring(lane.column, upper), load_ring(lane.column, lower));
    return Rows(own, rim_Pair(load_rim(lane, upper), load_rim(lane, lower)));
}

fn own_with_neighbours(cells: vec4u, rim: u32) -> Row {
    return make_row(vec4u((cells.w << 1u) | (rim >> 31u), cells.xyz), cells, vec4u(cells.yzw, (cells.x >> 1u) | (rim << 31u)));
}

fn rim_with_neighbours(cells: vec4u, rim: u32) -> rim_Row {
    return rim_make_row((rim << 1u) | (cells.w >> 31u), rim, (rim >> 1u) | (cells.x << 31u));
}

// The rows that leave a stage, and what it remembers of those that entered.
struct Flow { rows: Rows, memory: StageMemory }

fn stage(lane: Lane, rows: Rows, memory: StageMemory, y: u32, is_odd: bool) -> Flow {
    let own = within_edges(rows.own, lane.inside, y);
    let rim = rim_within_edges(rows.rim, lane.rim_inside, y);
    let entered = StageMemory(
        Above(own_with_neighbours(own.upper, rim.upper), own_with_neighbours(own.lower, rim.lower)),
        rim_Above(rim_with_neighbours(own.upper, rim.upper), rim_with_neighbours(own.lower, rim.lower)),
    );
    let leaving = Rows(
        next_pair(memory.own, entered.own.older, entered.own.newer, is_odd),
        rim_next_pair(memory.rim, entered.rim.older, entered.rim.newer, is_odd),
    );
    return Flow(leaving, entered);
}

fn own_rows(rows: Rows) -> Pair {
    return rows.own;
}
