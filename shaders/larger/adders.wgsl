// Steps a small neighbourhood of any shape. An invocation walks down a block that is one texel wide, and keeps the rows
// that are in range. The host builds `outcomes`, a circuit that adds up the weights of 32 cells' neighbours at once.

#import larger/blocks
#import larger/store
#import larger/weights
#import host/outcomes
#const RANGE
// How far the neighbourhood reaches up and down, and how many rows that makes.
#const REACH_DOWN
#const ROWS
#const WEIGHT_BITS
#const WORDS_A_TURN

// The weights of the cells from RANGE to the left of the block: a texel, and the few more that are in range. Those take
// a byte for each word of a texel.
struct Row { first: Weights, rest: array<u32, WEIGHT_BITS> }

alias Rows = array<Row, ROWS>;

fn load_row(corner: vec2u, below: i32) -> Row {
    let place = vec2i(corner) + vec2i(-i32(RANGE), below);
    let rest = weights_from(place + vec2i(i32(TEXEL), 0), 2u * RANGE);
    var row: Row;
    row.first = weights_from(place, TEXEL);
    #repeat BIT WEIGHT_BITS
    row.rest[BIT] = total((rest[BIT] & vec4u(0xffu)) << vec4u(0u, 8u, 16u, 24u));
    #end
    return row;
}

// One bit of the weights of every fourth cell of a row, from some cell on.
fn every_fourth(row: Row, bit: u32, start: u32) -> u32 {
    let skipped = start / 4u;
    return (row.first[bit][start % 4u] >> skipped) | (((row.rest[bit] >> (start % 4u * 8u)) << (31u - skipped)) << 1u);
}

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let stack = invocation(group, local, GROUP);
    if stack >= blocks.stacks {
        return;
    }
    let corner = block_corner(stack, 0u);
    var rows: Rows;
    for (var y = -2 * i32(REACH_DOWN); y < i32(blocks.size.y); y++) {
        #repeat NTH ROWS
        rows[NTH] = rows[min(NTH + 1u, ROWS - 1u)];
        #end
        rows[ROWS - 1u] = load_row(corner, y + i32(REACH_DOWN));
        if y < 0 { continue; }

        let first_points_up = 0u - ((corner.y + u32(y) + blocks.points_up) & 1u);
        var found: array<vec2u, WORDS_A_TURN>;
        #repeat NTH WORDS_A_TURN
        found[NTH] = outcomes(rows, NTH, select(first_points_up, ~first_points_up, NTH % 2u == 1u));
        #end
        let born = vec4u(found[0].x, found[1].x, found[2].x, found[3].x);
        store(corner + vec2u(0u, u32(y)), born, vec4u(found[0].y, found[1].y, found[2].y, found[3].y));
    }
}
