// Advances the fringe by one generation. What it does not hold counts as dead, so its inner side goes wrong.

#import fringe/layout
#import step/square
#import host/square
#const PLANES
#const REGIONS

fn load_word(column: u32, y: u32) -> State {
    let at = slot(words_across(), column, y);
    var word: State;
    #repeat BIT PLANES
    word[BIT] = select(before[select(at, 0u, at == NOT_HELD) * PLANES + BIT], 0u, at == NOT_HELD);
    #end
    return word;
}

// One cell of the grid or just beyond it, at bit `bit` of a word.
fn load_cell(place: vec2i, bit: u32) -> State {
    let size = vec2i(vec2u(grid.width, grid.height));
    let region = vec2u(place >= vec2i(0)) + vec2u(place >= size);
    // On a CPU, nine selections cost far less than one index that differs between lanes.
    var join: vec4i;
    #repeat NTH REGIONS
    join = select(join, fringe.joins[NTH], 3u * region.y + region.x == NTH);
    #end
    var cell = select(join.xy + join.zw * select(place.x, place.y, region.y == 1u), place, all(region == vec2u(1u)));
    cell += size * (vec2i(cell < vec2i(0)) - vec2i(cell >= size));
    var word = load_word(u32(cell.x) / 32u, u32(cell.y));
    #repeat BIT PLANES
    word[BIT] = ((word[BIT] >> (u32(cell.x) % 32u)) & 1u) << bit;
    #end
    return word;
}

// A word of `count` cells, between the words of its neighbours to the west and the east.
fn load_three(column: u32, count: u32, y: i32) -> array<State, 3> {
    let left = i32(32u * column);
    let is_inside = u32(y) < grid.height;
    var cells = masked(load_word(column, select(0u, u32(y), is_inside)), 0u - u32(is_inside));
    for (var bit = 0u; bit < select(count, 0u, is_inside); bit++) {
        let cell = load_cell(vec2i(left + i32(bit), y), bit);
        #repeat BIT PLANES
        cells[BIT] |= cell[BIT];
        #end
    }
    var west = load_cell(vec2i(left - 1, y), 0u);
    var east = load_cell(vec2i(left + i32(count), y), count - 1u);
    #repeat BIT PLANES
    west[BIT] |= cells[BIT] << 1u;
    east[BIT] |= cells[BIT] >> 1u;
    #end
    return array(west, cells, east);
}

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let run = run_of(invocation(group, local, GROUP), words_across(), fringe.run_rows);
    if run.top >= run.bottom {
        return;
    }
    let count = min(grid.width - 32u * run.column, 32u);
    var north = load_three(run.column, count, i32(run.top) - 1);
    var middle = load_three(run.column, count, i32(run.top));
    for (var y = run.top; y < run.bottom; y++) {
        let south = load_three(run.column, count, i32(y) + 1);
        let square = Square(north[0], north[1], north[2], middle[0], middle[1], middle[2], south[0], south[1], south[2]);
        let next = masked(next_word(square, fringe.is_odd == 1u), 0xffffffffu >> (32u - count));
        #repeat BIT PLANES
        after[slot(words_across(), run.column, y) * PLANES + BIT] = next[BIT];
        #end
        north = middle;
        middle = south;
    }
}
