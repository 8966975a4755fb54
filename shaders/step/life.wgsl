// B3/S23. Each line is one three-input gate, spelled in the way that NVIDIA's compiler fuses best.
//
// A cell lives if its 3x3 square holds 3, or holds 4 with the cell itself alive. Each row's three
// cells are already summed as `ones` + 2 * `twos`.

#import step/band
#import step/sums
#const PINNED

// The next generation of rows b and c, which share the sum of those two rows.
fn evolve(a: Row, b: Row, c: Row, d: Row, y: u32, is_odd: bool) -> Pair {
    let even = ~(b.ones ^ c.ones);
    // A compiler regroups plain logic into more gates than this. It cannot see through a multiplication,
    // which on NVIDIA's GPUs runs beside the logic for free.
    let carry = select(b.ones & c.ones, (b.ones & c.ones) * band.one, PINNED);
    // The two rows hold from 0 to 3 twos: whether that is odd, and whether it is 0 or 3.
    let odd_twos = b.twos ^ carry ^ c.twos;
    let uniform_twos = (~b.twos ^ carry) & (~odd_twos ^ b.twos);
    return Pair(decide(even, odd_twos, uniform_twos, a, b.cells), decide(even, odd_twos, uniform_twos, d, c.cells));
}

// Adds the third row, `outer`. The square then holds some twos, and from 0 to 2 ones beside them.
fn decide(even: Word, odd_twos: Word, uniform_twos: Word, outer: Row, alive: Word) -> Word {
    let dead_or_odd_twos = ~alive | (outer.twos ^ odd_twos);
    // Set for no two, three twos or two twos; clear for one two or four.
    let twos_test = outer.twos ^ (uniform_twos | (~outer.twos & ~odd_twos));
    let ones_test = (alive & outer.ones) | (~even ^ outer.ones);
    return (twos_test ^ dead_or_odd_twos) & (ones_test ^ twos_test);
}
