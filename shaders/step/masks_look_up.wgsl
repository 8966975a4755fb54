// Finds the first row that matches. The table holds a mask of rows for each place and state, and then each row's result.

#const MASK_WORDS
#const PLACE_COUNT
#const STATES

fn look_up(cells: Cells) -> vec4u {
    const UNMATCHED = vec4u(MASK_WORDS * 32u);
    var row = UNMATCHED;
    for (var word = 0u; word < MASK_WORDS && any(row == UNMATCHED); word++) {
        var matching = vec4u(0xffffffffu);
        #repeat NTH PLACE_COUNT
        matching &= entries((NTH * STATES + cells[NTH]) * MASK_WORDS + word);
        #end
        row = min(row, select(32u * word + firstTrailingBit(matching), UNMATCHED, matching == vec4u(0u)));
    }
    return select(entries(PLACE_COUNT * STATES * MASK_WORDS + row), cells[PLACE_COUNT - 1u], row == UNMATCHED);
}
