// Advances a strip of one column by one generation, under a rule that must see every neighbour's whole state.

#import cells
#import step/edges
#import step/ring
#import step/square
#import step/store_row
#import host/square
#const BOUNDED
#const PLANES
#const WORDS_A_TURN

struct Lane { column: u32, left: u32, right: u32 }

fn lane_for(column: u32) -> Lane {
    return Lane(column, (column + ring() - 1u) % ring(), (column + 1u) % ring());
}

// A texel of each bit plane. `ends` has the cell to the left of plane n in bit n, and that to the right in bit n + 8.
struct WideRow { cells: Texels, ends: u32 }

// `y` may be one row beyond the grid.
fn load_wide_row(lane: Lane, y: u32) -> WideRow {
    let wrapped = select(wrap_once(y, rows_round()), rows_round() - 1u, y == 0xffffffffu);
    let exists = select(ALL, vec4u(inside_row(y)), BOUNDED);
    let has_left = u32(!BOUNDED || lane.column > 0u);
    let has_right = u32(!BOUNDED || lane.column + 1u < grid.columns);
    var row: WideRow;
    #repeat BIT PLANES
    row.cells[BIT] = load_ring(lane.column, wrapped, BIT) & exists;
    row.ends |= ((load_ring(lane.left, wrapped, BIT).w >> 31u) & has_left) << BIT;
    row.ends |= (load_ring(lane.right, wrapped, BIT).x & has_right) << (BIT + 8u);
    #end
    row.ends &= exists.x;
    return row;
}

// One word of a row, between the words of its neighbours to the west and the east.
fn three_words(row: WideRow, word: u32) -> array<State, 3> {
    var three: array<State, 3>;
    var turned: vec4u;
    #repeat BIT PLANES
    turned = rotate_channels(row.cells[BIT], word);
    three[0][BIT] = select(turned.w, (turned.w << 1u) | ((row.ends >> BIT) & 1u), word == 0u);
    three[1][BIT] = turned.x;
    three[2][BIT] = select(turned.y, (turned.y >> 1u) | ((row.ends >> (BIT + 8u)) << 31u), word == 3u);
    #end
    return three;
}

fn with_next_word(so_far: Texels, above: WideRow, own: WideRow, below: WideRow, word: u32) -> Texels {
    let north = three_words(above, word);
    let middle = three_words(own, word);
    let south = three_words(below, word);
    let next = next_word(Square(north[0], north[1], north[2], middle[0], middle[1], middle[2], south[0], south[1], south[2]));
    var texels: Texels;
    #repeat BIT PLANES
    texels[BIT] = select(so_far[BIT], vec4u(next[BIT]), vec4u(0u, 1u, 2u, 3u) == vec4u(word));
    #end
    return texels;
}

fn walk(lane: Lane, top: u32, strip_rows: u32) -> ChangedArea {
    var change = ChangedArea(NONE, grid.height, 0u);
    var above = load_wide_row(lane, top - 1u);
    var own = load_wide_row(lane, top);
    for (var y = top; y < min(top + strip_rows, grid.height); y++) {
        let below = load_wide_row(lane, y + 1u);
        var texels = own.cells;
        for (var word = 0u; word < 4u; word += WORDS_A_TURN) {
            #repeat NTH WORDS_A_TURN
            texels = with_next_word(texels, above, own, below, word + NTH);
            #end
        }
        change = store_row(lane.column, y, texels, change);
        above = own;
        own = below;
    }
    return change;
}
