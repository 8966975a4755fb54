// The states of a word of cells, in binary: a word for each bit plane.

#import step/word
#const PLANES
#const STATES

alias State = array<Word, PLANES>;

// Only state 1 counts as a neighbour.
fn live_of(state: State) -> Word {
    var live = state[0];
    #repeat BIT PLANES
    if BIT > 0u { live &= ~state[BIT]; }
    #end
    return live;
}

// `by_rule` is what would live if there were no dying cells.
fn next_state(state: State, by_rule: Word) -> State {
    var next: State;
    if STATES == 2u {
        next[0] = by_rule;
        return next;
    }
    var dying = Word(0u);
    var oldest = ~Word(0u);
    #repeat BIT PLANES
    if BIT > 0u { dying |= state[BIT]; }
    oldest &= select(~state[BIT], state[BIT], (((STATES - 1u) >> BIT) & 1u) == 1u);
    #end
    // With a power of two of states, the oldest overflows to 0 by itself.
    if STATES == (1u << PLANES) { oldest = Word(0u); }

    // Births, deaths and ageing all add one to the state; a survivor and an empty cell stay.
    var carry = dying | (state[0] ^ by_rule);
    #repeat BIT PLANES
    next[BIT] = (state[BIT] ^ carry) & ~oldest;
    carry &= state[BIT];
    #end
    return next;
}

fn masked(state: State, mask: Word) -> State {
    var kept: State;
    #repeat BIT PLANES
    kept[BIT] = state[BIT] & mask;
    #end
    return kept;
}
