// A Life-like rule, for the shaders that take one generation at a time.

#import step/square
#import host/rule

fn next_word(square: Square, is_odd: bool) -> State {
    let north = make_row(live_of(square[0]), live_of(square[1]), live_of(square[2]));
    let middle = make_row(live_of(square[3]), live_of(square[4]), live_of(square[5]));
    let south = make_row(live_of(square[6]), live_of(square[7]), live_of(square[8]));
    return next_state(square[4], evolve(north, middle, south, south, is_odd).upper);
}
