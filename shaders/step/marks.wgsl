// History and Super. It is the twin of `life/rule/marks.rs`. Each word is a mask of the cells of which something is true.

#import step/square
#import host/rule
// A bit for each cell of the square that is a neighbour, with north-west highest.
#const NEIGHBOURS
#const PLANES
#const SQUARE_CELLS

// With the three planes of History, all that concerns the higher states is known to be 0, and is compiled away.
fn is(state: State, wanted: u32) -> u32 {
    var cells = select(0u, 0xffffffffu, wanted < STATES);
    #repeat BIT PLANES
    cells &= select(~state[BIT], state[BIT], ((wanted >> BIT) & 1u) == 1u);
    #end
    return cells;
}

fn at_least(state: State, least: u32) -> u32 {
    var cells = 0xffffffffu;
    #repeat BIT PLANES
    cells = select(state[BIT] | cells, state[BIT] & cells, ((least >> BIT) & 1u) == 1u);
    #end
    return select(0u, cells, least < STATES);
}

// The states with some cells changed.
fn copied(state: State, cells: u32, source: State) -> State {
    var changed: State;
    #repeat BIT PLANES
    changed[BIT] = (state[BIT] & ~cells) | (source[BIT] & cells);
    #end
    return changed;
}

fn changed(state: State, cells: u32, wanted: u32) -> State {
    var source: State;
    #repeat BIT PLANES
    source[BIT] = 0u - ((wanted >> BIT) & 1u);
    #end
    return copied(state, cells, source);
}

fn neighbour(square: Square, place: u32) -> State {
    return masked(square[place], 0u - ((NEIGHBOURS >> (8u - place)) & 1u));
}

fn beside(square: Square, wanted: u32) -> u32 {
    var cells = 0u;
    #repeat PLACE SQUARE_CELLS
    cells |= is(neighbour(square, PLACE), wanted);
    #end
    return cells;
}

// The state of a cell that is born, from those of its live neighbours.
fn newborn(square: Square, has_parents: u32) -> State {
    // Of the parents in state 9 and above: the bits that any has set, and those that any has clear.
    var any_set: State;
    var any_clear: State;
    var high: u32;
    #repeat PLACE SQUARE_CELLS
    high = neighbour(square, PLACE)[0] & at_least(square[PLACE], 9u);
    #repeat BIT PLANES
    any_set[BIT] |= high & square[PLACE][BIT];
    any_clear[BIT] |= high & ~square[PLACE][BIT];
    #end
    #end
    var are_alike = any_set[0];
    #repeat BIT PLANES
    are_alike &= ~(any_set[BIT] & any_clear[BIT]);
    #end
    let plain = beside(square, 1u) | beside(square, 5u);
    let leaves_no_trail = at_least(any_set, 13u);
    let inherits = are_alike & ~plain & ~(beside(square, 3u) & ~leaves_no_trail) & ~(beside(square, 7u) & leaves_no_trail);
    let only_traceless = has_parents & ~(plain | beside(square, 3u) | beside(square, 9u) | beside(square, 11u));
    let usual = changed(changed(State(), 0xffffffffu, 1u), select(0u, only_traceless, STATES > 13u), 13u);
    return copied(usual, inherits, any_set);
}

fn next_word(square: Square, is_odd: bool) -> State {
    let north = make_row(square[0][0], square[1][0], square[2][0]);
    let middle = make_row(square[3][0], square[4][0], square[5][0]);
    let south = make_row(square[6][0], square[7][0], square[8][0]);
    let lives = evolve(north, middle, south, south, is_odd).upper;
    let own = square[4];
    let near_boundary = beside(square, 6u);
    var near_life = 0u;
    #repeat PLACE SQUARE_CELLS
    near_life |= neighbour(square, PLACE)[0];
    #end

    let dies = own[0] & (~lives | near_boundary);
    var next = changed(own, dies, 0u);
    next = changed(next, dies & is(own, 1u), 2u);
    next = changed(next, dies & (is(own, 3u) | is(own, 5u)), 4u);
    next = changed(next, dies & is(own, 7u), 8u);
    next = changed(next, dies & is(own, 9u), 10u);
    next = changed(next, dies & is(own, 11u), 12u);

    next = changed(next, is(own, 14u), 0u);
    next = changed(next, is(own, 16u) & (near_life | beside(square, 14u)), 14u);
    next = changed(next, is(own, 24u) & (near_life | beside(square, 14u) | beside(square, 18u)), 18u);
    next = changed(next, is(own, 18u) & beside(square, 22u), 22u);
    next = changed(next, is(own, 20u) & beside(square, 18u), 18u);
    next = changed(next, is(own, 22u) & beside(square, 20u), 20u);

    let is_born = lives & ~own[0] & ~is(own, 6u);
    next = copied(next, is_born, newborn(square, near_life));
    next = changed(next, is_born & is(own, 4u), 3u);
    next = changed(next, is_born & is(own, 8u), 7u);
    return changed(next, near_boundary & (is(own, 7u) | is(own, 8u) | at_least(own, 13u)), 0u);
}
