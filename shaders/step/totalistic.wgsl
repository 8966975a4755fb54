// Any rule that counts all eight neighbours. The host builds `lives` from the rule.

#import step/sums
#import host/lives

// The next generation of rows b and c, which share the sum of those two rows.
fn evolve(a: Row, b: Row, c: Row, d: Row, y: u32, is_odd: bool) -> Pair {
    let carry = b.ones & c.ones;
    let ones = b.ones ^ c.ones;
    let twos = b.twos ^ c.twos ^ carry;
    let fours = majority(b.twos, c.twos, carry);
    return Pair(decide(ones, twos, fours, a, b.cells, is_odd), decide(ones, twos, fours, d, c.cells, is_odd));
}

// Adds the third row, which gives the count of the whole 3x3 square in binary.
fn decide(ones: Word, twos: Word, fours: Word, outer: Row, alive: Word, is_odd: bool) -> Word {
    let carry = ones & outer.ones;
    let overflow = majority(twos, outer.twos, carry);
    return lives(ones ^ outer.ones, twos ^ outer.twos ^ carry, fours ^ overflow, fours & overflow, alive, is_odd);
}
