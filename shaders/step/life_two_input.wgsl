// B3/S23 in 17 gates of two inputs a word, for hardware that has none of three. It is the smallest that a long run
// of `life/circuit_search.rs` found.
//
// A cell lives if its 3x3 square holds 3, or holds 4 with the cell itself alive. Each row's three cells are already
// summed as `ones` + 2 * `twos`.

#import step/sums_two_input

// The next generation of rows b and c. The compiler shares the gates that read only those two.
fn evolve(a: Row, b: Row, c: Row, d: Row, y: u32, is_odd: bool) -> Pair {
    return Pair(decide(b, c, a, b.cells), decide(b, c, d, c.cells));
}

fn decide(b: Row, c: Row, outer: Row, alive: Word) -> Word {
    let differ = outer.ones ^ b.ones;
    let one_or_two_ones = differ | (b.ones ^ c.ones);
    let even_twos = ~(b.twos ^ c.twos);
    let is_odd_or_alive = (differ ^ c.ones) | alive;
    // Whether the square's count is 3 or 4, modulo 4.
    let has_right_remainder = even_twos ^ one_or_two_ones ^ outer.twos;
    // Of those counts, this is set for 7 and 8. A live cell's own square cannot hold 0.
    let is_too_many = ((even_twos ^ b.ones) & ~one_or_two_ones) ^ (b.twos & c.twos);
    return is_odd_or_alive & has_right_remainder & ~is_too_many;
}
