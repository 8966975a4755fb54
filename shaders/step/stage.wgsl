// One generation of two rows of words.

#import step/edges
#import step/word
#import host/rule
#const BOUNDED

// The two rows that entered a stage last.
struct Above { older: Row, newer: Row }

// Takes rows y and y + 1, and gives rows y - 1 and y of the next generation.
fn next_pair(above: Above, upper: Row, lower: Row, is_odd: bool) -> Pair {
    return evolve(above.older, above.newer, upper, lower, is_odd);
}

// Beyond a dead edge nothing may live in any generation, so each stage masks what enters it.
fn within_edges(pair: Pair, columns: Word, y: u32) -> Pair {
    if !BOUNDED { return pair; }
    return Pair(pair.upper & columns & Word(inside_row(y)), pair.lower & columns & Word(inside_row(y + 1u)));
}
