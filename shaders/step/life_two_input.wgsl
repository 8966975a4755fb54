// B3/S23 in 19 gates of two inputs a word, for hardware that has none of three. It is step/life
// with more of the work shared between the two rows.

#import step/word

// A row's cells, and the two-bit count of each cell with its left and right neighbours.
struct Row { cells: Word, ones: Word, twos: Word }

fn make_row(west: Word, cells: Word, east: Word) -> Row {
    let sides = west ^ east;
    return Row(cells, sides ^ cells, (west & east) | (sides & cells));
}

// What two rows hold together: whether a one, and whether an odd number of twos, just one, or just two.
struct Sum { one: Word, odd_twos: Word, one_two: Word, two_twos: Word }

fn evolve(a: Row, b: Row, c: Row, d: Row, is_odd: bool) -> Pair {
    let carry = b.ones & c.ones;
    let differ = b.twos ^ c.twos;
    let odd_twos = differ ^ carry;
    let mixed = differ | (b.twos ^ carry);
    let sum = Sum(b.ones ^ c.ones, odd_twos, mixed & odd_twos, mixed & ~odd_twos);
    return Pair(decide(sum, a, b.cells), decide(sum, d, c.cells));
}

fn decide(sum: Sum, outer: Row, alive: Word) -> Word {
    let one_or_four_twos = sum.one_two ^ (outer.twos & ~sum.two_twos);
    let alive_with_even_twos = alive & ~(outer.twos ^ sum.odd_twos);
    let ones_test = (alive & outer.ones) | (sum.one ^ outer.ones);
    return (one_or_four_twos ^ alive_with_even_twos) & ~(ones_test ^ one_or_four_twos);
}
