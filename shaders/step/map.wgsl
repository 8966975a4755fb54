// Any rule at all, as a function of the nine cells. The host builds `lives` from the rule.

#import step/word
#import host/lives

struct Row { west: Word, cells: Word, east: Word }

fn make_row(west: Word, cells: Word, east: Word) -> Row {
    return Row(west, cells, east);
}

fn evolve(a: Row, b: Row, c: Row, d: Row, y: u32, is_odd: bool) -> Pair {
    return Pair(decide(a, b, c, is_odd), decide(b, c, d, is_odd));
}

fn decide(north: Row, row: Row, south: Row, is_odd: bool) -> Word {
    return lives(south.east, south.cells, south.west, row.east, row.cells, row.west, north.east, north.cells, north.west, is_odd);
}
