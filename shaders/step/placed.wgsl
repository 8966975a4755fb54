// A rule that can tell odd columns and rows from even ones: Margolus blocks, or triangles. A triangle's neighbours reach
// two cells to each side. The host builds `lives` from the rule.

#import step/word
#import host/lives

struct Row { far_west: Word, west: Word, cells: Word, east: Word, far_east: Word }

fn make_row(west: Word, cells: Word, east: Word) -> Row {
    return Row(Word(0u), west, cells, east, Word(0u));
}

fn with_far_columns(row: Row, far_west: Word, far_east: Word) -> Row {
    return Row(far_west, row.west, row.cells, row.east, far_east);
}

// The next generation of rows b and c. `y` is the number of c.
fn evolve(a: Row, b: Row, c: Row, d: Row, y: u32, is_odd: bool) -> Pair {
    let odd_row = Word(0u - (y & 1u));
    return Pair(decide(a, b, c, ~odd_row, is_odd), decide(b, c, d, odd_row, is_odd));
}

fn decide(north: Row, row: Row, south: Row, odd_row: Word, is_odd: bool) -> Word {
    return lives(
        north.west, north.cells, north.east, row.west, row.cells, row.east, south.west, south.cells, south.east,
        north.far_west, row.far_west, south.far_west, north.far_east, row.far_east, south.far_east,
        odd_columns(), odd_row, is_odd,
    );
}
