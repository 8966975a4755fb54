// A rule table that is too large for a circuit. It takes four cells at a time out of their bit planes, and looks them up.

#import step/square
#import host/places
#import host/look_up
#const FILLS_EMPTY_SPACE
#const PLACE_COUNT
#const PLANES
#const TABLE_BINDING

@group(0) @binding(TABLE_BINDING) var<storage, read> table: array<u32>;

// The states of four cells at each place that the table asks for, in its order.
alias Cells = array<vec4u, PLACE_COUNT>;

const BYTES = vec4u(0u, 8u, 16u, 24u);

fn entries(at: vec4u) -> vec4u {
    return vec4u(table[at.x], table[at.y], table[at.z], table[at.w]);
}

// The cells at bit `first` and at each eighth bit after it.
fn four_states(state: State, first: u32) -> vec4u {
    var bytes = 0u;
    #repeat BIT PLANES
    bytes |= ((state[BIT] >> first) & 0x01010101u) << BIT;
    #end
    return (vec4u(bytes) >> BYTES) & vec4u(0xffu);
}

fn next_word(square: Square) -> State {
    var occupied = u32(FILLS_EMPTY_SPACE);
    #repeat NTH PLACE_COUNT
    #repeat BIT PLANES
    occupied |= square[PLACES[NTH]][BIT];
    #end
    #end
    var next = State();
    for (var first = 0u; first < select(8u, 0u, occupied == 0u); first++) {
        var cells: Cells;
        #repeat NTH PLACE_COUNT
        cells[NTH] = four_states(square[PLACES[NTH]], first);
        #end
        let bytes = total(look_up(cells) << BYTES);
        #repeat BIT PLANES
        next[BIT] |= ((bytes >> BIT) & 0x01010101u) << first;
        #end
    }
    return next;
}
