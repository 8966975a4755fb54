// One generation of two rows of words.

#import step/states
#import host/rule

struct StatePair { upper: State, lower: State }

// The two rows that entered a stage last, and the states of the newer.
struct Above { older: Row, newer: Row, state: State }

// Takes rows y and y + 1, and gives rows y - 1 and y of the next generation.
fn next_pair(above: Above, entering: StatePair, upper: Row, lower: Row, y: u32, is_odd: bool) -> StatePair {
    let lives = evolve(above.older, above.newer, upper, lower, y, is_odd);
    return StatePair(next_state(above.state, lives.upper), next_state(entering.upper, lives.lower));
}
