// Rows for rules that only count their neighbours, for hardware that has no gate of three inputs.

#import step/word

// A row's cells, and the two-bit count of each cell with its left and right neighbours.
struct Row { cells: Word, ones: Word, twos: Word }

fn make_row(west: Word, cells: Word, east: Word) -> Row {
    let sides = west ^ east;
    return Row(cells, sides ^ cells, (west & east) | (sides & cells));
}
