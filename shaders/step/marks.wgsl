// History and Super, in which odd states are alive. The host builds `marked_state` from the rule.

#import step/square
#import host/rule
#import host/marks

fn next_word(square: Square) -> State {
    let north = make_row(square[0][0], square[1][0], square[2][0]);
    let middle = make_row(square[3][0], square[4][0], square[5][0]);
    let south = make_row(square[6][0], square[7][0], square[8][0]);
    return marked_state(square, evolve(north, middle, south, south, 0u, false).upper);
}
