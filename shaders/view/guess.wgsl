// Guesses the age of a live cell that has only just come into view, so that panning shows no band of wrong colours. A
// cell counts as young if it or a neighbour is about to change, and as old if not.

#import cells
#import view/rule

// Whether the cell in the middle of a 3x3 square changes in the next generation. `rows` holds five rows of five cells,
// with north-west highest, and `shift` picks the square.
fn changes_at(rows: u32, shift: u32) -> bool {
    let near = rows >> shift;
    let square = (near & 7u) | ((near >> 2u) & 0x38u) | ((near >> 4u) & 0x1c0u);
    let lives = (rule_look.transitions[square / 128u][square / 32u % 4u] >> (square % 32u)) & 1u;
    return lives != ((square >> 4u) & 1u);
}

// The loops are empty unless it is wanted, since a CPU would run through a mere branch.
fn guessed_age(cell: vec2u, is_wanted: bool) -> u32 {
    let side = vec2u(grid.width, grid.height);
    let corner = (cell + 2u * side - 2u) % side;
    var rows = 0u;
    for (var row = 0u; row < select(0u, 5u, is_wanted); row++) {
        rows = (rows << 5u) | (reverseBits(plain_word(load_live_span(corner.x, 5u, (corner.y + row) % side.y))) >> 27u);
    }
    var age = 255u;
    for (var near = 0u; near < select(0u, 9u, is_wanted); near++) {
        if changes_at(rows, near / 3u * 5u + near % 3u) { age = min(age, select(3u, 1u, near == 4u)); }
    }
    return age;
}
