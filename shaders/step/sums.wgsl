// Rows for rules that only count their neighbours.

#import step/word

// A row's cells, and the two-bit count of each cell with its left and right neighbours.
struct Row { cells: Word, ones: Word, twos: Word }

// NVIDIA's compiler fuses this spelling into one three-input gate.
fn majority(a: Word, b: Word, c: Word) -> Word {
    return (a & b) | (b & c) | (a & c);
}

fn make_row(west: Word, cells: Word, east: Word) -> Row {
    return Row(cells, west ^ cells ^ east, majority(west, cells, east));
}
