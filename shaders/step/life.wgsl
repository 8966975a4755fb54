// B3/S23. Each line is one three-input gate, spelled in the way that NVIDIA's compiler fuses best.

// The next generation of rows b and c, which share the sum of those two rows.
fn evolve(a: Row, b: Row, c: Row, d: Row, is_odd: bool) -> Pair {
    let even = ~(b.ones ^ c.ones);
    let carry = b.ones & c.ones;
    let sum_twos = b.twos ^ carry ^ c.twos;
    let uniform_twos = (~b.twos ^ carry) & (~sum_twos ^ b.twos);
    return Pair(decide(even, sum_twos, uniform_twos, a, b.cells), decide(even, sum_twos, uniform_twos, d, c.cells));
}

fn decide(even: Word, sum_twos: Word, uniform_twos: Word, outer: Row, alive: Word) -> Word {
    let u = ~alive | (outer.twos ^ sum_twos);
    let v = outer.twos ^ (uniform_twos | (~outer.twos & ~sum_twos));
    let w = (alive & outer.ones) | (~even ^ outer.ones);
    return (v ^ u) & (w ^ v);
}
